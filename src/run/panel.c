/* One panel's sums. The quick kernels may multiply fill by x, so where a sum is not finite, the
 * panel runs again on the kernels that mask fill. */
#include "run/job.h"

typedef struct operands {
    const sprat_job *job;
    const sprat_plan *plan;
    const sprat_panel *panel;
    sprat_view x, sums;
    void *decoded;
    void *map_room; /* for a column map's columns, or in a transposed product its sums */
} operands;

/* ---- The rows that a panel writes: its own, and its spills ---- */

/* Some rows of the sums, as `count` stretches of `length` adjacent scalars, `step` bytes apart. */
typedef struct stretches {
    char *first;
    int64_t count, length;
    size_t step;
} stretches;

static stretches stretches_of(const operands *o, int64_t first_row, int64_t rows) {
    const sprat_job *job = o->job;
    char *first = sprat_from_row(job, o->sums, first_row).at;
    if (!job->row_major)
        return (stretches){first, job->vectors, rows, o->sums.vector_step * job->size};
    if (o->sums.row_step == job->vectors)
        return (stretches){first, 1, rows * job->vectors, 0};
    return (stretches){first, rows, job->vectors, o->sums.row_step * job->size};
}

static void clear_rows(const operands *o, int64_t first_row, int64_t rows) {
    const stretches s = stretches_of(o, first_row, rows);
    for (int64_t n = 0; rows && n < s.count; n++)
        memset(s.first + n * s.step, 0, s.length * o->job->size);
}

/* A mirrored kernel also rewrites a few scalars after each range that it adds to. */
static void clear_panel(const operands *o) {
    const sprat_panel *panel = o->panel;
    const int64_t after = o->plan->mirrored && panel->accumulates ? SPRAT_LANES : 0;
    clear_rows(o, panel->own.first, sprat_length(panel->own) + after);
    for (int64_t k = panel->first_outgoing; k < panel[1].first_outgoing; k++) {
        const sprat_range rows = o->job->schedule->outgoing[k].rows;
        clear_rows(o, rows.first, sprat_length(rows) + after);
    }
}

static bool rows_finite(const operands *o, sprat_range rows) {
    const stretches s = stretches_of(o, rows.first, sprat_length(rows));
    for (int64_t n = 0; s.length && n < s.count; n++)
        if (!o->job->dense->finite(s.first + n * s.step, s.length))
            return false;
    return true;
}

static bool panel_finite(const operands *o) {
    const sprat_panel *panel = o->panel;
    bool finite = rows_finite(o, panel->own);
    for (int64_t k = panel->first_outgoing; finite && k < panel[1].first_outgoing; k++)
        finite = rows_finite(o, o->job->schedule->outgoing[k].rows);
    return finite;
}

/* ---- One strip ---- */

static bool stores(const sprat_panel *panel, int64_t k) {
    return k == panel->first_strip && !panel->accumulates;
}

static bool is_skipped(const sprat_plan *plan, const sprat_panel *panel, int64_t k) {
    return !stores(panel, k) && sprat_holds_only_zeros(plan, plan->strips[k]);
}

static void apply_batch(void *context, sprat_batch *batch) {
    const operands *o = context;
    o->job->dense->apply(batch, o->x, o->sums, o->job->vectors, o->job->schedule->transposed);
}

/* For row-major vectors, where there is no better kernel. It reads no fill. */
static void add_entry_by_entry(operands *o, int64_t k) {
    sprat_plan_entries(o->plan, k, o->map_room, apply_batch, o);
}

static void multiply_row_major(operands *o, int64_t k) {
    const sprat_job *job = o->job;
    const sprat_strip *s = o->plan->strips[k];
    sprat_many_kernel *kernel = o->plan->kernels->encoding[s->encoding]->many;
    if (!kernel) {
        if (stores(o->panel, k))
            clear_rows(o, s->first_row, s->rows);
        add_entry_by_entry(o, k);
        return;
    }
    const bool coded = s->codec != SPRAT_PLAIN;
    if (coded)
        job->dense->decode(s, o->decoded);
    kernel(s, &(sprat_many){.values = coded ? o->decoded : sprat_section(s, s->values_at),
                            .x = sprat_from_row(job, o->x, s->first_col).at,
                            .y = sprat_from_row(job, o->sums, s->first_row).at,
                            .ldx = o->x.row_step,
                            .ldy = o->sums.row_step,
                            .map = o->panel->map ? o->map_room : NULL,
                            .lead = s->cols - s->rows,
                            .vectors = job->vectors,
                            .add = !stores(o->panel, k),
                            .beyond_cache = job->large_vectors});
}

/* The vectors take turns while the strip is in the cache. */
static void multiply_column_major(const operands *o, int64_t k) {
    const sprat_job *job = o->job;
    const sprat_strip *s = o->plan->strips[k];
    const sprat_view x = sprat_from_row(job, o->x, s->first_col);
    const sprat_view y = sprat_from_row(job, o->sums, s->first_row);
    const sprat_encoding_kernels *kernels = o->plan->kernels->encoding[s->encoding];
    sprat_kernel *kernel =
        kernels->copies[job->fetching] ? kernels->copies[job->fetching] : kernels->one;
    for (int32_t v = 0; v < job->vectors; v++)
        kernel(s, sprat_vector_of(job, x, v), sprat_vector_of(job, y, v), !stores(o->panel, k));
}

/* Returns whether an entry met Inf or NaN in x. */
static bool add_masking(const operands *o, int64_t k) {
    const sprat_job *job = o->job;
    const sprat_strip *s = o->plan->strips[k];
    const sprat_view x = sprat_from_row(job, o->x, s->first_col);
    const sprat_view y = sprat_from_row(job, o->sums, s->first_row);
    bool met = false;
    for (int32_t v = 0; v < job->vectors; v++)
        met |= o->plan->kernels->masking->forward(s, sprat_vector_of(job, x, v),
                                                  sprat_vector_of(job, y, v));
    return met;
}

/* For one vector. A strip with a column map adds to the map's places, and those to the sums. */
static void add_transposed(const operands *o, int64_t k) {
    const sprat_job *job = o->job;
    const sprat_strip *s = o->plan->strips[k];
    const sprat_column_map *map = o->plan->maps[k];
    const void *x = sprat_from_row(job, o->x, s->first_row).at;
    if (!map) {
        o->plan->kernels->masking->transposed(s, x, sprat_from_row(job, o->sums, s->first_col).at);
        return;
    }
    char *places = memset(o->map_room, 0, map->header.slots * job->size);
    o->plan->kernels->masking->transposed(s, x, places);
    const sprat_band *bands = sprat_map_bands(map);
    size_t place = 0;
    for (uint32_t b = 0; b < map->header.groups; b++) {
        job->dense->unstage(sprat_from_row(job, o->sums, bands[b].first_col).at,
                            places + place * job->size, sprat_map_index(map) + place,
                            bands[b].count);
        place += bands[b].count;
    }
}

/* ---- All of a panel's strips ---- */

static void run_quick(operands *o) {
    if (o->panel->accumulates)
        clear_panel(o);
    for (int64_t k = o->panel->first_strip; k < o->panel->end_strip; k++) {
        if (is_skipped(o->plan, o->panel, k))
            continue;
        if (o->job->row_major)
            multiply_row_major(o, k);
        else
            multiply_column_major(o, k);
    }
}

/* Returns true only if an entry met Inf or NaN in x. The quick kernels would then have failed. */
static bool run_without_fill(operands *o) {
    bool met = false;
    clear_panel(o);
    for (int64_t k = o->panel->first_strip; k < o->panel->end_strip; k++) {
        if (is_skipped(o->plan, o->panel, k))
            continue;
        if (o->job->row_major)
            add_entry_by_entry(o, k);
        else if (o->job->schedule->transposed)
            add_transposed(o, k);
        else
            met |= add_masking(o, k);
    }
    return met;
}

/* Row-major vectors need no stage: a row of x is a cache line already. */
static void follow_map(operands *o) {
    const sprat_job *job = o->job;
    if (job->row_major) {
        sprat_map_columns(o->panel->map, o->map_room);
    } else {
        o->x = (sprat_view){job->stage + o->panel->stage_at * job->size, 1, 0, false};
        sprat_fetch(job, o->x.at, o->panel->map->header.slots);
    }
}

void sprat_multiply_panel(const sprat_job *job, const sprat_panel *panel, sprat_view sums,
                          int32_t t, bool *masks) {
    char *spare = job->spare + t * job->spare_bytes;
    operands o = {job, job->schedule->plan, panel, job->x, sums, spare, spare + job->decoded_bytes};
    if (job->schedule->transposed) {
        run_without_fill(&o);
        return;
    }
    if (panel->map)
        follow_map(&o);
    if (panel->reads_fill && *masks && run_without_fill(&o))
        return;
    run_quick(&o);
    if (panel->reads_fill)
        *masks = !panel_finite(&o) && run_without_fill(&o);
}
