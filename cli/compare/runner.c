/* Threads that take the runs one by one, every algorithm's first run before any second. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "compare/comparison.h"
#include "frame/search.h"

typedef struct runner {
    comparison *compared;
    size_t jobs;
    size_t threads_each;
    atomic_size_t started;
    atomic_size_t finished;
    atomic_bool failed;
    hmmeda_status status; /* of the first failure, like `error` */
    hmmeda_error *error;
    pthread_t caller; /* alone shows progress */
    progress_line progress;
} runner;

static void *duplicate(const void *source, size_t count, size_t size) {
    void *copy = calloc(count + 1, size);
    return copy != NULL && count > 0 ? memcpy(copy, source, count * size) : copy;
}

static hmmeda_status copy_model(const hmmeda_hmm *model, hmmeda_hmm **copy, hmmeda_error *error) {
    size_t states = hmmeda_hmm_states(model);
    size_t symbols = hmmeda_hmm_symbols(model);
    double *initial = calloc(states * (1 + states + symbols), sizeof *initial);
    hmmeda_status status =
        initial != NULL ? hmmeda_hmm_create(states, symbols, 0, copy, error) : NO_MEMORY(error);
    if (status == HMMEDA_OK) {
        double *emissions = initial + states * (1 + states);
        hmmeda_hmm_get(model, initial, initial + states, emissions);
        status = hmmeda_hmm_set(*copy, initial, initial + states, emissions, error);
    }
    free(initial);
    return status;
}

static hmmeda_status keep_result(const runner *self, contender *entry, size_t run,
                                 hmmeda_optimizer *optimizer, const hmmeda_problem *problem,
                                 hmmeda_error *error) {
    hmmeda_result result;
    hmmeda_holdout holdout = {0};
    hmmeda_status status = hmmeda_optimizer_result(optimizer, &result, error);
    if (status == HMMEDA_OK && self->compared->holdout && result.stop != HMMEDA_STOP_INTERRUPTED) {
        status = hmmeda_problem_holdout(problem, result.solution, result.length, self->threads_each,
                                        &holdout, error);
    }
    if (status != HMMEDA_OK) {
        return result.stop == HMMEDA_STOP_INTERRUPTED ? HMMEDA_OK : status;
    }
    result.solution = duplicate(result.solution, result.length, sizeof *result.solution);
    result.history = duplicate(result.history, result.history_length, sizeof *result.history);
    if (result.solution == NULL || result.history == NULL) {
        free((void *)result.solution);
        free((void *)result.history);
        return NO_MEMORY(error);
    }
    entry->runs[run] = result;
    entry->holdout_scores[run] = holdout.score;
    const hmmeda_hmm *model = hmmeda_optimizer_model(optimizer);
    bool shown =
        run == 0 && model != NULL && arguments_text(self->compared->args, "report") != NULL;
    return shown ? copy_model(model, &entry->model, error) : HMMEDA_OK;
}

static hmmeda_status start_search(const runner *self, const contender *entry, uint64_t seed,
                                  hmmeda_optimizer **optimizer, hmmeda_error *error) {
    hmmeda_options *options = NULL;
    hmmeda_status status = hmmeda_options_copy(entry->options, &options, error);
    if (status == HMMEDA_OK) {
        status = hmmeda_options_set_number(options, "seed", (double)seed, error);
    }
    if (status == HMMEDA_OK) {
        status = hmmeda_options_set_number(options, "threads", (double)self->threads_each, error);
    }
    if (status == HMMEDA_OK) {
        status = hmmeda_optimizer_create(self->compared->task.space, options, optimizer, error);
    }
    hmmeda_options_free(options);
    return status;
}

static hmmeda_status run_job(runner *self, size_t job, hmmeda_error *error) {
    const comparison *compared = self->compared;
    contender *entry = &compared->contenders[job % compared->count];
    size_t run = job / compared->count;
    uint64_t seed = (compared->seed + run) % (UINT64_C(1) << 53);
    hmmeda_problem *split = NULL;
    hmmeda_optimizer *optimizer = NULL;
    search_task task = compared->task;
    hmmeda_status status = HMMEDA_OK;
    if (compared->table != NULL) {
        status = selection_make_problem(compared->table, seed, &split, &task, NULL, error);
    }
    if (status == HMMEDA_OK) {
        status = start_search(self, entry, seed, &optimizer, error);
    }
    while (status == HMMEDA_OK && !self->failed && !hmmeda_optimizer_done(optimizer)) {
        status = search_problem(optimizer, task.problem, PROGRESS_SECONDS, error);
        if (pthread_equal(pthread_self(), self->caller) && progress_is_due(&self->progress)) {
            progress_show(&self->progress, "%zu of %zu runs done", (size_t)self->finished,
                          self->jobs);
        }
    }
    if (status == HMMEDA_OK && !self->failed) {
        status = keep_result(self, entry, run, optimizer, task.problem, error);
    }
    hmmeda_optimizer_free(optimizer);
    hmmeda_problem_free(split);
    return status == HMMEDA_OK
               ? status
               : FAILURE(error, status, "run %zu of %s: %s", run + 1, entry->label, error->message);
}

static void *work(void *context) {
    runner *self = context;
    for (size_t job = 0;
         !self->failed && interruption_signal() == 0 && (job = self->started++) < self->jobs;) {
        hmmeda_error error;
        hmmeda_status status = run_job(self, job, &error);
        if (status != HMMEDA_OK && !atomic_exchange(&self->failed, true)) {
            self->status = status;
            *self->error = error;
        }
        self->finished++;
    }
    return NULL;
}

hmmeda_status comparison_run(comparison *self, hmmeda_error *error) {
    size_t threads = arguments_threads(self->args);
    size_t jobs = self->runs * self->count;
    size_t workers = threads < jobs ? threads : jobs;
    runner shared = {.compared = self,
                     .jobs = jobs,
                     .threads_each = threads / workers,
                     .error = error,
                     .caller = pthread_self(),
                     .progress = progress_start(self->args)};
    pthread_t *others = calloc(workers, sizeof *others);
    if (others == NULL) {
        return NO_MEMORY(error);
    }
    interruption_watch();
    size_t started = 0;
    while (started + 1 < workers && pthread_create(&others[started], NULL, work, &shared) == 0) {
        started++;
    }
    work(&shared);
    while (started > 0) {
        pthread_join(others[--started], NULL);
    }
    free(others);
    progress_clear(&shared.progress);
    return shared.status;
}
