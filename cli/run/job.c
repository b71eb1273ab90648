#include "run/job.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>

enum {
    /* How long a process has to clean up, before it is killed. */
    FAILED_GRACE_MILLISECONDS = 250,
    RETIRED_GRACE_MILLISECONDS = 1000,
    ERROR_LINES_SHOWN = 8
};

void job_open(job *worker, const job_plan *plan) {
    worker->plan = plan;
    uv_timer_init(plan->loop, &worker->timer);
    worker->timer.data = worker;
}

void job_close(job *worker) {
    uv_close((uv_handle_t *)&worker->timer, NULL);
    request_free(&worker->candidate);
}

static void conclude(job *worker, double value) {
    uv_timer_stop(&worker->timer);
    worker->busy = worker->condemned = false;
    worker->plan->attempted(worker, value);
}

static void condemn(job *worker) {
    worker->condemned = true;
    uv_timer_stop(&worker->timer);
    child_stop(worker->process, SIGTERM, FAILED_GRACE_MILLISECONDS);
}

static void on_timeout(uv_timer_t *timer) {
    job *worker = timer->data;
    failure_describe(&worker->reason, "it timed out after %g s%s", worker->plan->timeout,
                     worker->plan->user->persistent && !worker->answered
                         ? "; does it flush its output after each answer?"
                         : "");
    condemn(worker);
}

static void refuse_surplus(job *worker, const char *bytes, size_t size) {
    hmmeda_error cause;
    failure_describe(&cause,
                     "surplus output from a --persistent worker, which must answer each candidate "
                     "with one line and "
                     "write anything else to standard error: \"%.*s\"",
                     (int)(size < 200 ? size - (bytes[size - 1] == '\n') : 200), bytes);
    worker->plan->broke(worker, &cause);
}

static void take_answer(job *worker) {
    double value = reply_value(&worker->output, &worker->reason);
    /* After a line that is no answer, the next might be taken for the wrong candidate's. */
    if (isnan(value) && !reply_is_nan(&worker->output)) {
        condemn(worker);
        return;
    }
    worker->answered = true;
    conclude(worker, value);
}

static void on_answers(job *worker, const char *bytes, size_t size) {
    for (const char *end = bytes + size; bytes < end && !worker->cancelled && !worker->condemned;) {
        const char *line_end = memchr(bytes, '\n', (size_t)(end - bytes));
        const char *next = line_end != NULL ? line_end + 1 : end;
        if (!worker->busy || (next < end && worker->following == 0)) {
            refuse_surplus(worker, bytes, (size_t)(end - bytes));
            return;
        }
        reply_add(&worker->output, bytes, (size_t)(next - bytes));
        bytes = next;
        if (line_end != NULL || worker->output.overlong) {
            take_answer(worker);
        }
    }
}

static void on_output(void *owner, const char *bytes, size_t size) {
    job *worker = owner;
    if (worker->plan->user->persistent) {
        on_answers(worker, bytes, size);
    } else {
        reply_add(&worker->output, bytes, size);
    }
}

static void on_errors(void *owner, const char *bytes, size_t size) {
    job *worker = owner;
    size_t fresh = size < ERRORS_KEPT ? size : ERRORS_KEPT;
    size_t old =
        worker->errors_size < ERRORS_KEPT - fresh ? worker->errors_size : ERRORS_KEPT - fresh;
    memmove(worker->errors, worker->errors + worker->errors_size - old, old);
    memcpy(worker->errors + old, bytes + size - fresh, fresh);
    worker->errors_size = old + fresh;
}

static double value_at_exit(job *worker, int status) {
    if (WIFSIGNALED(status)) {
        failure_describe(&worker->reason, "it was ended by signal %d (%s)", WTERMSIG(status),
                         strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != 0) {
        failure_describe(&worker->reason, "it exited with status %d", WEXITSTATUS(status));
    } else if (worker->plan->user->persistent) {
        failure_describe(&worker->reason, "it exited without answering");
    } else {
        return reply_value(&worker->output, &worker->reason);
    }
    return NAN;
}

static void on_ended(void *owner, child_ending ending) {
    job *worker = owner;
    worker->process = NULL;
    if (!worker->busy) {
        return;
    }
    if (worker->condemned) {
        conclude(worker, NAN);
    } else if (worker->answered &&
               (ending.input_unread || (worker->candidate.current > 0 && ending.status == 0))) {
        /* The worker had ended after its last answer, through no fault of this candidate. */
        job_attempt(worker);
    } else {
        conclude(worker, value_at_exit(worker, ending.status));
    }
}

static bool start_process(job *worker) {
    const job_plan *plan = worker->plan;
    worker->answered = false;
    worker->errors_size = 0;
    worker->process = child_start(plan->loop, plan->user->path, worker->candidate.words,
                                  (child_listener){worker, on_output, on_errors, on_ended});
    if (worker->process == NULL) {
        hmmeda_error cause;
        failure_describe(&cause, "cannot run %s: %s%s", plan->user->path, strerror(errno),
                         errno == ENOEXEC || errno == ENOENT
                             ? "; a script's first line must name its interpreter, as in "
                               "#!/bin/sh, and end without a carriage return"
                         : errno == E2BIG  ? "; read the candidate from standard input instead"
                         : errno == EMFILE ? "; use fewer --jobs, or raise ulimit -n"
                                           : "");
        plan->broke(worker, &cause);
    }
    return worker->process != NULL;
}

static void await_answer(job *worker) {
    const job_plan *plan = worker->plan;
    worker->busy = true;
    reply_begin(&worker->output, plan->pattern);
    if (plan->timeout > 0) {
        uv_update_time(plan->loop);
        uv_timer_start(&worker->timer, on_timeout, (uint64_t)ceil(1000 * plan->timeout), 0);
    }
}

void job_attempt(job *worker) {
    if (worker->process == NULL && !start_process(worker)) {
        return;
    }
    await_answer(worker);
    const request *sent = &worker->candidate;
    child_send(worker->process, sent->input + sent->current, sent->input_size - sent->current,
               !worker->plan->user->persistent);
}

void job_advance(job *worker) {
    worker->following--;
    worker->candidate.current +=
        strcspn(worker->candidate.input + worker->candidate.current, "\n") + 1;
    if (worker->process != NULL) {
        await_answer(worker);
    } else {
        job_attempt(worker);
    }
}

void job_retire(job *worker, bool urgently) {
    worker->cancelled |= urgently || worker->busy;
    worker->busy = false;
    uv_timer_stop(&worker->timer);
    if (worker->process != NULL) {
        child_stop(worker->process, worker->cancelled ? SIGTERM : 0, RETIRED_GRACE_MILLISECONDS);
    }
}

/* A child's control characters must not steer the terminal. */
static void print_tame(const char *text, size_t size, FILE *stream) {
    for (size_t i = 0; i < size; i++) {
        unsigned char letter = (unsigned char)text[i];
        fputc(letter >= ' ' || letter == '\t' ? letter : ' ', stream);
    }
    fputc('\n', stream);
}

void job_print_failure(const job *worker, FILE *stream) {
    print_tame(worker->reason.message, strlen(worker->reason.message), stream);
    fputs("  $ ", stream);
    request_print(&worker->candidate, worker->plan->user, stream);
    fputc('\n', stream);
    const char *end = worker->errors + worker->errors_size;
    const char *line = end;
    for (int lines = 0; lines < ERROR_LINES_SHOWN && line > worker->errors; lines++) {
        const char *before = memrchr(worker->errors, '\n', (size_t)(line - 1 - worker->errors));
        line = before != NULL ? before + 1 : worker->errors;
    }
    while (line < end) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        fputs("  | ", stream);
        print_tame(line, (size_t)((line_end != NULL ? line_end : end) - line), stream);
        line = line_end != NULL ? line_end + 1 : end;
    }
}
