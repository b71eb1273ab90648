#include <string.h>

#include "table/layout.h"

enum { ENOUGH_EVIDENCE = 50 };

typedef struct evidence {
    size_t points; /* cells that are numbers only with this mark */
    size_t commas;
    size_t doubtful_line; /* of the first number like 1,234 */
    char doubtful[16];
} evidence;

static void weigh_cell(evidence *seen, cell source, size_t line) {
    double value = 0;
    bool with_point = cell_label(source, '.', &value) == CELL_NUMBER;
    bool with_comma = cell_label(source, ',', &value) == CELL_NUMBER;
    seen->points += with_point && !with_comma;
    seen->commas += with_comma && !with_point;
    if (with_point && with_comma && seen->doubtful_line == 0 &&
        memchr(source.text, ',', source.length) != NULL) {
        seen->doubtful_line = line;
        snprintf(seen->doubtful, sizeof seen->doubtful, "%.*s", CELL_EXCERPT(source));
    }
}

static hmmeda_status weigh_commas(const text_file *file, table_layout *layout,
                                  hmmeda_error *error) {
    layout->decimal_mark = '.';
    if (strchr(file->bytes + layout->rows.offset, layout->separator == ',' ? '"' : ',') == NULL) {
        return HMMEDA_OK;
    }
    evidence seen = {0};
    record_reader reader;
    records_open(&reader, file, layout->separator, layout->rows, error);
    while (seen.points + seen.commas < ENOUGH_EVIDENCE && records_next(&reader)) {
        for (size_t i = 0; i < reader.count; i++) {
            weigh_cell(&seen, reader.cells[i], reader.line);
        }
    }
    hmmeda_status status = records_close(&reader);
    layout->decimal_mark = seen.commas > seen.points ? ',' : '.';
    if (status == HMMEDA_OK && seen.points + seen.commas == 0 && seen.doubtful_line > 0 &&
        layout->separator != ',') {
        return FAILURE(error, HMMEDA_ERROR_FORMAT,
                       "%s:%zu: the comma in \"%s\" may mark decimals or thousands: give "
                       "--decimal comma or --decimal point",
                       file->name, seen.doubtful_line, seen.doubtful);
    }
    return status;
}

typedef enum spelling { WHOLE = 1, GROUPED = 2, FRACTION = 4 } spelling;

/* 987, 1.234 and 1.23 in turn; 0 for a cell that is no number. */
static int spelling_of(cell source) {
    double value = 0;
    if (cell_label(source, '.', &value) != CELL_NUMBER) {
        return 0;
    }
    if (memchr(source.text, '.', source.length) == NULL) {
        return WHOLE;
    }
    return cell_label(source, ',', &value) == CELL_NUMBER ? GROUPED : FRACTION;
}

/* Where semicolons separate, points often group thousands. That decides the order of a column with
 * both 987 and 1.234, and only a number like 1.23 rules it out. */
static hmmeda_status doubt_points(const text_file *file, const table_layout *layout,
                                  hmmeda_error *error) {
    uint8_t *spellings = calloc(layout->width + 1, sizeof *spellings);
    if (spellings == NULL) {
        return NO_MEMORY(error);
    }
    bool settled = false;
    size_t mixed_column = 0;
    record_reader reader;
    records_open(&reader, file, layout->separator, layout->rows, error);
    while (!settled && records_next(&reader)) {
        for (size_t i = 0; i < reader.count && i < layout->width; i++) {
            spellings[i] |= (uint8_t)spelling_of(reader.cells[i]);
            settled |= (spellings[i] & FRACTION) != 0;
            mixed_column = spellings[i] == (WHOLE | GROUPED) ? i + 1 : mixed_column;
        }
    }
    free(spellings);
    hmmeda_status status = records_close(&reader);
    if (status == HMMEDA_OK && !settled && mixed_column > 0) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT,
                       "%s: the points in column %zu may mark decimals or thousands: give "
                       "--decimal point, or --decimal comma if 1.234 means 1234",
                       file->name, mixed_column);
    }
    return status;
}

hmmeda_status layout_find_decimal_mark(const text_file *file, table_layout *layout,
                                       hmmeda_error *error) {
    if (layout->decimal_mark != '\0') {
        return HMMEDA_OK;
    }
    hmmeda_status status = weigh_commas(file, layout, error);
    bool doubtful = status == HMMEDA_OK && layout->separator == ';' &&
                    layout->decimal_mark == '.' &&
                    strchr(file->bytes + layout->rows.offset, '.') != NULL;
    return doubtful ? doubt_points(file, layout, error) : status;
}
