/* A pass over some tiles. The kernels are headers, so that they cost one compilation. */
#include "sweep/kernel/careful.h"
#include "sweep/kernel/diagonals.h"
#include "sweep/kernel/nodes.h"
#include "sweep/kernel/rows.h"
#include "sweep/kernel/slices.h"

/* kept = r * b, and out = kept + added + weight * x, in the vec that starts at row i. */
INLINE void start_rows(sprat_sweep_pass p, real weight, size_t i, unsigned lanes,
                       const bool masked) {
    vec sum = vec_zero();
    if (p.b)
        sum = load_lanes((const scalar *)p.b + i, lanes, masked);
    if (p.b && p.r)
        sum = vec_mul(load_lanes((const scalar *)p.r + i, lanes, masked), sum);
    const vec kept = sum;
    if (p.added)
        sum = vec_add(sum, load_lanes((const scalar *)p.added + i, lanes, masked));
    if (weight != 0)
        sum = vec_add(sum, vec_scaled(load_lanes((const scalar *)p.x + i, lanes, masked), weight));
    if (p.kept)
        store_lanes((scalar *)p.kept + i, kept, lanes, masked);
    store_lanes((scalar *)p.out + i, sum, lanes, masked);
}

INLINE void prefetch_operands(sprat_sweep_pass p, size_t i) {
    if (p.b)
        prefetch_far_vec(p.b, i);
    if (p.b && p.r)
        prefetch_far_vec(p.r, i);
    if (p.added)
        prefetch_far_vec(p.added, i);
    if (p.x != p.out)
        prefetch_far_vec(p.x, i);
    prefetch_far_vec(p.out, i);
}

/* The groups visit their rows in no order that a prefetcher could follow. This plain loop brings
 * them into the cache first, and leaves the kernels one vector to add to. */
KERNEL void start_range(const sprat_sweep_pass *pass, size_t low, size_t count) {
    const sprat_sweep_pass p = *pass;
    const real weight = (real)p.weight;
    size_t i = low;
    for (; i + LANES <= low + count; i += LANES) {
        prefetch_operands(p, i);
        start_rows(p, weight, i, ALL_LANES, false);
    }
    if (count % LANES)
        start_rows(p, weight, i, first_lanes((int64_t)(count % LANES)), true);
}

static void run(const sprat_slot_stream *stream, const sprat_segment *segment, int32_t first,
                int32_t end, const sprat_sweep_pass *pass) {
    static bool (*const kernels[])(cursor *) = {[SPRAT_BY_ROWS] = run_rows,
                                                [SPRAT_BY_SLICES] = run_slices,
                                                [SPRAT_BY_NODES] = run_nodes,
                                                [SPRAT_BY_DIAGONALS] = run_diagonals};
    const size_t skipped = (size_t)(segment->slot + segment->tiles[first].slot);
    cursor at = {.slots = (const char *)stream->slots + skipped * slot_bytes(stream->narrow),
                 .index = segment->index,
                 .x = pass->x,
                 .out = pass->out,
                 .kept = pass->kept,
                 .step = stream->step,
                 .narrow = stream->narrow};
    for (const sprat_sweep_tile *t = segment->tiles + first; t < segment->tiles + end; t++) {
        const int32_t low =
            at.step > 0 ? segment->lead + t->reached : segment->lead + 1 - t[1].reached;
        if (t[1].reached > t->reached)
            start_range(pass, (size_t)low, (size_t)(t[1].reached - t->reached));
        for (at.group = segment->groups + t->group; at.group < segment->groups + t[1].group;)
            if (!kernels[sprat_group_encoding(at.group)](&at))
                finish_carefully(&at);
    }
}

const sprat_sweep_kernels SUFFIXED(sprat_sweep) = {run, &SUFFIXED(sprat_sweep_packing),
                                                   &SUFFIXED(sprat_sweep_factor)};
