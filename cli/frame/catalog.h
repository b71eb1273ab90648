/* Every option that a subcommand takes: its own, the frame's and the library's, in groups. */
#ifndef HMMEDA_CLI_CATALOG_H
#define HMMEDA_CLI_CATALOG_H

#include "frame/command.h"

typedef enum option_group { GROUP_OWN, GROUP_SEARCH, GROUP_ALGORITHM } option_group;

typedef struct catalog_entry {
    command_option option;
    option_group group;
    const hmmeda_option_info *info;         /* for the library's; else NULL */
    const hmmeda_algorithm_info *algorithm; /* in GROUP_ALGORITHM, whose names may recur */
} catalog_entry;

/* False past the last. */
bool catalog_at(const command *subcommand, size_t index, catalog_entry *entry);

/* A flag that is on by default is also taken as --no-NAME. */
bool catalog_is_negatable(const catalog_entry *entry);

#endif
