/* The reduced table keeps the original's separator, column order and spelling of cells. */
#include <string.h>

#include "table/table.h"

/* A spreadsheet would run such a cell. */
static bool looks_like_formula(cell source, char mark) {
    double value = 0;
    return source.length > 1 && strchr("=+-@", *source.text) != NULL &&
           cell_feature(source, mark, &value) == CELL_TEXT;
}

static void write_cell(const table_layout *layout, cell source, FILE *stream) {
    bool quoted = source.length == 0 && layout->separator == ' ';
    for (size_t i = 0; i < source.length; i++) {
        char letter = source.text[i];
        quoted |= letter == layout->separator || letter == '"' || letter == ';' || letter == '\n' ||
                  letter == '\t' || (letter == ',' && layout->decimal_mark != ',');
    }
    if (quoted) {
        putc_unlocked('"', stream);
    }
    if (looks_like_formula(source, layout->decimal_mark)) {
        putc_unlocked('\'', stream);
    }
    for (size_t i = 0; i < source.length; i++) {
        if (source.text[i] == '"') {
            putc_unlocked('"', stream);
        }
        putc_unlocked(source.text[i], stream);
    }
    if (quoted) {
        putc_unlocked('"', stream);
    }
}

static cell cell_of(const data_table *table, const cell *row, size_t column) {
    const char *name = table->columns[column].name;
    return row != NULL ? row[column] : (cell){name, strlen(name)};
}

/* Without `row`, the header. */
static void write_record(const data_table *table, const int32_t *features, size_t count,
                         const cell *row, cell label, FILE *stream) {
    size_t label_place = table_has_labels_file(table) ? count : 0;
    while (label_place < count &&
           table->feature_columns[features[label_place]] < table->label_column) {
        label_place++;
    }
    for (size_t place = 0; place <= count; place++) {
        cell written = label;
        if (place != label_place) {
            int32_t feature = features[place - (place > label_place)];
            written = cell_of(table, row, table->feature_columns[feature]);
        }
        write_cell(&table->layout, written, stream);
        putc_unlocked(place < count ? table->layout.separator : '\n', stream);
    }
}

hmmeda_status table_write(const data_table *table, const int32_t *features, size_t count,
                          FILE *stream, hmmeda_error *error) {
    row_reader reader;
    rows_open(&reader, table, error);
    if (table->layout.has_header) {
        cell label = !table_has_labels_file(table) ? cell_of(table, NULL, table->label_column)
                     : reader.label.length > 0     ? reader.label
                                                   : (cell){"label", strlen("label")};
        write_record(table, features, count, NULL, label, stream);
    }
    size_t rows = table->labels.count + table->unlabelled_rows;
    for (size_t row = 0; row < rows && rows_next(&reader); row++) {
        write_record(table, features, count, reader.rows.cells, reader.label, stream);
    }
    return rows_close(&reader);
}
