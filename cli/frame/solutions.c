/* The files of --start and --known. */
#include <string.h>

#include "frame/task.h"
#include "frame/text.h"

typedef struct solution_reader {
    const search_task *task;
    hmmeda_options *options;
    json_t *symbols_by_name; /* if the task has names of its own */
    bool with_values;
    size_t room;
    int32_t *symbols;
    size_t length;
    double value;
    size_t added;
} solution_reader;

static int32_t find_exactly(const solution_reader *self, const char *name) {
    if (self->symbols_by_name == NULL) {
        return hmmeda_space_find(self->task->space, self->length, name);
    }
    const json_t *symbol = json_object_get(self->symbols_by_name, name);
    return symbol != NULL ? (int32_t)json_integer_value(symbol) : -1;
}

static bool read_number(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && *end == '\0';
}

/* NumPy saves the item 3 as 3.0e+00. */
static int32_t find_loosely(const solution_reader *self, const char *name) {
    double number = 0;
    char text[HMMEDA_NUMBER_SIZE];
    bool respelled = self->task->numbered && read_number(name, &number);
    return find_exactly(self, respelled ? hmmeda_format_number(number, text) : name);
}

/* Choices are printed as position=value. */
static const char *without_position(const solution_reader *self, const char *cell) {
    const char *position = hmmeda_space_position_name(self->task->space, self->length);
    size_t length = position != NULL ? strlen(position) : 0;
    bool named = length > 0 && strncmp(cell, position, length) == 0 && cell[length] == '=';
    return named ? cell + length + 1 : cell;
}

/* Without the blanks and quotes that people and spreadsheets put around a cell. */
static char *trim(char *cell) {
    cell += strspn(cell, " ");
    size_t length = strlen(cell);
    while (length > 0 && cell[length - 1] == ' ') {
        length--;
    }
    bool quoted = length >= 2 && cell[0] == '"' && cell[length - 1] == '"';
    cell[length - quoted] = '\0';
    return cell + quoted;
}

static hmmeda_status take_item(solution_reader *self, char *cell, hmmeda_error *error) {
    int32_t symbol = self->length < self->room ? find_exactly(self, cell) : -1;
    if (symbol < 0) {
        cell = trim(cell);
        if (*cell == '\0') {
            return HMMEDA_OK;
        }
        if (self->length == self->room) {
            return FAILURE(error, HMMEDA_ERROR_FORMAT,
                           "a solution has at most %zu items, but \"%s\" follows them", self->room,
                           cell);
        }
        symbol = find_loosely(self, cell);
        symbol = symbol >= 0 ? symbol : find_exactly(self, without_position(self, cell));
    }
    if (symbol < 0) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT, "unknown item \"%s\"", cell);
    }
    self->symbols[self->length++] = symbol;
    return HMMEDA_OK;
}

/* Cuts the last cell that is not empty off the line. */
static hmmeda_status take_value(solution_reader *self, char *line, char separator,
                                hmmeda_error *error) {
    size_t length = strlen(line);
    while (length > 0 && (line[length - 1] == separator || line[length - 1] == ' ')) {
        line[--length] = '\0';
    }
    char *cut = strrchr(line, separator);
    char *cell = trim(cut != NULL ? cut + 1 : line);
    if (!read_number(cell, &self->value)) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT,
                       "the line must end in a value such as 12.5, not \"%s\"", cell);
    }
    *(cut != NULL ? cut : line) = '\0';
    return HMMEDA_OK;
}

static hmmeda_status split_line(solution_reader *self, const char *line, char separator,
                                hmmeda_error *error) {
    char *copy = strdup(line);
    if (copy == NULL) {
        return NO_MEMORY(error);
    }
    self->length = 0;
    hmmeda_status status = self->with_values ? take_value(self, copy, separator, error) : HMMEDA_OK;
    for (char *rest = copy; status == HMMEDA_OK && rest != NULL;) {
        status = take_item(self, strsep(&rest, (char[]){separator, '\0'}), error);
    }
    free(copy);
    return status == HMMEDA_OK
               ? hmmeda_space_check(self->task->space, self->symbols, self->length, error)
               : status;
}

static hmmeda_status add_solution(solution_reader *self, hmmeda_error *error) {
    self->added++;
    return self->with_values
               ? hmmeda_options_add_known(self->options, self->symbols, self->length, self->value,
                                          error)
               : hmmeda_options_add_start(self->options, self->symbols, self->length, error);
}

/* A title or the columns' headings: it neither starts with an item nor ends in a value. */
static bool is_heading(solution_reader *self, char *line) {
    self->length = 0;
    const char *last = line + (*line == '"');
    const char *first = last;
    for (char *at = line;; at++) {
        char separator = *at;
        if (strchr("\t;, \"", separator) == NULL) {
            continue;
        }
        *at = '\0';
        bool item = at > first && find_loosely(self, first) >= 0;
        *at = separator;
        if (item || separator == '\0') {
            return !item && !read_number(last, &self->value);
        }
        last = at[1] != '\0' ? at + 1 : last;
    }
}

/* Items may hold commas and spaces, so these separate only where tabs give no solution. */
static hmmeda_status read_line(solution_reader *self, const char *line, hmmeda_error *error) {
    hmmeda_status status = split_line(self, line, '\t', error);
    const char *others = strchr(line, '\t') != NULL ? "" : ";, ";
    hmmeda_error later;
    for (hmmeda_error *cause = error;
         *others != '\0' && status != HMMEDA_OK && status != HMMEDA_ERROR_MEMORY; others++) {
        if (strchr(line, *others) != NULL) {
            status = split_line(self, line, *others, cause);
            cause = &later;
        }
    }
    if (status != HMMEDA_OK && strspn(line, ";,\t ") == strlen(line)) {
        return HMMEDA_OK; /* a spreadsheet's empty row */
    }
    return status == HMMEDA_OK ? add_solution(self, error) : status;
}

static hmmeda_status read_lines(solution_reader *self, text_file *text, hmmeda_error *error) {
    for (char *line = NULL; (line = text_next_line(text)) != NULL;) {
        if (self->with_values && self->added == 0 && is_heading(self, line)) {
            continue;
        }
        hmmeda_status status = read_line(self, line, error);
        if (status != HMMEDA_OK) {
            return FAILURE(error, status, "%s:%zu: %s", text->name, text->line, error->message);
        }
    }
    return self->added > 0
               ? HMMEDA_OK
               : FAILURE(error, HMMEDA_ERROR_FORMAT, "%s holds no solution", text->name);
}

static hmmeda_status read_text(solution_reader *self, text_file *text, hmmeda_error *error) {
    static const char journal_start[] = "# hmmeda journal ";
    if (strncmp(text->bytes, journal_start, strlen(journal_start)) == 0) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT,
                       "%s is a journal: give it, or a copy, as --journal to go on from it",
                       text->name);
    }
    hmmeda_error as_file;
    hmmeda_status file_status = HMMEDA_ERROR_ARGUMENT;
    if (self->task->problem != NULL && !self->with_values) {
        file_status = hmmeda_problem_parse_solution(self->task->problem, text->bytes, text->size,
                                                    text->name, self->symbols, NULL, &as_file);
    }
    if (file_status == HMMEDA_OK) {
        self->length = self->room;
        return add_solution(self, error);
    }
    bool has_tabs = strchr(text->bytes, '\t') != NULL;
    hmmeda_status status = read_lines(self, text, error);
    if (status != HMMEDA_OK && file_status == HMMEDA_ERROR_FORMAT && self->added == 0 &&
        !has_tabs) {
        *error = as_file;
    }
    return status;
}

static hmmeda_status read_files(solution_reader *self, const arguments *args, const char *option,
                                hmmeda_error *error) {
    hmmeda_status status = HMMEDA_OK;
    size_t cursor = 0;
    const char *path = NULL;
    self->with_values = strcmp(option, "known") == 0;
    while (status == HMMEDA_OK && (path = arguments_next(args, option, &cursor)) != NULL) {
        text_file text;
        self->added = 0;
        status = text_read(args, path, &text, error);
        if (status == HMMEDA_OK) {
            status = read_text(self, &text, error);
        }
        text_free(&text);
    }
    return status;
}

static bool index_names(solution_reader *self, size_t count) {
    self->symbols_by_name = json_object();
    for (size_t i = count; i-- > 0;) {
        if (json_object_set_new(self->symbols_by_name, self->task->names[i],
                                json_integer((json_int_t)i)) != 0) {
            return false;
        }
    }
    return true;
}

hmmeda_status task_read_solutions(const search_task *task, const arguments *args,
                                  hmmeda_options *options, hmmeda_error *error) {
    if (arguments_text(args, "start") == NULL && arguments_text(args, "known") == NULL) {
        return HMMEDA_OK;
    }
    hmmeda_space_info space;
    hmmeda_space_describe(task->space, &space);
    solution_reader self = {.task = task, .options = options, .room = space.max_length};
    self.symbols = calloc(self.room + 1, sizeof *self.symbols);
    bool ready = self.symbols != NULL && (task->names == NULL || index_names(&self, space.symbols));
    hmmeda_status status = ready ? read_files(&self, args, "start", error) : NO_MEMORY(error);
    if (status == HMMEDA_OK) {
        status = read_files(&self, args, "known", error);
    }
    json_decref(self.symbols_by_name);
    free(self.symbols);
    return status;
}
