/* The space that `run`'s options declare. */
#ifndef HMMEDA_CLI_RUN_SPACE_H
#define HMMEDA_CLI_RUN_SPACE_H

#include "frame/command.h"

extern const command_option space_options[];

/* Items are numbered by their first appearance. Free `space` even after a failure. */
hmmeda_status space_from_arguments(const arguments *args, hmmeda_space **space,
                                   hmmeda_error *error);

/* Adds --pin, --before, --require, --exclusive and --forbid. */
hmmeda_status space_add_constraints(const arguments *args, hmmeda_space *space,
                                    hmmeda_error *error);

#endif
