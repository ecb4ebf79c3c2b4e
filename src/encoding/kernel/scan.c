/* Segmented scan: several streams with equal shares of the entries, interleaved in one loop. */
#include "encoding/kernel/kernel.h"

#if PARTS == 1

/* `sum` if keep is all ones, zero if it is zero. A product would turn Inf into NaN. */
INLINE real and_bits(real sum, int64_t keep) {
    typedef real pack __attribute__((vector_size(16)));
    typedef int64_t words __attribute__((vector_size(16)));
    return ((pack)((words)(pack){sum} & (words){keep}))[0];
}

/* Exactly one stream meets each row's end and stores the row. A stream that stops inside a row adds
 * what it has after the loop. */
INLINE void scan(const sprat_strip *s, const scalar *x, scalar *y, const bool branches,
                 const int streams) {
    const uint32_t *first_row = sprat_shape(s), *index = sprat_section(s, s->index_at);
    const scalar *value = sprat_section(s, s->values_at);
    const size_t count = s->slots, x_ahead = s->x_ahead;
    scalar sum[LANES], *row[LANES], discarded = 0;
    UNROLL
    for (int t = 0; t < streams; t++) {
        sum[t] = 0;
        row[t] = y + first_row[t];
    }
    for (size_t k = 0; k < count; k += streams) {
        if (x_ahead) {
            UNROLL
            for (int t = 0; t < streams; t++)
                __builtin_prefetch(x + (index[k + t + x_ahead] & ~SPRAT_ROW_END));
        }
        UNROLL
        for (int t = 0; t < streams; t++) {
            const uint32_t entry = index[k + t];
            sum[t] = num_fma(value[k + t], x[entry & ~SPRAT_ROW_END], sum[t]);
            if (!branches) {
                const int64_t goes_on = (int64_t)(entry >> 31) - 1;
                const uintptr_t to = (uintptr_t)row[t], away = (uintptr_t)&discarded;
                *(scalar *)(to ^ ((to ^ away) & (uintptr_t)goes_on)) = sum[t];
                sum[t] = and_bits(sum[t], goes_on);
                row[t] += entry >> 31;
            } else if (entry & SPRAT_ROW_END) {
                *row[t]++ = sum[t];
                sum[t] = 0;
            }
        }
    }
    UNROLL
    for (int t = 0; t < streams; t++)
        if (row[t] < y + s->rows)
            *row[t] += sum[t];
}

INLINE void with_streams(const sprat_strip *s, const scalar *x, scalar *y, const bool branches) {
    if (s->r == 1)
        scan(s, x, y, branches, 1);
    else if (s->r == 2)
        scan(s, x, y, branches, 2);
    else if (s->r == 4)
        scan(s, x, y, branches, 4);
    else
        scan(s, x, y, branches, 8);
}

/* A scan strip comes first in its panel, so it never adds. */
static void one(const sprat_strip *s, const void *x, void *y, bool add) {
    (void)add;
    if (s->variant == SPRAT_SCAN_CLASSIC)
        with_streams(s, x, y, true);
    else
        with_streams(s, x, y, false);
}

const sprat_encoding_kernels NAMED(scan) = {.one = one};
#else
const sprat_encoding_kernels NAMED(scan) = {0};
#endif
