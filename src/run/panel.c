/* One panel: its kernels, the second look at Inf and NaN, and alpha, beta and the dot product. */
#include "encoding/bins.h"
#include "encoding/walk.h"
#include "run/job.h"

/* A window as `count` stretches of `length` adjacent scalars, `step` bytes apart. */
typedef struct stretches {
    int64_t count, length;
    size_t step;
} stretches;

static stretches stretches_of(const sprat_job *job, sprat_view w, int64_t rows) {
    if (!job->row_major)
        return (stretches){job->vectors, rows, w.vector_step * job->size};
    return w.row_step == job->vectors ? (stretches){1, rows * job->vectors, 0}
                                      : (stretches){rows, job->vectors, w.row_step * job->size};
}

void sprat_clear_window(const sprat_job *job, sprat_view w, int64_t rows) {
    const stretches s = stretches_of(job, w, rows);
    for (int64_t n = 0; n < s.count; n++)
        memset((char *)w.at + n * s.step, 0, s.length * job->size);
}

static inline bool all_finite(const sprat_job *job, sprat_view w, int64_t rows) {
    const stretches s = stretches_of(job, w, rows);
    for (int64_t n = 0; n < s.count; n++)
        if (!job->window->finite((char *)w.at + n * s.step, s.length))
            return false;
    return true;
}

/* A panel writes its own rows and its spills. A mirrored kernel also rewrites a few after each. */
static void clear_panel(const sprat_job *job, const sprat_panel *panel, sprat_view w,
                        int32_t after) {
    sprat_clear_window(job, w, panel->rows + after);
    for (int64_t k = panel->first_outgoing; k < panel[1].first_outgoing; k++) {
        const sprat_spill spill = job->plan->outgoing[k];
        sprat_clear_window(job, sprat_from_row(job, w, spill.first_row - panel->first_row),
                           spill.rows + after);
    }
}

static bool panel_finite(const sprat_job *job, const sprat_panel *panel, sprat_view w) {
    bool finite = all_finite(job, w, panel->rows);
    for (int64_t k = panel->first_outgoing; k < panel[1].first_outgoing; k++) {
        const sprat_spill spill = job->plan->outgoing[k];
        finite &=
            all_finite(job, sprat_from_row(job, w, spill.first_row - panel->first_row), spill.rows);
    }
    return finite;
}

typedef struct operands {
    const sprat_job *job;
    sprat_view x, y; /* from column 0 and from row 0 */
    const int32_t *map;
    void *decoded;
} operands;

static void apply_batch(void *context, const sprat_batch *batch) {
    const operands *o = context;
    sprat_batch mapped;
    if (o->map) {
        mapped = *batch;
        for (int k = 0; k < batch->count; k++)
            mapped.col[k] = o->map[batch->col[k]];
    }
    o->job->window->apply(o->map ? &mapped : batch, o->x, o->y, o->job->vectors, NULL, false);
}

static void add_entries(operands *o, const sprat_strip *s) {
    sprat_strip_entries(s, o->job->plan->scalar, apply_batch, o);
}

static void multiply_row_major(operands *o, const sprat_strip *s, sprat_view x, sprat_view y,
                               bool add) {
    const sprat_job *job = o->job;
    sprat_many_kernel *kernel = job->plan->kernels->encoding[s->encoding]->many;
    if (!kernel) {
        if (!add)
            sprat_clear_window(job, y, s->rows);
        add_entries(o, s);
        return;
    }
    const void *values = sprat_section(s, s->values_at);
    if (s->codec != SPRAT_PLAIN) {
        job->window->decode(s, o->decoded);
        values = o->decoded;
    }
    kernel(s, &(sprat_many){values, x.at, y.at, x.row_step, y.row_step, o->map, s->cols - s->rows,
                            job->vectors, add, job->far_vectors});
}

/* Column-major vectors take turns while the strip is in the cache. */
static void multiply_strip(operands *o, const sprat_strip *s, bool add) {
    const sprat_job *job = o->job;
    const sprat_view x = sprat_from_row(job, o->x, s->first_col);
    const sprat_view y = sprat_from_row(job, o->y, s->first_row);
    if (job->row_major) {
        multiply_row_major(o, s, x, y, add);
        return;
    }
    const sprat_encoding_kernels *kernels = job->plan->kernels->encoding[s->encoding];
    sprat_kernel *kernel = job->far && kernels->far ? kernels->far : kernels->one;
    for (int32_t v = 0; v < job->vectors; v++)
        kernel(s, sprat_vector_of(job, x, v), sprat_vector_of(job, y, v), add);
}

/* Row-major vectors need no stage: a row of x is a cache line already. */
static void use_stage(operands *o, const sprat_panel *panel, const sprat_strip *bins) {
    const sprat_job *job = o->job;
    if (job->row_major) {
        int32_t *map = (int32_t *)((char *)o->decoded + job->decoded_bytes);
        sprat_bins_columns(bins, map);
        o->map = map;
        return;
    }
    o->x.at = job->stage + panel->stage_at * job->size;
    sprat_fetch(job, o->x.at, bins->slots);
}

void sprat_multiply_panel(const sprat_job *job, const sprat_panel *panel, sprat_view w, int32_t t) {
    const sprat_plan *plan = job->plan;
    sprat_strip *const *first = plan->strips + panel->first_strip, *const *end =
                                                                       first + panel->strips;
    const bool all_add = plan->mirrored && panel < plan->panels + plan->row_panels;
    if (all_add || job->skip)
        clear_panel(job, panel, w, all_add ? SPRAT_LANES : 0);
    if (job->skip)
        return;
    operands o = {job, job->x, sprat_from_row(job, w, -panel->first_row), NULL,
                  job->spare + t * job->spare_bytes};
    if (sprat_bins_of(plan, panel))
        use_stage(&o, panel, *first++);
    for (sprat_strip *const *s = first; s < end; s++)
        if (s == first || !sprat_holds_only_zeros(plan, *s))
            multiply_strip(&o, *s, all_add || s > first);
    if (!panel->padded || panel_finite(job, panel, w))
        return;
    clear_panel(job, panel, w, 0); /* fill may have met Inf or NaN: do without it */
    for (sprat_strip *const *s = first; s < end; s++)
        add_entries(&o, *s);
}

static void add_dot(const sprat_job *job, sprat_view w, int64_t first, int64_t count, int64_t dot) {
    job->window->dot(job->dots + dot * job->size, sprat_from_row(job, job->x, first).at, w.at,
                     count, !job->update.conjugate);
}

void sprat_finish_rows(const sprat_job *job, sprat_view w, int64_t first, int64_t count,
                       int64_t dot) {
    if (!job->direct)
        job->window->finish(&job->update, w, first, count);
    if (job->dots) {
        memset(job->dots + dot * job->size, 0, job->size);
        add_dot(job, w, first, count, dot);
    }
}

void sprat_scale_rows(const sprat_job *job, sprat_view w, int64_t first, int64_t count,
                      int64_t dot) {
    const sprat_update scale = {job->update.alpha, sprat_zero(),         w, w,
                                job->vectors,      job->update.conjugate};
    if (job->scales)
        job->window->finish(&scale, w, 0, count);
    if (job->dots)
        add_dot(job, w, first, count, dot);
}

void sprat_add_spread_rows(const sprat_job *job, sprat_view w, int64_t first, int64_t count) {
    const sprat_view z = job->update.z;
    const void *one = sprat_one(job->plan->scalar);
    job->window->finish(&(sprat_update){one, one, z, z, job->vectors, false}, w, first, count);
}
