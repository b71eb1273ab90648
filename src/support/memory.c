#include "support/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { VECTOR_ALIGNMENT = 64 };

struct arena_block {
    struct arena_block *previous;
};

void *arena_allocate(arena *memory, size_t count, size_t size) {
    size_t bytes = 0;
    struct arena_block *block = NULL;
    /* calloc, rather than an aligned allocation and memset, leaves untouched pages unmapped. */
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX / 2) {
        block = calloc(1, bytes + sizeof *block + VECTOR_ALIGNMENT);
    }
    if (block == NULL) {
        memory->failed = true;
        return NULL;
    }
    block->previous = memory->last;
    memory->last = block;
    char *start = (char *)(block + 1);
    return start + (-(uintptr_t)start % VECTOR_ALIGNMENT);
}

void *arena_copy(arena *memory, const void *source, size_t count, size_t size) {
    void *copy = arena_allocate(memory, count, size);
    if (copy != NULL && count > 0) {
        memcpy(copy, source, count * size);
    }
    return copy;
}

void arena_release(arena *memory) {
    /* The arena may live inside one of its own blocks. */
    struct arena_block *block = memory->last;
    *memory = (arena){0};
    while (block != NULL) {
        struct arena_block *previous = block->previous;
        free(block);
        block = previous;
    }
}

bool array_reserve(void *array_pointer, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) {
        return true;
    }
    size_t grown = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *array = NULL;
    memcpy(&array, array_pointer, sizeof array);
    array = reallocarray(array, grown, size);
    if (array == NULL) {
        return false;
    }
    memcpy(array_pointer, &array, sizeof array);
    *capacity = grown;
    return true;
}
