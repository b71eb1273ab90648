#include "table/table.h"

void rows_open(row_reader *reader, const data_table *table, hmmeda_error *error) {
    *reader = (row_reader){.table = table, .label = {"", 0}};
    records_open(&reader->rows, &table->file, table->layout.separator, table->layout.rows, error);
    records_open(&reader->labels, &table->labels_file, NO_SEPARATOR, (text_place){0}, error);
    if (table->labels_have_header && records_next(&reader->labels)) {
        reader->label = reader->labels.cells[0];
    }
}

static bool has_every_column(record_reader *rows, const table_layout *layout) {
    size_t count = rows->count;
    while (count > layout->width && rows->cells[count - 1].length == 0) {
        count--;
    }
    if (count != layout->width) {
        rows->status =
            FAILURE(rows->error, HMMEDA_ERROR_FORMAT,
                    "%s:%zu: the line that begins \"%.*s\" has %zu cell%s, but the table "
                    "has %zu columns",
                    rows->file->name, rows->line, CELL_EXCERPT(rows->cells[0]), count,
                    count == 1 ? "" : "s", layout->width);
    }
    return count == layout->width;
}

bool rows_next(row_reader *reader) {
    const data_table *table = reader->table;
    if (!records_next(&reader->rows) || !has_every_column(&reader->rows, &table->layout)) {
        return false;
    }
    const record_reader *source = table_has_labels_file(table) ? &reader->labels : &reader->rows;
    if (source == &reader->labels && !records_next(&reader->labels)) {
        return false;
    }
    reader->label = source->cells[table->label_column];
    reader->label_line = source->line;
    return true;
}

hmmeda_status rows_close(row_reader *reader) {
    hmmeda_status rows = records_close(&reader->rows);
    hmmeda_status labels = records_close(&reader->labels);
    return rows != HMMEDA_OK ? rows : labels;
}
