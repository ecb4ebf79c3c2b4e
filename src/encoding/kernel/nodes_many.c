/* Nodes times several row-major vectors. */
#include "encoding/kernel/many.h"

INLINE void several_of_height(const sprat_many *m, const scalar *value, const char *index,
                              int index_bytes, size_t count, int32_t row, const int width,
                              const int h) {
    across sum[LANES];
    UNROLL
    for (int l = 0; l < LANES; l++)
        sum[l] = across_zero();
    for (size_t j = 0; j < count; j++, value += h) {
        const across operand = x_row(m, (int64_t)sprat_index_at(index, j, index_bytes), width);
        prefetch(value, PREFETCH_BYTES);
        EACH_ROW (l, h, LANES)
            sum[l] = across_fma(value + l, operand, sum[l]);
    }
    EACH_ROW (l, h, LANES)
        put_row(m, row + l, sum[l], m->add, width);
}

INLINE void several(const sprat_strip *s, const sprat_many m, const int width) {
    const sprat_node *node = sprat_shape(s), *end = node + s->groups;
    const char *index = sprat_section(s, s->index_at);
    const scalar *value = m.values;
    for (int32_t row = 0; node < end; row += node++->rows) {
        prefetch_rows(&m, row, node->rows, width);
        WITH_COMMON_HEIGHT(node->rows, several_of_height, &m, value, index, s->index_bytes,
                           node->count, row, width);
        index += (size_t)node->count * s->index_bytes;
        value += (size_t)node->count * node->rows;
    }
}

DEFINE_MANY(nodes_many, several)
