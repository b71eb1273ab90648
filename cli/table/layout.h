/* Finds out how a table was saved: its separator, its decimal mark, and where its rows begin. */
#ifndef HMMEDA_CLI_TABLE_LAYOUT_H
#define HMMEDA_CLI_TABLE_LAYOUT_H

#include "table/cells.h"

typedef enum header_choice { HEADER_DETECT, HEADER_YES, HEADER_NO } header_choice;

/* What the user says of the table. Start from {0}. */
typedef struct layout_hints {
    header_choice header;
    char decimal_mark;
    const char *label; /* a line that holds this name is the header */
} layout_hints;

typedef struct table_layout {
    char separator;
    char decimal_mark;
    size_t width; /* up to the last column that is in use */
    bool has_header;
    text_place header;
    size_t header_shift; /* 1 if it has no cell over the row names, as R writes it */
    text_place rows;
    size_t skipped_records; /* titles above the header, and units below it */
} table_layout;

hmmeda_status layout_detect(const text_file *file, const layout_hints *hints, table_layout *layout,
                            hmmeda_error *error);

/* Decides between point and comma from the cells of the rows, unless `layout` has a mark. */
hmmeda_status layout_find_decimal_mark(const text_file *file, table_layout *layout,
                                       hmmeda_error *error);

#endif
