#include "space/check.h"

#include <stdlib.h>

#include "space/compile.h"
#include "support/error.h"

#define REFUSE(error, ...) FAIL((error), HMMEDA_ERROR_ARGUMENT, __VA_ARGS__)

static int compare_symbols(const void *one, const void *other) {
    return *(const int32_t *)one - *(const int32_t *)other;
}

bool space_forbids(const hmmeda_space *space, int32_t first, int32_t second) {
    if (space->tables.pair_bits != NULL) {
        uint32_t bit = (uint32_t)(first * space->symbols + second);
        return (space->tables.pair_bits[bit / 8] >> bit % 8 & 1) != 0;
    }
    symbol_list list = space->tables.seconds[first];
    return bsearch(&second, list.symbols, list.count, sizeof second, compare_symbols) != NULL;
}

item_places space_locate(const hmmeda_space *space, const solution *order, int32_t *scratch) {
    item_places places = {space->copies != NULL ? scratch + space->symbols : scratch, scratch};
    int32_t length = order->length;
    for (int32_t position = 0; position < length; position++) {
        places.last[order->symbols[position]] = position;
    }
    for (int32_t position = length - 1; space->copies != NULL && position >= 0; position--) {
        places.first[order->symbols[position]] = position;
    }
    return places;
}

static violation order_violation(const hmmeda_space *space, const solution *candidate,
                                 int32_t *scratch) {
    item_places places = space_locate(space, candidate, scratch);
    for (size_t index = 0; index < space->pairs.count; index++) {
        rule pair = space->pairs.rules[index];
        if (places.last[pair.first] >= places.first[pair.second]) {
            return (violation){&space->pairs, pair};
        }
    }
    return (violation){0};
}

static violation adjacency_violation(const hmmeda_space *space, const solution *candidate) {
    for (int32_t position = 1; position < candidate->length; position++) {
        rule pair = {candidate->symbols[position - 1], candidate->symbols[position]};
        if (space_forbids(space, pair.first, pair.second)) {
            return (violation){&space->pairs, pair};
        }
    }
    return (violation){0};
}

static violation membership_violation(const hmmeda_space *space, const solution *candidate,
                                      const int32_t *chosen) {
    for (size_t index = 0; index < space->required.count; index++) {
        if (!chosen[space->required.rules[index].first]) {
            return (violation){&space->required, space->required.rules[index]};
        }
    }
    for (int32_t position = 0; space->pairs.count > 0 && position < candidate->length; position++) {
        int32_t item = candidate->symbols[position];
        symbol_list rivals = space->tables.seconds[item];
        for (int32_t index = 0; index < rivals.count; index++) {
            if (chosen[rivals.symbols[index]]) {
                return (violation){&space->pairs, {item, rivals.symbols[index]}};
            }
        }
    }
    return (violation){0};
}

static void mark(const solution *candidate, int32_t *marks, int32_t value) {
    for (int32_t position = 0; position < candidate->length; position++) {
        marks[candidate->symbols[position]] = value;
    }
}

violation space_violation(const hmmeda_space *space, const solution *candidate, int32_t *scratch) {
    if (space->kind == HMMEDA_SUBSET) {
        mark(candidate, scratch, 1);
        violation found = membership_violation(space, candidate, scratch);
        mark(candidate, scratch, 0);
        return found;
    }
    for (size_t index = 0; index < space->pins.count; index++) {
        rule pin = space->pins.rules[index];
        if (pin.first >= candidate->length || candidate->symbols[pin.first] != pin.second) {
            return (violation){&space->pins, pin};
        }
    }
    if (space->pairs.count == 0) {
        return (violation){0};
    }
    return space->kind == HMMEDA_PERMUTATION ? order_violation(space, candidate, scratch)
                                             : adjacency_violation(space, candidate);
}

static hmmeda_status describe(const hmmeda_space *space, violation found, hmmeda_error *error) {
    phrase second = phrase_symbol(space, found.broken.second);
    if (found.list == &space->pins) {
        return REFUSE(error, "%s is pinned to %s, but is not there", second.text,
                      phrase_position((size_t)found.broken.first).text);
    }
    phrase first = phrase_symbol(space, found.broken.first);
    if (found.list == &space->required) {
        return REFUSE(error, "%s is required, but is missing", first.text);
    }
    switch (space->kind) {
    case HMMEDA_PERMUTATION:
        return REFUSE(error, "%s must come before %s", first.text, second.text);
    case HMMEDA_SUBSET:
        return REFUSE(error, "%s and %s are exclusive, but both are chosen", first.text,
                      second.text);
    default:
        return REFUSE(error, "%s followed by %s is forbidden", first.text, second.text);
    }
}

static hmmeda_status check_rules(const hmmeda_space *space, const solution *candidate,
                                 int32_t *scratch, hmmeda_error *error) {
    hmmeda_space *copy = NULL;
    if (!space->compiled) {
        hmmeda_status status = space_tabulate(space, &copy, error);
        if (status != HMMEDA_OK) {
            return status;
        }
        space = copy;
    }
    violation found = space_violation(space, candidate, scratch);
    hmmeda_status status = found.list != NULL ? describe(space, found, error) : HMMEDA_OK;
    hmmeda_space_free(copy);
    return status;
}

static hmmeda_status check_length(const hmmeda_space *space, size_t length, hmmeda_error *error) {
    if (length >= (size_t)space->min_length && length <= (size_t)space->max_length) {
        return HMMEDA_OK;
    }
    const char *what = space->kind == HMMEDA_SUBSET ? "size" : "length";
    if (space->min_length == space->max_length) {
        return REFUSE(error, "the solution's %s is %zu, not %d", what, length, space->max_length);
    }
    return REFUSE(error, "the solution's %s is %zu, not %d to %d", what, length, space->min_length,
                  space->max_length);
}

static hmmeda_status check_range(const hmmeda_space *space, const solution *candidate,
                                 hmmeda_error *error) {
    for (int32_t position = 0; position < candidate->length; position++) {
        int32_t symbol = candidate->symbols[position];
        if (symbol < 0 || symbol >= space_symbols_at(space, position)) {
            return REFUSE(error, "%s holds %d, which is outside 0 to %d",
                          phrase_position((size_t)position).text, symbol,
                          space_symbols_at(space, position) - 1);
        }
    }
    return HMMEDA_OK;
}

/* `counts` starts as zeros, and ends so unless the check fails. */
static hmmeda_status check_repeats(const hmmeda_space *space, const solution *candidate,
                                   int32_t *counts, hmmeda_error *error) {
    for (int32_t position = 0; position < candidate->length; position++) {
        int32_t symbol = candidate->symbols[position];
        if (++counts[symbol] <= space_copies(space, symbol)) {
            continue;
        }
        phrase name = phrase_symbol(space, symbol);
        if (counts[symbol] > 2) {
            return REFUSE(error, "%s occurs more than %d times", name.text, counts[symbol] - 1);
        }
        return REFUSE(error, "%s occurs twice%s", name.text,
                      space->kind == HMMEDA_SEQUENCE ? " in a distinct sequence" : "");
    }
    mark(candidate, counts, 0);
    return HMMEDA_OK;
}

static hmmeda_status check_content(const hmmeda_space *space, const solution *candidate,
                                   hmmeda_error *error) {
    bool limited = space->kind == HMMEDA_PERMUTATION || space_is_distinct(space);
    if (!limited && !space->constrained) {
        return HMMEDA_OK;
    }
    int32_t *scratch = calloc(2 * (size_t)space->symbols, sizeof *scratch);
    if (scratch == NULL) {
        return fail_memory(error);
    }
    hmmeda_status status = limited ? check_repeats(space, candidate, scratch, error) : HMMEDA_OK;
    if (status == HMMEDA_OK && space->constrained) {
        status = check_rules(space, candidate, scratch, error);
    }
    free(scratch);
    return status;
}

hmmeda_status hmmeda_space_check(const hmmeda_space *space, const int32_t *symbols, size_t length,
                                 hmmeda_error *error) {
    const solution candidate = {(int32_t *)symbols, (int32_t)length};
    hmmeda_status status = check_length(space, length, error);
    if (status == HMMEDA_OK) {
        status = check_range(space, &candidate, error);
    }
    return status != HMMEDA_OK ? status : check_content(space, &candidate, error);
}
