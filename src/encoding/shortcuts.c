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
static four halves_swapped(four a) { return (four){a[2], a[3], a[0], a[1]}; }
static four neighbours_swapped(four a) { return (four){a[1], a[0], a[3], a[2]}; }

/* In every lane. */
static four least_of(four a, four b) {
    a = smaller(a, b);
    a = smaller(a, halves_swapped(a));
    return smaller(a, neighbours_swapped(a));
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
        const four needed = -least_of(-head[0] & (fill[0] == 0), -head[1] & (fill[1] == 0));
        if (needed[0] == ENDED || end[0] > s->cols) {
            memcpy(s->fill, fill, sizeof fill);
            return step;
        }
        const four within = -sum_of(head[0] < end, head[1] < end);
        const four tight = (needed < end) & (within >= FEWEST_IN_A_TIGHT_STEP);
        const four bound = pick(tight, end, 1 - smaller(-least, SPRAT_LANES - needed));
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

sprat_shortcuts sprat_place_with_shortcuts(sprat_draft *d, const sprat_piece *p,
                                           const sprat_slice_lanes *lanes, size_t at) {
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

bool sprat_shortcuts_hold(const sprat_strip *s, sprat_shortcuts claimed, size_t at, size_t steps) {
    const uint16_t *index = (const uint16_t *)sprat_section(s, s->index_at) + at;
    bool hold = claimed.tight + 2 * (size_t)claimed.pairs <= steps;
    for (size_t n = 0; hold && n < claimed.tight; n++, index += SPRAT_LANES) {
        int32_t least = index[0], most = index[0];
        for (int l = 1; l < SPRAT_LANES; l++) {
            least = index[l] < least ? index[l] : least;
            most = index[l] > most ? index[l] : most;
        }
        hold = most - least < SPRAT_LANES && least <= s->cols - SPRAT_LANES;
    }
    for (size_t n = 0; hold && n < claimed.pairs; n++, index += 2 * SPRAT_LANES)
        for (int l = 0; l < SPRAT_LANES; l++)
            hold &= index[l] + 1 == index[SPRAT_LANES + l];
    return hold;
}
