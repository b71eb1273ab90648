/* Output files, which appear whole or not at all. */
#ifndef HMMEDA_CLI_OUTPUT_H
#define HMMEDA_CLI_OUTPUT_H

#include <stdio.h>

#include "frame/command.h"

typedef struct output_file {
    FILE *stream;
    const char *name;
    char *target;    /* the name with its links resolved */
    char *temporary; /* NULL for a pipe or device, which is written in place */
} output_file;

/* Fails if an output option names an operand, another option's file, or a place that cannot be
 * written. */
hmmeda_status output_check_all(const arguments *args, hmmeda_error *error);
/* Fails if an output option names this file. */
hmmeda_status output_spare(const arguments *args, const char *input, hmmeda_error *error);

/* After it succeeds, write to `stream` without checking, then call one of the next two. */
hmmeda_status output_open(const char *path, output_file *output, hmmeda_error *error);
hmmeda_status output_commit(output_file *output, hmmeda_error *error);
void output_abandon(output_file *output);

#endif
