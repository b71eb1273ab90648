/* Finds the nearest training points of one test point in each lane.
 *
 * The tree is searched with estimates, which may use fused multiply-add, and a margin that covers
 * their rounding. The few bundles that remain are then measured exactly. */
#ifndef HMMEDA_PROBLEMS_FEATURES_PROBE_H
#define HMMEDA_PROBLEMS_FEATURES_PROBE_H

#include <float.h>
#include <math.h>

#include "problems/features/steps.h"

typedef enum precision { ESTIMATED, EXACT } precision;

/* It copies pointers from the workspace, which each store of a vector would else reload. */
typedef struct probe {
    tree index;
    size_t planes;
    size_t neighbors;
    bool leave_out;
    float margin;
    vfloat *queries; /* for each dimension */
    vfloat *nearest; /* ascending distances; under leave-one-out, of points that are elsewhere */
    vfloat reach;    /* nothing farther can vote */
    int32_t *stack;
    vfloat *node_bounds;
    int32_t *scanned; /* bundles */
    size_t scanned_count;
    vfloat *estimates; /* for each of those, the least */
    vfloat *distances; /* for each of those, all four, once they are exact */
} probe;

INLINE vfloat least_of(const vfloat distances[QUAD]) {
    return vfloat_min(vfloat_min(distances[0], distances[1]),
                      vfloat_min(distances[2], distances[3]));
}

INLINE void measure_bundle(const probe *search, int32_t number, precision kind,
                           vfloat distances[QUAD]) {
    const float *cells =
        (const float *)(search->index.coordinates + number * search->planes * QUAD);
    for (size_t i = 0; i < QUAD; i++) {
        distances[i] = (vfloat){0};
    }
    for (size_t plane = 0; plane < search->planes; plane++, cells += (size_t)QUAD * QUAD) {
        for (size_t axis = 0; axis < QUAD; axis++) {
            for (size_t i = 0; i < QUAD; i++) {
                vfloat gap = search->queries[plane * QUAD + axis] - cells[i * QUAD + axis];
                if (kind == EXACT) {
                    distances[i] += gap * gap;
                } else {
                    distances[i] = multiply_add(gap, gap, distances[i]);
                }
            }
        }
    }
}

INLINE vfloat measure_box(const probe *search, int32_t node) {
    const float *box = (const float *)(search->index.boxes + node * search->planes * 2);
    vfloat bounds[2] = {{0}, {0}};
    for (size_t plane = 0; plane < search->planes; plane++, box += (size_t)2 * QUAD) {
        for (size_t axis = 0; axis < QUAD; axis++) {
            vfloat query = search->queries[plane * QUAD + axis];
            vfloat gap = query - vfloat_min(vfloat_max(query, vfloat_splat(box[axis])),
                                            vfloat_splat(box[QUAD + axis]));
            bounds[axis % 2] = multiply_add(gap, gap, bounds[axis % 2]);
        }
    }
    return bounds[0] + bounds[1];
}

INLINE void forget_nearest(probe *search, vfloat reach) {
    search->reach = reach;
    for (size_t i = 0; search->neighbors > 1 && i < search->neighbors; i++) {
        search->nearest[i] = reach;
    }
}

/* Inserts `weight` copies: each larger distance moves up that many places. */
INLINE void insert_nearest(probe *search, vfloat distance, size_t weight) {
    vfloat *nearest = search->nearest;
    for (size_t i = search->neighbors; i-- > 0;) {
        nearest[i] = vfloat_min(nearest[i],
                                i < weight ? distance : vfloat_max(distance, nearest[i - weight]));
    }
}

INLINE void draw_in_reach(probe *search, int32_t number, precision kind,
                          const vfloat measured[QUAD]) {
    vfloat distances[QUAD];
    for (size_t i = 0; i < QUAD; i++) {
        distances[i] = measured[i];
        if (search->leave_out) {
            distances[i] = PICK(vfloat, measured[i] == 0, vfloat_splat(INFINITY), measured[i]);
        }
    }
    vfloat last = least_of(distances);
    if (search->neighbors > 1) {
        if (!any_at_most(last, search->reach)) {
            return;
        }
        for (size_t i = 0; i < QUAD; i++) {
            insert_nearest(search, distances[i], (size_t)search->index.bundles[number].weights[i]);
        }
        last = search->nearest[search->neighbors - 1];
    }
    if (kind == ESTIMATED) {
        last = multiply_add(last, vfloat_splat(search->margin), vfloat_splat(FLT_MIN));
    }
    search->reach = vfloat_min(search->reach, last);
}

INLINE void scan(probe *search, int32_t first, int32_t end) {
    for (int32_t number = first; number < end; number++) {
        vfloat distances[QUAD];
        measure_bundle(search, number, ESTIMATED, distances);
        search->estimates[search->scanned_count] = least_of(distances);
        search->scanned[search->scanned_count++] = number;
        draw_in_reach(search, number, ESTIMATED, distances);
    }
}

/* Scans the leaves within reach below a node, but for the bundles from `first` to `end`. All the
 * children of a node are measured before any branch waits for one. */
INLINE void explore(probe *search, int32_t top, int32_t first, int32_t end) {
    const tree_node *nodes = search->index.nodes;
    int32_t *stack = search->stack;
    stack[0] = top;
    for (size_t height = 1; height > 0;) {
        tree_node node = nodes[stack[--height]];
        uint32_t wanted = 0;
        for (int32_t i = 0; i < node.child_count; i++) {
            int32_t child = node.first_child + i;
            vfloat bound = search->node_bounds[child] = measure_box(search, child);
            uint32_t is_new = (nodes[child].first < first) | (nodes[child].end > end);
            wanted |= (is_new & any_at_most(bound, search->reach)) << i;
        }
        for (; wanted; wanted &= wanted - 1) {
            int32_t child = node.first_child + __builtin_ctz(wanted);
            if (nodes[child].child_count) {
                stack[height++] = child;
            } else {
                scan(search, nodes[child].first, nodes[child].end);
            }
        }
        while (height > 0 && !any_at_most(search->node_bounds[stack[height - 1]], search->reach)) {
            height--;
        }
    }
}

/* Keeps the scanned bundles that may hold a voter. */
INLINE void sift(probe *search) {
    size_t kept = 0;
    for (size_t i = 0; i < search->scanned_count; i++) {
        search->scanned[kept] = search->scanned[i];
        kept += any_at_most(search->estimates[i], search->reach);
    }
    search->scanned_count = kept;
}

/* Starts in the test points' own leaves, and widens the search one ancestor at a time. */
INLINE void find_nearest(probe *search, int32_t first_home, int32_t last_home, vfloat reach) {
    const tree_node *nodes = search->index.nodes;
    int32_t first = nodes[first_home].first;
    int32_t end = nodes[last_home].end;
    search->scanned_count = 0;
    forget_nearest(search, reach);
    scan(search, first, end);
    for (int32_t node = first_home; node != 0;) {
        node = nodes[node].parent;
        explore(search, node, first, end);
        first = nodes[node].first;
        end = nodes[node].end > end ? nodes[node].end : end;
    }
    sift(search);
    forget_nearest(search, search->reach);
    for (size_t i = 0; i < search->scanned_count; i++) {
        vfloat distances[QUAD];
        measure_bundle(search, search->scanned[i], EXACT, distances);
        draw_in_reach(search, search->scanned[i], EXACT, distances);
        for (size_t point = 0; point < QUAD; point++) {
            search->distances[i * QUAD + point] = distances[point];
        }
    }
}

#endif
