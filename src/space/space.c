#include "space/space.h"

#include <stdlib.h>

#include "support/error.h"

const char *space_kind_name(hmmeda_space_kind kind) {
    static const char *const names[] = {"permutation", "subset", "sequence", "choices"};
    return names[kind];
}

static hmmeda_status check_count(size_t count, int32_t limit, const char *what,
                                 hmmeda_error *error) {
    if (count == 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "the number of %s must be at least 1", what);
    }
    if (count > (size_t)limit) {
        return FAIL(error, HMMEDA_ERROR_LIMIT, "%zu %s are past the limit of %d", count, what,
                    limit);
    }
    return HMMEDA_OK;
}

/* Each of the `count` numbers is positive, and their total is within the limit. */
static hmmeda_status check_total(const int32_t *numbers, size_t count, int32_t limit,
                                 const char *what, int32_t *total, hmmeda_error *error) {
    size_t sum = 0;
    for (size_t index = 0; index < count; index++) {
        if (numbers[index] < 1) {
            return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                        "%s of the list has %d %s; it needs at least 1",
                        phrase_position(index).text, numbers[index], what);
        }
        sum += (size_t)numbers[index];
    }
    *total = (int32_t)sum;
    return check_count(sum, limit, what, error);
}

static hmmeda_status check_range(size_t min, size_t max, const char *what, hmmeda_error *error) {
    if (min > max) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "the least %s, %zu, is above the greatest, %zu",
                    what, min, max);
    }
    if (max == 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "a %s of 0 leaves nothing to search", what);
    }
    return HMMEDA_OK;
}

/* Moves a description to the heap, or releases it. */
static hmmeda_status publish(hmmeda_space *draft, hmmeda_space **space, hmmeda_error *error) {
    draft->tables = (rule_tables){.last_pin = -1, .foresees = true};
    hmmeda_space *made = ARENA_ARRAY(&draft->memory, 1, hmmeda_space);
    if (draft->memory.failed) {
        arena_release(&draft->memory);
        return fail_memory(error);
    }
    *made = *draft;
    *space = made;
    return HMMEDA_OK;
}

hmmeda_status hmmeda_space_permutation(size_t items, const int32_t *copies, unsigned flags,
                                       hmmeda_space **space, hmmeda_error *error) {
    if ((flags & ~(unsigned)(HMMEDA_CYCLIC | HMMEDA_REVERSIBLE)) != 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "a permutation can be cyclic or reversible; distinct is for sequences");
    }
    int32_t length = (int32_t)items;
    hmmeda_status status = check_count(items, SPACE_MAX_SYMBOLS, "items", error);
    if (status == HMMEDA_OK && copies != NULL) {
        status = check_total(copies, items, SPACE_MAX_LENGTH, "copies", &length, error);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    hmmeda_space draft = {.kind = HMMEDA_PERMUTATION, .flags = flags, .symbols = (int32_t)items};
    draft.min_length = draft.max_length = length;
    if (length > draft.symbols) {
        draft.copies = arena_copy(&draft.memory, copies, items, sizeof *copies);
    }
    return publish(&draft, space, error);
}

hmmeda_status hmmeda_space_subset(size_t items, size_t min_size, size_t max_size,
                                  hmmeda_space **space, hmmeda_error *error) {
    hmmeda_status status = check_count(items, SPACE_MAX_SYMBOLS, "items", error);
    if (status == HMMEDA_OK) {
        status = check_range(min_size, max_size, "size", error);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    if (max_size > items) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "a subset of size %zu cannot come from %zu items",
                    max_size, items);
    }
    hmmeda_space draft = {.kind = HMMEDA_SUBSET,
                          .symbols = (int32_t)items,
                          .min_length = (int32_t)min_size,
                          .max_length = (int32_t)max_size};
    return publish(&draft, space, error);
}

hmmeda_status hmmeda_space_sequence(size_t symbols, size_t min_length, size_t max_length,
                                    unsigned flags, hmmeda_space **space, hmmeda_error *error) {
    if ((flags & ~(unsigned)HMMEDA_DISTINCT) != 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "a sequence can be distinct; cyclic and reversible are for permutations");
    }
    hmmeda_status status = check_count(symbols, SPACE_MAX_SYMBOLS, "symbols", error);
    if (status == HMMEDA_OK) {
        status = check_range(min_length, max_length, "length", error);
    }
    if (status == HMMEDA_OK) {
        status = check_count(max_length, SPACE_MAX_LENGTH, "positions", error);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    if (flags != 0 && min_length > symbols) {
        return FAIL(error, HMMEDA_ERROR_INFEASIBLE,
                    "a distinct sequence of length %zu cannot come from %zu symbols", min_length,
                    symbols);
    }
    hmmeda_space draft = {.kind = HMMEDA_SEQUENCE,
                          .flags = flags,
                          .symbols = (int32_t)symbols,
                          .min_length = (int32_t)min_length,
                          .max_length =
                              (int32_t)(flags != 0 && max_length > symbols ? symbols : max_length)};
    return publish(&draft, space, error);
}

/* NULL `value_counts` gives each position two values. */
static hmmeda_status create_choices(size_t positions, const int32_t *value_counts,
                                    hmmeda_space **space, hmmeda_error *error) {
    int32_t values = 0;
    hmmeda_status status = check_count(positions, SPACE_MAX_LENGTH, "positions", error);
    if (status == HMMEDA_OK && value_counts != NULL) {
        status = check_total(value_counts, positions, SPACE_MAX_VALUES, "values", &values, error);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    hmmeda_space draft = {.kind = HMMEDA_CHOICES};
    draft.min_length = draft.max_length = (int32_t)positions;
    draft.value_counts = ARENA_ARRAY(&draft.memory, positions, int32_t);
    draft.value_starts = ARENA_ARRAY(&draft.memory, positions + 1, int32_t);
    for (size_t position = 0; !draft.memory.failed && position < positions; position++) {
        int32_t count = value_counts != NULL ? value_counts[position] : 2;
        draft.value_counts[position] = count;
        draft.value_starts[position + 1] = draft.value_starts[position] + count;
        draft.symbols = count > draft.symbols ? count : draft.symbols;
    }
    if (draft.symbols > SPACE_MAX_SYMBOLS) {
        arena_release(&draft.memory);
        return check_count((size_t)draft.symbols, SPACE_MAX_SYMBOLS, "values", error);
    }
    return publish(&draft, space, error);
}

hmmeda_status hmmeda_space_choices(size_t positions, const int32_t *value_counts,
                                   hmmeda_space **space, hmmeda_error *error) {
    if (value_counts == NULL && positions > 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "choices need each position's number of values");
    }
    return create_choices(positions, value_counts, space, error);
}

hmmeda_status hmmeda_space_bits(size_t bits, hmmeda_space **space, hmmeda_error *error) {
    return create_choices(bits, NULL, space, error);
}

void hmmeda_space_free(hmmeda_space *space) {
    if (space != NULL) {
        free(space->pins.rules);
        free(space->required.rules);
        free(space->pairs.rules);
        arena_release(&space->names.memory);
        arena_release(&space->position_names.memory);
        arena_release(&space->memory);
    }
}

void hmmeda_space_describe(const hmmeda_space *space, hmmeda_space_info *info) {
    *info = (hmmeda_space_info){space->kind, space->flags, (size_t)space->symbols,
                                (size_t)space->min_length, (size_t)space->max_length};
}

static void digest_numbers(digest *sum, const int32_t *numbers, int32_t count) {
    digest_add_number(sum, numbers != NULL);
    for (int32_t index = 0; numbers != NULL && index < count; index++) {
        digest_add_number(sum, (uint64_t)numbers[index]);
    }
}

static void digest_rules(digest *sum, const rule_list *list) {
    digest_add_number(sum, list->count);
    for (size_t index = 0; index < list->count; index++) {
        digest_add_number(sum, (uint64_t)list->rules[index].first);
        digest_add_number(sum, (uint64_t)list->rules[index].second);
    }
}

static void digest_names(digest *sum, const name_table *table) {
    digest_add_number(sum, (uint64_t)table->count);
    for (int32_t index = 0; index < table->count; index++) {
        digest_add(sum, table->names[index], strlen(table->names[index]));
    }
}

digest space_identity(const hmmeda_space *space) {
    const int32_t shape[] = {(int32_t)space->kind, (int32_t)space->flags, space->symbols,
                             space->min_length, space->max_length};
    digest sum = {0};
    digest_numbers(&sum, shape, COUNT_OF(shape));
    digest_numbers(&sum, space->copies, space->symbols);
    digest_numbers(&sum, space->value_counts, space->max_length);
    digest_rules(&sum, &space->pins);
    digest_rules(&sum, &space->required);
    digest_rules(&sum, &space->pairs);
    digest_names(&sum, &space->names);
    digest_names(&sum, &space->position_names);
    return sum;
}
