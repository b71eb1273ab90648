/* Quadratic assignment, from QAPLIB files: the sum of A[i][j] * B[p(i)][p(j)]. */
#include <math.h>

#include "problems/costs.h"
#include "problems/instance.h"

/* `user` is A, followed by B. */
static double plain_cost(const int32_t *order, size_t length, void *user) {
    const double *first = user;
    const double *second = first + length * length;
    double total = 0;
    for (size_t i = 0; i < length; i++) {
        const double *row = second + (size_t)order[i] * length;
        for (size_t j = 0; j < length; j++) {
            total += first[i * length + j] * row[order[j]];
        }
    }
    return total;
}

static bool is_symmetric(const double *cells, size_t n) {
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            if (cells[i * n + j] != cells[j * n + i]) {
                return false;
            }
        }
    }
    return true;
}

/* If either matrix is symmetric, the other can take both directions of each pair at once. That
 * leaves A's lower triangle zero, and halves the kernel's work. */
static void fold_pairs(double *first, double *second, size_t n) {
    double *folded = is_symmetric(second, n) ? first : is_symmetric(first, n) ? second : NULL;
    for (size_t i = 0; folded != NULL && i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            folded[i * n + j] = folded[j * n + i] += folded[i * n + j];
            first[i * n + j] = 0;
        }
    }
}

typedef struct magnitudes {
    double cell;   /* the largest */
    double column; /* the largest sum */
} magnitudes;

static magnitudes measure(const double *cells, size_t n) {
    magnitudes most = {1, 1};
    for (size_t j = 0; j < n; j++) {
        double column = 0;
        for (size_t i = 0; i < n; i++) {
            double cell = fabs(cells[i * n + j]);
            most.cell = cell > most.cell ? cell : most.cell;
            column += cell;
        }
        most.column = column > most.column ? column : most.column;
    }
    return most;
}

/* Each of the kernel's sums pairs a column of A with a column of B. */
static bool fits_kernel(const double *first, const double *second, size_t n) {
    magnitudes a = measure(first, n);
    magnitudes b = measure(second, n);
    return fmin(a.column * b.cell, a.cell * b.column) <= INT32_MAX;
}

static banded_assignment *cut_bands(const double *first, const double *second, size_t n,
                                    arena *memory) {
    size_t bands = band_count(n);
    size_t stride = (bands + bands % 2) * BAND;
    banded_assignment *banded = ARENA_ARRAY(memory, 1, banded_assignment);
    int32_t *strips = ARENA_ARRAY(memory, bands * n * BAND, int32_t);
    int32_t *strip_rows = ARENA_ARRAY(memory, bands * n, int32_t);
    size_t *band_ends = ARENA_ARRAY(memory, bands, size_t);
    int32_t *padded = ARENA_ARRAY(memory, n * stride, int32_t);
    if (memory->failed) {
        return NULL;
    }
    size_t count = 0;
    for (size_t band = 0; band < bands; band++) {
        for (size_t i = 0; i < n; i++) {
            bool used = false;
            for (size_t j = band * BAND; j < n && j < (band + 1) * BAND; j++) {
                strips[count * BAND + j % BAND] = (int32_t)first[i * n + j];
                used |= first[i * n + j] != 0;
                padded[i * stride + j] = (int32_t)second[i * n + j];
            }
            strip_rows[count] = (int32_t)i;
            count += used;
        }
        band_ends[band] = count;
    }
    *banded = (banded_assignment){strips, strip_rows, band_ends, padded, stride};
    return banded;
}

static hmmeda_status read_qap(instance_reading *reading, hmmeda_problem *problem) {
    double *first = NULL;
    hmmeda_status status = instance_read_matrices(reading, 2, &first);
    if (status != HMMEDA_OK) {
        return status;
    }
    size_t n = reading->items;
    double *second = first + n * n;
    bool whole = all_whole(first, 2 * n * n);
    if (whole) {
        fold_pairs(first, second, n);
    }
    if (whole && fits_kernel(first, second, n)) {
        problem->data = cut_bands(first, second, n, &problem->memory);
        problem->objective = KERNEL_SELECT(costs)->assignment;
    } else {
        problem->data = arena_copy(&problem->memory, first, 2 * n * n, sizeof(double));
        problem->objective = plain_cost;
    }
    return problem->data != NULL ? HMMEDA_OK : fail_memory(reading->input.error);
}

static bool recognizes_qap(const instance_outline *outline) {
    return instance_holds_matrices(outline, 2);
}

const instance_format qap_format = {
    .kind = "qap", .solutions = SOLUTION_COSTED, .recognizes = recognizes_qap, .read = read_qap};
