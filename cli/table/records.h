/* Splits delimited text into records of cells, without changing the text. */
#ifndef HMMEDA_CLI_TABLE_RECORDS_H
#define HMMEDA_CLI_TABLE_RECORDS_H

#include <csv.h>

#include "frame/text.h"

enum { MAX_TABLE_COLUMNS = 100000, NO_SEPARATOR = '\n' };

/* Without its quotes and the blanks around it. It need not end in NUL. */
typedef struct cell {
    const char *text;
    size_t length;
} cell;

typedef struct text_place {
    size_t offset;
    size_t lines_before;
} text_place;

typedef struct record_reader {
    const text_file *file;
    char separator; /* a space stands for any run of spaces and tabs */
    text_place next;

    /* The last record. It lasts until the next one is read. */
    cell *cells;
    size_t count;
    size_t line;

    hmmeda_status status; /* a failure ends the records */
    hmmeda_error *error;

    size_t capacity;
    struct csv_parser parser;
    char *unquoted;
    size_t unquoted_size;
    size_t unquoted_capacity;
    bool ended;
} record_reader;

void records_open(record_reader *reader, const text_file *file, char separator, text_place start,
                  hmmeda_error *error);
/* Skips records whose cells are all empty. False at the end, and after a failure. */
bool records_next(record_reader *reader);
/* Gives the reader's status. */
hmmeda_status records_close(record_reader *reader);

/* The lines from `start` on that are not empty: no fewer than the records. */
size_t count_lines(const text_file *file, text_place start);

/* For "%.*s" in a message. */
#define CELL_EXCERPT(shown) (int)cell_excerpt_length(shown), (shown).text
size_t cell_excerpt_length(cell shown);

#endif
