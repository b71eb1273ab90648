/* The columns' names, and the options that refer to them. */
#include <string.h>
#include <strings.h>

#include "table/table.h"

enum { NAMES_LISTED = 8 };

/* A repeated name gets the column's number, as in "weight#7". NULL if memory runs out. */
static char *unique_name(cell given, size_t column, json_t *taken) {
    char *name = NULL;
    if (given.length > 0) {
        name = strndup(given.text, given.length);
    } else if (asprintf(&name, "%zu", column + 1) < 0) {
        return NULL;
    }
    while (name != NULL && json_object_get(taken, name) != NULL) {
        char *longer = NULL;
        longer = asprintf(&longer, "%s#%zu", name, column + 1) < 0 ? NULL : longer;
        free(name);
        name = longer;
    }
    if (name != NULL && json_object_set_new_nocheck(taken, name, json_null()) != 0) {
        free(name);
        return NULL;
    }
    return name;
}

/* NumPy begins its header with "# ". */
static void drop_comment_sign(const record_reader *header, cell **names, size_t *count) {
    cell *first = *names;
    if (header->separator == ' ' && cell_is(*first, "#") && *count > 1) {
        ++*names;
        --*count;
    } else if (first->length > 2 && strncmp(first->text, "# ", 2) == 0) {
        *first = (cell){first->text + 2, first->length - 2};
    }
}

static hmmeda_status name_columns(data_table *table, hmmeda_error *error) {
    const table_layout *layout = &table->layout;
    record_reader header;
    records_open(&header, &table->file, layout->separator, layout->header, error);
    cell *names = NULL;
    size_t count = 0;
    if (layout->has_header && records_next(&header)) {
        names = header.cells;
        count = header.count;
        drop_comment_sign(&header, &names, &count);
        if (count > layout->width && names[layout->width].length > 0) {
            header.status = FAILURE(error, HMMEDA_ERROR_FORMAT,
                                    "%s:%zu: the header has %zu names, but the rows have %zu cells",
                                    table->file.name, header.line, count, layout->width);
        }
    }
    json_t *taken = json_object();
    for (size_t i = 0; header.status == HMMEDA_OK && i < layout->width; i++) {
        size_t place = i - layout->header_shift;
        cell given = place < count ? names[place] : (cell){"", 0};
        table_column *column = &table->columns[i];
        column->named = given.length > 0;
        column->name = unique_name(given, i, taken);
        header.status = column->name != NULL ? HMMEDA_OK : NO_MEMORY(error);
        if (i == 0 && layout->has_header && (!column->named || cell_is(given, "Unnamed: 0"))) {
            column->role = COLUMN_ROW_NAMES;
        }
    }
    json_decref(taken);
    return records_close(&header);
}

/* By name, then by name in another letter case, then by number. False if there is none. */
static bool find_column(const data_table *table, const char *text, size_t *found) {
    size_t width = table->layout.width;
    int (*const comparisons[])(const char *, const char *) = {strcmp, strcasecmp};
    for (size_t pass = 0; pass < 2; pass++) {
        for (*found = 0; *found < width; ++*found) {
            if (comparisons[pass](table->columns[*found].name, text) == 0) {
                return true;
            }
        }
    }
    *found = strtoul(text, NULL, 10) - 1;
    return text[strspn(text, "0123456789")] == '\0' && *found < width;
}

static hmmeda_status refuse_column(const data_table *table, const char *option, const char *text,
                                   hmmeda_error *error) {
    size_t width = table->layout.width;
    failure_describe(error, "--%s: %s has no column \"%s\"; give a number from 1 to %zu%s", option,
                     table->file.name, text, width,
                     table->layout.has_header ? ", or a name:" : ", as it has no header");
    for (size_t i = 0; table->layout.has_header && i < width && i <= NAMES_LISTED; i++) {
        failure_describe(error, "%s%s %s", error->message, i > 0 ? "," : "",
                         i < NAMES_LISTED ? table->columns[i].name : "...");
    }
    return HMMEDA_ERROR_ARGUMENT;
}

/* One column, or a range such as 3-7. */
static bool ignore_range(data_table *table, char *text) {
    size_t first = 0;
    size_t last = 0;
    bool found = find_column(table, text, &first);
    last = first;
    char *dash = strchr(text, '-');
    if (!found && dash != NULL) {
        *dash = '\0';
        found = find_column(table, text, &first) && find_column(table, dash + 1, &last) &&
                first <= last;
        *dash = '-';
    }
    for (size_t i = first; found && i <= last; i++) {
        table->columns[i].role = COLUMN_IGNORED;
    }
    return found;
}

static hmmeda_status ignore_list(data_table *table, const char *list, hmmeda_error *error) {
    char *copy = strdup(list);
    if (copy == NULL) {
        return NO_MEMORY(error);
    }
    hmmeda_status status = HMMEDA_OK;
    char *rest = ignore_range(table, copy) ? NULL : copy; /* a name may hold a comma */
    while (status == HMMEDA_OK && rest != NULL) {
        char *item = strsep(&rest, ",");
        item += strspn(item, " ");
        if (*item != '\0' && !ignore_range(table, item)) {
            status = refuse_column(table, "ignore", item, error);
        }
    }
    free(copy);
    return status;
}

static hmmeda_status choose_label(data_table *table, const char *label, hmmeda_error *error) {
    size_t column = table->layout.width - 1;
    if (label != NULL && !find_column(table, label, &column)) {
        return refuse_column(table, "label", label, error);
    }
    while (label == NULL && column > 0 && table->columns[column].role == COLUMN_IGNORED) {
        column--;
    }
    table->label_column = column;
    table->columns[column].role = COLUMN_LABEL;
    return HMMEDA_OK;
}

hmmeda_status table_assign_columns(data_table *table, const table_request *request,
                                   hmmeda_error *error) {
    table->columns = calloc(table->layout.width, sizeof *table->columns);
    hmmeda_status status = table->columns != NULL ? name_columns(table, error) : NO_MEMORY(error);
    for (const char *const *list = request->ignored;
         status == HMMEDA_OK && list != NULL && *list != NULL; list++) {
        status = ignore_list(table, *list, error);
    }
    if (status == HMMEDA_OK && !table_has_labels_file(table)) {
        status = choose_label(table, request->hints.label, error);
    }
    return status;
}
