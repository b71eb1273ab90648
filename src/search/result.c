/* What a search has found so far. */
#include <inttypes.h>
#include <stdlib.h>

#include "search/optimizer.h"
#include "support/error.h"

static hmmeda_status explain_no_value(const hmmeda_result *result, uint64_t values,
                                      hmmeda_error *error) {
    if (values == 0) {
        bool searched = result->stop == HMMEDA_STOP_STALLED ||
                        result->stop == HMMEDA_STOP_EXHAUSTED ||
                        result->stop == HMMEDA_STOP_SECONDS;
        return FAIL(error, HMMEDA_ERROR_NO_VALUE, "%s",
                    searched ? "no feasible solution found; give a start"
                             : "no evaluation has given a value yet");
    }
    if (result->infeasible == 0) {
        return FAIL(error, HMMEDA_ERROR_NO_VALUE,
                    "every evaluation failed (%" PRIu64 " in all); if those solutions were "
                    "only infeasible, their value is the worst infinity",
                    result->failures);
    }
    return FAIL(error, HMMEDA_ERROR_NO_VALUE,
                "no evaluation gave a finite value: %" PRIu64 " were infeasible and %" PRIu64
                " failed",
                result->infeasible, result->failures);
}

hmmeda_status hmmeda_optimizer_result(hmmeda_optimizer *optimizer, hmmeda_result *result,
                                      hmmeda_error *error) {
    const search_settings *settings = &optimizer->settings;
    const search_state *state = &optimizer->state;
    hmmeda_stop stop = search_stop(optimizer);
    tally score = search_preview(optimizer);
    bool found = score.best_cost < INFINITY;
    *result = (hmmeda_result){
        .algorithm = settings->method->info.name,
        .seed = settings->seed,
        .batch = settings->batch > 0 ? settings->batch : state->generation,
        .stop = stop,
        .solution = found ? score.best.symbols : NULL,
        .length = found ? (size_t)score.best.length : 0,
        .value = found ? search_value(optimizer, score.best_cost) : NAN,
        .samples = found,
        .evaluations = score.values + state->charged,
        .budget = state->allowed,
        .failures = score.failures,
        .infeasible = score.infeasible,
        .repeats = state->repeats,
        .replayed = state->replayed,
        .best_at = score.best_at,
        .seconds = optimizer->ended >= 0 ? optimizer->ended : search_seconds(optimizer),
        .history = score.history,
        .history_length = score.history_length,
    };
    if (found && settings->noisy) {
        const leader *winner = leaders_winner(state->leaders);
        result->samples = winner != NULL ? (uint64_t)leader_estimate(winner)->count : 1;
        result->standard_error =
            winner != NULL ? leaders_standard_error(state->leaders, winner) : NAN;
    }
    return found ? HMMEDA_OK : explain_no_value(result, score.values, error);
}

/* One block: the result, its history, then its solution. */
static hmmeda_result *copy_result(const hmmeda_result *result) {
    size_t history_size = result->history_length * sizeof *result->history;
    size_t solution_size = result->length * sizeof *result->solution;
    hmmeda_result *copy = malloc(sizeof *copy + history_size + solution_size);
    if (copy != NULL) {
        *copy = *result;
        char *history = (char *)(copy + 1);
        copy->history = memcpy(history, result->history, history_size);
        copy->solution = memcpy(history + history_size, result->solution, solution_size);
    }
    return copy;
}

static hmmeda_status run_to_result(hmmeda_optimizer *search, const hmmeda_driver *driver,
                                   hmmeda_result **result, hmmeda_error *error) {
    hmmeda_status status = hmmeda_optimizer_run(search, driver, error);
    hmmeda_result found;
    hmmeda_status outcome =
        hmmeda_optimizer_result(search, &found, status == HMMEDA_OK ? error : NULL);
    if (outcome == HMMEDA_OK && (*result = copy_result(&found)) == NULL) {
        return fail_memory(error);
    }
    return status != HMMEDA_OK ? status : outcome;
}

static hmmeda_status optimize(const hmmeda_space *space, const hmmeda_options *options,
                              bool maximize, const hmmeda_driver *driver, hmmeda_result **result,
                              hmmeda_error *error) {
    *result = NULL;
    hmmeda_options *directed = NULL;
    hmmeda_optimizer *search = NULL;
    hmmeda_status status = options != NULL ? hmmeda_options_copy(options, &directed, error)
                                           : hmmeda_options_create(&directed, error);
    if (status == HMMEDA_OK) {
        status = hmmeda_options_set_number(directed, "maximize", maximize, error);
    }
    if (status == HMMEDA_OK) {
        status = hmmeda_optimizer_create(space, directed, &search, error);
    }
    if (status == HMMEDA_OK) {
        status = run_to_result(search, driver, result, error);
    }
    hmmeda_optimizer_free(search);
    hmmeda_options_free(directed);
    return status;
}

hmmeda_status hmmeda_minimize(const hmmeda_space *space, const hmmeda_options *options,
                              hmmeda_objective objective, void *user, hmmeda_result **result,
                              hmmeda_error *error) {
    hmmeda_driver driver = {.objective = objective, .user = user};
    return optimize(space, options, false, &driver, result, error);
}

hmmeda_status hmmeda_maximize(const hmmeda_space *space, const hmmeda_options *options,
                              hmmeda_objective objective, void *user, hmmeda_result **result,
                              hmmeda_error *error) {
    hmmeda_driver driver = {.objective = objective, .user = user};
    return optimize(space, options, true, &driver, result, error);
}

void hmmeda_result_free(hmmeda_result *result) {
    free(result);
}
