/* Which rows of later panels each panel's mirror images reach. */
#include "plan/spills.h"

#include "encoding/encoding.h"

enum { CHUNK = SPRAT_IMAGE_CHUNK, FARTHEST_INDEX = 1 << 16 };

static int32_t end_of(const sprat_panel *panel) { return panel->first_row + panel->rows; }

/* Each stretch of chunks makes a spill, and each panel that cuts one makes another. */
static int64_t most_spills(const sprat_plan *plan) {
    int64_t count = 0;
    for (int32_t n = 0; n < plan->row_panels; n++) {
        const sprat_panel *panel = plan->panels + n;
        count += (panel->reach - panel->rows) / CHUNK / 2 + 1;
        for (int32_t m = n + 1;
             m < plan->row_panels && plan->panels[m].first_row - panel->first_row < panel->reach;
             m++)
            count++;
    }
    return count;
}

static void mark_chunks(uint8_t *reached, const sprat_plan *plan, const sprat_panel *panel) {
    memset(reached, 0, (size_t)panel->reach / CHUNK + 1);
    for (int32_t k = 0; k < panel->strips; k++) {
        const sprat_strip *s = plan->strips[panel->first_strip + k];
        const sprat_encoding *e = sprat_encoding_of(s->encoding);
        const size_t offset = (size_t)(s->first_row - panel->first_row), end = offset + s->cols;
        if (!(s->flags & SPRAT_MIRRORED) || end <= (size_t)panel->rows)
            continue;
        if (e->mark_images)
            e->mark_images(reached, s, offset);
        else
            memset(reached + offset / CHUNK, 1, (end - 1) / CHUNK - offset / CHUNK + 1);
    }
}

static void list_outgoing(sprat_plan *plan, int32_t n, const uint8_t *reached) {
    sprat_panel *panel = plan->panels + n;
    int64_t count = panel->first_outgoing;
    for (int64_t row = panel->rows, to = n, end = 0; row < panel->reach; row = end) {
        while (end_of(plan->panels + to) <= panel->first_row + row)
            to++;
        const int64_t limit = sprat_min(panel->reach, end_of(plan->panels + to) - panel->first_row);
        int64_t chunk = row / CHUNK;
        while (chunk * CHUNK < limit && reached[chunk] == reached[row / CHUNK])
            chunk++;
        end = sprat_min(chunk * CHUNK, limit);
        if (!reached[row / CHUNK])
            continue;
        plan->outgoing[count++] =
            (sprat_spill){n, (int32_t)to, panel->first_row + (int32_t)row, (int32_t)(end - row)};
        plan->spilled_rows += end - row;
        plan->farthest_spill = (int32_t)sprat_max(plan->farthest_spill, to - n);
    }
    panel[1].first_outgoing = count;
}

/* A counting sort, which turns the order of the sources round. */
static void list_incoming(sprat_plan *plan, int64_t count) {
    for (int64_t k = 0; k < count; k++)
        plan->panels[plan->outgoing[k].to].first_incoming++;
    for (int32_t n = 0; n < plan->row_panels; n++)
        plan->panels[n + 1].first_incoming += plan->panels[n].first_incoming;
    for (int64_t k = 0; k < count; k++)
        plan->incoming[--plan->panels[plan->outgoing[k].to].first_incoming] = plan->outgoing[k];
}

bool sprat_find_spills(sprat_plan *plan) {
    const int64_t most = most_spills(plan);
    uint8_t *reached =
        sprat_allocate(plan->host, ((size_t)plan->widest_window + FARTHEST_INDEX) / CHUNK + 2, 1);
    plan->outgoing = sprat_allocate(plan->host, 2 * most, sizeof *plan->outgoing);
    if (reached && plan->outgoing) {
        plan->incoming = plan->outgoing + most;
        for (int32_t n = 0; n < plan->row_panels; n++) {
            mark_chunks(reached, plan, plan->panels + n);
            list_outgoing(plan, n, reached);
        }
        list_incoming(plan, plan->panels[plan->row_panels].first_outgoing);
    }
    sprat_release(plan->host, reached);
    return reached && plan->outgoing;
}
