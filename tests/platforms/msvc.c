/* A program with MSVC's conventions uses both DLLs. It has no C runtime, since MSVC's is not free
 * to fetch. Its status is the number of the first check that failed. */
#include <sprat.h>
#include <sprat_cuda.h>
#include <sprat_io.h>
#include <sprat_solve.h>
#include <sprat_stream.h>
#include <sprat_sweep.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _MSC_VER
int _fltused; /* the C runtime would define it */
#endif
void ExitProcess(unsigned status);

static const int32_t row_ptr[] = {0, 2, 4}, col_ind[] = {0, 1, 0, 1};
static const double values[] = {4, 1, 1, 3}, x[] = {1, 2};
static sprat_csr csr, copy;
static sprat_problem problem;
static sprat_result result;
static double y[2], solution[2];

static void require(int holds) {
    static unsigned checks;
    checks++;
    if (!holds)
        ExitProcess(checks);
}

static int is_near(double found, double wanted) {
    return found > wanted - 1e-9 && found < wanted + 1e-9;
}

static int count_step(void *steps, const sprat_result *so_far) {
    *(int64_t *)steps = so_far->steps;
    return 0;
}

void start(void) {
    csr.rows = csr.cols = 2;
    csr.scalar = SPRAT_F64;
    csr.index = SPRAT_I32;
    csr.row_ptr = row_ptr;
    csr.col_ind = col_ind;
    csr.values = values;
    require(!sprat_write_matrix(&csr, "a.mtx.gz") && !sprat_read_matrix(&copy, "a.mtx.gz", NULL));

    sprat_matrix *a = NULL;
    y[0] = y[1] = 8;
    require(!sprat_from_csr(&a, &copy, NULL) && !sprat_mv_f64(a, SPRAT_NO_TRANS, 2, x, 0.5, y));
    require(y[0] == 16 && y[1] == 18);
    require(sprat_mv_f64(a, SPRAT_NO_TRANS, 1, NULL, 0, y) && *sprat_last_error());
    sprat_free(a);
    sprat_free_csr(&copy);

    int64_t steps = 0;
    problem.b = y;
    problem.x = solution;
    problem.monitor = count_step;
    problem.context = &steps;
    require(!sprat_solve(&csr, NULL, &problem, &result) && result.outcome == SPRAT_CONVERGED);
    require(steps == result.steps && is_near(solution[0], 30. / 11) &&
            is_near(solution[1], 56. / 11));
    ExitProcess(0);
}

#ifdef __cplusplus
}
#endif
