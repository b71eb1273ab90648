/* Grows the k-d tree. It serves one prediction, so cheap cuts matter more than perfect ones. */
#include <math.h>

#include "problems/features/steps.h"

#ifndef LEAF
#define LEAF 16
#endif
#ifndef PROBES
#define PROBES 16
#endif
enum { LEAF_POINTS = LEAF, CUT_PROBES = PROBES, MAX_CUT_DEPTH = 64 };

typedef struct span {
    int32_t *points;
    size_t count;
} span;

typedef struct cut {
    int32_t column;
    float threshold;
} cut;

/* At the mean of the dimension that varies most among every `step`th point. */
static cut choose_cut(const neighbor_task *task, const point_set *set, span train, size_t step) {
    float widest = -1;
    size_t chosen = 0;
    float threshold = 0;
    for (size_t plane = 0; plane < plane_count(task->dimensions); plane++) {
        const vquad *cells = set->planes + plane * set->plane_size;
        vquad origin = cells[train.points[0]];
        vquad sum = {0};
        vquad squares = {0};
        float probes = 0;
        for (size_t i = 0; i < train.count; i += step) {
            vquad offset = cells[train.points[i]] - origin;
            sum += offset;
            squares += offset * offset;
            probes++;
        }
        vquad mean = sum / probes;
        vquad spread = squares - mean * sum;
        for (size_t i = 0; i < QUAD; i++) {
            bool wider = spread[i] > widest;
            chosen = wider ? plane * QUAD + i : chosen;
            threshold = wider ? origin[i] + mean[i] : threshold;
            widest = wider ? spread[i] : widest;
        }
    }
    return (cut){task->columns[chosen], threshold};
}

/* Moves the points below the cut to the front, and counts them. */
static size_t partition(const sample *rows, span part, cut at, int32_t *restrict above) {
    const float *column = sample_column(rows, at.column);
    size_t below = 0;
    for (size_t i = 0; i < part.count; i++) {
        int32_t point = part.points[i];
        part.points[below] = point;
        above[i - below] = point;
        below += column[point] < at.threshold;
    }
    memcpy(part.points + below, above, (part.count - below) * sizeof *above);
    return below;
}

static void bound_leaf(const neighbor_task *task, const point_set *set, span train, vquad *box) {
    for (size_t plane = 0; plane < plane_count(task->dimensions); plane++) {
        const vquad *cells = set->planes + plane * set->plane_size;
        vquad low = cells[train.points[0]];
        vquad high = low;
        for (size_t i = 1; i < train.count; i++) {
            low = vquad_min(low, cells[train.points[i]]);
            high = vquad_max(high, cells[train.points[i]]);
        }
        box[2 * plane] = low;
        box[2 * plane + 1] = high;
    }
}

/* Spare places repeat the leaf's last point. */
static void add_bundle(const neighbor_task *task, workspace *work, const int32_t *points,
                       size_t count) {
    tree *index = &work->index;
    bundle *added = &index->bundles[index->bundle_count];
    vquad *coordinates = index->coordinates + index->bundle_count++ * task->dimensions;
    int32_t four[QUAD];
    for (size_t i = 0; i < QUAD; i++) {
        four[i] = added->points[i] = points[i < count ? i : count - 1];
        added->weights[i] = work->train.weights[four[i]] & -(int32_t)(i < count);
        added->labels[i] = task->train->labels[four[i]];
    }
    for (size_t i = 0; i < task->dimensions; i++) {
        const float *column = sample_column(task->train, task->columns[i]);
        coordinates[i] =
            (vquad){column[four[0]], column[four[1]], column[four[2]], column[four[3]]};
    }
}

/* Cuts both spans in two, and gives the sizes of their first parts. */
static void divide(const neighbor_task *task, workspace *work, span train, span test, int depth,
                   size_t *train_below, size_t *test_below) {
    size_t steps[] = {train.count / CUT_PROBES + 1, 1};
    for (size_t attempt = 0; attempt < COUNT_OF(steps) && depth < MAX_CUT_DEPTH; attempt++) {
        cut at = choose_cut(task, &work->train, train, steps[attempt]);
        *train_below = partition(task->train, train, at, work->scratch);
        if (*train_below > 0 && *train_below < train.count) {
            *test_below = task->test == task->train
                              ? *train_below
                              : partition(task->test, test, at, work->scratch);
            return;
        }
    }
    /* Any division is correct, since the boxes are measured afterwards. */
    *train_below = train.count / 2;
    *test_below = test.count / 2;
}

static void grow(const neighbor_task *task, workspace *work, int32_t number, span train, span test,
                 int depth) {
    tree *index = &work->index;
    tree_node *node = &index->nodes[number];
    size_t box_size = 2 * plane_count(task->dimensions);
    vquad *box = index->boxes + number * box_size;
    *node = (tree_node){.first = index->bundle_count};
    if (train.count <= LEAF_POINTS ||
        (size_t)index->node_count + 2 > tree_room(task->train->rows)) {
        bound_leaf(task, &work->train, train, box);
        for (size_t i = 0; i < train.count; i += QUAD) {
            add_bundle(task, work, train.points + i, train.count - i);
        }
        int32_t *homes = index->homes + (test.points - test_points(task, work)->points);
        for (size_t i = 0; i < test.count; i++) {
            homes[i] = number;
        }
    } else {
        size_t left = 0;
        size_t asked = 0;
        divide(task, work, train, test, depth, &left, &asked);
        node->children = index->node_count;
        index->node_count += 2;
        grow(task, work, node->children, (span){train.points, left}, (span){test.points, asked},
             depth + 1);
        grow(task, work, node->children + 1, (span){train.points + left, train.count - left},
             (span){test.points + asked, test.count - asked}, depth + 1);
        const vquad *halves = index->boxes + node->children * box_size;
        for (size_t i = 0; i < box_size; i += 2) {
            box[i] = vquad_min(halves[i], halves[box_size + i]);
            box[i + 1] = vquad_max(halves[i + 1], halves[box_size + i + 1]);
        }
    }
    node->end = index->bundle_count;
}

void grow_tree(const neighbor_task *task, workspace *work) {
    const point_set *test = test_points(task, work);
    work->index.node_count = 1;
    work->index.bundle_count = 0;
    grow(task, work, 0, (span){work->train.points, work->train.count},
         (span){test->points, test->count}, 0);
}
