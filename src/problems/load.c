/* From an instance file to a problem. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "problems/instance.h"
#include "problems/tsplib.h"

enum { EVALUATIONS_PER_ITEM = 1000, READ_BLOCK = 1 << 16, ITEM_NAME_SIZE = 12 };

/* The first that recognizes a file reads it. */
static const instance_format *const formats[] = {&tsp_format, &flowshop_format, &qap_format,
                                                 &lop_format};

static hmmeda_status find_format(const char *kind, const instance_format **format,
                                 hmmeda_error *error) {
    char known[128] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(kind, formats[i]->kind) == 0) {
            *format = formats[i];
            return HMMEDA_OK;
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i > 0 ? ", " : "", formats[i]->kind);
    }
    return FAIL(error, HMMEDA_ERROR_OPTION, "unknown problem \"%s\": choose from %s", kind, known);
}

static hmmeda_status draw_outline(scanner input, instance_outline *outline) {
    *outline = (instance_outline){.keywords = tsplib_has_keywords(input)};
    if (outline->keywords) {
        return HMMEDA_OK;
    }
    if (!scanner_skip_prose(&input)) {
        return SCAN_FAIL(&input, "no line starts with a number, so this is not an instance file");
    }
    outline->header_count = scanner_count_line(&input);
    outline->numbers = scanner_count_all(&input) - 1;
    return scanner_numbers(&input, "the size", &outline->size, 1);
}

static bool has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

static hmmeda_status refuse_unrecognized(scanner input, const instance_outline *outline) {
    size_t size = 0;
    scanner_skip_prose(&input);
    hmmeda_status status = scanner_size(&input, "the size", MAX_MATRIX_ITEMS, &size);
    if (status != HMMEDA_OK) {
        return status;
    }
    input.at = input.end;
    return SCAN_FAIL(&input,
                     "the file ends with %zu numbers after the size %zu, but a linear ordering "
                     "instance has %zu and a QAP has %zu",
                     outline->numbers, size, size * size, 2 * size * size);
}

static hmmeda_status recognize_format(scanner input, const instance_format **format) {
    instance_outline outline;
    hmmeda_status status = draw_outline(input, &outline);
    if (status != HMMEDA_OK) {
        return status;
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!formats[i]->recognizes(&outline)) {
            continue;
        }
        if (formats[i] == &lop_format && has_suffix(input.source, ".dat")) {
            input.at = input.end;
            return SCAN_FAIL(&input, "the file ends after one matrix: it is either half a QAP or, "
                                     "if you name the problem \"lop\", a linear ordering instance");
        }
        *format = formats[i];
        return HMMEDA_OK;
    }
    return refuse_unrecognized(input, &outline);
}

static word file_stem(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return (word){name, (int)(dot != NULL && dot > name ? (size_t)(dot - name) : strlen(name))};
}

/* Instance files count from 1, and so do messages and journals about them. */
static hmmeda_status number_items(instance_reading *reading, hmmeda_space *space) {
    const char **names = ARENA_ARRAY(&reading->scratch, reading->items, const char *);
    char *text = arena_allocate(&reading->scratch, reading->items, ITEM_NAME_SIZE);
    if (names == NULL || text == NULL) {
        return fail_memory(reading->input.error);
    }
    for (size_t item = 0; item < reading->items; item++) {
        char *digit = text + (item + 1) * ITEM_NAME_SIZE - 1;
        for (size_t rest = item + 1; rest > 0; rest /= 10) {
            *--digit = (char)('0' + rest % 10);
        }
        names[item] = digit;
    }
    return hmmeda_space_set_names(space, names, reading->items, reading->input.error);
}

static hmmeda_status complete_problem(instance_reading *reading, hmmeda_problem *problem) {
    hmmeda_error *error = reading->input.error;
    word name = reading->name.length > 0 ? reading->name : file_stem(reading->input.source);
    char *copy = ARENA_ARRAY(&problem->memory, (size_t)name.length + 1, char);
    if (copy == NULL) {
        return fail_memory(error);
    }
    problem->name = memcpy(copy, name.text, (size_t)name.length);
    problem->default_evaluations = EVALUATIONS_PER_ITEM * reading->items;
    digest_add(&reading->content, problem->kind, strlen(problem->kind));
    digest_add_number(&reading->content, reading->items);
    digest_format(reading->content, problem->identity);
    hmmeda_status status =
        hmmeda_space_permutation(reading->items, NULL, reading->flags, &problem->space, error);
    return status == HMMEDA_OK ? number_items(reading, problem->space) : status;
}

static hmmeda_status read_problem(const instance_format *format, instance_reading *reading,
                                  hmmeda_problem *problem) {
    problem->format = format;
    problem->kind = format->kind;
    problem->maximize = format->maximize;
    problem->instances = 1;
    hmmeda_status status = format->read(reading, problem);
    if (status != HMMEDA_OK) {
        return status;
    }
    if (reading->wanted > problem->instances) {
        return FAIL(reading->input.error, HMMEDA_ERROR_ARGUMENT,
                    "%s has no instance %zu: it holds %zu", reading->input.source, reading->wanted,
                    problem->instances);
    }
    return complete_problem(reading, problem);
}

hmmeda_status hmmeda_problem_parse(const char *text, size_t size, const char *source,
                                   const char *kind, size_t instance, hmmeda_problem **problem,
                                   hmmeda_error *error) {
    instance_reading reading = {.wanted = instance > 0 ? instance : 1};
    const instance_format *format = NULL;
    hmmeda_status status = scanner_open(text, size, source, error, &reading.input);
    if (status == HMMEDA_OK) {
        status = kind != NULL ? find_format(kind, &format, error)
                              : recognize_format(reading.input, &format);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    hmmeda_problem *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return fail_memory(error);
    }
    status = read_problem(format, &reading, made);
    arena_release(&reading.scratch);
    if (status != HMMEDA_OK) {
        hmmeda_problem_free(made);
        return status;
    }
    *problem = made;
    return HMMEDA_OK;
}

static hmmeda_status fail_reading(const char *path, hmmeda_error *error) {
    if (errno == ENOMEM) {
        return fail_memory(error);
    }
    return FAIL(error, HMMEDA_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
}

/* Stops at a block with a NUL, which parsing will refuse, so that no binary file is read whole. */
static hmmeda_status read_stream(FILE *file, const char *path, char **text, size_t *size,
                                 hmmeda_error *error) {
    struct stat info = {0};
    fstat(fileno(file), &info);
    size_t capacity = 0;
    if (!array_reserve(text, &capacity, (size_t)info.st_size + READ_BLOCK, 1)) {
        return fail_memory(error);
    }
    for (bool more = true; more;) {
        if (!array_reserve(text, &capacity, *size + READ_BLOCK, 1)) {
            return fail_memory(error);
        }
        size_t count = fread(*text + *size, 1, READ_BLOCK, file);
        if (ferror(file)) {
            return fail_reading(path, error);
        }
        more = count == READ_BLOCK && memchr(*text + *size, '\0', count) == NULL;
        *size += count;
    }
    return HMMEDA_OK;
}

hmmeda_status hmmeda_problem_load(const char *path, const char *kind, size_t instance,
                                  hmmeda_problem **problem, hmmeda_error *error) {
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return fail_reading(path, error);
    }
    char *text = NULL;
    size_t size = 0;
    hmmeda_status status = read_stream(file, path, &text, &size, error);
    fclose(file);
    if (status == HMMEDA_OK) {
        status = hmmeda_problem_parse(text, size, path, kind, instance, problem, error);
    }
    free(text);
    return status;
}
