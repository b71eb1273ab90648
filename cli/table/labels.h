/* Collects a table's labels, and makes classes or a continuous target of them. */
#ifndef HMMEDA_CLI_TABLE_LABELS_H
#define HMMEDA_CLI_TABLE_LABELS_H

#include <jansson.h>

#include "table/cells.h"

typedef enum target_choice { TARGET_DETECT, TARGET_CLASSES, TARGET_CONTINUOUS } target_choice;

typedef struct label_set {
    double *targets; /* for each row: its number or NaN; in the end, its class or value */
    int32_t *words;  /* for each row that has no number */
    size_t count;
    size_t word_rows;
    json_t *spellings; /* each gives the number of its word */
    json_t *keys;      /* the same, without regard to letter case */
    int32_t *lines;    /* for each row */
    size_t first_word_line;
    char first_word[64];

    size_t distinct;
    size_t classes;      /* 0 for a continuous target */
    bool whole;          /* every label is a whole number */
    size_t lone_classes; /* of one row, as a typing error makes */
    size_t first_lone_line;
    size_t respelled; /* spellings that differ from another in letter case alone */
} label_set;

/* These two return false if memory runs out. Free the set even then. */
bool labels_start(label_set *labels, size_t most_rows);
/* `number` is NaN for a word. */
bool labels_add(label_set *labels, cell source, double number, size_t line);
/* `file` and `column` are for messages. */
hmmeda_status labels_finish(label_set *labels, target_choice choice, const char *file,
                            const char *column, hmmeda_error *error);
void labels_free(label_set *labels);

#endif
