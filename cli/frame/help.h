/* --help and the manual, written from the subcommands' declarations and the library's tables. */
#ifndef HMMEDA_CLI_HELP_H
#define HMMEDA_CLI_HELP_H

#include <stdio.h>

#include "frame/catalog.h"

void help_print_overview(FILE *stream);
void help_print_command(const command *subcommand);
/* Every option, in Markdown. */
void help_print_reference(void);

enum { HELP_TEXT_SIZE = 1024 };

/* "--name ARGUMENT". */
const char *help_option_usage(const catalog_entry *entry, char text[HELP_TEXT_SIZE]);
/* The option's help, then its choices or range and its default. */
const char *help_option_meaning(const catalog_entry *entry, char text[HELP_TEXT_SIZE]);
/* The algorithm's summary, then what it serves. */
const char *help_algorithm_meaning(const hmmeda_algorithm_info *algorithm,
                                   char text[HELP_TEXT_SIZE]);

#endif
