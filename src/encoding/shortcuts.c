/* Which entry joins a shortcut is as good as random, so the loops here choose without branches. */
#include "encoding/shortcuts.h"

enum {
    FEWEST_IN_A_TIGHT_STEP = 5, /* fewer would use up fill that later steps need */
    ENDED = 1 << 20,            /* in place of a column: after a lane's last entry, */
    PLACED = -2                 /* and for an entry that is in a tight step */
};

/* The lanes' columns lie one after another, each followed by ENDED. Lane l's start at start[l], and
 * the one at place n belongs to the piece's entry n + shift[l]. */
typedef struct slice {
    int32_t *column, *singles; /* the second is laid out as the first, and lists places */
    int32_t start[SPRAT_LANES], shift[SPRAT_LANES], length[SPRAT_LANES];
    int32_t fill[SPRAT_LANES]; /* the slots that each lane has to spare */
    int32_t cols, steps;
    int32_t *slot;
    uint32_t *index;
} slice;

/* ---- Tight steps ---- */

typedef int32_t four __attribute__((vector_size(16)));

static four pick(four mask, four a, four b) { return (a & mask) | (b & ~mask); }
static four smaller(four a, four b) { return pick(a < b, a, b); }
static four larger(four a, four b) { return pick(a < b, b, a); }
static four halves_swapped(four a) { return (four){a[2], a[3], a[0], a[1]}; }
static four neighbours_swapped(four a) { return (four){a[1], a[0], a[3], a[2]}; }

/* In every lane. */
static four least_of(four a, four b) {
    a = smaller(a, b);
    a = smaller(a, halves_swapped(a));
    return smaller(a, neighbours_swapped(a));
}

static four greatest_of(four a, four b) {
    a = larger(a, b);
    a = larger(a, halves_swapped(a));
    return larger(a, neighbours_swapped(a));
}

static four sum_of(four a, four b) {
    a += b;
    a += halves_swapped(a);
    return a + neighbours_swapped(a);
}

/* Goes through the columns from left to right. Each turn places the lanes' next entries as a step,
 * or passes over those that are too far left of a lane without fill, which must be in every step.
 * A comparison gives -1 where it holds. */
static int32_t find_tight_steps(slice *s) {
    const int32_t *column = s->column;
    four next[2], fill[2];
    memcpy(next, s->start, sizeof next);
    memcpy(fill, s->fill, sizeof fill);
    for (int32_t step = 0;;) {
        four head[2];
        for (int h = 0; h < 2; h++)
            head[h] = (four){column[next[h][0]], column[next[h][1]], column[next[h][2]],
                             column[next[h][3]]};
        const four least = least_of(head[0], head[1]), end = least + SPRAT_LANES;
        const four needed = greatest_of(head[0] & (fill[0] == 0), head[1] & (fill[1] == 0));
        if (needed[0] == ENDED || end[0] > s->cols) {
            memcpy(s->fill, fill, sizeof fill);
            return step;
        }
        const four within = -sum_of(head[0] < end, head[1] < end);
        const four tight = (needed < end) & (within >= FEWEST_IN_A_TIGHT_STEP);
        const four bound = pick(tight, end, 1 + larger(least, needed - SPRAT_LANES));
        for (int h = 0; h < 2; h++) {
            const four taken = head[h] < bound;
            const four place = next[h] | ~taken, index = pick(taken, head[h], least);
            memcpy(s->slot + step * SPRAT_LANES + 4 * h, &place, sizeof place);
            memcpy(s->index + step * SPRAT_LANES + 4 * h, &index, sizeof index);
            fill[h] += tight & ~taken;
            next[h] -= taken;
        }
        step -= tight[0];
    }
}

/* The slots of the tight steps hold places, and get their entries. column[-1] is spare. */
static void take_tight_steps(const slice *s, int32_t steps) {
    for (int32_t *slot = s->slot; slot < s->slot + steps * SPRAT_LANES; slot += SPRAT_LANES)
        for (int l = 0; l < SPRAT_LANES; l++) {
            s->column[slot[l]] = PLACED;
            slot[l] += slot[l] == SPRAT_FILL ? 0 : s->shift[l];
        }
}

/* ---- Pairs ---- */

static void place(const slice *s, int32_t step, int l, int32_t entry, int32_t column) {
    s->slot[step * SPRAT_LANES + l] = entry;
    s->index[step * SPRAT_LANES + l] = (uint32_t)column;
}

/* Places all of lane l's pairs from `step` on, and lists its singles, up to the place of ENDED.
 * Returns the next step, in which it may have written. */
static int32_t place_own_pairs(const slice *s, int l, int32_t step) {
    const int32_t *column = s->column, end = s->start[l] + s->length[l], shift = s->shift[l];
    int32_t *single = s->singles + s->start[l];
    int32_t second = 0;
    for (int32_t n = s->start[l]; n < end; n++) {
        const int32_t first = !second & (column[n] + 1 == column[n + 1]), paired = first | second;
        place(s, step, l, n + shift, column[n]);
        *single = n;
        step += paired;
        single += !paired & (column[n] != PLACED);
        second = first;
    }
    *single = end;
    return step;
}

/* Places lane l's singles from `step` on. Up to `pairs_end`, fill makes a pair with each. */
static void place_singles(const slice *s, int l, int32_t step, int32_t pairs_end) {
    const int32_t *single = s->singles + s->start[l];
    for (int32_t column = 0; step < s->steps; step++) {
        const bool exists = s->column[*single] != ENDED;
        const int32_t entry = exists ? *single + s->shift[l] : SPRAT_FILL;
        column = exists ? s->column[*single] : column;
        single += exists;
        if (step >= pairs_end) {
            place(s, step, l, entry, column);
            continue;
        }
        const int32_t last = column == s->cols - 1;
        place(s, step + last, l, entry, column);
        place(s, step + !last, l, SPRAT_FILL, last ? column - 1 : column + 1);
        step++;
    }
}

/* ---- A slice ---- */

/* Lane l holds the piece's entries from first[l] on, length[l] of them. */
typedef struct lane_entries {
    int32_t first[SPRAT_LANES], length[SPRAT_LANES];
    int32_t steps; /* the greatest length */
} lane_entries;

static lane_entries entries_of(const sprat_piece *p, const uint16_t *row) {
    lane_entries lanes = {{0}, {0}, 0};
    for (int l = 0; l < SPRAT_LANES && row[l] != SPRAT_NO_ROW; l++) {
        lanes.first[l] = p->ptr[row[l]];
        lanes.length[l] = sprat_row_length(p, row[l]);
        lanes.steps = (int32_t)sprat_max(lanes.steps, lanes.length[l]);
    }
    return lanes;
}

static sprat_shortcuts place_entries(sprat_draft *d, const sprat_piece *p,
                                     const lane_entries *lanes, size_t at) {
    slice s = {.column = d->spare + 1,
               .cols = p->cols,
               .steps = lanes->steps,
               .slot = d->slot + at,
               .index = d->index + at};
    int32_t places = 0;
    for (int l = 0; l < SPRAT_LANES; l++) {
        const int32_t *col = p->col + lanes->first[l], length = lanes->length[l];
        s.start[l] = places;
        s.shift[l] = lanes->first[l] - places;
        s.length[l] = length;
        s.fill[l] = s.steps - length;
        for (int32_t n = 0, first_col = p->first_col; n < length; n++)
            s.column[places++] = col[n] - first_col;
        s.column[places++] = ENDED;
    }
    s.singles = s.column + places;
    const int32_t tight = d->header.r & SPRAT_TIGHT_STEPS ? find_tight_steps(&s) : 0;
    take_tight_steps(&s, tight);
    int32_t next_step[SPRAT_LANES], pairs = d->header.r & SPRAT_PAIRS ? (s.steps - tight) / 2 : 0;
    for (int l = 0; l < SPRAT_LANES; l++) {
        next_step[l] = place_own_pairs(&s, l, tight);
        pairs = (int32_t)sprat_min(pairs, (next_step[l] - tight) / 2 + s.fill[l]);
    }
    for (int l = 0; l < SPRAT_LANES; l++)
        place_singles(&s, l, next_step[l], tight + 2 * pairs);
    return (sprat_shortcuts){(uint16_t)tight, (uint16_t)pairs};
}

sprat_shortcuts sprat_place_with_shortcuts(sprat_draft *d, const sprat_piece *p,
                                           const uint16_t *row, size_t at) {
    const lane_entries lanes = entries_of(p, row);
    return place_entries(d, p, &lanes, at);
}

/* ---- Whether they pay ---- */

/* A kind of shortcut must take this share of the steps, and so many more for each slice. */
static const double LEAST_SHARE = 0.1, LEAST_STEPS = 1.5;

/* Tries the first steps of a few slices. The draft always has room for those. */
static sprat_step_tally sample_shortcuts(sprat_draft *d, const sprat_piece *p,
                                         const uint16_t *order, int32_t listed) {
    enum { SAMPLES = 3, MOST_STEPS = 32 };
    const int32_t slices = listed / SPRAT_LANES, apart = slices / SAMPLES | 1;
    sprat_step_tally t = {0, 0, 0};
    for (int32_t n = apart / 2; d->header.r && n < slices && t.steps < MOST_STEPS; n += apart) {
        uint16_t row[SPRAT_LANES];
        for (int l = 0; l < SPRAT_LANES; l++)
            row[l] = order ? order[n * SPRAT_LANES + l] : (uint16_t)(n * SPRAT_LANES + l);
        lane_entries lanes = entries_of(p, row);
        for (int l = 0; lanes.steps > MOST_STEPS && l < SPRAT_LANES; l++)
            lanes.length[l] = lanes.length[l] * MOST_STEPS / lanes.steps;
        lanes.steps = (int32_t)sprat_min(lanes.steps, MOST_STEPS);
        sprat_tally_slice(&t, lanes.steps, place_entries(d, p, &lanes, 0));
    }
    return t;
}

/* The kernels have shortcuts for 16-bit indices, in a strip that stores its sums. */
sprat_step_tally sprat_choose_shortcuts(sprat_draft *d, const sprat_piece *p, const uint16_t *order,
                                        int32_t listed) {
    sprat_strip *h = &d->header;
    if (p->mirrored || p->staged || p->adds || p->cols <= 256 || p->cols > 65536)
        h->r = 0;
    const double least_share = LEAST_SHARE + LEAST_STEPS * p->rows / (h->entries + 1);
    sprat_step_tally t = sample_shortcuts(d, p, order, listed);
    if (h->r & SPRAT_TIGHT_STEPS && t.tight <= least_share * t.steps) {
        h->r &= ~SPRAT_TIGHT_STEPS;
        t = t.tight ? sample_shortcuts(d, p, order, listed) : t;
    }
    if (2 * t.pairs <= least_share * t.steps) {
        h->r &= ~SPRAT_PAIRS;
        t.pairs = 0;
    }
    return t;
}
