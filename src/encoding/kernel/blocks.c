/* Register blocks: splat one element of x, multiply-add one column of the block. A column is loaded
 * as a whole vector; the lanes past the block's height compute rubbish that is never stored. */
#include "encoding/kernel/kernel.h"

#if PARTS == 1

/* `count` blocks from block b on. Neighbouring columns go to different sums, to hide latency,
 * unless exchanging the sums would cost more. */
INLINE vec any_blocks(slots v, const void *index, size_t b, size_t count, const scalar *x, size_t r,
                      size_t c, const int index_bytes, const sprat_codec codec) {
    vec sum = vec_zero(), other = vec_zero();
    size_t k = b * r * c;
    for (const size_t end = b + count; b < end; b++) {
        const scalar *operand = x + sprat_index_at(index, b, index_bytes);
        for (size_t j = 0; j < c; j++, k += r) {
            prefetch_slots(v, k, 1, codec);
            const vec next =
                vec_fma(load_slots(v, k, codec), vec_splat(operand + j), LONG_VECS ? sum : other);
            if (!LONG_VECS)
                other = sum;
            sum = next;
        }
    }
    return LONG_VECS ? sum : vec_add(sum, other);
}

/* 3x3, unrolled, with a sum for each column and one idle lane of four. */
INLINE vec blocks_3x3(slots v, const void *index, size_t b, size_t count, const scalar *x,
                      const int index_bytes, const sprat_codec codec) {
    vec first = vec_zero(), second = vec_zero(), third = vec_zero();
    for (const size_t end = b + count; b < end; b++) {
        const scalar *operand = x + sprat_index_at(index, b, index_bytes);
        prefetch_slots(v, 9 * b, 9, codec);
        first = vec_fma(load_slots(v, 9 * b, codec), vec_splat(operand), first);
        second = vec_fma(load_slots(v, 9 * b + 3, codec), vec_splat(operand + 1), second);
        third = vec_fma(load_slots(v, 9 * b + 6, codec), vec_splat(operand + 2), third);
    }
    return vec_add(vec_add(first, second), third);
}

enum { THREE_BY_THREE, LOW, TALL };

INLINE void blocks(const sprat_strip *s, const scalar *x, scalar *y, bool add, const int kind,
                   const sprat_fetching fetching, const int index_bytes, const sprat_codec codec) {
    const uint16_t *count = sprat_shape(s);
    const void *index = settled(sprat_section(s, s->index_at));
    const slots v = slots_of(s, fetching);
    const int32_t rows = s->rows, r = s->r, c = s->c;
    size_t b = 0;
    for (int32_t i = 0; i < rows; i += r, b += *count++) {
        prefetch_indices(v, index, b, index_bytes);
        const vec sum = kind == THREE_BY_THREE
                            ? blocks_3x3(v, index, b, *count, x, index_bytes, codec)
                            : any_blocks(v, index, b, *count, x, r, c, index_bytes, codec);
        put_masked(y + i, first_lanes(rows - i < r ? rows - i : r),
                   kind == TALL ? sum : vec_lower_half(sum), add);
    }
}

INLINE void with_shape(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                       const sprat_fetching fetching, const int index_bytes,
                       const sprat_codec codec) {
    if (s->r == 3 && s->c == 3)
        blocks(s, x, y, add, THREE_BY_THREE, fetching, index_bytes, codec);
    else if (s->r <= LANES / 2)
        blocks(s, x, y, add, LOW, fetching, index_bytes, codec);
    else
        blocks(s, x, y, add, TALL, fetching, index_bytes, codec);
}

INLINE void multiply(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                     const sprat_fetching fetching) {
    if (s->index_bytes == 2)
        WITH_FLOATS(s->codec, with_shape, s, x, y, add, fetching, 2);
    else
        WITH_FLOATS(s->codec, with_shape, s, x, y, add, fetching, 4);
}

DEFINE_KERNELS(multiply)

sprat_many_kernel NAMED(blocks_many);

const sprat_encoding_kernels NAMED(blocks) = {one, SPRAT_IF_HOSTED(NAMED(blocks_many)), {COPIES}};
#else
const sprat_encoding_kernels NAMED(blocks) = {0};
#endif
