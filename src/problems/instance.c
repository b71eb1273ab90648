#include "problems/instance.h"

#include <string.h>

/* A matrix written with decimal commas has as many numbers as two matrices. */
static hmmeda_status refuse_decimal_commas(scanner input, size_t items) {
    scanner_advance(&input);
    scanner row_start = input;
    word row = scanner_rest_of_line(&input);
    if (scanner_count_line(&row_start) == 2 * items &&
        memchr(row.text, ',', (size_t)row.length) != NULL) {
        return SCAN_FAIL(&row_start,
                         "this row has twice %zu numbers: decimals need a point, not a comma",
                         items);
    }
    return HMMEDA_OK;
}

static hmmeda_status read_cells(instance_reading *reading, const char *what, size_t total,
                                matrix *cells) {
    enum { CHUNK = 1024 };
    bool room = matrix_create(cells, total, &reading->scratch);
    for (size_t done = 0; room && done < total; done += CHUNK) {
        double values[CHUNK];
        size_t count = total - done < CHUNK ? total - done : CHUNK;
        hmmeda_status status = scanner_numbers(&reading->input, what, values, count);
        if (status != HMMEDA_OK) {
            return status;
        }
        room = matrix_store(cells, done, values, count, &reading->scratch);
    }
    return room ? HMMEDA_OK : fail_memory(reading->input.error);
}

hmmeda_status instance_read_matrices(instance_reading *reading, size_t count, matrix *cells) {
    scanner *input = &reading->input;
    const char *what = count == 1 ? "the matrix" : "the pair of matrices";
    scanner_skip_prose(input);
    hmmeda_status status = scanner_size(input, "the size", MAX_MATRIX_ITEMS, &reading->items);
    size_t total = count * reading->items * reading->items;
    if (status == HMMEDA_OK) {
        status = scanner_expect(input, what, total);
    }
    if (status == HMMEDA_OK) {
        status = refuse_decimal_commas(*input, reading->items);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    status = read_cells(reading, what, total, cells);
    if (status != HMMEDA_OK) {
        return status;
    }
    digest_add_matrix(&reading->content, cells);
    return scanner_finish(input, what);
}

bool instance_holds_matrices(const instance_outline *outline, size_t count) {
    return !outline->keywords && outline->header_count > 0 &&
           (double)outline->numbers == (double)count * outline->size * outline->size;
}
