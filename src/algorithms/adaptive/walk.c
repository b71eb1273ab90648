/* Surrogate transitions: a chain takes many Metropolis steps on a model alone, and one evaluation
 * then accepts or refuses them all, by how wrong the model was. */
#include <math.h>

#include "algorithms/adaptive/state.h"
#include "support/bounds.h"

enum {
    DRAWS_IN_A_STRETCH = 64,
    SHORTEST_WALK = 2,
    LONG_WALK = 8,
    LONGEST_WALK = 100000,
    LONGEST_REST = 512,
    WAGES_FOR_A_WALK = 4
};

static const double most_unexplained = 0.5;
static const double walk_growth = 1.25;

typedef struct walk {
    int model;
    solution *at;
    double change;
    double record; /* the change below which the epoch has seen nothing */
    bool beat_record;
    float tie; /* any smaller change is the model's noise */
    int32_t steps;
} walk;

typedef struct running_sum {
    const linear_model *model;
    float sum;
} running_sum;

bool walks_are_long(const walker *walks) {
    return walks->length > LONG_WALK;
}

static inline void add_weight(void *context, int32_t row, int32_t column, float sign) {
    running_sum *running = context;
    const linear_model *model = running->model;
    running->sum += sign * model->weights[feature_cell(&model->table, row, column)];
}

static float predict(const surrogate *models, const walk *path, const move *change) {
    if (path->model == MODEL_BILINEAR) {
        return bilinear_predict(&models->bilinear, path->at->symbols, change->first, change->last);
    }
    running_sum running = {&models->linear[path->model], 0};
    visit_features((family)path->model,
                   (feature_visit){models->space, path->at, add_weight, &running}, change);
    return running.sum;
}

static bool take_step(adaptive *self, solution *at, const move *change) {
    self->credit -= 20 + at->length / 16.0;
    if (self->risks.failures > 0 &&
        !rng_chance(self->context.random, hazard_move_safety(&self->risks, at, change))) {
        return false;
    }
    if (!self->context.space->constrained) {
        move_apply(change, at);
        return true;
    }
    solution *aside = &self->walks.aside;
    solution_copy(aside, at);
    move_apply(change, aside);
    self->credit -= 2 * at->length;
    if (!builder_accepts(self->context.builder, aside)) {
        return false;
    }
    solution_copy(at, aside);
    return true;
}

static void note_lowest(adaptive *self, walk *path) {
    if (path->change < path->record - path->tie) {
        solution_copy(&self->walks.lowest, path->at);
        path->record = path->change;
        path->beat_record = true;
    }
}

static void walk_stretch(adaptive *self, walk *path, int source) {
    rng *random = self->context.random;
    double unit = self->models.unit;
    float temperature = (float)lesser(self->heat.temperature / unit, 1e30);
    double credit = self->credit;
    double earned = 0;
    double height = 0;
    int32_t work = 0;
    int draws = 0;
    int climbs = 0;
    for (; draws < DRAWS_IN_A_STRETCH && path->steps < self->walks.length; draws++) {
        move drawn;
        if (!source_draw(self->context.space, source, path->at, random, &drawn)) {
            work += 4;
            continue;
        }
        float change = predict(&self->models, path, &drawn);
        work += prediction_work(&self->models, path->model, &drawn);
        if (change <= temperature * thermostat_exponential(&self->heat, rng_next(random)) &&
            take_step(self, path->at, &drawn)) {
            path->change += change;
            path->steps++;
            note_lowest(self, path);
            climbs += change > path->tie;
            height += greater(change, 0);
            earned += change < 0 ? gain_earnings(self, -change * unit) : 0;
        }
    }
    self->credit -= work;
    self->plan.now.effort += draws;
    thermostat_record(&self->heat, draws, climbs, height * unit);
    market_record(&self->walks.sources, source, earned, credit - self->credit);
}

static bool walk_is_due(const adaptive *self, const chain *from) {
    int leader = self->sources.leader;
    return !from->walking && self->credit > WAGES_FOR_A_WALK * self->wage &&
           self->context.budget->spent >= self->walks.next_evaluation && leader < MOVE_SOURCES &&
           self->models.records[leader].samples > LONG_WALK &&
           surrogate_unexplained(&self->models, leader) < most_unexplained &&
           self->without != PART_WALKS;
}

static void open_sources_of(adaptive *self, int model) {
    uint32_t sources = 0;
    for (int source = 0; source < MOVE_SOURCES; source++) {
        bool followed = surrogate_follows(&self->models, model, source_move_kind(source)) &&
                        (source != MOVE_DROP || schedule_allows_drops(self));
        sources |= (uint32_t)followed << source;
    }
    sources &= self->sources.open;
    if (sources != self->walks.sources.open) {
        market_open(&self->walks.sources, sources);
    }
}

bool propose_walk(adaptive *self, attempt *made, solution *candidate) {
    if (!walk_is_due(self, made->from)) {
        return false;
    }
    const surrogate *models = &self->models;
    const track_record *record = &models->records[self->sources.leader];
    double tie = greater(models->least_change / models->unit, record->error[record->best]) / 2;
    walk path = {.model = record->best,
                 .at = candidate,
                 .tie = (float)tie,
                 .record = (self->plan.now.best.cost - made->parent_cost) / models->unit};
    open_sources_of(self, path.model);
    solution_copy(candidate, &made->parent);
    while (self->credit > 0 && path.steps < self->walks.length) {
        walk_stretch(self, &path, market_pick(&self->walks.sources, self->context.random));
    }
    if (path.beat_record) {
        solution_copy(candidate, &self->walks.lowest);
        path.change = path.record;
    }
    made->source = SOURCE_WALK;
    made->draws = path.steps;
    made->allowance = (path.change + tie) * models->unit +
                      thermostat_allowance(&self->heat, self->context.random);
    made->from->walking = path.steps > 0;
    return path.steps > 0;
}

void walk_observe(adaptive *self, const attempt *made, bool accepted) {
    walker *walks = &self->walks;
    if (accepted) {
        walks->length = clamped(made->draws * walk_growth, walks->length, LONGEST_WALK);
        walks->rest = floor(walks->rest / 2);
    } else {
        walks->length = greater(made->draws / 2, SHORTEST_WALK);
        if (made->draws < 2 * SHORTEST_WALK) {
            walks->rest = lesser(2 * walks->rest + 8, LONGEST_REST);
        }
    }
    walks->next_evaluation = self->context.budget->spent + (uint64_t)walks->rest;
}
