/* A sequence is tried in single precision if it is in a batch, then in double precision, then in
 * numbers of unlimited range. Each of the first two notices when it cannot be trusted. */
#include "hmm/train.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hmm/plan.h"
#include "hmm/single.h"
#include "hmm/update.h"
#include "hmm/wide.h"
#include "support/error.h"

static const hmmeda_fit_settings DEFAULT_SETTINGS = {
    .iterations = 500, .tolerance = 1e-4, .threads = 1};

/* Counts must pass the noise by this factor to be learned from; without noise, this floor. */
static const double SIGNAL_TO_NOISE = 1024;
static const double LEAST_COUNT = 0x1p-400;

static const size_t NONE = SIZE_MAX;

typedef struct chunk_result {
    hmm_tally tally;
    size_t impossible; /* the first such sequence, or NONE */
} chunk_result;

struct hmm_trainer {
    thread_pool *pool;
    const batch_kernel *batched[2];
    const single_kernel *single;
    const update_kernel *update;
    workspace memory;
    hmm_tables tables;
    hmm_plan plan;
    float *narrow_values;
    bool *emits;
    double *counts; /* a table for each chunk; on one thread, the total and the latest */
    char *scratch;  /* for each thread at work */
    size_t scratch_size;
    chunk_result results[MAX_CHUNKS];
};

hmm_trainer *hmm_trainer_create(thread_pool *pool) {
    hmm_trainer *trainer = calloc(1, sizeof *trainer);
    if (trainer != NULL) {
        trainer->pool = pool;
        trainer->batched[0] = KERNEL_SELECT(hmm_lanes);
        trainer->batched[1] = KERNEL_SELECT(hmm_rows);
        trainer->single = KERNEL_SELECT(hmm_single);
        trainer->update = KERNEL_SELECT(hmm_update);
    }
    return trainer;
}

void hmm_trainer_free(hmm_trainer *trainer) {
    if (trainer != NULL) {
        workspace_release(&trainer->memory);
        free(trainer);
    }
}

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

static size_t larger(size_t left, size_t right) {
    return left > right ? left : right;
}

static size_t busy_threads(const hmm_trainer *trainer) {
    return smaller(thread_pool_size(trainer->pool), trainer->plan.chunk_count);
}

/* The kernels run one after another, so they share their scratch. */
static bool take_memory(hmm_trainer *trainer) {
    const hmm_tables *tables = &trainer->tables;
    workspace *memory = &trainer->memory;
    size_t for_batches = trainer->plan.kernel->scratch_size(tables, trainer->plan.most_steps);
    size_t for_single =
        (SINGLE_ROWS * tables->stride + single_lattice_size(tables)) * sizeof(double);
    size_t for_wide = (tables->longest + 2) * tables->states * sizeof(wide);
    size_t bytes = larger(for_batches, larger(for_single, for_wide));
    trainer->scratch_size = bytes + -bytes % (HMM_ROW_MULTIPLE * sizeof(double));
    size_t count_tables = busy_threads(trainer) > 1 ? trainer->plan.chunk_count : 2;
    trainer->scratch = workspace_take(memory, busy_threads(trainer), trainer->scratch_size);
    trainer->counts = WORKSPACE_ARRAY(memory, count_tables * tables->cells, double);
    trainer->narrow_values =
        WORKSPACE_ARRAY(memory, tables->cells + tables->states * tables->stride, float);
    trainer->emits = WORKSPACE_ARRAY(memory, tables->stride, bool);
    return !memory->failed;
}

/* One chunk's work in progress. */
typedef struct chunk_job {
    hmm_trainer *trainer;
    const plan_chunk *chunk;
    void *scratch;
    double *counts; /* derivatives at first; multiplied by the parameters, they are the counts */
    chunk_result result;
} chunk_job;

static void differentiate_batches(chunk_job *job) {
    hmm_trainer *trainer = job->trainer;
    batch_job batches = {&trainer->tables,
                         trainer->narrow_values,
                         trainer->plan.batches + job->chunk->first_batch,
                         job->chunk[1].first_batch - job->chunk->first_batch,
                         job->scratch,
                         job->counts};
    for (size_t index = 0; index < batches.count; index++) {
        batches.batches[index].rejected = 0;
    }
    do {
        job->result.tally = (hmm_tally){0};
        memset(job->counts, 0, trainer->tables.cells * sizeof(double));
    } while (batches.count > 0 &&
             !trainer->plan.kernel->differentiate(&batches, &job->result.tally));
}

static void differentiate_single(chunk_job *job, weighted_sequence *sequence) {
    const hmm_tables *tables = &job->trainer->tables;
    double *rows = job->scratch;
    double value = job->trainer->single->differentiate(
        tables, sequence->symbols, sequence->length, sequence->weight, rows,
        rows + SINGLE_ROWS * tables->stride, job->counts);
    sequence->needs_range = isnan(value);
    job->result.tally.log_likelihood += isnan(value) ? 0 : sequence->weight * value;
}

static void count_wide(chunk_job *job, weighted_sequence *sequence) {
    if (!sequence->needs_range) {
        return;
    }
    double value = wide_count(&job->trainer->tables, sequence->symbols, sequence->length,
                              sequence->weight, job->scratch, job->counts);
    job->result.tally.log_likelihood += sequence->weight * value;
    if (value == -INFINITY) {
        job->result.impossible = smaller(job->result.impossible, sequence->index);
    }
}

/* Visits the chunk's sequences that no batch served. */
static void visit_unserved(chunk_job *job, void (*visit)(chunk_job *, weighted_sequence *)) {
    hmm_plan *plan = &job->trainer->plan;
    for (size_t batch = job->chunk->first_batch; batch < job->chunk[1].first_batch; batch++) {
        for (uint32_t bits = plan->batches[batch].rejected; bits != 0; bits &= bits - 1) {
            visit(job, plan->members[batch] + __builtin_ctz(bits));
        }
    }
    for (size_t single = job->chunk->first_single; single < job->chunk[1].first_single; single++) {
        visit(job, &plan->singles[single]);
    }
}

static void count_chunk(void *context, size_t index, size_t worker) {
    hmm_trainer *trainer = context;
    size_t cells = trainer->tables.cells;
    size_t threads = busy_threads(trainer);
    size_t slot = threads == trainer->plan.chunk_count ? index : worker;
    chunk_job job = {trainer,
                     &trainer->plan.chunks[index],
                     trainer->scratch + slot * trainer->scratch_size,
                     trainer->counts + (threads > 1 ? index : smaller(index, 1)) * cells,
                     {.impossible = NONE}};
    differentiate_batches(&job);
    visit_unserved(&job, differentiate_single);
    trainer->update->multiply(job.counts, trainer->tables.values, cells);
    visit_unserved(&job, count_wide);
    trainer->results[index] = job.result;
    if (threads == 1 && index > 0) {
        trainer->update->add(trainer->counts, job.counts, cells);
    }
}

/* The expectation step. It leaves the counts in the first table. */
static chunk_result count_all(hmm_trainer *trainer) {
    hmm_tables *tables = &trainer->tables;
    hmm_tables_fill_arrivals(tables);
    trainer->update->narrow(trainer->narrow_values, tables->values,
                            tables->cells + tables->states * tables->stride);
    thread_pool_run(trainer->pool, trainer->plan.chunk_count, count_chunk, trainer);
    chunk_result total = trainer->results[0];
    for (size_t index = 1; index < trainer->plan.chunk_count; index++) {
        const chunk_result *result = &trainer->results[index];
        total.tally.log_likelihood += result->tally.log_likelihood;
        total.tally.noise += result->tally.noise;
        total.impossible = smaller(total.impossible, result->impossible);
        if (busy_threads(trainer) > 1) {
            trainer->update->add(trainer->counts, trainer->counts + index * tables->cells,
                                 tables->cells);
        }
    }
    return total;
}

static hmmeda_status iterate(hmm_trainer *trainer, const hmmeda_fit_settings *settings,
                             hmmeda_fit_report *report, hmmeda_error *error) {
    double previous = -INFINITY;
    memset(trainer->emits, 0, trainer->tables.stride * sizeof(bool));
    while (report->iterations < settings->iterations && !report->converged) {
        chunk_result total = count_all(trainer);
        if (total.impossible != NONE) {
            return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                        "sequence %zu is impossible under the model, and training cannot raise a "
                        "probability from 0: start from parameters that allow it",
                        total.impossible);
        }
        trainer->update->normalize(&trainer->tables, trainer->counts,
                                   LEAST_COUNT + SIGNAL_TO_NOISE * total.tally.noise,
                                   trainer->emits);
        double value = total.tally.log_likelihood;
        report->iterations++;
        report->log_likelihood = value * trainer->plan.heaviest;
        report->converged =
            settings->tolerance > 0 && value - previous <= settings->tolerance * fabs(value);
        previous = value;
        if (settings->cancel != NULL && __atomic_load_n(settings->cancel, __ATOMIC_RELAXED)) {
            break;
        }
    }
    return HMMEDA_OK;
}

static hmmeda_status prepare(hmm_trainer *trainer, const hmmeda_hmm *model,
                             const hmmeda_sequences *sequences, hmmeda_error *error) {
    hmm_tables *tables = &trainer->tables;
    workspace_rewind(&trainer->memory);
    hmmeda_status status = hmm_tables_load(tables, model, sequences, &trainer->memory, error);
    if (status == HMMEDA_OK) {
        status = hmm_check_lattice(tables->states, tables->longest, error);
    }
    if (status == HMMEDA_OK &&
        !(hmm_plan_build(&trainer->plan, tables, sequences, trainer->batched, &trainer->memory) &&
          take_memory(trainer))) {
        return fail_memory(error);
    }
    return status;
}

static hmmeda_status check_request(const hmmeda_sequences *sequences,
                                   const hmmeda_fit_settings *settings, hmmeda_error *error) {
    char text[HMMEDA_NUMBER_SIZE];
    if (sequences->count == 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "there are no sequences to fit");
    }
    if (settings->iterations == 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "iterations is 0; it must be at least 1");
    }
    if (!(settings->tolerance >= 0 && isfinite(settings->tolerance))) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "tolerance is %s; it must be finite and not negative",
                    hmmeda_format_number(settings->tolerance, text));
    }
    return HMMEDA_OK;
}

hmmeda_status hmm_trainer_fit(hmm_trainer *trainer, hmmeda_hmm *model,
                              const hmmeda_sequences *sequences,
                              const hmmeda_fit_settings *settings, hmmeda_fit_report *report,
                              hmmeda_error *error) {
    settings = settings != NULL ? settings : &DEFAULT_SETTINGS;
    hmmeda_status status = check_request(sequences, settings, error);
    if (status == HMMEDA_OK) {
        status = prepare(trainer, model, sequences, error);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    hmmeda_fit_report outcome = {.converged = trainer->plan.chunk_count == 0};
    status = iterate(trainer, settings, &outcome, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    hmm_tables_store(&trainer->tables, trainer->emits, model);
    if (report != NULL) {
        *report = outcome;
    }
    return HMMEDA_OK;
}

hmmeda_status hmmeda_hmm_fit(hmmeda_hmm *model, const hmmeda_sequences *sequences,
                             const hmmeda_fit_settings *settings, hmmeda_fit_report *report,
                             hmmeda_error *error) {
    thread_pool *pool = thread_pool_create(settings != NULL ? settings->threads : 1);
    hmm_trainer *trainer = pool != NULL ? hmm_trainer_create(pool) : NULL;
    hmmeda_status status = trainer != NULL
                               ? hmm_trainer_fit(trainer, model, sequences, settings, report, error)
                               : fail_memory(error);
    hmm_trainer_free(trainer);
    thread_pool_free(pool);
    return status;
}
