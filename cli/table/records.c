#include "table/records.h"

#include <string.h>

enum {
    EXCERPT_BYTES = 60,
    MOST_CONTINUED_BYTES = 1 << 20 /* of one record, after its first line */
};

void records_open(record_reader *reader, const text_file *file, char separator, text_place start,
                  hmmeda_error *error) {
    *reader = (record_reader){.file = file, .separator = separator, .next = start, .error = error};
    csv_init(&reader->parser, CSV_EMPTY_IS_NULL);
    csv_set_delim(&reader->parser, separator == NO_SEPARATOR ? '\0' : (unsigned char)separator);
    csv_set_blk_size(&reader->parser, 1 << 14);
}

hmmeda_status records_close(record_reader *reader) {
    csv_free(&reader->parser);
    free(reader->cells);
    free(reader->unquoted);
    return reader->status;
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

static cell trimmed(const char *first, const char *end) {
    while (first < end && is_blank(*first)) {
        first++;
    }
    while (first < end && is_blank(end[-1])) {
        end--;
    }
    return (cell){first, (size_t)(end - first)};
}

static bool grow_cells(record_reader *reader) {
    size_t most = MAX_TABLE_COLUMNS + 1; /* a line may end in a separator */
    if (reader->capacity == most) {
        reader->status =
            FAILURE(reader->error, HMMEDA_ERROR_LIMIT, "%s:%zu: more than %d columns, the limit",
                    reader->file->name, reader->line, MAX_TABLE_COLUMNS);
        return false;
    }
    size_t capacity = 2 * reader->capacity + 64 < most ? 2 * reader->capacity + 64 : most;
    cell *cells = reallocarray(reader->cells, capacity, sizeof *cells);
    if (cells == NULL) {
        reader->status = NO_MEMORY(reader->error);
        return false;
    }
    reader->cells = cells;
    reader->capacity = capacity;
    return true;
}

static inline bool add_cell(record_reader *reader, cell added) {
    if (reader->count == reader->capacity && !grow_cells(reader)) {
        return false;
    }
    reader->cells[reader->count++] = added;
    return true;
}

/* Steps over one line, and gives it without its end. */
static cell take_line(const text_file *file, text_place *place) {
    const char *line = file->bytes + place->offset;
    size_t length = strcspn(line, "\r\n");
    place->offset += length + (line[length] != '\0');
    place->offset += line[length] == '\r' && line[length + 1] == '\n';
    place->lines_before++;
    return (cell){line, length};
}

static void split_at_blanks(record_reader *reader, cell line) {
    const char *end = line.text + line.length;
    for (const char *first = line.text; first < end; first++) {
        const char *stop = first;
        while (stop < end && !is_blank(*stop)) {
            stop++;
        }
        if (stop > first && !add_cell(reader, (cell){first, (size_t)(stop - first)})) {
            return;
        }
        first = stop;
    }
}

static void split_at_separators(record_reader *reader, cell line) {
    const char *end = line.text + line.length;
    for (const char *first = line.text; first <= end;) {
        const char *stop = memchr(first, reader->separator, (size_t)(end - first));
        stop = stop != NULL ? stop : end;
        if (!add_cell(reader, trimmed(first, stop))) {
            return;
        }
        first = stop + 1;
    }
}

/* The buffer may move, so a cell gets its address only when the record is whole. */
static void on_cell(void *text, size_t length, void *user) {
    record_reader *reader = user;
    if (reader->status != HMMEDA_OK || (text == NULL && reader->separator == ' ')) {
        return;
    }
    if (reader->unquoted_size + length >= reader->unquoted_capacity) {
        size_t capacity = 2 * (reader->unquoted_size + length) + 1;
        char *grown = realloc(reader->unquoted, capacity);
        if (grown == NULL) {
            reader->status = NO_MEMORY(reader->error);
            return;
        }
        reader->unquoted = grown;
        reader->unquoted_capacity = capacity;
    }
    memcpy(reader->unquoted + reader->unquoted_size, text != NULL ? text : "", length);
    reader->unquoted_size += length;
    add_cell(reader, (cell){NULL, length});
}

static void on_record(int terminator, void *user) {
    (void)terminator;
    ((record_reader *)user)->ended = true;
}

static void feed(record_reader *reader, const char *text, size_t length) {
    if (csv_parse(&reader->parser, text, length, on_cell, on_record, reader) != length) {
        reader->status = NO_MEMORY(reader->error);
    }
}

/* libcsv reads every record that holds a quote, which may go on over several lines. */
static void split_quoted(record_reader *reader, cell line) {
    reader->unquoted_size = 0;
    reader->ended = false;
    size_t second_line = reader->next.offset;
    while (reader->status == HMMEDA_OK) {
        feed(reader, line.text, line.length);
        feed(reader, "\n", 1);
        if (reader->ended) {
            break;
        }
        if (reader->next.offset == reader->file->size ||
            reader->next.offset - second_line > MOST_CONTINUED_BYTES) {
            reader->status = FAILURE(reader->error, HMMEDA_ERROR_FORMAT,
                                     "%s:%zu: a quote opens here and is not closed",
                                     reader->file->name, reader->line);
        }
        line = take_line(reader->file, &reader->next);
    }
    const char *text = reader->unquoted;
    for (size_t i = 0; reader->status == HMMEDA_OK && i < reader->count; i++) {
        const char *end = text + reader->cells[i].length;
        reader->cells[i] = trimmed(text, end);
        text = end;
    }
}

bool records_next(record_reader *reader) {
    while (reader->status == HMMEDA_OK && reader->next.offset < reader->file->size) {
        cell line = take_line(reader->file, &reader->next);
        reader->line = reader->next.lines_before;
        reader->count = 0;
        if (memchr(line.text, '"', line.length) != NULL) {
            split_quoted(reader, line);
        } else if (reader->separator == ' ') {
            split_at_blanks(reader, line);
        } else {
            split_at_separators(reader, line);
        }
        for (size_t i = 0; reader->status == HMMEDA_OK && i < reader->count; i++) {
            if (reader->cells[i].length > 0) {
                return true;
            }
        }
    }
    return false;
}

size_t count_lines(const text_file *file, text_place start) {
    size_t count = 0;
    while (start.offset < file->size) {
        count += take_line(file, &start).length > 0;
    }
    return count;
}

size_t cell_excerpt_length(cell shown) {
    size_t length = shown.length < EXCERPT_BYTES ? shown.length : EXCERPT_BYTES;
    while (length > 0 && length < shown.length && (shown.text[length] & 0xc0) == 0x80) {
        length--; /* not inside a character */
    }
    return length;
}
