/* The objectives' vector kernels. They work on whole numbers that their callers have shown not to
 * overflow, so every level gives the same, exact result. */
#ifndef HMMEDA_PROBLEMS_COSTS_H
#define HMMEDA_PROBLEMS_COSTS_H

#include "hmmeda.h"
#include "support/cpu.h"

/* Matrices are cut into bands of this many columns. */
enum { BAND = 16 };

static inline size_t band_count(size_t columns) {
    return (columns + BAND - 1) / BAND;
}

/* Cities in a plane, no two of them 2^30 apart. */
typedef struct planar_cities {
    const double *points; /* x and y of each */
    double divisor;       /* of the squared distance */
    bool round_up;        /* else to the nearest whole number */
} planar_cities;

/* The first matrix as the strips, one row by one band, that are not all zero. */
typedef struct banded_assignment {
    const int32_t *strips;
    const int32_t *strip_rows;
    const size_t *band_ends; /* in strips */
    const int32_t *second;   /* rows of `stride`, a multiple of two bands */
    size_t stride;
} banded_assignment;

/* Band after band, for each row i above the band's end: what putting i before j gains over
 * putting j before i, where i < j. */
typedef struct banded_ordering {
    const int32_t *gains;
    int64_t reversed_value; /* of the order n, ..., 1 */
} banded_ordering;

/* Each takes the matching structure above as its `user`. */
typedef struct cost_kernels {
    hmmeda_objective planar_tour;
    hmmeda_objective assignment;
    hmmeda_objective ordering;
} cost_kernels;

KERNEL_DECLARE(cost_kernels, costs);

#endif
