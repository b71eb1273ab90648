/* Grows the k-d tree. It serves one prediction, so cheap cuts matter more than perfect ones. */
#include "problems/features/steps.h"

enum {
    FAN_OUT = 8,       /* a child holds at most this share of its parent's points, or is a leaf */
    CUT_PROBES = 16,   /* points that decide a cut */
    MAX_CUT_DEPTH = 16 /* deeper nodes are halved blindly, which bounds the recursion */
};

/* The more dimensions, the less a box prunes, and the larger a leaf should be. */
static size_t leaf_points(const neighbor_task *task) {
    return 8 + 4 * task->dimensions;
}

typedef struct span {
    int32_t *points;
    size_t count;
} span;

typedef struct region {
    span train;
    span test;
} region;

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

static int32_t float_bits(const float *value) {
    int32_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

/* Moves the points below the cut to the front, and counts them. Integers compare sooner than
 * floats, and in the same order once `flip` has turned the negative ones around. */
static size_t partition(const sample *rows, span part, cut at, int32_t *restrict above) {
    const float *column = sample_column(rows, at.column);
    int32_t flip = at.threshold < 0 ? INT32_MAX : 0;
    int32_t threshold = float_bits(&at.threshold) ^ flip;
    size_t below = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < part.count; i++) {
        int32_t point = part.points[i];
        part.points[below] = point;
        above[i - below] = point;
        below += (float_bits(&column[point]) ^ flip) < threshold;
    }
    memcpy(part.points + below, above, (part.count - below) * sizeof *above);
    return below;
}

/* Spare places in the last bundle repeat the last point. */
static void fill_leaf(const neighbor_task *task, workspace *work, span train, vquad *box) {
    tree *index = &work->index;
    const point_set *set = &work->train;
    size_t planes = plane_count(task->dimensions);
    size_t count = (train.count + QUAD - 1) / QUAD;
    bundle *bundles = index->bundles + index->bundle_count;
    vquad *coordinates = index->coordinates + index->bundle_count * planes * QUAD;
    index->bundle_count += (int32_t)count;
    for (size_t plane = 0; plane < planes; plane++) {
        box[2 * plane] = box[2 * plane + 1] =
            set->planes[plane * set->plane_size + train.points[0]];
    }
    for (size_t number = 0; number < count; number++) {
        int32_t points[QUAD];
        for (size_t i = 0; i < QUAD; i++) {
            size_t place = number * QUAD + i;
            points[i] = train.points[place < train.count ? place : train.count - 1];
            bundles[number].points[i] = points[i];
            bundles[number].weights[i] = set->weights[points[i]] & -(int32_t)(place < train.count);
            bundles[number].labels[i] = task->train->labels[points[i]];
        }
        for (size_t plane = 0; plane < planes; plane++) {
            const vquad *cells = set->planes + plane * set->plane_size;
            vquad low = box[2 * plane];
            vquad high = box[2 * plane + 1];
            for (size_t i = 0; i < QUAD; i++) {
                vquad cell = cells[points[i]];
                *coordinates++ = cell;
                low = vquad_min(low, cell);
                high = vquad_max(high, cell);
            }
            box[2 * plane] = low;
            box[2 * plane + 1] = high;
        }
    }
}

/* Cuts a region in two: it keeps the lower part, and gives the upper. */
static region divide(const neighbor_task *task, workspace *work, region *whole, int depth) {
    span train = whole->train;
    span test = whole->test;
    /* Any division is correct, since the boxes are measured afterwards. */
    size_t train_below = train.count / 2;
    size_t test_below = test.count / 2;
    size_t steps[] = {train.count / CUT_PROBES + 1, 1};
    for (size_t attempt = 0; attempt < COUNT_OF(steps) && depth < MAX_CUT_DEPTH; attempt++) {
        cut at = choose_cut(task, &work->train, train, steps[attempt]);
        size_t below = partition(task->train, train, at, work->scratch);
        if (below > 0 && below < train.count) {
            train_below = below;
            test_below =
                task->test == task->train ? below : partition(task->test, test, at, work->scratch);
            break;
        }
    }
    whole->train.count = train_below;
    whole->test.count = test_below;
    return (region){{train.points + train_below, train.count - train_below},
                    {test.points + test_below, test.count - test_below}};
}

/* Cuts the first of `parts` into children, in order, and counts them. */
static size_t make_children(const neighbor_task *task, workspace *work, region *parts, int depth) {
    size_t room = tree_room(task->train->rows) - (size_t)work->index.node_count;
    size_t largest = parts[0].train.count / FAN_OUT;
    largest = largest > leaf_points(task) ? largest : leaf_points(task);
    size_t count = 1;
    for (size_t i = 0; i < count; i++) {
        while (parts[i].train.count > largest && count < MAX_CHILDREN && count < room) {
            memmove(parts + i + 2, parts + i + 1, (count++ - i - 1) * sizeof *parts);
            parts[i + 1] = divide(task, work, &parts[i], depth);
        }
    }
    return count;
}

static void grow(const neighbor_task *task, workspace *work, int32_t number, int32_t parent,
                 region whole, int depth) {
    tree *index = &work->index;
    tree_node *node = &index->nodes[number];
    size_t box_size = 2 * plane_count(task->dimensions);
    vquad *box = index->boxes + number * box_size;
    *node = (tree_node){.parent = parent, .first = index->bundle_count};
    region parts[MAX_CHILDREN + 1];
    parts[0] = whole;
    bool worth_cutting = whole.train.count > leaf_points(task) * 3 / 2;
    size_t count = worth_cutting ? make_children(task, work, parts, depth) : 1;
    if (count == 1) {
        fill_leaf(task, work, whole.train, box);
        int32_t *homes = index->homes + (whole.test.points - test_points(task, work)->points);
        for (size_t i = 0; i < whole.test.count; i++) {
            homes[i] = number;
        }
    } else {
        node->first_child = index->node_count;
        node->child_count = (int32_t)count;
        index->node_count += node->child_count;
    }
    for (int32_t child = 0; child < node->child_count; child++) {
        grow(task, work, node->first_child + child, number, parts[child], depth + 1);
        const vquad *inner = index->boxes + (node->first_child + child) * box_size;
        for (size_t i = 0; i < box_size; i += 2) {
            box[i] = child ? vquad_min(box[i], inner[i]) : inner[i];
            box[i + 1] = child ? vquad_max(box[i + 1], inner[i + 1]) : inner[i + 1];
        }
    }
    node->end = index->bundle_count;
}

void grow_tree(const neighbor_task *task, workspace *work) {
    const point_set *test = test_points(task, work);
    work->index.node_count = 1;
    work->index.bundle_count = 0;
    grow(task, work, 0, 0,
         (region){{work->train.points, work->train.count}, {test->points, test->count}}, 0);
}
