#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/threads.h"
#include "testing.h"

enum { THREADS = 4, TASKS = 50 };

typedef struct visits {
    int of_task[TASKS];
    int by_worker[THREADS]; /* unguarded, so that a sanitizer sees any worker used twice at once */
} visits;

static void visit(void *context, size_t index, size_t worker) {
    visits *seen = context;
    seen->of_task[index]++;
    seen->by_worker[worker]++;
}

static bool runs_each_task_once(thread_pool *pool, size_t count) {
    visits seen = {0};
    thread_pool_run(pool, count, visit, &seen);
    size_t total = 0;
    for (size_t worker = 0; worker < thread_pool_size(pool); worker++) {
        total += (size_t)seen.by_worker[worker];
    }
    bool once = total == count;
    for (size_t index = 0; index < TASKS; index++) {
        once &= seen.of_task[index] == (index < count);
    }
    return once;
}

/* Ends only once every thread has a task. The helpers then outlast the caller's spinning. */
static void meet(void *context, size_t index, size_t worker) {
    (void)index;
    atomic_int *arrived = context;
    for (++*arrived; *arrived < THREADS;) {
        usleep(100);
    }
    usleep(worker == 0 ? 0 : 2000);
}

static int run_on_every_thread(thread_pool *pool) {
    atomic_int arrived = 0;
    thread_pool_run(pool, THREADS, meet, &arrived);
    return arrived;
}

TEST(threads_run_every_task_once) {
    assert_true(runs_each_task_once(NULL, TASKS));
    for (size_t threads = 1; threads <= THREADS; threads++) {
        thread_pool *pool = thread_pool_create(threads);
        for (size_t round = 0; round < 1000; round++) {
            assert_true(runs_each_task_once(pool, round % TASKS));
        }
        thread_pool_free(pool);
    }
}

TEST(sleeping_threads_are_woken) {
    thread_pool *pool = thread_pool_create(THREADS);
    for (int round = 0; round < 5; round++) {
        assert_int_equal(run_on_every_thread(pool), THREADS);
        usleep(2000);
    }
    thread_pool_free(pool);
}

TEST(the_size_is_the_cpus_by_default_and_is_capped) {
    thread_pool *pools[] = {thread_pool_create(0), thread_pool_create(SIZE_MAX)};
    assert_int_equal(thread_pool_size(pools[0]), hmmeda_cpu_count());
    assert_int_equal(thread_pool_size(pools[1]), THREAD_POOL_MAX_SIZE);
    thread_pool_free(pools[0]);
    thread_pool_free(pools[1]);
}

TEST(a_forked_child_starts_its_own_threads) {
#if defined(__SANITIZE_THREAD__) || !defined(__x86_64__)
    skip(); /* ThreadSanitizer and qemu-user cannot start threads after such a fork. */
#endif
    thread_pool *pool = thread_pool_create(THREADS);
    for (int child_works = 0; child_works <= 1; child_works++) {
        run_on_every_thread(pool);
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            if (child_works) {
                run_on_every_thread(pool);
            }
            thread_pool_free(pool);
            _exit(0);
        }
        int status = -1;
        waitpid(child, &status, 0);
        assert_int_equal(status, 0);
    }
    thread_pool_free(pool);
}
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_run_every_task_once),
        cmocka_unit_test(sleeping_threads_are_woken),
        cmocka_unit_test(the_size_is_the_cpus_by_default_and_is_capped),
        cmocka_unit_test(a_forked_child_starts_its_own_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
