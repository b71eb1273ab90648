/* A comparison's result as a plain table, as JSON and as a report. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "compare/standings.h"
#include "report/report.h"

static void append(json_t *list, json_t *item, bool *failed) {
    *failed |= json_array_append_new(list, item) != 0;
}

static json_t *numbers_json(const double *values, size_t count, bool *failed) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        append(list, json_from_number(values[i]), failed);
    }
    return list;
}

static void describe_runs(const contender *entry, size_t runs, fields *row) {
    json_t *evaluations = json_array();
    json_t *histories = json_array();
    for (const hmmeda_result *run = entry->runs; run < entry->runs + runs; run++) {
        json_t *history = json_array();
        for (size_t i = 0; i < run->history_length; i++) {
            const double step[] = {(double)run->history[i].evaluation, run->history[i].value};
            append(history, numbers_json(step, 2, &row->failed), &row->failed);
        }
        append(histories, history, &row->failed);
        append(evaluations, json_integer((json_int_t)run->evaluations), &row->failed);
    }
    fields_set(row, "evaluations", evaluations);
    fields_set(row, "histories", histories);
}

static json_t *standing_json(const comparison *self, const standings *table, const standing *row) {
    fields all = {0};
    fields_set(&all, "algorithm", json_string(row->entry->label));
    fields_set(&all, "mean", json_real(row->mean));
    fields_set(&all, "sd", json_real(row->deviation));
    fields_set(&all, "median", json_from_number(row->median));
    fields_set(&all, "best", json_from_number(row->best));
    fields_set(&all, "hits", table->has_target ? json_integer((json_int_t)row->hits) : json_null());
    fields_set(&all, "seconds", json_real(row->seconds));
    fields_set(&all, "p_value", json_from_number(row->p));
    fields_set(&all, "values", numbers_json(row->values, table->runs, &all.failed));
    if (self->holdout) {
        fields_set(&all, "holdout_mean", json_real(row->holdout_mean));
        fields_set(&all, "holdout_scores",
                   numbers_json(row->entry->holdout_scores, table->runs, &all.failed));
    }
    describe_runs(row->entry, table->runs, &all);
    json_t *data = all.failed ? NULL : json_incref(all.data);
    fields_free(&all);
    return data;
}

/* In the order in which the algorithms were listed. */
static void describe_results(const comparison *self, const standings *table, fields *all) {
    json_t *results = json_array();
    for (size_t listed = 0; listed < self->count; listed++) {
        for (size_t i = 0; i < table->count; i++) {
            if (table->rows[i].entry == &self->contenders[listed]) {
                append(results, standing_json(self, table, &table->rows[i]), &all->failed);
            }
        }
    }
    fields_set(all, "leader",
               table->count > 0 ? json_string(table->rows[0].entry->label) : json_null());
    fields_set(all, "test", json_string(self->table != NULL ? "signed-rank" : "rank-sum"));
    fields_set(all, "results", results);
}

/* The cells of a row for people, or without one the headings. */
static json_t *row_cells(const comparison *self, const standings *table, const standing *row,
                         bool *failed) {
    json_t *cells = json_array();
    const standing *shown = row != NULL ? row : table->rows;
    int decimals = self->task.decimals > 0           ? self->task.decimals
                   : fabs(table->rows[0].mean) < 100 ? 3
                                                     : 1;
    char median[HMMEDA_NUMBER_SIZE];
    char best[HMMEDA_NUMBER_SIZE];
    const struct {
        const char *heading;
        bool wanted;
        json_t *cell;
    } columns[] = {
        {"Algorithm", true, json_string(shown->entry->label)},
        {"Mean", true, json_sprintf("%.*f", decimals, shown->mean)},
        {"SD", true, json_sprintf("%.*f", decimals, shown->deviation)},
        {"Median", true, json_string(task_format_value(&self->task, shown->median, median))},
        {"Best", true, json_string(task_format_value(&self->task, shown->best, best))},
        {"Held out", self->holdout, json_sprintf("%.*f", decimals, shown->holdout_mean)},
        {"Hits", table->has_target, json_sprintf("%zu/%zu", shown->hits, table->runs)},
        {"Seconds", true, json_sprintf("%.3f", shown->seconds)},
        {"p", table->count > 1,
         isnan(shown->p) ? json_string("leader") : json_sprintf("%.2g", shown->p)},
    };
    for (size_t i = 0; i < sizeof columns / sizeof columns[0]; i++) {
        if (columns[i].wanted) {
            append(cells,
                   row != NULL ? json_incref(columns[i].cell) : json_string(columns[i].heading),
                   failed);
        }
        json_decref(columns[i].cell);
    }
    return cells;
}

static const char *table_note(const comparison *self) {
    if (self->count == 1) {
        return "Seconds are a run's.";
    }
    return self->table != NULL ? "Seconds are a run's. p: signed-rank test against the leader, "
                                 "with Holm's correction."
                               : "Seconds are a run's. p: rank-sum test against the leader, with "
                                 "Holm's correction.";
}

static const char *cell_at(const json_t *rows, size_t row, size_t column) {
    return json_string_value(json_array_get(json_array_get(rows, row), column));
}

static void print_table(const json_t *rows, const char *note) {
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (size_t column = 0; cell_at(rows, row, column) != NULL; column++) {
            int width = 0;
            for (size_t other = 0; other < json_array_size(rows); other++) {
                width = (int)fmax(width, (double)strlen(cell_at(rows, other, column)));
            }
            printf(column == 0 ? "\n%-*s" : "  %*s", width, cell_at(rows, row, column));
        }
    }
    printf("\n\n%s\n", note);
}

/* Interrupted runs count here, though not in the table. NULL if no run has a value. */
static const hmmeda_result *describe_best(const comparison *self, fields *all) {
    double sign = task_maximizes(&self->task, self->args) ? -1 : 1;
    const hmmeda_result *best = NULL;
    const char *label = NULL;
    for (const contender *entry = self->contenders; entry < self->contenders + self->count;
         entry++) {
        for (const hmmeda_result *run = entry->runs; run < entry->runs + self->runs; run++) {
            if (run->solution != NULL && (best == NULL || sign * run->value < sign * best->value)) {
                best = run;
                label = entry->label;
            }
        }
    }
    if (best != NULL) {
        char value[HMMEDA_NUMBER_SIZE];
        fields_set(all, "value", json_from_number(best->value));
        fields_say(all, self->task.value_label, "%s at best, by %s with seed %" PRIu64,
                   task_format_value(&self->task, best->value, value), label, best->seed);
        task_describe_solution(&self->task, best, all);
    }
    return best;
}

static hmmeda_status write_report(const comparison *self, const standings *table, report *page,
                                  hmmeda_error *error) {
    report_series *series = calloc(table->count, sizeof *series);
    if (series == NULL) {
        return NO_MEMORY(error);
    }
    for (size_t i = 0; i < table->count; i++) {
        const contender *entry = table->rows[i].entry;
        series[i] = (report_series){entry->label, entry->runs, entry->model};
    }
    page->series = series;
    page->series_count = table->count;
    page->run_count = table->runs;
    page->seed = self->seed;
    page->maximize = task_maximizes(&self->task, self->args);
    hmmeda_status status = report_write(page, error);
    free(series);
    return status;
}

static hmmeda_status present(const comparison *self, const standings *table, fields *all,
                             hmmeda_error *error) {
    fields_set(all, "seed", json_integer((json_int_t)self->seed));
    fields_set(all, "runs", json_integer((json_int_t)table->runs));
    fields_say(all, "Runs", "%zu of each algorithm, from seed %" PRIu64 "%s", table->runs,
               self->seed, table->runs < self->runs ? "; stopped early" : "");
    const hmmeda_result *best = describe_best(self, all);
    bool json = arguments_flag(self->args, "json");
    if (json) {
        describe_results(self, table, all);
    }
    json_t *rows = json_array();
    for (size_t i = 0; table->count > 0 && i <= table->count; i++) {
        append(rows, row_cells(self, table, i > 0 ? &table->rows[i - 1] : NULL, &all->failed),
               &all->failed);
    }
    /* The report comes first, since printing into a closed pipe ends the process. */
    hmmeda_status status = HMMEDA_OK;
    if (!all->failed && table->count > 0) {
        report page = {.args = self->args,
                       .task = &self->task,
                       .summary = all,
                       .table = rows,
                       .table_note = table_note(self),
                       .best = best};
        status = write_report(self, table, &page, error);
    }
    hmmeda_status printed = fields_print(all, self->args, error);
    if (printed == HMMEDA_OK && table->count > 0 && !json) {
        print_table(rows, table_note(self));
    }
    json_decref(rows);
    return printed != HMMEDA_OK ? printed : status;
}

hmmeda_status comparison_present(const comparison *self, fields *described, hmmeda_error *error) {
    standings table;
    hmmeda_status status = standings_compute(self, &table) ? present(self, &table, described, error)
                                                           : NO_MEMORY(error);
    standings_free(&table);
    return status;
}
