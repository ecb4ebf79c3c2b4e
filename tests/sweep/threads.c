/* The schedule: on any threads, and on any host's tasks, the bits are those of one thread. */
#include "system.h"

#include <stdio.h>

static uint64_t bits_with(trial t, int32_t threads, sprat_tasks tasks, uint64_t seed) {
    t.options.threads = threads;
    t.options.tasks = tasks;
    reseed(seed);
    REQUIRE_OK(try_sweep(&t));
    uint64_t hash = check_everything(&t);
    hash = mix(hash, check_solve(&t, SPRAT_NO_TRANS, (shape_of_call){.more_vectors = 1}));
    sprat_sweep_free(t.s);
    return hash;
}

static void every_schedule_gives_the_same_bits(void) {
    static const int shapes[] = {SCATTERED,  NARROW_BAND, WIDE_BAND, STENCIL,
                                 BLOCKS_3X3, MIXED_NODES, ARROW,     MIXTURE,
                                 GRID_5,     GRID_27,     CHAIN,     TWO_COLOURS};
    uint64_t phases = 0;
    crew record = {0};
    for (int i = 0; i < scaled(5 * COUNT(shapes)); i++) {
        const sprat_sweep_kind kind = (sprat_sweep_kind)((i + SPRAT_SSOR) % 5);
        char force[32];
        snprintf(force, sizeof force, "threaded %s",
                 sweep_techniques[random_below(2) ? 0 : random_below(TECHNIQUES)]);
        model m = make_system(shapes[i * 7 % COUNT(shapes)], 4000, random_symmetry(kind),
                              (sprat_scalar)random_below(4));
        const trial t = {&m, random_method(kind), .options.force = force};
        const uint64_t seed = random_bits(), alone = bits_with(t, 1, (sprat_tasks){0}, seed);
        REQUIRE(bits_with(t, 2 + i % 3, (sprat_tasks){0}, seed) == alone);
        REQUIRE(bits_with(t, 2 + i % 7, shuffled_tasks(&phases), seed) == alone);
        if (i % 5 == 0)
            REQUIRE(bits_with(t, 2, crew_tasks(&record), seed) == alone);
        model_free(&m);
    }
    REQUIRE(phases > 0 && record.most_tasks == 2);
}

static int32_t threads_for(int shape, int64_t entries) {
    model m = make_system(shape, entries, SPRAT_GENERAL, SPRAT_F64);
    trial t = {&m, {.kind = SPRAT_LOWER}, .options.threads = 2};
    REQUIRE_OK(try_sweep(&t));
    check_solve(&t, SPRAT_NO_TRANS, (shape_of_call){0});
    const int32_t threads = describe_sweep(&t).threads;
    sprat_sweep_free(t.s);
    model_free(&m);
    return threads;
}

static void the_planner_takes_threads_only_where_they_pay(void) {
    REQUIRE(threads_for(GRID_5, 2000) == 1);
    if (!is_full_run())
        return;
    REQUIRE(threads_for(CHAIN, 300000) == 1);
    REQUIRE(threads_for(GRID_5, 600000) == 2);
}

typedef struct callers {
    const sprat_sweep *s;
    const double *b;
    double *x;
    int32_t rows;
    atomic_int failures;
} callers;

enum { CALLERS = 4, CALLS = 3 };

/* The first call of all is a transposed one, so that the callers race to make the transpose. */
static void call(void *data, int32_t caller) {
    callers *c = data;
    double *x = c->x + (int64_t)caller * CALLS * c->rows;
    c->failures += sprat_sweep_solve(c->s, SPRAT_TRANS, c->b, x) != SPRAT_OK;
    c->failures += sprat_sweep_solve(c->s, SPRAT_NO_TRANS, c->b, x + c->rows) != SPRAT_OK;
    c->failures += sprat_sweep_relax(c->s, SPRAT_FORWARD_BACKWARD, c->b, x,
                                     x + 2 * (int64_t)c->rows) != SPRAT_OK;
}

static void many_callers_share_one_handle(void) {
    model m = make_system(MIXTURE, 10000, SPRAT_GENERAL, SPRAT_F64);
    const int64_t share = (int64_t)CALLS * m.rows;
    double *b = zeros(m.rows, sizeof *b), *x = zeros((CALLERS + 1) * share, sizeof *x);
    for (int32_t i = 0; i < m.rows; i++)
        b[i] = random_number(SPRAT_F64).re;
    for (int round = 0; round < scaled(10); round++) {
        trial t = {&m, {.kind = SPRAT_SSOR}, .options = {.threads = 2, .force = "threaded"}};
        REQUIRE_OK(try_sweep(&t));
        callers c = {t.s, b, x, m.rows, 0};
        run_together(CALLERS, call, &c);
        call(&c, CALLERS);
        REQUIRE(!c.failures);
        for (int caller = 0; caller < CALLERS; caller++)
            REQUIRE(!memcmp(x + caller * share, x + CALLERS * share, share * sizeof *x));
        sprat_sweep_free(t.s);
    }
    free(b);
    free(x);
    model_free(&m);
}

/* Rows 2k and 2k + 1 are [1 1; 1 1] for several k, which no other row reads. */
static void the_first_zero_pivot_is_named_on_any_threads(void) {
    model m = {.rows = 4000, .cols = 4000, .symmetry = SPRAT_SYMMETRIC};
    for (int32_t i = 0; i < m.rows; i++) {
        model_add(&m, i, i);
        model_add(&m, i, i ^ 1);
    }
    model_settle(&m);
    for (entry *e = m.entries; e < m.entries + m.count; e++)
        e->value.re = e->row == e->col && (e->row < 1200 || e->row / 2 % 50) ? 2 : 1;
    for (int32_t threads = 1; threads < 5; threads++) {
        trial t = {&m, {.kind = SPRAT_ILU0}, .options = {.threads = threads, .force = "threaded"}};
        REQUIRE_ERROR(try_sweep(&t), SPRAT_ERROR_INPUT, "row 1201: the pivot");
    }
    model_free(&m);
}

int main(void) {
    const test_case tests[] = {TEST(every_schedule_gives_the_same_bits),
                               TEST(the_planner_takes_threads_only_where_they_pay),
                               TEST(many_callers_share_one_handle),
                               TEST(the_first_zero_pivot_is_named_on_any_threads)};
    return run_suite(tests, COUNT(tests));
}
