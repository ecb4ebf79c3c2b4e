/* The kernels that mask fill: see sprat_masking_kernels. Each encoding has one loop over its slots,
 * which runs in either direction:
 *
 *     forward      y[row] += value * x[col]
 *     transposed   y[col] += value * x[row]
 *
 * A mirrored strip runs forward, and then transposed for its images. */
#define WIDE
#include "encoding/kernel/kernel.h"

extern const sprat_dense_kernels NAMED(dense);

typedef struct reader {
    slots v;
    const uint8_t *presence; /* NULL: every slot is an entry */
    sprat_codec codec;
    bool mirrored;
    vec probe; /* zero, until an entry meets Inf or NaN in x */
} reader;

/* Which of these lanes of the 8 slots from k on are entries. */
INLINE unsigned entries_at(const reader *r, size_t k, unsigned lanes) {
    return r->presence ? lanes & presence((slots){.bytes = r->presence}, k) : lanes;
}

INLINE vec values_at(const reader *r, size_t k) {
    prefetch_slots(r->v, k, LANES, SPRAT_PLAIN);
    if (r->codec == SPRAT_PLAIN)
        return load_slots(r->v, k, SPRAT_PLAIN);
    return WITH_ANY_CODEC(r->codec, load_slots, r->v, k);
}

/* sum + value * operand, in the lanes of the mask */
INLINE vec add_terms(reader *r, vec value, vec operand, unsigned mask, vec sum,
                     const bool transposed) {
    if (transposed)
        return vec_add(sum, vec_keep(vec_mul(vec_images(value, r->v.conjugated), operand), mask));
    operand = vec_keep(operand, mask);
    EACH_REG (i)
        r->probe.r[i] = reg_fma(operand.r[i], (reg){0}, r->probe.r[i]);
    return vec_fma(vec_keep(value, mask), operand, sum);
}

/* The same for these lanes of the 8 slots from k on. */
INLINE vec add_slots(reader *r, size_t k, unsigned lanes, vec operand, vec sum,
                     const bool transposed) {
    return add_terms(r, values_at(r, k), operand, entries_at(r, k, lanes), sum, transposed);
}

/* One by one, since two lanes may go to the same place. */
INLINE void add_lanes(scalar *y, const size_t at[LANES], vec terms) {
    UNROLL
    for (int l = 0; l < LANES; l++)
        put(y + at[l], vec_lane(terms, l), true);
}

/* ---- rows, borrowed and scan: an entry at a time ---- */

INLINE void add_entry(reader *r, scalar value, size_t row, size_t col, const scalar *x, scalar *y,
                      const bool transposed) {
    if (transposed) {
        y[col] = num_fma(value, x[row], y[col]);
    } else {
        y[row] = num_fma(value, x[col], y[row]);
        r->probe = vec_fma(vec_splat(x + col), vec_zero(), r->probe);
    }
}

/* Entries [k, end) of a row, whose columns count from `base`. */
INLINE void add_row(reader *r, const scalar *value, const void *index, size_t k, size_t end,
                    size_t row, size_t base, const scalar *x, scalar *y, const bool transposed,
                    const int index_bytes) {
    const scalar own = transposed ? x[row] : ZERO;
    const scalar *from = transposed ? &own : (const scalar *)((uintptr_t)x - base * sizeof *x);
    scalar *to = transposed ? settled((scalar *)((uintptr_t)y - base * sizeof *y)) : y;
    for (; k < end; k++) {
        const size_t col = index_bytes == 8 ? (size_t)sprat_loan_index(index, k, 8)
                                            : sprat_index_at(index, k, index_bytes);
        add_entry(r, value[k], transposed ? 0 : row, col, from, to, transposed);
    }
}

INLINE void rows(reader *r, const sprat_strip *s, const scalar *x, scalar *y, const bool transposed,
                 const int index_bytes) {
    const uint16_t *length = sprat_shape(s);
    const void *index = sprat_section(s, s->index_at);
    const scalar *value = (const scalar *)r->v.bytes;
    for (size_t i = 0, k = 0, count = (size_t)s->rows; i < count; k += length[i++]) {
        prefetch(value + k, PREFETCH_BYTES);
        add_row(r, value, index, k, k + length[i], i, 0, x, y, transposed, index_bytes);
    }
}

INLINE void borrowed(reader *r, const sprat_strip *s, const scalar *x, scalar *y,
                     const bool transposed, const int index_bytes) {
    const sprat_loan a = *(const sprat_loan *)sprat_shape(s);
    const size_t count = (size_t)s->rows, last = s->slots;
    for (size_t i = 0, k = 0, end = 0; i < count; i++, k = end) {
        end = i + 1 < count
                  ? (size_t)(sprat_loan_index(a.row_ptr, (int64_t)i + 1, index_bytes) - a.first)
                  : last;
        prefetch(a.values, k * sizeof(scalar) + PREFETCH_BYTES);
        add_row(r, a.values, a.col_ind, k, end, i, (size_t)a.base, x, y, transposed, index_bytes);
    }
}

INLINE void scan(reader *r, const sprat_strip *s, const scalar *x, scalar *y,
                 const bool transposed) {
    const uint32_t *first_row = sprat_shape(s), *index = sprat_section(s, s->index_at);
    const scalar *value = (const scalar *)r->v.bytes;
    const size_t streams = s->r, count = s->slots, end_row = (size_t)s->rows;
    for (size_t t = 0; t < streams; t++)
        for (size_t k = t, i = first_row[t]; k < count && i < end_row; k += streams) {
            if (entries_at(r, k, 1))
                add_entry(r, value[k], i, index[k] & ~SPRAT_ROW_END, x, y, transposed);
            i += index[k] >> 31;
        }
}

/* ---- slices ---- */

/* The row of each lane of slice g; returns the next slice's place in the order. A lane without a
 * row holds only fill, and is given row 0. */
INLINE const uint16_t *lane_rows(size_t row[LANES], const sprat_strip *s, size_t g, bool along,
                                 const uint16_t *order) {
    UNROLL
    for (int l = 0; l < LANES; l++) {
        const size_t i = s->variant == SPRAT_SLICES_IN_ORDER ? g * LANES + l : order[along ? 0 : l];
        row[l] = i < (size_t)s->rows ? i : 0;
    }
    return s->variant == SPRAT_SLICES_IN_ORDER ? order : order + (along ? 1 : LANES);
}

INLINE void slices(reader *r, const sprat_strip *s, const scalar *x, scalar *y,
                   const bool transposed, const int index_bytes) {
    const uint16_t *steps = sprat_shape(s), *order = sprat_section(s, s->order_at);
    const void *index = sprat_section(s, s->index_at);
    for (size_t g = 0, j = 0, k = 0, count = s->groups; g < count; g++) {
        size_t row[LANES], col[LANES];
        order = lane_rows(row, s, g, steps[g] & SPRAT_ALONG, order);
        const vec own = transposed || r->mirrored ? vec_gather(x, row) : vec_zero();
        vec sum = vec_zero();
        if (r->mirrored && !transposed)
            sum = add_slots(r, k, ALL_LANES, own, sum, false);
        k += r->mirrored ? LANES : 0;
        for (int left = steps[g] & ~SPRAT_ALONG; left; left--, j += LANES, k += LANES) {
            load_indices(col, index, j, index_bytes);
            if (transposed)
                add_lanes(y, col, add_slots(r, k, ALL_LANES, own, vec_zero(), true));
            else
                sum = add_slots(r, k, ALL_LANES, vec_gather(x, col), sum, false);
        }
        if (!transposed)
            add_lanes(y, row, sum);
    }
}

/* ---- diagonals ---- */

/* A few slices take one diagonal at a time, so that no load of y overlaps the store before it. */
INLINE void diagonals(reader *r, const sprat_strip *s, const scalar *x, scalar *y,
                      const bool transposed) {
    enum { TOGETHER = 8 };
    const sprat_stretch *stretch = sprat_shape(s), *end = stretch + s->groups;
    const sprat_diagonal *patterns = sprat_section(s, s->index_at);
    const bool uniform = s->variant == SPRAT_DIAGONALS_UNIFORM;
    int64_t row = 0;
    for (size_t k = 0; stretch < end; stretch++) {
        const size_t first = stretch->first_diagonal, count = stretch->diagonals;
        for (size_t left = stretch->slices, together = 0; left; left -= together) {
            together = left < TOGETHER ? left : TOGETHER;
            for (size_t d = 0; d < count; d++) {
                const sprat_diagonal diagonal = patterns[first + d];
                if (transposed && r->mirrored && !diagonal.offset)
                    continue;
                const scalar *from = x + (transposed ? row : row + diagonal.offset);
                scalar *to = y + (transposed ? row + diagonal.offset : row);
                for (size_t n = 0; n < together; n++, from += LANES, to += LANES) {
                    const vec operand = vec_load_masked(from, diagonal.mask);
                    const vec terms =
                        uniform ? add_terms(r, vec_splat((const scalar *)r->v.bytes + first + d),
                                            operand, diagonal.mask, vec_zero(), transposed)
                                : add_slots(r, k + (n * count + d) * LANES, diagonal.mask, operand,
                                            vec_zero(), transposed);
                    put_masked(to, diagonal.mask, terms, true);
                }
            }
            row += (int64_t)together * LANES;
            k += together * count * LANES;
        }
    }
}

/* ---- nodes and blocks: a column of a group of rows at a time ---- */

/* Forward, `own` is the rows' sums, and is returned with the column added. Transposed, it is x. */
INLINE vec add_column(reader *r, size_t k, unsigned lanes, size_t col, vec own, const scalar *x,
                      scalar *y, const bool transposed) {
    if (!transposed)
        return add_slots(r, k, lanes, vec_splat(x + col), own, false);
    put(y + col, vec_sum(add_slots(r, k, lanes, own, vec_zero(), true)), true);
    return own;
}

/* Transposed, three columns share their sums across the lanes. */
INLINE void add_three_columns(reader *r, size_t k, size_t height, unsigned lanes,
                              const size_t col[3], vec own, scalar *y) {
    vec terms[3];
    scalar sum[3];
    UNROLL
    for (int t = 0; t < 3; t++)
        terms[t] = add_slots(r, k + t * height, lanes, own, vec_zero(), true);
#ifdef HAS_FOUR_SUMS
    vec_put_sums(sum, terms, false, 3);
#else
    for (int t = 0; t < 3; t++)
        sum[t] = vec_sum(terms[t]);
#endif
    UNROLL
    for (int t = 0; t < 3; t++)
        put(y + col[t], sum[t], true);
}

/* The indices that three columns take, where each index stands for 1 or 3. */
INLINE size_t indices_of_three(size_t width) { return width == 1 ? 3 : 1; }

/* A block is a node with `width` adjacent columns for each index. */
INLINE void nodes_or_blocks(reader *r, const sprat_strip *s, const scalar *x, scalar *y,
                            const bool transposed) {
    const bool blocks = s->encoding == SPRAT_BLOCKS;
    const void *index = sprat_section(s, s->index_at);
    const size_t width = blocks ? s->c : 1;
    const int index_bytes = s->index_bytes;
    int64_t row = 0;
    for (size_t g = 0, j = 0, k = 0, count = s->groups; g < count; g++) {
        const sprat_node node = blocks ? (sprat_node){s->r, ((const uint16_t *)sprat_shape(s))[g]}
                                       : ((const sprat_node *)sprat_shape(s))[g];
        const unsigned lanes = first_lanes(node.rows) & first_lanes(s->rows - row);
        vec own = transposed ? vec_load_masked(x + row, lanes) : vec_zero();
        const size_t end = j + node.count;
        const bool in_threes = ROOMY && transposed && (width == 1 || width == 3);
        for (; in_threes && j + indices_of_three(width) <= end; j += indices_of_three(width)) {
            size_t col[3];
            UNROLL
            for (size_t t = 0; t < 3; t++)
                col[t] = width == 1 ? sprat_index_at(index, j + t, index_bytes)
                                    : sprat_index_at(index, j, index_bytes) + t;
            add_three_columns(r, k, node.rows, lanes, col, own, y);
            k += 3 * (size_t)node.rows;
        }
        for (; j < end; j++) {
            const size_t first = sprat_index_at(index, j, index_bytes);
            for (size_t col = first; col < first + width; col++, k += node.rows)
                own = add_column(r, k, lanes, col, own, x, y, transposed);
        }
        if (!transposed)
            put_masked(y + row, lanes, own, true);
        row += node.rows;
    }
}

/* ---- runs ---- */

/* Row l of a node, along its runs from slot k on. */
INLINE scalar sum_along_runs(reader *r, const sprat_column_run *run, sprat_node node, size_t k,
                             int l, const scalar *x, int32_t cols) {
    vec sum = vec_zero();
    for (size_t n = 0; n < node.count; k += (size_t)run[n++].width * node.rows) {
        const size_t at = k + (size_t)l * run[n].width;
        const vec value = values_at(r, at);
        sum = add_terms(r, r->v.conjugated && !n ? vec_conj_first(value, l) : value,
                        load_run(x, run + n, cols), entries_at(r, at, run[n].mask), sum, false);
    }
    return vec_sum(sum);
}

/* Where it can, the store takes all lanes, and adds zeros past the run: a mask may be slow. */
INLINE void add_run_transposed(reader *r, sprat_column_run run, size_t rows, size_t k,
                               const scalar *own, scalar *y, int32_t cols) {
    vec sum = add_slots(r, k, run.mask, vec_splat(own), vec_zero(), true);
    for (size_t l = 1; l < rows; l++)
        sum = add_slots(r, k + l * run.width, run.mask, vec_splat(own + l), sum, true);
    put_masked(y + run.first, run.first + LANES <= cols ? ALL_LANES : run.mask, sum, true);
}

INLINE void add_node_transposed(reader *r, const sprat_column_run *run, sprat_node node, size_t k,
                                const scalar *own, scalar *y, int32_t cols) {
    for (size_t n = 0; n < node.count; k += (size_t)run[n++].width * node.rows)
        if (n || !r->mirrored) /* the diagonal block has no images */
            add_run_transposed(r, run[n], node.rows, k, own, y, cols);
}

INLINE void runs(reader *r, const sprat_strip *s, const scalar *x, scalar *y,
                 const bool transposed) {
    const sprat_node *node = sprat_shape(s), *end = node + s->groups;
    const sprat_column_run *run = sprat_section(s, s->index_at);
    for (size_t row = 0, k = 0; node < end; row += node++->rows) {
        if (transposed)
            add_node_transposed(r, run, *node, k, x + row, y, s->cols);
        for (int l = 0; !transposed && l < node->rows; l++)
            put(y + row + l, sum_along_runs(r, run, *node, k, l, x, s->cols), true);
        for (size_t n = 0; n < node->count; n++, run++)
            k += (size_t)run->width * node->rows;
    }
}

/* The usual case, in which the loops need test neither the codec nor the presence bits. */
INLINE void runs_transposed(const sprat_strip *s, const scalar *x, scalar *y,
                            const sprat_codec codec) {
    reader r = {slots_of(s, SPRAT_NEAR), NULL, codec, false, vec_zero()};
    runs(&r, s, x, y, true);
}

/* ---- Any strip ---- */

INLINE reader reader_of(const sprat_strip *s, const scalar *x, const bool transposed) {
    reader r = {slots_of(s, SPRAT_NEAR), NULL, s->codec, s->flags & SPRAT_MIRRORED, vec_zero()};
    /* Transposed, fill meets only the strip's rows of x. If they are finite, it needs no mask. */
    if (s->flags & SPRAT_HAS_FILL && !(transposed && NAMED(dense).finite(x, s->rows)))
        r.presence = sprat_section(s, sprat_presence_at(s, sizeof(scalar)));
    return r;
}

static bool goes_by_entry(const sprat_strip *s) {
    return s->encoding == SPRAT_ROWS || s->encoding == SPRAT_BORROWED || s->encoding == SPRAT_SCAN;
}

INLINE bool by_vec(const sprat_strip *s, const scalar *x, scalar *y, const bool transposed) {
    reader r = reader_of(s, x, transposed);
    if (s->encoding == SPRAT_SLICES && s->index_bytes == 2)
        slices(&r, s, x, y, transposed, 2);
    else if (s->encoding == SPRAT_SLICES && s->index_bytes == 4)
        slices(&r, s, x, y, transposed, 4);
    else if (s->encoding == SPRAT_SLICES)
        slices(&r, s, x, y, transposed, 1);
    else if (s->encoding == SPRAT_DIAGONALS)
        diagonals(&r, s, x, y, transposed);
    else if (s->encoding == SPRAT_RUNS && ROOMY && transposed && !r.presence && !r.mirrored &&
             s->codec <= SPRAT_FLOAT)
        WITH_FLOATS(s->codec, runs_transposed, s, x, y);
    else if (s->encoding == SPRAT_RUNS)
        runs(&r, s, x, y, transposed);
    else
        nodes_or_blocks(&r, s, x, y, transposed);
    return !num_equal(vec_sum(r.probe), ZERO);
}

INLINE bool by_entry(const sprat_strip *s, const scalar *x, scalar *y, const bool transposed) {
    reader r = reader_of(s, x, transposed);
    if (s->encoding == SPRAT_SCAN)
        scan(&r, s, x, y, transposed);
    else if (s->encoding == SPRAT_ROWS && s->index_bytes == 2)
        rows(&r, s, x, y, transposed, 2);
    else if (s->encoding == SPRAT_ROWS)
        rows(&r, s, x, y, transposed, 4);
    else if (s->index_bytes == 4)
        borrowed(&r, s, x, y, transposed, 4);
    else
        borrowed(&r, s, x, y, transposed, 8);
    return !num_equal(vec_sum(r.probe), ZERO);
}

/* In one function with the others, these short loops would lose their registers. */
__attribute__((noinline)) static void transposed_by_entry(const sprat_strip *s, const void *x,
                                                          void *y) {
    by_entry(s, x, y, true);
}

__attribute__((noinline)) static void transposed(const sprat_strip *s, const void *x, void *y) {
    if (goes_by_entry(s))
        transposed_by_entry(s, x, y);
    else
        by_vec(s, x, y, true);
}

static bool forward(const sprat_strip *s, const void *x, void *y) {
    if (s->flags & SPRAT_MIRRORED)
        transposed(s, x, y);
    return goes_by_entry(s) ? by_entry(s, x, y, false) : by_vec(s, x, y, false);
}

const sprat_masking_kernels NAMED(masking) = {forward, transposed};
