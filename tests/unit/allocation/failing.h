/* An allocator that fails on request. The linker sends the library's allocations here. */
#ifndef HMMEDA_TESTS_FAILING_H
#define HMMEDA_TESTS_FAILING_H

#include <stddef.h>

/* Counts allocations anew, and fails the one with this number, from 1; 0 fails none. */
void fail_allocation(size_t number);
size_t allocations_tried(void);
size_t allocations_alive(void);

#endif
