#include "hmm/plan.h"

#include <string.h>

/* Against a heaviest of 1. Lighter sequences could vanish from the counts. */
static const double MIN_WEIGHT = 0x1p-200;

/* A batch's exponents must fit 32 bits, and its lattice this many bytes. */
enum { MAX_BATCH_STEPS = 1 << 24, MAX_BATCH_BYTES = 1 << 28 };

/* With threads, each chunk has a table of counts. Past a few, all must fit this many cells. */
enum { FEW_CHUNKS = 4, MAX_CHUNK_CELLS = 1 << 25 };

/* Costs are rough numbers of cycles. A fit under the first is not worth single precision. */
enum { TINY_COST = 5000, CHUNK_COST = 40000, CHUNK_COST_PER_CELL = 100 };

static double batch_cost(const hmm_plan *plan, const hmm_tables *tables, size_t steps) {
    return (double)steps * plan->kernel->step_cost(tables->states);
}

static double single_cost(const hmm_plan *plan, const hmm_tables *tables, size_t length) {
    double states = (double)tables->states;
    return (double)length * (4 * states * states / (double)plan->lanes + 8 * states + 40);
}

/* The first kernel has a sequence in each lane. */
static void choose_kernel(hmm_plan *plan, const hmm_tables *tables, size_t sequences,
                          const batch_kernel *const kernels[2]) {
    double costs[2];
    for (int index = 0; index < 2; index++) {
        size_t batches = (sequences + kernels[index]->width - 1) / kernels[index]->width;
        costs[index] = (double)batches * kernels[index]->step_cost(tables->states);
    }
    plan->kernel = kernels[costs[1] < costs[0]];
    plan->lanes = kernels[0]->width;
}

/* Sixteen classes for each doubling of the length, the longest first. */
enum { LENGTH_CLASSES = 32 * 16 };

static size_t length_class(size_t length) {
    int doublings = 63 - __builtin_clzll(length);
    return LENGTH_CLASSES - 1 - ((size_t)doublings * 16 + (length << 4 >> doublings) - 16);
}

static weighted_sequence sequence_at(const hmm_plan *plan, const hmmeda_sequences *sequences,
                                     size_t index) {
    double weight = sequence_weight(sequences, index) / plan->heaviest;
    size_t length = weight >= MIN_WEIGHT ? (size_t)sequences->lengths[index] : 0;
    return (weighted_sequence){NULL, weight, length, index, false};
}

/* Sorts by class, with those too light for a batch last. Returns how many there are. */
static size_t sort_sequences(const hmm_plan *plan, const hmmeda_sequences *sequences,
                             weighted_sequence *sorted) {
    size_t starts[LENGTH_CLASSES + 2] = {0};
    for (int placing = 0; placing <= 1; placing++) {
        size_t offset = 0;
        for (size_t index = 0; index < sequences->count; index++) {
            weighted_sequence item = sequence_at(plan, sequences, index);
            if (item.length > 0) {
                item.symbols = sequences->symbols + offset;
                size_t class =
                    item.weight < BATCH_MIN_WEIGHT ? LENGTH_CLASSES : length_class(item.length);
                if (placing) {
                    sorted[starts[class]++] = item;
                } else {
                    starts[class + 1]++;
                }
            }
            offset += (size_t)sequences->lengths[index];
        }
        for (size_t class = 0; !placing && class <= LENGTH_CLASSES; class ++) {
            starts[class + 1] += starts[class];
        }
    }
    return starts[LENGTH_CLASSES];
}

/* Takes as many of the sequences as fill a batch, or none if they are better done singly. */
static size_t start_batch(const hmm_plan *plan, const hmm_tables *tables,
                          const weighted_sequence *members, size_t available, hmm_batch *batch) {
    const batch_kernel *kernel = plan->kernel;
    *batch = (hmm_batch){0};
    size_t count = 0;
    size_t positions = 0;
    for (; count < available && count < kernel->width && members[count].weight >= BATCH_MIN_WEIGHT;
         count++) {
        size_t length = members[count].length;
        batch->lengths[count] = (int32_t)length;
        batch->weights[count] = (float)members[count].weight;
        batch->steps = length > batch->steps ? length : batch->steps;
        positions += length;
    }
    bool fits = batch->steps <= MAX_BATCH_STEPS &&
                kernel->scratch_size(tables, batch->steps) - kernel->scratch_size(tables, 0) <=
                    MAX_BATCH_BYTES;
    bool pays =
        count > 1 && batch_cost(plan, tables, batch->steps) < single_cost(plan, tables, positions);
    return fits && pays ? count : 0;
}

/* Returns the numbers of batches and singles. */
static plan_chunk form_batches(hmm_plan *plan, const hmm_tables *tables, weighted_sequence *sorted,
                               size_t count) {
    size_t positions = 0;
    for (size_t index = 0; index < count; index++) {
        positions += sorted[index].length;
    }
    bool tiny = single_cost(plan, tables, positions) < TINY_COST;
    plan_chunk end = {0};
    for (size_t next = 0; next < count;) {
        hmm_batch *batch = &plan->batches[end.first_batch];
        size_t taken = tiny ? 0 : start_batch(plan, tables, sorted + next, count - next, batch);
        if (taken == 0) {
            plan->singles[end.first_single++] = sorted[next++];
        } else {
            plan->members[end.first_batch++] = sorted + next;
            plan->most_steps = batch->steps > plan->most_steps ? batch->steps : plan->most_steps;
            next += taken;
        }
    }
    return end;
}

static bool interleave(hmm_plan *plan, size_t batch_count, const hmm_tables *tables,
                       workspace *memory) {
    size_t width = plan->kernel->width;
    size_t steps = 0;
    for (size_t index = 0; index < batch_count; index++) {
        steps += plan->batches[index].steps;
    }
    int32_t *rows = WORKSPACE_ARRAY(memory, steps * width, int32_t);
    if (memory->failed) {
        return false;
    }
    memset(rows, 0, steps * width * sizeof *rows);
    for (size_t index = 0; index < batch_count; index++) {
        hmm_batch *batch = &plan->batches[index];
        for (size_t place = 0; place < width && batch->lengths[place] > 0; place++) {
            weighted_sequence member = plan->members[index][place];
            for (size_t position = 0; position < member.length; position++) {
                rows[position * width + place] = tables->row_of[member.symbols[position]];
            }
        }
        batch->rows = rows;
        rows += batch->steps * width;
    }
    return true;
}

/* The batches, then the singles, are numbered as one list. */
static double unit_cost(const hmm_plan *plan, const hmm_tables *tables, plan_chunk end,
                        size_t unit) {
    return unit < end.first_batch
               ? batch_cost(plan, tables, plan->batches[unit].steps)
               : single_cost(plan, tables, plan->singles[unit - end.first_batch].length);
}

/* Cuts the list into equal parts, each much dearer than adding up its table of counts. */
static void form_chunks(hmm_plan *plan, const hmm_tables *tables, plan_chunk end) {
    size_t units = end.first_batch + end.first_single;
    double total = 0;
    for (size_t unit = 0; unit < units; unit++) {
        total += unit_cost(plan, tables, end, unit);
    }
    double least = CHUNK_COST + CHUNK_COST_PER_CELL * (double)tables->cells;
    size_t parts = MAX_CHUNKS;
    while (parts > 1 && (total < (double)parts * least ||
                         (parts > FEW_CHUNKS && parts * tables->cells > MAX_CHUNK_CELLS))) {
        parts /= 2;
    }
    double done = 0;
    for (size_t unit = 0, next_part = 0; unit < units; unit++) {
        double cost = unit_cost(plan, tables, end, unit);
        size_t part = (size_t)((done + cost / 2) / total * (double)parts);
        if (part >= next_part && part < parts) {
            size_t batch = unit < end.first_batch ? unit : end.first_batch;
            plan->chunks[plan->chunk_count++] = (plan_chunk){batch, unit - batch};
            next_part = part + 1;
        }
        done += cost;
    }
    plan->chunks[plan->chunk_count] = end;
}

bool hmm_plan_build(hmm_plan *plan, const hmm_tables *tables, const hmmeda_sequences *sequences,
                    const batch_kernel *const kernels[2], workspace *memory) {
    *plan = (hmm_plan){0};
    choose_kernel(plan, tables, sequences->count, kernels);
    for (size_t index = 0; index < sequences->count; index++) {
        double weight = sequences->lengths[index] > 0 ? sequence_weight(sequences, index) : 0;
        plan->heaviest = weight > plan->heaviest ? weight : plan->heaviest;
    }
    if (plan->heaviest == 0) {
        return true;
    }
    size_t most_batches = sequences->count / plan->kernel->width + 2;
    weighted_sequence *sorted = WORKSPACE_ARRAY(memory, sequences->count, weighted_sequence);
    plan->singles = WORKSPACE_ARRAY(memory, sequences->count, weighted_sequence);
    plan->batches = WORKSPACE_ARRAY(memory, most_batches, hmm_batch);
    plan->members = WORKSPACE_ARRAY(memory, most_batches, weighted_sequence *);
    if (memory->failed) {
        return false;
    }
    size_t count = sort_sequences(plan, sequences, sorted);
    plan_chunk end = form_batches(plan, tables, sorted, count);
    form_chunks(plan, tables, end);
    return interleave(plan, end.first_batch, tables, memory);
}
