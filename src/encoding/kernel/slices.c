/* Sliced ELLPACK: a row in each lane, so there is one loop end for eight rows. */
#include "encoding/kernel/kernel.h"

/* Steps [step, end). */
INLINE vec steps_from(size_t step, size_t end, slots v, const void *index, const scalar *x,
                      const int index_bytes, const sprat_codec codec) {
    vec sum = vec_zero();
    for (; step < end; step++) {
        size_t at[LANES];
        load_indices(at, index, step * LANES, index_bytes);
        prefetch_slots(v, step * LANES, LANES, codec);
        sum = vec_fma(load_slots(v, step * LANES, codec), vec_gather(x, at), sum);
    }
    return sum;
}

INLINE void scatter(scalar *y, const uint16_t *row, vec sum, bool add) {
    if (row[LANES - 1] == SPRAT_NO_ROW) {
        scalar lanes[LANES];
        vec_store(lanes, sum);
        for (int l = 0; row[l] != SPRAT_NO_ROW; l++)
            put(y + row[l], lanes[l], add);
    } else if (add) {
        UNROLL
        for (int l = 0; l < LANES; l++)
            put(y + row[l], vec_lane(sum, l), true);
    } else {
        UNROLL
        for (int l = 0; l < LANES; l++)
            y[row[l]] = vec_lane(sum, l);
    }
}

INLINE void slices(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                   const int index_bytes, const sprat_codec codec) {
    const uint16_t *steps = sprat_shape(s), *last = steps + s->groups;
    const uint16_t *row = sprat_section(s, s->order_at);
    const void *index = settled(sprat_section(s, s->index_at));
    const slots v = slots_of(s);
    const bool in_order = s->variant == SPRAT_SLICES_IN_ORDER;
    const scalar *y_end = y + s->rows;
    for (size_t step = 0; steps < last; steps++) {
        const size_t end = step + (*steps & ~SPRAT_ALONG);
        const vec sum = steps_from(step, end, v, index, x, index_bytes, codec);
        step = end;
        if (in_order) {
            put_masked(y, first_lanes(y_end - y), sum, add);
            y += LANES;
        } else if (*steps & SPRAT_ALONG) {
            put(y + *row++, vec_sum(sum), add);
        } else {
            scatter(y, row, sum, add);
            row += LANES;
        }
    }
}

INLINE vec x_of_rows(const scalar *x, const uint16_t *row) {
    if (row[LANES - 1] == SPRAT_NO_ROW) {
        scalar lanes[LANES];
        for (int l = 0; l < LANES; l++)
            lanes[l] = x[row[l] == SPRAT_NO_ROW ? 0 : row[l]];
        return vec_load(lanes);
    }
    size_t at[LANES];
    load_indices(at, row, 0, 2);
    return vec_gather(x, at);
}

/* The mirror images are added one by one, since two lanes may share a column. */
INLINE void mirrored(const sprat_strip *s, const scalar *x, scalar *y, const sprat_codec codec) {
    const uint16_t *steps = sprat_shape(s), *last = steps + s->groups;
    const uint16_t *row = sprat_section(s, s->order_at), *index = sprat_section(s, s->index_at);
    const slots v = slots_of(s);
    for (size_t k = 0; steps < last; steps++, row += LANES) {
        size_t at[LANES];
        const vec own_x = x_of_rows(x, row);
        prefetch_slots(v, k, LANES, codec);
        vec sum = vec_mul(load_slots(v, k, codec), own_x);
        k += LANES;
        for (const size_t end = k + (size_t)*steps * LANES; k < end; k += LANES, index += LANES) {
            load_indices(at, index, 0, 2);
            prefetch_slots(v, k, LANES, codec);
            const vec value = load_slots(v, k, codec), image = vec_mul(value, own_x);
            sum = vec_fma(value, vec_gather(x, at), sum);
            UNROLL
            for (int l = 0; l < LANES; l++)
                put(y + at[l], vec_lane(image, l), true);
        }
        scatter(y, settled(row), sum, true);
    }
}

static void one(const sprat_strip *s, const void *x, void *y, bool add) {
    if (s->variant == SPRAT_SLICES_SOME_ROWS && !add)
        __builtin_memset(y, 0, (size_t)s->rows * sizeof(scalar));
    if (s->flags & SPRAT_MIRRORED)
        WITH_FLOATS(s->codec, mirrored, s, x, y);
    else if (s->index_bytes == 2)
        WITH_ANY_CODEC(s->codec, slices, s, x, y, add, 2);
    else if (s->index_bytes == 4)
        WITH_ANY_CODEC(s->codec, slices, s, x, y, add, 4);
    else
        WITH_FLOATS(s->codec, slices, s, x, y, add, 1);
}

sprat_many_kernel NAMED(slices_many);

const sprat_encoding_kernels NAMED(slices) = {one, SPRAT_IF_HOSTED(NAMED(slices_many))};
