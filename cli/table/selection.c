#include "table/selection.h"

#include <string.h>
#include <strings.h>

const char *const metric_names[] = {"accuracy", "balanced", "r2", NULL};
const char *const protocol_names[] = {"holdout", "paper", NULL};

const command_option table_options[] = {
    {"size", "K|MIN:MAX", "How many features to choose. Required for a table.", OPTION_PLAIN},
    {"label", "COLUMN", "The column to predict, by name or number from 1. Default: the last.",
     OPTION_PLAIN},
    {"labels-file", "FILE", "Take the labels from this file, one a line, instead of a column.",
     OPTION_INPUT_FILE},
    {"ignore", "COLUMNS", "Leave out these columns: names, numbers or ranges, as in id,4-7.",
     OPTION_PLAIN},
    {"metric", "NAME",
     "accuracy, balanced (the mean accuracy over classes) or r2. Default: r2 for a continuous "
     "target; else balanced, or accuracy under the paper's protocol.",
     OPTION_PLAIN},
    {"protocol", "NAME",
     "holdout sets a quarter of the rows aside and searches the rest by leave-one-out; paper "
     "trains on 33% of the raw rows and searches on the others. Default: holdout.",
     OPTION_PLAIN},
    {"neighbors", "K", "How many nearest rows vote. Default: 1.", OPTION_PLAIN},
    {"header", "yes|no", "Whether the table names its columns. Default: detected.", OPTION_PLAIN},
    {"decimal", "point|comma", "The table's decimal mark. Default: detected.", OPTION_PLAIN},
    {0},
};

/* Each is a place in its option's words, or -1 if the option was not given. */
typedef struct choices {
    int metric;
    int protocol;
    int header;
    int decimal;
} choices;

static hmmeda_status read_choice(const arguments *args, const char *name, const char *const *words,
                                 int *choice, hmmeda_error *error) {
    const char *given = arguments_text(args, name);
    *choice = -1;
    if (given == NULL) {
        return HMMEDA_OK;
    }
    failure_describe(error, "--%s takes", name);
    for (int i = 0; words[i] != NULL; i++) {
        if (strcasecmp(words[i], given) == 0) {
            *choice = i;
            return HMMEDA_OK;
        }
        const char *joint = i == 0 ? "" : words[i + 1] != NULL ? "," : " or";
        failure_describe(error, "%s%s %s", error->message, joint, words[i]);
    }
    return BAD_USAGE(error, "%s, not \"%s\"", error->message, given);
}

static hmmeda_status read_options(const arguments *args, hmmeda_selection *settings,
                                  choices *chosen, hmmeda_error *error) {
    if (arguments_text(args, "size") == NULL) {
        return BAD_USAGE(error, "say how many features to choose, as in --size 8 or --size 3:8");
    }
    if (arguments_text(args, "label") != NULL && arguments_text(args, "labels-file") != NULL) {
        return BAD_USAGE(error, "give --label or --labels-file, not both");
    }
    const struct {
        const char *name;
        const char *const *words;
        int *choice;
    } options[] = {{"metric", metric_names, &chosen->metric},
                   {"protocol", protocol_names, &chosen->protocol},
                   {"header", (const char *const[]){"yes", "no", NULL}, &chosen->header},
                   {"decimal", (const char *const[]){"point", "comma", NULL}, &chosen->decimal}};
    hmmeda_status status =
        arguments_range(args, "size", &settings->min_size, &settings->max_size, error);
    if (status == HMMEDA_OK && settings->min_size == 0) {
        return BAD_USAGE(error, "--size must be at least 1");
    }
    for (size_t i = 0; status == HMMEDA_OK && i < sizeof options / sizeof *options; i++) {
        status = read_choice(args, options[i].name, options[i].words, options[i].choice, error);
    }
    return status == HMMEDA_OK
               ? arguments_count(args, "neighbors", 1, MAX_TABLE_ROWS, &settings->neighbors, error)
               : status;
}

static hmmeda_status parse_table(const arguments *args, const choices *chosen, data_table *table,
                                 hmmeda_error *error) {
    const char **ignored = calloc(args->given_count + 1, sizeof *ignored);
    if (ignored == NULL) {
        return NO_MEMORY(error);
    }
    size_t cursor = 0;
    for (size_t i = 0; (ignored[i] = arguments_next(args, "ignore", &cursor)) != NULL; i++) {
    }
    table_request request = {.hints = {.header = (header_choice)(HEADER_YES + chosen->header),
                                       .decimal_mark = "\0.,"[chosen->decimal + 1],
                                       .label = arguments_text(args, "label")},
                             .ignored = ignored};
    if (chosen->metric >= 0) {
        request.target = chosen->metric == HMMEDA_METRIC_R2 ? TARGET_CONTINUOUS : TARGET_CLASSES;
    }
    hmmeda_status status = table_parse(table, &request, error);
    free(ignored);
    return status;
}

static hmmeda_metric default_metric(const table_selection *selection) {
    if (selection->table.labels.classes == 0) {
        return HMMEDA_METRIC_R2;
    }
    return selection->settings.protocol == HMMEDA_PROTOCOL_PAPER ? HMMEDA_METRIC_ACCURACY
                                                                 : HMMEDA_METRIC_BALANCED;
}

hmmeda_status selection_load(const arguments *args, table_selection *selection,
                             hmmeda_error *error) {
    *selection = (table_selection){.settings.neighbors = 1};
    data_table *table = &selection->table;
    hmmeda_selection *settings = &selection->settings;
    const char *labels_path = arguments_text(args, "labels-file");
    choices chosen = {0};
    hmmeda_status status = read_options(args, settings, &chosen, error);
    if (status == HMMEDA_OK) {
        status = text_read(args, args->operands[0], &table->file, error);
    }
    if (status == HMMEDA_OK && labels_path != NULL) {
        status = text_read(args, labels_path, &table->labels_file, error);
    }
    if (status == HMMEDA_OK) {
        status = parse_table(args, &chosen, table, error);
    }
    settings->protocol =
        chosen.protocol >= 0 ? (hmmeda_protocol)chosen.protocol : HMMEDA_PROTOCOL_HOLDOUT;
    settings->metric =
        chosen.metric >= 0 ? (hmmeda_metric)chosen.metric : default_metric(selection);
    return status;
}

void selection_free(table_selection *selection) {
    table_free(&selection->table);
}

hmmeda_status selection_make_problem(const table_selection *selection, uint64_t seed,
                                     hmmeda_problem **problem, search_task *task,
                                     hmmeda_split *split, hmmeda_error *error) {
    const data_table *table = &selection->table;
    hmmeda_table matrix = {table->cells, table->labels.targets, table->labels.count,
                           table->feature_count, table->labels.classes};
    hmmeda_selection settings = selection->settings;
    settings.seed = seed;
    hmmeda_status status = hmmeda_problem_features(&matrix, &settings, problem, split, error);
    if (status != HMMEDA_OK) {
        return FAILURE(error, status, "%s: %s", table->file.name, error->message);
    }
    hmmeda_problem_info info;
    hmmeda_problem_describe(*problem, &info);
    *task = (search_task){.title = basename(table->file.name),
                          .value_label = "Search's own score",
                          .decimals = 4,
                          .space = info.space,
                          .problem = *problem,
                          .names = table->feature_names,
                          .numbered = !table->layout.has_header};
    return HMMEDA_OK;
}
