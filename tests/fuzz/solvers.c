/* A drawn matrix in any method and preconditioner. Whatever its values, x must be finite and the
 * result must have the true residual. A definite matrix must be solved. */
#include "../solve/systems.h"
#include "../sweep/system.h"
#include "drawing.h"

/* One time in three they are very large or very small. */
static void give_values(model *m, bool dominant) {
    if (dominant)
        set_dominant_values(m, PLAIN);
    else
        model_set_values(m, m->scalar, (values)random_below(VALUE_KINDS));
    const int most = real_bytes(m->scalar) == 4 ? 80 : 900;
    const int power = random_below(3) ? 0 : (int)random_below(2 * most + 1) - most;
    for (entry *a = m->entries; m->count && a < m->entries + m->count; a++)
        a->value =
            rounded((number){ldexp(a->value.re, power), ldexp(a->value.im, power)}, m->scalar);
}

static void check_run(equations *e, sprat_solver *s, bool definite) {
    const sprat_solver_info info = describe_solver(s);
    const bool must_converge =
        definite && info.method == SPRAT_CG && strcmp(info.preconditioner, "none") != 0;
    sprat_problem asked = {.max_steps = must_converge ? 100 : 1 + random_below(30), .rtol = 1e-4};
    asked.guess = e->m.rows >= e->m.cols && !must_converge && random_below(2) ? e->b.at : NULL;
    const sprat_result result = solve_with(e, s, asked);
    if (must_converge || (result.outcome == SPRAT_CONVERGED && info.method != SPRAT_LSQR))
        require_solved(result, asked.rtol);
}

/* A sweep refuses a bad diagonal or pivot. */
static bool is_taken(sprat_status status, bool dominant) {
    REQUIRE_ERROR(status, status && !dominant ? SPRAT_ERROR_INPUT : SPRAT_OK, "row ");
    return !status;
}

void fuzz_solver(reader *r, sprat_scalar scalar) {
    const int choices = next(r), pick = next(r), form_bits = next(r);
    model m = draw_model(r, (sprat_symmetry)(choices % 3), choices & 4);
    const bool dominant = (choices & 12) == 12,
               definite = dominant && m.symmetry == SPRAT_HERMITIAN;
    m.scalar = scalar;
    give_values(&m, dominant);
    equations e = equations_of(m, draw_csr_form(form_bits, m.symmetry));

    sprat_solver_options how = {.method = m.rows == m.cols ? (sprat_method)(pick % 4) : SPRAT_LSQR};
    if (how.method != SPRAT_LSQR)
        how.preconditioner = preconditioner_names[pick / 4 % NAMES];
    const bool any_diagonal_is_taken =
        !how.preconditioner || strcmp(how.preconditioner, "ic0") != 0;
    const bool never_refused = definite || (dominant && any_diagonal_is_taken);
    const uint32_t updates = choices & 16 ? SPRAT_VALUES_CHANGE : 0;
    const sprat_options options = {.threads = 1,
                                   .flags = updates | (choices & 32 ? SPRAT_BORROW : 0)};
    sprat_solver *s = NULL;
    if (is_taken(sprat_solver_from_csr(&s, &e.csr, &how, &options), never_refused))
        check_run(&e, s, definite);
    if (s && updates) {
        give_values(&e.m, dominant);
        take_new_values(&e);
        if (is_taken(sprat_solver_update_values(s, e.csr.values), never_refused))
            check_run(&e, s, definite);
    }
    sprat_solver_free(s);
    equations_free(&e);
}
