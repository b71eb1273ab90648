/* Passes what an evaluation showed to the models, the thermostat and the markets. */
#include <math.h>

#include "algorithms/adaptive/state.h"
#include "support/bounds.h"

enum { GIVEN_TO_FORECAST = 64, FORECAST_ROUNDS = 48 };

static const double largest_gain = 2;
static const double least_explained = 0.1;
static const double cost_of_a_repeat = 0.2;
/* For redrawing a whole solution without harm: on a plateau, that is progress. */
static const double tie_earnings = 0.3;

/* Squared, since small gains are mostly the undoing of small climbs. */
double gain_earnings(const adaptive *self, double gain) {
    double size = self->gains.size > 0 ? lesser(gain / self->gains.size, largest_gain) : 1;
    return size * size;
}

static void pay_sources(adaptive *self, const attempt *made, const observation *observed,
                        double change) {
    bool paid = observed->source == OBSERVED_EVALUATION;
    double earned = 0;
    self->plan.steps += paid;
    self->plan.ties += paid && change == 0;
    if (paid && change < 0) {
        typical_size_add(&self->gains, change);
        earned = gain_earnings(self, -change);
    } else if (paid && change == 0 && made->source >= MOVE_SOURCES &&
               made->source != SOURCE_SLIDE) {
        double changed =
            solution_differences(&made->parent, &observed->candidate) / (double)made->parent.length;
        earned = tie_earnings * changed * changed;
    }
    if (self->without == PART_MARKET) {
        return;
    }
    double spent = paid ? 1 : cost_of_a_repeat;
    /* With draws enough, the screen finds among any source's moves those that mimic the best. */
    market_record(&self->sources, made->source, earned, spent * sqrt(made->draws));
    if (made->source < MOVE_SOURCES) {
        market_record(&self->daring, (int)made->daring, earned, spent);
    }
}

static void teach_models(adaptive *self, const attempt *made, const observation *observed,
                         double change) {
    if (made->single) {
        bool sampled = made->daring == BOLDNESS_BLIND;
        lesson taught = {made->source, &made->parent, &made->change, change, sampled};
        self->credit -= surrogate_learn_move(&self->models, &taught, self->context.random);
    } else if (observed->source == OBSERVED_EVALUATION) {
        self->credit -=
            surrogate_learn_pair(&self->models, &made->parent, &observed->candidate, change, false);
    }
}

static void teach_hazards(adaptive *self, const solution *parent, const observation *observed) {
    if (self->without != PART_HAZARDS) {
        hazard_learn(&self->risks, parent, &observed->candidate, observed->cost < INFINITY);
    }
}

void learn_from_attempt(adaptive *self, const attempt *made, const observation *observed,
                        double change) {
    /* Hazards cost nothing until a candidate fails. */
    if (observed->source != OBSERVED_REPEAT &&
        (self->risks.failures > 0 || !(observed->cost < INFINITY))) {
        teach_hazards(self, made->source == SOURCE_START ? NULL : &made->parent, observed);
    }
    bool accepted = change <= made->allowance;
    if (made->source == SOURCE_WALK) {
        walk_observe(self, made, accepted);
    }
    if (made->source >= TRADED_SOURCES) {
        return;
    }
    teach_models(self, made, observed, change);
    if (made->source < MOVE_SOURCES && made->daring == BOLDNESS_BLIND) {
        typical_size_add(&self->heat.scale, change);
    }
    bool climbed = accepted && change > 0;
    thermostat_record(&self->heat, made->draws, climbed, climbed ? change : 0);
    pay_sources(self, made, observed, change);
}

static double forecast_earnings(adaptive *self, int source, const solution *from) {
    move drawn;
    if (source >= MOVE_SOURCES || self->models.records[source].best == NO_MODEL ||
        !source_draw(self->context.space, source, from, self->context.random, &drawn)) {
        return 0;
    }
    bool gain = surrogate_forecast(&self->models, source, from, &drawn).change < 0;
    double explained = 1 - surrogate_unexplained(&self->models, source);
    return gain && explained > least_explained ? explained : 0;
}

void learn_from_forecasts(adaptive *self, const solution *start) {
    if (self->models.given.samples < GIVEN_TO_FORECAST || self->without == PART_MARKET) {
        return;
    }
    for (int trade = 0; trade < FORECAST_ROUNDS * TRADED_SOURCES; trade++) {
        int source = trade % TRADED_SOURCES;
        if ((self->sources.open >> source & 1) != 0) {
            double earned = forecast_earnings(self, source, start);
            market_record(&self->sources, source, earned, 1);
            market_record(&self->daring, BOLDNESS_LOW, earned, 1);
            market_record(&self->daring, trade % 2 == 0 ? BOLDNESS_HIGH : BOLDNESS_BLIND, 0, 1);
        }
    }
}

void learn_from_outsider(adaptive *self, const observation *observed) {
    teach_hazards(self, NULL, observed);
    if (!(observed->cost < INFINITY)) {
        return;
    }
    scored *last = &self->last_outsider;
    if (last->cost < INFINITY) {
        surrogate_learn_pair(&self->models, &last->member, &observed->candidate,
                             observed->cost - last->cost, true);
    }
    solution_copy(&last->member, &observed->candidate);
    last->cost = observed->cost;
    elite_offer(&self->leaders, &observed->candidate, observed->cost);
}
