/* Candidates in the form that callers see. */

#include "search/optimizer.h"
#include "support/error.h"

enum { SHORT_SUBSET = 24, WORD_BITS = 64 };

/* Items differ, so each one's place is the number of smaller ones. The loop vectorises. */
static void sort_by_rank(const solution *subset, int32_t *sorted) {
    for (int32_t i = 0; i < subset->length; i++) {
        int32_t rank = 0;
        for (int32_t j = 0; j < subset->length; j++) {
            rank += subset->symbols[j] < subset->symbols[i];
        }
        sorted[rank] = subset->symbols[i];
    }
}

/* `members` is all zero before and after. */
static void sort_by_bits(const solution *subset, uint64_t *members, int32_t *sorted) {
    for (int32_t i = 0; i < subset->length; i++) {
        uint32_t item = (uint32_t)subset->symbols[i];
        members[item / WORD_BITS] |= UINT64_C(1) << item % WORD_BITS;
    }
    for (int32_t word = 0, count = 0; count < subset->length; word++) {
        for (; members[word] != 0; members[word] &= members[word] - 1) {
            sorted[count++] = word * WORD_BITS + __builtin_ctzll(members[word]);
        }
    }
}

static void show_into(hmmeda_optimizer *search, const solution *candidate, int32_t *symbols) {
    if (search->space->kind != HMMEDA_SUBSET) {
        memcpy(symbols, candidate->symbols, (size_t)candidate->length * sizeof *symbols);
    } else if (candidate->length <= SHORT_SUBSET) {
        sort_by_rank(candidate, symbols);
    } else {
        sort_by_bits(candidate, search->members, symbols);
    }
}

solution search_show(hmmeda_optimizer *search, const solution *candidate) {
    if (search->space->kind != HMMEDA_SUBSET) {
        return *candidate;
    }
    show_into(search, candidate, search->shown.symbols);
    return (solution){search->shown.symbols, candidate->length};
}

bool search_is_feasible(hmmeda_optimizer *search, const solution *candidate) {
    const search_settings *settings = &search->settings;
    if (settings->feasible == NULL) {
        return true;
    }
    solution shown = search_show(search, candidate);
    return settings->feasible(shown.symbols, (size_t)shown.length, settings->feasible_user);
}

static bool reserve_outbox(outbox *out, size_t count, size_t stride) {
    if (count <= out->capacity) {
        return true;
    }
    size_t capacities[] = {out->capacity, out->capacity, out->capacity};
    if (!array_reserve(&out->symbols, &capacities[0], count, stride * sizeof *out->symbols) ||
        !array_reserve(&out->lengths, &capacities[1], count, sizeof *out->lengths) ||
        !array_reserve(&out->ids, &capacities[2], count, sizeof *out->ids)) {
        return false;
    }
    out->capacity = capacities[0];
    return true;
}

hmmeda_status search_hand_out(hmmeda_optimizer *search, size_t count, hmmeda_batch *batch,
                              hmmeda_error *error) {
    const ledger *book = &search->state.book;
    outbox *out = &search->out;
    if (!reserve_outbox(out, count, book->stride)) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        const id_entry *entry = &book->issued[book->issued_count - count + i];
        solution candidate = ledger_solution(book, entry->slot);
        int32_t *row = out->symbols + i * book->stride;
        show_into(search, &candidate, row);
        /* Callers may copy whole rows. */
        for (size_t unused = (size_t)candidate.length; unused < book->stride; unused++) {
            row[unused] = -1;
        }
        out->lengths[i] = candidate.length;
        out->ids[i] = entry->id;
    }
    *batch = (hmmeda_batch){count, book->stride, out->symbols, out->lengths, out->ids};
    return HMMEDA_OK;
}

hmmeda_status hmmeda_optimizer_pending(hmmeda_optimizer *optimizer, hmmeda_batch *batch,
                                       hmmeda_error *error) {
    *batch = (hmmeda_batch){0};

    ledger_sweep(&optimizer->state.book, true);
    return search_hand_out(optimizer, optimizer->state.book.pending, batch, error);
}

static hmmeda_status identify_one(hmmeda_optimizer *search, key_table *table,
                                  const hmmeda_batch *solutions, size_t index, uint64_t *id,
                                  hmmeda_error *error) {
    solution given = {(int32_t *)solutions->symbols + index * solutions->stride,
                      solutions->lengths[index]};
    hmmeda_error cause;
    hmmeda_status status =
        hmmeda_space_check(search->space, given.symbols, (size_t)given.length, &cause);
    if (status != HMMEDA_OK) {
        return FAIL(error, status, "solution %zu of %zu: %s", index + 1, solutions->count,
                    cause.message);
    }
    *id = key_table_take(table, key_canonical(search->keys, &given));
    if (*id == KEY_ABSENT) {
        return FAIL(
            error, HMMEDA_ERROR_ARGUMENT,
            "solution %zu of %zu is not pending: it was never asked for, or is already told",
            index + 1, solutions->count);
    }
    return HMMEDA_OK;
}

hmmeda_status hmmeda_optimizer_identify(hmmeda_optimizer *optimizer, const hmmeda_batch *solutions,
                                        uint64_t *ids, hmmeda_error *error) {
    ledger *book = &optimizer->state.book;
    ledger_sweep(book, true);
    key_table table;
    if (!key_table_create(&table, book->pending)) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < book->pending; i++) {
        key_table_add(&table, book->slots[book->issued[i].slot].key, book->issued[i].id);
    }
    key_table_sort(&table);
    hmmeda_status status = HMMEDA_OK;
    for (size_t i = 0; status == HMMEDA_OK && i < solutions->count; i++) {
        status = identify_one(optimizer, &table, solutions, i, &ids[i], error);
    }
    key_table_free(&table);
    return status;
}
