/* docs/options.md. */
#include <string.h>

#include "frame/help.h"

static void print_cell(const char *text) {
    for (; *text != '\0'; text++) {
        printf("%s%c", strchr("\\|<*`", *text) != NULL ? "\\" : "", *text);
    }
}

static void print_table(const command *subcommand, option_group group,
                        const hmmeda_algorithm_info *algorithm) {
    const char *heading = "\n| Option | Meaning |\n| --- | --- |\n";
    catalog_entry entry;
    char text[HELP_TEXT_SIZE];
    for (size_t i = 0; catalog_at(subcommand, i, &entry); i++) {
        if (entry.group == group && entry.algorithm == algorithm) {
            printf("%s| `", heading);
            for (const char *at = help_option_usage(&entry, text); *at != '\0'; at++) {
                printf("%s%c", *at == '|' ? "\\" : "", *at);
            }
            printf("` | ");
            print_cell(help_option_meaning(&entry, text));
            puts(" |");
            heading = "";
        }
    }
}

void help_print_reference(void) {
    const command everything = {.searches = SEARCHES_OWN_OBJECTIVE};
    puts(
        "# Options\n\n"
        "This page is the output of `hmmeda help options`. C and Python take the options of every\n"
        "algorithm, and those of every search from `algorithm` to `objective-id`, by the same "
        "names.");
    const command *subcommand = NULL;
    for (size_t i = 0; (subcommand = command_at(i)) != NULL; i++) {
        printf("\n## hmmeda %s\n\n    hmmeda %s %s\n", subcommand->name, subcommand->name,
               subcommand->usage);
        print_table(subcommand, GROUP_OWN, NULL);
    }
    puts("\n## Every search\n\n"
         "On the command line `--maximize`, `--noisy` and `--objective-id` are for `run` alone, "
         "and\n"
         "`compare` takes neither `--algorithm` nor `--journal`.");
    print_table(&everything, GROUP_SEARCH, NULL);
    puts("\n## Algorithms");
    const hmmeda_algorithm_info *algorithm = NULL;
    for (size_t i = 0; (algorithm = hmmeda_algorithm_at(i)) != NULL; i++) {
        char text[HELP_TEXT_SIZE];
        printf("\n### %s\n\n%s\n", algorithm->name, help_algorithm_meaning(algorithm, text));
        print_table(&everything, GROUP_ALGORITHM, algorithm);
    }
}
