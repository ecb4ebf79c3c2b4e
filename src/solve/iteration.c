#include "solve/iteration.h"

/* z = A u, in the caller's numbering. */
static void multiply_given(sprat_iteration *it, const void *u, void *z) {
    const sprat_pass pass = {.a = &it->s->given.rows, .alpha = 1, .u = u, .r = z};
    sprat_run_pass(&it->s->passes, it->kernels->bare_product, it->s->rows, &pass);
}

/* The same in the solver's numbering. It may overwrite t. */
static void multiply_given_in_order(sprat_iteration *it, const void *u, void *z) {
    if (!it->s->numbering.order) {
        multiply_given(it, u, z);
        return;
    }
    sprat_give_out(it, u, z);
    multiply_given(it, z, it->v.t);
    sprat_take_in(it, it->s->rows, it->v.t, z);
}

bool sprat_apply_handle(sprat_iteration *it, sprat_product product) {
    it->status = sprat_multiply(it->s->matrix, &product);
    return !it->status;
}

/* z = h A (h u), with h = 2^(a_shift / 2). The whole shift at either end would leave the range. */
static bool multiply(sprat_iteration *it, bool by_given, void *u, void *z) {
    sprat_solver *s = it->s;
    const int half = it->a_shift / 2;
    sprat_shift(&s->passes, s->cols, u, half);
    if (by_given)
        multiply_given_in_order(it, u, z);
    else
        sprat_apply_handle(it, (sprat_product){.x = u, .z = z});
    sprat_shift(&s->passes, s->cols, u, -half);
    sprat_shift(&s->passes, s->rows, z, half);
    return !it->status;
}

bool sprat_apply_matrix(sprat_iteration *it, void *u, void *z) {
    return multiply(it, !it->s->matrix, u, z);
}

bool sprat_apply_true_matrix(sprat_iteration *it, void *u, void *z) {
    return multiply(it, !it->s->matrix || it->s->one_triangle, u, z);
}

bool sprat_apply_matrix_with_dot(sprat_iteration *it, void *u, void *z, sprat_number *dot) {
    if (it->s->matrix && !it->a_shift) {
        double sum[2] = {0};
        sprat_apply_handle(it, (sprat_product){.x = u, .z = z, .dot = sum});
        *dot = sprat_number_at(it->s->scalar, sum, 0);
    } else if (sprat_apply_matrix(it, u, z)) {
        *dot = sprat_dot(it, u, z);
    }
    return !it->status;
}

double sprat_take_in(sprat_iteration *it, int64_t length, const void *callers, void *own) {
    const sprat_pass pass = {.u = callers, .order = it->s->numbering.order, .z = own};
    return creal(sprat_run_pass(&it->s->passes, it->kernels->gather, length, &pass).of[0]);
}

void sprat_give_out(sprat_iteration *it, const void *own, void *callers) {
    const sprat_pass pass = {.u = own, .order = it->s->numbering.order, .z = callers};
    sprat_pass_over(it, it->kernels->scatter, pass);
}

static bool solve_with_m(sprat_iteration *it, const void *r, void *z) {
    const sprat_preconditioner *m = &it->s->m;
    if (m->callback) {
        fesetenv(&it->callers_mode);
        const bool stops = m->callback(m->context, r, z);
        feholdexcept(&it->callers_mode);
        return !stops;
    }
    it->status = sprat_sweep_solve(m->sweep ? m->sweep : m->factors, SPRAT_NO_TRANS, r, z);
    return !it->status;
}

/* M has the size of A, so z = inv(M) (r / h) / h. */
bool sprat_apply_preconditioner(sprat_iteration *it, void *r, void *z) {
    sprat_solver *s = it->s;
    const int half = it->a_shift / 2;
    sprat_shift(&s->passes, s->rows, r, -half);
    const bool solved = solve_with_m(it, r, z);
    sprat_shift(&s->passes, s->rows, r, half);
    sprat_shift(&s->passes, s->rows, z, -half);
    return solved;
}

void sprat_set_x_aside(sprat_iteration *it) {
    sprat_add(it, it->v.aside, 1, it->v.x, 0, it->v.x);
    sprat_clear(&it->s->passes, it->s->cols, it->v.x);
    it->corrects = true;
}

void sprat_write_callers_x(sprat_iteration *it, void *z) {
    const sprat_vectors v = it->v;
    sprat_add(it, z, 1, v.x, it->corrects, it->corrects ? v.aside : v.x);
    sprat_shift(&it->s->passes, it->s->cols, z, -it->x_shift);
}

/* x goes to the caller's scale and back, in case it overflows or underflows there. */
bool sprat_find_residual(sprat_iteration *it) {
    sprat_solver *s = it->s;
    const sprat_vectors v = it->v;
    sprat_write_callers_x(it, v.x);
    it->corrects = false;
    sprat_shift(&s->passes, s->cols, v.x, it->x_shift);
    if (!sprat_apply_true_matrix(it, v.x, v.r))
        return false;
    sprat_combine(&s->passes, s->rows, v.r, 1, v.b, -1, v.r);
    it->result.residual = sprat_norm(&s->passes, s->rows, v.r);
    return true;
}
