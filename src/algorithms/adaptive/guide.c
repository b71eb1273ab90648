#include "algorithms/adaptive/guide.h"

#include <math.h>

#include "support/error.h"

enum {
    CLONED_STATES = 16,
    MOST_STATES = 128,
    PADDING = 16,
    HORIZON = 2, /* over more freed positions than this, a kept symbol tells next to nothing */
    ITERATIONS = 12,
    EVALUATIONS_BETWEEN_FITS = 500
};

/* The rest is spread evenly, which keeps every transition in reach. */
static const float learned_share = 0.5F;
/* Safety is raised to this power, since one redraw takes many transitions and all must be safe. */
static const float caution = 12;

bool guide_fits(const hmmeda_space *space) {
    return space->kind == HMMEDA_SEQUENCE && space->symbols <= MOST_STATES;
}

static hmmeda_status train(guide *hmm, const elite *examples, rng *random, hmmeda_error *error) {
    hmmeda_hmm *model = hmm->model;
    hmm_randomize(model, random);
    for (int32_t cell = 0; cell < model->states * model->symbols; cell++) {
        model->emissions[cell] = cell / model->symbols / hmm->clones == cell % model->symbols;
    }
    int32_t lengths[ELITE_SIZE];
    double weights[ELITE_SIZE];
    solution packed = {hmm->training_symbols, 0};
    for (int rank = 0; rank < examples->count; rank++) {
        packed.symbols += packed.length;
        solution_copy(&packed, &examples->ranked[rank].member);
        lengths[rank] = packed.length;
        weights[rank] = 1 / sqrt(rank + 1.0);
    }
    hmmeda_sequences sequences = {hmm->training_symbols, lengths, weights, (size_t)examples->count};
    /* With one state a symbol nothing is hidden, and the first iteration is the last. */
    hmmeda_fit_settings settings = {.iterations = hmm->clones > 1 ? ITERATIONS : 1};
    hmm->trained = true;
    return hmm_trainer_fit(hmm->trainer, model, &sequences, &settings, NULL, error);
}

static float safety_weight(const hazard *risks, int32_t symbol, int32_t next) {
    float safety = risks->failures > 0 ? hazard_safety(risks, symbol, next) : 1;
    return powf(safety, caution) + 1e-6F;
}

static void weigh(guide *hmm, const hazard *risks) {
    const hmmeda_hmm *model = hmm->model;
    int32_t states = model->states;
    float learned = hmm->trained ? learned_share : 0;
    for (int32_t state = 0; state <= states; state++) {
        const double *row = state < states ? model->transitions + state * states : model->initial;
        int32_t symbol = state / hmm->clones;
        float *leaving = hmm->leaving + state * hmm->stride;
        float total = 0;
        for (int32_t next = 0; next < states; next++) {
            leaving[next] = (learned * (float)row[next] + (1 - learned) / (float)states) *
                            safety_weight(risks, symbol, next / hmm->clones);
            total += leaving[next];
        }
        for (int32_t next = 0; next < states; next++) {
            leaving[next] /= total;
        }
        for (int32_t next = 0; state < states && next < states; next++) {
            hmm->entering[next * hmm->stride + state] = leaving[next];
        }
        if (state < states) {
            hmm->entering[states * hmm->stride + state] = 1;
        }
    }
}

hmmeda_status guide_init(guide *hmm, const hazard *risks, arena *memory, hmmeda_error *error) {
    const hmmeda_space *space = risks->space;
    int32_t clones = space->symbols < CLONED_STATES ? CLONED_STATES / space->symbols : 1;
    size_t states = (size_t)clones * (size_t)space->symbols;
    size_t stride = (states + PADDING - 1) / PADDING * PADDING;
    size_t length = (size_t)space->max_length;
    *hmm = (guide){.kernel = KERNEL_SELECT(guide_functions),
                   .clones = clones,
                   .stride = (int32_t)stride,
                   .leaving = ARENA_ARRAY(memory, (states + 1) * stride, float),
                   .entering = ARENA_ARRAY(memory, (states + 1) * stride, float),
                   .outlook = ARENA_ARRAY(memory, length * stride, float),
                   .masked = ARENA_ARRAY(memory, stride, float),
                   .path = ARENA_ARRAY(memory, length, int32_t),
                   .training_symbols = ARENA_ARRAY(memory, ELITE_SIZE * length, int32_t)};
    hmmeda_status status = hmmeda_hmm_create(states, (size_t)space->symbols, 0, &hmm->model, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    hmm->trainer = hmm_trainer_create(NULL);
    if (hmm->trainer == NULL || memory->failed) {
        return fail_memory(error);
    }
    weigh(hmm, risks);
    return HMMEDA_OK;
}

void guide_free(guide *hmm) {
    hmm_trainer_free(hmm->trainer);
    hmmeda_hmm_free(hmm->model);
}

hmmeda_status guide_refresh(guide *hmm, const elite *examples, const hazard *risks,
                            uint64_t evaluations, rng *random, hmmeda_error *error) {
    if (hmm->model == NULL) {
        return HMMEDA_OK;
    }
    bool retrain = examples->admissions > hmm->admissions &&
                   (!hmm->trained || evaluations > hmm->trained_at + EVALUATIONS_BETWEEN_FITS);
    hmmeda_status status = HMMEDA_OK;
    if (retrain) {
        status = train(hmm, examples, random, error);
        hmm->admissions = examples->admissions;
        hmm->trained_at = evaluations;
    }
    /* Each failure says less than the one before, so they are heeded ever more seldom. */
    if (retrain ||
        (risks->failures > hmm->failures && evaluations > hmm->weighed_at + hmm->failures / 4)) {
        weigh(hmm, risks);
        hmm->failures = risks->failures;
        hmm->weighed_at = evaluations;
    }
    return status;
}

void guide_look_ahead(guide *hmm, const solution *parent, const uint8_t *freed) {
    static const float certain[] = {1};
    int32_t states = hmm->model->states;
    int32_t stride = hmm->stride;
    int32_t open_run = 0;
    for (int32_t position = parent->length - 1; position >= 0; position--) {
        float *outlook = hmm->outlook + (size_t)position * (size_t)stride;
        const float *later = outlook + stride;
        open_run = position + 1 < parent->length && freed[position + 1] ? open_run + 1 : 0;
        if (hmm->clones == 1 && !freed[position]) {
            continue;
        }
        if (position == parent->length - 1) {
            hmm->kernel->blend(outlook, hmm->entering + states * stride, certain, 1, stride);
        } else if (open_run > HORIZON) {
            memcpy(outlook, later, (size_t)stride * sizeof *outlook);
        } else if (open_run > 0) {
            hmm->kernel->blend(outlook, hmm->entering, later, states, stride);
        } else {
            int32_t first = parent->symbols[position + 1] * hmm->clones;
            hmm->kernel->blend(outlook, hmm->entering + first * stride,
                               hmm->clones > 1 ? later + first : certain, hmm->clones, stride);
        }
    }
}

static const float *row_before(const guide *hmm, int32_t position) {
    return hmm->leaving +
           (position > 0 ? hmm->path[position - 1] : hmm->model->states) * hmm->stride;
}

void guide_keep(guide *hmm, int32_t position, int32_t symbol, rng *random) {
    int32_t first = symbol * hmm->clones;
    hmm->path[position] = first;
    if (hmm->clones == 1) {
        return;
    }
    const float *row = row_before(hmm, position);
    const float *outlook = hmm->outlook + (size_t)position * (size_t)hmm->stride;
    float total = 0;
    for (int32_t state = first; state < first + hmm->clones; state++) {
        total += row[state] * outlook[state];
    }
    float left = total * (float)rng_unit(random);
    for (int32_t state = first; state + 1 < first + hmm->clones; state++) {
        left -= row[state] * outlook[state];
        hmm->path[position] += left >= 0;
    }
}

int32_t guide_draw(guide *hmm, int32_t position, const uint8_t *open, rng *random) {
    const float *outlook = hmm->outlook + (size_t)position * (size_t)hmm->stride;
    if (open != NULL) {
        for (int32_t state = 0; state < hmm->model->states; state++) {
            hmm->masked[state] = open[state / hmm->clones] ? outlook[state] : 0;
        }
        outlook = hmm->masked;
    }
    int32_t state =
        hmm->kernel->pick(row_before(hmm, position), outlook, hmm->stride, (float)rng_unit(random));
    if (state < 0) {
        return -1;
    }
    hmm->path[position] = state;
    return hmm->clones == 1 ? state : state / hmm->clones;
}
