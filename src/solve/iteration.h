/* One run of a solver: its state, and the operations that the methods are written in.
 *
 * The methods see the system shifted, as scale.h describes:
 *
 *     (2^a_shift A) (2^x_shift x) = 2^b_shift b,   where x_shift = b_shift - a_shift. */
#ifndef SPRAT_SOLVE_ITERATION_H
#define SPRAT_SOLVE_ITERATION_H

#include "solve/scale.h"
#include "solve/solver.h"
#include <fenv.h>

typedef struct sprat_iteration sprat_iteration;

/* Each returns SPRAT_RUNNING, or why it cannot go on. x stays finite. */
typedef struct sprat_krylov {
    /* Starts from x and its residual r, whose norm is `residual`. */
    sprat_outcome (*begin)(sprat_iteration *it);
    /* Moves x, and then counts the step and sets `residual`. */
    sprat_outcome (*step)(sprat_iteration *it);
} sprat_krylov;

extern const sprat_krylov sprat_cg, sprat_bicgstab, sprat_lsqr;

/* LSQR's recurrences, named as by Paige and Saunders (1982). */
typedef struct sprat_bidiagonal {
    double alpha, beta, rho_bar, phi_bar;
    double psi_squares, d_squares, z_squares; /* sums over the steps */
    double z, cosine, sine;                   /* of the rotations that estimate |x| */
} sprat_bidiagonal;

struct sprat_iteration {
    sprat_solver *s;
    sprat_vectors v;
    const sprat_solve_kernels *kernels;
    const sprat_krylov *krylov;
    sprat_problem problem; /* with its defaults filled in */
    sprat_status status;   /* of a product or a sweep that failed; the run then stops */
    fenv_t callers_mode;   /* only callbacks run in it: for a run, overflow and NaN are outcomes */
    int a_shift, b_shift, x_shift;
    sprat_result result; /* so far, and shifted */

    /* CG and BiCGStab */
    double tolerance;
    double target; /* where the method's own residual has fallen far enough to test the true one */
    sprat_number rho;
    double curvature;              /* CG's last (p, A p) */
    double shadow_norm;            /* BiCGStab's */
    double least_true, least_seen; /* residuals: of those tested, and of all */
    int64_t least_seen_at;
    int32_t fruitless_tests;
    bool corrects; /* the iterate is aside + x */

    sprat_bidiagonal lsqr;
};

/* Runs a kernel over vectors as long as x. */
static inline sprat_sums sprat_pass_over(sprat_iteration *it, sprat_pass_kernel *kernel,
                                         sprat_pass pass) {
    return sprat_run_pass(&it->s->passes, kernel, it->s->cols, &pass);
}

/* z = alpha * u + beta * v for such vectors; returns |z|. */
static inline double sprat_add(sprat_iteration *it, void *z, sprat_number alpha, const void *u,
                               sprat_number beta, const void *v) {
    return sprat_combine(&it->s->passes, it->s->cols, z, alpha, u, beta, v);
}

/* (u, v) for such vectors. */
static inline sprat_number sprat_dot(sprat_iteration *it, const void *u, const void *v) {
    return sprat_pass_over(it, it->kernels->dot, (sprat_pass){.u = u, .v = v}).of[0];
}

/* The functions that return a bool return false if the run must stop. Those that apply the shifted
 * A or M shift their input there and back. */

/* Any product with the solver's handle, which it must have; it is not shifted. */
bool sprat_apply_handle(sprat_iteration *it, sprat_product product);

/* z = A u with the solver's matrix, and *dot = (u, z). */
bool sprat_apply_matrix(sprat_iteration *it, void *u, void *z);
bool sprat_apply_matrix_with_dot(sprat_iteration *it, void *u, void *z, sprat_number *dot);

/* z = A u with the caller's very matrix. It may overwrite t. */
bool sprat_apply_true_matrix(sprat_iteration *it, void *u, void *z);

/* z = inv(M) r, for a preconditioner that is not diagonal. */
bool sprat_apply_preconditioner(sprat_iteration *it, void *r, void *z);

/* aside = x; x = 0. The steps that follow sum a correction, until the next true residual. */
void sprat_set_x_aside(sprat_iteration *it);

/* z = the iterate in the caller's scale, but the solver's numbering. z may be x. */
void sprat_write_callers_x(sprat_iteration *it, void *z);

/* r = b - A x for the x that the caller would get; sets `residual`. It may overwrite t. */
bool sprat_find_residual(sprat_iteration *it);

/* Between the caller's vectors, of `length` scalars, and the solver's. Taking in returns the sum of
 * the magnitudes. */
double sprat_take_in(sprat_iteration *it, int64_t length, const void *callers, void *own);
void sprat_give_out(sprat_iteration *it, const void *own, void *callers);

/* The verdicts on CG and BiCGStab: on the first x, after a step, and on the last x. The first and
 * the last take `residual` for the true one. */
sprat_outcome sprat_judge_start(sprat_iteration *it);
sprat_outcome sprat_judge_step(sprat_iteration *it, sprat_outcome of_step);
sprat_outcome sprat_judge_end(sprat_iteration *it, sprat_outcome so_far);

#endif
