/* Fills a batch: starts first, then the algorithm's proposals, less repeats and infeasible ones. */
#include "search/optimizer.h"
#include "support/error.h"

enum {
    /* A run of proposals that yield no candidate may grow this long. It halves each time that a
     * solution has to be supplied, and doubles each time that the algorithm finds one. */
    MOST_PATIENCE = 2048,
    LEAST_PATIENCE = 16,
    /* These count as several: one holds memory, the other has been searching for long. */
    WAITING_WEIGHT = 8,
    DEAD_END_WEIGHT = 256,
    /* While a noisy search explores. */
    RETRY_ONE_IN = 8
};

typedef struct filling {
    size_t size;
    size_t issued;
    bool by_generation; /* it ends where the algorithm needs the pending costs */
    size_t run;         /* of proposals that yielded no candidate */
    bool ended;
} filling;

/* The free slot, where a candidate is written before it is known whether it will stay. */
static solution draft(const search_state *state) {
    return ledger_solution(&state->book, state->book.first_free);
}

static uint32_t keep_draft(search_state *state, const proposal *drafted) {
    uint32_t index = ledger_take(&state->book);
    state->book.slots[index].length = drafted->candidate.length;
    state->book.slots[index].ticket = drafted->ticket;
    return index;
}

static hmmeda_status issue(hmmeda_optimizer *search, filling *batch, const proposal *drafted,
                           solution_key key, candidate_origin origin, hmmeda_error *error) {
    search_state *state = &search->state;
    /* Only a journal can bring a candidate that the cache holds already. */
    if (!search->settings.noisy &&
        (origin == FROM_ALGORITHM || cache_find(&state->seen, key) == NULL)) {
        if (!cache_reserve(&state->seen)) {
            return fail_memory(error);
        }
        cache_set_pending(cache_add(&state->seen, key), state->book.first_free);
    }
    uint32_t index = keep_draft(state, drafted);
    slot *kept = &state->book.slots[index];
    kept->key = key;
    kept->origin = origin;
    kept->charged_before = state->charged;
    ledger_issue(&state->book, index, ++state->last_id);
    state->budget.spent++;
    batch->issued++;
    batch->run = 0;
    return HMMEDA_OK;
}

hmmeda_status search_adopt_pending(hmmeda_optimizer *search, const solution *candidate, uint64_t id,
                                   hmmeda_error *error) {
    search_state *state = &search->state;
    if (!ledger_reserve(&state->book)) {
        return fail_memory(error);
    }
    proposal drafted = {draft(state), 0};
    solution_copy(&drafted.candidate, candidate);
    state->last_id = id - 1;
    return issue(search, &(filling){0}, &drafted, key_canonical(search->keys, candidate),
                 FROM_OUTSIDE, error);
}

static noisy_phase phase_of(const search_state *state) {
    return state->leaders != NULL && state->leaders->count > 0
               ? leaders_phase(state->budget.spent, state->limit)
               : PHASE_EXPLORE;
}

static bool is_retry_due(const search_state *state) {
    return state->leaders != NULL && state->leaders->count > 0 &&
           (state->last_id % RETRY_ONE_IN == 0 || phase_of(state) != PHASE_EXPLORE);
}

static hmmeda_status take_leader(hmmeda_optimizer *search, filling *batch, hmmeda_error *error) {
    search_state *state = &search->state;
    bool for_report = false;
    const leader *chosen = leaders_retry(state->leaders, phase_of(state), &for_report);
    proposal drafted = {draft(state), 0};
    solution_copy(&drafted.candidate, &chosen->candidate);
    return issue(search, batch, &drafted, chosen->key, for_report ? FROM_REPORT : FROM_RANKING,
                 error);
}

static hmmeda_status take_start(hmmeda_optimizer *search, filling *batch, hmmeda_error *error) {
    search_state *state = &search->state;
    solution start = solution_list_at(&state->starts, state->next_start++);
    solution_key key = key_canonical(search->keys, &start);
    /* A journal's start may be older than the predicate. */
    if (cache_find(&state->seen, key) != NULL || !search_is_feasible(search, &start)) {
        return HMMEDA_OK;
    }
    proposal drafted = {draft(state), 0};
    solution_copy(&drafted.candidate, &start);
    return issue(search, batch, &drafted, key, FROM_OUTSIDE, error);
}

/* Whether repeats alone would bring the search to its end. */
static bool repeats_use_up_budget(const hmmeda_optimizer *search) {
    return search->settings.count_repeats && search->state.allowed > 0;
}

static hmmeda_status take_supplied(hmmeda_optimizer *search, filling *batch, hmmeda_error *error) {
    search_state *state = &search->state;
    if (repeats_use_up_budget(search) && batch->issued > 0) {
        batch->ended = true;
        return HMMEDA_OK;
    }
    proposal drafted = {draft(state), 0};
    hmmeda_stop lack = search_supply(search, &drafted.candidate);
    if (lack == HMMEDA_RUNNING) {
        state->patience = state->patience > LEAST_PATIENCE ? state->patience / 2 : LEAST_PATIENCE;
        solution_key key = key_canonical(search->keys, &drafted.candidate);
        return issue(search, batch, &drafted, key, FROM_OUTSIDE, error);
    }
    /* Values that are still to come may lead the algorithm on. */
    bool final = state->book.pending == 0 ||
                 (lack == HMMEDA_STOP_EXHAUSTED && !repeats_use_up_budget(search));
    if (final && !search_is_interrupted(search)) {
        state->ran_out = lack;
    }
    batch->ended = true;
    return HMMEDA_OK;
}

static void observe_now(hmmeda_optimizer *search, const proposal *drafted, double cost,
                        observation_source source) {
    observation observed = {drafted->candidate, cost, drafted->ticket, source};
    search->settings.method->observe(search->state.method, &observed);
}

static void serve_repeat(hmmeda_optimizer *search, filling *batch, const proposal *drafted,
                         const cache_entry *seen) {
    search_state *state = &search->state;
    bool charged = search->settings.count_repeats;
    state->repeats++;
    state->charged += charged;
    state->budget.spent += charged;
    state->last_id += charged;
    if (cache_is_pending(seen)) {
        uint32_t index = keep_draft(state, drafted);
        slot *awaited = &state->book.slots[cache_pending_slot(seen)];
        state->book.slots[index].next = awaited->next;
        awaited->next = index;
        batch->run += WAITING_WEIGHT;
    } else {
        observe_now(search, drafted, seen->cost, charged ? OBSERVED_EVALUATION : OBSERVED_REPEAT);
        bool progress = repeats_use_up_budget(search) && state->book.pending == 0;
        batch->run = progress ? 0 : batch->run + 1;
    }
}

static hmmeda_status take_proposal(hmmeda_optimizer *search, filling *batch, hmmeda_error *error) {
    search_state *state = &search->state;
    proposal drafted = {draft(state), 0};
    hmmeda_status status = search->settings.method->propose(state->method, &drafted, error);
    if (status != HMMEDA_OK) {
        batch->run += DEAD_END_WEIGHT;
        return status == HMMEDA_ERROR_INFEASIBLE ? HMMEDA_OK : status;
    }
    solution_key key = key_canonical(search->keys, &drafted.candidate);
    const cache_entry *seen = cache_find(&state->seen, key);
    if (seen != NULL) {
        serve_repeat(search, batch, &drafted, seen);
        return HMMEDA_OK;
    }
    if (!search_is_feasible(search, &drafted.candidate)) {
        observe_now(search, &drafted, INFINITY, OBSERVED_REJECTION);
        batch->run++;
        return HMMEDA_OK;
    }
    state->patience = state->patience < MOST_PATIENCE ? 2 * state->patience : MOST_PATIENCE;
    return issue(search, batch, &drafted, key, FROM_ALGORITHM, error);
}

/* Sizes a default batch. Repeats can finish a generation, so it holds only once one is issued. */
static void plan_default(hmmeda_optimizer *search, filling *batch) {
    const search_settings *settings = &search->settings;
    search_state *state = &search->state;
    size_t wanted = settings->method->wanted != NULL ? settings->method->wanted(state->method) : 0;
    state->generation = wanted > state->generation ? wanted : state->generation;
    batch->by_generation = wanted > 0;
    batch->size = settings->batch > 0 ? settings->batch : state->generation;
    if (phase_of(state) != PHASE_EXPLORE) {
        batch->by_generation = false;
        batch->size = state->context.batch;
    }
}

static bool is_full(const hmmeda_optimizer *search, const filling *batch) {
    const search_state *state = &search->state;
    return batch->ended || (state->allowed > 0 && state->budget.spent >= state->allowed) ||
           (batch->issued > 0 &&
            (batch->issued >= batch->size ||
             (batch->by_generation && search->settings.method->wanted(state->method) == 0)));
}

/* Charged repeats can go on for as long as the budget lasts, and must not outlast the time. */
static bool is_cut_short(const hmmeda_optimizer *search, const filling *batch) {
    enum { STEPS_BETWEEN_CLOCK_READS = 256 };
    return search_is_interrupted(search) ||
           (search->state.steps % STEPS_BETWEEN_CLOCK_READS == 0 && batch->issued == 0 &&
            !search->replaying && search_is_out_of_time(search));
}

static hmmeda_status take_next(hmmeda_optimizer *search, filling *batch, hmmeda_error *error) {
    search_state *state = &search->state;
    if (!ledger_reserve(&state->book)) {
        return fail_memory(error);
    }
    if (state->next_start < state->starts.count) {
        return take_start(search, batch, error);
    }
    if (is_retry_due(state)) {
        return take_leader(search, batch, error);
    }
    return batch->run < state->patience ? take_proposal(search, batch, error)
                                        : take_supplied(search, batch, error);
}

/* A default batch stays within one stage, so that each stage sees the values of the one before. */
static int stage_of(const search_state *state) {
    if (state->next_start < state->starts.count) {
        return -1;
    }
    /* By the budget alone, since a first generation may be larger than all the exploring. */
    return state->leaders != NULL ? (int)leaders_phase(state->budget.spent, state->limit) : 0;
}

hmmeda_status search_propose(hmmeda_optimizer *search, size_t count, hmmeda_error *error) {
    search_state *state = &search->state;
    state->patience = state->patience > 0 ? state->patience : MOST_PATIENCE;
    filling batch = {.size = count, .ended = state->ran_out != HMMEDA_RUNNING};
    hmmeda_status status = HMMEDA_OK;
    int stage = 0;
    while (status == HMMEDA_OK && !is_full(search, &batch) && !is_cut_short(search, &batch)) {
        if (count == 0 && batch.issued == 0) {
            plan_default(search, &batch);
            stage = stage_of(state);
        } else if (count == 0 && stage != stage_of(state)) {
            break;
        }
        state->steps++;
        status = take_next(search, &batch, error);
    }
    return status;
}
