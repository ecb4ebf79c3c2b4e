/* Running a wide plan: choose how, take scratch, and multiply slab by slab. */
#include "base/error.h"
#include "base/factors.h"
#include "base/loop.h"
#include "base/system.h"
#include "base/traits.h"
#include "wide/job.h"

enum { LINE = SPRAT_LINE_BYTES, WIDEST_SLAB_BYTES = 4096 };

/* A copy of X starts each row on a line, where a load across two takes half as long again. It pays
 * where single rows, which are bound by their loads, use each row of X often. */
static bool copying_pays(const sprat_wide *plan, int64_t bytes) {
    return bytes > 16 && plan->single_entries >= 64 * (int64_t)plan->cols;
}

/* Whether narrow slabs of such a copy would stay in a cache that whole rows of X overflow. */
static bool slabs_pay(const sprat_wide *plan, int64_t bytes) {
    const int64_t room = sprat_machine()->l3_bytes / 2, cols = plan->cols;
    const bool often_missed = plan->fresh_rows >= 8 * cols;
    return plan->has_cached_bands ||
           (often_missed && cols * bytes > room && cols * SPRAT_SLAB_BYTES <= room);
}

static void choose_slabs(sprat_wide_job *job) {
    const sprat_wide *plan = job->plan;
    const int64_t bytes = job->product->vectors * job->size, lines = sprat_div_up(bytes, LINE);
    job->may_copy_x = !job->by_rows || copying_pays(plan, bytes);
    const bool narrow = !job->by_rows || (job->may_copy_x && slabs_pay(plan, bytes));
    job->slabs = sprat_div_up(bytes, narrow ? SPRAT_SLAB_BYTES : WIDEST_SLAB_BYTES);
    job->step = sprat_div_up(lines, job->slabs) * LINE;
    while (job->step >= 2 * bytes)
        job->step /= 2;
    if (!job->may_copy_x && job->slabs == 1)
        job->step = bytes;
}

/* Whether Z should be written past the caches. Rows that share lines can only be streamed from a
 * buffer, which takes time of its own: it pays for short rows, once X and Z overflow L3. */
static bool streaming_pays(const sprat_wide_job *job, bool whole_lines) {
    const sprat_wide *plan = job->plan;
    const int64_t l3_bytes = sprat_machine()->l3_bytes, bytes = job->product->vectors * job->size;
    const int64_t z_bytes = plan->rows * bytes, both_bytes = z_bytes + plan->cols * bytes;
    if (job->scales || z_bytes <= l3_bytes / 5)
        return false;
    if (whole_lines || !job->by_rows)
        return both_bytes > l3_bytes * 2 / 5;
    const bool has_gaps = job->product->ldz * job->size != job->step;
    return !has_gaps && both_bytes > l3_bytes && plan->entries < 12 * (int64_t)plan->rows;
}

static void choose_threads(sprat_wide_job *job) {
    enum { BITE_CYCLES = 50000, MOST_BITES = 64 };
    const sprat_wide *plan = job->plan;
    const double planned = (double)plan->panel[plan->panels].cost_before / 10;
    const double cycles = planned * (double)(job->step + LINE) / (plan->row_bytes + LINE);
    job->threads = sprat_workers(plan->host, cycles, sprat_machine()->least_cycles);
    job->bites = (int32_t)sprat_min((int64_t)(cycles / job->threads / BITE_CYCLES) + 1, MOST_BITES);
}

static void choose_traffic(sprat_wide_job *job) {
    const sprat_wide *plan = job->plan;
    const sprat_product *p = job->product;
    const sprat_traits *machine = sprat_machine();
    const int64_t x_bytes = plan->cols * job->step;
    const int64_t swept = x_bytes + plan->rows * job->step + plan->entries * job->size;
    job->prefetches = swept > machine->l3_bytes * 3 / 4 && x_bytes > machine->l3_bytes / 4;
    job->fetches_bands = x_bytes > machine->l2_bytes;

    /* Lines of the copy that another core still holds are slow to write. */
    job->streams_copy = job->threads > 1 || x_bytes > machine->l3_bytes / 2;

    const bool whole_lines =
        ((uintptr_t)p->z | p->ldz * job->size | p->vectors * job->size) % LINE == 0;
    job->streams = streaming_pays(job, whole_lines);
    job->direct = job->by_rows && !job->scales && (!job->streams || whole_lines);
}

/* Returns the bytes of scratch. With `memory` it also places them. */
static size_t place_scratch(sprat_wide_job *job, char *memory) {
    const sprat_wide *plan = job->plan;
    const int64_t rows = sprat_max(plan->most_sheet_rows, SPRAT_WIDE_PANEL_ROWS);
    const int64_t turned_step = SPRAT_WIDE_PANEL_ROWS * job->size + LINE;
    job->sums_bytes = sprat_round_up(rows * job->step, 2 * LINE);
    job->own_bytes = job->sums_bytes + (job->by_rows ? 0 : job->step / job->size * turned_step);
    const int64_t own = (job->threads + 1) * (int64_t)sizeof *job->taken; /* one is for aligning */
    const int64_t partials = own + job->threads * job->own_bytes;
    const int64_t copy = partials + sprat_round_up(plan->partial_rows * job->step, LINE);
    if (memory) {
        job->taken = (sprat_bites *)sprat_round_up((intptr_t)memory, sizeof *job->taken);
        job->own = memory + own;
        job->partials = memory + partials;
        job->copy = memory + copy;
    }
    return (size_t)(copy + (job->may_copy_x ? plan->cols * job->step : 0));
}

/* A streamed copy is made in the thread's own memory, a stretch of rows at a time. */
static void copy_share_of_x(void *data, int32_t t) {
    const sprat_wide_job *job = data;
    const sprat_wide_kernels *kernels = job->plan->kernels;
    const sprat_product *p = job->product;
    const int64_t step = job->step, vectors = job->slab.vectors, from_step = p->ldx * job->size;
    const int64_t end = sprat_share_start(job->plan->cols, t + 1, job->threads);
    const int64_t stretch = sprat_min(8192 / step + 16, SPRAT_WIDE_PANEL_ROWS) / 16 * 16;
    const bool streams = job->streams_copy;
    char *own = job->own + t * job->own_bytes;
    for (int64_t row = sprat_share_start(job->plan->cols, t, job->threads); row < end;
         row += stretch) {
        const int64_t count = sprat_min(end - row, stretch);
        char *to = job->copy + row * step;
        const sprat_stretches s = {.to = streams ? own : to,
                                   .from = (const char *)p->x + sprat_slab_offset(job, row, p->ldx),
                                   .to_step = step,
                                   .from_step = from_step,
                                   .count = job->by_rows ? count : vectors,
                                   .length = job->by_rows ? vectors : count,
                                   .to_ahead = streams ? 0 : stretch * step,
                                   .from_ahead = stretch * (job->by_rows ? from_step : job->size)};
        if (job->by_rows)
            kernels->copy(&s, SPRAT_ALIGNED_COPY);
        else
            kernels->transpose(&s);
        if (streams)
            kernels->copy(
                &(sprat_stretches){to, own, .count = 1, .length = count * step / job->size},
                SPRAT_STREAMED_COPY);
    }
    kernels->fence();
}

/* Covers the slab with the fewest tiles, of about equal widths. No kernel lies between the widest
 * and half of that. */
static void choose_tiles(sprat_wide_job *job) {
    sprat_slab *slab = &job->slab;
    const int64_t bytes = slab->vectors * job->size;
    const sprat_pass_kernels *const *passes = job->plan->kernels->passes;
    while ((*passes)->register_bytes > bytes)
        passes++;
    slab->passes = *passes;
    const int64_t size = slab->passes->register_bytes;
    const int32_t registers = (int32_t)sprat_div_up(bytes, size);
    slab->halved = registers * size - bytes >= size / 2 ? slab->passes->halved : NULL;
    slab->x_last = slab->z_last = bytes - size;
    for (int32_t h = 0; h < SPRAT_TALLEST && slab->passes->kernel[h][0]; h++) {
        int32_t widest = registers % SPRAT_WIDEST_TILE ? SPRAT_WIDEST_TILE / 2 : SPRAT_WIDEST_TILE;
        while (!slab->passes->kernel[h][widest - 1])
            widest--;
        const int32_t tiles = (registers + widest - 1) / widest;
        slab->tiling[h] = (sprat_tiling){tiles, registers / tiles, registers % tiles};
    }
}

static void place_x(sprat_wide_job *job) {
    const sprat_product *p = job->product;
    sprat_slab *slab = &job->slab;
    const int64_t bytes = slab->vectors * job->size;
    slab->x = (uintptr_t)p->x + sprat_slab_offset(job, 0, p->ldx);
    slab->x_step = p->ldx * job->size;
    const bool as_if_copied =
        job->by_rows && slab->x_step == job->step && slab->x % sprat_min(job->step, LINE) == 0;
    if (job->may_copy_x && !as_if_copied) {
        sprat_parallel(job->plan->host, job->threads, copy_share_of_x, job);
        slab->x = (uintptr_t)job->copy;
        slab->x_step = job->step;
        /* A streamed copy lies in memory, which shows where each of its rows is used seldom. */
        job->prefetches |= job->streams_copy && job->plan->entries < 24 * (int64_t)job->plan->cols;
        if (job->by_rows && slab->passes == job->plan->kernels->passes[0])
            slab->x_last = sprat_round_up(slab->x_last, slab->passes->register_bytes);
    }
    const bool starts_lines = (slab->x | slab->x_step) % LINE == 0;
    slab->fetched_bytes = starts_lines ? bytes : bytes + LINE - 16;
}

static void run_slabs(void *data) {
    sprat_wide_job *job = data;
    const sprat_wide *plan = job->plan;
    const int64_t vectors = job->product->vectors, per_line = LINE / job->size;
    const int64_t lines = sprat_div_up(vectors, per_line);
    for (int64_t n = 0, first = 0; n < job->slabs; n++) {
        const int64_t slab_lines = lines / job->slabs + (n < lines % job->slabs);
        job->slab.first_vector = first;
        job->slab.vectors = sprat_min(slab_lines * per_line, vectors - first);
        first += job->slab.vectors;
        choose_tiles(job);
        place_x(job);
        for (int32_t t = 0; job->bites > 1 && t < job->threads; t++)
            atomic_init(&job->taken[t].taken, 0);
        sprat_parallel(plan->host, job->threads, sprat_multiply_bites, job);
        if (plan->partial_rows)
            sprat_parallel(plan->host, job->threads, sprat_join_slices, job);
    }
}

sprat_status sprat_wide_run(const sprat_wide *plan, const sprat_product *p, bool conjugate) {
    const size_t size = sprat_scalar_bytes(plan->scalar);
    sprat_wide_job job = {.plan = plan,
                          .product = p,
                          .size = (int64_t)size,
                          .conjugate = conjugate,
                          .by_rows = p->layout == SPRAT_ROW_MAJOR};
    sprat_copy_scalar(job.alpha, p->alpha ? p->alpha : sprat_one(plan->scalar), size);
    sprat_copy_scalar(job.beta, p->beta ? p->beta : sprat_zero(), size);
    job.adds_y = !sprat_is_zero(plan->scalar, job.beta);
    job.scales = job.adds_y || memcmp(job.alpha, sprat_one(plan->scalar), size) != 0;
    choose_slabs(&job);
    choose_threads(&job);
    choose_traffic(&job);
    sprat_scratch *scratch =
        sprat_take_scratch(plan->host, &((sprat_wide *)plan)->scratch, place_scratch(&job, NULL));
    if (!scratch)
        return sprat_out_of_memory();
    place_scratch(&job, scratch->memory);
    if (job.slabs > 1 || job.may_copy_x || plan->partial_rows)
        sprat_with_team(plan->host, job.threads, run_slabs, &job);
    else
        run_slabs(&job);
    sprat_return_scratch(scratch);
    return SPRAT_OK;
}
