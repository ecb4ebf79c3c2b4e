/* When CG and BiCGStab have converged, and when they never will.
 *
 * A method's own residual drifts from b - A x, so it only says when to compute the true one. If
 * that misses the tolerance, the method starts again from it. So does BiCGStab after a breakdown.
 *
 * The drift comes from rounding x at every step. So after a restart, or from a guess, the steps sum
 * a small correction, which is added to x once: that is iterative refinement. */
#include "solve/iteration.h"

enum { MOST_FRUITLESS_TESTS = 3, IDLE_STEPS_BEFORE_SUSPICION = 64 };

/* Whether CG's matrix is so far from symmetric that this explains `steps` without success.
 *
 * (b, A r) - (A b, r) is a sum of terms of either sign, so times sqrt(rows) it measures the
 * relative asymmetry. CG tolerates about 1 / condition of that, and needs about sqrt(condition)
 * steps. The test may overwrite v and t. */
static bool is_too_unsymmetric(sprat_iteration *it, int64_t steps) {
    const sprat_vectors v = it->v;
    if (it->krylov != &sprat_cg || !sprat_apply_true_matrix(it, v.r, v.v))
        return false;
    const sprat_number there = sprat_dot(it, v.b, v.v);
    const double a_r_norm = sprat_norm(&it->s->passes, it->s->rows, v.v);
    if (!sprat_apply_true_matrix(it, v.b, v.v))
        return false;
    const sprat_number back = sprat_dot(it, v.r, v.v);
    const double a_b_norm = sprat_norm(&it->s->passes, it->s->rows, v.v);
    const double size = it->result.b_norm * a_r_norm + it->result.residual * a_b_norm;
    const double eps = sprat_epsilon(it->s->scalar);
    const double tolerated = fmin(1e-3, 25 / pow((double)steps + 1, 2)) / sqrt((double)it->s->rows);
    const sprat_number gap = there - conj(back);
    return hypot(creal(gap), cimag(gap)) > fmax(tolerated, cbrt(eps * eps)) * size;
}

/* A correction by CG that gains nothing shows that the residual is down to its own rounding errors.
 * Another can then succeed only by luck, with a tolerance that is nearly met. */
static bool is_hopeless(const sprat_iteration *it) {
    const bool needs_more_than_luck =
        it->krylov == &sprat_cg && it->result.residual > 2 * it->tolerance;
    return it->fruitless_tests >= (needs_more_than_luck ? 1 : MOST_FRUITLESS_TESTS);
}

/* Goes on from the true residual, unless that has converged or will not. */
static sprat_outcome restart(sprat_iteration *it, sprat_outcome if_fruitless) {
    const double residual = it->result.residual;
    if (!isfinite(residual))
        return SPRAT_NOT_FINITE;
    if (residual <= it->tolerance)
        return SPRAT_CONVERGED;
    it->fruitless_tests = residual < 0.9 * it->least_true ? 0 : it->fruitless_tests + 1;
    it->least_true = fmin(it->least_true, residual);
    it->least_seen = residual;
    it->least_seen_at = it->result.steps;
    if (is_hopeless(it))
        return if_fruitless;
    if (it->result.steps || it->problem.guess)
        sprat_set_x_aside(it);
    return it->krylov->begin(it);
}

sprat_outcome sprat_judge_start(sprat_iteration *it) {
    it->tolerance =
        fmax(it->problem.rtol * it->result.b_norm, ldexp(it->problem.atol, it->b_shift));
    it->target = fmax(it->tolerance, sprat_epsilon(it->s->scalar) * it->result.residual);
    it->least_true = INFINITY;
    return restart(it, SPRAT_STAGNATED);
}

/* CG's residual may rise for as many steps as there are rows, and still converge. */
static sprat_outcome judge_progress(sprat_iteration *it) {
    const sprat_result *r = &it->result;
    if (!isfinite(r->residual))
        return SPRAT_NOT_FINITE;
    if (r->residual < it->least_seen) {
        it->least_seen = r->residual;
        it->least_seen_at = r->steps;
    }
    const int64_t idle = r->steps - it->least_seen_at;
    const bool has_doubled = !(idle & (idle - 1));
    if (idle >= IDLE_STEPS_BEFORE_SUSPICION && has_doubled && is_too_unsymmetric(it, idle))
        return SPRAT_NOT_SYMMETRIC;
    if (r->residual * DBL_EPSILON > it->least_true)
        return SPRAT_BREAKDOWN;
    return idle > 4 * it->s->rows + 1000 ? SPRAT_STAGNATED : SPRAT_RUNNING;
}

sprat_outcome sprat_judge_step(sprat_iteration *it, sprat_outcome of_step) {
    const bool broke_down = of_step == SPRAT_BREAKDOWN && it->krylov == &sprat_bicgstab;
    if (of_step && !broke_down)
        return of_step;
    if (!broke_down && !(it->result.residual <= it->target))
        return judge_progress(it);
    if (!sprat_find_residual(it))
        return SPRAT_STOPPED;
    if (broke_down)
        return restart(it, SPRAT_BREAKDOWN);
    it->target = fmax(it->tolerance / 2, it->result.residual / 1024);
    return restart(it, SPRAT_STAGNATED);
}

sprat_outcome sprat_judge_end(sprat_iteration *it, sprat_outcome so_far) {
    if (so_far == SPRAT_STOPPED || so_far == SPRAT_NOT_FINITE)
        return so_far;
    if (it->result.residual <= it->tolerance)
        return SPRAT_CONVERGED;
    return is_too_unsymmetric(it, it->result.steps) ? SPRAT_NOT_SYMMETRIC : so_far;
}
