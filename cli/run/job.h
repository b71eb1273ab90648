/* One place where evaluations run, one after another: in a process each, or in one that stays. */
#ifndef HMMEDA_CLI_RUN_JOB_H
#define HMMEDA_CLI_RUN_JOB_H

#include "run/child.h"
#include "run/program.h"
#include "run/reply.h"

typedef struct job job;

/* What the jobs of a run share. */
typedef struct job_plan {
    uv_loop_t *loop;
    const program *user;
    const regex_t *pattern; /* NULL without --value-regex */
    double timeout;         /* seconds; 0: none */
    void *owner;
    /* An attempt has ended. NaN is a failure, which job_print_failure describes. */
    void (*attempted)(job *worker, double value);
    /* The run cannot go on. */
    void (*broke)(job *worker, const hmmeda_error *cause);
} job_plan;

enum { ERRORS_KEPT = 2048 };

struct job {
    const job_plan *plan;
    child *process; /* NULL while there is none */
    uv_timer_t timer;
    request candidate;
    size_t following; /* candidates of the request after the current one */

    bool busy;      /* with an attempt */
    bool condemned; /* the attempt has failed, and ends when its process does */
    bool cancelled;
    bool answered; /* its process has given a value before */
    hmmeda_error reason;
    size_t errors_size;
    char errors[ERRORS_KEPT]; /* the last of its standard error */
    reply output;

    size_t index; /* the owner's, like `attempts` */
    size_t attempts;
};

void job_open(job *worker, const job_plan *plan);
/* Evaluates `candidate`. The outcome comes from the loop, unless no process can start. */
void job_attempt(job *worker);
/* Goes on to the next of those `following`. */
void job_advance(job *worker);
/* Gives up any attempt, and ends the process: at once if `urgently`, else by closing its input. */
void job_retire(job *worker, bool urgently);
/* Once it has no process. The loop must run again before the job's memory goes. */
void job_close(job *worker);

/* The reason, the command and its last error lines. */
void job_print_failure(const job *worker, FILE *stream);

#endif
