#include "plan/strategy.h"

#include "base/error.h"
#include "plan/packer.h"
#include "plan/survey.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* Tuning costs about as much as 15 products and halves each; looking for symmetry costs 5 more. */
enum { FEWEST_TO_TUNE = 16, FEWEST_TO_MIRROR = 64 };

void sprat_explain(sprat_plan *plan, const char *format, ...) {
    const size_t used = strlen(plan->why);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(plan->why + used, sizeof plan->why - used, format, arguments);
    va_end(arguments);
}

void sprat_add_runner_up(sprat_plan *plan, const char *technique) {
    for (int n = 0; n < SPRAT_RUNNERS_UP; n++)
        if (!plan->runners_up[n][0]) {
            snprintf(plan->runners_up[n], sizeof plan->runners_up[n], "%s", technique);
            return;
        }
}

static void add_recipe(sprat_strategy *s, sprat_recipe recipe) {
    if (!sprat_encoding_of(recipe.encoding)->real_only || !sprat_is_complex(s->values.scalar))
        s->recipes[s->recipe_count++] = recipe;
}

static sprat_shape_choice add_blocks(sprat_strategy *s, sprat_plan *plan, int r, int c,
                                     double most_fill) {
    const sprat_shape_choice shape = sprat_best_block_shape(s->cuts.a, &s->model, r, c);
    sprat_explain(plan,
                  "Dense speed over fill ratio favours %d x %d blocks, with a fill of %.2f.\n",
                  shape.r, shape.c, shape.fill);
    if (shape.fill <= most_fill && (shape.r > 1 || isinf(most_fill)))
        add_recipe(s, (sprat_recipe){
                          .encoding = SPRAT_BLOCKS, .r = (uint8_t)shape.r, .c = (uint8_t)shape.c});
    return shape;
}

static void add_all(sprat_strategy *s, sprat_plan *plan) {
    static const uint8_t candidates[][2] = {{SPRAT_SLICES, SPRAT_SLICES_IN_ORDER},
                                            {SPRAT_SLICES, SPRAT_SLICES_SORTED},
                                            {SPRAT_DIAGONALS, SPRAT_DIAGONALS_VARYING},
                                            {SPRAT_DIAGONALS, SPRAT_DIAGONALS_UNIFORM},
                                            {SPRAT_NODES, 0},
                                            {SPRAT_RUNS, 0},
                                            {SPRAT_ROWS, SPRAT_ROWS_VECTOR},
                                            {SPRAT_SCAN, SPRAT_SCAN_BRANCHLESS}};
    _Static_assert(sizeof candidates / sizeof *candidates < SPRAT_MOST_RECIPES, "and blocks");
    for (size_t n = 0; n < sizeof candidates / sizeof *candidates; n++)
        add_recipe(s, sprat_recipe_for(candidates[n][0], candidates[n][1]));
    if (!sprat_is_complex(s->values.scalar))
        add_blocks(s, plan, 0, 0, 1.3);
}

static sprat_status add_forced(sprat_strategy *s, sprat_plan *plan) {
    sprat_recipe recipe = s->force.recipe;
    const sprat_encoding *e = sprat_encoding_of(recipe.encoding);
    if (e->real_only && sprat_is_complex(s->values.scalar))
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED, "%s has no complex kernels", e->name);
    if (s->force.mirror == SPRAT_ALWAYS && !e->mirrored_codecs)
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED,
                          "%s has no symmetric form; runs, slices and diagonals do", e->name);
    if (recipe.encoding == SPRAT_BLOCKS) {
        s->cuts.block_rows = add_blocks(s, plan, recipe.r, recipe.c, INFINITY).r;
    } else if (recipe.variant != SPRAT_ANY) {
        add_recipe(s, recipe);
    } else {
        const bool two = recipe.encoding == SPRAT_SLICES || recipe.encoding == SPRAT_DIAGONALS;
        for (recipe.variant = 0; recipe.variant <= two; recipe.variant++)
            add_recipe(s, recipe);
    }
    return SPRAT_OK;
}

/* A power of two, for even shares. Each panel clears and sums a window, so small matrices get few,
 * and none is made much shorter than the distance for the sake of the cache. */
int32_t sprat_mirror_panels(const sprat_rows *a, int32_t distance) {
    const int64_t entries = a->ptr[a->rows];
    int64_t panels = entries > 16384 ? 2 : 1;
    while ((panels < 64 && entries / (2 * panels) >= 100000) ||
           a->rows / (2 * panels) >= sprat_max(2 * (int64_t)distance, 8192))
        panels *= 2;
    return (int32_t)panels;
}

static int32_t entries_per_strip(const sprat_rows *a, bool mirrored) {
    const int64_t entries = sprat_max(a->ptr[a->rows] / 32, mirrored ? 8192 : 4096);
    return (int32_t)sprat_min(entries, SPRAT_LONGEST_ROW);
}

/* Cycles per entry, from a few short runs of rows. */
static sprat_status predict(sprat_strategy *s, int samples, double *cycles) {
    const sprat_rows *a = s->cuts.a;
    const int64_t entries = a->ptr[a->rows];
    sprat_strategy trial = *s;
    sprat_packer packer = {.chooser.strategy = &trial};
    sprat_price total = {0, 0};
    int64_t seen = 0;
    trial.cuts.entries = (int32_t)sprat_min(sprat_max(entries / 64, 2048), 8192);
    for (int n = 0; n < samples; n++) {
        const int64_t entry = entries / samples * n + entries / samples / 2;
        const int32_t first = sprat_find_row(a, 0, a->rows - 1, entry);
        const int32_t end = sprat_cut_after(&trial.cuts, first);
        const sprat_price price = sprat_predict_rows(&packer, first, end);
        total.cycles += price.cycles;
        total.bytes += price.bytes;
        seen += a->ptr[end] - a->ptr[first];
    }
    sprat_packer_close(&packer);
    total = (sprat_price){total.cycles / (double)(seen + 1), total.bytes / (double)(seen + 1)};
    if (s->cuts.mirror_distance != SPRAT_UNMIRRORED) {
        const int32_t distance = s->cuts.mirror_distance;
        const double window_rows = a->rows + (double)sprat_mirror_panels(a, distance) *
                                                 (double)sprat_min(distance, a->rows) / 2;
        total.cycles += window_rows / (double)(entries + 1);
        total.bytes += (double)sprat_scalar_bytes(a->scalar) * window_rows / (double)(entries + 1);
    }
    s->model.per_byte = sprat_cycles_per_byte(&s->model, total.bytes * (double)entries);
    *cycles = sprat_total_cycles(total, s->model.per_byte);
    return packer.status ? sprat_out_of_memory() : SPRAT_OK;
}

/* A few samples can be a sixth out, so a close call on a small matrix is made again with more. */
static sprat_status predict_both(sprat_strategy *s, double *whole, sprat_strategy *mirrored,
                                 double *halved) {
    enum { ENOUGH = 12 };
    const sprat_rows *a = s->cuts.a;
    for (int samples = (int)sprat_min(2 + a->ptr[a->rows] / 200000, 24);; samples = ENOUGH) {
        if (predict(s, samples, whole) || predict(mirrored, samples, halved))
            return SPRAT_ERROR_MEMORY;
        if (samples >= ENOUGH || *halved < 0.78 * *whole || *halved > *whole)
            return SPRAT_OK;
    }
}

/* A mirrored row must fit a strip. */
static int32_t mirror_distance(const sprat_rows *a) {
    const int32_t distance = sprat_mirror_distance(a, sprat_mirror_panels(a, a->rows));
    for (int32_t i = 0; distance >= SPRAT_LONGEST_ROW && i < a->rows; i++)
        if (a->ptr[i + 1] - a->ptr[i] > SPRAT_LONGEST_ROW)
            return SPRAT_LONGEST_ROW - 1;
    return distance;
}

static sprat_status decide_mirroring(sprat_strategy *s, sprat_plan *plan) {
    const sprat_rows *a = s->cuts.a;
    const bool declared = plan->symmetry == SPRAT_SYMMETRIC, must = s->force.mirror == SPRAT_ALWAYS;
    bool possible = declared || (!s->refillable && sprat_looks_symmetric(a));
    sprat_strategy mirrored = *s;
    if (possible && (a->rows || must))
        mirrored.cuts.mirror_distance = mirror_distance(a);
    if (possible && !must && a->rows) {
        double whole = 0, halved = 0;
        if (predict_both(s, &whole, &mirrored, &halved))
            return SPRAT_ERROR_MEMORY;
        sprat_explain(plan,
                      "Mirroring one triangle is predicted at %.2f cycles an entry, against "
                      "%.2f with both stored.\n",
                      halved, whole);
        if (!(halved < 0.9 * whole)) { /* the predictions flatter mirroring by a tenth or more */
            sprat_add_runner_up(plan, "symmetric");
            return SPRAT_OK;
        }
    }
    possible = possible && (declared || sprat_rows_symmetric(s->host, a));
    if (possible) {
        *s = mirrored;
        s->cuts.entries = entries_per_strip(a, true);
        plan->symmetry = SPRAT_SYMMETRIC;
        sprat_add_runner_up(plan, "general");
        sprat_explain(plan,
                      "The matrix is symmetric: entries within %d of the diagonal are stored "
                      "once.\n",
                      s->cuts.mirror_distance);
    }
    return possible || !must
               ? SPRAT_OK
               : sprat_fail(SPRAT_ERROR_UNSUPPORTED,
                            "cannot force symmetric: the matrix is not, or its values may change");
}

/* Staging moves some 18 bytes an entry in streams; a miss costs a line, and is hard to overlap. */
static void decide_staging(sprat_strategy *s, sprat_plan *plan) {
    const double misses = sprat_x_miss_rate(s->cuts.a, &s->model);
    const double x_bytes = (double)s->cuts.a->cols * (double)sprat_scalar_bytes(s->values.scalar);
    const double lost = misses * 64 * sprat_cycles_per_byte(&s->model, 2 * x_bytes);
    s->staged = lost > 1.5 + 18 * s->model.per_byte;
    if (misses < 0.1)
        return;
    sprat_explain(plan, "%.0f%% of the reads of x would miss in L2%s.\n", 100 * misses,
                  s->staged ? ", so x is first copied into bins" : "");
    sprat_add_runner_up(plan, s->staged ? "slices" : "bins");
}

sprat_status sprat_decide(sprat_strategy *s, sprat_plan *plan, const sprat_rows *a,
                          const sprat_request *request) {
    sprat_cpu cpu;
    *s = (sprat_strategy){
        .host = plan->host, .refillable = request->refillable, .store_bytes = request->store_bytes};
    sprat_status status = sprat_cpu_detect(&cpu);
    if (status || (status = sprat_parse_force(&s->force, request->force)))
        return status;
    const int64_t multiplies = request->multiplies ? request->multiplies : INT64_MAX;
    const bool untuned = multiplies < FEWEST_TO_TUNE && !(request->force && *request->force);
    const double size = (double)sprat_scalar_bytes(a->scalar);
    const double footprint =
        (size + 1) * (double)a->ptr[a->rows] + size * ((double)a->rows + a->cols);
    s->model = sprat_model_for(cpu, a->scalar);
    s->model.per_byte = sprat_cycles_per_byte(&s->model, footprint);
    s->values.scalar = a->scalar;
    s->values.rounds = plan->store_f32;
    s->values.codecs = s->refillable || s->force.plain_values || untuned ? 0 : SPRAT_ANY_CODEC;
    s->cuts = (sprat_cuts){
        .a = a, .mirror_distance = SPRAT_UNMIRRORED, .entries = entries_per_strip(a, false)};
    s->staged = s->force.stage == SPRAT_ALWAYS;
    if (untuned) {
        const bool long_rows = a->ptr[a->rows] >= 8 * (int64_t)a->rows;
        add_recipe(s,
                   sprat_recipe_for(SPRAT_ROWS, long_rows ? SPRAT_ROWS_VECTOR : SPRAT_ROWS_PLAIN));
        sprat_explain(plan, "Tuning would not pay in %d products.\n", (int)multiplies);
        return SPRAT_OK;
    }
    if (request->force && *request->force)
        sprat_explain(plan, "Forced: %.100s.\n", request->force);
    if (s->force.recipe.encoding == SPRAT_ANY)
        add_all(s, plan);
    else if ((status = add_forced(s, plan)))
        return status;
    if (s->store_bytes)
        return SPRAT_OK; /* it has room for neither a stage nor mirror images */
    if (s->force.stage == SPRAT_IF_IT_PAYS && s->force.mirror != SPRAT_ALWAYS)
        decide_staging(s, plan);
    const bool may_mirror = s->force.mirror == SPRAT_ALWAYS ||
                            (s->force.mirror != SPRAT_NEVER && multiplies >= FEWEST_TO_MIRROR);
    return may_mirror && !s->staged ? decide_mirroring(s, plan) : SPRAT_OK;
}
