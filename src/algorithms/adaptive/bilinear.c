#include "algorithms/adaptive/bilinear.h"

#include <math.h>

#include "support/simd.h"

enum { MOST_ITEMS = 256, PADDING = 8, SWAPS_FOR_EACH_PAIR = 6, MOST_SWAP_BYTES = 1 << 25 };

bool bilinear_fits(const hmmeda_space *space) {
    return space->kind == HMMEDA_PERMUTATION && (space->flags & HMMEDA_CYCLIC) == 0 &&
           space->max_length > 3 && space->max_length <= MOST_ITEMS;
}

/* At zero the gradient is zero too. */
static void start_small(float *matrix, int32_t size, int32_t stride, rng *random) {
    for (int32_t row = 0; row < size; row++) {
        for (int32_t column = 0; column < row; column++) {
            float value = 0.1F * (float)(rng_unit(random) - 0.5);
            matrix[row * stride + column] = matrix[column * stride + row] = value;
        }
    }
}

void bilinear_init(bilinear_model *model, const hmmeda_space *space, rng *random, arena *memory) {
    size_t length = (size_t)space->max_length;
    size_t stride = (length + PADDING - 1) / PADDING * PADDING;
    size_t capacity = SWAPS_FOR_EACH_PAIR * length * length;
    capacity = capacity < MOST_SWAP_BYTES / length ? capacity : MOST_SWAP_BYTES / length;
    *model = (bilinear_model){.length = (int32_t)length,
                              .stride = (int32_t)stride,
                              .positions = ARENA_ARRAY(memory, length * stride, float),
                              .items = ARENA_ARRAY(memory, length * stride, float),
                              .scratch = ARENA_ARRAY(memory, 2 * stride, float),
                              .swaps = ARENA_ARRAY(memory, capacity * (length + 2), uint8_t),
                              .changes = ARENA_ARRAY(memory, capacity, float),
                              .capacity = capacity};
    if (!memory->failed) {
        start_small(model->positions, model->length, model->stride, random);
        start_small(model->items, space->symbols, model->stride, random);
    }
}

static float dot(const float *one, const float *other, int32_t count) {
    vfloat sums[2] = {{0}};
    for (int32_t lane = 0; lane < count; lane += 2 * FLOAT_LANES) {
        sums[0] += vfloat_load(one + lane) * vfloat_load(other + lane);
        sums[1] += vfloat_load(one + lane + FLOAT_LANES) * vfloat_load(other + lane + FLOAT_LANES);
    }
    return vfloat_sum(sums[0] + sums[1]);
}

/* Leaves, for each other position, the two factors of its term in `scratch`. */
float bilinear_predict(const bilinear_model *model, const int32_t *symbols, int32_t first,
                       int32_t last) {
    const float *near_first = model->positions + first * model->stride;
    const float *near_last = model->positions + last * model->stride;
    const float *leaving = model->items + symbols[first] * model->stride;
    const float *arriving = model->items + symbols[last] * model->stride;
    float *restrict by_position = model->scratch;
    float *restrict by_item = model->scratch + model->stride;
    for (int32_t other = 0; other < model->stride; other++) {
        by_position[other] = near_first[other] - near_last[other];
    }
    by_position[first] = by_position[last] = 0;
    for (int32_t other = 0; other < model->length; other++) {
        by_item[other] = arriving[symbols[other]] - leaving[symbols[other]];
    }
    by_item[first] = by_item[last] = 0;
    return dot(by_item, by_position, model->stride);
}

static void add_to_pair(float *matrix, int32_t stride, int32_t one, int32_t other, float step) {
    matrix[other * stride + one] = matrix[one * stride + other] += step;
}

/* A gradient step, scaled to remove this swap's error. */
static float descend(bilinear_model *model, const uint8_t *swap, float change) {
    int32_t symbols[MOST_ITEMS];
    int32_t length = model->length;
    int32_t stride = model->stride;
    for (int32_t position = 0; position < length; position++) {
        symbols[position] = swap[position];
    }
    int32_t first = swap[length];
    int32_t last = swap[length + 1];
    float predicted = bilinear_predict(model, symbols, first, last);
    float squares = dot(model->scratch, model->scratch, 2 * stride);
    float surprise = change - predicted;
    float step = surprise / (2 * squares + fabsf(surprise) + 1e-20F);
    for (int32_t other = 0; other < length; other++) {
        float position_step = step * model->scratch[stride + other];
        float item_step = step * model->scratch[other];
        add_to_pair(model->positions, stride, first, other, position_step);
        add_to_pair(model->positions, stride, last, other, -position_step);
        add_to_pair(model->items, stride, swap[last], swap[other], item_step);
        add_to_pair(model->items, stride, swap[first], swap[other], -item_step);
    }
    return predicted;
}

float bilinear_learn(bilinear_model *model, const solution *from, const move *swap, float change) {
    size_t slot = model->seen++ % model->capacity;
    uint8_t *stored = model->swaps + slot * ((size_t)model->length + 2);
    for (int32_t position = 0; position < model->length; position++) {
        stored[position] = (uint8_t)from->symbols[position];
    }
    stored[model->length] = (uint8_t)swap->first;
    stored[model->length + 1] = (uint8_t)swap->last;
    model->changes[slot] = change;
    return descend(model, stored, change);
}

void bilinear_rehearse(bilinear_model *model, rng *random) {
    size_t stored = model->seen < model->capacity ? model->seen : model->capacity;
    size_t slot = (size_t)rng_below(random, (int32_t)stored);
    descend(model, model->swaps + slot * ((size_t)model->length + 2), model->changes[slot]);
}
