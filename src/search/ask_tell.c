/* The one loop that every front end drives. */
#include <inttypes.h>

#include "search/optimizer.h"
#include "support/error.h"

/* A caller that asks this often in vain, and tells nothing, is not waiting but stuck. */
enum { MOST_EMPTY_ASKS = 100000 };

double search_record(hmmeda_optimizer *search, record row, const solution *candidate) {
    if (search->log == NULL) {
        return -1;
    }
    row.seconds = search_seconds(search);
    solution shown = candidate != NULL ? search_show(search, candidate) : (solution){0};
    journal_append(search->log, &row, candidate != NULL ? &shown : NULL);
    return row.seconds;
}

static hmmeda_status flush(hmmeda_optimizer *search, hmmeda_error *error) {
    return search->log != NULL ? journal_flush(search->log, error) : HMMEDA_OK;
}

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
    /* A batch that an interruption cut short could not be replayed. */
    return search_hand_out(search,
                           search_is_interrupted(search) ? 0 : search->state.book.pending - pending,
                           batch, error);
}

static hmmeda_status record_ask(hmmeda_optimizer *search, size_t count, const hmmeda_batch *batch,
                                hmmeda_error *error) {
    /* What has been handed out may be anywhere by now, so its rows are never taken back. */
    search->log->doubtful_from = -1;
    search_record(search, (record){.event = EVENT_ASK, .number = count}, NULL);
    for (size_t i = 0; i < batch->count; i++) {
        solution candidate = {(int32_t *)batch->symbols + i * batch->stride, batch->lengths[i]};
        search_record(search, (record){.event = EVENT_PENDING, .number = batch->ids[i]},
                      &candidate);
    }
    return flush(search, error);
}

/* All that is left is pending, and the caller asks again without telling. It may be waiting for
 * values, so it gets an empty batch; but a plain loop must not spin for ever. */
static hmmeda_status ask_in_vain(hmmeda_optimizer *search, size_t count, hmmeda_batch *batch,
                                 hmmeda_error *error) {
    const ledger *book = &search->state.book;
    if (++search->empty_asks >= MOST_EMPTY_ASKS) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "nothing is left to ask for until the %zu pending candidates are told; "
                    "tell NaN for those that will never come back",
                    book->pending);
    }
    if (search->empty_asks == 1 || search->offered_until >= search->restored_until) {
        return HMMEDA_OK;
    }
    /* Those pending from before a restart may be in nobody's hands, so they are offered once. */
    uint64_t offered = search->offered_until;
    hmmeda_status status = hmmeda_optimizer_pending(search, batch, error);
    while (batch->count > 0 && batch->ids[0] <= offered) {
        *batch = (hmmeda_batch){batch->count - 1, batch->stride, batch->symbols + batch->stride,
                                batch->lengths + 1, batch->ids + 1};
    }
    while (batch->count > 0 && (batch->ids[batch->count - 1] > search->restored_until ||
                                (count > 0 && batch->count > count))) {
        batch->count--;
    }
    search->offered_until =
        batch->count > 0 ? batch->ids[batch->count - 1] : search->restored_until;
    return status;
}

hmmeda_status hmmeda_optimizer_ask(hmmeda_optimizer *optimizer, size_t count, hmmeda_batch *batch,
                                   hmmeda_error *error) {
    if (count > MAX_BATCH) {
        *batch = (hmmeda_batch){0};
        return FAIL(error, HMMEDA_ERROR_LIMIT,
                    "cannot ask for %zu candidates at once; the limit is %d", count, MAX_BATCH);
    }
    optimizer->asked_directly = true;
    const search_state *state = &optimizer->state;
    uint64_t steps = state->steps;
    bool applies = state->book.told_count > 0;
    hmmeda_status status = ask(optimizer, count, batch, error);
    if (status != HMMEDA_OK || (batch->count == 0 && hmmeda_optimizer_done(optimizer))) {
        return status;
    }
    if (optimizer->log != NULL && (applies || state->steps != steps)) {
        status = record_ask(optimizer, count, batch, error);
    }
    return status == HMMEDA_OK && batch->count == 0 ? ask_in_vain(optimizer, count, batch, error)
                                                    : status;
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

static void tell_one(hmmeda_optimizer *search, id_entry *entry, double value) {
    ledger *book = &search->state.book;
    double seconds = -1;
    if (search->log != NULL) {

        if (search->log->doubtful_from < 0) {
            search->log->doubtful_from = search->log->size + (off_t)search->log->buffered;
        }
        solution candidate = ledger_solution(book, entry->slot);
        record row = {.event = EVENT_EVALUATED, .number = entry->id, .value = value};
        seconds = search_record(search, row, &candidate);
    }
    double cost = search_cost(search, value);
    ledger_tell(book, entry, cost, seconds);
    if (!search->trial.succeeded) {
        search_note_opening(search, entry->id, cost);
    }
    search->empty_asks = 0;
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
        tell_one(optimizer, ledger_find(book, ids[i]), values[i]);
    }
    return flush(optimizer, error);
}
