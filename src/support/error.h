#ifndef HMMEDA_SUPPORT_ERROR_H
#define HMMEDA_SUPPORT_ERROR_H

#include "hmmeda.h"

/* Writes the message, if there is somewhere to write it. */
void error_describe(hmmeda_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Describes a failure and gives its status. A macro, so that static analysis sees the status. */
#define FAIL(error, status, ...) (error_describe((error), __VA_ARGS__), (status))

static inline hmmeda_status fail_memory(hmmeda_error *error) {
    return FAIL(error, HMMEDA_ERROR_MEMORY, "out of memory");
}

#endif
