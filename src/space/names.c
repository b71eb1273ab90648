#include "space/names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "space/space.h"
#include "support/error.h"
#include "support/random.h"

/* The slot that holds the name, or the empty one where it belongs. */
static int32_t *slot_of(const name_table *table, int32_t start, int32_t end, const char *name) {
    uint64_t hash = mix_bits((uint64_t)start + 1);
    for (const char *letter = name; *letter != '\0'; letter++) {
        hash = (hash ^ (uint8_t)*letter) * 0x100000001b3U;
    }
    for (size_t probe = mix_bits(hash);; probe++) {
        int32_t *slot = &table->slots[probe & table->slot_mask];
        int32_t index = *slot - 1;
        if (index < 0 ||
            (index >= start && index < end && strcmp(table->names[index], name) == 0)) {
            return slot;
        }
    }
}

int32_t name_table_find(const name_table *table, int32_t start, int32_t end, const char *name) {
    int32_t found = *slot_of(table, start, end, name);
    return found == 0 ? -1 : found - 1 - start;
}

static hmmeda_status copy_names(name_table *table, const char *const *names, hmmeda_error *error) {
    size_t bytes = 0;
    for (int32_t index = 0; index < table->count; index++) {
        if (names[index] == NULL) {
            return FAIL(error, HMMEDA_ERROR_ARGUMENT, "a name is NULL");
        }
        bytes += strlen(names[index]) + 1;
    }
    size_t slots = 2;
    while (slots < 2 * (size_t)table->count) {
        slots *= 2;
    }
    char *text = ARENA_ARRAY(&table->memory, bytes, char);
    table->names = ARENA_ARRAY(&table->memory, table->count, const char *);
    table->slots = ARENA_ARRAY(&table->memory, slots, int32_t);
    table->slot_mask = slots - 1;
    if (table->memory.failed) {
        return fail_memory(error);
    }
    for (int32_t index = 0; index < table->count; index++) {
        table->names[index] = text;
        text = stpcpy(text, names[index]) + 1;
    }
    return HMMEDA_OK;
}

static hmmeda_status index_names(name_table *table, const int32_t *starts, hmmeda_error *error) {
    for (int32_t index = 0, start = 0, end = 0; index < table->count; index++) {
        if (index == end) {
            start = end;
            end = starts != NULL ? *++starts : table->count;
        }
        int32_t *slot = slot_of(table, start, end, table->names[index]);
        if (*slot != 0) {
            return FAIL(error, HMMEDA_ERROR_ARGUMENT, "%s is listed twice",
                        phrase_quoted(table->names[index]).text);
        }
        *slot = index + 1;
    }
    return HMMEDA_OK;
}

hmmeda_status name_table_set(name_table *table, const char *const *names, int32_t count,
                             const int32_t *starts, hmmeda_error *error) {
    name_table fresh = {.count = count};
    hmmeda_status status = copy_names(&fresh, names, error);
    if (status == HMMEDA_OK) {
        status = index_names(&fresh, starts, error);
    }
    if (status != HMMEDA_OK) {
        arena_release(&fresh.memory);
        return status;
    }
    arena_release(&table->memory);
    *table = fresh;
    return HMMEDA_OK;
}

static hmmeda_status check_count(const char *const *names, size_t count, int32_t needed,
                                 hmmeda_error *error) {
    if (names == NULL || count != (size_t)needed) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "the space needs %d names, not %zu", needed,
                    names == NULL ? 0 : count);
    }
    return HMMEDA_OK;
}

hmmeda_status hmmeda_space_set_names(hmmeda_space *space, const char *const *names, size_t count,
                                     hmmeda_error *error) {
    const int32_t *starts = space->value_starts;
    int32_t needed = starts != NULL ? starts[space->max_length] : space->symbols;
    hmmeda_status status = check_count(names, count, needed, error);
    return status != HMMEDA_OK ? status
                               : name_table_set(&space->names, names, needed, starts, error);
}

hmmeda_status hmmeda_space_set_position_names(hmmeda_space *space, const char *const *names,
                                              size_t count, hmmeda_error *error) {
    if (space->kind != HMMEDA_CHOICES) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "only choices have named positions");
    }
    hmmeda_status status = check_count(names, count, space->max_length, error);
    return status != HMMEDA_OK
               ? status
               : name_table_set(&space->position_names, names, space->max_length, NULL, error);
}

typedef struct name_range {
    int32_t start;
    int32_t end;
} name_range;

/* Where a position's names lie in the table. Nowhere, if there is no such position. */
static name_range name_span(const hmmeda_space *space, size_t position) {
    if (space->value_starts == NULL) {
        return (name_range){0, space->symbols};
    }
    if (position >= (size_t)space->max_length) {
        return (name_range){0, 0};
    }
    return (name_range){space->value_starts[position], space->value_starts[position + 1]};
}

const char *hmmeda_space_name(const hmmeda_space *space, size_t position, int32_t symbol) {
    name_range span = name_span(space, position);
    bool named = space->names.count > 0 && symbol >= 0 && symbol < span.end - span.start;
    return named ? space->names.names[span.start + symbol] : NULL;
}

const char *hmmeda_space_position_name(const hmmeda_space *space, size_t position) {
    const name_table *table = &space->position_names;
    return position < (size_t)table->count ? table->names[position] : NULL;
}

int32_t hmmeda_space_find(const hmmeda_space *space, size_t position, const char *name) {
    name_range span = name_span(space, position);
    if (space->names.count > 0) {
        return name_table_find(&space->names, span.start, span.end, name);
    }
    char *end = NULL;
    long number = strtol(name, &end, 10);
    bool whole = isdigit((uint8_t)name[0]) && *end == '\0';
    return whole && number < span.end - span.start ? (int32_t)number : -1;
}

phrase phrase_quoted(const char *name) {
    phrase words;
    int shown = (int)strnlen(name, sizeof words.text - sizeof "''...");
    while (shown > 0 && ((uint8_t)name[shown] & 0xc0) == 0x80) {
        shown--; /* never cuts a UTF-8 character */
    }
    snprintf(words.text, sizeof words.text, "'%.*s%s'", shown, name, name[shown] ? "..." : "");
    return words;
}

phrase phrase_symbol(const hmmeda_space *space, int32_t symbol) {
    const char *name = hmmeda_space_name(space, 0, symbol);
    if (name != NULL) {
        return phrase_quoted(name);
    }
    phrase words;
    snprintf(words.text, sizeof words.text, "%s %d",
             space->kind == HMMEDA_SEQUENCE ? "symbol" : "item", symbol);
    return words;
}

phrase phrase_position(size_t position) {
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    size_t number = position + 1;
    bool special = number % 10 < COUNT_OF(endings) && number % 100 / 10 != 1;
    phrase words;
    snprintf(words.text, sizeof words.text, "the %zu%s position", number,
             endings[special ? number % 10 : 0]);
    return words;
}
