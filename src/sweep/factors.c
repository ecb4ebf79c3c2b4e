/* Runs the kernels of kernel/factor.c on threads, and says what stopped them.
 *
 * A row of the factors needs the same earlier rows as that row of a lower solve, so it takes the
 * lower triangle's schedule. Rows after one that failed are skipped and those before it go on, so
 * the first failure is found on any number of threads. */
#include "base/error.h"
#include "base/loop.h"
#include "sweep/handle.h"
#include <math.h>

static const double FIRST_SHIFT = 1e-3;

typedef struct job {
    sprat_factoring f;
    sprat_factor_kernel *kernel;
    char *dense;
    size_t dense_bytes;
    _Atomic int32_t failed; /* the first row that is known to, or INT32_MAX */
} job;

static void run_rows(job *j, int32_t begin, int32_t end, void *dense) {
    int32_t failed = atomic_load_explicit(&j->failed, memory_order_relaxed);
    const int32_t row = j->kernel(&j->f, begin, (int32_t)sprat_min(end, failed), dense);
    while (row >= 0 && row < failed && !atomic_compare_exchange_weak(&j->failed, &failed, row)) {
    }
}

static void run_share(void *data, int64_t begin, int64_t end) {
    run_rows(data, (int32_t)begin, (int32_t)end, NULL);
}

static sprat_factoring factoring_of(const sprat_sweep *s, const sprat_rows *a) {
    return (sprat_factoring){a, s->room.cuts.below, s->room.factors, s->room.reciprocals,
                             .omega = s->request.method.omega};
}

/* For a kernel whose rows are independent. Returns the first that stopped it, or INT32_MAX. */
static int32_t run_apart(const sprat_sweep *s, const sprat_rows *a, sprat_factor_kernel *kernel) {
    job j = {factoring_of(s, a), kernel, .failed = INT32_MAX};
    sprat_loop_in_shares(&s->host, sprat_shares_for(&s->host, 2 * (int64_t)s->rows), s->rows,
                         run_share, &j);
    return j.failed;
}

static sprat_status refuse_row(const sprat_sweep *s, int32_t row, const char *cause) {
    const int32_t *names = s->request.caller_row;
    return sprat_fail(SPRAT_ERROR_INPUT, "row %d: %s", s->request.base + (names ? names[row] : row),
                      cause);
}

sprat_status sprat_sweep_invert(const sprat_sweep *s, const sprat_rows *a) {
    const sprat_factor_kernels *kernels = s->kernels->factor;
    const int32_t row =
        run_apart(s, a, s->request.method.unit_diagonal ? kernels->unit : kernels->invert);
    if (row == INT32_MAX)
        return SPRAT_OK;
    const int64_t k = s->room.cuts.below[row];
    const bool stored = k < a->ptr[row + 1] && a->col[k] == row;
    return refuse_row(s, row,
                      stored ? "the diagonal entry is zero" : "the diagonal entry is missing");
}

static void run_group(job *j, const sprat_group *g, const uint32_t *words, void *dense) {
    const int encoding = sprat_group_encoding(g);
    if (encoding == SPRAT_BY_NODES || encoding == SPRAT_BY_DIAGONALS) {
        for (int32_t i = g->row; i < g->row + g->height; i++)
            if (j->f.a->ptr[i] < j->f.diagonal[i])
                run_rows(j, i, i + 1, dense);
        return;
    }
    for (int l = 0; l < g->height; l++) {
        const bool sliced = encoding == SPRAT_BY_SLICES;
        const int32_t row = sliced ? g->row + ((const uint16_t *)words)[l] : (int32_t)words[0];
        run_rows(j, row, row + 1, dense);
        if (!sliced)
            words += 2 + (size_t)words[1];
    }
}

/* A row with nothing below the diagonal waits for none, and may be in no group. */
static void run_rows_without_entries(job *j, const sprat_segment *segment, void *dense) {
    for (int32_t i = segment->position; i < segment->position + segment->rows; i++)
        if (j->f.a->ptr[i] == j->f.diagonal[i])
            run_rows(j, i, i + 1, dense);
}

static void run_tiles(void *data, int32_t task, const sprat_segment *segment, int32_t first,
                      int32_t end) {
    job *j = data;
    char *dense = j->dense + task * j->dense_bytes;
    if (first == 0 && end == segment->tile_count) {
        run_rows(j, segment->position, segment->position + segment->rows, dense);
        return;
    }
    if (first == 0)
        run_rows_without_entries(j, segment, dense);
    for (int32_t i = segment->tiles[first].group; i < segment->tiles[end].group; i++)
        run_group(j, &segment->groups[i], segment->index + segment->groups[i].index, dense);
}

/* Returns the first row that failed, or INT32_MAX. */
static int32_t run_in_order(const sprat_sweep *s, job *j, sprat_progress *progress) {
    const sprat_triangle *lower = &s->sides[SPRAT_BELOW];
    const int64_t threads = sprat_min(sprat_triangle_threads(lower), s->room.dense_rows);
    j->failed = INT32_MAX;
    sprat_triangle_visit(lower, (int32_t)threads, progress, run_tiles, j);
    return j->failed;
}

/* The shift doubles, and past 2 it is squared, so that a few tries reach any size. A + shift * D is
 * diagonally dominant in the end, and then has the factors (Manteuffel, 1980). */
static sprat_status shift_until_definite(const sprat_sweep *s, job *j, sprat_progress *progress) {
    int32_t row = run_apart(s, j->f.a, s->kernels->factor->find_hopeless);
    if (row != INT32_MAX)
        return refuse_row(s, row, "IC(0) needs a positive diagonal and finite entries");
    for (j->f.shift = FIRST_SHIFT; j->f.shift < 1e30; j->f.shift *= fmax(2, j->f.shift)) {
        row = run_in_order(s, j, progress);
        if (row == INT32_MAX)
            return SPRAT_OK;
    }
    return refuse_row(s, row, "IC(0) breaks down with any shift: the matrix is far from definite");
}

static size_t dense_bytes(const sprat_sweep *s) {
    return (size_t)sprat_round_up(s->rows * (int64_t)sprat_scalar_bytes(s->scalar), 128);
}

/* The threads' dense rows together take no more than twice the memory of the factors. */
static bool allocate_room(sprat_sweep *s, const sprat_rows *a) {
    sprat_sweep_room *room = &s->room;
    const int64_t entries = a->ptr[a->rows];
    if (!room->factors)
        room->factors = sprat_allocate(&s->host, (size_t)entries, sprat_scalar_bytes(s->scalar));
    if (!room->dense) {
        room->dense_rows = (int32_t)sprat_min(sprat_triangle_threads(&s->sides[SPRAT_BELOW]),
                                              2 * entries / sprat_max(s->rows, 1) + 1);
        room->dense = sprat_allocate_zeroed(&s->host, (size_t)room->dense_rows, dense_bytes(s));
    }
    return room->factors && room->dense;
}

sprat_status sprat_sweep_factor(sprat_sweep *s, const sprat_rows *a, double *shift) {
    sprat_scratch *scratch = allocate_room(s, a) ? sprat_sweep_scratch(s, s->sides, 0) : NULL;
    if (!scratch)
        return sprat_out_of_memory();
    sprat_progress *progress = (sprat_progress *)scratch->memory;
    const bool is_lu = s->request.method.kind == SPRAT_ILU0;
    job j = {factoring_of(s, a), is_lu ? s->kernels->factor->lu : s->kernels->factor->cholesky,
             s->room.dense, .dense_bytes = dense_bytes(s)};
    const int32_t row = run_in_order(s, &j, progress);
    sprat_status status = SPRAT_OK;
    if (row != INT32_MAX)
        status = is_lu ? refuse_row(s, row, "the pivot of ILU(0) is zero or not finite")
                       : shift_until_definite(s, &j, progress);
    sprat_return_scratch(scratch);
    *shift = j.f.shift;
    return status;
}
