#include "search/journal/record.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "search/options.h"
#include "support/number.h"

enum { CHECK_DIGITS = 8, MOST_DIGITS = 16, MICROSECONDS = 1000000 };

#define SPAN(literal)                                                                              \
    { literal, sizeof(literal) - 1 }

static const text_span event_names[] = {SPAN("evaluated"), SPAN("pending"), SPAN("known"),
                                        SPAN("start"),     SPAN("ask"),     SPAN("budget"),
                                        SPAN("estimate"),  SPAN("restart")};

bool span_equal(text_span first, text_span second) {
    return first.size == second.size && memcmp(first.start, second.start, first.size) == 0;
}

static bool has_number(journal_event event) {
    return event != EVENT_KNOWN && event != EVENT_START && event != EVENT_RESTART;
}

static bool has_value(journal_event event) {
    return event == EVENT_EVALUATED || event == EVENT_KNOWN;
}

static uint64_t absorb(uint64_t sum, uint64_t word) {
    return rotate_left((sum ^ le64toh(word)) * 0x9e3779b97f4a7c15U, 29);
}

static void write_check(const char *line, size_t size, char digits[CHECK_DIGITS]) {
    uint64_t sum = size;
    uint64_t word = 0;
    size_t whole = size - size % sizeof word;
    for (size_t offset = 0; offset < whole; offset += sizeof word) {
        memcpy(&word, line + offset, sizeof word);
        sum = absorb(sum, word);
    }
    word = 0;
    memcpy(&word, line + whole, size - whole);
    sum = absorb(sum, word);
    sum ^= sum >> 32;
    /* Letters only, so that no reader takes a check for a number. */
    for (int i = 0; i < CHECK_DIGITS; i++) {
        digits[i] = (char)('a' + (sum >> 4 * i & 15));
    }
}

char *line_seal(const char *line, char *end) {
    write_check(line, (size_t)(end - line), end + 1);
    end[0] = '\t';
    end[1 + CHECK_DIGITS] = '\n';
    return end + 2 + CHECK_DIGITS;
}

/* Takes the seal off a line. False if it does not match. */
static bool unseal(text_span *line) {
    if (line->size <= CHECK_DIGITS) {
        return false;
    }
    line->size -= 1 + CHECK_DIGITS;
    char expected[1 + CHECK_DIGITS] = "\t";
    write_check(line->start, line->size, expected + 1);
    return memcmp(line->start + line->size, expected, sizeof expected) == 0;
}

static char *write_whole(char *out, uint64_t number, int least_digits) {
    char digits[20];
    int count = 0;
    for (; number > 0 || count < least_digits; number /= 10) {
        digits[count++] = (char)('0' + number % 10);
    }
    while (count > 0) {
        *out++ = digits[--count];
    }
    return out;
}

static char *write_value(char *out, double value) {
    if (value >= 0 && value < 1e15 && value == (double)(uint64_t)value) {
        return write_whole(out, (uint64_t)value, 1);
    }
    return out + strlen(hmmeda_format_number(value, out));
}

char *record_write_opening(char *out, const record *row) {
    out = mempcpy(out, event_names[row->event].start, event_names[row->event].size);
    *out++ = '\t';
    out = has_number(row->event) ? write_whole(out, row->number, 1) : out;
    *out++ = '\t';
    out = has_value(row->event) ? write_value(out, row->value) : out;
    *out++ = '\t';
    uint64_t microseconds = (uint64_t)(row->seconds * MICROSECONDS);
    out = write_whole(out, microseconds / MICROSECONDS, 1);
    *out++ = '.';
    out = write_whole(out, microseconds % MICROSECONDS, 6);
    *out++ = '\t';
    return out;
}

char *header_write(char *out, const journal_header *header) {
    char *end = out + snprintf(out, LINE_OVERHEAD,
                               JOURNAL_MAGIC JOURNAL_VERSION
                               "\tspace=%s\tdirection=%s\tseed=%" PRIu64 "\tbatch=%" PRIu64
                               "\tbudget=%" PRIu64 "\testimate=%" PRIu64 "\tobjective=",
                               header->space, header->maximize ? "maximize" : "minimize",
                               header->seed, header->batch, header->budget, header->estimate);
    end = line_seal(out, mempcpy(end, header->objective.start, header->objective.size));
    return stpcpy(end, JOURNAL_COLUMNS "\n");
}

/* Cuts what stands before the next `separator` off `rest`; all of it if there is none. */
static text_span cut(text_span *rest, char separator) {
    text_span field = {rest->start, 0};
    while (field.size < rest->size && field.start[field.size] != separator) {
        field.size++;
    }
    size_t taken = field.size + (field.size < rest->size);
    *rest = (text_span){rest->start + taken, rest->size - taken};
    return field;
}

static bool read_whole(text_span field, uint64_t *number) {
    *number = 0;
    for (size_t i = 0; i < field.size; i++) {
        unsigned digit = (unsigned)(field.start[i] - '0');
        if (digit > 9) {
            return false;
        }
        *number = 10 * *number + digit;
    }
    return field.size > 0 && field.size <= MOST_DIGITS && *number <= MAX_SEED;
}

/* A tab follows the field, which ends the scan. */
static bool read_value(text_span field, double *value) {
    uint64_t whole = 0;
    if (read_whole(field, &whole)) {
        *value = (double)whole;
        return true;
    }
    char *end = NULL;
    *value = field.size > 0 ? number_scan(field.start, &end) : NAN;
    return end == field.start + field.size;
}

static bool read_seconds(text_span field, double *seconds) {
    uint64_t whole = 0;
    uint64_t fraction = 0;
    bool valid = read_whole(cut(&field, '.'), &whole) && field.size == 6 &&
                 read_whole(field, &fraction) && whole <= UINT32_MAX;
    *seconds = (double)whole + (double)fraction / MICROSECONDS;
    return valid;
}

bool record_read(text_span line, record *row) {
    if (!unseal(&line)) {
        return false;
    }
    text_span name = cut(&line, '\t');
    size_t event = 0;
    while (!span_equal(name, event_names[event])) {
        if (++event == COUNT_OF(event_names)) {
            return false;
        }
    }
    *row = (record){.event = (journal_event)event};
    text_span number = cut(&line, '\t');
    text_span value = cut(&line, '\t');
    text_span seconds = cut(&line, '\t');
    row->solution = line;
    return (!has_number(row->event) || read_whole(number, &row->number)) &&
           (!has_value(row->event) || read_value(value, &row->value)) &&
           read_seconds(seconds, &row->seconds) &&
           (row->event != EVENT_ASK || row->number <= MAX_BATCH);
}

/* The value of `key` among the header's fields, or an empty span. */
static text_span header_field(text_span line, const char *key) {
    while (line.size > 0) {
        text_span field = cut(&line, '\t');
        if (span_equal(cut(&field, '='), (text_span){key, strlen(key)})) {
            return field;
        }
    }
    return line;
}

bool header_read(text_span line, journal_header *header) {
    if (!unseal(&line)) {
        return false;
    }
    text_span space = header_field(line, "space");
    text_span direction = header_field(line, "direction");
    *header = (journal_header){.maximize = span_equal(direction, (text_span)SPAN("maximize")),
                               .objective = header_field(line, "objective")};
    if (space.size != sizeof header->space - 1) {
        return false;
    }
    memcpy(header->space, space.start, space.size);
    return read_whole(header_field(line, "seed"), &header->seed) &&
           read_whole(header_field(line, "batch"), &header->batch) && header->batch <= MAX_BATCH &&
           read_whole(header_field(line, "budget"), &header->budget) &&
           read_whole(header_field(line, "estimate"), &header->estimate);
}
