/* What a subcommand declares, and what it is given. Parsing, --help and the manual all come from
 * the declaration. */
#ifndef HMMEDA_CLI_COMMAND_H
#define HMMEDA_CLI_COMMAND_H

#include "frame/failure.h"

/* No output may replace an input, and outputs are checked before the subcommand starts. */
typedef enum option_role { OPTION_PLAIN, OPTION_INPUT_FILE, OPTION_OUTPUT_FILE } option_role;

typedef struct command_option {
    const char *name;     /* NULL ends a table */
    const char *argument; /* such as "FILE"; NULL for a flag */
    const char *help;
    option_role role;
} command_option;

typedef enum search_kind {
    SEARCHES_NOTHING,
    SEARCHES_PROBLEM,       /* takes the options of every search and algorithm */
    SEARCHES_OWN_OBJECTIVE, /* also --maximize, --noisy and --objective-id */
    SEARCHES_REPEATEDLY     /* as SEARCHES_PROBLEM, without --algorithm and --journal */
} search_kind;

typedef struct given_option {
    const char *name;
    char *value; /* "true" for a flag */
    option_role role;
} given_option;

typedef struct arguments {
    const struct command *command;
    const char *const *words; /* the command line from the subcommand's name on; NULL ends it */
    char **operands;          /* those after `--` too; NULL ends them */
    size_t operand_count;
    given_option *given; /* in order, with repeats */
    size_t given_count;
    hmmeda_options *options; /* holds those that are the library's */
} arguments;

enum { COMMAND_TABLES = 4 };

typedef struct command {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    const char *description; /* paragraphs, a line each */
    const char *examples;    /* commands, a line each */
    /* Besides --help, --json and --encoding; for a search, --start, --known, --report, --quiet. */
    const command_option *options[COMMAND_TABLES];
    search_kind searches;
    size_t min_operands;
    size_t max_operands;
    hmmeda_status (*run)(const arguments *args, hmmeda_error *error);
} command;

/* The table of subcommands. NULL past the last. */
const command *command_at(size_t index);

/* Free `args` even after a failure. */
hmmeda_status arguments_parse(const command *subcommand, const char *const *words, arguments *args,
                              hmmeda_error *error);
void arguments_free(arguments *args);

/* The option's last value, or NULL if it was not given. */
const char *arguments_text(const arguments *args, const char *name);
bool arguments_flag(const arguments *args, const char *name);
/* Each value of a repeatable option, then NULL. Start `cursor` at 0. */
const char *arguments_next(const arguments *args, const char *name, size_t *cursor);

/* --threads, or else the number of CPUs. */
size_t arguments_threads(const arguments *args);

/* These leave their results alone if the option was not given. */
hmmeda_status arguments_count(const arguments *args, const char *name, size_t min, size_t max,
                              size_t *count, hmmeda_error *error);
/* K or MIN:MAX. */
hmmeda_status arguments_range(const arguments *args, const char *name, size_t *min, size_t *max,
                              hmmeda_error *error);

#endif
