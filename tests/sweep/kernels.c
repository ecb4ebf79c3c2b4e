/* Every technique, kind and scalar type on every shape, for the instruction set in SPRAT_ISA. */
#include "system.h"

#include <stdio.h>

static bool is_long(int shape) {
    return shape == NEAR_AND_FAR || shape == GRAPH || shape == EMPTY_RUNS;
}

static void check_case(int shape, int64_t entries, const char *technique, sprat_scalar scalar,
                       sprat_sweep_kind kind, bool odd_vectors) {
    model m = make_system(shape, entries, random_symmetry(kind), scalar);
    const uint32_t flags = random_below(2) ? SPRAT_STORE_F32 : 0;
    trial t = {
        &m, random_method(kind), {.force = technique, .flags = flags}, .odd_vectors = odd_vectors};
    REQUIRE_OK(try_sweep(&t));
    check_everything(&t);
    sprat_sweep_free(t.s);
    model_free(&m);
}

static void check_all(bool odd_vectors) {
    for (int shape = 0; shape < SHAPES; shape++)
        for (int technique = 0; technique < TECHNIQUES && !is_long(shape); technique++)
            for (int scalar = 0; scalar < 4; scalar++) {
                /* Only SSOR uses all that a kernel can do. */
                const int kind = random_below(2) ? SPRAT_SSOR : (int)random_below(5);
                if (sampled())
                    check_case(shape, 300 + random_below(1500), sweep_techniques[technique],
                               (sprat_scalar)scalar, (sprat_sweep_kind)kind, odd_vectors);
            }
}

static void every_kernel_is_right(void) { check_all(false); }
static void inf_and_nan_reach_only_the_rows_that_depend_on_them(void) { check_all(true); }

static void columns_far_apart_are_right(void) {
    for (int technique = 2; technique < 4; technique++)
        if (sampled())
            check_case(NEAR_AND_FAR, 40000, sweep_techniques[technique],
                       (sprat_scalar)random_below(4), SPRAT_UPPER, random_below(2));
}

static void long_runs_of_independent_rows_are_right(void) {
    check_case(TWO_COLOURS, 12000, NULL, SPRAT_F64, SPRAT_SSOR, true);
}

static void the_smallest_matrices_are_right(void) {
    for (int rows = 0; rows < 20; rows++)
        for (int kind = 0; kind < 5; kind++)
            if (sampled())
                check_case(CHAIN, 3 * (int64_t)rows, sweep_techniques[random_below(TECHNIQUES)],
                           (sprat_scalar)random_below(4), (sprat_sweep_kind)kind, false);
}

static int share_of(const char *plan, const char *encoding) {
    char words[32];
    snprintf(words, sizeof words, "%% %s", encoding);
    const char *digits = strstr(plan, words);
    while (digits && digits[-1] != ' ')
        digits--;
    return digits ? (int)strtol(digits, NULL, 10) : 0;
}

static void require_encoding(int shape, const char *force, sprat_scalar scalar,
                             const char *wanted) {
    model m = make_system(shape, 20000, SPRAT_GENERAL, scalar);
    trial t = {&m, {.kind = (sprat_sweep_kind)random_below(2)}, .options.force = force};
    REQUIRE_OK(try_sweep(&t));
    note(ON_CASE, "%s", describe_sweep(&t).plan);
    REQUIRE(share_of(describe_sweep(&t).plan, wanted) > 50);
    sprat_sweep_free(t.s);
    model_free(&m);
}

static void a_forced_technique_runs(void) {
    for (int technique = 1; technique < TECHNIQUES; technique++)
        require_encoding(GRID_5, sweep_techniques[technique], (sprat_scalar)(technique - 1),
                         sweep_techniques[technique]);
}

static void the_planner_finds_the_structure(void) {
    require_encoding(GRID_5, NULL, SPRAT_F64, "diagonals");
    require_encoding(GRID_27, NULL, SPRAT_F64, "diagonals");
    require_encoding(BLOCKS_3X3, NULL, SPRAT_F64, "nodes");
    require_encoding(SCATTERED, NULL, SPRAT_F64, "slices");
    require_encoding(NARROW_BAND, NULL, SPRAT_F64, "rows");
}

int main(void) {
    const test_case tests[] = {TEST(every_kernel_is_right),
                               TEST(inf_and_nan_reach_only_the_rows_that_depend_on_them),
                               TEST(columns_far_apart_are_right),
                               TEST(long_runs_of_independent_rows_are_right),
                               TEST(the_smallest_matrices_are_right),
                               TEST(a_forced_technique_runs),
                               TEST(the_planner_finds_the_structure)};
    return run_suite(tests, COUNT(tests));
}
