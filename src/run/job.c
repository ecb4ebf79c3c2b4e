/* The phases of a job: copy x, stage it, multiply, join. */
#include "run/job.h"

#include "encoding/bins.h"

static void copy_share(void *data, int32_t t) {
    const sprat_job *job = data;
    const int64_t cols = job->plan->cols, first = cols * t / job->threads;
    job->window->copy(job->x, job->given_x, job->vectors, first,
                      cols * (t + 1) / job->threads - first, job->update.conjugate);
}

static int64_t first_delivery(const sprat_job *job, int32_t t) {
    const sprat_plan *plan = job->plan;
    int64_t low = 0, high = plan->delivery_count;
    while (t < job->threads && low < high) {
        const int64_t middle = (low + high) / 2;
        if (plan->deliveries[middle].before < plan->stage_length / job->threads * t)
            low = middle + 1;
        else
            high = middle;
    }
    return high;
}

/* Where most lines of x will be read, a band arrives sooner in order than as it is needed. */
static void stage_share(void *data, int32_t t) {
    const sprat_job *job = data;
    const sprat_plan *plan = job->plan;
    const int64_t ahead =
        plan->stage_length > plan->cols / 2 ? (int64_t)1 << sprat_band_bits(plan->cols) : 0;
    const sprat_delivery *first = plan->deliveries + first_delivery(job, t);
    const sprat_delivery *end = plan->deliveries + first_delivery(job, t + 1);
    for (const sprat_delivery *d = first; d < end; d++) {
        const void *band = sprat_from_row(job, job->x, d->first_col).at;
        const int64_t left = (int64_t)plan->cols - d->first_col;
        if (d == first || d->first_col != d[-1].first_col)
            sprat_fetch(job, band, ahead < left ? ahead : left);
        job->window->stage(job->stage + d->stage_at * job->size, band, d->index, d->count,
                           d[1].index);
    }
    job->window->fence();
}

static void run_panels(const sprat_job *job, int32_t t) {
    const sprat_plan *plan = job->plan;
    const int32_t first = job->shares->of[t].first_panel, end = job->shares->of[t + 1].first_panel;
    for (int32_t step = 0; step < end - first; step++) {
        const int32_t n = job->backwards ? end - 1 - step : first + step;
        const sprat_panel *panel = plan->panels + n;
        const sprat_view w =
            job->direct
                ? sprat_from_row(job, job->update.z, panel->first_row)
                : sprat_window_at(job, job->windows + t * job->window_bytes, job->window_rows);
        sprat_multiply_panel(job, panel, w, t);
        sprat_finish_rows(job, w, panel->first_row, panel->rows, n);
    }
}

static sprat_view partial_of(const sprat_job *job, int32_t n) {
    const size_t fragment = (size_t)(n - job->plan->row_panels);
    return sprat_window_at(job, job->partials + fragment * job->vectors * job->size, 1);
}

static void run_fragments(const sprat_job *job, int32_t t) {
    const int32_t first = sprat_first_fragment(job->plan, t, job->threads);
    const int32_t end = sprat_first_fragment(job->plan, t + 1, job->threads);
    for (int32_t step = 0; !job->skip && step < end - first; step++) {
        const int32_t n = job->backwards ? end - 1 - step : first + step;
        sprat_multiply_panel(job, job->plan->panels + n, partial_of(job, n), t);
    }
}

/* Every other product runs backwards, so that it starts with what the last one left in the cache.
 */
static void multiply_share(void *data, int32_t t) {
    const sprat_job *job = data;
    const double start = job->timed ? sprat_seconds() : 0;
    if (job->backwards)
        run_fragments(job, t);
    if (job->plan->mirrored)
        sprat_run_mirrored(job, t);
    else
        run_panels(job, t);
    if (!job->backwards)
        run_fragments(job, t);
    if (job->timed)
        job->shares->of[t].seconds = sprat_seconds() - start;
}

/* z += alpha * partial, for each fragment in plan order. */
static void add_fragments(const sprat_job *job) {
    const sprat_plan *plan = job->plan;
    for (int32_t n = plan->row_panels; n < plan->panel_count; n++) {
        sprat_scale_rows(job, partial_of(job, n), plan->panels[n].first_row, 1, plan->row_panels);
        sprat_add_rows(job, partial_of(job, n), plan->panels[n].first_row, 1);
    }
}

void sprat_run_job(const sprat_job *job) {
    const sprat_plan *plan = job->plan;
    if (job->copies_x)
        sprat_parallel(plan->host, job->threads, copy_share, (void *)job);
    if (plan->delivery_count && !job->row_major && !job->skip)
        sprat_parallel(plan->host, job->threads, stage_share, (void *)job);
    sprat_parallel(plan->host, job->threads, multiply_share, (void *)job);
    if (plan->mirrored && !job->skip)
        sprat_join_mirrored(job);
    if (job->timed)
        sprat_shares_adjust(job->shares, plan);
    if (!job->skip)
        add_fragments(job);
    for (int64_t n = 1; job->dots && n <= plan->row_panels; n++)
        job->window->add(job->dots, job->dots + n * job->size, 1);
}
