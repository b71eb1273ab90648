/* Brings a search to where its journal ends, without calling the objective.
 *
 * Replay repeats the search's own steps and checks that they give the recorded candidates. If they
 * do not, the records are adopted instead: a new algorithm is given them as known values. */
#include "search/optimizer.h"
#include "support/error.h"

typedef struct replay {
    hmmeda_optimizer *search;
    off_t adopt_until; /* rows that end here or before are adopted */
    off_t last_restart;
    bool diverged;
    bool holds_value;    /* or anything else that a failed run must not take back */
    off_t first_failure; /* of those since the last such row; else 0 */
    double seconds;
    solution_list *known; /* those of the journal, of which `known_taken` have been passed on */
    size_t known_taken;
} replay;

static hmmeda_status read_solution(replay *pass, const record *row, solution *read,
                                   hmmeda_error *error) {
    journal *log = pass->search->log;
    *read = pass->search->preview;
    hmmeda_status status =
        spelling_read(&log->names, row->solution, read)
            ? hmmeda_space_check(pass->search->space, read->symbols, (size_t)read->length, error)
            : HMMEDA_ERROR_FORMAT;
    return status == HMMEDA_OK || status == HMMEDA_ERROR_MEMORY ? status
                                                                : journal_damaged(log, error);
}

static hmmeda_status take_given(replay *pass, const record *row, hmmeda_error *error) {
    solution given;
    hmmeda_status status = read_solution(pass, row, &given, error);
    solution_list *list = row->event == EVENT_KNOWN ? pass->known : &pass->search->state.starts;
    if (status == HMMEDA_OK &&
        !solution_list_add(list, given.symbols, (size_t)given.length, row->value)) {
        return fail_memory(error);
    }
    return status;
}

/* Known rows that stand together were given together, which matters to their replicates. */
static hmmeda_status pass_on_known(replay *pass, hmmeda_error *error) {
    size_t first = pass->known_taken;
    pass->known_taken = pass->known->count;
    return first < pass->known->count ? search_add_known(pass->search, pass->known, first, error)
                                      : HMMEDA_OK;
}

static hmmeda_status tell(hmmeda_optimizer *search, id_entry *entry, const record *row,
                          hmmeda_error *error) {
    search_state *state = &search->state;
    if (!tally_reserve(&state->score, state->book.told_count + 1)) {
        return fail_memory(error);
    }
    ledger_tell(&state->book, entry, search_cost(search, row->value), row->seconds);
    state->replayed++;
    return HMMEDA_OK;
}

static hmmeda_status repeat_candidate(replay *pass, const record *row, hmmeda_error *error) {
    hmmeda_optimizer *search = pass->search;
    ledger *book = &search->state.book;
    /* A driver asks whenever a whole batch is told, and leaves no row for that. */
    if (book->pending == 0) {
        search_apply(search);
        hmmeda_status status = search_propose(search, 0, error);
        if (status != HMMEDA_OK) {
            return status;
        }
    }
    id_entry *entry = ledger_find(book, row->number);
    if (entry != NULL) {
        solution candidate = ledger_solution(book, entry->slot);
        solution shown = search_show(search, &candidate);
        entry = journal_row_holds(search->log, row, &shown) ? entry : NULL;
    }
    pass->diverged = entry == NULL;
    return entry != NULL && row->event == EVENT_EVALUATED ? tell(search, entry, row, error)
                                                          : HMMEDA_OK;
}

static hmmeda_status adopt_candidate(replay *pass, const record *row, hmmeda_error *error) {
    hmmeda_optimizer *search = pass->search;
    search_state *state = &search->state;
    solution candidate;
    hmmeda_status status = read_solution(pass, row, &candidate, error);
    id_entry *entry = ledger_find(&state->book, row->number);
    if (status != HMMEDA_OK) {
        return status;
    }
    if (row->event == EVENT_PENDING) {
        return row->number > state->last_id
                   ? search_adopt_pending(search, &candidate, row->number, error)
                   : HMMEDA_OK;
    }
    if (entry != NULL) {
        status = tell(search, entry, row, error);
        search_apply(search);
        return status;
    }
    state->last_id = row->number > state->last_id ? row->number : state->last_id;
    state->replayed++;
    return search_adopt_value(search, &candidate, search_cost(search, row->value), row->seconds,
                              error);
}

/* Charged repeats have no rows: they are the gaps among the candidates' numbers. */
static void end_adoption(hmmeda_optimizer *search) {
    search_state *state = &search->state;
    if (search->settings.count_repeats && state->last_id > state->budget.spent) {
        state->charged += state->last_id - state->budget.spent;
        state->budget.spent = state->last_id;
    }
}

static hmmeda_status follow(replay *pass, const record *row, hmmeda_error *error) {
    hmmeda_optimizer *search = pass->search;
    bool adopting = search->log->size <= pass->adopt_until;
    if (row->event == EVENT_KNOWN || row->event == EVENT_START) {
        return take_given(pass, row, error);
    }
    hmmeda_status status = pass_on_known(pass, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    switch (row->event) {
    case EVENT_BUDGET:
        search_set_budget(search, row->number);
        return HMMEDA_OK;
    case EVENT_ESTIMATE:
        search_apply(search);
        search_set_limit(search, row->number);
        return HMMEDA_OK;
    case EVENT_ASK:
        search_apply(search);
        return adopting ? HMMEDA_OK : search_propose(search, (size_t)row->number, error);
    case EVENT_RESTART:
        pass->diverged = !adopting;
        end_adoption(search);
        return HMMEDA_OK;
    default:
        return adopting ? adopt_candidate(pass, row, error) : repeat_candidate(pass, row, error);
    }
}

static void survey(replay *pass, const record *row, off_t start) {
    pass->seconds = row->seconds;
    if (row->event == EVENT_RESTART) {
        pass->last_restart = pass->search->log->size;
    }
    if (row->event == EVENT_EVALUATED && isnan(search_cost(pass->search, row->value))) {
        pass->first_failure = pass->first_failure > 0 ? pass->first_failure : start;
    } else if (event_has_solution(row->event) && row->event != EVENT_START) {
        pass->holds_value = true;
        pass->first_failure = 0;
    }
}

/* Reads to the end even after diverging, to find any damage and the last restart. */
static hmmeda_status run_pass(replay *pass, hmmeda_error *error) {
    journal *log = pass->search->log;
    pass->diverged = false;
    pass->known_taken = 0;
    solution_list_free(pass->known);
    hmmeda_status status = search_begin(pass->search, &log->header, error);
    bool found = true;
    while (status == HMMEDA_OK && found) {
        record row;
        off_t start = log->reader.offset;
        status = journal_read(log, &row, &found, error);
        if (found) {
            survey(pass, &row, start);
            status = pass->diverged ? HMMEDA_OK : follow(pass, &row, error);
        }
    }
    return status;
}

static hmmeda_status run_passes(replay *pass, bool *restarted, hmmeda_error *error) {
    journal *log = pass->search->log;
    hmmeda_status status = run_pass(pass, error);
    while (status == HMMEDA_OK && pass->diverged) {
        *restarted = pass->last_restart <= pass->adopt_until;
        pass->adopt_until = *restarted ? log->size : pass->last_restart;
        status = journal_rewind(log, error);
        if (status == HMMEDA_OK) {
            status = run_pass(pass, error);
        }
    }
    return status;
}

hmmeda_status search_replay(hmmeda_optimizer *search, solution_list *known, size_t *known_taken,
                            hmmeda_error *error) {
    replay pass = {.search = search, .known = known};
    bool restarted = false;
    search->replaying = true;
    hmmeda_status status = run_passes(&pass, &restarted, error);
    search->replaying = false;
    if (status == HMMEDA_OK && restarted) {
        status = pass_on_known(&pass, error);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    search->started = clock_seconds() - pass.seconds;
    *known_taken = pass.known_taken;
    journal *log = search->log;
    journal_begin_writing(log);
    if (restarted) {
        end_adoption(search);
        search_record(search, (record){.event = EVENT_RESTART}, NULL);
    }
    /* Failures that nothing but more failures follows are taken back with them. */
    tally score = search_preview(search);
    if (!pass.holds_value) {
        log->doubtful_from = 0;
    } else if (score.values == score.failures && pass.first_failure > 0) {
        log->doubtful_from = pass.first_failure;
    }
    search_note_past(search, &score);
    return HMMEDA_OK;
}
