#include "support/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "hmmeda.h"
#include "support/clock.h"

/* Several times what it costs to sleep and be woken. */
static const double SPIN_SECONDS = 200e-6;

typedef struct helper {
    thread_pool *pool;
    pthread_t thread;
} helper;

/* The caller waits for tasks, never for threads, so a helper that gets no CPU delays nobody.
 * The job's fields are read only after claiming a task, and so cannot change meanwhile. */
struct thread_pool {
    thread_task task;
    void *context;
    size_t count;
    atomic_size_t unclaimed;
    atomic_size_t unfinished;
    atomic_size_t sleepers;
    atomic_bool closing;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pid_t process; /* whose threads and lock these are */
    size_t size;
    size_t started;
    helper helpers[];
};

static bool has_work(thread_pool *pool) {
    return pool->unclaimed > 0 || pool->closing;
}

static bool has_finished(thread_pool *pool) {
    return pool->unfinished == 0;
}

static void wait_until(thread_pool *pool, bool (*ready)(thread_pool *)) {
    double deadline = clock_seconds() + SPIN_SECONDS;
    while (!ready(pool) && clock_seconds() < deadline) {
        sched_yield(); /* The thread that we wait for may need this CPU. */
    }
    if (ready(pool)) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (!ready(pool)) {
        pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake_sleepers(thread_pool *pool) {
    if (pool->sleepers > 0) {
        pthread_mutex_lock(&pool->lock);
        pthread_cond_broadcast(&pool->changed);
        pthread_mutex_unlock(&pool->lock);
    }
}

static void run_tasks(thread_pool *pool, size_t worker) {
    size_t left = pool->unclaimed;
    while (left > 0) {
        if (atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) {
            pool->task(pool->context, pool->count - left, worker);
            if (--pool->unfinished == 0 && worker != 0) {
                wake_sleepers(pool);
            }
            left = pool->unclaimed;
        }
    }
}

static void *serve(void *argument) {
    helper *self = argument;
    thread_pool *pool = self->pool;
    while (!pool->closing) {
        run_tasks(pool, (size_t)(self - pool->helpers) + 1);
        wait_until(pool, has_work);
    }
    return NULL;
}

/* After a fork the helpers are gone, and one of them may have held the lock. */
static void adopt(thread_pool *pool) {
    pid_t process = getpid();
    if (pool->process != process) {
        pool->process = process;
        pool->started = 0;
        pool->sleepers = 0;
        pthread_mutex_init(&pool->lock, NULL);
        pthread_cond_init(&pool->changed, NULL);
    }
}

static void start_helpers(thread_pool *pool, size_t threads) {
    while (pool->started + 1 < threads) {
        helper *next = &pool->helpers[pool->started];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, serve, next) != 0) {
            return;
        }
        pool->started++;
    }
}

thread_pool *thread_pool_create(size_t threads) {
    size_t size = threads == 0 ? hmmeda_cpu_count() : threads;
    size = size < THREAD_POOL_MAX_SIZE ? size : THREAD_POOL_MAX_SIZE;
    thread_pool *pool = calloc(1, sizeof *pool + size * sizeof(helper));
    if (pool != NULL) {
        pool->size = size;
    }
    return pool;
}

void thread_pool_free(thread_pool *pool) {
    if (pool == NULL) {
        return;
    }
    adopt(pool);
    pool->closing = true;
    wake_sleepers(pool);
    for (size_t index = 0; index < pool->started; index++) {
        pthread_join(pool->helpers[index].thread, NULL);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t thread_pool_size(const thread_pool *pool) {
    return pool == NULL ? 1 : pool->size;
}

void thread_pool_run(thread_pool *pool, size_t count, thread_task task, void *context) {
    if (thread_pool_size(pool) == 1 || count <= 1) {
        for (size_t index = 0; index < count; index++) {
            task(context, index, 0);
        }
        return;
    }
    adopt(pool);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->unfinished = count;
    pool->unclaimed = count;
    wake_sleepers(pool);
    start_helpers(pool, count < pool->size ? count : pool->size);
    run_tasks(pool, 0);
    wait_until(pool, has_finished);
}
