/* LSQR: its answers, its estimates and its reasons for stopping. */
#include "systems.h"

static const sprat_solver_options LSQR = {.method = SPRAT_LSQR};

static double frobenius_norm(const model *m) {
    double sum = 0;
    for (int64_t k = 0; k < m->count; k++)
        sum += pow(m->entries[k].value.re, 2) + pow(m->entries[k].value.im, 2);
    return sqrt(sum);
}

/* Requires A^H r = damp^2 (x - guess), which says that x is the minimum. */
static void require_minimum(const equations *e, sprat_result r, double damp, const void *guess) {
    require_outcome(r, SPRAT_CONVERGED);
    REQUIRE(r.lsqr_stop == 2);
    exact *residual = residual_of(e), *gradient = times(&e->m, true, residual);
    exact *moved = widened(e, e->x.at, e->m.cols);
    for (int32_t j = 0; j < e->m.cols; j++) {
        moved[j] -= guess ? element(e, guess, j) : 0;
        gradient[j] -= damp * damp * moved[j];
    }
    const double size = hypot(frobenius_norm(&e->m), damp * sqrt(e->m.cols)) * r.damped_residual;
    REQUIRE(norm_of(gradient, e->m.cols) <= 2 * tolerance_for(e->m.scalar) * size);
    const double x_norm = norm_of(moved, e->m.cols);
    REQUIRE(fabs(r.x_norm / x_norm - 1) < 1e-3);
    REQUIRE(fabs(r.damped_residual / hypot(r.residual, damp * x_norm) - 1) < 1e-3);
    free(residual), free(gradient), free(moved);
}

static void the_minimum_is_found_with_damping_and_from_a_guess(void) {
    for (int n = 0; n < 4 * SCALARS; n++) {
        const form f = {.base = n % 2, .shuffled = n % 3, .duplicates = n % 3};
        equations e = equations_of(make_table(3001, 203, 5, (sprat_scalar)(n / 4)), f);
        const sprat_problem asked = {.damp = n % 2 ? 30 : 0, .guess = n & 2 ? e.b.at : NULL};
        require_minimum(&e, solve_once(&e, (sprat_solver_options){0}, asked), asked.damp,
                        asked.guess);
        equations_free(&e);
    }
}

/* There the solver makes both products in one pass over the caller's rows. */
static void a_large_tall_matrix_is_not_tuned(void) {
    const sprat_scalar scalar = (sprat_scalar)random_below(SCALARS);
    equations e = equations_of(make_table(70001, 1003, 16, scalar), (form){0});
    sprat_solver *s = make_solver(&e, LSQR, (sprat_options){.flags = SPRAT_VALUES_CHANGE});
    REQUIRE(!describe_solver(s).matrix);
    model_set_values(&e.m, scalar, PLAIN);
    take_new_values(&e);
    REQUIRE_OK(sprat_solver_update_values(s, e.csr.values));
    require_minimum(&e, solve_with(&e, s, (sprat_problem){.damp = 50}), 50, NULL);
    sprat_solver_free(s);
    equations_free(&e);
}

static void a_small_matrix_is_multiplied_as_it_is(void) {
    for (int scalar = 0; scalar < SCALARS; scalar++) {
        equations e = equations_of(make_table(120, 1100, 45, (sprat_scalar)scalar), (form){0});
        require_minimum(&e, solve_once(&e, LSQR, (sprat_problem){.damp = 30}), 30, NULL);
        equations_free(&e);
    }
}

static void a_wide_system_gets_its_shortest_solution(void) {
    equations e = equations_of(make_dense(2, 4, (double[]){1, 2, 0, 0, 0, 0, 0, 4}), (form){0});
    set_element(&e, e.b.at, 0, 5);
    set_element(&e, e.b.at, 1, 2);
    const sprat_result r = solve_once(&e, (sprat_solver_options){0}, (sprat_problem){0});
    require_solved(r, 1e-8);
    REQUIRE(r.lsqr_stop == 1);
    const double shortest[] = {1, 2, 0, 0.5};
    for (int j = 0; j < COUNT(shortest); j++)
        REQUIRE(cabs(element(&e, e.x.at, j) - shortest[j]) < 1e-12);
    equations_free(&e);
}

/* After as many steps as there are columns, they are those of A and of inv(A^H A). */
static void the_estimates_are_exact_in_the_end(void) {
    equations e = equations_of(make_dense(3, 2, (double[]){3, 0, 0, 4, 0, 0}), (form){0});
    double variance[2] = {7, 7};
    const sprat_result r = solve_once(&e, LSQR, (sprat_problem){.variance = variance});
    REQUIRE(r.steps == 2 && fabs(r.matrix_norm - 5) < 1e-9);
    REQUIRE(fabs(r.condition - 5 * hypot(1.0 / 3, 1.0 / 4)) < 1e-9);
    REQUIRE(fabs(variance[0] - 1.0 / 9) < 1e-9 && fabs(variance[1] - 1.0 / 16) < 1e-9);
    const sprat_result damped = solve_once(&e, LSQR, (sprat_problem){.damp = 2});
    REQUIRE(damped.steps == 2 && fabs(damped.matrix_norm - sqrt(25 + 2 * 4)) < 1e-9);
    equations_free(&e);
}

static void each_stop_has_scipys_code(void) {
    equations e = equations_of(make_table(400, 100, 4, SPRAT_F64), (form){0});
    sprat_result r = solve_once(&e, LSQR, (sprat_problem){.max_steps = 3});
    REQUIRE(r.outcome == SPRAT_STEP_LIMIT && r.lsqr_stop == 7 && r.steps == 3);
    r = solve_once(&e, LSQR, (sprat_problem){.max_condition = 5});
    REQUIRE(r.outcome == SPRAT_STAGNATED && r.lsqr_stop == 3 && strstr(r.reason, "condition"));
    r = solve_once(&e, LSQR, (sprat_problem){.rtol = 1e-300, .max_steps = 1000});
    REQUIRE(r.outcome == SPRAT_CONVERGED && r.lsqr_stop == 5);
    memset(e.b.at, 0, e.b.bytes);
    r = solve_once(&e, LSQR, (sprat_problem){0});
    REQUIRE(r.outcome == SPRAT_CONVERGED && r.lsqr_stop == 0 && r.steps == 0 && r.residual == 0);
    equations_free(&e);
}

static void a_matrix_without_entries_gives_zero(void) {
    static const int shapes[][2] = {{0, 3}, {3, 0}, {3, 2}};
    for (int n = 0; n < COUNT(shapes); n++) {
        equations e = equations_of(make_table(shapes[n][0], shapes[n][1], 0, SPRAT_F64), (form){0});
        const sprat_result r = solve_once(&e, (sprat_solver_options){0}, (sprat_problem){0});
        REQUIRE(r.outcome == SPRAT_CONVERGED && r.steps == 0 && r.residual == r.b_norm);
        require_same_x(&e, (double[3]){0});
        equations_free(&e);
    }
}

/* b lies in a row so small that the squares of A^H b underflow. */
static void an_underflow_is_not_convergence(void) {
    equations e = equations_of(make_dense(2, 2, (double[]){1, 0, 0, 4e-170}), (form){0});
    set_element(&e, e.b.at, 0, 0);
    set_element(&e, e.b.at, 1, 4);
    require_outcome(solve_once(&e, LSQR, (sprat_problem){0}), SPRAT_BREAKDOWN);
    equations_free(&e);
}

static void a_right_hand_side_outside_the_range_is_not_called_solved(void) {
    const sprat_csr csr = {.rows = 2,
                           .cols = 1,
                           .row_ptr = (int32_t[]){0, 1, 2},
                           .col_ind = (int32_t[]){0, 0},
                           .values = (double[]){1, 1}};
    double x = 1;
    sprat_result r;
    REQUIRE_OK(sprat_solve(&csr, NULL, &(sprat_problem){.b = (double[]){1, -1}, .x = &x}, &r));
    REQUIRE(r.outcome == SPRAT_CONVERGED && x == 0 && strstr(r.reason, "minimises"));
}

int main(void) {
    const test_case tests[] = {TEST(a_right_hand_side_outside_the_range_is_not_called_solved),
                               TEST(the_minimum_is_found_with_damping_and_from_a_guess),
                               TEST(a_large_tall_matrix_is_not_tuned),
                               TEST(a_small_matrix_is_multiplied_as_it_is),
                               TEST(a_wide_system_gets_its_shortest_solution),
                               TEST(the_estimates_are_exact_in_the_end),
                               TEST(each_stop_has_scipys_code),
                               TEST(a_matrix_without_entries_gives_zero),
                               TEST(an_underflow_is_not_convergence)};
    return run_suite(tests, COUNT(tests));
}
