/* The default algorithm: annealed chains that learn which moves pay and what they will cost. */
#include <float.h>
#include <math.h>

#include "algorithms/adaptive/state.h"
#include "algorithms/table.h"
#include "support/bounds.h"
#include "support/error.h"

enum {
    DEFAULT_BATCH = 8,
    PROPOSALS_BETWEEN_PLANS = 8,
    SOURCE_TRIES = 8,
    FRUITLESS_STARTS = 64,
    SAVED_WAGES = 16
};

static const double base_wage = 1100;
static const double wage_for_each_position = 16;
static const double repeat_memory = 1000;
static const double retested_share = 0.15;

static const hmmeda_option_info options[] = {
    {.name = "without",
     .type = HMMEDA_OPTION_CHOICE,
     .choices = "nothing|hmm|models|bilinear|walks|market|merges|stakes|hazards|descents|surveys|"
                "chains",
     .fallback = "nothing",
     .help = "Turns one part off, to measure what it earns"},
};

static void allocate_parts(adaptive *self, uint32_t sources) {
    const hmmeda_space *space = self->context.space;
    arena *memory = self->context.memory;
    size_t length = (size_t)space->max_length;
    for (int index = 0; index < MOST_CHAINS; index++) {
        self->chains[index].current = solution_create(space, memory);
        if ((sources >> SOURCE_LOOSE & 1) != 0) {
            self->chains[index].stakes = ARENA_ARRAY(memory, length, stake);
        }
    }
    self->plan.now.best.member = solution_create(space, memory);
    self->last_outsider = (scored){solution_create(space, memory), INFINITY};
    self->walks = (walker){.aside = solution_create(space, memory),
                           .lowest = solution_create(space, memory),
                           .length = 2};
    self->scouting.at = solution_create(space, memory);
    self->draft = (draft){.kept = solution_create(space, memory),
                          .freed = ARENA_ARRAY(memory, length, uint8_t),
                          .reserved = ARENA_ARRAY(memory, (size_t)space->symbols, uint8_t),
                          .open = ARENA_ARRAY(memory, (size_t)space->symbols, uint8_t),
                          .reach = 0.01F};
    attempts_init(&self->attempts, &self->context);
    elite_init(&self->leaders, space, memory);
    hazard_init(&self->risks, space, memory);
    uint32_t models = self->without == PART_MODELS     ? 0
                      : self->without == PART_BILINEAR ? ~(1U << MODEL_BILINEAR)
                                                       : UINT32_MAX;
    surrogate_init(&self->models, space, models, self->context.random, memory);
}

static hmmeda_status create(const algorithm_context *context, void **state, hmmeda_error *error) {
    const hmmeda_space *space = context->space;
    adaptive *self = ARENA_ARRAY(context->memory, 1, adaptive);
    if (self == NULL) {
        return fail_memory(error);
    }
    *state = self;
    self->context = *context;
    self->without = (part)context->options[0];
    self->wage = base_wage + wage_for_each_position * space->max_length;
    self->savings = self->wage * (double)(2 * context->batch + SAVED_WAGES);
    uint32_t sources = sources_for(space);
    if (self->without == PART_STAKES) {
        sources &= ~(1U << SOURCE_LOOSE);
    }
    allocate_parts(self, sources);
    if (context->memory->failed) {
        return fail_memory(error);
    }
    thermostat_init(&self->heat);
    market_open(&self->sources, sources);
    market_open(&self->daring, (1U << BOLDNESS_LEVELS) - 1);
    schedule_begin(self);
    return guide_fits(space) && self->without != PART_HMM
               ? guide_init(&self->hmm, &self->risks, context->memory, error)
               : HMMEDA_OK;
}

static void destroy(void *state) {
    guide_free(&((adaptive *)state)->hmm);
}

static const hmmeda_hmm *model(const void *state) {
    const guide *hmm = &((const adaptive *)state)->hmm;
    return hmm->trained ? hmm->model : NULL;
}

static hmmeda_status plan(adaptive *self, hmmeda_error *error) {
    scout_plan(self);
    if (!self->scouting.active) {
        schedule_advance(self);
    }
    return guide_refresh(&self->hmm, &self->leaders, &self->risks, self->context.budget->spent,
                         self->context.random, error);
}

/* A chain that finds no feasible start of its own takes a leader's. */
static chain *next_chain(adaptive *self) {
    int turn = (int)(self->attempts.issued % (uint64_t)self->living_count);
    chain *next = self->living[turn];
    next->starts += next->cost == INFINITY;
    if (next->cost == INFINITY && self->leaders.count > 0 &&
        (self->plan.now.resumes || next->starts > FRUITLESS_STARTS)) {
        const scored *origin = &self->leaders.ranked[turn % self->leaders.count];
        chain_follow(next, &origin->member, origin->cost);
        self->plan.now.resumed = true;
        if (self->sources.trades == 0) {
            learn_from_forecasts(self, &next->current);
        }
    }
    return next;
}

static bool propose_from_chain(adaptive *self, attempt *made, solution *candidate) {
    rng *random = self->context.random;
    if (self->context.noisy && rng_chance(random, retested_share)) {
        made->source = SOURCE_RETEST;
        solution_copy(candidate, &made->parent);
        return true;
    }
    if (propose_walk(self, made, candidate) || propose_merged(self, made, candidate)) {
        return true;
    }
    for (int tries = 0; self->sources.open != 0 && tries < SOURCE_TRIES; tries++) {
        made->source = market_pick(&self->sources, random);
        made->single = false;
        if (made->source < MOVE_SOURCES ? propose_screened(self, made, candidate)
                                        : propose_redrawn(self, made, candidate)) {
            return true;
        }
        market_record(&self->sources, made->source, 0, 0.2);
    }
    return false;
}

static hmmeda_status propose(void *state, proposal *proposed, hmmeda_error *error) {
    adaptive *self = state;
    if (self->attempts.issued % PROPOSALS_BETWEEN_PLANS == 0) {
        hmmeda_status status = plan(self, error);
        if (status != HMMEDA_OK) {
            return status;
        }
    }
    self->plan.now.effort++;
    attempt *made = attempts_open(&self->attempts, next_chain(self), self->plan.now.number);
    proposed->ticket = made->ticket;
    if (self->scouting.active) {
        propose_scouting(self, made, &proposed->candidate);
    } else if (made->parent_cost == INFINITY || schedule_surveys(self) ||
               !propose_from_chain(self, made, &proposed->candidate)) {
        made->source = SOURCE_START;
        made->single = false;
        made->allowance = 0;
        if (!propose_start(self, made->from, &proposed->candidate)) {
            attempts_close(&self->attempts, made->ticket);
            return HMMEDA_ERROR_INFEASIBLE;
        }
    }
    return HMMEDA_OK;
}

/* Zero for a difference that rounding alone could cause; infinite where there is no cost. */
static double cost_change(double from, double to) {
    double change = to - from;
    if (isnan(change)) {
        return INFINITY;
    }
    return fabs(change) <= 16 * DBL_EPSILON * fabs(from) && isfinite(from) ? 0 : change;
}

static void settle_credit(adaptive *self, const observation *observed) {
    double income = observed->source == OBSERVED_EVALUATION || observed->source == OBSERVED_OUTSIDER
                        ? self->wage
                        : -100.0 - observed->candidate.length;
    self->credit = clamped(self->credit + income, -self->savings, self->savings);
}

static void observe_outsider(adaptive *self, const observation *observed) {
    learn_from_outsider(self, observed);
    chain *first = self->living[0];
    if (first->cost < INFINITY && observed->cost < self->plan.now.best.cost) {
        chain_follow(first, &observed->candidate, observed->cost);
    }
}

static void observe(void *state, const observation *observed) {
    adaptive *self = state;
    settle_credit(self, observed);
    double *repeats = &self->plan.now.repeats;
    *repeats += ((observed->source == OBSERVED_REPEAT) - *repeats) / repeat_memory;
    const attempt *made = observed->source == OBSERVED_OUTSIDER
                              ? NULL
                              : attempts_close(&self->attempts, observed->ticket);
    if (made == NULL) {
        observe_outsider(self, observed);
    } else if (made->source == SOURCE_SCOUT) {
        scout_observe(self, made, observed->cost);
    } else {
        double change = cost_change(made->parent_cost, observed->cost);
        learn_from_attempt(self, made, observed, change);
        if (made->epoch != self->plan.now.number) {
            return;
        }
        chain_observe(self, made, observed, change);
    }
    schedule_note(self, &observed->candidate, observed->cost);
}

const algorithm adaptive_algorithm = {
    .info = {.name = "adaptive",
             .summary = "Annealed chains that learn which moves pay and what they will cost",
             .spaces = SERVES_ALL,
             .constraints = true,
             .options = options,
             .option_count = COUNT_OF(options)},
    .default_batch = DEFAULT_BATCH,
    .create = create,
    .propose = propose,
    .observe = observe,
    .model = model,
    .destroy = destroy,
};
