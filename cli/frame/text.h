/* A user's text file, in memory as UTF-8. */
#ifndef HMMEDA_CLI_TEXT_H
#define HMMEDA_CLI_TEXT_H

#include "frame/command.h"

typedef struct text_file {
    const char *name; /* for messages */
    char *bytes;      /* holds no NUL but the one that ends it, and no byte-order mark */
    size_t size;
    size_t offset; /* where text_next_line goes on */
    size_t line;   /* the number of the line that it gave last */
} text_file;

/* Decodes the file as --encoding says. "-" is standard input. Nothing is left to free after a
 * failure, though text_free is harmless. */
hmmeda_status text_read(const arguments *args, const char *path, text_file *text,
                        hmmeda_error *error);
void text_free(text_file *text);

/* The next line that is not blank, cut out of `bytes` without its LF, CRLF or CR; then NULL. */
char *text_next_line(text_file *text);

#endif
