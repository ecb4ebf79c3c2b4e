/* Looking into checked rows. */
#ifndef SPRAT_SOLVE_ENTRIES_H
#define SPRAT_SOLVE_ENTRIES_H

#include "base/loop.h"
#include "base/rows.h"
#include "solve/number.h"

static inline int64_t sprat_entries_of(const sprat_rows *a) { return a->ptr[a->rows]; }

/* The position of entry (i, j), or -1. The halving compiles without a branch. */
static inline int64_t sprat_entry_at(const sprat_rows *a, int64_t i, int64_t j) {
    int64_t k = a->ptr[i], count = a->ptr[i + 1] - k;
    for (; count > 1; count -= count / 2)
        k += a->col[k + count / 2] <= j ? count / 2 : 0;
    return count && a->col[k] == j ? k : -1;
}

/* A(i, j) */
static inline sprat_number sprat_value_at(const sprat_rows *a, int64_t i, int64_t j) {
    const int64_t k = sprat_entry_at(a, i, j);
    return k < 0 ? 0 : sprat_number_at(a->scalar, a->val, k);
}

/* Fibonacci hashing: the result over 2^32 is a fraction that jumps about as n counts up. */
static inline uint32_t sprat_scrambled(int64_t n) { return (uint32_t)n * 2654435761U; }

/* A sample has one row from each of `count` equal runs, which are no more than the rows. The place
 * within a run is scrambled, so that the sample does not follow the lines of a grid. */
static inline int64_t sprat_sampled_row(int64_t rows, int64_t n, int64_t count) {
    const int64_t first = n * rows / count, end = (n + 1) * rows / count;
    return first + (int64_t)(sprat_scrambled(n) * (uint64_t)(end - first) >> 32);
}

/* Calls body(data, begin, end) for runs of rows, on as many threads as their entries pay for. */
static inline void sprat_loop_over_rows(const sprat_host *host, const sprat_rows *a,
                                        void (*body)(void *data, int64_t begin, int64_t end),
                                        void *data) {
    const int32_t shares = sprat_shares_for(host, sprat_entries_of(a) + a->rows);
    sprat_loop_in_shares(host, shares, a->rows, body, data);
}

#endif
