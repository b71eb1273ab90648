/* A user's table, as features and labels. */
#ifndef HMMEDA_CLI_TABLE_TABLE_H
#define HMMEDA_CLI_TABLE_TABLE_H

#include "table/labels.h"
#include "table/layout.h"

enum { MAX_TABLE_ROWS = 4000000, MAX_TABLE_CELLS = 200000000 };

typedef enum column_role {
    COLUMN_FEATURE,
    COLUMN_LABEL,
    COLUMN_IGNORED,
    COLUMN_TEXT,
    COLUMN_EMPTY,
    COLUMN_ROW_NAMES /* the unnamed first column that pandas and R write */
} column_role;

typedef struct table_column {
    char *name; /* unique; its number from 1 if it has none */
    bool named;
    column_role role;
    size_t gaps;
    size_t words;
    size_t first_word_line;
    char *first_word;
} table_column;

typedef struct table_request {
    layout_hints hints;
    const char *const *ignored; /* lists of columns; NULL ends them */
    target_choice target;
} table_request;

/* Start from {0}, with `file` and perhaps `labels_file` read. The table owns them. */
typedef struct data_table {
    text_file file;
    text_file labels_file;

    table_layout layout;
    table_column *columns; /* `layout.width` of them */
    size_t label_column;   /* without a labels file */
    bool labels_have_header;
    label_set labels;
    size_t unlabelled_rows;
    size_t total_rows; /* lines such as "Total", which are left out */

    double *cells; /* `labels.count` rows of `feature_count` */
    size_t feature_count;
    size_t *feature_columns;
    const char **feature_names;
} data_table;

/* Free the table even after a failure. */
hmmeda_status table_parse(data_table *table, const table_request *request, hmmeda_error *error);
void table_free(data_table *table);

/* Names the columns, and marks the label and those to ignore. */
hmmeda_status table_assign_columns(data_table *table, const table_request *request,
                                   hmmeda_error *error);

/* Writes the header and every row, cut down to these features and the label. */
hmmeda_status table_write(const data_table *table, const int32_t *features, size_t count,
                          FILE *stream, hmmeda_error *error);

/* Goes through the rows of the table and of its labels file together. */
typedef struct row_reader {
    const data_table *table;
    record_reader rows;
    record_reader labels;
    cell label;
    size_t label_line;
} row_reader;

/* If the labels file has a header, `label` holds it until the first row is read. */
void rows_open(row_reader *reader, const data_table *table, hmmeda_error *error);
/* False at the end, and after a failure. A row has a cell for every column. */
bool rows_next(row_reader *reader);
hmmeda_status rows_close(row_reader *reader);

static inline bool table_has_labels_file(const data_table *table) {
    return table->labels_file.bytes != NULL;
}

#endif
