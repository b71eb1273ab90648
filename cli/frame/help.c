#include "frame/help.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum { PAGE_WIDTH = 80, MEANING_COLUMN = 26 };

__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...) {
    size_t used = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + used, HELP_TEXT_SIZE - used, format, values);
    va_end(values);
}

static void start_sentence(char *text, const char *words) {
    size_t length = strlen(words);
    snprintf(text, HELP_TEXT_SIZE, "%s%s", words,
             length > 0 && words[length - 1] == '.' ? "" : ".");
    text[0] = (char)toupper((unsigned char)text[0]);
}

const char *help_option_usage(const catalog_entry *entry, char text[HELP_TEXT_SIZE]) {
    const command_option *option = &entry->option;
    snprintf(text, HELP_TEXT_SIZE, "--%s%s", catalog_is_negatable(entry) ? "[no-]" : "",
             option->name);
    if (option->argument != NULL) {
        append(text, " %s", option->argument);
    }
    return text;
}

static void append_range(char *text, const hmmeda_option_info *info) {
    const double practically_unbounded = 1e9;
    if (info->max < practically_unbounded) {
        append(text, " From %.10g to %.10g.", info->min, info->max);
    } else if (info->min > 1) {
        append(text, " At least %.10g.", info->min);
    }
}

const char *help_option_meaning(const catalog_entry *entry, char text[HELP_TEXT_SIZE]) {
    const hmmeda_option_info *info = entry->info;
    if (info == NULL) {
        return entry->option.help;
    }
    start_sentence(text, info->help);
    if (info->type == HMMEDA_OPTION_INTEGER || info->type == HMMEDA_OPTION_REAL) {
        append_range(text, info);
    }
    if (info->choices != NULL) {
        append(text, " One of ");
        for (const char *at = info->choices; *at != '\0'; at++) {
            append(text, "%s", *at == '|' ? ", " : (char[]){*at, '\0'});
        }
        append(text, ".");
    }
    if (info->fallback != NULL &&
        (info->type != HMMEDA_OPTION_FLAG || catalog_is_negatable(entry))) {
        append(text, " Default: %s.", info->type == HMMEDA_OPTION_FLAG ? "on" : info->fallback);
    }
    return text;
}

const char *help_algorithm_meaning(const hmmeda_algorithm_info *algorithm,
                                   char text[HELP_TEXT_SIZE]) {
    static const char *const spaces[] = {"permutations", "subsets", "sequences", "choices"};
    start_sentence(text, algorithm->summary);
    const char *separator = " For ";
    for (size_t kind = 0; kind < sizeof spaces / sizeof spaces[0]; kind++) {
        if ((algorithm->spaces >> kind & 1) != 0) {
            append(text, "%s%s", separator, spaces[kind]);
            separator = ", ";
        }
    }
    append(text, "; %s constraints.", algorithm->constraints ? "with" : "without");
    return text;
}

/* The cursor stands at `indent`. A line break in the text parts paragraphs. */
static void print_wrapped(FILE *stream, const char *text, int indent) {
    int column = indent;
    while (*text != '\0') {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length >= PAGE_WIDTH) {
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        }
        column += fprintf(stream, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n' && text[1] != '\0') {
            column = fprintf(stream, "\n\n%*s", indent, "") - 2;
        }
        text += *text != '\0';
    }
    fputc('\n', stream);
}

static void print_term(FILE *stream, int indent, const char *term, int column,
                       const char *meaning) {
    int used = fprintf(stream, "%*s%s", indent, "", term);
    if (used + 2 > column) {
        fputc('\n', stream);
        used = 0;
    }
    fprintf(stream, "%*s", column - used, "");
    print_wrapped(stream, meaning, column);
}

static void print_examples(FILE *stream, const char *examples, size_t most) {
    for (size_t count = 0; *examples != '\0' && count < most; count++) {
        int length = (int)strcspn(examples, "\n");
        fprintf(stream, "  %.*s\n", length, examples);
        examples += length + (examples[length] != '\0');
    }
}

void help_print_overview(FILE *stream) {
    fputs("Usage: hmmeda COMMAND [OPTIONS]\n\n"
          "Finds a good ordering, subset or sequence for an objective that it can only call.\n\n"
          "Commands:\n",
          stream);
    const command *subcommand = NULL;
    char text[HELP_TEXT_SIZE];
    for (size_t i = 0; (subcommand = command_at(i)) != NULL; i++) {
        start_sentence(text, subcommand->summary);
        print_term(stream, 2, subcommand->name, 12, text);
    }
    fputs("\nExamples:\n", stream);
    for (size_t i = 0; (subcommand = command_at(i)) != NULL; i++) {
        print_examples(stream, subcommand->examples, 1);
    }
    fputs("\n`hmmeda COMMAND --help` lists its options; `hmmeda --version` shows the release.\n",
          stream);
}

static void print_group(const command *subcommand, option_group group,
                        const hmmeda_algorithm_info *algorithm) {
    catalog_entry entry;
    char usage[HELP_TEXT_SIZE];
    char meaning[HELP_TEXT_SIZE];
    for (size_t i = 0; catalog_at(subcommand, i, &entry); i++) {
        if (entry.group == group && entry.algorithm == algorithm) {
            print_term(stdout, algorithm != NULL ? 4 : 2, help_option_usage(&entry, usage),
                       MEANING_COLUMN, help_option_meaning(&entry, meaning));
        }
    }
}

void help_print_command(const command *subcommand) {
    printf("Usage: hmmeda %s %s\n\n", subcommand->name, subcommand->usage);
    print_wrapped(stdout, subcommand->description, 0);
    puts("\nOptions:");
    print_group(subcommand, GROUP_OWN, NULL);
    if (subcommand->searches != SEARCHES_NOTHING) {
        puts("\nOptions of every search:");
        print_group(subcommand, GROUP_SEARCH, NULL);
        puts("\nAlgorithms and their options:");
        const hmmeda_algorithm_info *algorithm = NULL;
        char text[HELP_TEXT_SIZE];
        for (size_t i = 0; (algorithm = hmmeda_algorithm_at(i)) != NULL; i++) {
            print_term(stdout, 2, algorithm->name, 12, help_algorithm_meaning(algorithm, text));
            print_group(subcommand, GROUP_ALGORITHM, algorithm);
        }
    }
    puts("\nExamples:");
    print_examples(stdout, subcommand->examples, SIZE_MAX);
}
