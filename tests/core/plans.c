/* The planner takes each of its paths on the matrices made for it, and says so. */
#include "support/suite.h"

static int64_t entries_where(const sprat_matrix *a, const char *codec, int index_bits) {
    int64_t entries = 0;
    for (int64_t i = describe(a).strips; i-- > 0;) {
        const sprat_strip_info strip = describe_strip(a, i);
        if (codec ? !strcmp(strip.values, codec) : strip.index_bits == index_bits)
            entries += strip.entries;
    }
    return entries;
}

/* Returns the share of the entries in that codec or, for NULL, with indices of that width. */
static double share_of(pattern kind, values drawn, sprat_options options, const char *codec,
                       int index_bits) {
    model m = make_pattern(kind, 60000, SPRAT_GENERAL);
    model_set_values(&m, SPRAT_F64, drawn);
    sprat_matrix *a = create(&m, options);
    REQUIRE(a);
    note(ON_CASE, "values %d: %s", drawn, describe(a).plan);
    check_product(&m, a, (task){.float_storage = options.flags & SPRAT_STORE_F32});
    const double share = (double)entries_where(a, codec, index_bits) / (double)m.count;
    sprat_free(a);
    model_free(&m);
    return share;
}

static void values_take_each_codec(void) {
    const sprat_options slices = {.force = "slices values=coded"},
                        plain = {.force = "slices values=plain"};
    const sprat_options changing = {.force = "slices values=coded", .flags = SPRAT_VALUES_CHANGE};
    const sprat_options rounding = {.force = "slices", .flags = SPRAT_STORE_F32};
    REQUIRE(share_of(WIDE_BAND, CONSTANT, slices, "constant", 0) == 1);
    REQUIRE(share_of(BLOCKS_3X3, CONSTANT, (sprat_options){.force = "runs values=coded"},
                     "constant", 0) > 0.9);
    REQUIRE(share_of(WIDE_BAND, TABLE_15, slices, "table", 0) > 0.9);
    REQUIRE(share_of(WIDE_BAND, TABLE_255, slices, "table", 0) > 0.9);
    REQUIRE(share_of(WIDE_BAND, EXACT_FLOATS, slices, "float", 0) == 1);
    REQUIRE(share_of(WIDE_BAND, PLAIN, slices, "plain", 0) == 1);
    REQUIRE(share_of(WIDE_BAND, CONSTANT, plain, "plain", 0) == 1);
    REQUIRE(share_of(WIDE_BAND, CONSTANT, changing, "plain", 0) == 1);
    REQUIRE(share_of(WIDE_BAND, PLAIN, rounding, "float", 0) == 1);
}

static void indices_take_each_width(void) {
    model m = make_random(500, 200, 10, SPRAT_GENERAL);
    model_set_values(&m, SPRAT_F64, PLAIN);
    static const char *const forces[] = {"slices", "slices index=16", "slices index=32"};
    for (int k = 0; k < COUNT(forces); k++) {
        sprat_matrix *a = create(&m, (sprat_options){.force = forces[k]});
        REQUIRE(entries_where(a, NULL, 8 << k) == m.count);
        sprat_free(a);
    }
    model_free(&m);
    REQUIRE(share_of(WIDE_BAND, PLAIN, (sprat_options){.force = "rows"}, NULL, 16) > 0.9);
    REQUIRE(share_of(STENCIL, BY_DIAGONAL, (sprat_options){0}, NULL, 0) > 0.9);
}

/* Every strip has far entries, so without the split none would have 16-bit indices. */
static void far_entries_do_not_spoil_short_indices(void) {
    REQUIRE(share_of(NEAR_AND_FAR, PLAIN, (sprat_options){.force = "slices"}, NULL, 16) > 0.25);
}

static void stored_zeros_are_kept_but_skipped(void) {
    for (sprat_scalar scalar = SPRAT_F64; scalar <= SPRAT_F32; scalar++) {
        model m = make_pattern(WIDE_BAND, 60000, SPRAT_GENERAL);
        model_set_values(&m, scalar, PLAIN);
        for (int64_t k = 0; k < m.count; k++)
            m.entries[k].value.re *= k % 4 ? 1 : 0; /* those that were negative keep their sign */
        sprat_matrix *a = create(&m, (sprat_options){.force = "slices"});
        REQUIRE(strstr(describe(a).plan, "% stored zeros (skipped)"));
        check_contents(&m, a, scalar);
        check_product(&m, a, (task){.not_finite_x = true});
        check_product(&m, a,
                      (task){.more_vectors = 3, .layout = SPRAT_ROW_MAJOR, .beta = BETA_ANY});
        sprat_free(a);
        model_free(&m);
    }
}

/* Every panel reaches the last rows, and each a few rows on the way there. */
static void mirror_images_cost_only_the_rows_that_they_reach(void) {
    model m = {.rows = 30000, .cols = 30000, .symmetry = SPRAT_SYMMETRIC};
    for (int i = 0; i < m.rows; i++)
        for (int j = 0; j < 5; j++)
            model_add(&m, i,
                      j < 4      ? i + j
                      : i % 1000 ? m.rows - 1 - i % 40
                                 : i + random_below(m.rows - i));
    model_settle(&m);
    model_set_values(&m, SPRAT_F64, PLAIN);
    for (int round = 0; round < 4; round++) {
        const char *force = round % 2 ? "runs symmetric" : "slices symmetric";
        sprat_matrix *a = create(&m, (sprat_options){.force = force, .threads = 1 + round / 2 * 2});
        REQUIRE(describe(a).scratch_bytes < 1.2 * m.rows * sizeof(double));
        check_product(&m, a, (task){.alpha = ALPHA_ANY, .beta = BETA_ANY, .dot = true});
        check_product(&m, a, (task){.not_finite_x = true});
        check_product(&m, a, (task){.more_vectors = 3, .layout = SPRAT_ROW_MAJOR, .z_gap = round});
        sprat_free(a);
    }
    model_free(&m);
}

/* Each technique runs on the matrix made for it, and a strip's name can be forced in turn. */
static void strips_name_their_technique(void) {
    model m = make_pattern(STENCIL, 20000, SPRAT_SYMMETRIC);
    model_set_values(&m, SPRAT_F64, BY_DIAGONAL);
    for (int i = 0; i <= technique_count(); i++) {
        const char *force = technique_or_automatic(i);
        sprat_matrix *a = create(&m, (sprat_options){.force = force});
        REQUIRE(a && (!force || uses_technique(a, force)));
        const sprat_strip_info strip = describe_strip(a, 0);
        sprat_matrix *again = create(&m, (sprat_options){.force = strip.technique});
        REQUIRE(again && uses_technique(again, strip.technique));
        sprat_free(again);
        sprat_free(a);
    }
    model_free(&m);
}

/* One bit in one entry, which no sample is likely to meet, rules symmetry out. */
static void symmetry_is_found_to_the_bit(void) {
    for (int round = 0; round < 6; round++) {
        model m = make_pattern(round % 2 ? BLOCKS_3X3 : STENCIL, 40000, SPRAT_SYMMETRIC);
        model_set_values(&m, SPRAT_F64, PLAIN);
        entry *e = &m.entries[random_below(m.count - 1)];
        e += e->row == e->col;
        e += e->row == e->col;
        if (round >= 2)
            e->value.re *= 1 + 0x1p-52;
        sprat_matrix *a = create(&m, (sprat_options){.force = "symmetric"});
        REQUIRE(round < 2 ? a && describe(a).symmetry == SPRAT_SYMMETRIC : !a);
        sprat_free(a);
        a = create(&m, (sprat_options){0});
        check_contents(&m, a, m.scalar);
        sprat_free(a);
        model_free(&m);
    }
}

/* One value among constants, which no sample is likely to meet, is kept. */
static void one_odd_value_is_not_lost(void) {
    static const values kinds[] = {CONSTANT, TABLE_15, TABLE_255, EXACT_FLOATS, BY_DIAGONAL};
    for (int round = 0; round < scaled(20); round++) {
        model m = make_pattern(round % 2 ? STENCIL : MIXTURE, 20000, SPRAT_GENERAL);
        model_set_values(&m, SPRAT_F64, kinds[round % COUNT(kinds)]);
        m.entries[random_below(m.count)].value.re *= 1 + 0x1p-52;
        sprat_matrix *a = create(&m, (sprat_options){0});
        check_contents(&m, a, m.scalar);
        sprat_free(a);
        model_free(&m);
    }
}

static void measuring_reports_and_survives_an_update(void) {
    model m = make_pattern(MIXTURE, 5000, SPRAT_SYMMETRIC);
    model_set_values(&m, SPRAT_F64, CONSTANT);
    arrays given = arrays_of(&m, (form){0});
    sprat_matrix *a = try_create(&given, &m, (sprat_options){.measure_seconds = 10});
    const char *why = describe(a).why, *first = strstr(why, "measured the automatic plan");
    REQUIRE(first && strstr(first, "\nmeasured ") && strstr(first, "\nkept "));
    check_product(&m, a, (task){.op = SPRAT_TRANS});
    m.symmetry = SPRAT_GENERAL;
    model_set_values(&m, SPRAT_F64, PLAIN);
    arrays_take_values(&given, &m);
    REQUIRE_OK(sprat_update_values(a, given.values.at));
    check_product(&m, a, (task){.op = SPRAT_TRANS});
    sprat_free(a);
    a = try_create(&given, &m, (sprat_options){.measure_seconds = 1e-9});
    REQUIRE(!strstr(strstr(describe(a).why, "measured the automatic plan"), "\nmeasured "));
    sprat_free(a);
    arrays_free(&given);
    model_free(&m);
}

/* The widest matrix allowed: indices near 2^31 survive every technique. */
static void largest_column_count(void) {
    model m = {.rows = 40, .cols = INT32_MAX};
    for (int k = 0; k < 400; k++)
        model_add(&m, k % 40, k % 5 ? INT32_MAX - 1 - random_below(30) : random_below(INT32_MAX));
    model_settle(&m);
    model_set_values(&m, SPRAT_F32, PLAIN);
    for (int i = 0; i <= technique_count(); i++) {
        sprat_matrix *a = create(&m, (sprat_options){.force = technique_or_automatic(i)});
        if (a)
            check_contents(&m, a, m.scalar);
        sprat_free(a);
    }
    model_free(&m);
}

int main(void) {
    const test_case tests[] = {TEST(values_take_each_codec),
                               TEST(indices_take_each_width),
                               TEST(far_entries_do_not_spoil_short_indices),
                               TEST(stored_zeros_are_kept_but_skipped),
                               TEST(mirror_images_cost_only_the_rows_that_they_reach),
                               TEST(strips_name_their_technique),
                               TEST(symmetry_is_found_to_the_bit),
                               TEST(one_odd_value_is_not_lost),
                               TEST(measuring_reports_and_survives_an_update),
                               TEST(largest_column_count)};
    return run_suite(tests, COUNT(tests));
}
