/* CSR times several row-major vectors. */
#include "encoding/kernel/many.h"

/* Four sums hide the latency of a long row. */
INLINE void several(const sprat_strip *s, const sprat_many m, const int width) {
    const uint16_t *length = sprat_shape(s);
    const void *index = sprat_section(s, s->index_at);
    const scalar *value = m.values;
    const int32_t rows = s->rows, index_bytes = s->index_bytes;
    const int chains = rows_together(width) < 4 ? rows_together(width) : 4;
    size_t k = 0;
    for (int32_t i = 0; i < rows; i++) {
        const size_t end = k + length[i];
        across sum[4] = {across_zero(), across_zero(), across_zero(), across_zero()};
        for (; index_bytes == 2 && k + 4 <= end; k += 4) {
            prefetch(value + k, PREFETCH_BYTES);
            UNROLL
            for (int l = 0; l < 4; l++)
                sum[l % chains] =
                    across_fma(value + k + l, x_row(&m, ((const uint16_t *)index)[k + l], width),
                               sum[l % chains]);
        }
        for (; k < end; k++)
            sum[0] = across_fma(value + k,
                                x_row(&m, (int64_t)sprat_index_at(index, k, index_bytes), width),
                                sum[0]);
        UNROLL
        for (int l = 1; l < chains; l++)
            sum[0] = across_add(sum[0], sum[l]);
        put_row(&m, i, sum[0], m.add, width);
    }
}

DEFINE_MANY(rows_many, several)
