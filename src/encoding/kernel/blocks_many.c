/* Blocks times several row-major vectors. */
#include "encoding/kernel/many.h"

#if PARTS == 1
INLINE void several_of_height(const sprat_strip *s, const sprat_many m, const int width,
                              const int r) {
    const uint16_t *count = sprat_shape(s);
    const void *index = sprat_section(s, s->index_at);
    const scalar *value = m.values;
    const int index_bytes = s->index_bytes, c = s->c;
    size_t b = 0;
    for (int32_t i = 0; i < s->rows; i += r) {
        across sum[LANES];
        UNROLL
        for (int l = 0; l < LANES; l++)
            sum[l] = across_zero();
        for (const size_t end = b + *count++; b < end; b++) {
            const int64_t col = (int64_t)sprat_index_at(index, b, index_bytes);
            for (int j = 0; j < c; j++, value += r) {
                const across operand = x_row(&m, col + j, width);
                prefetch(value, PREFETCH_BYTES);
                EACH_ROW (l, r, LANES)
                    sum[l] = across_fma(value + l, operand, sum[l]);
            }
        }
        prefetch_rows(&m, i, r, width);
        EACH_ROW (l, r, LANES)
            if (i + l < s->rows)
                put_row(&m, i + l, sum[l], m.add, width);
    }
}

INLINE void several(const sprat_strip *s, const sprat_many m, const int width) {
    WITH_COMMON_HEIGHT(s->r, several_of_height, s, m, width);
}

DEFINE_MANY(blocks_many, several)
#endif
