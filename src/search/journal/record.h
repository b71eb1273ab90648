/* The journal's lines, as docs/journal.md specifies them. Later releases must read all of this. */
#ifndef HMMEDA_SEARCH_JOURNAL_RECORD_H
#define HMMEDA_SEARCH_JOURNAL_RECORD_H

#include "hmmeda.h"

#define JOURNAL_MAGIC "# hmmeda journal "
#define JOURNAL_VERSION "1"
#define JOURNAL_COLUMNS "event\tnumber\tvalue\tseconds\tsolution\tcheck"

/* The most that a row or the header takes, apart from its solution or objective. */
enum { LINE_OVERHEAD = 320 };

typedef enum journal_event {
    EVENT_EVALUATED, /* a candidate's number, value and solution */
    EVENT_PENDING,   /* a candidate's number and solution */
    EVENT_KNOWN,     /* a value and a solution */
    EVENT_START,     /* a solution */
    EVENT_ASK,       /* how many were asked for; 0 for the search's own batch */
    EVENT_BUDGET,    /* the new limit in evaluations; 0 for none */
    EVENT_ESTIMATE,  /* the evaluations that a limit in seconds is expected to allow */
    EVENT_RESTART    /* the algorithm began again here, knowing all the values above */
} journal_event;

typedef struct text_span {
    const char *start;
    size_t size;
} text_span;

typedef struct record {
    journal_event event;
    uint64_t number;
    double value;
    double seconds;
    text_span solution;
} record;

typedef struct journal_header {
    char space[HMMEDA_DIGEST_SIZE];
    bool maximize;
    uint64_t seed;
    uint64_t batch;
    uint64_t budget; /* those that the search began with */
    uint64_t estimate;
    text_span objective; /* quoted */
} journal_header;

bool span_equal(text_span first, text_span second);

static inline bool event_has_solution(journal_event event) {
    return event <= EVENT_START;
}

/* Writers return the end of what they wrote. A row is its opening, its solution and a seal. */
char *record_write_opening(char *out, const record *row);
char *line_seal(const char *line, char *end);
char *header_write(char *out, const journal_header *header);

/* Readers take a line without its line end. False if it is damaged. */
bool record_read(text_span line, record *row);
bool header_read(text_span line, journal_header *header);

#endif
