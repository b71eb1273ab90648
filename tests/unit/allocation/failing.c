#include "failing.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MAX_ALIVE = 1 << 16 };

static atomic_size_t tried;
static size_t failing;

/* A list rather than a count, because the library also frees what libc allocated for it. */
static void *alive[MAX_ALIVE];
static size_t alive_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void fail_allocation(size_t number) {
    tried = 0;
    failing = number;
}

size_t allocations_tried(void) {
    return tried;
}

size_t allocations_alive(void) {
    return alive_count;
}

static bool refused(void) {
    if (++tried != failing) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

/* Notes that `fresh` takes the place of `old`; either may be NULL. */
static void replace(const void *old, void *fresh) {
    pthread_mutex_lock(&lock);
    for (size_t i = old ? alive_count : 0; i > 0; i--) {
        if (alive[i - 1] == old) {
            alive[i - 1] = alive[--alive_count];
            break;
        }
    }
    if (fresh) {
        if (alive_count == MAX_ALIVE) {
            abort();
        }
        alive[alive_count++] = fresh;
    }
    pthread_mutex_unlock(&lock);
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names
#define WRAP(name, parameters, arguments, old)                                                     \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        void *fresh = refused() ? NULL : __real_##name arguments;                                  \
        if (fresh) {                                                                               \
            replace(old, fresh);                                                                   \
        }                                                                                          \
        return fresh;                                                                              \
    }

WRAP(malloc, (size_t size), (size), NULL)
WRAP(calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(realloc, (void *old, size_t size), (old, size), old)
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size), old)
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)
WRAP(strdup, (const char *text), (text), NULL)
WRAP(strndup, (const char *text, size_t size), (text, size), NULL)

void __real_free(void *memory);
void __wrap_free(void *memory);
void __wrap_free(void *memory) {
    replace(memory, NULL);
    __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
