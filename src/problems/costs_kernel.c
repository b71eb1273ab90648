#include "problems/costs.h"

#include <math.h>

#include "problems/instance.h"
#include "support/simd.h"

#if VECTOR_BYTES == 64
#include <immintrin.h>
#endif

enum { LANES = VECTOR_BYTES / 4, BAND_VECTORS = BAND / LANES, TOUR_BLOCK = 128 };

static inline int64_t sum_band(const vint32 sums[BAND_VECTORS]) {
    int64_t total = 0;
    for (int part = 0; part < BAND_VECTORS; part++) {
        for (int lane = 0; lane < LANES; lane++) {
            total += sums[part][lane];
        }
    }
    return total;
}

static inline int64_t path_length(const double *points, size_t edges, double divisor,
                                  bool round_up) {
    int64_t total = 0;
    for (size_t i = 0; i < edges; i++) {
        double dx = points[2 * i + 2] - points[2 * i];
        double dy = points[2 * i + 3] - points[2 * i + 1];
        double distance = sqrt((dx * dx + dy * dy) / divisor);
        int32_t whole = (int32_t)(round_up ? distance : distance + 0.5);
        total += whole + (round_up & (whole < distance));
    }
    return total;
}

/* Gathers a block of cities side by side, so that the square roots run on vectors. */
static double planar_tour(const int32_t *tour, size_t length, void *user) {
    const planar_cities *cities = user;
    double points[2 * (TOUR_BLOCK + 1)];
    int32_t previous = tour[length - 1];
    int64_t total = 0;
    for (size_t start = 0; start < length; start += TOUR_BLOCK) {
        size_t edges = length - start < TOUR_BLOCK ? length - start : TOUR_BLOCK;
        memcpy(points, cities->points + 2 * previous, 2 * sizeof(double));
        for (size_t i = 0; i < edges; i++) {
            previous = tour[start + i];
            memcpy(points + 2 * (i + 1), cities->points + 2 * previous, 2 * sizeof(double));
        }
        total += cities->round_up ? path_length(points, edges, cities->divisor, true)
                                  : path_length(points, edges, 1, false);
    }
    return (double)total;
}

/* row[columns[lane]] in each lane. Short rows are permuted in registers, which beats a gather. */
static inline vint32 pick_columns(const int32_t *row, size_t stride, vint32 columns) {
#if VECTOR_BYTES == 64
    if (stride <= 16 * BAND) {
        const __m512i *parts = (const __m512i *)row;
        __m512i index = (__m512i)columns;
        __m512i picked = _mm512_permutex2var_epi32(parts[0], index, parts[1]);
        for (size_t part = 2; part < stride / BAND; part += 2) {
            __mmask16 later = _mm512_cmpge_epi32_mask(index, _mm512_set1_epi32((int)part * BAND));
            picked = _mm512_mask_mov_epi32(
                picked, later, _mm512_permutex2var_epi32(parts[part], index, parts[part + 1]));
        }
        return (vint32)picked;
    }
#endif
    (void)stride;
    vint32 picked = {0};
    for (int lane = 0; lane < LANES; lane++) {
        picked[lane] = row[columns[lane]];
    }
    return picked;
}

static inline double assignment_with_stride(const banded_assignment *qap, const int32_t *order,
                                            size_t length, size_t stride) {
    int64_t total = 0;
    size_t strip = 0;
    for (size_t band = 0; band < band_count(length); band++) {
        vint32 columns[BAND_VECTORS];
        vint32 sums[BAND_VECTORS] = {0};
        for (size_t i = 0; i < BAND; i++) {
            ((int32_t *)columns)[i] = band * BAND + i < length ? order[band * BAND + i] : 0;
        }
        for (; strip < qap->band_ends[band]; strip++) {
            const vint32 *first = (const vint32 *)(qap->strips + strip * BAND);
            const int32_t *row = qap->second + (size_t)order[qap->strip_rows[strip]] * stride;
            for (int part = 0; part < BAND_VECTORS; part++) {
                sums[part] += first[part] * pick_columns(row, stride, columns[part]);
            }
        }
        total += sum_band(sums);
    }
    return (double)total;
}

/* A constant stride unrolls the picking. */
static double assignment(const int32_t *order, size_t length, void *user) {
    const banded_assignment *qap = user;
    switch (qap->stride) {
    case 2 * BAND:
        return assignment_with_stride(qap, order, length, 2 * BAND);
    case 4 * BAND:
        return assignment_with_stride(qap, order, length, 4 * BAND);
    default:
        return assignment_with_stride(qap, order, length, qap->stride);
    }
}

/* Comparing the items' positions, instead of reordering the matrix, reads it straight through. */
static double ordering(const int32_t *order, size_t length, void *user) {
    const banded_ordering *lop = user;
    _Alignas(64) int32_t positions[MAX_MATRIX_ITEMS + BAND];
    memset(positions + length, 0, BAND * sizeof(int32_t));
    for (size_t i = 0; i < length; i++) {
        positions[order[i]] = (int32_t)i;
    }
    const vint32 *gains = (const vint32 *)lop->gains;
    int64_t total = lop->reversed_value;
    for (size_t start = 0; start < length; start += BAND) {
        const vint32 *columns = (const vint32 *)(positions + start);
        size_t rows = start + BAND < length ? start + BAND : length;
        vint32 sums[BAND_VECTORS] = {0};
        for (size_t row = 0; row < rows; row++) {
            for (int part = 0; part < BAND_VECTORS; part++) {
                sums[part] += (columns[part] > positions[row]) & *gains++;
            }
        }
        total += sum_band(sums);
    }
    return (double)total;
}

const cost_kernels KERNEL_NAME(costs) = {planar_tour, assignment, ordering};
