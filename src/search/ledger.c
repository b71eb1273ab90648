#include "search/ledger.h"

#include <stdlib.h>

void ledger_init(ledger *book, size_t stride) {
    *book = (ledger){.stride = stride > 0 ? stride : 1, .first_free = NO_SLOT};
}

void ledger_free(ledger *book) {
    free(book->slots);
    free(book->symbols);
    free(book->issued);
    free(book->told);
}

static bool grow_slots(ledger *book) {
    /* From one capacity and one need, all three grow alike. */
    size_t capacities[] = {book->capacity, book->capacity, book->capacity};
    size_t needed = book->used + 1;
    if (needed >= NO_SLOT || !array_reserve(&book->slots, &capacities[0], needed, sizeof(slot)) ||
        !array_reserve(&book->symbols, &capacities[1], needed, book->stride * sizeof(int32_t)) ||
        !array_reserve(&book->told, &capacities[2], needed, sizeof(id_entry))) {
        return false;
    }
    book->capacity = capacities[0];
    return true;
}

bool ledger_reserve(ledger *book) {
    if (book->first_free == NO_SLOT) {
        if (!grow_slots(book)) {
            return false;
        }
        book->slots[book->used] = (slot){0};
        ledger_release(book, (uint32_t)book->used++);
    }
    return book->issued_count < book->issued_capacity ||
           array_reserve(&book->issued, &book->issued_capacity, book->issued_count + 1,
                         sizeof(id_entry));
}

static int compare_ids(const void *first, const void *second) {
    uint64_t left = ((const id_entry *)first)->id;
    uint64_t right = ((const id_entry *)second)->id;
    return (left > right) - (left < right);
}

id_entry *ledger_find(const ledger *book, uint64_t id) {
    if (book->pending == 0) {
        return NULL;
    }
    /* The newest ids usually run without a gap. */
    size_t last = book->issued_count - 1;
    uint64_t behind = book->issued[last].id - id;
    id_entry *entry = behind <= last ? &book->issued[last - behind] : NULL;
    if (entry == NULL || entry->id != id) {
        id_entry wanted = {.id = id};
        entry = bsearch(&wanted, book->issued, book->issued_count, sizeof wanted, compare_ids);
    }
    return entry != NULL && entry->pending ? entry : NULL;
}

void ledger_tell(ledger *book, id_entry *entry, double cost, double seconds) {
    entry->pending = false;
    book->pending--;
    book->slots[entry->slot].cost = cost;
    book->slots[entry->slot].seconds = seconds;
    if (book->told_count > 0 && book->told[book->told_count - 1].id > entry->id) {
        book->told_unsorted = true;
    }
    book->told[book->told_count++] = (id_entry){entry->id, entry->slot, false};
}

void ledger_sort_told(ledger *book) {
    if (book->told_unsorted) {
        qsort(book->told, book->told_count, sizeof(id_entry), compare_ids);
        book->told_unsorted = false;
    }
}

void ledger_sweep(ledger *book, bool fully) {
    if (!fully && book->issued_count <= 2 * book->pending) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; kept < book->pending; i++) {
        if (book->issued[i].pending) {
            book->issued[kept++] = book->issued[i];
        }
    }
    book->issued_count = kept;
}
