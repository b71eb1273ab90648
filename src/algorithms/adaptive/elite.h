/* The best of the given solutions and of the epochs' results, best first. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_ELITE_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_ELITE_H

#include "space/space.h"
#include "support/memory.h"

enum { ELITE_SIZE = 32 };

typedef struct scored {
    solution member;
    double cost;
} scored;

typedef struct elite {
    scored ranked[ELITE_SIZE];
    int count;
    uint64_t admissions;
} elite;

solution solution_create(const hmmeda_space *space, arena *memory);

/* The number of positions at which two solutions of one length differ. */
int32_t solution_differences(const solution *one, const solution *other);
bool solution_equal(const solution *one, const solution *other);

void elite_init(elite *best, const hmmeda_space *space, arena *memory);
void elite_offer(elite *best, const solution *candidate, double cost);

#endif
