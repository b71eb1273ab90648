#include "algorithms/rivals/blocks.h"

static const double ridge = 1e-9; /* keeps a singular covariance invertible */

block_partition blocks_create(int32_t variables, arena *memory) {
    return (block_partition){.variables = variables,
                             .sizes = ARENA_ARRAY(memory, variables, int32_t),
                             .next = ARENA_ARRAY(memory, variables, int32_t),
                             .covariances = ARENA_ARRAY(memory, variables * variables, double),
                             .centred = ARENA_ARRAY(memory, 2 * variables, double),
                             .log_determinants = ARENA_ARRAY(memory, variables, double),
                             .gains = ARENA_ARRAY(memory, variables * variables, double),
                             .factor = ARENA_ARRAY(memory, variables * variables, double),
                             .listed = ARENA_ARRAY(memory, variables, int32_t)};
}

/* Fills the lower triangle. */
static void measure_covariances(block_partition *blocks, const population *sample) {
    int32_t variables = blocks->variables;
    double *centred = blocks->centred;
    double *means = memset(centred + variables, 0, (size_t)variables * sizeof *means);
    memset(blocks->covariances, 0, (size_t)variables * variables * sizeof(double));
    for (int32_t member = 0; member < sample->count; member++) {
        for (int32_t row = 0; row < variables; row++) {
            means[row] += (double)sample->members[member].symbols[row] / sample->count;
        }
    }
    for (int32_t member = 0; member < sample->count; member++) {
        for (int32_t row = 0; row < variables; row++) {
            centred[row] = 0x1p-31 * (sample->members[member].symbols[row] - means[row]);
        }
        for (int32_t row = 0; row < variables; row++) {
            double share = centred[row] / sample->count;
            for (int32_t column = 0; column <= row; column++) {
                blocks->covariances[row * variables + column] += share * centred[column];
            }
        }
    }
}

static double dot(const double *one, const double *other, int32_t count) {
    double sums[2] = {count % 2 == 1 ? one[count - 1] * other[count - 1] : 0, 0};
    for (int32_t index = 0; index + 1 < count; index += 2) {
        sums[0] += one[index] * other[index];
        sums[1] += one[index + 1] * other[index + 1];
    }
    return sums[0] + sums[1];
}

/* Lists a block's variables from `row` on and extends the factor over them. Returns what they add
 * to the log-determinant. */
static double extend_factor(block_partition *blocks, int32_t row, int32_t block) {
    int32_t variables = blocks->variables;
    double added = 0;
    for (int32_t variable = block; variable >= 0; variable = blocks->next[variable], row++) {
        double *entries = blocks->factor + row * variables;
        for (int32_t column = 0; column < row; column++) {
            int32_t other = blocks->listed[column];
            const double *earlier = blocks->factor + column * variables;
            double covariance =
                blocks->covariances[variable > other ? variable * variables + other
                                                     : other * variables + variable];
            entries[column] = (covariance - dot(entries, earlier, column)) / earlier[column];
        }
        double variance = blocks->covariances[variable * variables + variable];
        double unexplained = fmax(ridge, variance + ridge - dot(entries, entries, row));
        entries[row] = sqrt(unexplained);
        blocks->listed[row] = variable;
        added += log(unexplained);
    }
    return added;
}

/* Scores merging this block with each other one below `end`. */
static void score_merges(block_partition *blocks, int32_t block, int32_t end, int32_t samples) {
    int32_t size = blocks->sizes[block];
    double penalty = log(samples) / 2 * size;
    blocks->log_determinants[block] = extend_factor(blocks, 0, block);
    for (int32_t other = 0; other < end; other++) {
        if (other != block && blocks->sizes[other] > 0) {
            double saved = blocks->log_determinants[other] - extend_factor(blocks, size, other);
            double gain = samples * saved / 2 - penalty * blocks->sizes[other];
            blocks->gains[block * blocks->variables + other] = gain;
            blocks->gains[other * blocks->variables + block] = gain;
        }
    }
}

/* Merges the pair that gains most, and returns the new block; -1 if none gains. */
static int32_t merge_best(block_partition *blocks) {
    int32_t low = -1;
    int32_t high = -1;
    double best = 0;
    for (int32_t one = 0; one < blocks->variables; one++) {
        const double *gains = blocks->gains + one * blocks->variables;
        for (int32_t other = 0; blocks->sizes[one] > 0 && other < one; other++) {
            if (gains[other] > best && blocks->sizes[other] > 0) {
                best = gains[other];
                low = other;
                high = one;
            }
        }
    }
    if (low >= 0) {
        int32_t last = low;
        while (blocks->next[last] >= 0) {
            last = blocks->next[last];
        }
        blocks->next[last] = high;
        blocks->sizes[low] += blocks->sizes[high];
        blocks->sizes[high] = 0;
    }
    return low;
}

void blocks_learn(block_partition *blocks, const population *sample) {
    measure_covariances(blocks, sample);
    for (int32_t variable = 0; variable < blocks->variables; variable++) {
        blocks->sizes[variable] = 1;
        blocks->next[variable] = -1;
        score_merges(blocks, variable, variable, sample->count);
    }
    for (int32_t merged; (merged = merge_best(blocks)) >= 0;) {
        score_merges(blocks, merged, blocks->variables, sample->count);
    }
}
