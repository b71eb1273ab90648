#include "frame/instance.h"

#include <string.h>

#include "frame/text.h"

const command_option instance_options[] = {
    {"problem", "KIND",
     "One of tsp, qap, flowshop or lop. Needed only where the file's content leaves doubt.",
     OPTION_PLAIN},
    {"instance", "K", "Which instance of a file that holds several. Default: 1.", OPTION_PLAIN},
    {0},
};

typedef struct problem_terms {
    const char *kind;
    const char *value_label;
    const char *items;
} problem_terms;

static const problem_terms *find_terms(const char *kind) {
    static const problem_terms known[] = {{"tsp", "Tour length", "cities"},
                                          {"qap", "Cost", "facilities"},
                                          {"flowshop", "Makespan", "jobs"},
                                          {NULL, "Value", "items"}};
    const problem_terms *terms = known;
    while (terms->kind != NULL && strcmp(terms->kind, kind) != 0) {
        terms++;
    }
    return terms;
}

hmmeda_status instance_load(const arguments *args, hmmeda_problem **problem, search_task *task,
                            hmmeda_error *error) {
    size_t instance = 1;
    text_file text = {0};
    hmmeda_status status = arguments_count(args, "instance", 1, INT32_MAX, &instance, error);
    if (status == HMMEDA_OK) {
        status = text_read(args, args->operands[0], &text, error);
    }
    if (status == HMMEDA_OK) {
        status = hmmeda_problem_parse(text.bytes, text.size, text.name,
                                      arguments_text(args, "problem"), instance, problem, error);
    }
    text_free(&text);
    if (status == HMMEDA_OK) {
        hmmeda_problem_info info;
        hmmeda_problem_describe(*problem, &info);
        *task = (search_task){.title = info.name,
                              .value_label = find_terms(info.kind)->value_label,
                              .space = info.space,
                              .problem = *problem,
                              .numbered = true};
    }
    return status;
}

void instance_describe(const hmmeda_problem *problem, const arguments *args, fields *described) {
    hmmeda_problem_info info;
    hmmeda_problem_describe(problem, &info);
    hmmeda_space_info space;
    hmmeda_space_describe(info.space, &space);
    char machines[64] = "";
    if (info.machines > 0) {
        snprintf(machines, sizeof machines, " on %zu machines", info.machines);
    }
    char choice[64] = "";
    if (info.instances > 1) {
        const char *chosen = arguments_text(args, "instance");
        snprintf(choice, sizeof choice, ", --instance %s of %zu", chosen != NULL ? chosen : "1",
                 info.instances);
    }
    fields_say(described, "Instance", "%s (%s, %zu %s%s%s)", info.name, info.kind, space.symbols,
               find_terms(info.kind)->items, machines, choice);
    fields_set(described, "problem", json_string(info.kind));
    fields_set(described, "maximize", json_boolean(info.maximize));
}
