#include "plan/strategy.h"

#include "base/error.h"
#include "base/traits.h"
#include "plan/mirroring.h"
#include "plan/survey.h"
#include <math.h>

/* Looking for symmetry costs about as much as 5 products, and mirroring saves a tenth or more. */
enum { FEWEST_TO_MIRROR = 64 };

/* Finding shortcuts costs about as much as 15 products, and they save a tenth. */
enum { FEWEST_FOR_SHORTCUTS = 150 };

/* The kinds that the model prices below the gathers that they replace. None helps where a step's
 * bytes take longer than its gather. */
static uint8_t useful_shortcuts(const sprat_strategy *s, int64_t multiplies) {
    const float *price = s->model.per_term, gather = price[SPRAT_PER_GATHER];
    const double step_bytes = SPRAT_LANES * (2 + (double)sprat_scalar_bytes(s->values.scalar));
    if (sprat_is_complex(s->values.scalar) || s->store_bytes || s->force.index_bytes == 4 ||
        (multiplies && multiplies < FEWEST_FOR_SHORTCUTS) ||
        step_bytes * s->model.per_byte > 1.25 * gather)
        return 0;
    return (price[SPRAT_PER_TIGHT_STEP] < 0.8 * gather ? SPRAT_TIGHT_STEPS : 0) |
           (price[SPRAT_PER_PAIR] < 1.6 * gather ? SPRAT_PAIRS : 0);
}

static void add_recipe(sprat_strategy *s, sprat_recipe recipe) {
    if (recipe.encoding == SPRAT_SLICES)
        recipe.r = s->shortcuts;
    if (!sprat_encoding_of(recipe.encoding)->real_only || !sprat_is_complex(s->values.scalar))
        s->recipes[s->recipe_count++] = recipe;
}

static sprat_shape_choice add_blocks(sprat_strategy *s, sprat_plan *plan, int r, int c,
                                     double most_fill) {
    const sprat_shape_choice shape = sprat_best_block_shape(s->host, s->cuts.a, &s->model, r, c);
    const bool no_block = shape.r == 1 || !s->cuts.a->ptr[s->cuts.a->rows];
    if (shape.fill > most_fill || (no_block && !isinf(most_fill)))
        return shape;
    sprat_explain(plan,
                  "Blocks of %d x %d were a candidate; they would store %.2f values an entry.\n",
                  shape.r, shape.c, shape.fill);
    add_recipe(
        s, (sprat_recipe){.encoding = SPRAT_BLOCKS, .r = (uint8_t)shape.r, .c = (uint8_t)shape.c});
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

/* Smaller strips share out more evenly among many threads, and larger ones have less fill and fewer
 * calls. The square root weighs the two alike: 300,000 entries make 48 strips, 4 million make 128.
 * Their number is rounded up to one that the usual counts of cores divide. */
static int32_t entries_per_strip(const sprat_rows *a) {
    enum { SMALLEST = 4096 };
    const double entries = (double)a->ptr[a->rows];
    const double strips = ceil((entries + 1) / fmin(16 * sqrt(entries + 1), SPRAT_LONGEST_ROW));
    const double even = (double)sprat_round_up((int64_t)strips, strips > 112 ? 64 : 16);
    const double lost_to_whole_slices =
        fmin(SPRAT_LANES * entries / (a->rows + 1), entries / even / 8);
    return (int32_t)fmin(fmax(entries / even + lost_to_whole_slices, SMALLEST), SPRAT_LONGEST_ROW);
}

/* Staging moves some 18 bytes an entry in streams; a miss costs a line, and is hard to overlap.
 * But staging too must fetch each line of x that holds a wanted element, once. */
static void decide_staging(sprat_strategy *s, sprat_plan *plan) {
    const sprat_rows *a = s->cuts.a;
    const double line = 64, entries = (double)a->ptr[a->rows] + 1;
    const double x_bytes = (double)a->cols * (double)sprat_scalar_bytes(a->scalar);
    const double misses = sprat_x_miss_rate(a);
    const double lines_read = x_bytes / line * -expm1(-entries * line / (x_bytes + line));
    const double misses_saved = misses - lines_read / entries;
    const double saved = misses_saved * line * sprat_cycles_per_byte(2 * lines_read * line);
    s->staged = saved > 1.5 + 18 * s->model.per_byte;
    if (misses_saved < 0.1)
        return;
    sprat_explain(plan, "%.0f%% of the reads of x would miss in L2%s.\n", 100 * misses,
                  s->staged ? ", so x is first copied into bins" : "");
    sprat_add_rival(plan, s->staged ? "slices" : "bins");
}

static void leave_untuned(sprat_strategy *s, sprat_plan *plan, int64_t multiplies) {
    const sprat_rows *a = s->cuts.a;
    const bool long_rows = a->ptr[a->rows] >= SPRAT_LANES * (int64_t)a->rows;
    s->values.codecs = 0;
    add_recipe(s, sprat_recipe_for(SPRAT_ROWS, long_rows ? SPRAT_ROWS_VECTOR : SPRAT_ROWS_PLAIN));
    sprat_explain(plan, "Tuning would not pay in %d products.\n", (int)multiplies);
}

static sprat_status tune(sprat_strategy *s, sprat_plan *plan, int64_t multiplies) {
    sprat_status status = SPRAT_OK;
    s->shortcuts = useful_shortcuts(s, multiplies);
    if (s->force.recipe.encoding == SPRAT_ANY)
        add_all(s, plan);
    else
        status = add_forced(s, plan);
    if (status || s->store_bytes) /* a store has room for neither a stage nor mirror images */
        return status;
    s->staged = s->force.stage == SPRAT_ALWAYS;
    if (s->force.stage == SPRAT_IF_IT_PAYS && s->force.mirror != SPRAT_ALWAYS)
        decide_staging(s, plan);
    const bool few = multiplies && multiplies < FEWEST_TO_MIRROR;
    if (s->staged || s->force.mirror == SPRAT_NEVER || (few && s->force.mirror != SPRAT_ALWAYS))
        return SPRAT_OK;
    return sprat_decide_mirroring(s, plan);
}

sprat_status sprat_decide(sprat_strategy *s, sprat_plan *plan, const sprat_rows *a,
                          const sprat_request *request) {
    *s = (sprat_strategy){
        .host = plan->host,
        .values = {.scalar = a->scalar, .rounds = plan->store_f32},
        .refillable = request->refillable,
        .store_bytes = request->store_bytes,
        .cuts = {.a = a, .mirror_distance = SPRAT_UNMIRRORED, .entries = entries_per_strip(a)}};
    sprat_cpu cpu;
    sprat_status status = sprat_cpu_detect(&cpu);
    if (!status)
        status = sprat_parse_technique(&s->force, request->force);
    if (status)
        return status;
    const double size = (double)sprat_scalar_bytes(a->scalar);
    const double footprint =
        (size + 1) * (double)a->ptr[a->rows] + size * ((double)a->rows + a->cols);
    s->model = sprat_model_for(cpu.isa, a->scalar);
    s->model.per_byte = sprat_cycles_per_byte(footprint);
    s->values.codecs = s->refillable || s->force.plain_values ? 0 : SPRAT_ANY_CODEC;
    if (request->force && *request->force) {
        sprat_explain(plan, "Forced: %.100s.\n", request->force);
    } else if (!sprat_tuning_pays(request)) {
        leave_untuned(s, plan, request->multiplies);
        return SPRAT_OK;
    }
    return tune(s, plan, request->multiplies);
}
