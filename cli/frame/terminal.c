#include "frame/terminal.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

/* A signal that comes again sooner is an echo: `timeout` sends each one twice. */
static const double PATIENT_SECONDS = 1;

static atomic_int noted_signal;
static _Atomic double noted_at;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void interruption_note(int signal_number) {
    if (interruption_signal() == 0) {
        noted_at = seconds_now();
    }
    int none = 0;
    atomic_compare_exchange_strong(&noted_signal, &none, signal_number);
}

int interruption_signal(void) {
    return atomic_load_explicit(&noted_signal, memory_order_relaxed);
}

static void on_signal(int signal_number) {
    if (signal_number == SIGINT && interruption_signal() != 0 &&
        seconds_now() - noted_at >= PATIENT_SECONDS) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    interruption_note(signal_number);
}

void interruption_watch(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

progress_line progress_start(const arguments *args) {
    return (progress_line){.enabled = isatty(STDERR_FILENO) && !arguments_flag(args, "quiet"),
                           .due = seconds_now() + PROGRESS_SECONDS};
}

bool progress_is_due(progress_line *line) {
    if (!line->enabled || seconds_now() < line->due) {
        return false;
    }
    line->due = seconds_now() + PROGRESS_SECONDS;
    return true;
}

void progress_show(progress_line *line, const char *format, ...) {
    char text[256];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    /* A line that wrapped could not be written over. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col > 0 ? window.ws_col - 1 : 79, text);
    line->shown = true;
}

void progress_clear(progress_line *line) {
    if (line->shown) {
        fputs("\r\033[K", stderr);
    }
    line->shown = false;
}
