/* Learns which features make a solution infeasible, or its evaluation fail. Any one feature may
 * be enough, so a failure is blamed on each in proportion to its risk. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_HAZARD_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_HAZARD_H

#include "algorithms/adaptive/linear.h"

typedef struct hazard {
    const hmmeda_space *space;
    feature_table table;
    float *blamed;
    float *cleared;
    feature_list listed;
    double first_tries;    /* of features that had no record */
    double first_failures; /* the blame that those took */
    float unknown_risk;
    uint64_t failures;
} hazard;

void hazard_init(hazard *risks, const hmmeda_space *space, arena *memory);

/* `parent` is a feasible solution that `candidate` was made from, or NULL. */
void hazard_learn(hazard *risks, const solution *parent, const solution *candidate, bool feasible);

/* The chance that a solution with this feature is feasible. */
float hazard_safety(const hazard *risks, int32_t row, int32_t column);
/* The chance that the move leaves a feasible solution feasible. */
float hazard_move_safety(const hazard *risks, const solution *from, const move *change);

#endif
