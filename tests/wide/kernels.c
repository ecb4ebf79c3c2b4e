/* Every shape of tile and every kind of panel, against the reference, between guard pages. */
#include "support/suite.h"

#include "base/traits.h"
#include "matrix/handle.h"
#include "wide/plan.h"

static sprat_traits machine;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
const sprat_traits *__real_sprat_machine(void);
const sprat_traits *__wrap_sprat_machine(void) { return &machine; }

bool __wrap_sprat_takes_wide_plan(const sprat_matrix *a, bool transposed, int64_t vectors,
                                  sprat_layout layout) {
    (void)transposed;
    (void)vectors;
    (void)layout;
    return a->plan->entries > 0;
}

/* With small caches a product prefetches and streams. Every piece of work gets its own thread. */
static void use_caches(int64_t l2_bytes, int64_t l3_bytes) {
    machine = *__real_sprat_machine();
    machine.l2_bytes = l2_bytes;
    machine.l3_bytes = l3_bytes;
    machine.least_cycles = machine.least_steps = 1;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void use_any_caches(void) {
    if (random_below(2))
        use_caches(1 << 20, 32 << 20);
    else
        use_caches(1 << 20, 1);
}

static const sprat_wide *plan_for(const sprat_matrix *a, int vectors) {
    const sprat_route *route = NULL;
    REQUIRE_OK(sprat_route_for(a, false, vectors, SPRAT_ROW_MAJOR, &route));
    return route->wide;
}

static int64_t count_bundles(const sprat_wide *plan, int height, bool has_repeats) {
    int64_t count = 0;
    for (const sprat_wide_panel *p = plan->panel; p < plan->panel + plan->panels; p++)
        for (int64_t n = p->first_bundle; n < p->first_bundle + p->bundles; n++)
            count += plan->bundle[n].height == height && plan->bundle[n].has_repeats == has_repeats;
    return count;
}

static task wide_task(const model *m, int vectors) {
    task t = random_task(m);
    t.padded = t.dot = false;
    t.more_vectors = vectors - 1;
    t.op = SPRAT_NO_TRANS;
    t.alpha = t.alpha == ALPHA_ZERO ? ALPHA_ONE : t.alpha;
    return t;
}

static task plain_task(int vectors) {
    return (task){
        .more_vectors = vectors - 1, .layout = SPRAT_ROW_MAJOR, .not_finite_x = random_below(2)};
}

/* The bits are the same wherever the operands lie. */
static void check_placements(const model *m, const sprat_matrix *a, task t) {
    problem p = pose(m, t);
    const uint64_t bits = solve(&p, a, AT_END);
    REQUIRE(solve(&p, a, random_below(2) ? AT_START : MISALIGNED) == bits);
    problem_free(&p);
}

/* Nodes of `height` rows on columns of their own. Every other node lacks one entry. */
static model make_nodes(int height, int nodes) {
    model m = {.rows = height * nodes, .cols = 3 * 24};
    for (int node = 0; node < nodes; node++)
        for (int i = 0; i < height; i++)
            for (int j = node % 2 && i == height - 1; j < 21 + node % 4; j++)
                model_add(&m, node * height + i, j * 3 + node % 3);
    model_settle(&m);
    return m;
}

static void every_height_at_every_width(void) {
    for (sprat_scalar scalar = SPRAT_F64; scalar <= SPRAT_C32; scalar++)
        for (int height = 1; height <= (is_complex(scalar) ? 3 : 6); height++) {
            model m = make_nodes(height, 4);
            model_set_values(&m, scalar, random_below(2) ? PLAIN : SIGNED_ZEROS);
            use_any_caches();
            sprat_matrix *a = create(&m, (sprat_options){.threads = 1});
            const int widest = 9 * 64 / (int)scalar_bytes(scalar) + 1;
            for (int vectors = 2; vectors <= widest; vectors += vectors < 40 ? 1 : 4) {
                if (!sampled())
                    continue;
                use_any_caches();
                check_placements(&m, a, plain_task(vectors));
                check_product(&m, a, wide_task(&m, vectors));
                REQUIRE(count_bundles(plan_for(a, vectors), height, false) == 1);
            }
            sprat_free(a);
            model_free(&m);
        }
}

static void widths_of_several_slabs(void) {
    static const int widths[] = {65, 128, 257, 1025, 1100};
    for (int i = 0; i < COUNT(widths); i++)
        for (sprat_layout layout = SPRAT_COL_MAJOR; layout <= SPRAT_ROW_MAJOR; layout++) {
            use_any_caches();
            model m = make_nodes(3, 5);
            model_set_values(&m, (sprat_scalar)random_below(4), PLAIN);
            sprat_matrix *a = create(&m, (sprat_options){.threads = 2});
            task t = wide_task(&m, widths[i]);
            t.layout = layout;
            check_placements(&m, a, t);
            sprat_free(a);
            model_free(&m);
        }
}

/* Checks the model on several numbers of threads, and again after a refill. Frees it. */
static void check_on_threads(model m, values kind, int vectors, bool (*has)(const sprat_wide *)) {
    const uint32_t flags = random_below(2) ? SPRAT_VALUES_CHANGE : 0;
    model_set_values(&m, m.scalar, kind);
    problem p[] = {pose(&m, plain_task(vectors)), pose(&m, wide_task(&m, vectors))};
    uint64_t bits[COUNT(p)] = {0};
    for (int32_t threads = 1; threads <= 11; threads += 10) {
        ledger books = {0};
        sprat_matrix *a = create(&m, (sprat_options){.threads = threads,
                                                     .multiplies = 15,
                                                     .flags = flags,
                                                     .allocator = ledger_allocator(&books)});
        for (int k = 0; k < COUNT(p); k++) {
            const uint64_t got = solve(p + k, a, (placement)random_below(PLACEMENTS));
            REQUIRE(threads == 1 || got == bits[k]);
            bits[k] = got;
        }
        REQUIRE(!has || has(plan_for(a, vectors)));
        if (threads > 1) {
            model_set_values(&m, m.scalar, PLAIN);
            arrays given = arrays_of(&m, (form){0});
            REQUIRE_OK(sprat_update_values(a, given.values.at));
            arrays_free(&given);
            check_product(&m, a, plain_task(vectors));
        }
        sprat_free(a);
        REQUIRE(books.blocks == 0);
    }
    for (int k = 0; k < COUNT(p); k++)
        problem_free(p + k);
    model_free(&m);
}

static int random_width(sprat_scalar scalar, int least_bytes, int most_bytes) {
    const int bytes = least_bytes + (int)random_below(most_bytes - least_bytes + 1);
    const int vectors = (random_below(2) ? bytes : bytes / 64 * 64) / (int)scalar_bytes(scalar);
    return vectors > 2 ? vectors : 2;
}

static void every_pattern(void) {
    for (pattern kind = 0; kind < PATTERNS; kind++) {
        if (!sampled())
            continue;
        use_any_caches();
        model m = make_pattern(kind, 6000, SPRAT_GENERAL);
        m.scalar = (sprat_scalar)random_below(4);
        const int most_bytes = m.rows + m.cols > 20000 ? 16 : m.count > 20000 ? 128 : 320;
        check_on_threads(m, (values)random_below(VALUE_KINDS),
                         random_width(m.scalar, 8, most_bytes), NULL);
    }
}

static bool has_stencil(const sprat_wide *plan) { return count_bundles(plan, 1, true) > 0; }

/* Three far diagonals. A few rows are empty, or lack an entry. */
static void stencils_repeat_columns_and_values(void) {
    for (int round = 0; round < scaled(8); round++) {
        use_any_caches();
        model m = {.rows = 700, .cols = 730, .scalar = (sprat_scalar)(round % 4)};
        for (int row = 0; row < m.rows; row++)
            for (int d = row % 97 == 5; d < 3 && row % 211 > 1; d++)
                model_add(&m, row, row + 25 * d - 9);
        model_settle(&m);
        check_on_threads(m, round / 4 ? PLAIN : BY_DIAGONAL, random_width(m.scalar, 8, 1024),
                         has_stencil);
    }
}

static bool has_pencils(const sprat_wide *plan) {
    int64_t steps_back = 0;
    for (int64_t n = 1; n < plan->panels; n++)
        steps_back += plan->panel[n].first_row < plan->panel[n - 1].first_row;
    return steps_back > 1;
}

static model make_grid(void) {
    model m = {.rows = 2500, .cols = 2500, .scalar = SPRAT_F32};
    for (int row = 0; row < m.rows; row++)
        for (int d = -1; d <= 1; d++)
            model_add(&m, row, row + 500 * d);
    model_settle(&m);
    return m;
}

static void a_grid_in_pencils(void) {
    use_caches(256 << 10, 1);
    check_on_threads(make_grid(), PLAIN, 32, has_pencils);
}

/* The far kernels must stop short of the end of the caller's columns. */
static void borrowed_rows_beyond_the_cache(void) {
    for (int round = 0; round < scaled(8); round++) {
        use_caches(1 << 20, 1);
        model m = make_random(257 + (int)random_below(12), 200, 3, SPRAT_GENERAL);
        model_set_values(&m, (sprat_scalar)(round % 4), PLAIN);
        arrays given = arrays_of(&m, (form){.base = round / 4});
        sprat_matrix *a =
            try_create(&given, &m, (sprat_options){.flags = SPRAT_BORROW, .threads = 2});
        const int vectors = random_width(m.scalar, 8, round % 2 ? 120 : 900);
        check_placements(&m, a, plain_task(vectors));
        REQUIRE(plan_for(a, vectors)->borrows);
        sprat_free(a);
        arrays_free(&given);
        model_free(&m);
    }
}

static bool has_scattered_panel(const sprat_wide *plan) { return plan->panel[0].scattered; }

static void scattered_rows_in_far_kernels(void) {
    use_caches(1 << 20, 1);
    for (sprat_scalar scalar = SPRAT_F64; scalar <= SPRAT_C32; scalar++)
        for (int bytes = 8; bytes <= 512; bytes += bytes < 64 ? 8 : 32) {
            if (!sampled() || bytes < 2 * (int)scalar_bytes(scalar))
                continue;
            model m = make_random(6, 150, 5, SPRAT_GENERAL);
            model_set_values(&m, scalar, PLAIN);
            sprat_matrix *a = create(&m, (sprat_options){.threads = 1});
            const int vectors = bytes / (int)scalar_bytes(scalar);
            check_placements(&m, a, plain_task(vectors));
            REQUIRE(has_scattered_panel(plan_for(a, vectors)));
            sprat_free(a);
            model_free(&m);
        }
}

/* Every third row is short, and stays whole. */
static model make_dense_rows(int rows, int cols, int length, sprat_scalar scalar) {
    model m = {.rows = rows, .cols = cols, .scalar = scalar};
    for (int row = 0; row < rows; row++)
        for (int k = row % 3 ? length : row % 5; k > 0; k--)
            model_add(&m, row, random_below(cols));
    model_settle(&m);
    return m;
}

static bool has_whole_sheet(const sprat_wide *p) { return p->has_cached_bands && !p->partial_rows; }
static bool has_sliced_sheet(const sprat_wide *p) { return p->has_cached_bands && p->partial_rows; }
static bool has_long_rows(const sprat_wide *p) { return !p->has_cached_bands && p->partial_rows; }

static void dense_rows_in_sheets(void) {
    for (sprat_scalar scalar = SPRAT_F64; scalar <= SPRAT_C32; scalar++) {
        use_any_caches();
        check_on_threads(make_dense_rows(90, 400, 100, scalar), PLAIN,
                         random_width(scalar, 128, 800), has_whole_sheet);
        if (!sampled())
            continue;
        check_on_threads(make_dense_rows(60, 4000, 1100, scalar), SIGNED_ZEROS,
                         random_width(scalar, 8, 160), has_sliced_sheet);
    }
}

static void sheets_for_the_larger_caches(void) {
    for (int level = 2; level <= 3; level++) {
        use_caches(level == 2 ? 256 << 10 : 1 << 30, level == 3 ? 512 << 10 : 1 << 30);
        check_on_threads(make_dense_rows(450, 2100, 90, SPRAT_F64), PLAIN, 17, has_whole_sheet);
    }
}

static void long_rows_are_shared(void) {
    for (int round = 0; round < scaled(3); round++) {
        use_caches(1 << 20, round % 2 ? 1 : 32 << 20);
        const sprat_scalar scalar = (sprat_scalar)random_below(4);
        check_on_threads(make_dense_rows(6, 30000, 12000, scalar), PLAIN,
                         random_width(scalar, 8, 48), has_long_rows);
    }
}

static bool has_no_sheet(const sprat_wide *plan) { return !plan->sheets; }

/* X is used often, so it is copied: in slabs where it is wide, and else if it is not aligned. */
static void x_is_copied_in_slabs(void) {
    use_caches(1 << 20, 1 << 20);
    check_on_threads(make_dense_rows(4000, 700, 18, SPRAT_F64), PLAIN, 97, has_no_sheet);
    for (sprat_scalar scalar = SPRAT_F64; scalar <= SPRAT_C32; scalar++)
        check_on_threads(make_dense_rows(600, 20, 4, scalar), PLAIN, random_width(scalar, 20, 300),
                         has_no_sheet);
}

static bool has_several_sheets(const sprat_wide *plan) { return plan->sheets > 1; }

/* A plan is made in spans of 65,536 entries and rows, and a sheet has at most 512 dense rows. */
static void plans_of_several_spans_and_sheets(void) {
    use_caches(256 << 10, 1);
    model m = make_pattern(MIXTURE, 100000, SPRAT_GENERAL);
    m.scalar = SPRAT_F32;
    REQUIRE(m.count + m.rows > 1 << 16);
    check_on_threads(m, PLAIN, 3, NULL);
    check_on_threads(make_dense_rows(810, 300, 70, SPRAT_F64), PLAIN, 17, has_several_sheets);
}

/* Frees the model. */
static void fail_each_allocation(model m, uint32_t flags, int vectors) {
    model_set_values(&m, m.scalar, PLAIN);
    arrays given = arrays_of(&m, (form){0});
    ledger books = {0};
    const sprat_options options = {
        .threads = 1, .multiplies = 15, .flags = flags, .allocator = ledger_allocator(&books)};
    sprat_matrix *a = try_create(&given, &m, options);
    const int64_t blocks = books.blocks;
    const sprat_route *route = NULL;
    for (int64_t n = 1; !route; n++) {
        books.fail_at = books.calls + n;
        const sprat_status status = sprat_route_for(a, false, vectors, SPRAT_ROW_MAJOR, &route);
        REQUIRE_ERROR(status, books.calls >= books.fail_at ? SPRAT_ERROR_MEMORY : SPRAT_OK,
                      "memory");
        REQUIRE(status ? !route && books.blocks == blocks : route && route->wide);
    }
    books.fail_at = 0;
    check_product(&m, a, plain_task(vectors));
    sprat_free(a);
    arrays_free(&given);
    model_free(&m);
}

static void each_kind_of_plan_may_lack_memory(void) {
    use_caches(256 << 10, 1);
    fail_each_allocation(make_dense_rows(90, 400, 100, SPRAT_F32), SPRAT_VALUES_CHANGE, 40);
    fail_each_allocation(make_nodes(3, 5), SPRAT_BORROW, 4);
    fail_each_allocation(make_grid(), 0, 32);
}

int main(void) {
    const test_case tests[] = {TEST(every_height_at_every_width),
                               TEST(widths_of_several_slabs),
                               TEST(every_pattern),
                               TEST(stencils_repeat_columns_and_values),
                               TEST(a_grid_in_pencils),
                               TEST(borrowed_rows_beyond_the_cache),
                               TEST(scattered_rows_in_far_kernels),
                               TEST(dense_rows_in_sheets),
                               TEST(sheets_for_the_larger_caches),
                               TEST(long_rows_are_shared),
                               TEST(x_is_copied_in_slabs),
                               TEST(plans_of_several_spans_and_sheets),
                               TEST(each_kind_of_plan_may_lack_memory)};
    return run_suite(tests, COUNT(tests));
}
