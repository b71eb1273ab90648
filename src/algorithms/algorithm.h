/* What an algorithm implements. It proposes solutions one at a time and observes their costs.
 * Budget, cache, failures, history and journal are the optimizer's. */
#ifndef HMMEDA_ALGORITHMS_ALGORITHM_H
#define HMMEDA_ALGORITHMS_ALGORITHM_H

#include "space/builder.h"
#include "support/threads.h"

/* The optimizer keeps this current. A journal may raise `limit` in mid-search. */
typedef struct search_budget {
    uint64_t spent; /* evaluations handed out so far */
    uint64_t limit; /* under a limit in seconds, an estimate that changes; 0 if there is none */
} search_budget;

/* Lasts as long as the algorithm's state. */
typedef struct algorithm_context {
    const hmmeda_space *space; /* compiled */
    space_builder *builder;
    arena *memory; /* released with the optimizer */
    rng *random;
    thread_pool *threads;
    const search_budget *budget;
    const double *options; /* as in info.options; a choice is its index; NaN: left to decide */
    size_t batch;          /* how many candidates are usually pending at once */
    bool noisy;
    const bool *cancel; /* set from anywhere once the search is interrupted: long work may end */
} algorithm_context;

typedef enum observation_source {
    OBSERVED_EVALUATION, /* a proposal that the objective evaluated, or a repeat that was charged */
    OBSERVED_REPEAT,     /* a proposal served from the cache, free */
    OBSERVED_REJECTION,  /* a proposal that the `feasible` predicate refused, free; +infinity */
    OBSERVED_OUTSIDER    /* not a proposal, so without a ticket: a start, known or supplied one */
} observation_source;

typedef struct observation {
    solution candidate; /* as it was proposed; borrowed for the call */
    double cost;        /* lower is better; +infinity if infeasible, NaN if it failed */
    uint64_t ticket;
    observation_source source;
} observation;

typedef struct proposal {
    solution candidate; /* the optimizer provides the room */
    uint64_t ticket;    /* the algorithm's own note, which comes back with the observation */
} proposal;

/* Each proposal is observed once, unless the search ends first. Free ones may be observed at
 * once, before the next proposal; the others come later, in any order, and some may stay pending
 * for as long as the search lasts. Known solutions are observed before the first proposal, and so
 * are starts whenever whole batches are told. */
typedef struct algorithm {
    hmmeda_algorithm_info info;
    size_t default_batch; /* 0: as many as `wanted` says */

    hmmeda_status (*create)(const algorithm_context *context, void **state, hmmeda_error *error);
    /* Always gives a solution of the space, constraints included, however many are pending.
     * HMMEDA_ERROR_INFEASIBLE, which needs no message, says that this try found none. */
    hmmeda_status (*propose)(void *state, proposal *proposed, hmmeda_error *error);
    void (*observe)(void *state, const observation *observed);

    /* The rest may be NULL. */
    /* How many more it would propose before it needs the pending costs, as in a generation. It is
     * 0 only while some are pending. A batch of the default size ends there. */
    size_t (*wanted)(const void *state);
    const hmmeda_hmm *(*model)(const void *state);
    /* Frees what is not in the arena. It is called after a failed `create` too, if `*state` was
     * set. */
    void (*destroy)(void *state);
} algorithm;

/* The table of algorithms, the default first. NULL past the last. */
const algorithm *algorithm_at(size_t index);

#endif
