/* Nodes: the splat kernel of blocks, for any height and any columns. */

#include "encoding/kernel/kernel.h"

/* Three columns at a time, as most meshes have a multiple of three. */
INLINE vec columns(slots v, size_t k, const void *index, size_t j, sprat_node node, const scalar *x,
                   const int tallest, const int index_bytes, const sprat_codec codec) {
    const size_t h = node.rows, end = j + node.count;
    vec sum[3] = {vec_zero(), vec_zero(), vec_zero()};
    for (; j + 3 <= end; j += 3) {
        prefetch_slots(v, k, 3 * tallest, codec);
        prefetch_indices(v, index, j, index_bytes);
        UNROLL
        for (int t = 0; t < 3; t++, k += h)
            sum[t] = vec_fma(load_slots(v, k, codec),
                             vec_splat(x + sprat_index_at(index, j + t, index_bytes)), sum[t]);
    }
    UNROLL
    for (int t = 0; t < 2; t++, k += h)
        if (j + t < end)
            sum[t] = vec_fma(load_slots(v, k, codec),
                             vec_splat(x + sprat_index_at(index, j + t, index_bytes)), sum[t]);
    return vec_add(vec_add(sum[0], sum[1]), sum[2]);
}

INLINE void nodes(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                  const sprat_fetching fetching, const int index_bytes, const sprat_codec codec) {
    const sprat_node *node = sprat_shape(s), *end = node + s->groups;
    const void *index = settled(sprat_section(s, s->index_at));
    const slots v = slots_of(s, fetching);
    for (size_t j = 0, k = 0; node < end; node++) {
        const sprat_node n = *node;
        const vec sum =
            n.rows <= LANES / 2
                ? vec_lower_half(columns(v, k, index, j, n, x, LANES / 2, index_bytes, codec))
                : columns(v, k, index, j, n, x, LANES, index_bytes, codec);
        put_masked(y, first_lanes(n.rows), sum, add);
        y += n.rows;
        j += n.count;
        k += (size_t)n.rows * n.count;
    }
}

INLINE void multiply(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                     const sprat_fetching fetching) {
    if (s->index_bytes == 2)
        WITH_ANY_CODEC(s->codec, nodes, s, x, y, add, fetching, 2);
    else
        WITH_ANY_CODEC(s->codec, nodes, s, x, y, add, fetching, 4);
}

DEFINE_KERNELS(multiply)

sprat_many_kernel NAMED(nodes_many);

const sprat_encoding_kernels NAMED(nodes) = {one, SPRAT_IF_HOSTED(NAMED(nodes_many)), {COPIES}};
