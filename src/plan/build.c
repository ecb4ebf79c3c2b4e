/* Building a plan: decide, cut, pack on all threads, link. */
#include "base/error.h"
#include "plan/store.h"
#include "plan/strategy.h"
#include "plan/survey.h"

typedef struct team {
    const sprat_strategy *strategy;
    sprat_packer *packers;
    int32_t count;
} team;

/* The first run of rows of worker t, who will most likely also multiply by them. */
static int32_t first_cut(const team *all, int32_t t) {
    const sprat_cuts *cuts = &all->strategy->cuts;
    const sprat_rows *a = cuts->a;
    const double target = ((double)a->ptr[a->rows] + a->rows) * t / all->count;
    int32_t low = 0, high = cuts->count;
    while (t < all->count && low < high) {
        const int32_t middle = (low + high) / 2, row = cuts->first_row[middle];
        if ((double)a->ptr[row] + row < target)
            low = middle + 1;
        else
            high = middle;
    }
    return t < all->count ? low - low % SPRAT_RANKING_BATCH : cuts->count;
}

static void pack_share(void *data, int32_t t) {
    const team *all = data;
    const sprat_cuts *cuts = &all->strategy->cuts;
    sprat_packer *k = all->packers + t;
    const int32_t first = first_cut(all, t), end = first_cut(all, t + 1);
    k->chooser.strategy = all->strategy;
    k->entries_left = cuts->a->ptr[cuts->first_row[end]] - cuts->a->ptr[cuts->first_row[first]];
    for (int32_t n = first; n < end; n++) {
        if (n % SPRAT_RANKING_BATCH == 0)
            k->ranking.entries = 0;
        if (all->strategy->store_bytes)
            sprat_pack_for_store(k, cuts->first_row[n], cuts->first_row[n + 1]);
        else
            sprat_pack_rows(k, cuts->first_row[n], cuts->first_row[n + 1]);
    }
    const int64_t fragments = cuts->fragment_count;
    for (int64_t n = fragments * t / all->count; n < fragments * (t + 1) / all->count; n++)
        sprat_pack_fragment(k, cuts->fragments[n]);
    sprat_packer_close(k);
}

/* Hands the chunks to the plan, in the workers' order. */
static sprat_status gather_chunks(sprat_plan *plan, const team *all) {
    sprat_status status = SPRAT_OK;
    sprat_chunk **tail = &plan->chunks;
    for (int32_t t = 0; t < all->count; t++) {
        const sprat_packer *k = all->packers + t;
        *tail = k->first;
        tail = k->last ? &k->last->next : tail;
        plan->strip_count += k->strips;
        for (int term = 0; term < SPRAT_TERM_COUNT; term++)
            plan->work[term] += k->work[term];
        status = status ? status : k->status;
    }
    return status == SPRAT_ERROR_UNSUPPORTED
               ? sprat_fail(status, "the forced technique cannot hold this matrix: its values or "
                                    "its columns are too various, or its values may change")
           : status ? sprat_out_of_memory()
                    : SPRAT_OK;
}

static void list_strips(sprat_plan *plan) {
    int64_t count = 0;
    for (unsigned kind = 0; kind <= SPRAT_FRAGMENT; kind += SPRAT_FRAGMENT)
        for (sprat_chunk *chunk = plan->chunks; chunk; chunk = chunk->next)
            for (size_t at = 0; at < chunk->used;) {
                sprat_strip *s = (sprat_strip *)(chunk->bytes + at);
                if ((s->flags & SPRAT_FRAGMENT) == kind)
                    plan->strips[count++] = s;
                at += sprat_stride(s, plan->refillable);
            }
}

/* Merges the runs of rows of a mirrored plan into so many panels of about equal cost. */
static void merge_panels(sprat_plan *plan, int32_t panels) {
    double total = 0, before = 0;
    int64_t count = 0;
    for (; count < plan->strip_count && !(plan->strips[count]->flags & SPRAT_FRAGMENT); count++)
        total += plan->strips[count]->cost;
    for (int64_t k = 0, opened = -1; k < count; before += plan->strips[k++]->cost) {
        sprat_strip *s = plan->strips[k];
        const int64_t panel = (int64_t)((before + s->cost / 2) / total * panels);
        if (s->flags & SPRAT_OPENS && panel > opened)
            opened = panel;
        else
            s->flags &= ~SPRAT_OPENS;
    }
}

/* More panels share out more evenly among threads, but spill more: rows to clear and to add, and
 * windows that span them. Halving the panels about halves both. */
static sprat_status link_mirrored(sprat_plan *plan, const sprat_strategy *s) {
    const double cycles_per_spilled_row = 4, cycles_per_panel = 1000;
    const int32_t fewest = sprat_mirror_panels(s->cuts.a, s->cuts.mirror_distance);
    for (int32_t panels = (int32_t)sprat_max(fewest, 32);;) {
        merge_panels(plan, panels);
        const sprat_status status = sprat_plan_link(plan, s->model.cpu.isa);
        if (status)
            return status;
        const int32_t tried = panels;
        double share =
            (cycles_per_spilled_row * (double)plan->spilled_rows + cycles_per_panel * panels) /
            plan->panels[plan->panel_count].cost_before;
        for (; panels > fewest &&
               (share * panels > 1 || (int64_t)panels * plan->widest_window > plan->entries / 2);
             share /= 2)
            panels /= 2;
        if (panels == tried)
            return SPRAT_OK;
    }
}

static void explain_ranking(sprat_plan *plan, const team *all) {
    const sprat_strategy *s = all->strategy;
    int64_t cycles[SPRAT_MOST_RECIPES] = {0};
    if (s->recipe_count < 2 || !plan->entries)
        return;
    for (int n = 0; n < s->recipe_count; n++)
        for (int32_t t = 0; t < all->count; t++)
            cycles[n] += all->packers[t].cycles[n];
    const double chosen = plan->panels[plan->panel_count].cost_before;
    sprat_explain(plan, "Predicted cycles an entry: %.2f with the best encoding for each strip",
                  chosen / (double)plan->entries);
    for (int shown = 0; shown < 4; shown++) {
        int best = 0;
        for (int n = 1; n < s->recipe_count; n++)
            best = cycles[n] < cycles[best] ? n : best;
        if ((double)cycles[best] > 3 * chosen || plan->stage_length)
            break;
        char name[sizeof plan->runners_up[0]];
        sprat_name_technique(name, sizeof name, s->recipes[best], plan->mirrored);
        sprat_explain(plan, ", %.2f with %s alone", (double)cycles[best] / (double)plan->entries,
                      name);
        sprat_add_runner_up(plan, name);
        cycles[best] = INT64_MAX;
    }
    sprat_explain(plan, ".\n");
}

static sprat_status pack(sprat_plan *plan, const sprat_strategy *s) {
    const sprat_rows *a = s->cuts.a;
    team all = {s, NULL, sprat_workers(plan->host, (double)a->ptr[a->rows] + a->rows, 16384)};
    all.packers = sprat_allocate_zeroed(plan->host, all.count, sizeof *all.packers);
    if (!all.packers)
        return sprat_out_of_memory();
    sprat_parallel(plan->host, all.count, pack_share, &all);
    sprat_status status = gather_chunks(plan, &all);
    if (!status && !(plan->strips = sprat_allocate(plan->host, plan->strip_count, sizeof(void *))))
        status = sprat_out_of_memory();
    if (!status) {
        list_strips(plan);
        status = s->cuts.mirror_distance == SPRAT_UNMIRRORED
                     ? sprat_plan_link(plan, s->model.cpu.isa)
                     : link_mirrored(plan, s);
    }
    if (!status)
        explain_ranking(plan, &all);
    sprat_release(plan->host, all.packers);
    return status;
}

sprat_status sprat_plan_build(sprat_plan **out, const sprat_host *host, const sprat_rows *a,
                              const sprat_request *request) {
    *out = NULL;
    sprat_plan *plan = sprat_plan_new(host, a->rows, a->cols, a->scalar);
    if (!plan)
        return sprat_out_of_memory();
    plan->symmetry = request->symmetry;
    plan->refillable = request->refillable;
    plan->store_f32 = request->store_f32 && a->scalar == SPRAT_F64;
    sprat_strategy strategy;
    sprat_status status = sprat_decide(&strategy, plan, a, request);
    if (!status && request->store_bytes)
        status = sprat_cut_for_store(&strategy, plan);
    else if (!status && !sprat_cut(host, &strategy.cuts))
        status = sprat_out_of_memory();
    if (!status)
        status = pack(plan, &strategy);
    sprat_release(host, strategy.cuts.first_row);
    sprat_release(host, strategy.cuts.fragments);
    if (status)
        sprat_plan_free(plan);
    else
        *out = plan;
    return status;
}
