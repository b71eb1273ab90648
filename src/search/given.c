/* The start and known solutions that a caller gives. */
#include <stdlib.h>

#include "search/optimizer.h"
#include "support/error.h"

static hmmeda_status check_list(hmmeda_optimizer *search, const solution_list *list,
                                const char *role, hmmeda_error *error) {
    for (size_t i = 0; i < list->count; i++) {
        solution given = solution_list_at(list, i);
        hmmeda_error cause;
        hmmeda_status status =
            hmmeda_space_check(search->space, given.symbols, list->entries[i].length, &cause);
        if (status != HMMEDA_OK) {
            return FAIL(error, status, "%s solution %zu: %s", role, i + 1, cause.message);
        }
        if (!search_is_feasible(search, &given)) {
            return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                        "%s solution %zu: the feasible predicate refuses it", role, i + 1);
        }
    }
    return HMMEDA_OK;
}

hmmeda_status search_check_given(hmmeda_optimizer *search, const hmmeda_options *options,
                                 hmmeda_error *error) {
    hmmeda_status status = check_list(search, &options->starts, "start", error);
    return status == HMMEDA_OK ? check_list(search, &options->known, "known", error) : status;
}

/* The key of a solution together with its value. */
static solution_key measurement_key(hmmeda_optimizer *search, const solution_list *list,
                                    size_t index) {
    solution listed = solution_list_at(list, index);
    solution_key key = key_canonical(search->keys, &listed);
    double value = list->entries[index].value;
    /* The journal keeps neither a NaN's bits nor the sign of zero. */
    value = isnan(value) ? NAN : value + 0.0;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    key.low ^= mix_bits(bits);
    return key;
}

/* Adds to `held` what `given` has beyond it, so that a restart with the same lists adds nothing. */
static hmmeda_status add_missing(hmmeda_optimizer *search, solution_list *held,
                                 const solution_list *given, journal_event event,
                                 hmmeda_error *error) {
    key_table table;
    if (!key_table_create(&table, held->count)) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < held->count; i++) {
        key_table_add(&table, measurement_key(search, held, i), i);
    }
    key_table_sort(&table);
    bool added = true;
    for (size_t i = 0; added && i < given->count; i++) {
        if (key_table_take(&table, measurement_key(search, given, i)) != KEY_ABSENT) {
            continue;
        }
        solution listed = solution_list_at(given, i);
        solution shown = search_show(search, &listed);
        double value = given->entries[i].value;
        added = solution_list_add(held, shown.symbols, (size_t)shown.length, value);
        search_record(search, (record){.event = event, .value = value}, &listed);
    }
    key_table_free(&table);
    return added ? HMMEDA_OK : fail_memory(error);
}

hmmeda_status search_take_given(hmmeda_optimizer *search, const hmmeda_options *options,
                                solution_list *known, size_t known_taken, hmmeda_error *error) {
    hmmeda_status status =
        add_missing(search, &search->state.starts, &options->starts, EVENT_START, error);
    if (status == HMMEDA_OK) {
        status = add_missing(search, known, &options->known, EVENT_KNOWN, error);
    }
    return status == HMMEDA_OK && known_taken < known->count
               ? search_add_known(search, known, known_taken, error)
               : status;
}

/* Takes every replicate of a solution from the table, and gives the mean of those that have a
 * value. False if they were taken before. */
static bool take_mean(key_table *table, solution_key key, const solution_list *known,
                      double *mean) {
    size_t taken = 0;
    double count = 0;
    *mean = NAN;
    for (uint64_t index = 0; (index = key_table_take(table, key)) != KEY_ABSENT; taken++) {
        double value = known->entries[index].value;
        if (!isnan(value) && (++count == 1 || isinf(value))) {
            *mean = value;
        } else if (!isnan(value) && !isinf(*mean)) {
            *mean += value / count - *mean / count;
        }
    }
    return taken > 0;
}

hmmeda_status search_add_known(hmmeda_optimizer *search, const solution_list *known, size_t first,
                               hmmeda_error *error) {
    key_table table;
    if (!key_table_create(&table, known->count - first)) {
        return fail_memory(error);
    }
    for (size_t i = first; i < known->count; i++) {
        solution listed = solution_list_at(known, i);
        key_table_add(&table, key_canonical(search->keys, &listed), i);
    }
    key_table_sort(&table);
    search_settle(search);
    hmmeda_status status = HMMEDA_OK;
    for (size_t i = first; status == HMMEDA_OK && i < known->count; i++) {
        solution listed = solution_list_at(known, i);
        double value = known->entries[i].value;
        /* Under `noisy` the leaders want each replicate by itself. */
        if (search->settings.noisy ||
            take_mean(&table, key_canonical(search->keys, &listed), known, &value)) {
            status = search_observe_known(search, &listed, search_cost(search, value), error);
        }
    }
    key_table_free(&table);
    return status;
}
