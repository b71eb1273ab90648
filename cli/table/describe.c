/* Tells the user how the table was understood, so that no guess is silent. */
#include <string.h>

#include "table/selection.h"

enum { NAMES_SHOWN = 20 };

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

const char *selection_metric_words(const table_selection *selection) {
    static const char *const words[] = {"accuracy", "balanced accuracy", "r2"};
    return words[selection->settings.metric];
}

static json_t *column_json(const data_table *table, size_t column) {
    return table->layout.has_header ? json_string(table->columns[column].name)
                                    : json_integer((json_int_t)column + 1);
}

static void describe_count(fields *described, const char *key, size_t count) {
    fields_set(described, key, json_integer((json_int_t)count));
}

static void describe_label(const data_table *table, fields *described) {
    const label_set *labels = &table->labels;
    bool apart = table_has_labels_file(table);
    const char *source = apart ? table->labels_file.name : table->columns[table->label_column].name;
    const char *kind = apart ? "" : "column ";
    if (labels->classes > 0) {
        fields_say(described, "Label", "%s%s, %zu classes%s", kind, source, labels->classes,
                   labels->respelled > 0 ? ", without regard to letter case" : "");
    } else {
        fields_say(described, "Label", "%s%s, continuous%s", kind, source,
                   labels->whole ? " (--metric balanced takes whole numbers as classes)" : "");
    }
    if (labels->lone_classes > 0) {
        fields_say(described, "Warning", "no other row has the label on line %zu (%zu such row%s)",
                   labels->first_lone_line, labels->lone_classes, plural(labels->lone_classes));
    }
    describe_count(described, "lone_classes", labels->lone_classes);
    fields_set(described, "label", apart ? json_null() : column_json(table, table->label_column));
    describe_count(described, "classes", labels->classes);
}

static void describe_role(const data_table *table, column_role role, const char *key,
                          const char *label, fields *described) {
    json_t *list = json_array();
    hmmeda_error text = {""};
    size_t count = 0;
    for (size_t i = 0; i < table->layout.width; i++) {
        if (table->columns[i].role == role) {
            described->failed |= json_array_append_new(list, column_json(table, i)) != 0;
            if (count++ < NAMES_SHOWN) {
                failure_describe(&text, "%s%s%s", text.message, count > 1 ? ", " : "",
                                 table->columns[i].name);
            }
        }
    }
    fields_set(described, key, list);
    if (count > NAMES_SHOWN) {
        fields_say(described, label, "%s and %zu more", text.message, count - NAMES_SHOWN);
    } else if (count > 0) {
        fields_say(described, label, "column%s %s", plural(count), text.message);
    }
}

static void describe_omissions(const data_table *table, fields *described) {
    describe_role(table, COLUMN_TEXT, "text_columns", "Left out as text", described);
    describe_role(table, COLUMN_EMPTY, "empty_columns", "Left out as empty", described);
    describe_role(table, COLUMN_ROW_NAMES, "row_name_columns", "Left out as row names", described);
    size_t skipped = table->layout.skipped_records + table->total_rows;
    describe_count(described, "skipped_lines", skipped);
    if (skipped > 0) {
        fields_say(described, "Skipped", "%zu line%s of titles, units or totals", skipped,
                   plural(skipped));
    }
    describe_count(described, "unlabelled_rows", table->unlabelled_rows);
    if (table->unlabelled_rows > 0) {
        fields_say(described, "Without a label", "%zu row%s, left out", table->unlabelled_rows,
                   plural(table->unlabelled_rows));
    }
    size_t gaps = 0;
    for (size_t i = 0; i < table->feature_count; i++) {
        gaps += table->columns[table->feature_columns[i]].gaps;
    }
    describe_count(described, "filled_cells", gaps);
    if (gaps > 0) {
        fields_say(described, "Filled", "%zu empty or NA cell%s, with the column's median", gaps,
                   plural(gaps));
    }
}

static void describe_split(const hmmeda_split *split, fields *described) {
    describe_count(described, "search_rows", split->search_rows);
    describe_count(described, "holdout_rows", split->holdout_rows);
    describe_count(described, "unsampled_rows", split->unsampled_rows);
    if (split->unsampled_rows > 0) {
        fields_say(described, "Rows",
                   "%zu held out; the search used a stratified sample of %zu of the other %zu",
                   split->holdout_rows, split->search_rows,
                   split->search_rows + split->unsampled_rows);
    } else {
        fields_say(described, "Rows", "%zu held out, %zu for the search", split->holdout_rows,
                   split->search_rows);
    }
}

void selection_describe(const table_selection *selection, const hmmeda_split *split,
                        fields *described) {
    const data_table *table = &selection->table;
    const hmmeda_selection *settings = &selection->settings;
    bool holdout = settings->protocol == HMMEDA_PROTOCOL_HOLDOUT;
    fields_say(described, "Table", "%s (%zu rows, %zu feature%s, %s)", basename(table->file.name),
               table->labels.count, table->feature_count, plural(table->feature_count),
               table->layout.has_header ? "with a header" : "no header");
    describe_count(described, "rows", table->labels.count);
    describe_count(described, "features", table->feature_count);
    describe_label(table, described);
    describe_omissions(table, described);
    fields_set(described, "metric", json_string(metric_names[settings->metric]));
    fields_set(described, "protocol", json_string(protocol_names[settings->protocol]));
    describe_count(described, "neighbors", settings->neighbors);
    fields_say(described, "Search scored by", "%s of %zu nearest neighbor%s, %s",
               selection_metric_words(selection), settings->neighbors, plural(settings->neighbors),
               holdout ? "leave-one-out on standardised features"
                       : "raw features, 33% of the rows to train; none is held out");
    if (holdout && split != NULL) {
        describe_split(split, described);
    }
}
