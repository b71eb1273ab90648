/* A 128-bit digest of content. Journals store it, so its values must never change. */
#ifndef HMMEDA_SUPPORT_DIGEST_H
#define HMMEDA_SUPPORT_DIGEST_H

#include "hmmeda.h"

/* Start from {0}. */
typedef struct digest {
    uint64_t low;
    uint64_t high;
} digest;

/* Each call adds one field: the same bytes, split in another way, give another digest. */
void digest_add(digest *sum, const void *bytes, size_t size);
void digest_add_number(digest *sum, uint64_t number);
void digest_format(digest sum, char text[HMMEDA_DIGEST_SIZE]);

#endif
