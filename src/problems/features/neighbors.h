/* Exact nearest-neighbour prediction from a few of a sample's columns, in three steps:
 * 1. points: rows that coincide in those columns are merged into weighted points;
 * 2. tree: a k-d tree is grown on the training points, and orders the test points;
 * 3. vote: a vector of test points that lie together visits the leaves that any of them needs.
 * Distances that decide a vote are summed in one order in float32, and pruning changes no result.
 */
#ifndef HMMEDA_PROBLEMS_FEATURES_NEIGHBORS_H
#define HMMEDA_PROBLEMS_FEATURES_NEIGHBORS_H

#include "problems/features/sample.h"
#include "support/cpu.h"
#include "support/memory.h"

enum { QUAD = 4 };
typedef float vquad __attribute__((vector_size(QUAD * sizeof(float)), may_alias));
typedef int32_t vquad_mask __attribute__((vector_size(sizeof(vquad)), may_alias));

/* A point is known by the first of its rows, which indexes `weights` and `sums`. */
typedef struct point_set {
    size_t count;
    int32_t *points;
    int32_t *point_of_row;
    int32_t *weights;
    int64_t *sums; /* of a continuous target */
    vquad *planes; /* plane p holds dimensions 4p to 4p + 3 of every row */
    size_t plane_size;
} point_set;

/* Four training points of one leaf, which are measured together. Spare places have no weight. */
typedef struct bundle {
    int32_t points[QUAD];
    int32_t weights[QUAD];
    int32_t labels[QUAD];
} bundle;

enum { MAX_CHILDREN = 32 };

typedef struct tree_node {
    int32_t parent;
    int32_t first_child; /* children are adjacent */
    int32_t child_count; /* 0 in a leaf */
    int32_t first;       /* its bundles */
    int32_t end;
} tree_node;

typedef struct tree {
    tree_node *nodes;
    vquad *boxes; /* for each node and plane: the lowest coordinates, then the highest */
    bundle *bundles;
    vquad *coordinates; /* for each bundle and plane: its four points */
    int32_t *homes;     /* the leaf of each test point, in their order */
    int32_t node_count;
    int32_t bundle_count;
} tree;

/* What one thread needs to predict. The arrays of void hold vectors of the kernel's level. */
typedef struct workspace {
    point_set train;
    point_set test;
    tree index;
    int32_t *slots;
    int32_t *scratch;
    float *zeros;
    int32_t *stack;
    int32_t *scanned;
    void *node_bounds;
    void *estimates;
    void *distances;
    void *queries;
    void *nearest;
    void *votes;
    int32_t *winners; /* for each test point: its class, or its voters' number and sum */
    int64_t *totals;
} workspace;

typedef struct workspace_shape {
    size_t train_rows;
    size_t test_rows;
    size_t dimensions;
    size_t classes;
    size_t neighbors;
} workspace_shape;

/* Check `memory->failed` afterwards. */
void workspace_allocate(workspace *work, const workspace_shape *shape, arena *memory);

static inline size_t plane_count(size_t dimensions) {
    return (dimensions + QUAD - 1) / QUAD;
}

/* A tree stops growing at this many nodes, which few come near. It then has fewer bundles. */
static inline size_t tree_room(size_t rows) {
    return rows / 2 + QUAD;
}

/* The table that finds equal rows has 2^bits slots. */
static inline int slot_bits(size_t rows) {
    return 64 - __builtin_clzll(2 * rows);
}

static inline const point_set *test_points(const neighbor_task *task, const workspace *work) {
    return task->test == task->train ? &work->train : &work->test;
}

typedef struct neighbor_kernel {
    /* Sets `winners` and `totals` for the test points. */
    void (*predict)(const neighbor_task *task, workspace *work);
} neighbor_kernel;

KERNEL_DECLARE(neighbor_kernel, neighbor_kernel);

#endif
