#include "space/compile.h"

#include <stdlib.h>

#include "support/error.h"

enum { BIT_MATRIX_SYMBOLS = 2048 };

static hmmeda_status copy_shape(const hmmeda_space *space, hmmeda_space **copy,
                                hmmeda_error *error) {
    size_t symbols = (size_t)space->symbols;
    size_t min = (size_t)space->min_length;
    size_t max = (size_t)space->max_length;
    switch (space->kind) {
    case HMMEDA_PERMUTATION:
        return hmmeda_space_permutation(symbols, space->copies, space->flags, copy, error);
    case HMMEDA_SUBSET:
        return hmmeda_space_subset(symbols, min, max, copy, error);
    case HMMEDA_SEQUENCE:
        return hmmeda_space_sequence(symbols, min, max, space->flags, copy, error);
    default:
        return hmmeda_space_choices(max, space->value_counts, copy, error);
    }
}

static hmmeda_status copy_names(name_table *target, const name_table *source, const int32_t *starts,
                                hmmeda_error *error) {
    return source->count == 0 ? HMMEDA_OK
                              : name_table_set(target, source->names, source->count, starts, error);
}

static int compare_rules(const void *one, const void *other) {
    const rule *left = one;
    const rule *right = other;
    return left->first != right->first ? left->first - right->first : left->second - right->second;
}

static bool copy_sorted(rule_list *target, const rule_list *source) {
    if (source->count == 0) {
        return true;
    }
    if (!array_reserve(&target->rules, &target->capacity, source->count, sizeof(rule))) {
        return false;
    }
    rule *rules = memcpy(target->rules, source->rules, source->count * sizeof(rule));
    qsort(rules, source->count, sizeof(rule), compare_rules);
    target->count = 1;
    for (size_t index = 1; index < source->count; index++) {
        if (compare_rules(&rules[index], &rules[target->count - 1]) != 0) {
            rules[target->count++] = rules[index];
        }
    }
    return true;
}

static void tabulate_pins(hmmeda_space *space) {
    const rule_list *pins = &space->pins;
    int32_t last = pins->rules[pins->count - 1].first;
    int32_t *pinned = ARENA_ARRAY(&space->memory, last + 1, int32_t);
    if (pinned == NULL) {
        return;
    }
    memset(pinned, -1, (size_t)(last + 1) * sizeof *pinned);
    for (size_t index = 0; index < pins->count; index++) {
        pinned[pins->rules[index].first] = pins->rules[index].second;
    }
    space->tables.pinned = pinned;
    space->tables.last_pin = last;
}

/* Lists each symbol's partners: those that it leads if `forward`, and that it ends if `backward`.
 */
static symbol_list *list_partners(hmmeda_space *space, bool forward, bool backward) {
    const rule_list *pairs = &space->pairs;
    symbol_list *lists = ARENA_ARRAY(&space->memory, space->symbols, symbol_list);
    int32_t *store = ARENA_ARRAY(&space->memory, pairs->count * (forward + backward), int32_t);
    if (space->memory.failed) {
        return NULL;
    }
    for (size_t index = 0; index < pairs->count; index++) {
        lists[pairs->rules[index].first].count += forward;
        lists[pairs->rules[index].second].count += backward;
    }
    int32_t *end = store;
    for (int32_t symbol = 0; symbol < space->symbols; symbol++) {
        end += lists[symbol].count;
        lists[symbol].symbols = end;
    }
    /* Each list fills from its end. */
    for (size_t index = pairs->count; index-- > 0;) {
        rule pair = pairs->rules[index];
        if (forward) {
            store[--lists[pair.first].symbols - store] = pair.second;
        }
        if (backward) {
            store[--lists[pair.second].symbols - store] = pair.first;
        }
    }
    return lists;
}

static void tabulate_pairs(hmmeda_space *space) {
    rule_tables *tables = &space->tables;
    bool mutual = space->kind == HMMEDA_SUBSET;
    tables->seconds = list_partners(space, true, mutual);
    tables->firsts = mutual ? tables->seconds : list_partners(space, false, true);
    if (space->kind != HMMEDA_SEQUENCE || space->symbols > BIT_MATRIX_SYMBOLS) {
        return;
    }
    uint8_t *bits = ARENA_ARRAY(&space->memory, space->symbols * space->symbols / 8 + 1, uint8_t);
    for (size_t index = 0; bits != NULL && index < space->pairs.count; index++) {
        rule pair = space->pairs.rules[index];
        int32_t bit = pair.first * space->symbols + pair.second;
        bits[bit / 8] |= (uint8_t)(1 << bit % 8);
    }
    tables->pair_bits = bits;
}

static hmmeda_status copy_rules(hmmeda_space *copy, const hmmeda_space *space,
                                hmmeda_error *error) {
    if (!copy_sorted(&copy->pins, &space->pins) || !copy_sorted(&copy->pairs, &space->pairs) ||
        !copy_sorted(&copy->required, &space->required)) {
        return fail_memory(error);
    }
    if (copy->pins.count > 0) {
        tabulate_pins(copy);
    }
    if (copy->pairs.count > 0) {
        tabulate_pairs(copy);
    }
    copy->constrained = space->constrained;
    copy->compiled = true;
    return copy->memory.failed ? fail_memory(error) : HMMEDA_OK;
}

/* Hands over the space if all went well, and else frees it. */
static hmmeda_status deliver(hmmeda_status status, hmmeda_space *made, hmmeda_space **target) {
    if (status == HMMEDA_OK) {
        *target = made;
    } else {
        hmmeda_space_free(made);
    }
    return status;
}

hmmeda_status space_tabulate(const hmmeda_space *space, hmmeda_space **copy, hmmeda_error *error) {
    hmmeda_space *made = NULL;
    hmmeda_status status = copy_shape(space, &made, error);
    if (status == HMMEDA_OK) {
        status = copy_names(&made->names, &space->names, space->value_starts, error);
    }
    if (status == HMMEDA_OK) {
        status = copy_names(&made->position_names, &space->position_names, NULL, error);
    }
    if (status == HMMEDA_OK) {
        status = copy_rules(made, space, error);
    }
    return deliver(status, made, copy);
}

static hmmeda_status reconcile_rules(hmmeda_space *space, hmmeda_error *error) {
    hmmeda_status status = space_find_conflict(space, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    int32_t needed =
        space->kind == HMMEDA_SUBSET ? (int32_t)space->required.count : space->tables.last_pin + 1;
    space->min_length = needed > space->min_length ? needed : space->min_length;
    if (space->pairs.count == 0) {
        return HMMEDA_OK;
    }
    status = space_look_ahead(space, error);
    return status != HMMEDA_OK ? status : space_try_building(space, error);
}

hmmeda_status space_compile(const hmmeda_space *space, hmmeda_space **compiled,
                            hmmeda_error *error) {
    hmmeda_space *made = NULL;
    hmmeda_status status = space_tabulate(space, &made, error);
    if (status == HMMEDA_OK && made->constrained) {
        status = reconcile_rules(made, error);
    }
    return deliver(status, made, compiled);
}

hmmeda_status hmmeda_space_validate(const hmmeda_space *space, hmmeda_error *error) {
    hmmeda_space *compiled = NULL;
    hmmeda_status status = space_compile(space, &compiled, error);
    hmmeda_space_free(compiled);
    return status;
}
