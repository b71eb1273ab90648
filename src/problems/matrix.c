#include "problems/matrix.h"

#include <string.h>

#include "support/random.h"

bool matrix_create(matrix *cells, size_t count, arena *memory) {
    *cells = (matrix){.narrow = ARENA_ARRAY(memory, count, int32_t), .count = count};
    return cells->narrow != NULL;
}

double *matrix_widened(const matrix *cells, arena *memory) {
    double *wide = ARENA_ARRAY(memory, cells->count, double);
    for (size_t i = 0; wide != NULL && i < cells->count; i++) {
        wide[i] = matrix_at(cells, i);
    }
    return wide;
}

/* Adding 1.5 * 2^52 rounds a value to a whole number in the low bits, without the undefined
 * behaviour of a cast that overflows. */
static bool store_narrow(int32_t *narrow, const double *values, size_t count) {
    uint64_t changed = 0;
    for (size_t i = 0; i < count; i++) {
        union {
            double real;
            uint64_t bits;
        } shifted = {values[i] + 0x1.8p52}, loss;
        narrow[i] = (int32_t)(uint32_t)shifted.bits;
        loss.real = narrow[i] - values[i];
        changed |= loss.bits;
    }
    return changed == 0;
}

bool matrix_store(matrix *cells, size_t offset, const double *values, size_t count, arena *memory) {
    if (cells->wide == NULL && store_narrow(cells->narrow + offset, values, count)) {
        return true;
    }
    double *wide = cells->wide != NULL ? cells->wide : matrix_widened(cells, memory);
    if (wide == NULL) {
        return false;
    }
    memcpy(wide + offset, values, count * sizeof *values);
    *cells = (matrix){.wide = wide, .count = cells->count};
    return true;
}

/* Independent lanes hide the latency of mixing. */
void digest_add_array(digest *sum, const void *bytes, size_t size) {
    uint64_t lanes[8] = {0};
    size_t done = 0;
    for (; done + sizeof lanes <= size; done += sizeof lanes) {
        uint64_t words[COUNT_OF(lanes)];
        memcpy(words, (const char *)bytes + done, sizeof words);
        for (size_t lane = 0; lane < COUNT_OF(lanes); lane++) {
            lanes[lane] = mix_bits(lanes[lane] + words[lane] + 1);
        }
    }
    digest_add(sum, lanes, sizeof lanes);
    digest_add(sum, (const char *)bytes + done, size - done);
    digest_add_number(sum, size);
}

void digest_add_matrix(digest *sum, const matrix *cells) {
    if (cells->wide != NULL) {
        digest_add_array(sum, cells->wide, cells->count * sizeof *cells->wide);
    } else {
        digest_add_array(sum, cells->narrow, cells->count * sizeof *cells->narrow);
    }
}
