#include "run/reply.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\f\v"

static void expand_digits(const char *text, char *out) {
    bool in_list = false;
    while (*text != '\0') {
        size_t size = 1;
        if (text[0] == '\\' && text[1] == 'd') {
            out = stpcpy(out, in_list ? "0-9" : "[0-9]");
            text += 2;
            continue;
        }
        if (!in_list && text[0] == '[') {
            in_list = true;
            size += text[size] == '^';
            size += text[size] == ']';
        } else if (in_list && strncmp(text, "[:", 2) == 0 && strstr(text, ":]") != NULL) {
            size = (size_t)(strstr(text, ":]") + 2 - text);
        } else if (in_list) {
            in_list = text[0] != ']';
        } else if (text[0] == '\\' && text[1] != '\0') {
            size = 2;
        }
        out = mempcpy(out, text, size);
        text += size;
    }
    *out = '\0';
}

hmmeda_status reply_compile(const char *text, regex_t *pattern, hmmeda_error *error) {
    /* POSIX would read a lazy repeat as a greedy one, and so capture the wrong digits. */
    if (strstr(text, ".*?") != NULL || strstr(text, ".+?") != NULL) {
        return BAD_USAGE(error, "--value-regex is a POSIX extended expression, which has no lazy "
                                "repeats: for .*? write, say, [^0-9]*");
    }
    char *expanded = malloc(3 * strlen(text) + 1);
    if (expanded == NULL) {
        return NO_MEMORY(error);
    }
    expand_digits(text, expanded);
    int problem = regcomp(pattern, expanded, REG_EXTENDED);
    free(expanded);
    if (problem != 0) {
        char reason[128];
        regerror(problem, pattern, reason, sizeof reason);
        return BAD_USAGE(error, "--value-regex \"%s\" is not a POSIX extended expression: %s", text,
                         reason);
    }
    if (pattern->re_nsub == 0) {
        regfree(pattern);
        return BAD_USAGE(
            error, "--value-regex needs a group around the number, as in 'cost: ([-+.0-9eE]+)'");
    }
    return HMMEDA_OK;
}

void reply_begin(reply *output, const regex_t *pattern) {
    output->pattern = pattern;
    output->size = 0;
    output->overlong = output->found = output->lacks_exponent = false;
}

static void keep_value(reply *output, const char *text, size_t size, bool cut) {
    while (size > 0 && strchr(BLANKS, text[size - 1]) != NULL) {
        size--;
    }
    output->found = true;
    output->cut = cut || size >= REPLY_VALUE_ROOM;
    size = size < REPLY_VALUE_ROOM ? size : REPLY_VALUE_ROOM - 1;
    *(char *)mempcpy(output->value, text, size) = '\0';
}

static bool starts_with_exponent(const char *text) {
    if (*text != 'e' && *text != 'E') {
        return false;
    }
    return isdigit((unsigned char)text[text[1] == '-' || text[1] == '+' ? 2 : 1]);
}

static void scan_line(reply *output) {
    output->size -= output->size > 0 && output->line[output->size - 1] == '\r';
    output->line[output->size] = '\0';
    for (char *zero = output->line; (zero += strlen(zero)) < output->line + output->size;) {
        *zero = '?';
    }
    const char *text = output->line;
    if (output->pattern == NULL) {
        text += strspn(text, BLANKS);
        if (*text != '\0') {
            keep_value(output, text, strlen(text), output->overlong);
        }
        return;
    }
    regmatch_t groups[2];
    for (int flags = output->overlong ? REG_NOTBOL : 0;
         *text != '\0' && regexec(output->pattern, text, 2, groups, flags) == 0;
         flags = REG_NOTBOL) {
        if (groups[1].rm_eo > groups[1].rm_so) {
            keep_value(output, text + groups[1].rm_so, (size_t)(groups[1].rm_eo - groups[1].rm_so),
                       false);
            output->lacks_exponent = starts_with_exponent(text + groups[1].rm_eo);
        }
        text += groups[0].rm_eo > 0 ? groups[0].rm_eo : 1;
    }
}

static void extend_line(reply *output, const char *bytes, size_t size) {
    enum { KEPT = REPLY_LINE_ROOM / 8 };
    while (size > 0) {
        if (output->size == REPLY_LINE_ROOM) {
            scan_line(output);
            memmove(output->line, output->line + output->size - KEPT, KEPT);
            output->size = KEPT;
            output->overlong = true;
        }
        size_t room = REPLY_LINE_ROOM - output->size;
        size_t taken = size < room ? size : room;
        memcpy(output->line + output->size, bytes, taken);
        output->size += taken;
        bytes += taken;
        size -= taken;
    }
}

void reply_add(reply *output, const char *bytes, size_t size) {
    const char *end = bytes + size;
    for (const char *next = NULL; (next = memchr(bytes, '\n', (size_t)(end - bytes))) != NULL;
         bytes = next + 1) {
        extend_line(output, bytes, (size_t)(next - bytes));
        scan_line(output);

        output->size = 0;
        output->overlong = false;
    }
    extend_line(output, bytes, (size_t)(end - bytes));
}

double reply_value(reply *output, hmmeda_error *reason) {
    scan_line(output);
    if (!output->found) {
        failure_describe(reason, output->pattern != NULL
                                     ? "no line of its output matches --value-regex"
                                     : "it printed no number");
        return NAN;
    }
    /* Many programs switch to this form only for small values, which are often the best. */
    if (output->lacks_exponent) {
        failure_describe(reason,
                         "--value-regex captured \"%.200s\" without the exponent that follows it; "
                         "write its group as ([-+.0-9eE]+)",
                         output->value);
        return NAN;
    }
    char *end = NULL;
    double value = strtod(output->value, &end);
    if (output->cut || end == output->value || *end != '\0' || isnan(value)) {
        failure_describe(reason, "%s is not a number: \"%.200s\"",
                         output->pattern != NULL ? "what --value-regex captured"
                                                 : "the last line of its output",
                         output->value);
        return NAN;
    }
    return value;
}

bool reply_is_nan(const reply *output) {
    return output->found && strcasecmp(output->value + (output->value[0] == '-'), "nan") == 0;
}
