/* The counts, the best solution and the history of a search. */
#ifndef HMMEDA_SEARCH_TALLY_H
#define HMMEDA_SEARCH_TALLY_H

#include <math.h>

#include "space/space.h"

typedef struct tally {
    uint64_t values; /* evaluations with a value, failed ones included */
    uint64_t failures;
    uint64_t infeasible;
    solution best;
    double best_cost; /* +infinity until there is a best */
    uint64_t best_at;
    hmmeda_improvement *history;
    size_t history_length;
    size_t history_capacity;
} tally;

static inline void tally_count(tally *score, double cost) {
    score->values++;
    score->failures += isnan(cost) != 0;
    score->infeasible += cost == INFINITY;
}

/* Among equal costs the shorter solution is the better. */
static inline bool tally_is_improved_by(const tally *score, double cost, int32_t length) {
    return cost < score->best_cost ||
           (cost == score->best_cost && cost < INFINITY && length < score->best.length);
}

/* Makes room for `count` more improvements. False if memory runs out. */
bool tally_reserve(tally *score, size_t count);
/* Takes a new best, which needs reserved room. */
void tally_improve(tally *score, const solution *candidate, double cost, hmmeda_improvement step);

#endif
