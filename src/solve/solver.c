/* A solver's life: made, updated, described, freed. It raises no floating-point exception. */
#include "solve/solver.h"

#include "base/error.h"
#include "matrix/handle.h"
#include "solve/entries.h"
#include <fenv.h>

static sprat_status check_how(const sprat_solver_options *how) {
    if ((unsigned)how->method > SPRAT_LSQR)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "method is %d, which is no sprat_method",
                          (int)how->method);
    return sprat_check_reserved("sprat_solver_options", how->reserved, sizeof how->reserved);
}

static sprat_status allocate_solver(sprat_solver **s, const sprat_host *host,
                                    const sprat_solver_options *how) {
    const sprat_status status = check_how(how);
    if (status)
        return status;
    *s = sprat_allocate_zeroed(host, 1, sizeof **s);
    if (!*s)
        return sprat_out_of_memory();
    (*s)->host = *host;
    return SPRAT_OK;
}

static sprat_status allocate_vectors(sprat_solver *s) {
    sprat_vectors *v = &s->vectors;
    void **const long_as_cols[] = {&v->x, &v->p, &v->v, &v->t, &v->aside, &v->shadow, &v->z, &v->y};
    size_t count = s->method == SPRAT_LSQR ? 4 : 5;
    if (s->method == SPRAT_BICGSTAB)
        count = sprat_is_diagonal(&s->m) ? 7 : 8;
    const size_t row_bytes = sprat_vector_bytes(s->scalar, s->rows);
    const size_t col_bytes = sprat_vector_bytes(s->scalar, s->cols);
    char *memory = s->memory = sprat_allocate(&s->host, 1, 2 * row_bytes + count * col_bytes);
    if (!memory)
        return sprat_out_of_memory();
    v->b = memory;
    v->r = memory + row_bytes;
    for (size_t n = 0; n < count; n++)
        *long_as_cols[n] = memory + 2 * row_bytes + n * col_bytes;
    return SPRAT_OK;
}

/* Gives the solver to the caller if all went well, and else frees it. */
static sprat_status hand_over(sprat_solver **place, sprat_solver *s, sprat_status status) {
    if (!status)
        status = sprat_passes_init(&s->passes, &s->host, s->scalar);
    if (!status)
        status = allocate_vectors(s);
    if (status)
        sprat_solver_free(s);
    else
        *place = s;
    return status;
}

static sprat_status check_options(sprat_options options) {
    if (options.flags & SPRAT_STORE_F32)
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED,
                          "a solver takes no SPRAT_STORE_F32: it would solve another system");
    options.flags &= ~(uint32_t)SPRAT_BORROW;
    return sprat_check_options(&options);
}

sprat_status sprat_solver_from_csr(sprat_solver **s, const sprat_csr *csr,
                                   const sprat_solver_options *how, const sprat_options *options) {
    if (!s)
        return sprat_null_argument("the place for the solver");
    *s = NULL;
    const sprat_solver_options h = how ? *how : (sprat_solver_options){0};
    const sprat_options o = options ? *options : (sprat_options){0};
    const sprat_host host = {.allocator = o.allocator, .tasks = o.tasks, .threads = o.threads};
    sprat_solver *made = NULL;
    sprat_status status = check_options(o);
    if (status || (status = allocate_solver(&made, &host, &h)))
        return status;
    fenv_t callers;
    feholdexcept(&callers);
    status = sprat_given_csr(&made->given, &host, csr);
    if (!status)
        status = sprat_set_up_for_rows(made, &h, o);
    fesetenv(&callers);
    return hand_over(s, made, status);
}

sprat_status sprat_solver_from_matrix(sprat_solver **s, const sprat_matrix *a,
                                      const sprat_solver_options *how) {
    if (!s)
        return sprat_null_argument("the place for the solver");
    *s = NULL;
    if (!a)
        return sprat_null_argument("the handle");
    const sprat_solver_options h = how ? *how : (sprat_solver_options){0};
    sprat_solver *made = NULL;
    sprat_status status = allocate_solver(&made, &a->host, &h);
    if (status)
        return status;
    made->matrix = a;
    made->probes = true;
    made->probed = -1;
    fenv_t callers;
    feholdexcept(&callers);
    status = sprat_set_up_for_matrix(made, &h);
    fesetenv(&callers);
    return hand_over(s, made, status);
}

sprat_status sprat_solver_update_values(sprat_solver *s, const void *values) {
    if (!s)
        return sprat_null_argument("the solver");
    if (!s->takes_updates)
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED,
                          "new values need a solver that was made by "
                          "sprat_solver_from_csr with SPRAT_VALUES_CHANGE");
    if (!values)
        return sprat_entries_of(&s->given.rows) ? sprat_null_argument("values") : SPRAT_OK;
    fenv_t callers;
    feholdexcept(&callers);
    const sprat_status status = sprat_take_new_values(s, values);
    fesetenv(&callers);
    return status;
}

sprat_status sprat_solve(const sprat_csr *csr, const sprat_solver_options *how,
                         const sprat_problem *problem, sprat_result *result) {
    sprat_solver *s = NULL;
    sprat_status status =
        sprat_solver_from_csr(&s, csr, how, &(sprat_options){.flags = SPRAT_BORROW});
    if (!status)
        status = sprat_solver_run(s, problem, result);
    sprat_solver_free(s);
    return status;
}

sprat_status sprat_solver_describe(const sprat_solver *s, sprat_solver_info *info) {
    if (!s || !info)
        return sprat_null_argument(s ? "info" : "the solver");
    sprat_sweep_info factors = {0};
    const sprat_status status =
        s->m.factors ? sprat_sweep_describe(s->m.factors, &factors) : SPRAT_OK;
    if (!status)
        *info = (sprat_solver_info){.method = s->method,
                                    .renumbered = s->numbering.order != NULL,
                                    .one_triangle = s->one_triangle,
                                    .why = s->why,
                                    .preconditioner = sprat_preconditioner_name(&s->m),
                                    .shift = factors.shift,
                                    .matrix = s->matrix};
    return status;
}

void sprat_solver_free(sprat_solver *s) {
    if (!s)
        return;
    const sprat_host host = s->host;
    sprat_release(&host, s->memory);
    sprat_release(&host, s->merged);
    sprat_rows_free(&host, &s->copy);
    sprat_given_free(&s->given, &host);
    sprat_preconditioner_free(&s->m, &host);
    sprat_release(&host, s->tall.shares);
    sprat_free(s->tuned);
    sprat_numbering_free(&host, &s->numbering);
    sprat_release(&host, s);
}
