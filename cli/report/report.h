/* The page that --report writes: one HTML file with inline SVG, and no scripts. */
#ifndef HMMEDA_CLI_REPORT_H
#define HMMEDA_CLI_REPORT_H

#include "frame/task.h"

/* The runs of one algorithm. */
typedef struct report_series {
    const char *label;
    const hmmeda_result *runs;
    const hmmeda_hmm *model; /* or NULL */
} report_series;

/* Everything is borrowed. */
typedef struct report {
    const arguments *args;
    const search_task *task;
    const fields *summary;
    const json_t *table; /* rows of text, the heading first; or NULL */
    const char *table_note;
    const report_series *series; /* the leader first */
    size_t series_count;
    size_t run_count;
    const hmmeda_result *best;
    uint64_t seed;
    bool maximize;
} report;

/* Does nothing without --report. */
hmmeda_status report_write(const report *page, hmmeda_error *error);

#endif
