/* Where values take effect: in the tally, the cache and the algorithm. */
#include "search/optimizer.h"
#include "support/error.h"

static void improve(hmmeda_optimizer *search, tally *score, const solution *candidate, double cost,
                    uint64_t evaluation, double seconds) {
    hmmeda_improvement step = {evaluation, search_cost(search, cost),
                               seconds >= 0 ? seconds : search_seconds(search)};
    solution shown = search_show(search, candidate);
    tally_improve(score, &shown, cost, step);
}

static void score_told(hmmeda_optimizer *search, tally *score, uint32_t index) {
    const slot *told = &search->state.book.slots[index];
    tally_count(score, told->cost);
    if (tally_is_improved_by(score, told->cost, told->length)) {
        solution candidate = ledger_solution(&search->state.book, index);
        improve(search, score, &candidate, told->cost, score->values + told->charged_before,
                told->seconds);
    }
}

/* Observes a told candidate and the repeats that waited for it, and frees their slots. */
static void observe_told(hmmeda_optimizer *search, uint32_t index) {
    ledger *book = &search->state.book;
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
        score_told(search, &state->score, index);
        cache_entry *seen = cache_find(&state->seen, book->slots[index].key);
        if (seen != NULL) {
            seen->cost = book->slots[index].cost;
        }
        observe_told(search, index);
    }
    book->told_count = 0;
    ledger_sweep(book, false);
}

tally search_preview(hmmeda_optimizer *search) {
    ledger *book = &search->state.book;
    tally score = search->state.score;
    if (book->told_count > 0) {
        solution_copy(&search->preview, &score.best);
        score.best = search->preview;
        ledger_sort_told(book);
        for (size_t i = 0; i < book->told_count; i++) {
            score_told(search, &score, book->told[i].slot);
        }
    }
    return score;
}

hmmeda_status search_add_known(hmmeda_optimizer *search, const solution *known, double cost,
                               hmmeda_error *error) {
    search_state *state = &search->state;
    if (!tally_reserve(&state->score, state->book.told_count + 1) || !cache_reserve(&state->seen)) {
        return fail_memory(error);
    }
    solution_key key = key_canonical(search->keys, known);
    if (!search->settings.noisy && cache_find(&state->seen, key) == NULL) {
        cache_add(&state->seen, key)->cost = cost;
    }
    if (tally_is_improved_by(&state->score, cost, known->length)) {
        improve(search, &state->score, known, cost, 0, 0);
    }
    observation observed = {*known, cost, 0, OBSERVED_OUTSIDER};
    search->settings.method->observe(state->method, &observed);
    return HMMEDA_OK;
}
