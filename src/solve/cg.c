/* Preconditioned conjugate gradients (Hestenes and Stiefel). A step is
 *
 *     v = A p;  alpha = rho / (p, v);  r -= alpha v;  z = inv(M) r;
 *     beta = (r, z) / rho;  rho = (r, z);  x += alpha p;  p = z + beta p.
 *
 * With a diagonal M, z is never stored, and a step is the product and two passes. With another, z
 * takes the place of v. A negative definite matrix does as well as a positive one, so only a change
 * of sign in (p, v) or in rho ends the run. */
#include "solve/iteration.h"

static bool changes_sign(double before, double now) {
    return now == 0 || (before != 0 && (before < 0) != (now < 0));
}

/* Why (u, v) is zero or has changed its sign. It says nothing of the matrix if its terms were so
 * small that they underflowed. */
static sprat_outcome explain_sign(sprat_iteration *it, void *u, void *v) {
    sprat_solver *s = it->s;
    const double u_norm = sprat_norm(&s->passes, s->cols, u);
    const double v_norm = sprat_norm(&s->passes, s->cols, v);
    const double least =
        (sprat_is_single(s->scalar) ? FLT_MIN : DBL_MIN) / sprat_epsilon(s->scalar);
    const bool underflowed = u_norm * (v_norm > 0 ? v_norm : u_norm) < least;
    return underflowed ? SPRAT_BREAKDOWN : SPRAT_NOT_POSITIVE_DEFINITE;
}

/* r -= alpha v -> (r, r), (r, D r) */
static sprat_sums reduce_residual(sprat_iteration *it, double alpha) {
    const sprat_pass pass = {.r = it->v.r, .alpha = alpha, .v = it->v.v, .d = it->s->m.d};
    return sprat_pass_over(it, it->kernels->residual, pass);
}

/* From z = inv(M) r to the end of the step, given (r, D r). Before the first step rho is 0. */
static sprat_outcome turn(sprat_iteration *it, double alpha, double rho) {
    const sprat_vectors v = it->v;
    void *z = v.r;
    if (!sprat_is_diagonal(&it->s->m)) {
        if (!sprat_apply_preconditioner(it, v.r, v.v))
            return SPRAT_STOPPED;
        z = v.v;
        rho = creal(sprat_dot(it, v.r, z));
    }
    const double old_rho = creal(it->rho), beta = old_rho == 0 ? 0 : rho / old_rho;
    if (!isfinite(rho) || !sprat_fits(it->s->scalar, beta))
        return SPRAT_NOT_FINITE;
    if (changes_sign(old_rho, rho))
        return explain_sign(it, v.r, z);
    it->rho = rho;
    const sprat_pass pass = {
        .x = v.x, .alpha = alpha, .p = v.p, .beta = beta, .d = it->s->m.d, .u = z};
    sprat_pass_over(it, it->kernels->cg_turn, pass);
    return SPRAT_RUNNING;
}

static sprat_outcome begin(sprat_iteration *it) {
    sprat_clear(&it->s->passes, it->s->cols, it->v.p);
    sprat_clear(&it->s->passes, it->s->cols, it->v.v);
    it->rho = 0;
    return turn(it, 0, creal(reduce_residual(it, 0).of[1]));
}

static sprat_outcome step(sprat_iteration *it) {
    const sprat_vectors v = it->v;
    sprat_number dot = 0;
    if (!sprat_apply_matrix_with_dot(it, v.p, v.v, &dot))
        return SPRAT_STOPPED;
    const double curvature = creal(dot);
    if (!isfinite(curvature))
        return SPRAT_NOT_FINITE;
    if (changes_sign(it->curvature, curvature))
        return explain_sign(it, v.p, v.v);
    it->curvature = curvature;
    const double alpha = creal(it->rho) / curvature;
    if (!sprat_fits(it->s->scalar, alpha))
        return SPRAT_BREAKDOWN;
    const sprat_sums sums = reduce_residual(it, alpha);
    const double residual = sqrt(creal(sums.of[0]));
    if (!isfinite(residual))
        return SPRAT_NOT_FINITE;
    const bool last = residual <= it->target;
    const sprat_outcome outcome = last ? SPRAT_RUNNING : turn(it, alpha, creal(sums.of[1]));
    if (last || outcome)
        sprat_add(it, v.x, 1, v.x, alpha, v.p);
    it->result.steps++;
    it->result.residual = residual;
    return outcome;
}

const sprat_krylov sprat_cg = {begin, step};
