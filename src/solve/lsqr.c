/* LSQR (Paige and Saunders, 1982), with their estimates and their tests for stopping. The
 * bidiagonalisation is
 *
 *     beta u = A v - alpha u;  alpha v = A^H u - beta v,
 *
 * with |u| = |v| = 1. The vector r holds beta u, so that the long vector is never rescaled. p holds
 * their w, and t receives A^H r. */
#include "solve/iteration.h"

/* As sprat_there_and_back with alpha = 2^half, from v to r and t; it sets beta. */
static void multiply_by_handle(sprat_iteration *it, double factor, int half) {
    sprat_solver *s = it->s;
    const sprat_vectors v = it->v;
    const double wide[2] = {factor};
    const float narrow[2] = {(float)factor};
    const void *beta = sprat_is_single(s->scalar) ? (const void *)narrow : wide;
    sprat_shift(&s->passes, s->rows, v.r, -half);
    if (!sprat_apply_handle(it, (sprat_product){.x = v.v, .beta = beta, .z = v.r}))
        return;
    sprat_shift(&s->passes, s->rows, v.r, half);
    const sprat_pass norm = {.u = v.r, .v = v.r};
    it->lsqr.beta = sqrt(creal(sprat_run_pass(&s->passes, it->kernels->dot, s->rows, &norm).of[0]));
    sprat_shift(&s->passes, s->rows, v.r, half);
    sprat_apply_handle(it, (sprat_product){.op = SPRAT_CONJ_TRANS, .x = v.r, .z = v.t});
    sprat_shift(&s->passes, s->rows, v.r, -half);
}

/* r = A v + factor * r; t = A^H r; beta = |r|. Half of A's shift comes before each product. */
static bool multiply_both_ways(sprat_iteration *it, double factor) {
    sprat_solver *s = it->s;
    const sprat_vectors v = it->v;
    const int half = it->a_shift / 2;
    sprat_shift(&s->passes, s->cols, v.v, half);
    if (s->matrix)
        multiply_by_handle(it, factor, half);
    else
        it->lsqr.beta =
            sprat_there_and_back(&s->tall, &s->passes, ldexp(1, half), v.v, factor, v.r, v.t);
    sprat_shift(&s->passes, s->cols, v.v, -half);
    sprat_shift(&s->passes, s->cols, v.t, half);
    return !it->status;
}

/* The next beta, alpha and v, from r = A v + factor * r. Where beta is 0, alpha and v stay. */
static sprat_outcome bidiagonalise(sprat_iteration *it, double factor) {
    sprat_bidiagonal *q = &it->lsqr;
    const sprat_vectors v = it->v;
    if (!multiply_both_ways(it, factor))
        return SPRAT_STOPPED;
    if (q->beta > 0)
        q->alpha = sprat_add(it, v.v, 1 / q->beta, v.t, -q->beta, v.v);
    if (!isfinite(q->beta) || !isfinite(q->alpha))
        return SPRAT_NOT_FINITE;
    if (q->beta > 0 && q->alpha > 0)
        sprat_add(it, v.v, 1 / q->alpha, v.v, 0, v.v);
    return SPRAT_RUNNING;
}

/* Whether A^H r is not zero, but so small that its squares underflowed. alpha is then too small,
 * and would pass for convergence. */
static bool alpha_underflowed(sprat_iteration *it) {
    const sprat_solver *s = it->s;
    const double least = sprat_is_single(s->scalar) ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    return it->lsqr.beta > 0 && it->lsqr.alpha < sqrt((double)s->cols * least) &&
           sprat_take_in(it, s->cols, it->v.t, it->v.t) > 0;
}

static sprat_outcome begin(sprat_iteration *it) {
    sprat_bidiagonal *q = &it->lsqr;
    sprat_clear(&it->s->passes, it->s->cols, it->v.v);
    *q = (sprat_bidiagonal){.cosine = -1};
    const sprat_outcome outcome = bidiagonalise(it, 1);
    if (outcome)
        return outcome;
    if (alpha_underflowed(it))
        return SPRAT_BREAKDOWN;
    sprat_add(it, it->v.p, 1, it->v.v, 0, it->v.v);
    q->rho_bar = q->alpha;
    q->phi_bar = q->beta;
    it->result.damped_residual = q->beta;
    it->result.normal_residual = q->alpha * q->beta;
    return it->result.normal_residual == 0 ? SPRAT_CONVERGED : SPRAT_RUNNING;
}

/* |x - guess|, from a rotation on the right that removes theta from the upper bidiagonal. */
static double estimate_x_norm(sprat_bidiagonal *q, double rho, double theta, double phi) {
    const double gamma_bar = -q->cosine * rho, gamma = hypot(gamma_bar, theta);
    const double remainder = phi - q->sine * rho * q->z;
    const double norm = hypot(sqrt(q->z_squares), remainder / gamma_bar);
    q->cosine = gamma_bar / gamma;
    q->sine = theta / gamma;
    q->z = remainder / gamma;
    q->z_squares += q->z * q->z;
    return norm;
}

/* SciPy's istop for the first test that holds, or 0. Tests 4 to 6 are 1 to 3 at the precision of
 * the estimates. */
static int32_t stop_code(const sprat_problem *p, const sprat_result *r) {
    const double reach = r->matrix_norm * r->x_norm, size = r->matrix_norm * r->damped_residual;
    const double least = DBL_EPSILON / 2;
    const bool holds[] = {r->damped_residual <= p->rtol * r->b_norm + p->atol * reach,
                          r->normal_residual <= p->atol * size,
                          p->max_condition > 0 && r->condition >= p->max_condition,
                          r->damped_residual <= least * (r->b_norm + reach),
                          r->normal_residual <= least * size,
                          r->condition >= 1 / least};
    for (int32_t n = 0; n < 6; n++)
        if (holds[n])
            return n + 1;
    return 0;
}

static sprat_outcome step(sprat_iteration *it) {
    sprat_bidiagonal *q = &it->lsqr;
    sprat_result *r = &it->result;
    const double damp = ldexp(it->problem.damp, it->a_shift), old_alpha = q->alpha;
    const sprat_outcome outcome = bidiagonalise(it, -q->alpha / q->beta);
    if (outcome)
        return outcome;

    /* One rotation removes the damping, and the next removes beta from the lower bidiagonal. */
    const double damped = hypot(q->rho_bar, damp), rho = hypot(damped, q->beta);
    const double psi = damp / damped * q->phi_bar, phi_bar = q->rho_bar / damped * q->phi_bar;
    const double cosine = damped / rho, sine = q->beta / rho;
    const double theta = sine * q->alpha, phi = cosine * phi_bar;
    q->rho_bar = -cosine * q->alpha;
    q->phi_bar = sine * phi_bar;
    q->psi_squares += psi * psi;

    const sprat_pass pass = {.x = it->v.x,
                             .alpha = phi / rho,
                             .p = it->v.p,
                             .beta = -theta / rho,
                             .u = it->v.v,
                             .variance = it->problem.variance,
                             .omega = ldexp(1 / rho, it->a_shift)};
    if (!sprat_fits(it->s->scalar, pass.alpha) || !sprat_fits(it->s->scalar, pass.beta))
        return SPRAT_BREAKDOWN;
    q->d_squares += creal(sprat_pass_over(it, it->kernels->lsqr_turn, pass).of[0]) / (rho * rho);

    r->steps++;
    r->x_norm = estimate_x_norm(q, rho, theta, phi);
    r->matrix_norm = hypot(hypot(r->matrix_norm, old_alpha), hypot(q->beta, damp));
    r->condition = r->matrix_norm * sqrt(q->d_squares);
    r->damped_residual = hypot(q->phi_bar, sqrt(q->psi_squares));
    r->normal_residual = q->alpha * fabs(sine * phi);
    const double penalty = damp * sqrt(q->z_squares);
    r->residual = sqrt(fabs((r->damped_residual - penalty) * (r->damped_residual + penalty)));
    r->lsqr_stop = stop_code(&it->problem, r);
    if (!r->lsqr_stop)
        return SPRAT_RUNNING;
    return r->lsqr_stop == 3 || r->lsqr_stop == 6 ? SPRAT_STAGNATED : SPRAT_CONVERGED;
}

const sprat_krylov sprat_lsqr = {begin, step};
