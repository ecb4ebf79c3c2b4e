/* The streaming executor against the strict engine, the reference and the resident product. */
#include "../saved/image.h"
#include "engine.h"
#include "support/suite.h"

/* A plan for a store, one product with it, and the engine that holds its operands. */
typedef struct trial {
    sprat_matrix *a;
    image plan;
    problem p;
    operands o;
    engine e;
    sprat_stream stream;
    sprat_stream_report report;
} trial;

static space padded_copy(fenced vector) {
    const size_t bytes = (vector.bytes + 15) / 16 * 16;
    char *at = memset(zeros((int64_t)bytes, 1), 0xff, bytes);
    return (space){memcpy(at, vector.at, vector.bytes), bytes, 0};
}

/* False if a forced technique is refused. */
static bool begin(trial *t, const model *m, sprat_options options, task wanted, size_t largest) {
    *t = (trial){.a = create(m, options)};
    REQUIRE(t->a || options.force);
    if (!t->a)
        return false;
    t->plan = image_of(t->a);
    t->p = pose(m, wanted);
    t->o = lay_out(&t->p, (placement)random_below(PLACEMENTS));
    t->e.spaces[SPRAT_SPACE_PLAN] = (space){t->plan.at, t->plan.bytes, 0};
    t->e.spaces[SPRAT_SPACE_X] = padded_copy(t->o.x);
    t->e.spaces[SPRAT_SPACE_Y] = padded_copy(t->o.z);
    engine_open(&t->e, options.store_bytes ? (size_t)options.store_bytes : 1 << 20, largest);
    t->stream = (sprat_stream){.rows = m->rows,
                               .cols = m->cols,
                               .scalar = m->scalar,
                               .alpha = t->o.product.alpha,
                               .beta = t->o.product.beta};
    return true;
}

static void end(trial *t) {
    engine_close(&t->e);
    free(t->e.spaces[SPRAT_SPACE_X].at);
    free(t->e.spaces[SPRAT_SPACE_Y].at);
    operands_free(&t->o);
    problem_free(&t->p);
    free(t->plan.at);
    sprat_free(t->a);
}

static void require_outcome(trial *t, sprat_status wanted, const char *words) {
    const sprat_status status = engine_run(&t->e, t->stream, &t->report);
    if (status != wanted || (status && !strstr(t->report.error, words)))
        fail_with("status %d (%s), not %d (%s)", status, status ? t->report.error : "", wanted,
                  words);
}

/* The last worker first. The bits must be those of the resident product. */
static void run_and_judge(trial *t, int32_t workers) {
    t->stream.workers = workers;
    for (t->stream.worker = workers - 1; t->stream.worker >= 0; t->stream.worker--)
        require_outcome(t, SPRAT_OK, "");
    memcpy(t->o.z.at, t->e.spaces[SPRAT_SPACE_Y].at, t->o.z.bytes);
    REQUIRE(judge(&t->p, &t->o) == solve(&t->p, t->a, AT_END));
}

static task any_task(const model *m) {
    const task any = random_task(m);
    return (task){.alpha = any.alpha, .beta = any.beta, .not_finite_x = any.not_finite_x};
}

/* Frees the model. */
static void check_streamed(model m, sprat_options options) {
    static const size_t largest[] = {0, 16, 128, 4096};
    trial t;
    if (begin(&t, &m, options, any_task(&m), largest[random_below(COUNT(largest))])) {
        check_contents(&m, t.a, m.scalar);
        t.stream.trusted = (int32_t)random_below(2);
        run_and_judge(&t, 1 + (int32_t)random_below(5));
        REQUIRE(t.report.rows == m.rows && t.report.cols == m.cols && t.report.scalar == m.scalar);
        end(&t);
    }
    model_free(&m);
}

static int64_t any_store(void) { return (16384 << random_below(5)) + random_below(2) * 1000; }

static model with_values(model m, sprat_scalar scalar, values kind) {
    model_set_values(&m, scalar, kind);
    return m;
}

static model with_any_values(model m) {
    return with_values(m, (sprat_scalar)random_below(4), (values)random_below(VALUE_KINDS));
}

static void any_small_matrix(void) {
    for (int round = scaled(200); round > 0; round--)
        check_streamed(make_any(),
                       (sprat_options){.store_bytes = any_store(),
                                       .force = random_technique(),
                                       .multiplies = random_below(8) ? 0 : 1,
                                       .flags = random_below(4) ? 0 : SPRAT_VALUES_CHANGE});
}

static void every_pattern_in_every_store(void) {
    for (int kind = 0; kind < PATTERNS; kind++)
        for (int64_t store = 16 << 10; store <= 1 << 20; store *= 4)
            if (sampled())
                check_streamed(with_any_values(make_pattern((pattern)kind, 30000, SPRAT_GENERAL)),
                               (sprat_options){.store_bytes = store});
}

static void every_technique(void) {
    for (int i = 0; i < technique_count(); i++) {
        const char *force = sprat_technique(i);
        model m = with_values(make_pattern(STENCIL, 9000, SPRAT_SYMMETRIC), SPRAT_F64, BY_DIAGONAL);
        sprat_matrix *a = create(&m, (sprat_options){.store_bytes = 16384, .force = force});
        REQUIRE(strstr(force, "symmetric") || strstr(force, "bins") ? !a
                                                                    : uses_technique(a, force));
        sprat_free(a);
        model_free(&m);
        for (int round = scaled(3); round > 0; round--)
            check_streamed(
                with_any_values(make_pattern((pattern)random_below(PATTERNS), 5000, SPRAT_GENERAL)),
                (sprat_options){.store_bytes = any_store(), .force = force});
    }
}

static void dense_rows_and_columns_in_the_least_store(void) {
    static const int shapes[][2] = {{1, 70000}, {70000, 1}, {3, 40000}, {300, 300}};
    for (int n = 0; n < COUNT(shapes); n++)
        check_streamed(with_values(make_random(shapes[n][0], shapes[n][1], 100, SPRAT_GENERAL),
                                   (sprat_scalar)random_below(4), PLAIN),
                       (sprat_options){.store_bytes = 16384, .force = n % 2 ? "blocks" : NULL});
}

static void fill_never_passes_on_inf_or_nan(void) {
    static const char *const padded[] = {"blocks r=4 c=5", "slices", "nodes", "runs", "scan"};
    for (int n = 0; n < COUNT(padded); n++) {
        trial t;
        model m = with_values(make_pattern(MIXED_NODES, 20000, SPRAT_GENERAL), SPRAT_F64, PLAIN);
        REQUIRE(begin(&t, &m, (sprat_options){.store_bytes = 16384, .force = padded[n]},
                      (task){.alpha = ALPHA_ANY, .beta = BETA_ANY, .not_finite_x = true}, 0));
        run_and_judge(&t, 2);
        end(&t);
        model_free(&m);
    }
}

static void transfers_stay_near_the_least(void) {
    static const pattern kinds[] = {BLOCKS_3X3, STENCIL, NARROW_BAND};
    for (int n = 0; n < COUNT(kinds); n++) {
        trial t;
        model m = with_values(make_pattern(kinds[n], 200000, SPRAT_GENERAL), SPRAT_F64, PLAIN);
        begin(&t, &m, (sprat_options){.store_bytes = 64 << 10}, (task){0}, 0);
        run_and_judge(&t, 2);
        const space *s = t.e.spaces;
        REQUIRE(s[SPRAT_SPACE_Y].moved == s[SPRAT_SPACE_Y].bytes);
        REQUIRE((double)(s[0].moved + s[1].moved + s[2].moved) <
                1.3 * (double)(s[0].bytes + s[1].bytes + s[2].bytes));
        end(&t);
        model_free(&m);
    }
}

static void scattered_entries_keep_the_plan_small(void) {
    model m = with_values(make_pattern(GRAPH, 50000, SPRAT_GENERAL), SPRAT_F64, PLAIN);
    sprat_matrix *a = create(&m, (sprat_options){.store_bytes = 16384});
    REQUIRE(describe(a).plan_bytes < 2 * (12 * m.count + 4 * (int64_t)m.rows));
    sprat_free(a);
    model_free(&m);
}

static void alpha_zero_reads_neither_the_strips_nor_x(void) {
    trial t;
    model m = with_values(make_pattern(STENCIL, 9000, SPRAT_GENERAL), SPRAT_F32, PLAIN);
    begin(&t, &m, (sprat_options){.store_bytes = 16384},
          (task){.alpha = ALPHA_ZERO, .beta = BETA_ANY}, 0);
    run_and_judge(&t, 3);
    REQUIRE(t.e.spaces[SPRAT_SPACE_X].moved == 0 && t.e.spaces[SPRAT_SPACE_PLAN].moved == 3 * 112);
    end(&t);
    model_free(&m);
}

static void fail_each_callback(const model *m, const char *force, task wanted) {
    trial t;
    begin(&t, m, (sprat_options){.store_bytes = 65536, .force = force}, wanted, 0);
    t.stream.workers = 2;
    for (t.stream.worker = 0; t.stream.worker < 2; t.stream.worker++) {
        t.e.calls = t.e.fail_at = 0;
        require_outcome(&t, SPRAT_OK, "");
        for (int64_t calls = t.e.calls, n = 1; n <= calls; n++) {
            t.e.fail_at = t.e.calls + n;
            require_outcome(&t, SPRAT_ERROR_IO, "transfer");
        }
    }
    for (int n = 1; n <= 3; n++) { /* a get and a wait */
        t.e.fail_at = t.e.calls + n;
        REQUIRE(engine_describe(&t.e, &t.report) == (n < 3 ? SPRAT_ERROR_IO : SPRAT_OK));
    }
    REQUIRE(t.report.rows == m->rows && t.report.store_bytes <= 65536);
    end(&t);
}

static void each_callback_fails_in_turn(void) {
    model far = with_values(make_pattern(NEAR_AND_FAR, 1500, SPRAT_GENERAL), SPRAT_F32, PLAIN);
    model nodes = with_values(make_pattern(MIXED_NODES, 20000, SPRAT_GENERAL), SPRAT_F32, PLAIN);
    fail_each_callback(&far, NULL, (task){.beta = BETA_ANY});
    fail_each_callback(&nodes, "slices", (task){.not_finite_x = true});
    fail_each_callback(&nodes, NULL, (task){.alpha = ALPHA_ZERO, .beta = BETA_ANY});
    model_free(&far);
    model_free(&nodes);
}

static void a_store_that_is_too_small_is_told_what_it_needs(void) {
    trial t;
    model m = with_values(make_pattern(MIXTURE, 30000, SPRAT_GENERAL), SPRAT_F64, PLAIN);
    REQUIRE(!create(&m, (sprat_options){.store_bytes = 16383}) &&
            strstr(sprat_last_error(), "16384"));
    begin(&t, &m, (sprat_options){.store_bytes = 65536}, (task){0}, 0);
    t.e.store_bytes = 16384;
    require_outcome(&t, SPRAT_ERROR_MEMORY, "smaller");
    t.e.store_bytes = t.report.store_bytes - 1;
    require_outcome(&t, SPRAT_ERROR_MEMORY, "smaller");
    t.e.store_bytes++;
    run_and_judge(&t, 2);
    end(&t);
    model_free(&m);
}

static void wrong_calls_are_refused(void) {
    trial t;
    model m = with_values(make_random(40, 50, 20, SPRAT_GENERAL), SPRAT_F64, PLAIN);
    begin(&t, &m, (sprat_options){0}, (task){0}, 0);
    require_outcome(&t, SPRAT_ERROR_UNSUPPORTED, "not made for a local store");
    end(&t);
    begin(&t, &m, (sprat_options){.store_bytes = 16384}, (task){0}, 0);
    const sprat_stream right = t.stream;
    sprat_stream wrong[] = {right, right, right, right, right, right};
    wrong[0].rows--;
    wrong[1].cols--;
    wrong[2].scalar = SPRAT_C32;
    wrong[3].worker = wrong[3].workers = 2;
    wrong[4].reserved[3] = 1;
    wrong[5].trusted = 2;
    for (int n = 0; n < COUNT(wrong); n++) {
        t.stream = wrong[n];
        require_outcome(&t, SPRAT_ERROR_ARGUMENT, n < 3 ? "shape or type" : "must");
    }
    t.stream = right;
    t.e.largest = 24;
    require_outcome(&t, SPRAT_ERROR_ARGUMENT, "multiples of 16");
    REQUIRE(sprat_stream_multiply(&right, &t.report) == SPRAT_ERROR_ARGUMENT);
    REQUIRE(sprat_stream_multiply(NULL, &t.report) == SPRAT_ERROR_ARGUMENT);
    REQUIRE(sprat_stream_describe(&right, NULL) == SPRAT_ERROR_ARGUMENT);
    REQUIRE(t.e.spaces[SPRAT_SPACE_Y].moved == 0);
    end(&t);
    model_free(&m);
}

/* The directory and the settings, which one worker never reads, are the last bytes. */
static void damage_to_any_strip_is_refused(void) {
    trial t;
    uint64_t records_end = 0;
    model m = with_values(make_random(300, 300, 1, SPRAT_GENERAL), SPRAT_F32, PLAIN);
    begin(&t, &m, (sprat_options){.store_bytes = 16384}, (task){0}, 0);
    memcpy(&records_end, t.plan.at + 56, sizeof records_end);
    for (size_t at = 0; at < records_end; at += 1 + (size_t)random_below(4)) {
        const char bit = (char)(1 << random_below(8));
        t.plan.at[at] = (char)(t.plan.at[at] ^ bit);
        require_outcome(&t, SPRAT_ERROR_INPUT, "");
        t.plan.at[at] = (char)(t.plan.at[at] ^ bit);
    }
    for (space *plan = t.e.spaces; plan->bytes; require_outcome(&t, SPRAT_ERROR_INPUT, "cut short"))
        plan->bytes -= 16;
    end(&t);
    model_free(&m);
}

int main(void) {
    const test_case tests[] = {TEST(any_small_matrix),
                               TEST(every_pattern_in_every_store),
                               TEST(every_technique),
                               TEST(dense_rows_and_columns_in_the_least_store),
                               TEST(fill_never_passes_on_inf_or_nan),
                               TEST(transfers_stay_near_the_least),
                               TEST(scattered_entries_keep_the_plan_small),
                               TEST(alpha_zero_reads_neither_the_strips_nor_x),
                               TEST(each_callback_fails_in_turn),
                               TEST(a_store_that_is_too_small_is_told_what_it_needs),
                               TEST(wrong_calls_are_refused),
                               TEST(damage_to_any_strip_is_refused)};
    return run_suite(tests, COUNT(tests));
}
