#include "problems/features/split.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/random.h"

enum {
    SPLIT_STREAM = 0x5e1ec7,
    LARGE_TABLE_ROWS = 20000,
    SAMPLED_ROWS = 15000, /* what a table of that size leaves for the search */
    RARE_CLASS_ROWS = 20, /* a sample keeps this many of each class, if the classes are few */
    VALUES_A_STRATUM = 8
};
static const double HELD_SHARE = 0.25;
static const double PAPER_TRAINING_SHARE = 0.33;

typedef enum side { SIDE_TRAIN, SIDE_TEST, SIDE_NEITHER } side;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int compare_int32(const void *first, const void *second) {
    return COMPARE(*(const int32_t *)first, *(const int32_t *)second);
}

/* The same for both zeros, and for every NaN. */
static uint64_t cell_bits(double cell) {
    uint64_t bits = UINT64_MAX;
    if (!isnan(cell)) {
        cell += 0.0;
        memcpy(&bits, &cell, sizeof bits);
    }
    return bits;
}

typedef struct row_key {
    uint64_t hash;
    const hmmeda_table *table;
    int32_t row;
} row_key;

static int compare_features(const row_key *a, const row_key *b) {
    size_t columns = a->table->columns;
    int sign = COMPARE(a->hash, b->hash);
    for (size_t i = 0; sign == 0 && i < columns; i++) {
        sign = COMPARE(cell_bits(a->table->cells[a->row * columns + i]),
                       cell_bits(b->table->cells[b->row * columns + i]));
    }
    return sign;
}

static int compare_rows(const void *first, const void *second) {
    const row_key *a = first;
    const row_key *b = second;
    int sign = compare_features(a, b);
    return sign ? sign : COMPARE(a->table->targets[a->row], b->table->targets[b->row]);
}

bool order_rows(const hmmeda_table *table, row_order *order, arena *memory) {
    *order = (row_order){.table = table,
                         .rows = ARENA_ARRAY(memory, table->rows, int32_t),
                         .ranks = ARENA_ARRAY(memory, table->rows, int32_t),
                         .groups = ARENA_ARRAY(memory, table->rows, int32_t)};
    row_key *keys = ARENA_ARRAY(memory, table->rows, row_key);
    if (memory->failed) {
        return false;
    }
    for (size_t row = 0; row < table->rows; row++) {
        keys[row] = (row_key){.table = table, .row = (int32_t)row};
        for (size_t i = 0; i < table->columns; i++) {
            uint64_t bits = cell_bits(table->cells[row * table->columns + i]);
            keys[row].hash += mix_bits(bits + (i + 1) * 0x9e3779b97f4a7c15U);
        }
    }
    qsort(keys, table->rows, sizeof *keys, compare_rows);
    for (int32_t rank = 0; rank < (int32_t)table->rows; rank++) {
        bool repeats = rank > 0 && compare_features(&keys[rank - 1], &keys[rank]) == 0;
        order->groups[rank] = repeats ? order->groups[rank - 1] : rank;
        order->rows[rank] = keys[rank].row;
        order->ranks[keys[rank].row] = rank;
        digest_add_number(&order->content, keys[rank].hash);
        digest_add_number(&order->content, cell_bits(target_at(order, rank)));
    }
    return true;
}

bool list_rows(const row_order *order, const int32_t *rows, size_t count, row_list *list,
               arena *memory) {
    *list = (row_list){ARENA_ARRAY(memory, count, int32_t), count};
    if (memory->failed) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        list->ranks[i] = order->ranks[rows[i]];
    }
    qsort(list->ranks, count, sizeof *list->ranks, compare_int32);
    return true;
}

static bool list_side(const uint8_t *sides, size_t rows, side wanted, row_list *list,
                      arena *memory) {
    *list = (row_list){.ranks = ARENA_ARRAY(memory, rows, int32_t)};
    for (size_t rank = 0; list->ranks && rank < rows; rank++) {
        if (sides[rank] == wanted) {
            list->ranks[list->count++] = (int32_t)rank;
        }
    }
    return list->ranks != NULL;
}

bool split_as_paper(const row_order *order, uint64_t seed, row_list *train, row_list *test,
                    arena *memory) {
    size_t rows = order->table->rows;
    uint8_t *sides = ARENA_ARRAY(memory, rows, uint8_t);
    if (!sides) {
        return false;
    }
    rng random = rng_seeded(seed, SPLIT_STREAM);
    int32_t wanted = (int32_t)lround(PAPER_TRAINING_SHARE * (double)rows);
    for (size_t rank = 0; rank < rows; rank++) {
        bool trains = rng_below(&random, (int32_t)(rows - rank)) < wanted;
        sides[rank] = trains ? SIDE_TRAIN : SIDE_TEST;
        wanted -= trains;
    }
    return list_side(sides, rows, SIDE_TRAIN, train, memory) &&
           list_side(sides, rows, SIDE_TEST, test, memory);
}

/* Adjacent ranks that are drawn as one. */
typedef struct lot {
    double stratum;
    uint64_t ticket;
    int32_t first;
    int32_t size;
} lot;

static int compare_lots(const void *first, const void *second) {
    const lot *a = first;
    const lot *b = second;
    return a->stratum != b->stratum ? COMPARE(a->stratum, b->stratum)
                                    : COMPARE(a->ticket, b->ticket);
}

/* Sorts lots by stratum, and at random within each. Close values of a target share a stratum. */
static void shuffle_lots(const row_order *order, lot *lots, size_t count, rng *random) {
    for (size_t i = 0; i < count; i++) {
        lots[i].stratum = target_at(order, lots[i].first + lots[i].size / 2);
        lots[i].ticket = rng_next(random);
    }
    qsort(lots, count, sizeof *lots, compare_lots);
    for (size_t first = 0; !order->table->classes && first < count; first += VALUES_A_STRATUM) {
        size_t size = count - first < VALUES_A_STRATUM ? count - first : VALUES_A_STRATUM;
        for (size_t i = first; i < first + size; i++) {
            lots[i].stratum = (double)first;
            lots[i].ticket = rng_next(random);
        }
        qsort(lots + first, size, sizeof *lots, compare_lots);
    }
}

/* Moves a share of each stratum's rows to a side, but leaves it `kept` rows where it has them.
 * What rounding leaves over goes to the next stratum. */
static void draw_lots(const lot *lots, size_t count, double share, double kept, side drawn,
                      uint8_t *sides) {
    double owed = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double rows = 0;
        for (; end < count && lots[end].stratum == lots[first].stratum; end++) {
            rows += lots[end].size;
        }
        owed = fmin(fmax(owed, -0.5), 0.5) + rows * share;
        for (size_t i = first; i < end; i++) {
            if (lots[i].size <= 2 * owed && rows - lots[i].size >= kept) {
                memset(sides + lots[i].first, (int)drawn, (size_t)lots[i].size);
                owed -= lots[i].size;
                rows -= lots[i].size;
            }
        }
    }
}

static void thin_out(const row_order *order, lot *lots, rng *random, uint8_t *sides) {
    size_t count = 0;
    for (size_t rank = 0; rank < order->table->rows; rank++) {
        if (sides[rank] == SIDE_TRAIN) {
            lots[count++] = (lot){.first = (int32_t)rank, .size = 1};
        }
    }
    double classes = (double)order->table->classes;
    double kept = classes > 0 ? floor(fmin(RARE_CLASS_ROWS, SAMPLED_ROWS / (4 * classes))) : 0;
    shuffle_lots(order, lots, count, random);
    draw_lots(lots, count, 1 - SAMPLED_ROWS / (double)count, kept, SIDE_NEITHER, sides);
}

bool split_for_holdout(const row_order *order, uint64_t seed, row_list *search, row_list *held,
                       arena *memory) {
    size_t rows = order->table->rows;
    uint8_t *sides = ARENA_ARRAY(memory, rows, uint8_t);
    lot *lots = ARENA_ARRAY(memory, rows, lot);
    if (memory->failed) {
        return false;
    }
    size_t count = 0;
    for (int32_t rank = 0; rank < (int32_t)rows; rank++) {
        if (order->groups[rank] == rank) {
            lots[count++].first = rank;
        }
        lots[count - 1].size++;
    }
    rng random = rng_seeded(seed, SPLIT_STREAM);
    shuffle_lots(order, lots, count, &random);
    draw_lots(lots, count, HELD_SHARE, 1, SIDE_TEST, sides);
    if (rows > LARGE_TABLE_ROWS) {
        thin_out(order, lots, &random, sides);
    }
    return list_side(sides, rows, SIDE_TRAIN, search, memory) &&
           list_side(sides, rows, SIDE_TEST, held, memory);
}
