/* Finds the value in a child's output, in fixed memory however much it writes. */
#ifndef HMMEDA_CLI_RUN_REPLY_H
#define HMMEDA_CLI_RUN_REPLY_H

#include <regex.h>

#include "frame/failure.h"

enum { REPLY_LINE_ROOM = 1 << 16, REPLY_VALUE_ROOM = 400 };

typedef struct reply {
    const regex_t *pattern; /* NULL: the last line that is not empty is the value */

    size_t size;
    bool overlong; /* the line in hand has lost its beginning */
    bool found;
    bool cut;            /* `value` is only a part of what was found */
    bool lacks_exponent; /* the group ended before the number did */
    char value[REPLY_VALUE_ROOM];
    char line[REPLY_LINE_ROOM + 1];
} reply;

/* A POSIX extended expression with a group, in which \d is a digit too. */
hmmeda_status reply_compile(const char *text, regex_t *pattern, hmmeda_error *error);

void reply_begin(reply *output, const regex_t *pattern);
void reply_add(reply *output, const char *bytes, size_t size);
/* Takes the output to be complete. NaN, with the reason, if it holds no value. */
double reply_value(reply *output, hmmeda_error *reason);

/* After that: whether the output itself said NaN. */
bool reply_is_nan(const reply *output);

#endif
