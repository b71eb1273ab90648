/* Single moves, of which only those that a model expects to be accepted are evaluated. */
#include <math.h>

#include "algorithms/adaptive/state.h"
#include "support/bounds.h"

enum { CONSTRAINED_TRIES = 6, FRUITLESS_DRAWS = 8, RISKY_DRAWS = 48, FIRST_SAMPLES = 16 };

static const float high_boldness = 4;
/* Once walks do the searching, single moves serve mostly to keep the model true. */
static const double screening_share = 0.5;
static const double screening_share_beside_walks = 0.1;
static const double sampled_share = 0.03;
static const double sampled_share_beside_walks = 0.3;
/* A cold chain is in a hurry, and takes the best of several moves rather than the first. */
static const double cold_choices = 12;
static const double cold_below = 0.2;

static bool seems_safe(adaptive *self, const solution *from, const move *change) {
    float safety = hazard_move_safety(&self->risks, from, change);
    return rng_chance(self->context.random, safety * safety);
}

/* By how much the move's forecast, less a random multiple of its margin, exceeds its allowance. */
static double excess_of(adaptive *self, const attempt *made, const move *change, double allowance) {
    forecast guess = surrogate_forecast(&self->models, made->source, &made->parent, change);
    float hope = guess.margin * (made->daring == BOLDNESS_HIGH ? high_boldness : 1) *
                 thermostat_exponential(&self->heat, rng_next(self->context.random));
    return (guess.change - hope) * self->models.unit - allowance;
}

/* Draws until a move is expected to be accepted. If the work runs out, the nearest is taken. */
static bool screen(adaptive *self, attempt *made, double work) {
    rng *random = self->context.random;
    int model = made->daring == BOLDNESS_BLIND ? NO_MODEL : self->models.records[made->source].best;
    double choices = cold_choices * (1 - self->plan.now.warmth / cold_below);
    double nearest = 0;
    int fruitless = 0;
    int risky = 0;
    made->draws = 0;
    while (fruitless < FRUITLESS_DRAWS) {
        move drawn;
        if (!source_draw(self->context.space, made->source, &made->parent, random, &drawn)) {
            fruitless++;
            continue;
        }
        if (self->risks.failures > 0 && risky < RISKY_DRAWS &&
            !seems_safe(self, &made->parent, &drawn)) {
            risky++;
            continue;
        }
        double allowance = thermostat_allowance(&self->heat, random);
        double excess = model == NO_MODEL ? 0 : excess_of(self, made, &drawn, allowance);
        if (made->draws++ == 0 || excess < nearest) {
            nearest = excess;
            made->change = drawn;
            made->allowance = allowance;
        }
        int32_t spent = 2 * prediction_work(&self->models, model, &drawn);
        self->credit -= spent;
        work -= spent;
        if (model == NO_MODEL || work <= 0 || (nearest <= 0 && made->draws > choices)) {
            break;
        }
    }
    return made->draws > 0;
}

static boldness choose_boldness(adaptive *self, int source) {
    rng *random = self->context.random;
    const track_record *record = &self->models.records[source];
    double sampled = walks_are_long(&self->walks) ? sampled_share_beside_walks : sampled_share;
    if (record->samples < FIRST_SAMPLES) {
        /* Many given solutions are evidence enough to go by from the start. */
        sampled = lesser(4.0 * FIRST_SAMPLES / ((double)self->models.given.samples + 1), 1);
    }
    return rng_chance(random, sampled) ? BOLDNESS_BLIND
                                       : (boldness)market_pick(&self->daring, random);
}

bool propose_screened(adaptive *self, attempt *made, solution *candidate) {
    double share = walks_are_long(&self->walks) ? screening_share_beside_walks : screening_share;
    if (made->source == MOVE_DROP && !schedule_allows_drops(self)) {
        return false;
    }
    made->daring = choose_boldness(self, made->source);
    if (self->models.records[made->source].best == NO_MODEL || self->credit <= 0) {
        made->daring = BOLDNESS_BLIND;
    }
    for (int tries = 1; tries <= CONSTRAINED_TRIES; tries++) {
        if (!screen(self, made, self->wage * share / tries)) {
            return false;
        }
        solution_copy(candidate, &made->parent);
        move_apply(&made->change, candidate);
        made->single =
            !self->context.space->constrained || builder_accepts(self->context.builder, candidate);
        if (made->single) {
            return true;
        }
    }
    return builder_repair(self->context.builder, self->context.random, candidate);
}
