#include "run/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define JOINED "{}"
#define SPREAD "{+}"

/* `{}` alone or as an option's value. Anywhere else it could be part of a shell's code. */
static bool takes_joined(const char *word) {
    size_t name = word[0] == '-' ? strcspn(word, "= \t\n;&|") : 0;
    return strcmp(word + name, name > 0 ? "=" JOINED : JOINED) == 0;
}

static bool takes_spread(const char *word) {
    return strcmp(word, SPREAD) == 0;
}

static const char *item_name(const program *user, size_t position, int32_t symbol) {
    const char *name = hmmeda_space_name(user->space, position, symbol);
    return name != NULL ? name : symbol == 0 ? "0" : "1";
}

static bool is_runnable(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    errno = EISDIR;
    return !S_ISDIR(status.st_mode) && access(path, X_OK) == 0;
}

static hmmeda_status find_program(program *user, hmmeda_error *error) {
    const char *name = user->words[0];
    if (strchr(name, '/') != NULL) {
        snprintf(user->path, sizeof user->path, "%s", name);
        return is_runnable(name) ? HMMEDA_OK : FILE_FAILURE(error, "run", name);
    }
    const char *folders = getenv("PATH");
    for (folders = folders != NULL ? folders : "/bin:/usr/bin"; folders != NULL;) {
        int length = (int)strcspn(folders, ":");
        snprintf(user->path, sizeof user->path, "%.*s%s%s", length, folders, length > 0 ? "/" : "",
                 name);
        if (is_runnable(user->path)) {
            return HMMEDA_OK;
        }
        folders = folders[length] == ':' ? folders + length + 1 : NULL;
    }
    const char *advice = access(name, F_OK) == 0
                             ? "; for the file in this folder, put ./ before its name"
                         : strchr(name, ' ') != NULL
                             ? "; no shell splits it, so give each word as an argument of its own"
                             : "";
    return FAILURE(error, HMMEDA_ERROR_IO, "cannot run \"%s\": command not found%s", name, advice);
}

static hmmeda_status check_item(const program *user, const char *item, bool joins,
                                hmmeda_error *error) {
    if (strchr(item, '\n') != NULL) {
        return FAILURE(error, HMMEDA_ERROR_ARGUMENT,
                       "the item \"%s\" holds a line break, the separator on standard input", item);
    }
    if (user->persistent && strchr(item, '\t') != NULL) {
        return FAILURE(error, HMMEDA_ERROR_ARGUMENT,
                       "the item \"%s\" holds a tab, the separator under --persistent", item);
    }
    if (joins && user->separator[0] != '\0' && strstr(item, user->separator) != NULL) {
        return FAILURE(error, HMMEDA_ERROR_ARGUMENT,
                       "the item \"%s\" holds the separator \"%s\": choose another --separator, or "
                       "use " SPREAD,
                       item, user->separator);
    }
    return HMMEDA_OK;
}

/* Items are never trimmed, but a file's stray blanks or a spreadsheet's quotes are easy to miss. */
static bool hint_if_odd(const char *item) {
    size_t size = strlen(item);
    bool padded =
        size > 0 && (strchr(" \t", item[0]) != NULL || strchr(" \t", item[size - 1]) != NULL);
    bool quoted = size > 1 && item[0] == '"' && item[size - 1] == '"';
    if (padded || quoted) {
        fprintf(stderr, "hmmeda: hint: the %s around the item [%s] are part of it\n",
                padded ? "blanks" : "quotes", item);
    }
    return padded || quoted;
}

static hmmeda_status check_items(const program *user, bool joins, hmmeda_error *error) {
    hmmeda_space_info info;
    hmmeda_space_describe(user->space, &info);
    bool hinted = false;
    hmmeda_status status = HMMEDA_OK;
    for (size_t position = 0; position < (info.kind == HMMEDA_CHOICES ? info.max_length : 1);
         position++) {
        const char *item = NULL;
        for (int32_t symbol = 0; status == HMMEDA_OK &&
                                 (item = hmmeda_space_name(user->space, position, symbol)) != NULL;
             symbol++) {
            status = check_item(user, item, joins, error);
            hinted = hinted || hint_if_odd(item);
        }
    }
    return status;
}

static void hint_at_placeholder(const char *word) {
    fprintf(
        stderr,
        "hmmeda: hint: the braces in \"%s\" are left as they are. The candidate replaces " JOINED
        " or " SPREAD " as a whole argument, or " JOINED " in -option=" JOINED
        ", and comes on standard input. For a shell, write: sh -c 'score \"$@\"' sh " SPREAD "\n",
        word);
}

hmmeda_status program_prepare(const arguments *args, const hmmeda_space *space, program *prepared,
                              hmmeda_error *error) {
    const char *separator = arguments_text(args, "separator");
    *prepared = (program){.space = space,
                          .words = args->operands,
                          .separator = separator != NULL ? separator : ",",
                          .persistent = arguments_flag(args, "persistent")};
    bool joins = false;
    for (char *const *word = prepared->words + 1; *word != NULL; word++) {
        bool filled = takes_joined(*word) || takes_spread(*word);
        if (filled && prepared->persistent) {
            return BAD_USAGE(error,
                             "a --persistent worker reads its candidates from standard input, so "
                             "\"%s\" cannot be filled in",
                             *word);
        }
        if (!filled && !prepared->persistent &&
            (strstr(*word, JOINED) != NULL || strstr(*word, SPREAD) != NULL)) {
            hint_at_placeholder(*word);
        }
        joins |= takes_joined(*word);
    }
    hmmeda_status status = check_items(prepared, joins, error);
    return status == HMMEDA_OK ? find_program(prepared, error) : status;
}

static bool reserve(void *pointer, size_t *room, size_t needed) {
    if (needed <= *room) {
        return true;
    }
    void *memory = NULL;
    memcpy(&memory, pointer, sizeof memory);
    if ((memory = realloc(memory, 2 * needed)) == NULL) {
        return false;
    }
    memcpy(pointer, &memory, sizeof memory);
    *room = 2 * needed;
    return true;
}

typedef struct candidate {
    const int32_t *symbols;
    size_t length;
} candidate;

static char *join(char *out, const program *user, candidate items, const char *separator) {
    for (size_t i = 0; i < items.length; i++) {
        out = stpcpy(i > 0 ? stpcpy(out, separator) : out, item_name(user, i, items.symbols[i]));
    }
    return out;
}

/* The joined arguments follow the input in its memory. */
static bool make_room(request *filled, const program *user, candidate items) {
    size_t text = 0;
    for (size_t i = 0; i < items.length; i++) {
        text += strlen(item_name(user, i, items.symbols[i]));
    }
    size_t bytes = filled->input_size + text + items.length + 2;
    size_t words = 1;
    for (char *const *word = user->words; *word != NULL; word++) {
        words += takes_spread(*word) ? items.length + 1 : 1;
        bytes +=
            takes_joined(*word) ? strlen(*word) + text + items.length * strlen(user->separator) : 0;
    }
    return reserve(&filled->input, &filled->input_room, bytes) &&
           reserve(&filled->words, &filled->words_room, words * sizeof(char *));
}

static void fill_input(request *filled, const program *user, candidate items) {
    char *end =
        join(filled->input + filled->input_size, user, items, user->persistent ? "\t" : "\n");
    end = stpcpy(end, user->persistent || items.length > 0 ? "\n" : "");
    filled->input_size = (size_t)(end - filled->input);
}

static void fill_words(request *filled, const program *user, candidate items) {
    char *end = filled->input + filled->input_size;
    char **out = filled->words;
    *out++ = user->words[0];
    for (char *const *word = user->words + 1; *word != NULL; word++) {
        if (takes_spread(*word)) {
            for (size_t i = 0; i < items.length; i++) {
                *out++ = (char *)item_name(user, i, items.symbols[i]);
            }
        } else if (takes_joined(*word)) {
            *out++ = ++end;
            end = join(mempcpy(end, *word, strlen(*word) - strlen(JOINED)), user, items,
                       user->separator);
            *end = '\0';
        } else {
            *out++ = *word;
        }
    }
    *out = NULL;
}

bool request_fill(request *filled, const program *user, const hmmeda_batch *batch, size_t first,
                  size_t count) {
    filled->input_size = filled->current = 0;
    for (size_t i = first; i < first + count; i++) {
        candidate items = {batch->symbols + i * batch->stride, (size_t)batch->lengths[i]};
        if (!make_room(filled, user, items)) {
            return false;
        }
        fill_input(filled, user, items);
        fill_words(filled, user, items);
    }
    return true;
}

void request_free(request *filled) {
    free(filled->words);
    free(filled->input);
}

static void print_quoted(const char *word, size_t size, FILE *stream) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    const char *quote = size > 0 && strspn(word, plain) >= size ? "" : "'";
    fputs(quote, stream);
    for (size_t i = 0; i < size; i++) {
        fputs(word[i] == '\'' ? "'\\''" : (char[]){word[i], '\0'}, stream);
    }
    fputs(quote, stream);
}

void request_print(const request *filled, const program *user, FILE *stream) {
    fputs(filled->input_size > 0 ? "printf '%s\\n'" : "true", stream);
    for (const char *line = filled->input + filled->current; *line != '\0';
         line = strchr(line, '\n') + 1) {
        fputc(' ', stream);
        print_quoted(line, strcspn(line, "\n"), stream);
        if (user->persistent) {
            break;
        }
    }
    fputs(" |", stream);
    for (char *const *word = filled->words; *word != NULL; word++) {
        fputc(' ', stream);
        print_quoted(*word, strlen(*word), stream);
    }
}
