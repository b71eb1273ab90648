/* Projects rows on the chosen columns, and merges those that then coincide. */
#include "problems/features/steps.h"

static void interleave(const float *restrict a, const float *restrict b, const float *restrict c,
                       const float *restrict d, size_t rows, float *restrict plane) {
    for (size_t row = 0; row < rows; row++) {
        plane[QUAD * row] = a[row];
        plane[QUAD * row + 1] = b[row];
        plane[QUAD * row + 2] = c[row];
        plane[QUAD * row + 3] = d[row];
    }
}

/* The last plane is filled up with zeros, which change no distance. */
static void project(const neighbor_task *task, const sample *rows, const float *zeros,
                    point_set *set) {
    set->plane_size = round_up(rows->rows, ROW_PADDING);
    for (size_t plane = 0; plane < plane_count(task->dimensions); plane++) {
        const float *columns[QUAD];
        for (size_t i = 0; i < QUAD; i++) {
            size_t dimension = plane * QUAD + i;
            columns[i] = dimension < task->dimensions
                             ? sample_column(rows, task->columns[dimension])
                             : zeros;
        }
        interleave(columns[0], columns[1], columns[2], columns[3], set->plane_size,
                   (float *)(set->planes + plane * set->plane_size));
    }
}

static void hash_rows(const neighbor_task *task, const sample *rows, int bits, int32_t *hashes) {
    const uint32_t odd = 0x9e3779b1U;
    for (size_t row = 0; row < rows->rows; row += FLOAT_LANES) {
        vuint32 hash = *(const vuint32 *)(rows->kinds + row) * odd;
        for (size_t i = 0; i < task->dimensions; i++) {
            hash ^= *(const vuint32 *)(sample_column(rows, task->columns[i]) + row);
            hash = (hash ^ (hash >> 15)) * odd;
        }
        *(vuint32 *)(hashes + row) = hash >> (32 - bits);
    }
}

/* A row is compared only with the last row of the same hash, which needs no branch. The few equal
 * rows that this misses stay separate points, and tie. */
INLINE void link_rows(const sample *rows, size_t planes, point_set *set, workspace *work) {
    const int32_t *hashes = work->scratch;
    const int32_t *kinds = rows->kinds;
    const vquad *cells = set->planes;
    size_t plane_size = set->plane_size;
    int32_t *slots = work->slots;
    int32_t *point_of_row = set->point_of_row;
    int32_t *points = set->points;
    int32_t row_count = (int32_t)rows->rows;
    size_t count = 1;
    points[0] = point_of_row[0] = 0;
    for (int32_t row = 1; row < row_count; row++) {
        int32_t earlier = slots[hashes[row]];
        slots[hashes[row]] = row;
        vquad_mask differs = {0};
        for (size_t plane = 0; plane < planes; plane++) {
            differs |= cells[plane * plane_size + row] != cells[plane * plane_size + earlier];
        }
        int32_t is_new = vquad_any(differs) | (kinds[row] != kinds[earlier]);
        point_of_row[row] = (row & -is_new) | (point_of_row[earlier] & (is_new - 1));
        points[count] = row;
        count += (size_t)is_new;
    }
    set->count = count;
}

static void weigh(const sample *rows, point_set *set) {
    memset(set->weights, 0, rows->rows * sizeof *set->weights);
    for (size_t row = 0; row < rows->rows; row++) {
        set->weights[set->point_of_row[row]]++;
    }
    if (rows->values) {
        memset(set->sums, 0, rows->rows * sizeof *set->sums);
        for (size_t row = 0; row < rows->rows; row++) {
            set->sums[set->point_of_row[row]] += (int64_t)rows->values[row];
        }
    }
}

void merge_points(const neighbor_task *task, const sample *rows, point_set *set, workspace *work) {
    int bits = slot_bits(rows->rows);
    project(task, rows, work->zeros, set);
    hash_rows(task, rows, bits, work->scratch);
    memset(work->slots, 0, sizeof *work->slots << bits);
    size_t planes = plane_count(task->dimensions);
    if (planes == 2) {
        link_rows(rows, 2, set, work);
    } else {
        link_rows(rows, planes, set, work);
    }
    if (rows == task->train) {
        weigh(rows, set);
    }
}
