#include "frame/search.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "report/report.h"

hmmeda_status search_open(search_session *session, const arguments *args, const search_task *task,
                          hmmeda_error *error) {
    *session = (search_session){.args = args, .task = *task, .progress = progress_start(args)};
    hmmeda_status status = task_configure(task, args->options, error);
    if (status == HMMEDA_OK) {
        status = task_read_solutions(task, args, args->options, error);
    }
    if (status == HMMEDA_OK) {
        status = hmmeda_optimizer_create(task->space, args->options, &session->optimizer, error);
    }
    if (status == HMMEDA_ERROR_JOURNAL && task->problem != NULL &&
        strstr(error->message, "objective-id")) {
        failure_describe(error,
                         "%s. The file's numbers have changed, or an option that decides the "
                         "values; start another journal",
                         error->message);
    }
    return status;
}

typedef struct watched_problem {
    hmmeda_optimizer *optimizer;
    const hmmeda_problem *problem;
} watched_problem;

static double evaluate(const int32_t *symbols, size_t length, void *user) {
    const watched_problem *watched = user;
    if (interruption_signal() != 0) {
        hmmeda_optimizer_interrupt(watched->optimizer);
    }
    return hmmeda_problem_objective(symbols, length, (void *)watched->problem);
}

hmmeda_status search_problem(hmmeda_optimizer *optimizer, const hmmeda_problem *problem,
                             double pause_after, hmmeda_error *error) {
    watched_problem watched = {optimizer, problem};
    hmmeda_driver driver = {evaluate, &watched, true, pause_after};
    hmmeda_status status = hmmeda_optimizer_run(optimizer, &driver, error);
    if (interruption_signal() != 0) {
        hmmeda_optimizer_interrupt(optimizer);
    }
    return status;
}

hmmeda_status search_run(search_session *session, hmmeda_error *error) {
    interruption_watch();
    hmmeda_status status = HMMEDA_OK;
    while (status == HMMEDA_OK && !hmmeda_optimizer_done(session->optimizer)) {
        status = search_problem(session->optimizer, session->task.problem, PROGRESS_SECONDS, error);
        search_show_progress(session);
    }
    progress_clear(&session->progress);
    return status;
}

bool search_has_result(search_session *session) {
    return session->optimizer != NULL &&
           hmmeda_optimizer_result(session->optimizer, &session->result, NULL) == HMMEDA_OK;
}

void search_show_progress(search_session *session) {
    if (!progress_is_due(&session->progress)) {
        return;
    }
    const hmmeda_result *result = &session->result;
    char value[HMMEDA_NUMBER_SIZE];
    const char *best = search_has_result(session)
                           ? task_format_value(&session->task, result->value, value)
                           : "none yet";
    char budget[64] = "";
    if (result->budget > 0) {
        snprintf(budget, sizeof budget, " of %" PRIu64, result->budget);
    }
    char failures[64] = "";
    if (result->failures > 0) {
        snprintf(failures, sizeof failures, " (%" PRIu64 " failed)", result->failures);
    }
    progress_show(&session->progress, "best %s, %" PRIu64 "%s evaluations%s, %.1f s", best,
                  result->evaluations, budget, failures, result->seconds);
}

static const char *stop_sentence(hmmeda_stop stop) {
    switch (stop) {
    case HMMEDA_STOP_EVALUATIONS:
        return "the budget of evaluations is spent";
    case HMMEDA_STOP_SECONDS:
        return "the time is up";
    case HMMEDA_STOP_TARGET:
        return "the target is reached";
    case HMMEDA_STOP_EXHAUSTED:
        return "every solution has been evaluated";
    case HMMEDA_STOP_STALLED:
        return "no unseen solution could be found";
    case HMMEDA_STOP_INTERRUPTED:
        return "interrupted";
    default:
        return "by a failure";
    }
}

static void describe_mean(const search_session *session, fields *all) {
    const hmmeda_result *result = &session->result;
    const char *label = session->task.value_label;
    fields_set(all, "standard_error", json_from_number(result->standard_error));
    fields_set(all, "samples", json_integer((json_int_t)result->samples));
    if (result->samples == 1 && isnan(result->standard_error)) {
        fields_say(all, label, "%.6g, the luckiest draw: no solution was evaluated again",
                   result->value);
    } else {
        fields_say(all, label, "%.6g, with a standard error of %.2g over %" PRIu64 " evaluation%s",
                   result->value, result->standard_error, result->samples,
                   result->samples == 1 ? "" : "s");
    }
}

static void describe_best(const search_session *session, fields *all) {
    const search_task *task = &session->task;
    const hmmeda_result *result = &session->result;
    char value[HMMEDA_NUMBER_SIZE];
    fields_set(all, "value", json_from_number(result->value));
    if (arguments_flag(session->args, "noisy")) {
        describe_mean(session, all);
    } else {
        fields_say(all, task->value_label, "%s", task_format_value(task, result->value, value));
    }
    task_describe_solution(task, result, all);
}

static void describe_count(fields *all, const char *key, const char *label, uint64_t count) {
    fields_set(all, key, json_integer((json_int_t)count));
    if (label != NULL && count > 0) {
        fields_say(all, label, "%" PRIu64, count);
    }
}

static void describe_effort(const hmmeda_result *result, fields *all) {
    fields_set(all, "algorithm", json_string(result->algorithm));
    describe_count(all, "seed", NULL, result->seed);
    fields_say(all, "Algorithm", "%s, seed %" PRIu64, result->algorithm, result->seed);
    describe_count(all, "batch", NULL, result->batch);
    describe_count(all, "evaluations", NULL, result->evaluations);
    describe_count(all, "best_at", NULL, result->best_at);
    char found[64] = "a known solution is the best";
    if (result->best_at > 0) {
        snprintf(found, sizeof found, "the best came at %" PRIu64, result->best_at);
    }
    fields_say(all, "Evaluations", "%" PRIu64 " in %.2f s; %s", result->evaluations,
               result->seconds, found);
    describe_count(all, "failures", "Failed", result->failures);
    describe_count(all, "infeasible", "Infeasible", result->infeasible);
    describe_count(all, "repeats", NULL, result->repeats);
    describe_count(all, "replayed", "From the journal", result->replayed);
    fields_set(all, "stop", json_string(hmmeda_stop_name(result->stop)));
    fields_say(all, "Stopped", "%s", stop_sentence(result->stop));
    fields_set(all, "seconds", json_real(result->seconds));
}

static hmmeda_status write_report(const search_session *session, const fields *summary,
                                  hmmeda_error *error) {
    const hmmeda_result *result = &session->result;
    report_series series = {result->algorithm, result, hmmeda_optimizer_model(session->optimizer)};
    report page = {.args = session->args,
                   .task = &session->task,
                   .summary = summary,
                   .series = &series,
                   .series_count = 1,
                   .run_count = 1,
                   .best = result,
                   .seed = result->seed,
                   .maximize = task_maximizes(&session->task, session->args)};
    return report_write(&page, error);
}

static hmmeda_status present(search_session *session, hmmeda_error *error) {
    hmmeda_status status = hmmeda_optimizer_result(session->optimizer, &session->result, error);
    if (status != HMMEDA_OK) {
        return session->cause == HMMEDA_STOP_SECONDS && session->result.evaluations == 0
                   ? FAILURE(error, status,
                             "--seconds ran out before the first evaluation had ended")
                   : status;
    }
    if (session->result.stop == HMMEDA_STOP_INTERRUPTED && session->cause != HMMEDA_RUNNING) {
        session->result.stop = session->cause;
    }
    fields all = {0};
    fields_append(&all, &session->before);
    describe_best(session, &all);
    fields_append(&all, &session->after);
    describe_effort(&session->result, &all);
    /* Files come first, since printing into a closed pipe ends the process. */
    status = all.failed ? HMMEDA_OK : write_report(session, &all, error);
    hmmeda_status printed = fields_print(&all, session->args, error);
    fields_free(&all);
    return printed != HMMEDA_OK ? printed : status;
}

hmmeda_status search_finish(search_session *session, hmmeda_status status, hmmeda_error *error) {
    progress_clear(&session->progress);
    if (session->optimizer != NULL) {
        hmmeda_error later;
        hmmeda_status presented = present(session, status == HMMEDA_OK ? error : &later);
        status = status == HMMEDA_OK ? presented : status;
    }
    fields_free(&session->before);
    fields_free(&session->after);
    hmmeda_optimizer_free(session->optimizer);
    return status;
}
