/* Several runs of several algorithms on one instance or table. */
#ifndef HMMEDA_CLI_COMPARISON_H
#define HMMEDA_CLI_COMPARISON_H

#include "table/selection.h"

/* An algorithm with its own options, and how its runs went. */
typedef struct contender {
    char *label; /* as it was listed */
    hmmeda_options *options;
    hmmeda_result *runs; /* own their solutions and histories; zero until a run has ended */
    double *holdout_scores;
    hmmeda_hmm *model; /* of the first run, for the report; or NULL */
} contender;

typedef struct comparison {
    const arguments *args;
    search_task task;
    const table_selection *table; /* NULL for an instance; a table is split anew for each run */
    bool holdout;
    uint64_t seed;
    size_t runs;
    contender *contenders;
    size_t count;
} comparison;

/* Reads --algorithms. Call comparison_free even after a failure. */
hmmeda_status comparison_enlist(comparison *self, hmmeda_error *error);
void comparison_free(comparison *self);

/* Runs them in parallel, until all have ended, one fails or a signal is noted. */
hmmeda_status comparison_run(comparison *self, hmmeda_error *error);

/* Prints the summary of the runs that every algorithm finished, after `described`, and writes the
 * report. */
hmmeda_status comparison_present(const comparison *self, fields *described, hmmeda_error *error);

#endif
