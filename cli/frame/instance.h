/* Instance files, as `solve`, `score` and `compare` take them. */
#ifndef HMMEDA_CLI_INSTANCE_H
#define HMMEDA_CLI_INSTANCE_H

#include "frame/task.h"

/* --problem and --instance. */
extern const command_option instance_options[];

/* Reads the first operand. The task borrows from the problem. */
hmmeda_status instance_load(const arguments *args, hmmeda_problem **problem, search_task *task,
                            hmmeda_error *error);

/* Says what was read. */
void instance_describe(const hmmeda_problem *problem, const arguments *args, fields *described);

#endif
