#include <stdlib.h>
#include <string.h>

#include "frame/output.h"
#include "run/reply.h"
#include "run/runner.h"
#include "run/space.h"

enum { MAX_JOBS = 1024, MAX_RETRIES = 1000 };

static double library_number(const arguments *args, const char *name, double fallback) {
    const char *text = hmmeda_options_get(args->options, name);
    return text != NULL ? strtod(text, NULL) : fallback;
}

static hmmeda_status read_timeout(const arguments *args, double *timeout, hmmeda_error *error) {
    const char *text = arguments_text(args, "timeout");
    if (text == NULL) {
        return HMMEDA_OK;
    }
    char *end = NULL;
    *timeout = strtod(text, &end);
    return *end == '\0' && *timeout > 0 && *timeout <= 1e9
               ? HMMEDA_OK
               : BAD_USAGE(error, "--timeout takes a number of seconds above 0, not \"%s\"", text);
}

static hmmeda_status read_settings(const arguments *args, run_settings *settings,
                                   hmmeda_error *error) {
    double workers = library_number(args, "workers", 1);
    *settings = (run_settings){.jobs = workers < MAX_JOBS ? (size_t)workers : MAX_JOBS,
                               .seconds = library_number(args, "seconds", 0),
                               .maximize = arguments_flag(args, "maximize"),
                               .journaled = arguments_text(args, "journal") != NULL};
    hmmeda_status status = arguments_count(args, "jobs", 1, MAX_JOBS, &settings->jobs, error);
    if (status == HMMEDA_OK && arguments_text(args, "workers") == NULL) {
        status = hmmeda_options_set_number(args->options, "workers", (double)settings->jobs, error);
    }
    if (status == HMMEDA_OK) {
        status = arguments_count(args, "retries", 0, MAX_RETRIES, &settings->retries, error);
    }
    return status == HMMEDA_OK ? read_timeout(args, &settings->timeout, error) : status;
}

static hmmeda_status require_stopping_rule(const arguments *args, hmmeda_error *error) {
    bool bounded = arguments_text(args, "evaluations") != NULL ||
                   arguments_text(args, "seconds") != NULL ||
                   arguments_text(args, "target") != NULL;
    return bounded ? HMMEDA_OK
                   : BAD_USAGE(error, "give a stopping rule: --evaluations, --seconds or --target");
}

static hmmeda_status open_session(search_session *session, const arguments *args,
                                  const program *user, hmmeda_error *error) {
    search_task task = {.title = user->words[0],
                        .value_label = "Value",
                        .space = user->space,
                        .numbered = arguments_text(args, "bits") != NULL};
    bool derives_id =
        arguments_text(args, "journal") != NULL && arguments_text(args, "objective-id") == NULL;
    char identity[HMMEDA_DIGEST_SIZE];
    hmmeda_status status =
        derives_id ? program_identify(user, arguments_text(args, "value-regex"), identity, error)
                   : HMMEDA_OK;
    if (status == HMMEDA_OK && derives_id) {
        status = hmmeda_options_set(args->options, "objective-id", identity, error);
    }
    if (status == HMMEDA_OK) {
        status = search_open(session, args, &task, error);
    }
    if (status == HMMEDA_ERROR_JOURNAL && derives_id && strstr(error->message, "objective-id")) {
        failure_describe(error,
                         "%s. The command, its program or its script has changed; if its values "
                         "have not, give the journal's id as --objective-id",
                         error->message);
    }
    return status;
}

static hmmeda_status search(const arguments *args, run_settings settings, hmmeda_error *error) {
    const char *expression = arguments_text(args, "value-regex");
    regex_t pattern;
    hmmeda_status status =
        expression != NULL ? reply_compile(expression, &pattern, error) : HMMEDA_OK;
    if (status != HMMEDA_OK) {
        return status;
    }
    settings.pattern = expression != NULL ? &pattern : NULL;
    search_session session = {.args = args};
    status = open_session(&session, args, &settings.user, error);
    if (status == HMMEDA_OK) {
        status = run_search(&session, &settings, error);
    }
    if (expression != NULL) {
        regfree(&pattern);
    }
    return search_finish(&session, status, error);
}

static hmmeda_status run(const arguments *args, hmmeda_error *error) {
    run_settings settings;
    hmmeda_space *space = NULL;
    hmmeda_status status = read_settings(args, &settings, error);
    if (status == HMMEDA_OK) {
        status = space_from_arguments(args, &space, error);
    }
    if (status == HMMEDA_OK) {
        status = require_stopping_rule(args, error);
    }
    if (status == HMMEDA_OK) {
        status = program_prepare(args, space, &settings.user, error);
    }
    if (status == HMMEDA_OK) {
        status = output_spare(args, settings.user.path, error);
    }
    if (status == HMMEDA_OK) {
        status = search(args, settings, error);
    }
    hmmeda_space_free(space);
    return status;
}

static const command_option run_options[] = {
    {"jobs", "J", "Run this many evaluations at once. Default: 1.", OPTION_PLAIN},
    {"timeout", "S", "An evaluation that takes more seconds than this is ended, and has failed.",
     OPTION_PLAIN},
    {"retries", "N", "Try a failed evaluation again, up to this many times. Default: 0.",
     OPTION_PLAIN},
    {"persistent", NULL,
     "Keep each job's process alive. It reads one tab-separated candidate a line, and answers one "
     "number a line.",
     OPTION_PLAIN},
    {"separator", "TEXT", "What joins the items in {}. Default: a comma.", OPTION_PLAIN},
    {"value-regex", "RE",
     "Take the value from the first group of this POSIX extended expression's last match.",
     OPTION_PLAIN},
    {0},
};

const command run_command = {
    .name = "run",
    .usage = "SPACE [OPTIONS] -- COMMAND [ARG...]",
    .summary = "Optimise the number that any program prints.",
    .description = "Runs COMMAND, without a shell, for each candidate, and searches for the one "
                   "with the lowest value. "
                   "SPACE is --permutation, --subset or --sequence with their items, or --choices, "
                   "or --bits. Give --evaluations, --seconds or --target.\n"
                   "The candidate arrives on standard input, one item a line, and in the "
                   "arguments: {+} becomes one argument an item, "
                   "and {}, alone or as in -option={}, becomes the items joined by --separator. "
                   "Nothing else is substituted.\n"
                   "The value is the last line of standard output that is not empty. A non-zero "
                   "exit, a time-out or no number is a failed evaluation. "
                   "With --journal, running the same command again goes on where it stopped.",
    .examples =
        "hmmeda run --permutation --items a,b,c,d,e,f --evaluations 200 -- ./cost.sh {+}\n"
        "hmmeda run --subset 3:8 --items-file flags.txt --maximize --noisy --seconds 600 --journal "
        "flags.tsv -- ./speed.sh {+}\n"
        "hmmeda run --bits 100 --evaluations 50000 --persistent --jobs 4 -- python3 worker.py",
    .options = {space_options, run_options},
    .searches = SEARCHES_OWN_OBJECTIVE,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
