/* The matrix that the caller gave, as checked rows, and the method that suits it. */
#ifndef SPRAT_SOLVE_GIVEN_H
#define SPRAT_SOLVE_GIVEN_H

#include "base/scalar.h"
#include "matrix/order.h"
#include "solve/triangles.h"
#include <sprat_solve.h>

typedef struct sprat_given {
    sprat_rows rows;
    sprat_order order;       /* from the caller's values to those of the rows */
    sprat_symmetry symmetry; /* as declared */
    int32_t base;
} sprat_given;

/* The rows may point into the caller's arrays. Even after a failure, sprat_given_free is due. */
sprat_status sprat_given_csr(sprat_given *given, const sprat_host *host, const sprat_csr *csr);

/* Where the rows own their values, overwrites them; else points to these. */
void sprat_given_take_values(sprat_given *given, const sprat_host *host, const void *values);

void sprat_given_free(sprat_given *given, const sprat_host *host);

/* The symmetry that CG needs. */
static inline sprat_symmetry sprat_self_adjoint(sprat_scalar scalar) {
    return sprat_is_complex(scalar) ? SPRAT_HERMITIAN : SPRAT_SYMMETRIC;
}

typedef struct sprat_diagnosis {
    sprat_likeness likeness;
    sprat_method method; /* what SPRAT_ANY_METHOD stands for */
    const char *why;
} sprat_diagnosis;

/* `a` may be in any numbering. */
sprat_status sprat_diagnose(const sprat_host *host, const sprat_rows *a, sprat_symmetry declared,
                            sprat_diagnosis *found);

#endif
