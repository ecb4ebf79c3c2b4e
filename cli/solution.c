#include "solution.h"

#include "csr.h"
#include "json.h"

#include <inttypes.h>
#include <string.h>

const char *const method_names[4] = {"any", "cg", "bicgstab", "lsqr"};

static double relative(const solution *s, double residual) {
    return s->result.b_norm > 0 ? residual / s->result.b_norm : residual;
}

static double speedup(const solution *s) {
    return s->plain.seconds / (s->setup_seconds + s->solve_seconds);
}

void print_method(FILE *to, const solution *s) {
    static const char *const titles[] = {"", "CG", "BiCGStab", "LSQR"};
    const sprat_solver_info *info = &s->info;
    fprintf(to, "Matrix          %" PRId64 " x %" PRId64 ", %" PRId64 " entries, %s\n", s->a.rows,
            s->a.cols, entries_of(&s->a), scalar_name(s->a.scalar));
    fprintf(to, "Method          %s: %s\n", titles[info->method], info->why);
    fprintf(to, "Preconditioner  %s", info->preconditioner);
    if (info->shift > 0)
        fprintf(to, ", of the matrix with its diagonal raised by %.3g%%", 100 * info->shift);
    fprintf(to, "\nLayout          %s%s\n",
            info->renumbered ? "renumbered for locality" : "in the file's numbering",
            info->one_triangle ? "; only one triangle is read" : "");
    fflush(to);
}

void print_outcome(FILE *to, const solution *s) {
    const sprat_result *r = &s->result;
    fprintf(to, "Outcome         %s after %" PRId64 " step%s: %s\n",
            r->outcome == SPRAT_CONVERGED ? "converged" : "not converged", r->steps,
            r->steps == 1 ? "" : "s", r->reason);
    fprintf(to, "Residual        |b - A x| is %.2e, which is %.2e of |b|\n", r->residual,
            relative(s, r->residual));
    fprintf(to, "Time            %.3g s, with a set-up of %.3g s\n",
            s->setup_seconds + s->solve_seconds, s->setup_seconds);
    if (s->compared)
        fprintf(to,
                "Plain loops     %.3g s for the same method, which took %" PRId64
                " steps to %.2e of |b|\n"
                "Speed-up over plain loops, with the set-up: %.2fx\n",
                s->plain.seconds, s->plain.steps, relative(s, s->plain.residual), speedup(s));
}

const char *remedy(const solution *s) {
    const sprat_solver_info *info = &s->info;
    const bool factored =
        !strcmp(info->preconditioner, "ic0") || !strcmp(info->preconditioner, "ilu0");
    const sprat_outcome outcome = s->result.outcome;
    if (outcome == SPRAT_NOT_FINITE)
        return "look for NaN, Inf or huge numbers in the matrix and in b";
    if (outcome == SPRAT_NOT_SYMMETRIC || outcome == SPRAT_NOT_POSITIVE_DEFINITE)
        return "try --method bicgstab, which takes any square matrix; or --method lsqr if it may "
               "be singular";
    if (outcome == SPRAT_STAGNATED && is_single(s->a.scalar))
        return "try it without --float, or with a larger --rtol";
    if (info->method == SPRAT_LSQR)
        return "try more --max-steps or a larger --rtol; or --damp, if the columns are nearly "
               "dependent";
    if (outcome == SPRAT_STAGNATED)
        return "try a larger --rtol, since rounding may allow no less; or --method lsqr if the "
               "matrix may be singular";
    if (outcome == SPRAT_BREAKDOWN)
        return factored
                   ? "try --preconditioner jacobi, or --method lsqr if the matrix may be singular"
                   : "try --preconditioner ilu0, or --method lsqr if the matrix may be singular";
    if (factored)
        return "try more --max-steps or a larger --rtol; or --method lsqr if the matrix may be "
               "singular";
    return info->method == SPRAT_CG
               ? "try --preconditioner ic0, more --max-steps or a larger --rtol"
               : "try --preconditioner ilu0, more --max-steps or a larger --rtol";
}

void json_solution(const solution *s) {
    static const char *const outcomes[] = {[SPRAT_RUNNING] = "running",
                                           [SPRAT_CONVERGED] = "converged",
                                           [SPRAT_STEP_LIMIT] = "step limit",
                                           [SPRAT_STAGNATED] = "stagnated",
                                           [SPRAT_BREAKDOWN] = "breakdown",
                                           [SPRAT_NOT_FINITE] = "not finite",
                                           [SPRAT_NOT_SYMMETRIC] = "not symmetric",
                                           [SPRAT_NOT_POSITIVE_DEFINITE] = "not positive definite",
                                           [SPRAT_STOPPED] = "stopped"};
    const sprat_result *r = &s->result;
    json_open(NULL, '{');
    json_size(&s->a);
    json_text("method", method_names[s->info.method]);
    json_text("why", s->info.why);
    json_text("preconditioner", s->info.preconditioner);
    json_truth("renumbered", s->info.renumbered);
    json_truth("one_triangle", s->info.one_triangle);
    json_truth("converged", r->outcome == SPRAT_CONVERGED);
    json_text("outcome", outcomes[r->outcome]);
    json_text("reason", r->reason);
    if (r->outcome != SPRAT_CONVERGED)
        json_text("remedy", remedy(s));
    json_integer("steps", r->steps);
    json_real("residual", r->residual);
    json_real("relative_residual", relative(s, r->residual));
    json_real("setup_seconds", s->setup_seconds);
    json_real("seconds", s->setup_seconds + s->solve_seconds);
    if (s->compared) {
        json_open("plain", '{');
        json_integer("steps", s->plain.steps);
        json_real("relative_residual", relative(s, s->plain.residual));
        json_real("seconds", s->plain.seconds);
        json_close('}');
        json_real("speedup", speedup(s));
    }
    json_close('}');
}
