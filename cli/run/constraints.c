#include <stdlib.h>
#include <string.h>

#include "run/space.h"

typedef hmmeda_status (*pair_rule)(hmmeda_space *space, int32_t first, int32_t second,
                                   hmmeda_error *error);

static hmmeda_status find_item(const hmmeda_space *space, const char *name, int32_t *item,
                               hmmeda_error *error) {
    *item = hmmeda_space_find(space, 0, name);
    return *item >= 0
               ? HMMEDA_OK
               : FAILURE(error, HMMEDA_ERROR_ARGUMENT, "\"%s\" is not one of the items", name);
}

/* Items may hold commas themselves, so every comma is tried. */
static hmmeda_status split_pair(const hmmeda_space *space, char *text, int32_t pair[2],
                                hmmeda_error *error) {
    hmmeda_status status = BAD_USAGE(error, "expected two items, as A,B");
    size_t readings = 0;
    for (char *comma = text; (comma = strchr(comma, ',')) != NULL; *comma++ = ',') {
        *comma = '\0';
        int32_t items[2];
        if ((status = find_item(space, text, &items[0], error)) == HMMEDA_OK &&
            (status = find_item(space, comma + 1, &items[1], error)) == HMMEDA_OK) {
            memcpy(pair, items, sizeof items);
            readings++;
        }
    }
    if (readings > 1) {
        return FAILURE(error, HMMEDA_ERROR_ARGUMENT, "the commas can be read in more than one way");
    }
    return readings == 1 ? HMMEDA_OK : status;
}

static hmmeda_status add_pair(hmmeda_space *space, const char *text, pair_rule rule,
                              hmmeda_error *error) {
    char *copy = strdup(text);
    int32_t pair[2] = {0};
    hmmeda_status status = copy != NULL ? split_pair(space, copy, pair, error) : NO_MEMORY(error);
    free(copy);
    return status == HMMEDA_OK ? rule(space, pair[0], pair[1], error) : status;
}

static hmmeda_status add_pin(hmmeda_space *space, const char *text, hmmeda_error *error) {
    hmmeda_space_info info;
    hmmeda_space_describe(space, &info);
    char *end = NULL;
    long position = strtol(text, &end, 10);
    if (end == text || *end != '=') {
        return BAD_USAGE(error, "expected POSITION=ITEM, as in 1=depot");
    }
    if (position < 1 || (size_t)position > info.max_length) {
        return FAILURE(error, HMMEDA_ERROR_ARGUMENT, "positions run from 1 to %zu",
                       info.max_length);
    }
    int32_t item = 0;
    hmmeda_status status = find_item(space, end + 1, &item, error);
    return status == HMMEDA_OK ? hmmeda_space_pin(space, (size_t)position - 1, item, error)
                               : status;
}

static hmmeda_status add_constraint(hmmeda_space *space, const given_option *given,
                                    hmmeda_error *error) {
    static const struct {
        const char *option;
        pair_rule rule;
    } pairs[] = {{"before", hmmeda_space_before},
                 {"exclusive", hmmeda_space_exclude},
                 {"forbid", hmmeda_space_forbid}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        if (strcmp(given->name, pairs[i].option) == 0) {
            return add_pair(space, given->value, pairs[i].rule, error);
        }
    }
    if (strcmp(given->name, "require") == 0) {
        int32_t item = 0;
        hmmeda_status status = find_item(space, given->value, &item, error);
        return status == HMMEDA_OK ? hmmeda_space_require(space, item, error) : status;
    }
    return strcmp(given->name, "pin") == 0 ? add_pin(space, given->value, error) : HMMEDA_OK;
}

hmmeda_status space_add_constraints(const arguments *args, hmmeda_space *space,
                                    hmmeda_error *error) {
    for (size_t i = 0; i < args->given_count; i++) {
        const given_option *given = &args->given[i];
        hmmeda_status status = add_constraint(space, given, error);
        if (status != HMMEDA_OK) {
            return FAILURE(error, status, "--%s %s: %s", given->name, given->value, error->message);
        }
    }
    return HMMEDA_OK;
}
