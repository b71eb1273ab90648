/* The stopping rules. */
#include "search/optimizer.h"

/* A run is abandoned when this many of its first evaluations have failed, and none has not. */
enum { OPENING_FAILURES = 16, RARE_ONE_IN = 20 };

const char *hmmeda_stop_name(hmmeda_stop stop) {
    static const char *const names[] = {"running",   "evaluations", "seconds",     "target",
                                        "exhausted", "stalled",     "interrupted", "failed"};
    return (size_t)stop < COUNT_OF(names) ? names[stop] : "unknown";
}

void search_note_past(hmmeda_optimizer *search, const tally *past) {
    /* Where failures were common before, a run of them now says nothing. */
    search->trial.succeeded =
        past->values > past->failures && past->failures > past->values / RARE_ONE_IN;
}

bool search_failed_throughout(const hmmeda_optimizer *search) {
    const search_state *state = &search->state;
    bool gave_up = search->stopped == HMMEDA_STOP_INTERRUPTED ||
                   (search->stopped != HMMEDA_RUNNING && search->trial.failures > 0);
    return search->trial.abandoned ||
           (gave_up && state->book.told_count == 0 && state->score.values == state->score.failures);
}

void search_note_opening(hmmeda_optimizer *search, uint64_t id, double cost) {
    opening *trial = &search->trial;
    if (!isnan(cost)) {
        *trial = (opening){.succeeded = true};
        return;
    }
    /* NaN is also how a caller gives up on candidates from before a restart. */
    if (id <= search->restored_until) {
        return;
    }
    trial->first_id = trial->failures == 0 || id < trial->first_id ? id : trial->first_id;
    if (++trial->failures < OPENING_FAILURES) {
        return;
    }
    /* Failures tend to come back sooner than values, so the earliest candidates decide. */
    const ledger *book = &search->state.book;
    bool undecided = search->asked_directly && book->pending > 0;
    for (size_t i = 0; i < book->issued_count && !undecided; i++) {
        if (book->issued[i].id >= trial->first_id + OPENING_FAILURES) {
            break;
        }
        undecided = book->issued[i].pending;
    }
    trial->abandoned = !undecided;
}

bool search_is_past_deadline(const hmmeda_optimizer *search) {
    return search->settings.seconds > 0 && search_seconds(search) >= search->settings.seconds;
}

bool search_is_out_of_time(const hmmeda_optimizer *search) {
    const search_state *state = &search->state;
    /* However short the time, there is a value to report. */
    return state->score.values + state->book.told_count > 0 && search_is_past_deadline(search);
}

void search_set_limit(hmmeda_optimizer *search, uint64_t limit) {
    search->state.limit = limit;
    search->state.budget.limit = search->settings.noisy ? leaders_exploration(limit) : limit;
}

void search_set_budget(hmmeda_optimizer *search, uint64_t allowed) {
    search_settle(search);
    search->state.allowed = allowed;
    search_set_limit(search, allowed);
}

void search_estimate_budget(hmmeda_optimizer *search) {
    const search_settings *settings = &search->settings;
    search_state *state = &search->state;
    uint64_t made = state->score.values + state->charged;
    if (settings->seconds == 0 || made == 0) {
        return;
    }
    double seconds = search_seconds(search);
    if (seconds < search->next_estimate) {
        return;
    }
    search->next_estimate = fmin(1.5 * seconds, seconds + settings->seconds / 64);
    uint64_t estimate = (uint64_t)fmin((double)made * settings->seconds / seconds, 1e15) + 1;
    /* A limit in evaluations keeps the result repeatable, unless time will plainly end first. */
    if (state->allowed > 0 && (seconds < settings->seconds / 10 || estimate > state->allowed / 2)) {
        estimate = state->allowed;
    }
    if (estimate != state->limit) {
        search_record(search, (record){.event = EVENT_ESTIMATE, .number = estimate}, NULL);
        search_set_limit(search, estimate);
    }
}

static bool reaches_target(const hmmeda_optimizer *search) {
    const search_state *state = &search->state;
    double target = search_cost(search, search->settings.target);
    return state->score.best_cost <= target &&
           (state->leaders == NULL || leaders_reach(state->leaders, target));
}

static hmmeda_stop rule_that_holds(const hmmeda_optimizer *search) {
    const search_state *state = &search->state;
    if (search->log != NULL && search->log->write_error != 0) {
        return HMMEDA_STOP_FAILED;
    }
    if (reaches_target(search)) {
        return HMMEDA_STOP_TARGET;
    }
    if (search->trial.abandoned) {
        return HMMEDA_STOP_FAILED;
    }
    if (state->book.pending == 0 && state->ran_out != HMMEDA_RUNNING) {
        return state->ran_out;
    }
    if (state->allowed > 0 && state->budget.spent - state->book.pending >= state->allowed) {
        return HMMEDA_STOP_EVALUATIONS;
    }
    if (search_is_interrupted(search)) {
        return HMMEDA_STOP_INTERRUPTED;
    }
    return search_is_out_of_time(search) ? HMMEDA_STOP_SECONDS : HMMEDA_RUNNING;
}

hmmeda_stop search_stop(hmmeda_optimizer *search) {
    search_settle(search);
    if (search->stopped == HMMEDA_RUNNING || search->stopped == HMMEDA_STOP_FAILED) {
        search->stopped = rule_that_holds(search);
        if (search->stopped == HMMEDA_RUNNING) {
            search->ended = -1;
        } else if (search->ended < 0) {
            search->ended = search_seconds(search);
        }
    }
    /* No ask will follow, so the order no longer matters. */
    if (search->stopped != HMMEDA_RUNNING && search->stopped != HMMEDA_STOP_FAILED) {
        search_apply(search);
    }
    return search->stopped;
}

bool hmmeda_optimizer_done(hmmeda_optimizer *optimizer) {
    return search_stop(optimizer) != HMMEDA_RUNNING;
}

void hmmeda_optimizer_interrupt(hmmeda_optimizer *optimizer) {
    __atomic_store_n(&optimizer->interrupted, true, __ATOMIC_RELAXED);
}
