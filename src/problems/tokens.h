/* What separates the numbers of an instance file, and the vector kernels that run through them. */
#ifndef HMMEDA_PROBLEMS_TOKENS_H
#define HMMEDA_PROBLEMS_TOKENS_H

#include <stddef.h>

#include "support/cpu.h"

/* For an unsigned byte, or for a vector of them. */
#define IS_SEPARATOR(c) (((c) <= ' ') | ((c) == ',') | ((c) == ';') | ((c) == '"'))

typedef struct token_kernels {
    size_t (*count)(const char *text, const char *end);
    /* Reads up to `most` whole numbers of up to eight digits, and moves `text` past the last. It
     * stops at anything else, and near the end. */
    size_t (*read_integers)(const char **text, const char *end, double *values, size_t most);
} token_kernels;

KERNEL_DECLARE(token_kernels, tokens);

#endif
