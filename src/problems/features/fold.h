/* Training and test rows, filled, scaled and labelled from the training rows alone. */
#ifndef HMMEDA_PROBLEMS_FEATURES_FOLD_H
#define HMMEDA_PROBLEMS_FEATURES_FOLD_H

#include "problems/features/sample.h"
#include "problems/features/split.h"

typedef struct fold {
    sample train;
    sample test;
} fold;

/* The fold lives in `memory`. Both return false if memory runs out. */
bool fold_prepare(const row_order *order, row_list train, row_list test, bool standardize,
                  fold *prepared, arena *memory);
/* Makes the training rows, which `train` lists, ready for leave-one-out. */
bool fold_mark_groups(const row_order *order, row_list train, fold *prepared, arena *memory);

#endif
