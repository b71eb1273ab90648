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

hmmeda_status layout_find_decimal_mark(const text_file *file, table_layout *layout,
                                       hmmeda_error *error) {
    if (layout->decimal_mark != '\0') {
        return HMMEDA_OK;
    }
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
