/* A pool of threads for parallel loops. It survives fork: a child process starts its own. */
#ifndef HMMEDA_SUPPORT_THREADS_H
#define HMMEDA_SUPPORT_THREADS_H

#include <stddef.h>

typedef struct thread_pool thread_pool;

enum { THREAD_POOL_MAX_SIZE = 1024 }; /* a larger request gets this many */

/* `worker` is below thread_pool_size, and no two tasks run with the same one at once. */
typedef void (*thread_task)(void *context, size_t index, size_t worker);

/* `threads` counts the caller; 0 means one for each CPU. They start when first needed, and the
 * pool does without any that cannot start. NULL if memory runs out. */
thread_pool *thread_pool_create(size_t threads);
void thread_pool_free(thread_pool *pool);

/* In both calls a NULL pool is the calling thread alone. */
size_t thread_pool_size(const thread_pool *pool);
/* Runs the task for each index below `count`, and returns when all have ended. Tasks start in
 * order, and none may run the same pool. Handing one out costs up to 100 ns, so group small ones.
 */
void thread_pool_run(thread_pool *pool, size_t count, thread_task task, void *context);

#endif
