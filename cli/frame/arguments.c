#include <errno.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "frame/catalog.h"

typedef struct popt_table {
    struct poptOption *rows; /* the value of entry i is 2i + 1, and of its negation 2i + 2 */
    char (*negations)[64];
} popt_table;

static bool build_table(const command *subcommand, popt_table *table) {
    catalog_entry entry;
    size_t count = 0;
    while (catalog_at(subcommand, count, &entry)) {
        count++;
    }
    table->rows = calloc(2 * count + 1, sizeof *table->rows);
    table->negations = calloc(count + 1, sizeof *table->negations);
    if (table->rows == NULL || table->negations == NULL) {
        return false;
    }
    struct poptOption *row = table->rows;
    for (int i = 0; catalog_at(subcommand, (size_t)i, &entry); i++) {
        const command_option *option = &entry.option;
        *row++ = (struct poptOption){.longName = option->name,
                                     .shortName = strcmp(option->name, "help") == 0 ? 'h' : '\0',
                                     .argInfo =
                                         option->argument != NULL ? POPT_ARG_STRING : POPT_ARG_NONE,
                                     .val = 2 * i + 1};
        if (catalog_is_negatable(&entry)) {
            snprintf(table->negations[i], sizeof table->negations[i], "no-%s", option->name);
            *row++ = (struct poptOption){.longName = table->negations[i], .val = 2 * i + 2};
        }
    }
    return true;
}

static hmmeda_status take_option(poptContext context, int code, arguments *args,
                                 hmmeda_error *error) {
    catalog_entry entry;
    catalog_at(args->command, (size_t)(code - 1) / 2, &entry);
    char *value = entry.option.argument != NULL ? poptGetOptArg(context)
                                                : strdup(code % 2 == 1 ? "true" : "false");
    given_option *given = reallocarray(args->given, args->given_count + 1, sizeof *given);
    args->given = given != NULL ? given : args->given;
    if (value == NULL || given == NULL) {
        free(value);
        return NO_MEMORY(error);
    }
    given[args->given_count++] = (given_option){entry.option.name, value, entry.option.role};
    return entry.info != NULL ? hmmeda_options_set(args->options, entry.option.name, value, error)
                              : HMMEDA_OK;
}

static hmmeda_status take_operands(poptContext context, size_t room, arguments *args,
                                   hmmeda_error *error) {
    args->operands = calloc(room + 1, sizeof *args->operands);
    if (args->operands == NULL) {
        return NO_MEMORY(error);
    }
    for (const char *operand = NULL; (operand = poptGetArg(context)) != NULL;) {
        if ((args->operands[args->operand_count++] = strdup(operand)) == NULL) {
            return NO_MEMORY(error);
        }
    }
    const command *subcommand = args->command;
    if (arguments_flag(args, "help")) {
        return HMMEDA_OK;
    }
    if (args->operand_count < subcommand->min_operands) {
        return BAD_USAGE(error, "usage: hmmeda %s %s", subcommand->name, subcommand->usage);
    }
    if (args->operand_count > subcommand->max_operands) {
        return BAD_USAGE(error, "unexpected argument \"%s\"",
                         args->operands[subcommand->max_operands]);
    }
    return HMMEDA_OK;
}

static hmmeda_status parse_words(const popt_table *table, arguments *args, hmmeda_error *error) {
    int count = 0;
    bool parted = false;
    for (; args->words[count] != NULL; count++) {
        parted |= strcmp(args->words[count], "--") == 0;
    }
    poptContext context =
        poptGetContext(NULL, count, (const char **)args->words, table->rows, POPT_CONTEXT_NO_EXEC);
    if (context == NULL) {
        return NO_MEMORY(error);
    }
    hmmeda_status status = HMMEDA_OK;
    int code = 0;
    while (status == HMMEDA_OK && (code = poptGetNextOpt(context)) > 0) {
        status = take_option(context, code, args, error);
    }
    if (code < -1) {
        bool maybe_programs = args->command->searches == SEARCHES_OWN_OBJECTIVE && !parted;
        status = BAD_USAGE(error, "%s: %s%s", poptBadOption(context, 0), poptStrerror(code),
                           maybe_programs ? "; put -- before the command" : "");
    }
    if (status == HMMEDA_OK) {
        status = take_operands(context, (size_t)count, args, error);
    }
    poptFreeContext(context);
    return status;
}

/* popt would silently put another argument in this text's place. */
static hmmeda_status refuse_substitution(const char *const *words, hmmeda_error *error) {
    for (; *words != NULL && strcmp(*words, "--") != 0; words++) {
        if (strstr(*words, "!#:+") != NULL) {
            return BAD_USAGE(error,
                             "an option cannot hold \"!#:+\", as \"%s\" does; a file of items can",
                             *words);
        }
    }
    return HMMEDA_OK;
}

hmmeda_status arguments_parse(const command *subcommand, const char *const *words, arguments *args,
                              hmmeda_error *error) {
    *args = (arguments){.command = subcommand, .words = words};
    popt_table table = {0};
    hmmeda_status status = refuse_substitution(words, error);
    if (status == HMMEDA_OK) {
        status = hmmeda_options_create(&args->options, error);
    }
    if (status == HMMEDA_OK) {
        status =
            build_table(subcommand, &table) ? parse_words(&table, args, error) : NO_MEMORY(error);
    }
    free(table.rows);
    free(table.negations);
    return status;
}

void arguments_free(arguments *args) {
    for (size_t i = 0; i < args->given_count; i++) {
        free(args->given[i].value);
    }
    for (size_t i = 0; i < args->operand_count; i++) {
        free(args->operands[i]);
    }
    free(args->given);
    free(args->operands);
    hmmeda_options_free(args->options);
}

const char *arguments_next(const arguments *args, const char *name, size_t *cursor) {
    while (*cursor < args->given_count) {
        const given_option *given = &args->given[(*cursor)++];
        if (strcmp(given->name, name) == 0) {
            return given->value;
        }
    }
    return NULL;
}

const char *arguments_text(const arguments *args, const char *name) {
    for (size_t i = args->given_count; i-- > 0;) {
        if (strcmp(args->given[i].name, name) == 0) {
            return args->given[i].value;
        }
    }
    return NULL;
}

bool arguments_flag(const arguments *args, const char *name) {
    const char *value = arguments_text(args, name);
    return value != NULL && strcmp(value, "true") == 0;
}

size_t arguments_threads(const arguments *args) {
    const char *text = hmmeda_options_get(args->options, "threads");
    size_t threads = text != NULL ? (size_t)strtod(text, NULL) : 0;
    return threads > 0 ? threads : hmmeda_cpu_count();
}

/* The text after the number, or NULL if it starts with none. */
static const char *scan_count(const char *text, size_t *count) {
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && errno == 0 ? end : NULL;
}

hmmeda_status arguments_count(const arguments *args, const char *name, size_t min, size_t max,
                              size_t *count, hmmeda_error *error) {
    const char *text = arguments_text(args, name);
    if (text == NULL) {
        return HMMEDA_OK;
    }
    const char *rest = scan_count(text, count);
    if (rest == NULL || *rest != '\0' || *count < min || *count > max) {
        return BAD_USAGE(error, "--%s takes a whole number from %zu to %zu, not \"%s\"", name, min,
                         max, text);
    }
    return HMMEDA_OK;
}

hmmeda_status arguments_range(const arguments *args, const char *name, size_t *min, size_t *max,
                              hmmeda_error *error) {
    const char *text = arguments_text(args, name);
    if (text == NULL) {
        return HMMEDA_OK;
    }
    const char *rest = scan_count(text, min);
    *max = *min;
    if (rest != NULL && *rest == ':') {
        rest = scan_count(rest + 1, max);
    }
    if (rest == NULL || *rest != '\0' || *min > *max) {
        return BAD_USAGE(error,
                         "--%s takes a whole number or MIN:MAX, such as 8 or 3:8, not \"%s\"", name,
                         text);
    }
    return HMMEDA_OK;
}
