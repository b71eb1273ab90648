/* A child process in a process group of its own, with pipes that never block the loop.
 *
 * It is started with posix_spawn, since uv_spawn copies this process's page tables and hands out
 * sockets, on which /dev/stdin and /dev/stderr cannot be opened. */
#ifndef HMMEDA_CLI_RUN_CHILD_H
#define HMMEDA_CLI_RUN_CHILD_H

#include <stdbool.h>
#include <uv.h>

typedef struct child child;

typedef struct child_ending {
    int status;        /* as from waitpid */
    bool input_unread; /* it had not begun to read what it was last sent */
} child_ending;

typedef struct child_listener {
    void *owner;
    void (*output)(void *owner, const char *bytes, size_t size);
    void (*errors)(void *owner, const char *bytes, size_t size);
    /* The last call: its whole group is gone, and the child frees itself. */
    void (*ended)(void *owner, child_ending ending);
} child_listener;

/* NULL, with errno set, if it cannot start. */
child *child_start(uv_loop_t *loop, const char *path, char *const *words, child_listener listener);

/* Borrows the bytes until the next send or the end. If `last`, its input is closed after them. */
void child_send(child *process, const char *bytes, size_t size, bool last);
/* Closes its input, sends its group the signal unless that is 0, and kills the group if it has not
 * ended in time. */
void child_stop(child *process, int signal_number, uint64_t grace_milliseconds);
/* To be called on SIGCHLD. */
void child_check(child *process);

#endif
