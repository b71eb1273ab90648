#include "algorithms/population.h"

#include <stdlib.h>

#include "support/error.h"

population population_create(int32_t capacity, int32_t width, arena *memory) {
    population group = {ARENA_ARRAY(memory, capacity, solution),
                        ARENA_ARRAY(memory, capacity, double), 0, capacity};
    int32_t *genes = ARENA_ARRAY(memory, (size_t)capacity * width, int32_t);
    for (int32_t index = 0; !memory->failed && index < capacity; index++) {
        group.members[index].symbols = genes + (size_t)index * width;
    }
    return group;
}

hmmeda_status population_check_size(const char *name, int32_t members, int32_t width,
                                    int32_t max_width, hmmeda_error *error) {
    if (width > max_width) {
        return FAIL(error, HMMEDA_ERROR_LIMIT,
                    "%s is limited to %d items or positions, and this space has %d; use adaptive "
                    "or anneal",
                    name, max_width, width);
    }
    if ((int64_t)members * width > POPULATION_MAX_GENES) {
        return FAIL(error, HMMEDA_ERROR_LIMIT,
                    "%s cannot hold %d members of length %d: the limit is %d symbols in all; use a "
                    "smaller population, or adaptive",
                    name, members, width, POPULATION_MAX_GENES);
    }
    return HMMEDA_OK;
}

void population_put(population *group, int32_t index, const solution *genes, double cost) {
    solution_copy(&group->members[index], genes);
    group->costs[index] = cost;
}

void population_admit(population *group, const solution *genes, double cost) {
    if (group->count < group->capacity) {
        population_put(group, group->count++, genes, cost);
        return;
    }
    int32_t worst = population_worst(group);
    if (cost < group->costs[worst]) {
        population_put(group, worst, genes, cost);
    }
}

int32_t population_best(const population *group) {
    int32_t best = 0;
    for (int32_t index = 1; index < group->count; index++) {
        best = group->costs[index] < group->costs[best] ? index : best;
    }
    return best;
}

int32_t population_worst(const population *group) {
    int32_t worst = 0;
    for (int32_t index = 1; index < group->count; index++) {
        worst = group->costs[index] > group->costs[worst] ? index : worst;
    }
    return worst;
}

int32_t population_tournament(const population *group, int32_t size, rng *random) {
    int32_t winner = rng_below(random, group->count);
    for (int32_t round = 1; round < size; round++) {
        int32_t challenger = rng_below(random, group->count);
        winner = group->costs[challenger] < group->costs[winner] ? challenger : winner;
    }
    return winner;
}

static int compare_members(const void *one, const void *other) {
    const ranked_member *left = one;
    const ranked_member *right = other;
    if (left->cost != right->cost) {
        return left->cost < right->cost ? -1 : 1;
    }
    return left->index - right->index;
}

void population_rank(ranked_member *ranking, int32_t count) {
    qsort(ranking, (size_t)count, sizeof *ranking, compare_members);
}

hmmeda_status propose_random(const algorithm_context *context, proposal *proposed) {
    return builder_random(context->builder, context->random, &proposed->candidate)
               ? HMMEDA_OK
               : HMMEDA_ERROR_INFEASIBLE;
}
