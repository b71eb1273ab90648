#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "frame/help.h"
#include "frame/output.h"
#include "frame/terminal.h"

enum { EXIT_DONE, EXIT_FAILED, EXIT_BAD_USAGE, EXIT_SIGNAL_BASE = 128 };

static const command *find_command(const char *name) {
    const command *subcommand = NULL;
    for (size_t i = 0; (subcommand = command_at(i)) != NULL; i++) {
        if (strcmp(subcommand->name, name) == 0) {
            break;
        }
    }
    return subcommand;
}

static hmmeda_status run_subcommand(const command *subcommand, const char *const *words,
                                    hmmeda_error *error) {
    arguments args;
    hmmeda_status status = arguments_parse(subcommand, words, &args, error);
    if (status == HMMEDA_OK && arguments_flag(&args, "help")) {
        help_print_command(subcommand);
    } else if (status == HMMEDA_OK) {
        status = output_check_all(&args, error);
        if (status == HMMEDA_OK) {
            status = subcommand->run(&args, error);
        }
    }
    arguments_free(&args);
    return status;
}

static hmmeda_status run_without_subcommand(const char *const *words, hmmeda_error *error) {
    if (strcmp(words[0], "--version") == 0) {
        printf("hmmeda %s (%s)\n", hmmeda_version(), hmmeda_simd_level());
        return HMMEDA_OK;
    }
    if (strcmp(words[0], "--help") != 0 && strcmp(words[0], "-h") != 0 &&
        strcmp(words[0], "help") != 0) {
        return BAD_USAGE(error, "unknown command \"%s\"", words[0]);
    }
    const command *topic = words[1] != NULL ? find_command(words[1]) : NULL;
    if (topic != NULL) {
        help_print_command(topic);
    } else if (words[1] != NULL && strcmp(words[1], "options") == 0) {
        help_print_reference();
    } else {
        help_print_overview(stdout);
    }
    return HMMEDA_OK;
}

/* Else the journal could take a closed stream's number, and get its text. Each stand-in is opened
 * the wrong way round, so that using it still fails. */
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int main(int argc, char **argv) {
    occupy_closed_streams();
    if (argc < 2) {
        help_print_overview(stderr);
        return EXIT_BAD_USAGE;
    }
    signal(SIGXFSZ, SIG_IGN); /* a file-size limit is then a write error, like a full disk */
    const char *const *words = (const char *const *)argv + 1;
    const command *subcommand = find_command(words[0]);
    hmmeda_error error = {""};
    hmmeda_status status = subcommand != NULL ? run_subcommand(subcommand, words, &error)
                                              : run_without_subcommand(words, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == HMMEDA_OK) {
        status = FILE_FAILURE(&error, "write", "standard output");
    }
    if (status != HMMEDA_OK) {
        fprintf(stderr, "hmmeda: %s\n", error.message);
    }
    if (status == HMMEDA_ERROR_OPTION) {
        fprintf(stderr, "See `hmmeda %s%s--help`.\n", subcommand != NULL ? subcommand->name : "",
                subcommand != NULL ? " " : "");
        return EXIT_BAD_USAGE;
    }
    if (interruption_signal() != 0) {
        return EXIT_SIGNAL_BASE + interruption_signal();
    }
    return status == HMMEDA_OK ? EXIT_DONE : EXIT_FAILED;
}
