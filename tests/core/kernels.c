/* The kernel checker: every technique, scalar type and instruction set against the reference, at
 * sizes below, at and above each tile, with x and y against guard pages. */
#include "support/suite.h"

#include <stdio.h>

static const int sizes[] = {1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65};

/* Each array ends, and then starts, at a guard page; the results agree to the bit. */
static void check_kernel(const model *m, const sprat_matrix *a, task t) {
    problem p = pose(m, t);
    const uint64_t bits = solve(&p, a, AT_END);
    REQUIRE(solve(&p, a, AT_START) == bits);
    problem_free(&p);
}

static int fetching_answer;
static bool fetching_asked;

/* Linked in place of the library's own answer, so that every processor tests every way. */
int fetching_for(int64_t bytes, int32_t threads) __asm__("__wrap_sprat_fetching_for");
int fetching_for(int64_t bytes, int32_t threads) {
    REQUIRE(bytes > 0 && threads > 0);
    fetching_asked = true;
    return fetching_answer;
}

/* A product with beta is never so small that it runs without asking. */
static void check_fetchings(const model *m, const sprat_matrix *a) {
    enum { WAYS = 4 };
    problem p = pose(m, (task){.beta = BETA_ANY});
    const uint64_t bits = solve(&p, a, AT_END);
    for (int way = WAYS - 1; way >= 0; way--) {
        fetching_answer = way;
        fetching_asked = false;
        REQUIRE(solve(&p, a, AT_END) == bits && solve(&p, a, AT_START) == bits);
#ifdef __ELF__
        REQUIRE(fetching_asked);
#endif
    }
    problem_free(&p);
}

/* The only techniques that the manual denies to complex types. */
static bool is_real_only(const char *technique) {
    return technique && (strstr(technique, "blocks") || strstr(technique, "scan") ||
                         needs_few_values(technique));
}

/* Returns whether the technique ran. */
static bool check_case(const char *technique, sprat_scalar scalar, int rows, int cols) {
    static const int fills[] = {100, 100, 85, 50, 15};
    const bool mirrors = needs_symmetry(technique);
    const sprat_symmetry symmetry =
        is_complex(scalar) && random_below(2) ? SPRAT_HERMITIAN : SPRAT_SYMMETRIC;
    model m = make_random(rows, mirrors ? rows : cols, fills[random_below(COUNT(fills))],
                          mirrors ? symmetry : SPRAT_GENERAL);
    const bool few = needs_few_values(technique) && random_below(4);
    model_set_values(&m, scalar, few ? BY_DIAGONAL : (values)random_below(VALUE_KINDS));
    sprat_matrix *a = create(
        &m, (sprat_options){.force = with_random_widths(technique), .flags = SPRAT_NO_SECOND_PLAN});
    const bool ran = a && m.count && (!technique || uses_technique(a, technique));
    if (a) {
        check_kernel(&m, a, (task){.not_finite_x = random_below(2)});
        check_kernel(&m, a, (task){.op = SPRAT_TRANS, .not_finite_x = random_below(2)});
        check_kernel(&m, a, random_task(&m));
        check_contents(&m, a, scalar);
    }
    sprat_free(a);
    model_free(&m);
    return ran;
}

static bool use_isa(void) {
    const char *wanted = getenv("SPRAT_ISA");
    model m = make_random(8, 8, 100, SPRAT_GENERAL);
    model_set_values(&m, SPRAT_F64, PLAIN);
    sprat_matrix *a = create(&m, (sprat_options){0});
    const bool used = !wanted || !strcmp(describe(a).isa, wanted);
    REQUIRE(used || strcmp(wanted, "portable") != 0);
    sprat_free(a);
    model_free(&m);
    return used;
}

static void every_technique_around_its_tile(void) {
    for (int i = 0; i <= technique_count(); i++)
        for (sprat_scalar scalar = SPRAT_F64; scalar <= SPRAT_C32; scalar++) {
            const char *technique = technique_or_automatic(i);
            bool ran = check_case(technique, scalar, 48, 48);
            for (int k = 0; k < 2 * COUNT(sizes); k++) {
                const int size = sizes[k / 2], other = sizes[random_below(COUNT(sizes))];
                if (sampled())
                    ran |=
                        check_case(technique, scalar, k % 2 ? size : other, k % 2 ? other : size);
            }
            note(ON_CASE, "\"%s\"", technique ? technique : "");
            const bool should_run = !is_complex(scalar) || !is_real_only(technique);
            REQUIRE(ran == should_run || (should_run && !is_full_run()));
        }
}

static void every_block_shape(void) {
    for (int shape = 0; shape < 64; shape++)
        for (sprat_scalar scalar = SPRAT_F64; scalar <= SPRAT_C32; scalar++) {
            const int r = shape / 8 + 1, c = shape % 8 + 1;
            char technique[32];
            snprintf(technique, sizeof technique, "blocks r=%d c=%d", r, c);
            bool ran = false;
            for (int beyond = -1; beyond <= 1; beyond++)
                if (sampled()) {
                    ran |= check_case(technique, scalar, 5 * r + beyond, 6 * c + beyond);
                    check_case(technique, scalar, r + beyond, c - beyond);
                }
            REQUIRE(ran != is_complex(scalar) || !is_full_run());
        }
}

/* Every codec with every index width, in the encodings that code their values. */
static void every_codec_and_index_width(void) {
    static const char *const techniques[] = {
        "nodes", "runs", "slices unsorted", "slices sorted", "diagonals varying", "bins"};
    static const values kinds[] = {CONSTANT, TABLE_15, TABLE_255};
    for (int k = 0; k < COUNT(techniques) * COUNT(kinds) * 3 * 2; k++) {
        const char *technique = techniques[k / 18];
        char force[64];
        snprintf(force, sizeof force, "%s values=coded index=%d", technique, 8 << k / 2 % 3);
        for (int size = 0; size < 4 && sampled(); size++) {
            model m = make_random(size ? 14 + size : 61, 30 + 9 * size, size % 2 ? 90 : 40,
                                  SPRAT_GENERAL);
            model_set_values(&m, (sprat_scalar)(k % 2), kinds[k / 6 % 3]);
            sprat_matrix *a = create(&m, (sprat_options){.force = force});
            const char *codec = describe_strip(a, describe(a).strips - 1).values;
            REQUIRE(!strcmp(codec, k / 6 % 3 ? "table" : "constant") || !strcmp(technique, "runs"));
            check_kernel(&m, a, (task){.not_finite_x = size % 2});
            check_kernel(&m, a,
                         (task){.beta = BETA_ANY, .more_vectors = 8, .layout = SPRAT_ROW_MAJOR});
            check_fetchings(&m, a);
            check_contents(&m, a, m.scalar);
            sprat_free(a);
            model_free(&m);
        }
    }
}

static void every_fetching_gives_the_same_bits(void) {
#ifndef __ELF__
    skip_test("this linker cannot wrap a function");
#endif
    static const char *const techniques[] = {"slices unsorted",   "slices sorted",
                                             "slices symmetric",  "runs",
                                             "runs symmetric",    "nodes",
                                             "blocks r=3 c=3",    "blocks r=5 c=2",
                                             "diagonals varying", "diagonals symmetric",
                                             "diagonals uniform"};
    static const sprat_scalar scalars[] = {SPRAT_F64, SPRAT_F64, SPRAT_F32, SPRAT_C64, SPRAT_C32};
    for (int k = 0; k < COUNT(techniques) * COUNT(scalars); k++) {
        const char *technique = techniques[k / COUNT(scalars)];
        const sprat_scalar scalar = scalars[k % COUNT(scalars)];
        const bool real_only = is_real_only(technique);
        if (!sampled() || (real_only && is_complex(scalar)))
            continue;
        model m =
            make_random(61, 61, 85, needs_symmetry(technique) ? SPRAT_SYMMETRIC : SPRAT_GENERAL);
        model_set_values(&m, scalar,
                         needs_few_values(technique) ? BY_DIAGONAL
                         : k % COUNT(scalars)        ? EXACT_FLOATS
                                                     : PLAIN);
        sprat_matrix *a = create(&m, (sprat_options){.force = technique, .threads = 1});
        REQUIRE(a && uses_technique(a, technique));
        check_fetchings(&m, a);
        sprat_free(a);
        model_free(&m);
    }
}

/* Each slice's rows crowd into some stretches of 8 columns, or have pairs of their own. The first
 * and the last column are among both, and a few entries are missing or stray. */
static model make_crowded(int rows, int cols, bool tight, bool paired) {
    model m = {.rows = rows, .cols = cols};
    for (int i = 0; i < rows; i++) {
        for (int n = 0; tight && n < 12; n++)
            if (random_below(12))
                model_add(&m, i, (int64_t)(cols - 8) * n / 11 + random_below(8));
        for (int n = 0; paired && n < 8; n++) {
            const int64_t first = n == 1 ? cols - 2 : n ? random_below(cols - 1) : 0;
            if (random_below(12))
                model_add(&m, i, first);
            model_add(&m, i, first + 1);
        }
        if (!random_below(4))
            model_add(&m, i, random_below(cols));
    }
    model_settle(&m);
    return m;
}

/* For few products, the planner leaves shortcuts out, and the plan is smaller by their counts. */
static void slices_with_shortcuts(void) {
    static const char *const techniques[] = {"slices unsorted", "slices sorted",
                                             "slices unsorted values=coded",
                                             "slices sorted values=coded"};
    static const values kinds[] = {PLAIN, EXACT_FLOATS, CONSTANT, TABLE_15, TABLE_255};
    static const int widths[] = {300, 5000, 65536};
    for (int k = 0; k < 2 * 2 * 3 * COUNT(kinds); k++) {
        if (!sampled())
            continue;
        const int pattern = k / 4 % 3 + 1, kind = k / 12;
        const char *technique = techniques[k / 2 % 2 + (kind >= 2 ? 2 : 0)];
        model m = make_crowded(140 + (int)random_below(8), widths[random_below(COUNT(widths))],
                               pattern & 1, pattern & 2);
        model_set_values(&m, (sprat_scalar)(k % 2), kinds[kind]);
        sprat_matrix *a = create(&m, (sprat_options){.force = technique});
        sprat_matrix *without = create(&m, (sprat_options){.force = technique, .multiplies = 100});
        const char *isa = describe(a).isa;
        if (!strcmp(isa, "avx512") || (!strcmp(isa, "avx2") && pattern & 2))
            REQUIRE(describe_strip(a, 0).bytes > describe_strip(without, 0).bytes);
        REQUIRE(describe_strip(a, 0).slots == describe_strip(without, 0).slots);
        check_kernel(&m, a, (task){0});
        check_kernel(&m, a, (task){.not_finite_x = true});
        check_kernel(&m, a, (task){.more_vectors = 2, .layout = SPRAT_ROW_MAJOR});
        check_kernel(&m, a, random_task(&m));
        check_fetchings(&m, a);
        check_contents(&m, a, m.scalar);
        sprat_free(without);
        sprat_free(a);
        model_free(&m);
    }
}

int main(void) {
    enum { SKIPPED = 77 };
    if (!use_isa())
        return puts("this processor lacks the instruction set in SPRAT_ISA"), SKIPPED;
    const test_case tests[] = {TEST(every_technique_around_its_tile), TEST(every_block_shape),
                               TEST(every_codec_and_index_width),
                               TEST(every_fetching_gives_the_same_bits),
                               TEST(slices_with_shortcuts)};
    return run_suite(tests, COUNT(tests));
}
