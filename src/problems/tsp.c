/* The travelling salesman's tour length, symmetric or not. */
#include <math.h>
#include <string.h>

#include "problems/costs.h"
#include "problems/tsplib.h"

/* Up to these sizes distances are worked out once. Planar ones are cheap to work out each time. */
enum { MAX_PLANAR_TABLE = 512, MAX_TABLE = 2048 };

static double narrow_length(const int32_t *tour, size_t length, void *user) {
    const int32_t *weights = user;
    int64_t total = weights[(size_t)tour[length - 1] * length + (size_t)tour[0]];
#pragma GCC unroll 4
    for (size_t i = 1; i < length; i++) {
        total += weights[(size_t)tour[i - 1] * length + (size_t)tour[i]];
    }
    return (double)total;
}

static double wide_length(const int32_t *tour, size_t length, void *user) {
    const double *weights = user;
    double total = weights[(size_t)tour[length - 1] * length + (size_t)tour[0]];
    for (size_t i = 1; i < length; i++) {
        total += weights[(size_t)tour[i - 1] * length + (size_t)tour[i]];
    }
    return total;
}

static double distance_between(const tsplib_file *file, size_t from, size_t to) {
    size_t axes = file->metric->axes;
    return file->metric->distance(file->points + from * axes, file->points + to * axes, axes);
}

static double computed_length(const int32_t *tour, size_t length, void *user) {
    double total = distance_between(user, (size_t)tour[length - 1], (size_t)tour[0]);
    for (size_t i = 1; i < length; i++) {
        total += distance_between(user, (size_t)tour[i - 1], (size_t)tour[i]);
    }
    return total;
}

static int32_t *tabulate(const tsplib_file *file, arena *memory) {
    size_t n = file->cities;
    int32_t *table = ARENA_ARRAY(memory, n * n, int32_t);
    for (size_t i = 0; table != NULL && i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            table[i * n + j] = table[j * n + i] = (int32_t)distance_between(file, i, j);
        }
    }
    return table;
}

/* True if no distance can pass 2^30. */
static bool is_compact(const tsplib_file *file) {
    size_t axes = file->metric->axes;
    for (size_t i = 0; i < file->cities * axes; i++) {
        if (fabs(file->points[i] - file->points[i % axes]) > 0x1p27) {
            return false;
        }
    }
    return true;
}

static void use_coordinates(tsplib_file *file, hmmeda_problem *problem, digest *content) {
    const tsplib_metric *metric = file->metric;
    digest_add(content, metric->name, strlen(metric->name));
    digest_add_array(content, file->points, file->cities * metric->axes * sizeof(double));
    bool planar = metric->planar_divisor != 0;
    bool compact = is_compact(file);
    if (compact && file->cities <= (planar ? MAX_PLANAR_TABLE : MAX_TABLE)) {
        problem->data = tabulate(file, &problem->memory);
        problem->objective = narrow_length;
    } else if (compact && planar) {
        planar_cities cities = {file->points, metric->planar_divisor, metric->round_up};
        problem->data = arena_copy(&problem->memory, &cities, 1, sizeof cities);
        problem->objective = KERNEL_SELECT(costs)->planar_tour;
    } else {
        problem->data = arena_copy(&problem->memory, file, 1, sizeof *file);
        problem->objective = computed_length;
    }
}

static void use_weights(const tsplib_file *file, hmmeda_problem *problem, digest *content) {
    bool wide = file->weights.wide != NULL;
    problem->data = wide ? (void *)file->weights.wide : (void *)file->weights.narrow;
    problem->objective = wide ? wide_length : narrow_length;
    digest_add_matrix(content, &file->weights);
}

/* Puts east to the right and north at the top. */
static const double *drawing_coordinates(const tsplib_file *file, arena *memory) {
    if (file->display != NULL || file->points == NULL) {
        return file->display;
    }
    double *drawn = ARENA_ARRAY(memory, 2 * file->cities, double);
    for (size_t i = 0; drawn != NULL && i < file->cities; i++) {
        const double *point = file->points + i * file->metric->axes;
        drawn[2 * i] = point[file->metric->geographic];
        drawn[2 * i + 1] = point[!file->metric->geographic];
    }
    return drawn;
}

static hmmeda_status read_tsp(instance_reading *reading, hmmeda_problem *problem) {
    tsplib_file file = {0};
    hmmeda_status status = tsplib_read(reading, &problem->memory, &file);
    if (status != HMMEDA_OK) {
        return status;
    }
    reading->items = file.cities;
    reading->flags = HMMEDA_CYCLIC | (file.symmetric ? HMMEDA_REVERSIBLE : 0);
    if (file.metric->distance != NULL) {
        use_coordinates(&file, problem, &reading->content);
    } else {
        use_weights(&file, problem, &reading->content);
    }
    problem->coordinates = drawing_coordinates(&file, &problem->memory);
    return problem->memory.failed ? fail_memory(reading->input.error) : HMMEDA_OK;
}

static bool recognizes_tsp(const instance_outline *outline) {
    return outline->keywords;
}

const instance_format tsp_format = {
    .kind = "tsp", .solutions = SOLUTION_TOUR, .recognizes = recognizes_tsp, .read = read_tsp};
