#include "frame/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void failure_describe(hmmeda_error *error, const char *format, ...) {
    hmmeda_error described;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(described.message, sizeof described.message, format, arguments);
    va_end(arguments);
    *error = described;
}

void failure_describe_errno(hmmeda_error *error, const char *verb, const char *path) {
    failure_describe(error, "cannot %s %s: %s", verb, path, strerror(errno));
}
