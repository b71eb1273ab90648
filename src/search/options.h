/* Options as the caller gave them, and the settings that a search resolves them to. */
#ifndef HMMEDA_SEARCH_OPTIONS_H
#define HMMEDA_SEARCH_OPTIONS_H

#include "algorithms/algorithm.h"

#define MAX_SEED ((UINT64_C(1) << 53) - 1)
enum { MAX_BATCH = 1000000 };

typedef struct option_value {
    const char *name; /* a table's own spelling */
    char *text;
} option_value;

typedef struct listed_solution {
    size_t offset;
    size_t length;
    double value;
} listed_solution;

/* Start from {0}. */
typedef struct solution_list {
    listed_solution *entries;
    size_t count;
    size_t capacity;
    int32_t *symbols;
    size_t symbol_count;
    size_t symbol_capacity;
} solution_list;

struct hmmeda_options {
    option_value *values;
    size_t count;
    size_t capacity;
    solution_list starts;
    solution_list known;
    hmmeda_predicate feasible;
    void *feasible_user;
};

typedef struct search_settings {
    const algorithm *method;
    const double *method_options;
    uint64_t evaluations; /* 0: no limit, like `seconds` */
    double seconds;
    double target; /* NaN: none */
    uint64_t seed;
    size_t threads;
    size_t batch; /* 0: a generation at a time */
    bool maximize;
    bool count_repeats;
    bool noisy;
    hmmeda_predicate feasible;
    void *feasible_user;
} search_settings;

bool solution_list_add(solution_list *list, const int32_t *symbols, size_t length, double value);
void solution_list_free(solution_list *list);

static inline solution solution_list_at(const solution_list *list, size_t index) {
    const listed_solution *entry = &list->entries[index];
    return (solution){list->symbols + entry->offset, (int32_t)entry->length};
}

/* The row of this name among an algorithm's options, or the general ones if `method` is NULL. */
const hmmeda_option_info *option_find(const algorithm *method, const char *name);
const algorithm *algorithm_find(const char *name);

/* Reads `text` as a value of the option. A flag is 0 or 1, a choice its index, and text is 0. */
hmmeda_status option_parse(const hmmeda_option_info *info, const char *text, double *value,
                           hmmeda_error *error);

/* Checks the options against each other and the space. Without a seed, it draws one. */
hmmeda_status settings_resolve(const hmmeda_options *options, const hmmeda_space *space,
                               arena *memory, search_settings *settings, hmmeda_error *error);

#endif
