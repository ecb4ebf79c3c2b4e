/* What a solver chooses for a bare matrix: the method, the numbering and the storage. */
#include "systems.h"

/* The least that is renumbered, roughly. */
static mesh large_mesh(int kind) {
    return (mesh){.side = 15, .unknowns = 3, .shuffled = true, .kind = kind};
}

static sprat_solver_info layout_for(const equations *e, sprat_solver_options how,
                                    sprat_options options) {
    sprat_solver *s = make_solver(e, how, options);
    const sprat_solver_info info = describe_solver(s);
    sprat_solver_free(s);
    return info;
}

static sprat_solver_info default_layout(const equations *e) {
    return layout_for(e, (sprat_solver_options){0}, (sprat_options){0});
}

static sprat_advice advice_on(const equations *e, int32_t *order) {
    sprat_advice advice = {0};
    REQUIRE_OK(sprat_advise(&e->csr, NULL, &advice, order));
    return advice;
}

static void require_method(model m, sprat_method method, const char *words) {
    equations e = equations_of(m, (form){.side = m.symmetry && random_below(2) ? UPPER : BOTH});
    const sprat_solver_info info = default_layout(&e);
    note(ON_CASE, "%s", info.why);
    REQUIRE(info.method == method && strstr(info.why, words));
    equations_free(&e);
}

static void the_method_follows_from_the_matrix(void) {
    require_method(make_mesh((mesh){.side = 4}), SPRAT_CG, "is symmetric,");
    require_method(make_mesh((mesh){.side = 4, .scalar = SPRAT_C32}), SPRAT_CG, "is Hermitian,");
    require_method(make_mesh((mesh){.side = 4, .kind = NEARLY_SYMMETRIC}), SPRAT_CG, "rounding");
    require_method(make_mesh((mesh){.side = 4, .kind = UNSYMMETRIC}), SPRAT_BICGSTAB, "not symm");
    require_method(make_dense(2, 2, (double[]){1, 2, 2, -1}), SPRAT_BICGSTAB, "diagonal");
    require_method(make_dense(2, 2, (double[]){1, 1e-17, 0, 1}), SPRAT_CG, "rounding");
    require_method(make_dense(2, 2, (double[]){1, 0, 1e-17, 1}), SPRAT_CG, "rounding");
    require_method(make_dense(2, 2, (double[]){1, 1e-9, 0, 1}), SPRAT_BICGSTAB, "not symm");
    require_method(make_dense(2, 2, (double[]){1, 0, 1e-9, 1}), SPRAT_BICGSTAB, "not symm");
    require_method(make_table(5, 3, 2, SPRAT_F64), SPRAT_LSQR, "not square");
    model complex_symmetric = make_random(9, 9, 100, SPRAT_SYMMETRIC);
    model_set_values(&complex_symmetric, SPRAT_C64, PLAIN);
    require_method(complex_symmetric, SPRAT_BICGSTAB, "not Hermitian");
}

/* The caller's numbering shows in b, in the guess and in x. */
static void a_shuffled_mesh_is_renumbered_out_of_sight(void) {
    for (int n = 0; n < 3 * NAMES; n++) {
        mesh shape = large_mesh(n / NAMES);
        shape.scalar = (sprat_scalar)(n % SCALARS);
        const sprat_solver_options how = {.preconditioner = preconditioner_names[n % NAMES]};
        if (!sampled() || (shape.kind == UNSYMMETRIC && !strcmp(how.preconditioner, "ic0")))
            continue;
        const form f = {.base = n % 2, .side = shape.kind == DEFINITE ? (side)(n % 3) : BOTH};
        equations e = equations_of(make_mesh(shape), f);
        sprat_solver *s = make_solver(&e, how, (sprat_options){0});
        const sprat_solver_info info = describe_solver(s);
        REQUIRE(info.renumbered);
        REQUIRE(info.one_triangle == (shape.kind == NEARLY_SYMMETRIC));
        require_solved(solve_with(&e, s, (sprat_problem){0}), tolerance_for(shape.scalar));
        REQUIRE(solve_with(&e, s, (sprat_problem){.guess = e.x.at}).steps == 0);
        sprat_solver_free(s);
        equations_free(&e);
    }
}

static int stop_at_once(void *context, const void *r, void *z) { return context || r || z; }

static void the_numbering_stays_where_it_must_or_is_good(void) {
    mesh shape = large_mesh(DEFINITE);
    equations e = equations_of(make_mesh(shape), (form){0});
    const sprat_solver_options callback = {.precondition = stop_at_once};
    REQUIRE(!layout_for(&e, callback, (sprat_options){0}).renumbered);
    REQUIRE(
        !layout_for(&e, (sprat_solver_options){0}, (sprat_options){.multiplies = 9}).renumbered);
    equations_free(&e);
    shape.shuffled = false;
    e = equations_of(make_mesh(shape), (form){0});
    REQUIRE(!default_layout(&e).renumbered && !advice_on(&e, NULL).renumber);
    equations_free(&e);
}

static void a_small_borrowed_matrix_is_tuned_only_on_request(void) {
    equations e = equations_of(make_mesh((mesh){.side = 10}), (form){0});
    const sprat_solver_options any = {0};
    REQUIRE(default_layout(&e).matrix);
    REQUIRE(!layout_for(&e, any, (sprat_options){.flags = SPRAT_BORROW}).matrix);
    REQUIRE(layout_for(&e, any, (sprat_options){.flags = SPRAT_BORROW, .multiplies = 999}).matrix);
    equations_free(&e);
}

static void a_random_graph_has_no_better_numbering(void) {
    equations e = equations_of(make_table(12000, 12000, 12, SPRAT_F64), (form){0});
    REQUIRE(!default_layout(&e).renumbered);
    equations_free(&e);
}

static void the_advised_order_keeps_nodes_together(void) {
    equations e = equations_of(make_mesh(large_mesh(NEARLY_SYMMETRIC)), (form){.base = 1});
    int32_t *order = zeros(e.m.rows, sizeof *order), *place = zeros(e.m.rows + 1, sizeof *place);
    const sprat_advice advice = advice_on(&e, order);
    REQUIRE(advice.renumber && advice.nearly_symmetric);
    for (int32_t k = 0; k < e.m.rows; k++) {
        REQUIRE(order[k] >= 1 && order[k] <= e.m.rows && !place[order[k]]);
        REQUIRE(k % 3 ? order[k] == order[k - 1] + 1 : order[k] % 3 == 1);
        place[order[k]] = k + 1;
    }
    double before = 0, after = 0;
    for (const entry *a = e.m.entries; a < e.m.entries + e.m.count; a++) {
        before += abs(a->row - a->col) / (double)e.m.count;
        after += abs(place[a->row + 1] - place[a->col + 1]) / (double)e.m.count;
    }
    REQUIRE(fabs(advice.distance / before - 1) < 0.2 &&
            fabs(advice.new_distance / after - 1) < 0.2);
    REQUIRE(after < 3 * 15 * 15);
    free(order), free(place);
    equations_free(&e);
}

/* Rows that nothing leads to, rows without neighbours, and separate meshes. */
static void every_component_is_renumbered(void) {
    model m = make_mesh(large_mesh(UNSYMMETRIC));
    int64_t kept = 0;
    for (int64_t k = 0; k < m.count; k++) {
        const entry a = m.entries[k];
        if (a.row == a.col || (a.col / 3 % 50 && a.row / 3 % 70))
            m.entries[kept++] = a;
    }
    m.count = kept;
    equations e = equations_of(m, (form){0});
    REQUIRE(default_layout(&e).renumbered);
    require_solved(solve_once(&e, (sprat_solver_options){0}, (sprat_problem){0}), 1e-8);
    equations_free(&e);
}

/* A sample would miss the one entry. */
static void one_unlike_entry_keeps_both_triangles(void) {
    for (int n = 0; n < 4; n++) {
        mesh shape = large_mesh(NEARLY_SYMMETRIC);
        shape.shuffled = n % 2;
        model m = make_mesh(shape);
        set_entry(&m, 3001 + n / 2, 3002 - n / 2, 1e-3);
        equations e = equations_of(m, (form){0});
        const sprat_solver_options cg = {.method = SPRAT_CG};
        REQUIRE(!layout_for(&e, cg, (sprat_options){0}).one_triangle);
        REQUIRE(default_layout(&e).method == SPRAT_BICGSTAB);
        equations_free(&e);
    }
}

/* Assembly drops an entry that comes out as 0, and keeps its image, which is nearly 0. */
static void entries_without_an_image_are_rounding(void) {
    for (int shuffled = 0; shuffled < 2; shuffled++) {
        mesh shape = large_mesh(NEARLY_SYMMETRIC);
        shape.shuffled = shuffled;
        model m = make_mesh(shape);
        int64_t kept = 0;
        for (int64_t k = 0; k < m.count; k++) {
            entry a = m.entries[k];
            const uint64_t pair = mix((uint64_t)a.row + a.col, (uint64_t)a.row * a.col) % 100;
            const bool vanishes = pair < 2 && a.row != a.col;
            a.value.re = vanishes ? 1e-16 : a.value.re;
            if (!vanishes || (a.row < a.col) == pair)
                m.entries[kept++] = a;
        }
        m.count = kept;
        equations e = equations_of(m, (form){0});
        REQUIRE(default_layout(&e).one_triangle);
        for (int n = 1; n < NAMES; n++) {
            const sprat_solver_options how = {.preconditioner = preconditioner_names[n]};
            require_solved(solve_once(&e, how, (sprat_problem){0}), 1e-8);
        }
        equations_free(&e);
    }
}

static void a_message_names_the_callers_row(void) {
    model m = make_mesh(large_mesh(UNSYMMETRIC));
    set_entry(&m, 1234, 1234, 0);
    equations e = equations_of(m, (form){.base = 1});
    sprat_solver *s = NULL;
    const sprat_solver_options how = {.preconditioner = "ssor"};
    REQUIRE_ERROR(sprat_solver_from_csr(&s, &e.csr, &how, NULL), SPRAT_ERROR_INPUT, "row 1235");
    equations_free(&e);
}

int main(void) {
    const test_case tests[] = {TEST(the_method_follows_from_the_matrix),
                               TEST(a_shuffled_mesh_is_renumbered_out_of_sight),
                               TEST(the_numbering_stays_where_it_must_or_is_good),
                               TEST(a_small_borrowed_matrix_is_tuned_only_on_request),
                               TEST(a_random_graph_has_no_better_numbering),
                               TEST(the_advised_order_keeps_nodes_together),
                               TEST(every_component_is_renumbered),
                               TEST(one_unlike_entry_keeps_both_triangles),
                               TEST(entries_without_an_image_are_rounding),
                               TEST(a_message_names_the_callers_row)};
    return run_suite(tests, COUNT(tests));
}
