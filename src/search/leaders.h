/* Under `noisy`: the solutions that look best, and which of them to evaluate again.
 *
 * Values that helped to choose a solution flatter it. So each leader keeps two sets of values:
 * one ranks it, and the other, which no choice looks at, gives the mean that is reported. */
#ifndef HMMEDA_SEARCH_LEADERS_H
#define HMMEDA_SEARCH_LEADERS_H

#include "space/canonical.h"

enum { MAX_LEADERS = 48 };

typedef struct moments {
    double count;
    double mean;
    double spread; /* the root of the squared deviations, whose sum itself might overflow */
} moments;

typedef struct leader {
    solution_key key;
    solution candidate;
    moments ranking;
    moments reported;
    double uncertainty; /* of the ranking mean, as a share of the noise */
    uint64_t retries;   /* re-evaluations handed out */

} leader;

typedef struct leaderboard {
    leader entries[MAX_LEADERS];
    size_t count;
    double noise_spread; /* pooled over all repeated ranking values */
    double noise_count;
} leaderboard;

/* A search explores, then races its leaders, then measures the winner. */
typedef enum noisy_phase { PHASE_EXPLORE, PHASE_RACE, PHASE_MEASURE } noisy_phase;

/* Where exploring ends, for a budget of `limit` evaluations; 0 for no limit. */
uint64_t leaders_exploration(uint64_t limit);
noisy_phase leaders_phase(uint64_t spent, uint64_t limit);

/* NULL if memory runs out. */
leaderboard *leaders_create(const hmmeda_space *space, arena *memory);

typedef struct sample {
    solution_key key;
    solution candidate;
    double cost;

    bool for_report;
} sample;

void leaders_add(leaderboard *board, const sample *drawn);

/* The leader to evaluate again, and what its value will be for. The board must not be empty. */
const leader *leaders_retry(leaderboard *board, noisy_phase phase, bool *for_report);

/* The leader that is most surely good, or NULL if there is none. */
const leader *leaders_winner(const leaderboard *board);
/* The values that its reported mean comes from. */
const moments *leader_estimate(const leader *entry);
double leaders_standard_error(const leaderboard *board, const leader *entry);
/* Whether the winner's true cost is, beyond reasonable doubt, at most `cost`. */
bool leaders_reach(const leaderboard *board, double cost);

#endif
