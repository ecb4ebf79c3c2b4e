/* A run from end to end: the caller's vectors in, steps on a team between the callbacks, x out. */
#include "base/error.h"
#include "matrix/handle.h"
#include "solve/iteration.h"

static const char *const reasons[] = {
    [SPRAT_RUNNING] = "it is still running",
    [SPRAT_CONVERGED] = "the residual meets the tolerance",
    [SPRAT_STEP_LIMIT] = "the step limit was reached",
    [SPRAT_STAGNATED] = "the residual stopped falling",
    [SPRAT_BREAKDOWN] = "the method broke down or diverged",
    [SPRAT_NOT_FINITE] = "NaN or Inf appeared: the input holds one, or a number overflowed",
    [SPRAT_NOT_SYMMETRIC] = "the matrix is not symmetric (Hermitian), as CG needs",
    [SPRAT_NOT_POSITIVE_DEFINITE] =
        "the matrix or the preconditioner is not positive definite, as CG needs",
    [SPRAT_STOPPED] = "a callback stopped the solve"};

static const char *reason_for(const sprat_result *r) {
    const bool began_at_minimum = !r->steps && r->damped_residual > 0 && r->normal_residual == 0;
    if (r->outcome == SPRAT_CONVERGED &&
        (r->lsqr_stop == 2 || r->lsqr_stop == 5 || began_at_minimum))
        return "x minimises the residual, within the tolerance";
    if (r->outcome == SPRAT_STAGNATED && r->lsqr_stop)
        return "the estimate of the condition number reached its limit";
    return reasons[r->outcome];
}

static sprat_status check_problem(const sprat_solver *s, const sprat_problem *p) {
    const struct {
        const char *name;
        double value;
    } numbers[] = {{"rtol", p->rtol},
                   {"atol", p->atol},
                   {"damp", p->damp},
                   {"max_condition", p->max_condition}};
    for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++)
        if (!isgreaterequal(numbers[n].value, 0))
            return sprat_fail(SPRAT_ERROR_ARGUMENT, "%s is %g; it must be 0 or more",
                              numbers[n].name, numbers[n].value);
    if (isinf(p->damp))
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "damp must be finite");
    if (s->method != SPRAT_LSQR && (p->damp != 0 || p->max_condition != 0 || p->variance))
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "damp, max_condition and variance are for LSQR");
    if (!p->b && s->rows)
        return sprat_null_argument("b");
    if (!p->x && s->cols)
        return sprat_null_argument("x");
    return sprat_check_reserved("sprat_problem", p->reserved, sizeof p->reserved);
}

static sprat_problem with_defaults(const sprat_solver *s, sprat_problem p) {
    if (p.rtol == 0 && p.atol == 0) {
        p.rtol = sprat_is_single(s->scalar) ? 1e-5 : 1e-8;
        p.atol = s->method == SPRAT_LSQR ? p.rtol : 0;
    }
    if (!p.max_steps)
        p.max_steps = s->method == SPRAT_LSQR ? 2 * s->cols : 10 * s->rows;
    return p;
}

/* An earlier run that met NaN may have left it in the padding. */
static void clear_padding(const sprat_solver *s) {
    const sprat_vectors *v = &s->vectors;
    void *const all[] = {v->b, v->r, v->x, v->p, v->v, v->t, v->shadow, v->z, v->y};
    for (size_t n = 0; n < sizeof all / sizeof *all && all[n]; n++)
        sprat_clear_padding(s->scalar, n < 2 ? s->rows : s->cols, all[n]);
}

/* It overwrites p and r. */
static bool probe_matrix(sprat_iteration *it) {
    sprat_solver *s = it->s;
    sprat_write_probe(s->scalar, s->cols, it->v.p);
    if (!sprat_apply_handle(it, (sprat_product){.x = it->v.p, .z = it->v.r}))
        return false;
    s->a_shift = sprat_shift_for_product(s->scalar, s->rows, it->v.r);
    s->probed = s->matrix->updates;
    return true;
}

/* b's mean magnitude goes to 1. LSQR's matrix stands on damp * I, so a small one rises only as far
 * as the damping may. */
static void choose_shifts(sprat_iteration *it, double b_sum) {
    const double damp = it->problem.damp;
    it->a_shift = it->s->a_shift;
    if (it->a_shift > 0 && damp > 0)
        it->a_shift = (int)sprat_min(it->a_shift, sprat_max(-ilogb(damp) / 2 * 2, 0));
    it->b_shift = b_sum > 0 ? ilogb((double)it->s->rows) - ilogb(fmin(b_sum, DBL_MAX)) : 0;
    it->x_shift = it->b_shift - it->a_shift;
}

/* 0 * x is NaN where x is not finite. It overwrites v. */
static bool x_is_finite(sprat_iteration *it) {
    return sprat_add(it, it->v.v, 0, it->v.x, 0, it->v.x) == 0;
}

/* x = 0, and its residual. */
static void take_zero(sprat_iteration *it) {
    sprat_solver *s = it->s;
    sprat_clear(&s->passes, s->cols, it->v.x);
    it->result.residual = sprat_combine(&s->passes, s->rows, it->v.r, 1, it->v.b, 0, it->v.b);
}

/* x = the guess, and its residual; or as take_zero if the guess is not finite. */
static sprat_outcome take_guess(sprat_iteration *it) {
    sprat_take_in(it, it->s->cols, it->problem.guess, it->v.x);
    sprat_shift(&it->s->passes, it->s->cols, it->v.x, it->x_shift);
    if (x_is_finite(it))
        return sprat_find_residual(it) ? SPRAT_RUNNING : SPRAT_STOPPED;
    take_zero(it);
    return SPRAT_NOT_FINITE;
}

static void start(void *data) {
    sprat_iteration *it = data;
    sprat_solver *s = it->s;
    sprat_result *r = &it->result;
    if (s->probes && s->probed != s->matrix->updates && !probe_matrix(it)) {
        r->outcome = SPRAT_STOPPED;
        return;
    }
    clear_padding(s);
    const double size = sprat_take_in(it, s->rows, it->problem.b, it->v.b);
    choose_shifts(it, size);
    sprat_shift(&s->passes, s->rows, it->v.b, it->b_shift);
    r->b_norm = sprat_norm(&s->passes, s->rows, it->v.b);
    if (it->problem.guess && (size != 0 || s->method == SPRAT_LSQR))
        r->outcome = take_guess(it);
    else
        take_zero(it);
    if (!r->outcome)
        r->outcome = s->method == SPRAT_LSQR ? it->krylov->begin(it) : sprat_judge_start(it);
}

/* Until the run ends; or one step, where a monitor waits. */
static void advance(void *data) {
    sprat_iteration *it = data;
    sprat_result *r = &it->result;
    do {
        if (r->steps >= it->problem.max_steps) {
            r->outcome = SPRAT_STEP_LIMIT;
            r->lsqr_stop = it->krylov == &sprat_lsqr ? 7 : 0;
            return;
        }
        const sprat_outcome outcome = it->krylov->step(it);
        r->outcome = it->krylov == &sprat_lsqr ? outcome : sprat_judge_step(it, outcome);
    } while (!r->outcome && !it->problem.monitor);
}

/* No method keeps anything in t from one step to the next. */
static void give_x(sprat_iteration *it) {
    sprat_write_callers_x(it, it->v.t);
    sprat_give_out(it, it->v.t, it->problem.x);
}

/* An x that overflows in the caller's scale gives way to the guess. */
static void finish(void *data) {
    sprat_iteration *it = data;
    sprat_result *r = &it->result;
    const bool is_lsqr = it->krylov == &sprat_lsqr;
    if ((is_lsqr || r->outcome != SPRAT_CONVERGED) && !sprat_find_residual(it))
        return;
    if (!isfinite(r->residual))
        r->outcome = SPRAT_NOT_FINITE;
    if (!x_is_finite(it)) {
        r->outcome = SPRAT_NOT_FINITE;
        if (it->problem.guess)
            take_guess(it);
        else
            take_zero(it);
    }
    if (!is_lsqr)
        r->outcome = sprat_judge_end(it, r->outcome);
    if (!it->status)
        give_x(it);
}

/* A team holds no callback, since the callback may want threads of its own. */
static void on_team(sprat_iteration *it, void (*body)(void *data)) {
    sprat_solver *s = it->s;
    sprat_with_team(&s->host, s->m.callback ? 1 : sprat_workers(&s->host, s->work, 8192), body, it);
}

static sprat_result in_callers_scale(const sprat_iteration *it) {
    sprat_result r = it->result;
    r.reason = reason_for(&r);
    r.residual = ldexp(r.residual, -it->b_shift);
    r.b_norm = ldexp(r.b_norm, -it->b_shift);
    r.damped_residual = ldexp(r.damped_residual, -it->b_shift);
    r.normal_residual = ldexp(r.normal_residual, -it->b_shift - it->a_shift);
    r.matrix_norm = ldexp(r.matrix_norm, -it->a_shift);
    r.x_norm = ldexp(r.x_norm, -it->x_shift);
    return r;
}

static void call_monitor(sprat_iteration *it) {
    const sprat_problem *p = &it->problem;
    if (p->monitor_reads_x)
        give_x(it);
    const sprat_result so_far = in_callers_scale(it);
    fesetenv(&it->callers_mode);
    const bool stops = p->monitor(p->context, &so_far);
    feholdexcept(&it->callers_mode);
    if (stops && !it->result.outcome)
        it->result.outcome = SPRAT_STOPPED;
}

sprat_status sprat_solver_run(sprat_solver *s, const sprat_problem *problem, sprat_result *result) {
    static const sprat_krylov *const methods[] = {
        [SPRAT_CG] = &sprat_cg, [SPRAT_BICGSTAB] = &sprat_bicgstab, [SPRAT_LSQR] = &sprat_lsqr};
    if (!s || !problem || !result)
        return sprat_null_argument(!s ? "the solver" : !problem ? "the problem" : "the result");
    const sprat_status status = check_problem(s, problem);
    if (status)
        return status;
    sprat_iteration it = {.s = s,
                          .v = s->vectors,
                          .kernels = s->passes.kernels,
                          .krylov = methods[s->method],
                          .problem = with_defaults(s, *problem)};
    feholdexcept(&it.callers_mode);
    on_team(&it, start);
    if (problem->variance && !it.status)
        memset(problem->variance, 0, (size_t)s->cols * sizeof *problem->variance);
    while (!it.result.outcome) {
        const int64_t steps = it.result.steps;
        on_team(&it, advance);
        if (problem->monitor && it.result.steps > steps && it.result.outcome != SPRAT_STOPPED)
            call_monitor(&it);
    }
    if (!it.status)
        on_team(&it, finish);
    if (!it.status)
        *result = in_callers_scale(&it);
    fesetenv(&it.callers_mode);
    return it.status;
}
