#include "table/cells.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { EXACT_POWERS = 22, SHORT_NUMBER = 18, MOST_EXPONENT = 100000 };

/* digits x 10^exponent. Digits past the 18th or so are dropped. */
typedef struct decimal {
    const char *at;
    const char *end;
    int64_t digits;
    int64_t exponent;
} decimal;

static inline bool at_digit(const decimal *number) {
    return number->at < number->end && (unsigned)(*number->at - '0') < 10;
}

static inline bool skip(decimal *number, const char *word) {
    size_t length = strlen(word);
    bool found =
        (size_t)(number->end - number->at) >= length && memcmp(number->at, word, length) == 0;
    number->at += found ? length : 0;
    return found;
}

/* Gives the count of digits. */
static inline size_t take_digits(decimal *number) {
    const char *first = number->at;
    for (; at_digit(number); number->at++) {
        if (__builtin_expect(number->digits < INT64_MAX / 10, 1)) {
            number->digits = number->digits * 10 + (*number->at - '0');
        } else {
            number->exponent++;
        }
    }
    return (size_t)(number->at - first);
}

static inline bool take_thousands(decimal *number, char mark) {
    while (skip(number, mark == '.' ? "," : ".") || skip(number, " ") || skip(number, "'") ||
           skip(number, "\u00a0") || skip(number, "\u202f")) {
        if (take_digits(number) != 3) {
            return false;
        }
    }
    return true;
}

static inline bool take_exponent(decimal *number) {
    if (!skip(number, "e") && !skip(number, "E")) {
        return false;
    }
    bool negative = !skip(number, "+") && skip(number, "-");
    decimal power = {.at = number->at, .end = number->end};
    if (take_digits(&power) == 0 || power.at != power.end || power.digits > MOST_EXPONENT) {
        return false;
    }
    number->exponent += negative ? -power.digits : power.digits;
    return true;
}

/* Correctly rounded up to 15 digits, and within a unit of the last place beyond. */
static inline double value_of(int64_t digits, int64_t exponent) {
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (llabs(exponent) <= EXACT_POWERS) {
        return exponent <= 0 ? (double)digits / powers[-exponent]
                             : (double)digits * powers[exponent];
    }
    char text[64];
    snprintf(text, sizeof text, "%" PRId64 "e%" PRId64, digits, exponent);
    return strtod(text, NULL);
}

__attribute__((noinline)) static bool is_any_number(cell source, char mark, double *value) {
    decimal number = {source.text, source.text + source.length, 0, 0};
    bool negative = !skip(&number, "+") && (skip(&number, "-") || skip(&number, "\u2212"));
    size_t count = take_digits(&number);
    if (number.at < number.end && *number.at != mark && count <= 3 && number.digits > 0 &&
        !take_thousands(&number, mark)) {
        return false;
    }
    if (number.at < number.end && *number.at == mark) {
        number.at++;
        size_t decimals = take_digits(&number);
        number.exponent -= (int64_t)decimals;
        count += mark == '.' || decimals > 0 ? decimals : -count;
    }
    if (count == 0 || (number.at < number.end && !take_exponent(&number))) {
        return false;
    }
    *value = value_of(number.digits, number.exponent) * (1 - 2 * negative);
    return isfinite(*value);
}

/* Nearly every cell is a few digits, perhaps with a sign and a mark. The sign takes no branch,
 * since it is anyone's guess. */
bool cell_number(cell source, char mark, double *value) {
    if (source.length == 0 || source.length > SHORT_NUMBER) {
        return is_any_number(source, mark, value);
    }
    bool negative = *source.text == '-';
    const char *end = source.text + source.length;
    const char *decimals = end;
    int64_t digits = 0;
    for (const char *at = source.text + negative; at < end; at++) {
        if ((unsigned)(*at - '0') < 10) {
            digits = digits * 10 + (*at - '0');
        } else if (*at == mark && decimals == end && at + 1 < end) {
            decimals = at + 1;
        } else {
            return is_any_number(source, mark, value);
        }
    }
    *value = value_of(digits, decimals - end) * (1 - 2 * negative);
    return source.length > negative;
}

bool cell_is(cell source, const char *word) {
    return strlen(word) == source.length && strncasecmp(source.text, word, source.length) == 0;
}

static bool is_one_of(cell source, const char *const *words) {
    while (*words != NULL && !cell_is(source, *words)) {
        words++;
    }
    return *words != NULL;
}

static bool is_absent(cell source) {
    static const char *const words[] = {"", "NA", "N/A", "NaN", "null", "?", "#N/A", "<NA>", NULL};
    return is_one_of(source, words);
}

static bool cut_prefix(cell *source, const char *prefix) {
    size_t length = strlen(prefix);
    bool found = source->length > length && memcmp(source->text, prefix, length) == 0;
    *source = found ? (cell){source->text + length, source->length - length} : *source;
    return found;
}

static bool cut_suffix(cell *source, const char *suffix) {
    size_t length = strlen(suffix);
    bool found = source->length > length &&
                 memcmp(source->text + source->length - length, suffix, length) == 0;
    source->length -= found ? length : 0;
    return found;
}

/* As spreadsheets show amounts: -$5, (5.00), 5-, 5 € or 5%. */
static bool is_amount(cell source, char mark, double *value) {
    static const char *const signs[] = {"$", "\u20ac", "\u00a3", "%", " ", "\u00a0"};
    bool bracketed = cut_prefix(&source, "(");
    if (bracketed && !cut_suffix(&source, ")")) {
        return false;
    }
    bool negative = bracketed || cut_prefix(&source, "-") || cut_suffix(&source, "-");
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        if (!cut_prefix(&source, signs[i])) {
            cut_suffix(&source, signs[i]);
        }
    }
    if (!cell_number(source, mark, value) || (negative && *value < 0)) {
        return false;
    }
    *value = negative ? -*value : *value;
    return true;
}

cell_kind cell_label(cell source, char mark, double *value) {
    if (cell_number(source, mark, value) || is_amount(source, mark, value)) {
        return CELL_NUMBER;
    }
    *value = NAN;
    return is_absent(source) ? CELL_MISSING : CELL_TEXT;
}

cell_kind cell_feature(cell source, char mark, double *value) {
    static const char *const gaps[] = {"none", "-",       ".",       "-nan",  "missing",
                                       "\\N",  "#DIV/0!", "#VALUE!", "#NUM!", NULL};
    cell_kind kind = cell_label(source, mark, value);
    if (kind != CELL_TEXT) {
        return kind;
    }
    if (cell_is(source, "true") || cell_is(source, "false")) {
        *value = cell_is(source, "true");
        return CELL_NUMBER;
    }
    return is_one_of(source, gaps) ? CELL_MISSING : CELL_TEXT;
}
