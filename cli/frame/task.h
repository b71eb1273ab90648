/* What is searched, and the user's terms for it. */
#ifndef HMMEDA_CLI_TASK_H
#define HMMEDA_CLI_TASK_H

#include "frame/fields.h"

/* Everything is borrowed. */
typedef struct search_task {
    const char *title;       /* heads the report */
    const char *value_label; /* such as "Tour length" */
    const char *headline;    /* the label of the line that the report stresses; NULL: the value's */
    int decimals;            /* of a value shown to people; 0: as many as it has */
    const hmmeda_space *space;
    /* Gives the objective, the direction, the objective-id and the default budget. Without one,
     * the subcommand evaluates, and sets the objective-id in `args->options` itself. */
    const hmmeda_problem *problem;
    const char *const *names; /* of the symbols; NULL: the space's, or else their numbers */
    bool numbered;            /* the names are numbers, and JSON gives them as such */
} search_task;

bool task_maximizes(const search_task *task, const arguments *args);
const char *task_name(const search_task *task, size_t position, int32_t symbol,
                      char buffer[HMMEDA_NUMBER_SIZE]);
const char *task_format_value(const search_task *task, double value,
                              char buffer[HMMEDA_NUMBER_SIZE]);
/* NULL if memory runs out. Release it with free(). */
char *task_solution_text(const search_task *task, const int32_t *symbols, size_t length);
/* Adds the result's solution, under this label for people. */
#define SOLUTION_LABEL "Solution"
void task_describe_solution(const search_task *task, const hmmeda_result *result,
                            fields *described);

/* Adds the solutions of --start and --known to the options. */
hmmeda_status task_read_solutions(const search_task *task, const arguments *args,
                                  hmmeda_options *options, hmmeda_error *error);
/* Sets what the task's problem decides: direction, objective-id and, unless given, the budget. */
hmmeda_status task_configure(const search_task *task, hmmeda_options *options, hmmeda_error *error);

#endif
