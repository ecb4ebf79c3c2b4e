/* From a product to jobs: groups of vectors, their views, and their scratch. */
#include "run/run.h"

#include "base/error.h"
#include "base/system.h"
#include "base/traits.h"
#include "plan/partition.h"
#include "run/fetching.h"
#include "run/job.h"
#include "run/small.h"

typedef struct call {
    const sprat_plan *plan;
    const sprat_product *product;
    bool conjugate;
    double alpha[2], beta[2]; /* copies, since the caller's may lie in z */
} call;

static inline void read_call(call *c, const sprat_plan *plan, const sprat_product *p,
                             bool conjugate) {
    const size_t size = sprat_scalar_bytes(plan->scalar);
    *c = (call){plan, p, conjugate && sprat_is_complex(plan->scalar), {0}, {0}};
    sprat_copy_scalar(c->alpha, p->alpha ? p->alpha : sprat_one(plan->scalar), size);
    sprat_copy_scalar(c->beta, p->beta ? p->beta : sprat_zero(), size);
}

static int32_t threads_for(const sprat_schedule *s, int32_t vectors) {
    const double cycles = s->cost_before[s->panel_count] * vectors;
    const int32_t threads = sprat_workers(s->plan->host, cycles, sprat_machine()->least_cycles);
    return (int32_t)sprat_max(sprat_min(threads, s->panel_count), 1);
}

/* ---- A job's operands ---- */

static sprat_view view_of(const call *c, const void *array, int64_t ld, int64_t first_vector) {
    const bool row_major = c->product->layout == SPRAT_ROW_MAJOR && !c->product->padded;
    sprat_view v = {NULL, row_major ? ld : 1, row_major ? 1 : ld, c->product->padded != 0};
    v.at = (void *)((uintptr_t)array +
                    first_vector * v.vector_step * sprat_scalar_bytes(c->plan->scalar));
    return v;
}

static bool adjacent(sprat_view v) { return v.row_step == 1 && !v.padded; }

static void point_at_group(sprat_job *job, const call *c, int64_t first_vector) {
    const sprat_product *p = c->product;
    job->given_x = job->x = view_of(c, p->x, p->ldx, first_vector);
    job->epilogue.y = view_of(c, p->y, p->ldz, first_vector);
    job->epilogue.z = view_of(c, p->z, p->ldz, first_vector);
}

static void set_operands(sprat_job *job, const call *c, int32_t vectors) {
    *job = (sprat_job){
        .dense = c->plan->kernels->dense,
        .size = sprat_scalar_bytes(c->plan->scalar),
        .vectors = vectors,
        .row_major = c->product->layout == SPRAT_ROW_MAJOR && vectors > 1,
        .epilogue = {
            .alpha = c->alpha, .beta = c->beta, .vectors = vectors, .conjugate = c->conjugate}};
    point_at_group(job, c, 0);
}

/* One vector that is strided need not be copied if only the stage reads it. The row-major kernels
 * read it where it lies too. They are slower than the others, but not as slow as copying a long x
 * of which little is read. */
static void choose_reading(sprat_job *job, const call *c) {
    const sprat_plan *plan = c->plan;
    const sprat_schedule *s = job->schedule;
    const bool may_stay = job->x.row_step > 1 && !c->product->dot && !s->transposed;
    const bool staged = may_stay && !s->reads_x_itself && s->stage_length;
    if (may_stay && !staged && plan->cols > plan->entries / 2 + 4 * (int64_t)plan->rows)
        job->row_major = true;
    job->copies_x = c->conjugate || !(job->row_major || staged || adjacent(job->x));
}

/* conj(A) * x = conj(A * conj(x)) */
static void prepare(sprat_job *job, const sprat_schedule *s, const call *c, int32_t vectors) {
    set_operands(job, c, vectors);
    job->schedule = s;
    job->threads = threads_for(s, vectors);
    choose_reading(job, c);
    job->scales = c->conjugate || !sprat_is_one(c->plan->scalar, c->alpha);
    job->in_place = !job->scales && sprat_is_zero(c->plan->scalar, c->beta) &&
                    (job->row_major || adjacent(job->epilogue.z));

    const int64_t vector_bytes =
        ((int64_t)s->x_length + s->z_length) * (int64_t)job->size * vectors;
    job->large_vectors = vector_bytes > sprat_machine()->cached_bytes;
    job->fetching = sprat_fetching_for(c->plan->bytes + vector_bytes, job->threads);
}

/* ---- A job's scratch ---- */

typedef struct carver {
    char *memory; /* NULL: only count */
    size_t used;
} carver;

static size_t whole_lines(size_t bytes) { return sprat_round_up((int64_t)bytes, SPRAT_LINE_BYTES); }

static char *carve(carver *c, size_t bytes) {
    char *at = c->memory ? c->memory + c->used : NULL;
    c->used += whole_lines(bytes);
    return at;
}

static size_t slot_bytes(sprat_job *job) {
    const sprat_schedule *s = job->schedule;
    const int64_t for_threads = ((int64_t)s->farthest_spill + 1) * job->threads;
    job->slots_per_thread = for_threads < s->panel_count ? s->farthest_spill + 1 : 0;
    job->slot_rows = sprat_round_up((int64_t)s->slot_rows + SPRAT_LANES, 16);
    if (job->in_place && !s->needs_slots)
        return 0;
    return sprat_min(for_threads, s->panel_count) * job->slot_rows * job->vectors * job->size;
}

static size_t spare_bytes(sprat_job *job) {
    const sprat_plan *plan = job->schedule->plan;
    const bool transposed = job->schedule->transposed;
    const size_t place_bytes = job->row_major ? sizeof(int32_t) : transposed ? job->size : 0;
    if (job->row_major && !transposed)
        job->decoded_bytes = whole_lines((plan->most_coded_slots + SPRAT_LANES) * job->size);
    job->spare_bytes = job->decoded_bytes + whole_lines(plan->longest_map * place_bytes);
    return job->spare_bytes * job->threads;
}

/* Points the job at its scratch in `memory`, which may be NULL, and returns the bytes it needs. */
static size_t lay_out(sprat_job *job, const call *c, char *memory) {
    const sprat_schedule *s = job->schedule;
    const size_t row_bytes = job->size * job->vectors;
    carver scratch = {memory, 0};
    job->balancer =
        (sprat_balancer *)carve(&scratch, sprat_balancer_bytes(s->panel_count, job->threads));
    job->taken = (sprat_taken *)carve(&scratch, job->threads * sizeof *job->taken);
    if (s->stage_length && !job->row_major)
        job->stage = carve(&scratch, s->stage_length * job->size);
    job->slots = carve(&scratch, slot_bytes(job));
    job->kept = carve(&scratch, s->kept_rows * row_bytes);
    job->spare = carve(&scratch, spare_bytes(job));
    if (c->product->dot)
        job->dots = carve(&scratch, s->panel_count * job->size);
    if (job->copies_x)
        job->x = sprat_scratch_view(job, carve(&scratch, s->x_length * row_bytes), s->x_length);
    return scratch.used;
}

/* ---- All groups ---- */

/* The stage and the transposed kernels serve one column-major vector at a time. Others take turns
 * at each strip. That pays for a plan beyond the caches if it is much larger than a vector, and for
 * a cached one while their windows of x fit L2. */
static int32_t group_size(const sprat_schedule *s, const sprat_product *p) {
    const sprat_plan *plan = s->plan;
    const int64_t most = sprat_min(p->vectors, SPRAT_LARGEST_GROUP);
    if (p->layout == SPRAT_ROW_MAJOR || most == 1)
        return (int32_t)most;
    if (plan->longest_map || s->transposed)
        return 1;
    if (!plan->strip_count)
        return (int32_t)most;
    const int64_t size = (int64_t)sprat_scalar_bytes(plan->scalar);
    if (plan->bytes > sprat_machine()->l3_bytes / 2)
        return plan->bytes > 2 * size * ((int64_t)plan->rows + plan->cols) ? (int32_t)most : 1;
    const int64_t window = plan->strips[plan->strip_count / 2]->cols * size;
    return (int32_t)sprat_min(sprat_machine()->l2_bytes / 2 / (window + 1) + 1, most);
}

/* Every other job runs backwards, so that it starts with what the last one left in the cache. */
static void run_group(sprat_job *job, const call *c, int64_t first, sprat_scratch *scratch) {
    point_at_group(job, c, first);
    lay_out(job, c, scratch->memory);
    scratch->backwards = !scratch->backwards;
    job->backwards = scratch->backwards;
    sprat_run_job(job);
    if (job->dots)
        memcpy(c->product->dot, job->dots, job->size);
}

sprat_status sprat_run(const sprat_schedule *s, const sprat_product *product, bool conjugate) {
    call c;
    read_call(&c, s->plan, product, conjugate);
    const int64_t vectors = product->vectors;
    const int32_t group = group_size(s, product);
    const int32_t left_over = vectors == group ? 0 : (int32_t)(vectors % group);
    sprat_job whole, last;
    prepare(&whole, s, &c, group);
    size_t bytes = lay_out(&whole, &c, NULL);
    if (left_over) {
        prepare(&last, s, &c, left_over);
        bytes = (size_t)sprat_max((int64_t)bytes, (int64_t)lay_out(&last, &c, NULL));
    }
    sprat_scratch *scratch =
        sprat_take_scratch(s->plan->host, &((sprat_schedule *)s)->scratch, bytes);
    if (!scratch)
        return sprat_out_of_memory();
    if (scratch->is_new)
        ((sprat_balancer *)scratch->memory)->threads = 0;
    for (int64_t first = 0; first < vectors - left_over; first += group)
        run_group(&whole, &c, first, scratch);
    if (left_over)
        run_group(&last, &c, vectors - left_over, scratch);
    sprat_return_scratch(scratch);
    return SPRAT_OK;
}

void sprat_run_small_with_care(const sprat_schedule *s, const void *x, void *z) {
    char no_spare = 0;
    const sprat_job job = {.schedule = s,
                           .dense = s->plan->kernels->dense,
                           .size = sprat_scalar_bytes(s->plan->scalar),
                           .vectors = 1,
                           .x = {(void *)x, 1, 0, false},
                           .spare = &no_spare};
    bool masks = false;
    for (int32_t n = 0; n < s->panel_count; n++)
        sprat_multiply_panel(&job, s->panels + n, (sprat_view){z, 1, 0, false}, 0, &masks);
}

void sprat_run_without_matrix(const sprat_plan *plan, const sprat_product *product,
                              int64_t length) {
    call c;
    read_call(&c, plan, product, false);
    for (int64_t first = 0; first < product->vectors; first += SPRAT_LARGEST_GROUP) {
        sprat_job job;
        set_operands(&job, &c, (int32_t)sprat_min(product->vectors - first, SPRAT_LARGEST_GROUP));
        point_at_group(&job, &c, first);
        sprat_scale_y(&job, length, product->dot);
    }
}

void sprat_run_describe(const sprat_schedule *s, sprat_info *info) {
    const int64_t scalars = s->stage_length + s->spilled_rows + (s->needs_slots ? s->z_length : 0);
    info->threads = threads_for(s, 1);
    info->scratch_bytes = scalars * (int64_t)sprat_scalar_bytes(s->plan->scalar);
}

int32_t sprat_run_thread_of(const sprat_schedule *s, int64_t strip) {
    int32_t n = 0;
    while (s->panels[n].end_strip <= strip)
        n++;
    return sprat_share_of(s->cost_before[n], s->cost_before[n + 1] - s->cost_before[n],
                          s->cost_before[s->panel_count], threads_for(s, 1));
}
