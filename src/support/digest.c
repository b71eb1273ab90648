#include "support/digest.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "support/random.h"

void digest_add_number(digest *sum, uint64_t number) {
    uint64_t low = sum->low;
    sum->low = mix_bits((sum->high ^ number) + 0x9e3779b97f4a7c15U);
    sum->high = mix_bits(low + rotate_left(number, 29)) + sum->high;
}

void digest_add(digest *sum, const void *bytes, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
        uint64_t word = 0;
        size_t left = size - offset;
        memcpy(&word, (const char *)bytes + offset, left < sizeof word ? left : sizeof word);
        digest_add_number(sum, le64toh(word));
    }
    digest_add_number(sum, size);
}

void digest_format(digest sum, char text[HMMEDA_DIGEST_SIZE]) {
    snprintf(text, HMMEDA_DIGEST_SIZE, "%016" PRIx64 "%016" PRIx64, sum.high, sum.low);
}

void hmmeda_digest(const void *bytes, size_t size, char text[HMMEDA_DIGEST_SIZE]) {
    digest sum = {0};
    digest_add(&sum, bytes, size);
    digest_format(sum, text);
}
