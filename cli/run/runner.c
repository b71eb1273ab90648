#include "run/runner.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "run/job.h"

enum { TICK_MILLISECONDS = 50, FLUSH_HINT_MILLISECONDS = 3000, FAILURES_SHOWN = 3 };

/* Lines are sent ahead to a worker that has given this many answers, each this quickly. */
enum { TRUSTED_ANSWERS = 64, QUICK_NANOSECONDS = 300000, MOST_LINES_AHEAD = 64 };

static const int watched_signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
enum { SIGNALS = sizeof watched_signals / sizeof *watched_signals };

typedef struct runner {
    search_session *session;
    const run_settings *settings;
    uv_loop_t loop;
    uv_timer_t tick;
    uv_signal_t signals[SIGNALS];
    job_plan plan;
    job *jobs;

    hmmeda_batch batch;
    size_t started; /* of the batch */
    size_t told;
    size_t share; /* how many of them a job takes at once */
    uint64_t batch_began;
    uint64_t answers;
    bool ending;
    hmmeda_status status;
    hmmeda_error *error;

    uint64_t flush_hint_at; /* 0 once it is not needed */
    uint64_t failures;
    uint64_t retries;
} runner;

static void end_run(runner *self, bool urgently) {
    self->ending = true;
    for (size_t i = 0; i < self->settings->jobs; i++) {
        job_retire(&self->jobs[i], urgently);
    }
}

static void fail_run(runner *self, hmmeda_status status, const hmmeda_error *cause) {
    if (self->status == HMMEDA_OK) {
        self->status = status;
        *self->error = *cause;
    }
    self->session->cause = HMMEDA_STOP_FAILED;
    hmmeda_optimizer_interrupt(self->session->optimizer);
    end_run(self, true);
}

static void on_broke(job *worker, const hmmeda_error *cause) {
    fail_run(worker->plan->owner, HMMEDA_ERROR_IO, cause);
}

static void start_next(runner *self, job *worker) {
    size_t left = self->batch.count - self->started;
    size_t count = left < self->share ? left : self->share;
    worker->index = self->started;
    worker->following = count - 1;
    worker->attempts = 0;
    self->started += count;
    if (request_fill(&worker->candidate, &self->settings->user, &self->batch, worker->index,
                     count)) {
        job_attempt(worker);
    } else {
        hmmeda_error cause;
        fail_run(self, NO_MEMORY(&cause), &cause);
    }
}

/* Waking a worker for each line can take longer than its work. But lines sent ahead are out of
 * order for a retry, and a killed run would have to repeat more than one a job. */
static bool may_send_ahead(const runner *self) {
    const run_settings *settings = self->settings;
    return settings->user.persistent && settings->retries == 0 && !settings->journaled &&
           self->answers >= TRUSTED_ANSWERS * settings->jobs &&
           (uv_hrtime() - self->batch_began) * settings->jobs < QUICK_NANOSECONDS * self->told;
}

/* A batch is asked for only when the last is wholly told, so timing never changes the search. */
static void start_batch(runner *self) {
    bool ahead = may_send_ahead(self);
    hmmeda_error cause;
    hmmeda_status status = hmmeda_optimizer_next(self->session->optimizer, &self->batch, &cause);
    size_t share = (self->batch.count + self->settings->jobs - 1) / self->settings->jobs;
    self->share = !ahead ? 1 : share < MOST_LINES_AHEAD ? share : MOST_LINES_AHEAD;
    self->started = self->told = 0;
    self->batch_began = uv_hrtime();
    if (status != HMMEDA_OK) {
        fail_run(self, status, &cause);
    } else if (self->batch.count == 0) {
        end_run(self, false);
    }
    for (size_t i = 0;
         i < self->settings->jobs && self->started < self->batch.count && !self->ending; i++) {
        start_next(self, &self->jobs[i]);
    }
}

static void show_failure(runner *self, const job *worker) {
    if (++self->failures > FAILURES_SHOWN + 1) {
        return;
    }
    progress_clear(&self->session->progress);
    if (self->failures > FAILURES_SHOWN) {
        fputs("hmmeda: further failures are only counted\n", stderr);
        return;
    }
    fprintf(stderr, "hmmeda: evaluation %" PRIu64 " failed", self->batch.ids[worker->index]);
    if (worker->attempts > 1) {
        fprintf(stderr, " %zu times", worker->attempts);
    }
    fputs(": ", stderr);
    job_print_failure(worker, stderr);
}

static void on_attempted(job *worker, double value) {
    runner *self = worker->plan->owner;
    hmmeda_optimizer *optimizer = self->session->optimizer;
    self->flush_hint_at = worker->answered ? 0 : self->flush_hint_at;
    if (value == (self->settings->maximize ? INFINITY : -INFINITY)) {
        failure_describe(&worker->reason,
                         "it printed %g, but an infeasible candidate's value is %g", value, -value);
        value = NAN;
    }
    if (isnan(value) && worker->attempts++ < self->settings->retries) {
        self->retries++;
        job_attempt(worker);
        return;
    }
    if (isnan(value)) {
        show_failure(self, worker);
    }
    self->answers += worker->answered;
    hmmeda_error cause;
    hmmeda_status status =
        hmmeda_optimizer_tell(optimizer, &self->batch.ids[worker->index], &value, 1, &cause);
    if (status != HMMEDA_OK) {
        fail_run(self, status, &cause);
    } else if (++self->told == self->batch.count) {
        start_batch(self);
    } else if (hmmeda_optimizer_done(optimizer)) {
        end_run(self, false);
    } else if (worker->following > 0) {
        worker->index++;
        worker->attempts = 0;
        job_advance(worker);
    } else if (self->started < self->batch.count) {
        start_next(self, worker);
    }
}

/* The search itself waits for one value, however late; a command that hangs would never give it. */
static bool is_overdue(runner *self) {
    search_has_result(self->session);
    return self->settings->seconds > 0 && self->session->result.seconds >= self->settings->seconds;
}

static void on_tick(uv_timer_t *timer) {
    runner *self = timer->data;
    if (self->ending) {
        return;
    }
    if (self->flush_hint_at > 0 && uv_now(&self->loop) >= self->flush_hint_at) {
        self->flush_hint_at = 0;
        progress_clear(&self->session->progress);
        fputs("hmmeda: hint: no answer yet. A --persistent worker must read a line at a time, and "
              "flush its output after each answer.\n",
              stderr);
    }
    search_show_progress(self->session);
    if (is_overdue(self)) {
        self->session->cause = HMMEDA_STOP_SECONDS;
        hmmeda_optimizer_interrupt(self->session->optimizer);
    }
    if (hmmeda_optimizer_done(self->session->optimizer)) {
        end_run(self, false);
    }
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    runner *self = handle->data;
    if (signal_number != SIGCHLD) {
        interruption_note(signal_number);
        hmmeda_optimizer_interrupt(self->session->optimizer);
        end_run(self, true);
        return;
    }
    for (size_t i = 0; i < self->settings->jobs; i++) {
        if (self->jobs[i].process != NULL) {
            child_check(self->jobs[i].process);
        }
    }
}

static bool is_ignored(int signal_number) {
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void open_handles(runner *self) {
    for (size_t i = 0; i < SIGNALS; i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        self->signals[i].data = self;
        /* nohup has to keep working. */
        if (watched_signals[i] != SIGHUP || !is_ignored(SIGHUP)) {
            uv_signal_start(&self->signals[i], on_signal, watched_signals[i]);
        }
    }
    uv_timer_init(&self->loop, &self->tick);
    self->tick.data = self;
    uv_timer_start(&self->tick, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
    for (size_t i = 0; i < self->settings->jobs; i++) {
        job_open(&self->jobs[i], &self->plan);
    }
}

static void close_handles(runner *self) {
    for (size_t i = 0; i < SIGNALS; i++) {
        uv_close((uv_handle_t *)&self->signals[i], NULL);
    }
    interruption_watch();
    uv_close((uv_handle_t *)&self->tick, NULL);
    for (size_t i = 0; i < self->settings->jobs; i++) {
        job_close(&self->jobs[i]);
    }
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
}

static bool has_children(const runner *self) {
    for (size_t i = 0; i < self->settings->jobs; i++) {
        if (self->jobs[i].process != NULL) {
            return true;
        }
    }
    return false;
}

static void run_loop(runner *self) {
    const run_settings *settings = self->settings;
    self->plan = (job_plan){&self->loop, &settings->user, settings->pattern, settings->timeout,
                            self,        on_attempted,    on_broke};
    self->flush_hint_at =
        settings->user.persistent ? uv_now(&self->loop) + FLUSH_HINT_MILLISECONDS : 0;
    open_handles(self);
    start_batch(self);
    while (!self->ending || has_children(self)) {
        uv_run(&self->loop, UV_RUN_ONCE);
    }
    close_handles(self);
}

hmmeda_status run_search(search_session *session, const run_settings *settings,
                         hmmeda_error *error) {
    signal(SIGPIPE, SIG_IGN);
    runner self = {.session = session,
                   .settings = settings,
                   .error = error,
                   .jobs = calloc(settings->jobs, sizeof(job))};
    if (self.jobs == NULL || setenv("PYTHONUNBUFFERED", "1", true) != 0) {
        free(self.jobs);
        return NO_MEMORY(error);
    }
    int problem = uv_loop_init(&self.loop);
    if (problem == 0) {
        run_loop(&self);
    } else {
        self.status = FAILURE(error, HMMEDA_ERROR_IO, "cannot watch child processes: %s",
                              uv_strerror(problem));
    }
    free(self.jobs);
    fields_set(&session->after, "retries", json_integer((json_int_t)self.retries));
    if (self.retries > 0) {
        fields_say(&session->after, "Retries", "%" PRIu64, self.retries);
    }
    search_has_result(session);
    if (self.status == HMMEDA_OK && session->result.stop == HMMEDA_STOP_FAILED) {
        return FAILURE(error, HMMEDA_ERROR_NO_VALUE,
                       "stopped, since the first %" PRIu64
                       " evaluations all failed; the command that was run is shown above",
                       self.failures);
    }
    return self.status;
}
