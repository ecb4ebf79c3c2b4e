/* A schedule's life. */
#include "run/schedule.h"

#include "base/error.h"
#include "base/traits.h"
#include <stdatomic.h>

/* A thread's slots serve only sums that spill into later panels, and are small because such spills
 * are near. All other sums that spill are kept. */
static void place_sums(sprat_schedule *s, int32_t n) {
    sprat_panel *panel = s->panels + n;
    const sprat_spill *first = s->outgoing + panel->first_outgoing;
    const sprat_spill *end = s->outgoing + panel[1].first_outgoing;
    const bool spills = first < end;
    panel->in_place = !spills && !s->plan->mirrored;
    if (spills && (s->transposed || first->to < n)) {
        panel->kept_at = s->kept_rows;
        s->kept_rows += sprat_round_up(sprat_length(panel->output), SPRAT_LANES);
        return;
    }
    panel->kept_at = SPRAT_NOT_KEPT;
    s->slot_rows = (int32_t)sprat_max(s->slot_rows, sprat_length(panel->output));
    s->needs_slots |= !panel->in_place;
    if (spills)
        s->farthest_spill = (int32_t)sprat_max(s->farthest_spill, end[-1].to - n);
}

static bool has_maps(const sprat_schedule *s) {
    return s->plan->record_count > s->plan->strip_count;
}

static bool fill(sprat_schedule *s) {
    const bool has_panels = s->transposed ? sprat_transposed_panels(s) : sprat_forward_panels(s);
    if (!has_panels || !sprat_list_spills(s) || !sprat_list_deliveries(s))
        return false;
    for (int32_t n = 0; n < s->panel_count; n++)
        place_sums(s, n);
    s->any_order = !s->transposed && !s->farthest_spill;
    s->small = !s->transposed && !s->needs_slots && !s->kept_rows && !has_maps(s) &&
               s->cost_before[s->panel_count] < 2 * sprat_machine()->least_cycles;
    return true;
}

sprat_status sprat_schedule_new(sprat_schedule **schedule, const sprat_plan *plan,
                                bool transposed) {
    sprat_schedule *s = sprat_allocate_zeroed(plan->host, 1, sizeof *s);
    if (!s)
        return sprat_out_of_memory();
    s->plan = plan;
    s->transposed = s->reads_x_itself = transposed;
    s->x_length = transposed ? plan->rows : plan->cols;
    s->z_length = transposed ? plan->cols : plan->rows;
    if (!fill(s)) {
        sprat_schedule_free(s);
        return sprat_out_of_memory();
    }
    *schedule = s;
    return SPRAT_OK;
}

void sprat_schedule_free(sprat_schedule *s) {
    if (!s)
        return;
    const sprat_host *host = s->plan->host;
    sprat_free_scratch(host, &s->scratch);
    sprat_release(host, s->panels);
    sprat_release(host, s->cost_before);
    sprat_release(host, s->outgoing);
    sprat_release(host, s->deliveries);
    sprat_release(host, s);
}
