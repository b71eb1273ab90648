/* Refuses tables and settings that cannot be used. */
#include <math.h>

#include "problems/features/features.h"
#include "support/error.h"

enum {
    MAX_ROWS = 4000000,
    MAX_COLUMNS = 100000,
    MAX_CLASSES = 50000,
    MAX_FOLD_CELLS = 1000000000 /* each fold keeps its own scaled copy of its rows */
};

static hmmeda_status check_shape(const hmmeda_table *table, hmmeda_error *error) {
    if (table->rows > MAX_ROWS || table->columns > MAX_COLUMNS || table->classes > MAX_CLASSES) {
        return FAIL(error, HMMEDA_ERROR_LIMIT,
                    "the table has %zu rows, %zu columns and %zu classes; the limits are %d, %d "
                    "and %d",
                    table->rows, table->columns, table->classes, MAX_ROWS, MAX_COLUMNS,
                    MAX_CLASSES);
    }
    if (table->rows < 2 || table->columns < 1 || !table->cells || !table->targets) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "a table needs at least 2 rows and 1 feature; this one has %zu and %zu",
                    table->rows, table->columns);
    }
    return HMMEDA_OK;
}

static hmmeda_status check_settings(const hmmeda_table *table, const hmmeda_selection *selection,
                                    hmmeda_error *error) {
    if (selection->min_size < 1 || selection->min_size > selection->max_size) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "cannot choose from %zu to %zu features: the least size must be at least 1 "
                    "and at most the greatest",
                    selection->min_size, selection->max_size);
    }
    if (selection->max_size > table->columns) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "cannot choose %zu features: the table has %zu",
                    selection->max_size, table->columns);
    }
    if (selection->neighbors < 1) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "the number of neighbors must be at least 1");
    }
    if ((unsigned)selection->metric > HMMEDA_METRIC_R2 ||
        (unsigned)selection->protocol > HMMEDA_PROTOCOL_FOLDS) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "unknown metric %d or protocol %d",
                    (int)selection->metric, (int)selection->protocol);
    }
    if ((selection->metric == HMMEDA_METRIC_R2) != (table->classes == 0)) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "%s",
                    table->classes ? "r2 needs a continuous target, not classes"
                                   : "a continuous target is scored by r2, not by accuracy");
    }
    return HMMEDA_OK;
}

static hmmeda_status check_rows(const hmmeda_table *table, size_t *missing_cells,
                                hmmeda_error *error) {
    for (size_t row = 0; row < table->rows; row++) {
        double target = table->targets[row];
        bool is_class = target >= 0 && target < (double)table->classes && target == floor(target);
        if (table->classes ? !is_class : !isfinite(target)) {
            char text[HMMEDA_NUMBER_SIZE];
            return FAIL(error, HMMEDA_ERROR_ARGUMENT, "the target of row %zu, %s, is not %s", row,
                        hmmeda_format_number(target, text),
                        table->classes ? "the number of a class" : "finite");
        }
        for (size_t column = 0; column < table->columns; column++) {
            double cell = table->cells[row * table->columns + column];
            if (isinf(cell)) {
                return FAIL(error, HMMEDA_ERROR_ARGUMENT, "row %zu, column %zu is infinite", row,
                            column);
            }
            *missing_cells += isnan(cell) != 0;
        }
    }
    return HMMEDA_OK;
}

static bool are_rows(const int32_t *rows, size_t count, const hmmeda_table *table) {
    bool valid = rows && count > 0 && count <= MAX_ROWS;
    for (size_t i = 0; valid && i < count; i++) {
        valid = rows[i] >= 0 && (size_t)rows[i] < table->rows;
    }
    return valid;
}

static hmmeda_status check_folds(const hmmeda_table *table, const hmmeda_selection *selection,
                                 hmmeda_error *error) {
    if (!selection->folds || selection->fold_count == 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "no folds were given");
    }
    size_t cells = 0;
    for (size_t i = 0; i < selection->fold_count; i++) {
        const hmmeda_fold *given = &selection->folds[i];
        if (!are_rows(given->train_rows, given->train_count, table) ||
            !are_rows(given->test_rows, given->test_count, table)) {
            return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                        "fold %zu needs training rows and test rows, each from 0 to %zu", i,
                        table->rows - 1);
        }
        cells += (given->train_count + given->test_count) * table->columns;
        if (cells > MAX_FOLD_CELLS) {
            return FAIL(error, HMMEDA_ERROR_LIMIT,
                        "the %zu folds hold more than %d cells in all; use fewer folds",
                        selection->fold_count, MAX_FOLD_CELLS);
        }
    }
    return HMMEDA_OK;
}

hmmeda_status features_check(const hmmeda_table *table, const hmmeda_selection *selection,
                             size_t *missing_cells, hmmeda_error *error) {
    hmmeda_status status = check_shape(table, error);
    if (status == HMMEDA_OK) {
        status = check_settings(table, selection, error);
    }
    if (status == HMMEDA_OK && selection->protocol == HMMEDA_PROTOCOL_FOLDS) {
        status = check_folds(table, selection, error);
    }
    return status == HMMEDA_OK ? check_rows(table, missing_cells, error) : status;
}
