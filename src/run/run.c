/* From a product to jobs: groups of vectors, their views, and their scratch. */
#include "run/run.h"

#include "base/error.h"
#include "run/job.h"

enum { LARGEST_GROUP = 16, LINE = 64 };

/* So much stays in the caches, where prefetching from afar only costs instructions. */
enum { CACHED_BYTES = 8 << 20 };

typedef struct call {
    const sprat_plan *plan;
    const sprat_product *product;
    bool conjugate, transpose;
    double alpha[2], beta[2]; /* copies, since the caller's may lie in z */
} call;

static bool is_one(sprat_scalar scalar, const void *number) {
    double wide[2] = {0};
    float narrow[2] = {0};
    memcpy(sprat_is_single(scalar) ? (void *)narrow : wide, number, sprat_scalar_bytes(scalar));
    return (wide[0] == 1 && wide[1] == 0) || (narrow[0] == 1 && narrow[1] == 0);
}

static sprat_view view_of(const call *c, const void *array, int64_t ld, int64_t first_vector) {
    const bool row_major = c->product->layout == SPRAT_ROW_MAJOR && !c->product->padded;
    sprat_view v = {NULL, row_major ? ld : 1, row_major ? 1 : ld, c->product->padded != 0};
    v.at = (void *)((uintptr_t)array +
                    first_vector * v.vector_step * sprat_scalar_bytes(c->plan->scalar));
    return v;
}

static bool adjacent(sprat_view v) { return v.row_step == 1 && !v.padded; }

static void describe_job(sprat_job *job, const call *c, int64_t first, int32_t vectors) {
    const sprat_plan *plan = c->plan;
    const sprat_product *p = c->product;
    const bool conjugate = c->conjugate && sprat_is_complex(plan->scalar) && !c->transpose;
    *job = (sprat_job){.plan = plan,
                       .window = plan->kernels->window,
                       .size = sprat_scalar_bytes(plan->scalar),
                       .threads = c->transpose ? 1 : sprat_threads_for(plan, vectors),
                       .vectors = vectors,
                       .row_major = p->layout == SPRAT_ROW_MAJOR && vectors > 1,
                       .skip = sprat_is_zero(plan->scalar, c->alpha),
                       .given_x = view_of(c, p->x, p->ldx, first),
                       .update = {c->alpha, c->beta, view_of(c, p->y, p->ldz, first),
                                  view_of(c, p->z, p->ldz, first), vectors, conjugate}};
    const int64_t vector_bytes = ((int64_t)plan->rows + plan->cols) * (int64_t)job->size * vectors;
    job->far_vectors = vector_bytes > CACHED_BYTES;
    job->far = (plan->bytes + vector_bytes) / job->threads > CACHED_BYTES &&
               sprat_cpu_likes_far_prefetch();
    job->x = job->given_x;
    job->scales = conjugate || !is_one(plan->scalar, c->alpha);
    job->direct = !plan->mirrored && !job->scales && !c->transpose &&
                  (job->row_major || adjacent(job->update.z)) &&
                  sprat_is_zero(plan->scalar, c->beta);
    job->copies_x = !c->transpose && (!job->skip || p->dot) &&
                    (conjugate || !(job->row_major || adjacent(job->x)));
}

static size_t whole_lines(size_t bytes) { return (bytes + LINE - 1) / LINE * LINE; }

static char *carve(char *memory, size_t *used, size_t bytes) {
    char *at = memory ? memory + *used : NULL;
    *used += whole_lines(bytes);
    return at;
}

/* Points the job at its scratch in `memory`, which may be NULL, and returns the bytes it needs. */
static size_t lay_out(sprat_job *job, const call *c, char *memory) {
    const sprat_plan *plan = job->plan;
    const size_t size = job->size, row = size * job->vectors;
    const bool mirrored = plan->mirrored && !c->transpose,
               stages = !job->row_major && !c->transpose;
    const int64_t rows =
        c->transpose ? SPRAT_MOST_ROWS : (int64_t)plan->widest_window + SPRAT_LANES;
    job->window_rows = sprat_round_up(rows, 16);
    job->window_bytes = job->direct ? 0 : job->window_rows * row;
    job->windows_per_thread = mirrored ? sprat_mirrored_windows(plan, job->threads) : 1;
    job->decoded_bytes =
        job->row_major ? whole_lines((plan->most_coded_slots + SPRAT_LANES) * size) : 0;
    job->spare_bytes = job->decoded_bytes + (stages ? 0 : whole_lines(plan->longest_stage * 4));
    const size_t windows = job->windows_per_thread ? (size_t)job->windows_per_thread * job->threads
                                                   : (size_t)plan->row_panels;
    size_t used = 0;
    job->shares = (sprat_shares *)carve(memory, &used, sprat_shares_bytes(job->threads));
    job->stage = carve(memory, &used, stages ? plan->stage_length * size : 0);
    job->windows = carve(memory, &used, windows * job->window_bytes);
    job->spare = carve(memory, &used, job->threads * job->spare_bytes);
    job->partials = carve(memory, &used, (plan->panel_count - plan->row_panels) * row);
    if (c->product->dot)
        job->dots = carve(memory, &used, ((size_t)plan->row_panels + 1) * size);
    if (job->copies_x)
        job->x = sprat_window_at(job, carve(memory, &used, plan->cols * row), plan->cols);
    return used;
}

sprat_status sprat_run(const sprat_plan *plan, const sprat_product *product, bool conjugate,
                       bool transpose) {
    const size_t size = sprat_scalar_bytes(plan->scalar);
    call c = {plan, product, conjugate, transpose, {0}, {0}};
    sprat_copy_scalar(c.alpha, product->alpha ? product->alpha : sprat_one(plan->scalar), size);
    sprat_copy_scalar(c.beta, product->beta ? product->beta : sprat_zero(), size);

    /* A stage serves one vector. */
    const bool one_by_one = plan->stage_length && product->layout == SPRAT_COL_MAJOR && !transpose;
    const int32_t group = one_by_one ? 1 : (int32_t)sprat_min(product->vectors, LARGEST_GROUP);
    sprat_job whole, rest = {.vectors = 0};
    describe_job(&whole, &c, 0, group);
    size_t bytes = lay_out(&whole, &c, NULL);
    if (product->vectors % group) {
        describe_job(&rest, &c, product->vectors / group * group,
                     (int32_t)(product->vectors % group));
        bytes = (size_t)sprat_max((int64_t)bytes, (int64_t)lay_out(&rest, &c, NULL));
    }
    sprat_workspace *workspace = sprat_take_workspace(plan, bytes);
    if (!workspace)
        return sprat_out_of_memory();
    for (int64_t first = 0; first < product->vectors; first += group) {
        sprat_job *job = product->vectors - first < group ? &rest : &whole;
        job->x = job->given_x = view_of(&c, product->x, product->ldx, first);
        job->update.y = view_of(&c, product->y, product->ldz, first);
        job->update.z = view_of(&c, product->z, product->ldz, first);
        job->backwards = workspace->backwards = !workspace->backwards;
        lay_out(job, &c, workspace->memory);
        job->timed = sprat_shares_begin(job->shares, plan, job->threads) && !job->skip;
        if (job->dots)
            memset(job->dots + (size_t)plan->row_panels * size, 0, size);
        if (transpose)
            sprat_run_transposed(job, conjugate);
        else
            sprat_run_job(job);
        if (job->dots)
            memcpy(product->dot, job->dots, size);
    }
    sprat_return_workspace(workspace);
    return SPRAT_OK;
}
