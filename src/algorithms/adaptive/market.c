#include "algorithms/adaptive/market.h"

enum { TRADES_BETWEEN_REVIEWS = 8, TRADES_BETWEEN_FADES = 32 };

/* Spread evenly, so that a stall that starts to earn is noticed. */
static const double even_share = 0.08;
static const double shortest_memory = 20;
static const double memory_growth = 0.4;
static const double longest_memory = 600;

static bool is_open(const market *trade, int stall) {
    return (trade->open >> stall & 1) != 0;
}

/* Counted in paid trades, since they carry the evidence. It lengthens with age. */
static double memory_of(const market *trade) {
    double memory = shortest_memory + memory_growth * (double)trade->paid_trades;
    return memory < longest_memory ? memory : longest_memory;
}

static void review(market *trade) {
    double earned = 1e-30;
    double spent = 1e-30;
    for (int stall = 0; stall < MARKET_STALLS; stall++) {
        earned += trade->earned[stall];
        spent += trade->spent[stall];
    }
    /* Each stall is credited with one paid trade at the market's mean yield. */
    double evidence = (double)trade->paid_trades + 1;
    double prior = 1 / (evidence < memory_of(trade) ? evidence : memory_of(trade));
    double total = 0;
    for (int stall = 0; stall < MARKET_STALLS; stall++) {
        double yield =
            (trade->earned[stall] + prior * earned) / (trade->spent[stall] + prior * spent);
        trade->share[stall] = is_open(trade, stall) ? yield * yield * yield : 0;
        total += trade->share[stall];
    }
    double even = even_share / __builtin_popcount(trade->open);
    double scale = (1 - even_share) / total;
    for (int stall = 0; stall < MARKET_STALLS; stall++) {
        trade->share[stall] = is_open(trade, stall) ? even + scale * trade->share[stall] : 0;
        if (stall == 0 || trade->share[stall] > trade->share[trade->leader]) {
            trade->leader = stall;
        }
    }
}

void market_open(market *trade, uint32_t stalls) {
    *trade = (market){.open = stalls};
    if (stalls != 0) {
        review(trade);
    }
}

int market_pick(const market *trade, rng *random) {
    double left = rng_unit(random);
    for (int stall = 0; stall < MARKET_STALLS; stall++) {
        left -= trade->share[stall];
        if (left < 0) {
            return stall;
        }
    }
    return trade->leader;
}

void market_record(market *trade, int stall, double earned, double spent) {
    trade->earned[stall] += earned;
    trade->spent[stall] += spent;
    trade->paid_trades += earned > 0;
    trade->trades++;
    if (earned > 0 || trade->trades % TRADES_BETWEEN_FADES == 0) {
        double kept = 1 - 1 / memory_of(trade);
        for (int other = 0; other < MARKET_STALLS; other++) {
            /* The floor keeps a long drought from fading into slow, subnormal numbers. */
            trade->earned[other] = trade->earned[other] * kept + 1e-40;
            trade->spent[other] = trade->spent[other] * kept + 1e-40;
        }
    }
    if (trade->trades % TRADES_BETWEEN_REVIEWS == 0) {
        review(trade);
    }
}
