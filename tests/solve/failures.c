/* Each allocation fails in turn where a solver is made from a handle or borrows small arrays, and
 * in sprat_advise. kept.c does the same for the solvers that tune their matrix. */
#include "systems.h"

/* Whether the call came as far as the failing allocation, in which case it must have failed. */
static bool ran_out(const ledger *books, sprat_status status) {
    const bool reached = books->calls >= books->fail_at;
    REQUIRE_ERROR(status, reached ? SPRAT_ERROR_MEMORY : SPRAT_OK, "memory");
    return reached;
}

/* The handle must stay fit for use. */
static bool fails_from_handle(equations *e, sprat_solver_options how, uint32_t flags, int64_t n) {
    ledger books = {0};
    sprat_matrix *a = try_create(
        &e->given, &e->m, (sprat_options){.flags = flags, .allocator = ledger_allocator(&books)});
    note(ON_CASE, "allocation %d fails", (int)n);
    books.fail_at = books.calls + n;
    const sprat_problem asked = {.b = e->b.at, .x = e->x.at, .guess = e->b.at, .max_steps = 2};
    sprat_solver *s = NULL;
    sprat_status status = sprat_solver_from_matrix(&s, a, &how);
    REQUIRE(!status == !!s);
    if (!status)
        status = sprat_solver_run(s, &asked, &(sprat_result){0});
    const bool failed = ran_out(&books, status);
    books.fail_at = 0;
    if (s)
        require_outcome(solve_with(e, s, (sprat_problem){.max_steps = 1000}), SPRAT_CONVERGED);
    check_product(&e->m, a, (task){.op = SPRAT_TRANS});
    sprat_solver_free(s);
    sprat_free(a);
    REQUIRE(books.blocks == 0);
    return failed;
}

static void a_solver_from_a_handle_may_lack_memory(void) {
    static const struct {
        mesh shape;
        sprat_solver_options how;
    } cases[] = {{{.side = 3, .kind = NEARLY_SYMMETRIC}, {0}},
                 {{.side = 3}, {.method = SPRAT_CG, .preconditioner = "ic0"}},
                 {{.side = 3, .kind = UNSYMMETRIC}, {.preconditioner = "ilu0"}},
                 {{.side = 3, .kind = UNSYMMETRIC}, {.method = SPRAT_LSQR}}};
    for (int k = 0; k < 2 * COUNT(cases); k++) {
        equations e = equations_of(make_mesh(cases[k / 2].shape), (form){0});
        int64_t n = 1;
        while (fails_from_handle(&e, cases[k / 2].how, k % 2 ? SPRAT_BORROW : 0, n))
            n++;
        REQUIRE(n > 2);
        equations_free(&e);
    }
}

static void least_squares_on_borrowed_arrays_may_lack_memory(void) {
    equations e = equations_of(make_table(40, 9, 3, SPRAT_F64), (form){0});
    for (int64_t n = 1, failed = true; failed; n++) {
        ledger books = {.fail_at = n};
        const sprat_options options = {.flags = SPRAT_BORROW,
                                       .allocator = ledger_allocator(&books)};
        sprat_solver *s = NULL;
        failed = ran_out(&books, sprat_solver_from_csr(&s, &e.csr, NULL, &options));
        REQUIRE(failed ? !s : !describe_solver(s).matrix);
        sprat_solver_free(s);
        REQUIRE(books.blocks == 0);
    }
    equations_free(&e);
}

static void advice_may_lack_memory(void) {
    equations e =
        equations_of(make_mesh((mesh){15, 3, true, NEARLY_SYMMETRIC, SPRAT_F64}), (form){0});
    int32_t *order = zeros(e.m.rows, sizeof *order);
    sprat_advice advice = {0};
    for (int64_t n = 1, failed = true; failed; n++) {
        ledger books = {.fail_at = n};
        const sprat_options options = {.threads = 1, .allocator = ledger_allocator(&books)};
        failed = ran_out(&books, sprat_advise(&e.csr, &options, &advice, order));
        REQUIRE(books.blocks == 0);
    }
    REQUIRE(advice.renumber && advice.nearly_symmetric);
    free(order);
    equations_free(&e);
}

int main(void) {
    const test_case tests[] = {TEST(a_solver_from_a_handle_may_lack_memory),
                               TEST(least_squares_on_borrowed_arrays_may_lack_memory),
                               TEST(advice_may_lack_memory)};
    return run_suite(tests, COUNT(tests));
}
