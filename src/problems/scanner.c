#include "problems/scanner.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/number.h"

enum {
    LONGEST_NUMBER = 64,
    LONGEST_QUOTE = 40,
    LONGEST_WORD = 200,
    EXACT_DIGITS = 15,
    SHORTEST_RUN = 8
};

static inline bool is_separator(char c) {
    return IS_SEPARATOR((unsigned char)c);
}

static inline bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *line_end(const scanner *input) {
    const char *at = input->at;
    while (at < input->end && !is_line_end(*at)) {
        at++;
    }
    return at;
}

static const char *token_end(const scanner *input) {
    const char *at = input->at;
    while (at < input->end && !is_separator(*at)) {
        at++;
    }
    return at;
}

/* Cuts at a whole UTF-8 character. */
static word word_between(const char *start, const char *end, int longest) {
    if (end - start > longest) {
        for (end = start + longest; end > start && (*end & 0xc0) == 0x80; end--) {
        }
    }
    return (word){start, (int)(end - start)};
}

hmmeda_status scanner_open(const char *text, size_t size, const char *source, hmmeda_error *error,
                           scanner *input) {
    text = size == 0 ? "" : text;
    *input = (scanner){
        text, text, text + size, source != NULL ? source : "text", error, KERNEL_SELECT(tokens)};
    if (memchr(text, '\0', size) != NULL) {
        return SCAN_FAIL(input, "not UTF-8 text: it may be UTF-16, compressed or binary");
    }
    if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        input->at += 3;
    }
    return HMMEDA_OK;
}

void scanner_describe(const scanner *input, const char *format, ...) {
    const char *place = input->at;
    while (input->at == input->end && place > input->start && is_separator(place[-1])) {
        place--;
    }
    size_t line = 1;
    for (const char *at = input->start; at < place; at++) {
        line += *at == '\n' || (*at == '\r' && (at + 1 == input->end || at[1] != '\n'));
    }
    hmmeda_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    error_describe(input->error, "%s:%zu: %s", input->source, line, cause.message);
}

bool scanner_advance(scanner *input) {
    const char *at = input->at;
    while (at < input->end && is_separator(*at)) {
        at++;
    }
    input->at = at;
    return at < input->end;
}

/* Plain decimals of up to 15 digits: one division of exact numbers rounds as strtod does. */
static inline bool read_short_number(scanner *input, double *value) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    bool negative = *input->at == '-';
    const char *first = input->at + negative;
    const char *at = first;
    uint64_t digits = 0;
    for (; at < input->end && is_digit(*at); at++) {
        digits = 10 * digits + (uint64_t)(*at - '0');
    }
    ptrdiff_t count = at - first;
    ptrdiff_t decimals = 0;
    if (at < input->end && *at == '.') {
        for (at++; at < input->end && is_digit(*at); at++, decimals++) {
            digits = 10 * digits + (uint64_t)(*at - '0');
        }
    }
    count += decimals;
    if (count == 0 || count > EXACT_DIGITS || (at < input->end && !is_separator(*at))) {
        return false;
    }
    double whole = (double)(negative ? -(int64_t)digits : (int64_t)digits);
    *value = decimals == 0 ? whole : whole / powers[decimals];
    input->at = at;
    return true;
}

static bool read_any_number(scanner *input, double *value) {
    size_t length = (size_t)(token_end(input) - input->at);
    char text[LONGEST_NUMBER + 1] = "";
    if (length > LONGEST_NUMBER) {
        return false;
    }
    memcpy(text, input->at, length);
    if (strspn(text, "0123456789+-.eE") != length || !number_parse(text, value)) {
        return false;
    }
    input->at += length;
    return true;
}

bool scanner_try_number(scanner *input, double *value) {
    scanner ahead = *input;
    bool found = scanner_advance(&ahead) &&
                 (read_short_number(&ahead, value) || read_any_number(&ahead, value));
    input->at = found ? ahead.at : input->at;
    return found;
}

bool scanner_at_number(const scanner *input) {
    scanner ahead = *input;
    double value = 0;
    return scanner_try_number(&ahead, &value);
}

bool scanner_skip_prose(scanner *input) {
    while (scanner_advance(input) && !scanner_at_number(input)) {
        input->at = line_end(input);
    }
    return input->at < input->end;
}

static void skip_to_word(scanner *input) {
    while (input->at < input->end && !is_line_end(*input->at) &&
           (is_separator(*input->at) || *input->at == ':')) {
        input->at++;
    }
}

word scanner_word(scanner *input) {
    skip_to_word(input);
    const char *start = input->at;
    while (input->at < input->end && !is_separator(*input->at) && *input->at != ':') {
        input->at++;
    }
    return word_between(start, input->at, LONGEST_QUOTE);
}

word scanner_rest_of_line(scanner *input) {
    skip_to_word(input);
    const char *start = input->at;
    const char *end = input->at = line_end(input);
    while (end > start && is_separator(end[-1])) {
        end--;
    }
    return word_between(start, end, LONGEST_WORD);
}

/* Not strncasecmp, which in a Turkish locale tells i from I. */
bool word_is(word found, const char *expected) {
    if (strlen(expected) != (size_t)found.length) {
        return false;
    }
    for (int i = 0; i < found.length; i++) {
        if ((found.text[i] | 0x20) != (expected[i] | 0x20)) {
            return false;
        }
    }
    return true;
}

size_t scanner_count_line(const scanner *input) {
    return input->kernels->count(input->at, line_end(input));
}

size_t scanner_count_all(const scanner *input) {
    return input->kernels->count(input->at, input->end);
}

static hmmeda_status read_rare_number(scanner *input, const char *what, double *value) {
    word found = word_between(input->at, token_end(input), LONGEST_QUOTE);
    if (!read_any_number(input, value)) {
        return SCAN_FAIL(input, "expected a number for %s, found \"%.*s\"", what, found.length,
                         found.text);
    }
    if (fabs(*value) >= 0x1p53) {
        scanner_describe(input, "%.*s is too large to be exact: numbers must be below 2^53",
                         found.length, found.text);
        return HMMEDA_ERROR_LIMIT;
    }
    return HMMEDA_OK;
}

hmmeda_status scanner_numbers(scanner *input, const char *what, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        /* Only now and then, so that a file of fractions loses little by the attempts. */
        if (i % SHORTEST_RUN == 0 && count - i >= SHORTEST_RUN) {
            i += input->kernels->read_integers(&input->at, input->end, values + i, count - i - 1);
        }
        if (!scanner_advance(input)) {
            return SCAN_FAIL(input, "the file ends before the end of %s", what);
        }
        if (!read_short_number(input, &values[i])) {
            hmmeda_status status = read_rare_number(input, what, &values[i]);
            if (status != HMMEDA_OK) {
                return status;
            }
        }
    }
    return HMMEDA_OK;
}

hmmeda_status scanner_size(scanner *input, const char *what, size_t limit, size_t *size) {
    double value = 0;
    hmmeda_status status = scanner_numbers(input, what, &value, 1);
    if (status != HMMEDA_OK) {
        return status;
    }
    char text[HMMEDA_NUMBER_SIZE];
    if (value < 1 || value != trunc(value)) {
        return SCAN_FAIL(input, "%s must be a whole number from 1, not %s", what,
                         hmmeda_format_number(value, text));
    }
    if (value > (double)limit) {
        scanner_describe(input, "%s is %s, above the limit of %zu", what,
                         hmmeda_format_number(value, text), limit);
        return HMMEDA_ERROR_LIMIT;
    }
    *size = (size_t)value;
    return HMMEDA_OK;
}

hmmeda_status scanner_expect(const scanner *input, const char *what, size_t count) {
    if (count <= (size_t)(input->end - input->at + 1) / 2) {
        return HMMEDA_OK;
    }
    return SCAN_FAIL(input, "%s needs %zu numbers, but the file ends after %zu", what, count,
                     scanner_count_all(input));
}

hmmeda_status scanner_finish(scanner *input, const char *what) {
    if (!scanner_advance(input)) {
        return HMMEDA_OK;
    }
    word found = word_between(input->at, token_end(input), LONGEST_QUOTE);
    return SCAN_FAIL(input, "unexpected \"%.*s\" after the end of %s", found.length, found.text,
                     what);
}
