/* Quadratic assignment, from QAPLIB files: the sum of A[i][j] * B[p(i)][p(j)]. */
#include <math.h>
#include <string.h>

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

static bool is_symmetric(const int32_t *cells, size_t n) {
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            if (cells[i * n + j] != cells[j * n + i]) {
                return false;
            }
        }
    }
    return true;
}

typedef struct magnitudes {
    double cell;   /* the largest */
    double column; /* the largest sum */
} magnitudes;

/* `sums` has room for a row. */
static magnitudes measure(const int32_t *cells, size_t n, uint64_t *sums) {
    uint32_t largest = 0;
    memset(sums, 0, n * sizeof *sums);
    for (const int32_t *row = cells; row < cells + n * n; row += n) {
        for (size_t j = 0; j < n; j++) {
            uint32_t size = row[j] < 0 ? -(uint32_t)row[j] : (uint32_t)row[j];
            largest = size > largest ? size : largest;
            sums[j] += size;
        }
    }
    magnitudes most = {largest, 0};
    for (size_t j = 0; j < n; j++) {
        most.column = fmax(most.column, (double)sums[j]);
    }
    return most;
}

/* If either matrix is symmetric, the other can take both directions of each pair at once. That
 * leaves A's lower triangle zero, and halves the kernel's work. */
static void fold_pairs(int32_t *first, int32_t *second, size_t n, uint64_t *sums) {
    int32_t *folded = is_symmetric(second, n) ? first : is_symmetric(first, n) ? second : NULL;
    if (folded == NULL || 2 * measure(folded, n, sums).cell > INT32_MAX) {
        return;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            folded[i * n + j] = folded[j * n + i] += folded[i * n + j];
            first[i * n + j] = 0;
        }
    }
}

/* Each of the kernel's sums pairs a column of A with a column of B. */
static bool fits_kernel(const int32_t *first, const int32_t *second, size_t n, uint64_t *sums) {
    magnitudes a = measure(first, n, sums);
    magnitudes b = measure(second, n, sums);
    return fmin(a.column * b.cell, a.cell * b.column) <= INT32_MAX;
}

static banded_assignment *cut_bands(const int32_t *first, const int32_t *second, size_t n,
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
    static const int32_t zeros[BAND];
    size_t count = 0;
    for (size_t start = 0; start < n; start += BAND) {
        size_t size = (n - start < BAND ? n - start : BAND) * sizeof *first;
        for (size_t i = 0; i < n; i++) {
            if (memcmp(first + i * n + start, zeros, size) != 0) {
                memcpy(strips + count * BAND, first + i * n + start, size);
                strip_rows[count++] = (int32_t)i;
            }
        }
        band_ends[start / BAND] = count;
    }
    for (size_t i = 0; i < n; i++) {
        memcpy(padded + i * stride, second + i * n, n * sizeof *second);
    }
    *banded = (banded_assignment){strips, strip_rows, band_ends, padded, stride};
    return banded;
}

static hmmeda_status read_qap(instance_reading *reading, hmmeda_problem *problem) {
    matrix cells;
    hmmeda_status status = instance_read_matrices(reading, 2, &cells);
    if (status != HMMEDA_OK) {
        return status;
    }
    size_t n = reading->items;
    uint64_t *sums = ARENA_ARRAY(&reading->scratch, n, uint64_t);
    if (sums == NULL) {
        return fail_memory(reading->input.error);
    }
    int32_t *first = cells.narrow;
    if (first != NULL) {
        fold_pairs(first, first + n * n, n, sums);
    }
    if (first != NULL && fits_kernel(first, first + n * n, n, sums)) {
        problem->data = cut_bands(first, first + n * n, n, &problem->memory);
        problem->objective = KERNEL_SELECT(costs)->assignment;
    } else {
        problem->data = matrix_widened(&cells, &problem->memory);
        problem->objective = plain_cost;
    }
    return problem->data != NULL ? HMMEDA_OK : fail_memory(reading->input.error);
}

static bool recognizes_qap(const instance_outline *outline) {
    return instance_holds_matrices(outline, 2);
}

const instance_format qap_format = {
    .kind = "qap", .solutions = SOLUTION_COSTED, .recognizes = recognizes_qap, .read = read_qap};
