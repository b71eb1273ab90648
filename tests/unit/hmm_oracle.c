#include "hmm_oracle.h"

#include <string.h>

#include "testing.h"

hmmeda_hmm *random_hmm(size_t states, size_t symbols, uint64_t seed) {
    hmmeda_hmm *model = NULL;
    assert_ok(hmmeda_hmm_create(states, symbols, seed, &model, &test_error));
    return model;
}

hmmeda_hmm *given_hmm(size_t states, size_t symbols, const double *initial,
                      const double *transitions, const double *emissions) {
    hmmeda_hmm *model = random_hmm(states, symbols, 1);
    assert_ok(hmmeda_hmm_set(model, initial, transitions, emissions, &test_error));
    return model;
}

hmmeda_hmm *copy_hmm(const hmmeda_hmm *model) {
    return given_hmm(hmmeda_hmm_states(model), hmmeda_hmm_symbols(model), model->initial,
                     model->transitions, model->emissions);
}

/* A model's three arrays follow each other. */
static size_t parameter_count(const hmmeda_hmm *model) {
    return (size_t)model->states * (1 + model->states + model->symbols);
}

double hmm_distance(const hmmeda_hmm *left, const hmmeda_hmm *right) {
    double greatest = 0;
    for (size_t index = 0; index < parameter_count(left); index++) {
        double gap = fabs(left->initial[index] - right->initial[index]);
        greatest = gap > greatest || isnan(gap) ? gap : greatest;
    }
    return greatest;
}

hmmeda_sequences random_sequences(arena *memory, size_t count, int32_t symbols, int32_t shortest,
                                  int32_t longest, rng *random) {
    int32_t *all = ARENA_ARRAY(memory, count * longest, int32_t);
    int32_t *lengths = ARENA_ARRAY(memory, count, int32_t);
    double *weights = ARENA_ARRAY(memory, count, double);
    for (size_t index = 0; index < count; index++) {
        lengths[index] = shortest + rng_below(random, longest - shortest + 1);
        weights[index] = 0.1 + 3 * rng_unit(random);
    }
    for (size_t index = 0; index < count * longest; index++) {
        all[index] = rng_below(random, symbols);
    }
    return (hmmeda_sequences){all, lengths, weights, count};
}

bool next_string(int32_t *digits, size_t length, int32_t base) {
    for (size_t position = 0; position < length; position++) {
        if (++digits[position] < base) {
            return true;
        }
        digits[position] = 0;
    }
    return false;
}

static double *move(const hmmeda_hmm *model, int32_t from, int32_t to) {
    return from < 0 ? &model->initial[to] : &model->transitions[from * model->states + to];
}

static double *emission(const hmmeda_hmm *model, int32_t state, int32_t symbol) {
    return &model->emissions[state * model->symbols + symbol];
}

double path_log_probability(const hmmeda_hmm *model, const int32_t *symbols, const int32_t *path,
                            size_t length) {
    double sum = 0;
    for (size_t at = 0; at < length; at++) {
        sum += log(*move(model, at == 0 ? -1 : path[at - 1], path[at])) +
               log(*emission(model, path[at], symbols[at]));
    }
    return sum;
}

/* Adds a sequence's expected counts, and returns its log-likelihood. */
typedef double (*counter)(const hmmeda_hmm *model, const int32_t *symbols, size_t length,
                          double weight, hmmeda_hmm *counts);

static double count_paths(const hmmeda_hmm *model, const int32_t *symbols, size_t length,
                          double weight, hmmeda_hmm *counts) {
    int32_t path[16] = {0};
    double total = 0;
    do {
        total += exp(path_log_probability(model, symbols, path, length));
    } while (next_string(path, length, model->states));
    do {
        double share = weight * exp(path_log_probability(model, symbols, path, length)) / total;
        for (size_t at = 0; at < length; at++) {
            *move(counts, at == 0 ? -1 : path[at - 1], path[at]) += share;
            *emission(counts, path[at], symbols[at]) += share;
        }
    } while (next_string(path, length, model->states));
    return log(total);
}

static double count_scaled(const hmmeda_hmm *model, const int32_t *symbols, size_t length,
                           double weight, hmmeda_hmm *counts) {
    arena memory = {0};
    int32_t states = model->states;
    double *alpha = ARENA_ARRAY(&memory, length * states, double);
    double *beta = ARENA_ARRAY(&memory, length * states, double);
    double *sums = ARENA_ARRAY(&memory, length, double);
    double total = 0;
    for (size_t at = 0; at < length; at++) {
        for (int32_t to = 0; to < states; to++) {
            double reached = at == 0 ? model->initial[to] : 0;
            for (int32_t from = 0; at > 0 && from < states; from++) {
                reached += alpha[(at - 1) * states + from] / sums[at - 1] * *move(model, from, to);
            }
            alpha[at * states + to] = reached * *emission(model, to, symbols[at]);
            sums[at] += alpha[at * states + to];
        }
        total += log(sums[at]);
    }
    for (size_t at = length; at-- > 0;) {
        for (int32_t to = 0; to < states; to++) {
            double later = (at == length - 1 ? weight : beta[at * states + to]) / sums[at];
            *emission(counts, to, symbols[at]) += alpha[at * states + to] * later;
            counts->initial[to] += at == 0 ? alpha[to] * later : 0;
            for (int32_t from = 0; at > 0 && from < states; from++) {
                double rest = *move(model, from, to) * *emission(model, to, symbols[at]) * later;
                beta[(at - 1) * states + from] += rest;
                *move(counts, from, to) += alpha[(at - 1) * states + from] / sums[at - 1] * rest;
            }
        }
    }
    arena_release(&memory);
    return total;
}

static double log_add(double left, double right) {
    double larger = fmax(left, right);
    return larger == -INFINITY ? larger : larger + log1p(exp(-fabs(left - right)));
}

static double count_logarithms(const hmmeda_hmm *model, const int32_t *symbols, size_t length,
                               double weight, hmmeda_hmm *counts) {
    arena memory = {0};
    int32_t states = model->states;
    double *alpha = ARENA_ARRAY(&memory, length * states, double);
    double *beta = ARENA_ARRAY(&memory, length * states, double);
    double total = length == 0 ? 0 : -INFINITY;
    for (size_t at = 0; at < length; at++) {
        for (int32_t to = 0; to < states; to++) {
            double sum = at == 0 ? log(model->initial[to]) : -INFINITY;
            for (int32_t from = 0; at > 0 && from < states; from++) {
                sum = log_add(sum, alpha[(at - 1) * states + from] + log(*move(model, from, to)));
            }
            alpha[at * states + to] = sum + log(*emission(model, to, symbols[at]));
            beta[at * states + to] = at == length - 1 ? 0 : -INFINITY;
            total = at == length - 1 ? log_add(total, alpha[at * states + to]) : total;
        }
    }
    for (size_t at = length; at-- > 0;) {
        for (int32_t to = 0; to < states; to++) {
            double visits = weight * exp(alpha[at * states + to] + beta[at * states + to] - total);
            *emission(counts, to, symbols[at]) += visits;
            counts->initial[to] += at == 0 ? visits : 0;
            for (int32_t from = 0; at > 0 && from < states; from++) {
                size_t before = (at - 1) * states + from;
                double rest = log(*move(model, from, to)) + log(*emission(model, to, symbols[at])) +
                              beta[at * states + to];
                beta[before] = log_add(beta[before], rest);
                *move(counts, from, to) += weight * exp(alpha[before] + rest - total);
            }
        }
    }
    arena_release(&memory);
    return total;
}

static void normalize(double *row, const double *counts, int32_t size) {
    double sum = 0;
    for (int32_t index = 0; index < size; index++) {
        sum += counts[index];
    }
    for (int32_t index = 0; sum > 0 && index < size; index++) {
        row[index] = counts[index] / sum;
    }
}

static double count_all(const hmmeda_hmm *model, const hmmeda_sequences *sequences, counter count,
                        hmmeda_hmm *counts) {
    memset(counts->initial, 0, parameter_count(model) * sizeof(double));
    double total = 0;
    const int32_t *symbols = sequences->symbols;
    for (size_t index = 0; index < sequences->count; index++) {
        double weight = sequences->weights == NULL ? 1 : sequences->weights[index];
        if (weight > 0) {
            total +=
                weight * count(model, symbols, (size_t)sequences->lengths[index], weight, counts);
        }
        symbols += sequences->lengths[index];
    }
    return total;
}

double expected_counts(const hmmeda_hmm *model, const hmmeda_sequences *sequences,
                       hmmeda_hmm *counts) {
    return count_all(model, sequences, count_logarithms, counts);
}

static double iterate(hmmeda_hmm *model, const hmmeda_sequences *sequences, counter count) {
    hmmeda_hmm *counts = copy_hmm(model);
    double total = count_all(model, sequences, count, counts);
    normalize(model->initial, counts->initial, model->states);
    for (int32_t state = 0; state < model->states; state++) {
        normalize(move(model, state, 0), move(counts, state, 0), model->states);
        normalize(emission(model, state, 0), emission(counts, state, 0), model->symbols);
    }
    hmmeda_hmm_free(counts);
    return total;
}

double enumerated_iteration(hmmeda_hmm *model, const hmmeda_sequences *sequences) {
    return iterate(model, sequences, count_paths);
}

double plain_iteration(hmmeda_hmm *model, const hmmeda_sequences *sequences, bool logarithms) {
    return iterate(model, sequences, logarithms ? count_logarithms : count_scaled);
}
