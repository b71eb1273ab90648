/* HMM-EDA, as in section 3.1 of Gardner, Gagné and Parizeau (2013). Each generation trains a fresh
 * HMM on tournament winners, samples lambda offspring, and keeps the best mu distinct solutions. */
#include "algorithms/generation.h"
#include "algorithms/table.h"
#include "hmm/sample.h"
#include "hmm/train.h"
#include "space/canonical.h"
#include "support/error.h"

enum { MAX_LENGTH = 20000, MAX_EMISSIONS = 10000000, MAX_STATES = 1024 };
enum { STATES, MU, LAMBDA, TOURNAMENT, MUTATION, ITERATIONS, TOLERANCE };

static const hmmeda_option_info options[] = {
    [STATES] = {"states", HMMEDA_OPTION_INTEGER, 1, MAX_STATES, NULL, NULL,
                "hidden states; 25, or 10 for subsets"},
    [MU] = {"mu", HMMEDA_OPTION_INTEGER, 1, POPULATION_MAX_MEMBERS, NULL, "250",
            "solutions that survive a generation"},
    [LAMBDA] = {"lambda", HMMEDA_OPTION_INTEGER, 1, POPULATION_MAX_MEMBERS, NULL, "750",
                "offspring sampled in a generation"},
    [TOURNAMENT] = {"tournament", HMMEDA_OPTION_INTEGER, 1, 1000, NULL, NULL,
                    "tournament size; 4, or 5 for subsets"},
    [MUTATION] = {"mutation", HMMEDA_OPTION_REAL, 0, 1, NULL, "0.02",
                  "chance that a symbol, or a length, is drawn uniformly"},
    [ITERATIONS] = {"iterations", HMMEDA_OPTION_INTEGER, 1, 1e6, NULL, "500",
                    "most Baum-Welch iterations in a generation"},
    [TOLERANCE] = {"tolerance", HMMEDA_OPTION_REAL, 0, 1, NULL, "0.0001",
                   "Baum-Welch stops at a gain under this share of the log-likelihood"},
};

typedef struct hmm_eda {
    generation brood;
    const algorithm_context *context;
    int32_t tournament;
    bool fixed_start; /* a cycle is always read from item 0 */
    population parents;

    population survivors; /* working room for choosing the next parents */
    ranked_member *ranking;
    key_maker *keys;
    solution_key *survivor_keys; /* open addressing; {0} is an empty slot */
    size_t key_slots;

    int32_t *winner_lengths; /* one for each tournament */
    int32_t *wins;           /* for each parent */
    int32_t *training_symbols;
    int32_t *training_lengths;
    double *training_weights;

    hmmeda_hmm *model;
    bool trained;
    hmm_trainer *trainer;
    hmm_sampler *sampler;
    int32_t *path; /* the state at each position of the sample being built */
} hmm_eda;

static void start_from_zero(const hmm_eda *eda, solution *cycle) {
    if (eda->fixed_start) {
        solution_align(cycle, 0, 0);
    }
}

/* Notes the key, and tells whether it is new. */
static bool is_new(hmm_eda *eda, solution_key key) {
    for (size_t slot = key.high % eda->key_slots;; slot = (slot + 1) % eda->key_slots) {
        if (key_equal(eda->survivor_keys[slot], (solution_key){0})) {
            eda->survivor_keys[slot] = key;
            return true;
        }
        if (key_equal(eda->survivor_keys[slot], key)) {
            return false;
        }
    }
}

/* Step 5. Only equal lists are duplicates: a mirrored tour is another sequence to the HMM. */
static void select_survivors(hmm_eda *eda) {
    const population parents = eda->parents;
    const population *offspring = &eda->brood.offspring;
    int32_t count = parents.count + offspring->count;
    for (int32_t index = 0; index < count; index++) {
        double cost =
            index < parents.count ? parents.costs[index] : offspring->costs[index - parents.count];
        eda->ranking[index] = (ranked_member){cost, index};
    }
    population_rank(eda->ranking, count);
    memset(eda->survivor_keys, 0, eda->key_slots * sizeof *eda->survivor_keys);
    eda->survivors.count = 0;
    for (int32_t rank = 0; rank < count && eda->survivors.count < parents.capacity; rank++) {
        int32_t index = eda->ranking[rank].index;
        solution *member = index < parents.count ? &parents.members[index]
                                                 : &offspring->members[index - parents.count];
        start_from_zero(eda, member);
        if (is_new(eda, key_literal(eda->keys, member))) {
            population_admit(&eda->survivors, member, eda->ranking[rank].cost);
        }
    }
    eda->parents = eda->survivors;
    eda->survivors = parents;
}

/* Step 1. A parent that wins w of the mu tournaments is one sequence of weight w. */
static hmmeda_sequences select_winners(hmm_eda *eda) {
    const population *parents = &eda->parents;
    memset(eda->wins, 0, (size_t)parents->count * sizeof *eda->wins);
    for (int32_t round = 0; round < parents->capacity; round++) {
        int32_t winner = population_tournament(parents, eda->tournament, eda->context->random);
        eda->wins[winner]++;
        eda->winner_lengths[round] = parents->members[winner].length;
    }
    solution packed = {eda->training_symbols, 0};
    size_t count = 0;
    for (int32_t index = 0; index < parents->count; index++) {
        if (eda->wins[index] > 0 && parents->members[index].length > 0) {
            solution_copy(&packed, &parents->members[index]);
            packed.symbols += packed.length;
            eda->training_lengths[count] = packed.length;
            eda->training_weights[count++] = eda->wins[index];
        }
    }
    return (hmmeda_sequences){eda->training_symbols, eda->training_lengths, eda->training_weights,
                              count};
}

/* Steps 2 and 3. */
static hmmeda_status train(hmm_eda *eda, hmmeda_error *error) {
    const double *chosen = eda->context->options;
    hmmeda_sequences winners = select_winners(eda);
    hmmeda_fit_settings settings = {.iterations = (size_t)chosen[ITERATIONS],
                                    .tolerance = chosen[TOLERANCE],
                                    .cancel = eda->context->cancel};
    hmm_randomize(eda->model, eda->context->random);
    hmmeda_status status = winners.count == 0 ? HMMEDA_OK
                                              : hmm_trainer_fit(eda->trainer, eda->model, &winners,
                                                                &settings, NULL, error);
    hmm_sampler_refresh(eda->sampler);
    eda->trained = true;
    return status;
}

/* Step 4. The allowed symbols are the paper's emission mask. */
static int32_t choose_emission(void *state, const int32_t *symbols, int32_t position,
                               const allowed_symbols *allowed) {
    (void)symbols;
    hmm_eda *eda = state;
    rng *random = eda->context->random;
    int32_t hidden = hmm_sampler_next_state(
        eda->sampler, position > 0 ? eda->path[position - 1] : HMM_START, random);
    eda->path[position] = hidden;
    if (position == 0 && eda->fixed_start) {
        return 0;
    }
    return hmm_sampler_emit(eda->sampler, hidden, allowed->list, allowed->count, allowed->mask,
                            eda->context->options[MUTATION], random);
}

/* Lengths are learned as a histogram of the winners', and mutate as symbols do. */
static int32_t draw_length(const hmm_eda *eda) {
    const hmmeda_space *space = eda->context->space;
    rng *random = eda->context->random;
    if (rng_chance(random, eda->context->options[MUTATION])) {
        return space->min_length + rng_below(random, space->max_length - space->min_length + 1);
    }
    return eda->winner_lengths[rng_below(random, eda->parents.capacity)];
}

static hmmeda_status propose(void *state, proposal *proposed, hmmeda_error *error) {
    hmm_eda *eda = state;
    if (generation_complete(&eda->brood)) {
        select_survivors(eda);
        generation_begin(&eda->brood, eda->brood.next_size);
        hmmeda_status status = train(eda, error);
        if (status != HMMEDA_OK) {
            return status;
        }
    }
    if (!eda->trained) {
        hmmeda_status status = generation_seed(&eda->brood, eda->context, proposed);
        start_from_zero(eda, &proposed->candidate);
        return status;
    }
    bool built = builder_build(eda->context->builder, draw_length(eda), choose_emission, eda,
                               &proposed->candidate);
    return built ? generation_issue(&eda->brood, proposed) : HMMEDA_ERROR_INFEASIBLE;
}

static const hmmeda_hmm *model(const void *state) {
    const hmm_eda *eda = state;
    return eda->trained ? eda->model : NULL;
}

static void allocate(hmm_eda *eda, int32_t mu, int32_t lambda) {
    arena *memory = eda->context->memory;
    int32_t width = eda->context->space->max_length;
    int32_t most_offspring = mu > lambda ? mu : lambda;
    eda->brood = generation_create(most_offspring, width, NULL, memory);
    eda->brood.target = mu;
    eda->brood.next_size = lambda;
    eda->parents = population_create(mu, width, memory);
    eda->survivors = population_create(mu, width, memory);
    eda->ranking = ARENA_ARRAY(memory, mu + most_offspring, ranked_member);
    eda->keys = key_maker_create(eda->context->space, memory);
    eda->key_slots = 2 * (size_t)mu;
    eda->survivor_keys = ARENA_ARRAY(memory, eda->key_slots, solution_key);
    eda->winner_lengths = ARENA_ARRAY(memory, mu, int32_t);
    eda->wins = ARENA_ARRAY(memory, mu, int32_t);
    eda->training_symbols = ARENA_ARRAY(memory, mu * width, int32_t);
    eda->training_lengths = ARENA_ARRAY(memory, mu, int32_t);
    eda->training_weights = ARENA_ARRAY(memory, mu, double);
    eda->path = ARENA_ARRAY(memory, width, int32_t);
    eda->trainer = hmm_trainer_create(eda->context->threads);
    eda->sampler = hmm_sampler_create(eda->model, memory);
}

static hmmeda_status create(const algorithm_context *context, void **state, hmmeda_error *error) {
    const hmmeda_space *space = context->space;
    bool subset = space->kind == HMMEDA_SUBSET;
    int32_t states = option_or(context->options[STATES], subset ? 10 : 25);
    int32_t mu = (int32_t)context->options[MU];
    int32_t lambda = (int32_t)context->options[LAMBDA];
    if ((int64_t)states * space->symbols > MAX_EMISSIONS) {
        return FAIL(error, HMMEDA_ERROR_LIMIT,
                    "hmm-eda is limited to %d states x symbols, not %d x %d; use adaptive",
                    MAX_EMISSIONS, states, space->symbols);
    }
    hmmeda_status status =
        population_check_size("hmm-eda", mu + lambda, space->max_length, MAX_LENGTH, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    hmm_eda *eda = *state = ARENA_ARRAY(context->memory, 1, hmm_eda);
    if (eda == NULL) {
        return fail_memory(error);
    }
    eda->context = context;
    eda->tournament = option_or(context->options[TOURNAMENT], subset ? 5 : 4);
    eda->fixed_start = (space->flags & HMMEDA_CYCLIC) != 0 && !space->constrained;
    status = hmmeda_hmm_create((size_t)states, (size_t)space->symbols, 0, &eda->model, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    allocate(eda, mu, lambda);
    return context->memory->failed || eda->trainer == NULL ? fail_memory(error) : HMMEDA_OK;
}

static void destroy(void *state) {
    hmm_eda *eda = state;
    hmm_trainer_free(eda->trainer);
    hmmeda_hmm_free(eda->model);
}

const algorithm hmm_eda_algorithm = {
    .info = {.name = "hmm-eda",
             .summary = "the paper's method: samples an HMM trained on the best solutions",
             .spaces = SERVES_ALL,
             .constraints = true,
             .options = options,
             .option_count = COUNT_OF(options)},
    .create = create,
    .propose = propose,
    .observe = generation_observe,
    .wanted = generation_wanted,
    .model = model,
    .destroy = destroy,
};
