/* One search, from the command line to the printed result:
 *
 *     search_session session;
 *     status = search_open(&session, args, &task, error);
 *     if (status == HMMEDA_OK) status = search_run(&session, error);     or a loop of one's own
 *     if (search_has_result(&session)) ... write --output, fill `before` and `after` ...
 *     return search_finish(&session, status, error);
 */
#ifndef HMMEDA_CLI_SEARCH_H
#define HMMEDA_CLI_SEARCH_H

#include "frame/task.h"
#include "frame/terminal.h"

typedef struct search_session {
    const arguments *args;
    search_task task;
    hmmeda_optimizer *optimizer;
    progress_line progress;
    hmmeda_result result; /* as of the last search_has_result */
    hmmeda_stop cause;    /* why a loop of one's own interrupted the search, if not for a signal */
    fields before;        /* the subcommand's own, shown above the value */
    fields after;         /* and below the solution */
} search_session;

/* Reads --start and --known, and replays the journal. */
hmmeda_status search_open(search_session *session, const arguments *args, const search_task *task,
                          hmmeda_error *error);
/* Evaluates the task's problem until the search is done or a signal interrupts it. */
hmmeda_status search_run(search_session *session, hmmeda_error *error);
/* For a loop of one's own. It is cheap enough to call after every evaluation. */
void search_show_progress(search_session *session);
bool search_has_result(search_session *session);
/* Always call it. It prints the best solution, if there is one, and writes --report, even after a
 * failure; then it frees the session, and returns the first failure. */
hmmeda_status search_finish(search_session *session, hmmeda_status status, hmmeda_error *error);

/* hmmeda_optimizer_run on a problem, which ends the search at once on a noted signal. */
hmmeda_status search_problem(hmmeda_optimizer *optimizer, const hmmeda_problem *problem,
                             double pause_after, hmmeda_error *error);

#endif
