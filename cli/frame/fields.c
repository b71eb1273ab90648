#include "frame/fields.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

static void prepare(fields *self) {
    self->data = self->data != NULL ? self->data : json_object();
    self->lines = self->lines != NULL ? self->lines : json_array();
}

void fields_set(fields *self, const char *key, json_t *value) {
    prepare(self);
    self->failed |= json_object_set_new(self->data, key, value) != 0;
}

void fields_say(fields *self, const char *label, const char *format, ...) {
    prepare(self);
    char *text = NULL;
    va_list values;
    va_start(values, format);
    text = vasprintf(&text, format, values) < 0 ? NULL : text;
    va_end(values);
    /* Unchecked, since a file's name need not be UTF-8. */
    json_t *line = json_pack("[so]", label, json_string_nocheck(text));
    self->failed |= json_array_append_new(self->lines, line) != 0;
    free(text);
}

void fields_append(fields *self, const fields *other) {
    prepare(self);
    self->failed |= other->failed ||
                    (other->data != NULL && json_object_update(self->data, other->data) != 0) ||
                    (other->lines != NULL && json_array_extend(self->lines, other->lines) != 0);
}

static void print_lines(const json_t *lines) {
    size_t width = 0;
    size_t index = 0;
    const json_t *line = NULL;
    json_array_foreach(lines, index, line) {
        size_t length = json_string_length(json_array_get(line, 0));
        width = length > width ? length : width;
    }
    json_array_foreach(lines, index, line) {
        printf("%-*s  %s\n", (int)width, json_string_value(json_array_get(line, 0)),
               json_string_value(json_array_get(line, 1)));
    }
}

hmmeda_status fields_print(const fields *self, const arguments *args, hmmeda_error *error) {
    if (self->failed) {
        return NO_MEMORY(error);
    }
    if (!arguments_flag(args, "json")) {
        print_lines(self->lines);
        return HMMEDA_OK;
    }
    if (json_dumpf(self->data, stdout, 0) != 0) {
        return FILE_FAILURE(error, "write", "standard output");
    }
    putchar('\n');
    return HMMEDA_OK;
}

void fields_free(fields *self) {
    json_decref(self->data);
    json_decref(self->lines);
    *self = (fields){0};
}

json_t *json_from_number(double value) {
    if (!isfinite(value)) {
        return json_null();
    }
    return fabs(value) <= 0x1p53 && value == trunc(value) ? json_integer((json_int_t)value)
                                                          : json_real(value);
}
