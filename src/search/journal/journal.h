/* The journal's file: locked, read to its end, and only then appended to. */
#ifndef HMMEDA_SEARCH_JOURNAL_JOURNAL_H
#define HMMEDA_SEARCH_JOURNAL_JOURNAL_H

#include <stdio.h>
#include <sys/types.h>

#include "search/journal/spelling.h"

typedef struct line_reader {
    const char *path;
    FILE *file;
    char *line;
    size_t capacity;
    size_t line_number;
    off_t offset; /* the end of the last line read */
    bool unended; /* that line has no line end */
} line_reader;

typedef struct journal {
    arena memory;
    line_reader reader;
    pid_t owner;
    journal_header header;
    spelling names;
    char *spelled; /* room for one solution */

    line_reader first_row; /* where reading starts again */
    off_t size;            /* of the whole lines */
    bool unended;          /* the last of them lacks only its line end */

    char *buffer; /* rows not yet written */
    size_t buffered;
    size_t buffer_size;
    int write_error; /* an errno, which lasts */
    double synced_at;
    bool unsynced;
    off_t doubtful_from; /* the rows from here on go if every evaluation fails; -1: none yet */
} journal;

/* Opens and locks the file. `header` describes this search; if the file is a journal of the same
 * search, its seed, batch and budgets replace those there. Nothing is written yet. */
hmmeda_status journal_open(const char *path, const hmmeda_space *space, const char *objective_id,
                           journal_header *header, journal **opened, hmmeda_error *error);
void journal_close(journal *log);

/* Sets `seed` if there is a journal at `path`, and leaves it if there is none. */
hmmeda_status journal_peek_seed(const char *path, uint64_t *seed, hmmeda_error *error);

/* `found` is false at the end. The row's text lasts until the next read. */
hmmeda_status journal_read(journal *log, record *row, bool *found, hmmeda_error *error);
hmmeda_status journal_rewind(journal *log, hmmeda_error *error);
/* Describes the line last read as damaged. */
hmmeda_status journal_damaged(const journal *log, hmmeda_error *error);
bool journal_row_holds(journal *log, const record *row, const solution *shown);

/* Once every row is read: drops a torn last line, or writes a new journal's header. */
void journal_begin_writing(journal *log);
/* `shown` is NULL for an event without a solution. */
void journal_append(journal *log, const record *row, const solution *shown);
/* Reports the first write that failed, from then on. */
hmmeda_status journal_flush(journal *log, hmmeda_error *error);

/* Takes back the rows from `doubtful_from` on. */
void journal_retract(journal *log);

#endif
