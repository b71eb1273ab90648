/* Declaring constraints. Whether they agree with each other is settled when compiling. */
#include "space/space.h"
#include "support/error.h"

static hmmeda_status check_symbol(const hmmeda_space *space, int32_t symbol, hmmeda_error *error) {
    if (symbol < 0 || symbol >= space->symbols) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "%s is not in the space, which has 0 to %d",
                    phrase_symbol(space, symbol).text, space->symbols - 1);
    }
    return HMMEDA_OK;
}

static hmmeda_status fail_kind(const hmmeda_space *space, const char *rules, const char *kinds,
                               hmmeda_error *error) {
    return FAIL(error, HMMEDA_ERROR_ARGUMENT, "%s are for %s, not for a %s space", rules, kinds,
                space_kind_name(space->kind));
}

/* `added.second` is a symbol in every sort of rule. */
static hmmeda_status append(hmmeda_space *space, rule_list *list, rule added, hmmeda_error *error) {
    hmmeda_status status = check_symbol(space, added.second, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    if (list->count == SPACE_MAX_RULES) {
        return FAIL(error, HMMEDA_ERROR_LIMIT, "the constraints are past the limit of %d",
                    SPACE_MAX_RULES);
    }
    if (!array_reserve(&list->rules, &list->capacity, list->count + 1, sizeof added)) {
        return fail_memory(error);
    }
    list->rules[list->count++] = added;
    space->constrained = true;
    return HMMEDA_OK;
}

static hmmeda_status append_pair(hmmeda_space *space, int32_t first, int32_t second,
                                 hmmeda_error *error) {
    hmmeda_status status = check_symbol(space, first, error);
    return status != HMMEDA_OK ? status
                               : append(space, &space->pairs, (rule){first, second}, error);
}

hmmeda_status hmmeda_space_pin(hmmeda_space *space, size_t position, int32_t symbol,
                               hmmeda_error *error) {
    if (space->kind != HMMEDA_PERMUTATION && space->kind != HMMEDA_SEQUENCE) {
        return fail_kind(space, "pinned positions", "permutations and sequences", error);
    }
    if (position >= (size_t)space->max_length) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "%s cannot be pinned to %s: there are only %d",
                    phrase_symbol(space, symbol).text, phrase_position(position).text,
                    space->max_length);
    }
    return append(space, &space->pins, (rule){(int32_t)position, symbol}, error);
}

hmmeda_status hmmeda_space_before(hmmeda_space *space, int32_t first, int32_t second,
                                  hmmeda_error *error) {
    if (space->kind != HMMEDA_PERMUTATION) {
        return fail_kind(space, "before rules", "permutations", error);
    }
    return append_pair(space, first, second, error);
}

hmmeda_status hmmeda_space_require(hmmeda_space *space, int32_t item, hmmeda_error *error) {
    if (space->kind != HMMEDA_SUBSET) {
        return fail_kind(space, "required items", "subsets", error);
    }
    return append(space, &space->required, (rule){item, item}, error);
}

hmmeda_status hmmeda_space_exclude(hmmeda_space *space, int32_t first, int32_t second,
                                   hmmeda_error *error) {
    if (space->kind != HMMEDA_SUBSET) {
        return fail_kind(space, "exclusive pairs", "subsets", error);
    }
    return first < second ? append_pair(space, first, second, error)
                          : append_pair(space, second, first, error);
}

hmmeda_status hmmeda_space_forbid(hmmeda_space *space, int32_t first, int32_t second,
                                  hmmeda_error *error) {
    if (space->kind != HMMEDA_SEQUENCE) {
        return fail_kind(space, "forbidden pairs", "sequences", error);
    }
    return append_pair(space, first, second, error);
}
