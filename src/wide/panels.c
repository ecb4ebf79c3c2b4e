/* A thread's work on one slab: sum panels, and write the sums into Z. */
#include "base/loop.h"
#include "base/scalar.h"
#include "base/system.h"
#include "wide/job.h"

/* z = alpha * sums + beta * y, for at most SPRAT_WIDE_PANEL_ROWS adjacent rows. */
static void write_rows(const sprat_wide_job *job, const char *sums, int64_t row, int64_t count,
                       char *own) {
    const sprat_wide_kernels *kernels = job->plan->kernels;
    const sprat_product *p = job->product;
    const int64_t at = sprat_slab_offset(job, row, p->ldz), vectors = job->slab.vectors;
    sprat_stretches s = {.to = (char *)p->z + at,
                         .from = sums,
                         .to_step = p->ldz * job->size,
                         .from_step = job->step,
                         .count = count,
                         .length = vectors};
    if (!job->by_rows && !job->scales && !job->streams) {
        s.to_ahead = 2 * SPRAT_LINE_BYTES;
        kernels->transpose(&s);
        return;
    }
    if (!job->by_rows) {
        sprat_stretches turn = s;
        turn.to = own + job->sums_bytes;
        turn.to_step = sprat_round_up(count * job->size, SPRAT_LINE_BYTES) | SPRAT_LINE_BYTES;
        kernels->transpose(&turn);
        s = (sprat_stretches){s.to, turn.to, s.to_step, turn.to_step, vectors, count, 0, 0};
    }
    if (s.to_step == s.length * job->size && s.from_step == s.to_step) {
        s.length *= s.count;
        s.count = 1;
    }
    if (job->scales)
        kernels->scale(&s, job->alpha, job->beta, job->adds_y ? (const char *)p->y + at : NULL);
    else
        kernels->copy(&s, job->streams ? SPRAT_STREAMED_COPY : SPRAT_PLAIN_COPY);
}

/* The same for places [first, end) of the sheets' rows. */
static void write_sheet_rows(const sprat_wide_job *job, const char *sums, int64_t first,
                             int64_t end, char *own) {
    const int32_t *row = job->plan->sheet_row;
    for (int64_t i = first, count = 0; i < end; i += count) {
        const int64_t most = sprat_min(end - i, SPRAT_WIDE_PANEL_ROWS);
        for (count = 1; count < most && row[i + count] - row[i] == count;)
            count++;
        write_rows(job, sums + (i - first) * job->step, row[i], count, own);
    }
}

/* Where the sums of a panel go. */
typedef struct target {
    uintptr_t z;
    int64_t step;
    sprat_put put;
} target;

/* The form for single rows that do not repeat. */
static sprat_pass_form single_form(target to, const sprat_ahead *ahead, bool far) {
    if (far)
        return SPRAT_FAR_FORM;
    return ahead || to.put != SPRAT_STORE_SUMS ? SPRAT_GENERAL_FORM : SPRAT_PLAIN_FORM;
}

static sprat_pass_kernel *kernel_for(const sprat_slab *slab, sprat_pass_form form,
                                     int64_t registers, bool is_last) {
    if (is_last && slab->halved && slab->halved->kernel[form][registers - 1])
        return slab->halved->kernel[form][registers - 1];
    return slab->passes->kernel[form][registers - 1];
}

/* Runs the pass, which has its groups, columns and values, on each of the slab's tiles. */
static void multiply_tiles(const sprat_wide_job *job, sprat_pass *pass, sprat_tiling tiling,
                           sprat_pass_form form, target to) {
    const sprat_slab *slab = &job->slab;
    const uintptr_t x = slab->x - job->plan->loan.base * slab->x_step;
    pass->x_step = slab->x_step;
    pass->z_step = to.step;
    pass->put = to.put;
    pass->conjugate = job->conjugate;
    const int64_t size = slab->passes->register_bytes;
    for (int64_t n = 0, at = 0; n < tiling.tiles; n++) {
        const int64_t registers = tiling.registers + (n < tiling.longer);
        const bool is_last = n == tiling.tiles - 1;
        const int64_t x_last = is_last ? slab->x_last : at + (registers - 1) * size;
        const int64_t z_last = is_last ? slab->z_last : at + (registers - 1) * size;
        pass->x = x + (registers > 1 ? at : x_last);
        pass->z = to.z + (registers > 1 ? at : z_last);
        pass->x_last = x_last - at;
        pass->z_last = z_last - at;
        kernel_for(slab, form, registers, is_last)(pass);
        at += registers * size;
    }
}

static void multiply_bundle(const sprat_wide_job *job, const sprat_bundle *bundle, target to,
                            sprat_ahead *ahead, bool far) {
    const sprat_wide *plan = job->plan;
    sprat_pass pass = {.group = plan->group + bundle->first_group,
                       .end = plan->group + bundle->first_group + bundle->groups,
                       .col = plan->col + bundle->first_col,
                       .value = plan->value + bundle->first_value * job->size,
                       .ahead = ahead,
                       .has_fill = bundle->has_fill};
    sprat_pass_form form = SPRAT_GENERAL_FORM + bundle->height - 1;
    if (bundle->height == 1)
        form = bundle->has_repeats ? SPRAT_STENCIL_FORM : single_form(to, ahead, far);
    multiply_tiles(job, &pass, job->slab.tiling[bundle->height - 1], form, to);
}

/* A far kernel reads on in the columns, so it cannot take the last of the caller's. */
static void multiply_borrowed_rows(const sprat_wide_job *job, const sprat_wide_panel *panel,
                                   target to) {
    const sprat_csr *loan = &job->plan->loan;
    const int32_t *ptr = (const int32_t *)loan->row_ptr + panel->first_row;
    sprat_group group[SPRAT_WIDE_PANEL_ROWS];
    for (int32_t i = 0; i < panel->rows; i++)
        group[i] =
            (sprat_group){.row = panel->first_row + i, .length = (uint16_t)(ptr[i + 1] - ptr[i])};
    sprat_pass pass = {.group = group,
                       .end = group + panel->rows,
                       .col = (const int32_t *)loan->col_ind + (ptr[0] - loan->base),
                       .value = (const char *)loan->values + (ptr[0] - loan->base) * job->size};
    const bool far = job->prefetches && ptr[panel->rows] < job->plan->entries - SPRAT_FAR_COLUMNS;
    multiply_tiles(job, &pass, job->slab.tiling[0], single_form(to, NULL, far), to);
}

static char *partial_of(const sprat_wide_job *job, const sprat_sheet *sheet, int64_t slice) {
    return job->partials + (sheet->first_partial + slice * sheet->rows) * job->step;
}

/* While it multiplies one band, it prefetches the next. */
static void multiply_slice(const sprat_wide_job *job, const sprat_wide_panel *panel, char *own) {
    const sprat_sheet *sheet = job->plan->sheet + panel->sheet;
    const sprat_bundle *bundle = job->plan->bundle + panel->first_bundle;
    char *sums = sheet->slices > 1 ? partial_of(job, sheet, panel->slice) : own;
    const target to = {(uintptr_t)sums, job->step, SPRAT_ADD_SUMS};
    const int64_t first_band = sprat_share_start(sheet->bands, panel->slice, sheet->slices);
    memset(sums, 0, sheet->rows * job->step);
    for (int32_t n = 0; n < panel->bundles; n++) {
        const int64_t next_col = (first_band + n + 1) * sheet->band_cols;
        sprat_ahead next_band = {.row = job->plan->fresh,
                                 .x = job->slab.x + next_col * job->slab.x_step,
                                 .bytes = job->slab.fetched_bytes,
                                 .stride =
                                     ((int64_t)sheet->band_cols << 16) /
                                     sprat_max(bundle[n].groups * job->slab.tiling[0].tiles, 1)};
        const bool fetches = job->fetches_bands && sheet->reuses_bands;
        multiply_bundle(job, bundle + n, to, fetches ? &next_band : NULL,
                        job->prefetches && !sheet->reuses_bands);
    }
    if (sheet->slices == 1)
        write_sheet_rows(job, sums, sheet->first_row, sheet->first_row + sheet->rows, own);
}

/* Meanwhile it prefetches the next panel's fresh rows, evenly over its own rows and tiles. */
static void multiply_whole_rows(const sprat_wide_job *job, const sprat_wide_panel *panel,
                                target to) {
    const sprat_wide *plan = job->plan;
    if (plan->borrows) {
        multiply_borrowed_rows(job, panel, to);
        return;
    }
    const sprat_bundle *bundle = plan->bundle + panel->first_bundle, *end = bundle + panel->bundles;
    if (!job->prefetches) {
        for (; bundle < end; bundle++)
            multiply_bundle(job, bundle, to, NULL, false);
        return;
    }
    const int64_t fresh = job->step >= 32 ? panel[1].fresh : 0;
    sprat_ahead ahead = {plan->fresh + panel[1].first_fresh, job->slab.x, job->slab.fetched_bytes,
                         0, 0};
    for (; bundle < end; bundle++) {
        const int64_t tiles = job->slab.tiling[bundle->height - 1].tiles;
        ahead.stride = (fresh * bundle->height << 16) / (panel->rows * tiles);
        multiply_bundle(job, bundle, to, &ahead, panel->scattered);
    }
}

/* Multiplies into scratch as many panels as are adjacent and fit, writes them together, and returns
 * the next. Columns of Z want long stretches. */
static const sprat_wide_panel *multiply_buffered(const sprat_wide_job *job,
                                                 const sprat_wide_panel *panel,
                                                 const sprat_wide_panel *end, char *own) {
    const int64_t first = panel->first_row, most = job->by_rows ? 0 : SPRAT_WIDE_PANEL_ROWS;
    const target to = {(uintptr_t)own - first * job->step, job->step, SPRAT_STORE_SUMS};
    int64_t rows = 0;
    do {
        multiply_whole_rows(job, panel, to);
        rows += panel->rows;
        panel++;
    } while (panel < end && panel->first_row == first + rows && rows + panel->rows <= most);
    write_rows(job, own, first, rows, own);
    return panel;
}

static void multiply_bite(const sprat_wide_job *job, int64_t bite, char *own) {
    const sprat_wide *plan = job->plan;
    const sprat_product *p = job->product;
    const int64_t bites = (int64_t)job->threads * job->bites;
    const sprat_wide_panel *panel = plan->panel + sprat_first_wide_panel(plan, bite, bites);
    const sprat_wide_panel *end = plan->panel + sprat_first_wide_panel(plan, bite + 1, bites);
    const target z = {(uintptr_t)p->z + sprat_slab_offset(job, 0, p->ldz), p->ldz * job->size,
                      job->streams ? SPRAT_STREAM_SUMS : SPRAT_STORE_SUMS};
    while (panel < end) {
        if (panel->sheet >= 0)
            multiply_slice(job, panel++, own);
        else if (job->direct)
            multiply_whole_rows(job, panel++, z);
        else
            panel = multiply_buffered(job, panel, end, own);
    }
}

void sprat_multiply_bites(void *data, int32_t t) {
    enum { HELPED = 8 };
    const sprat_wide_job *job = data;
    char *own = job->own + t * job->own_bytes;
    const int32_t shares = job->bites > 1 ? (int32_t)sprat_min(job->threads, HELPED) : 0;
    if (!shares)
        multiply_bite(job, t, own);
    for (int32_t n = 0; n < shares; n++) {
        const int64_t share = (t + n) % job->threads;
        for (int32_t i = 0; (i = atomic_fetch_add(&job->taken[share].taken, 1)) < job->bites;)
            multiply_bite(job, share * job->bites + i, own);
    }
    job->plan->kernels->fence();
}

void sprat_join_slices(void *data, int32_t t) {
    const sprat_wide_job *job = data;
    const sprat_wide *plan = job->plan;
    const sprat_sheet *last = plan->sheet + plan->sheets - 1;
    const int64_t begin = sprat_share_start(last->first_row + last->rows, t, job->threads);
    const int64_t stop = sprat_share_start(last->first_row + last->rows, t + 1, job->threads);
    const int64_t at_once = (8 << 10) / job->step + 1;
    for (const sprat_sheet *sheet = plan->sheet; sheet <= last; sheet++) {
        const int64_t end = sheet->slices > 1 ? sprat_min(sheet->first_row + sheet->rows, stop) : 0;
        for (int64_t i = sprat_max(sheet->first_row, begin); i < end; i += at_once) {
            const int64_t count = sprat_min(end - i, at_once);
            const int64_t at = (i - sheet->first_row) * job->step;
            char *sums = partial_of(job, sheet, 0) + at;
            for (int32_t slice = 1; slice < sheet->slices; slice++)
                plan->kernels->add(sums, partial_of(job, sheet, slice) + at, count * job->step);
            write_sheet_rows(job, sums, i, i + count, job->own + t * job->own_bytes);
        }
    }
    plan->kernels->fence();
}
