/* hmmeda: finds good orderings, subsets and sequences for an objective that it can only call.
 *
 * Conventions:
 * - A call that can fail returns a status and, when `error` is not NULL, describes the cause
 *   there. A failed call leaves its objects as they were, unless its comment says otherwise.
 * - Symbols and positions count from 0.
 * - Every `_free` accepts NULL. Inputs are copied unless a comment says "borrowed".
 * - The library never prints, exits or keeps mutable globals. Different objects may be used from
 *   different threads; one object may be shared only by calls that take it as const. */
#ifndef HMMEDA_H
#define HMMEDA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define HMMEDA_VERSION "0.1.0"

/* ---- Basics ---- */

typedef enum hmmeda_status {
    HMMEDA_OK = 0,
    HMMEDA_ERROR_ARGUMENT,    /* a value that the call cannot take */
    HMMEDA_ERROR_OPTION,      /* an unknown option, or a value outside its range */
    HMMEDA_ERROR_FORMAT,      /* a file's content is wrong */
    HMMEDA_ERROR_IO,          /* a file cannot be read or written */
    HMMEDA_ERROR_MEMORY,      /* out of memory */
    HMMEDA_ERROR_LIMIT,       /* past a documented limit */
    HMMEDA_ERROR_UNSUPPORTED, /* the algorithm cannot serve this space or constraint */
    HMMEDA_ERROR_INFEASIBLE,  /* constraints conflict, or no feasible solution was found */
    HMMEDA_ERROR_JOURNAL,     /* the journal is another search's, damaged or in use */
    HMMEDA_ERROR_NO_VALUE     /* no evaluation has given a finite value */
} hmmeda_status;

typedef struct hmmeda_error {
    char message[1024];
} hmmeda_error;

const char *hmmeda_version(void);

/* "baseline", "avx2" or "avx512": the CPU's best level, capped by the variable HMMEDA_SIMD. */
const char *hmmeda_simd_level(void);

/* The number of CPUs that this process may run on. */
size_t hmmeda_cpu_count(void);

/* Writes short text that reads back as exactly `value`, in any locale, and returns `text`. */
#define HMMEDA_NUMBER_SIZE 32
const char *hmmeda_format_number(double value, char text[HMMEDA_NUMBER_SIZE]);

/* Writes a 128-bit digest of `bytes` in hexadecimal, to build an `objective-id` from content.
 * It is the same in every release. It guards against mistakes, not against forgery. */
#define HMMEDA_DIGEST_SIZE 33
void hmmeda_digest(const void *bytes, size_t size, char text[HMMEDA_DIGEST_SIZE]);

/* ---- Spaces ---- */

typedef struct hmmeda_space hmmeda_space;

typedef enum hmmeda_space_kind {
    HMMEDA_PERMUTATION, /* a solution lists every item, in order */
    HMMEDA_SUBSET,      /* a solution lists the chosen items */
    HMMEDA_SEQUENCE,    /* a solution lists symbols */
    HMMEDA_CHOICES      /* a solution holds, at each position, an index into that position's list */
} hmmeda_space_kind;

enum {
    HMMEDA_CYCLIC = 1,     /* permutations: a rotation is the same solution */
    HMMEDA_REVERSIBLE = 2, /* permutations: the mirror image is the same solution */
    HMMEDA_DISTINCT = 4    /* sequences: no symbol occurs twice */
};

/* `copies[i]` is how often item i occurs; NULL means once each. */
hmmeda_status hmmeda_space_permutation(size_t items, const int32_t *copies, unsigned flags,
                                       hmmeda_space **space, hmmeda_error *error);
hmmeda_status hmmeda_space_subset(size_t items, size_t min_size, size_t max_size,
                                  hmmeda_space **space, hmmeda_error *error);
hmmeda_status hmmeda_space_sequence(size_t symbols, size_t min_length, size_t max_length,
                                    unsigned flags, hmmeda_space **space, hmmeda_error *error);
/* Position p takes one of `value_counts[p]` values. */
hmmeda_status hmmeda_space_choices(size_t positions, const int32_t *value_counts,
                                   hmmeda_space **space, hmmeda_error *error);
hmmeda_status hmmeda_space_bits(size_t bits, hmmeda_space **space, hmmeda_error *error);
void hmmeda_space_free(hmmeda_space *space);

/* Names, in UTF-8, stand for symbols in messages and journals. There is one for each symbol, all
 * different; for choices, one for each value, position after position. */
hmmeda_status hmmeda_space_set_names(hmmeda_space *space, const char *const *names, size_t count,
                                     hmmeda_error *error);
/* Choices only. */
hmmeda_status hmmeda_space_set_position_names(hmmeda_space *space, const char *const *names,
                                              size_t count, hmmeda_error *error);
/* Both return NULL without names. `position` matters for choices alone. */
const char *hmmeda_space_name(const hmmeda_space *space, size_t position, int32_t symbol);
const char *hmmeda_space_position_name(const hmmeda_space *space, size_t position);
/* The symbol with this name (without names: with this decimal number), or -1. */
int32_t hmmeda_space_find(const hmmeda_space *space, size_t position, const char *name);

/* Permutations and sequences: `symbol` stands at `position`. */
hmmeda_status hmmeda_space_pin(hmmeda_space *space, size_t position, int32_t symbol,
                               hmmeda_error *error);
/* Permutations: every copy of `first` comes before every copy of `second`. */
hmmeda_status hmmeda_space_before(hmmeda_space *space, int32_t first, int32_t second,
                                  hmmeda_error *error);
/* Subsets: `item` is always chosen. */
hmmeda_status hmmeda_space_require(hmmeda_space *space, int32_t item, hmmeda_error *error);
/* Subsets: the two items are never both chosen. */
hmmeda_status hmmeda_space_exclude(hmmeda_space *space, int32_t first, int32_t second,
                                   hmmeda_error *error);
/* Sequences: `second` never directly follows `first`. */
hmmeda_status hmmeda_space_forbid(hmmeda_space *space, int32_t first, int32_t second,
                                  hmmeda_error *error);

/* Fails, naming the conflict, if the constraints contradict each other. Every search checks. */
hmmeda_status hmmeda_space_validate(const hmmeda_space *space, hmmeda_error *error);
/* Fails, naming the rule that it breaks, unless the solution belongs to the space. */
hmmeda_status hmmeda_space_check(const hmmeda_space *space, const int32_t *symbols, size_t length,
                                 hmmeda_error *error);

typedef struct hmmeda_space_info {
    hmmeda_space_kind kind;
    unsigned flags;
    size_t symbols; /* for choices, the longest list */
    size_t min_length;
    size_t max_length;
} hmmeda_space_info;

void hmmeda_space_describe(const hmmeda_space *space, hmmeda_space_info *info);

/* ---- Hidden Markov models ---- */

typedef struct hmmeda_hmm hmmeda_hmm;

typedef struct hmmeda_sequences {
    const int32_t *symbols; /* the sequences, one after another */
    const int32_t *lengths;
    const double *weights; /* NULL: 1 each */
    size_t count;
} hmmeda_sequences;

typedef struct hmmeda_fit_settings {
    size_t iterations; /* at most this many */
    double tolerance;  /* stops when the gain is under this share of the log-likelihood; 0: never */
    size_t threads;    /* 0: every CPU. The result does not depend on it. */
    const bool *cancel; /* NULL, or a flag that another thread may set to end the fit early */
} hmmeda_fit_settings;

typedef struct hmmeda_fit_report {
    size_t iterations;
    double log_likelihood; /* weighted, of the parameters that the last iteration started from */
    bool converged;
} hmmeda_fit_report;

typedef struct hmmeda_sample_settings {
    size_t count;
    size_t length;
    double mutation; /* the chance that a symbol is drawn uniformly instead */
    bool distinct;   /* the emission mask: no symbol occurs twice in a sample */
} hmmeda_sample_settings;

/* A model with random parameters. `seed` also starts the stream that sampling draws from. */
hmmeda_status hmmeda_hmm_create(size_t states, size_t symbols, uint64_t seed, hmmeda_hmm **model,
                                hmmeda_error *error);
void hmmeda_hmm_free(hmmeda_hmm *model);
size_t hmmeda_hmm_states(const hmmeda_hmm *model);
size_t hmmeda_hmm_symbols(const hmmeda_hmm *model);

/* Row-major arrays of states, states x states and states x symbols; a NULL array is skipped.
 * Each row must be a probability distribution. */
void hmmeda_hmm_get(const hmmeda_hmm *model, double *initial, double *transitions,
                    double *emissions);
hmmeda_status hmmeda_hmm_set(hmmeda_hmm *model, const double *initial, const double *transitions,
                             const double *emissions, hmmeda_error *error);

/* Baum-Welch, from the current parameters. NULL settings mean 500 iterations, a tolerance of
 * 1e-4 and one thread. `report` may be NULL. */
hmmeda_status hmmeda_hmm_fit(hmmeda_hmm *model, const hmmeda_sequences *sequences,
                             const hmmeda_fit_settings *settings, hmmeda_fit_report *report,
                             hmmeda_error *error);
/* `each` gets every sequence's natural logarithm, -infinity if it is impossible, and `total`
 * their weighted sum. Either may be NULL. */
hmmeda_status hmmeda_hmm_log_likelihood(const hmmeda_hmm *model, const hmmeda_sequences *sequences,
                                        double *each, double *total, hmmeda_error *error);
/* Viterbi: `path` gets the `length` likeliest states. `log_probability` may be NULL. */
hmmeda_status hmmeda_hmm_decode(const hmmeda_hmm *model, const int32_t *symbols, size_t length,
                                int32_t *path, double *log_probability, hmmeda_error *error);
/* `symbols` gets count x length symbols. */
hmmeda_status hmmeda_hmm_sample(hmmeda_hmm *model, const hmmeda_sample_settings *settings,
                                int32_t *symbols, hmmeda_error *error);

/* ---- Options ---- */

typedef struct hmmeda_options hmmeda_options;

typedef enum hmmeda_option_type {
    HMMEDA_OPTION_FLAG,
    HMMEDA_OPTION_INTEGER,
    HMMEDA_OPTION_REAL,
    HMMEDA_OPTION_CHOICE,
    HMMEDA_OPTION_TEXT
} hmmeda_option_type;

typedef struct hmmeda_option_info {
    const char *name;
    hmmeda_option_type type;
    double min; /* integers and reals */
    double max;
    const char *choices;  /* choices: "first|second|..." */
    const char *fallback; /* the default, as text; NULL where `help` says what decides it */
    const char *help;
} hmmeda_option_info;

typedef struct hmmeda_algorithm_info {
    const char *name;
    const char *summary;
    unsigned spaces;  /* bit k is set if it serves hmmeda_space_kind k */
    bool constraints; /* whether it serves declared constraints and repeated items */
    const hmmeda_option_info *options;
    size_t option_count;
} hmmeda_algorithm_info;

/* The options of every search, and the algorithms with their own. NULL past the last. */
const hmmeda_option_info *hmmeda_option_at(size_t index);
const hmmeda_algorithm_info *hmmeda_algorithm_at(size_t index);

hmmeda_status hmmeda_options_create(hmmeda_options **options, hmmeda_error *error);
hmmeda_status hmmeda_options_copy(const hmmeda_options *source, hmmeda_options **options,
                                  hmmeda_error *error);
void hmmeda_options_free(hmmeda_options *options);

/* Options may be set in any order; `-` and `_` in names are the same. A flag takes true, false,
 * 1 or 0. An option of another algorithm than the chosen one is refused when a search starts. */
hmmeda_status hmmeda_options_set(hmmeda_options *options, const char *name, const char *value,
                                 hmmeda_error *error);
hmmeda_status hmmeda_options_set_number(hmmeda_options *options, const char *name, double value,
                                        hmmeda_error *error);
/* The value as text, or NULL if it was not set. It is valid until the options change. */
const char *hmmeda_options_get(const hmmeda_options *options, const char *name);

/* Sets `seed` now, if it is not set, as a search would: from the journal if there is one, else at
 * random. For objectives that are themselves drawn from the seed. */
hmmeda_status hmmeda_options_settle_seed(hmmeda_options *options, uint64_t *seed,
                                         hmmeda_error *error);

/* A solution to evaluate first. */
hmmeda_status hmmeda_options_add_start(hmmeda_options *options, const int32_t *symbols,
                                       size_t length, hmmeda_error *error);
/* A solution with a value measured earlier. It is free, and may be given more than once. */
hmmeda_status hmmeda_options_add_known(hmmeda_options *options, const int32_t *symbols,
                                       size_t length, double value, hmmeda_error *error);

/* A rule that the space cannot state. It is checked before each evaluation, free of charge. */
typedef bool (*hmmeda_predicate)(const int32_t *symbols, size_t length, void *user);
void hmmeda_options_set_feasible(hmmeda_options *options, hmmeda_predicate feasible, void *user);

/* ---- Searching ---- */

typedef struct hmmeda_optimizer hmmeda_optimizer;

typedef enum hmmeda_stop {
    HMMEDA_RUNNING,
    HMMEDA_STOP_EVALUATIONS,
    HMMEDA_STOP_SECONDS,
    HMMEDA_STOP_TARGET,
    HMMEDA_STOP_EXHAUSTED, /* every solution has been evaluated */
    HMMEDA_STOP_STALLED,   /* no unseen solution could be found */
    HMMEDA_STOP_INTERRUPTED,
    HMMEDA_STOP_FAILED /* the first evaluations all failed, or the journal cannot be written */
} hmmeda_stop;

/* "running", "evaluations", "seconds", "target", "exhausted", ... */
const char *hmmeda_stop_name(hmmeda_stop stop);

/* Candidate i is the `lengths[i]` symbols at `symbols + i * stride`. Subsets come sorted. */
typedef struct hmmeda_batch {
    size_t count;
    size_t stride;
    const int32_t *symbols;
    const int32_t *lengths;
    const uint64_t *ids;
} hmmeda_batch;

typedef struct hmmeda_improvement {
    uint64_t evaluation; /* from 1; 0 for a known solution */
    double value;
    double seconds;
} hmmeda_improvement;

typedef struct hmmeda_result {
    const char *algorithm;
    uint64_t seed;
    size_t batch;
    hmmeda_stop stop;
    const int32_t *solution; /* NULL until an evaluation gives a finite value */
    size_t length;
    double value;          /* under `noisy`, the mean of `samples` evaluations */
    double standard_error; /* under `noisy`; else 0 */
    uint64_t samples;
    uint64_t evaluations;
    uint64_t budget; /* the most evaluations allowed; 0 without such a limit */
    uint64_t failures;
    uint64_t infeasible;
    uint64_t repeats;  /* candidates served from the cache */
    uint64_t replayed; /* evaluations taken from the journal */
    uint64_t best_at;
    double seconds;
    const hmmeda_improvement *history;
    size_t history_length;
} hmmeda_result;

/* Opens and replays the journal, if the options name one. */
hmmeda_status hmmeda_optimizer_create(const hmmeda_space *space, const hmmeda_options *options,
                                      hmmeda_optimizer **optimizer, hmmeda_error *error);
void hmmeda_optimizer_free(hmmeda_optimizer *optimizer);

/* Hands out `count` new candidates, or a batch of the search's own size if `count` is 0; fewer,
 * or none, near the end of the budget or of the space. The arrays belong to the optimizer and
 * last until its next ask, pending, next or run. */
hmmeda_status hmmeda_optimizer_ask(hmmeda_optimizer *optimizer, size_t count, hmmeda_batch *batch,
                                   hmmeda_error *error);
/* The candidates handed out and not yet told, those from before a restart too. */
hmmeda_status hmmeda_optimizer_pending(hmmeda_optimizer *optimizer, hmmeda_batch *batch,
                                       hmmeda_error *error);
/* The pending candidates if there are any, else a new batch: the step for a driver that evaluates
 * whole batches. The batch is empty once the search is done. */
hmmeda_status hmmeda_optimizer_next(hmmeda_optimizer *optimizer, hmmeda_batch *batch,
                                    hmmeda_error *error);
/* Records values, in any order and in parts. NaN is a failed evaluation, and the worst infinity
 * marks an infeasible solution. If an id is not pending, nothing is recorded. */
hmmeda_status hmmeda_optimizer_tell(hmmeda_optimizer *optimizer, const uint64_t *ids,
                                    const double *values, size_t count, hmmeda_error *error);
/* Finds the ids of pending candidates from their symbols; `solutions->ids` is not read. */
hmmeda_status hmmeda_optimizer_identify(hmmeda_optimizer *optimizer, const hmmeda_batch *solutions,
                                        uint64_t *ids, hmmeda_error *error);

/* True once a stopping rule has ended the search. */
bool hmmeda_optimizer_done(hmmeda_optimizer *optimizer);
/* Ends the search as interrupted. Safe in a signal handler and from any thread. */
void hmmeda_optimizer_interrupt(hmmeda_optimizer *optimizer);
/* Always fills `result`, whose arrays last until the optimizer's next call. Returns
 * HMMEDA_ERROR_NO_VALUE while there is no solution to report. */
hmmeda_status hmmeda_optimizer_result(hmmeda_optimizer *optimizer, hmmeda_result *result,
                                      hmmeda_error *error);
/* The HMM that the algorithm learned last, borrowed, or NULL if it has none. */
const hmmeda_hmm *hmmeda_optimizer_model(const hmmeda_optimizer *optimizer);

typedef double (*hmmeda_objective)(const int32_t *symbols, size_t length, void *user);

typedef struct hmmeda_driver {
    hmmeda_objective objective;
    void *user;
    bool thread_safe;   /* the objective may be called from `threads` threads at once */
    double pause_after; /* seconds; if not 0, returns between batches once this long has passed */
} hmmeda_driver;

/* Asks, evaluates and tells until the search is done, or until it pauses. */
hmmeda_status hmmeda_optimizer_run(hmmeda_optimizer *optimizer, const hmmeda_driver *driver,
                                   hmmeda_error *error);

/* A whole search in one call. Free the result, which is set whenever there is a best solution,
 * even if the search then failed. */
hmmeda_status hmmeda_minimize(const hmmeda_space *space, const hmmeda_options *options,
                              hmmeda_objective objective, void *user, hmmeda_result **result,
                              hmmeda_error *error);
hmmeda_status hmmeda_maximize(const hmmeda_space *space, const hmmeda_options *options,
                              hmmeda_objective objective, void *user, hmmeda_result **result,
                              hmmeda_error *error);
void hmmeda_result_free(hmmeda_result *result);

/* ---- Built-in problems ---- */

typedef struct hmmeda_problem hmmeda_problem;

typedef struct hmmeda_problem_info {
    const char *kind; /* "tsp", "qap", "flowshop", "lop" or "features" */
    const char *name;
    const char *identity; /* its `objective-id`: a digest of the content and the settings */
    const hmmeda_space *space;
    bool maximize;
    uint64_t default_evaluations;
    size_t instances;          /* how many the file holds */
    size_t machines;           /* flow shops; else 0 */
    const double *coordinates; /* tours that can be drawn: x and y of each city; else NULL */
} hmmeda_problem_info;

/* Reads an instance. `kind` is NULL where the content leaves no doubt. `instance` counts from 1;
 * 0 takes the first. */
hmmeda_status hmmeda_problem_load(const char *path, const char *kind, size_t instance,
                                  hmmeda_problem **problem, hmmeda_error *error);
/* The same from UTF-8 text in memory; `source` names it in messages. */
hmmeda_status hmmeda_problem_parse(const char *text, size_t size, const char *source,
                                   const char *kind, size_t instance, hmmeda_problem **problem,
                                   hmmeda_error *error);
void hmmeda_problem_free(hmmeda_problem *problem);

/* Everything in `info` is borrowed from the problem. */
void hmmeda_problem_describe(const hmmeda_problem *problem, hmmeda_problem_info *info);

/* A thread-safe hmmeda_objective whose `user` is the problem. It trusts the solution. */
double hmmeda_problem_objective(const int32_t *symbols, size_t length, void *problem);
/* The same value, after checking the solution. */
hmmeda_status hmmeda_problem_score(const hmmeda_problem *problem, const int32_t *symbols,
                                   size_t length, double *value, hmmeda_error *error);

/* Reads the format's own solution file, or a plain list of numbers from 1. `stated_value` gets
 * the value that the file states, or NaN; it may be NULL. */
hmmeda_status hmmeda_problem_parse_solution(const hmmeda_problem *problem, const char *text,
                                            size_t size, const char *source, int32_t *symbols,
                                            double *stated_value, hmmeda_error *error);
/* The format's own solution file. Release `text` with free(). */
hmmeda_status hmmeda_problem_format_solution(const hmmeda_problem *problem, const int32_t *symbols,
                                             size_t length, char **text, hmmeda_error *error);
/* Flow shops: when each job starts and ends on each machine, as jobs x machines arrays. */
hmmeda_status hmmeda_problem_schedule(const hmmeda_problem *problem, const int32_t *symbols,
                                      size_t length, double *starts, double *ends,
                                      hmmeda_error *error);

/* ---- Feature selection with nearest neighbours ---- */

typedef struct hmmeda_table {
    const double *cells;   /* rows x columns, row-major; NaN is a missing cell */
    const double *targets; /* class numbers from 0, in the labels' sorted order, or values */
    size_t rows;
    size_t columns;
    size_t classes; /* 0 for a continuous target */
} hmmeda_table;

typedef enum hmmeda_metric {
    HMMEDA_METRIC_ACCURACY,
    HMMEDA_METRIC_BALANCED,
    HMMEDA_METRIC_R2
} hmmeda_metric;

typedef enum hmmeda_protocol {
    HMMEDA_PROTOCOL_HOLDOUT, /* a quarter is set aside; leave-one-out on the rest, standardised */
    HMMEDA_PROTOCOL_PAPER,   /* raw features; 33% to train and 67% to score */
    HMMEDA_PROTOCOL_FOLDS    /* the mean over the caller's folds */
} hmmeda_protocol;

typedef struct hmmeda_fold {
    const int32_t *train_rows;
    size_t train_count;
    const int32_t *test_rows;
    size_t test_count;
} hmmeda_fold;

typedef struct hmmeda_selection {
    size_t min_size;
    size_t max_size;
    size_t neighbors;
    hmmeda_metric metric;
    hmmeda_protocol protocol;
    uint64_t seed;            /* draws the split */
    const hmmeda_fold *folds; /* HMMEDA_PROTOCOL_FOLDS only, like the next two */
    size_t fold_count;
    bool standardize; /* by each fold's training rows */
    bool strict_ties; /* classes: a row is right only if every way to break its ties agrees */
} hmmeda_selection;

typedef struct hmmeda_split {
    size_t search_rows;
    size_t unsampled_rows; /* left out of the search because the table is large */
    size_t holdout_rows;
    size_t filled_cells;
} hmmeda_split;

typedef struct hmmeda_holdout {
    double score;
    double all_features_score;
    double baseline_score; /* of a constant guess */
} hmmeda_holdout;

/* A problem whose solutions are subsets of the table's columns. `split` may be NULL. */
hmmeda_status hmmeda_problem_features(const hmmeda_table *table, const hmmeda_selection *selection,
                                      hmmeda_problem **problem, hmmeda_split *split,
                                      hmmeda_error *error);
/* Scores columns on the rows that HMMEDA_PROTOCOL_HOLDOUT set aside. 0 threads: every CPU. */
hmmeda_status hmmeda_problem_holdout(const hmmeda_problem *problem, const int32_t *columns,
                                     size_t count, size_t threads, hmmeda_holdout *holdout,
                                     hmmeda_error *error);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
