#include "problems/features/fold.h"

#include <math.h>
#include <stdlib.h>

#include "support/bounds.h"

enum {
    CELL_BITS = 40,  /* raw cells are scaled to this size, far from overflow and underflow */
    VALUE_BITS = 40, /* so are targets, whose sums then fit 64 bits */
    SCALE_BITS = 16  /* a short factor keeps small whole numbers evenly spaced, and so tied */
};
static const double LARGEST_CELL = 0x1p50;
static const double LARGEST_VALUE = 0x1p400;

/* x becomes (x * shrink - origin) * factor. `shrink` is a power of two that prevents overflow. */
typedef struct scaling {
    double shrink;
    double origin;
    double factor;
    double extent; /* the largest |x * shrink - origin| */
} scaling;

static double scaled(scaling by, double value, double limit) {
    double shifted = clamped(value * by.shrink - by.origin, -LARGEST_VALUE, LARGEST_VALUE);
    return clamped(shifted * by.factor, -limit, limit);
}

/* The power of two that brings `size` just under 1, as far as one can. */
static double unit_factor(double size) {
    int exponent = 0;
    frexp(size, &exponent);
    return ldexp(1, exponent < -1000 ? 1000 : -exponent);
}

/* A shift changes no distance. This one puts a far-off range at 0, where float32 is finest. */
static scaling locate(const double *values, size_t count) {
    double low = values[0];
    double high = low;
    for (size_t i = 1; i < count; i++) {
        low = lesser(values[i], low);
        high = greater(values[i], high);
    }
    scaling by = {.shrink = unit_factor(fmax(-low, high))};
    by.origin = (low > 0 ? low : fmin(high, 0)) * by.shrink;
    by.extent = fmax(high * by.shrink - by.origin, by.origin - low * by.shrink);
    return by;
}

/* A constant column gets 0: it tells nothing, wherever a test row lies. */
static double standard_factor(const double *values, size_t count, scaling by) {
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i] * by.shrink - by.origin;
    }
    double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++) {
        double deviation = values[i] * by.shrink - by.origin - mean;
        squares += deviation * deviation;
    }
    if (squares == 0) {
        return 0;
    }
    int exponent = 0;
    double fraction = frexp(sqrt((double)count / squares), &exponent);
    return ldexp(round(ldexp(fraction, SCALE_BITS)), exponent - SCALE_BITS);
}

static int compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(const double *values, size_t count, double *sorted) {
    size_t present = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[present] = values[i];
        present += !isnan(values[i]);
    }
    qsort(sorted, present, sizeof *sorted, compare_doubles);
    return present ? sorted[(present - 1) / 2] / 2 + sorted[present / 2] / 2 : 0;
}

/* One column or the targets: the training rows, then the test rows. */
typedef struct fold_reader {
    int32_t *rows;
    size_t train_count;
    size_t count;
    double *values;
    double *sorted;
} fold_reader;

static void read_column(const fold_reader *reader, const double *first_cell, size_t stride) {
    bool gaps = false;
    for (size_t i = 0; i < reader->count; i++) {
        reader->values[i] = first_cell[reader->rows[i] * stride];
        gaps |= isnan(reader->values[i]) != 0;
    }
    double filling = gaps ? median(reader->values, reader->train_count, reader->sorted) : 0;
    for (size_t i = 0; gaps && i < reader->count; i++) {
        reader->values[i] = isnan(reader->values[i]) ? filling : reader->values[i];
    }
}

/* The one power of two that scales every raw column. */
static double raw_shrink(const hmmeda_table *table, const fold_reader *reader) {
    double largest = 0;
    for (size_t i = 0; i < reader->train_count; i++) {
        const double *row = table->cells + reader->rows[i] * table->columns;
        for (size_t column = 0; column < table->columns; column++) {
            largest = fabs(row[column]) > largest ? fabs(row[column]) : largest;
        }
    }
    return unit_factor(largest);
}

static void store_column(const double *values, scaling by, size_t column, sample *rows) {
    float *cells = rows->cells + column * rows->stride;
    for (size_t i = 0; i < rows->rows; i++) {
        cells[i] = (float)scaled(by, values[i], LARGEST_CELL);
    }
}

static void store_cells(const hmmeda_table *table, const fold_reader *reader, bool standardize,
                        fold *prepared) {
    double shrink = standardize ? 0 : raw_shrink(table, reader);
    for (size_t column = 0; column < table->columns; column++) {
        read_column(reader, table->cells + column, table->columns);
        scaling by = locate(reader->values, reader->train_count);
        if (standardize) {
            by.factor = standard_factor(reader->values, reader->train_count, by);
        } else {
            by.origin = by.origin / by.shrink * shrink;
            by.shrink = shrink;
            by.factor = ldexp(1, CELL_BITS);
        }
        store_column(reader->values, by, column, &prepared->train);
        store_column(reader->values + reader->train_count, by, column, &prepared->test);
    }
}

static void store_values(const fold_reader *reader, fold *prepared) {
    scaling by = locate(reader->values, reader->train_count);
    by.factor = ldexp(unit_factor(by.extent), VALUE_BITS);
    for (size_t i = 0; i < reader->count; i++) {
        double *value = i < reader->train_count ? &prepared->train.values[i]
                                                : &prepared->test.values[i - reader->train_count];
        *value = round(scaled(by, reader->values[i], LARGEST_VALUE));
    }
}

typedef struct class_count {
    int32_t number;
    int32_t rows;
} class_count;

static int commoner_first(const void *first, const void *second) {
    const class_count *a = first;
    const class_count *b = second;
    return a->rows != b->rows ? b->rows - a->rows : a->number - b->number;
}

static void store_labels(const fold_reader *reader, size_t classes, fold *prepared,
                         arena *scratch) {
    class_count *counts = ARENA_ARRAY(scratch, classes, class_count);
    int32_t *labels = ARENA_ARRAY(scratch, classes, int32_t);
    if (scratch->failed) {
        return;
    }
    for (size_t i = 0; i < classes; i++) {
        counts[i].number = (int32_t)i;
    }
    for (size_t i = 0; i < reader->train_count; i++) {
        counts[(size_t)reader->values[i]].rows++;
    }
    qsort(counts, classes, sizeof *counts, commoner_first);
    for (size_t i = 0; i < classes; i++) {
        labels[counts[i].number] = (int32_t)i;
    }
    for (size_t i = 0; i < reader->train_count; i++) {
        prepared->train.kinds[i] = prepared->train.labels[i] = labels[(size_t)reader->values[i]];
    }
    for (size_t i = reader->train_count; i < reader->count; i++) {
        prepared->test.labels[i - reader->train_count] = labels[(size_t)reader->values[i]];
    }
}

static sample allocate_sample(const hmmeda_table *table, size_t rows, arena *memory) {
    size_t stride = round_up(rows, ROW_PADDING);
    return (sample){.rows = rows,
                    .stride = stride,
                    .cells = ARENA_ARRAY(memory, stride * table->columns, float),
                    .labels = ARENA_ARRAY(memory, stride, int32_t),
                    .values = table->classes ? NULL : ARENA_ARRAY(memory, rows, double),
                    .kinds = ARENA_ARRAY(memory, stride, int32_t)};
}

bool fold_prepare(const row_order *order, row_list train, row_list test, bool standardize,
                  fold *prepared, arena *memory) {
    const hmmeda_table *table = order->table;
    arena scratch = {0};
    size_t count = train.count + test.count;
    fold_reader reader = {.rows = ARENA_ARRAY(&scratch, count, int32_t),
                          .train_count = train.count,
                          .count = count,
                          .values = ARENA_ARRAY(&scratch, count, double),
                          .sorted = ARENA_ARRAY(&scratch, train.count, double)};
    prepared->train = allocate_sample(table, train.count, memory);
    prepared->test = allocate_sample(table, test.count, memory);
    if (!scratch.failed && !memory->failed) {
        for (size_t i = 0; i < count; i++) {
            reader.rows[i] =
                order->rows[i < train.count ? train.ranks[i] : test.ranks[i - train.count]];
        }
        store_cells(table, &reader, standardize, prepared);
        read_column(&reader, table->targets, 1);
        if (table->classes) {
            store_labels(&reader, table->classes, prepared, &scratch);
        } else {
            store_values(&reader, prepared);
        }
    }
    bool done = !scratch.failed && !memory->failed;
    arena_release(&scratch);
    return done;
}

/* Rows are of one kind if they have the same label and leave out the same votes: a group of one
 * class goes by its size, and any other by its place. */
static int32_t kind_in_group(const sample *rows, int32_t row, int32_t classes) {
    int32_t first = rows->group_firsts[row];
    int32_t size = rows->group_sizes[row];
    if (rows->labels[first] == rows->labels[first + size - 1]) {
        return (size - 1) * classes + rows->labels[row];
    }
    return -1 - (first * classes + rows->labels[row]);
}

bool fold_mark_groups(const row_order *order, row_list train, fold *prepared, arena *memory) {
    sample *rows = &prepared->train;
    rows->group_firsts = ARENA_ARRAY(memory, rows->rows, int32_t);
    rows->group_sizes = ARENA_ARRAY(memory, rows->rows, int32_t);
    if (memory->failed) {
        return false;
    }
    int32_t count = (int32_t)rows->rows;
    int32_t classes = order->table->classes ? (int32_t)order->table->classes : 1;
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               order->groups[train.ranks[end]] == order->groups[train.ranks[first]]) {
            end++;
        }
        for (int32_t row = first; row < end; row++) {
            rows->group_firsts[row] = first;
            rows->group_sizes[row] = end - first;
            rows->kinds[row] = kind_in_group(rows, row, classes);
        }
    }
    return true;
}
