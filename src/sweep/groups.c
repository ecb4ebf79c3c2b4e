/* Makes a segment's groups from its ordered clusters, and sizes its arrays. */
#include "base/prefetch.h"
#include "sweep/index.h"

enum { LANES = SPRAT_GROUP_LANES };
enum { LONGEST_IN_SLICE = 254, MOST_ROWS = 255 }; /* longer rows are not sorted by length */

typedef struct grouper {
    const sprat_analysis *a;
    sprat_turns turns;
    sprat_group *groups;
    sprat_sweep_tile next; /* where the next group starts */
    int64_t words;         /* of the index, at most */
    sprat_segment *segment;
    bool may_slice;
} grouper;

static int32_t turn_length(const grouper *b, int32_t i) {
    return sprat_half_length(&b->a->half, sprat_turn_lead(&b->turns, i));
}

static int64_t count_entries(const grouper *b, int32_t lead, int height) {
    int64_t entries = 0;
    for (int k = 0; k < height; k++)
        entries += sprat_half_length(&b->a->half, lead + k * b->a->half.step);
    return entries;
}

typedef struct column_range {
    int32_t low, high;
} column_range;

static void cover_row(column_range *range, const sprat_half *h, int32_t row) {
    if (!sprat_half_length(h, row))
        return;
    range->low = (int32_t)sprat_min(range->low, h->col[h->begin[row]]);
    range->high = (int32_t)sprat_max(range->high, h->col[h->end[row] - 1]);
}

/* Chooses the width of the group's columns, and returns the words that `count` of them take. */
static int64_t fit_columns(sprat_group *g, column_range range, int64_t count) {
    if (range.high - range.low > UINT16_MAX) {
        g->form |= SPRAT_GROUP_WIDE;
        return count;
    }
    g->base = range.low <= range.high ? range.low : 0;
    return sprat_div_up(count, 2);
}

static void account(grouper *b, int encoding, int64_t entries, int64_t slots, int64_t cycles) {
    b->segment->entries[encoding] += entries;
    b->next.slot += slots;
    b->next.cycles += cycles;
}

static void add_node(grouper *b, int32_t lead, sprat_cluster c) {
    const uint16_t steps = (uint16_t)sprat_round_up(c.steps, SPRAT_NODE_STEPS);
    sprat_group g = {.row = lead, .steps = steps, .height = c.height, .form = c.form};
    column_range range = {INT32_MAX, 0};
    for (int k = 0; k < c.height; k++)
        cover_row(&range, &b->a->half, lead + k * b->a->half.step);
    b->words += fit_columns(&g, range, steps);
    b->groups[b->next.group++] = g;
    account(b, SPRAT_BY_NODES, count_entries(b, lead, c.height),
            steps * c.height + sprat_inner_slots(c.height), sprat_node_cycles(c.height, steps));
}

static void add_diagonals(grouper *b, int32_t lead, sprat_cluster c) {
    const int32_t low = b->a->half.step > 0 ? lead : lead - c.height + 1;
    const sprat_group g = {.row = low, .steps = c.steps, .height = c.height, .form = c.form};
    b->groups[b->next.group++] = g;
    b->words += c.steps + (c.form & SPRAT_GROUP_FILLED ? sprat_div_up(c.steps, 4) : 0);
    account(b, SPRAT_BY_DIAGONALS, count_entries(b, lead, c.height),
            (int64_t)LANES * sprat_steps_with_links(&g), sprat_diagonals_cycles(c.steps));
}

/* Where the levels have fewer rows than a slice has lanes, each slice waits for the whole of the
 * one before it, while single rows of successive levels overlap. */
static bool may_slice(const sprat_turns *turns, int forced) {
    if (forced == SPRAT_BY_ROWS || forced == SPRAT_BY_SLICES)
        return forced == SPRAT_BY_SLICES;
    int32_t levels = 1;
    for (int32_t i = 1; i < turns->count; i++)
        levels += sprat_turn_rank(turns, i) != sprat_turn_rank(turns, i - 1);
    return turns->count >= LANES * levels;
}

/* How many of the single rows from turn `first` on make a slice: all that fit, half of them, or
 * none. They are sorted, the longest first. */
static int slice_height(const grouper *b, int32_t first) {
    const int forced = b->a->technique.encoding;
    const int32_t steps = turn_length(b, first);
    if (steps >= LONGEST_IN_SLICE || !b->may_slice)
        return 0;
    int64_t as_rows[2] = {0, 0}; /* the cycles of each half */
    int height = 0;
    for (; height < LANES && first + height < b->turns.count; height++) {
        if (sprat_turn_rank(&b->turns, first + height) != sprat_turn_rank(&b->turns, first))
            break;
        as_rows[height / (LANES / 2)] += sprat_row_cycles(turn_length(b, first + height));
    }
    const int64_t as_half = sprat_slice_cycles(LANES / 2, steps);
    if (height > LANES / 2) {
        const int64_t rest = sprat_slice_cycles(LANES / 2, turn_length(b, first + LANES / 2));
        const int64_t apart = sprat_min(as_half, as_rows[0]) + sprat_min(rest, as_rows[1]);
        if (sprat_slice_cycles(LANES, steps) <= apart)
            return height;
    }
    return as_half <= as_rows[0] || forced == SPRAT_BY_SLICES ? (int)sprat_min(height, LANES / 2)
                                                              : 0;
}

static void add_slice(grouper *b, int32_t first, int height) {
    const int32_t steps = turn_length(b, first), lanes = sprat_slice_lanes(height);
    sprat_group g = {.row = b->turns.low,
                     .steps = (uint16_t)steps,
                     .height = (uint8_t)height,
                     .form = SPRAT_BY_SLICES};
    column_range range = {INT32_MAX, 0};
    int64_t entries = 0;
    for (int32_t i = first; i < first + height; i++) {
        cover_row(&range, &b->a->half, sprat_turn_lead(&b->turns, i));
        entries += turn_length(b, i);
    }
    b->words += lanes / 2 + fit_columns(&g, range, (int64_t)lanes * steps);
    b->groups[b->next.group++] = g;
    account(b, SPRAT_BY_SLICES, entries, (int64_t)lanes * steps, sprat_slice_cycles(lanes, steps));
}

static void add_row(grouper *b, int32_t turn) {
    const sprat_group *before = b->next.group ? &b->groups[b->next.group - 1] : NULL;
    if (!before || before->form != SPRAT_BY_ROWS || before->height == MOST_ROWS)
        b->groups[b->next.group++] = (sprat_group){.form = SPRAT_BY_ROWS};
    b->groups[b->next.group - 1].height++;
    const int64_t length = turn_length(b, turn);
    b->words += 2 + length;
    account(b, SPRAT_BY_ROWS, length, length, sprat_row_cycles(length));
}

/* Returns how many turns it took. */
static int add_group(grouper *b, int32_t turn) {
    const int32_t lead = sprat_turn_lead(&b->turns, turn);
    const sprat_cluster c = b->a->clusters[lead];
    const int sliced = c.height == 1 ? slice_height(b, turn) : 0;
    if (sliced)
        add_slice(b, turn, sliced);
    else if (c.height == 1)
        add_row(b, turn);
    else if ((c.form & SPRAT_GROUP_ENCODING) == SPRAT_BY_NODES)
        add_node(b, lead, c);
    else
        add_diagonals(b, lead, c);
    return sliced ? sliced : 1;
}

static void make_groups(grouper *b, sprat_sweep_tile *tiles) {
    tiles[0] = b->next;
    for (int32_t tile = 0, turn = 0; tile < b->turns.tile_count; tile++) {
        while (turn < b->turns.count &&
               sprat_tile_of(b->a, sprat_turn_lead(&b->turns, turn)) == tile)
            turn += add_group(b, turn);
        for (sprat_group *g = b->groups + tiles[tile].group, *end = b->groups + b->next.group;
             g < end; g++)
            if (g + 1 == end || sprat_group_encoding(g + 1) != sprat_group_encoding(g))
                g->form |= SPRAT_GROUP_LAST;
        b->next.cycles += sprat_start_cycles(b->turns.reached[tile] - b->next.reached);
        b->next.reached = b->turns.reached[tile];
        tiles[tile + 1] = b->next;
    }
}

static bool keep_groups(const grouper *b, const sprat_sweep_tile *tiles) {
    sprat_segment *segment = b->segment;
    const size_t tile_bytes = ((size_t)b->turns.tile_count + 1) * sizeof *tiles;
    const size_t group_bytes = (size_t)b->next.group * sizeof *b->groups;
    /* A slice of four lanes loads the columns of eight. */
    const size_t bytes = tile_bytes + group_bytes + (b->words + LANES / 2) * sizeof(uint32_t);
    segment->tiles = sprat_allocate(b->a->host, bytes, 1);
    if (!segment->tiles)
        return false;
    segment->tile_count = b->turns.tile_count;
    segment->bytes = (int64_t)bytes;
    segment->groups = (sprat_group *)(segment->tiles + segment->tile_count + 1);
    segment->index = (uint32_t *)(segment->groups + b->next.group);
    memcpy(segment->tiles, tiles, tile_bytes);
    memcpy(segment->groups, b->groups, group_bytes);
    return true;
}

/* Reads the rows' columns into the cache, as the groups take them in no order that the processor
 * could foresee. */
static void warm_columns(const sprat_half *h, int32_t low, int32_t rows) {
    for (int64_t k = h->begin[low]; k < h->end[low + rows - 1]; k += 64 / sizeof *h->col) {
        sprat_prefetch_far(h->col + k, SPRAT_FAR_BYTES / 2);
        (void)((const volatile int32_t *)h->col)[k];
    }
}

bool sprat_group_segment(const sprat_analysis *a, sprat_segment *segment, int32_t number) {
    sprat_turn *room =
        sprat_allocate(a->host, (size_t)segment->rows, 2 * sizeof *room + sizeof(sprat_group));
    if (!room)
        return false;
    sprat_sweep_tile tiles[SPRAT_MOST_TILES + 1];
    grouper b = {a, .groups = (sprat_group *)(room + 2 * (size_t)segment->rows),
                 .segment = segment};
    sprat_order_segment(a, segment, number, room, &b.turns);
    b.may_slice = may_slice(&b.turns, a->technique.encoding);
    warm_columns(&a->half, b.turns.low, segment->rows);
    make_groups(&b, tiles);
    const bool kept = keep_groups(&b, tiles);
    if (kept)
        sprat_write_index(&a->half, &b.turns, segment);
    sprat_release(a->host, room);
    return kept;
}
