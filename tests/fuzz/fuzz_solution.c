/* Any text is refused, or gives solutions of the space: as a solution file, as --start and as
 * --known. */
#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "frame/task.h"

static void read_as_option(const search_task *task, const char *option, char *path) {
    given_option given = {option, path, OPTION_INPUT_FILE};
    arguments args = {.given = &given, .given_count = 1};
    hmmeda_error error;
    hmmeda_options_create(&args.options, NULL);
    task_read_solutions(task, &args, args.options, &error);
    hmmeda_options_free(args.options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char instance[] = "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
                            "1 0 0\n2 0 3\n3 4 3\n4 4 0\n";
    hmmeda_problem *problem = NULL;
    hmmeda_problem_parse(instance, strlen(instance), "square", NULL, 0, &problem, NULL);
    hmmeda_problem_info info;
    hmmeda_problem_describe(problem, &info);
    int32_t order[4];
    if (hmmeda_problem_parse_solution(problem, (const char *)data, size, "input", order, NULL,
                                      NULL) == HMMEDA_OK) {
        assert(hmmeda_space_check(info.space, order, 4, NULL) == HMMEDA_OK);
    }

    int file = memfd_create("solutions", 0);
    ssize_t written = write(file, data, size);
    assert(written == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    hmmeda_space *subsets = NULL;
    hmmeda_space_subset(3, 1, 2, &subsets, NULL);
    const search_task tasks[] = {{.space = info.space, .problem = problem},
                                 {.space = subsets, .names = (const char *[]){"a", "b c", "d,e"}}};
    for (size_t i = 0; i < 4; i++) {
        read_as_option(&tasks[i / 2], i % 2 == 0 ? "start" : "known", path);
    }
    close(file);
    hmmeda_space_free(subsets);
    hmmeda_problem_free(problem);
    return 0;
}
