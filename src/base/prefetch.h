/* Fetching a stream from memory ahead of its use. */
#ifndef SPRAT_BASE_PREFETCH_H
#define SPRAT_BASE_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

enum { SPRAT_FAR_BYTES = 8192 };

/* Into L2 only, which can wait for many more lines at once than L1. Prefetches never fault, so the
 * address may lie anywhere. GCC drops calls that it has not inlined, as they seem to do nothing. */
__attribute__((always_inline)) static inline void sprat_prefetch_far(const void *p, size_t ahead) {
    __builtin_prefetch((const void *)((uintptr_t)p + ahead), 0, 2);
}

#endif
