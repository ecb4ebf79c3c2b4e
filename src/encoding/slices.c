/* slices: eight rows side by side, in their own order or sorted by length. */
#include "encoding/shortcuts.h"
#include "encoding/walk.h"

enum {
    LONG_ROW = 96, /* from here on a row takes all lanes, as few others would match its length */
    LEAST_SCOPE = 256
};

static bool has_diagonal(const sprat_piece *p, int32_t i) {
    return p->mirrored && p->ptr[i] < p->ptr[i + 1] && p->col[p->ptr[i]] == p->first_row + i;
}

/* The entries that need an index. */
static int32_t indexed(const sprat_piece *p, int32_t i) {
    return sprat_row_length(p, i) - has_diagonal(p, i);
}

typedef struct lengths {
    int32_t empty, long_rows, long_steps, short_entries, shortest, longest;
} lengths;

static lengths survey(const sprat_piece *p) {
    lengths n = {.shortest = INT32_MAX};
    const int32_t limit = p->mirrored ? INT32_MAX : LONG_ROW;
    for (int32_t i = 0; i < p->rows; i++) {
        const int32_t length = sprat_row_length(p, i);
        const bool is_long = length >= limit;
        n.empty += !length;
        n.long_rows += is_long;
        n.long_steps += is_long ? (length + SPRAT_LANES - 1) / SPRAT_LANES : 0;
        n.short_entries += is_long ? 0 : length;
        n.shortest = length && length < n.shortest ? length : n.shortest;
        n.longest = !is_long && length > n.longest ? length : n.longest;
    }
    n.shortest = (int32_t)sprat_min(n.shortest, n.longest);
    return n;
}

/* The sorting scope: the rows that are sorted together. Each scope leaves about 3.5 slots of fill
 * for each unit between its shortest and longest row. Small scopes keep x and y local, so take the
 * smallest with under 2% of fill. */
static int32_t sorting_scope(const sprat_piece *p, const lengths *n) {
    int64_t scope = LEAST_SCOPE;
    while (scope < p->rows &&
           175 * (int64_t)(n->longest - n->shortest) * p->rows > n->short_entries * scope)
        scope *= 2;
    return (int32_t)scope;
}

/* `sample` tells what share of the steps are shortcuts. */
static void count(sprat_draft *d, const sprat_piece *p, size_t slices, size_t long_rows,
                  size_t steps, sprat_step_tally sample) {
    sprat_strip *h = &d->header;
    const bool sorted = h->variant != SPRAT_SLICES_IN_ORDER;
    const size_t diagonal_steps = p->mirrored ? slices : 0;
    h->groups = (uint32_t)(slices + long_rows);
    h->slots = (uint32_t)(steps + diagonal_steps) * SPRAT_LANES;
    h->flags |= h->slots > h->entries ? SPRAT_READS_FILL : 0;
    d->shape_bytes = h->groups * (sizeof(uint16_t) + (h->r ? sizeof(sprat_shortcuts) : 0));
    d->indices = steps * SPRAT_LANES;
    d->orders = sorted ? slices * SPRAT_LANES + long_rows : 0;
    const double scale = h->r ? (double)steps / sample.steps : 0;
    const double tight = sample.tight * scale, pairs = sample.pairs * scale;
    d->work[SPRAT_PER_TIGHT_STEP] = (float)tight;
    d->work[SPRAT_PER_PAIR] = (float)pairs;
    d->work[SPRAT_PER_GATHER] = (float)((double)(steps + diagonal_steps) - tight - 2 * pairs);
    d->work[SPRAT_PER_GATHER_IMAGE] = p->mirrored ? (float)(steps + slices) : 0;
    d->work[SPRAT_PER_SLICE] = (float)h->groups;
    d->work[SPRAT_PER_SCATTER] = sorted ? (float)slices : 0;
    d->work[SPRAT_PER_LANE_SUM] = (float)long_rows;
}

/* Lists the rows in [first, end) that have entries, by length, and returns how many. Rows of
 * LONG_ROW or more count as equal. */
static int32_t sort_scope(uint16_t *to, const sprat_piece *p, int32_t first, int32_t end,
                          bool ascending, bool with_long_rows) {
    int32_t place[LONG_ROW + 1] = {0}, total = 0;
    const int32_t top = with_long_rows ? LONG_ROW : LONG_ROW - 1;
    for (int32_t i = first; i < end; i++)
        place[sprat_min(sprat_row_length(p, i), LONG_ROW)]++;
    for (int32_t n = 1; n <= top; n++) {
        const int32_t length = ascending ? n : top + 1 - n, rows = place[length];
        place[length] = total;
        total += rows;
    }
    for (int32_t i = first; i < end; i++) {
        const int32_t length = (int32_t)sprat_min(sprat_row_length(p, i), LONG_ROW);
        if (length && length <= top)
            to[place[length]++] = (uint16_t)i;
    }
    return total;
}

/* Scopes go down and up in turn, so that a slice across two of them holds like rows. */
static int32_t sort_rows(uint16_t *order, const sprat_piece *p, const lengths *n) {
    const int32_t scope = sorting_scope(p, n);
    int32_t listed = 0;
    for (int32_t i = 0; i < p->rows; i += scope)
        listed += sort_scope(order + listed, p, i, (int32_t)sprat_min(i + scope, p->rows),
                             i / scope % 2, p->mirrored);
    return listed;
}

typedef struct cursor {
    size_t slot, index;
} cursor;

/* One lane: `steps` slots, 8 apart. Fill repeats a column that is in the cache anyway. */
static void place_lane(sprat_draft *d, const sprat_piece *p, cursor at, int32_t k, int32_t length,
                       int32_t steps, uint32_t column) {
    int32_t *slot = d->slot + at.slot;
    uint32_t *index = d->index + at.index;
    const int32_t *col = p->col, first_col = p->first_col;
    int32_t step = 0;
    for (; step < length; step++, slot += SPRAT_LANES, index += SPRAT_LANES) {
        *slot = k + step;
        *index = column = (uint32_t)(col[k + step] - first_col);
    }
    for (; step < steps; step++, slot += SPRAT_LANES, index += SPRAT_LANES) {
        *slot = SPRAT_FILL;
        *index = column;
    }
}

/* Returns the slice's steps, or -1 for lack of room. */
static int32_t place_slice(sprat_draft *d, const sprat_piece *p, cursor *at, const uint16_t *row,
                           sprat_shortcuts *found) {
    int32_t length[SPRAT_LANES], steps = 0;
    for (int l = 0; l < SPRAT_LANES; l++) {
        length[l] = row[l] == SPRAT_NO_ROW ? 0 : indexed(p, row[l]);
        steps = (int32_t)sprat_max(steps, length[l]);
    }
    if (at->slot + ((size_t)steps + 1) * SPRAT_LANES > d->room)
        return -1;
    for (int l = 0; p->mirrored && l < SPRAT_LANES; l++)
        d->slot[at->slot++] =
            row[l] != SPRAT_NO_ROW && has_diagonal(p, row[l]) ? p->ptr[row[l]] : SPRAT_FILL;
    if (d->header.r)
        *found = sprat_place_with_shortcuts(d, p, row, at->slot);
    for (int l = 0; !d->header.r && l < SPRAT_LANES; l++) {
        const bool exists = row[l] != SPRAT_NO_ROW;
        place_lane(d, p, (cursor){at->slot + l, at->index + l},
                   exists ? p->ptr[row[l] + 1] - length[l] : 0, length[l], steps,
                   exists && p->mirrored ? row[l] : 0);
    }
    at->slot += (size_t)steps * SPRAT_LANES;
    at->index += (size_t)steps * SPRAT_LANES;
    return steps;
}

static void estimate_in_order(sprat_draft *d, const sprat_piece *p) {
    size_t steps = 0;
    for (int32_t i = 0, previous = 0; i < p->rows; i += SPRAT_LANES) {
        int32_t longest = 0;
        for (int32_t l = i; l < i + SPRAT_LANES && l < p->rows; l++)
            longest = (int32_t)sprat_max(longest, sprat_row_length(p, l));
        steps += longest;
        sprat_count_loop(d, &previous, longest);
    }
    if (steps * SPRAT_LANES > 3 * (size_t)d->header.entries / 2)
        d->header.r = 0; /* with so much fill, sorting wins anyway */
    count(d, p, sprat_div_up(p->rows, SPRAT_LANES), 0, steps,
          sprat_choose_shortcuts(d, p, NULL, p->rows));
}

/* Shortcuts are sampled in one scope from the middle. */
static void estimate_sorted(sprat_draft *d, const sprat_piece *p) {
    const lengths n = survey(p);
    const int32_t scope = sorting_scope(p, &n), middle = p->rows / 2 / scope * scope;
    const int64_t scopes = sprat_div_up(p->rows, scope);
    const int64_t rows = p->rows - n.empty - n.long_rows, slices = sprat_div_up(rows, SPRAT_LANES);
    const int64_t spread = (n.longest - n.shortest) * scopes;
    const int64_t slots = n.short_entries - (p->mirrored ? rows : 0) + spread * 7 / 2 +
                          (slices * SPRAT_LANES - rows) * n.shortest;
    const int32_t end = (int32_t)sprat_min(middle + scope, p->rows);
    const int32_t listed = d->header.r ? sort_scope(d->order, p, middle, end, true, false) : 0;
    sprat_step_tally sample = sprat_choose_shortcuts(d, p, d->order, listed);
    sample.steps *= (double)d->header.entries / (n.short_entries + 1); /* long rows have none */
    count(d, p, slices, n.long_rows, sprat_div_up(slots, SPRAT_LANES) + n.long_steps, sample);
    d->work[SPRAT_PER_SURPRISE] = (float)(sprat_min(spread / 2, slices) + n.long_rows);
    sprat_count_rereads(d, p, n.long_rows, (int64_t)n.long_steps * SPRAT_LANES);
}

static void estimate(sprat_draft *d, const sprat_piece *p) {
    if (d->header.variant == SPRAT_SLICES_IN_ORDER)
        estimate_in_order(d, p);
    else
        estimate_sorted(d, p);
}

static int32_t place_long_row(sprat_draft *d, const sprat_piece *p, cursor *at, int32_t i) {
    const int32_t length = sprat_row_length(p, i), first = p->ptr[i], first_col = p->first_col;
    const int32_t slots = (int32_t)sprat_round_up(length, SPRAT_LANES);
    if (at->slot + slots > d->room)
        return -1;
    int32_t *slot = d->slot + at->slot;
    uint32_t *index = d->index + at->index;
    for (int32_t j = 0; j < length; j++) {
        slot[j] = first + j;
        index[j] = (uint32_t)(p->col[first + j] - first_col);
    }
    for (int32_t j = length; j < slots; j++) {
        slot[j] = SPRAT_FILL;
        index[j] = index[length - 1];
    }
    at->slot += slots;
    at->index += slots;
    return slots / SPRAT_LANES;
}

static bool pack(sprat_draft *d, const sprat_piece *p) {
    const bool sorted = d->header.variant != SPRAT_SLICES_IN_ORDER;
    uint16_t *steps = d->shape, *order = d->order;
    int32_t listed = p->rows, previous = 0;
    lengths n = {0};
    if (sorted) {
        n = survey(p);
        listed = sort_rows(order, p, &n);
        d->header.variant = n.empty ? SPRAT_SLICES_SOME_ROWS : SPRAT_SLICES_SORTED;
    } else {
        for (int32_t i = 0; i < listed; i++)
            order[i] = (uint16_t)i;
    }
    sprat_choose_shortcuts(d, p, order, listed);
    while (listed % SPRAT_LANES)
        order[listed++] = SPRAT_NO_ROW;
    const size_t groups = (size_t)listed / SPRAT_LANES + n.long_rows;
    sprat_shortcuts *found = memset(steps + groups, 0, groups * sizeof *found);
    cursor at = {0, 0};
    sprat_step_tally all = {(double)n.long_steps, 0, 0};
    for (int32_t i = 0; i < listed; i += SPRAT_LANES, found++) {
        const int32_t length = place_slice(d, p, &at, order + i, found);
        if (length < 0)
            return false;
        sprat_tally_slice(&all, length, *found);
        *steps++ = (uint16_t)length;
        sprat_count_loop(d, &previous, length);
    }
    for (int32_t i = 0, done = 0; done < n.long_rows; i++)
        if (sprat_row_length(p, i) >= LONG_ROW) {
            const int32_t length = place_long_row(d, p, &at, i);
            if (length < 0)
                return false;
            *steps++ = (uint16_t)(length | SPRAT_ALONG);
            order[listed + done++] = (uint16_t)i;
            sprat_count_loop(d, &previous, length);
        }
    count(d, p, listed / SPRAT_LANES, n.long_rows, at.index / SPRAT_LANES, all);
    sprat_count_rereads(d, p, n.long_rows, (int64_t)n.long_steps * SPRAT_LANES);
    return true;
}

/* The row of each lane of one slice, or false if the order section is not as the kernel needs.
 * A lane without a row holds only fill, and is given row 0. */
static bool lane_rows(const sprat_strip *s, size_t *next, bool along, size_t row[SPRAT_LANES]) {
    const uint16_t *order = sprat_section(s, s->order_at);
    const size_t first = *next;
    *next += along ? 1 : SPRAT_LANES;
    if (s->variant == SPRAT_SLICES_IN_ORDER) {
        for (size_t l = 0; l < SPRAT_LANES; l++)
            row[l] = first + l < (size_t)s->rows ? first + l : 0;
        return !along;
    }
    if (*next > (s->table_at - s->order_at) / sizeof *order)
        return false;
    bool ended = false;
    for (size_t l = 0; l < SPRAT_LANES; l++) {
        const uint16_t listed = order[along ? first : first + l];
        if (listed == SPRAT_NO_ROW ? along : ended || listed >= s->rows)
            return false;
        ended = listed == SPRAT_NO_ROW;
        row[l] = ended ? 0 : listed;
    }
    return true;
}

/* The kernels write only the rows that the first `listed` of the order name. */
static bool writes_every_row(const sprat_strip *s, size_t listed) {
    const uint16_t *order = sprat_section(s, s->order_at);
    bool seen[SPRAT_MOST_ROWS];
    if (s->variant != SPRAT_SLICES_SORTED)
        return true;
    memset(seen, 0, (size_t)s->rows);
    int32_t count = 0;
    for (size_t n = 0; n < listed; n++)
        if (order[n] != SPRAT_NO_ROW) {
            count += !seen[order[n]];
            seen[order[n]] = true;
        }
    return count == s->rows;
}

/* Whether a slice of `steps` steps, whose indices start at `at`, has these shortcuts. */
static bool shortcuts_hold(const sprat_strip *s, sprat_shortcuts claimed, size_t at, size_t steps) {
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

static bool walk(sprat_walker *w, const sprat_strip *s) {
    const uint16_t *steps = sprat_shape(s);
    const void *index = sprat_section(s, s->index_at);
    const bool mirrored = s->flags & SPRAT_MIRRORED, in_order = s->variant == SPRAT_SLICES_IN_ORDER;
    if (!sprat_shape_holds(s, sizeof *steps + (s->r ? sizeof(sprat_shortcuts) : 0)) ||
        (mirrored && (in_order || s->index_bytes != 2)) ||
        (in_order && s->groups != sprat_div_up(s->rows, SPRAT_LANES)) ||
        (s->index_bytes == 1 && s->codec > SPRAT_FLOAT))
        return false;
    size_t k = 0, j = 0, next = 0, row[SPRAT_LANES];
    for (size_t g = 0; g < s->groups; g++) {
        const bool along = steps[g] & SPRAT_ALONG;
        const size_t end = j + (size_t)(steps[g] & ~SPRAT_ALONG) * SPRAT_LANES;
        if ((along && mirrored) || end > sprat_index_room(s) || !lane_rows(s, &next, along, row))
            return false;
        if (sprat_skims(w)) {
            if (s->r && s->index_bytes == 2 &&
                !shortcuts_hold(s, sprat_shortcuts_of(s)[g], j, (end - j) / SPRAT_LANES))
                return false;
            const size_t own = mirrored ? SPRAT_LANES : 0;
            sprat_skim(w, k, own, 0, 0, false);
            sprat_skim(w, k + own, end - j, 0, 0, mirrored);
            k += own + end - j;
            j = end;
            continue;
        }
        for (size_t l = 0; mirrored && l < SPRAT_LANES; l++)
            sprat_visit(w, k++, row[l], row[l], false);
        const sprat_lanes rows = {{row[0], row[1], row[2], row[3]},
                                  {row[4], row[5], row[6], row[7]}};
        for (; j < end; j += SPRAT_LANES, k += SPRAT_LANES)
            if (!sprat_visit_lanes(w, k, 0xff, rows, sprat_index_lanes(s, j), mirrored))
                for (size_t l = 0; l < SPRAT_LANES; l++)
                    sprat_visit(w, k + l, row[l], sprat_index_at(index, j + l, s->index_bytes),
                                mirrored);
    }
    if (sprat_skims(w) &&
        ((j && sprat_largest_index(s, 0, j) >= (size_t)s->cols) || !writes_every_row(s, next)))
        return false;
    return k == s->slots;
}

static void mark_images(uint8_t *reached, const sprat_strip *s, size_t offset) {
    const uint16_t *index = sprat_section(s, s->index_at);
    for (const uint16_t *end = index + sprat_index_room(s); index < end; index++)
        reached[(offset + *index) / SPRAT_GRAIN] = 1;
}

const sprat_encoding sprat_slices_encoding = {
    .name = "slices",
    .variants = {"unsorted", "sorted", "sorted"},
    .codecs = SPRAT_ANY_CODEC,
    .mirrored_codecs = SPRAT_FLOATS,
    .estimate = SPRAT_IF_HOSTED(estimate),
    .pack = SPRAT_IF_HOSTED(pack),
    .walk = walk,
    .mark_images = SPRAT_IF_HOSTED(mark_images),
};
