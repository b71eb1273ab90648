#include "frame/output.h"
#include "frame/search.h"
#include "table/selection.h"

static hmmeda_status write_reduced(const char *path, const data_table *table,
                                   const hmmeda_result *result, hmmeda_error *error) {
    output_file output;
    hmmeda_status status = output_open(path, &output, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    status = table_write(table, result->solution, result->length, output.stream, error);
    if (status != HMMEDA_OK) {
        output_abandon(&output);
        return status;
    }
    return output_commit(&output, error);
}

static hmmeda_status describe_holdout(const table_selection *selection, search_session *session,
                                      hmmeda_error *error) {
    if (session->progress.enabled) {
        progress_show(&session->progress, "scoring the held-out rows, also with all %zu features",
                      selection->table.feature_count);
    }
    hmmeda_holdout held;
    hmmeda_status status = hmmeda_problem_holdout(session->task.problem, session->result.solution,
                                                  session->result.length,
                                                  arguments_threads(session->args), &held, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    session->task.headline = "Held-out score";
    fields *described = &session->before;
    fields_set(described, "holdout_score", json_from_number(held.score));
    fields_set(described, "all_features_score", json_from_number(held.all_features_score));
    fields_set(described, "baseline_score", json_from_number(held.baseline_score));
    fields_say(described, session->task.headline, "%.4f %s, on rows that the search never saw",
               held.score, selection_metric_words(selection));
    fields_say(described, "With all features", "%.4f", held.all_features_score);
    fields_say(described, "Constant guess", "%.4f", held.baseline_score);
    return HMMEDA_OK;
}

static bool counts_rows(const data_table *table, int32_t feature) {
    const double *cells = table->cells + feature;
    size_t row = 1;
    while (row < table->labels.count &&
           cells[row * table->feature_count] == cells[0] + (double)row) {
        row++;
    }
    return row == table->labels.count;
}

/* In a table that is sorted by label, a row number predicts perfectly and means nothing. */
static void warn_of_row_numbers(const data_table *table, search_session *session) {
    for (size_t i = 0; i < session->result.length; i++) {
        int32_t feature = session->result.solution[i];
        if (counts_rows(table, feature)) {
            fields_say(&session->after, "Warning",
                       "column %s only numbers the rows; --ignore leaves it out",
                       table->feature_names[feature]);
        }
    }
}

static hmmeda_status conclude(const table_selection *selection, search_session *session,
                              hmmeda_error *error) {
    /* The file comes first: on a large table, the user may not wait for the held-out scores. */
    const char *path = arguments_text(session->args, "output");
    hmmeda_status written =
        path != NULL ? write_reduced(path, &selection->table, &session->result, error) : HMMEDA_OK;
    hmmeda_status scored = selection->settings.protocol == HMMEDA_PROTOCOL_HOLDOUT
                               ? describe_holdout(selection, session, error)
                               : HMMEDA_OK;
    warn_of_row_numbers(&selection->table, session);
    return scored != HMMEDA_OK ? scored : written;
}

static hmmeda_status search_table(const arguments *args, const table_selection *selection,
                                  uint64_t seed, hmmeda_error *error) {
    hmmeda_problem *problem = NULL;
    search_task task;
    hmmeda_split split;
    hmmeda_status status = selection_make_problem(selection, seed, &problem, &task, &split, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    search_session session;
    status = search_open(&session, args, &task, error);
    if (status == HMMEDA_OK) {
        status = search_run(&session, error);
    }
    if (search_has_result(&session)) {
        hmmeda_status concluded = conclude(selection, &session, error);
        status = concluded != HMMEDA_OK ? concluded : status;
    }
    selection_describe(selection, &split, &session.after);
    status = search_finish(&session, status, error);
    hmmeda_problem_free(problem);
    return status;
}

static hmmeda_status select_features(const arguments *args, hmmeda_error *error) {
    table_selection selection;
    uint64_t seed = 0;
    hmmeda_status status = selection_load(args, &selection, error);
    if (status == HMMEDA_OK) {
        status = hmmeda_options_settle_seed(args->options, &seed, error);
    }
    if (status == HMMEDA_OK) {
        status = search_table(args, &selection, seed, error);
    }
    selection_free(&selection);
    return status;
}

static const command_option select_options[] = {
    {"output", "FILE", "Write the table with only the chosen columns and the label.",
     OPTION_OUTPUT_FILE},
    {0},
};

const command select_command = {
    .name = "select",
    .usage = "TABLE --size K|MIN:MAX [OPTIONS]",
    .summary = "Choose the columns of a table that best predict its label.",
    .description = "Searches for the features from which nearest neighbours best predict the "
                   "label: classes or a continuous target. The table may be separated by commas, "
                   "semicolons, tabs or spaces, with a header or without.\n"
                   "A quarter of the rows is set aside first. Trust the held-out score: the "
                   "search's own is flattered by the search.\n"
                   "Without --evaluations, --seconds or --target, the budget is 2000 evaluations. "
                   "Ctrl-C ends the search and prints the best features so far.",
    .examples =
        "hmmeda select patients.csv --size 3:8 --label outcome --ignore id --output few.csv\n"
        "hmmeda select madelon_valid.data --labels-file madelon_valid.labels --size 10\n"
        "hmmeda select spambase.data --size 8 --protocol paper --algorithm hmm-eda "
        "--evaluations 20000",
    .options = {table_options, select_options},
    .searches = SEARCHES_PROBLEM,
    .min_operands = 1,
    .max_operands = 1,
    .run = select_features,
};
