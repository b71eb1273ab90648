/* Feature selection from a table, as `select` and `compare` take it. */
#ifndef HMMEDA_CLI_TABLE_SELECTION_H
#define HMMEDA_CLI_TABLE_SELECTION_H

#include "frame/task.h"
#include "table/table.h"

extern const command_option table_options[];

typedef struct table_selection {
    data_table table;
    hmmeda_selection settings; /* but for the seed */
} table_selection;

/* Reads the first operand. Free the selection even after a failure. */
hmmeda_status selection_load(const arguments *args, table_selection *selection,
                             hmmeda_error *error);
void selection_free(table_selection *selection);

/* Draws the split from the seed. It is thread-safe. The task borrows from the selection and the
 * problem. `split` may be NULL. */
hmmeda_status selection_make_problem(const table_selection *selection, uint64_t seed,
                                     hmmeda_problem **problem, search_task *task,
                                     hmmeda_split *split, hmmeda_error *error);

/* Says what was read, what was left out and how subsets are scored. `split` may be NULL. */
void selection_describe(const table_selection *selection, const hmmeda_split *split,
                        fields *described);

/* Such as "balanced accuracy". */
const char *selection_metric_words(const table_selection *selection);

/* As the options take them, in the order of their enumerations. NULL ends them. */
extern const char *const metric_names[];
extern const char *const protocol_names[];

#endif
