/* Forgeries that pass one of the loader's bounds by exactly one, which random ones seldom do. */
#include "hostile.h"
#include "support/suite.h"

static const char *const INVALID = "a strip is invalid", *const MISFIT = "do not fit together";

static void require_refusal_of(image saved, uint64_t at, size_t width, uint64_t value,
                               const char *words) {
    const image copy = forged(saved, at, width, value);
    require_refusal(copy, words);
    free(copy.at);
}

static void require_refusal_of_one_less(image saved, uint64_t at, const char *words) {
    require_refusal_of(saved, at, 4, peek(saved, at, 4) - 1, words);
}

static image plan_with(model m, values kind, const char *force) {
    model_set_values(&m, SPRAT_F64, kind);
    return plan_of(m, (form){0}, (sprat_options){.force = force});
}

static uint64_t next_strip(image saved, uint64_t strip) {
    return strip + peek(saved, strip - FRAME_BYTES + 8, 4);
}

static void windows_are_not_one_short(void) {
    for (int i = 0; i < technique_count(); i++)
        for (int n = 8; n <= 9; n++) {
            const char *force = sprat_technique(i);
            const image saved =
                plan_with(make_random(n, n, 100, SPRAT_SYMMETRIC), BY_DIAGONAL, force);
            note(ON_CASE, "%s, %d rows", force, n);
            require_refusal_of_one_less(saved, AT_FIRST_STRIP + STRIP_COLS, INVALID);
            require_refusal_of_one_less(saved, AT_FIRST_STRIP + STRIP_ROWS, "");
            require_refusal_of_one_less(saved, AT_FIRST_STRIP + STRIP_SLOTS, INVALID);
            poke(saved, AT_SYMMETRY, 1, SPRAT_GENERAL);
            require_refusal_of_one_less(saved, AT_ROWS, MISFIT);
            require_refusal_of_one_less(saved, AT_COLS, MISFIT);
            require_refusal_of(saved, AT_ROWS, 4, (uint64_t)n + 1, MISFIT);
            free(saved.at);
        }
}

static void a_fragment_stays_inside_the_rows(void) {
    const image saved = plan_with(make_random(1, 4200, 100, SPRAT_GENERAL), PLAIN, "rows");
    const uint64_t fragment = next_strip(saved, AT_FIRST_STRIP);
    REQUIRE(peek(saved, fragment + STRIP_FLAGS, 1) & 2);
    require_refusal_of(saved, fragment + STRIP_FIRST_ROW, 4, 1, MISFIT);
    require_refusal_of(saved, fragment + STRIP_FLAGS, 1, 1, MISFIT); /* now a second row panel */
    free(saved.at);
}

static void a_staged_strip_stays_on_its_stage(void) {
    const image saved = plan_with(make_random(4, 16, 100, SPRAT_GENERAL), PLAIN, "bins");
    const uint64_t staged = next_strip(saved, AT_FIRST_STRIP);
    require_refusal_of(saved, staged + STRIP_COLS, 4, 17, MISFIT);
    require_refusal_of(saved, staged + STRIP_FIRST_COL, 4, 1, MISFIT);
    free(saved.at);
}

/* Kernels look up the spare slots too. */
static void codes_stay_inside_their_table(void) {
    static const values kinds[] = {TABLE_15, TABLE_255};
    for (int n = 0; n < COUNT(kinds); n++) {
        const image saved =
            plan_with(make_random(9, 9, 100, SPRAT_GENERAL), kinds[n], "slices values=coded");
        const uint64_t codes = section(saved, STRIP_VALUES_AT);
        const uint64_t table = (codes - section(saved, STRIP_TABLE_AT)) / sizeof(double);
        const uint64_t last = codes + peek(saved, AT_FIRST_STRIP + STRIP_SLOTS, 4) + 7;
        REQUIRE(table >= 16 && table < 256);
        require_refusal_of(saved, codes, 1, table, INVALID);
        require_refusal_of(saved, last, 1, table, INVALID);
        free(saved.at);
    }
}

static void the_diagonal_section_names_entries(void) {
    model m = make_random(4, 4, 100, SPRAT_HERMITIAN);
    model_set_values(&m, SPRAT_C64, PLAIN);
    const image saved = plan_of(m, (form){.side = UPPER}, (sprat_options){0});
    REQUIRE(peek(saved, saved.bytes - 8, 8) == 15);
    require_refusal_of(saved, saved.bytes - 8, 8, 16, "order of the values");
    require_refusal_of(saved, saved.bytes - 8, 8, (uint64_t)-2, "order of the values");
    free(saved.at);
}

/* Its later plans would look for entry k at value k, and a triangle has fewer values. */
static void a_refillable_plan_is_hermitian_only_by_declaration(void) {
    model m = make_random(9, 9, 100, SPRAT_SYMMETRIC);
    model_set_values(&m, SPRAT_C64, PLAIN);
    for (int64_t k = 0; k < m.count; k++)
        m.entries[k].value.im = 0;
    const image saved = plan_of(m, (form){.side = UPPER},
                                (sprat_options){.flags = SPRAT_VALUES_CHANGE, .multiplies = 20});
    const uint64_t declared = peek(saved, AT_DIRECTORY, 8) + 2 * 16 + 28;
    REQUIRE(peek(saved, declared, 1) == SPRAT_SYMMETRIC);
    poke(saved, declared, 1, SPRAT_GENERAL);
    require_refusal_of(saved, AT_SYMMETRY, 1, SPRAT_HERMITIAN, "settings");
    free(saved.at);
}

/* The kernel would write from lane 0 on, which lies before the window. */
static void a_mirrored_diagonal_is_not_left_of_the_main_one(void) {
    model m = {.rows = 4, .cols = 4, .symmetry = SPRAT_SYMMETRIC};
    model_add(&m, 1, 2);
    model_settle(&m);
    const image saved = plan_with(m, PLAIN, "diagonals symmetric");
    REQUIRE(peek(saved, section(saved, STRIP_INDEX_AT), 4) == 1);
    require_refusal_of(saved, section(saved, STRIP_INDEX_AT), 4, (uint64_t)-1, INVALID);
    free(saved.at);
}

/* The format allows a partial mask in a long stretch, though the packer makes none. */
static void each_diagonals_mask_is_obeyed(void) {
    enum { ROWS = 32, COLS = ROWS + 8 };
    for (int masked = 0; masked < 2; masked++) {
        model m = {.rows = ROWS, .cols = COLS};
        for (int k = 0; k < 2 * ROWS; k++) {
            model_add(&m, k / 2, k / 2 + k % 2 * 3);
            m.entries[k].value.re = 1 + k % 2;
        }
        const image saved = plan_of(m, (form){0}, (sprat_options){.force = "diagonals varying"});
        poke(saved, section(saved, STRIP_INDEX_AT) + 8 * (uint64_t)masked + 4, 1, 0xfe);
        poke(saved, AT_FIRST_STRIP + STRIP_ENTRIES, 4, 2 * ROWS - ROWS / 8);
        poke(saved, AT_ENTRIES, 8, 2 * ROWS - ROWS / 8);
        reseal(saved);
        sprat_matrix *a = handle_of(saved, (sprat_options){0});
        double x[COLS], y[ROWS];
        for (int j = 0; j < COLS; j++)
            x[j] = 1;
        REQUIRE_OK(sprat_mv_f64(a, SPRAT_NO_TRANS, 1, x, 0, y));
        for (int i = 0; i < ROWS; i++)
            REQUIRE(y[i] == (i % 8 ? 3 : 2 - masked));
        sprat_free(a);
        free(saved.at);
    }
}

/* One slice of 4 steps in 300 columns: two tight ones, and a pair. The test claims those itself,
 * as the planner does only for some instruction sets. */
static image slice_with_shortcuts(int tight_column, int tight_spread, int pair_distance) {
    model m = {.rows = 8, .cols = 300};
    for (int i = 0; i < 8; i++) {
        const int columns[] = {0, 100 + 9 * i, 200 + 9 * i, 299};
        for (int n = 0; n < COUNT(columns); n++)
            model_add(&m, i, columns[n]);
    }
    model_settle(&m);
    const image saved = plan_with(m, PLAIN, "slices unsorted");
    const uint64_t index = section(saved, STRIP_INDEX_AT);
    for (uint64_t l = 0; l < 8; l++) {
        const uint64_t columns[] = {l, tight_column + (l == 3 ? tight_spread : 0), 20 * l,
                                    20 * l + (l == 7 ? pair_distance : 1)};
        for (uint64_t step = 0; step < 4; step++)
            poke(saved, index + 2 * (8 * step + l), 2, columns[step]);
    }
    poke(saved, AT_FIRST_STRIP + STRIP_R, 1, 3);
    poke(saved, AT_FIRST_STRIP + STRIP_SHAPE + 2, 4, 2 | 1 << 16);
    reseal(saved);
    return saved;
}

static void shortcuts_are_what_they_claim(void) {
    const image right = slice_with_shortcuts(292, 7, 1);
    REQUIRE(exercise(right));
    require_refusal_of(right, AT_FIRST_STRIP + STRIP_SHAPE + 2, 2, 3, INVALID);
    require_refusal_of(right, AT_FIRST_STRIP + STRIP_SHAPE + 4, 2, 2, INVALID);
    free(right.at);
    const image wrong[] = {slice_with_shortcuts(293, 0, 1), slice_with_shortcuts(291, 8, 1),
                           slice_with_shortcuts(292, 7, 2)};
    for (int n = 0; n < COUNT(wrong); n++) {
        require_refusal(wrong[n], INVALID);
        free(wrong[n].at);
    }
}

int main(void) {
    const test_case tests[] = {TEST(windows_are_not_one_short),
                               TEST(a_fragment_stays_inside_the_rows),
                               TEST(a_staged_strip_stays_on_its_stage),
                               TEST(codes_stay_inside_their_table),
                               TEST(the_diagonal_section_names_entries),
                               TEST(a_refillable_plan_is_hermitian_only_by_declaration),
                               TEST(a_mirrored_diagonal_is_not_left_of_the_main_one),
                               TEST(each_diagonals_mask_is_obeyed),
                               TEST(shortcuts_are_what_they_claim)};
    return run_suite(tests, COUNT(tests));
}
