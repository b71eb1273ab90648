#include "algorithms/adaptive/linear.h"

enum { MOST_CELLS = 1 << 23 };

/* No weight is ever settled: where the model is only roughly right, the best ones drift. */
static const float least_doubt = 0.02F;
/* Under 1, since a filter that ignores covariances grows sure too soon. */
static const float doubt_removed = 0.9F;

bool family_fits(family kind, const hmmeda_space *space) {
    bool permutation = space->kind == HMMEDA_PERMUTATION;
    bool sequence = space->kind == HMMEDA_SEQUENCE;
    switch (kind) {
    case FAMILY_EDGES:
        return permutation;
    case FAMILY_ARCS:
        return sequence || (permutation && (space->flags & HMMEDA_REVERSIBLE) == 0);
    case FAMILY_ORDER:
        return permutation && space->flags == 0;
    case FAMILY_POSITIONS:
        return space->kind != HMMEDA_SUBSET && (space->flags & HMMEDA_CYCLIC) == 0;
    default:
        return sequence || space->kind == HMMEDA_SUBSET;
    }
}

static inline void append(void *context, int32_t row, int32_t column, float sign) {
    feature_list *listed = context;
    listed->features[listed->count++] = (feature){row, column, sign};
}

void features_of_move(family kind, const hmmeda_space *space, const solution *from,
                      const move *change, feature_list *listed) {
    feature_list found = {listed->features, 0};
    visit_features(kind, (feature_visit){space, from, append, &found}, change);
    *listed = found;
}

/* The feature that a position stands for; a row of -1 if there is none. */
INLINE feature feature_at(family kind, const hmmeda_space *space, const solution *of,
                          int32_t position, float sign) {
    bool pairs = kind == FAMILY_EDGES || kind == FAMILY_ARCS;
    bool closing_pair = pairs && (space->flags & HMMEDA_CYCLIC) == 0;
    if (position >= of->length + closing_pair) {
        return (feature){-1, 0, sign};
    }
    int32_t row = pairs ? symbol_at(space, of, position - 1) : kind == FAMILY_ITEMS ? 0 : position;
    return (feature){row, symbol_at(space, of, position), sign};
}

/* Writes before it knows whether to keep, since which positions differ is anyone's guess. */
INLINE int32_t list_differences(family kind, const hmmeda_space *space, solution from, solution to,
                                feature *restrict features) {
    int32_t count = 0;
    int32_t longer = from.length > to.length ? from.length : to.length;
    for (int32_t position = 0; position <= longer; position++) {
        feature taken = feature_at(kind, space, &from, position, -1);
        feature added = feature_at(kind, space, &to, position, 1);
        bool differ = ((taken.row ^ added.row) | (taken.column ^ added.column)) != 0;
        features[count] = taken;
        count += differ & (taken.row >= 0);
        features[count] = added;
        count += differ & (added.row >= 0);
    }
    return count;
}

bool features_between(family kind, const hmmeda_space *space, const solution *from,
                      const solution *to, feature_list *listed) {
    switch (kind) {
    case FAMILY_ORDER:
        return false;
    case FAMILY_POSITIONS:
        listed->count = list_differences(FAMILY_POSITIONS, space, *from, *to, listed->features);
        return true;
    case FAMILY_ITEMS:
        listed->count = list_differences(FAMILY_ITEMS, space, *from, *to, listed->features);
        return true;
    default:
        listed->count = list_differences(FAMILY_ARCS, space, *from, *to, listed->features);
        return true;
    }
}

feature_table feature_table_of(family kind, const hmmeda_space *space) {
    /* Odd, so that the rows of a table that wraps round do not line up. */
    uint32_t columns = ((uint32_t)space->symbols + 1) | 1;
    uint64_t rows = kind == FAMILY_ITEMS       ? 1
                    : kind == FAMILY_POSITIONS ? (uint64_t)space->max_length + 1
                                               : columns;
    uint32_t cells = 1;
    while (cells < rows * columns && cells < MOST_CELLS) {
        cells *= 2;
    }
    return (feature_table){kind, columns, cells - 1};
}

void linear_init(linear_model *model, family kind, const hmmeda_space *space, arena *memory) {
    feature_table table = feature_table_of(kind, space);
    size_t cells = (size_t)table.mask + 1;
    *model = (linear_model){.table = table,
                            .weights = ARENA_ARRAY(memory, cells, float),
                            .certainty = ARENA_ARRAY(memory, cells, float)};
}

void linear_forget(linear_model *model) {
    memset(model->weights, 0, ((size_t)model->table.mask + 1) * sizeof(float));
    memset(model->certainty, 0, ((size_t)model->table.mask + 1) * sizeof(float));
}

typedef struct running_estimate {
    const linear_model *model;
    estimate sum;
} running_estimate;

static inline void add_to_estimate(void *context, int32_t row, int32_t column, float sign) {
    running_estimate *running = context;
    uint32_t cell = feature_cell(&running->model->table, row, column);
    running->sum.change += sign * running->model->weights[cell];
    running->sum.doubt += 1 - running->model->certainty[cell];
    running->sum.features++;
}

estimate linear_estimate(const linear_model *model, const hmmeda_space *space, const solution *from,
                         const move *change) {
    running_estimate running = {.model = model};
    visit_features(model->table.kind, (feature_visit){space, from, add_to_estimate, &running},
                   change);
    return running.sum;
}

estimate linear_learn(linear_model *model, const feature_list *listed, float change) {
    running_estimate running = {.model = model};
    for (int32_t index = 0; index < listed->count; index++) {
        feature one = listed->features[index];
        add_to_estimate(&running, one.row, one.column, one.sign);
    }
    float scale = 1 / (running.sum.doubt + least_doubt * (running.sum.features + 1));
    float surprise = change - running.sum.change;
    float mirror = model->table.kind == FAMILY_EDGES   ? 1.0F
                   : model->table.kind == FAMILY_ORDER ? -1.0F
                                                       : 0.0F;
    for (int32_t index = 0; index < listed->count; index++) {
        feature one = listed->features[index];
        uint32_t cell = feature_cell(&model->table, one.row, one.column);
        float doubt = 1 - model->certainty[cell];
        float gain = (doubt + least_doubt) * scale;
        model->weights[cell] += one.sign * gain * surprise;
        model->certainty[cell] += doubt_removed * gain * doubt;
        if (mirror != 0) {
            uint32_t twin = feature_cell(&model->table, one.column, one.row);
            model->weights[twin] = mirror * model->weights[cell];
            model->certainty[twin] = model->certainty[cell];
        }
    }
    return running.sum;
}
