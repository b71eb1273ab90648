#include "hmm/sample.h"

#include "support/error.h"

/* Walker's alias method: pick a cell uniformly, then keep it or take its alias. */
typedef struct alias_cell {
    uint32_t keep; /* the chance, in units of 2^-32 */
    int32_t alias;
} alias_cell;

/* A row's table is built when first drawn from, so a few draws from a large model stay cheap. */
typedef struct alias_row {
    const double *probabilities;
    alias_cell *cells;
    int32_t count;
    bool built;
} alias_row;

struct hmm_sampler {
    int32_t states;
    alias_row *moves; /* the initial distribution, then each state's transitions */
    alias_row *emissions;
    double *shares;
    int32_t *waiting;
};

/* Draws from the whole row that may fall on masked symbols before the allowed ones are summed. */
enum { SYMBOLS_PER_RETRY = 8 };

hmm_sampler *hmm_sampler_create(const hmmeda_hmm *model, arena *memory) {
    size_t states = (size_t)model->states;
    size_t symbols = (size_t)model->symbols;
    size_t widest = states > symbols ? states : symbols;
    hmm_sampler *sampler = ARENA_ARRAY(memory, 1, hmm_sampler);
    alias_row *rows = ARENA_ARRAY(memory, 1 + 2 * states, alias_row);
    alias_cell *cells = ARENA_ARRAY(memory, states * (1 + states + symbols), alias_cell);
    double *shares = ARENA_ARRAY(memory, widest, double);
    int32_t *waiting = ARENA_ARRAY(memory, widest, int32_t);
    if (memory->failed) {
        return NULL;
    }
    *sampler = (hmm_sampler){model->states, rows, rows + 1 + states, shares, waiting};
    rows[0] = (alias_row){model->initial, cells, model->states, false};
    for (size_t state = 0; state < states; state++) {
        cells += states;
        sampler->moves[1 + state] =
            (alias_row){model->transitions + state * states, cells, model->states, false};
        sampler->emissions[state] =
            (alias_row){model->emissions + state * symbols, cells + states, model->symbols, false};
        cells += symbols;
    }
    return sampler;
}

void hmm_sampler_refresh(hmm_sampler *sampler) {
    for (int32_t row = 0; row < 1 + 2 * sampler->states; row++) {
        sampler->moves[row].built = false;
    }
}

/* Cells under their share wait at the front of the list, the others at the back. */
static void build_row(hmm_sampler *sampler, alias_row *row) {
    double *shares = sampler->shares;
    int32_t *waiting = sampler->waiting;
    double sum = 0;
    for (int32_t index = 0; index < row->count; index++) {
        sum += row->probabilities[index];
    }
    double scale = row->count / sum;
    int32_t poor_end = 0;
    int32_t rich = row->count;
    for (int32_t index = 0; index < row->count; index++) {
        shares[index] = row->probabilities[index] * scale;
        row->cells[index] = (alias_cell){0, index};
        waiting[poor_end] = waiting[rich - 1] = index;
        poor_end += shares[index] < 1;
        rich -= shares[index] >= 1;
    }
    /* A donor that drops under its share is then the last of the poor. */
    for (int32_t poor = 0; poor < rich && rich < row->count; poor++) {
        int32_t taker = waiting[poor];
        int32_t donor = waiting[rich];
        row->cells[taker] = (alias_cell){(uint32_t)(shares[taker] * 0x1p32), donor};
        shares[donor] -= 1 - shares[taker];
        rich += shares[donor] < 1;
    }
    row->built = true;
}

static inline int32_t draw(hmm_sampler *sampler, alias_row *row, rng *random) {
    __extension__ typedef unsigned __int128 product;
    if (!row->built) {
        build_row(sampler, row);
    }
    product point = (product)rng_next(random) * (uint32_t)row->count;
    int32_t index = (int32_t)(point >> 64);
    alias_cell cell = row->cells[index];
    int32_t kept = -(int32_t)((uint32_t)(point >> 32) < cell.keep); /* a branch would mispredict */
    return (index & kept) | (cell.alias & ~kept);
}

int32_t hmm_sampler_next_state(hmm_sampler *sampler, int32_t previous, rng *random) {
    return draw(sampler, &sampler->moves[1 + previous], random);
}

static int32_t draw_listed(hmm_sampler *sampler, const double *probabilities, const int32_t *list,
                           int32_t count, rng *random) {
    double *running = sampler->shares;
    double sum = 0;
    for (int32_t index = 0; index < count; index++) {
        sum += probabilities[list[index]];
        running[index] = sum;
    }
    if (sum == 0) {
        return list[rng_below(random, count)];
    }
    double point = rng_unit(random) * sum;
    point = point < sum ? point : 0; /* a subnormal product may round up */
    int32_t passed = 0;
    for (int32_t index = 0; index < count; index++) {
        passed += running[index] <= point;
    }
    return list[passed];
}

int32_t hmm_sampler_emit(hmm_sampler *sampler, int32_t state, const int32_t *list, int32_t count,
                         const uint8_t *mask, double mutation, rng *random) {
    if (mutation > 0 && rng_chance(random, mutation)) {
        return list[rng_below(random, count)];
    }
    alias_row *row = &sampler->emissions[state];
    for (int32_t tries = count / SYMBOLS_PER_RETRY; tries >= 0; tries--) {
        int32_t symbol = draw(sampler, row, random);
        if (mask[symbol]) {
            return symbol;
        }
    }
    return draw_listed(sampler, row->probabilities, list, count, random);
}

/* The symbols that a sample has not used: the first `count` of the list. */
typedef struct unused_symbols {
    int32_t *list;
    int32_t *place;
    uint8_t *mask;
    int32_t count;
} unused_symbols;

static void use_symbol(unused_symbols *unused, int32_t symbol) {
    int32_t last = unused->list[--unused->count];
    unused->list[unused->place[symbol]] = last;
    unused->place[last] = unused->place[symbol];
    unused->mask[symbol] = 0;
}

static void restore_symbol(unused_symbols *unused, int32_t symbol) {
    unused->place[symbol] = unused->count;
    unused->list[unused->count++] = symbol;
    unused->mask[symbol] = 1;
}

static void draw_sample(hmm_sampler *sampler, unused_symbols *unused,
                        const hmmeda_sample_settings *settings, rng *random, int32_t *sample) {
    int32_t state = HMM_START;
    for (size_t position = 0; position < settings->length; position++) {
        state = hmm_sampler_next_state(sampler, state, random);
        sample[position] = hmm_sampler_emit(sampler, state, unused->list, unused->count,
                                            unused->mask, settings->mutation, random);
        if (settings->distinct) {
            use_symbol(unused, sample[position]);
        }
    }
    for (size_t position = 0; settings->distinct && position < settings->length; position++) {
        restore_symbol(unused, sample[position]);
    }
}

static hmmeda_status check_settings(const hmmeda_hmm *model, const hmmeda_sample_settings *settings,
                                    hmmeda_error *error) {
    char text[HMMEDA_NUMBER_SIZE];
    if (!(settings->mutation >= 0 && settings->mutation <= 1)) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "mutation is %s; it must be from 0 to 1",
                    hmmeda_format_number(settings->mutation, text));
    }
    if (settings->distinct && settings->length > (size_t)model->symbols) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "a sample of %zu distinct symbols cannot be drawn from %d", settings->length,
                    model->symbols);
    }
    return HMMEDA_OK;
}

hmmeda_status hmmeda_hmm_sample(hmmeda_hmm *model, const hmmeda_sample_settings *settings,
                                int32_t *symbols, hmmeda_error *error) {
    hmmeda_status status = check_settings(model, settings, error);
    if (status != HMMEDA_OK || settings->length == 0) {
        return status;
    }
    arena memory = {0};
    size_t alphabet = (size_t)model->symbols;
    unused_symbols unused = {0};
    unused.list = ARENA_ARRAY(&memory, alphabet, int32_t);
    unused.place = ARENA_ARRAY(&memory, alphabet, int32_t);
    unused.mask = ARENA_ARRAY(&memory, alphabet, uint8_t);
    hmm_sampler *sampler = hmm_sampler_create(model, &memory);
    if (memory.failed) {
        arena_release(&memory);
        return fail_memory(error);
    }
    for (int32_t symbol = 0; symbol < model->symbols; symbol++) {
        restore_symbol(&unused, symbol);
    }
    for (size_t index = 0; index < settings->count; index++) {
        draw_sample(sampler, &unused, settings, &model->random, symbols + index * settings->length);
    }
    arena_release(&memory);
    return HMMEDA_OK;
}
