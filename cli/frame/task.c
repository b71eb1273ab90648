#include "frame/task.h"

#include <math.h>

bool task_maximizes(const search_task *task, const arguments *args) {
    hmmeda_problem_info info = {.maximize = arguments_flag(args, "maximize")};
    if (task->problem != NULL) {
        hmmeda_problem_describe(task->problem, &info);
    }
    return info.maximize;
}

const char *task_name(const search_task *task, size_t position, int32_t symbol,
                      char buffer[HMMEDA_NUMBER_SIZE]) {
    const char *name = task->names != NULL ? task->names[symbol]
                                           : hmmeda_space_name(task->space, position, symbol);
    return name != NULL ? name : hmmeda_format_number(symbol, buffer);
}

const char *task_format_value(const search_task *task, double value,
                              char buffer[HMMEDA_NUMBER_SIZE]) {
    if (task->decimals == 0 || !(fabs(value) < 1e15)) {
        return hmmeda_format_number(value, buffer);
    }
    snprintf(buffer, HMMEDA_NUMBER_SIZE, "%.*f", task->decimals, value);
    return buffer;
}

static json_t *solution_json(const search_task *task, const int32_t *symbols, size_t length) {
    json_t *list = json_array();
    for (size_t i = 0; i < length; i++) {
        char buffer[HMMEDA_NUMBER_SIZE];
        const char *name = task_name(task, i, symbols[i], buffer);
        json_t *item = task->numbered ? json_integer(strtol(name, NULL, 10)) : json_string(name);
        if (json_array_append_new(list, item) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

char *task_solution_text(const search_task *task, const int32_t *symbols, size_t length) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream == NULL) {
        return NULL;
    }
    bool written = true;
    for (size_t i = 0; written && i < length; i++) {
        char buffer[HMMEDA_NUMBER_SIZE];
        const char *position = hmmeda_space_position_name(task->space, i);
        written = fprintf(stream, "%s%s%s%s",
                          i == 0           ? ""
                          : task->numbered ? " "
                                           : ", ",
                          position != NULL ? position : "", position != NULL ? "=" : "",
                          task_name(task, i, symbols[i], buffer)) >= 0;
    }
    if (fclose(stream) != 0 || !written) {
        free(text);
        return NULL;
    }
    return text;
}

void task_describe_solution(const search_task *task, const hmmeda_result *result,
                            fields *described) {
    fields_set(described, "solution", solution_json(task, result->solution, result->length));
    char *text = task_solution_text(task, result->solution, result->length);
    described->failed |= text == NULL;
    fields_say(described, SOLUTION_LABEL, "%s", text != NULL ? text : "");
    free(text);
}

hmmeda_status task_configure(const search_task *task, hmmeda_options *options,
                             hmmeda_error *error) {
    if (task->problem == NULL) {
        return HMMEDA_OK;
    }
    hmmeda_problem_info info;
    hmmeda_problem_describe(task->problem, &info);
    hmmeda_status status =
        hmmeda_options_set(options, "maximize", info.maximize ? "true" : "false", error);
    if (status == HMMEDA_OK) {
        status = hmmeda_options_set(options, "objective-id", info.identity, error);
    }
    bool bounded = hmmeda_options_get(options, "evaluations") != NULL ||
                   hmmeda_options_get(options, "seconds") != NULL ||
                   hmmeda_options_get(options, "target") != NULL;
    if (status == HMMEDA_OK && !bounded) {
        status = hmmeda_options_set_number(options, "evaluations", (double)info.default_evaluations,
                                           error);
    }
    return status;
}
