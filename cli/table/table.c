/* Reads the rows, and sorts the columns into features and the rest. */
#include "table/table.h"

#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 1 << 21,
    NUMBERS_A_STRAY_WORD = 9 /* with this many or more, a word is a fault in a numeric column */
};

static hmmeda_status count_records(const text_file *file, char separator, text_place start,
                                   size_t *count, hmmeda_error *error) {
    record_reader reader;
    records_open(&reader, file, separator, start, error);
    for (*count = 0; records_next(&reader);) {
        ++*count;
    }
    return records_close(&reader);
}

/* One line more than the table has rows is a header. */
static hmmeda_status match_labels_file(data_table *table, hmmeda_error *error) {
    size_t rows = 0;
    size_t labels = 0;
    hmmeda_status status =
        count_records(&table->file, table->layout.separator, table->layout.rows, &rows, error);
    if (status == HMMEDA_OK) {
        status = count_records(&table->labels_file, NO_SEPARATOR, (text_place){0}, &labels, error);
    }
    table->labels_have_header = labels == rows + 1;
    row_reader reader;
    rows_open(&reader, table, error);
    double number = 0;
    bool headed = table->labels_have_header &&
                  !(cell_number(reader.label, '.', &number) && !table->layout.has_header);
    hmmeda_status reread = rows_close(&reader);
    if (status == HMMEDA_OK && labels != rows && !headed) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT, "%s has %zu labels, but %s has %zu rows",
                       table->labels_file.name, labels, table->file.name, rows);
    }
    return status != HMMEDA_OK ? status : reread;
}

/* Huge pages, where the system offers them, save most of the time that page faults take. */
static double *allocate_cells(size_t count) {
    size_t size = (count + 1) * sizeof(double);
    if (size < HUGE_PAGE) {
        return malloc(size);
    }
    size += -size % HUGE_PAGE;
    double *cells = aligned_alloc(HUGE_PAGE, size);
    if (cells != NULL) {
        madvise(cells, size, MADV_HUGEPAGE);
    }
    return cells;
}

static hmmeda_status make_room(data_table *table, hmmeda_error *error) {
    size_t lines = count_lines(&table->file, table->layout.rows);
    size_t width = table->layout.width;
    if (lines > MAX_TABLE_ROWS || lines * width > MAX_TABLE_CELLS) {
        return FAILURE(error, HMMEDA_ERROR_LIMIT,
                       "%s has %zu lines of %zu columns; the limits are %d rows and %d cells",
                       table->file.name, lines, width, MAX_TABLE_ROWS, MAX_TABLE_CELLS);
    }
    table->feature_columns = calloc(width, sizeof *table->feature_columns);
    table->feature_names = calloc(width, sizeof *table->feature_names);
    table->cells = allocate_cells(lines * width);
    if (!labels_start(&table->labels, lines) || table->feature_columns == NULL ||
        table->feature_names == NULL || table->cells == NULL) {
        return NO_MEMORY(error);
    }
    for (size_t i = 0; i < width; i++) {
        if (table->columns[i].role == COLUMN_FEATURE) {
            table->feature_columns[table->feature_count++] = i;
        }
    }
    return HMMEDA_OK;
}

/* False if memory runs out. */
static bool read_features(data_table *table, const record_reader *row, double *values) {
    for (size_t i = 0; i < table->feature_count; i++) {
        cell source = row->cells[table->feature_columns[i]];
        if (cell_number(source, table->layout.decimal_mark, &values[i])) {
            continue;
        }
        cell_kind kind = cell_feature(source, table->layout.decimal_mark, &values[i]);
        table_column *column = &table->columns[table->feature_columns[i]];
        column->gaps += kind == CELL_MISSING;
        if (kind == CELL_TEXT && column->words++ == 0) {
            column->first_word_line = row->line;
            column->first_word = strndup(source.text, cell_excerpt_length(source));
            if (column->first_word == NULL) {
                return false;
            }
        }
    }
    return true;
}

static bool is_total(const record_reader *row) {
    const char *rest = row->file->bytes + row->next.offset;
    return (cell_is(row->cells[0], "total") || cell_is(row->cells[0], "sum")) &&
           rest[strspn(rest, ",; \t\r\n")] == '\0';
}

static hmmeda_status read_rows(data_table *table, hmmeda_error *error) {
    row_reader reader;
    rows_open(&reader, table, error);
    while (rows_next(&reader)) {
        double label = 0;
        double *values = table->cells + table->labels.count * table->feature_count;
        if (table->columns[0].role != COLUMN_LABEL && is_total(&reader.rows)) {
            table->total_rows++;
        } else if (cell_label(reader.label, table->layout.decimal_mark, &label) == CELL_MISSING) {
            table->unlabelled_rows++;
        } else if (!read_features(table, &reader.rows, values) ||
                   !labels_add(&table->labels, reader.label, label, reader.label_line)) {
            reader.rows.status = NO_MEMORY(error);
        }
    }
    hmmeda_status status = rows_close(&reader);
    if (status == HMMEDA_OK && table->labels.count == 0) {
        return FAILURE(
            error, HMMEDA_ERROR_FORMAT,
            "%s has no row with a label: their column is empty, and --label names another",
            table->file.name);
    }
    return status;
}

static hmmeda_status judge_column(const data_table *table, table_column *column,
                                  hmmeda_error *error) {
    size_t numbers = table->labels.count - column->gaps - column->words;
    if (column->words > 0 && numbers >= NUMBERS_A_STRAY_WORD * column->words) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT,
                       "%s:%zu: \"%s\" is not a finite number, like the rest of column %s: correct "
                       "or empty the cell, or --ignore the column",
                       table->file.name, column->first_word_line, column->first_word, column->name);
    }
    column->role = column->words > 0 ? COLUMN_TEXT : numbers == 0 ? COLUMN_EMPTY : COLUMN_FEATURE;
    return HMMEDA_OK;
}

static void close_up(data_table *table) {
    double *kept = table->cells;
    const double *read = table->cells;
    for (size_t row = 0; row < table->labels.count; row++) {
        for (size_t i = 0; i < table->feature_count; i++) {
            *kept = *read++;
            kept += table->columns[table->feature_columns[i]].role == COLUMN_FEATURE;
        }
    }
}

static hmmeda_status keep_features(data_table *table, hmmeda_error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < table->feature_count; i++) {
        table_column *column = &table->columns[table->feature_columns[i]];
        hmmeda_status status = judge_column(table, column, error);
        if (status != HMMEDA_OK) {
            return status;
        }
        kept += column->role == COLUMN_FEATURE;
    }
    if (kept == 0) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT, "%s has no column of numbers to choose from",
                       table->file.name);
    }
    if (kept < table->feature_count) {
        close_up(table);
    }
    table->feature_count = 0;
    for (size_t i = 0; i < table->layout.width; i++) {
        if (table->columns[i].role == COLUMN_FEATURE) {
            table->feature_names[table->feature_count] = table->columns[i].name;
            table->feature_columns[table->feature_count++] = i;
        }
    }
    return HMMEDA_OK;
}

static hmmeda_status finish_labels(data_table *table, target_choice choice, hmmeda_error *error) {
    if (table_has_labels_file(table)) {
        return labels_finish(&table->labels, choice, table->labels_file.name, "the file", error);
    }
    char column[128];
    snprintf(column, sizeof column, "column %s", table->columns[table->label_column].name);
    return labels_finish(&table->labels, choice, table->file.name, column, error);
}

hmmeda_status table_parse(data_table *table, const table_request *request, hmmeda_error *error) {
    hmmeda_status status = layout_detect(&table->file, &request->hints, &table->layout, error);
    if (status == HMMEDA_OK) {
        status = table_assign_columns(table, request, error);
    }
    if (status == HMMEDA_OK) {
        status = make_room(table, error);
    }
    if (status == HMMEDA_OK && table_has_labels_file(table)) {
        status = match_labels_file(table, error);
    }
    if (status == HMMEDA_OK) {
        status = read_rows(table, error);
    }
    if (status == HMMEDA_OK) {
        status = keep_features(table, error);
    }
    return status == HMMEDA_OK ? finish_labels(table, request->target, error) : status;
}

void table_free(data_table *table) {
    for (size_t i = 0; table->columns != NULL && i < table->layout.width; i++) {
        free(table->columns[i].name);
        free(table->columns[i].first_word);
    }
    free(table->columns);
    free(table->cells);
    free(table->feature_columns);
    free(table->feature_names);
    labels_free(&table->labels);
    text_free(&table->file);
    text_free(&table->labels_file);
}
