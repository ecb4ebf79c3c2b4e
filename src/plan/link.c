/* From a list of strips to panels. */
#include "base/error.h"
#include "encoding/encoding.h"
#include "plan/spills.h"

#include <stdatomic.h>

sprat_plan *sprat_plan_new(const sprat_host *host, int32_t rows, int32_t cols,
                           sprat_scalar scalar) {
    sprat_plan *plan = sprat_allocate_zeroed(host, 1, sizeof *plan);
    if (plan) {
        plan->host = host;
        plan->rows = rows;
        plan->cols = cols;
        plan->scalar = scalar;
    }
    return plan;
}

static void unlink_panels(sprat_plan *plan) {
    sprat_release(plan->host, plan->panels);
    sprat_release(plan->host, plan->outgoing);
    sprat_release(plan->host, plan->deliveries);
    memset((char *)plan + offsetof(sprat_plan, isa), 0,
           offsetof(sprat_plan, workspaces) - offsetof(sprat_plan, isa));
}

void sprat_plan_free(sprat_plan *plan) {
    if (!plan)
        return;
    const sprat_host *host = plan->host;
    for (sprat_chunk *chunk = plan->chunks, *next = NULL; chunk; chunk = next) {
        next = chunk->next;
        sprat_release(host, chunk);
    }
    for (sprat_workspace *w = atomic_load(&plan->workspaces), *next = NULL; w; w = next) {
        next = w->next;
        sprat_release(host, w->memory);
        sprat_release(host, w);
    }
    sprat_release(host, plan->strips);
    unlink_panels(plan);
    sprat_release(host, plan);
}

static bool may_join(const sprat_plan *plan, const sprat_panel *panel, const sprat_strip *s) {
    const sprat_strip *first = plan->strips[panel->first_strip], *bins = sprat_bins_of(plan, panel);
    const bool staged = bins && s != bins, fragment = first->flags & SPRAT_FRAGMENT;
    const bool adds = (plan->mirrored && !fragment) || s != first;
    const int64_t row_end = (int64_t)s->first_row + s->rows,
                  col_end = (int64_t)s->first_col + s->cols;
    if (row_end > plan->rows || col_end > (staged ? (int64_t)bins->slots : plan->cols) ||
        s->first_row < panel->first_row || !(s->flags & SPRAT_FRAGMENT) == fragment)
        return false;
    if (staged ? s->encoding != SPRAT_SLICES || s->first_col : s->encoding == SPRAT_BINS && adds)
        return false;
    if ((adds && sprat_encoding_of(s->encoding)->never_adds) ||
        (s->flags & SPRAT_MIRRORED && (fragment || plan->rows != plan->cols)))
        return false;
    if (fragment)
        return s == first && s->rows == 1 && !bins;
    return plan->mirrored || (s->first_row == first->first_row && s->rows == first->rows);
}

static void join(sprat_plan *plan, sprat_panel *panel, const sprat_strip *s) {
    const int32_t offset = s->first_row - panel->first_row;
    panel->strips++;
    panel->rows = (int32_t)sprat_max(panel->rows, offset + s->rows);
    panel->reach =
        (int32_t)sprat_max(panel->reach, offset + (s->flags & SPRAT_MIRRORED ? s->cols : s->rows));
    panel->padded |= (s->flags & SPRAT_PADDED) != 0;
    panel[1].cost_before += s->cost >= 1 && s->cost < 1e12F ? s->cost : 1;
    plan->entries += s->entries;
    plan->bytes += s->bytes;
    if (s->encoding == SPRAT_BINS) {
        plan->stage_length += s->slots;
        plan->delivery_count += s->groups;
        plan->longest_stage = sprat_max(plan->longest_stage, s->slots);
    } else if (s->codec != SPRAT_PLAIN) {
        plan->most_coded_slots = sprat_max(plan->most_coded_slots, s->slots);
    }
}

static bool form_panels(sprat_plan *plan) {
    int32_t next_row = 0;
    int64_t k = 0;
    for (int32_t n = 0; n < plan->panel_count; n++) {
        sprat_panel *panel = plan->panels + n;
        const sprat_strip *first = plan->strips[k];
        panel->first_row = first->first_row;
        panel->first_strip = k;
        panel->stage_at = plan->stage_length;
        panel[1].cost_before = panel->cost_before;
        do {
            if (!may_join(plan, panel, plan->strips[k]))
                return false;
            join(plan, panel, plan->strips[k++]);
        } while (k < plan->strip_count && !(plan->strips[k]->flags & SPRAT_OPENS));
        if (first->encoding == SPRAT_BINS && panel->strips == 1)
            return false;
        if (first->flags & SPRAT_FRAGMENT)
            continue;
        if (panel->first_row != next_row || plan->row_panels++ != n)
            return false;
        next_row += panel->rows;
        plan->widest_window = (int32_t)sprat_max(plan->widest_window, panel->reach);
    }
    return next_row == plan->rows;
}

/* A counting sort of all panels' bands by column. */
static bool schedule_deliveries(sprat_plan *plan) {
    enum { BUCKET_BITS = 12 };
    const size_t buckets = (size_t)(plan->cols >> BUCKET_BITS) + 2;
    int64_t *next = sprat_allocate_zeroed(plan->host, buckets, sizeof *next);
    sprat_delivery *list = plan->deliveries =
        sprat_allocate_zeroed(plan->host, plan->delivery_count + 1, sizeof *list);
    for (int pass = 0; next && list && pass < 2; pass++) {
        for (int32_t n = 0; n < plan->row_panels; n++) {
            const sprat_strip *bins = sprat_bins_of(plan, plan->panels + n);
            for (uint32_t g = 0, at = 0; bins && g < bins->groups; g++) {
                const sprat_band band = ((const sprat_band *)sprat_shape(bins))[g];
                const int64_t place = next[(band.first_col >> BUCKET_BITS) + !pass]++;
                if (pass)
                    list[place] = (sprat_delivery){
                        (const uint16_t *)sprat_section(bins, bins->index_at) + at,
                        plan->panels[n].stage_at + at, 0, band.first_col, (int32_t)band.count};
                at += band.count;
            }
        }
        for (size_t b = 1; !pass && b < buckets; b++)
            next[b] += next[b - 1];
        for (int64_t n = 0; pass && n < plan->delivery_count; n++)
            list[n + 1].before = list[n].before + list[n].count;
    }
    sprat_release(plan->host, next);
    return next && list;
}

sprat_status sprat_plan_link(sprat_plan *plan, sprat_isa isa) {
    unlink_panels(plan);
    plan->isa = isa;
    plan->kernels = sprat_kernels_for(isa, plan->scalar);
    for (int64_t k = 0; k < plan->strip_count; k++) {
        plan->panel_count += !k || plan->strips[k]->flags & SPRAT_OPENS;
        plan->mirrored |= (plan->strips[k]->flags & SPRAT_MIRRORED) != 0;
    }
    plan->panels = sprat_allocate_zeroed(plan->host, plan->panel_count + 1, sizeof *plan->panels);
    if (!plan->panels)
        return sprat_out_of_memory();
    if (!form_panels(plan))
        return sprat_fail(SPRAT_ERROR_INPUT, "the strips do not fit together into the matrix");
    if ((plan->mirrored && !sprat_find_spills(plan)) ||
        (plan->delivery_count && !schedule_deliveries(plan)))
        return sprat_out_of_memory();
    sprat_plan_summarise(plan);
    return SPRAT_OK;
}
