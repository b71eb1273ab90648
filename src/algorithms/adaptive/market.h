/* Shares out tries among rival ways of searching, by what each has earned lately for its cost. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_MARKET_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_MARKET_H

#include "support/random.h"

enum { MARKET_STALLS = 12 };

typedef struct market {
    uint32_t open; /* bit s is set if stall s takes part */
    double earned[MARKET_STALLS];
    double spent[MARKET_STALLS];
    double share[MARKET_STALLS];
    uint64_t trades;
    uint64_t paid_trades;
    int leader;
} market;

/* Starts with even shares. */
void market_open(market *trade, uint32_t stalls);
/* At least one stall must be open. */
int market_pick(const market *trade, rng *random);
void market_record(market *trade, int stall, double earned, double spent);

#endif
