/* Tables that let a prefix foresee dead ends. With them, pinned positions never need backtracking,
 * whether they meet before rules or forbidden pairs. */
#include "space/compile.h"
#include "support/error.h"

enum { CYCLE_ITEMS_SHOWN = 6, DOOMED_WORK_LIMIT = 1 << 25 };

static int32_t waiting_predecessor(const hmmeda_space *space, const int32_t *waits, int32_t item) {
    const int32_t *earlier = space->tables.firsts[item].symbols;
    while (waits[*earlier] == 0) {
        earlier++;
    }
    return *earlier;
}

/* Each item that still waits has a predecessor that does too, so walking back meets a cycle.
 * `next` is room for one number an item. */
static hmmeda_status fail_cycle(const hmmeda_space *space, const int32_t *waits, int32_t *next,
                                hmmeda_error *error) {
    int32_t item = 0;
    while (waits[item] == 0) {
        item++;
    }
    memset(next, -1, (size_t)space->symbols * sizeof *next);
    for (bool closed = false; !closed;) {
        int32_t earlier = waiting_predecessor(space, waits, item);
        closed = next[earlier] >= 0;
        next[earlier] = item;
        item = earlier;
    }
    char chain[CYCLE_ITEMS_SHOWN * (sizeof(phrase) + sizeof " before ")];
    char *end = chain;
    int32_t shown = item;
    for (int count = 0; count == 0 || (shown != item && count < CYCLE_ITEMS_SHOWN); count++) {
        end = stpcpy(stpcpy(end, phrase_symbol(space, shown).text), " before ");
        shown = next[shown];
    }
    return FAIL(error, HMMEDA_ERROR_INFEASIBLE, "the before rules form a cycle: %s%s%s", chain,
                shown != item ? "... before " : "", phrase_symbol(space, item).text);
}

/* Kahn's topological sort. Returns how many items it could order. */
static int32_t sort_items(const hmmeda_space *space, int32_t *waits, int32_t *order) {
    int32_t sorted = 0;
    for (int32_t item = 0; item < space->symbols; item++) {
        waits[item] = space->tables.firsts[item].count;
        if (waits[item] == 0) {
            order[sorted++] = item;
        }
    }
    for (int32_t done = 0; done < sorted; done++) {
        symbol_list later = space->tables.seconds[order[done]];
        for (int32_t index = 0; index < later.count; index++) {
            if (--waits[later.symbols[index]] == 0) {
                order[sorted++] = later.symbols[index];
            }
        }
    }
    return sorted;
}

/* An item is due at the first pin of anything that must come after it. `own` is room for one
 * number an item. */
static void assign_deadlines(hmmeda_space *space, const int32_t *order, int32_t *own) {
    rule_tables *tables = &space->tables;
    memset(own, -1, (size_t)space->symbols * sizeof *own);
    for (size_t index = 0; index < space->pins.count; index++) {
        rule pin = space->pins.rules[index];
        if (own[pin.second] < 0 && tables->firsts[pin.second].count > 0) {
            own[pin.second] = tables->deadline_count;
            tables->deadlines[tables->deadline_count++] = pin.first - (int32_t)index;
        }
    }
    for (int32_t rank = space->symbols - 1; rank >= 0; rank--) {
        symbol_list later = tables->seconds[order[rank]];
        int32_t due = tables->deadline_count;
        for (int32_t index = 0; index < later.count; index++) {
            int32_t item = later.symbols[index];
            due = tables->due[item] < due ? tables->due[item] : due;
            due = own[item] >= 0 && own[item] < due ? own[item] : due;
        }
        tables->due[order[rank]] = due;
    }
}

static hmmeda_status plan_order(hmmeda_space *space, arena *scratch, hmmeda_error *error) {
    int32_t *waits = ARENA_ARRAY(scratch, space->symbols, int32_t);
    int32_t *order = ARENA_ARRAY(scratch, space->symbols, int32_t);
    space->tables.deadlines = ARENA_ARRAY(&space->memory, space->pins.count, int32_t);
    space->tables.due = ARENA_ARRAY(&space->memory, space->symbols, int32_t);
    if (scratch->failed || space->memory.failed) {
        return fail_memory(error);
    }
    if (sort_items(space, waits, order) < space->symbols) {
        return fail_cycle(space, waits, order, error);
    }
    assign_deadlines(space, order, waits);
    return HMMEDA_OK;
}

/* Lists in `found` the symbols that only doomed ones may follow. `marks` starts and ends as zeros.
 */
static int32_t find_doomed(const hmmeda_space *space, symbol_list next, uint8_t *marks,
                           int32_t *found) {
    int32_t count = 0;
    for (int32_t index = 0; index < next.count; index++) {
        marks[next.symbols[index]] = 1;
    }
    for (int32_t symbol = 0; symbol < space->symbols; symbol++) {
        symbol_list forbidden = space->tables.seconds[symbol];
        int32_t ways_on = space->symbols - next.count;
        for (int32_t index = 0; index < forbidden.count; index++) {
            ways_on -= !marks[forbidden.symbols[index]];
        }
        if (ways_on == 0) {
            found[count++] = symbol;
        }
    }
    for (int32_t index = 0; index < next.count; index++) {
        marks[next.symbols[index]] = 0;
    }
    return count;
}

/* Works back from the end of the longest sequence. The lists soon settle, unless nearly every pair
 * is forbidden; past a limit on the work, the rest is left to backtracking. */
static hmmeda_status plan_sequence(hmmeda_space *space, arena *scratch, hmmeda_error *error) {
    uint8_t *marks = ARENA_ARRAY(scratch, space->symbols, uint8_t);
    int32_t *found = ARENA_ARRAY(scratch, space->symbols, int32_t);
    symbol_list *doomed = ARENA_ARRAY(&space->memory, space->max_length, symbol_list);
    size_t work = 0;
    bool settled = false;
    for (int32_t position = space->max_length - 2;
         position >= 0 && !scratch->failed && !space->memory.failed; position--) {
        symbol_list next = doomed[position + 1];
        int32_t pinned = space_pinned(space, position + 1);
        if (pinned >= 0 || settled) {
            doomed[position] = pinned >= 0 ? space->tables.firsts[pinned] : next;
            settled = pinned < 0;
        } else if (work < DOOMED_WORK_LIMIT) {
            work += (size_t)space->symbols + space->pairs.count;
            int32_t count = find_doomed(space, next, marks, found);
            settled = count == next.count &&
                      (count == 0 || memcmp(found, next.symbols, count * sizeof *found) == 0);
            doomed[position] =
                (symbol_list){arena_copy(&space->memory, found, count, sizeof *found), count};
        }
    }
    space->tables.doomed = doomed;
    space->tables.foresees = !space_is_distinct(space) && work < DOOMED_WORK_LIMIT;
    return scratch->failed || space->memory.failed ? fail_memory(error) : HMMEDA_OK;
}

hmmeda_status space_look_ahead(hmmeda_space *space, hmmeda_error *error) {
    if (space->kind == HMMEDA_SUBSET) {
        space->tables.foresees = false;
        return HMMEDA_OK;
    }
    arena scratch = {0};
    hmmeda_status status = space->kind == HMMEDA_PERMUTATION
                               ? plan_order(space, &scratch, error)
                               : plan_sequence(space, &scratch, error);
    arena_release(&scratch);
    return status;
}
