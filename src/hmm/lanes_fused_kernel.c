/* The batch kernel for few states: a sequence in each lane. */
#include "hmm/batch.h"

#include "hmm/lane_sums.h"

enum { UNROLLED_STATES = 8 }; /* up to here, each number of states has its own code */
_Static_assert(UNROLLED_STATES >= CHAIN_TILE / 2, "take_step has no code for narrower tiles");

typedef struct sweep {
    const float *initial;
    const float *transitions;
    const float *arrivals;
    size_t stride;
    emission_table emissions;
    column_pairs pairs; /* forward values, and the next step's backward values with emissions */
    vfloat *starts;     /* a column: the sums for the initial distribution */
    vfloat *work;       /* three columns */
    vfloat *lattice;    /* for each step: a column before emitting, the emissions, the scale */
    double *transition_gradient;
    double *emission_gradient;
    size_t undrained_steps;
} sweep;

/* In vectors. Being odd, it spreads the steps over the cache's sets. */
INLINE size_t step_size(size_t states) {
    return 2 * column_size(states) + 1;
}

/* How many steps' transitions are summed as one matrix product. With few states, they stay
 * within the first cache. */
INLINE size_t pair_block(size_t states) {
    return states <= 16 ? 32 : 64;
}

static double step_cost(size_t states) {
    return (double)states * (1.6 * (double)states + 13) + 15;
}

static size_t fixed_size(const hmm_tables *tables) {
    return emission_sums_size(tables) * sizeof(float) +
           5 * column_size(tables->states) * sizeof(vfloat);
}

static size_t scratch_size(const hmm_tables *tables, size_t steps) {
    return fixed_size(tables) +
           (pair_block(tables->states) + 1 + steps) * step_size(tables->states) * sizeof(vfloat);
}

static sweep start_sweep(const batch_job *job) {
    const hmm_tables *tables = job->tables;
    size_t column = column_size(tables->states);
    size_t pitch = step_size(tables->states);
    memset(job->scratch, 0, fixed_size(tables));
    vfloat *starts = (vfloat *)((float *)job->scratch + emission_sums_size(tables));
    vfloat *pairs = starts + 5 * column;
    return (sweep){.initial = job->values,
                   .transitions = job->values + transitions_at(tables),
                   .arrivals = job->values + tables->cells,
                   .stride = tables->stride,
                   .emissions = {job->values + emissions_at(tables), tables->stride,
                                 tables->used_symbols, starts + 4 * column, job->scratch},
                   .pairs = {pairs, pairs + column, pitch, 0},
                   .starts = starts,
                   .work = starts + column,
                   .lattice = pairs + (pair_block(tables->states) + 1) * pitch,
                   .transition_gradient = job->gradient + transitions_at(tables),
                   .emission_gradient = job->gradient + emissions_at(tables)};
}

/* One step of either pass: a column goes through a matrix, and each result is then finished. */
typedef struct step {
    vfloat offset; /* what each result starts from */
    vfloat scale;
    bool backward;
    const float *matrix;
    size_t stride;
    size_t rows;
    const vfloat *input;
    vfloat *reached;
    const vfloat *emitted;
    vfloat *output; /* the next step's input; backward, only if that stays in registers */
    vfloat *onward; /* backward only, like the next two */
    vfloat *alpha;
    vfloat *visits; /* the derivative by the emission */
} step;

/* Returns what the pass sums: the forward or the backward value. */
INLINE vfloat finish_state(const step *now, size_t state, vfloat value) {
    vfloat emitted = now->emitted[state];
    if (now->backward) {
        vfloat reached = now->reached[state];
        now->onward[state] = value * (emitted * now->scale);
        if (now->output != NULL) {
            now->output[state] = now->onward[state];
        }
        now->alpha[state] = reached * emitted + BATCH_LOSS;
        now->visits[state] = reached * value;
        return value;
    }
    vfloat reached = value * now->scale;
    vfloat alpha = reached * emitted + BATCH_LOSS;
    now->reached[state] = reached;
    now->output[state] = alpha;
    return alpha;
}

INLINE void multiply_singly(const step *now, size_t first, size_t width, vfloat *sums) {
    UNROLLED for (size_t state = 0; state < width; state++) {
        sums[state] = now->offset;
    }
    const float *row = now->matrix + first;
    for (size_t from = 0; from < now->rows; from++, row += now->stride) {
        vfloat input = now->input[from];
        UNROLLED for (size_t state = 0; state < width; state++) {
            sums[state] += input * row[state];
        }
    }
}

/* The same sums with half the broadcasts, which cost as much as the products where an instruction
 * cannot hold one. Two states take turns in the lanes: of one sum for the even sequences, and of
 * another for the odd ones. */
INLINE void multiply_in_twos(const step *now, size_t first, size_t width, vfloat *sums) {
    size_t paired = width - width % 2;
    UNROLLED for (size_t state = 0; state < width; state++) {
        sums[state] = state == paired  ? now->offset
                      : state % 2 == 0 ? even_lanes_twice(now->offset)
                                       : odd_lanes_twice(now->offset);
    }
    const float *row = now->matrix + first;
    for (size_t from = 0; from < now->rows; from++, row += now->stride) {
        vfloat even = even_lanes_twice(now->input[from]);
        vfloat odd = odd_lanes_twice(now->input[from]);
        UNROLLED for (size_t state = 0; state < paired; state += 2) {
            vfloat two = splat_two(row + state);
            sums[state] += even * two;
            sums[state + 1] += odd * two;
        }
        if (paired < width) {
            sums[paired] += now->input[from] * row[paired];
        }
    }
    UNROLLED for (size_t state = 0; state < paired; state += 2) {
        transpose_within_twos(sums + state);
    }
}

INLINE vfloat step_tile(const step *now, size_t first, size_t width, bool unrolled) {
    vfloat sums[CHAIN_TILE];
    if (VECTOR_REGISTERS == 16 && !unrolled) {
        multiply_in_twos(now, first, width, sums);
    } else {
        multiply_singly(now, first, width, sums);
    }
    vfloat totals[2] = {-(vfloat){0}, -(vfloat){0}}; /* adding to -0 compiles to nothing */
    UNROLLED for (size_t state = 0; state < width; state++) {
        totals[state % 2] += finish_state(now, first + state, sums[state]);
    }
    return totals[0] + totals[1];
}

INLINE vfloat take_step(const step *now, size_t states, bool unrolled) {
    if (unrolled) {
        return step_tile(now, 0, states, true);
    }
    vfloat total = {0};
    for (size_t first = 0; first < states;) {
        size_t tile = next_tile(states - first, CHAIN_TILE);
        UNROLLED for (size_t width = CHAIN_TILE / 2; width <= CHAIN_TILE; width++) {
            if (tile == width) {
                total += step_tile(now, first, width, false);
            }
        }
        first += tile;
    }
    return total;
}

/* A lane's likelihood is `sum` x 2^exponent. */
typedef struct likelihood {
    vfloat sum;
    vint32 exponent;
} likelihood;

INLINE likelihood forward(const sweep *pass, const hmm_batch *batch, vint32 lengths, size_t states,
                          bool unrolled) {
    size_t column = column_size(states);
    const int32_t *rows = batch->rows;
    emission_table emissions = pass->emissions;
    step now = {.matrix = pass->transitions,
                .stride = unrolled ? HMM_ROW_MULTIPLE : pass->stride,
                .rows = states,
                .scale = vfloat_splat(BATCH_TOP),
                .reached = pass->lattice,
                .output = pass->work};
    emissions.stride = now.stride;
    vfloat *spare = pass->work + column;
    vfloat registers[UNROLLED_STATES] = {0};
    if (unrolled) {
        now.input = now.output = registers;
    }
    likelihood end = {vfloat_splat(1), {0}};
    vint32 exponent = (vint32){0} - BATCH_TOP_EXPONENT;
    for (int32_t position = 0, steps = (int32_t)batch->steps; position < steps; position++) {
        look_up_emissions(emissions, states, rows, now.reached + column);
        now.emitted = now.reached + column;
        now.reached[2 * column] = now.scale;
        vfloat sum = {0};
        if (position == 0) {
            for (size_t state = 0; state < states; state++) {
                sum += finish_state(&now, state, vfloat_splat(pass->initial[state]));
            }
        } else {
            sum = take_step(&now, states, unrolled);
        }
        vint32 ends = lengths == position + 1;
        end.sum = choose(ends, sum, end.sum);
        end.exponent |= ends & exponent;
        now.scale = scale_to(BATCH_TOP_EXPONENT, sum);
        exponent -= binary_exponent(now.scale);
        if (!unrolled) {
            now.input = now.output;
            now.output = spare;
            spare = (vfloat *)now.input;
        }
        now.reached += step_size(states);
        rows += FLOAT_LANES;
    }
    return end;
}

static void settle_pairs(sweep *pass, size_t states) {
    column_pairs *pairs = &pass->pairs;
    add_pairs(*pairs, states, pass->transition_gradient, pass->stride);
    memmove(pairs->targets, pairs->targets + pairs->count * pairs->pitch, states * sizeof(vfloat));
    pass->undrained_steps += pairs->count;
    pairs->count = 0;
}

static void drain(sweep *pass, size_t states) {
    drain_emissions(pass->emissions, states, pass->emission_gradient);
    drain_column(pass->starts, states, pass->transition_gradient - pass->stride);
    pass->undrained_steps = 0;
}

/* Returns the sum of all backward values. */
INLINE vfloat backward(sweep *pass, const hmm_batch *batch, vint32 lengths, vfloat last_beta,
                       size_t states, bool unrolled) {
    size_t column = column_size(states);
    size_t pitch = step_size(states);
    emission_table emissions = pass->emissions;
    step now = {.backward = true,
                .matrix = pass->arrivals,
                .stride = unrolled ? HMM_ROW_MULTIPLE : pass->stride,
                .rows = states,
                .onward = pass->work,
                .visits = pass->work + 2 * column};
    emissions.stride = now.stride;
    vfloat registers[2][UNROLLED_STATES] = {0};
    if (unrolled) {
        now.input = now.output = registers[0];
        now.visits = registers[1];
    }
    vfloat total = {0};
    for (int32_t last = (int32_t)batch->steps - 1, position = last; position >= 0; position--) {
        if (pass->pairs.count == pair_block(states)) {
            settle_pairs(pass, states);
        }
        if (pass->undrained_steps >= DRAIN_STEPS + emissions.symbols) {
            drain(pass, states);
        }
        now.reached = pass->lattice + (size_t)position * pitch;
        now.emitted = now.reached + column;
        now.scale = now.reached[2 * column];
        now.offset = choose(lengths == position + 1, last_beta, (vfloat){0});
        vfloat *pair = pass->pairs.sources + pass->pairs.count * pitch;
        if (position == last) {
            now.alpha = pass->work;
            now.onward = pair + column;
            for (size_t state = 0; state < states; state++) {
                total += finish_state(&now, state, now.offset);
            }
            pass->undrained_steps++;
        } else {
            now.alpha = pair;
            now.input = unrolled ? now.input : pair + column;
            now.onward = pair + pitch + column;
            total += take_step(&now, states, unrolled);
            pass->pairs.count++;
        }
        add_emissions(emissions, states, batch->rows + (size_t)position * FLOAT_LANES, now.visits);
    }
    for (size_t state = 0; state < states; state++) {
        pass->starts[state] += now.onward[state];
    }
    return total;
}

static void add_to_tally(hmm_tally *tally, likelihood end, vfloat weights, vfloat lost,
                         vint32 lengths) {
    vint32 exponent;
    vfloat logarithm = split_logarithm(end.sum, &exponent);
    exponent += end.exponent;
    double sum = 0;
    for (int lane = 0; lane < FLOAT_LANES; lane++) {
        sum += weights[lane] * (logarithm[lane] + exponent[lane] * M_LN2);
    }
    tally->log_likelihood += sum;
    tally->noise += vfloat_sum((lost + BACKWARD_LOSS) *
                               __builtin_convertvector(lengths & (weights > 0), vfloat));
}

INLINE bool sweep_batch(sweep *pass, hmm_batch *batch, hmm_tally *tally, size_t states,
                        bool unrolled) {
    vint32 lengths;
    memcpy(&lengths, batch->lengths, sizeof lengths);
    vfloat weights = vfloat_load(batch->weights);
    for (uint32_t lanes = batch->rejected; lanes != 0; lanes &= lanes - 1) {
        weights[__builtin_ctz(lanes)] = 0;
    }
    likelihood end = forward(pass, batch, lengths, states, unrolled);
    vfloat lost = BATCH_LOSS * backward(pass, batch, lengths, weights / end.sum, states, unrolled);
    vint32 served = lost <= weights * NEGLIGIBLE_SHARE;
    if (vfloat_sum(choose(served, (vfloat){0}, vfloat_splat(1))) > 0) {
        uint32_t rejected = batch->rejected;
        for (int lane = 0; lane < FLOAT_LANES; lane++) {
            batch->rejected |= (uint32_t)(served[lane] == 0) << lane;
        }
        return batch->rejected == rejected;
    }
    add_to_tally(tally, end, weights, lost, lengths);
    return true;
}

static bool differentiate(const batch_job *job, hmm_tally *tally) {
    size_t states = job->tables->states;
    unsigned mode = flush_subnormals();
    sweep pass = start_sweep(job);
    fill_by_state(pass.emissions, states);
    bool served = true;
    for (hmm_batch *batch = job->batches; batch < job->batches + job->count; batch++) {
        UNROLLED for (size_t known = 1; known <= UNROLLED_STATES; known++) {
            if (states == known) {
                served &= sweep_batch(&pass, batch, tally, known, true);
            }
        }
        if (states > UNROLLED_STATES) {
            served &= sweep_batch(&pass, batch, tally, states, false);
        }
    }
    settle_pairs(&pass, states);
    drain(&pass, states);
    restore_subnormals(mode);
    return served;
}

const batch_kernel KERNEL_NAME(hmm_lanes) = {FLOAT_LANES, step_cost, scratch_size, differentiate};
