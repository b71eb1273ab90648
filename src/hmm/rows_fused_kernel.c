/* The batch kernel for many states. A "slab" holds a row of values for each sequence. */
#include "hmm/batch.h"

#include <math.h>

#include "hmm/batch_tools.h"

enum {
    WIDTH = 5, /* with six, GCC spills sums from the registers */
    TILE_VECTORS = VECTOR_REGISTERS / 8,
    BLOCK = 32 /* steps whose transitions are summed as one matrix product */
};

typedef struct sweep {
    const hmm_tables *tables;
    const float *values;
    size_t vectors; /* in a row */
    float *sums;    /* laid out like the values */
    vfloat *alphas; /* two slabs, used in turn */
    vfloat *onward; /* BLOCK + 1 slabs of backward values with their emissions */
    vfloat
        *lattice;  /* slabs of forward values: before emitting, until the backward pass has been */
    float *scales; /* WIDTH for each step */
    double *gradient;
    size_t undrained_steps;
} sweep;

static size_t row_vectors(size_t states) {
    return (states + FLOAT_LANES - 1) / FLOAT_LANES;
}

static double step_cost(size_t states) {
    double per_state = VECTOR_REGISTERS == 32 ? 1.5 : 1.85;
    return WIDTH * ((double)row_vectors(states) * (per_state * (double)states + 6) + 16);
}

static size_t scratch_size(const hmm_tables *tables, size_t steps) {
    size_t slab = WIDTH * row_vectors(tables->states) * sizeof(vfloat);
    return (tables->cells + (steps + 1) * WIDTH) * sizeof(float) + (2 + BLOCK + 1 + steps) * slab;
}

typedef enum stage { FORWARD, BACKWARD, TRANSITIONS } stage;

/* A product of up to WIDTH rows and a matrix, and what to do with each result. */
typedef struct product {
    stage stage;
    const float *left;
    size_t left_row_pitch;
    size_t left_entry_pitch;
    const float *matrix;
    size_t matrix_pitch;
    size_t depth;
    size_t vectors;
    vfloat *output;
    size_t output_pitch;
    /* The rest is for the two passes. */
    vfloat *reached;
    const float *values;
    float *sums;
    size_t emissions[WIDTH]; /* where each sequence's are, in the values and the sums */
    float starts[WIDTH];
    const float *scales;
    vfloat totals[WIDTH];
} product;

INLINE void finish(product *job, size_t row, size_t part, vfloat value) {
    vfloat *output = job->output + row * job->output_pitch + part;
    if (job->stage == TRANSITIONS) {
        *output += value;
        return;
    }
    vfloat *reached = job->reached + row * job->output_pitch + part;
    vfloat emitted = ((const vfloat *)(job->values + job->emissions[row]))[part];
    if (job->stage == FORWARD) {
        value *= job->scales[row];
        *reached = value;
        value = value * emitted + BATCH_LOSS;
        *output = value;
    } else {
        vfloat before = *reached;
        *output = value * (emitted * job->scales[row]);
        *reached = before * emitted + BATCH_LOSS;
        ((vfloat *)(job->sums + job->emissions[row]))[part] += before * value;
    }
    job->totals[row] += value;
}

INLINE void multiply_tile(product *job, size_t height, size_t first, size_t width) {
    vfloat sums[WIDTH][TILE_VECTORS];
    UNROLLED for (size_t row = 0; row < height; row++) {
        UNROLLED for (size_t part = 0; part < width; part++) {
            sums[row][part] = vfloat_splat(job->stage == BACKWARD ? job->starts[row] : 0);
        }
    }
    const float *left = job->left;
    const float *terms = job->matrix + first * FLOAT_LANES;
    for (size_t level = job->depth; level > 0; level--) {
        UNROLLED for (size_t row = 0; row < height; row++) {
            UNROLLED for (size_t part = 0; part < width; part++) {
                sums[row][part] += left[row * job->left_row_pitch] * ((const vfloat *)terms)[part];
            }
        }
        left += job->left_entry_pitch;
        terms += job->matrix_pitch;
    }
    UNROLLED for (size_t row = 0; row < height; row++) {
        UNROLLED for (size_t part = 0; part < width; part++) {
            finish(job, row, first + part, sums[row][part]);
        }
    }
}

INLINE void multiply(product *job, size_t height) {
    for (size_t first = 0; first < job->vectors;) {
        size_t tile = next_tile(job->vectors - first, TILE_VECTORS);
        UNROLLED for (size_t width = 1; width <= TILE_VECTORS; width++) {
            if (tile == width) {
                multiply_tile(job, height, first, width);
            }
        }
        first += tile;
    }
}

INLINE product step_product(const sweep *pass, const hmm_batch *batch, stage which,
                            size_t position) {
    const hmm_tables *tables = pass->tables;
    product job;
    job.stage = which;
    job.left_row_pitch = pass->vectors * FLOAT_LANES;
    job.left_entry_pitch = 1;
    job.matrix = pass->values + (which == FORWARD ? transitions_at(tables) : tables->cells);
    job.matrix_pitch = tables->stride;
    job.depth = tables->states;
    job.vectors = job.output_pitch = pass->vectors;
    job.reached = pass->lattice + position * WIDTH * pass->vectors;
    job.values = pass->values;
    job.sums = pass->sums;
    job.scales = pass->scales + position * WIDTH;
    UNROLLED for (size_t row = 0; row < WIDTH; row++) {
        job.emissions[row] =
            emissions_at(tables) + (size_t)batch->rows[position * WIDTH + row] * tables->stride;
        job.totals[row] = (vfloat){0};
    }
    return job;
}

/* A sequence's likelihood is `sum` x 2^exponent. */
typedef struct likelihood {
    float sum;
    int32_t exponent;
} likelihood;

static void forward(const sweep *pass, const hmm_batch *batch, likelihood ends[WIDTH]) {
    static const float one = 1;
    size_t slab = WIDTH * pass->vectors;
    for (size_t row = 0; row < WIDTH; row++) {
        pass->scales[row] = BATCH_TOP;
        ends[row] = (likelihood){1, -BATCH_TOP_EXPONENT};
    }
    for (size_t position = 0; position < batch->steps; position++) {
        product job = step_product(pass, batch, FORWARD, position);
        job.left = (const float *)(pass->alphas + (position + 1) % 2 * slab);
        job.output = pass->alphas + position % 2 * slab;
        if (position == 0) { /* The initial distribution is a matrix of one row. */
            job.left = &one;
            job.left_row_pitch = 0;
            job.matrix = pass->values;
            job.depth = 1;
        }
        multiply(&job, WIDTH);
        UNROLLED for (size_t row = 0; row < WIDTH; row++) {
            float sum = vfloat_sum(job.totals[row]);
            vfloat scale = scale_to(BATCH_TOP_EXPONENT, (vfloat){sum});
            pass->scales[(position + 1) * WIDTH + row] = scale[0];
            if (position + 1 < (size_t)batch->lengths[row]) {
                ends[row].exponent -= binary_exponent(scale)[0];
            } else if (position + 1 == (size_t)batch->lengths[row]) {
                ends[row].sum = sum;
            }
        }
    }
}

/* For the block of `steps` that begins at `position`. */
static void add_transitions(const sweep *pass, size_t position, size_t steps) {
    const hmm_tables *tables = pass->tables;
    size_t slab = WIDTH * pass->vectors;
    product job = {.stage = TRANSITIONS,
                   .left = (const float *)(pass->lattice + position * slab),
                   .left_row_pitch = 1,
                   .left_entry_pitch = pass->vectors * FLOAT_LANES,
                   .matrix = (const float *)(pass->onward + slab),
                   .matrix_pitch = pass->vectors * FLOAT_LANES,
                   .depth = steps * WIDTH,
                   .vectors = pass->vectors,
                   .output = (vfloat *)(pass->sums + transitions_at(tables)),
                   .output_pitch = tables->stride / FLOAT_LANES};
    for (size_t left = tables->states; left > 0;) {
        size_t tile = next_tile(left, WIDTH);
        UNROLLED for (size_t height = 1; height <= WIDTH; height++) {
            if (tile == height) {
                multiply(&job, height);
            }
        }
        job.left += tile;
        job.output += tile * job.output_pitch;
        left -= tile;
    }
}

static void drain(sweep *pass) {
    drain_sums(pass->sums, pass->tables->cells, pass->gradient);
    pass->undrained_steps = 0;
}

/* Adds each sequence's backward values to its total. */
static void backward(sweep *pass, const hmm_batch *batch, const float last_betas[WIDTH],
                     vfloat totals[WIDTH]) {
    size_t slab = WIDTH * pass->vectors;
    size_t last = batch->steps - 1;
    for (size_t position = batch->steps; position-- > 0;) {
        product job = step_product(pass, batch, BACKWARD, position);
        job.output = pass->onward + position % BLOCK * slab;
        job.left = (const float *)(job.output + slab);
        job.depth = position == last ? 0 : job.depth;
        UNROLLED for (size_t row = 0; row < WIDTH; row++) {
            job.starts[row] = position + 1 == (size_t)batch->lengths[row] ? last_betas[row] : 0;
        }
        multiply(&job, WIDTH);
        UNROLLED for (size_t row = 0; row < WIDTH; row++) {
            totals[row] += job.totals[row];
        }
        if (position % BLOCK == 0) {
            add_transitions(pass, position, last - position < BLOCK ? last - position : BLOCK);
            memcpy(pass->onward + BLOCK * slab, pass->onward, slab * sizeof(vfloat));
        }
        if (++pass->undrained_steps >= DRAIN_STEPS + pass->tables->used_symbols) {
            drain(pass);
        }
    }
    for (size_t row = 0; row < WIDTH; row++) {
        for (size_t part = 0; part < pass->vectors; part++) {
            ((vfloat *)pass->sums)[part] += pass->onward[row * pass->vectors + part];
        }
    }
}

static bool sweep_batch(sweep *pass, hmm_batch *batch, hmm_tally *tally) {
    likelihood ends[WIDTH];
    float weights[WIDTH];
    float last_betas[WIDTH];
    vfloat totals[WIDTH] = {0};
    uint32_t rejected = batch->rejected;
    pass->scales = (float *)(pass->lattice + batch->steps * WIDTH * pass->vectors);
    forward(pass, batch, ends);
    for (size_t row = 0; row < WIDTH; row++) {
        weights[row] = rejected >> row & 1 ? 0 : batch->weights[row];
        last_betas[row] = weights[row] / ends[row].sum;
    }
    backward(pass, batch, last_betas, totals);
    for (size_t row = 0; row < WIDTH; row++) {
        float lost = BATCH_LOSS * vfloat_sum(totals[row]);
        batch->rejected |= (uint32_t) !(lost <= weights[row] * NEGLIGIBLE_SHARE) << row;
        tally->log_likelihood +=
            weights[row] * (log((double)ends[row].sum) + ends[row].exponent * M_LN2);
        tally->noise += weights[row] > 0 ? (double)(lost + BACKWARD_LOSS) * batch->lengths[row] : 0;
    }
    return batch->rejected == rejected;
}

static bool differentiate(const batch_job *job, hmm_tally *tally) {
    sweep pass = {.tables = job->tables,
                  .values = job->values,
                  .vectors = row_vectors(job->tables->states),
                  .sums = memset(job->scratch, 0, job->tables->cells * sizeof(float)),
                  .gradient = job->gradient};
    pass.alphas = (vfloat *)(pass.sums + job->tables->cells);
    pass.onward = pass.alphas + 2 * WIDTH * pass.vectors;
    pass.lattice = pass.onward + (BLOCK + 1) * WIDTH * pass.vectors;
    unsigned mode = flush_subnormals();
    bool served = true;
    for (size_t index = 0; index < job->count; index++) {
        served &= sweep_batch(&pass, &job->batches[index], tally);
    }
    drain(&pass);
    restore_subnormals(mode);
    return served;
}

const batch_kernel KERNEL_NAME(hmm_rows) = {WIDTH, step_cost, scratch_size, differentiate};
