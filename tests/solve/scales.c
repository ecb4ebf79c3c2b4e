/* Systems near the ends of their type's range have the solutions of the ordinary ones, scaled. */
#include "systems.h"

#include <float.h>

typedef enum route { BARE, TUNED, BY_HANDLE, ROUTES } route;

/* 2^120 is 1.3e36, and 2^1016 is 7e305. */
static int extreme_exponent(sprat_scalar scalar, bool large) {
    const int most = real_bytes(scalar) == 4 ? FLT_MAX_EXP : DBL_MAX_EXP;
    return large ? most - 8 : 16 - most;
}

static void scale_system(equations *e, double of_a, double of_b) {
    for (entry *a = e->m.entries; a < e->m.entries + e->m.count; a++)
        a->value = rounded((number){of_a * a->value.re, of_a * a->value.im}, e->m.scalar);
    take_new_values(e);
    for (int32_t i = 0; i < e->m.rows; i++)
        set_element(e, e->b.at, i, of_b * element(e, e->b.at, i));
}

static sprat_result solve_by(route way, equations *e, sprat_solver_options how,
                             sprat_problem asked) {
    sprat_matrix *a = NULL;
    sprat_solver *s = NULL;
    if (way == BY_HANDLE) {
        REQUIRE_OK(sprat_from_csr(&a, &e->csr, NULL));
        REQUIRE_OK(sprat_solver_from_matrix(&s, a, &how));
    } else {
        s = make_solver(e, how, (sprat_options){.flags = way == BARE ? SPRAT_BORROW : 0});
    }
    const sprat_result r = solve_with(e, s, asked);
    sprat_solver_free(s);
    sprat_free(a);
    return r;
}

static bool is_near(double value, double wanted) { return fabs(value / wanted - 1) < 1e-3; }

/* Frees `ordinary`. */
static void require_scaled_x(const equations *e, exact *ordinary, double factor) {
    const double size = norm_of(ordinary, e->m.cols);
    for (int32_t j = 0; j < e->m.cols; j++)
        ordinary[j] -= element(e, e->x.at, j) / factor;
    REQUIRE(norm_of(ordinary, e->m.cols) < 10 * tolerance_for(e->m.scalar) * size);
    free(ordinary);
}

static void square_systems_are_solved_at_any_scale(void) {
    for (int n = 0; n < 2 * 2 * NAMES * SCALARS * ROUTES; n++) {
        const bool large = n % 2, is_cg = n / 2 % 2;
        const sprat_scalar scalar = (sprat_scalar)(n / 4 % SCALARS);
        const route way = (route)(n / 4 / SCALARS % ROUTES);
        const char *name = preconditioner_names[n / 4 / SCALARS / ROUTES];
        const sprat_solver_options how = {is_cg ? SPRAT_CG : SPRAT_BICGSTAB,
                                          .preconditioner = name};
        const mesh shape = {.side = 5, .kind = NEARLY_SYMMETRIC, .scalar = scalar};
        equations e = equations_of(make_mesh(shape), (form){0});
        const sprat_result ordinary = solve_by(way, &e, how, (sprat_problem){0});
        exact *x = widened(&e, e.x.at, e.m.cols);
        const int exponent = extreme_exponent(scalar, large);
        const double of_a = ldexp(1, exponent), of_b = ldexp(1, exponent / (1 + n % 3));
        note(ON_CASE, "route %d, A times %g, b times %g", way, of_a, of_b);
        scale_system(&e, of_a, of_b);
        const sprat_result r = solve_by(way, &e, how, (sprat_problem){0});
        require_solved(r, tolerance_for(scalar));
        REQUIRE(llabs(r.steps - ordinary.steps) <= 1 + ordinary.steps / 4);
        REQUIRE(is_near(r.b_norm, ordinary.b_norm * of_b));
        REQUIRE(solve_by(way, &e, how, (sprat_problem){.guess = e.x.at}).steps == 0);
        require_scaled_x(&e, x, of_b / of_a);
        equations_free(&e);
    }
}

static void lsqr_and_its_estimates_follow_the_scale(void) {
    enum { COLS = 20 };
    for (int n = 0; n < 2 * 2 * SCALARS * ROUTES; n++) {
        const sprat_scalar scalar = (sprat_scalar)(n / 4 % SCALARS);
        const route way = (route)(n / 4 / SCALARS);
        const sprat_solver_options how = {.method = SPRAT_LSQR};
        equations e = equations_of(make_table(200, COLS, 4, scalar), (form){0});
        double variances[2][COLS];
        sprat_problem asked = {.damp = n & 2, .max_steps = 4, .variance = variances[0]};
        const sprat_result ordinary = solve_by(way, &e, how, asked);
        exact *x = widened(&e, e.x.at, COLS);
        const int exponent = extreme_exponent(scalar, n % 2);
        const double of_a = ldexp(1, exponent), of_b = ldexp(1, exponent / 2);
        note(ON_CASE, "route %d, A times %g, damp %g", way, of_a, asked.damp);
        scale_system(&e, of_a, of_b);
        asked.damp *= of_a;
        asked.variance = variances[1];
        const sprat_result r = solve_by(way, &e, how, asked);
        REQUIRE(r.steps == ordinary.steps && is_near(r.condition, ordinary.condition));
        REQUIRE(is_near(r.matrix_norm, ordinary.matrix_norm * of_a));
        REQUIRE(is_near(r.damped_residual, ordinary.damped_residual * of_b));
        REQUIRE(is_near(r.x_norm, ordinary.x_norm * of_b / of_a));
        if (real_bytes(scalar) == 4) { /* else these two are beyond the range of doubles */
            REQUIRE(is_near(r.normal_residual, ordinary.normal_residual * of_a * of_b));
            REQUIRE(is_near(variances[1][0], variances[0][0] / of_a / of_a));
        }
        require_scaled_x(&e, x, of_b / of_a);
        equations_free(&e);
    }
}

static void a_kept_solver_follows_values_of_another_scale(void) {
    equations e = equations_of(make_mesh((mesh){.side = 5, .scalar = SPRAT_F32}), (form){0});
    sprat_solver *s =
        make_solver(&e, (sprat_solver_options){0}, (sprat_options){.flags = SPRAT_VALUES_CHANGE});
    const int64_t steps = solve_with(&e, s, (sprat_problem){0}).steps;
    static const double factors[] = {0x1p120, 0x1p-220, 0x1p100};
    for (int n = 0; n < COUNT(factors); n++) {
        scale_system(&e, factors[n], 1);
        REQUIRE_OK(sprat_solver_update_values(s, e.csr.values));
        const sprat_result r = solve_with(&e, s, (sprat_problem){0});
        require_solved(r, 1e-5);
        REQUIRE(r.steps == steps);
    }
    sprat_solver_free(s);
    equations_free(&e);
}

static void a_solver_follows_its_handle_to_another_scale(void) {
    equations e = equations_of(make_mesh((mesh){.side = 5, .scalar = SPRAT_F32}), (form){0});
    const sprat_solver_options how = {SPRAT_BICGSTAB, .preconditioner = "none"};
    sprat_matrix *a = NULL;
    sprat_solver *s = NULL;
    REQUIRE_OK(sprat_from_csr(&a, &e.csr, NULL));
    REQUIRE_OK(sprat_solver_from_matrix(&s, a, &how));
    const int64_t steps = solve_with(&e, s, (sprat_problem){0}).steps;
    static const double factors[] = {0x1p100, 0x1p-100, 0x1p-100};
    for (int n = 0; n < COUNT(factors); n++) {
        scale_system(&e, factors[n], 1);
        REQUIRE_OK(sprat_update_values(a, e.csr.values));
        const sprat_result r = solve_with(&e, s, (sprat_problem){0});
        require_solved(r, 1e-5);
        REQUIRE(r.steps == steps);
    }
    sprat_solver_free(s);
    sprat_free(a);
    equations_free(&e);
}

/* Finite-element codes fix an unknown by giving it a row of the identity. */
static void rows_of_the_identity_may_stand_among_large_ones(void) {
    for (int n = 1; n < NAMES; n++) {
        equations e = equations_of(make_mesh((mesh){.side = 5, .scalar = SPRAT_F32}), (form){0});
        scale_system(&e, 1e36, 1e30);
        for (entry *a = e.m.entries; a < e.m.entries + e.m.count; a++)
            if (a->row < 25 || a->col < 25) {
                a->value.re = a->row == a->col;
                set_element(&e, e.b.at, a->row < 25 ? a->row : a->col, 0);
            }
        take_new_values(&e);
        const sprat_solver_options how = {.preconditioner = preconditioner_names[n]};
        require_solved(solve_once(&e, how, (sprat_problem){0}), 1e-5);
        equations_free(&e);
    }
}

static void an_unsymmetric_matrix_is_named_at_any_scale(void) {
    for (int n = 0; n < 4; n++) {
        const mesh shape = {.side = 8, .kind = n / 2 ? UNSYMMETRIC : DEFINITE, .scalar = SPRAT_F32};
        equations e = equations_of(make_mesh(shape), (form){0});
        scale_system(&e, n % 2 ? 1e30 : 1e-30, 1);
        const sprat_solver_options how = {.method = SPRAT_CG};
        require_outcome(solve_once(&e, how, (sprat_problem){.max_steps = 3}),
                        n / 2 ? SPRAT_NOT_SYMMETRIC : SPRAT_STEP_LIMIT);
        equations_free(&e);
    }
}

/* The first step solves the first row exactly. The squares of what is left underflow. */
static void a_tiny_residual_is_neither_zero_nor_a_fault_of_the_matrix(void) {
    equations e = equations_of(make_dense(2, 2, (double[]){1, 0, 0, 3}), (form){0});
    set_element(&e, e.b.at, 0, 1);
    set_element(&e, e.b.at, 1, 1e-200);
    const sprat_solver_options how = {.method = SPRAT_CG, .preconditioner = "none"};
    const sprat_result r = solve_once(&e, how, (sprat_problem){.rtol = DBL_MIN});
    require_outcome(r, SPRAT_BREAKDOWN);
    REQUIRE(is_near(r.residual, 2e-200));
    equations_free(&e);
}

int main(void) {
    const test_case tests[] = {TEST(square_systems_are_solved_at_any_scale),
                               TEST(lsqr_and_its_estimates_follow_the_scale),
                               TEST(a_kept_solver_follows_values_of_another_scale),
                               TEST(a_solver_follows_its_handle_to_another_scale),
                               TEST(rows_of_the_identity_may_stand_among_large_ones),
                               TEST(an_unsymmetric_matrix_is_named_at_any_scale),
                               TEST(a_tiny_residual_is_neither_zero_nor_a_fault_of_the_matrix)};
    return run_suite(tests, COUNT(tests));
}
