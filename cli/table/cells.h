/* What a cell holds. */
#ifndef HMMEDA_CLI_TABLE_CELLS_H
#define HMMEDA_CLI_TABLE_CELLS_H

#include "table/records.h"

typedef enum cell_kind { CELL_NUMBER, CELL_MISSING, CELL_TEXT } cell_kind;

/* A finite number whose decimal mark is `mark`, a point or a comma. The other of the two, a space
 * or an apostrophe may set off thousands. */
bool cell_number(cell source, char mark, double *value);

/* A feature: also an amount such as $5 or 5%, true or false. `value` is NaN unless the cell is a
 * number. */
cell_kind cell_feature(cell source, char mark, double *value);
/* A label: fewer words mean "missing", since "none" and "-" may name classes. */
cell_kind cell_label(cell source, char mark, double *value);

/* In any letter case. */
bool cell_is(cell source, const char *word);

#endif
