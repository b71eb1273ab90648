/* Names that can be looked up. They come in groups, and differ within each. */
#ifndef HMMEDA_SPACE_NAMES_H
#define HMMEDA_SPACE_NAMES_H

#include "hmmeda.h"
#include "support/memory.h"

/* {0} is the table without names. */
typedef struct name_table {
    const char **names;
    int32_t count;
    int32_t *slots; /* open addressing: an index into `names` plus 1, or 0 */
    size_t slot_mask;
    arena memory;
} name_table;

/* Group g holds the names from `starts[g]` up to `starts[g + 1]`; NULL `starts` is one group.
 * Replaces the table's names, unless it fails. */
hmmeda_status name_table_set(name_table *table, const char *const *names, int32_t count,
                             const int32_t *starts, hmmeda_error *error);

/* The name's index within the group that spans `start` up to `end`, or -1. */
int32_t name_table_find(const name_table *table, int32_t start, int32_t end, const char *name);

/* Words for messages. A returned phrase lasts until the end of the calling statement. */
typedef struct phrase {
    char text[128];
} phrase;

/* A name in quotes, shortened if need be. */
phrase phrase_quoted(const char *name);
/* The symbol's name in quotes, or else "item 3" or "symbol 3". Not for choices. */
phrase phrase_symbol(const hmmeda_space *space, int32_t symbol);
/* "the 3rd position" for 2, which is right whether the caller counts from 0 or from 1. */
phrase phrase_position(size_t position);

#endif
