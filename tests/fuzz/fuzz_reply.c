/* A child's output gives the same value however the pipe splits it. */
#include <assert.h>
#include <math.h>

#include "run/reply.h"

static double value_of(const char *bytes, size_t size, size_t piece, const regex_t *pattern) {
    static reply output;
    reply_begin(&output, pattern);
    for (size_t at = 0; at < size; at += piece) {
        reply_add(&output, bytes + at, size - at < piece ? size - at : piece);
    }
    hmmeda_error reason;
    return reply_value(&output, &reason);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static regex_t pattern;
    hmmeda_error error;
    if (pattern.re_nsub == 0) {
        assert(reply_compile("=(-?[\\d.]*)", &pattern, &error) == HMMEDA_OK);
    }
    const regex_t *used = size % 2 == 0 ? &pattern : NULL;
    double whole = value_of((const char *)data, size, size, used);
    double split = value_of((const char *)data, size, 3, used);
    assert(whole == split || (isnan(whole) && isnan(split)));
    return 0;
}
