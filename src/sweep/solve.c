/* Solves and sweeps, each as one to three passes over the triangles. layout.h defines a pass. */
#include "base/error.h"
#include "base/loop.h"
#include "base/system.h"
#include "sweep/handle.h"
#include <inttypes.h>

enum { BATCH = 8 }; /* of vectors that share one reading of the matrix */

typedef struct program {
    const sprat_triangle *triangles[SPRAT_MOST_PASSES];
    sprat_sweep_batch batches[SPRAT_MOST_PASSES];
    int32_t threads[SPRAT_MOST_PASSES];
    int count;
    sprat_progress *progress;
} program;

/* Element i of vector v lies at[i * row + v * vector], counted in bytes. */
typedef struct block {
    char *at;
    int64_t row, vector;
    uint64_t bytes; /* from end to end */
} block;

static size_t progress_count(const sprat_triangle *sides) {
    return (size_t)sprat_max(sides[SPRAT_BELOW].segment_count, sides[SPRAT_ABOVE].segment_count);
}

static int64_t vector_bytes(const sprat_sweep *s) {
    return s->rows * (int64_t)sprat_scalar_bytes(s->scalar);
}

sprat_scratch *sprat_sweep_scratch(const sprat_sweep *s, const sprat_triangle *sides, int vectors) {
    const size_t bytes =
        progress_count(sides) * sizeof(sprat_progress) + (size_t)(vectors * vector_bytes(s));
    return sprat_take_scratch(&s->host, &((sprat_sweep *)s)->pool, bytes);
}

static void add_pass(program *p, const sprat_triangle *t, sprat_sweep_pass pass) {
    p->triangles[p->count] = t;
    p->batches[p->count++] = (sprat_sweep_batch){pass, .vectors = 1};
}

static void run_passes(void *data) {
    const program *p = data;
    for (int i = 0; i < p->count; i++)
        sprat_triangle_run(p->triangles[i], &p->batches[i], p->threads[i], p->progress);
}

static void run_program(const sprat_sweep *s, program *p) {
    sprat_pace *pace = (sprat_pace *)&s->paces[p->count - 1];
    const bool alone = atomic_load_explicit(&pace->alone, memory_order_relaxed);
    int64_t team = 1, cycles = 0;
    for (int i = 0; i < p->count; i++) {
        const int32_t threads = sprat_pass_threads(p->triangles[i], &p->batches[i].first);
        p->threads[i] = alone ? 1 : threads;
        team = sprat_max(team, threads);
        cycles += p->triangles[i]->cycles;
    }
    const bool is_timed = team > 1 && !s->technique.threaded;
    const int64_t start = is_timed ? sprat_nanoseconds() : 0;
    sprat_with_team(&s->host, p->count > 1 && !alone ? (int32_t)team : 1, run_passes, p);
    if (is_timed)
        sprat_pace_record(pace, alone, (sprat_nanoseconds() - start) / p->batches->vectors, cycles);
}

/* y = inv(P + E) b, and then x = (2 - omega) y - inv(P) F x in its place. */
static void solve_columns(const sprat_sweep *s, const sprat_triangle *sides,
                          sprat_progress *progress, int64_t vectors, block b, block x) {
    const void *r = s->request.method.unit_diagonal ? NULL : s->reciprocals;
    program p = {.progress = progress};
    for (const sprat_triangle *t = sides; t < sides + SPRAT_SIDES; t++) {
        if (!sprat_in_use(t))
            continue;
        const sprat_sweep_pass first = {.x = x.at, .r = r, .b = b.at, .out = x.at};
        const sprat_sweep_pass second = {
            .x = x.at, .weight = 2 - s->request.method.omega, .out = x.at};
        p.triangles[p.count] = t;
        p.batches[p.count] =
            (sprat_sweep_batch){p.count ? second : first, vectors, b.vector, x.vector};
        p.count++;
    }
    run_program(s, &p);
}

typedef struct copying {
    const sprat_sweep *s;
    block to, from;
    int64_t vectors;
} copying;

static void copy_rows(void *data, int64_t begin, int64_t end) {
    const copying c = *(const copying *)data;
    const size_t size = sprat_scalar_bytes(c.s->scalar);
    for (int64_t i = begin; i < end; i++)
        for (int64_t v = 0; v < c.vectors; v++)
            sprat_copy_scalar(c.to.at + i * c.to.row + v * c.to.vector,
                              c.from.at + i * c.from.row + v * c.from.vector, size);
}

static void conjugate_rows(void *data, int64_t begin, int64_t end) {
    const copying c = *(const copying *)data;
    for (int64_t v = 0; v < c.vectors; v++)
        c.s->kernels->packing->conjugate(c.to.at + begin * c.to.row + v * c.to.vector,
                                         c.from.at + begin * c.from.row + v * c.from.vector,
                                         end - begin);
}

static void transfer(sprat_loop_body *body, copying c) {
    const sprat_host *host = &c.s->host;
    sprat_loop_in_shares(host, sprat_shares_for(host, c.s->rows * c.vectors), c.s->rows, body, &c);
}

/* inv(conj(M)) b = conj(inv(M) conj(b)) */
static void solve_batch(const sprat_sweep *s, const sprat_triangle *sides, bool conjugates,
                        sprat_progress *progress, int64_t vectors, block b, block x) {
    if (conjugates)
        transfer(conjugate_rows, (copying){s, x, b, vectors});
    solve_columns(s, sides, progress, vectors, conjugates ? x : b, x);
    if (conjugates)
        transfer(conjugate_rows, (copying){s, x, x, vectors});
}

/* The kernels take vectors whose elements lie together; others go through the scratch. */
static sprat_status solve_blocks(const sprat_sweep *s, sprat_op op, int64_t vectors, block b,
                                 block x) {
    const bool hermitian = s->request.method.kind == SPRAT_IC0;
    const bool conjugates =
        sprat_is_complex(s->scalar) && op == (hermitian ? SPRAT_TRANS : SPRAT_CONJ_TRANS);
    const sprat_triangle *sides = s->sides;
    const sprat_status status = op && !hermitian ? sprat_sweep_transposed(s, &sides) : SPRAT_OK;
    if (status)
        return status;
    const int64_t size = (int64_t)sprat_scalar_bytes(s->scalar);
    const bool copies = b.row != size || x.row != size;
    sprat_scratch *scratch =
        sprat_sweep_scratch(s, sides, copies ? (int)sprat_min(vectors, BATCH) : 0);
    if (!scratch)
        return sprat_out_of_memory();
    sprat_progress *progress = (sprat_progress *)scratch->memory;
    const block own = {(char *)(progress + progress_count(sides)), size, .vector = vector_bytes(s)};
    for (int64_t first = 0; first < vectors; first += BATCH) {
        const int64_t count = sprat_min(vectors - first, BATCH);
        const block from = {b.at + first * b.vector, b.row, .vector = b.vector};
        const block to = {x.at + first * x.vector, x.row, .vector = x.vector};
        if (copies)
            transfer(copy_rows, (copying){s, own, from, count});
        solve_batch(s, sides, conjugates, progress, count, copies ? own : from, copies ? own : to);
        if (copies)
            transfer(copy_rows, (copying){s, to, own, count});
    }
    sprat_return_scratch(scratch);
    return SPRAT_OK;
}

static sprat_status lay_out(const sprat_sweep *s, sprat_layout layout, int64_t vectors, int64_t ld,
                            const char *name, block *b) {
    const bool by_rows = layout == SPRAT_ROW_MAJOR;
    const int64_t size = (int64_t)sprat_scalar_bytes(s->scalar);
    const int64_t run = by_rows ? vectors : s->rows, runs = by_rows ? s->rows : vectors;
    if (ld && ld < run)
        return sprat_fail(SPRAT_ERROR_ARGUMENT,
                          "%s is %" PRId64 ", but a %s has %" PRId64 " scalars", name, ld,
                          by_rows ? "row" : "column", run);
    int64_t stride = 0, bytes = 0;
    if (__builtin_mul_overflow(ld ? ld : run, size, &stride) ||
        __builtin_mul_overflow(stride, runs, &bytes))
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "vectors and %s describe more than memory can hold",
                          name);
    b->row = by_rows ? stride : size;
    b->vector = by_rows ? size : stride;
    b->bytes = (uint64_t)(bytes - stride + run * size);
    return SPRAT_OK;
}

static bool overlap(const void *p, uint64_t p_bytes, const void *q, uint64_t q_bytes) {
    return (uintptr_t)q - (uintptr_t)p < p_bytes || (uintptr_t)p - (uintptr_t)q < q_bytes;
}

sprat_status sprat_sweep_solve_many(const sprat_sweep *s, sprat_op op, sprat_layout layout,
                                    int64_t vectors, const void *b, int64_t ldb, void *x,
                                    int64_t ldx) {
    if (!s)
        return sprat_null_argument("the handle");
    if ((unsigned)op > SPRAT_CONJ_TRANS)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "op is %d, which is no sprat_op", (int)op);
    if ((unsigned)layout > SPRAT_ROW_MAJOR)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "layout is %d, which is no sprat_layout",
                          (int)layout);
    if (vectors < 0)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "vectors must not be negative");
    block from = {.at = (char *)b}, to = {.at = x};
    sprat_status status = lay_out(s, layout, vectors, ldb, "ldb", &from);
    if (!status)
        status = lay_out(s, layout, vectors, ldx, "ldx", &to);
    if (status || !vectors || !s->rows)
        return status;
    if (!b || !x)
        return sprat_null_argument(b ? "x" : "b");
    const bool in_place = b == x && from.bytes == to.bytes;
    if (!in_place && overlap(b, from.bytes, x, to.bytes))
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "b and x overlap without being the same");
    return solve_blocks(s, op, vectors, from, to);
}

sprat_status sprat_sweep_solve(const sprat_sweep *s, sprat_op op, const void *b, void *x) {
    return sprat_sweep_solve_many(s, op, SPRAT_COL_MAJOR, 1, b, 0, x, 0);
}

/* With r = omega * inv(D), and `ahead` the triangle on the side to which the sweep goes:
 *
 *     t = (1 - omega) guess - r ahead guess        a product, in which no row waits
 *     u = r (b - behind x),   x = u + t            u takes t's place
 *     z = u + (1 - omega) x - r ahead z            the way back, if any, in x's place
 *
 * From zero there is no t, so u is x. */
static void add_sweep(program *p, const sprat_sweep *s, sprat_direction direction, const void *b,
                      const void *guess, void *x, void *t) {
    const sprat_triangle *behind = &s->sides[direction == SPRAT_BACKWARD];
    const sprat_triangle *ahead = &s->sides[direction != SPRAT_BACKWARD];
    const double omega = s->request.method.omega;
    const bool returns = direction == SPRAT_FORWARD_BACKWARD;
    if (t)
        add_pass(p, ahead, (sprat_sweep_pass){.x = guess, .weight = 1 - omega, .out = t});
    add_pass(
        p, behind,
        (sprat_sweep_pass){
            .x = x, .r = s->reciprocals, .b = b, .added = t, .out = x, .kept = returns ? t : NULL});
    if (returns)
        add_pass(p, ahead,
                 (sprat_sweep_pass){.x = x, .added = t, .weight = (t ? 1 : 2) - omega, .out = x});
}

static sprat_status check_sweep(const sprat_sweep *s, const void *b, const void *guess,
                                const void *x) {
    const uint64_t bytes = (uint64_t)vector_bytes(s);
    if (!b || !x)
        return sprat_null_argument(b ? "x" : "b");
    if (overlap(b, bytes, x, bytes))
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "b and x overlap");
    if (guess && guess != x && overlap(guess, bytes, x, bytes))
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "guess and x overlap without being the same");
    return SPRAT_OK;
}

sprat_status sprat_sweep_relax(const sprat_sweep *s, sprat_direction direction, const void *b,
                               const void *guess, void *x) {
    if (!s)
        return sprat_null_argument("the handle");
    if (s->request.method.kind != SPRAT_SSOR)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "only a handle of kind SPRAT_SSOR can relax");
    if ((unsigned)direction > SPRAT_FORWARD_BACKWARD)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "direction is %d, which is no sprat_direction",
                          (int)direction);
    if (!s->rows)
        return SPRAT_OK;
    const sprat_status status = check_sweep(s, b, guess, x);
    if (status)
        return status;
    sprat_scratch *scratch = sprat_sweep_scratch(s, s->sides, guess != NULL);
    if (!scratch)
        return sprat_out_of_memory();
    program p = {.progress = (sprat_progress *)scratch->memory};
    add_sweep(&p, s, direction, b, guess, x, guess ? p.progress + progress_count(s->sides) : NULL);
    run_program(s, &p);
    sprat_return_scratch(scratch);
    return SPRAT_OK;
}
