#include "frame/catalog.h"

#include <string.h>

static const command_option general_options[] = {
    {"encoding", "NAME",
     "How the input files are encoded, such as CP1252 or UTF-16. Default: UTF-8.", OPTION_PLAIN},
    {"json", NULL, "Print the result as one JSON object.", OPTION_PLAIN},
    {"help", NULL, "Show the options and examples.", OPTION_PLAIN},
    {0},
};

static const command_option search_options[] = {
    {"start", "FILE",
     "Solutions to evaluate first: one a line, tab-separated, or an instance's solution file.",
     OPTION_INPUT_FILE},
    {"known", "FILE",
     "Solutions measured earlier, which are free: one a line, tab-separated, then the value.",
     OPTION_INPUT_FILE},
    {"report", "FILE", "Write a self-contained HTML page with charts of the search.",
     OPTION_OUTPUT_FILE},
    {"quiet", NULL, "Show no progress line.", OPTION_PLAIN},
    {0},
};

static bool is_offered(const command *subcommand, const char *name) {
    if (strcmp(name, "maximize") == 0 || strcmp(name, "noisy") == 0 ||
        strcmp(name, "objective-id") == 0) {
        return subcommand->searches == SEARCHES_OWN_OBJECTIVE;
    }
    if (strcmp(name, "algorithm") == 0 || strcmp(name, "journal") == 0) {
        return subcommand->searches != SEARCHES_REPEATEDLY;
    }
    return strcmp(name, "workers") != 0; /* `run` sets it from --jobs */
}

static catalog_entry library_entry(const hmmeda_option_info *info,
                                   const hmmeda_algorithm_info *algorithm) {
    static const char *const placeholders[] = {[HMMEDA_OPTION_INTEGER] = "N",
                                               [HMMEDA_OPTION_REAL] = "X",
                                               [HMMEDA_OPTION_CHOICE] = "NAME",
                                               [HMMEDA_OPTION_TEXT] = "TEXT"};
    command_option option = {info->name, placeholders[info->type], info->help, OPTION_PLAIN};
    if (strcmp(info->name, "journal") == 0) {
        option.argument = "FILE";
        option.role = OPTION_INPUT_FILE;
    } else if (strcmp(info->name, "algorithm") == 0) {
        option.argument = "NAME";
    }
    return (catalog_entry){option, algorithm != NULL ? GROUP_ALGORITHM : GROUP_SEARCH, info,
                           algorithm};
}

/* Counts `index` down through the table. */
static bool table_at(const command_option *table, option_group group, size_t *index,
                     catalog_entry *entry) {
    for (; table != NULL && table->name != NULL; table++) {
        if ((*index)-- == 0) {
            *entry = (catalog_entry){.option = *table, .group = group};
            return true;
        }
    }
    return false;
}

static bool search_at(const command *subcommand, size_t index, catalog_entry *entry) {
    const hmmeda_option_info *info = NULL;
    for (size_t i = 0; (info = hmmeda_option_at(i)) != NULL; i++) {
        if (is_offered(subcommand, info->name) && index-- == 0) {
            *entry = library_entry(info, NULL);
            return true;
        }
    }
    if (table_at(search_options, GROUP_SEARCH, &index, entry)) {
        return true;
    }
    const hmmeda_algorithm_info *algorithm = NULL;
    for (size_t i = 0; (algorithm = hmmeda_algorithm_at(i)) != NULL; i++) {
        if (index < algorithm->option_count) {
            *entry = library_entry(&algorithm->options[index], algorithm);
            return true;
        }
        index -= algorithm->option_count;
    }
    return false;
}

bool catalog_at(const command *subcommand, size_t index, catalog_entry *entry) {
    for (size_t table = 0; table < COMMAND_TABLES; table++) {
        if (table_at(subcommand->options[table], GROUP_OWN, &index, entry)) {
            return true;
        }
    }
    return table_at(general_options, GROUP_OWN, &index, entry) ||
           (subcommand->searches != SEARCHES_NOTHING && search_at(subcommand, index, entry));
}

bool catalog_is_negatable(const catalog_entry *entry) {
    const hmmeda_option_info *info = entry->info;
    return info != NULL && info->type == HMMEDA_OPTION_FLAG && info->fallback != NULL &&
           (strcmp(info->fallback, "true") == 0 || strcmp(info->fallback, "1") == 0);
}
