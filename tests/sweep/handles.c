/* A handle's life: every form of input, blocks of vectors, updates, shifts, floats and memory. */
#include "system.h"

#include <fenv.h>
#include <math.h>

static int small_shape(void) {
    static const int shapes[] = {SCATTERED, NARROW_BAND, MIXED_NODES, ARROW,
                                 MIXTURE,   GRID_5,      GRID_27};
    return shapes[random_below(COUNT(shapes))];
}

static model small_system(sprat_sweep_kind kind) {
    return make_system(small_shape(), 1200, random_symmetry(kind), (sprat_scalar)random_below(4));
}

static void any_form_of_csr_is_taken_and_updated(void) {
    for (int i = 0; i < scaled(100); i++) {
        const sprat_sweep_kind kind = (sprat_sweep_kind)(i % 5);
        model m = small_system(kind);
        form f = {.format = CSR, .index = (sprat_index)random_below(2)};
        f.base = (int)random_below(2);
        f.side = m.symmetry ? (side)random_below(3) : BOTH;
        f.shuffled = random_below(2);
        f.duplicates = random_below(2);
        arrays given = arrays_of(&m, f);
        trial t = {&m, .method = random_method(kind)};
        t.options.flags = (uint32_t)random_below(2) * SPRAT_VALUES_CHANGE;
        t.options.flags |= (uint32_t)random_below(2) * SPRAT_STORE_F32;
        REQUIRE_OK(create_from(&t, &given));
        REQUIRE(describe_sweep(&t).values_given == given.value_count);
        for (int update = 0; update < 2; update++) {
            check_everything(&t);
            set_dominant_values(&m, update ? PLAIN : BY_DIAGONAL);
            arrays_take_values(&given, &m);
            REQUIRE_OK(sprat_sweep_update_values(t.s, given.values.at));
        }
        arrays_free(&given);
        const uint64_t seed = random_bits();
        reseed(seed);
        const uint64_t updated = check_everything(&t);
        sprat_sweep_free(t.s);
        REQUIRE_OK(try_sweep(&t));
        reseed(seed);
        REQUIRE(check_everything(&t) == updated);
        sprat_sweep_free(t.s);
        model_free(&m);
    }
}

static void blocks_of_vectors_are_solved_in_any_layout(void) {
    for (int i = 0; i < scaled(120); i++) {
        const sprat_sweep_kind kind = (sprat_sweep_kind)(i % 5);
        model m = small_system(kind);
        trial t = {&m, .method = random_method(kind)};
        REQUIRE_OK(try_sweep(&t));
        shape_of_call shape = {.layout = (sprat_layout)(i % 2), .in_place = i / 2 % 2};
        shape.more_vectors = (int)random_below(i % 7 ? 3 : 20);
        shape.gap = (int)random_below(4);
        check_solve(&t, (sprat_op)(i % 3), shape);
        sprat_sweep_free(t.s);
        model_free(&m);
    }
}

static void what_a_kind_ignores_may_be_anything(void) {
    for (int kind = 0; kind < 5; kind++) {
        if (kind == SPRAT_SSOR || kind == SPRAT_ILU0)
            continue;
        model m = make_system(MIXTURE, 2000, SPRAT_HERMITIAN, SPRAT_C64), spoilt = m;
        const sprat_sweep_method method = {.kind = kind, .unit_diagonal = kind != SPRAT_IC0};
        spoilt.entries = zeros(m.count, sizeof *m.entries);
        spoilt.count = 0;
        for (const entry *e = m.entries; e < m.entries + m.count; e++) {
            const bool ignored = e->row == e->col ? method.unit_diagonal
                                                  : (e->col < e->row) == (kind == SPRAT_UPPER);
            if (!ignored || random_below(2))
                spoilt.entries[spoilt.count++] = ignored ? (entry){e->row, e->col, {NAN, 0}} : *e;
        }
        trial t = {&spoilt, .method = method};
        REQUIRE_OK(try_sweep(&t));
        t.m = &m;
        check_everything(&t);
        REQUIRE(describe_sweep(&t).entries ==
                (kind == SPRAT_IC0 ? m.count : (m.count + m.rows) / 2));
        sprat_sweep_free(t.s);
        model_free(&spoilt);
        model_free(&m);
    }
}

/* Kershaw's matrix is positive definite, yet its IC(0) has a negative pivot. */
static void a_breakdown_is_mended_by_a_shift(void) {
    static const double kershaw[4][4] = {
        {3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}};
    model m = {.rows = 400, .cols = 400, .symmetry = SPRAT_HERMITIAN};
    for (int i = 0; i < 4 * m.rows; i++)
        if (kershaw[i / 4 % 4][i % 4] != 0)
            model_add(&m, i / 4, i / 16 * 4 + i % 4);
    model_settle(&m);
    for (entry *e = m.entries; e < m.entries + m.count; e++)
        e->value.re = kershaw[e->row % 4][e->col % 4];
    trial t = {&m, {.kind = SPRAT_IC0}, .options = {.threads = 2, .force = "threaded"}};
    REQUIRE_OK(try_sweep(&t));
    const double least = 2 / sqrt(3) - 1; /* that gives the last pivot its sign */
    REQUIRE(describe_sweep(&t).shift > least && describe_sweep(&t).shift < 2 * least);
    REQUIRE(strstr(describe_sweep(&t).plan, "shift"));
    check_everything(&t);
    set_dominant_values(&m, PLAIN);
    REQUIRE_OK(try_update(&t));
    REQUIRE(describe_sweep(&t).shift == 0);
    check_everything(&t);
    sprat_sweep_free(t.s);
    model_free(&m);
}

static void floats_are_used_where_they_have_the_range(void) {
    model m = make_system(GRID_27, 8000, SPRAT_HERMITIAN, SPRAT_F64);
    trial plain = {&m, .method.kind = SPRAT_SSOR}, t = plain;
    t.options.flags = SPRAT_STORE_F32;
    REQUIRE_OK(try_sweep(&plain));
    for (entry *e = m.entries; e < m.entries + m.count; e++)
        e->value.re *= 1e100;
    REQUIRE_OK(try_sweep(&t));
    REQUIRE(describe_sweep(&t).plan_bytes <=
            describe_sweep(&plain).plan_bytes - 4 * (m.count - m.rows));
    REQUIRE(strstr(describe_sweep(&t).plan, "floats"));
    check_everything(&t);
    m.entries[1].value.re = 1;
    REQUIRE_OK(try_update(&t));
    REQUIRE(!strstr(strstr(describe_sweep(&t).plan, "upper"), "floats"));
    check_everything(&t);
    sprat_sweep_free(plain.s);
    sprat_sweep_free(t.s);
    model_free(&m);
}

/* A penalty fixes an unknown in finite elements. Its row's other entries vanish beside it. */
static void a_penalty_on_the_diagonal_raises_no_exception(void) {
    for (int i = 0; i < 10; i++) {
        model m = make_system(GRID_27, 2000, SPRAT_HERMITIAN, i % 2 ? SPRAT_C64 : SPRAT_F64);
        for (entry *e = m.entries; e < m.entries + m.count; e++)
            if (e->row == e->col && e->row % 7 == 3)
                e->value.re = e->row % 2 ? 1e40 : 1e307;
        arrays given = arrays_of(&m, (form){.format = CSR});
        trial t = {&m, {.kind = (sprat_sweep_kind)(i / 2)}, .options.flags = SPRAT_STORE_F32};
        feclearexcept(FE_ALL_EXCEPT);
        REQUIRE_OK(create_from(&t, &given));
        REQUIRE_OK(sprat_sweep_update_values(t.s, given.values.at));
        REQUIRE(!fetestexcept(FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID | FE_DIVBYZERO));
        sprat_sweep_free(t.s);
        arrays_free(&given);
        model_free(&m);
    }
}

/* Work in proportion to the square of the rows would take this test past its time limit. */
static void chains_and_dense_rows_take_linear_work(void) {
    for (int dense = -1; dense < 3; dense++) {
        model m = {.rows = scaled(100000), .cols = scaled(100000), .symmetry = SPRAT_HERMITIAN};
        for (int32_t i = 0; i < m.rows; i++) {
            model_add(&m, i, i);
            model_add(&m, i, dense < 0 ? i - 1 : dense * (m.rows - 1) / 2);
        }
        model_settle(&m);
        set_dominant_values(&m, PLAIN);
        for (int kind = SPRAT_ILU0; kind <= SPRAT_IC0; kind++) {
            trial t = {&m, .method.kind = (sprat_sweep_kind)kind};
            REQUIRE_OK(try_sweep(&t));
            REQUIRE(describe_sweep(&t).plan_bytes < 24 * m.count + 4096);
            check_solve(&t, SPRAT_NO_TRANS, (shape_of_call){0});
            sprat_sweep_free(t.s);
        }
        model_free(&m);
    }
}

static void repeated_calls_allocate_nothing(void) {
    for (int kind = 0; kind < 5; kind++) {
        ledger books = {0};
        model m = small_system((sprat_sweep_kind)kind);
        trial t = {&m, .method = random_method((sprat_sweep_kind)kind)};
        t.options =
            (sprat_options){.flags = SPRAT_VALUES_CHANGE, .allocator = ledger_allocator(&books)};
        REQUIRE_OK(try_sweep(&t));
        int64_t calls = books.calls;
        check_solve(&t, SPRAT_NO_TRANS, (shape_of_call){.more_vectors = 2});
        REQUIRE_OK(try_update(&t));
        REQUIRE(books.calls == calls);
        check_everything(&t);
        calls = books.calls;
        check_everything(&t);
        REQUIRE(books.calls == calls);
        sprat_sweep_free(t.s);
        REQUIRE(books.blocks == 0);
        model_free(&m);
    }
}

/* Makes a handle, its transpose and an update, and returns whether all succeeded. Whatever fails
 * must leave the handle as it was. */
static bool live_with_little_memory(trial t, const model *next, const arrays given[2]) {
    sprat_status status = create_from(&t, &given[0]);
    REQUIRE(!status == (t.s != NULL));
    char *x = zeros(2 * (int64_t)t.m->rows, scalar_bytes(t.m->scalar));
    if (!status)
        status = sprat_sweep_solve_many(t.s, SPRAT_TRANS, SPRAT_ROW_MAJOR, 2, x, 0, x, 0);
    if (!status && t.method.kind == SPRAT_SSOR)
        status =
            sprat_sweep_relax(t.s, SPRAT_FORWARD, x + t.m->rows * scalar_bytes(t.m->scalar), x, x);
    if (!status)
        status = sprat_sweep_update_values(t.s, given[1].values.at);
    free(x);
    if (status)
        REQUIRE_ERROR(status, SPRAT_ERROR_MEMORY, "memory");
    ledger *books = t.options.allocator.context;
    const bool had_enough = books->calls < books->fail_at;
    books->fail_at = 0;
    t.m = status ? t.m : next;
    if (t.s)
        check_everything(&t);
    sprat_sweep_free(t.s);
    REQUIRE(books->blocks == 0);
    return had_enough;
}

static void any_allocation_may_fail(void) {
    for (int kind = 0; kind < 5; kind++) {
        model m = make_system(MIXTURE, 150, SPRAT_HERMITIAN, SPRAT_F64), next = m;
        next.entries = memcpy(zeros(m.count, sizeof(entry)), m.entries, m.count * sizeof(entry));
        set_dominant_values(&next, PLAIN);
        next.entries[0].value.re *= 1e60; /* too much for floats, so the update needs new slots */
        const form f = {.format = CSR, .side = kind % 2 ? LOWER : BOTH};
        arrays given[] = {arrays_of(&m, f), arrays_of(&next, f)};
        bool had_enough = false;
        for (int64_t call = 1; !had_enough; call += is_full_run() ? 1 : 1 + random_below(10)) {
            ledger books = {.fail_at = call};
            trial t = {&m, .method = random_method((sprat_sweep_kind)kind)};
            t.options = (sprat_options){
                .threads = 2,
                .flags = SPRAT_STORE_F32 | (kind == SPRAT_UPPER ? SPRAT_VALUES_CHANGE : 0),
                .force = kind == SPRAT_ILU0 || kind == SPRAT_LOWER ? "threaded" : NULL,
                .allocator = ledger_allocator(&books)};
            uint64_t phases = 0;
            if (kind == SPRAT_LOWER)
                t.options.tasks = shuffled_tasks(&phases);
            note(ON_CASE, "call %lld fails", (long long)call);
            had_enough = live_with_little_memory(t, &next, given);
        }
        arrays_free(&given[0]);
        arrays_free(&given[1]);
        model_free(&next);
        model_free(&m);
    }
}

int main(void) {
    const test_case tests[] = {TEST(any_form_of_csr_is_taken_and_updated),
                               TEST(blocks_of_vectors_are_solved_in_any_layout),
                               TEST(what_a_kind_ignores_may_be_anything),
                               TEST(a_breakdown_is_mended_by_a_shift),
                               TEST(floats_are_used_where_they_have_the_range),
                               TEST(a_penalty_on_the_diagonal_raises_no_exception),
                               TEST(chains_and_dense_rows_take_linear_work),
                               TEST(repeated_calls_allocate_nothing),
                               TEST(any_allocation_may_fail)};
    return run_suite(tests, COUNT(tests));
}
