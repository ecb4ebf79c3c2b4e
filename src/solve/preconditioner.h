/* A solver's preconditioner: a diagonal matrix D that the passes apply, a sweep or a callback. */
#ifndef SPRAT_SOLVE_PRECONDITIONER_H
#define SPRAT_SOLVE_PRECONDITIONER_H

#include "sweep/sweep.h"
#include <sprat_solve.h>

/* The first five are those that have names. */
typedef enum sprat_preconditioning {
    SPRAT_BY_NOTHING,
    SPRAT_BY_JACOBI,
    SPRAT_BY_SSOR,
    SPRAT_BY_IC0,
    SPRAT_BY_ILU0,
    SPRAT_BY_SWEEP,
    SPRAT_BY_CALLBACK
} sprat_preconditioning;

typedef struct sprat_preconditioner {
    sprat_preconditioning by;
    void *diagonal;           /* Jacobi's D, a padded vector */
    const void *d;            /* `diagonal`; NULL where D need not be applied */
    sprat_sweep *factors;     /* of a named sweep */
    const sprat_sweep *sweep; /* the caller's */
    int (*callback)(void *context, const void *r, void *z);
    void *context;
} sprat_preconditioner;

static inline bool sprat_is_diagonal(const sprat_preconditioner *m) {
    return m->by <= SPRAT_BY_JACOBI;
}

static inline bool sprat_needs_entries(const sprat_preconditioner *m) {
    return m->by >= SPRAT_BY_JACOBI && m->by <= SPRAT_BY_ILU0;
}

/* Reads what `how` asks for a matrix of this size and type. It builds nothing. */
sprat_status sprat_preconditioner_choose(sprat_preconditioner *m, const sprat_solver_options *how,
                                         sprat_method method, int64_t rows, sprat_scalar scalar);

const char *sprat_preconditioner_name(const sprat_preconditioner *m);

/* Builds a preconditioner that needs the entries, or renews it from new values, which allocates
 * nothing. A failure changes nothing. */
sprat_status sprat_preconditioner_build(sprat_preconditioner *m, const sprat_host *host,
                                        const sprat_rows *a, sprat_sweep_request request);

void sprat_preconditioner_free(sprat_preconditioner *m, const sprat_host *host);

#endif
