/* What a sprat_solver holds. */
#ifndef SPRAT_SOLVE_SOLVER_H
#define SPRAT_SOLVE_SOLVER_H

#include "solve/given.h"
#include "solve/numbering.h"
#include "solve/preconditioner.h"
#include "solve/tall.h"

/* Padded vectors in the solver's numbering. Each method says what it keeps in them. */
typedef struct sprat_vectors {
    void *b, *r;          /* as long as the rows */
    void *x, *p, *v, *t;  /* as long as the columns */
    void *aside;          /* for CG and BiCGStab; touched only by a guess or a restart */
    void *shadow, *z, *y; /* for BiCGStab only; y only with a sweep or a callback */
} sprat_vectors;

struct sprat_solver {
    sprat_host host;
    int64_t rows, cols;
    double work; /* of a step, in entries and elements */
    sprat_scalar scalar;
    sprat_method method;
    const char *why;
    int a_shift;    /* see scale.h */
    bool probes;    /* a handle was given, so a product must find a_shift */
    int64_t probed; /* the handle's updates when it did, or -1 */

    sprat_numbering numbering;
    bool one_triangle;          /* the matrix is the lower triangle and its mirror image */
    const sprat_matrix *matrix; /* in that numbering; NULL where the caller's rows serve */
    sprat_matrix *tuned;        /* `matrix`, if the solver made it */
    sprat_tall tall;
    sprat_preconditioner m;

    /* The caller's rows outlast the set-up where runs multiply by them, and for updates. */
    sprat_given given;
    /* These outlast it only for updates. */
    bool takes_updates;
    sprat_rows copy; /* where the matrix is renumbered or mirrored */
    void *merged;    /* where given.order puts new values, if it has terms */

    void *memory; /* of the vectors */
    sprat_vectors vectors;
    sprat_passes passes;
};

/* These choose the method unless `how` does, and make all but the vectors: from s->given, and from
 * s->matrix. */
sprat_status sprat_set_up_for_rows(sprat_solver *s, const sprat_solver_options *how,
                                   sprat_options options);
sprat_status sprat_set_up_for_matrix(sprat_solver *s, const sprat_solver_options *how);

/* For a solver that takes updates. A failure changes nothing. */
sprat_status sprat_take_new_values(sprat_solver *s, const void *values);

#endif
