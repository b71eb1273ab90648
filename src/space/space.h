/* What a space declares. Searches work on a compiled copy, which never changes. */
#ifndef HMMEDA_SPACE_SPACE_H
#define HMMEDA_SPACE_SPACE_H

#include <string.h>

#include "hmmeda.h"
#include "support/digest.h"

/* `symbols` has room for the space's max_length. */
typedef struct solution {
    int32_t *symbols;
    int32_t length;
} solution;

struct hmmeda_space {
    hmmeda_space_kind kind;
    unsigned flags;
    int32_t symbols; /* for choices, the longest list */
    int32_t min_length;
    int32_t max_length;
    int32_t *copies;       /* permutations with repeated items; else NULL */
    int32_t *value_counts; /* choices; else NULL */
    bool constrained;      /* has pinned, before, required, exclusive or forbidden rules */
};

/* Validates the space, and copies it with the tables that building solutions needs. */
hmmeda_status space_compile(const hmmeda_space *space, hmmeda_space **compiled,
                            hmmeda_error *error);

/* Equal for equal spaces, in whatever order their constraints were given. Journals store it. */
digest space_identity(const hmmeda_space *space);

/* "permutation", "subset", "sequence" or "choices". */
const char *space_kind_name(hmmeda_space_kind kind);

/* True if no symbol may occur twice in a solution. */
static inline bool space_is_distinct(const hmmeda_space *space) {
    return space->kind == HMMEDA_SUBSET || (space->flags & HMMEDA_DISTINCT) != 0 ||
           (space->kind == HMMEDA_PERMUTATION && space->copies == NULL);
}

/* The symbols that could stand at a position are those below this number. */
static inline int32_t space_symbols_at(const hmmeda_space *space, int32_t position) {
    return space->value_counts != NULL ? space->value_counts[position] : space->symbols;
}

static inline void solution_copy(solution *target, const solution *source) {
    memcpy(target->symbols, source->symbols, (size_t)source->length * sizeof(int32_t));
    target->length = source->length;
}

#endif
