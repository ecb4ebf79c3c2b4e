/* Counts that really pass 2^31. Takes minutes and about 14 GB. All sums are exact in float. */
#include "support/suite.h"

#include <math.h>
#include <sprat_solve.h>
#include <sprat_sweep.h>
#include <stdio.h>
#include <sys/mman.h>

enum { PERIOD = 1024, TILE = 1 << 21 };
#define ENTRIES (((int64_t)1 << 31) + 4 * (int64_t)TILE)
#define MANY_ROWS (2 * ENTRIES / PERIOD)

/* ENTRIES elements, as one small file of TILE elements mapped over and over. */
static void *repeated(const void *period, size_t size) {
    FILE *file = tmpfile();
    REQUIRE(file);
    for (int i = 0; i < TILE / PERIOD; i++)
        REQUIRE(fwrite(period, size, PERIOD, file) == PERIOD);
    REQUIRE(!fflush(file));
    char *all =
        mmap(NULL, ENTRIES * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(all != MAP_FAILED);
    for (int64_t k = 0; k < ENTRIES; k += TILE)
        REQUIRE(mmap(all + k * size, TILE * size, PROT_READ, MAP_SHARED | MAP_FIXED, fileno(file),
                     0) != MAP_FAILED);
    fclose(file);
    return all;
}

/* Each pair of rows shares the last 1024 columns, cut at a place of its own. Every value is 2. */
static sprat_csr many_entries(int64_t cols) {
    int64_t columns[PERIOD], *ptr = zeros(MANY_ROWS + 1, sizeof *ptr);
    float twos[PERIOD];
    for (int j = 0; j < PERIOD; j++) {
        columns[j] = cols - PERIOD + j;
        twos[j] = 2;
    }
    for (int64_t i = 0; i <= MANY_ROWS; i++)
        ptr[i] = i / 2 * PERIOD + (i % 2 ? random_below(PERIOD) : 0);
    return (sprat_csr){.rows = MANY_ROWS,
                       .cols = cols,
                       .scalar = SPRAT_F32,
                       .index = SPRAT_I64,
                       .row_ptr = ptr,
                       .col_ind = repeated(columns, sizeof *columns),
                       .values = repeated(twos, sizeof *twos)};
}

static void free_many_entries(sprat_csr csr) {
    munmap((void *)csr.col_ind, ENTRIES * sizeof(int64_t));
    munmap((void *)csr.values, ENTRIES * sizeof(float));
    free((void *)csr.row_ptr);
}

static float *small_integers(int64_t count) {
    float *x = zeros(count, sizeof *x);
    for (int64_t j = 0; j < count; j++)
        x[j] = (float)random_below(9) - 3;
    return x;
}

/* A * x, for 1024 columns. */
static float *product_of(sprat_csr csr, const float *x) {
    const int64_t *ptr = csr.row_ptr;
    float before[PERIOD + 1] = {0}, *y = zeros(MANY_ROWS, sizeof *y);
    for (int j = 0; j < PERIOD; j++)
        before[j + 1] = before[j] + 2 * x[j];
    for (int64_t i = 0; i < MANY_ROWS; i += 2) {
        y[i] = before[ptr[i + 1] - ptr[i]];
        y[i + 1] = before[PERIOD] - y[i];
    }
    return y;
}

static void require_equal(const float *got, const float *wanted, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        REQUIRE(got[i] == wanted[i]);
}

/* y += op(B) * x, where B has the entries of the last 1024 rows: all, or those left of the
 * diagonal. */
static void add_last_rows(sprat_csr csr, bool only_left, sprat_op op, const float *x, float *y) {
    const int64_t *ptr = csr.row_ptr, *col = csr.col_ind;
    for (int64_t i = MANY_ROWS - PERIOD; i < MANY_ROWS; i++)
        for (int64_t k = ptr[i]; k < ptr[i + 1] && (!only_left || col[k] < i); k++)
            y[op ? col[k] : i] += 2 * x[op ? i : col[k]];
}

static void check_many_entries(uint32_t flags) {
    const sprat_csr csr = many_entries(PERIOD);
    float *x = small_integers(PERIOD), *wanted = product_of(csr, x);
    float *y = zeros(MANY_ROWS, sizeof *y), sums[PERIOD] = {0};
    sprat_matrix *a = NULL;
    REQUIRE_OK(sprat_from_csr(&a, &csr, &(sprat_options){.flags = flags}));
    REQUIRE(describe(a).entries == ENTRIES);
    REQUIRE_ERROR(sprat_to_csr(a, SPRAT_I32, y, y, y), SPRAT_ERROR_UNSUPPORTED, "need SPRAT_I64");
    REQUIRE_OK(sprat_mv_f32(a, SPRAT_NO_TRANS, 1, x, 0, y));
    require_equal(y, wanted, MANY_ROWS);

    memset(y, 0, (MANY_ROWS - PERIOD) * sizeof *y);
    add_last_rows(csr, false, SPRAT_TRANS, y, sums);
    REQUIRE_OK(sprat_mv_f32(a, SPRAT_TRANS, 1, y, 0, x));
    require_equal(x, sums, PERIOD);
    sprat_free(a);
    free_many_entries(csr);
    free(x), free(y), free(wanted);
}

static void more_than_2_to_31_entries_borrowed(void) { check_many_entries(SPRAT_BORROW); }
static void more_than_2_to_31_entries_packed(void) { check_many_entries(SPRAT_NO_SECOND_PLAN); }

/* All entries left of the diagonal lie beyond place 2^31. */
static void a_triangle_after_2_to_31_entries(void) {
    const sprat_csr csr = many_entries(MANY_ROWS);
    const sprat_sweep_method lower = {.kind = SPRAT_LOWER, .unit_diagonal = 1};
    float *x = small_integers(MANY_ROWS), *b = zeros(MANY_ROWS, sizeof *b);
    sprat_sweep *s = NULL;
    REQUIRE_OK(sprat_sweep_from_csr(&s, &csr, &lower, NULL));
    for (sprat_op op = SPRAT_NO_TRANS; op <= SPRAT_TRANS; op++) {
        add_last_rows(csr, true, op, x, memcpy(b, x, MANY_ROWS * sizeof *b));
        REQUIRE_OK(sprat_sweep_solve(s, op, b, b));
        require_equal(b, x, MANY_ROWS);
    }
    sprat_sweep_free(s);
    free_many_entries(csr);
    free(x), free(b);
}

/* The guess misses only the last row, by 4. So A' * r is 8 in each of that row's columns. */
static void least_squares_with_more_than_2_to_31_entries(void) {
    const sprat_csr csr = many_entries(PERIOD);
    const int64_t *ptr = csr.row_ptr;
    float *x = small_integers(PERIOD), *b = product_of(csr, x);
    b[MANY_ROWS - 1] += 4;
    sprat_result r;
    REQUIRE_OK(sprat_solve(&csr, NULL, &(sprat_problem){b, x, x, .max_steps = -1}, &r));
    const int64_t length = ptr[MANY_ROWS] - ptr[MANY_ROWS - 1];
    const double wanted = 8 * sqrt((double)length);
    REQUIRE(r.residual == 4 && fabs(r.normal_residual / wanted - 1) < 1e-5);
    free_many_entries(csr);
    free(x), free(b);
}

enum { ROWS = 1 << 24, COLS = 64, VECTORS = 129 };

static int64_t place(sprat_layout layout, int64_t length, int64_t i, int64_t v) {
    return layout == SPRAT_ROW_MAJOR ? i * VECTORS + v : v * length + i;
}

/* Row i has a 1 in column i % 61. Z = A * X, and then W = A' * Z. */
static void check_many_vectors(const sprat_matrix *a, sprat_layout layout, float *z) {
    static float x[COLS * VECTORS], w[COLS * VECTORS];
    for (int k = 0; k < COLS * VECTORS; k++)
        x[k] = (float)random_below(30);
    REQUIRE_OK(
        sprat_multiply(a, &(sprat_product){.x = x, .z = z, .vectors = VECTORS, .layout = layout}));
    for (int64_t k = 0; k < (int64_t)ROWS * VECTORS; k++) {
        const int64_t i = layout ? k / VECTORS : k % ROWS, v = layout ? k % VECTORS : k / ROWS;
        REQUIRE(z[k] == x[place(layout, COLS, i % 61, v)]);
    }
    REQUIRE_OK(sprat_multiply(
        a,
        &(sprat_product){.op = SPRAT_TRANS, .x = z, .z = w, .vectors = VECTORS, .layout = layout}));
    for (int k = 0; k < COLS * VECTORS; k++) {
        const int j = layout ? k / VECTORS : k % COLS, uses = j < 61 ? (ROWS - j + 60) / 61 : 0;
        REQUIRE(w[k] == x[k] * (float)uses);
    }
}

/* Each row of Z from 61 on repeats an earlier one, which the solve with I + A takes from it. */
static void check_many_solves(const sprat_sweep *s, sprat_layout layout, float *z) {
    REQUIRE_OK(sprat_sweep_solve_many(s, SPRAT_NO_TRANS, layout, VECTORS, z, 0, z, 0));
    for (int64_t k = 0; k < (int64_t)ROWS * VECTORS; k++)
        REQUIRE(z[k] == 0 || (layout ? k / VECTORS : k % ROWS) < 61);
}

static void rows_times_vectors_passes_2_to_31(void) {
    int32_t *ptr = zeros(ROWS + 1, sizeof *ptr), *col = zeros(ROWS, sizeof *col);
    float *ones = zeros(ROWS, sizeof *ones), *z = zeros((int64_t)ROWS * VECTORS, sizeof *z);
    for (int i = 0; i < ROWS; i++)
        ptr[i + 1] = i + 1, col[i] = i % 61, ones[i] = 1;
    sprat_csr csr = {.rows = ROWS,
                     .cols = COLS,
                     .scalar = SPRAT_F32,
                     .row_ptr = ptr,
                     .col_ind = col,
                     .values = ones};
    sprat_matrix *a = NULL;
    REQUIRE_OK(sprat_from_csr(&a, &csr, NULL));
    csr.cols = ROWS;
    sprat_sweep *s = NULL;
    REQUIRE_OK(sprat_sweep_from_csr(&s, &csr, &(sprat_sweep_method){.unit_diagonal = 1}, NULL));
    for (sprat_layout layout = SPRAT_COL_MAJOR; layout <= SPRAT_ROW_MAJOR; layout++) {
        check_many_vectors(a, layout, z);
        check_many_solves(s, layout, z);
    }
    sprat_sweep_free(s);
    sprat_free(a);
    free(ptr);
    free(col);
    free(ones);
    free(z);
}

int main(void) {
    const test_case tests[] = {
        TEST(more_than_2_to_31_entries_borrowed), TEST(more_than_2_to_31_entries_packed),
        TEST(a_triangle_after_2_to_31_entries), TEST(least_squares_with_more_than_2_to_31_entries),
        TEST(rows_times_vectors_passes_2_to_31)};
    return run_suite(tests, COUNT(tests));
}
