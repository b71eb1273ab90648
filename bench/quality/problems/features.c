/* Feature selection on four public tables of two classes, under the paper's protocol. */
#include <stdlib.h>
#include <string.h>

#include "makers.h"

typedef struct layout {
    const char *name;
    const char *path;
    const char *labels; /* NULL: the label ends each row */
    size_t rows;
    size_t name_columns;
    size_t columns;
} layout;

static const layout layouts[] = {
    {"spambase", "tables/spambase.data", NULL, 4601, 0, 57},
    {"sonar", "tables/sonar.csv", NULL, 208, 0, 60},
    {"clean1", "tables/clean1.data", NULL, 476, 2, 166},
    {"madelon", "tables/madelon_valid.data", "tables/madelon_valid.labels", 600, 0, 500},
};

enum { FIELD_SIZE = 64 };

static const char *read_field(FILE *file, char field[FIELD_SIZE], const layout *table) {
    if (fscanf(file, " %63[^, \r\n],", field) != 1) {
        die(table->path, "the table is shorter than the published one");
    }
    return field;
}

static void read_table(const layout *table, double *cells, double *targets) {
    FILE *file = open_data(table->path);
    FILE *labels = table->labels ? open_data(table->labels) : file;
    char field[FIELD_SIZE];
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t i = 0; i < table->name_columns; i++) {
            read_field(file, field, table);
        }
        for (size_t i = 0; i < table->columns; i++) {
            *cells++ = strtod(read_field(file, field, table), NULL);
        }
        /* The label that sorts last is 1 or, in sonar, R. */
        targets[row] = strchr("1R", *read_field(labels, field, table)) != NULL;
    }
    if (labels != file) {
        fclose(labels);
    }
    fclose(file);
}

void make_features(benchmark *self, recipe *from) {
    const layout *chosen = layouts;
    while (strcmp(chosen->name, from->name) != 0) {
        chosen++;
    }
    double *cells = allocate(chosen->rows * chosen->columns * sizeof *cells);
    double *targets = allocate(chosen->rows * sizeof *targets);
    read_table(chosen, cells, targets);
    hmmeda_table table = {cells, targets, chosen->rows, chosen->columns, .classes = 2};
    hmmeda_selection selection = {.min_size = from->size,
                                  .max_size = from->size,
                                  .neighbors = 1,
                                  .metric = HMMEDA_METRIC_ACCURACY,
                                  .protocol = HMMEDA_PROTOCOL_PAPER,
                                  .seed = from->seed};
    hmmeda_error error;
    hmmeda_problem *problem;
    require(hmmeda_problem_features(&table, &selection, &problem, NULL, &error), &error);
    use_problem(self, problem);
    free(cells);
    free(targets);
}
