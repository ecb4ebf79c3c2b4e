/* Sprat's solvers: x from A x = b by CG or BiCGStab, and least squares by LSQR.
 *
 *     sprat_problem problem = {.b = b, .x = x, .rtol = 1e-8};
 *     sprat_result result;
 *     if (sprat_solve(&csr, NULL, &problem, &result) != SPRAT_OK) puts(sprat_last_error());
 *     else if (result.outcome != SPRAT_CONVERGED) puts(result.reason);
 *
 * The conventions of sprat.h hold. Vectors have the matrix's scalar type and the caller's
 * numbering, and |v| is the 2-norm. A solve has the same bits on any number of threads. */
#ifndef SPRAT_SOLVE_H
#define SPRAT_SOLVE_H

#include <sprat.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- One call ------------------------------------------------------------------------------ */

/* SPRAT_ANY_METHOD is LSQR if A is not square, CG if A is symmetric (Hermitian) up to rounding with
 * a positive diagonal, and BiCGStab otherwise. */
typedef enum sprat_method { SPRAT_ANY_METHOD, SPRAT_CG, SPRAT_BICGSTAB, SPRAT_LSQR } sprat_method;

struct sprat_sweep; /* of sprat_sweep.h */

/* At most one of `preconditioner`, `sweep` and `precondition` may be set, and LSQR takes only
 * "none". Without any, CG and BiCGStab use "jacobi". */
typedef struct sprat_solver_options {
    sprat_method method;
    const char *preconditioner;      /* "none", "jacobi", "ssor", "ic0" or "ilu0" */
    const struct sprat_sweep *sweep; /* it must outlive the solver */
    /* Writes z, an approximate solution of A z = r, and returns 0; anything else stops the solve.
     * r is a residual times some power of two. It is called on the caller's thread. */
    int (*precondition)(void *context, const void *r, void *z);
    void *context;
    int64_t reserved[8];
} sprat_solver_options;

typedef enum sprat_outcome {
    SPRAT_RUNNING,   /* only a monitor sees this */
    SPRAT_CONVERGED, /* the true residual meets the tolerance; for LSQR, see lsqr_stop */
    SPRAT_STEP_LIMIT,
    SPRAT_STAGNATED,  /* the residual stopped falling, or LSQR reached max_condition */
    SPRAT_BREAKDOWN,  /* the method divided by zero, or diverged */
    SPRAT_NOT_FINITE, /* NaN or Inf in A, b or the guess, or an overflow */
    SPRAT_NOT_SYMMETRIC,
    SPRAT_NOT_POSITIVE_DEFINITE, /* the matrix, or the preconditioner */
    SPRAT_STOPPED                /* by a callback */
} sprat_outcome;

typedef struct sprat_result {
    sprat_outcome outcome;
    int32_t lsqr_stop;  /* SciPy's istop, 0 to 7; 0 also where SciPy has no such outcome */
    const char *reason; /* the outcome in words; a constant string */
    int64_t steps;
    double residual; /* |b - A x|, computed from x; a monitor gets the method's estimate */
    double b_norm;
    /* LSQR's estimates, with A standing on damp * I: SciPy's r2norm, arnorm, anorm, acond, xnorm */
    double damped_residual, normal_residual, matrix_norm, condition, x_norm;
    int64_t reserved[8];
} sprat_result;

/* CG and BiCGStab stop when |b - A x| <= max(rtol * |b|, atol). LSQR minimises
 * |b - A x|^2 + damp^2 * |x - guess|^2, and stops as SciPy's does: `rtol` is its btol, and `atol`
 * its atol, the relative error of A. If both are 0, rtol and LSQR's atol are 1e-8, or 1e-5 in
 * single precision; DBL_MIN asks for all that the precision allows. */
typedef struct sprat_problem {
    const void *b;
    void *x;           /* receives the last finite iterate, whatever the outcome */
    const void *guess; /* NULL is 0; it may be x */
    double rtol, atol;
    int64_t max_steps; /* 0 is 10 * rows, or 2 * cols for LSQR; below 0, no step is taken */
    /* Called after each step on the caller's thread. Anything but 0 stops the solve. */
    int (*monitor)(void *context, const sprat_result *so_far);
    void *context;
    int32_t monitor_reads_x; /* 1: x holds the iterate at each call, for a copy a step */
    /* For LSQR only. */
    double damp;
    double max_condition; /* SciPy's conlim; 0 is no limit */
    double *variance;     /* if not NULL, receives SciPy's var: `cols` doubles */
    int64_t reserved[8];
} sprat_problem;

/* Makes a solver, runs it and frees it. `how` may be NULL. Not converging is no failure: the status
 * is SPRAT_OK, and the result says why. */
SPRAT_API sprat_status sprat_solve(const sprat_csr *csr, const sprat_solver_options *how,
                                   const sprat_problem *problem, sprat_result *result);

/* ---- A solver that is kept. One thread at a time may use it. ------------------------------- */

typedef struct sprat_solver sprat_solver;

/* Chooses the numbering and the storage, tunes the matrix and builds the preconditioner. `how` and
 * `options` may be NULL. The arrays may be freed afterwards, unless SPRAT_BORROW promises that they
 * outlive the solver: that saves a copy. A borrowed matrix is still tuned, unless it has at most
 * 2,048 rows and `multiplies` is 0. SPRAT_STORE_F32 is refused. On failure *s is NULL. */
SPRAT_API sprat_status sprat_solver_from_csr(sprat_solver **s, const sprat_csr *csr,
                                             const sprat_solver_options *how,
                                             const sprat_options *options);

/* Multiplies by `a` as it is, with its threads and allocator. It must outlive the solver, and may
 * be updated between solves; a named preconditioner then stays that of the old values. */
SPRAT_API sprat_status sprat_solver_from_matrix(sprat_solver **s, const sprat_matrix *a,
                                                const sprat_solver_options *how);

/* Only a solver's first run allocates. */
SPRAT_API sprat_status sprat_solver_run(sprat_solver *s, const sprat_problem *problem,
                                        sprat_result *result);

/* As sprat_update_values, and renews a named preconditioner. The solver must have been made from
 * arrays, with SPRAT_VALUES_CHANGE. */
SPRAT_API sprat_status sprat_solver_update_values(sprat_solver *s, const void *values);

SPRAT_API void sprat_solver_free(sprat_solver *s); /* NULL is fine */

/* ---- What was chosen, and what would be ---------------------------------------------------- */

/* The strings are constants, and the solver owns the matrix unless it was given. */
typedef struct sprat_solver_info {
    sprat_method method;
    int32_t renumbered;         /* 1 if the solver works in a numbering of its own */
    int32_t one_triangle;       /* 1 if it was given both triangles and multiplies by one */
    const char *why;            /* the reason for the method, as in "the matrix is not square" */
    const char *preconditioner; /* its name, "sweep" or "callback" */
    double shift;               /* that a named IC(0) needed; see sprat_sweep.h */
    const sprat_matrix *matrix; /* for sprat_describe; NULL where nothing was tuned */
    int64_t reserved[8];
} sprat_solver_info;

SPRAT_API sprat_status sprat_solver_describe(const sprat_solver *s, sprat_solver_info *info);

typedef struct sprat_advice {
    int32_t renumber;         /* 1 if products would be faster in another numbering */
    int32_t nearly_symmetric; /* 1 if the triangles of a real matrix differ, but only by rounding */
    double distance;          /* the mean of |row - column| over a sample of the entries */
    double new_distance;      /* the same in the advised numbering */
    int64_t reserved[8];
} sprat_advice;

/* What a solver would do with the matrix; nothing is tuned. `order` may be NULL, or has room for
 * `rows` numbers: row and column k of the advised numbering are the caller's order[k], counted from
 * `base`. `options`, which may be NULL, gives only threads, tasks and allocator. */
SPRAT_API sprat_status sprat_advise(const sprat_csr *csr, const sprat_options *options,
                                    sprat_advice *advice, int32_t *order);

#ifdef __cplusplus
}
#endif
#endif
