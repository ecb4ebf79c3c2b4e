/* Diagonals: eight rows read eight adjacent elements of x, with no index per entry. */
#define WIDE
#include "encoding/kernel/kernel.h"

/* x is read along the last diagonal first, and y is written for the first time. */
INLINE void prefetch_vectors(const scalar *x, const scalar *y, const sprat_fetching fetching) {
    if (fetching == SPRAT_FAR) {
        prefetch_far_vec(x, 0);
        prefetch_far_vec(y, 0);
    } else if (fetching == SPRAT_NEAR) {
        UNROLL
        for (size_t line = 0; line < sizeof(vec); line += LINE) {
            prefetch(x, PREFETCH_BYTES / 2 + line);
            prefetch(y, PREFETCH_BYTES / 2 + line);
        }
    }
}

INLINE vec load_lanes(const scalar *x, unsigned mask, const bool masked) {
    return masked ? vec_load_masked(x, mask) : vec_load(x);
}

/* `together` slices from slot k on. Mirrored, a diagonal right of the main one is also added where
 * it reads x. */
INLINE void varying_slices(vec *sum, const sprat_diagonal *diagonal, size_t count, slots v,
                           size_t k, const scalar *x, scalar *y, const int together,
                           const bool masked, const bool mirrored, const sprat_codec codec) {
    x = settled(x);
    for (size_t d = 0; d < count; d++) {
        const int64_t offset = diagonal[d].offset;
        const unsigned mask = diagonal[d].mask;
        prefetch_slots(v, k + d * together * LANES, together * LANES, codec);
        UNROLL
        for (int t = 0; t < together; t++) {
            const vec value = load_slots(v, k + (t * count + d) * LANES, codec);
            const int64_t at = offset + t * LANES;
            sum[t] = vec_fma(value, load_lanes(x + at, mask, masked), sum[t]);
            if (mirrored && offset)
                vec_store(y + at,
                          vec_fma(vec_images(value, v.conjugated),
                                  load_lanes(x + t * LANES, mask, masked), vec_load(y + at)));
        }
    }
}

INLINE bool needs_masks(const sprat_diagonal *diagonal, size_t count) {
    unsigned all = ALL_LANES;
    for (size_t d = 0; d < count; d++)
        all &= diagonal[d].mask;
    return all != ALL_LANES || !count;
}

INLINE void varying(const sprat_strip *s, const scalar *x, scalar *y, bool add, const bool mirrored,
                    const sprat_fetching fetching, const sprat_codec codec) {
    const sprat_stretch *stretch = sprat_shape(s), *end = stretch + s->groups;
    const sprat_diagonal *patterns = sprat_section(s, s->index_at);
    const slots v = slots_of(s, fetching);
    const int32_t rows = s->rows;
    int32_t i = 0;
    for (size_t k = 0; stretch < end; stretch++) {
        const sprat_diagonal *diagonal = patterns + stretch->first_diagonal;
        const size_t count = stretch->diagonals;
        const int32_t lead = count ? diagonal[count - 1].offset : 0;
        int n = stretch->slices;
        const bool pairs = n >= 2 && REGS <= 4 && !needs_masks(diagonal, count);
        for (; pairs && n >= 2; n -= 2, i += 2 * LANES, k += 2 * count * LANES) {
            vec sum[2] = {vec_zero(), vec_zero()};
            varying_slices(sum, diagonal, count, v, k, x + i, y + i, 2, false, mirrored, codec);
            UNROLL
            for (int t = 0; t < 2; t++) {
                scalar *to = y + i + t * LANES;
                prefetch_vectors(x + i + t * LANES + lead, to, fetching);
                vec_store(to, add ? vec_add(vec_load(to), sum[t]) : sum[t]);
            }
        }
        for (; n > 0; n--, i += LANES, k += count * LANES) {
            vec sum = vec_zero();
            prefetch_vectors(x + i + lead, y + i, fetching);
            varying_slices(&sum, diagonal, count, v, k, x + i, y + i, 1, true, mirrored, codec);
            put_masked(y + i, first_lanes(rows - i), sum, add);
        }
    }
}

/* `together` slices share each diagonal's offset, mask and value. */
INLINE void uniform_slices(const sprat_diagonal *diagonal, const scalar *value, size_t count,
                           const scalar *x, scalar *y, int32_t rows, bool add,
                           const sprat_fetching fetching, const int together) {
    vec sum[4];
    const int32_t lead = count ? diagonal[count - 1].offset : 0;
    UNROLL
    for (int t = 0; t < together; t++) {
        sum[t] = vec_zero();
        prefetch_vectors(x + t * LANES + lead, y + t * LANES, fetching);
    }
    for (size_t d = 0; d < count; d++) {
        const vec factor = vec_splat(value + d);
        const scalar *operand = settled(x + diagonal[d].offset);
        const unsigned mask = diagonal[d].mask;
        UNROLL
        for (int t = 0; t < together; t++)
            sum[t] = vec_fma(factor, vec_load_masked(operand + t * LANES, mask), sum[t]);
    }
    UNROLL
    for (int t = 0; t < together; t++)
        put_masked(y + t * LANES, first_lanes(rows - t * LANES), sum[t], add);
}

INLINE void uniform(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                    const sprat_fetching fetching) {
    const sprat_stretch *stretch = sprat_shape(s), *end = stretch + s->groups;
    const sprat_diagonal *patterns = sprat_section(s, s->index_at);
    const scalar *values = sprat_section(s, s->values_at);
    const int32_t rows = s->rows;
    for (int32_t i = 0; stretch < end; stretch++) {
        const sprat_diagonal *diagonal = patterns + stretch->first_diagonal;
        const scalar *value = values + stretch->first_diagonal;
        const size_t count = stretch->diagonals;
        int n = stretch->slices;
        for (; REGS <= 2 && n >= 4; n -= 4, i += 4 * LANES)
            uniform_slices(diagonal, value, count, x + i, y + i, rows - i, add, fetching, 4);
        for (; n >= 2; n -= 2, i += 2 * LANES)
            uniform_slices(diagonal, value, count, x + i, y + i, rows - i, add, fetching, 2);
        for (; n; n--, i += LANES)
            uniform_slices(diagonal, value, count, x + i, y + i, rows - i, add, fetching, 1);
    }
}

/* Uniform diagonals read little but x and y, and gain from prefetching those even in L2. */
INLINE void multiply(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                     const sprat_fetching fetching) {
    if (PARTS == 1 && s->variant == SPRAT_DIAGONALS_UNIFORM)
        uniform(s, x, y, add, fetching == SPRAT_FAR ? SPRAT_FAR : SPRAT_NEAR);
    else if (s->flags & SPRAT_MIRRORED)
        WITH_FLOATS(s->codec, varying, s, x, y, true, true, fetching);
    else
        WITH_ANY_CODEC(s->codec, varying, s, x, y, add, false, fetching);
}

DEFINE_KERNELS(multiply)

sprat_many_kernel NAMED(diagonals_many);

const sprat_encoding_kernels NAMED(diagonals) = {
    one, SPRAT_IF_HOSTED(NAMED(diagonals_many)), {COPIES}};
