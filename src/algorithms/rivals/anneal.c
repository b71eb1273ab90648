/* Simulated annealing. A sample of moves from the first solution sets the scale of the costs; the
 * temperature then falls geometrically over the budget. */
#include "algorithms/population.h"
#include "algorithms/table.h"
#include "space/moves.h"
#include "support/error.h"

enum { SAMPLED_MOVES = 100, MOVE_TRIES = 32, FIRST_CYCLE_PER_SYMBOL = 1000 };
enum { MOVE, FIRST_TEMPERATURE, LAST_TEMPERATURE };
enum { TICKET_RANDOM, TICKET_MOVE };

/* After `mixed`, the choices follow move_kind. */
static const hmmeda_option_info options[] = {
    [MOVE] = {"move", HMMEDA_OPTION_CHOICE, 0, 0, "mixed|swap|reverse|insert|shift|change", "mixed",
              "how a solution changes; mixed draws among all the moves that fit the space"},
    [FIRST_TEMPERATURE] = {"first-temperature", HMMEDA_OPTION_REAL, 1e-9, 1e9, NULL, "0.3",
                           "at the start, as a share of a random move's mean effect"},
    [LAST_TEMPERATURE] = {"last-temperature", HMMEDA_OPTION_REAL, 1e-9, 1e9, NULL, "0.02",
                          "at the end of the budget, on the same scale"},
};

typedef struct annealer {
    const algorithm_context *context;
    move_kind kinds[2 * MOVE_KINDS]; /* drawn uniformly */
    int32_t kind_count;
    population current; /* one member, once any cost is known */
    population best_sampled;
    int32_t sampled;
    double scale;  /* half the mean effect of the sampled moves; halves cannot overflow */
    bool cooling;  /* the sample is complete */
    double warmth; /* a factor that rises while proposals are free repeats */
} annealer;

static bool is_current(const annealer *chain, const solution *candidate) {
    const solution *current = chain->current.members;
    return candidate->length == current->length &&
           memcmp(candidate->symbols, current->symbols, current->length * sizeof(int32_t)) == 0;
}

static bool try_move(annealer *chain, solution *candidate) {
    const algorithm_context *context = chain->context;
    move_kind kind = chain->kinds[rng_below(context->random, chain->kind_count)];
    move drawn;
    if (!move_draw(context->space, kind, chain->current.members, context->random, &drawn)) {
        return false;
    }
    solution_copy(candidate, chain->current.members);
    move_apply(&drawn, candidate);
    return builder_repair(context->builder, context->random, candidate) &&
           !is_current(chain, candidate);
}

static hmmeda_status propose(void *state, proposal *proposed, hmmeda_error *error) {
    (void)error;
    annealer *chain = state;
    bool can_move = chain->current.count > 0 && chain->kind_count > 0;
    for (int tries = 0; can_move && tries < MOVE_TRIES; tries++) {
        if (try_move(chain, &proposed->candidate)) {
            proposed->ticket = TICKET_MOVE;
            return HMMEDA_OK;
        }
    }
    proposed->ticket = TICKET_RANDOM;
    return propose_random(chain->context, proposed);
}

/* From 0 to 1. Without a budget, it cools in cycles that double in length. */
static double progress(const annealer *chain) {
    const search_budget *budget = chain->context->budget;
    if (budget->limit > 0) {
        return fmin(1, (double)budget->spent / (double)budget->limit);
    }
    double first_cycle = (double)FIRST_CYCLE_PER_SYMBOL * chain->context->space->max_length;
    int cycle = 0;
    return 2 * frexp(1 + (double)budget->spent / first_cycle, &cycle) - 1;
}

static bool accepts(annealer *chain, double half_rise) {
    const double *chosen = chain->context->options;
    double ratio = chosen[LAST_TEMPERATURE] / chosen[FIRST_TEMPERATURE];
    double temperature = chosen[FIRST_TEMPERATURE] * pow(ratio, progress(chain)) * chain->warmth;
    return rng_chance(chain->context->random, exp(-half_rise / chain->scale / temperature));
}

/* The chain only drifts among equals until the sample is complete, which on a plateau takes until
 * some move has an effect. A small budget spends a tenth on it. */
static void sample_move(annealer *chain, const solution *candidate, double cost, double half_rise) {
    uint64_t limit = chain->context->budget->limit;
    uint64_t needed = limit > 0 && limit / 10 < SAMPLED_MOVES ? limit / 10 : SAMPLED_MOVES;
    chain->sampled += chain->sampled < SAMPLED_MOVES;
    chain->scale += (fabs(half_rise) - chain->scale) / chain->sampled;
    chain->cooling = (uint64_t)chain->sampled >= needed && chain->scale > 0;
    population_admit(&chain->best_sampled, candidate, cost);
    if (chain->cooling) {
        population_admit(&chain->current, chain->best_sampled.members, *chain->best_sampled.costs);
    } else if (half_rise == 0) {
        population_put(&chain->current, 0, candidate, cost);
    }
}

static void observe(void *state, const observation *observed) {
    annealer *chain = state;
    const solution *candidate = &observed->candidate;
    double cost = observed_cost(observed);
    if (observed->source == OBSERVED_OUTSIDER || observed->ticket == TICKET_RANDOM) {
        population_admit(&chain->current, candidate, cost);
        return;
    }
    chain->warmth = observed->source == OBSERVED_REPEAT ? fmin(1e3, 1.002 * chain->warmth)
                                                        : fmax(1, 0.95 * chain->warmth);
    double half_rise = cost / 2 - *chain->current.costs / 2;
    if (!chain->cooling && isfinite(half_rise)) {
        sample_move(chain, candidate, cost, half_rise);
    } else if (cost <= *chain->current.costs ||
               (isfinite(half_rise) && accepts(chain, half_rise))) {
        population_put(&chain->current, 0, candidate, cost);
    }
}

/* Lengths change wherever they can. In a mixture, half the moves of a sequence change a symbol. */
static void list_kinds(annealer *chain, move_kind chosen) {
    const hmmeda_space *space = chain->context->space;
    for (move_kind kind = 0; kind < MOVE_KINDS; kind++) {
        bool wanted = chosen == MOVE_KINDS || kind == chosen || kind >= MOVE_ADD;
        int32_t weight = kind == MOVE_CHANGE && chain->kind_count > 0 ? chain->kind_count : 1;
        for (; wanted && move_fits(space, kind) && weight > 0; weight--) {
            chain->kinds[chain->kind_count++] = kind;
        }
    }
}

static hmmeda_status create(const algorithm_context *context, void **state, hmmeda_error *error) {
    const hmmeda_space *space = context->space;
    int choice = (int)context->options[MOVE];
    move_kind chosen = choice == 0 ? MOVE_KINDS : (move_kind)(choice - 1);
    if (space->kind == HMMEDA_PERMUTATION && chosen == MOVE_CHANGE) {
        return FAIL(error, HMMEDA_ERROR_OPTION,
                    "the move change does not fit a permutation; use swap, reverse, insert, shift "
                    "or mixed");
    }
    if ((space->kind == HMMEDA_SUBSET || space->kind == HMMEDA_CHOICES) && chosen < MOVE_CHANGE) {
        return FAIL(error, HMMEDA_ERROR_OPTION,
                    "a %s space has no order for that move to change; use change or mixed",
                    space_kind_name(space->kind));
    }
    annealer chain = {.context = context,
                      .current = population_create(1, space->max_length, context->memory),
                      .best_sampled = population_create(1, space->max_length, context->memory),
                      .warmth = 1};
    list_kinds(&chain, chosen);
    *state = arena_copy(context->memory, &chain, 1, sizeof chain);
    return context->memory->failed ? fail_memory(error) : HMMEDA_OK;
}

const algorithm anneal_algorithm = {
    .info = {.name = "anneal",
             .summary = "simulated annealing, one move at a time",
             .spaces = SERVES_ALL,
             .constraints = true,
             .options = options,
             .option_count = COUNT_OF(options)},
    .default_batch = 1,
    .create = create,
    .propose = propose,
    .observe = observe,
};
