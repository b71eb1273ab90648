/* Drives a search whose evaluations are child processes. */
#ifndef HMMEDA_CLI_RUN_RUNNER_H
#define HMMEDA_CLI_RUN_RUNNER_H

#include <regex.h>

#include "frame/search.h"
#include "run/program.h"

typedef struct run_settings {
    program user;
    const regex_t *pattern; /* NULL without --value-regex */
    size_t jobs;
    size_t retries;
    double timeout; /* seconds; 0: none, like `seconds` */
    double seconds;
    bool maximize;
    bool journaled;
} run_settings;

/* Returns when the search is done, interrupted or broken, and no child is left. */
hmmeda_status run_search(search_session *session, const run_settings *settings,
                         hmmeda_error *error);

#endif
