/* What the parts of `adaptive` share. docs/adaptive.md describes the design. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_STATE_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_STATE_H

#include "algorithms/adaptive/guide.h"
#include "algorithms/adaptive/market.h"
#include "algorithms/adaptive/stakes.h"
#include "algorithms/adaptive/surrogate.h"
#include "algorithms/adaptive/thermostat.h"
#include "algorithms/algorithm.h"

enum { MOST_CHAINS = 8, MOST_SPARE_MOVES = 16 };

/* What the option `without` can turn off, in the order of its choices. */
typedef enum part {
    PART_NONE,
    PART_HMM,
    PART_MODELS,
    PART_BILINEAR,
    PART_WALKS,
    PART_MARKET,
    PART_MERGES,
    PART_STAKES,
    PART_HAZARDS,
    PART_DESCENTS,
    PART_SURVEYS,
    PART_CHAINS
} part;

/* How far the screen doubts the models. */
typedef enum boldness { BOLDNESS_LOW, BOLDNESS_HIGH, BOLDNESS_BLIND, BOLDNESS_LEVELS } boldness;

/* A good move that lost to a sibling, with the symbols that it found at its ends. */
typedef struct spare_move {
    move change;
    int32_t first_symbol;
    int32_t last_symbol;
} spare_move;

typedef struct chain {
    solution current;
    double cost;        /* infinite until it has a feasible solution */
    double retests;     /* under noise: how many more values `cost` is the mean of */
    stake *stakes;      /* NULL where nothing is redrawn */
    uint64_t version;   /* changes with `current` */
    uint64_t walked_at; /* the version that the last walk made */
    uint64_t starts;    /* tries at a first feasible solution */
    bool walking;
    bool gained; /* `last_gain` made `current` */
    spare_move last_gain;
    spare_move spares[MOST_SPARE_MOVES];
    int spare_count;
} chain;

/* A candidate whose cost is awaited. */
typedef struct attempt {
    uint64_t ticket; /* 0 if the slot is free */
    int source;
    boldness daring;
    uint64_t epoch;
    chain *from;
    uint64_t version; /* of the chain; for the scout, its step */
    solution parent;
    double parent_cost;
    bool single; /* the candidate is the parent after `change` */
    move change;
    double allowance; /* the most by which it may raise the cost and be accepted */
    double draws;     /* the moves drawn to find it; for a walk, its steps */
} attempt;

typedef struct attempt_pool {
    attempt *slots;
    size_t *idle;
    size_t idle_count;
    size_t capacity;
    uint64_t issued;
} attempt_pool;

/* One life of the chains: a descent, or a cooling. */
typedef struct epoch {
    uint64_t number;
    bool descent;
    bool resumes; /* its chains start from the elite, not afresh */
    bool resumed; /* and there was an elite to start from */
    int first_chains;
    int32_t start_length;
    uint64_t drops_from; /* the evaluation before which no symbol is dropped */
    double warmth;       /* from 0 to 1: what it can afford of the full heat */
    uint64_t first_evaluation;
    double effort;  /* candidates, and moves tried in walks */
    double repeats; /* their share of the latest candidates */
    scored best;
    uint64_t best_evaluation;
    double best_effort;
} epoch;

typedef struct schedule {
    epoch now;
    double cooling_effort;
    double descent_evaluations;
    uint64_t steps; /* evaluated moves and redraws */
    uint64_t ties;  /* those that changed nothing */
} schedule;

typedef struct walker {
    market sources;
    double length; /* in accepted moves */
    double rest;   /* evaluations to wait after a walk that went astray */
    uint64_t next_evaluation;
    solution aside;
    solution lowest; /* the point of a walk that is expected to set a record */
} walker;

typedef struct scout {
    bool active;
    solution at;
    uint64_t steps;
    uint64_t observed_step;
    double observed_cost;
} scout;

/* A solution with some positions freed, to be filled anew. */
typedef struct draft {
    solution kept;
    uint8_t *freed;
    uint8_t *reserved; /* for each symbol: it is kept, and may not occur twice */
    uint8_t *open;     /* for each symbol: it may be drawn */
    float reach;
} draft;

typedef struct adaptive {
    algorithm_context context;
    part without;

    chain chains[MOST_CHAINS];
    chain *living[MOST_CHAINS];
    int living_count;
    attempt_pool attempts;
    elite leaders;
    scored last_outsider;
    schedule plan;
    thermostat heat;

    market sources;
    market daring;
    typical_size gains;
    surrogate models;
    hazard risks;
    guide hmm;
    draft draft;
    walker walks;
    scout scouting;

    /* Roughly, the nanoseconds that may still be spent on thinking. They are counted, never
     * measured, so that results do not depend on timing. */
    double credit;
    double savings; /* the most credit, or debt, that is kept */
    double wage;    /* the credit that an evaluation brings */
} adaptive;

/* Each propose_ function fills in the attempt and the candidate, or returns false. */

/* attempts.c */
void attempts_init(attempt_pool *pool, const algorithm_context *context);
/* If every slot is waiting, one is given up, and its candidate will count as an outsider. */
attempt *attempts_open(attempt_pool *pool, chain *from, uint64_t epoch_number);
/* NULL if the ticket was given up. The attempt lasts until the next is opened. */
attempt *attempts_close(attempt_pool *pool, uint64_t ticket);

/* schedule.c */
void schedule_begin(adaptive *self);
void schedule_advance(adaptive *self);
bool schedule_surveys(const adaptive *self);
bool schedule_allows_drops(const adaptive *self);
void schedule_note(adaptive *self, const solution *candidate, double cost);

/* chains.c */
void chain_follow(chain *from, const solution *next, double cost);
void chain_observe(adaptive *self, const attempt *made, const observation *observed, double change);
bool propose_merged(adaptive *self, attempt *made, solution *candidate);

/* screen.c */
bool propose_screened(adaptive *self, attempt *made, solution *candidate);

/* walk.c */
bool walks_are_long(const walker *walks);
bool propose_walk(adaptive *self, attempt *made, solution *candidate);
void walk_observe(adaptive *self, const attempt *made, bool accepted);

/* scout.c */
void scout_plan(adaptive *self);
void propose_scouting(adaptive *self, attempt *made, solution *candidate);
void scout_observe(adaptive *self, const attempt *made, double cost);

/* redraw.c */
bool propose_redrawn(adaptive *self, attempt *made, solution *candidate);
bool propose_start(adaptive *self, const chain *from, solution *candidate);

/* refill.c */
bool refill_draft(adaptive *self, solution *candidate);

/* lessons.c */
/* What a gain earns in a market. */
double gain_earnings(const adaptive *self, double gain);
void learn_from_attempt(adaptive *self, const attempt *made, const observation *observed,
                        double change);
/* Before any move is evaluated: pays the markets what the models expect of moves from `start`. */
void learn_from_forecasts(adaptive *self, const solution *start);
void learn_from_outsider(adaptive *self, const observation *observed);

#endif
