#include "run/shares.h"

#include "base/scalar.h"
#include "run/run.h"
#include <math.h>
#include <time.h>

/* The boundary between panels `low` and `high` that is nearest to this fraction of their cost. */
static int32_t boundary(const sprat_panel *panels, int32_t low, int32_t high, double fraction) {
    if (fraction <= 0 || fraction >= 1)
        return fraction > 0 ? high : low;
    const double start = panels[low].cost_before;
    const double target = start + (panels[high].cost_before - start) * fraction;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (panels[middle].cost_before + panels[middle + 1].cost_before < 2 * target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int32_t sprat_first_fragment(const sprat_plan *plan, int32_t t, int32_t threads) {
    return boundary(plan->panels, plan->row_panels, plan->panel_count, (double)t / threads);
}

static void place_boundaries(sprat_shares *s, const sprat_plan *plan) {
    double before = 0;
    for (int32_t t = 0; t < s->threads; before += s->of[t++].weight)
        s->of[t].first_panel = boundary(plan->panels, 0, plan->row_panels, before / s->threads);
    s->of[s->threads].first_panel = plan->row_panels;
}

/* The first product is cold. After the first few, one in five is timed: both directions in turn. */
bool sprat_shares_begin(sprat_shares *s, const sprat_plan *plan, int32_t threads) {
    if (s->threads != threads) {
        s->threads = threads;
        s->products = 0;
        for (int32_t t = 0; t < threads; t++)
            s->of[t].weight = 1;
        place_boundaries(s, plan);
    }
    const uint32_t done = s->products++;
    return threads > 1 && done && (done < 32 || done % 5 == 0);
}

/* Steps are bounded, so that a thread that was interrupted once loses little. */
void sprat_shares_adjust(sprat_shares *s, const sprat_plan *plan) {
    const double gain = fmax(0.125, 2.0 / (s->products + 1.0));
    double mean = 0, total = 0;
    for (int32_t t = 0; t < s->threads; t++)
        mean += s->of[t].seconds / s->threads;
    for (int32_t t = 0; t < s->threads; t++) {
        const double lead = fmin(fmax(1 - s->of[t].seconds / (mean + 1e-9), -0.25), 0.25);
        total += s->of[t].weight = (float)fmin(fmax(s->of[t].weight * (1 + gain * lead), 0.4), 2.5);
    }
    for (int32_t t = 0; t < s->threads; t++)
        s->of[t].weight *= (float)(s->threads / total);
    place_boundaries(s, plan);
}

double sprat_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Waking a thread takes a microsecond or two; it should get several times that to do. */
int32_t sprat_threads_for(const sprat_plan *plan, int32_t vectors) {
    const double least_cycles = 10000, cycles = plan->panels[plan->panel_count].cost_before;
    const int32_t most = (int32_t)sprat_max(plan->row_panels, plan->panel_count - plan->row_panels);
    return (int32_t)sprat_min(sprat_workers(plan->host, cycles * vectors, least_cycles),
                              sprat_max(most, 1));
}

int32_t sprat_run_thread_of(const sprat_plan *plan, int64_t strip) {
    const int32_t threads = sprat_threads_for(plan, 1);
    const bool fragment = plan->strips[strip]->flags & SPRAT_FRAGMENT;
    int32_t t = threads - 1;
    for (; t > 0; t--) {
        const int32_t n = fragment
                              ? sprat_first_fragment(plan, t, threads)
                              : boundary(plan->panels, 0, plan->row_panels, (double)t / threads);
        if (n < plan->panel_count && plan->panels[n].first_strip <= strip)
            break;
    }
    return t;
}

void sprat_run_describe(const sprat_plan *plan, sprat_info *info) {
    const int64_t scalars = plan->stage_length + plan->panel_count - plan->row_panels +
                            (plan->mirrored ? plan->rows + plan->spilled_rows : 0);
    info->threads = sprat_threads_for(plan, 1);
    info->scratch_bytes = scalars * (int64_t)sprat_scalar_bytes(plan->scalar);
}
