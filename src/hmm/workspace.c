#include "hmm/workspace.h"

#include <assert.h>

void *workspace_take(workspace *memory, size_t count, size_t size) {
    assert(memory->taken < WORKSPACE_SLOTS);
    struct workspace_slot *slot = &memory->slots[memory->taken++];
    size_t bytes = count * size;
    if (slot->data == NULL || slot->bytes < bytes) {
        slot->bytes = bytes + slot->bytes / 4; /* what has grown once may grow again */
        arena_release(&slot->memory);
        slot->data = arena_allocate(&slot->memory, slot->bytes, 1);
        memory->failed |= slot->data == NULL;
    }
    return slot->data;
}

void workspace_rewind(workspace *memory) {
    memory->taken = 0;
    memory->failed = false;
}

void workspace_release(workspace *memory) {
    for (size_t index = 0; index < WORKSPACE_SLOTS; index++) {
        arena_release(&memory->slots[index].memory);
    }
}
