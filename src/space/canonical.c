#include "space/canonical.h"

#include "space/key_kernel.h"
#include "support/random.h"

struct key_maker {
    const hmmeda_space *space;
    const key_kernels *kernels;
    uint32_t *factors;    /* random, one for each position and a few more */
    key_sums *item_codes; /* subsets: random, so that a sum needs no sorting */
    int32_t *forward;     /* room for a solution's rotation */
    int32_t *backward;    /* and for two readings of its mirror image */
};

key_maker *key_maker_create(const hmmeda_space *space, arena *memory) {
    int32_t factors = space->max_length + KEY_WORDS;
    int32_t items = space->kind == HMMEDA_SUBSET ? space->symbols : 0;
    int32_t room = space->kind == HMMEDA_PERMUTATION && space->flags != 0 ? space->max_length : 0;
    key_maker draft = {space,
                       KERNEL_SELECT(key_kernels),
                       ARENA_ARRAY(memory, factors, uint32_t),
                       ARENA_ARRAY(memory, items, key_sums),
                       ARENA_ARRAY(memory, room, int32_t),
                       ARENA_ARRAY(memory, 2 * room, int32_t)};
    if (memory->failed) {
        return NULL;
    }
    rng random = rng_seeded(0, 0);
    for (int32_t index = 0; index < factors; index++) {
        draft.factors[index] = (uint32_t)rng_next(&random);
    }
    for (int32_t index = 0; index < items * KEY_WORDS; index++) {
        draft.item_codes[index / KEY_WORDS].words[index % KEY_WORDS] = (uint32_t)rng_next(&random);
    }
    return arena_copy(memory, &draft, 1, sizeof draft);
}

static solution_key finish(key_sums sums, int32_t length) {
    uint64_t low = (uint64_t)sums.words[0] << 32 | sums.words[1];
    uint64_t high = (uint64_t)sums.words[2] << 32 | sums.words[3];
    low = mix_bits(low + 0x9e3779b97f4a7c15U * (uint64_t)(length + 1));
    return (solution_key){low, mix_bits(high + low)};
}

static solution_key key_of(const key_maker *maker, const int32_t *symbols, int32_t length) {
    return finish(maker->kernels->weigh(symbols, length, maker->factors), length);
}

solution_key key_literal(key_maker *maker, const solution *candidate) {
    return key_of(maker, candidate->symbols, candidate->length);
}

static solution_key key_of_subset(const key_maker *maker, const solution *subset) {
    key_sums sums = {{0}};
    for (int32_t position = 0; position < subset->length; position++) {
        const key_sums *code = &maker->item_codes[subset->symbols[position]];
        for (int word = 0; word < KEY_WORDS; word++) {
            sums.words[word] += code->words[word];
        }
    }
    return finish(sums, subset->length);
}

/* Whichever end shows the smaller symbol first is the front. */
static solution_key key_of_path(key_maker *maker, const int32_t *symbols, int32_t length) {
    int32_t front = 0;
    while (front < length / 2 && symbols[front] == symbols[length - 1 - front]) {
        front++;
    }
    if (symbols[front] <= symbols[length - 1 - front]) {
        return key_of(maker, symbols, length);
    }
    maker->kernels->mirror(maker->backward, symbols, length);
    return key_of(maker, maker->backward, length);
}

static int32_t *rotated(int32_t *target, const int32_t *symbols, int32_t length, int32_t front) {
    memcpy(target, symbols + front, (size_t)(length - front) * sizeof *target);
    memcpy(target + length - front, symbols, (size_t)front * sizeof *target);
    return target;
}

/* Reads from item 0, and toward its smaller neighbour if the cycle is reversible. */
static solution_key key_of_cycle(key_maker *maker, const int32_t *symbols, int32_t length) {
    int32_t front = maker->kernels->find_zero(symbols, length);
    int32_t next = symbols[front + 1 < length ? front + 1 : 0];
    int32_t previous = symbols[front > 0 ? front - 1 : length - 1];
    if ((maker->space->flags & HMMEDA_REVERSIBLE) == 0 || next <= previous) {
        return key_of(maker, rotated(maker->forward, symbols, length, front), length);
    }
    maker->kernels->mirror(maker->backward, symbols, front + 1);
    maker->kernels->mirror(maker->backward + front + 1, symbols + front + 1, length - front - 1);
    return key_of(maker, maker->backward, length);
}

/* Where the lexicographically least rotation starts. Two starts compete; a mismatch after some
 * equal symbols rules out as many starts, so the time is linear. */
static int32_t least_rotation(const int32_t *symbols, int32_t length) {
    int32_t one = 0;
    int32_t other = 1;
    for (int32_t equal = 0; other < length && equal < length;) {
        int32_t left = symbols[one + equal - (one + equal < length ? 0 : length)];
        int32_t right = symbols[other + equal - (other + equal < length ? 0 : length)];
        if (left == right) {
            equal++;
            continue;
        }
        if (left < right) {
            other += equal + 1;
        } else {
            one = one + equal + 1 > other ? one + equal + 1 : other;
            other = one + 1;
        }
        equal = 0;
    }
    return one;
}

/* A cycle with repeated items. */
static solution_key key_of_necklace(key_maker *maker, const int32_t *symbols, int32_t length) {
    int32_t *least = rotated(maker->forward, symbols, length, least_rotation(symbols, length));
    if ((maker->space->flags & HMMEDA_REVERSIBLE) != 0) {
        int32_t *image = maker->backward + length;
        maker->kernels->mirror(image, symbols, length);
        image = rotated(maker->backward, image, length, least_rotation(image, length));
        least = memcmp(image, least, (size_t)length * sizeof *image) < 0 ? image : least;
    }
    return key_of(maker, least, length);
}

solution_key key_canonical(key_maker *maker, const solution *candidate) {
    const hmmeda_space *space = maker->space;
    if (space->kind == HMMEDA_SUBSET) {
        return key_of_subset(maker, candidate);
    }
    if ((space->flags & HMMEDA_CYCLIC) != 0) {
        return space->copies != NULL ? key_of_necklace(maker, candidate->symbols, candidate->length)
                                     : key_of_cycle(maker, candidate->symbols, candidate->length);
    }
    if ((space->flags & HMMEDA_REVERSIBLE) != 0) {
        return key_of_path(maker, candidate->symbols, candidate->length);
    }
    return key_literal(maker, candidate);
}
