/* Gathers a generation's offspring, in whatever order and number their costs come. More may be
 * proposed than a generation holds: the best are kept, and latecomers join the next one. */
#ifndef HMMEDA_ALGORITHMS_GENERATION_H
#define HMMEDA_ALGORITHMS_GENERATION_H

#include "algorithms/population.h"

/* Makes up genes that decode to the solution. */
typedef void (*gene_encoder)(void *state, const solution *candidate, solution *genes);

/* The first member of an algorithm's state, so that the two calls that take `state` can stand in
 * its table of functions. */
typedef struct generation {
    population offspring;
    int32_t target;    /* how many complete this generation */
    int32_t next_size; /* how many proposals the next one needs, at most */
    int32_t pending;   /* of this generation's proposals */
    uint64_t first_ticket;
    uint64_t next_ticket;

    /* For algorithms whose genes hold more than their solutions show. */
    gene_encoder encode;
    population nursery;  /* a ring with the genes of the latest tickets, then one spare row */
    uint64_t nursed_end; /* the ticket after the last that was given a row */
} generation;

/* `encode` is NULL if the genes are the solution. Test `memory->failed` afterwards. */
generation generation_create(int32_t size, int32_t width, gene_encoder encode, arena *memory);

/* Forgets the offspring. */
void generation_begin(generation *current, int32_t target);

static inline bool generation_complete(const generation *current) {
    return current->offspring.count >= current->target;
}

/* The row in which to keep the genes of a ticket that is still to be issued. */
solution *generation_nurse(generation *current, uint64_t ticket);

/* Gives the proposal the next ticket. */
hmmeda_status generation_issue(generation *current, proposal *proposed);

/* Proposes a random solution for the first generation. Where constraints make those hard to find,
 * that generation makes do with the ones it has. */
hmmeda_status generation_seed(generation *current, const algorithm_context *context,
                              proposal *proposed);

void generation_observe(void *state, const observation *observed);
size_t generation_wanted(const void *state);

#endif
