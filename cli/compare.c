#include "compare/comparison.h"
#include "frame/instance.h"

enum { DEFAULT_RUNS = 10, MOST_RUNS = 100000 };

static hmmeda_status run_and_present(comparison *compared, fields *described, hmmeda_error *error) {
    hmmeda_status status = comparison_enlist(compared, error);
    if (status == HMMEDA_OK) {
        status = comparison_run(compared, error);
        hmmeda_error later;
        hmmeda_status presented =
            comparison_present(compared, described, status == HMMEDA_OK ? error : &later);
        status = status == HMMEDA_OK ? presented : status;
    }
    comparison_free(compared);
    fields_free(described);
    return status;
}

static hmmeda_status compare_on_table(comparison *compared, hmmeda_error *error) {
    table_selection selection;
    hmmeda_problem *problem = NULL;
    hmmeda_status status = selection_load(compared->args, &selection, error);
    if (status == HMMEDA_OK) {
        status = selection_make_problem(&selection, compared->seed, &problem, &compared->task, NULL,
                                        error);
    }
    if (status == HMMEDA_OK) {
        comparison on_table = *compared;
        on_table.table = &selection;
        on_table.holdout = selection.settings.protocol == HMMEDA_PROTOCOL_HOLDOUT;
        fields described = {0};
        selection_describe(&selection, NULL, &described);
        status = run_and_present(&on_table, &described, error);
    }
    hmmeda_problem_free(problem);
    selection_free(&selection);
    return status;
}

static hmmeda_status compare_on_instance(comparison *compared, hmmeda_error *error) {
    hmmeda_problem *problem = NULL;
    hmmeda_status status = instance_load(compared->args, &problem, &compared->task, error);
    if (status == HMMEDA_OK) {
        fields described = {0};
        instance_describe(problem, compared->args, &described);
        status = run_and_present(compared, &described, error);
    } else if (status == HMMEDA_ERROR_FORMAT || status == HMMEDA_ERROR_LIMIT) {
        failure_describe(error, "%s\nIf this is a table, give --size.", error->message);
    }
    hmmeda_problem_free(problem);
    return status;
}

static hmmeda_status compare(const arguments *args, hmmeda_error *error) {
    comparison compared = {.args = args, .runs = DEFAULT_RUNS};
    hmmeda_status status = arguments_count(args, "runs", 1, MOST_RUNS, &compared.runs, error);
    if (status == HMMEDA_OK) {
        status = hmmeda_options_settle_seed(args->options, &compared.seed, error);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    bool on_table = arguments_text(args, "size") != NULL;
    for (const command_option *other = on_table ? instance_options : table_options;
         other->name != NULL; other++) {
        if (arguments_text(args, other->name) != NULL) {
            return BAD_USAGE(error, "--%s is for %s", other->name,
                             on_table ? "instance files, but --size is for tables"
                                      : "tables, which also need --size");
        }
    }
    return on_table ? compare_on_table(&compared, error) : compare_on_instance(&compared, error);
}

static const command_option compare_options[] = {
    {"algorithms", "A,B,...",
     "The algorithms to compare. Each may carry its own options, as in "
     "ga:population=50:crossover=order.",
     OPTION_PLAIN},
    {"runs", "R", "Runs of each algorithm. Default: 10.", OPTION_PLAIN},
    {0},
};

const command compare_command = {
    .name = "compare",
    .usage = "FILE --algorithms A,B,... [OPTIONS]",
    .summary = "Compare algorithms over many runs on an instance or a table.",
    .description = "Runs each algorithm several times on an instance file or, with --size, on a "
                   "table, and ranks them by their mean. Run i of each has the same seed, and on a "
                   "table the same split. A rank test sets each against the leader.\n"
                   "Here --target counts the runs that reach it and stops none, and --threads is "
                   "the number of runs at once. An algorithm's option that is given outside "
                   "--algorithms goes to every algorithm that takes it.",
    .examples = "hmmeda compare gr24.tsp --algorithms adaptive,hmm-eda,ga --target 1272\n"
                "hmmeda compare nug20.dat --algorithms ga,ga:crossover=order --report ga.html\n"
                "hmmeda compare spam.csv --size 8 --algorithms adaptive,pbil --runs 30 --json",
    .options = {compare_options, instance_options, table_options},
    .searches = SEARCHES_REPEATEDLY,
    .min_operands = 1,
    .max_operands = 1,
    .run = compare,
};
