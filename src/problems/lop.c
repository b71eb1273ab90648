/* Linear ordering, from LOLIB files: the sum above the diagonal after reordering the matrix. */
#include <stdlib.h>

#include "problems/costs.h"
#include "problems/instance.h"

static double plain_value(const int32_t *order, size_t length, void *user) {
    const double *cells = user;
    double total = 0;
    for (size_t i = 0; i < length; i++) {
        const double *row = cells + (size_t)order[i] * length;
        for (size_t j = i + 1; j < length; j++) {
            total += row[order[j]];
        }
    }
    return total;
}

/* Fills the kernel's bands. False if one of its sums, a column each, could overflow. */
static bool fill_gains(const int32_t *cells, size_t n, int32_t *gains, int64_t *reversed_value) {
    int64_t reversed = 0;
    for (size_t start = 0; start < n; start += BAND) {
        size_t stop = start + BAND < n ? start + BAND : n;
        for (size_t j = start; j < stop; j++) {
            int64_t reach = 0;
            for (size_t i = 0; i < j; i++) {
                int64_t gain = (int64_t)cells[i * n + j] - cells[j * n + i];
                gains[i * BAND + j - start] = (int32_t)gain;
                reach += llabs(gain);
                reversed += cells[j * n + i];
            }
            if (reach > INT32_MAX) {
                return false;
            }
        }
        gains += stop * BAND;
    }
    *reversed_value = reversed;
    return true;
}

static hmmeda_status read_lop(instance_reading *reading, hmmeda_problem *problem) {
    matrix cells;
    hmmeda_status status = instance_read_matrices(reading, 1, &cells);
    if (status != HMMEDA_OK) {
        return status;
    }
    size_t n = reading->items;
    size_t bands = band_count(n);
    banded_ordering *banded = ARENA_ARRAY(&problem->memory, 1, banded_ordering);
    int32_t *gains = ARENA_ARRAY(&problem->memory, bands * (bands + 1) / 2 * BAND * BAND, int32_t);
    if (problem->memory.failed) {
        return fail_memory(reading->input.error);
    }
    if (cells.narrow != NULL && fill_gains(cells.narrow, n, gains, &banded->reversed_value)) {
        banded->gains = gains;
        problem->data = banded;
        problem->objective = KERNEL_SELECT(costs)->ordering;
        return HMMEDA_OK;
    }
    problem->data = matrix_widened(&cells, &problem->memory);
    problem->objective = plain_value;
    return problem->data != NULL ? HMMEDA_OK : fail_memory(reading->input.error);
}

static bool recognizes_lop(const instance_outline *outline) {
    return instance_holds_matrices(outline, 1);
}

const instance_format lop_format = {
    .kind = "lop", .maximize = true, .recognizes = recognizes_lop, .read = read_lop};
