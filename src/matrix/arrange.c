#include "matrix/arrange.h"

#include "base/error.h"
#include "base/sort.h"
#include "matrix/scatter.h"
#include "matrix/split.h"
#include <stdatomic.h>

typedef struct conversion {
    const sprat_input *in;
    void *to;
} conversion;

static void convert_starts(void *data, int64_t begin, int64_t end) {
    const sprat_input in = *((conversion *)data)->in;
    int64_t *ptr = ((conversion *)data)->to;
    for (int64_t i = begin; i < end; i++)
        ptr[i + 1] = sprat_line_start(&in, i + 1);
}

static void convert_places(void *data, int64_t begin, int64_t end) {
    const sprat_input in = *((conversion *)data)->in;
    int32_t *col = ((conversion *)data)->to;
    for (int64_t k = begin; k < end; k++)
        col[k] = (int32_t)sprat_place(&in, k);
}

static sprat_rows shape_of(const sprat_input *in) {
    return (sprat_rows){.rows = (int32_t)in->rows, .cols = (int32_t)in->cols, .scalar = in->scalar};
}

sprat_status sprat_lend(const sprat_input *in, const sprat_host *host, sprat_rows *rows) {
    *rows = shape_of(in);
    rows->ptr = in->major.at;
    rows->col = in->minor.at;
    rows->val = in->values;
    if (!in->major.wide || in->base || !in->major.at) {
        int64_t *ptr = sprat_allocate(host, (size_t)in->rows + 1, sizeof *ptr);
        if (!ptr)
            return sprat_out_of_memory();
        ptr[0] = 0;
        sprat_split(host, in->rows, convert_starts, &(conversion){in, ptr});
        rows->ptr = ptr;
        rows->owns |= SPRAT_OWNS_PTR;
    }
    if (in->minor.wide || in->base) {
        int32_t *col = sprat_allocate(host, (size_t)in->items, sizeof *col);
        if (!col) {
            sprat_rows_free(host, rows);
            return sprat_out_of_memory();
        }
        sprat_split(host, in->items, convert_places, &(conversion){in, col});
        rows->col = col;
        rows->owns |= SPRAT_OWNS_COL;
    }
    return SPRAT_OK;
}

/* Equal columns keep the order of their terms, so both sides of a mirrored triangle add their
 * duplicates alike. */
static inline bool precedes(const void *slots, int64_t j, int64_t k) {
    const sprat_slots *s = slots;
    return s->col[j] != s->col[k]
               ? s->col[j] < s->col[k]
               : sprat_term_at(s->term, s->wide, j) < sprat_term_at(s->term, s->wide, k);
}

static inline void swap(const void *slots, int64_t j, int64_t k) {
    const sprat_slots *s = slots;
    const int32_t col = s->col[j];
    const uint64_t term = sprat_term_at(s->term, s->wide, j);
    s->col[j] = s->col[k];
    s->col[k] = col;
    sprat_set_term(s->term, s->wide, j, sprat_term_at(s->term, s->wide, k));
    sprat_set_term(s->term, s->wide, k, term);
}

/* Sorts one row and returns how many of its slots repeat a column. */
static int64_t sort_row(sprat_slots s, int64_t begin, int64_t end) {
    int32_t disorder = 0;
    for (int64_t k = begin + 1; k < end; k++)
        disorder |= s.col[k] <= s.col[k - 1];
    if (!disorder)
        return 0;
    sprat_sort(&s, begin, end, precedes, swap);
    int64_t repeats = 0;
    for (int64_t k = begin + 1; k < end; k++)
        repeats += s.col[k] == s.col[k - 1];
    return repeats;
}

typedef struct sorting {
    sprat_slots slots;
    _Atomic int64_t repeats;
} sorting;

static void sort_rows(void *data, int64_t begin, int64_t end) {
    sorting *job = data;
    int64_t repeats = 0;
    for (int64_t i = begin; i < end; i++)
        repeats += sort_row(job->slots, job->slots.ptr[i], job->slots.ptr[i + 1]);
    job->repeats += repeats;
}

/* Leaves one column for each entry, and every term. */
static sprat_status merge_duplicates(const sprat_host *host, sprat_slots s, sprat_order *order) {
    const int64_t marks = sprat_div_up(order->entries, SPRAT_MARK_SPACING);
    const uint64_t continues = (uint64_t)SPRAT_CONTINUES << sprat_flag_shift(s.wide);
    order->mark = sprat_allocate(host, (size_t)marks, sizeof *order->mark);
    if (!order->mark)
        return sprat_out_of_memory();
    for (int64_t i = 0, t = 0, k = 0; i < order->rows; i++) {
        for (; t < s.ptr[i + 1]; t++)
            if (k > s.ptr[i] && s.col[t] == s.col[k - 1]) {
                sprat_set_term(s.term, s.wide, t, sprat_term_at(s.term, s.wide, t) | continues);
            } else {
                if (k % SPRAT_MARK_SPACING == 0)
                    order->mark[k / SPRAT_MARK_SPACING] = t;
                s.col[k++] = s.col[t];
            }
        s.ptr[i + 1] = k;
    }
    return SPRAT_OK;
}

static sprat_status find_diagonal(const sprat_host *host, sprat_slots s, sprat_order *order) {
    order->diagonal = sprat_allocate(host, (size_t)order->rows, sizeof *order->diagonal);
    if (!order->diagonal)
        return sprat_out_of_memory();
    for (int64_t i = 0; i < order->rows; i++) {
        int64_t k = s.ptr[i];
        while (k < s.ptr[i + 1] && s.col[k] != i)
            k++;
        order->diagonal[i] = k < s.ptr[i + 1] ? k : -1;
    }
    return SPRAT_OK;
}

static sprat_status order_slots(const sprat_input *in, const sprat_host *host, sprat_slots slots,
                                sprat_order *order) {
    sorting job = {.slots = slots};
    order->terms = slots.ptr[in->rows];
    sprat_loop_run(host, (sprat_loop){sort_rows, &job, in->rows, sprat_pieces(host, order->terms)});
    order->entries = order->terms - job.repeats;
    const sprat_status status = job.repeats ? merge_duplicates(host, slots, order) : SPRAT_OK;
    return !status && in->symmetry == SPRAT_HERMITIAN ? find_diagonal(host, slots, order) : status;
}

static bool keeps_given_order(const sprat_order *order) {
    const bool wide = sprat_terms_wide(order);
    int64_t t = 0;
    while (t < order->terms && sprat_term_at(order->term, wide, t) == (uint64_t)t)
        t++;
    return t == order->terms && !order->diagonal;
}

static sprat_status take_values(const sprat_input *in, const sprat_host *host, sprat_rows *rows,
                                sprat_order *order) {
    if (keeps_given_order(order)) {
        sprat_order_free(host, order);
        rows->val = in->values;
        return SPRAT_OK;
    }
    void *val = sprat_allocate(host, (size_t)order->entries, sprat_scalar_bytes(in->scalar));
    rows->val = val;
    rows->owns |= SPRAT_OWNS_VAL;
    return val ? sprat_order_apply(order, host, in->scalar, in->values, val)
               : sprat_out_of_memory();
}

sprat_status sprat_arrange(const sprat_input *in, const sprat_host *host, sprat_rows *rows,
                           sprat_order *order) {
    *order =
        (sprat_order){.given = sprat_input_values(in), .rows = (int32_t)in->rows, .base = in->base};
    sprat_slots slots = {.wide = sprat_terms_wide(order)};
    sprat_status status = sprat_scatter(in, host, &slots);
    *rows = shape_of(in);
    rows->ptr = slots.ptr;
    rows->col = slots.col;
    rows->owns = SPRAT_OWNS_PTR | SPRAT_OWNS_COL;
    order->term = slots.term;
    if (!status)
        status = order_slots(in, host, slots, order);
    if (!status)
        status = take_values(in, host, rows, order);
    if (status) {
        sprat_rows_free(host, rows);
        sprat_order_free(host, order);
    }
    return status;
}

/* Gives `t`, which `order` made from `a`, the sources of a's entries. */
static sprat_status carry_sources(const sprat_host *host, const sprat_rows *a,
                                  const sprat_order *order, sprat_rows *t) {
    const bool wide = sprat_terms_wide(order);
    uint32_t *source = sprat_allocate(host, (size_t)order->entries, sizeof *source);
    if (!source)
        return sprat_out_of_memory();
    for (int64_t k = 0; k < order->entries; k++) {
        const uint64_t from = order->term ? sprat_term_at(order->term, wide, k) : (uint64_t)k;
        source[k] = a->source ? a->source[from] : (uint32_t)from;
    }
    t->source = source;
    t->owns |= SPRAT_OWNS_SOURCE;
    return SPRAT_OK;
}

/* The rows of A are the columns of its transpose. */
sprat_status sprat_transpose(const sprat_host *host, sprat_rows *rows, bool sources) {
    const sprat_input columns = {.form = SPRAT_CSC,
                                 .rows = rows->cols,
                                 .cols = rows->rows,
                                 .scalar = rows->scalar,
                                 .block_rows = 1,
                                 .block_cols = 1,
                                 .major = {rows->ptr, true},
                                 .minor = {rows->col, false},
                                 .values = rows->val,
                                 .items = rows->ptr[rows->rows]};
    sprat_rows t;
    sprat_order order;
    sprat_status status = sprat_arrange(&columns, host, &t, &order);
    if (!status && !order.term) { /* the values stay where they are, and change hands */
        t.owns |= rows->owns & SPRAT_OWNS_VAL;
        rows->owns &= ~(uint32_t)SPRAT_OWNS_VAL;
    }
    if (!status && sources)
        status = carry_sources(host, rows, &order, &t);
    sprat_order_free(host, &order);
    sprat_rows_free(host, rows);
    *rows = t;
    if (status)
        sprat_rows_free(host, rows);
    return status;
}

sprat_status sprat_count_distinct(const sprat_input *in, const sprat_host *host, int64_t *entries) {
    int64_t longest = 0;
    for (int64_t i = 0; i < in->rows; i++)
        longest = sprat_max(longest, sprat_line_start(in, i + 1) - sprat_line_start(in, i));
    int32_t *memory = sprat_allocate_zeroed(host, (size_t)longest, 2 * sizeof *memory);
    if (!memory)
        return sprat_out_of_memory();
    const sprat_slots row = {.col = memory, .term = memory + longest};
    *entries = in->items;
    for (int64_t i = 0; i < in->rows; i++) {
        const int64_t first = sprat_line_start(in, i), length = sprat_line_start(in, i + 1) - first;
        for (int64_t k = 0; k < length; k++)
            row.col[k] = (int32_t)sprat_place(in, first + k);
        *entries -= sort_row(row, 0, length);
    }
    sprat_release(host, memory);
    return SPRAT_OK;
}
