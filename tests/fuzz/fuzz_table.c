/* The first byte chooses options. A form feed ends the table and begins its labels file. */
#include <assert.h>
#include <string.h>

#include "table/table.h"

static text_file text_of(const char *bytes, size_t size) {
    text_file text = {.name = "input", .bytes = strndup(bytes, size)};
    text.size = strlen(text.bytes);
    return text;
}

/* Whatever the reader accepts can be written, and scored unless it has too few rows. */
static void use(const data_table *table, uint8_t options) {
    hmmeda_error error;
    int32_t last = (int32_t)table->feature_count - 1;
    char *written = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&written, &size);
    assert(table_write(table, &last, 1, stream, &error) == HMMEDA_OK);
    fclose(stream);
    free(written);

    const label_set *labels = &table->labels;
    hmmeda_table matrix = {table->cells, labels->targets, labels->count, table->feature_count,
                           labels->classes};
    hmmeda_selection selection = {
        .min_size = 1,
        .max_size = 1,
        .neighbors = 1 + (options >> 7),
        .metric = labels->classes ? HMMEDA_METRIC_BALANCED : HMMEDA_METRIC_R2,
        .protocol = options & 64 ? HMMEDA_PROTOCOL_PAPER : HMMEDA_PROTOCOL_HOLDOUT};
    hmmeda_problem *problem = NULL;
    if (hmmeda_problem_features(&matrix, &selection, &problem, NULL, &error) != HMMEDA_OK) {
        assert(strstr(error.message, "too few") != NULL);
        return;
    }
    assert(hmmeda_problem_objective(&last, 1, problem) <= 1);
    hmmeda_holdout held = {0};
    hmmeda_problem_holdout(problem, &last, 1, 1, &held, &error);
    assert(held.score <= 1 && held.all_features_score <= 1 && held.baseline_score <= 1);
    hmmeda_problem_free(problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    const char *bytes = (const char *)data + 1;
    const char *end = (const char *)data + size;
    const char *labels = memchr(bytes, '\f', size - 1);
    data_table table = {.file = text_of(bytes, (size_t)((labels ? labels : end) - bytes))};
    if (labels) {
        table.labels_file = text_of(labels + 1, (size_t)(end - labels - 1));
    }
    table_request request = {
        .hints = {.header = (header_choice)((data[0] & 3) % 3), .label = data[0] & 4 ? "a" : NULL},
        .ignored = (const char *const[]){data[0] & 8 ? "b,3-4" : NULL, NULL},
        .target = (target_choice)((data[0] >> 4 & 3) % 3)};
    hmmeda_error error;
    if (table_parse(&table, &request, &error) == HMMEDA_OK) {
        use(&table, data[0]);
    }
    table_free(&table);
    return 0;
}
