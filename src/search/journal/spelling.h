/* A solution in a journal: a JSON list of names, or of numbers where the space has no names. */
#ifndef HMMEDA_SEARCH_JOURNAL_SPELLING_H
#define HMMEDA_SEARCH_JOURNAL_SPELLING_H

#include "search/journal/record.h"
#include "space/space.h"
#include "support/memory.h"

typedef struct spelling {
    const hmmeda_space *space;
    bool named;
    size_t *first_token; /* of each position, where positions have names of their own; else NULL */
    size_t *offsets;     /* of each token in `text`, and of their end */
    char *text;
    size_t room; /* what spelling_write may touch */
    char *name;  /* room for one name, unquoted */
    size_t name_room;
} spelling;

/* False if memory runs out. */
bool spelling_init(spelling *names, const hmmeda_space *space, arena *memory);
/* Returns the end of what it wrote. */
char *spelling_write(const spelling *names, const solution *shown, char *out);
/* False if the text is no list. The solution is still to be checked against the space. */
bool spelling_read(spelling *names, text_span text, solution *read);

/* Writes `text` as a JSON string, if `out` is not NULL, and returns the size of that. */
size_t quote_text(const char *text, char *out);

#endif
