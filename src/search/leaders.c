#include "search/leaders.h"

#include <math.h>

enum {
    /* A fifth of the budget goes to the last two phases, and a quarter of that to the last. */
    CLOSING_ONE_IN = 5,
    MOST_CLOSING = 10000,
    MEASURING_ONE_IN = 4,
    /* Before then, so that a search stopped early has a fair mean too. */
    REPORTED_ONE_IN = 4,
    VALUES_TO_REACH_A_TARGET = 6
};
/* In standard errors. */
static const double CAUTION = 2;
static const double OPTIMISM = 2;

static uint64_t closing(uint64_t limit) {
    return limit / CLOSING_ONE_IN < MOST_CLOSING ? limit / CLOSING_ONE_IN : MOST_CLOSING;
}

uint64_t leaders_exploration(uint64_t limit) {
    return limit - closing(limit);
}

noisy_phase leaders_phase(uint64_t spent, uint64_t limit) {
    if (limit == 0 || spent < leaders_exploration(limit)) {
        return PHASE_EXPLORE;
    }
    uint64_t measuring = closing(limit) / MEASURING_ONE_IN;
    return spent + (measuring > 2 ? measuring : 2) < limit ? PHASE_RACE : PHASE_MEASURE;
}

leaderboard *leaders_create(const hmmeda_space *space, arena *memory) {
    size_t stride = (size_t)space->max_length;
    leaderboard *board = ARENA_ARRAY(memory, 1, leaderboard);
    int32_t *symbols = ARENA_ARRAY(memory, MAX_LEADERS * stride, int32_t);
    if (board == NULL || symbols == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < MAX_LEADERS; i++) {
        board->entries[i].candidate.symbols = symbols + i * stride;
    }
    return board;
}

/* Welford's update. Returns what it added to the spread. */
static double moments_add(moments *values, double value) {
    double before = values->mean;
    values->count++;
    values->mean += value / values->count - before / values->count;
    double added =
        values->count > 1 ? sqrt(fabs(value - before)) * sqrt(fabs(value - values->mean)) : 0;
    values->spread = hypot(values->spread, added);
    return added;
}

static double noise(const leaderboard *board) {
    /* Capped, so that a multiple of it stays finite. */
    return board->noise_count > 0 ? fmin(board->noise_spread / sqrt(board->noise_count), 1e307) : 0;
}

static double cautious_cost(const leader *entry, double deviation) {
    return entry->ranking.mean + CAUTION * deviation * entry->uncertainty;
}

static leader *find(leaderboard *board, solution_key key) {
    for (size_t i = 0; i < board->count; i++) {
        if (key_equal(board->entries[i].key, key)) {
            return &board->entries[i];
        }
    }
    return NULL;
}

/* A free place, or the weakest leader's if the newcomer beats it. NULL if there is neither. */
static leader *place_for(leaderboard *board, const sample *drawn) {
    if (board->count < MAX_LEADERS) {
        return &board->entries[board->count++];
    }
    double deviation = noise(board);
    double worst = drawn->cost + CAUTION * deviation;
    leader *weakest = NULL;
    for (size_t i = 0; i < board->count; i++) {
        double cost = cautious_cost(&board->entries[i], deviation);
        if (cost > worst) {
            worst = cost;
            weakest = &board->entries[i];
        }
    }
    return weakest;
}

static void drop(leaderboard *board, leader *entry) {
    leader dropped = *entry;
    *entry = board->entries[--board->count];
    board->entries[board->count] = dropped;
}

void leaders_add(leaderboard *board, const sample *drawn) {
    leader *entry = find(board, drawn->key);
    if (!(drawn->cost < INFINITY)) {
        if (entry != NULL && drawn->cost == INFINITY) {
            drop(board, entry);
        }
        return;
    }
    if (entry == NULL) {
        if (drawn->for_report || (entry = place_for(board, drawn)) == NULL) {
            return;
        }
        *entry = (leader){.key = drawn->key, .candidate = entry->candidate};
        solution_copy(&entry->candidate, &drawn->candidate);
    }

    if (drawn->for_report) {
        moments_add(&entry->reported, drawn->cost);
        return;
    }
    board->noise_spread = hypot(board->noise_spread, moments_add(&entry->ranking, drawn->cost));
    board->noise_count += entry->ranking.count > 1;
    entry->uncertainty = 1 / sqrt(entry->ranking.count);
}

static size_t winner_index(const leaderboard *board) {
    double deviation = noise(board);
    size_t best = 0;
    for (size_t i = 1; i < board->count; i++) {
        const leader *entry = &board->entries[i];
        const leader *holder = &board->entries[best];
        double cost = cautious_cost(entry, deviation);
        double to_beat = cautious_cost(holder, deviation);
        if (cost < to_beat ||
            (cost == to_beat && entry->candidate.length < holder->candidate.length)) {
            best = i;
        }
    }
    return best;
}

/* Re-evaluations count from when they are handed out, which spreads a batch over the leaders. */
static size_t most_promising_index(const leaderboard *board) {
    double deviation = noise(board);
    size_t best = 0;
    double lowest = INFINITY;
    for (size_t i = 0; i < board->count; i++) {
        const leader *entry = &board->entries[i];
        double values = fmax(entry->ranking.count, (double)entry->retries + 1);
        double hope = entry->ranking.mean - OPTIMISM * deviation / sqrt(values);
        if (hope < lowest) {
            lowest = hope;
            best = i;
        }
    }
    return best;
}

const leader *leaders_retry(leaderboard *board, noisy_phase phase, bool *for_report) {
    bool measuring = phase == PHASE_MEASURE;
    leader *entry = &board->entries[measuring ? winner_index(board) : most_promising_index(board)];
    entry->retries++;
    *for_report = measuring || (phase == PHASE_EXPLORE && entry->retries % REPORTED_ONE_IN == 2);
    return entry;
}

const leader *leaders_winner(const leaderboard *board) {
    return board->count > 0 ? &board->entries[winner_index(board)] : NULL;
}

const moments *leader_estimate(const leader *entry) {
    return entry->reported.count > 0 ? &entry->reported : &entry->ranking;
}

double leaders_standard_error(const leaderboard *board, const leader *entry) {
    const moments *values = leader_estimate(entry);
    if (values->count < 2) {
        return board->noise_count > 0 ? noise(board) : NAN;
    }
    return values->spread / sqrt((values->count - 1) * values->count);
}

bool leaders_reach(const leaderboard *board, double cost) {
    const leader *winner = leaders_winner(board);
    return winner != NULL && winner->ranking.count >= VALUES_TO_REACH_A_TARGET &&
           cautious_cost(winner, noise(board)) <= cost && leader_estimate(winner)->mean <= cost;
}
