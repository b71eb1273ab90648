/* The permutation flow shop's makespan, from files in Taillard's layout (a row of times for each
 * machine) or the OR-Library's (a row of machine and time pairs for each job). */
#include <string.h>

#include "problems/instance.h"

enum { MAX_MACHINES = 1000, JOBS_AT_ONCE = 4, LONGEST_HEADER = 5 };

typedef struct flowshop {
    size_t jobs;
    size_t machines;
    double *times; /* jobs x machines */
} flowshop;

/* Passing several jobs down the machines together keeps their end times in registers. */
static inline void pass_jobs(const flowshop *shop, const int32_t *jobs, int count,
                             double *machine_free) {
    const double *times[JOBS_AT_ONCE];
    double ends[JOBS_AT_ONCE] = {0};
    for (int i = 0; i < count; i++) {
        times[i] = shop->times + (size_t)jobs[i] * shop->machines;
    }
    for (size_t machine = 0; machine < shop->machines; machine++) {
        double now = machine_free[machine];
        for (int i = 0; i < count; i++) {
            now = ends[i] = (ends[i] > now ? ends[i] : now) + times[i][machine];
        }
        machine_free[machine] = now;
    }
}

static double makespan(const int32_t *order, size_t length, void *user) {
    const flowshop *shop = user;
    double machine_free[MAX_MACHINES];
    memset(machine_free, 0, shop->machines * sizeof(double));
    size_t done = 0;
    for (; done + JOBS_AT_ONCE <= length; done += JOBS_AT_ONCE) {
        pass_jobs(shop, order + done, JOBS_AT_ONCE, machine_free);
    }
    for (; done < length; done++) {
        pass_jobs(shop, order + done, 1, machine_free);
    }
    return machine_free[shop->machines - 1];
}

hmmeda_status hmmeda_problem_schedule(const hmmeda_problem *problem, const int32_t *symbols,
                                      size_t length, double *starts, double *ends,
                                      hmmeda_error *error) {
    if (problem->format != &flowshop_format) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "a %s problem has no schedule", problem->kind);
    }
    hmmeda_status status = hmmeda_space_check(problem->space, symbols, length, error);
    const flowshop *shop = problem->data;
    double machine_free[MAX_MACHINES] = {0};
    for (size_t i = 0; status == HMMEDA_OK && i < length; i++) {
        pass_jobs(shop, symbols + i, 1, machine_free);
        for (size_t machine = 0; machine < shop->machines; machine++) {
            size_t cell = (size_t)symbols[i] * shop->machines + machine;
            ends[cell] = machine_free[machine];
            starts[cell] = ends[cell] - shop->times[cell];
        }
    }
    return status;
}

/* Reads a row that may wrap over lines, but must end at the end of one. */
static hmmeda_status read_row(scanner *input, const char *owner, size_t index, double *row,
                              size_t count) {
    hmmeda_status status = scanner_numbers(input, "the table of times", row, count);
    for (size_t i = 0; status == HMMEDA_OK && i < count; i++) {
        status = row[i] >= 0 ? HMMEDA_OK : SCAN_FAIL(input, "a processing time is negative");
    }
    if (status == HMMEDA_OK && scanner_count_line(input) > 0) {
        return SCAN_FAIL(input,
                         "the times of %s %zu end inside a line: a row does not fit the header",
                         owner, index + 1);
    }
    return status;
}

static hmmeda_status read_machine_rows(scanner *input, flowshop *shop, double *row) {
    if (shop->machines != shop->jobs && scanner_count_line(input) == shop->machines) {
        return SCAN_FAIL(input,
                         "this row has %zu times, but each machine needs a row of %zu, one "
                         "for each job",
                         shop->machines, shop->jobs);
    }
    hmmeda_status status = HMMEDA_OK;
    for (size_t machine = 0; status == HMMEDA_OK && machine < shop->machines; machine++) {
        status = read_row(input, "machine", machine, row, shop->jobs);
        for (size_t job = 0; job < shop->jobs; job++) {
            shop->times[job * shop->machines + machine] = row[job];
        }
    }
    return status;
}

static hmmeda_status read_job_rows(scanner *input, flowshop *shop, double *row) {
    hmmeda_status status = HMMEDA_OK;
    for (size_t job = 0; status == HMMEDA_OK && job < shop->jobs; job++) {
        status = read_row(input, "job", job, row, 2 * shop->machines);
        for (size_t machine = 0; status == HMMEDA_OK && machine < shop->machines; machine++) {
            double expected = (double)machine + (row[0] == 1 && shop->machines > 1 && row[2] == 2);
            if (row[2 * machine] != expected) {
                return SCAN_FAIL(input,
                                 "expected machine %.0f for job %zu, found %.0f: in a flow "
                                 "shop every job visits the machines in order",
                                 expected, job + 1, row[2 * machine]);
            }
            shop->times[job * shop->machines + machine] = row[2 * machine + 1];
        }
    }
    return status;
}

/* A row of pairs is twice as long as there are machines. Where a machine's row would be as long,
 * the machine numbers tell them apart. */
static bool starts_with_pairs(scanner input, const flowshop *shop) {
    size_t count = scanner_count_line(&input);
    if (count == 2 * shop->machines && count != shop->jobs) {
        return true;
    }
    input.error = NULL;
    double first[2] = {0};
    for (size_t machine = 0; machine < shop->machines; machine++) {
        double pair[2];
        if (scanner_numbers(&input, "", machine == 0 ? first : pair, 2) != HMMEDA_OK ||
            (machine > 0 && pair[0] != first[0] + (double)machine)) {
            return false;
        }
    }
    return first[0] == 0 || (first[0] == 1 && shop->machines > 2);
}

static hmmeda_status read_shop(scanner *input, flowshop *shop, arena *memory) {
    bool bare_header = scanner_count_line(input) == 2;
    hmmeda_status status =
        scanner_size(input, "the number of jobs", MAX_INSTANCE_ITEMS, &shop->jobs);
    if (status == HMMEDA_OK) {
        status = scanner_size(input, "the number of machines", MAX_MACHINES, &shop->machines);
    }
    if (status == HMMEDA_OK) {
        status = scanner_expect(input, "the table of times", shop->jobs * shop->machines);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    scanner_rest_of_line(input); /* Taillard's seed and bounds */
    scanner_skip_prose(input);
    shop->times = ARENA_ARRAY(memory, shop->jobs * shop->machines, double);
    double *row = ARENA_ARRAY(memory, shop->jobs + 2 * shop->machines, double);
    if (memory->failed) {
        return fail_memory(input->error);
    }
    return bare_header && starts_with_pairs(*input, shop) ? read_job_rows(input, shop, row)
                                                          : read_machine_rows(input, shop, row);
}

static bool is_header(size_t numbers) {
    return numbers >= 2 && numbers <= LONGEST_HEADER;
}

/* Reads every instance, to count them and to notice damage, and keeps the wanted one. */
static hmmeda_status read_flowshop(instance_reading *reading, hmmeda_problem *problem) {
    scanner *input = &reading->input;
    flowshop kept = {0};
    problem->instances = 0;
    while (scanner_skip_prose(input) || problem->instances == 0) {
        if (!is_header(scanner_count_line(input))) {
            return SCAN_FAIL(input, "expected %sa line with the numbers of jobs and machines",
                             problem->instances > 0 ? "the end of the file, or " : "");
        }
        bool wanted = ++problem->instances == reading->wanted;
        flowshop other = {0};
        hmmeda_status status = wanted ? read_shop(input, &kept, &problem->memory)
                                      : read_shop(input, &other, &reading->scratch);
        arena_release(&reading->scratch);
        if (status != HMMEDA_OK) {
            return status;
        }
    }
    reading->items = kept.jobs;
    if (kept.times != NULL) {
        digest_add_array(&reading->content, kept.times, kept.jobs * kept.machines * sizeof(double));
    }
    problem->machines = kept.machines;
    problem->objective = makespan;
    problem->data = arena_copy(&problem->memory, &kept, 1, sizeof kept);
    return problem->data != NULL ? HMMEDA_OK : fail_memory(input->error);
}

static bool recognizes_flowshop(const instance_outline *outline) {
    return is_header(outline->header_count);
}

const instance_format flowshop_format = {
    .kind = "flowshop", .recognizes = recognizes_flowshop, .read = read_flowshop};
