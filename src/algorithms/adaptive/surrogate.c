#include "algorithms/adaptive/surrogate.h"

#include <math.h>

#include "support/bounds.h"

enum {
    OUTLIER_BITS = 12, /* a change this much above the usual is a penalty, not a sum of weights */
    RESCALE_BITS = 24,
    WORK_FOR_EACH_FEATURE = 4
};

static const float error_margin = 0.5F;
static const float novelty_margin = 0.35F;
static const double error_memory = 200;
static const double sample_memory = 100;
static const double rehearsed_positions = 400;

static bool in_use(const surrogate *models, int model) {
    return (models->models >> model & 1) != 0;
}

static void clear_records(surrogate *models) {
    models->given = (track_record){.best = NO_MODEL};
    for (int source = 0; source < MOVE_SOURCES; source++) {
        models->records[source] = models->given;
    }
}

void surrogate_init(surrogate *models, const hmmeda_space *space, uint32_t wanted, rng *random,
                    arena *memory) {
    *models = (surrogate){.space = space, .least_change = INFINITY};
    models->listed.features = ARENA_ARRAY(memory, feature_room(space), feature);
    for (family kind = 0; kind < FAMILY_COUNT; kind++) {
        if ((wanted >> kind & 1) != 0 && family_fits(kind, space)) {
            linear_init(&models->linear[kind], kind, space, memory);
            models->models |= 1U << kind;
        }
    }
    if ((wanted >> MODEL_BILINEAR & 1) != 0 && bilinear_fits(space)) {
        bilinear_init(&models->bilinear, space, random, memory);
        models->models |= 1U << MODEL_BILINEAR;
    }
    clear_records(models);
}

bool surrogate_follows(const surrogate *models, int model, move_kind kind) {
    return in_use(models, model) &&
           (model == MODEL_BILINEAR ? kind == MOVE_SWAP : family_follows((family)model, kind));
}

double surrogate_unexplained(const surrogate *models, int source) {
    const track_record *record = &models->records[source];
    return record->best != NO_MODEL && record->sample_size > 0
               ? record->sample_error[record->best] / record->sample_size
               : 1;
}

forecast surrogate_forecast(const surrogate *models, int source, const solution *from,
                            const move *change) {
    const track_record *record = &models->records[source];
    int model = record->best;
    float margin = error_margin * record->error[model];
    if (model == MODEL_BILINEAR) {
        return (forecast){
            bilinear_predict(&models->bilinear, from->symbols, change->first, change->last),
            margin};
    }
    estimate guess = linear_estimate(&models->linear[model], models->space, from, change);
    float novelty = sqrtf(guess.doubt / (record->sample_features[model] + 1e-3F));
    return (forecast){guess.change, margin + novelty_margin * record->sample_size * novelty};
}

int32_t prediction_work(const surrogate *models, int model, const move *change) {
    int32_t length = models->space->max_length;
    bool rearranges = change->kind < MOVE_CHANGE;
    int32_t draw = 16 + (!rearranges && space_is_distinct(models->space) ? length / 4 : 0);
    int32_t span = (rearranges ? change->last : length) - change->first;
    bool swap = change->kind == MOVE_SWAP;
    switch (model) {
    case MODEL_BILINEAR:
        return draw + length / 2;
    case FAMILY_ORDER:
        return draw + (swap ? span : span / 2);
    case FAMILY_ARCS:
        return draw + (change->kind == MOVE_REVERSE ? span : 0);
    case FAMILY_POSITIONS:
        return draw + (swap || change->kind == MOVE_CHANGE ? 0 : span);
    default:
        return draw;
    }
}

static void start_over(surrogate *models, double unit) {
    for (family kind = 0; models->unit != 0 && kind < FAMILY_COUNT; kind++) {
        if (in_use(models, (int)kind)) {
            linear_forget(&models->linear[kind]);
        }
    }
    models->bilinear.seen = 0;
    clear_records(models);
    models->unit = unit;
    models->magnitude = 0;
    models->changes = 0;
}

/* False for a change that the models should not learn. */
static bool to_units(surrogate *models, double cost_change, float *change) {
    double size = fabs(cost_change);
    *change = 0;
    if (size == 0 || !isfinite(size)) {
        return size == 0 && models->unit != 0;
    }
    if (models->unit == 0 || fabs(models->magnitude) > RESCALE_BITS) {
        start_over(models, size);
    }
    double bits = clamped(logb(size / models->unit), -2 * RESCALE_BITS, 2 * RESCALE_BITS);
    models->magnitude += (bits - models->magnitude) / lesser((double)++models->changes, 100);
    models->least_change = lesser(models->least_change, size);
    if (bits > models->magnitude + OUTLIER_BITS) {
        return false;
    }
    *change = (float)(cost_change / models->unit);
    return true;
}

/* Recent values count for more, from the start. */
static void follow(float *mean, float value, uint64_t seen, double memory) {
    *mean += (float)((value + 1e-20 - *mean) / lesser(1 + 0.3 * (double)seen, memory));
}

static void score(track_record *record, int model, estimate guess, float actual, bool sampled) {
    float error = fabsf(actual - guess.change);
    follow(&record->error[model], error, record->moves, error_memory);
    if (sampled) {
        follow(&record->sample_error[model], error, record->samples, sample_memory);
        follow(&record->sample_features[model], guess.features, record->samples, sample_memory);
    }
}

static void close_scores(track_record *record, float actual, bool sampled) {
    record->moves++;
    if (sampled) {
        follow(&record->sample_size, fabsf(actual), record->samples++, sample_memory);
    }
}

static void choose_best(const surrogate *models, track_record *record, move_kind kind) {
    record->best = NO_MODEL;
    for (int model = 0; model < MODEL_COUNT; model++) {
        if (record->sample_error[model] > 0 && surrogate_follows(models, model, kind) &&
            (record->best == NO_MODEL ||
             record->sample_error[model] < record->sample_error[record->best])) {
            record->best = model;
        }
    }
}

/* The bilinear model needs about four swaps for each pair of positions, each seen many times. */
static void rehearse(surrogate *models, rng *random) {
    const track_record *record = &models->records[MOVE_SWAP];
    bilinear_model *model = &models->bilinear;
    bool learned = record->error[MODEL_BILINEAR] < 1e-4F * record->sample_size;
    bool outdone = record->best != MODEL_BILINEAR && model->seen > 2 * model->capacity;
    int lessons = learned || outdone ? 0 : (int)lesser(rehearsed_positions / model->length, 10);
    for (int round = 0; round < lessons; round++) {
        bilinear_rehearse(model, random);
    }
}

double surrogate_learn_move(surrogate *models, const lesson *taught, rng *random) {
    float actual = 0;
    if (!to_units(models, taught->cost_change, &actual)) {
        return 0;
    }
    track_record *record = &models->records[taught->source];
    int32_t features = 0;
    for (int model = 0; model < MODEL_COUNT; model++) {
        if (!surrogate_follows(models, model, taught->change->kind)) {
            continue;
        }
        estimate guess = {0};
        if (model == MODEL_BILINEAR) {
            guess.change = bilinear_learn(&models->bilinear, taught->from, taught->change, actual);
            rehearse(models, random);
            features += taught->from->length;
        } else {
            features_of_move((family)model, models->space, taught->from, taught->change,
                             &models->listed);
            guess = linear_learn(&models->linear[model], &models->listed, actual);
            features += models->listed.count;
        }
        score(record, model, guess, actual, taught->sampled);
    }
    close_scores(record, actual, taught->sampled);
    choose_best(models, record, taught->change->kind);
    return WORK_FOR_EACH_FEATURE * features;
}

/* Until a source has moves of its own, it goes by how given solutions were predicted. */
static void lend_given_record(surrogate *models) {
    for (int source = 0; source < MOVE_SOURCES; source++) {
        track_record *record = &models->records[source];
        if (record->moves > 0) {
            continue;
        }
        *record = models->given;
        record->moves = record->samples = 0;
        for (int model = 0; model < MODEL_COUNT; model++) {
            record->error[model] /= sqrtf(1 + record->sample_features[model] / 2);
        }
        choose_best(models, record, source_move_kind(source));
    }
}

double surrogate_learn_pair(surrogate *models, const solution *from, const solution *to,
                            double cost_change, bool given) {
    float actual = 0;
    if (!to_units(models, cost_change, &actual)) {
        return 0;
    }
    double work = 0;
    for (family kind = 0; kind < FAMILY_COUNT; kind++) {
        if (in_use(models, (int)kind) &&
            features_between(kind, models->space, from, to, &models->listed)) {
            estimate guess = linear_learn(&models->linear[kind], &models->listed, actual);
            work += 2 * to->length + WORK_FOR_EACH_FEATURE * models->listed.count;
            if (given) {
                score(&models->given, (int)kind, guess, actual, true);
            }
        }
    }
    if (given) {
        close_scores(&models->given, actual, true);
        lend_given_record(models);
    }
    return work;
}
