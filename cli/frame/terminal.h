/* Interruption by Ctrl-C or SIGTERM, and the progress line. */
#ifndef HMMEDA_CLI_TERMINAL_H
#define HMMEDA_CLI_TERMINAL_H

#include "frame/command.h"

/* From now on SIGINT and SIGTERM are noted, instead of ending the process. A SIGINT that
 * comes a second or more after the first signal does end it. */
void interruption_watch(void);
/* For a subcommand that watches signals itself. The exit status becomes 128 + the first noted. */
void interruption_note(int signal_number);
/* 0 if there has been none. */
int interruption_signal(void);

#define PROGRESS_SECONDS 0.1

typedef struct progress_line {
    bool enabled; /* on a terminal, without --quiet */
    bool shown;
    double due;
} progress_line;

progress_line progress_start(const arguments *args);
/* True at most once in PROGRESS_SECONDS, and never unless enabled. */
bool progress_is_due(progress_line *line);
void progress_show(progress_line *line, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Call it before writing anything else to the terminal. */
void progress_clear(progress_line *line);

#endif
