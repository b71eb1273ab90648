#include "search/cache.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { FIRST_CAPACITY = 256, INDEX_CELLS_AN_ENTRY = 2, PREFETCH_DISTANCE = 16 };

static void index_entry(cache *seen, uint32_t number) {
    solution_key key = seen->entries[number].key;
    uint32_t at = (uint32_t)key.low & seen->mask;
    while (seen->index[at] != 0) {
        at = (at + 1) & seen->mask;
    }
    seen->index[at] = ((uint32_t)key.high & ~seen->mask) | (number + 1);
}

static void rebuild_index(cache *seen) {
    memset(seen->index, 0, ((size_t)seen->mask + 1) * sizeof *seen->index);
    for (uint32_t i = 0; i < seen->count; i++) {
        if (i + PREFETCH_DISTANCE < seen->count) {
            uint64_t coming = seen->entries[i + PREFETCH_DISTANCE].key.low;
            __builtin_prefetch(&seen->index[coming & seen->mask], 1);
        }
        index_entry(seen, i);
    }
}

static void forget_older_half(cache *seen) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < seen->count; i++) {
        if (i >= seen->count / 2 || cache_is_pending(&seen->entries[i])) {
            seen->entries[kept++] = seen->entries[i];
        }
    }
    seen->count = kept;
}

/* Lookups land anywhere in the index, so on small pages each would miss the TLB as well. */
static uint32_t *allocate_index(size_t cells) {
    enum { HUGE_PAGE = 1 << 21 };
    size_t size = cells * sizeof(uint32_t);
    if (size < HUGE_PAGE) {
        return malloc(size);
    }
    uint32_t *index = aligned_alloc(HUGE_PAGE, size);
    if (index != NULL) {
        madvise(index, size, MADV_HUGEPAGE);
    }
    return index;
}

static bool grow(cache *seen) {
    if (seen->capacity > UINT32_MAX / (4 * INDEX_CELLS_AN_ENTRY)) {
        return false;
    }
    uint32_t capacity = seen->capacity > 0 ? 2 * seen->capacity : FIRST_CAPACITY;
    cache_entry *entries = reallocarray(seen->entries, capacity, sizeof *entries);
    if (entries == NULL) {
        return false;
    }
    seen->entries = entries;
    uint32_t *index = allocate_index((size_t)INDEX_CELLS_AN_ENTRY * capacity);
    if (index == NULL) {
        return false;
    }
    free(seen->index);
    seen->index = index;
    seen->capacity = capacity;
    seen->mask = INDEX_CELLS_AN_ENTRY * capacity - 1;
    return true;
}

bool cache_reserve(cache *seen) {
    if (seen->count < seen->capacity) {
        return true;
    }
    if (seen->capacity >= CACHE_LIMIT) {
        forget_older_half(seen);
    }
    /* Past the limit it grows only for candidates that are still pending. */
    bool roomy = seen->count < seen->capacity - seen->capacity / 4 || grow(seen);
    if (seen->index != NULL) {
        rebuild_index(seen);
    }
    return roomy;
}

cache_entry *cache_add(cache *seen, solution_key key) {
    seen->entries[seen->count] = (cache_entry){.key = key};
    index_entry(seen, seen->count);
    return &seen->entries[seen->count++];
}

void cache_free(cache *seen) {
    free(seen->entries);
    free(seen->index);
    *seen = (cache){0};
}
