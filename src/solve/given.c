#include "solve/given.h"

#include "base/copy.h"
#include "base/error.h"
#include "matrix/arrange.h"
#include "solve/entries.h"
#include <stdatomic.h>

sprat_status sprat_given_csr(sprat_given *given, const sprat_host *host, const sprat_csr *csr) {
    *given = (sprat_given){0};
    if (!csr)
        return sprat_null_argument("sprat_csr");
    if ((unsigned)csr->index > SPRAT_I64)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "index is %d, which is no sprat_index",
                          (int)csr->index);
    sprat_input in = {.form = SPRAT_CSR,
                      .rows = csr->rows,
                      .cols = csr->cols,
                      .scalar = csr->scalar,
                      .symmetry = csr->symmetry,
                      .base = csr->base,
                      .block_rows = 1,
                      .block_cols = 1,
                      .major = {csr->row_ptr, csr->index == SPRAT_I64},
                      .minor = {csr->col_ind, csr->index == SPRAT_I64},
                      .values = csr->values};
    bool ascending = false;
    sprat_status status = sprat_check_reserved("sprat_csr", csr->reserved, sizeof csr->reserved);
    if (status || (status = sprat_input_check(&in, host, in.symmetry ? NULL : &ascending)))
        return status;
    if (in.symmetry && !sprat_is_complex(in.scalar))
        in.symmetry = SPRAT_SYMMETRIC;
    given->symmetry = in.symmetry;
    given->base = in.base;
    return ascending ? sprat_lend(&in, host, &given->rows)
                     : sprat_arrange(&in, host, &given->rows, &given->order);
}

void sprat_given_take_values(sprat_given *given, const sprat_host *host, const void *values) {
    sprat_rows *a = &given->rows;
    if (a->owns & SPRAT_OWNS_VAL)
        sprat_parallel_copy(host, (void *)a->val, values,
                            (size_t)sprat_entries_of(a) * sprat_scalar_bytes(a->scalar));
    else
        a->val = values;
}

void sprat_given_free(sprat_given *given, const sprat_host *host) {
    sprat_rows_free(host, &given->rows);
    sprat_order_free(host, &given->order);
    given->rows = (sprat_rows){0};
}

typedef struct signs {
    const sprat_rows *a;
    atomic_bool not_positive;
} signs;

static void check_signs(void *data, int64_t begin, int64_t end) {
    signs *s = data;
    bool positive = true;
    for (int64_t i = begin; i < end; i++)
        positive &= creal(sprat_value_at(s->a, i, i)) > 0;
    if (!positive)
        s->not_positive = true;
}

sprat_status sprat_diagnose(const sprat_host *host, const sprat_rows *a, sprat_symmetry declared,
                            sprat_diagnosis *found) {
    static const char *const reasons[2][3] = {
        {"the matrix is symmetric, with a positive diagonal",
         "the matrix is symmetric up to rounding, with a positive diagonal",
         "the matrix is not symmetric"},
        {"the matrix is Hermitian, with a positive diagonal",
         "the matrix is Hermitian up to rounding, with a positive diagonal",
         "the matrix is not Hermitian"}};
    *found = (sprat_diagnosis){SPRAT_UNLIKE_TRIANGLES, SPRAT_LSQR, "the matrix is not square"};
    if (a->rows != a->cols)
        return SPRAT_OK;
    if (declared == sprat_self_adjoint(a->scalar))
        found->likeness = SPRAT_EQUAL_TRIANGLES;
    else if (sprat_compare_triangles(host, a, &found->likeness))
        return SPRAT_ERROR_MEMORY;
    found->method = SPRAT_BICGSTAB;
    found->why = reasons[sprat_is_complex(a->scalar)][found->likeness];
    if (found->likeness == SPRAT_UNLIKE_TRIANGLES)
        return SPRAT_OK;
    signs s = {.a = a};
    sprat_loop_over_rows(host, a, check_signs, &s);
    if (s.not_positive)
        found->why = "the diagonal is not all positive, so the matrix is not positive definite";
    else
        found->method = SPRAT_CG;
    return SPRAT_OK;
}
