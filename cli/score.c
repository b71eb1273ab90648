#include <math.h>

#include "frame/instance.h"
#include "frame/text.h"

/* `order` has room for the solution and its inverse. */
static hmmeda_status score_order(const arguments *args, const search_task *task, int32_t *order,
                                 size_t length, double stated, hmmeda_error *error) {
    for (size_t i = 0; i < length; i++) {
        order[length + (size_t)order[i]] = (int32_t)i;
    }
    bool inverted = arguments_flag(args, "inverse");
    double value =
        hmmeda_problem_objective(order + (inverted ? length : 0), length, (void *)task->problem);
    double other =
        hmmeda_problem_objective(order + (inverted ? 0 : length), length, (void *)task->problem);

    fields result = {0};
    char text[HMMEDA_NUMBER_SIZE];
    instance_describe(task->problem, args, &result);
    fields_set(&result, "value", json_from_number(value));
    fields_say(&result, task->value_label, "%s", hmmeda_format_number(value, text));
    if (!isnan(stated)) {
        fields_set(&result, "stated_value", json_from_number(stated));
    }
    if (!isnan(stated) && stated != value) {
        const char *hint = inverted ? ", which it scores without --inverse"
                                    : ", which the inverse permutation scores: see --inverse";
        fprintf(stderr, "hmmeda: note: %s states %s%s\n", args->operands[1],
                hmmeda_format_number(stated, text), stated == other ? hint : "");
    }
    hmmeda_status status = fields_print(&result, args, error);
    fields_free(&result);
    return status;
}

static hmmeda_status score_text(const arguments *args, const search_task *task,
                                const text_file *text, hmmeda_error *error) {
    hmmeda_space_info space;
    hmmeda_space_describe(task->space, &space);
    int32_t *order = calloc(2 * space.max_length, sizeof *order);
    if (order == NULL) {
        return NO_MEMORY(error);
    }
    double stated = NAN;
    hmmeda_status status = hmmeda_problem_parse_solution(task->problem, text->bytes, text->size,
                                                         text->name, order, &stated, error);
    if (status == HMMEDA_OK) {
        status = score_order(args, task, order, space.max_length, stated, error);
    }
    free(order);
    return status;
}

static hmmeda_status score(const arguments *args, hmmeda_error *error) {
    hmmeda_problem *problem = NULL;
    search_task task;
    text_file text = {0};
    hmmeda_status status = instance_load(args, &problem, &task, error);
    if (status == HMMEDA_OK) {
        status = text_read(args, args->operands[1], &text, error);
    }
    if (status == HMMEDA_OK) {
        status = score_text(args, &task, &text, error);
    }
    text_free(&text);
    hmmeda_problem_free(problem);
    return status;
}

static const command_option score_options[] = {
    {"inverse", NULL, "Score the inverse permutation, which some QAPLIB solution files list.",
     OPTION_PLAIN},
    {0},
};

const command score_command = {
    .name = "score",
    .usage = "FILE SOLUTION [OPTIONS]",
    .summary = "Print the value of a solution to an instance.",
    .description = "Checks a solution to an instance file and prints its value. SOLUTION is a "
                   "TSPLIB tour, a QAPLIB solution or a plain list of numbers from 1. A file "
                   "named - is standard input.",
    .examples = "hmmeda score berlin52.tsp best.tour\n"
                "echo 3 1 4 2 | hmmeda score shop.txt - --json",
    .options = {instance_options, score_options},
    .min_operands = 2,
    .max_operands = 2,
    .run = score,
};
