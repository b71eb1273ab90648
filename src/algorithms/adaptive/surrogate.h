/* Rival models of what a move does to the cost. All learn from every evaluation, and for each
 * source of moves the one that has best predicted its random moves is asked. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_SURROGATE_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_SURROGATE_H

#include "algorithms/adaptive/bilinear.h"
#include "algorithms/adaptive/linear.h"
#include "algorithms/adaptive/sources.h"

/* The linear models are numbered as their families. */
enum { MODEL_BILINEAR = FAMILY_COUNT, MODEL_COUNT, NO_MODEL = -1 };

/* How well each model has predicted one source's moves lately, in mean absolute errors. A model
 * errs most on the moves that it chose, so models are compared on a sample that none chose. */
typedef struct track_record {
    float error[MODEL_COUNT];
    uint64_t moves;
    float sample_error[MODEL_COUNT];
    float sample_features[MODEL_COUNT];
    float sample_size; /* of the changes themselves */
    uint64_t samples;
    int best;
} track_record;

typedef struct surrogate {
    const hmmeda_space *space;
    uint32_t models; /* bit m is set if model m is in use */
    linear_model linear[FAMILY_COUNT];
    bilinear_model bilinear;
    track_record records[MOVE_SOURCES];
    track_record given; /* on the differences between given solutions */
    feature_list listed;
    double unit;      /* models work in single precision, on multiples of this; 0 until a change */
    double magnitude; /* the mean of log2(|change| / unit) */
    uint64_t changes;
    double least_change;
} surrogate;

/* An evaluated move. */
typedef struct lesson {
    int source;
    const solution *from;
    const move *change;
    double cost_change;
    bool sampled; /* no model chose it */
} lesson;

/* A predicted change, and by how much it is worth doubting, in the surrogate's units. */
typedef struct forecast {
    float change;
    float margin;
} forecast;

/* `wanted` has a bit for each model that may be used. */
void surrogate_init(surrogate *models, const hmmeda_space *space, uint32_t wanted, rng *random,
                    arena *memory);
bool surrogate_follows(const surrogate *models, int model, move_kind kind);

/* The share of a random move's change that the source's best model fails to predict. */
double surrogate_unexplained(const surrogate *models, int source);
/* The source must have a best model. */
forecast surrogate_forecast(const surrogate *models, int source, const solution *from,
                            const move *change);
/* Roughly, the nanoseconds that it takes to draw a move and predict it. */
int32_t prediction_work(const surrogate *models, int model, const move *change);

/* Both return the work that they took. */
double surrogate_learn_move(surrogate *models, const lesson *taught, rng *random);
double surrogate_learn_pair(surrogate *models, const solution *from, const solution *to,
                            double cost_change, bool given);

#endif
