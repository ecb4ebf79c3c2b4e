/* Matrices that lie exactly on a limit of a packer or the runner, which random ones seldom do. */
#include "support/suite.h"

#include <math.h>
#include <stdio.h>

/* Each technique, with these words after it. Frees the model. */
static void check_techniques(model m, const char *words, task wanted) {
    arrays given = arrays_of(&m, (form){0});
    problem p = pose(&m, wanted);
    for (int i = 0; i < technique_count(); i++) {
        char force[96];
        snprintf(force, sizeof force, "%s %s", sprat_technique(i), words);
        sprat_matrix *a = try_create(&given, &m, (sprat_options){.force = force});
        if (a) {
            solve(&p, a, AT_END);
            check_contents(&m, a, m.scalar);
        }
        sprat_free(a);
    }
    problem_free(&p);
    arrays_free(&given);
    model_free(&m);
}

static void windows_as_wide_as_an_index_reaches(void) {
    for (int reach = 1 << 8; reach <= 1 << 16; reach <<= 8)
        for (int width = reach - 1; width <= reach + 2; width++) {
            model m = {.rows = 9, .cols = width};
            for (int i = 0; i < m.rows; i++) {
                model_add(&m, i, i);
                model_add(&m, i, width - 1 - 20 * i);
            }
            model_settle(&m);
            model_set_values(&m, SPRAT_F64, PLAIN);
            check_techniques(m, "values=plain", (task){0});
        }
}

/* A table also holds the zero of fill, and a constant cannot stand for a stored zero. */
static void as_many_values_as_a_table_holds(void) {
    static const int counts[] = {1, 2, 15, 16, 17, 255, 256, 257};
    for (int n = 0; n < COUNT(counts); n++)
        for (int least = 0; least < 2; least++) {
            model m = make_random(27, 30, 90, SPRAT_GENERAL);
            model_set_values(&m, n % 2 ? SPRAT_F64 : SPRAT_F32, PLAIN);
            for (int64_t k = 0; k < m.count; k++)
                m.entries[k].value.re = (double)(least + k % counts[n]);
            check_techniques(m, "values=coded", (task){0});
        }
}

/* Each row's fill meets an element of x that no entry reads, so Inf there spoils that row alone. */
static void one_spoilt_row_is_found_wherever_it_lies(void) {
    enum { TALLEST = 70 };
    for (int rows = 1; rows <= TALLEST; rows++) {
        model m = {.rows = rows, .cols = 3 * rows};
        for (int k = 0; k < 2 * rows; k++)
            model_add(&m, k / 2, k / 2 * 3 + k % 2 * 2);
        model_set_values(&m, (sprat_scalar)(rows > 40 || random_below(2)), PLAIN);
        sprat_matrix *a = create(&m, (sprat_options){.force = "blocks r=1 c=3"});
        for (int spoilt = 0; spoilt < rows; spoilt++) {
            double x[3 * TALLEST] = {0}, y[TALLEST];
            store(x, m.scalar, 3 * spoilt + 1, (number){INFINITY, 0});
            REQUIRE_OK(sprat_multiply(a, &(sprat_product){.x = x, .z = y}));
            REQUIRE(load(y, m.scalar, spoilt).re == 0);
        }
        sprat_free(a);
        model_free(&m);
    }
}

static void inf_among_row_major_vectors(void) {
    model m = make_random(40, 40, 10, SPRAT_SYMMETRIC);
    model_set_values(&m, SPRAT_F64, PLAIN);
    check_techniques(m, "",
                     (task){.more_vectors = 4, .layout = SPRAT_ROW_MAJOR, .not_finite_x = true});
}

static void scan_with_each_count_of_streams(void) {
    model m = make_random(60, 40, 5, SPRAT_GENERAL);
    model_set_values(&m, SPRAT_F64, PLAIN);
    for (int n = 0; n < 8; n++) {
        char force[64];
        snprintf(force, sizeof force, "scan %s streams=%d", n % 2 ? "classic" : "branchless",
                 1 << n / 2);
        sprat_matrix *a = create(&m, (sprat_options){.force = force});
        REQUIRE(uses_technique(a, force));
        check_product(&m, a, (task){0});
        sprat_free(a);
    }
    model_free(&m);
}

/* A node of full rows and columns, each longer than any strip's row. */
static void a_row_too_long_to_borrow_or_mirror_whole(void) {
    model m = {.rows = 34000, .cols = 34000, .symmetry = SPRAT_SYMMETRIC};
    for (int j = 0; j < 3 * m.cols; j++)
        model_add(&m, 1 + j % 3, j / 3);
    model_settle(&m);
    model_set_values(&m, SPRAT_F32, PLAIN);
    const sprat_options options[] = {
        {.flags = SPRAT_BORROW}, {.force = "symmetric"}, {.force = "general"}};
    arrays given = arrays_of(&m, (form){.base = 1});
    for (int n = 0; n < COUNT(options); n++) {
        sprat_matrix *a = try_create(&given, &m, options[n]);
        REQUIRE(uses_technique(a, "symmetric") == (n == 1));
        check_product(&m, a, (task){.beta = BETA_ANY, .dot = true});
        check_contents(&m, a, m.scalar);
        sprat_free(a);
    }
    arrays_free(&given);
    model_free(&m);
}

/* In a chain, the only mirror image that leaves a panel lies in the first row after it. */
static void a_spill_of_one_row(void) {
    model m = {.rows = 30000, .cols = 30000, .symmetry = SPRAT_SYMMETRIC};
    for (int i = 0; i < m.rows; i++)
        model_add(&m, i, i + 1);
    model_settle(&m);
    model_set_values(&m, SPRAT_F64, PLAIN);
    problem p = pose(&m, (task){0});
    for (int i = 0; i < technique_count(); i++) {
        if (!needs_symmetry(sprat_technique(i)))
            continue;
        sprat_matrix *a = create(&m, (sprat_options){.force = sprat_technique(i)});
        solve(&p, a, AT_END);
        sprat_free(a);
    }
    problem_free(&p);
    model_free(&m);
}

/* Products with several vectors count a borrowed row's entries in 16 bits, unless the row has more
 * or is a large part of the matrix. Here all entries lie in column 0, and each row's last is 1. */
static void borrowed_rows_as_long_as_16_bits_count(void) {
    enum { ROWS = 256, LENGTH = 1 << 16 };
    if (!is_full_run())
        skip_test("it takes 17 million entries");
    int32_t ptr[ROWS + 1] = {0}, *col = zeros((int64_t)ROWS * LENGTH, sizeof *col);
    float *val = zeros((int64_t)ROWS * LENGTH, sizeof *val), z[ROWS][2] = {{0}};
    for (int i = 1; i <= ROWS; i++) {
        ptr[i] = i * LENGTH;
        val[ptr[i] - 1] = 1;
    }
    const sprat_csr csr = {ROWS, 1, SPRAT_F32, .row_ptr = ptr, .col_ind = col, .values = val};
    sprat_matrix *a = NULL;
    REQUIRE_OK(sprat_from_csr(&a, &csr, &(sprat_options){.flags = SPRAT_BORROW}));
    const sprat_product p = {.x = (float[]){3, 4}, .z = z, .vectors = 2, .layout = SPRAT_ROW_MAJOR};
    REQUIRE_OK(sprat_multiply(a, &p));
    for (int i = 0; i < ROWS; i++)
        REQUIRE(z[i][0] == 3 && z[i][1] == 4);
    sprat_free(a);
    free(col);
    free(val);
}

/* No sample is likely to meet the one entry that lacks its image, on either side. */
static void one_entry_without_an_image_rules_symmetry_out(void) {
    for (int side = 0; side < 2; side++) {
        model m = {.rows = 5000, .cols = 5000};
        for (int i = 0; i < m.rows; i++)
            model_add(&m, i, i);
        model_add(&m, 77 + side, 78 - side);
        model_settle(&m);
        model_set_values(&m, SPRAT_F64, CONSTANT);
        REQUIRE(!create(&m, (sprat_options){.force = "symmetric"}));
        model_free(&m);
    }
}

static void one_complex_diagonal_entry_rules_out_hermitian(void) {
    model m = {.rows = 5000, .cols = 5000, .symmetry = SPRAT_HERMITIAN};
    for (int k = 0; k < 2 * m.rows; k++)
        model_add(&m, k / 2, k / 2 + k % 2);
    model_settle(&m);
    model_set_values(&m, SPRAT_C64, PLAIN);
    m.entries[model_find(&m, 77, 77) - m.entries].value.im = 1;
    m.symmetry = SPRAT_GENERAL;
    REQUIRE(!create(&m, (sprat_options){.force = "symmetric"}));
    model_free(&m);
}

int main(void) {
    const test_case tests[] = {TEST(windows_as_wide_as_an_index_reaches),
                               TEST(as_many_values_as_a_table_holds),
                               TEST(one_spoilt_row_is_found_wherever_it_lies),
                               TEST(inf_among_row_major_vectors),
                               TEST(scan_with_each_count_of_streams),
                               TEST(a_row_too_long_to_borrow_or_mirror_whole),
                               TEST(a_spill_of_one_row),
                               TEST(borrowed_rows_as_long_as_16_bits_count),
                               TEST(one_entry_without_an_image_rules_symmetry_out),
                               TEST(one_complex_diagonal_entry_rules_out_hermitian)};
    return run_suite(tests, COUNT(tests));
}
