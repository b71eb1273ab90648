/* Population-based incremental learning (Baluja, 1994). The genes are a bit string; a subset is
 * the string's first ones, as in the paper. */
#include "algorithms/generation.h"
#include "algorithms/table.h"
#include "support/error.h"

enum { POPULATION, LEARNING_RATE, MUTATION, MUTATION_SHIFT };

static const hmmeda_option_info options[] = {
    [POPULATION] = {"population", HMMEDA_OPTION_INTEGER, 2, POPULATION_MAX_MEMBERS, NULL, "500",
                    "strings sampled in a generation"},
    [LEARNING_RATE] = {"learning-rate", HMMEDA_OPTION_REAL, 0, 1, NULL, "0.25",
                       "how far the probabilities move toward a generation's best string"},
    [MUTATION] = {"mutation", HMMEDA_OPTION_REAL, 0, 1, NULL, "0.1",
                  "chance that a probability mutates in a generation"},
    [MUTATION_SHIFT] = {"mutation-shift", HMMEDA_OPTION_REAL, 0, 1, NULL, "0.05",
                        "how far a mutation moves it toward a random bit"},
};

typedef struct learner {
    generation brood;
    const algorithm_context *context;
    int32_t bits;
    double *chances; /* of a one, for each bit */
    int32_t *zeros;  /* room for the places of a string's zeros */
} learner;

static void encode(void *state, const solution *candidate, solution *genes) {
    const learner *pbil = state;
    if (pbil->context->space->kind == HMMEDA_CHOICES) {
        solution_copy(genes, candidate);
        return;
    }
    genes->length = pbil->bits;
    memset(genes->symbols, 0, (size_t)pbil->bits * sizeof(int32_t));
    for (int32_t position = 0; position < candidate->length; position++) {
        genes->symbols[candidate->symbols[position]] = 1;
    }
}

/* A string with too few ones is filled at random. */
static void decode_subset(const learner *pbil, const int32_t *string, solution *subset) {
    const hmmeda_space *space = pbil->context->space;
    int32_t ones = 0;
    int32_t zeros = 0;
    for (int32_t item = 0; item < pbil->bits && ones < space->max_length; item++) {
        subset->symbols[ones] = pbil->zeros[zeros] = item;
        ones += string[item];
        zeros += 1 - string[item];
    }
    while (ones < space->min_length) {
        int32_t *drawn = &pbil->zeros[rng_below(pbil->context->random, zeros)];
        subset->symbols[ones++] = *drawn;
        *drawn = pbil->zeros[--zeros];
    }
    subset->length = ones;
}

static void learn(learner *pbil) {
    const double *chosen = pbil->context->options;
    rng *random = pbil->context->random;
    const population *strings = &pbil->brood.offspring;
    const int32_t *best = strings->members[population_best(strings)].symbols;
    for (int32_t bit = 0; bit < pbil->bits; bit++) {
        double *chance = &pbil->chances[bit];
        *chance += chosen[LEARNING_RATE] * (best[bit] - *chance);
        if (rng_chance(random, chosen[MUTATION])) {
            *chance += chosen[MUTATION_SHIFT] * (rng_below(random, 2) - *chance);
        }
    }
    generation_begin(&pbil->brood, strings->capacity);
}

static hmmeda_status propose(void *state, proposal *proposed, hmmeda_error *error) {
    (void)error;
    learner *pbil = state;
    if (generation_complete(&pbil->brood)) {
        learn(pbil);
    }
    solution *genes = generation_nurse(&pbil->brood, pbil->brood.next_ticket);
    genes->length = pbil->bits;
    for (int32_t bit = 0; bit < pbil->bits; bit++) {
        genes->symbols[bit] = rng_chance(pbil->context->random, pbil->chances[bit]);
    }
    if (pbil->context->space->kind == HMMEDA_CHOICES) {
        solution_copy(&proposed->candidate, genes);
    } else {
        decode_subset(pbil, genes->symbols, &proposed->candidate);
    }
    return generation_issue(&pbil->brood, proposed);
}

static hmmeda_status create(const algorithm_context *context, void **state, hmmeda_error *error) {
    const hmmeda_space *space = context->space;
    arena *memory = context->memory;
    bool choices = space->kind == HMMEDA_CHOICES;
    int32_t bits = choices ? space->max_length : space->symbols;
    int32_t size = (int32_t)context->options[POPULATION];
    if (choices && (space->symbols != 2 || space->value_starts[bits] != 2 * bits)) {
        return FAIL(error, HMMEDA_ERROR_UNSUPPORTED,
                    "pbil serves only choices with two values at each position; use adaptive, "
                    "hmm-eda or ga");
    }
    hmmeda_status status = population_check_size("pbil", size, bits, SPACE_MAX_LENGTH, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    learner draft = {generation_create(size, bits, encode, memory), context, bits,
                     ARENA_ARRAY(memory, bits, double), ARENA_ARRAY(memory, bits, int32_t)};
    *state = arena_copy(memory, &draft, 1, sizeof draft);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (int32_t bit = 0; bit < bits; bit++) {
        draft.chances[bit] = 0.5;
    }
    return HMMEDA_OK;
}

const algorithm pbil_algorithm = {
    .info = {.name = "pbil",
             .summary = "learns one probability for each bit or item",
             .spaces = SERVES_SUBSETS | SERVES_CHOICES,
             .options = options,
             .option_count = COUNT_OF(options)},
    .create = create,
    .propose = propose,
    .observe = generation_observe,
    .wanted = generation_wanted,
};
