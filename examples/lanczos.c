/* The largest and smallest eigenvalues of a symmetric matrix, by the Lanczos iteration.
 * It keeps two vectors and no basis, so nearly all its time goes into products. */
#include "multiplier.h"
#include "tridiagonal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double TOLERANCE = 1e-8; /* of |A v - value v|, relative to T's norm */
enum { MOST_STEPS = 100000, MOST_WANTED = 20 };
enum { LARGEST, SMALLEST, ENDS };

typedef struct spectrum {
    tridiagonal t;
    int wanted[ENDS], found[ENDS];
    double value[ENDS][MOST_WANTED]; /* from each end inwards */
} spectrum;

/* Lanczos vectors j and j - 1, of lengths beta[j] and beta[j - 1]. */
typedef struct recurrence {
    const multiplier *a;
    double *u, *before;
} recurrence;

static recurrence start(const multiplier *a) {
    return (recurrence){a, random_vector(a->a.rows), allocate(a->a.rows, sizeof(double))};
}

/* Goes from vector j to j + 1. A replay takes alpha and beta from T, and so has the same bits. */
static void advance(recurrence *r, const tridiagonal *t, int j, bool replay) {
    double *u = r->u, *w = r->before, dot = 0, squares = 0;
    const double beta = t->beta[j];
    multiply(r->a, 1 / beta, u, j ? -beta / t->beta[j - 1] : 0, w, &dot);
    if (!replay)
        t->alpha[j] = dot / beta;
    const double along = t->alpha[j] / beta;
    const int64_t n = r->a->a.rows;
#pragma omp parallel for simd reduction(+ : squares) if (parallel : n > THREADED_LENGTH)
    for (int64_t i = 0; i < n; i++) {
        w[i] -= along * u[i];
        squares += w[i] * w[i];
    }
    if (!replay)
        t->beta[j + 1] = sqrt(squares);
    *r = (recurrence){r->a, w, u};
}

/* Rounding makes T grow copies of the eigenvalues that have converged. A finished copy is skipped
 * for its value, and a growing one because the starting vector holds nothing of it. */
static bool converged(spectrum *s, int end, double *scratch) {
    const tridiagonal *t = &s->t;
    const double limit = TOLERANCE * t->norm;
    int *found = &s->found[end];
    *found = 0;
    for (int k = 0; k < t->size && *found < s->wanted[end]; k++) {
        const double value = tridiagonal_eigenvalue(t, end == LARGEST ? t->size - 1 - k : k);
        if ((*found && fabs(value - s->value[end][*found - 1]) < limit) ||
            tridiagonal_eigenvector(t, value, scratch) > limit)
            continue;
        if (t->beta[t->size] * fabs(scratch[t->size - 1]) > limit)
            return false;
        s->value[end][(*found)++] = value;
    }
    return true;
}

static void lanczos(const multiplier *a, spectrum *s) {
    recurrence r = start(a);
    tridiagonal *t = &s->t;
    double *scratch = allocate(MOST_STEPS, sizeof *scratch);
    t->beta[0] = norm(r.u, a->a.rows);
    t->norm = DBL_MIN / DBL_EPSILON / DBL_EPSILON;
    for (int j = 0, next_look = 10;; j++) {
        if (j == MOST_STEPS)
            fail("no convergence in %d steps", MOST_STEPS);
        advance(&r, t, j, false);
        t->size = j + 1;
        t->norm = fmax(t->norm, fabs(t->alpha[j]) + (j ? t->beta[j] : 0) + t->beta[j + 1]);
        if (t->size < next_look && t->beta[j + 1] > TOLERANCE * t->norm)
            continue;
        if (converged(s, SMALLEST, scratch) && converged(s, LARGEST, scratch))
            break;
        next_look += 5 + next_look / 10;
    }
    free(scratch);
    free(r.u);
    free(r.before);
}

/* Replays the iteration to build each eigenvector v. Returns the worst |A v - value v| / |A| |v|.
 */
static double worst_residual(const multiplier *a, const spectrum *s, int end) {
    const int64_t n = a->a.rows, count = s->found[end], steps = count ? s->t.size : 0;
    double *weight = allocate(count * steps, sizeof *weight), *v = allocate(count * n, sizeof *v);
    for (int k = 0; k < count; k++)
        tridiagonal_eigenvector(&s->t, s->value[end][k], weight + k * steps);
    recurrence r = start(a);
    for (int j = 0; j < steps; advance(&r, &s->t, j++, true)) {
#pragma omp parallel for if (n > THREADED_LENGTH)
        for (int k = 0; k < count; k++) {
            const double share = weight[k * steps + j] / s->t.beta[j];
            for (int64_t i = 0; i < n; i++)
                v[k * n + i] += share * r.u[i];
        }
    }
    const multiplier plain = open_multiplier(PLAIN, &a->a);
    double worst = 0;
    for (int k = 0; k < count; k++) {
        memcpy(r.u, v + k * n, n * sizeof *v);
        multiply(&plain, 1, v + k * n, -s->value[end][k], r.u, NULL);
        const double residual = norm(r.u, n) / (s->t.norm * norm(v + k * n, n));
        worst = residual <= worst ? worst : residual;
    }
    free(weight);
    free(v);
    free(r.u);
    free(r.before);
    return worst;
}

/* Returns the seconds that it took, without the check. */
static double solve_and_check(engine e, const sprat_csr *csr, spectrum *s) {
    const double begin = seconds_now();
    multiplier a = open_multiplier(e, csr);
    lanczos(&a, s);
    const double seconds = seconds_now() - begin;
    const double high = worst_residual(&a, s, LARGEST), low = worst_residual(&a, s, SMALLEST);
    printf("%-10s %8.4f s, %d steps; residual %.1e\n", engine_name[e], seconds, s->t.size,
           fmax(high, low));
    if (!(high <= 2 * TOLERANCE && low <= 2 * TOLERANCE))
        fail("a residual is above the tolerance");
    close_multiplier(&a);
    return seconds;
}

/* The second difference on n points has the eigenvalues 2 - 2 cos(k pi / (n + 1)), k = 1 to n. */
static void check_on_laplacian(spectrum s) {
    enum { N = 300, WANTED = 4 };
    int32_t ptr[N + 1] = {0}, col[3 * N], entries = 0;
    double value[3 * N], error = 0;
    for (int i = 0; i < N; ptr[++i] = entries)
        for (int j = i ? i - 1 : 0; j <= i + 1 && j < N; j++) {
            col[entries] = j;
            value[entries++] = i == j ? 2 : -1;
        }
    const sprat_csr csr = {.rows = N, .cols = N, .row_ptr = ptr, .col_ind = col, .values = value};
    multiplier a = open_multiplier(SPRAT, &csr);
    s.wanted[LARGEST] = s.wanted[SMALLEST] = WANTED;
    lanczos(&a, &s);
    close_multiplier(&a);
    for (int k = 0; k < WANTED; k++) {
        const double offset = 2 * cos((k + 1) * M_PI / (N + 1));
        error +=
            fabs(s.value[LARGEST][k] - (2 + offset)) + fabs(s.value[SMALLEST][k] - (2 - offset));
    }
    printf("A Laplacian's %d outermost eigenvalues are off by %.1e in all\n", 2 * WANTED, error);
    if (!(error <= TOLERANCE))
        fail("that is above the tolerance");
}

int main(int argc, char **argv) {
    spectrum s = {.wanted = {argc > 2 ? parse_count(argv[2], MOST_WANTED) : 5,
                             argc > 3 ? parse_count(argv[3], MOST_WANTED) : 0}};
    if (argc < 2 || argc > 4 || !strncmp(argv[1], "--", 2) || s.wanted[0] < 0 || s.wanted[1] < 0)
        usage("lanczos MATRIX [LARGEST [SMALLEST]]\nHow many, up to 20: 5 and 0 by default.");
    sprat_csr a = read_real_matrix(argv[1]);
    if (!a.rows || !is_symmetric(&a))
        fail("%s: the matrix is %s", argv[1], a.rows ? "not symmetric" : "empty");
    s.t.alpha = allocate(MOST_STEPS, sizeof(double));
    s.t.beta = allocate(MOST_STEPS + 1, sizeof(double));
    check_on_laplacian(s);

    const double plain = solve_and_check(PLAIN, &a, &s), sprat = solve_and_check(SPRAT, &a, &s);
    for (int end = 0; end < ENDS; end++)
        for (int k = 0; k < s.found[end]; k++)
            printf("%-8s %2d  %.10g\n", end ? "smallest" : "largest", k + 1, s.value[end][k]);
    printf("An eigenvalue lies within %.1e of each.\n", 2 * TOLERANCE * s.t.norm);
    printf("Speed-up of the whole run: %.2fx\n", plain / sprat);
    free(s.t.alpha);
    free(s.t.beta);
    sprat_free_csr(&a);
    return 0;
}
