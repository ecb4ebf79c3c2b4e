/* A handle's life: made from arrays or from checked rows, updated, and freed. */
#include "base/copy.h"
#include "base/error.h"
#include "matrix/arrange.h"
#include "matrix/handle.h"
#include "sweep/handle.h"
#include <inttypes.h>

static sprat_status check_method(const sprat_sweep_method *m) {
    const sprat_status wrong = SPRAT_ERROR_ARGUMENT;
    if ((unsigned)m->kind > SPRAT_IC0)
        return sprat_fail(wrong, "kind is %d, which is no sprat_sweep_kind", (int)m->kind);
    if (m->unit_diagonal != 0 && m->unit_diagonal != 1)
        return sprat_fail(wrong, "unit_diagonal is %d; it must be 0 or 1", m->unit_diagonal);
    if (m->unit_diagonal && m->kind != SPRAT_LOWER && m->kind != SPRAT_UPPER)
        return sprat_fail(wrong, "unit_diagonal is for SPRAT_LOWER and SPRAT_UPPER only");
    if (!(m->omega >= 0 && m->omega < 2))
        return sprat_fail(wrong, "omega is %g; it must be above 0 and below 2", m->omega);
    if (m->omega != 0 && m->omega != 1 && m->kind != SPRAT_SSOR)
        return sprat_fail(wrong, "omega is for SPRAT_SSOR only");
    return sprat_check_reserved("sprat_sweep_method", m->reserved, sizeof m->reserved);
}

static sprat_status check_square(int64_t rows, int64_t cols) {
    return rows == cols ? SPRAT_OK
                        : sprat_fail(SPRAT_ERROR_INPUT,
                                     "a sweep needs a square matrix, not %" PRId64 " x %" PRId64,
                                     rows, cols);
}

static sprat_status fill(sprat_sweep *s, const sprat_rows *a, const char *force) {
    sprat_cpu cpu;
    sprat_status status = sprat_cpu_detect(&cpu);
    if (!status)
        status = sprat_parse_sweep_technique(force, &s->technique);
    if (status)
        return status;
    s->isa = cpu.isa;
    s->kernels = sprat_sweep_kernels_for(cpu.isa, s->scalar);
    status = sprat_sweep_refill(s, a);
    if (status)
        return status;
    sprat_scratch *first_scratch = sprat_sweep_scratch(s, s->sides, 0);
    if (!first_scratch)
        return sprat_out_of_memory();
    sprat_return_scratch(first_scratch);
    return SPRAT_OK;
}

sprat_status sprat_sweep_from_rows(sprat_sweep **s, const sprat_host *host, const sprat_rows *a,
                                   const sprat_sweep_request *request) {
    *s = NULL;
    sprat_status status = check_method(&request->method);
    if (!status)
        status = check_square(a->rows, a->cols);
    if (status)
        return status;
    sprat_sweep *made = sprat_allocate(host, 1, sizeof *made);
    if (!made)
        return sprat_out_of_memory();
    *made = (sprat_sweep){*host, *request, .rows = a->rows, .scalar = a->scalar};
    made->request.force = NULL;
    made->request.method.omega = request->method.omega != 0 ? request->method.omega : 1;
    status = fill(made, a, request->force);
    if (status)
        sprat_sweep_free(made);
    else
        *s = made;
    return status;
}

/* Takes over the index arrays that `a` owns, and copies the others. */
static sprat_status keep_pattern(sprat_sweep *s, sprat_rows *a) {
    const uint32_t taken = a->owns & (SPRAT_OWNS_PTR | SPRAT_OWNS_COL);
    s->pattern = (sprat_rows){a->rows, a->cols, a->scalar, taken, .ptr = a->ptr, .col = a->col};
    a->owns &= ~taken;
    return sprat_rows_detach(&s->host, &s->pattern, false);
}

/* Checks the arrays. One triangle of a symmetric matrix is taken as it is, or as its transpose,
 * where the kind reads no other. */
static sprat_status check_input(sprat_input *in, const sprat_host *host, sprat_sweep_kind kind,
                                bool *ascending) {
    sprat_status status = sprat_input_check(in, host, ascending);
    if (!status)
        status = check_square(in->rows, in->cols);
    if (status || !in->symmetry)
        return status;
    if (!sprat_is_complex(in->scalar))
        in->symmetry = SPRAT_SYMMETRIC;
    if (in->symmetry == SPRAT_SYMMETRIC && kind != SPRAT_SSOR && kind != SPRAT_ILU0) {
        in->symmetry = SPRAT_GENERAL;
        in->form = in->lower == (kind == SPRAT_UPPER) ? SPRAT_CSC : SPRAT_CSR;
    }
    *ascending = *ascending && !in->symmetry && in->form == SPRAT_CSR;
    return SPRAT_OK;
}

static sprat_status from_input(sprat_sweep **s, const sprat_host *host, sprat_input *in,
                               const sprat_sweep_request *request) {
    bool ascending = false;
    sprat_status status = check_input(in, host, request->method.kind, &ascending);
    if (status)
        return status;
    sprat_rows rows;
    sprat_order order = {.given = in->items, .entries = in->items};
    status = ascending ? sprat_lend(in, host, &rows) : sprat_arrange(in, host, &rows, &order);
    if (status)
        return status;
    status = sprat_sweep_from_rows(s, host, &rows, request);
    if (status) {
        sprat_order_free(host, &order);
    } else {
        (*s)->order = order;
        status = keep_pattern(*s, &rows);
    }
    sprat_rows_free(host, &rows);
    return status;
}

static sprat_status check_call(const sprat_csr *csr, const sprat_sweep_method *method,
                               const sprat_options *options) {
    if (!csr || !method)
        return sprat_null_argument(csr ? "sprat_sweep_method" : "sprat_csr");
    if ((unsigned)csr->index > SPRAT_I64)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "index is %d, which is no sprat_index",
                          (int)csr->index);
    if (options->flags & SPRAT_BORROW)
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED, "a sweep cannot borrow: it packs the matrix");
    const sprat_status status = sprat_check_options(options);
    return status ? status : sprat_check_reserved("sprat_csr", csr->reserved, sizeof csr->reserved);
}

sprat_status sprat_sweep_from_csr(sprat_sweep **s, const sprat_csr *csr,
                                  const sprat_sweep_method *method, const sprat_options *options) {
    if (!s)
        return sprat_null_argument("the place for the handle");
    *s = NULL;
    const sprat_options o = options ? *options : (sprat_options){0};
    sprat_status status = check_call(csr, method, &o);
    if (status)
        return status;
    const sprat_host host = {o.allocator, o.tasks, o.threads};
    const sprat_sweep_request request = {*method, o.flags, o.force, .base = csr->base};
    const bool wide = csr->index == SPRAT_I64;
    sprat_input in = {SPRAT_CSR,
                      csr->rows,
                      csr->cols,
                      csr->scalar,
                      csr->symmetry,
                      csr->base,
                      .block_rows = 1,
                      .block_cols = 1,
                      .major = {csr->row_ptr, wide},
                      .minor = {csr->col_ind, wide},
                      .values = csr->values};
    status = from_input(s, &host, &in, &request);
    if (status) {
        sprat_sweep_free(*s);
        *s = NULL;
    }
    return status;
}

static sprat_status update_in_order(sprat_sweep *s, const void *values) {
    if (!s->sums)
        s->sums = sprat_allocate(&s->host, (size_t)s->order.entries, sprat_scalar_bytes(s->scalar));
    if (!s->sums)
        return sprat_out_of_memory();
    sprat_rows a = s->pattern;
    a.val = s->sums;
    sprat_status status = sprat_order_apply(&s->order, &s->host, s->scalar, values, s->sums);
    if (!status)
        status = sprat_sweep_refill(s, &a);
    if (!(s->request.flags & SPRAT_VALUES_CHANGE)) {
        sprat_release(&s->host, s->sums);
        s->sums = NULL;
    }
    return status;
}

sprat_status sprat_sweep_update_values(sprat_sweep *s, const void *values) {
    if (!s)
        return sprat_null_argument("the handle");
    if (!s->order.given)
        return SPRAT_OK;
    if (!values)
        return sprat_null_argument("values");
    if (s->order.term)
        return update_in_order(s, values);
    sprat_rows a = s->pattern;
    a.val = values;
    return sprat_sweep_refill(s, &a);
}

void sprat_sweep_free(sprat_sweep *s) {
    if (!s)
        return;
    const sprat_host host = s->host;
    sprat_drop_transposed(s);
    for (int side = 0; side < SPRAT_SIDES; side++)
        if (sprat_in_use(&s->sides[side]))
            sprat_triangle_free(&s->sides[side]);
    sprat_room_free(&host, &s->room);
    sprat_rows_free(&host, &s->pattern);
    sprat_order_free(&host, &s->order);
    sprat_release(&host, s->sums);
    sprat_release(&host, s->reciprocals);
    sprat_free_scratch(&host, &s->pool);
    sprat_release(&host, s);
}
