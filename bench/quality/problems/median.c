/* The median string, which is NP-hard: the sequence with the least total edit distance to several
 * badly garbled copies of a hidden one. The hidden length is 30 to 45; the space allows 10 to 80.
 */
#include "makers.h"

enum { SYMBOLS = 8, MIN_LENGTH = 10, MAX_LENGTH = 80, MAX_COPY = 64 };

typedef struct copy {
    int length;
    uint64_t places[SYMBOLS]; /* a bit for each position that holds the symbol */
} copy;

typedef struct median {
    int count;
    copy copies[];
} median;

/* Myers' bit-parallel algorithm: the words hold where a column of the table rises and falls. */
static int edit_distance(const copy *pattern, const int32_t *symbols, size_t length) {
    uint64_t rises = ~UINT64_C(0);
    uint64_t falls = 0;
    for (size_t i = 0; i < length; i++) {
        uint64_t equal = pattern->places[symbols[i]] | falls;
        uint64_t free_diagonal = (((equal & rises) + rises) ^ rises) | equal;
        uint64_t grew = ((falls | ~(free_diagonal | rises)) << 1) | 1;
        uint64_t shrank = (rises & free_diagonal) << 1;
        rises = shrank | ~(free_diagonal | grew);
        falls = grew & free_diagonal;
    }
    uint64_t rows = pattern->length ? ~UINT64_C(0) >> (MAX_COPY - pattern->length) : 0;
    return (int)length + __builtin_popcountll(rises & rows) - __builtin_popcountll(falls & rows);
}

static double total_distance(const int32_t *symbols, size_t length, void *user) {
    const median *self = user;
    int total = 0;
    for (int i = 0; i < self->count; i++) {
        total += edit_distance(&self->copies[i], symbols, length);
    }
    return total;
}

static void append(copy *self, int32_t symbol) {
    if (self->length < MAX_COPY) {
        self->places[symbol] |= UINT64_C(1) << self->length++;
    }
}

/* Each symbol is dropped, redrawn or given a new neighbour, with a chance of 15% each. */
static void garble(copy *self, const int32_t *hidden, int length, recipe *from) {
    for (int i = 0; i < length; i++) {
        double fate = draw_unit(from);
        if (fate < 0.30) {
            append(self, draw_below(from, SYMBOLS));
        }
        if (fate < 0.15 || fate >= 0.45) {
            append(self, hidden[i]);
        }
    }
}

void make_median(benchmark *self, recipe *from) {
    int32_t hidden[MAX_COPY];
    int length = 30 + draw_below(from, 16);
    for (int i = 0; i < length; i++) {
        hidden[i] = draw_below(from, SYMBOLS);
    }
    median *strings = allocate(sizeof *strings + from->size * sizeof(copy));
    strings->count = from->size;
    for (int i = 0; i < strings->count; i++) {
        garble(&strings->copies[i], hidden, length, from);
    }
    use_sequences(self, SYMBOLS, MIN_LENGTH, MAX_LENGTH);
    self->objective = total_distance;
    self->user = strings;
}
