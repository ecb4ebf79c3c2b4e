/* Mirroring halves the bytes, but has two prices. Each panel spills into the rows after its own,
 * and those rows must be cleared and added. So a mirrored plan wants few panels; but a panel is
 * one thread's work, so with few it loses the threads that a general plan could use. */
#include "plan/mirroring.h"

#include "base/error.h"
#include "base/traits.h"
#include "plan/packer.h"
#include "plan/partition.h"
#include "plan/survey.h"
#include <math.h>

enum { MOST_CORES = 64 }; /* that the planner provides for */

/* The panels that could still shorten a product: a power of two. A panel's time falls with their
 * number and the join's grows, so it goes with the root of the size: 16 at 300,000 entries. */
static int32_t useful_panels(const sprat_rows *a) {
    const double entries = (double)a->ptr[a->rows];
    const double cores = fmin(entries / sprat_machine()->least_cycles, sqrt(entries / 1150));
    int32_t panels = 1;
    while (panels < MOST_CORES && 2 * panels <= cores)
        panels *= 2;
    return panels;
}

/* No saving is worth leaving most of an ordinary server's 16 cores idle. */
static int32_t fewest_panels(int32_t useful) {
    return useful >= 16 ? 16 : useful > 2 ? useful / 2 : useful;
}

/* With the useful panels halved h times, a machine with 2^i times more cores than panels is 2^i
 * times slower. Over machines of 2, 4, ... 64 cores the geometric mean of that is
 * 2^(h * (h + 1) / 12). Most users' machines are small, so half the exponent counts. */
static double price_of_lost_threads(int halvings) { return exp2(halvings * (halvings + 1) / 24.0); }

/* The rows that `panels` panels would spill into, from a few of them. */
static double spilled_rows(const sprat_rows *a, int32_t distance, int32_t panels) {
    const int samples = (int)sprat_min(panels - 1, 3);
    const int64_t entries = a->ptr[a->rows] / panels;
    int64_t rows = 0;
    for (int n = 0; n < samples; n++) {
        const int64_t panel = (2 * n + 1) * (int64_t)(panels - 1) / (2 * samples);
        const int32_t first = sprat_find_row(a, 0, a->rows, panel * entries);
        const int32_t end = sprat_find_row(a, first, a->rows, (panel + 1) * entries);
        rows += sprat_rows_reached(a, first, end, distance);
    }
    return samples ? (double)rows / samples * (panels - 1) : 0;
}

/* Sets the number of panels, for strips that take `cycles` in all. Returns the whole price. */
static double choose_panels(sprat_strategy *s, double cycles) {
    const sprat_rows *a = s->cuts.a;
    const int32_t distance = s->cuts.mirror_distance;
    const double size = (double)sprat_scalar_bytes(a->scalar);
    const double cycles_per_spilled_row = size * (0.1 + s->model.per_byte), cycles_per_panel = 300;
    double best = INFINITY;
    const int32_t useful = useful_panels(a);
    for (int32_t panels = useful, halvings = 0; panels >= fewest_panels(useful);
         panels /= 2, halvings++) {
        const double lost = price_of_lost_threads(halvings);
        if (cycles * lost >= best)
            break;
        const double spills = cycles_per_spilled_row * spilled_rows(a, distance, panels);
        const double price = (cycles + spills + cycles_per_panel * panels) * lost;
        if (price < best) {
            best = price;
            s->mirror_panels = panels;
        }
    }
    /* A very long matrix gets more, so that a panel's sums stay in the cache. */
    while (a->rows / (2 * (int64_t)s->mirror_panels) >= sprat_max(2 * (int64_t)distance, 8192))
        s->mirror_panels *= 2;
    return best;
}

/* The cycles of a product, from a few short runs of rows; not a number for want of memory. */
static double predict(sprat_strategy *s, int samples) {
    const sprat_rows *a = s->cuts.a;
    const int64_t entries = a->ptr[a->rows];
    sprat_strategy trial = *s;
    trial.cuts.entries = (int32_t)sprat_min(sprat_max(entries / 64, 2048), 8192);
    sprat_packer packer = {.chooser.strategy = &trial};
    sprat_price price = {0, 0};
    int64_t seen = 0;
    for (int n = 0; n < samples && a->rows; n++) {
        const int64_t entry = entries / samples * n + entries / samples / 2;
        const int32_t first = sprat_find_row(a, 0, a->rows - 1, entry);
        const int32_t end = sprat_cut_after(&trial.cuts, first);
        const sprat_price sample = sprat_predict_rows(&packer, first, end);
        price.cycles += sample.cycles;
        price.bytes += sample.bytes;
        seen += a->ptr[end] - a->ptr[first];
    }
    sprat_packer_close(&packer);
    const double scale = (double)(entries + 1) / (double)(seen + 1);
    price = (sprat_price){price.cycles * scale, price.bytes * scale};
    if (s->cuts.mirror_distance != SPRAT_UNMIRRORED) { /* the sums are cleared, and copied to y */
        price.cycles += a->rows;
        price.bytes += (double)sprat_scalar_bytes(a->scalar) * a->rows;
    }
    s->model.per_byte = sprat_cycles_per_byte(price.bytes);
    return packer.status ? NAN : sprat_total_cycles(price, s->model.per_byte);
}

/* The predictions flatter mirroring by a tenth or more. A few samples can be a sixth out, so a
 * close call on a small matrix is made again with more. */
static sprat_status mirroring_pays(bool *pays, sprat_strategy *general, sprat_strategy *mirrored,
                                   sprat_plan *plan) {
    enum { ENOUGH = 12 };
    const int64_t entries = general->cuts.a->ptr[general->cuts.a->rows];
    double whole = 0, halved = 0;
    for (int samples = (int)sprat_min(2 + entries / 200000, 24);; samples = ENOUGH) {
        whole = predict(general, samples);
        halved = predict(mirrored, samples);
        if (isnan(whole) || isnan(halved))
            return sprat_out_of_memory();
        halved = choose_panels(mirrored, halved);
        if (samples >= ENOUGH || halved < 0.78 * whole || halved > whole)
            break;
    }
    sprat_explain(plan,
                  "Mirroring one triangle, in %d panel%s, is predicted at %.2f cycles an entry, "
                  "against %.2f with both stored.\n",
                  mirrored->mirror_panels, mirrored->mirror_panels == 1 ? "" : "s",
                  halved / (double)(entries + 1), whole / (double)(entries + 1));
    *pays = halved < 0.9 * whole;
    return SPRAT_OK;
}

/* A mirrored row must fit a strip. */
static int32_t mirror_distance(const sprat_rows *a) {
    const int32_t distance = sprat_mirror_distance(a, (useful_panels(a) + 1) / 2);
    for (int32_t i = 0; distance >= SPRAT_LONGEST_ROW && i < a->rows; i++)
        if (a->ptr[i + 1] - a->ptr[i] > SPRAT_LONGEST_ROW)
            return SPRAT_LONGEST_ROW - 1;
    return distance;
}

/* A whole number of strips for each panel, none smaller than a general plan's. */
static int32_t entries_per_strip(const sprat_strategy *s) {
    const int64_t panel = s->cuts.a->ptr[s->cuts.a->rows] / s->mirror_panels + 1;
    const int64_t strips =
        sprat_max(panel / s->cuts.entries, sprat_div_up(panel, SPRAT_LONGEST_ROW));
    return (int32_t)sprat_max(panel / strips, s->cuts.entries);
}

static sprat_status refuse_if_forced(const sprat_strategy *s) {
    return s->force.mirror != SPRAT_ALWAYS
               ? SPRAT_OK
               : sprat_fail(SPRAT_ERROR_UNSUPPORTED,
                            "cannot force symmetric: the matrix is not, or its values may change");
}

/* The symmetry that is declared, or else that a few entries have. */
static sprat_symmetry likely_symmetry(const sprat_strategy *s, sprat_symmetry declared) {
    if (declared || s->refillable)
        return declared;
    if (sprat_looks_symmetric(s->cuts.a, SPRAT_SYMMETRIC))
        return SPRAT_SYMMETRIC;
    return sprat_looks_symmetric(s->cuts.a, SPRAT_HERMITIAN) ? SPRAT_HERMITIAN : SPRAT_GENERAL;
}

/* The symmetry that all entries have. A sample of real entries may pass as either kind. */
static sprat_symmetry find_symmetry(const sprat_strategy *s) {
    if (sprat_rows_symmetric(s->host, s->cuts.a))
        return SPRAT_SYMMETRIC;
    return sprat_rows_hermitian(s->host, s->cuts.a) ? SPRAT_HERMITIAN : SPRAT_GENERAL;
}

sprat_status sprat_decide_mirroring(sprat_strategy *s, sprat_plan *plan) {
    const bool empty = !s->cuts.a->ptr[s->cuts.a->rows] && s->force.mirror != SPRAT_ALWAYS;
    if (empty || !likely_symmetry(s, plan->symmetry))
        return refuse_if_forced(s);
    sprat_strategy mirrored = *s;
    mirrored.cuts.mirror_distance = mirror_distance(s->cuts.a);
    mirrored.mirror_panels = 1;
    bool pays = true;
    if (s->force.mirror == SPRAT_ALWAYS)
        choose_panels(&mirrored, (double)s->cuts.a->ptr[s->cuts.a->rows]); /* a cycle an entry */
    else if (mirroring_pays(&pays, s, &mirrored, plan))
        return SPRAT_ERROR_MEMORY;
    if (!pays) {
        sprat_add_rival(plan, "symmetric");
        return SPRAT_OK;
    }
    if (!plan->symmetry)
        plan->symmetry = find_symmetry(s);
    if (!plan->symmetry)
        return refuse_if_forced(s);
    *s = mirrored;
    s->cuts.entries = entries_per_strip(s);
    s->cuts.hermitian = plan->symmetry == SPRAT_HERMITIAN;
    sprat_add_rival(plan, "general");
    sprat_explain(plan, "The matrix is %s: entries within %d of the diagonal are stored once.\n",
                  s->cuts.hermitian ? "Hermitian" : "symmetric", s->cuts.mirror_distance);
    return SPRAT_OK;
}

/* The packers open a panel for each run of rows. One stays open where the middle of its first
 * strip lies in a later share of the cost than the last that did. */
void sprat_group_mirrored(sprat_plan *plan, int32_t panels) {
    double total = 0, before = 0;
    int64_t count = 0, opened = -1;
    for (; count < plan->record_count && !(plan->records[count]->flags & SPRAT_FRAGMENT); count++)
        total += plan->records[count]->cost;
    for (int64_t k = 0; k < count; k++) {
        sprat_strip *s = plan->records[k];
        const int64_t panel = sprat_share_of(before, s->cost, total, panels);
        if (s->flags & SPRAT_OPENS && panel > opened)
            opened = panel;
        else
            s->flags &= ~SPRAT_OPENS;
        before += s->cost;
    }
}
