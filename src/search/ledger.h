/* The candidates between their proposal and their observation. Each holds a slot, and those
 * handed out can be found by id, however long some of them stay pending. */
#ifndef HMMEDA_SEARCH_LEDGER_H
#define HMMEDA_SEARCH_LEDGER_H

#include "algorithms/algorithm.h"
#include "space/canonical.h"

#define NO_SLOT UINT32_MAX

typedef enum candidate_origin {
    FROM_ALGORITHM,
    FROM_OUTSIDE, /* a start, a supplied solution, or one from another run's journal */
    FROM_RANKING, /* under `noisy`, a leader again, to rank it */
    FROM_REPORT   /* the same, for the mean that is reported */
} candidate_origin;

typedef struct slot {
    uint64_t id;
    uint64_t ticket;
    uint64_t charged_before; /* the repeats charged before it was handed out */
    solution_key key;
    double cost;
    double seconds; /* when its value was recorded in the journal; else negative */
    int32_t length;
    uint32_t next; /* the next repeat that waits for this value, or the next free slot */
    candidate_origin origin;
} slot;

typedef struct id_entry {
    uint64_t id;
    uint32_t slot;
    bool pending;
} id_entry;

typedef struct ledger {
    size_t stride;
    slot *slots;
    int32_t *symbols; /* `stride` for each slot */
    size_t capacity;
    size_t used;
    uint32_t first_free;

    id_entry *issued; /* by rising id; those no longer pending are swept out in bulk */
    size_t issued_count;
    size_t issued_capacity;
    size_t pending;

    id_entry *told; /* not yet observed; it has room for every slot */
    size_t told_count;
    bool told_unsorted;
} ledger;

void ledger_init(ledger *book, size_t stride);
void ledger_free(ledger *book);

/* Makes sure that `first_free` is a slot, which a candidate can be drafted in and then issued.
 * False if memory runs out. It may move the slots. */
bool ledger_reserve(ledger *book);

static inline solution ledger_solution(const ledger *book, uint32_t index) {
    return (solution){book->symbols + index * book->stride, book->slots[index].length};
}

/* Takes the slot at `first_free`. */
static inline uint32_t ledger_take(ledger *book) {
    uint32_t index = book->first_free;
    book->first_free = book->slots[index].next;
    book->slots[index].next = NO_SLOT;
    return index;
}

static inline void ledger_release(ledger *book, uint32_t index) {
    book->slots[index].next = book->first_free;
    book->first_free = index;
}

/* Marks a taken slot as pending. Ids must rise. */
static inline void ledger_issue(ledger *book, uint32_t index, uint64_t id) {
    book->slots[index].id = id;
    book->issued[book->issued_count++] = (id_entry){id, index, true};
    book->pending++;
}

/* NULL unless this id is pending. */
id_entry *ledger_find(const ledger *book, uint64_t id);
/* Moves a candidate from the pending to the told. */
void ledger_tell(ledger *book, id_entry *entry, double cost, double seconds);
/* Puts the told candidates in the order asked. */
void ledger_sort_told(ledger *book);
/* Drops from `issued` what is no longer pending: always if `fully`, else once that pays. */
void ledger_sweep(ledger *book, bool fully);

#endif
