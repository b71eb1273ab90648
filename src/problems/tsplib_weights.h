/* TSPLIB's ways to give distances: functions of coordinates, and matrices in several layouts. */
#ifndef HMMEDA_PROBLEMS_TSPLIB_WEIGHTS_H
#define HMMEDA_PROBLEMS_TSPLIB_WEIGHTS_H

#include "problems/matrix.h"
#include "problems/scanner.h"

typedef struct tsplib_metric {
    const char *name;
    size_t axes;
    /* NULL for EXPLICIT. */
    double (*distance)(const double *from, const double *to, size_t axes);
    /* If not 0, the distance is sqrt((dx^2 + dy^2) / planar_divisor), rounded. */
    double planar_divisor;
    bool round_up;
    bool geographic; /* latitude, then longitude */
} tsplib_metric;

/* Which cells of each row the file lists. */
typedef struct tsplib_layout {
    const char *name;
    bool lower;
    bool diagonal;
    bool upper;
} tsplib_layout;

/* NULL for an unknown name. */
const tsplib_metric *tsplib_find_metric(word name);
const tsplib_layout *tsplib_find_layout(word name);

/* With `symmetric`, a full matrix that is not so is refused. The diagonal becomes zero. */
hmmeda_status tsplib_read_weights(scanner *input, const tsplib_layout *layout, size_t cities,
                                  bool symmetric, arena *memory, matrix *weights);

#endif
