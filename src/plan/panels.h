/* A plan as the runners see it: strips, grouped into panels.
 *
 * A panel is the unit of threads. The row panels tile the rows in order; a panel's first strip
 * stores into its window and the others add. In a mirrored plan every strip adds into a private
 * window that reaches past the panel's rows, and what spills there is added to its rows later.
 * After the row panels come the fragments of huge rows, each added to its row in plan order. Since
 * panels do not depend on the number of threads, neither do the bits. */
#ifndef SPRAT_PLAN_PANELS_H
#define SPRAT_PLAN_PANELS_H

#include "base/factors.h"
#include "encoding/kernels.h"
#include "encoding/work.h"
#include "plan/plan.h"

typedef struct sprat_panel {
    int32_t first_row, rows;
    int32_t reach; /* rows in its window */
    int32_t strips;
    int64_t first_strip;
    int64_t first_outgoing, first_incoming; /* of its spills; the next panel's are the ends */
    int64_t stage_at;                       /* where its stage starts, in scalars */
    double cost_before;                     /* of the panels before it */
    bool padded;
} sprat_panel;

/* Rows of panel `to` that panel `from` mirrors entries into. */
typedef struct sprat_spill {
    int32_t from, to, first_row, rows;
} sprat_spill;

/* One band's share of one panel's stage. */
typedef struct sprat_delivery {
    const uint16_t *index;
    int64_t stage_at, before; /* `before`: the counts of all earlier deliveries */
    int32_t first_col, count;
} sprat_delivery;

/* Strips lie back to back in chunks. In a refillable plan each is followed by its slots' sources.
 */
typedef struct sprat_chunk {
    struct sprat_chunk *next;
    size_t used, room;
    _Alignas(64) char bytes[];
} sprat_chunk;

/* Scratch for one product at a time. */
typedef struct sprat_workspace {
    struct sprat_workspace *next;
    _Atomic bool busy;
    bool backwards;
    size_t bytes;
    char *memory;
} sprat_workspace;

enum { SPRAT_RUNNERS_UP = 6 };

struct sprat_plan {
    /* Given to sprat_plan_link. */
    const sprat_host *host;
    int32_t rows, cols;
    sprat_scalar scalar;
    sprat_symmetry symmetry;
    bool refillable, store_f32;
    bool loaded; /* from outside: it may repeat an entry, or only claim its symmetry */
    sprat_chunk *chunks;
    sprat_strip **strips; /* the row panels' in order, then the fragments' */
    int64_t strip_count;

    /* Worked out by it. */
    sprat_isa isa;
    const sprat_kernels *kernels;
    bool mirrored;
    int32_t row_panels, panel_count;
    sprat_panel *panels;                   /* and one more, for the total cost */
    int32_t widest_window, farthest_spill; /* in rows, and in panels */
    sprat_spill *outgoing, *incoming;      /* by source; by target, the nearest source first */
    int64_t spilled_rows;
    int64_t entries, bytes;
    int64_t most_coded_slots, longest_stage, stage_length;
    sprat_delivery *deliveries; /* band by band, and one more for the total */
    int64_t delivery_count;

    _Atomic(sprat_workspace *) workspaces;
    double work[SPRAT_TERM_COUNT]; /* as the packers counted it, for fitting the cost model */
    char summary[256], why[1536];
    char runners_up[SPRAT_RUNNERS_UP][48];
};

/* An empty plan, or NULL. */
sprat_plan *sprat_plan_new(const sprat_host *host, int32_t rows, int32_t cols, sprat_scalar scalar);

/* Works out the panels from the strips' flags. Refuses strips that do not tile the rows or whose
 * windows leave the matrix, so valid strips from anywhere make a plan that is safe to run.
 * It may be called again after the flags have changed. */
sprat_status sprat_plan_link(sprat_plan *plan, sprat_isa isa);

/* Writes plan->summary from the strips. */
void sprat_plan_summarise(sprat_plan *plan);

static inline uint32_t *sprat_sources_of(const sprat_strip *s) {
    return (uint32_t *)((char *)s + s->bytes);
}

/* From a strip to the next in its chunk: whole cache lines, to keep the values aligned. */
static inline size_t sprat_stride(const sprat_strip *s, bool refillable) {
    const size_t sources = refillable && s->encoding != SPRAT_BINS ? s->slots : 0;
    return (s->bytes + sources * sizeof(uint32_t) + 63) / 64 * 64;
}

/* Such a strip keeps the places of stored zeros. Where it would add, it is not multiplied. */
static inline bool sprat_holds_only_zeros(const sprat_plan *plan, const sprat_strip *s) {
    return s->codec == SPRAT_CONSTANT && sprat_is_zero(plan->scalar, sprat_section(s, s->table_at));
}

/* The panel's bins strip, or NULL. */
static inline const sprat_strip *sprat_bins_of(const sprat_plan *plan, const sprat_panel *panel) {
    const sprat_strip *first = plan->strips[panel->first_strip];
    return first->encoding == SPRAT_BINS ? first : NULL;
}

#endif
