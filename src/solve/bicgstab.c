/* BiCGStab (van der Vorst), preconditioned on the right. A step is
 *
 *     y = inv(M) p;  v = A y;  alpha = rho / (shadow, v);  r -= alpha v;
 *     z = inv(M) r;  t = A z;  omega = (t, r) / (t, t);
 *     x += alpha y + omega z;  r -= omega t;
 *     beta = (shadow, r) / rho * alpha / omega;  rho = (shadow, r);  p = r + beta (p - omega v).
 *
 * The new rho follows from sums taken before r changes, so the last two lines are one pass. With a
 * diagonal M, the vector p holds y. */
#include "solve/iteration.h"

static sprat_outcome begin(sprat_iteration *it) {
    const sprat_vectors v = it->v;
    it->shadow_norm = sprat_add(it, v.shadow, 1, v.r, 0, v.r);
    it->rho = it->shadow_norm * it->shadow_norm;
    const sprat_pass p_is_d_r = {.r = v.r, .v = v.shadow, .d = it->s->m.d, .z = v.p};
    sprat_pass_over(it, it->kernels->residual, p_is_d_r);
    return SPRAT_RUNNING;
}

/* The step as far as alpha. */
static sprat_outcome find_alpha(sprat_iteration *it, void *y, sprat_number *alpha) {
    const sprat_vectors v = it->v;
    if (y != v.p && !sprat_apply_preconditioner(it, v.p, v.y))
        return SPRAT_STOPPED;
    if (!sprat_apply_matrix(it, y, v.v))
        return SPRAT_STOPPED;
    const sprat_number slope = sprat_dot(it, v.shadow, v.v);
    if (!isfinite(sprat_magnitude(slope)))
        return SPRAT_NOT_FINITE;
    if (slope == 0)
        return SPRAT_BREAKDOWN;
    *alpha = it->rho / slope;
    return sprat_fits(it->s->scalar, *alpha) ? SPRAT_RUNNING : SPRAT_BREAKDOWN;
}

/* The step from z = inv(M) r on. After a breakdown x and r are still those of a whole step. */
static sprat_outcome stabilise(sprat_iteration *it, const void *y, sprat_number alpha) {
    const sprat_vectors v = it->v;
    const sprat_preconditioner *m = &it->s->m;
    const bool diagonal = sprat_is_diagonal(m);
    if (!diagonal && !sprat_apply_preconditioner(it, v.r, v.z))
        return SPRAT_STOPPED;
    if (!sprat_apply_matrix(it, diagonal && !m->d ? v.r : v.z, v.t))
        return SPRAT_STOPPED;
    sprat_pass pass = {.t = v.t, .r = v.r, .shadow = v.shadow};
    const sprat_sums dots = sprat_pass_over(it, it->kernels->bicgstab_dots, pass);
    const double tt = creal(dots.of[1]);
    const sprat_number omega = tt == 0 ? 0 : dots.of[0] / tt;
    if (!isfinite(tt) || !sprat_fits(it->s->scalar, omega))
        return SPRAT_NOT_FINITE;
    const sprat_number rho = dots.of[2] - omega * dots.of[3];
    const sprat_number beta = omega == 0 ? INFINITY : rho / it->rho * (alpha / omega);
    const bool turns = sprat_fits(it->s->scalar, beta);
    pass = (sprat_pass){.x = v.x,
                        .r = v.r,
                        .p = v.p,
                        .y = y,
                        .u = diagonal ? v.r : v.z,
                        .t = v.t,
                        .v = v.v,
                        .d = m->d,
                        .alpha = alpha,
                        .beta = turns ? beta : 0,
                        .omega = omega};
    it->result.residual = sqrt(creal(sprat_pass_over(it, it->kernels->bicgstab_turn, pass).of[0]));
    it->result.steps++;
    it->rho = rho;
    const double eps = sprat_epsilon(it->s->scalar);
    const bool orthogonal =
        hypot(creal(rho), cimag(rho)) <= eps * eps * it->shadow_norm * it->result.residual;
    return turns && !orthogonal ? SPRAT_RUNNING : SPRAT_BREAKDOWN;
}

static sprat_outcome step(sprat_iteration *it) {
    const sprat_vectors v = it->v;
    const void *d = it->s->m.d;
    void *y = sprat_is_diagonal(&it->s->m) ? v.p : v.y;
    sprat_number alpha = 0;
    const sprat_outcome outcome = find_alpha(it, y, &alpha);
    if (outcome)
        return outcome;
    const sprat_pass pass = {.r = v.r, .alpha = alpha, .v = v.v, .d = d, .z = d ? v.z : NULL};
    const double residual = sqrt(creal(sprat_pass_over(it, it->kernels->residual, pass).of[0]));
    if (!isfinite(residual))
        return SPRAT_NOT_FINITE;
    if (residual > it->target)
        return stabilise(it, y, alpha);
    sprat_add(it, v.x, 1, v.x, alpha, y);
    it->result.steps++;
    it->result.residual = residual;
    return SPRAT_RUNNING;
}

const sprat_krylov sprat_bicgstab = {begin, step};
