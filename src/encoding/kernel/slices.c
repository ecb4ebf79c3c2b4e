/* Sliced ELLPACK: a row in each lane, so there is one loop end for eight rows. */
#include "encoding/kernel/kernel.h"

/* The next step's indices and slots. */
typedef struct cursor {
    const char *index;
    slots v;
} cursor;

INLINE void next_columns(size_t column[LANES], cursor *at, const int index_bytes) {
    load_indices(column, at->index, 0, index_bytes);
    prefetch_indices(at->v, at->index, 0, index_bytes);
    at->index = settled(at->index + LANES * index_bytes);
}

/* A constant's slots are one byte of presence bits. */
INLINE vec next_slots(cursor *at, const sprat_codec codec) {
    const size_t size = sprat_slot_bytes(codec, sizeof(scalar));
    const vec value = load_slots(at->v, 0, codec);
    prefetch_slots(at->v, 0, LANES, codec);
    at->v.bytes = settled(at->v.bytes + (size ? size * LANES : 1));
    return value;
}

/* x at the next step's columns. */
INLINE vec next_operands(cursor *at, const scalar *x, const int index_bytes) {
#ifdef HAS_GATHER_INSTRUCTION
    if (at->v.fetching == SPRAT_GATHERING) {
        vec operand;
        gather_by_instruction(operand.r, x, at->index, index_bytes);
        at->index += LANES * index_bytes;
        return operand;
    }
#endif
    size_t column[LANES];
    next_columns(column, at, index_bytes);
    return vec_gather(x, column);
}

#ifdef HAS_GATHER_PAIRS
INLINE vec next_tight_operands(cursor *at, const scalar *x) {
#ifdef HAS_GATHER_TIGHT
    vec operand;
    gather_tight(operand.r, x, at->index);
    prefetch_indices(at->v, at->index, 0, 2);
    at->index += LANES * 2;
    return operand;
#else
    return next_operands(at, x, 2);
#endif
}

INLINE vec add_tight_steps(vec sum, cursor *at, size_t steps, const scalar *x,
                           const sprat_codec codec) {
    for (const char *end = at->index + steps * LANES * 2; at->index != end;) {
        const vec operand = next_tight_operands(at, x);
        sum = vec_fma(next_slots(at, codec), operand, sum);
    }
    return sum;
}

/* The two steps of a pair are added up apart, so that the sum waits for one addition. */
INLINE vec add_pairs(vec sum, cursor *at, size_t pairs, const scalar *x, const sprat_codec codec) {
    for (const char *end = at->index + pairs * LANES * 4; at->index != end;) {
        size_t column[LANES];
        vec left, right;
        next_columns(column, at, 2);
        at->index += LANES * 2;
        EACH_REG (i)
            reg_gather_pairs(left.r + i, right.r + i, x, column + i * REG_LANES);
        left = vec_mul(next_slots(at, codec), left);
        sum = vec_add(sum, vec_fma(next_slots(at, codec), right, left));
    }
    return sum;
}
#endif

/* `shortcuts` is NULL, as a constant, for a strip without. */
INLINE vec slice(cursor *at, size_t steps, const sprat_shortcuts *shortcuts, const scalar *x,
                 const int index_bytes, const sprat_codec codec) {
    const char *end = at->index + steps * LANES * index_bytes;
    vec sum = vec_zero();
#ifdef HAS_GATHER_PAIRS
    if (shortcuts) {
        sum = add_tight_steps(sum, at, shortcuts->tight, x, codec);
        sum = add_pairs(sum, at, shortcuts->pairs, x, codec);
    }
#else
    (void)shortcuts;
#endif
    while (at->index != end) {
        const vec operand = next_operands(at, x, index_bytes);
        sum = vec_fma(next_slots(at, codec), operand, sum);
    }
    return sum;
}

/* `settled` keeps GCC from working out all eight addresses first, and spilling them. */
INLINE void scatter(scalar *y, const uint16_t *row, vec sum, bool add,
                    const sprat_fetching fetching) {
    if (row[LANES - 1] == SPRAT_NO_ROW) {
        scalar lanes[LANES];
        vec_store(lanes, sum);
        for (int l = 0; row[l] != SPRAT_NO_ROW; l++)
            put(y + row[l], lanes[l], add);
    } else if (add) {
        row = settled(row);
        UNROLL
        for (int l = 0; l < LANES; l++)
            put(y + row[l], vec_lane(sum, l), true);
    } else if (fetching == SPRAT_GATHERING) {
#ifdef HAS_GATHER_INSTRUCTION
        scatter_by_instruction(y, row, sum.r);
#endif
    } else {
        UNROLL
        for (int l = 0; l < LANES; l++)
            y[row[l]] = vec_lane(sum, l);
    }
}

/* Near the diagonal, each slice reaches a few new elements of x at one end of the strip's window:
 * its last if the strip before it ran last, else its first. */
INLINE void prefetch_ends(const sprat_strip *s, const scalar *x, size_t slice) {
    prefetch_far_vec(x, slice * LANES);
    prefetch_far_vec(x, slice * LANES + (size_t)(s->cols - s->rows));
}

INLINE void slices(const sprat_strip *s, const scalar *x, scalar *y, bool add, bool in_order,
                   const sprat_fetching fetching, const bool has_shortcuts, const int index_bytes,
                   const sprat_codec codec) {
    const sprat_shortcuts *shortcuts = sprat_shortcuts_of(s);
    const uint16_t *steps = sprat_shape(s), *last = steps + s->groups;
    const uint16_t *row = sprat_section(s, s->order_at);
    const scalar *y_end = y + s->rows;
    cursor at = {sprat_section(s, s->index_at), slots_of(s, fetching)};
    for (size_t n = 0; steps < last; steps++, n++) {
        if (fetching == SPRAT_FAR) {
            prefetch_ends(s, x, n);
            prefetch_far_vec(y, in_order ? 0 : n * LANES);
        }
        const vec sum = slice(&at, *steps & ~SPRAT_ALONG, has_shortcuts ? shortcuts++ : NULL, x,
                              index_bytes, codec);
        if (in_order) {
            put_masked(y, first_lanes(y_end - y), sum, add);
            y += LANES;
        } else if (*steps & SPRAT_ALONG) {
            put(y + *row++, vec_sum(sum), add);
        } else {
            scatter(y, row, sum, add, fetching);
            row += LANES;
        }
    }
}

INLINE void general(const sprat_strip *s, const scalar *x, scalar *y, bool add, bool in_order,
                    const sprat_fetching fetching, sprat_codec codec) {
    if (s->index_bytes == 2)
        WITH_ANY_CODEC(codec, slices, s, x, y, add, in_order, fetching, false, 2);
    else if (s->index_bytes == 4)
        WITH_ANY_CODEC(codec, slices, s, x, y, add, in_order, fetching, false, 4);
    else
        WITH_FLOATS(codec, slices, s, x, y, add, in_order, fetching, false, 1);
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
INLINE void mirrored(const sprat_strip *s, const scalar *x, scalar *y,
                     const sprat_fetching fetching, const sprat_codec codec) {
    const uint16_t *steps = sprat_shape(s), *last = steps + s->groups;
    const uint16_t *row = sprat_section(s, s->order_at);
    cursor at = {sprat_section(s, s->index_at), slots_of(s, fetching)};
    for (size_t n = 0; steps < last; steps++, row += LANES, n++) {
        if (fetching == SPRAT_FAR)
            prefetch_ends(s, x, n);
        const vec own_x = x_of_rows(x, row);
        vec sum = vec_mul(next_slots(&at, codec), own_x);
        for (const char *end = at.index + (size_t)*steps * LANES * 2; at.index != end;) {
            size_t column[LANES];
            next_columns(column, &at, 2);
            const vec value = next_slots(&at, codec);
            const vec image = vec_mul(vec_images(value, at.v.conjugated), own_x);
            sum = vec_fma(value, vec_gather(x, column), sum);
            UNROLL
            for (int l = 0; l < LANES; l++)
                put(y + column[l], vec_lane(image, l), true);
        }
        scatter(y, settled(row), sum, true, fetching);
    }
}

INLINE void multiply(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                     const sprat_fetching fetching) {
    const bool in_order = s->variant == SPRAT_SLICES_IN_ORDER;
    /* Read before the memset, so that the far copy still knows that its values are not coded. */
    const sprat_codec codec = s->codec;
    if (s->variant == SPRAT_SLICES_SOME_ROWS && !add)
        __builtin_memset(y, 0, (size_t)s->rows * sizeof(scalar));
    if (s->flags & SPRAT_MIRRORED)
        WITH_FLOATS(codec, mirrored, s, x, y, fetching);
#ifdef HAS_GATHER_PAIRS
    else if (s->r && s->index_bytes == 2 && !add)
        WITH_ANY_CODEC(codec, slices, s, x, y, false, in_order, fetching, true, 2);
#endif
    else if (ROOMY && !add && !in_order)
        general(s, x, y, false, false, fetching, codec);
    else
        general(s, x, y, add, in_order, fetching, codec);
}

DEFINE_KERNELS(multiply)
#ifdef HAS_GATHER_INSTRUCTION
DEFINE_COPY(gathering, multiply, SPRAT_GATHERING, !(s->flags & SPRAT_MIRRORED))
#else
DEFINE_COPY(gathering, multiply, SPRAT_GATHERING, false)
#endif

sprat_many_kernel NAMED(slices_many);

const sprat_encoding_kernels NAMED(slices) = {
    one,
    SPRAT_IF_HOSTED(NAMED(slices_many)),
    {COPIES, [SPRAT_GATHERING] = SPRAT_IF_HOSTED(gathering)}};
