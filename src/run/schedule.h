/* A schedule says who multiplies by a plan's strips, and when. It is built from the strips, changes
 * none of them, and is freed whole.
 *
 * It groups the strips into panels, and a panel is one thread's work. A panel sums its terms over
 * its output range. Some of those rows are its own: it turns them into rows of z. The rest spill
 * into other panels' rows, and are added there afterwards.
 *
 *     general rows    |=own=|                 output = own
 *     mirrored rows   |=own=|--spills--|      the mirror images lie below
 *     a fragment          |-|                 one row that another panel owns
 *     transposed   |--|=own=|---|             the strips' columns
 *
 * A row of z takes its owner's sum, then the spills of earlier panels, the nearest first, and then
 * those of later ones. Panels do not depend on the number of threads, so neither do the bits. */
#ifndef SPRAT_RUN_SCHEDULE_H
#define SPRAT_RUN_SCHEDULE_H

#include "base/scratch.h"
#include "plan/plan.h"

typedef struct sprat_range {
    int32_t first, end;
} sprat_range;

static inline int32_t sprat_length(sprat_range range) { return range.end - range.first; }

enum { SPRAT_NOT_KEPT = -1 };

typedef struct sprat_panel {
    int64_t first_strip, end_strip;
    sprat_range own, output;
    const sprat_column_map *map; /* or NULL, if its strips read x itself */
    int64_t stage_at;            /* where the map's places start on the stage */
    bool accumulates;            /* all its strips add; otherwise the first one stores */
    bool reads_fill;
    bool in_place; /* it writes its own rows and no others, so z can hold its sums */

    /* Where its sums wait until all threads are done, in rows; or SPRAT_NOT_KEPT, if it takes turns
     * with other panels in its thread's slots. */
    int64_t kept_at;

    int64_t first_outgoing, first_incoming; /* of its spills; the next panel's are the ends */
    int32_t first_source, last_source; /* of the panels that add to its rows, itself included */
    int64_t incoming_rows;
} sprat_panel;

/* Rows of panel `to` that panel `from` adds to. */
typedef struct sprat_spill {
    int32_t from, to;
    sprat_range rows;
} sprat_spill;

/* What one band of x gives to one panel's stage. */
typedef struct sprat_delivery {
    const uint16_t *index;
    int64_t stage_at, before; /* `before`: the counts of all earlier deliveries */
    int32_t first_col, count;
} sprat_delivery;

typedef struct sprat_schedule {
    const sprat_plan *plan;
    bool transposed;
    int32_t x_length, z_length;

    /* The panels' own ranges tile z in order. Those without one come last. */
    int32_t panel_count;
    sprat_panel *panels; /* and one more, for the ends of the spills */
    double *cost_before; /* of each panel, in cycles, and of all */
    bool any_order; /* no panel spills into a later one, so any thread may run any, at any time */
    bool small;     /* one thread can run it without scratch, and will always be enough */

    sprat_spill *outgoing, *incoming; /* by source; by target, in the order of adding */
    int64_t spilled_rows, kept_rows;
    int32_t slot_rows;      /* the longest output range that is not kept */
    int32_t farthest_spill; /* of those, in panels */
    bool needs_slots;       /* even where z could hold sums */

    sprat_delivery *deliveries; /* band by band, and one more for the total */
    int64_t delivery_count, stage_length;
    bool reads_x_itself; /* some strip does, and not through the stage */

    sprat_scratch_pool scratch; /* each block starts with its balancer */
} sprat_schedule;

/* A schedule for products with the plan's matrix or, if the plan is not mirrored, with its
 * transpose. The plan must outlive it. */
sprat_status sprat_schedule_new(sprat_schedule **schedule, const sprat_plan *plan, bool transposed);
void sprat_schedule_free(sprat_schedule *schedule); /* NULL is fine */

/* ---- The steps of making one. Each returns false for want of memory. ---- */

bool sprat_forward_panels(sprat_schedule *schedule);
bool sprat_transposed_panels(sprat_schedule *schedule);
bool sprat_list_spills(sprat_schedule *schedule);
bool sprat_list_deliveries(sprat_schedule *schedule);

static inline bool sprat_allocate_panels(sprat_schedule *s, int32_t count) {
    s->panel_count = count;
    s->panels = sprat_allocate_zeroed(s->plan->host, (size_t)count + 1, sizeof *s->panels);
    s->cost_before = sprat_allocate_zeroed(s->plan->host, (size_t)count + 1, sizeof(double));
    return s->panels && s->cost_before;
}

#endif
