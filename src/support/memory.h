#ifndef HMMEDA_SUPPORT_MEMORY_H
#define HMMEDA_SUPPORT_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Allocations that are released together. Start from {0}, allocate, then test `failed` once. */
typedef struct arena {
    struct arena_block *last;
    bool failed;
} arena;

/* Zeroed and aligned for any vector; NULL, with `failed` set, if there is no room. */
void *arena_allocate(arena *memory, size_t count, size_t size);
void *arena_copy(arena *memory, const void *source, size_t count, size_t size);
void arena_release(arena *memory);

#define ARENA_ARRAY(memory, count, type) ((type *)arena_allocate((memory), (count), sizeof(type)))

/* Grows a heap array, whose address is `array_pointer`, to hold at least `needed` elements.
 * On failure it returns false and leaves the array as it was. */
bool array_reserve(void *array_pointer, size_t *capacity, size_t needed, size_t size);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
