/* Finds the runs of consecutive rows that share their offsets or their columns. */
#include "base/loop.h"
#include "sweep/analysis.h"
#include "sweep/steps.h"
#include <stdlib.h>

enum { LANES = SPRAT_GROUP_LANES };

/* Rows are searched in spans, on any threads. A multiple of every height keeps nodes whole. */
enum { SPAN = 5 * 840 };

/* Once PATIENCE more rows have stayed single than have not, the search rests: for as many rows at
 * first, and then for twice as many each time until it succeeds. */
enum { PATIENCE = 16, LONGEST_REST = 1024 };

static const sprat_cluster SINGLE = {.height = 1, .form = SPRAT_BY_ROWS};

/* The cycles that a unit of work costs outside clusters. */
static const double SINGLE_PRICE = 1.3;

static int32_t farthest_column(const sprat_half *h, int32_t row) {
    return sprat_half_length(h, row) ? h->col[sprat_farthest(h, row)] : row;
}

/* Whether the `count` farthest columns of `row` are those of `lead`, moved by `shift`. */
static bool has_columns_of(const sprat_half *h, int32_t row, int32_t lead, int32_t count,
                           int32_t shift) {
    const int32_t *own = h->col + (h->step > 0 ? h->begin[row] : h->end[row] - count);
    const int32_t *other = h->col + (h->step > 0 ? h->begin[lead] : h->end[lead] - count);
    int32_t different = 0;
    for (int32_t k = 0; k < count; k++)
        different |= (own[k] - other[k]) ^ shift;
    return !different;
}

/* Eight rows with just the same offsets, as inside a grid; or else a single row. */
static sprat_cluster full_diagonals_from(const sprat_half *h, int32_t lead) {
    const int32_t length = sprat_half_length(h, lead), last = lead + (LANES - 1) * h->step;
    if (!length || length > SPRAT_MOST_STEPS)
        return SINGLE;
    for (int32_t row = last; row != lead; row -= h->step)
        if (sprat_half_length(h, row) != length ||
            !has_columns_of(h, row, lead, length, row - lead))
            return SINGLE;
    const bool linked = sprat_is_linked(h, lead);
    if (sprat_count_before(h, last, lead) != length - linked)
        return SINGLE;
    const int links = linked ? SPRAT_GROUP_LINKED | SPRAT_GROUP_CARRIED : 0;
    return (sprat_cluster){(uint16_t)(length - linked), LANES,
                           (uint8_t)(SPRAT_BY_DIAGONALS | links)};
}

/* The longest run of up to `most` rows whose only entries in each other's columns are links, in
 * all of them or in none, and whose offsets nearly agree. So it ends with a line of a grid. */
static sprat_cluster diagonals_from(const sprat_analysis *a, int32_t lead, int most,
                                    int64_t *entries) {
    const sprat_half *h = &a->half;
    const bool linked = sprat_is_linked(h, lead + h->step);
    const bool carried = linked && sprat_is_linked(h, lead);
    sprat_cluster c = {.form = SPRAT_BY_DIAGONALS | SPRAT_GROUP_FILLED};
    sprat_steps steps;
    steps.count = 0;
    int32_t longest = 0;
    for (*entries = 0; c.height < most; c.height++) {
        const int32_t row = lead + c.height * h->step;
        const int32_t outer = sprat_half_length(h, row) - (c.height ? linked : carried);
        if (c.height &&
            (sprat_is_linked(h, row) != linked || sprat_count_before(h, row, lead) != outer))
            break;
        longest = (int32_t)sprat_max(longest, outer);
        if (!sprat_unite(&steps, h, row, outer, row))
            break;
        if (a->technique.encoding == SPRAT_UNFORCED && steps.count > longest + longest / 2 + 1)
            break;
        c.steps = (uint16_t)steps.count;
        *entries += outer;
    }
    c.form |= (linked ? SPRAT_GROUP_LINKED : 0) | (carried ? SPRAT_GROUP_CARRIED : 0);
    return c;
}

/* The node of up to `most` rows that costs least for its work, if that is below `price`. */
static sprat_cluster node_from(const sprat_half *h, int32_t lead, int most, double price) {
    sprat_cluster best = SINGLE;
    sprat_steps steps; /* stays empty while the rows have just the lead's columns */
    steps.count = 0;
    int32_t count = sprat_half_length(h, lead);
    int64_t entries = count;
    for (int height = 2; height <= most && count <= SPRAT_MOST_STEPS; height++) {
        const int32_t row = lead + (height - 1) * h->step, outer = sprat_count_before(h, row, lead);
        if (best.height > 2 && abs(farthest_column(h, row) - farthest_column(h, lead)) >= LANES)
            break;
        if (steps.count || outer != count || !has_columns_of(h, row, lead, count, 0)) {
            if (!steps.count)
                sprat_unite(&steps, h, lead, count, 0);
            if (!sprat_unite(&steps, h, row, outer, 0))
                break;
            count = steps.count;
        }
        entries += sprat_half_length(h, row);
        const double cost =
            (double)sprat_node_cycles(height, count) / (double)sprat_work(height, entries);
        if (cost < price) {
            const int form = SPRAT_BY_NODES | (steps.count ? SPRAT_GROUP_FILLED : 0);
            best = (sprat_cluster){(uint16_t)count, (uint8_t)height, (uint8_t)form};
            price = cost;
        } else if (cost > (height > 2 ? 1.15 : 1.5) * price) {
            break;
        }
    }
    return best;
}

/* Diagonals pay where they are mostly full, and at the end of a line that they began. */
static bool diagonals_pay(sprat_cluster c, int64_t entries, sprat_cluster before) {
    const bool ends_line = c.form & SPRAT_GROUP_CARRIED && before.form & SPRAT_GROUP_LINKED;
    const int64_t links = c.form & SPRAT_GROUP_LINKED ? c.height : 0;
    const int64_t slots = (int64_t)LANES * (c.steps + (links != 0));
    return c.height > 1 &&
           (ends_line || (c.height > LANES / 2 && 4 * slots <= 7 * (entries + links)));
}

/* A quick look at two rows in the middle, which spares most matrices the search. */
static bool may_be_diagonals(const sprat_half *h, int32_t lead, int most, sprat_cluster before) {
    const int32_t row = lead + 2 * h->step;
    return before.form & SPRAT_GROUP_LINKED ||
           (most > LANES / 2 &&
            farthest_column(h, row + h->step) - farthest_column(h, row) == h->step);
}

static sprat_cluster cluster_from(const sprat_analysis *a, int32_t lead, int most,
                                  sprat_cluster before) {
    const sprat_half *h = &a->half;
    const int forced = a->technique.encoding;
    if (most < 2 || forced == SPRAT_BY_ROWS || forced == SPRAT_BY_SLICES)
        return SINGLE;
    if (forced == SPRAT_BY_NODES)
        return node_from(h, lead, most, SPRAT_MOST_STEPS);
    if (forced == SPRAT_BY_DIAGONALS || may_be_diagonals(h, lead, most, before)) {
        sprat_cluster c = most == LANES ? full_diagonals_from(h, lead) : SINGLE;
        if (c.height > 1)
            return c;
        int64_t entries = 0;
        c = diagonals_from(a, lead, most, &entries);
        if (forced == SPRAT_BY_DIAGONALS)
            return c.height > 1 ? c : SINGLE;
        if (diagonals_pay(c, entries, before))
            return c;
    }
    return node_from(h, lead, most, SINGLE_PRICE);
}

static void search_span(const sprat_analysis *a, int32_t begin, int32_t end) {
    sprat_cluster c = SINGLE;
    int64_t misses = 0, rest = PATIENCE;
    for (int32_t position = begin; position < end; position += c.height) {
        const int32_t lead = sprat_row_at(&a->half, position);
        const bool rests = misses >= PATIENCE && a->technique.encoding == SPRAT_UNFORCED;
        c = rests ? SINGLE : cluster_from(a, lead, (int)sprat_min(LANES, end - position), c);
        a->clusters[lead] = c;
        misses += c.height > 1 ? -c.height : 1;
        if (misses < 0 || misses == PATIENCE + rest) {
            rest = misses < 0 ? PATIENCE : sprat_min(2 * rest, LONGEST_REST);
            misses = 0;
        }
    }
}

static void search_spans(void *data, int64_t begin, int64_t end) {
    const sprat_analysis *a = data;
    for (int64_t span = begin; span < end; span++)
        search_span(a, (int32_t)(span * SPAN), (int32_t)sprat_min((span + 1) * SPAN, a->half.rows));
}

void sprat_find_clusters(sprat_analysis *a) {
    const int64_t spans = sprat_div_up(a->half.rows, SPAN);
    sprat_loop_in_shares(a->host, sprat_shares_for(a->host, a->work), spans, search_spans, a);
}
