/* Finds the neighbours of one test point in each lane, and counts their votes. */
#include <math.h>

#include "problems/features/steps.h"

#define INLINE static inline __attribute__((always_inline))

/* The search for one vector of test points. */
typedef struct probe {
    const neighbor_task *task;
    workspace *work;
    size_t dimensions;
    size_t neighbors;
    bool leave_out;
    int32_t points[FLOAT_LANES];
    vfloat *queries;
    vfloat *nearest;  /* ascending distances; under leave-one-out, of points that are elsewhere */
    vfloat reach;     /* the last of them: nothing farther can vote */
    size_t hit_count; /* bundles that were within reach when they were measured */
} probe;

INLINE vfloat least_of(const vfloat distances[QUAD]) {
    return vfloat_min(vfloat_min(distances[0], distances[1]),
                      vfloat_min(distances[2], distances[3]));
}

INLINE void measure(const probe *search, int32_t number, vfloat distances[QUAD]) {
    const float *coordinates =
        (const float *)(search->work->index.coordinates + number * search->dimensions);
    for (size_t i = 0; i < QUAD; i++) {
        vfloat difference = search->queries[0] - coordinates[i];
        distances[i] = difference * difference;
    }
    for (size_t dimension = 1; dimension < search->dimensions; dimension++) {
        for (size_t i = 0; i < QUAD; i++) {
            vfloat difference = search->queries[dimension] - coordinates[dimension * QUAD + i];
            distances[i] += difference * difference;
        }
    }
}

/* Rounding is monotone, so no point in a box measures less than the box does. */
INLINE void measure_children(const probe *search, int32_t children, vfloat bounds[2]) {
    size_t box_size = plane_count(search->dimensions) * 2 * QUAD;
    const float *boxes = (const float *)search->work->index.boxes + children * box_size;
    bounds[0] = bounds[1] = (vfloat){0};
    for (size_t dimension = 0; dimension < search->dimensions; dimension++) {
        vfloat query = search->queries[dimension];
        for (size_t i = 0; i < 2; i++) {
            const float *low = boxes + i * box_size + dimension + dimension / QUAD * QUAD;
            vfloat gap = query - vfloat_min(vfloat_max(query, vfloat_splat(low[0])),
                                            vfloat_splat(low[QUAD]));
            bounds[i] += gap * gap;
        }
    }
}

INLINE void insert_nearest(probe *search, vfloat distance, int32_t weight) {
    for (size_t copy = 0; copy < (size_t)weight && copy < search->neighbors; copy++) {
        vfloat moving = distance;
        for (size_t i = copy; i < search->neighbors; i++) {
            vfloat held = search->nearest[i];
            search->nearest[i] = vfloat_min(held, moving);
            moving = vfloat_max(held, moving);
        }
    }
    search->reach = search->nearest[search->neighbors - 1];
}

INLINE void scan(probe *search, int32_t first, int32_t end) {
    workspace *work = search->work;
    for (int32_t number = first; number < end; number++) {
        vfloat distances[QUAD];
        measure(search, number, distances);
        bool hit = any_at_most(least_of(distances), search->reach);
        vfloat *kept = (vfloat *)work->hit_distances + search->hit_count * QUAD;
        work->hits[search->hit_count] = number;
        search->hit_count += hit;
        for (size_t i = 0; i < QUAD; i++) {
            kept[i] = distances[i];
            if (search->leave_out) {
                distances[i] = PICK(vfloat, kept[i] == 0, vfloat_splat(INFINITY), kept[i]);
            }
        }
        if (search->neighbors == 1) {
            search->reach = vfloat_min(search->reach, least_of(distances));
        } else if (hit) {
            for (size_t i = 0; i < QUAD; i++) {
                insert_nearest(search, distances[i], work->index.bundles[number].weights[i]);
            }
        }
    }
}

/* Lists the leaves within reach, but for the bundles already scanned. It goes breadth first, so
 * that no branch waits for a distance. */
INLINE size_t list_leaves(const probe *search, int32_t scanned_first, int32_t scanned_end) {
    workspace *work = search->work;
    const tree_node *nodes = work->index.nodes;
    int32_t *queue = work->queue;
    size_t leaves = 0;
    queue[0] = nodes[0].children;
    for (size_t head = 0, tail = queue[0] != 0; head < tail; head++) {
        int32_t children = queue[head];
        vfloat bounds[2];
        measure_children(search, children, bounds);
        for (int32_t i = 0; i < 2; i++) {
            tree_node node = nodes[children + i];
            size_t wanted = any_at_most(bounds[i], search->reach) &
                            ((node.first < scanned_first) | (node.end > scanned_end));
            queue[tail] = node.children;
            tail += wanted & (node.children != 0);
            work->leaves[leaves] = children + i;
            ((vfloat *)work->leaf_bounds)[leaves] = bounds[i];
            leaves += wanted & (node.children == 0);
        }
    }
    return leaves;
}

/* Spare lanes repeat the last point. */
INLINE void load_queries(probe *search, size_t first, size_t last) {
    const sample *test = search->task->test;
    const point_set *set = test_points(search->task, search->work);
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        search->points[lane] = set->points[first + lane < last ? first + lane : last];
    }
    for (size_t dimension = 0; dimension < search->dimensions; dimension++) {
        const float *column = sample_column(test, search->task->columns[dimension]);
        float cells[FLOAT_LANES];
        for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
            cells[lane] = column[search->points[lane]];
        }
        search->queries[dimension] = vfloat_load(cells);
    }
    search->reach = vfloat_splat(INFINITY);
    for (size_t lane = 0; search->leave_out && lane < FLOAT_LANES; lane++) {
        int32_t point = search->points[lane];
        size_t others = (size_t)(set->weights[point] - test->group_sizes[point]);
        search->reach[lane] =
            set->weights[point] > test->group_sizes[point] && others >= search->neighbors
                ? 0
                : INFINITY;
    }
    for (size_t i = 0; i < search->neighbors; i++) {
        search->nearest[i] = search->reach;
    }
    search->hit_count = 0;
}

/* Leave-one-out: rows of other groups in the same place come before `nearest`. */
INLINE void shorten_reach(probe *search) {
    const workspace *work = search->work;
    const vfloat *distances = work->hit_distances;
    vint32 in_place = {0};
    for (size_t hit = 0; hit < search->hit_count; hit++) {
        for (size_t i = 0; i < QUAD; i++) {
            in_place +=
                (distances[hit * QUAD + i] == 0) & work->index.bundles[work->hits[hit]].weights[i];
        }
    }
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        in_place[lane] -= search->task->test->group_sizes[search->points[lane]];
    }
    search->nearest[search->neighbors - 1] = search->reach;
    search->reach = (vfloat){0};
    for (size_t i = 0; i < search->neighbors; i++) {
        vint32 last = in_place == (int32_t)(search->neighbors - 1 - i);
        search->reach = PICK(vfloat, last, search->nearest[i], search->reach);
    }
}

INLINE void vote_on_class(const probe *search) {
    workspace *work = search->work;
    const sample *test = search->task->test;
    const vfloat *distances = work->hit_distances;
    vint32 *votes = work->votes;
    for (size_t hit = 0; hit < search->hit_count; hit++) {
        const bundle *voters = &work->index.bundles[work->hits[hit]];
        for (size_t i = 0; i < QUAD; i++) {
            votes[voters->labels[i]] +=
                (distances[hit * QUAD + i] <= search->reach) & voters->weights[i];
        }
    }
    for (size_t lane = 0; search->leave_out && lane < FLOAT_LANES; lane++) {
        int32_t point = search->points[lane];
        for (int32_t i = 0; i < test->group_sizes[point]; i++) {
            votes[test->labels[test->group_firsts[point] + i]][lane]--;
        }
    }
    vint32 most = {0};
    vint32 winners = {0};
    for (int32_t label = 0; label < (int32_t)search->task->classes; label++) {
        vint32 more = votes[label] > most;
        winners = PICK(vint32, more, (vint32){0} + label, winners);
        most = PICK(vint32, more, votes[label], most);
        votes[label] = (vint32){0};
    }
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        work->winners[search->points[lane]] = winners[lane];
    }
}

/* Under leave-one-out the caller takes each row's own group out of these. */
INLINE void add_up_values(const probe *search) {
    workspace *work = search->work;
    const vfloat *distances = work->hit_distances;
    vint32 voters = {0};
    int64_t totals[FLOAT_LANES] = {0};
    for (size_t hit = 0; hit < search->hit_count; hit++) {
        const bundle *near = &work->index.bundles[work->hits[hit]];
        for (size_t i = 0; i < QUAD; i++) {
            vint32 within = distances[hit * QUAD + i] <= search->reach;
            int64_t sum = near->weights[i] ? work->train.sums[near->points[i]] : 0;
            voters += within & near->weights[i];
            for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
                totals[lane] += within[lane] & sum;
            }
        }
    }
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        work->winners[search->points[lane]] = voters[lane];
        work->totals[search->points[lane]] = totals[lane];
    }
}

INLINE void predict_points(const neighbor_task *task, workspace *work, size_t neighbors,
                           bool leave_out) {
    probe search = {.task = task,
                    .work = work,
                    .dimensions = task->dimensions,
                    .neighbors = neighbors,
                    .leave_out = leave_out,
                    .queries = work->queries,
                    .nearest = work->nearest};
    const tree *index = &work->index;
    size_t count = test_points(task, work)->count;
    for (size_t first = 0; first < count; first += FLOAT_LANES) {
        size_t last = (first + FLOAT_LANES < count ? first + FLOAT_LANES : count) - 1;
        load_queries(&search, first, last);
        int32_t home_first = index->nodes[index->homes[first]].first;
        int32_t home_end = index->nodes[index->homes[last]].end;
        scan(&search, home_first, home_end);
        size_t leaves = list_leaves(&search, home_first, home_end);
        for (size_t i = leaves; i-- > 0;) {
            if (any_at_most(((vfloat *)work->leaf_bounds)[i], search.reach)) {
                const tree_node *leaf = &index->nodes[work->leaves[i]];
                scan(&search, leaf->first, leaf->end);
            }
        }
        if (leave_out) {
            shorten_reach(&search);
        }
        if (task->classes) {
            vote_on_class(&search);
        } else {
            add_up_values(&search);
        }
    }
}

static void predict(const neighbor_task *task, workspace *work) {
    bool leave_out = task->test == task->train;
    merge_points(task, task->train, &work->train, work);
    if (!leave_out) {
        merge_points(task, task->test, &work->test, work);
    }
    grow_tree(task, work);
    /* Constant arguments give the usual cases code of their own. */
    if (task->neighbors > 1) {
        predict_points(task, work, task->neighbors, leave_out);
    } else if (leave_out) {
        predict_points(task, work, 1, true);
    } else {
        predict_points(task, work, 1, false);
    }
}

const neighbor_kernel KERNEL_NAME(neighbor_kernel) = {predict};
