/* The paper's genetic algorithm: generational and without elitism, like DEAP's eaSimple.
 *
 * Where symbols cannot repeat at will, the genes are a permutation of tokens, one for each copy of
 * each symbol, and then the number of leading tokens that make the solution. Elsewhere the genes
 * are the solution. */
#include "algorithms/generation.h"
#include "algorithms/rivals/crossover.h"
#include "algorithms/table.h"
#include "space/moves.h"
#include "support/error.h"

enum { POPULATION, TOURNAMENT, CROSSOVER_RATE, MUTATION, GENE_RATE, CROSSOVER, MUTATOR };
enum { PMX, ORDER };
enum { SHUFFLE, INVERSION };

static const hmmeda_option_info options[] = {
    [POPULATION] = {"population", HMMEDA_OPTION_INTEGER, 2, POPULATION_MAX_MEMBERS, NULL, "500",
                    "members of a generation"},
    [TOURNAMENT] = {"tournament", HMMEDA_OPTION_INTEGER, 1, 1000, NULL, NULL,
                    "tournament size; 4, or 5 for subsets"},
    [CROSSOVER_RATE] = {"crossover-rate", HMMEDA_OPTION_REAL, 0, 1, NULL, "0.3",
                        "chance that a pair is crossed"},
    [MUTATION] = {"mutation", HMMEDA_OPTION_REAL, 0, 1, NULL, "0.2",
                  "chance that a member is mutated"},
    [GENE_RATE] = {"gene-rate", HMMEDA_OPTION_REAL, 0, 1, NULL, "0.05",
                   "chance that a mutation swaps or redraws each position"},
    [CROSSOVER] = {"crossover", HMMEDA_OPTION_CHOICE, 0, 0, "pmx|order", "pmx",
                   "for permutations, subsets and distinct sequences; the rest use two cuts"},
    [MUTATOR] = {"mutator", HMMEDA_OPTION_CHOICE, 0, 0, "shuffle|inversion", "shuffle",
                 "for the same spaces; the rest redraw positions"},
};

typedef struct genetic {
    generation brood;
    const algorithm_context *context;
    int32_t tournament;
    population parents;
    population pair;      /* the two children being made */
    uint64_t bred_end;    /* tickets below this have their genes waiting */
    int32_t tokens;       /* 0 if the genes are the solution */
    int32_t *symbol_of;   /* for each token */
    int32_t *first_token; /* for each symbol */
    int32_t *scratch;
} genetic;

static void encode(void *state, const solution *candidate, solution *genes) {
    genetic *ga = state;
    if (ga->tokens == 0) {
        solution_copy(genes, candidate);
        return;
    }
    int32_t symbols = ga->context->space->symbols;
    int32_t *used = memset(ga->scratch, 0, (size_t)symbols * sizeof *used);
    int32_t filled = 0;
    for (; filled < candidate->length; filled++) {
        int32_t symbol = candidate->symbols[filled];
        genes->symbols[filled] = ga->first_token[symbol] + used[symbol]++;
    }
    for (int32_t symbol = 0; filled < ga->tokens; symbol++) {
        if (used[symbol] == 0) {
            genes->symbols[filled++] = symbol;
        }
    }
    rng_shuffle(ga->context->random, genes->symbols + candidate->length,
                (size_t)(ga->tokens - candidate->length));
    genes->symbols[ga->tokens] = candidate->length;
    genes->length = ga->tokens + 1;
}

static void decode(const genetic *ga, const solution *genes, solution *candidate) {
    if (ga->tokens == 0) {
        solution_copy(candidate, genes);
        return;
    }
    candidate->length = genes->symbols[ga->tokens];
    for (int32_t position = 0; position < candidate->length; position++) {
        candidate->symbols[position] = ga->symbol_of[genes->symbols[position]];
    }
}

static void cross(genetic *ga, solution *pair) {
    rng *random = ga->context->random;
    if (ga->tokens == 0) {
        cross_two_points(&pair[0], &pair[1], random);
    } else {
        (ga->context->options[CROSSOVER] == PMX ? cross_partially_matched : cross_ordered)(
            pair[0].symbols, pair[1].symbols, ga->tokens, ga->scratch, random);
    }
}

static int32_t draw_other(rng *random, int32_t bound, int32_t excluded) {
    return (excluded + 1 + rng_below(random, bound - 1)) % bound;
}

static void apply_random_move(const genetic *ga, move_kind kind, solution *genes) {
    move drawn;
    if (move_draw(ga->context->space, kind, genes, ga->context->random, &drawn)) {
        move_apply(&drawn, genes);
    }
}

static void mutate_tokens(const genetic *ga, int32_t *tokens) {
    rng *random = ga->context->random;
    if (ga->context->options[MUTATOR] == INVERSION) {
        apply_random_move(ga, MOVE_REVERSE, &(solution){tokens, ga->tokens});
        return;
    }
    double rate = ga->context->options[GENE_RATE];
    for (int32_t place = 0; place < ga->tokens; place++) {
        if (rng_chance(random, rate)) {
            int32_t partner = draw_other(random, ga->tokens, place);
            int32_t token = tokens[place];
            tokens[place] = tokens[partner];
            tokens[partner] = token;
        }
    }
}

static void mutate_symbols(const genetic *ga, solution *genes) {
    rng *random = ga->context->random;
    double rate = ga->context->options[GENE_RATE];
    for (int32_t position = 0; position < genes->length; position++) {
        if (rng_chance(random, rate)) {
            int32_t symbols = space_symbols_at(ga->context->space, position);
            genes->symbols[position] = draw_other(random, symbols, genes->symbols[position]);
        }
    }
}

/* Where the length is free, half the mutations also change it by one. */
static void mutate(const genetic *ga, solution *genes) {
    const hmmeda_space *space = ga->context->space;
    rng *random = ga->context->random;
    int32_t growth = 0;
    if (space->min_length < space->max_length && rng_chance(random, 0.5)) {
        growth = rng_chance(random, 0.5) ? 1 : -1;
    }
    if (ga->tokens == 0) {
        mutate_symbols(ga, genes);
        if (growth != 0) {
            apply_random_move(ga, growth > 0 ? MOVE_ADD : MOVE_DROP, genes);
        }
        return;
    }
    mutate_tokens(ga, genes->symbols);
    int32_t length = genes->symbols[ga->tokens] + growth;
    if (length >= space->min_length && length <= space->max_length) {
        genes->symbols[ga->tokens] = length;
    }
}

/* Makes a generation's children. Those that an operator touched wait to be proposed; the others
 * keep their parent's cost, and join the offspring if `keep_copies`. */
static void breed(genetic *ga, bool keep_copies) {
    const double *chosen = ga->context->options;
    rng *random = ga->context->random;
    int32_t size = ga->parents.capacity;
    ga->bred_end = ga->brood.next_ticket;
    for (int32_t made = 0; made < size; made += 2) {
        int32_t children = made + 1 < size ? 2 : 1;
        for (int32_t child = 0; child < children; child++) {
            int32_t winner = population_tournament(&ga->parents, ga->tournament, random);
            population_put(&ga->pair, child, &ga->parents.members[winner],
                           ga->parents.costs[winner]);
        }
        bool crossed = children == 2 && rng_chance(random, chosen[CROSSOVER_RATE]);
        if (crossed) {
            cross(ga, ga->pair.members);
        }
        for (int32_t child = 0; child < children; child++) {
            solution *genes = &ga->pair.members[child];
            bool mutated = rng_chance(random, chosen[MUTATION]);
            if (mutated) {
                mutate(ga, genes);
            }
            bool last_chance = made + child + 1 == size && ga->bred_end == ga->brood.next_ticket;
            if (crossed || mutated || last_chance) {
                solution_copy(generation_nurse(&ga->brood, ga->bred_end++), genes);
            } else if (keep_copies) {
                population_admit(&ga->brood.offspring, genes, ga->pair.costs[child]);
            }
        }
    }
}

static void advance(genetic *ga) {
    population retired = ga->parents;
    ga->parents = ga->brood.offspring;
    ga->brood.offspring = retired;
    generation_begin(&ga->brood, retired.capacity);
    breed(ga, true);
}

static hmmeda_status propose(void *state, proposal *proposed, hmmeda_error *error) {
    (void)error;
    genetic *ga = state;
    const algorithm_context *context = ga->context;
    if (generation_complete(&ga->brood)) {
        advance(ga);
    }
    if (ga->parents.count == 0) {
        return generation_seed(&ga->brood, context, proposed);
    }
    if (ga->brood.next_ticket == ga->bred_end) {
        breed(ga, false);
    }
    solution *genes = generation_nurse(&ga->brood, ga->brood.next_ticket);
    decode(ga, genes, &proposed->candidate);
    if (!builder_accepts(context->builder, &proposed->candidate)) {
        if (!builder_repair(context->builder, context->random, &proposed->candidate)) {
            ga->brood.next_ticket++;
            return HMMEDA_ERROR_INFEASIBLE;
        }
        encode(ga, &proposed->candidate, genes);
    }
    return generation_issue(&ga->brood, proposed);
}

/* Breeding at once lets `wanted` tell how many children need evaluating. */
static void observe(void *state, const observation *observed) {
    genetic *ga = state;
    generation_observe(state, observed);
    if (observed->source != OBSERVED_OUTSIDER && ga->brood.pending == 0 &&
        generation_complete(&ga->brood)) {
        advance(ga);
    }
}

static void list_tokens(genetic *ga) {
    const hmmeda_space *space = ga->context->space;
    for (int32_t symbol = 0, token = 0; token < ga->tokens; symbol++) {
        ga->first_token[symbol] = token;
        for (int32_t copy = space_copies(space, symbol); copy > 0; copy--) {
            ga->symbol_of[token++] = symbol;
        }
    }
}

static hmmeda_status create(const algorithm_context *context, void **state, hmmeda_error *error) {
    const hmmeda_space *space = context->space;
    arena *memory = context->memory;
    int32_t size = (int32_t)context->options[POPULATION];
    int32_t tokens = space->kind == HMMEDA_PERMUTATION ? space->max_length
                     : space_is_distinct(space)        ? space->symbols
                                                       : 0;
    if (tokens == 0 &&
        (context->options[CROSSOVER] != PMX || context->options[MUTATOR] != SHUFFLE)) {
        return FAIL(error, HMMEDA_ERROR_OPTION,
                    "crossover and mutator are for permutations, subsets and distinct sequences");
    }
    int32_t width = tokens > 0 ? tokens : space->max_length;
    hmmeda_status status = population_check_size("ga", size, width, SPACE_MAX_LENGTH, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    genetic draft = {
        .brood = generation_create(size, width + 1, encode, memory),
        .context = context,
        .tournament = option_or(context->options[TOURNAMENT], space->kind == HMMEDA_SUBSET ? 5 : 4),
        .parents = population_create(size, width + 1, memory),
        .pair = population_create(2, width + 1, memory),
        .tokens = tokens,
        .symbol_of = ARENA_ARRAY(memory, tokens, int32_t),
        .first_token = ARENA_ARRAY(memory, tokens, int32_t),
        .scratch = ARENA_ARRAY(memory, 3 * tokens, int32_t)};
    *state = arena_copy(memory, &draft, 1, sizeof draft);
    if (memory->failed) {
        return fail_memory(error);
    }
    list_tokens(*state);
    return HMMEDA_OK;
}

const algorithm ga_algorithm = {
    .info = {.name = "ga",
             .summary = "a generational genetic algorithm, with the paper's settings",
             .spaces = SERVES_ALL,
             .constraints = true,
             .options = options,
             .option_count = COUNT_OF(options)},
    .create = create,
    .propose = propose,
    .observe = observe,
    .wanted = generation_wanted,
};
