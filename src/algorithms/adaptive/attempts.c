/* The notes kept on each candidate until its cost arrives. A ticket names its slot. */
#include "algorithms/adaptive/state.h"
#include "support/bounds.h"

/* Room for callers that ask for more than a batch, as far as memory is reasonable. */
enum { SPARE_SLOTS = 1024, SPARE_SYMBOLS = 1 << 22 };

void attempts_init(attempt_pool *pool, const algorithm_context *context) {
    size_t length = (size_t)context->space->max_length;
    size_t capacity =
        2 * context->batch + (size_t)lesser(SPARE_SLOTS, SPARE_SYMBOLS / ((double)length + 1));
    *pool = (attempt_pool){.slots = ARENA_ARRAY(context->memory, capacity, attempt),
                           .idle = ARENA_ARRAY(context->memory, capacity, size_t),
                           .idle_count = capacity,
                           .capacity = capacity};
    int32_t *parents = ARENA_ARRAY(context->memory, capacity * length, int32_t);
    for (size_t slot = 0; !context->memory->failed && slot < capacity; slot++) {
        pool->slots[slot].parent.symbols = parents + slot * length;
        pool->idle[slot] = slot;
    }
}

attempt *attempts_open(attempt_pool *pool, chain *from, uint64_t epoch_number) {
    pool->issued++;
    size_t slot =
        pool->idle_count > 0 ? pool->idle[--pool->idle_count] : pool->issued % pool->capacity;
    attempt *opened = &pool->slots[slot];
    *opened = (attempt){.ticket = pool->issued * pool->capacity + slot,
                        .epoch = epoch_number,
                        .from = from,
                        .version = from->version,
                        .parent = opened->parent,
                        .parent_cost = from->cost};
    solution_copy(&opened->parent, &from->current);
    return opened;
}

attempt *attempts_close(attempt_pool *pool, uint64_t ticket) {
    size_t slot = ticket % pool->capacity;
    if (pool->slots[slot].ticket != ticket) {
        return NULL;
    }
    pool->slots[slot].ticket = 0;
    pool->idle[pool->idle_count++] = slot;
    return &pool->slots[slot];
}
