/* From "ga:crossover=order,hmm-eda" and the shared options to each algorithm's own. */
#include <string.h>

#include "compare/comparison.h"

enum { MOST_CONTENDERS = 100 };

/* The algorithm that the label starts with, or NULL. */
static const hmmeda_algorithm_info *find_algorithm(const char *label) {
    const hmmeda_algorithm_info *algorithm = NULL;
    for (size_t i = 0; (algorithm = hmmeda_algorithm_at(i)) != NULL; i++) {
        size_t at = 0;
        while (algorithm->name[at] != '\0' &&
               algorithm->name[at] == (label[at] == '_' ? '-' : label[at])) {
            at++;
        }
        if (algorithm->name[at] == '\0' && at == strcspn(label, ":")) {
            break;
        }
    }
    return algorithm;
}

static bool takes_option(const hmmeda_algorithm_info *algorithm, const char *name) {
    for (size_t i = 0; algorithm != NULL && i < algorithm->option_count; i++) {
        if (strcmp(algorithm->options[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* NAME=VALUE, or a flag as NAME or no-NAME. */
static hmmeda_status set_own_option(const hmmeda_algorithm_info *algorithm, hmmeda_options *options,
                                    char *setting, hmmeda_error *error) {
    const char *name = strsep(&setting, "=");
    const char *value = setting;
    if (value == NULL) {
        bool negated = strncmp(name, "no-", 3) == 0 && takes_option(algorithm, name + 3);
        name += negated ? 3 : 0;
        value = negated ? "false" : "true";
    }
    static const char *const shared[] = {"algorithm", "seed",         "target",
                                         "threads",   "journal",      "maximize",
                                         "noisy",     "objective-id", "objective_id"};
    for (size_t i = 0; i < sizeof shared / sizeof shared[0]; i++) {
        if (strcmp(name, shared[i]) == 0) {
            return BAD_USAGE(error, "%s cannot be set for one algorithm", name);
        }
    }
    return hmmeda_options_set(options, name, value, error);
}

static hmmeda_status configure(const comparison *self, contender *entry, hmmeda_error *error) {
    char *copy = strdup(entry->label);
    if (copy == NULL) {
        return NO_MEMORY(error);
    }
    char *rest = copy;
    hmmeda_status status =
        hmmeda_options_set(entry->options, "algorithm", strsep(&rest, ":"), error);
    const hmmeda_algorithm_info *algorithm = find_algorithm(entry->label);
    for (size_t i = 0; status == HMMEDA_OK && i < self->args->given_count; i++) {
        const given_option *given = &self->args->given[i];
        if (takes_option(algorithm, given->name)) {
            status = hmmeda_options_set(entry->options, given->name, given->value, error);
        }
    }
    while (status == HMMEDA_OK && rest != NULL) {
        status = set_own_option(algorithm, entry->options, strsep(&rest, ":"), error);
    }
    free(copy);
    if (status == HMMEDA_OK) {
        status = task_configure(&self->task, entry->options, error);
    }
    /* A trial start refuses what cannot run, before any time is spent on the others. */
    hmmeda_optimizer *trial = NULL;
    if (status == HMMEDA_OK) {
        status = hmmeda_optimizer_create(self->task.space, entry->options, &trial, error);
    }
    hmmeda_optimizer_free(trial);
    return status;
}

static hmmeda_status enlist_one(comparison *self, const hmmeda_options *shared, const char *label,
                                size_t length, hmmeda_error *error) {
    if (self->count == MOST_CONTENDERS) {
        return BAD_USAGE(error, "--algorithms takes at most %d algorithms", MOST_CONTENDERS);
    }
    contender *entry = &self->contenders[self->count++];
    entry->label = strndup(label, length);
    entry->runs = calloc(self->runs, sizeof *entry->runs);
    entry->holdout_scores = calloc(self->runs, sizeof *entry->holdout_scores);
    if (entry->label == NULL || entry->runs == NULL || entry->holdout_scores == NULL) {
        return NO_MEMORY(error);
    }
    hmmeda_status status = hmmeda_options_copy(shared, &entry->options, error);
    if (status == HMMEDA_OK) {
        status = configure(self, entry, error);
    }
    return status == HMMEDA_OK
               ? status
               : FAILURE(error, status, "--algorithms %s: %s", entry->label, error->message);
}

/* The options of every search. --target only counts hits here: to stop at it would hide how good
 * a run gets. */
static hmmeda_status share_options(const comparison *self, hmmeda_options *shared,
                                   hmmeda_error *error) {
    hmmeda_status status = task_read_solutions(&self->task, self->args, shared, error);
    const hmmeda_option_info *info = NULL;
    for (size_t i = 0; status == HMMEDA_OK && (info = hmmeda_option_at(i)) != NULL; i++) {
        const char *value = arguments_text(self->args, info->name);
        if (value != NULL && strcmp(info->name, "target") != 0) {
            status = hmmeda_options_set(shared, info->name, value, error);
        }
    }
    return status;
}

static hmmeda_status check_options_are_used(const comparison *self, hmmeda_error *error) {
    const hmmeda_algorithm_info *algorithm = NULL;
    for (size_t i = 0; (algorithm = hmmeda_algorithm_at(i)) != NULL; i++) {
        for (size_t option = 0; option < algorithm->option_count; option++) {
            const char *name = algorithm->options[option].name;
            bool wanting = arguments_text(self->args, name) != NULL;
            for (size_t entry = 0; wanting && entry < self->count; entry++) {
                wanting = !takes_option(find_algorithm(self->contenders[entry].label), name);
            }
            if (wanting) {
                return BAD_USAGE(error, "none of these algorithms takes --%s; %s does", name,
                                 algorithm->name);
            }
        }
    }
    return HMMEDA_OK;
}

hmmeda_status comparison_enlist(comparison *self, hmmeda_error *error) {
    self->contenders = calloc(MOST_CONTENDERS, sizeof *self->contenders);
    if (self->contenders == NULL) {
        return NO_MEMORY(error);
    }
    hmmeda_options *shared = NULL;
    hmmeda_status status = hmmeda_options_create(&shared, error);
    if (status == HMMEDA_OK) {
        status = share_options(self, shared, error);
    }
    size_t cursor = 0;
    for (const char *list = NULL;
         (list = arguments_next(self->args, "algorithms", &cursor)) != NULL;) {
        while (status == HMMEDA_OK && *(list += strspn(list, ", ")) != '\0') {
            size_t length = strcspn(list, ", ");
            status = enlist_one(self, shared, list, length, error);
            list += length;
        }
    }
    hmmeda_options_free(shared);
    if (status == HMMEDA_OK && self->count == 0) {
        return BAD_USAGE(error,
                         "name the algorithms to compare, as in --algorithms adaptive,hmm-eda,ga");
    }
    return status == HMMEDA_OK ? check_options_are_used(self, error) : status;
}

void comparison_free(comparison *self) {
    for (size_t i = 0; i < self->count; i++) {
        contender *entry = &self->contenders[i];
        for (size_t run = 0; entry->runs != NULL && run < self->runs; run++) {
            free((void *)entry->runs[run].solution);
            free((void *)entry->runs[run].history);
        }
        free(entry->label);
        free(entry->runs);
        free(entry->holdout_scores);
        hmmeda_options_free(entry->options);
        hmmeda_hmm_free(entry->model);
    }
    free(self->contenders);
}
