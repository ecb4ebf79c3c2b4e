#include "matrix/order.h"

#include "base/error.h"
#include "base/factors.h"
#include "matrix/input.h"
#include "matrix/split.h"
#include <math.h>
#include <string.h>

typedef struct gather {
    const sprat_order *order;
    sprat_scalar scalar;
    const char *given;
    char *entries;
} gather;

static double real_at(const void *reals, bool single, int64_t k) {
    return single ? ((const float *)reals)[k] : ((const double *)reals)[k];
}

SPRAT_SPECIALISED void copy_scalars(const gather *g, int64_t begin, int64_t end, size_t bytes) {
    const uint32_t *position = g->order->term;
    const char *given = g->given;
    char *entries = g->entries;
    for (int64_t k = begin; k < end; k++)
        memcpy(entries + k * bytes, given + position[k] * bytes, bytes);
}

static void copy_entries(void *data, int64_t begin, int64_t end) {
    const gather *g = data;
    if (g->scalar == SPRAT_F32)
        copy_scalars(g, begin, end, 4);
    else if (g->scalar == SPRAT_C64)
        copy_scalars(g, begin, end, 16);
    else
        copy_scalars(g, begin, end, 8);
}

/* The real (part 0) or imaginary (part 1) sum of terms [first, end). It carries its rounding errors
 * along (Knuth's two-sum), so that any number of duplicates costs about one rounding. */
static double sum_of(const gather *g, int64_t first, int64_t end, int part) {
    const bool wide = sprat_terms_wide(g->order), single = sprat_is_single(g->scalar);
    const int shift = sprat_flag_shift(wide), parts = 1 + sprat_is_complex(g->scalar);
    double sum = -0.0, lost = 0;
    for (int64_t t = first; t < end; t++) {
        const uint64_t term = sprat_term_at(g->order->term, wide, t);
        const int64_t position = (int64_t)(term & (((uint64_t)1 << shift) - 1));
        const double given = real_at(g->given, single, position * parts + part);
        const double value = part && term >> shift & SPRAT_CONJUGATE ? -given : given;
        const double next = sum + value, taken = next - sum;
        lost += (sum - (next - taken)) + (value - taken);
        sum = t == first ? value : next;
    }
    return end - first > 1 && lost != 0 && isfinite(lost) ? sum + lost : sum;
}

static void sum_entries(void *data, int64_t first_mark, int64_t end_mark) {
    const gather *g = data;
    const sprat_order *order = g->order;
    const bool wide = sprat_terms_wide(order);
    const int shift = sprat_flag_shift(wide), parts = 1 + sprat_is_complex(g->scalar);
    const int64_t begin = first_mark * SPRAT_MARK_SPACING;
    const int64_t end = sprat_min(end_mark * SPRAT_MARK_SPACING, order->entries);
    int64_t t = order->mark && begin < end ? order->mark[first_mark] : begin;
    for (int64_t k = begin; k < end; k++) {
        const int64_t first = t++;
        while (t < order->terms && sprat_term_at(order->term, wide, t) >> shift & SPRAT_CONTINUES)
            t++;
        for (int part = 0; part < parts; part++)
            if (sprat_is_single(g->scalar))
                ((float *)g->entries)[k * parts + part] = (float)sum_of(g, first, t, part);
            else
                ((double *)g->entries)[k * parts + part] = sum_of(g, first, t, part);
    }
}

static sprat_status check_diagonal(const gather *g) {
    for (int32_t i = 0; i < g->order->rows; i++) {
        const int64_t k = g->order->diagonal[i];
        const double imaginary =
            k < 0 ? 0 : real_at(g->entries, sprat_is_single(g->scalar), 2 * k + 1);
        if (imaginary != 0)
            return sprat_fail(SPRAT_ERROR_INPUT,
                              "row %d: the diagonal of a Hermitian matrix must be real, but has "
                              "the imaginary part %g",
                              i + g->order->base, imaginary);
    }
    return SPRAT_OK;
}

sprat_status sprat_order_apply(const sprat_order *order, const sprat_host *host,
                               sprat_scalar scalar, const void *given, void *entries) {
    gather g = {order, scalar, given, entries};
    const int64_t marks = sprat_div_up(order->entries, SPRAT_MARK_SPACING);
    if (sprat_order_is_direct(order))
        sprat_split(host, order->entries, copy_entries, &g);
    else
        sprat_loop_run(host,
                       (sprat_loop){sum_entries, &g, marks, sprat_pieces(host, order->terms)});
    return order->diagonal ? check_diagonal(&g) : SPRAT_OK;
}

void sprat_order_free(const sprat_host *host, sprat_order *order) {
    sprat_release(host, order->term);
    sprat_release(host, order->mark);
    sprat_release(host, order->diagonal);
    order->term = order->mark = order->diagonal = NULL;
}
