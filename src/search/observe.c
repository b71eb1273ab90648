/* Where values take effect: in the tally, the cache and the algorithm. */
#include "search/optimizer.h"
#include "support/error.h"

static void improve(hmmeda_optimizer *search, tally *score, const solution *candidate, double cost,
                    uint64_t evaluation, double seconds) {
    hmmeda_improvement step = {evaluation, search_value(search, cost),
                               seconds >= 0 ? seconds : search_seconds(search)};
    solution shown = search_show(search, candidate);
    tally_improve(score, &shown, cost, step);
}

static void score_told(hmmeda_optimizer *search, tally *score, uint32_t index, bool ranks) {
    const slot *told = &search->state.book.slots[index];
    tally_count(score, told->cost);
    if (ranks && tally_is_improved_by(score, told->cost, told->length)) {
        solution candidate = ledger_solution(&search->state.book, index);
        improve(search, score, &candidate, told->cost, score->values + told->charged_before,
                told->seconds);
    }
}

/* Under `noisy` the best is the leaders' winner, and its entry in the history follows its mean. */
static void follow_winner(hmmeda_optimizer *search, double seconds) {
    search_state *state = &search->state;
    tally *score = &state->score;
    const leader *winner = leaders_winner(state->leaders);
    if (winner == NULL) {
        score->best_cost = INFINITY;
        return;
    }
    double mean = leader_estimate(winner)->mean;
    if (score->history_length == 0 || !key_equal(winner->key, state->winner)) {
        improve(search, score, &winner->candidate, mean, score->values, seconds);
        state->winner = winner->key;
    }
    score->best_cost = mean;
    score->history[score->history_length - 1].value = search_value(search, mean);
}

static void sample_told(search_state *state, uint32_t index) {
    const slot *told = &state->book.slots[index];
    sample drawn = {told->key, ledger_solution(&state->book, index), told->cost,
                    told->origin == FROM_REPORT};
    leaders_add(state->leaders, &drawn);
}

/* Observes a told candidate and the repeats that waited for it, and frees their slots. */
static void observe_told(hmmeda_optimizer *search, uint32_t index) {
    ledger *book = &search->state.book;
    if (book->slots[index].origin >= FROM_RANKING) {
        ledger_release(book, index);
        return;
    }
    double cost = book->slots[index].cost;
    observation_source source =
        book->slots[index].origin == FROM_ALGORITHM ? OBSERVED_EVALUATION : OBSERVED_OUTSIDER;
    while (index != NO_SLOT) {
        observation observed = {ledger_solution(book, index), cost, book->slots[index].ticket,
                                source};
        search->settings.method->observe(search->state.method, &observed);
        uint32_t next = book->slots[index].next;
        ledger_release(book, index);
        index = next;
        source = search->settings.count_repeats ? OBSERVED_EVALUATION : OBSERVED_REPEAT;
    }
}

void search_apply(hmmeda_optimizer *search) {
    search_state *state = &search->state;
    ledger *book = &state->book;
    if (book->told_count == 0) {
        return;
    }
    ledger_sort_told(book);
    for (size_t i = 0; i < book->told_count; i++) {
        uint32_t index = book->told[i].slot;
        score_told(search, &state->score, index, state->leaders == NULL);
        if (state->leaders != NULL) {
            sample_told(state, index);
        }
        cache_entry *seen = cache_find(&state->seen, book->slots[index].key);
        if (seen != NULL) {
            seen->cost = book->slots[index].cost;
        }
        observe_told(search, index);
    }
    if (state->leaders != NULL) {
        follow_winner(search, book->slots[book->told[book->told_count - 1].slot].seconds);
    }
    book->told_count = 0;
    ledger_sweep(book, false);
}

void search_settle(hmmeda_optimizer *search) {
    if (search->state.book.pending == 0) {
        search_apply(search);
    }
}

tally search_preview(hmmeda_optimizer *search) {
    ledger *book = &search->state.book;
    tally score = search->state.score;
    if (book->told_count > 0) {
        solution_copy(&search->preview, &score.best);
        score.best = search->preview;
        /* A single noisy value is reported only for want of anything better. */
        bool ranks = search->state.leaders == NULL || score.best_cost == INFINITY;
        ledger_sort_told(book);
        for (size_t i = 0; i < book->told_count; i++) {
            score_told(search, &score, book->told[i].slot, ranks);
        }
    }
    return score;
}

static hmmeda_status observe_outsider(hmmeda_optimizer *search, const solution *candidate,
                                      double cost, hmmeda_improvement when, hmmeda_error *error) {
    search_state *state = &search->state;
    if (!tally_reserve(&state->score, state->book.told_count + 1) || !cache_reserve(&state->seen)) {
        return fail_memory(error);
    }
    /* The predicate may have changed since a journal recorded this. */
    cost = search->replaying && !search_is_feasible(search, candidate) ? INFINITY : cost;
    solution_key key = key_canonical(search->keys, candidate);
    if (state->leaders != NULL) {
        leaders_add(state->leaders, &(sample){key, *candidate, cost, false});
        follow_winner(search, when.seconds);
    } else {
        if (cache_find(&state->seen, key) == NULL) {
            cache_add(&state->seen, key)->cost = cost;
        }
        if (tally_is_improved_by(&state->score, cost, candidate->length)) {
            improve(search, &state->score, candidate, cost, when.evaluation, when.seconds);
        }
    }
    observation observed = {*candidate, cost, 0, OBSERVED_OUTSIDER};
    search->settings.method->observe(state->method, &observed);
    return HMMEDA_OK;
}

hmmeda_status search_observe_known(hmmeda_optimizer *search, const solution *known, double cost,
                                   hmmeda_error *error) {
    return observe_outsider(search, known, cost, (hmmeda_improvement){0}, error);
}

hmmeda_status search_adopt_value(hmmeda_optimizer *search, const solution *candidate, double cost,
                                 double seconds, hmmeda_error *error) {
    search_state *state = &search->state;
    tally_count(&state->score, cost);
    state->budget.spent++;
    hmmeda_improvement when = {.evaluation = state->score.values, .seconds = seconds};
    return observe_outsider(search, candidate, cost, when, error);
}
