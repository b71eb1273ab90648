#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_describe(hmmeda_error *error, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    /* Formatted aside, since a caller may quote the message that it replaces. */
    hmmeda_error described;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(described.message, sizeof described.message, format, arguments);
    va_end(arguments);
    *error = described;
}
