/* TSPLIB files of the types TSP and ATSP. */
#ifndef HMMEDA_PROBLEMS_TSPLIB_H
#define HMMEDA_PROBLEMS_TSPLIB_H

#include "problems/instance.h"
#include "problems/tsplib_weights.h"

typedef struct tsplib_file {
    size_t cities;
    bool symmetric;
    const tsplib_metric *metric;
    double *points;  /* `metric->axes` coordinates for each city, or NULL */
    double *display; /* x and y of each city, or NULL */
    matrix weights;  /* EXPLICIT only */
} tsplib_file;

/* True if one of the format's keywords stands before the first number. */
bool tsplib_has_keywords(scanner input);

/* The file's arrays are allocated in `memory`. */
hmmeda_status tsplib_read(instance_reading *reading, arena *memory, tsplib_file *file);

#endif
