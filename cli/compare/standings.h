/* Who leads a comparison, and by how much. */
#ifndef HMMEDA_CLI_STANDINGS_H
#define HMMEDA_CLI_STANDINGS_H

#include "compare/comparison.h"

typedef struct standing {
    const contender *entry;
    double *values; /* one for each run */
    double mean;
    double deviation;
    double median;
    double best;
    double holdout_mean;
    double seconds; /* a run's, on average */
    size_t hits;
    double p; /* against the leader, corrected; NaN for the leader */
} standing;

typedef struct standings {
    size_t runs;    /* that every algorithm finished; `rows` is NULL if there are none */
    standing *rows; /* the best mean first */
    size_t count;
    bool has_target;
} standings;

/* False if memory runs out. Free them either way. */
bool standings_compute(const comparison *compared, standings *table);
void standings_free(standings *table);

#endif
