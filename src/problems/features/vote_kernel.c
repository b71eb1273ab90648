/* Predicts a vector of test points at a time from the votes of their neighbours. */
#include "problems/features/probe.h"

/* The test points in the lanes. Spare lanes repeat the last. */
typedef struct ballot {
    const neighbor_task *task;
    workspace *work;
    int32_t points[FLOAT_LANES];
} ballot;

INLINE vint32 gather(const ballot *lanes, const int32_t *values) {
    vint32 gathered = {0};
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        gathered[lane] = values[lanes->points[lane]];
    }
    return gathered;
}

INLINE void load_queries(const ballot *lanes, probe *search) {
    const point_set *set = test_points(lanes->task, lanes->work);
    for (size_t plane = 0; plane < search->planes; plane++) {
        const vquad *cells = set->planes + plane * set->plane_size;
        float rows[FLOAT_LANES][QUAD];
        float columns[QUAD][FLOAT_LANES];
        for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
            memcpy(rows[lane], &cells[lanes->points[lane]], sizeof rows[lane]);
        }
#pragma GCC unroll 1
        for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
            for (size_t axis = 0; axis < QUAD; axis++) {
                columns[axis][lane] = rows[lane][axis];
            }
        }
        for (size_t axis = 0; axis < QUAD; axis++) {
            search->queries[plane * QUAD + axis] = vfloat_load(columns[axis]);
        }
    }
}

/* The weight of a scanned point, in the lanes that have it within `reach`. */
INLINE vint32 votes_of(const probe *search, size_t place, size_t point, vfloat reach) {
    return (search->distances[place * QUAD + point] <= reach) &
           search->index.bundles[search->scanned[place]].weights[point];
}

/* Leave-one-out: rows of other groups in the same place come before `nearest`. */
INLINE void shorten_reach(probe *search, vint32 own_rows) {
    vint32 in_place = -own_rows;
    for (size_t place = 0; place < search->scanned_count; place++) {
        for (size_t point = 0; point < QUAD; point++) {
            in_place += votes_of(search, place, point, (vfloat){0});
        }
    }
    search->reach = PICK(vfloat, in_place == 0, search->reach, (vfloat){0});
    for (size_t i = 1; i < search->neighbors; i++) {
        search->reach = PICK(vfloat, in_place == (int32_t)i,
                             search->nearest[search->neighbors - 1 - i], search->reach);
    }
}

/* The votes for two classes fit in registers. */
INLINE void count_votes(const probe *search, size_t classes, vint32 *votes) {
    vint32 all = {0};
    vint32 second = {0};
    for (size_t place = 0; place < search->scanned_count; place++) {
        const int32_t *labels = search->index.bundles[search->scanned[place]].labels;
        for (size_t point = 0; point < QUAD; point++) {
            vint32 cast = votes_of(search, place, point, search->reach);
            if (classes == 2) {
                all += cast;
                second += cast & -labels[point];
            } else {
                votes[labels[point]] += cast;
            }
        }
    }
    if (classes == 2) {
        votes[0] = all - second;
        votes[1] = second;
    }
}

/* Makes a class the winner where it leads, and gives and clears its votes. */
INLINE vint32 consider(vint32 *votes, int32_t label, vint32 *most, vint32 *winners) {
    vint32 cast = votes[label];
    vint32 leads = (cast > *most) | ((cast == *most) & (label < *winners));
    *winners = PICK(vint32, leads, (vint32){0} + label, *winners);
    *most = PICK(vint32, leads, cast, *most);
    votes[label] = (vint32){0};
    return cast;
}

INLINE vint32 elect_class(const ballot *lanes, const probe *search) {
    const sample *test = lanes->task->test;
    size_t classes = lanes->task->classes;
    vint32 *votes = lanes->work->votes;
    count_votes(search, classes, votes);
    for (size_t lane = 0; search->leave_out && lane < FLOAT_LANES; lane++) {
        int32_t point = lanes->points[lane];
        for (int32_t i = 0; i < test->group_sizes[point]; i++) {
            votes[test->labels[test->group_firsts[point] + i]][lane]--;
        }
    }
    vint32 all = {0};
    vint32 most = {0};
    vint32 winners = {0};
    /* Of very many classes, only those of the scanned points can have votes. */
    bool many = classes > 2 && classes > search->scanned_count * QUAD;
    for (size_t i = 0; i < (many ? search->scanned_count * QUAD : classes); i++) {
        int32_t label =
            many ? search->index.bundles[search->scanned[i / QUAD]].labels[i % QUAD] : (int32_t)i;
        all += consider(votes, label, &most, &winners);
    }
    if (lanes->task->strict_ties) {
        /* No class wins, but -1, if the others could fill half the places that are tied for. */
        int32_t places = (int32_t)search->neighbors;
        winners |= (all > places) & (2 * (all - most) >= places);
    }
    return winners;
}

/* Sets `totals`, and counts the voters. Under leave-one-out both include the row's own group. */
INLINE vint32 add_up_values(const ballot *lanes, const probe *search) {
    vint32 voters = {0};
    int64_t totals[FLOAT_LANES] = {0};
    for (size_t place = 0; place < search->scanned_count; place++) {
        const int32_t *points = search->index.bundles[search->scanned[place]].points;
        for (size_t point = 0; point < QUAD; point++) {
            vint32 cast = votes_of(search, place, point, search->reach);
            int64_t sum = lanes->work->train.sums[points[point]];
            voters += cast;
            for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
                totals[lane] += cast[lane] ? sum : 0;
            }
        }
    }
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        lanes->work->totals[lanes->points[lane]] = totals[lane];
    }
    return voters;
}

INLINE void predict_lanes(const ballot *lanes, probe *search, size_t first, size_t last) {
    load_queries(lanes, search);
    vfloat reach = vfloat_splat(INFINITY);
    vint32 own_rows = {0};
    if (search->leave_out) {
        own_rows = gather(lanes, lanes->task->test->group_sizes);
        vint32 merged = gather(lanes, lanes->work->train.weights) - own_rows;
        reach = PICK(vfloat, merged >= (int32_t)search->neighbors, (vfloat){0}, reach);
    }
    find_nearest(search, search->index.homes[first], search->index.homes[last], reach);
    if (search->leave_out) {
        shorten_reach(search, own_rows);
    }
    vint32 outcome =
        lanes->task->classes ? elect_class(lanes, search) : add_up_values(lanes, search);
    int32_t *winners = lanes->work->winners;
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        winners[lanes->points[lane]] = outcome[lane];
    }
}

INLINE void predict_points(const neighbor_task *task, workspace *work, size_t planes,
                           size_t neighbors, bool leave_out, vfloat *queries) {
    probe search = {.index = work->index,
                    .planes = planes,
                    .neighbors = neighbors,
                    .leave_out = leave_out,
                    .margin = 1 + 4 * FLT_EPSILON * (float)(task->dimensions + 2),
                    .queries = queries,
                    .nearest = work->nearest,
                    .stack = work->stack,
                    .node_bounds = work->node_bounds,
                    .scanned = work->scanned,
                    .estimates = work->estimates,
                    .distances = work->distances};
    ballot lanes = {.task = task, .work = work};
    const point_set *set = test_points(task, work);
    for (size_t first = 0; first < set->count; first += FLOAT_LANES) {
        size_t last = (first + FLOAT_LANES < set->count ? first + FLOAT_LANES : set->count) - 1;
        memcpy(lanes.points, set->points + first, sizeof lanes.points);
        for (size_t lane = last - first + 1; lane < FLOAT_LANES; lane++) {
            lanes.points[lane] = set->points[last];
        }
        predict_lanes(&lanes, &search, first, last);
    }
}

static void predict(const neighbor_task *task, workspace *work) {
    bool leave_out = task->test == task->train;
    merge_points(task, task->train, &work->train, work);
    if (!leave_out) {
        merge_points(task, task->test, &work->test, work);
    }
    grow_tree(task, work);
    /* Constant arguments give the usual cases code of their own, with the queries in registers. */
    size_t planes = plane_count(task->dimensions);
    vfloat few[2 * QUAD];
    if (task->neighbors > 1) {
        predict_points(task, work, planes, task->neighbors, leave_out, work->queries);
    } else if (planes == 2) {
        predict_points(task, work, 2, 1, leave_out, few);
    } else {
        predict_points(task, work, planes, 1, leave_out, work->queries);
    }
}

const neighbor_kernel KERNEL_NAME(neighbor_kernel) = {predict};
