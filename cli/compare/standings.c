#include "compare/standings.h"

#include <math.h>

#include "frame/statistics.h"

static size_t finished_runs(const comparison *compared) {
    for (size_t job = 0; job < compared->runs * compared->count; job++) {
        hmmeda_stop stop =
            compared->contenders[job % compared->count].runs[job / compared->count].stop;
        if (stop == HMMEDA_RUNNING || stop == HMMEDA_STOP_INTERRUPTED) {
            return job / compared->count;
        }
    }
    return compared->runs;
}

/* `sign` times a value is lower where it is better. */
static bool summarize(standing *row, size_t runs, double sign, double target) {
    row->values = calloc(2 * runs, sizeof *row->values);
    if (row->values == NULL) {
        return false;
    }
    double *sorted = row->values + runs;
    for (size_t run = 0; run < runs; run++) {
        const hmmeda_result *result = &row->entry->runs[run];
        sorted[run] = row->values[run] = result->value;
        row->hits += sign * result->value <= sign * target;
        row->seconds += result->seconds / (double)runs;
    }
    sort_values(sorted, runs);
    row->mean = mean_of(sorted, runs);
    row->deviation = deviation_of(sorted, runs);
    row->median = quantile(sorted, runs, 0.5);
    row->best = sorted[sign > 0 ? 0 : runs - 1];
    row->holdout_mean = mean_of(row->entry->holdout_scores, runs);
    return true;
}

/* Runs on a table share their split, which pairs them. On an instance they are independent. */
static bool test_against_leader(standings *table, bool paired) {
    double *p = calloc(table->count, sizeof *p);
    if (p == NULL) {
        return false;
    }
    p[0] = NAN;
    bool tested = true;
    for (size_t i = 1; tested && i < table->count; i++) {
        tested =
            rank_test(table->rows[0].values, table->rows[i].values, table->runs, paired, &p[i]);
    }
    for (size_t i = 0; i < table->count; i++) {
        table->rows[i].p = holm_corrected(p, table->count, i);
    }
    free(p);
    return tested;
}

bool standings_compute(const comparison *compared, standings *table) {
    const char *target = hmmeda_options_get(compared->args->options, "target");
    *table = (standings){.runs = finished_runs(compared), .has_target = target != NULL};
    if (table->runs == 0) {
        return true;
    }
    table->rows = calloc(compared->count, sizeof *table->rows);
    double sign = task_maximizes(&compared->task, compared->args) ? -1 : 1;
    while (table->count < compared->count) {
        standing row = {.entry = &compared->contenders[table->count]};
        if (table->rows == NULL ||
            !summarize(&row, table->runs, sign, target != NULL ? strtod(target, NULL) : NAN)) {
            return false;
        }
        size_t place = table->count++;
        for (; place > 0 && sign * row.mean < sign * table->rows[place - 1].mean; place--) {
            table->rows[place] = table->rows[place - 1];
        }
        table->rows[place] = row;
    }
    return test_against_leader(table, compared->table != NULL);
}

void standings_free(standings *table) {
    for (size_t i = 0; i < table->count; i++) {
        free(table->rows[i].values);
    }
    free(table->rows);
}
