#include "search/options.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/error.h"

bool solution_list_add(solution_list *list, const int32_t *symbols, size_t length, double value) {
    /* One spare symbol gives even an empty solution an address. */
    if (!array_reserve(&list->entries, &list->capacity, list->count + 1, sizeof *list->entries) ||
        !array_reserve(&list->symbols, &list->symbol_capacity, list->symbol_count + length + 1,
                       sizeof *symbols)) {
        return false;
    }
    if (length > 0) {
        memcpy(list->symbols + list->symbol_count, symbols, length * sizeof *symbols);
    }
    list->entries[list->count++] = (listed_solution){list->symbol_count, length, value};
    list->symbol_count += length;
    return true;
}

void solution_list_free(solution_list *list) {
    free(list->entries);
    free(list->symbols);
    *list = (solution_list){0};
}

static bool solution_list_extend(solution_list *list, const solution_list *source) {
    for (size_t i = 0; i < source->count; i++) {
        const listed_solution *entry = &source->entries[i];
        if (!solution_list_add(list, source->symbols + entry->offset, entry->length,
                               entry->value)) {
            return false;
        }
    }
    return true;
}

hmmeda_status hmmeda_options_create(hmmeda_options **options, hmmeda_error *error) {
    *options = calloc(1, sizeof **options);
    return *options != NULL ? HMMEDA_OK : fail_memory(error);
}

void hmmeda_options_free(hmmeda_options *options) {
    if (options == NULL) {
        return;
    }
    for (size_t i = 0; i < options->count; i++) {
        free(options->values[i].text);
    }
    free(options->values);
    solution_list_free(&options->starts);
    solution_list_free(&options->known);
    free(options);
}

/* The index of an option's value, or the count if it is not set. */
static size_t value_index(const hmmeda_options *options, const char *name) {
    size_t index = 0;
    while (index < options->count && strcmp(options->values[index].name, name) != 0) {
        index++;
    }
    return index;
}

static bool store(hmmeda_options *options, const char *name, const char *text) {
    size_t index = value_index(options, name);
    if (!array_reserve(&options->values, &options->capacity, index + 1, sizeof(option_value))) {
        return false;
    }
    char *copy = strdup(text);
    if (copy == NULL) {
        return false;
    }
    if (index < options->count) {
        free(options->values[index].text);
    } else {
        options->count++;
    }
    options->values[index] = (option_value){name, copy};
    return true;
}

hmmeda_status hmmeda_options_copy(const hmmeda_options *source, hmmeda_options **options,
                                  hmmeda_error *error) {
    *options = NULL;
    hmmeda_options *copy = calloc(1, sizeof *copy);
    bool copied = copy != NULL && solution_list_extend(&copy->starts, &source->starts) &&
                  solution_list_extend(&copy->known, &source->known);
    for (size_t i = 0; copied && i < source->count; i++) {
        copied = store(copy, source->values[i].name, source->values[i].text);
    }
    if (!copied) {
        hmmeda_options_free(copy);
        return fail_memory(error);
    }
    hmmeda_options_set_feasible(copy, source->feasible, source->feasible_user);
    *options = copy;
    return HMMEDA_OK;
}

static const hmmeda_option_info *find_anywhere(const char *name) {
    const hmmeda_option_info *info = option_find(NULL, name);
    for (size_t i = 0; info == NULL && algorithm_at(i) != NULL; i++) {
        info = option_find(algorithm_at(i), name);
    }
    return info;
}

static hmmeda_status refuse_algorithm(const char *name, hmmeda_error *error) {
    char names[256] = "";
    for (size_t i = 0; algorithm_at(i) != NULL; i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i > 0 ? ", " : "",
                 algorithm_at(i)->info.name);
    }
    return FAIL(error, HMMEDA_ERROR_OPTION, "unknown algorithm \"%s\"; choose from %s", name,
                names);
}

/* Algorithms may share a name but not its range, and the algorithm may be chosen later. */
static bool suits_an_algorithm(const char *name, const char *text) {
    for (size_t i = 0; algorithm_at(i) != NULL; i++) {
        const hmmeda_option_info *info = option_find(algorithm_at(i), name);
        double value = 0;
        if (info != NULL && option_parse(info, text, &value, NULL) == HMMEDA_OK) {
            return true;
        }
    }
    return false;
}

hmmeda_status hmmeda_options_set(hmmeda_options *options, const char *name, const char *value,
                                 hmmeda_error *error) {
    const hmmeda_option_info *info = find_anywhere(name);
    if (info == NULL) {
        return FAIL(error, HMMEDA_ERROR_OPTION, "unknown option \"%s\"", name);
    }
    if (value == NULL) {
        return FAIL(error, HMMEDA_ERROR_OPTION, "%s needs a value", info->name);
    }
    if (strcmp(info->name, "algorithm") == 0 && algorithm_find(value) == NULL) {
        return refuse_algorithm(value, error);
    }
    double parsed = 0;
    if (!suits_an_algorithm(name, value) &&
        option_parse(info, value, &parsed, error) != HMMEDA_OK) {
        return HMMEDA_ERROR_OPTION;
    }
    return store(options, info->name, value) ? HMMEDA_OK : fail_memory(error);
}

hmmeda_status hmmeda_options_set_number(hmmeda_options *options, const char *name, double value,
                                        hmmeda_error *error) {
    char text[HMMEDA_NUMBER_SIZE];
    return hmmeda_options_set(options, name, hmmeda_format_number(value, text), error);
}

const char *hmmeda_options_get(const hmmeda_options *options, const char *name) {
    const hmmeda_option_info *info = find_anywhere(name);
    size_t index = info != NULL ? value_index(options, info->name) : options->count;
    return index < options->count ? options->values[index].text : NULL;
}

hmmeda_status hmmeda_options_add_start(hmmeda_options *options, const int32_t *symbols,
                                       size_t length, hmmeda_error *error) {
    return solution_list_add(&options->starts, symbols, length, 0) ? HMMEDA_OK : fail_memory(error);
}

hmmeda_status hmmeda_options_add_known(hmmeda_options *options, const int32_t *symbols,
                                       size_t length, double value, hmmeda_error *error) {
    return solution_list_add(&options->known, symbols, length, value) ? HMMEDA_OK
                                                                      : fail_memory(error);
}

void hmmeda_options_set_feasible(hmmeda_options *options, hmmeda_predicate feasible, void *user) {
    options->feasible = feasible;
    options->feasible_user = user;
}
