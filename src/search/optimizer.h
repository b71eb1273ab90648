/* The optimizer's state, and what its files call in each other. */
#ifndef HMMEDA_SEARCH_OPTIMIZER_H
#define HMMEDA_SEARCH_OPTIMIZER_H

#include "search/cache.h"
#include "search/journal/journal.h"
#include "search/key_table.h"
#include "search/leaders.h"
#include "search/ledger.h"
#include "search/options.h"
#include "search/tally.h"
#include "space/enumerator.h"
#include "support/clock.h"

/* Everything that follows from the seed, the budgets and the values. */
typedef struct search_state {
    arena memory;
    algorithm_context context;
    void *method; /* the algorithm's own state */
    rng method_random;
    search_budget budget; /* as the algorithm sees it */
    uint64_t limit;       /* `allowed`, or what a limit in seconds is expected to allow */
    uint64_t allowed;     /* the limit in evaluations; 0 if there is none */
    size_t generation;    /* the most that the algorithm has wanted at once */

    cache seen;
    ledger book;
    tally score;
    leaderboard *leaders; /* under `noisy`; else NULL */
    solution_key winner;
    uint64_t last_id;
    uint64_t steps; /* taken to fill batches */
    uint64_t replayed;
    uint64_t repeats;
    uint64_t charged; /* repeats that count as evaluations */
    solution_list starts;
    size_t next_start;

    rng supply_random;
    space_builder *supply_builder;
    space_enumerator *enumerator;
    size_t patience;     /* how long a run of repeats may grow before a solution is supplied */
    hmmeda_stop ran_out; /* exhausted or stalled, once no new candidate can be found */
} search_state;

/* The arrays behind the batch that the caller holds. */
typedef struct outbox {
    int32_t *symbols;
    int32_t *lengths;
    uint64_t *ids;
    size_t capacity;
} outbox;

/* The first values of this run, which show whether the objective works at all. */
typedef struct opening {
    bool succeeded;
    uint64_t failures;
    uint64_t first_id;
    bool abandoned;
} opening;

struct hmmeda_optimizer {
    arena memory;
    hmmeda_space *space;
    search_settings settings;
    thread_pool *threads;
    key_maker *keys;
    search_state state;
    journal *log; /* NULL without one */
    bool replaying;

    outbox out;
    solution shown; /* room for a solution in the form that callers see */
    solution preview;
    uint64_t *members; /* a bit for each symbol, to sort subsets with */
    opening trial;
    bool asked_directly;     /* the caller uses ask, so it decides when to give up on the pending */
    size_t empty_asks;       /* in a row, with nothing told between them */
    uint64_t restored_until; /* the last id from before a restart */
    uint64_t offered_until;  /* the last of those that ask has handed out again */
    bool interrupted;        /* set from any thread, so only used atomically */
    hmmeda_stop stopped;

    double started;
    double ended;              /* seconds that the search took; negative while it runs */
    double next_estimate;      /* when a limit in seconds is next turned into evaluations */
    double evaluation_seconds; /* what one call of the driver's objective takes */
};

static inline double search_seconds(const hmmeda_optimizer *search) {
    return clock_seconds() - search->started;
}

static inline bool search_is_interrupted(const hmmeda_optimizer *search) {
    return __atomic_load_n(&search->interrupted, __ATOMIC_RELAXED);
}

/* Costs are minimised. The best infinity can be neither reported nor beaten, so it is a failure. */
static inline double search_cost(const hmmeda_optimizer *search, double value) {
    double cost = search->settings.maximize ? -value : value;
    return cost > -INFINITY ? cost : NAN;
}

static inline double search_value(const hmmeda_optimizer *search, double cost) {
    return search->settings.maximize ? -cost : cost;
}

/* optimizer.c */

/* Starts the state afresh, with the header's budgets. */
hmmeda_status search_begin(hmmeda_optimizer *search, const journal_header *header,
                           hmmeda_error *error);

/* given.c */

hmmeda_status search_check_given(hmmeda_optimizer *search, const hmmeda_options *options,
                                 hmmeda_error *error);
/* Takes the options' starts and known solutions, but for those that the journal had. `known`
 * holds the journal's, of which the search has taken the first `known_taken`. */
hmmeda_status search_take_given(hmmeda_optimizer *search, const hmmeda_options *options,
                                solution_list *known, size_t known_taken, hmmeda_error *error);
/* Takes the list from `first` on. Replicates count as their mean. */
hmmeda_status search_add_known(hmmeda_optimizer *search, const solution_list *known, size_t first,
                               hmmeda_error *error);

/* replay.c */

/* Begins the search and follows its journal, which is then ready to be written. It leaves `known`
 * and `known_taken` as search_take_given wants them. */
hmmeda_status search_replay(hmmeda_optimizer *search, solution_list *known, size_t *known_taken,
                            hmmeda_error *error);

/* ask_tell.c */

/* Adds a row to the journal, if there is one, and returns its time; else a negative number. */
double search_record(hmmeda_optimizer *search, record row, const solution *candidate);

/* batch.c */

/* The solution as callers see it: a subset is sorted, in room that the next call reuses. */
solution search_show(hmmeda_optimizer *search, const solution *candidate);
bool search_is_feasible(hmmeda_optimizer *search, const solution *candidate);
/* Makes a batch of the last `count` entries of the ledger's `issued`, which must be pending. */
hmmeda_status search_hand_out(hmmeda_optimizer *search, size_t count, hmmeda_batch *batch,
                              hmmeda_error *error);

/* propose.c */

/* Issues up to `count` new candidates, or a default batch if it is 0. It knows of no stopping
 * rule but the budget in evaluations. */
hmmeda_status search_propose(hmmeda_optimizer *search, size_t count, hmmeda_error *error);

/* Makes a candidate from the journal pending, under its own id. */
hmmeda_status search_adopt_pending(hmmeda_optimizer *search, const solution *candidate, uint64_t id,
                                   hmmeda_error *error);

/* supply.c */

/* Writes a feasible solution that the cache does not hold. If there is none to be found it says
 * why, as HMMEDA_STOP_EXHAUSTED or HMMEDA_STOP_STALLED. */
hmmeda_stop search_supply(hmmeda_optimizer *search, solution *found);

/* observe.c */

/* Passes the values told so far to the tally, the cache and the algorithm, in the order asked. */
void search_apply(hmmeda_optimizer *search);
/* The tally as it would be after search_apply, valid until the next call. */
tally search_preview(hmmeda_optimizer *search);
/* Applies them if none is pending, since then no value can come before the next ask does so. */
void search_settle(hmmeda_optimizer *search);
hmmeda_status search_observe_known(hmmeda_optimizer *search, const solution *known, double cost,
                                   hmmeda_error *error);
/* The same for an evaluation from the journal, which counts toward the budget. */
hmmeda_status search_adopt_value(hmmeda_optimizer *search, const solution *candidate, double cost,
                                 double seconds, hmmeda_error *error);

/* stop.c */

hmmeda_stop search_stop(hmmeda_optimizer *search);
/* Whether this run came to its end with nothing but failures to show. */
bool search_failed_throughout(const hmmeda_optimizer *search);
bool search_is_out_of_time(const hmmeda_optimizer *search);
bool search_is_past_deadline(const hmmeda_optimizer *search);
/* Under a limit in seconds, keeps the algorithm's budget at what the time will allow. */
void search_estimate_budget(hmmeda_optimizer *search);
void search_set_budget(hmmeda_optimizer *search, uint64_t allowed);
void search_set_limit(hmmeda_optimizer *search, uint64_t limit);
/* Both decide whether a run is abandoned: by what the journal holds, and by each first value. */
void search_note_past(hmmeda_optimizer *search, const tally *past);
void search_note_opening(hmmeda_optimizer *search, uint64_t id, double cost);

#endif
