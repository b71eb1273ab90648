#include "space/prefix.h"

enum { SPARE_BANS = 1 << 16, PATIENT_WORK = 1 << 22 };

static void set_create(symbol_set *set, int32_t symbols, arena *memory) {
    set->list = ARENA_ARRAY(memory, symbols, int32_t);
    set->slots = ARENA_ARRAY(memory, symbols, int32_t);
    set->mask = ARENA_ARRAY(memory, symbols, uint8_t);
}

static inline void set_add(symbol_set *set, int32_t symbol) {
    set->slots[symbol] = set->count;
    set->list[set->count++] = symbol;
    set->mask[symbol] = 1;
}

static inline void set_remove(symbol_set *set, int32_t symbol) {
    int32_t slot = set->slots[symbol];
    int32_t last = set->list[--set->count];
    set->list[slot] = last;
    set->slots[last] = slot;
    set->mask[symbol] = 0;
}

static allowed_symbols set_view(const symbol_set *set) {
    return (allowed_symbols){set->list, set->count, set->mask};
}

/* Here and below, a `step` of 1 does a thing and -1 undoes it. */
static inline void block(prefix *state, int32_t symbol, int32_t step) {
    int32_t before = state->blocks[symbol];
    state->blocks[symbol] = before + step;
    if (step > 0 && before == 0) {
        set_remove(&state->open, symbol);
    } else if (step < 0 && before == 1) {
        set_add(&state->open, symbol);
    }
}

static inline void block_all(prefix *state, symbol_list list, int32_t step) {
    for (int32_t index = 0; index < list.count; index++) {
        block(state, list.symbols[index], step);
    }
}

/* True if this step empties the count, or refills it. */
static inline bool count_down(int32_t *count, int32_t step) {
    *count -= step;
    return *count == (step < 0);
}

static symbol_list latest_bans(const prefix *state) {
    int32_t start = state->ban_starts[state->length];
    return (symbol_list){state->bans + start, state->ban_count - start};
}

/* Applies what holds at the next position only. A subset's bans hold further on too, since the
 * order of its items means nothing. */
static inline void restrict_next(prefix *state, int32_t step) {
    const hmmeda_space *space = state->space;
    const rule_tables *tables = &space->tables;
    if (state->ban_count > 0 && space->kind != HMMEDA_SUBSET) {
        block_all(state, latest_bans(state), step);
    }
    if (tables->doomed != NULL) {
        /* From the last pin on, only the distance to the end matters. */
        int32_t shift = state->length >= tables->last_pin ? space->max_length - state->goal : 0;
        block_all(state, tables->doomed[state->length + shift], step);
        if (state->length > 0) {
            block_all(state, tables->seconds[state->symbols[state->length - 1]], step);
        }
    }
}

static bool is_required(const prefix *state, int32_t item) {
    return state->missing.list != NULL && state->missing.slots[item] >= 0;
}

static void apply_rules(prefix *state, int32_t symbol, bool pinned, int32_t step) {
    const rule_tables *tables = &state->space->tables;
    if (state->unplaced != NULL) {
        state->due_left[tables->due[symbol]] -= pinned ? 0 : step;
        state->free_used += pinned ? 0 : step;
        if (count_down(&state->unplaced[symbol], step)) {
            block_all(state, tables->seconds[symbol], -step);
        }
    } else if (is_required(state, symbol)) {
        (step > 0 ? set_remove : set_add)(&state->missing, symbol);
    } else if (state->space->kind == HMMEDA_SUBSET && tables->seconds != NULL) {
        block_all(state, tables->seconds[symbol], step);
    }
}

/* Applies what the symbol at `length` means for all later positions. */
static inline void take(prefix *state, int32_t step) {
    int32_t symbol = state->symbols[state->length];
    bool pinned = space_pinned(state->space, state->length) >= 0;
    if (!pinned && state->supply != NULL && count_down(&state->supply[symbol], step)) {
        block(state, symbol, step);
    }
    if (state->space->constrained) {
        apply_rules(state, symbol, pinned, step);
    }
}

/* The last position's restrictions stay on while it is filled, so that trying all its symbols in
 * turn takes linear time. */
static inline void push(prefix *state, int32_t symbol) {
    bool more = state->length + 1 < state->goal;
    if (more) {
        restrict_next(state, -1);
    }
    state->symbols[state->length] = symbol;
    take(state, 1);
    state->ban_starts[++state->length] = state->ban_count;
    if (more) {
        restrict_next(state, 1);
    }
}

static inline void lift_next(prefix *state) {
    if (state->length < state->goal) {
        block_all(state, latest_bans(state), -1);
        state->ban_count = state->ban_starts[state->length];
        restrict_next(state, -1);
    }
}

static inline void pop(prefix *state) {
    bool more = state->length < state->goal;
    lift_next(state);
    state->length--;
    take(state, -1);
    if (more) {
        restrict_next(state, 1);
    }
}

void prefix_start(prefix *state, int32_t goal) {
    if (state->supply == NULL && !state->space->constrained && state->ban_count == 0) {
        state->length = 0;
    }
    while (state->length > 0) {
        pop(state);
    }
    lift_next(state);
    state->goal = goal;
    if (goal > 0) {
        restrict_next(state, 1);
    }
}

static void clear_urgent(prefix *state) {
    while (state->urgent.count > 0) {
        state->urgent.mask[state->urgent.list[--state->urgent.count]] = 0;
    }
}

static allowed_symbols allow_pinned(prefix *state, int32_t symbol) {
    bool reserved = state->supply != NULL && state->supply[symbol] == 0;
    clear_urgent(state);
    if (state->blocks[symbol] == reserved) {
        set_add(&state->urgent, symbol);
    }
    return set_view(&state->urgent);
}

/* Once the items due at a deadline need every free position before it, no other may come next.
 * By Hall's theorem, this keeps a feasible order feasible. */
static allowed_symbols allow_in_time(prefix *state) {
    const rule_tables *tables = &state->space->tables;
    int32_t needed = 0;
    for (int32_t deadline = 0; deadline < tables->deadline_count; deadline++) {
        needed += state->due_left[deadline];
        if (needed == 0 || needed < tables->deadlines[deadline] - state->free_used) {
            continue;
        }
        clear_urgent(state);
        for (int32_t index = 0; index < state->open.count; index++) {
            if (tables->due[state->open.list[index]] <= deadline) {
                set_add(&state->urgent, state->open.list[index]);
            }
        }
        return set_view(&state->urgent);
    }
    return set_view(&state->open);
}

/* Empty at a dead end. */
static inline allowed_symbols allow_next(prefix *state) {
    const hmmeda_space *space = state->space;
    int32_t room = state->goal - state->length;
    if (space->kind == HMMEDA_CHOICES) {
        int32_t count = space->value_counts[state->length];
        return (allowed_symbols){state->open.list, count,
                                 state->ones_then_zeros + space->symbols - count};
    }
    if (space->kind == HMMEDA_SUBSET) {
        return state->open.count < room       ? (allowed_symbols){0}
               : state->missing.count == room ? set_view(&state->missing)
                                              : set_view(&state->open);
    }
    int32_t pinned = space_pinned(space, state->length);
    if (pinned >= 0) {
        return allow_pinned(state, pinned);
    }
    return space->tables.deadline_count > 0 ? allow_in_time(state) : set_view(&state->open);
}

prefix_outcome prefix_backtrack(prefix *state) {
    if (state->ban_count == state->ban_capacity) {
        return PREFIX_GAVE_UP;
    }
    while (state->length > 0) {
        pop(state);
        int32_t symbol = state->symbols[state->length];
        /* Neither a pinned symbol nor a required item can be done without. */
        if (space_pinned(state->space, state->length) < 0 && !is_required(state, symbol)) {
            state->bans[state->ban_count++] = symbol;
            block(state, symbol, 1);
            return PREFIX_READY;
        }
    }
    return PREFIX_NONE;
}

prefix_outcome prefix_complete(prefix *state, symbol_chooser choose, void *context,
                               int32_t patience) {
    while (state->length < state->goal) {
        allowed_symbols allowed = allow_next(state);
        if (allowed.count > 0) {
            push(state, choose(context, state->symbols, state->length, &allowed));
            continue;
        }
        if (state->space->tables.foresees && state->ban_count == 0) {
            return PREFIX_NONE;
        }
        prefix_outcome outcome = patience-- > 0 ? prefix_backtrack(state) : PREFIX_GAVE_UP;
        if (outcome != PREFIX_READY) {
            return outcome;
        }
    }
    return PREFIX_READY;
}

int32_t prefix_patience(const hmmeda_space *space) {
    return (int32_t)(PATIENT_WORK / (8 + 2 * space->pairs.count / (size_t)space->symbols));
}

int32_t choose_any(void *context, const int32_t *symbols, int32_t position,
                   const allowed_symbols *allowed) {
    (void)context, (void)symbols, (void)position;
    return allowed->list[0];
}

static void stock_supply(prefix *state) {
    const hmmeda_space *space = state->space;
    for (int32_t symbol = 0; symbol < space->symbols; symbol++) {
        state->supply[symbol] = space_copies(space, symbol);
    }
    for (size_t index = 0; index < space->pins.count; index++) {
        int32_t symbol = space->pins.rules[index].second;
        if (count_down(&state->supply[symbol], 1)) {
            block(state, symbol, 1);
        }
    }
    for (int32_t item = 0; state->unplaced != NULL && item < space->symbols; item++) {
        state->unplaced[item] = space_copies(space, item);
        state->due_left[space->tables.due[item]] += state->supply[item];
        block_all(state, space->tables.seconds[item], 1);
    }
}

/* Required items shut out their rivals from the start. Other items keep a slot of -1. */
static void list_required(prefix *state) {
    const hmmeda_space *space = state->space;
    memset(state->missing.slots, -1, (size_t)space->symbols * sizeof(int32_t));
    for (size_t index = 0; index < space->required.count; index++) {
        int32_t item = space->required.rules[index].first;
        set_add(&state->missing, item);
        if (space->tables.seconds != NULL) {
            block_all(state, space->tables.seconds[item], 1);
        }
    }
}

static void allocate(prefix *state, arena *memory) {
    const hmmeda_space *space = state->space;
    int64_t most_bans = (int64_t)space->symbols * space->max_length + 1;
    int64_t likely_bans = 2 * (space->symbols + space->max_length) + SPARE_BANS;
    state->ban_capacity = (int32_t)(most_bans < likely_bans ? most_bans : likely_bans);
    state->bans = ARENA_ARRAY(memory, state->ban_capacity, int32_t);
    state->ban_starts = ARENA_ARRAY(memory, space->max_length + 1, int32_t);
    state->symbols = ARENA_ARRAY(memory, space->max_length, int32_t);
    state->blocks = ARENA_ARRAY(memory, space->symbols, int32_t);
    set_create(&state->open, space->symbols, memory);
    if (space->pins.count > 0) {
        set_create(&state->urgent, space->symbols, memory);
    }
    if (space->required.count > 0) {
        set_create(&state->missing, space->symbols, memory);
    }
    if (space->kind == HMMEDA_PERMUTATION || space_is_distinct(space)) {
        state->supply = ARENA_ARRAY(memory, space->symbols, int32_t);
    }
    if (space->tables.due != NULL) {
        state->unplaced = ARENA_ARRAY(memory, space->symbols, int32_t);
        state->due_left = ARENA_ARRAY(memory, space->tables.deadline_count + 1, int32_t);
    }
    if (space->kind == HMMEDA_CHOICES) {
        state->ones_then_zeros = ARENA_ARRAY(memory, 2 * space->symbols, uint8_t);
    }
}

bool prefix_create(prefix *state, const hmmeda_space *space, arena *memory) {
    *state = (prefix){.space = space};
    allocate(state, memory);
    if (memory->failed) {
        return false;
    }
    for (int32_t symbol = 0; symbol < space->symbols; symbol++) {
        set_add(&state->open, symbol);
    }
    if (state->supply != NULL) {
        stock_supply(state);
    }
    if (state->missing.list != NULL) {
        list_required(state);
    }
    if (state->ones_then_zeros != NULL) {
        memset(state->ones_then_zeros, 1, (size_t)space->symbols);
    }
    return true;
}
