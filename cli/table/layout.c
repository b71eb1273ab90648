#include "table/layout.h"

#include <math.h>
#include <string.h>

enum { PREVIEW_RECORDS = 100, LEAST_PREVIEW_RECORDS = 12, PREVIEW_BYTES = 1 << 18 };

typedef struct glimpse {
    text_place place;
    size_t count;
    size_t used; /* up to the last cell that is not empty */
    size_t filled;
    size_t numbers;
    size_t first_kind; /* its place in `kinds` */
    bool names_label;
    bool counts_up; /* 0, 1, 2, ..., as pandas names columns */
    bool ascends;   /* as wavelengths do */
} glimpse;

/* The first records, as one separator splits them. */
typedef struct preview {
    char separator;
    glimpse records[PREVIEW_RECORDS];
    size_t count;
    uint8_t *kinds; /* the cell_kind of every cell */
    size_t width;   /* the commonest count of cells */
    size_t numbers; /* in the records of that width */
    hmmeda_status status;
    hmmeda_error error;
} preview;

static cell_kind kind_at(const preview *seen, const glimpse *record, size_t column) {
    return column < record->count ? seen->kinds[record->first_kind + column] : CELL_MISSING;
}

static bool names_label(cell source, const char *label, bool is_last) {
    if (label != NULL) {
        return cell_is(source, label);
    }
    return is_last &&
           (cell_is(source, "label") || cell_is(source, "class") || cell_is(source, "target"));
}

static void look_at(const record_reader *reader, const char *label, glimpse *record,
                    uint8_t *kinds) {
    double last = -INFINITY;
    size_t rising = 0;
    size_t counting = 0;
    for (size_t i = 0; i < reader->count; i++) {
        cell source = reader->cells[i];
        double value = 0;
        cell_kind kind = cell_feature(source, '.', &value);
        kind = kind == CELL_TEXT ? cell_feature(source, ',', &value) : kind;
        kinds[record->first_kind + i] = (uint8_t)kind;
        record->used = source.length > 0 ? i + 1 : record->used;
        record->filled += source.length > 0;
        record->names_label |=
            kind == CELL_TEXT && names_label(source, label, i + 1 == reader->count);
        if (kind == CELL_NUMBER) {
            counting += value == (double)record->numbers++;
            rising += value > last;
            last = value;
        }
    }
    record->counts_up = counting >= 4 && counting == record->numbers;
    record->ascends = rising >= 12 && rising == record->numbers;
}

static void find_width(preview *seen) {
    size_t most = 0;
    for (size_t i = 0; i < seen->count; i++) {
        size_t alike = 0;
        size_t numbers = 0;
        for (size_t j = 0; j < seen->count; j++) {
            bool same = seen->records[j].count == seen->records[i].count;
            alike += same;
            numbers += same ? seen->records[j].numbers : 0;
        }
        if (alike >= most) {
            most = alike;
            seen->width = seen->records[i].count;
            seen->numbers = numbers;
        }
    }
}

static void take_preview(const text_file *file, char separator, const char *label, preview *seen) {
    *seen = (preview){.separator = separator};
    record_reader reader;
    records_open(&reader, file, separator, (text_place){0}, &seen->error);
    size_t cells = 0;
    while (seen->count < PREVIEW_RECORDS &&
           (seen->count < LEAST_PREVIEW_RECORDS || reader.next.offset < PREVIEW_BYTES)) {
        glimpse record = {.place = reader.next, .first_kind = cells};
        if (!records_next(&reader)) {
            break;
        }
        record.count = reader.count;
        cells += reader.count;
        uint8_t *kinds = realloc(seen->kinds, cells);
        if (kinds == NULL) {
            reader.status = NO_MEMORY(&seen->error);
            break;
        }
        seen->kinds = kinds;
        look_at(&reader, label, &record, kinds);
        seen->records[seen->count++] = record;
    }
    seen->status = records_close(&reader);
    find_width(seen);
}

/* The right separator gives records of one width with the most numbers. A fault under a wrong one
 * means nothing, but too many columns are too many under any. */
static double merit(const preview *seen) {
    if (seen->status == HMMEDA_ERROR_MEMORY ||
        (seen->status == HMMEDA_ERROR_LIMIT && seen->separator != ' ')) {
        return INFINITY;
    }
    return seen->width > 1 ? 1 + (double)seen->numbers : seen->status != HMMEDA_OK ? 0.5 : 0;
}

static void choose_separator(const text_file *file, const char *label, preview *best) {
    take_preview(file, '\t', label, best);
    for (const char *separator = ";,| "; *separator != '\0'; separator++) {
        preview other;
        take_preview(file, *separator, label, &other);
        if (merit(&other) > merit(best)) {
            free(best->kinds);
            *best = other;
        } else {
            free(other.kinds);
        }
    }
}

/* Whether most of the column's cells in the preview's second half are numbers. */
static bool holds_numbers(const preview *seen, size_t column) {
    int balance = 0;
    for (size_t i = seen->count / 2; i < seen->count; i++) {
        cell_kind kind = kind_at(seen, &seen->records[i], column);
        balance += (kind == CELL_NUMBER) - (kind == CELL_TEXT);
    }
    return balance > 0;
}

/* Whether the record mostly has words where the rows have numbers. */
static bool is_wordy(const preview *seen, const glimpse *record) {
    size_t words = 0;
    for (size_t i = 0; i < record->count; i++) {
        words += kind_at(seen, record, i) == CELL_TEXT && holds_numbers(seen, i);
    }
    return words > record->numbers;
}

static bool is_numbered_header(const preview *seen, size_t index) {
    const glimpse *record = &seen->records[index];
    const glimpse *next = &seen->records[index + (index + 1 < seen->count)];
    bool last_is_word = kind_at(seen, record, record->used - 1) == CELL_TEXT &&
                        holds_numbers(seen, record->used - 1);
    return record->names_label || last_is_word ||
           ((record->counts_up || record->ascends) && !next->counts_up && !next->ascends);
}

static size_t used_width(const preview *seen) {
    size_t width = 0;
    for (size_t i = 0; i < seen->count; i++) {
        const glimpse *record = &seen->records[i];
        width = record->count == seen->width && record->used > width ? record->used : width;
    }
    return width;
}

/* Titles and notes leave most of a line empty. */
static bool is_full(const glimpse *record, size_t width) {
    return 2 * record->filled > width;
}

/* The header is the fullest line above the first full row of numbers, or is that row itself. */
static size_t find_header(const preview *seen, header_choice choice, size_t width) {
    size_t header = seen->count;
    for (size_t i = 0; choice != HEADER_NO && i < seen->count; i++) {
        const glimpse *record = &seen->records[i];
        if (!is_full(record, width) || (!is_wordy(seen, record) && record->count < width)) {
            continue;
        }
        bool found = header < seen->count;
        if (is_wordy(seen, record)) {
            header = !found || record->filled > seen->records[header].filled ? i : header;
        } else if (record->numbers > 0) {
            return !found && (choice == HEADER_YES || is_numbered_header(seen, i)) ? i : header;
        }
    }
    return header;
}

static void place_rows(const preview *seen, header_choice choice, table_layout *layout) {
    layout->width = used_width(seen);
    size_t header = find_header(seen, choice, layout->width);
    layout->has_header = header < seen->count;
    size_t first = layout->has_header ? header + 1 : 0;
    for (; first < seen->count; first++) {
        const glimpse *record = &seen->records[first];
        bool is_note = layout->has_header
                           ? record->numbers == 0 && is_wordy(seen, record) && first == header + 1
                           : record->numbers == 0 || record->count < layout->width;
        if (!is_note) {
            break;
        }
    }
    if (layout->has_header) {
        layout->header = seen->records[header].place;
        layout->header_shift = seen->records[header].count + 1 == layout->width;
    }
    layout->rows = seen->records[first < seen->count ? first : 0].place;
    layout->skipped_records = first - layout->has_header;
}

hmmeda_status layout_detect(const text_file *file, const layout_hints *hints, table_layout *layout,
                            hmmeda_error *error) {
    preview seen;
    choose_separator(file, hints->label, &seen);
    *layout = (table_layout){.separator = seen.separator, .decimal_mark = hints->decimal_mark};
    hmmeda_status status = seen.status;
    if (status != HMMEDA_OK) {
        *error = seen.error;
    } else if (seen.count == 0) {
        status = FAILURE(error, HMMEDA_ERROR_FORMAT, "%s is empty", file->name);
    } else if (seen.width < 2) {
        status = FAILURE(error, HMMEDA_ERROR_FORMAT,
                         "%s is not a table: no comma, semicolon, tab or space divides its lines",
                         file->name);
    } else if (seen.numbers == 0) {
        status = FAILURE(error, HMMEDA_ERROR_FORMAT,
                         "%s has no rows of numbers, and features must be numbers", file->name);
    } else {
        place_rows(&seen, hints->header, layout);
    }
    free(seen.kinds);
    return status == HMMEDA_OK ? layout_find_decimal_mark(file, layout, error) : status;
}
