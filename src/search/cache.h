/* What the search has seen lately, by key. When it is full it forgets its older half, so what it
 * holds depends on the order of arrival alone, never on the keys. */
#ifndef HMMEDA_SEARCH_CACHE_H
#define HMMEDA_SEARCH_CACHE_H

#include "space/canonical.h"

enum { CACHE_LIMIT = 1 << 20 };

typedef struct cache_entry {
    solution_key key;
    /* A cost, or a negative NaN that holds the slot of a pending candidate. */
    union {
        double cost;
        uint64_t bits;
    };
} cache_entry;

/* Start from {0}. Entries lie in order of arrival. A miss reads only the index, which is small
 * enough to stay close to the CPU. */
typedef struct cache {
    cache_entry *entries;
    uint32_t count;
    uint32_t capacity;
    uint32_t *index; /* under `mask` an entry's number from 1; above it, bits of its key */
    uint32_t mask;
} cache;

/* NULL if the key is not there. The entry is valid until the next cache_reserve. */
static inline cache_entry *cache_find(const cache *seen, solution_key key) {
    if (seen->count == 0) {
        return NULL;
    }
    uint32_t mask = seen->mask;
    for (uint32_t at = (uint32_t)key.low & mask; seen->index[at] != 0; at = (at + 1) & mask) {
        if (((seen->index[at] ^ (uint32_t)key.high) & ~mask) == 0) {
            cache_entry *entry = &seen->entries[(seen->index[at] & mask) - 1];
            if (key_equal(entry->key, key)) {
                return entry;
            }
        }
    }
    return NULL;
}

/* Makes room for one more entry. False if memory runs out. */
bool cache_reserve(cache *seen);
/* Adds a key that is not there, after cache_reserve. */
cache_entry *cache_add(cache *seen, solution_key key);
void cache_free(cache *seen);

#define CACHE_PENDING_MARK UINT64_C(0xfffc000000000000)

static inline void cache_set_pending(cache_entry *entry, uint32_t slot) {
    entry->bits = CACHE_PENDING_MARK | slot;
}

static inline bool cache_is_pending(const cache_entry *entry) {
    return entry->bits >= CACHE_PENDING_MARK;
}

static inline uint32_t cache_pending_slot(const cache_entry *entry) {
    return (uint32_t)entry->bits;
}

#endif
