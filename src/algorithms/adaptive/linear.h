/* A model in which each feature of one family has a weight, and a solution costs their sum. It
 * learns from differences, as a Kalman filter that ignores covariances. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_LINEAR_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_LINEAR_H

#include "algorithms/adaptive/features.h"
#include "support/memory.h"

typedef struct feature {
    int32_t row;
    int32_t column;
    float sign;
} feature;

typedef struct feature_list {
    feature *features; /* room for feature_room(space) */
    int32_t count;
} feature_list;

/* Where a family's features lie in an array of `mask` + 1 cells. Past a limit, they share cells. */
typedef struct feature_table {
    family kind;
    uint32_t columns;
    uint32_t mask;
} feature_table;

typedef struct linear_model {
    feature_table table;
    float *weights;
    float *certainty; /* 0 for a weight that nothing is known of, up to nearly 1 */
} linear_model;

/* A predicted change of cost. `doubt` counts the features behind it, less what is known of them. */
typedef struct estimate {
    float change;
    float doubt;
    float features;
} estimate;

static inline size_t feature_room(const hmmeda_space *space) {
    return 2 * (size_t)space->max_length + 8;
}

static inline uint32_t feature_cell(const feature_table *table, int32_t row, int32_t column) {
    return ((uint32_t)row * table->columns + (uint32_t)column) & table->mask;
}

/* Whether the family's features mean anything in the space. */
bool family_fits(family kind, const hmmeda_space *space);

feature_table feature_table_of(family kind, const hmmeda_space *space);

void features_of_move(family kind, const hmmeda_space *space, const solution *from,
                      const move *change, feature_list *listed);
/* False for a family in which this would take more than linear time. */
bool features_between(family kind, const hmmeda_space *space, const solution *from,
                      const solution *to, feature_list *listed);

void linear_init(linear_model *model, family kind, const hmmeda_space *space, arena *memory);
void linear_forget(linear_model *model);
estimate linear_estimate(const linear_model *model, const hmmeda_space *space, const solution *from,
                         const move *change);
/* Learns that these features changed the cost by `change`; returns what it had predicted. */
estimate linear_learn(linear_model *model, const feature_list *listed, float change);

#endif
