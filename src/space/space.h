/* What a space declares. Searches work on a compiled copy, which never changes. */
#ifndef HMMEDA_SPACE_SPACE_H
#define HMMEDA_SPACE_SPACE_H

#include <string.h>

#include "hmmeda.h"
#include "space/names.h"
#include "support/digest.h"
#include "support/memory.h"

enum {
    SPACE_MAX_SYMBOLS = 1000000,
    SPACE_MAX_LENGTH = 1000000,
    SPACE_MAX_VALUES = 10000000, /* over all the positions of choices */
    SPACE_MAX_RULES = 10000000   /* of one sort */
};

/* `symbols` has room for the space's max_length. */
typedef struct solution {
    int32_t *symbols;
    int32_t length;
} solution;

typedef struct rule {
    int32_t first;
    int32_t second;
} rule;

/* In a compiled space, sorted and without repeats. */
typedef struct rule_list {
    rule *rules;
    size_t count;
    size_t capacity;
} rule_list;

typedef struct symbol_list {
    const int32_t *symbols;
    int32_t count;
} symbol_list;

/* What compiling derives from the rules. A table is NULL where no rule needs it. */
typedef struct rule_tables {
    int32_t *pinned;      /* each position's symbol, or -1 */
    int32_t last_pin;     /* the last pinned position, or -1 */
    symbol_list *seconds; /* for each symbol, the sorted partners of the pairs that it leads */
    symbol_list *firsts;  /* the same for the pairs that it ends; subsets list both ways in both */
    uint8_t *pair_bits;   /* sequences over few symbols: the forbidden pairs as a bit matrix */
    symbol_list *doomed;  /* sequences: for each position, symbols that lead only to dead ends */
    int32_t *deadlines;   /* permutations: free positions before each pin that others precede */
    int32_t deadline_count;
    int32_t *due;  /* for each item, its first deadline's index, or deadline_count */
    bool foresees; /* a dead end proves that no solution has the length being built */
} rule_tables;

struct hmmeda_space {
    hmmeda_space_kind kind;
    unsigned flags;
    int32_t symbols; /* for choices, the longest list */
    int32_t min_length;
    int32_t max_length;
    int32_t *copies;       /* permutations with repeated items; else NULL */
    int32_t *value_counts; /* choices; else NULL */
    bool constrained;      /* has pinned, before, required, exclusive or forbidden rules */
    rule_list pins;        /* a position and its symbol */
    rule_list required;    /* an item, twice */
    rule_list pairs;       /* before, exclusive or forbidden, as the kind has it */
    int32_t *value_starts; /* choices: each position's first name, then the number of names */
    name_table names;
    name_table position_names;
    bool compiled;
    rule_tables tables;
    arena memory;
};

/* Validates the space, and copies it with the tables that building solutions needs. Pins and
 * required items may raise the copy's min_length. Release it with hmmeda_space_free. */
hmmeda_status space_compile(const hmmeda_space *space, hmmeda_space **compiled,
                            hmmeda_error *error);

/* Equal for equal compiled spaces, however their constraints were given. Journals store it. */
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

static inline int32_t space_copies(const hmmeda_space *space, int32_t item) {
    return space->copies != NULL ? space->copies[item] : 1;
}

/* The symbol that a compiled space pins to a position, or -1. */
static inline int32_t space_pinned(const hmmeda_space *space, int32_t position) {
    return position <= space->tables.last_pin ? space->tables.pinned[position] : -1;
}

static inline void solution_copy(solution *target, const solution *source) {
    memcpy(target->symbols, source->symbols, (size_t)source->length * sizeof(int32_t));
    target->length = source->length;
}

#endif
