#include "matrix/width.h"

#include "base/system.h"
#include "base/traits.h"
#include "matrix/handle.h"

sprat_makeup sprat_makeup_of(const sprat_plan *plan) {
    double entries[SPRAT_ENCODING_END] = {0}, all = 1;
    for (int64_t k = 0; k < plan->strip_count; k++) {
        entries[plan->strips[k]->encoding] += plan->strips[k]->entries;
        all += plan->strips[k]->entries;
    }
    const double grouped = entries[SPRAT_BLOCKS] + entries[SPRAT_NODES] + entries[SPRAT_RUNS];
    return (sprat_makeup){entries[SPRAT_DIAGONALS] / all, entries[SPRAT_SLICES] / all,
                          grouped / all};
}

/* A wide plan costs about as much as 16 products with one line of vectors, and halves each. */
static bool allows_wide_plan(const sprat_matrix *a, double lines) {
    const sprat_request *request = &a->request;
    if (a->flags & SPRAT_NO_SECOND_PLAN || request->force)
        return false;
    return sprat_tuning_pays(request) ||
           (request->multiplies > 1 && (double)request->multiplies * lines >= 16);
}

/* `diagonals` and `slices` take eight rows at a time, and have kernels for 2, 4 and 8 real vectors.
 * Up to half a line of them, that beats a wide plan on stencils and on rows that share no columns.
 * The kernels for mirrored strips and for column maps are slower. */
static bool forward_plan_wins_by_rows(const sprat_matrix *a, int64_t vectors, double lines) {
    const sprat_plan *plan = a->plan;
    if (lines > 0.5 || vectors & (vectors - 1) || sprat_is_complex(a->scalar))
        return false;
    if (a->makeup.diagonal > 0.5)
        return vectors <= 4;
    return a->makeup.sliced > 0.5 && a->makeup.grouped < 0.1 && !plan->mirrored &&
           !plan->longest_map;
}

/* A wide plan must turn X and Z, which in cycles costs
 *     entries * (single or grouped cost of a line) + (rows + columns) * (13 + 24 * lines).
 * The forward plan takes the vectors in turn, and saves a little on each. But its cost holds only
 * while they stay in the caches, unless it reads them in order, as a stencil does. Beyond
 * the caches the wide plan wins from 16 vectors on. */
static bool forward_plan_wins_by_columns(const sprat_matrix *a, int64_t vectors, double lines) {
    if (a->makeup.diagonal > 0.5)
        return true;
    const double length = (double)a->rows + a->cols;
    if (vectors >= 16 &&
        length * lines * SPRAT_LINE_BYTES > 0.4 * (double)sprat_machine()->l3_bytes)
        return false;
    const sprat_schedule *forward = sprat_forward_schedule(a);
    const double grouped = a->makeup.grouped, parts = sprat_is_complex(a->scalar) ? 1.7 : 1;
    const double entry = (1 - grouped) * (2.4 + 1.9 * lines) + grouped * (1 + lines);
    const double wide = (double)a->plan->entries * entry * parts + length * (13 + 24 * lines);
    return 0.9 * forward->cost_before[forward->panel_count] * (double)vectors < wide;
}

bool sprat_takes_wide_plan(const sprat_matrix *a, bool transposed, int64_t vectors,
                           sprat_layout layout) {
    const double lines = (double)vectors * (double)sprat_scalar_bytes(a->scalar) / SPRAT_LINE_BYTES;
    if (!a->plan->entries)
        return false;
    if (a->flags & SPRAT_BORROW)
        return !transposed && layout == SPRAT_ROW_MAJOR && !a->borrowed.minor.wide;
    if (!allows_wide_plan(a, lines))
        return false;
    return layout == SPRAT_ROW_MAJOR ? !forward_plan_wins_by_rows(a, vectors, lines)
                                     : !forward_plan_wins_by_columns(a, vectors, lines);
}
