/* Where swaps are the gentlest move, what matters is which item is where. The bilinear model can
 * learn such costs exactly, but only from all over the space, so it gets one random walk. */
#include <math.h>

#include "algorithms/adaptive/state.h"

enum { SAMPLES_TO_JUDGE = 16 };

static const double gentler_by = 0.7;
/* In swaps for each pair of positions. */
static const double affordable_rounds = 8;
static const double fruitless_rounds = 4;
static const double most_rounds = 7;
static const double learned_below = 0.01;
static const double learning_below = 0.6;

static double in_rounds(const adaptive *self, uint64_t evaluations) {
    double length = self->context.space->max_length;
    return (double)evaluations / (length * length);
}

static bool swaps_are_gentlest(const surrogate *models) {
    float swaps = models->records[MOVE_SWAP].sample_size;
    for (move_kind kind = MOVE_SWAP; kind <= MOVE_SHIFT; kind++) {
        const track_record *other = &models->records[kind];
        if (other->samples < SAMPLES_TO_JUDGE ||
            (kind != MOVE_SWAP && swaps > gentler_by * other->sample_size)) {
            return false;
        }
    }
    return true;
}

static bool worth_starting(const adaptive *self) {
    const search_budget *budget = self->context.budget;
    if (!surrogate_follows(&self->models, MODEL_BILINEAR, MOVE_SWAP) || self->scouting.steps > 0 ||
        self->context.space->constrained || self->context.noisy || self->risks.failures > 0) {
        return false;
    }
    double spent = in_rounds(self, budget->spent);
    bool affordable =
        budget->limit == 0 ? spent > 2 : in_rounds(self, budget->limit) - spent > affordable_rounds;
    return affordable && self->plan.now.best.cost < INFINITY && swaps_are_gentlest(&self->models);
}

static bool worth_going_on(const adaptive *self) {
    double rounds = in_rounds(self, self->scouting.steps);
    double unexplained = surrogate_unexplained(&self->models, MOVE_SWAP);
    return rounds < 1 || (unexplained > learned_below &&
                          rounds < (unexplained < learning_below ? most_rounds : fruitless_rounds));
}

void scout_plan(adaptive *self) {
    scout *walk = &self->scouting;
    if (!walk->active && worth_starting(self)) {
        walk->active = true;
        solution_copy(&walk->at, &self->plan.now.best.member);
    } else if (walk->active && !worth_going_on(self)) {
        walk->active = false;
        bool learned = surrogate_unexplained(&self->models, MOVE_SWAP) < learning_below;
        self->walks.length = learned ? walk->at.length : self->walks.length;
        self->walks.next_evaluation = 0;
        schedule_begin(self);
    }
}

/* Each candidate follows the one before, whose cost is known by the time that its own is. */
void propose_scouting(adaptive *self, attempt *made, solution *candidate) {
    scout *walk = &self->scouting;
    made->source = SOURCE_SCOUT;
    made->version = ++walk->steps;
    solution_copy(&made->parent, &walk->at);
    move_draw(self->context.space, MOVE_SWAP, &walk->at, self->context.random, &made->change);
    move_apply(&made->change, &walk->at);
    solution_copy(candidate, &walk->at);
}

void scout_observe(adaptive *self, const attempt *made, double cost) {
    scout *walk = &self->scouting;
    if (walk->observed_step > 0 && walk->observed_step + 1 == made->version) {
        lesson taught = {MOVE_SWAP, &made->parent, &made->change, cost - walk->observed_cost, true};
        surrogate_learn_move(&self->models, &taught, self->context.random);
    }
    walk->observed_step = made->version;
    walk->observed_cost = cost;
}
