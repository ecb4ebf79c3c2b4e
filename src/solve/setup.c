/* From the caller's matrix to the solver's matrix and preconditioner, at first and for new values.
 *
 *     caller's rows -> a copy, renumbered -> its lower triangle, mirrored -> tuned matrix
 *                                                                        \-> preconditioner
 *
 * Either step in the middle is left out where it would gain nothing. */
#include "base/copy.h"
#include "base/error.h"
#include "matrix/handle.h"
#include "solve/entries.h"
#include "solve/permute.h"
#include "solve/scale.h"
#include "solve/solver.h"
#include <inttypes.h>

static const sprat_rows *working_rows(const sprat_solver *s) {
    return s->copy.ptr ? &s->copy : &s->given.rows;
}

static void take_shape(sprat_solver *s, int64_t rows, int64_t cols, int64_t entries,
                       sprat_scalar scalar) {
    s->rows = rows;
    s->cols = cols;
    s->work = (double)(entries + rows + cols);
    s->scalar = scalar;
}

/* Keeps the method that was asked for, or takes the one that was found. */
static sprat_status settle_method(sprat_solver *s, const sprat_solver_options *how,
                                  const sprat_diagnosis *found) {
    s->method = how->method ? how->method : found->method;
    s->why = how->method ? "it was asked for" : found->why;
    if (s->rows != s->cols && s->method != SPRAT_LSQR)
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED,
                          "%s needs a square matrix, not %" PRId64 " x %" PRId64 "; use LSQR",
                          s->method == SPRAT_CG ? "CG" : "BiCGStab", s->rows, s->cols);
    return sprat_preconditioner_choose(&s->m, how, s->method, s->rows, s->scalar);
}

static sprat_status precondition(sprat_solver *s) {
    const sprat_sweep_request request = {.flags = s->takes_updates ? SPRAT_VALUES_CHANGE : 0,
                                         .base = s->given.base,
                                         .caller_row = s->numbering.order};
    return sprat_preconditioner_build(&s->m, &s->host, working_rows(s), request);
}

/* The entries are taken out of the handle only to choose the method or build a preconditioner. */
sprat_status sprat_set_up_for_matrix(sprat_solver *s, const sprat_solver_options *how) {
    sprat_info info;
    sprat_status status = sprat_describe(s->matrix, &info);
    if (status)
        return status;
    take_shape(s, info.rows, info.cols, info.entries, info.scalar);
    sprat_rows *rows = &s->given.rows;
    sprat_diagnosis found = {0};
    if (!how->method && !(status = sprat_handle_rows(s->matrix, rows)))
        status = sprat_diagnose(&s->host, rows, info.symmetry, &found);
    if (status || (status = settle_method(s, how, &found)))
        return status;
    if (sprat_needs_entries(&s->m) && !rows->ptr)
        status = sprat_handle_rows(s->matrix, rows);
    if (!status)
        status = s->method == SPRAT_LSQR ? sprat_prepare_transpose(s->matrix) : precondition(s);
    sprat_given_free(&s->given, &s->host);
    return status;
}

/* A small matrix that is only lent is likely to be solved once, in so few steps that tuning would
 * take longer than they do. */
static bool runs_bare(const sprat_solver *s, const sprat_options *o) {
    enum { MOST_ROWS = 2048, MOST_ENTRIES = 1 << 17 };
    if (o->force || o->measure_seconds > 0 || o->multiplies || !(o->flags & SPRAT_BORROW))
        return false;
    return sprat_max(s->rows, s->cols) <= MOST_ROWS &&
           sprat_entries_of(&s->given.rows) <= MOST_ENTRIES;
}

static bool may_rearrange(const sprat_solver *s, const sprat_solver_options *how,
                          const sprat_options *o) {
    enum { FEWEST_PRODUCTS = 64 };
    if (s->takes_updates && sprat_entries_of(&s->given.rows) > UINT32_MAX)
        return false;
    return how->method != SPRAT_LSQR && !runs_bare(s, o) &&
           (!o->multiplies || o->multiplies >= FEWEST_PRODUCTS);
}

static sprat_status make_copy(sprat_solver *s) {
    return sprat_permute(&s->host, &s->given.rows, &s->numbering, s->takes_updates, &s->copy);
}

static sprat_status renumber(sprat_solver *s) {
    const sprat_status status = sprat_choose_numbering(&s->host, &s->given.rows, &s->numbering);
    return status || !s->numbering.order ? status : make_copy(s);
}

/* Equal triangles may differ after an update, unless the symmetry was declared. */
static bool needs_mirroring(const sprat_solver *s, sprat_likeness likeness) {
    if (s->method != SPRAT_CG || s->given.symmetry)
        return false;
    return likeness == SPRAT_ROUNDED_TRIANGLES ||
           (likeness == SPRAT_EQUAL_TRIANGLES && s->takes_updates);
}

static sprat_status mirror(sprat_solver *s) {
    s->one_triangle = true;
    const sprat_status status = s->copy.ptr ? SPRAT_OK : make_copy(s);
    return status ? status : sprat_mirror_lower(&s->host, &s->copy);
}

/* Chooses the numbering, the method and the storage. *symmetry is what the working rows then have
 * for certain. The triangles are compared after the renumbering, which brings them together. */
static sprat_status lay_out(sprat_solver *s, const sprat_solver_options *how,
                            const sprat_options *options, sprat_symmetry *symmetry) {
    const bool rearranges = may_rearrange(s, how, options);
    sprat_status status = rearranges && !how->sweep && !how->precondition ? renumber(s) : SPRAT_OK;
    sprat_diagnosis found = {.likeness = SPRAT_UNLIKE_TRIANGLES};
    if (!status && (!how->method || (how->method == SPRAT_CG && rearranges)))
        status = sprat_diagnose(&s->host, working_rows(s), s->given.symmetry, &found);
    if (status || (status = settle_method(s, how, &found)))
        return status;
    if (rearranges && needs_mirroring(s, found.likeness))
        status = mirror(s);
    const bool stay_equal = found.likeness == SPRAT_EQUAL_TRIANGLES && !s->takes_updates;
    *symmetry = s->one_triangle || stay_equal ? sprat_self_adjoint(s->scalar) : s->given.symmetry;
    return status;
}

static sprat_status tune(sprat_solver *s, sprat_symmetry symmetry, sprat_options options) {
    const bool bare = runs_bare(s, &options);
    if (s->method == SPRAT_LSQR && (bare || (!options.force && sprat_is_tall(&s->given.rows))))
        return sprat_tall_init(&s->tall, &s->host, &s->given.rows);
    if (bare)
        return SPRAT_OK;
    options.flags &= ~(uint32_t)SPRAT_BORROW;
    sprat_rows rows = *working_rows(s);
    rows.source = NULL; /* an update gives the handle the rows' own values */
    const sprat_status status = sprat_handle_from_rows(&s->tuned, &rows, symmetry, &options);
    s->matrix = s->tuned;
    return status || s->method != SPRAT_LSQR ? status : sprat_prepare_transpose(s->tuned);
}

static bool runs_read_given(const sprat_solver *s) { return s->one_triangle || !s->matrix; }

static sprat_status keep_what_is_needed(sprat_solver *s, bool borrows) {
    if (!s->takes_updates) {
        sprat_rows_free(&s->host, &s->copy);
        sprat_order_free(&s->host, &s->given.order);
    } else if (s->given.order.term) {
        const size_t entries = (size_t)s->given.order.entries;
        s->merged = sprat_allocate(&s->host, entries, sprat_scalar_bytes(s->scalar));
        if (!s->merged)
            return sprat_out_of_memory();
    }
    if (s->takes_updates || runs_read_given(s))
        return borrows ? SPRAT_OK : sprat_rows_detach(&s->host, &s->given.rows, runs_read_given(s));
    sprat_given_free(&s->given, &s->host);
    return SPRAT_OK;
}

/* The preconditioner comes before the matrix, since it needs more memory while it is made. */
sprat_status sprat_set_up_for_rows(sprat_solver *s, const sprat_solver_options *how,
                                   sprat_options options) {
    const sprat_rows *a = &s->given.rows;
    s->takes_updates = options.flags & SPRAT_VALUES_CHANGE;
    take_shape(s, a->rows, a->cols, sprat_entries_of(a), a->scalar);
    sprat_symmetry symmetry = SPRAT_GENERAL;
    sprat_status status = lay_out(s, how, &options, &symmetry);
    if (status)
        return status;
    s->a_shift = sprat_shift_for_rows(working_rows(s));
    status = precondition(s);
    if (!status)
        status = tune(s, symmetry, options);
    return status ? status : keep_what_is_needed(s, options.flags & SPRAT_BORROW);
}

/* What can refuse the values comes first. `merged` and the copy are only scratch. */
sprat_status sprat_take_new_values(sprat_solver *s, const void *values) {
    sprat_status status = SPRAT_OK;
    if (s->merged) {
        if ((status = sprat_order_apply(&s->given.order, &s->host, s->scalar, values, s->merged)))
            return status;
        values = s->merged;
    }
    sprat_rows rows = *working_rows(s);
    if (s->copy.ptr)
        sprat_permute_values(&s->host, values, &rows);
    else
        rows.val = values;
    if (s->one_triangle)
        sprat_conjugate_upper(&s->host, &rows);
    status = sprat_preconditioner_build(&s->m, &s->host, &rows, (sprat_sweep_request){0});
    if (!status && s->tuned)
        status = sprat_update_values(s->tuned, rows.val);
    if (status)
        return status;
    s->a_shift = sprat_shift_for_rows(&rows);
    if (runs_read_given(s))
        sprat_given_take_values(&s->given, &s->host, values);
    return SPRAT_OK;
}
