#include "search/journal/spelling.h"

#include <stdio.h>
#include <stdlib.h>

/* A token is a symbol's spelling with the separator after it. Short ones are copied at one size. */
enum { SHORT_TOKEN = 16, ESCAPE_SIZE = 6, NUMBER_ROOM = 16 };
static const char SEPARATOR[] = {',', ' '};

/* Beyond what JSON asks: `#` would start a comment for pandas, and a spreadsheet that splits cells
 * at commas, semicolons or spaces must not find a formula at the start of one. */
static bool needs_escape(const char *text, size_t at) {
    unsigned char letter = (unsigned char)text[at];
    if (letter < ' ' || letter == '#') {
        return true;
    }
    return strchr("=+-@", letter) != NULL &&
           (at == 0 ? letter == '=' : strchr(",; \"", text[at - 1]) != NULL);
}

size_t quote_text(const char *text, char *out) {
    size_t size = 1;
    for (size_t at = 0; text[at] != '\0'; at++) {
        char piece[ESCAPE_SIZE + 1] = {text[at]};
        if (needs_escape(text, at)) {
            snprintf(piece, sizeof piece, "\\u%04x", (unsigned char)text[at]);
        } else if (text[at] == '"' || text[at] == '\\') {
            piece[0] = '\\';
            piece[1] = text[at];
        }
        for (const char *letter = piece; *letter != '\0'; letter++, size++) {
            if (out != NULL) {
                out[size] = *letter;
            }
        }
    }
    if (out != NULL) {
        out[0] = out[size] = '"';
    }
    return size + 1;
}

static size_t write_token(const spelling *names, int32_t position, int32_t symbol, char *out) {
    size_t size = names->named
                      ? quote_text(hmmeda_space_name(names->space, (size_t)position, symbol), out)
                      : (size_t)snprintf(out, out != NULL ? NUMBER_ROOM : 0, "%d", symbol);
    if (out != NULL) {
        memcpy(out + size, SEPARATOR, sizeof SEPARATOR);
    }
    return size + sizeof SEPARATOR;
}

typedef struct token_sizes {
    size_t count;
    size_t total;
    size_t longest;
} token_sizes;

/* Measures the tokens, and writes them too once there is room. */
static token_sizes lay_out(spelling *names, bool by_position) {
    const hmmeda_space *space = names->space;
    token_sizes sizes = {0};
    for (int32_t position = 0; position < (by_position ? space->max_length : 1); position++) {
        if (names->first_token != NULL) {
            names->first_token[position] = sizes.count;
        }
        int32_t symbols = by_position ? space_symbols_at(space, position) : space->symbols;
        for (int32_t symbol = 0; symbol < symbols; symbol++) {
            char *out = names->text != NULL ? names->text + sizes.total : NULL;
            size_t size = write_token(names, position, symbol, out);
            sizes = (token_sizes){sizes.count + 1, sizes.total + size,
                                  size > sizes.longest ? size : sizes.longest};
            if (out != NULL) {
                names->offsets[sizes.count] = sizes.total;
            }
        }
    }
    return sizes;
}

bool spelling_init(spelling *names, const hmmeda_space *space, arena *memory) {
    *names = (spelling){.space = space, .named = hmmeda_space_name(space, 0, 0) != NULL};
    bool by_position = names->named && space->kind == HMMEDA_CHOICES;
    token_sizes sizes = lay_out(names, by_position);
    if (by_position) {
        names->first_token = ARENA_ARRAY(memory, (size_t)space->max_length, size_t);
    }
    names->offsets = ARENA_ARRAY(memory, sizes.count + 1, size_t);
    names->text = ARENA_ARRAY(memory, sizes.total + SHORT_TOKEN, char);
    names->name = ARENA_ARRAY(memory, sizes.longest, char);
    names->name_room = sizes.longest;
    if (memory->failed) {
        return false;
    }
    lay_out(names, by_position);
    bool each_once = by_position || space_is_distinct(space);
    names->room = (each_once ? sizes.total : sizes.longest * (size_t)space->max_length) +
                  SHORT_TOKEN + sizeof "[]";
    return true;
}

char *spelling_write(const spelling *names, const solution *shown, char *out) {
    /* Copies, since writing through `out` could change the originals for all the compiler knows. */
    const spelling table = *names;
    const solution written = *shown;
    *out++ = '[';
    for (int32_t i = 0; i < written.length; i++) {
        size_t token = (size_t)written.symbols[i] + (table.first_token ? table.first_token[i] : 0);
        const char *text = table.text + table.offsets[token];
        size_t size = table.offsets[token + 1] - table.offsets[token];
        if (size <= SHORT_TOKEN) {
            memcpy(out, text, SHORT_TOKEN);
        } else {
            memcpy(out, text, size);
        }
        out += size;
    }
    out -= written.length > 0 ? sizeof SEPARATOR : 0;
    *out++ = ']';
    return out;
}

/* Reads one character of a name, in the escapes that quote_text writes. 0 if it is not one. */
static char read_letter(const char **cursor, const char *end) {
    const char *at = (*cursor)++;
    if (*at != '\\') {
        return *at;
    }
    if (end - at >= ESCAPE_SIZE && memcmp(at, "\\u00", 4) == 0) {
        *cursor = at + ESCAPE_SIZE;
        return (char)strtol((char[]){at[4], at[5], '\0'}, NULL, 16);
    }
    return (char)(*cursor < end ? *(*cursor)++ : 0);
}

/* Reads a name or a number into `names->name`. */
static bool read_name(spelling *names, const char **cursor, const char *end) {
    char closing = names->named ? '"' : ',';
    if (names->named && *(*cursor)++ != '"') {
        return false;
    }
    size_t size = 0;
    while (*cursor < end && **cursor != closing) {
        if (size + 1 >= names->name_room || (names->name[size++] = read_letter(cursor, end)) == 0) {
            return false;
        }
    }
    names->name[size] = '\0';
    return !names->named || (*cursor)++ < end;
}

bool spelling_read(spelling *names, text_span text, solution *read) {
    if (text.size < 2 || text.start[0] != '[' || text.start[text.size - 1] != ']') {
        return false;
    }
    const char *cursor = text.start + 1;
    const char *end = text.start + text.size - 1;
    for (read->length = 0; cursor < end; read->length++) {
        if (read->length > 0) {
            if (end - cursor <= 2 || memcmp(cursor, SEPARATOR, sizeof SEPARATOR) != 0) {
                return false;
            }
            cursor += sizeof SEPARATOR;
        }
        if (read->length == names->space->max_length || !read_name(names, &cursor, end)) {
            return false;
        }
        read->symbols[read->length] =
            hmmeda_space_find(names->space, (size_t)read->length, names->name);
    }
    return true;
}
