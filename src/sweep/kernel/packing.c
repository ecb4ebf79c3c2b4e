/* Moves values between a half and a segment's slots. One walk over the groups serves both ways. */
#include "sweep/kernel/scalars.h"

enum { LANES = SPRAT_GROUP_LANES };
enum { CANDIDATES = 4 }; /* for a twin: a line of a grid has a first group, a last, and the rest */

typedef enum way { PACKS_SCALARS, PACKS_FLOATS, UNPACKS } way;

typedef struct walk {
    sprat_half h;
    const scalar *reciprocals;
    const uint32_t *index;
    char *slots; /* the group's first */
    bool narrow, fits;
} walk;

/* The slots of the latest groups of diagonals that had no twin. */
typedef struct candidates {
    const char *slots[CANDIDATES];
    size_t bytes[CANDIDATES];
    unsigned count;
} candidates;

INLINE int64_t source_of(const sprat_half *h, int64_t entry) {
    return h->wide_sources ? ((const int64_t *)h->sources)[entry]
                           : ((const uint32_t *)h->sources)[entry];
}

INLINE scalar value_at(const sprat_half *h, int64_t entry) {
    const scalar *values = h->val;
    if (!h->sources)
        return values[entry];
    return h->conjugates ? num_conj(values[source_of(h, entry)]) : values[source_of(h, entry)];
}

/* Whether a float holds it to its full precision: it is zero, or in the range of normal floats. */
INLINE bool fits_float(scalar value) {
    const double wide = real_part(value);
    uint64_t bits = 0;
    memcpy(&bits, &wide, sizeof bits);
    const uint64_t exponent = bits << 1 >> 53, least = 1023 - 126, most = 1023 + 126;
    return (exponent - least <= most - least) | (bits << 1 == 0);
}

/* What move_slot multiplies this row's values by. */
INLINE scalar factor_of(const walk *w, int32_t row, const way how) {
    const scalar r = w->reciprocals[row];
    if (how == UNPACKS)
        return is_zero(r) ? ZERO : quotient(-1, r);
    return negated(r);
}

INLINE void move_slot(walk *w, size_t slot, int64_t entry, scalar factor, const way how) {
    if (how == UNPACKS) {
        ((scalar *)w->h.val)[entry] = num_mul(factor, slot_at(w->slots, slot, w->narrow));
        return;
    }
    const scalar value = num_mul(factor, value_at(&w->h, entry));
    if (how == PACKS_SCALARS)
        ((scalar *)w->slots)[slot] = value;
    else if (__builtin_expect(fits_float(value), true))
        ((float *)w->slots)[slot] = (float)real_part(value);
    else
        w->fits = false;
}

/* Moves the `count` farthest entries of a row, to or from every `stride`-th slot from `slot` on. */
INLINE void move_entries(walk *w, int32_t row, int32_t count, size_t slot, size_t stride,
                         const way how) {
    const scalar factor = factor_of(w, row, how);
    for (int64_t k = sprat_farthest(&w->h, row); count; count--) {
        move_slot(w, slot, k, factor, how);
        slot += stride;
        k += w->h.step;
    }
}

INLINE void advance(walk *w, size_t slots) { w->slots += slots * slot_bytes(w->narrow); }

INLINE void walk_rows(walk *w, const sprat_group *g, const way how) {
    const uint32_t *words = w->index + g->index;
    for (int l = 0; l < g->height; l++) {
        move_entries(w, (int32_t)words[0], (int32_t)words[1], 0, 1, how);
        advance(w, words[1]);
        words += 2 + (size_t)words[1];
    }
}

INLINE void walk_slice(walk *w, const sprat_group *g, const way how) {
    const uint16_t *rows = (const uint16_t *)(w->index + g->index);
    const size_t lanes = sprat_slice_lanes(g->height);
    for (int l = 0; l < g->height; l++) {
        const int32_t row = g->row + rows[l];
        move_entries(w, row, sprat_half_length(&w->h, row), l, lanes, how);
    }
    advance(w, g->steps * lanes);
}

/* The steps that round a node's count up come last, and repeat a column. */
INLINE void walk_node(walk *w, const sprat_group *g, const way how) {
    const sprat_half *h = &w->h;
    const uint32_t *columns = w->index + g->index;
    const size_t outer_slots = (size_t)g->steps * g->height;
    const bool filled = g->form & SPRAT_GROUP_FILLED;
    for (int l = 0; l < g->height; l++) {
        const int32_t row = g->row + l * h->step;
        const int32_t outer =
            filled ? sprat_count_before(h, row, g->row) : sprat_half_length(h, g->row);
        const scalar factor = factor_of(w, row, how);
        const int64_t first = sprat_farthest(h, row);
        if (!filled)
            move_entries(w, row, outer, l, g->height, how);
        else
            for (int64_t done = 0, step = 0; done < outer; done++, step++) {
                const int64_t k = first + done * h->step;
                while (sprat_group_column(g, columns, step) != h->col[k])
                    step++;
                move_slot(w, step * g->height + l, k, factor, how);
            }
        const bool dense = sprat_half_length(h, row) - outer == l;
        for (int64_t done = outer; done < sprat_half_length(h, row); done++) {
            const int64_t k = first + done * h->step;
            const int64_t earlier = dense ? done - outer : (int64_t)(h->col[k] - g->row) * h->step;
            move_slot(w, outer_slots + sprat_inner_slots(l) + earlier, k, factor, how);
        }
    }
    advance(w, outer_slots + sprat_inner_slots(g->height));
}

/* How many slots back the same values lie, or 0. */
static uint32_t find_twin(const char *slots, size_t count, bool narrow, candidates *recent) {
    const size_t bytes = count * slot_bytes(narrow), probe = bytes - LANES / 2 * slot_bytes(narrow);
    for (int i = 0; i < CANDIDATES && bytes; i++)
        if (recent->bytes[i] == bytes && !memcmp(recent->slots[i] + probe, slots + probe, 4) &&
            !memcmp(recent->slots[i], slots, bytes))
            return (uint32_t)((size_t)(slots - recent->slots[i]) / slot_bytes(narrow));
    const unsigned oldest = recent->count++ % CANDIDATES;
    recent->slots[oldest] = slots;
    recent->bytes[oldest] = bytes;
    return 0;
}

/* A link matches no offset, and so lands in the step after the last. */
INLINE void walk_diagonals(walk *w, sprat_group *g, candidates *recent, const way how) {
    const sprat_half *h = &w->h;
    const int32_t *offsets = (const int32_t *)(w->index + g->index);
    const int steps = sprat_steps_with_links(g);
    for (int l = 0; l < g->height; l++) {
        const int32_t row = g->row + l;
        if (sprat_half_length(h, row) == steps) {
            move_entries(w, row, steps, l, LANES, how);
            continue;
        }
        const scalar factor = factor_of(w, row, how);
        int64_t k = sprat_farthest(h, row);
        for (int32_t left = sprat_half_length(h, row), step = 0; left; step++)
            if (step == g->steps || offsets[step] == h->col[k] - row) {
                move_slot(w, (size_t)step * LANES + l, k, factor, how);
                k += h->step;
                left--;
            }
    }
    if (how != UNPACKS)
        g->twin = find_twin(w->slots, (size_t)steps * LANES, w->narrow, recent);
    advance(w, (size_t)steps * LANES);
}

INLINE void prefetch_element(const void *array, size_t size, int64_t k) {
    sprat_prefetch_far(array, (size_t)k * size);
}

INLINE int32_t row_in(const walk *w, const sprat_group *g, int lane) {
    const int encoding = sprat_group_encoding(g);
    if (encoding == SPRAT_BY_SLICES)
        return g->row + ((const uint16_t *)(w->index + g->index))[lane];
    return g->row + (encoding == SPRAT_BY_NODES ? lane * w->h.step : lane);
}

INLINE void prefetch_row_ends(const walk *w, const sprat_group *g) {
    const int runs = sprat_group_encoding(g) == SPRAT_BY_SLICES ? g->height : 1;
    for (int l = 0; l < runs; l++) {
        prefetch_element(w->h.begin, sizeof *w->h.begin, row_in(w, g, l));
        prefetch_element(w->h.end, sizeof *w->h.end, row_in(w, g, l));
        prefetch_element(w->reciprocals, sizeof(scalar), row_in(w, g, l));
    }
}

INLINE void prefetch_entries(const walk *w, const sprat_group *g) {
    const void *array = w->h.sources ? w->h.sources : w->h.val;
    const size_t size = w->h.sources ? sizeof(uint32_t) : sizeof(scalar);
    for (int l = 0; l < g->height; l++) {
        const int64_t first = w->h.begin[row_in(w, g, l)], last = w->h.end[row_in(w, g, l)] - 1;
        for (int k = 0; k < g->steps; k += 64 / sizeof(scalar))
            prefetch_element(array, size, first + k);
        prefetch_element(array, size, last);
        if (g->form & SPRAT_GROUP_FILLED)
            prefetch_element(w->h.col, sizeof *w->h.col, last);
    }
}

INLINE void prefetch_sources(const walk *w, const sprat_group *g) {
    for (int l = 0; l < g->height; l++) {
        const int64_t first = w->h.begin[row_in(w, g, l)], last = w->h.end[row_in(w, g, l)] - 1;
        for (int k = 0; first <= last && k < g->steps; k++)
            prefetch_element(w->h.val, sizeof(scalar),
                             source_of(&w->h, sprat_min(first + k, last)));
    }
}

/* Groups take their rows in no order that the processor could foresee. So the walk fetches what
 * later groups need, in stages of which each finds the addresses for the next. */
INLINE void look_ahead(const walk *w, const sprat_group *g, const sprat_group *end) {
    enum { STAGE = 4 };
    if (end - g <= 2 * (ptrdiff_t)STAGE)
        return;
    const sprat_group *later = g + STAGE, *latest = later + STAGE;
    if (sprat_group_encoding(latest) != SPRAT_BY_ROWS)
        prefetch_row_ends(w, latest);
    if (sprat_group_encoding(later) != SPRAT_BY_ROWS)
        prefetch_entries(w, later);
    if (sprat_group_encoding(g + 1) != SPRAT_BY_ROWS && w->h.sources)
        prefetch_sources(w, g + 1);
}

INLINE void walk_group(walk *w, sprat_group *g, candidates *recent, const way how) {
    switch (sprat_group_encoding(g)) {
    case SPRAT_BY_ROWS:
        walk_rows(w, g, how);
        break;
    case SPRAT_BY_SLICES:
        walk_slice(w, g, how);
        break;
    case SPRAT_BY_NODES:
        walk_node(w, g, how);
        break;
    default:
        walk_diagonals(w, g, recent, how);
    }
}

INLINE bool walk_segment(const sprat_slot_stream *stream, sprat_segment *segment,
                         const sprat_half *h, const void *reciprocals, const way how) {
    walk w = {*h,
              reciprocals,
              segment->index,
              stream->slots,
              how == UNPACKS ? stream->narrow : how == PACKS_FLOATS,
              true};
    candidates recent = {0};
    advance(&w, segment->slot);
    const sprat_group *end = segment->groups + segment->tiles[segment->tile_count].group;
    for (const sprat_sweep_tile *t = segment->tiles; t < segment->tiles + segment->tile_count;
         t++) {
        if (how != UNPACKS)
            memset(w.slots, 0, (t[1].slot - t->slot) * slot_bytes(w.narrow));
        for (sprat_group *g = segment->groups + t->group; g < segment->groups + t[1].group; g++) {
            if (how != UNPACKS)
                look_ahead(&w, g, end);
            walk_group(&w, g, &recent, how);
        }
    }
    return w.fits;
}

static bool pack(const sprat_slot_stream *stream, sprat_segment *segment, const sprat_half *h,
                 const void *reciprocals) {
    return MAY_NARROW && stream->narrow
               ? walk_segment(stream, segment, h, reciprocals, PACKS_FLOATS)
               : walk_segment(stream, segment, h, reciprocals, PACKS_SCALARS);
}

static void unpack(const sprat_slot_stream *stream, sprat_segment *segment, const sprat_half *h,
                   const void *reciprocals) {
    walk_segment(stream, segment, h, reciprocals, UNPACKS);
}

static bool fits_floats(const sprat_segment *segment, const sprat_half *h,
                        const void *reciprocals) {
    bool fits = MAY_NARROW;
    for (int32_t done = 0; fits && done < segment->rows; done++) {
        const int32_t row = segment->lead + done * h->step;
        const scalar r = ((const scalar *)reciprocals)[row];
        for (int64_t k = h->begin[row], end = h->end[row]; k < end; k++)
            fits &= fits_float(num_mul(r, value_at(h, k)));
    }
    return fits;
}

static void conjugate(void *to, const void *from, int64_t count) {
    for (int64_t k = 0; k < count; k++)
        ((scalar *)to)[k] = num_conj(((const scalar *)from)[k]);
}

const sprat_packing_kernels SUFFIXED(sprat_sweep_packing) = {pack, unpack, fits_floats, conjugate};
