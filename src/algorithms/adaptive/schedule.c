/* Epochs: which kind comes next, how long it lasts, how warm it is and how many chains it keeps.
 * Effort is counted in sweeps, each about as many tries as a solution has neighbours. */
#include <math.h>

#include "algorithms/adaptive/state.h"
#include "support/bounds.h"

/* Descents, of which each is over quickly, get this share of the evaluations first. */
static const double descent_share = 0.15;
/* On plateaus, heat helps less and a sweep takes fewer evaluations, so descents get more turns. */
static const double descent_share_on_plateaus = 0.7;

/* The times that a survey expects to meet any two items together, and the most that it may take. */
static const double pairs_surveyed = 0.125;
static const double survey_share = 0.15;

static const double patience_for_each_position = 3;
static const double patience_lost_to_ties = 0.9;
static const double sweeps_without_drops = 0.5;
static const double most_repeats = 0.96;
static const double first_cooling_sweeps = 200;
static const double cooling_growth = 1.25;
static const double sweeps_for_full_heat = 200;
static const double sweeps_for_each_chain = 10;
static const double culled_by = 0.5;
static const double ordering_heat = 0.5;
static const double choosing_heat = 1.5;
static const double highest_climb_rate = 0.4;
static const double last_heat = 0.002;

static double sweep_of(const hmmeda_space *space) {
    double length = space->max_length;
    double others = space->kind == HMMEDA_PERMUTATION ? length / 2 : space->symbols - 1;
    return greater(length * others, 16);
}

static double tie_rate(const schedule *plan) {
    return (double)plan->ties / ((double)plan->steps + 16);
}

/* As of the epoch's start. */
static double evaluations_left(const adaptive *self) {
    double limit = (double)self->context.budget->limit;
    return limit == 0 ? INFINITY : greater(limit - (double)self->plan.now.first_evaluation, 1);
}

/* A permutation's sweep is so long that a descent costs too much of a usual budget. */
static bool descent_is_due(const adaptive *self, double spent_on_descents) {
    const search_budget *budget = self->context.budget;
    const hmmeda_space *space = self->context.space;
    double horizon =
        budget->limit != 0 ? (double)budget->limit : (double)budget->spent + 20 * sweep_of(space);
    return space->kind != HMMEDA_PERMUTATION && self->without != PART_DESCENTS &&
           spent_on_descents <
               greater(descent_share, descent_share_on_plateaus * tie_rate(&self->plan)) * horizon;
}

static int chains_for(const adaptive *self) {
    if (self->plan.now.descent || walks_are_long(&self->walks) || self->without == PART_CHAINS) {
        return 1;
    }
    double effort = lesser(self->plan.cooling_effort, evaluations_left(self));
    return (int)clamped(effort / sweep_of(self->context.space) / sweeps_for_each_chain, 1,
                        MOST_CHAINS);
}

/* Most of a random solution does harm, so it would shrink to nothing before it had improved. */
static void plan_lengths(adaptive *self) {
    const hmmeda_space *space = self->context.space;
    epoch *now = &self->plan.now;
    int32_t lengths = space->max_length - space->min_length + 1;
    now->start_length = space->min_length +
                        (now->number == 1 ? lengths / 2 : rng_below(self->context.random, lengths));
    double held = lesser(sweeps_without_drops * sweep_of(space), evaluations_left(self) / 8);
    now->drops_from = now->first_evaluation + (uint64_t)held;
}

void schedule_begin(adaptive *self) {
    const hmmeda_space *space = self->context.space;
    schedule *plan = &self->plan;
    uint64_t spent = self->context.budget->spent;
    epoch last = plan->now;
    if (last.number > 0) {
        elite_offer(&self->leaders, &last.best.member, last.best.cost);
    }
    plan->descent_evaluations += last.descent ? (double)(spent - last.first_evaluation) : 0;
    bool descent = descent_is_due(self, plan->descent_evaluations);
    if (!descent) {
        plan->cooling_effort =
            greater(plan->cooling_effort * cooling_growth, first_cooling_sweeps * sweep_of(space));
    }
    /* A fresh start could not catch up in what is left. */
    uint64_t limit = self->context.budget->limit;
    bool too_late = limit != 0 && spent + (spent - last.first_evaluation) / 2 > limit;
    plan->now = (epoch){.number = last.number + 1,
                        .descent = descent,
                        .resumes = last.number == 0 || (last.descent && !descent) || too_late,
                        .first_evaluation = spent,
                        .best = {last.best.member, INFINITY},
                        .best_evaluation = spent};
    plan_lengths(self);
    self->living_count = plan->now.first_chains = chains_for(self);
    for (int index = 0; index < self->living_count; index++) {
        chain *born = self->living[index] = &self->chains[index];
        *born = (chain){.current = born->current, .cost = INFINITY, .stakes = born->stakes};
        if (born->stakes != NULL) {
            stakes_reset(born->stakes, space->max_length);
        }
    }
}

/* A move tries one item, and a random subset many. Where few are chosen of many, a descent first
 * looks for items that work only together, before it fits itself to those that it happens on. */
bool schedule_surveys(const adaptive *self) {
    const hmmeda_space *space = self->context.space;
    const epoch *now = &self->plan.now;
    if (space->kind != HMMEDA_SUBSET || !now->descent || now->resumed ||
        self->without == PART_SURVEYS) {
        return false;
    }
    double items_a_place = space->symbols / greater(now->start_length, 1);
    return now->effort <= lesser(pairs_surveyed * items_a_place * items_a_place,
                                 survey_share * lesser(sweep_of(space), evaluations_left(self)));
}

bool schedule_allows_drops(const adaptive *self) {
    const epoch *now = &self->plan.now;
    return self->context.budget->spent >= now->drops_from ||
           (now->resumes && self->leaders.count > 0);
}

void schedule_note(adaptive *self, const solution *candidate, double cost) {
    epoch *now = &self->plan.now;
    if (cost < now->best.cost) {
        solution_copy(&now->best.member, candidate);
        now->best.cost = cost;
        now->best_evaluation = self->context.budget->spent;
        now->best_effort = now->effort;
    }
}

/* Repeats are free, so they get more patience than evaluations do. */
static bool descent_has_stalled(const adaptive *self) {
    const epoch *now = &self->plan.now;
    const hmmeda_space *space = self->context.space;
    double sweep = sweep_of(space) * (1 - patience_lost_to_ties * tie_rate(&self->plan));
    double patience = greater(greater(sweep, patience_for_each_position * space->max_length),
                              (double)(now->best_evaluation - now->first_evaluation));
    return (double)(self->context.budget->spent - now->best_evaluation) > patience ||
           now->effort - now->best_effort > 8 * patience;
}

static bool descent_keeps_cooling_waiting(const adaptive *self) {
    double evaluations = (double)(self->context.budget->spent - self->plan.now.first_evaluation);
    return evaluations_left(self) - evaluations >
               sweeps_for_each_chain * sweep_of(self->context.space) &&
           !descent_is_due(self, (self->plan.descent_evaluations + evaluations) / 1.5);
}

static void cull_worst_chain(adaptive *self) {
    int worst = 0;
    for (int index = 1; index < self->living_count; index++) {
        if (self->living[index]->cost > self->living[worst]->cost) {
            worst = index;
        }
    }
    self->living[worst] = self->living[--self->living_count];
}

/* `effort` is what the whole epoch is expected to get. */
static void cool(adaptive *self, double progress, double effort) {
    const hmmeda_space *space = self->context.space;
    epoch *now = &self->plan.now;
    if (self->living_count > 1 &&
        self->living_count - 1 >= pow(now->first_chains, 1 - progress / culled_by)) {
        cull_worst_chain(self);
    }
    double sweep = sweep_of(space);
    now->warmth = sqrt(lesser(effort / now->first_chains / sweep / sweeps_for_full_heat, 1));
    double heat = space->kind == HMMEDA_PERMUTATION ? ordering_heat : choosing_heat;
    double first_climb = now->warmth * heat * sqrt(space->max_length + 1.0) / sweep;
    double heat_left = (1 - progress) * (1 - progress) + last_heat;
    self->heat.wanted_climb = first_climb * heat_left;
    self->heat.highest_rate = highest_climb_rate * heat_left;
    /* The fewer climbs there will be, the more each must say. */
    self->heat.gain = lesser(2 / sqrt(10 * first_climb * effort + 1), 0.2);
}

void schedule_advance(adaptive *self) {
    const epoch *now = &self->plan.now;
    if (now->descent) {
        self->heat.wanted_climb = 0;
        if (descent_has_stalled(self) || descent_keeps_cooling_waiting(self)) {
            schedule_begin(self);
        }
        return;
    }
    double evaluations = (double)(self->context.budget->spent - now->first_evaluation);
    double left = evaluations_left(self);
    double length = self->plan.cooling_effort;
    /* Chains that meet only repeats have seen all that is in their reach. */
    if (now->effort >= length || now->repeats > most_repeats) {
        schedule_begin(self);
        return;
    }
    cool(self, lesser(greater(now->effort / length, evaluations / left), 1),
         lesser(length, left * (now->effort + 1) / (evaluations + 1)));
}
