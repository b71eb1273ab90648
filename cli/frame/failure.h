/* The command reports failures as the library does. HMMEDA_ERROR_OPTION means bad usage, and
 * becomes exit status 2; any other failure becomes 1. */
#ifndef HMMEDA_CLI_FAILURE_H
#define HMMEDA_CLI_FAILURE_H

#include "hmmeda.h"

/* The arguments may quote the message that they replace. */
void failure_describe(hmmeda_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A macro, so that static analysis sees the status. */
#define FAILURE(error, status, ...) (failure_describe((error), __VA_ARGS__), (status))
#define BAD_USAGE(error, ...) FAILURE((error), HMMEDA_ERROR_OPTION, __VA_ARGS__)
#define NO_MEMORY(error) FAILURE((error), HMMEDA_ERROR_MEMORY, "out of memory")

/* "cannot VERB PATH: " and what errno says. */
void failure_describe_errno(hmmeda_error *error, const char *verb, const char *path);
#define FILE_FAILURE(error, verb, path)                                                            \
    (failure_describe_errno((error), (verb), (path)), HMMEDA_ERROR_IO)

#endif
