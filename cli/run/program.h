/* The user's command, and how a candidate reaches it. */
#ifndef HMMEDA_CLI_RUN_PROGRAM_H
#define HMMEDA_CLI_RUN_PROGRAM_H

#include <limits.h>
#include <stdio.h>

#include "frame/command.h"

typedef struct program {
    const hmmeda_space *space;
    char *const *words;  /* NULL ends them */
    char path[PATH_MAX]; /* of the first word, found as a shell would */
    const char *separator;
    bool persistent;
} program;

/* Refuses an item that could not arrive whole, and hints at a placeholder that will not be filled.
 */
hmmeda_status program_prepare(const arguments *args, const hmmeda_space *space, program *prepared,
                              hmmeda_error *error);

/* A digest of the words, of how the value is read, and of the program's and its script's content.
 */
hmmeda_status program_identify(const program *user, const char *value_regex,
                               char identity[HMMEDA_DIGEST_SIZE], hmmeda_error *error);

/* A candidate as the program gets it; for a persistent one, maybe several, a line each. Start from
 * {0}; its memory is reused. */
typedef struct request {
    char **words; /* NULL ends them */
    char *input;
    size_t input_size;
    size_t current; /* where in `input` the candidate under evaluation begins */
    size_t words_room;
    size_t input_room;
} request;

/* Takes `count` candidates from `first` on. False if memory runs out. */
bool request_fill(request *filled, const program *user, const hmmeda_batch *batch, size_t first,
                  size_t count);
void request_free(request *filled);
/* Writes the current candidate as a line that a shell would run in the same way. */
void request_print(const request *filled, const program *user, FILE *stream);

#endif
