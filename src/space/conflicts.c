/* Finds and names constraints that contradict each other or a declared symmetry. */
#include <stdlib.h>

#include "space/check.h"
#include "space/compile.h"
#include "space/prefix.h"
#include "support/error.h"

#define CONFLICT(error, ...) FAIL((error), HMMEDA_ERROR_INFEASIBLE, __VA_ARGS__)

/* One pin on a cycle only says where to start reading it, so it is no conflict. */
static hmmeda_status check_symmetry(const hmmeda_space *space, hmmeda_error *error) {
    const rule *pins = space->pins.rules;
    bool cyclic = (space->flags & HMMEDA_CYCLIC) != 0;
    if (space->pairs.count > 0) {
        return CONFLICT(error, "%s before %s contradicts %s, which makes a %s the same solution",
                        phrase_symbol(space, space->pairs.rules[0].first).text,
                        phrase_symbol(space, space->pairs.rules[0].second).text,
                        cyclic ? "cyclic" : "reversible", cyclic ? "rotation" : "mirror image");
    }
    if (cyclic && space->pins.count > 1) {
        return CONFLICT(error,
                        "pinning both %s and %s contradicts cyclic, which makes a rotation the "
                        "same solution; one pinned position is allowed, as the starting point",
                        phrase_symbol(space, pins[0].second).text,
                        phrase_symbol(space, pins[1].second).text);
    }
    for (size_t index = 0; !cyclic && index < space->pins.count; index++) {
        if (space_pinned(space, space->max_length - 1 - pins[index].first) != pins[index].second) {
            return CONFLICT(error,
                            "%s pinned to %s contradicts reversible, which makes a mirror image "
                            "the same solution",
                            phrase_symbol(space, pins[index].second).text,
                            phrase_position((size_t)pins[index].first).text);
        }
    }
    return HMMEDA_OK;
}

/* `counts` starts as zeros, one for each symbol. */
static hmmeda_status check_pins(const hmmeda_space *space, int32_t *counts, hmmeda_error *error) {
    bool limited = space->kind == HMMEDA_PERMUTATION || space_is_distinct(space);
    for (size_t index = 0; index < space->pins.count; index++) {
        rule pin = space->pins.rules[index];
        int32_t rival = space_pinned(space, pin.first);
        if (rival != pin.second) {
            return CONFLICT(error, "%s and %s are both pinned to %s",
                            phrase_symbol(space, pin.second).text, phrase_symbol(space, rival).text,
                            phrase_position((size_t)pin.first).text);
        }
        int32_t next = space_pinned(space, pin.first + 1);
        if (space->kind == HMMEDA_SEQUENCE && space->pairs.count > 0 && next >= 0 &&
            space_forbids(space, pin.second, next)) {
            return CONFLICT(error,
                            "%s followed by %s is forbidden, but they are pinned so, from %s",
                            phrase_symbol(space, pin.second).text, phrase_symbol(space, next).text,
                            phrase_position((size_t)pin.first).text);
        }
        if (limited && ++counts[pin.second] > space_copies(space, pin.second)) {
            return CONFLICT(error, "%s is pinned to %d positions, but %s %d",
                            phrase_symbol(space, pin.second).text, counts[pin.second],
                            space->kind == HMMEDA_SEQUENCE ? "distinct allows it only"
                                                           : "the number of its copies is",
                            counts[pin.second] - 1);
        }
    }
    return HMMEDA_OK;
}

/* `required` starts as zeros, one for each item. */
static hmmeda_status check_subset(const hmmeda_space *space, int32_t *required,
                                  hmmeda_error *error) {
    if (space->required.count > (size_t)space->max_length) {
        return CONFLICT(error, "%zu items are required, but the size is at most %d",
                        space->required.count, space->max_length);
    }
    for (size_t index = 0; index < space->required.count; index++) {
        required[space->required.rules[index].first] = 1;
    }
    for (size_t index = 0; index < space->pairs.count; index++) {
        rule pair = space->pairs.rules[index];
        if (pair.first == pair.second) {
            return CONFLICT(error, "%s cannot be exclusive with itself",
                            phrase_symbol(space, pair.first).text);
        }
        if (required[pair.first] && required[pair.second]) {
            return CONFLICT(error, "%s and %s are exclusive, but both are required",
                            phrase_symbol(space, pair.first).text,
                            phrase_symbol(space, pair.second).text);
        }
    }
    return HMMEDA_OK;
}

hmmeda_status space_find_conflict(const hmmeda_space *space, hmmeda_error *error) {
    int32_t *scratch = calloc((size_t)space->symbols, sizeof *scratch);
    if (scratch == NULL) {
        return fail_memory(error);
    }
    hmmeda_status status = space->kind == HMMEDA_SUBSET ? check_subset(space, scratch, error)
                                                        : check_pins(space, scratch, error);
    free(scratch);
    if (status == HMMEDA_OK && (space->flags & (HMMEDA_CYCLIC | HMMEDA_REVERSIBLE)) != 0) {
        status = check_symmetry(space, error);
    }
    return status;
}

/* The culprit is the first pin from the dead end on that a before rule touches. */
static hmmeda_status blame_order(const hmmeda_space *space, const prefix *stuck,
                                 hmmeda_error *error) {
    for (int32_t position = stuck->length; position <= space->tables.last_pin; position++) {
        int32_t item = space_pinned(space, position);
        if (item < 0) {
            continue;
        }
        symbol_list earlier = space->tables.firsts[item];
        symbol_list later = space->tables.seconds[item];
        rule pair = {item, later.count > 0 ? later.symbols[0] : -1};
        for (int32_t index = 0; index < earlier.count; index++) {
            if (stuck->unplaced[earlier.symbols[index]] > 0) {
                pair = (rule){earlier.symbols[index], item};
            }
        }
        if (pair.second >= 0) {
            return CONFLICT(error,
                            "%s pinned to %s leaves no room for the before rules, such as "
                            "%s before %s",
                            phrase_symbol(space, item).text, phrase_position((size_t)position).text,
                            phrase_symbol(space, pair.first).text,
                            phrase_symbol(space, pair.second).text);
        }
    }
    return CONFLICT(error, "the pinned positions leave no room for the before rules");
}

static hmmeda_status blame(const hmmeda_space *space, const prefix *stuck, hmmeda_error *error) {
    if (space->kind == HMMEDA_PERMUTATION) {
        return blame_order(space, stuck, error);
    }
    phrase first = phrase_symbol(space, space->pairs.rules[0].first);
    phrase second = phrase_symbol(space, space->pairs.rules[0].second);
    if (space->kind == HMMEDA_SUBSET) {
        return CONFLICT(error,
                        "no feasible solution: the exclusive pairs, such as %s and %s, leave no "
                        "subset of size %d%s",
                        first.text, second.text, space->min_length,
                        space->required.count > 0 ? " with the required items" : "");
    }
    return CONFLICT(error,
                    "no feasible solution: the forbidden pairs, such as %s then %s, leave no "
                    "%ssequence of length %d%s",
                    first.text, second.text, space_is_distinct(space) ? "distinct " : "",
                    space->min_length, space->pins.count > 0 ? " with the pinned positions" : "");
}

/* Every longer solution holds one of the least length, so that length settles the matter. */
hmmeda_status space_try_building(const hmmeda_space *space, hmmeda_error *error) {
    arena memory = {0};
    prefix trial;
    hmmeda_status status = HMMEDA_OK;
    if (!prefix_create(&trial, space, &memory)) {
        status = fail_memory(error);
    } else {
        prefix_start(&trial, space->min_length);
        if (prefix_complete(&trial, choose_any, NULL, prefix_patience(space)) == PREFIX_NONE) {
            status = blame(space, &trial, error);
        }
    }
    arena_release(&memory);
    return status;
}
