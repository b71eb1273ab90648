#include "frame/instance.h"
#include "frame/output.h"
#include "frame/search.h"

static hmmeda_status write_solution(const char *path, const hmmeda_problem *problem,
                                    const hmmeda_result *result, hmmeda_error *error) {
    char *text = NULL;
    output_file output;
    hmmeda_status status =
        hmmeda_problem_format_solution(problem, result->solution, result->length, &text, error);
    if (status == HMMEDA_OK) {
        status = output_open(path, &output, error);
    }
    if (status == HMMEDA_OK) {
        fputs(text, output.stream);
        status = output_commit(&output, error);
    }
    free(text);
    return status;
}

static hmmeda_status solve(const arguments *args, hmmeda_error *error) {
    hmmeda_problem *problem = NULL;
    search_task task;
    hmmeda_status status = instance_load(args, &problem, &task, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    search_session session;
    status = search_open(&session, args, &task, error);
    if (status == HMMEDA_OK) {
        status = search_run(&session, error);
    }
    const char *path = arguments_text(args, "output");
    if (path != NULL && search_has_result(&session)) {
        hmmeda_status written = write_solution(path, problem, &session.result, error);
        status = written != HMMEDA_OK ? written : status;
    }
    instance_describe(problem, args, &session.before);
    status = search_finish(&session, status, error);
    hmmeda_problem_free(problem);
    return status;
}

static const command_option solve_options[] = {
    {"output", "FILE", "Write the best solution as the format's own solution file.",
     OPTION_OUTPUT_FILE},
    {0},
};

const command solve_command = {
    .name = "solve",
    .usage = "FILE [OPTIONS]",
    .summary = "Search a TSPLIB, QAPLIB, flow shop or LOLIB instance.",
    .description = "Searches for the best permutation of an instance file: a TSP or ATSP from "
                   "TSPLIB, a QAP from QAPLIB, a flow shop in Taillard's or the OR-Library's "
                   "layout, or a linear ordering problem from LOLIB.\n"
                   "Without --evaluations, --seconds or --target, the budget is 1000 evaluations "
                   "for each item. Ctrl-C ends the search and prints the best solution so far.",
    .examples = "hmmeda solve berlin52.tsp --output best.tour --report report.html\n"
                "hmmeda solve tai20_5.txt --instance 3 --seconds 10 --json\n"
                "hmmeda solve gr24.tsp --algorithm hmm-eda --evaluations 60000 --count-repeats",
    .options = {instance_options, solve_options},
    .searches = SEARCHES_PROBLEM,
    .min_operands = 1,
    .max_operands = 1,
    .run = solve,
};
