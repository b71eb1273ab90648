#include "problems/tsplib_weights.h"

#include <math.h>

static double nearest(double value) {
    return floor(value + 0.5);
}

static double squared_distance(const double *from, const double *to, size_t axes) {
    double sum = 0;
    for (size_t axis = 0; axis < axes; axis++) {
        sum += (from[axis] - to[axis]) * (from[axis] - to[axis]);
    }
    return sum;
}

static double euclidean(const double *from, const double *to, size_t axes) {
    return nearest(sqrt(squared_distance(from, to, axes)));
}

static double euclidean_ceiling(const double *from, const double *to, size_t axes) {
    return ceil(sqrt(squared_distance(from, to, axes)));
}

static double pseudo_euclidean(const double *from, const double *to, size_t axes) {
    return ceil(sqrt(squared_distance(from, to, axes) / 10));
}

static double manhattan(const double *from, const double *to, size_t axes) {
    double sum = 0;
    for (size_t axis = 0; axis < axes; axis++) {
        sum += fabs(from[axis] - to[axis]);
    }
    return nearest(sum);
}

static double maximum(const double *from, const double *to, size_t axes) {
    double most = 0;
    for (size_t axis = 0; axis < axes; axis++) {
        most = fmax(most, fabs(from[axis] - to[axis]));
    }
    return nearest(most);
}

/* From DDD.MM. The published optima need the format's short pi, and degrees cut toward zero. */
static double radians(double angle) {
    double degrees = trunc(angle);
    return 3.141592 * (degrees + 5 * (angle - degrees) / 3) / 180;
}

static double geographic(const double *from, const double *to, size_t axes) {
    (void)axes;
    const double earth_radius = 6378.388;
    double along = cos(radians(from[1]) - radians(to[1]));
    double apart = cos(radians(from[0]) - radians(to[0]));
    double together = cos(radians(from[0]) + radians(to[0]));
    double cosine = 0.5 * ((1 + along) * apart - (1 - along) * together);
    return floor(earth_radius * acos(fmax(-1, fmin(1, cosine))) + 1);
}

static const tsplib_metric metrics[] = {
    {.name = "EXPLICIT", .axes = 2},
    {.name = "EUC_2D", .axes = 2, .distance = euclidean, .planar_divisor = 1},
    {.name = "CEIL_2D",
     .axes = 2,
     .distance = euclidean_ceiling,
     .planar_divisor = 1,
     .round_up = true},
    {.name = "ATT",
     .axes = 2,
     .distance = pseudo_euclidean,
     .planar_divisor = 10,
     .round_up = true},
    {.name = "GEO", .axes = 2, .distance = geographic, .geographic = true},
    {.name = "EUC_3D", .axes = 3, .distance = euclidean},
    {.name = "MAN_2D", .axes = 2, .distance = manhattan},
    {.name = "MAN_3D", .axes = 3, .distance = manhattan},
    {.name = "MAX_2D", .axes = 2, .distance = maximum},
    {.name = "MAX_3D", .axes = 3, .distance = maximum},
};

/* In a symmetric matrix, one triangle by columns is the other by rows. */
static const tsplib_layout layouts[] = {
    {"FULL_MATRIX", true, true, true},     {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},     {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false}, {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},     {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true},
};

const tsplib_metric *tsplib_find_metric(word name) {
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        if (word_is(name, metrics[i].name)) {
            return &metrics[i];
        }
    }
    return NULL;
}

const tsplib_layout *tsplib_find_layout(word name) {
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (word_is(name, layouts[i].name)) {
            return &layouts[i];
        }
    }
    return NULL;
}

/* Compares row i with column i, as far as both have been read. */
static hmmeda_status check_symmetry(const scanner *input, const matrix *weights, size_t cities,
                                    size_t i) {
    for (size_t j = 0; j < i; j++) {
        if (matrix_at(weights, i * cities + j) != matrix_at(weights, j * cities + i)) {
            return SCAN_FAIL(input,
                             "TYPE is TSP, but the distance from %zu to %zu differs from "
                             "the way back: use TYPE: ATSP",
                             i + 1, j + 1);
        }
    }
    return HMMEDA_OK;
}

/* Copies columns `first` to `stop` of row i into column i. */
static void mirror_row(matrix *weights, size_t cities, size_t i, size_t first, size_t stop) {
    for (size_t j = first; j < stop; j++) {
        if (weights->wide != NULL) {
            weights->wide[j * cities + i] = weights->wide[i * cities + j];
        } else {
            weights->narrow[j * cities + i] = weights->narrow[i * cities + j];
        }
    }
}

hmmeda_status tsplib_read_weights(scanner *input, const tsplib_layout *layout, size_t cities,
                                  bool symmetric, arena *memory, matrix *weights) {
    const char *what = "EDGE_WEIGHT_SECTION";
    bool full = layout->lower && layout->upper;
    size_t count = cities * (cities - 1) / (full ? 1 : 2) + (layout->diagonal ? cities : 0);
    hmmeda_status status = scanner_expect(input, what, count);
    if (status != HMMEDA_OK) {
        return status;
    }
    double *row = ARENA_ARRAY(memory, cities, double);
    if (row == NULL || !matrix_create(weights, cities * cities, memory)) {
        return fail_memory(input->error);
    }
    for (size_t i = 0; status == HMMEDA_OK && i < cities; i++) {
        size_t first = layout->lower ? 0 : i + !layout->diagonal;
        size_t stop = layout->upper ? cities : i + layout->diagonal;
        status = scanner_numbers(input, what, row + first, stop - first);
        if (status != HMMEDA_OK) {
            return status;
        }
        row[i] = 0; /* files hold filler there */
        if (!matrix_store(weights, i * cities + first, row + first, stop - first, memory)) {
            return fail_memory(input->error);
        }
        if (!full) {
            mirror_row(weights, cities, i, first, stop);
        } else if (symmetric) {
            status = check_symmetry(input, weights, cities, i);
        }
    }
    return status;
}
