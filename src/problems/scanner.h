/* Reads words and numbers from text, and knows which line it is on. Blanks, commas, semicolons
 * and quotes all separate numbers; LF, CRLF and CR all end lines. */
#ifndef HMMEDA_PROBLEMS_SCANNER_H
#define HMMEDA_PROBLEMS_SCANNER_H

#include "problems/tokens.h"
#include "support/error.h"

/* A copy is a bookmark. The text need not end in NUL. */
typedef struct scanner {
    const char *start;
    const char *at;
    const char *end;
    const char *source;
    hmmeda_error *error;
    const token_kernels *kernels;
} scanner;

typedef struct word {
    const char *text;
    int length;
} word;

/* Fails if the bytes are not text. */
hmmeda_status scanner_open(const char *text, size_t size, const char *source, hmmeda_error *error,
                           scanner *input);

/* Describes a failure as "source:line: ...", at the last thing read. */
void scanner_describe(const scanner *input, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define SCAN_FAIL(input, ...) (scanner_describe((input), __VA_ARGS__), HMMEDA_ERROR_FORMAT)

/* Moves to the next word or number, on any line. False if there is none. */
bool scanner_advance(scanner *input);
/* Reads the next thing if it is a number, of any size. Otherwise it stays where it is. */
bool scanner_try_number(scanner *input, double *value);
bool scanner_at_number(const scanner *input);
/* Passes lines that do not start with a number, such as titles. False if no other follows. */
bool scanner_skip_prose(scanner *input);

/* The next word on this line, which a colon also ends; it is empty if there is none. */
word scanner_word(scanner *input);
word scanner_rest_of_line(scanner *input);
/* Ignores letter case. */
bool word_is(word found, const char *expected);

/* How many words and numbers remain, on this line or in all. */
size_t scanner_count_line(const scanner *input);
size_t scanner_count_all(const scanner *input);

/* In these calls `what` names the numbers in messages, as in "the size". */
hmmeda_status scanner_numbers(scanner *input, const char *what, double *values, size_t count);
/* A whole number from 1 to `limit`. */
hmmeda_status scanner_size(scanner *input, const char *what, size_t limit, size_t *size);
/* Fails if the text is too short for `count` more numbers. Call it before allocating for them. */
hmmeda_status scanner_expect(const scanner *input, const char *what, size_t count);
/* Fails if anything follows. */
hmmeda_status scanner_finish(scanner *input, const char *what);

#endif
