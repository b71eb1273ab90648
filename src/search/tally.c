#include "search/tally.h"

#include "support/memory.h"

enum { HISTORY_LIMIT = 1 << 20 };

/* Keeps every second improvement, the first and the last among them, so memory stays flat. */
static void thin_history(tally *score) {
    size_t kept = 0;
    for (size_t i = 0; i + 1 < score->history_length; i += 2) {
        score->history[kept++] = score->history[i];
    }
    score->history[kept++] = score->history[score->history_length - 1];
    score->history_length = kept;
}

bool tally_reserve(tally *score, size_t count) {
    if (score->history_length >= HISTORY_LIMIT) {
        thin_history(score);
    }
    return array_reserve(&score->history, &score->history_capacity, score->history_length + count,
                         sizeof *score->history);
}

void tally_improve(tally *score, const solution *candidate, double cost, hmmeda_improvement step) {
    /* A value that comes late must not make the history run backwards. */
    step.evaluation = step.evaluation > score->best_at ? step.evaluation : score->best_at;
    if (score->history_length > 0) {
        step.seconds = fmax(step.seconds, score->history[score->history_length - 1].seconds);
    }
    solution_copy(&score->best, candidate);
    score->best_cost = cost;
    score->best_at = step.evaluation;
    score->history[score->history_length++] = step;
}
