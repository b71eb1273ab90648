/* A result, stated once and then printed plainly, printed as JSON or put into a report. */
#ifndef HMMEDA_CLI_FIELDS_H
#define HMMEDA_CLI_FIELDS_H

#include <jansson.h>

#include "frame/command.h"

/* Start from {0}. A failed allocation is remembered, and reported when the fields are printed. */
typedef struct fields {
    json_t *data;  /* for --json */
    json_t *lines; /* for people: pairs of label and text */
    bool failed;
} fields;

/* Takes over `value`, even if it is NULL. */
void fields_set(fields *self, const char *key, json_t *value);
void fields_say(fields *self, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Copies the fields of `other` to the end. */
void fields_append(fields *self, const fields *other);

/* As JSON under --json, else as aligned lines. */
hmmeda_status fields_print(const fields *self, const arguments *args, hmmeda_error *error);
void fields_free(fields *self);

/* A whole number without a decimal point, and null for what is not finite. */
json_t *json_from_number(double value);

#endif
