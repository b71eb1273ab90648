/* Drives ask and tell with an objective in this process. */
#include <pthread.h>

#include "search/optimizer.h"
#include "support/error.h"

enum {
    CHUNK = 256,       /* the most values that are told at once */
    TIMED_ONE_IN = 32, /* chunks of a quick objective */
};
/* Under this, an objective is told in chunks; over it, each value as it comes. */
static const double QUICK_SECONDS = 20e-6;
/* The least work that repays waking the pool. */
static const double POOL_SECONDS = 50e-6;

typedef struct evaluation {
    hmmeda_optimizer *search;
    const hmmeda_driver *driver;
    hmmeda_batch batch;
    size_t first; /* of the chunk in hand */
    size_t chunks;
    double values[CHUNK];

    pthread_mutex_t lock; /* guards the search and what follows, while threads tell */
    double busy_seconds;
    size_t completed;
    hmmeda_status status;
    hmmeda_error *error;
} evaluation;

static double call_objective(const evaluation *work, size_t index) {
    const hmmeda_batch *batch = &work->batch;
    return work->driver->objective(batch->symbols + index * batch->stride,
                                   (size_t)batch->lengths[index], work->driver->user);
}

static bool is_worth_threads(const evaluation *work, size_t count) {
    return work->driver->thread_safe && count > 1 && thread_pool_size(work->search->threads) > 1 &&
           work->search->evaluation_seconds * (double)count >= POOL_SECONDS;
}

/* A failure after an interruption is taken to be its doing, and the candidate stays pending. */
static bool was_cut_short(const evaluation *work, double value) {
    return isnan(value) && search_is_interrupted(work->search);
}

static void evaluate_and_tell(void *context, size_t offset, size_t worker) {
    (void)worker;
    evaluation *work = context;
    size_t index = work->first + offset;
    pthread_mutex_lock(&work->lock);
    bool stopped = work->status != HMMEDA_OK || hmmeda_optimizer_done(work->search);
    pthread_mutex_unlock(&work->lock);
    if (stopped) {
        return;
    }
    double start = clock_seconds();
    double value = call_objective(work, index);
    double seconds = clock_seconds() - start;
    pthread_mutex_lock(&work->lock);
    if (!was_cut_short(work, value)) {
        bool first_error = work->status == HMMEDA_OK;
        hmmeda_status status = hmmeda_optimizer_tell(work->search, &work->batch.ids[index], &value,
                                                     1, first_error ? work->error : NULL);
        work->status = first_error ? status : work->status;
    }
    work->busy_seconds += seconds;
    work->completed++;
    pthread_mutex_unlock(&work->lock);
}

static size_t evaluate_singly(evaluation *work, size_t left) {
    bool threaded = is_worth_threads(work, left);
    size_t count = threaded ? left : 1;
    work->busy_seconds = 0;
    work->completed = 0;
    thread_pool_run(threaded ? work->search->threads : NULL, count, evaluate_and_tell, work);
    if (work->completed == 0) {
        return left;
    }
    work->search->evaluation_seconds = work->busy_seconds / (double)work->completed;
    return count;
}

static void evaluate_into_chunk(void *context, size_t offset, size_t worker) {
    (void)worker;
    evaluation *work = context;
    work->values[offset] = call_objective(work, work->first + offset);
}

/* Returns how many values the chunk holds: fewer than `count` after an interruption. */
static size_t fill_chunk(evaluation *work, size_t count) {
    for (size_t i = 0; i < count; i++) {
        work->values[i] = call_objective(work, work->first + i);
        if (search_is_interrupted(work->search)) {
            return was_cut_short(work, work->values[i]) ? i : i + 1;
        }
    }
    return count;
}

static size_t evaluate_chunk(evaluation *work, size_t left) {
    hmmeda_optimizer *search = work->search;
    size_t count = left < CHUNK ? left : CHUNK;
    size_t filled = 0;
    if (work->chunks++ % TIMED_ONE_IN == 0) {
        double start = clock_seconds();
        filled = fill_chunk(work, count);
        search->evaluation_seconds = (clock_seconds() - start) / (double)count;
    } else if (is_worth_threads(work, count)) {
        thread_pool_run(search->threads, count, evaluate_into_chunk, work);
        while (filled < count && !was_cut_short(work, work->values[filled])) {
            filled++;
        }
    } else {
        filled = fill_chunk(work, count);
    }
    work->status = hmmeda_optimizer_tell(search, work->batch.ids + work->first, work->values,
                                         filled, work->error);
    return count < left && hmmeda_optimizer_done(search) ? left : count;
}

static void evaluate_batch(evaluation *work) {
    const hmmeda_optimizer *search = work->search;
    for (work->first = 0; work->first < work->batch.count && work->status == HMMEDA_OK;) {
        size_t left = work->batch.count - work->first;
        bool quick = search->log == NULL && search->trial.succeeded &&
                     search->evaluation_seconds < QUICK_SECONDS;
        work->first += quick ? evaluate_chunk(work, left) : evaluate_singly(work, left);
    }
}

hmmeda_status hmmeda_optimizer_run(hmmeda_optimizer *optimizer, const hmmeda_driver *driver,
                                   hmmeda_error *error) {
    const search_settings *settings = &optimizer->settings;
    if (driver->objective == NULL) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "the objective is NULL");
    }
    if (settings->evaluations == 0 && settings->seconds == 0 && isnan(settings->target)) {
        return FAIL(error, HMMEDA_ERROR_OPTION,
                    "a search needs a stopping rule: evaluations, seconds or target");
    }
    evaluation work = {
        .search = optimizer, .driver = driver, .lock = PTHREAD_MUTEX_INITIALIZER, .error = error};
    double pause_at = clock_seconds() + driver->pause_after;
    do {
        work.status = hmmeda_optimizer_next(optimizer, &work.batch, error);
        evaluate_batch(&work);
    } while (work.status == HMMEDA_OK && work.batch.count > 0 &&
             (driver->pause_after == 0 || clock_seconds() < pause_at));
    pthread_mutex_destroy(&work.lock);
    return work.status;
}
