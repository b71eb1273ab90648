#include "table/labels.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    MOST_NUMBERED_CLASSES = 20, /* more whole numbers than this are taken for a quantity */
    LONGEST_CASED_WORD = 2      /* "a" and "A", or "Aa" and "AA", are different classes */
};

bool labels_start(label_set *labels, size_t most_rows) {
    *labels = (label_set){.targets = calloc(most_rows + 1, sizeof *labels->targets),
                          .words = calloc(most_rows + 1, sizeof *labels->words),
                          .lines = calloc(most_rows + 1, sizeof *labels->lines),
                          .spellings = json_object(),
                          .keys = json_object()};
    return labels->targets != NULL && labels->words != NULL && labels->lines != NULL &&
           labels->spellings != NULL && labels->keys != NULL;
}

void labels_free(label_set *labels) {
    free(labels->targets);
    free(labels->words);
    free(labels->lines);
    json_decref(labels->spellings);
    json_decref(labels->keys);
}

/* NULL if memory runs out. */
static json_t *learn_spelling(label_set *labels, cell source) {
    char *key = strndup(source.text, source.length);
    if (key == NULL) {
        return NULL;
    }
    for (size_t i = 0; source.length > LONGEST_CASED_WORD && i < source.length; i++) {
        key[i] = (char)tolower((unsigned char)key[i]);
    }
    if (json_object_get(labels->keys, key) == NULL) {
        json_object_set_new_nocheck(labels->keys, key,
                                    json_integer((json_int_t)json_object_size(labels->keys)));
    }
    json_t *word = json_object_get(labels->keys, key);
    free(key);
    return json_object_setn_nocheck(labels->spellings, source.text, source.length, word) == 0
               ? word
               : NULL;
}

bool labels_add(label_set *labels, cell source, double number, size_t line) {
    if (isnan(number)) {
        json_t *word = json_object_getn(labels->spellings, source.text, source.length);
        word = word != NULL ? word : learn_spelling(labels, source);
        if (word == NULL) {
            return false;
        }
        labels->words[labels->count] = (int32_t)json_integer_value(word);
        if (labels->word_rows++ == 0) {
            labels->first_word_line = line;
            snprintf(labels->first_word, sizeof labels->first_word, "%.*s", CELL_EXCERPT(source));
        }
    }
    labels->lines[labels->count] = (int32_t)line;
    labels->targets[labels->count++] = number;
    return true;
}

static int compare_numbers(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

static int compare_words(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static size_t sort_distinct(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        numbers[distinct] = numbers[i];
        distinct += distinct == 0 || numbers[distinct - 1] != numbers[i];
    }
    return distinct;
}

/* Fills `numbers` with the different ones, ascending. Few classes need no sort of all the rows. */
static size_t list_numbers(label_set *labels, double *numbers) {
    size_t count = 0;
    size_t sorted = 0;
    labels->whole = true;
    for (size_t row = 0; row < labels->count; row++) {
        const double *number = &labels->targets[row];
        if (!isnan(*number) &&
            !bsearch(number, numbers, sorted, sizeof *numbers, compare_numbers)) {
            labels->whole &= *number == floor(*number);
            numbers[count++] = *number;
            if (count <= MOST_NUMBERED_CLASSES) {
                sorted = sort_distinct(numbers, count);
            }
        }
    }
    return sort_distinct(numbers, count);
}

/* Numbers come first, then words. */
static bool number_classes(label_set *labels, const double *numbers, size_t number_count) {
    size_t count = json_object_size(labels->keys);
    const char **words = calloc(count + 1, sizeof *words);
    size_t *classes = calloc(count + 1, sizeof *classes);
    bool ready = words != NULL && classes != NULL;
    if (ready) {
        const char *key = NULL;
        const json_t *word = NULL;
        json_object_foreach(labels->keys, key, word) {
            words[json_integer_value(word)] = key;
        }
        qsort(words, count, sizeof *words, compare_words);
        for (size_t i = 0; i < count; i++) {
            classes[json_integer_value(json_object_get(labels->keys, words[i]))] = number_count + i;
        }
    }
    for (size_t row = 0; ready && row < labels->count; row++) {
        double *target = &labels->targets[row];
        if (isnan(*target)) {
            *target = (double)classes[labels->words[row]];
        } else {
            const double *found =
                bsearch(target, numbers, number_count, sizeof *numbers, compare_numbers);
            *target = (double)(found - numbers);
        }
    }
    free(words);
    free(classes);
    labels->classes = labels->distinct;
    return ready;
}

/* `sizes` has room for each class. */
static void find_lone_classes(label_set *labels, double *sizes) {
    memset(sizes, 0, labels->classes * sizeof *sizes);
    for (size_t row = 0; row < labels->count; row++) {
        sizes[(size_t)labels->targets[row]]++;
    }
    for (size_t row = 0; row < labels->count; row++) {
        if (sizes[(size_t)labels->targets[row]] == 1 && labels->lone_classes++ == 0) {
            labels->first_lone_line = (size_t)labels->lines[row];
        }
    }
}

static bool looks_continuous(const label_set *labels, size_t numbers) {
    return 2 * labels->word_rows < labels->count && numbers > 2 &&
           (!labels->whole || numbers > MOST_NUMBERED_CLASSES || 2 * numbers > labels->count);
}

static hmmeda_status check_labels(const label_set *labels, bool continuous, const char *file,
                                  const char *column, hmmeda_error *error) {
    if (labels->distinct < 2) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT,
                       "%s: %s has the same label in every row, so there is nothing to predict; "
                       "--label names another column",
                       file, column);
    }
    if (continuous && labels->word_rows > 0) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT,
                       "%s:%zu: \"%s\" is not a number, but %s is a continuous target", file,
                       labels->first_word_line, labels->first_word, column);
    }
    if (!continuous && labels->distinct > 2 && 2 * labels->distinct > labels->count) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT,
                       "%s: %s has %zu different labels in %zu rows, too many to be classes; %s",
                       file, column, labels->distinct, labels->count,
                       labels->word_rows > 0 ? "--label or --labels-file names the true labels"
                                             : "--metric r2 scores a continuous target");
    }
    return HMMEDA_OK;
}

hmmeda_status labels_finish(label_set *labels, target_choice choice, const char *file,
                            const char *column, hmmeda_error *error) {
    double *numbers = calloc(labels->count + 1, sizeof *numbers);
    if (numbers == NULL) {
        return NO_MEMORY(error);
    }
    size_t number_count = list_numbers(labels, numbers);
    labels->distinct = number_count + json_object_size(labels->keys);
    labels->respelled = json_object_size(labels->spellings) - json_object_size(labels->keys);
    bool continuous = choice == TARGET_DETECT ? looks_continuous(labels, number_count)
                                              : choice == TARGET_CONTINUOUS;
    hmmeda_status status = check_labels(labels, continuous, file, column, error);
    if (status == HMMEDA_OK && !continuous && !number_classes(labels, numbers, number_count)) {
        status = NO_MEMORY(error);
    }
    if (status == HMMEDA_OK && !continuous) {
        find_lone_classes(labels, numbers);
    }
    free(numbers);
    return status;
}
