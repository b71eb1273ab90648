/* From predictions to scores. */
#ifndef HMMEDA_PROBLEMS_FEATURES_SCORE_H
#define HMMEDA_PROBLEMS_FEATURES_SCORE_H

#include "hmmeda.h"
#include "problems/features/neighbors.h"

/* How well some test rows were predicted. */
typedef struct tally {
    int32_t *correct; /* for each class */
    double squared_error;
} tally;

/* What a score needs to know of the test rows. */
typedef struct yardstick {
    hmmeda_metric metric;
    size_t classes;
    size_t rows;
    int32_t *class_rows;
    double squared_deviation;
} yardstick;

/* Returns false if memory runs out. */
bool yardstick_make(const sample *test, hmmeda_metric metric, size_t classes, yardstick *measure,
                    arena *memory);
double yardstick_score(const yardstick *measure, const tally *counted);

/* Both overwrite `counted`. The guess is the commonest training class, or the training mean. */
void tally_neighbors(const neighbor_kernel *kernel, const neighbor_task *task, workspace *work,
                     tally *counted);
void tally_constant_guess(const sample *train, const sample *test, size_t classes, tally *counted);

#endif
