/* The options of every search, and how any option's text is read. */
#include <math.h>
#include <strings.h>

#include "search/options.h"
#include "support/error.h"
#include "support/number.h"

static const hmmeda_option_info general_options[] = {
    {"algorithm", HMMEDA_OPTION_TEXT, 0, 0, NULL, "adaptive", "the search method"},
    {"evaluations", HMMEDA_OPTION_INTEGER, 1, 1e15, NULL, NULL, "stop after this many evaluations"},
    {"seconds", HMMEDA_OPTION_REAL, 1e-6, 1e9, NULL, NULL, "stop after this many seconds"},
    {"target", HMMEDA_OPTION_REAL, -INFINITY, INFINITY, NULL, NULL,
     "stop at a value this good or better"},
    {"seed", HMMEDA_OPTION_INTEGER, 0, (double)MAX_SEED, NULL, NULL,
     "the random seed; without one, a seed is drawn and reported"},
    {"maximize", HMMEDA_OPTION_FLAG, 0, 1, NULL, "false", "higher values are better"},
    {"threads", HMMEDA_OPTION_INTEGER, 0, 1024, NULL, NULL,
     "threads to use, by default one for each CPU; the result does not depend on it"},
    {"batch", HMMEDA_OPTION_INTEGER, 1, MAX_BATCH, NULL, NULL,
     "candidates evaluated before the search learns from them; the algorithm has a default"},
    {"workers", HMMEDA_OPTION_INTEGER, 1, MAX_BATCH, NULL, "1",
     "evaluations that run at once; above 8, the default batch grows to match"},
    {"count-repeats", HMMEDA_OPTION_FLAG, 0, 1, NULL, "false",
     "charge a repeated candidate to the budget, as the paper does"},
    {"noisy", HMMEDA_OPTION_FLAG, 0, 1, NULL, "false",
     "values vary between calls: re-evaluate the leaders and report a mean"},
    {"journal", HMMEDA_OPTION_TEXT, 0, 0, NULL, NULL,
     "record every evaluation in this file, and resume from it"},
    {"objective-id", HMMEDA_OPTION_TEXT, 0, 0, NULL, NULL,
     "names the objective, so that a journal is never resumed with another"},
};

const hmmeda_option_info *hmmeda_option_at(size_t index) {
    return index < COUNT_OF(general_options) ? &general_options[index] : NULL;
}

static int dashed(char letter) {
    return letter == '_' ? '-' : letter;
}

/* Whether `given` is the first `length` characters of `name`, with `_` for `-` allowed. */
static bool name_matches(const char *name, size_t length, const char *given) {
    for (size_t i = 0; i < length; i++) {
        if (dashed(name[i]) != dashed(given[i])) {
            return false;
        }
    }
    return given[length] == '\0';
}

const hmmeda_option_info *option_find(const algorithm *method, const char *name) {
    const hmmeda_option_info *rows = method != NULL ? method->info.options : general_options;
    size_t count = method != NULL ? method->info.option_count : COUNT_OF(general_options);
    for (size_t i = 0; i < count; i++) {
        if (name_matches(rows[i].name, strlen(rows[i].name), name)) {
            return &rows[i];
        }
    }
    return NULL;
}

const algorithm *algorithm_find(const char *name) {
    const algorithm *method = NULL;
    for (size_t i = 0; (method = algorithm_at(i)) != NULL; i++) {
        if (name_matches(method->info.name, strlen(method->info.name), name)) {
            break;
        }
    }
    return method;
}

static hmmeda_status parse_flag(const hmmeda_option_info *info, const char *text, double *value,
                                hmmeda_error *error) {
    bool set = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    if (!set && strcasecmp(text, "false") != 0 && strcmp(text, "0") != 0) {
        return FAIL(error, HMMEDA_ERROR_OPTION, "%s must be true or false, not \"%s\"", info->name,
                    text);
    }
    *value = set;
    return HMMEDA_OK;
}

static hmmeda_status parse_choice(const hmmeda_option_info *info, const char *text, double *value,
                                  hmmeda_error *error) {
    const char *choice = info->choices;
    for (int index = 0; *choice != '\0'; index++) {
        size_t length = strcspn(choice, "|");
        if (name_matches(choice, length, text)) {
            *value = index;
            return HMMEDA_OK;
        }
        choice += length + (choice[length] == '|');
    }
    return FAIL(error, HMMEDA_ERROR_OPTION, "%s must be one of %s, not \"%s\"", info->name,
                info->choices, text);
}

static hmmeda_status parse_number(const hmmeda_option_info *info, const char *text, double *value,
                                  hmmeda_error *error) {
    bool whole = info->type == HMMEDA_OPTION_INTEGER;
    if (number_parse(text, value) && isfinite(*value) && *value >= info->min &&
        *value <= info->max && (!whole || *value == trunc(*value))) {
        return HMMEDA_OK;
    }
    if (isinf(info->min)) {
        return FAIL(error, HMMEDA_ERROR_OPTION, "%s must be a finite number, not \"%s\"",
                    info->name, text);
    }
    char min[HMMEDA_NUMBER_SIZE];
    char max[HMMEDA_NUMBER_SIZE];
    return FAIL(error, HMMEDA_ERROR_OPTION, "%s must be a %snumber from %s to %s, not \"%s\"",
                info->name, whole ? "whole " : "", hmmeda_format_number(info->min, min),
                hmmeda_format_number(info->max, max), text);
}

hmmeda_status option_parse(const hmmeda_option_info *info, const char *text, double *value,
                           hmmeda_error *error) {
    switch (info->type) {
    case HMMEDA_OPTION_FLAG:
        return parse_flag(info, text, value, error);
    case HMMEDA_OPTION_CHOICE:
        return parse_choice(info, text, value, error);
    case HMMEDA_OPTION_TEXT:
        *value = 0;
        return *text != '\0' ? HMMEDA_OK
                             : FAIL(error, HMMEDA_ERROR_OPTION, "%s must not be empty", info->name);
    default:
        return parse_number(info, text, value, error);
    }
}
