#include "run/space.h"

#include <stdlib.h>
#include <string.h>

#include "frame/fields.h"
#include "frame/text.h"

const command_option space_options[] = {
    {"permutation", NULL, "Search the orders of the items. Equal items are interchangeable copies.",
     OPTION_PLAIN},
    {"subset", "K|MIN:MAX", "Search the sets of this many items.", OPTION_PLAIN},
    {"sequence", "L|MIN:MAX", "Search the lists of this length, in which items may recur.",
     OPTION_PLAIN},
    {"choices", "FILE",
     "Search one value for each position. A line of FILE is a position's name and its values, "
     "tab-separated.",
     OPTION_INPUT_FILE},
    {"bits", "N", "Search the strings of N bits.", OPTION_PLAIN},
    {"items", "A,B,...", "The items of a permutation, subset or sequence.", OPTION_PLAIN},
    {"items-file", "FILE", "The items, one a line.", OPTION_INPUT_FILE},
    {"cyclic", NULL, "A rotated permutation is the same solution.", OPTION_PLAIN},
    {"reversible", NULL, "A reversed permutation is the same solution.", OPTION_PLAIN},
    {"distinct", NULL, "No item occurs twice in a sequence.", OPTION_PLAIN},
    {"pin", "POSITION=ITEM",
     "The item stands at this position, counted from 1. Repeatable, like the next four.",
     OPTION_PLAIN},
    {"before", "A,B", "In a permutation, A comes before B.", OPTION_PLAIN},
    {"require", "A", "A subset holds A.", OPTION_PLAIN},
    {"exclusive", "A,B", "A subset never holds both A and B.", OPTION_PLAIN},
    {"forbid", "A,B", "In a sequence, B never directly follows A.", OPTION_PLAIN},
    {0},
};

/* Names, borrowed, each with a count: of an item's copies, or of a position's values. */
typedef struct name_list {
    const char **names;
    int32_t *counts;
    size_t size;
} name_list;

/* With room for every field of `text` between the separators. */
static bool name_list_create(name_list *list, const char *text, const char *separators) {
    size_t room = 1;
    for (; (text = strpbrk(text, separators)) != NULL; text++) {
        room++;
    }
    *list = (name_list){calloc(room, sizeof(char *)), calloc(room, sizeof(int32_t)), 0};
    return list->names != NULL && list->counts != NULL;
}

static void name_list_free(name_list *list) {
    free(list->names);
    free(list->counts);
}

/* Counts a copy of the item. `numbers` maps the names so far to their places. */
static hmmeda_status add_item(name_list *items, json_t *numbers, const char *name, bool may_recur,
                              hmmeda_error *error) {
    const json_t *number = json_object_get(numbers, name);
    if (number != NULL) {
        items->counts[json_integer_value(number)]++;
        return may_recur
                   ? HMMEDA_OK
                   : FAILURE(error, HMMEDA_ERROR_ARGUMENT, "the item \"%s\" is listed twice", name);
    }
    /* Jansson refuses a key that is not UTF-8, which --json could not print either. */
    if (json_object_set_new(numbers, name, json_integer((json_int_t)items->size)) != 0) {
        return FAILURE(error, HMMEDA_ERROR_ARGUMENT,
                       "item %zu is not UTF-8 text, or memory ran out", items->size + 1);
    }
    items->names[items->size] = name;
    items->counts[items->size++] = 1;
    return HMMEDA_OK;
}

/* The next of --items or of --items-file, cut out of the text; then NULL. */
static char *next_item(text_file *text, bool from_file) {
    if (from_file) {
        return text_next_line(text);
    }
    if (text->offset > text->size) {
        return NULL;
    }
    char *item = text->bytes + text->offset;
    size_t length = strcspn(item, ",");
    item[length] = '\0';
    text->offset += length + 1;
    return item;
}

static hmmeda_status split_items(const arguments *args, text_file *text, name_list *items,
                                 hmmeda_error *error) {
    bool from_file = arguments_text(args, "items-file") != NULL;
    json_t *numbers = json_object();
    hmmeda_status status =
        numbers != NULL && name_list_create(items, text->bytes, from_file ? "\r\n" : ",")
            ? HMMEDA_OK
            : NO_MEMORY(error);
    bool may_recur = arguments_flag(args, "permutation");
    for (char *item = NULL; status == HMMEDA_OK && (item = next_item(text, from_file)) != NULL;) {
        status = *item != '\0' ? add_item(items, numbers, item, may_recur, error)
                               : BAD_USAGE(error, "--items has an empty item");
    }
    json_decref(numbers);
    if (status == HMMEDA_ERROR_ARGUMENT && from_file) {
        return FAILURE(error, status, "%s:%zu: %s", text->name, text->line, error->message);
    }
    if (status == HMMEDA_OK && items->size == 0) {
        return FAILURE(error, HMMEDA_ERROR_FORMAT, "%s lists no items", text->name);
    }
    return status;
}

/* Indexing the lines of a file far past the library's limit would take seconds and gigabytes. */
static hmmeda_status check_item_count(const text_file *text, hmmeda_error *error) {
    size_t count = 0;
    for (const char *at = text->bytes; *(at += strspn(at, " \t\r\n")) != '\0'; count++) {
        at += strcspn(at, "\r\n");
    }
    hmmeda_space *trial = NULL;
    hmmeda_status status = count > 0 ? hmmeda_space_subset(count, 1, 1, &trial, error) : HMMEDA_OK;
    hmmeda_space_free(trial);
    return status == HMMEDA_OK ? status
                               : FAILURE(error, status, "%s: %s", text->name, error->message);
}

static hmmeda_status read_items(const arguments *args, text_file *text, hmmeda_error *error) {
    const char *listed = arguments_text(args, "items");
    const char *path = arguments_text(args, "items-file");
    if ((listed == NULL) == (path == NULL)) {
        return BAD_USAGE(error, "give the items with either --items A,B,... or --items-file FILE");
    }
    if (path != NULL) {
        hmmeda_status status = text_read(args, path, text, error);
        return status == HMMEDA_OK ? check_item_count(text, error) : status;
    }
    size_t cursor = 0;
    if (arguments_next(args, "items", &cursor) != listed) {
        return BAD_USAGE(error, "give --items once, with every item");
    }
    *text = (text_file){.bytes = strdup(listed), .size = strlen(listed)};
    return text->bytes != NULL ? HMMEDA_OK : NO_MEMORY(error);
}

static hmmeda_status create_over_items(const arguments *args, const name_list *items,
                                       hmmeda_space **space, hmmeda_error *error) {
    if (arguments_flag(args, "permutation")) {
        unsigned flags = (arguments_flag(args, "cyclic") ? HMMEDA_CYCLIC : 0) |
                         (arguments_flag(args, "reversible") ? HMMEDA_REVERSIBLE : 0);
        return hmmeda_space_permutation(items->size, items->counts, flags, space, error);
    }
    bool subset = arguments_text(args, "subset") != NULL;
    size_t min = 0;
    size_t max = 0;
    hmmeda_status status = arguments_range(args, subset ? "subset" : "sequence", &min, &max, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    unsigned flags = arguments_flag(args, "distinct") ? HMMEDA_DISTINCT : 0;
    return subset ? hmmeda_space_subset(items->size, min, max, space, error)
                  : hmmeda_space_sequence(items->size, min, max, flags, space, error);
}

static hmmeda_status space_of_items(const arguments *args, hmmeda_space **space,
                                    hmmeda_error *error) {
    text_file text = {0};
    name_list items = {0};
    hmmeda_status status = read_items(args, &text, error);
    if (status == HMMEDA_OK) {
        status = split_items(args, &text, &items, error);
    }
    if (status == HMMEDA_OK && items.size == 1) {
        fprintf(stderr,
                "hmmeda: hint: [%.200s] is the only item. --items takes a list with commas, and "
                "--items-file a file with one item a line\n",
                items.names[0]);
    }
    if (status == HMMEDA_OK) {
        status = create_over_items(args, &items, space, error);
    }
    if (status == HMMEDA_OK) {
        status = hmmeda_space_set_names(*space, items.names, items.size, error);
    }
    name_list_free(&items);
    text_free(&text);
    return status;
}

static hmmeda_status split_choices(text_file *text, name_list *positions, name_list *values,
                                   hmmeda_error *error) {
    if (!name_list_create(positions, text->bytes, "\r\n") ||
        !name_list_create(values, text->bytes, "\t")) {
        return NO_MEMORY(error);
    }
    for (char *line = NULL; (line = text_next_line(text)) != NULL; positions->size++) {
        const char *name = positions->names[positions->size] = strsep(&line, "\t");
        /* A spreadsheet pads the shorter rows with empty cells. */
        for (const char *value = NULL; (value = strsep(&line, "\t")) != NULL;) {
            if (*value != '\0') {
                values->names[values->size++] = value;
                positions->counts[positions->size]++;
            }
        }
        if (*name == '\0' || positions->counts[positions->size] == 0) {
            return FAILURE(error, HMMEDA_ERROR_FORMAT,
                           "%s:%zu: expected a position's name and then its values, separated by "
                           "tabs, not \"%s\"",
                           text->name, text->line, name);
        }
    }
    return positions->size > 0
               ? HMMEDA_OK
               : FAILURE(error, HMMEDA_ERROR_FORMAT, "%s lists no positions", text->name);
}

static hmmeda_status create_choices(const name_list *positions, const name_list *values,
                                    hmmeda_space **space, hmmeda_error *error) {
    hmmeda_status status = hmmeda_space_choices(positions->size, positions->counts, space, error);
    if (status == HMMEDA_OK) {
        status = hmmeda_space_set_position_names(*space, positions->names, positions->size, error);
    }
    return status == HMMEDA_OK ? hmmeda_space_set_names(*space, values->names, values->size, error)
                               : status;
}

static hmmeda_status space_of_choices(const arguments *args, hmmeda_space **space,
                                      hmmeda_error *error) {
    text_file text = {0};
    name_list positions = {0};
    name_list values = {0};
    hmmeda_status status = text_read(args, arguments_text(args, "choices"), &text, error);
    if (status == HMMEDA_OK) {
        status = split_choices(&text, &positions, &values, error);
    }
    if (status == HMMEDA_OK &&
        (status = create_choices(&positions, &values, space, error)) != HMMEDA_OK) {
        failure_describe(error, "%s: %s", text.name, error->message);
    }
    name_list_free(&positions);
    name_list_free(&values);
    text_free(&text);
    return status;
}

static hmmeda_status space_of_bits(const arguments *args, hmmeda_space **space,
                                   hmmeda_error *error) {
    size_t bits = 0;
    hmmeda_status status = arguments_count(args, "bits", 1, INT32_MAX, &bits, error);
    return status == HMMEDA_OK ? hmmeda_space_bits(bits, space, error) : status;
}

/* Checks that one kind of space is chosen, and that the other options belong to it. */
static hmmeda_status check_combination(const arguments *args, hmmeda_error *error) {
    static const char *const kinds[] = {"permutation", "subset", "sequence", "choices", "bits"};
    static const struct {
        const char *option;
        const char *kinds;
    } uses[] = {
        {"items", "--permutation, --subset or --sequence"},
        {"items-file", "--permutation, --subset or --sequence"},
        {"pin", "--permutation or --sequence"},
        {"cyclic", "--permutation"},
        {"reversible", "--permutation"},
        {"before", "--permutation"},
        {"require", "--subset"},
        {"exclusive", "--subset"},
        {"distinct", "--sequence"},
        {"forbid", "--sequence"},
    };
    const char *kind = NULL;
    size_t chosen = 0;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (arguments_text(args, kinds[i]) != NULL) {
            kind = kinds[i];
            chosen++;
        }
    }
    if (chosen != 1) {
        return BAD_USAGE(
            error, "choose one space: --permutation, --subset, --sequence, --choices or --bits");
    }
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        if (arguments_text(args, uses[i].option) != NULL && strstr(uses[i].kinds, kind) == NULL) {
            return BAD_USAGE(error, "--%s goes with %s, not with --%s", uses[i].option,
                             uses[i].kinds, kind);
        }
    }
    return HMMEDA_OK;
}

hmmeda_status space_from_arguments(const arguments *args, hmmeda_space **space,
                                   hmmeda_error *error) {
    *space = NULL;
    hmmeda_status status = check_combination(args, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    if (arguments_text(args, "bits") != NULL) {
        return space_of_bits(args, space, error);
    }
    if (arguments_text(args, "choices") != NULL) {
        return space_of_choices(args, space, error);
    }
    status = space_of_items(args, space, error);
    return status == HMMEDA_OK ? space_add_constraints(args, *space, error) : status;
}
