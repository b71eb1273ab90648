/* Working memory for a job that is repeated. Each run takes its arrays in the same order, and gets
 * the last run's back unless they are too small. Start from {0}, and test `failed` after taking. */
#ifndef HMMEDA_HMM_WORKSPACE_H
#define HMMEDA_HMM_WORKSPACE_H

#include "support/memory.h"

enum { WORKSPACE_SLOTS = 24 };

typedef struct workspace {
    struct workspace_slot {
        arena memory;
        void *data;
        size_t bytes;
    } slots[WORKSPACE_SLOTS];
    size_t taken;
    bool failed;
} workspace;

/* Aligned for any vector. It holds whatever the last run left. */
void *workspace_take(workspace *memory, size_t count, size_t size);
void workspace_rewind(workspace *memory);
void workspace_release(workspace *memory);

#define WORKSPACE_ARRAY(memory, count, type)                                                       \
    ((type *)workspace_take((memory), (count), sizeof(type)))

#endif
