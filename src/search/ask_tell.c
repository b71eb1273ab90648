/* The one loop that every front end drives. */
#include <inttypes.h>

#include "search/optimizer.h"
#include "support/error.h"

/* A caller that asks this often in vain, and tells nothing, is not waiting but stuck. */
enum { MOST_EMPTY_ASKS = 100000 };

static hmmeda_status ask(hmmeda_optimizer *search, size_t count, hmmeda_batch *batch,
                         hmmeda_error *error) {
    *batch = (hmmeda_batch){0};
    search_apply(search);
    size_t pending = search->state.book.pending;
    if (search_stop(search) == HMMEDA_RUNNING) {
        search_estimate_budget(search);
        hmmeda_status status = search_propose(search, count, error);
        if (status != HMMEDA_OK) {
            return status;
        }
    }
    return search_hand_out(search, search->state.book.pending - pending, batch, error);
}

hmmeda_status hmmeda_optimizer_ask(hmmeda_optimizer *optimizer, size_t count, hmmeda_batch *batch,
                                   hmmeda_error *error) {
    if (count > MAX_BATCH) {
        *batch = (hmmeda_batch){0};
        return FAIL(error, HMMEDA_ERROR_LIMIT,
                    "cannot ask for %zu candidates at once; the limit is %d", count, MAX_BATCH);
    }
    optimizer->asked_directly = true;
    hmmeda_status status = ask(optimizer, count, batch, error);
    if (status != HMMEDA_OK || batch->count > 0 || hmmeda_optimizer_done(optimizer)) {
        return status;
    }
    if (++optimizer->empty_asks >= MOST_EMPTY_ASKS) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "nothing is left to ask for until the %zu pending candidates are told; "
                    "tell NaN for those that will never come back",
                    optimizer->state.book.pending);
    }
    return HMMEDA_OK;
}

hmmeda_status hmmeda_optimizer_next(hmmeda_optimizer *optimizer, hmmeda_batch *batch,
                                    hmmeda_error *error) {
    const search_state *state = &optimizer->state;
    if (state->book.pending == 0) {
        return ask(optimizer, 0, batch, error);
    }
    if (hmmeda_optimizer_done(optimizer)) {
        return search_hand_out(optimizer, 0, batch, error);
    }
    hmmeda_status status = hmmeda_optimizer_pending(optimizer, batch, error);
    /* A journal may have been written under a larger budget. */
    if (status == HMMEDA_OK && state->allowed > 0 && state->budget.spent > state->allowed) {
        batch->count -= state->budget.spent - state->allowed;
    }
    return status;
}

/* Tries the ids out, to catch one that is given twice. Returns how many are pending. */
static size_t count_pending(ledger *book, const uint64_t *ids, size_t count) {
    /* The room after the told holds their places meanwhile. */
    id_entry *places = book->told + book->told_count;
    size_t valid = 0;
    for (id_entry *entry = NULL; valid < count && (entry = ledger_find(book, ids[valid])) != NULL;
         valid++) {
        entry->pending = false;
        places[valid].id = (uint64_t)(entry - book->issued);
    }
    for (size_t i = 0; i < valid; i++) {
        book->issued[places[i].id].pending = true;
    }
    return valid;
}

hmmeda_status hmmeda_optimizer_tell(hmmeda_optimizer *optimizer, const uint64_t *ids,
                                    const double *values, size_t count, hmmeda_error *error) {
    ledger *book = &optimizer->state.book;
    size_t valid = book->pending > 0 ? count_pending(book, ids, count) : 0;
    if (valid < count) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "candidate %" PRIu64
                    " is not pending: it was never asked for, or is already told",
                    ids[valid]);
    }
    if (!tally_reserve(&optimizer->state.score, book->told_count + count)) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        double cost = search_cost(optimizer, values[i]);
        ledger_tell(book, ledger_find(book, ids[i]), cost, -1);
        if (!optimizer->trial.succeeded) {
            search_note_opening(optimizer, ids[i], cost);
        }
        optimizer->empty_asks = 0;
    }
    return HMMEDA_OK;
}
