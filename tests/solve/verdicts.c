/* Every outcome, and what the monitor sees. Each solve is also checked for a finite x. */
#include "systems.h"

#include <fenv.h>
#include <float.h>

static const sprat_problem DEFAULTS = {0};

static sprat_solver_options by(sprat_method method) {
    return (sprat_solver_options){.method = method};
}

static equations small_mesh(int kind) {
    return equations_of(make_mesh((mesh){.side = 8, .kind = kind}), (form){0});
}

static void a_zero_b_gives_zero_whatever_the_guess(void) {
    for (sprat_method method = SPRAT_CG; method <= SPRAT_BICGSTAB; method++) {
        equations e = small_mesh(DEFINITE);
        memcpy(e.x.at, e.b.at, e.b.bytes);
        memset(e.b.at, 0, e.b.bytes);
        const sprat_result r = solve_once(&e, by(method), (sprat_problem){.guess = e.x.at});
        require_solved(r, 0);
        REQUIRE(r.steps == 0);
        require_same_x(&e, e.b.at);
        equations_free(&e);
    }
}

static void an_empty_system_is_solved(void) {
    for (int n = 0; n < 4 * NAMES; n++) {
        const sprat_method method = (sprat_method)(n % 4);
        const char *name = method == SPRAT_LSQR ? NULL : preconditioner_names[n / 4];
        const sprat_solver_options how = {.method = method, .preconditioner = name};
        sprat_result r = {0};
        REQUIRE_OK(sprat_solve(&(sprat_csr){0}, &how, &DEFAULTS, &r));
        require_solved(r, 0);
    }
}

static void atol_and_the_step_limit_are_kept(void) {
    equations e = small_mesh(DEFINITE);
    sprat_result r = solve_once(&e, by(SPRAT_CG), (sprat_problem){.atol = 0.5});
    REQUIRE(r.outcome == SPRAT_CONVERGED && r.residual <= 0.5 && r.residual > 0.05);
    const int64_t enough = r.steps;
    r = solve_once(&e, by(SPRAT_CG), (sprat_problem){.atol = 0.5, .max_steps = enough});
    require_outcome(r, SPRAT_CONVERGED);
    r = solve_once(&e, by(SPRAT_CG), (sprat_problem){.atol = 0.5, .max_steps = enough - 1});
    require_outcome(r, SPRAT_STEP_LIMIT);
    r = solve_once(&e, by(SPRAT_CG), (sprat_problem){.max_steps = -1});
    REQUIRE(r.outcome == SPRAT_STEP_LIMIT && r.steps == 0 && r.residual == r.b_norm);
    equations_free(&e);
}

/* The methods' own residuals would fall below any tolerance. */
static void a_tolerance_out_of_reach_is_stagnation(void) {
    for (int n = 0; n < 2 * SCALARS; n++) {
        const mesh shape = {.side = 8, .scalar = (sprat_scalar)(n / 2)};
        equations e = equations_of(make_mesh(shape), (form){0});
        const double reachable = real_bytes(shape.scalar) == 4 ? 1e-6 : 1e-14;
        const sprat_result r = solve_once(&e, by(n % 2 ? SPRAT_CG : SPRAT_BICGSTAB),
                                          (sprat_problem){.rtol = reachable * 1e-6});
        require_outcome(r, SPRAT_STAGNATED);
        REQUIRE(r.steps < 200 && r.residual < reachable * r.b_norm);
        equations_free(&e);
    }
}

/* A beam's condition number grows as rows^4. Its exact solution, rounded, leaves some residual. A
 * solver that rounds x at each of its many steps ends far above that. */
static void a_restart_reaches_what_the_precision_allows(void) {
    enum { ROWS = 200 };
    static const double stencil[] = {1, -4, 6, -4, 1};
    model m = {.rows = ROWS, .cols = ROWS};
    for (int k = 0; k < 5 * ROWS; k++)
        model_add(&m, k / 5, k / 5 + k % 5 - 2);
    model_settle(&m);
    for (entry *a = m.entries; a < m.entries + m.count; a++)
        a->value.re = stencil[a->col - a->row + 2];
    equations e = equations_of(m, (form){0});
    for (int i = 0; i < ROWS; i++)
        set_element(&e, e.b.at, i, 1 + sin(i * i) / 4);
    const sprat_problem out_of_reach = {.rtol = 1e-14, .max_steps = 100000};
    const sprat_result best = solve_once(&e, by(SPRAT_CG), out_of_reach);
    require_outcome(best, SPRAT_STAGNATED);
    exact *x = widened(&e, e.x.at, ROWS);
    const double reachable = 8 * DBL_EPSILON * norm_of(x, ROWS);
    free(x);
    REQUIRE(best.residual < reachable);
    const sprat_problem in_reach = {.atol = reachable, .max_steps = 100000};
    require_outcome(solve_once(&e, by(SPRAT_CG), in_reach), SPRAT_CONVERGED);
    equations_free(&e);
}

static void cg_names_an_unsymmetric_matrix(void) {
    for (int n = 0; n < NAMES; n++) {
        equations e = small_mesh(UNSYMMETRIC);
        const sprat_solver_options how = {.method = SPRAT_CG,
                                          .preconditioner = preconditioner_names[n]};
        const sprat_result r = solve_once(&e, how, (sprat_problem){.max_steps = 10});
        require_outcome(r, SPRAT_NOT_SYMMETRIC);
        equations_free(&e);
    }
}

static void cg_soon_gives_up_on_a_rotation(void) {
    equations e = equations_of(make_dense(2, 2, (double[]){1, 2, -2, 1}), (form){0});
    const sprat_result r = solve_once(&e, by(SPRAT_CG), (sprat_problem){.max_steps = 100000});
    require_outcome(r, SPRAT_NOT_SYMMETRIC);
    REQUIRE(r.steps < 100);
    equations_free(&e);
}

/* As when a matrix was assembled in float. On a chain the residual rises for many steps. */
static void cg_bears_with_a_slight_asymmetry(void) {
    model m = {.rows = 300, .cols = 300, .symmetry = SPRAT_SYMMETRIC};
    for (int k = 0; k < 2 * m.rows; k++)
        model_add(&m, k / 2, k / 2 - k % 2);
    model_settle(&m);
    for (entry *a = m.entries; a < m.entries + m.count; a++)
        a->value.re = a->row == a->col ? 2 : -1 + 1e-8 * real_from(random_bits());
    equations e = equations_of(m, (form){0});
    for (int i = 0; i < m.rows; i++)
        set_element(&e, e.b.at, i, 1);
    require_solved(solve_once(&e, by(SPRAT_CG), (sprat_problem){.rtol = 1e-5}), 1e-5);
    require_outcome(solve_once(&e, by(SPRAT_CG), (sprat_problem){.max_steps = 9}),
                    SPRAT_STEP_LIMIT);
    equations_free(&e);
}

static void cg_names_an_indefinite_matrix(void) {
    equations e = small_mesh(DEFINITE);
    set_entry(&e.m, 0, 1, 1000);
    set_entry(&e.m, 1, 0, 1000);
    take_new_values(&e);
    require_outcome(solve_once(&e, by(SPRAT_ANY_METHOD), DEFAULTS), SPRAT_NOT_POSITIVE_DEFINITE);
    require_solved(solve_once(&e, by(SPRAT_BICGSTAB), DEFAULTS), 1e-8);
    equations_free(&e);
}

static void cg_solves_a_negative_definite_system(void) {
    equations e = equations_of(make_dense(2, 2, (double[]){-2, 1, 1, -3}), (form){0});
    require_solved(solve_once(&e, by(SPRAT_CG), DEFAULTS), 1e-8);
    equations_free(&e);
}

/* (r, A r) is 0 for every r. */
static void bicgstab_breaks_down_on_a_skew_matrix(void) {
    equations e = equations_of(make_dense(2, 2, (double[]){0, 1, -1, 0}), (form){0});
    require_outcome(solve_once(&e, by(SPRAT_ANY_METHOD), DEFAULTS), SPRAT_BREAKDOWN);
    equations_free(&e);
}

static void a_system_without_a_solution_does_not_converge(void) {
    for (sprat_method method = SPRAT_CG; method <= SPRAT_BICGSTAB; method++) {
        equations e =
            equations_of(make_dense(3, 3, (double[]){1, -1, 0, -1, 2, -1, 0, -1, 1}), (form){0});
        const sprat_result r = solve_once(&e, by(method), (sprat_problem){.max_steps = 100000});
        REQUIRE(r.outcome != SPRAT_CONVERGED && r.steps < 2000);
        equations_free(&e);
    }
}

static void nan_and_inf_are_named_and_forgotten(void) {
    for (int n = 0; n < 3 * 3 * 2; n++) {
        const double bad = n % 2 ? NAN : INFINITY;
        const int where = n / 2 % 3;
        equations e = equations_of(make_mesh((mesh){.side = 5}), (form){0});
        sprat_solver *s = make_solver(&e, by((sprat_method)(1 + n / 6)),
                                      (sprat_options){.flags = SPRAT_VALUES_CHANGE});
        const sprat_result clean = solve_with(&e, s, DEFAULTS);
        void *x = copy_of_x(&e);
        double *spoilt[] = {&e.m.entries[2].value.re, e.b.at, e.x.at};
        const double good = *spoilt[where];
        note(ON_CASE, "%g in place %d", bad, where);
        for (int spoils = 1; spoils >= 0; spoils--) {
            *spoilt[where] = spoils ? bad : good;
            take_new_values(&e);
            REQUIRE_OK(sprat_solver_update_values(s, e.csr.values));
            const sprat_problem asked = {.guess = spoils ? e.x.at : NULL};
            require_outcome(solve_with(&e, s, asked), spoils ? SPRAT_NOT_FINITE : clean.outcome);
        }
        require_same_x(&e, x);
        free(x);
        sprat_solver_free(s);
        equations_free(&e);
    }
}

static void a_solution_that_overflows_is_not_converged(void) {
    equations e = equations_of(make_dense(1, 1, (double[]){1e-100}), (form){0});
    set_element(&e, e.b.at, 0, 1e300);
    const double guess = 1e300;
    for (sprat_method method = SPRAT_CG; method <= SPRAT_LSQR; method++) {
        require_outcome(solve_once(&e, by(method), DEFAULTS), SPRAT_NOT_FINITE);
        require_outcome(solve_once(&e, by(method), (sprat_problem){.guess = &guess}),
                        SPRAT_NOT_FINITE);
        require_same_x(&e, &guess);
    }
    equations_free(&e);
}

static int divide_by_zero(void *context, const sprat_result *so_far) {
    REQUIRE(!context && so_far && !fetestexcept(FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID));
    return feraiseexcept(FE_DIVBYZERO);
}

/* Programs in Fortran trap them. A penalty on the diagonal is a common way to fix an unknown. */
static void only_callbacks_raise_floating_point_exceptions(void) {
    equations e = small_mesh(NEARLY_SYMMETRIC);
    set_entry(&e.m, 0, 0, 1e308);
    set_entry(&e.m, 9, 9, 1e40);
    take_new_values(&e);
    for (int n = 0; n < 3 * NAMES; n++) {
        const sprat_method method = (sprat_method)(1 + n / NAMES);
        const char *name = method == SPRAT_LSQR ? NULL : preconditioner_names[n % NAMES];
        const sprat_problem asked = {e.b.at, e.x.at, .max_steps = 99, .monitor = divide_by_zero};
        sprat_result r = {0};
        feclearexcept(FE_ALL_EXCEPT);
        REQUIRE_OK(sprat_advise(&e.csr, NULL, &(sprat_advice){0}, NULL));
        sprat_solver *s =
            make_solver(&e, (sprat_solver_options){.method = method, .preconditioner = name},
                        (sprat_options){.threads = 1, .flags = SPRAT_VALUES_CHANGE});
        REQUIRE_OK(sprat_solver_update_values(s, e.csr.values));
        REQUIRE_OK(sprat_solver_run(s, &asked, &r));
        REQUIRE(fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT) == (r.steps ? FE_DIVBYZERO : 0));
        if (name && n % NAMES)
            require_solved(r, 1e-8);
        sprat_solver_free(s);
    }
    equations_free(&e);
}

typedef struct watch {
    const equations *e;
    int64_t calls, stop_at;
} watch;

static int check_progress(void *context, const sprat_result *so_far) {
    watch *w = context;
    REQUIRE(so_far->steps == ++w->calls);
    exact *r = residual_of(w->e);
    REQUIRE(fabs(norm_of(r, w->e->m.rows) - so_far->residual) < 1e-10 * so_far->b_norm);
    free(r);
    return w->calls == w->stop_at;
}

static void the_monitor_sees_each_step_and_may_stop(void) {
    for (sprat_method method = SPRAT_CG; method <= SPRAT_LSQR; method++) {
        equations e = small_mesh(DEFINITE);
        const sprat_result unwatched = solve_once(&e, by(method), DEFAULTS);
        void *x = copy_of_x(&e);
        watch w = {.e = &e};
        const sprat_problem watched = {
            .monitor = check_progress, .context = &w, .monitor_reads_x = 1};
        REQUIRE(solve_once(&e, by(method), watched).steps == unwatched.steps);
        REQUIRE(w.calls == unwatched.steps);
        require_same_x(&e, x);
        w = (watch){.e = &e, .stop_at = 3};
        const sprat_result r = solve_once(&e, by(method), watched);
        REQUIRE(r.outcome == SPRAT_STOPPED && r.steps == 3 && w.calls == 3);
        free(x);
        equations_free(&e);
    }
}

static int copy_until_stop(void *context, const void *r, void *z) {
    watch *w = context;
    memcpy(z, r, w->e->b.bytes);
    return ++w->calls == w->stop_at;
}

static void a_preconditioner_may_stop(void) {
    equations e = small_mesh(DEFINITE);
    for (int n = 0; n < 8; n++) {
        watch w = {.e = &e, .stop_at = 1 + n / 2};
        const sprat_solver_options how = {.method = n % 2 ? SPRAT_CG : SPRAT_BICGSTAB,
                                          .precondition = copy_until_stop,
                                          .context = &w};
        require_outcome(solve_once(&e, how, DEFAULTS), SPRAT_STOPPED);
        REQUIRE(w.calls == w.stop_at);
    }
    equations_free(&e);
}

/* z = r, and from call `stop_at` on z = factor * r. */
typedef struct turncoat {
    watch watch;
    double factor;
} turncoat;

static int copy_then_scale(void *context, const void *r, void *z) {
    turncoat *t = context;
    const double factor = ++t->watch.calls < t->watch.stop_at ? 1 : t->factor;
    for (int32_t i = 0; i < t->watch.e->m.rows; i++)
        ((double *)z)[i] = factor * ((const double *)r)[i];
    return 0;
}

static void a_bad_preconditioner_is_named(void) {
    equations e = small_mesh(DEFINITE);
    for (int n = 0; n < 9; n++) {
        turncoat t = {{.e = &e, .stop_at = 2 + n / 3}, n % 3 ? NAN : -1};
        const sprat_solver_options how = {.method = n % 3 < 2 ? SPRAT_CG : SPRAT_BICGSTAB,
                                          .precondition = copy_then_scale,
                                          .context = &t};
        const sprat_result r = solve_once(&e, how, DEFAULTS);
        require_outcome(r, n % 3 ? SPRAT_NOT_FINITE : SPRAT_NOT_POSITIVE_DEFINITE);
        REQUIRE(t.watch.calls == t.watch.stop_at);
    }
    equations_free(&e);
}

int main(void) {
    const test_case tests[] = {TEST(a_zero_b_gives_zero_whatever_the_guess),
                               TEST(an_empty_system_is_solved),
                               TEST(atol_and_the_step_limit_are_kept),
                               TEST(a_tolerance_out_of_reach_is_stagnation),
                               TEST(a_restart_reaches_what_the_precision_allows),
                               TEST(cg_names_an_unsymmetric_matrix),
                               TEST(cg_soon_gives_up_on_a_rotation),
                               TEST(cg_bears_with_a_slight_asymmetry),
                               TEST(cg_names_an_indefinite_matrix),
                               TEST(cg_solves_a_negative_definite_system),
                               TEST(bicgstab_breaks_down_on_a_skew_matrix),
                               TEST(a_system_without_a_solution_does_not_converge),
                               TEST(nan_and_inf_are_named_and_forgotten),
                               TEST(a_solution_that_overflows_is_not_converged),
                               TEST(only_callbacks_raise_floating_point_exceptions),
                               TEST(the_monitor_sees_each_step_and_may_stop),
                               TEST(a_preconditioner_may_stop),
                               TEST(a_bad_preconditioner_is_named)};
    return run_suite(tests, COUNT(tests));
}
