#include "algorithms/adaptive/elite.h"

#include <math.h>

solution solution_create(const hmmeda_space *space, arena *memory) {
    return (solution){ARENA_ARRAY(memory, (size_t)space->max_length, int32_t), 0};
}

void elite_init(elite *best, const hmmeda_space *space, arena *memory) {
    *best = (elite){0};
    for (int rank = 0; rank < ELITE_SIZE; rank++) {
        best->ranked[rank].member = solution_create(space, memory);
    }
}

int32_t solution_differences(const solution *one, const solution *other) {
    int32_t differences = 0;
    for (int32_t position = 0; position < one->length; position++) {
        differences += one->symbols[position] != other->symbols[position];
    }
    return differences;
}

bool solution_equal(const solution *one, const solution *other) {
    return one->length == other->length &&
           memcmp(one->symbols, other->symbols, (size_t)one->length * sizeof(int32_t)) == 0;
}

void elite_offer(elite *best, const solution *candidate, double cost) {
    int rank = 0;
    for (; rank < best->count && best->ranked[rank].cost <= cost; rank++) {
        if (best->ranked[rank].cost == cost &&
            solution_equal(&best->ranked[rank].member, candidate)) {
            return;
        }
    }
    if (rank == ELITE_SIZE || !(cost < INFINITY)) {
        return;
    }
    best->count += best->count < ELITE_SIZE;
    scored admitted = {best->ranked[best->count - 1].member, cost};
    solution_copy(&admitted.member, candidate);
    memmove(&best->ranked[rank + 1], &best->ranked[rank],
            (size_t)(best->count - 1 - rank) * sizeof(scored));
    best->ranked[rank] = admitted;
    best->admissions++;
}
