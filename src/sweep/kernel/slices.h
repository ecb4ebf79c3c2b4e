/* Rows that do not depend on each other, one in each lane: sliced ELLPACK within a level. */
#ifndef SPRAT_SWEEP_KERNEL_SLICES_H
#define SPRAT_SWEEP_KERNEL_SLICES_H

#include "sweep/kernel/group.h"

enum { HALF = LANES / 2 };

INLINE bool has_nan(vec v, const int lanes) {
    const int used = (REGS * lanes + LANES - 1) / LANES;
    reg rest = v.r[used - 1];
    UNROLL
    for (int i = 1; i < used - 1; i++)
        rest += v.r[i]; /* infinities of both signs would only take the slow path */
#if REG_BYTES == 32
    return MM(movemask)(MM(cmp)(v.r[0], rest, _CMP_UNORD_Q));
#else
    const real sum = reg_part_sum(v.r[0] + rest, 0) + reg_part_sum(v.r[0] + rest, PARTS - 1);
    return __builtin_isnan(sum);
#endif
}

#if REG_BYTES == 32
INLINE __m128d settled_half(__m128d half) {
    __asm__("" : "+x"(half));
    return half;
}
#endif

/* Upper halves come out by one shuffle for both of their lanes. */
INLINE void store_lane(scalar *to, vec v, const int lane) {
#if REG_BYTES == 32 && SCALAR_BYTES == 8
    const __m256d whole = (__m256d)v.r[lane / 4];
    const __m128d half =
        lane % 4 < 2 ? _mm256_castpd256_pd128(whole) : _mm256_extractf128_pd(whole, 1);
    *(loose_double *)to = settled_half(half)[lane % 2];
#else
    *to = vec_lane(v, lane);
#endif
}

/* Moves both pointers past the slice, which has at least one step. Wide columns mean a large matrix
 * whose reads of x miss the caches, and those misses hide the streams from the processor. */
INLINE vec slice_sum(const char **columns, const char **slots, unsigned steps, const scalar *x,
                     const int index_bytes, const int lanes, const bool narrow) {
    vec sum = vec_zero();
    do {
        size_t places[LANES];
        load_indices(places, *columns, 0, index_bytes);
        for (int l = lanes; l < LANES; l++)
            places[l] = places[0];
        prefetch_stream(*slots, lanes * slot_bytes(narrow));
        if (index_bytes == 4) {
            sprat_prefetch_far(*columns, SPRAT_FAR_BYTES / 2);
            prefetch(*slots, PREFETCH_BYTES / 3);
        }
        sum = vec_fma(load_step(*slots, narrow), vec_gather(x, places), sum);
        sum = lanes == HALF ? vec_lower_half(sum) : sum;
        *slots += lanes * slot_bytes(narrow);
        *columns += (size_t)lanes * index_bytes;
    } while (--steps);
    return sum;
}

/* Lanes past the height repeat the last row with a sum of zero, so its own lane stores last. */
INLINE void add_half(scalar *vector, const uint16_t *rows, vec sum, const int first) {
    size_t places[LANES];
    UNROLL
    for (int l = 0; l < LANES; l++)
        places[l] = rows[first + l % HALF];
    sum = vec_add(sum, vec_gather(vector, places));
    vector = settled(vector);
    UNROLL
    for (int l = HALF - 1; l >= 0; l--)
        store_lane(vector + places[l], sum, first + l);
}

INLINE void add_to_rows(scalar *vector, const uint16_t *rows, vec sum, const int lanes) {
    add_half(vector, rows, sum, 0);
    if (lanes == LANES)
        add_half(vector, rows, sum, HALF);
}

/* `words` moves past the slice. */
INLINE bool run_slice(const cursor *at, const sprat_group *g, const char **words,
                      const char **slots, scalar *out, const int lanes, const bool narrow,
                      const bool keeps) {
    const uint16_t *rows = (const uint16_t *)*words;
    const char *columns = (const char *)(rows + lanes), *next = *slots;
    prefetch(columns, PREFETCH_BYTES / 2);
    if (lanes == LANES)
        prefetch(columns, PREFETCH_BYTES / 2 + LINE);
    const vec sum =
        __builtin_expect(g->form & SPRAT_GROUP_WIDE, false)
            ? slice_sum(&columns, &next, g->steps, at->x, 4, lanes, narrow)
            : slice_sum(&columns, &next, g->steps, settled(at->x + g->base), 2, lanes, narrow);
    if (__builtin_expect(has_nan(sum, lanes), false))
        return false;
    add_to_rows(out, rows, sum, lanes);
    if (keeps)
        add_to_rows(settled(at->kept + g->row), settled(rows), sum, lanes);
    *words = columns;
    *slots = next;
    return true;
}

/* All slices of a segment count their rows from the same one, and their words follow each other. */
INLINE bool slices_of(cursor *at, const bool narrow, const bool keeps) {
    const char *slots = at->slots, *words = (const char *)(at->index + at->group->index);
    scalar *out = settled(at->out + at->group->row);
    for (const sprat_group *g = at->group;; g++) {
        const bool done = g->height > HALF
                              ? run_slice(at, g, &words, &slots, out, LANES, narrow, keeps)
                              : run_slice(at, g, &words, &slots, out, HALF, narrow, keeps);
        if (!done)
            return give_up(at, g, slots, 0);
        if (!goes_on(at, g, slots))
            return true;
    }
}

KERNEL bool run_slices(cursor *at) {
    if (at->kept)
        return is_narrow(at) ? slices_of(at, true, true) : slices_of(at, false, true);
    return is_narrow(at) ? slices_of(at, true, false) : slices_of(at, false, false);
}

#endif
