#include "clock.h"
#include "csr.h"
#include "fail.h"
#include "measure/plain.h"
#include "operand.h"
#include "progress.h"
#include "solution.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sprat_method parse_method(const char *name) {
    if (!name)
        return SPRAT_ANY_METHOD;
    for (int method = SPRAT_CG; method <= SPRAT_LSQR; method++)
        if (!strcasecmp(name, method_names[method]))
            return (sprat_method)method;
    misuse("--method takes cg, bicgstab or lsqr, not '%s'", name);
}

static const char *parse_preconditioner(const char *name) {
    static const char *const names[] = {"none", "jacobi", "ssor", "ic0", "ilu0"};
    if (!name)
        return NULL;
    for (size_t n = 0; n < sizeof names / sizeof *names; n++)
        if (!strcasecmp(name, names[n]))
            return names[n];
    misuse("--preconditioner takes none, jacobi, ssor, ic0 or ilu0, not '%s'", name);
}

/* A line stays for each tenth that the residual falls to; the one below them shows every step. */
static int show_residual(void *next_mark, const sprat_result *so_far) {
    double *mark = next_mark;
    const double residual = so_far->residual / so_far->b_norm;
    if (residual <= *mark) {
        progress_clear();
        fprintf(stderr, "  step %-7" PRId64 "  residual %.1e\n", so_far->steps, residual);
        *mark = pow(10, ceil(log10(residual)) - 1);
    }
    progress("step %" PRId64 ", residual %.1e", so_far->steps, residual);
    return 0;
}

/* Reads in doubles, and narrows last: a real matrix becomes complex if b is. */
static void *read_system(const settings *s, sprat_csr *a) {
    settings in_doubles = *s;
    in_doubles.single = false;
    *a = read_csr(&in_doubles, s->operands[0]);
    const sprat_vector b = open_vector(s, a->rows, a->scalar);
    if (b.scalar != a->scalar) {
        a->values = pair_reals((double *)a->values, entries_of(a));
        a->scalar = b.scalar;
    }
    if (!s->single)
        return b.values;
    narrow_matrix(a, s->operands[0]);
    return narrow_reals(b.values, b.length * reals_in(b.scalar), s->operands[s->operand_count - 1]);
}

/* Damping asks for least squares, and so does a matrix that is not square. */
static sprat_solver_options choose(const settings *s, sprat_solver_options how,
                                   const sprat_csr *a) {
    if (!how.method && s->damp > 0)
        how.method = SPRAT_LSQR;
    const bool lsqr = how.method ? how.method == SPRAT_LSQR : a->rows != a->cols;
    if (!lsqr && s->damp > 0)
        note("--damp does not apply, since only LSQR has damping");
    if (lsqr && how.preconditioner && strcmp(how.preconditioner, "none") != 0) {
        note("--preconditioner does not apply, since LSQR takes none");
        how.preconditioner = NULL;
    }
    return how;
}

/* The reader has checked the arrays, so a fault that is found in a row is the preconditioner's. */
static sprat_solver *make_solver(const sprat_csr *a, const sprat_solver_options *how,
                                 int32_t threads) {
    sprat_solver *solver = NULL;
    const sprat_options options = {.threads = threads, .flags = SPRAT_BORROW};
    const sprat_status status = sprat_solver_from_csr(&solver, a, how, &options);
    if (status == SPRAT_ERROR_INPUT && how->preconditioner && a->rows == a->cols)
        fail("%s does not suit this matrix: %s (rows count from 0); try --preconditioner jacobi, "
             "or --method lsqr",
             how->preconditioner, sprat_last_error());
    require(status);
    return solver;
}

static void compare(solution *found, const sprat_problem *problem) {
    const sprat_solver_info *info = &found->info;
    const bool jacobi = !strcmp(info->preconditioner, "jacobi");
    if (found->a.scalar != SPRAT_F64 || info->method == SPRAT_LSQR ||
        (!jacobi && strcmp(info->preconditioner, "none") != 0)) {
        note("--compare does not apply: the plain loops are CG and BiCGStab on real doubles, with "
             "jacobi or none");
        return;
    }
    progress("solving with plain loops");
    /* Where Sprat gave up, the plain loops would not know to. */
    const int64_t steps = found->result.steps;
    const int64_t max_steps = found->result.outcome == SPRAT_CONVERGED ? 10 * steps + 10 : steps;
    found->plain = plain_solve(&found->a, info->method, jacobi, problem->b,
                               problem->rtol * found->result.b_norm, max_steps);
    found->compared = true;
}

static void write_solution(const sprat_csr *a, void *x, const char *path) {
    const sprat_vector vector = {
        .length = a->cols,
        .scalar = is_complex(a->scalar) ? SPRAT_C64 : SPRAT_F64,
        .values = is_single(a->scalar) ? widen_reals(x, a->cols * reals_in(a->scalar)) : x};
    if (path)
        write_vector(&vector, path);
    free(vector.values);
}

static void run(const settings *s) {
    const sprat_solver_options asked = {.method = parse_method(s->method),
                                        .preconditioner = parse_preconditioner(s->preconditioner)};
    const bool to_file = strcmp(s->output, "-") != 0;
    FILE *summary = s->json ? NULL : to_file ? stdout : stderr;
    check_operands(s);
    solution found = {0};
    void *b = read_system(s, &found.a);
    const sprat_solver_options how = choose(s, asked, &found.a);

    progress("preparing the solver");
    double start = seconds_now();
    sprat_solver *solver = make_solver(&found.a, &how, s->plan.threads);
    found.setup_seconds = seconds_now() - start;
    require(sprat_solver_describe(solver, &found.info));
    if (how.method)
        found.info.why = asked.method ? "--method asks for it" : "--damp asks for it";
    progress_clear();
    if (summary)
        print_method(summary, &found);

    double mark = 0.1;
    const bool lsqr = found.info.method == SPRAT_LSQR;
    const double rtol = s->rtol > 0 ? s->rtol : s->single ? 1e-5 : 1e-8;
    const sprat_problem problem = {.b = b,
                                   .x = allocate(found.a.cols, scalar_bytes(found.a.scalar)),
                                   .rtol = rtol,
                                   .atol = lsqr ? rtol : 0,
                                   .max_steps = s->max_steps,
                                   .damp = lsqr ? s->damp : 0,
                                   .monitor = isatty(STDERR_FILENO) ? show_residual : NULL,
                                   .context = &mark};
    start = seconds_now();
    require(sprat_solver_run(solver, &problem, &found.result));
    found.solve_seconds = seconds_now() - start;
    if (s->compare)
        note_unequal_threads(found.info.matrix);
    sprat_solver_free(solver);
    if (s->compare)
        compare(&found, &problem);

    write_solution(&found.a, problem.x, to_file || !s->json ? s->output : NULL);
    progress_clear();
    if (summary)
        print_outcome(summary, &found);
    else
        json_solution(&found);
    flush_output();
    const char *advice = found.result.outcome == SPRAT_CONVERGED ? NULL : remedy(&found);
    free(b);
    sprat_free_csr(&found.a);
    if (advice)
        fail("the solve did not converge, and x is its last iterate; %s", advice);
}

const command solve_command = {
    .name = "solve",
    .operands = "MATRIX [B]",
    .summary = "solve A x = b, or a least-squares problem",
    .details =
        "Solves A x = b, with b all ones unless B is given; both are read as by 'sprat mul'.\n"
        "The method is CG if A is symmetric with a positive diagonal, BiCGStab if it is\n"
        "otherwise square, and LSQR (least squares) if it is not square.\n\n"
        "x goes to FILE and the summary to standard output; without -o, x goes to standard\n"
        "output and the summary to standard error. --json replaces both there. If the\n"
        "solve does not converge, x is the last iterate and the exit status is 1.\n",
    .examples = "  sprat mul body.mtx -o b.txt\n"
                "  sprat solve body.mtx b.txt -o x.txt\n"
                "  sprat solve body.mtx --preconditioner ic0 --rtol 1e-10 --json\n",
    .least_operands = 1,
    .most_operands = 2,
    .flags = FLAGS_OUTPUT | FLAGS_SOLVE | FLAGS_JSON | FLAGS_FLOAT | FLAGS_READ | FLAGS_VECTOR,
    .run = run,
};
