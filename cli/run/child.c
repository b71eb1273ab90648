#include "run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAMS = 3,
    BLOCK = 1 << 16,
    /* A pipe holds this many blocks at most. More would come from a process that has got away. */
    MOST_BLOCKS_LEFT = 16,
    /* After it exits: for a `tee` to pass its output on, or for a signal that ended it to reach us.
     */
    LINGER_MILLISECONDS = 250
};

struct child {
    child_listener listener;
    pid_t pid; /* it is reaped last of all, so the number cannot pass to another group */
    bool exited;
    bool stopping;
    bool signalled_by_others;
    int pipes[STREAMS]; /* our ends; -1 once closed */
    uv_poll_t polls[STREAMS];
    bool polled[STREAMS];
    uv_timer_t timer;
    int open_handles;

    const char *input;
    size_t input_size;
    size_t input_sent;
    bool input_is_last;
};

static void on_handle_closed(uv_handle_t *handle) {
    child *process = handle->data;
    if (--process->open_handles == 0) {
        free(process);
    }
}

static void close_pipe(child *process, int stream) {
    if (process->pipes[stream] < 0) {
        return;
    }
    if (process->polled[stream]) {
        uv_close((uv_handle_t *)&process->polls[stream], on_handle_closed);
    }
    close(process->pipes[stream]);
    process->pipes[stream] = -1;
}

static int watch(child *process, int stream, int events, uv_poll_cb callback) {
    uv_poll_t *poll = &process->polls[stream];
    if (!process->polled[stream]) {
        int problem = uv_poll_init(process->timer.loop, poll, process->pipes[stream]);
        if (problem != 0) {
            return -problem;
        }
        poll->data = process;
        process->polled[stream] = true;
        process->open_handles++;
    }
    return -uv_poll_start(poll, events, callback);
}

/* False once there is nothing more to read for now. */
static bool read_block(child *process, int stream) {
    char block[BLOCK];
    ssize_t size = process->pipes[stream] >= 0 ? read(process->pipes[stream], block, BLOCK) : 0;
    if (size > 0) {
        const child_listener *listener = &process->listener;
        (stream == STDOUT_FILENO ? listener->output : listener->errors)(listener->owner, block,
                                                                        (size_t)size);
    } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
        close_pipe(process, stream);
    }
    return size > 0;
}

/* Kills what is left of the group, and returns the child's wait status. */
static int reap(const child *process) {
    int status = 0;
    kill(-process->pid, SIGKILL);
    kill(process->pid, SIGKILL); /* in case it has left its group */
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

static void discard(child *process) {
    for (int stream = 0; stream < STREAMS; stream++) {
        close_pipe(process, stream);
    }
    uv_close((uv_handle_t *)&process->timer, on_handle_closed);
}

static void finish(child *process) {
    child_ending ending = {.status = reap(process)};
    process->stopping = true;
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++) {
        for (int blocks = 0; blocks < MOST_BLOCKS_LEFT && read_block(process, stream); blocks++) {
        }
    }
    int unread = 0;
    ending.input_unread = process->pipes[STDIN_FILENO] >= 0 &&
                          ioctl(process->pipes[STDIN_FILENO], FIONREAD, &unread) == 0 &&
                          (size_t)unread >= process->input_sent;
    discard(process);
    process->listener.ended(process->listener.owner, ending);
}

static void on_time_up(uv_timer_t *timer) {
    finish(timer->data);
}

static void finish_if_complete(child *process) {
    if (process->exited && process->pipes[STDOUT_FILENO] < 0 && !process->signalled_by_others) {
        finish(process);
    }
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    child *process = poll->data;
    read_block(process, (int)(poll - process->polls));
    finish_if_complete(process);
}

static void write_input(child *process);

static void on_writable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    uv_poll_stop(poll);
    write_input(poll->data);
}

static void write_input(child *process) {
    while (process->input_sent < process->input_size && process->pipes[STDIN_FILENO] >= 0) {
        ssize_t size = write(process->pipes[STDIN_FILENO], process->input + process->input_sent,
                             process->input_size - process->input_sent);
        if (size >= 0) {
            process->input_sent += (size_t)size;
        } else if (errno == EAGAIN && watch(process, STDIN_FILENO, UV_WRITABLE, on_writable) == 0) {
            return;
        } else if (errno != EINTR) {
            /* A command need not read its input. A worker that will not is of no more use. */
            if (!process->input_is_last && !process->stopping) {
                uv_timer_start(&process->timer, on_time_up, LINGER_MILLISECONDS, 0);
            }
            break;
        }
    }
    if (process->input_is_last) {
        close_pipe(process, STDIN_FILENO);
    }
}

void child_send(child *process, const char *bytes, size_t size, bool last) {
    process->input = bytes;
    process->input_size = size;
    process->input_sent = 0;
    process->input_is_last = last;
    write_input(process);
}

void child_stop(child *process, int signal_number, uint64_t grace_milliseconds) {
    if (process->stopping) {
        return;
    }
    process->stopping = true;
    kill(-process->pid, signal_number);
    close_pipe(process, STDIN_FILENO);
    uv_timer_start(&process->timer, on_time_up, process->exited ? 0 : grace_milliseconds, 0);
}

/* A shutdown signals every process, and ours may come a moment after the child's. */
static bool looks_interrupted(const siginfo_t *death) {
    int signal_number = death->si_code == CLD_EXITED ? death->si_status - 128 : death->si_status;
    return signal_number == SIGINT || signal_number == SIGTERM || signal_number == SIGHUP;
}

void child_check(child *process) {
    siginfo_t death = {0};
    if (process->exited ||
        waitid(P_PID, (id_t)process->pid, &death, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        death.si_pid == 0) {
        return;
    }
    process->exited = true;
    if (!process->stopping) {
        process->signalled_by_others = looks_interrupted(&death);
        uv_timer_start(&process->timer, on_time_up, LINGER_MILLISECONDS, 0);
    }
    finish_if_complete(process);
}

/* Returns an errno, or 0. */
static int spawn(child *process, const char *path, char *const *words, const int ends[STREAMS]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int problem = 0;
    for (int stream = 0; stream < STREAMS && problem == 0; stream++) {
        problem = posix_spawn_file_actions_adddup2(&actions, ends[stream], stream);
    }
    /* This process ignores both, which a child would inherit. */
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    if (problem == 0) {
        problem = posix_spawn(&process->pid, path, &actions, &attributes, words, environ);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

/* Returns an errno, or 0. `end` gets the child's end. */
static int open_pipe(child *process, int stream, int *end) {
    int pair[2];
    if (pipe2(pair, O_CLOEXEC) != 0) {
        return errno;
    }
    bool is_input = stream == STDIN_FILENO;
    process->pipes[stream] = pair[is_input];
    *end = pair[!is_input];
    if (is_input) {
        return fcntl(pair[1], F_SETFL, O_NONBLOCK) == 0 ? 0 : errno;
    }
    return watch(process, stream, UV_READABLE, on_readable);
}

child *child_start(uv_loop_t *loop, const char *path, char *const *words, child_listener listener) {
    child *process = malloc(sizeof *process);
    if (process == NULL) {
        return NULL;
    }
    *process = (child){.listener = listener, .pipes = {-1, -1, -1}, .open_handles = 1};
    uv_timer_init(loop, &process->timer);
    process->timer.data = process;
    int ends[STREAMS] = {-1, -1, -1};
    int problem = 0;
    for (int stream = 0; stream < STREAMS && problem == 0; stream++) {
        problem = open_pipe(process, stream, &ends[stream]);
    }
    problem = problem == 0 ? spawn(process, path, words, ends) : problem;
    for (int stream = 0; stream < STREAMS && ends[stream] >= 0; stream++) {
        close(ends[stream]);
    }
    if (problem != 0) {
        discard(process);
        errno = problem;
        return NULL;
    }
    return process;
}
