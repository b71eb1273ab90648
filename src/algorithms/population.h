/* Rows of genes with their costs. For most algorithms the genes are a solution's symbols. */
#ifndef HMMEDA_ALGORITHMS_POPULATION_H
#define HMMEDA_ALGORITHMS_POPULATION_H

#include <math.h>

#include "algorithms/algorithm.h"

enum { POPULATION_MAX_MEMBERS = 1000000, POPULATION_MAX_GENES = 32000000 };

typedef struct population {
    solution *members;
    double *costs; /* never NaN */
    int32_t count;
    int32_t capacity;
} population;

/* Each member has room for `width` genes. Test `memory->failed` afterwards. */
population population_create(int32_t capacity, int32_t width, arena *memory);

/* Refuses more than `max_width` genes a member, or POPULATION_MAX_GENES in all. */
hmmeda_status population_check_size(const char *name, int32_t members, int32_t width,
                                    int32_t max_width, hmmeda_error *error);

void population_put(population *group, int32_t index, const solution *genes, double cost);

/* Appends a member. In a full population it replaces the worst, if it is better. */
void population_admit(population *group, const solution *genes, double cost);

int32_t population_best(const population *group);
int32_t population_worst(const population *group);

/* The best of `size` members drawn with replacement. */
int32_t population_tournament(const population *group, int32_t size, rng *random);

typedef struct ranked_member {
    double cost;
    int32_t index;
} ranked_member;

/* Sorts by cost, then by index. */
void population_rank(ranked_member *ranking, int32_t count);

/* A failed evaluation ranks with the infeasible ones. */
static inline double observed_cost(const observation *observed) {
    return isnan(observed->cost) ? INFINITY : observed->cost;
}

static inline int32_t option_or(double option, int32_t fallback) {
    return isnan(option) ? fallback : (int32_t)option;
}

/* Proposes a random solution. */
hmmeda_status propose_random(const algorithm_context *context, proposal *proposed);

#endif
