/* Telling what a plan holds. */
#include "plan/force.h"
#include "plan/panels.h"

#include <stdio.h>

static bool is_staged(const sprat_plan *plan, int64_t k) {
    return plan->strips[k]->encoding == SPRAT_BINS ||
           (k && plan->strips[k - 1]->encoding == SPRAT_BINS);
}

/* Of the header, only what a description shows. */
static sprat_strip kind_of(const sprat_plan *plan, int64_t k) {
    const sprat_strip *s = plan->strips[k];
    const int encoding = is_staged(plan, k)              ? SPRAT_BINS
                         : s->encoding == SPRAT_BORROWED ? SPRAT_ROWS
                                                         : s->encoding;
    const bool sorted = encoding == SPRAT_SLICES && s->variant != SPRAT_SLICES_IN_ORDER;
    return (sprat_strip){.encoding = (uint8_t)encoding,
                         .variant = encoding == SPRAT_BINS ? 0
                                    : sorted               ? SPRAT_SLICES_SORTED
                                                           : s->variant,
                         .codec = sprat_is_uniform(s->encoding, s->variant)
                                      ? SPRAT_CONSTANT
                                      : (uint8_t)sprat_min(s->codec, SPRAT_SMALL_TABLE),
                         .flags = s->flags & SPRAT_MIRRORED,
                         .index_bytes = s->encoding == SPRAT_DIAGONALS || s->encoding == SPRAT_RUNS
                                            ? 0
                                            : s->index_bytes,
                         .r = s->r,
                         .c = s->c,
                         .ahead = s->ahead,
                         .x_ahead = s->x_ahead};
}

static void describe_kind(const sprat_strip *kind, sprat_strip_info *info) {
    static const char *const codecs[] = {"plain", "float", "constant", "table"};
    const sprat_recipe recipe = {kind->encoding, kind->variant, kind->r,
                                 kind->c,        kind->ahead,   kind->x_ahead};
    info->index_bits = 8 * kind->index_bytes;
    info->encoding = sprat_encoding_of(kind->encoding)->name;
    info->values = codecs[kind->codec];
    sprat_name_technique(info->technique, sizeof info->technique, recipe, kind->flags);
}

void sprat_plan_describe_strip(const sprat_plan *plan, int64_t strip, sprat_strip_info *info) {
    const sprat_strip *s = plan->strips[strip], kind = kind_of(plan, strip);
    const bool holds_values = s->encoding != SPRAT_BINS && s->encoding != SPRAT_BORROWED;
    describe_kind(&kind, info);
    info->first_row = s->first_row;
    info->rows = s->rows;
    info->entries = s->entries;
    info->slots = s->encoding == SPRAT_BINS ? 0 : s->slots;
    info->bytes = s->bytes;
    info->value_bytes = holds_values ? s->bytes - s->table_at : 0;
}

enum { MOST_KINDS = 32, KINDS_SHOWN = 3 };

typedef struct tally {
    int count;
    sprat_strip kind[MOST_KINDS];
    int64_t entries[MOST_KINDS];
} tally;

static bool is_skipped(const sprat_plan *plan, int64_t k) {
    return k && !(plan->strips[k]->flags & SPRAT_OPENS) && !is_staged(plan, k) &&
           sprat_holds_only_zeros(plan, plan->strips[k]);
}

static void count_strip(tally *t, sprat_strip kind, int64_t entries) {
    int n = 0;
    while (n < t->count && memcmp(&t->kind[n], &kind, offsetof(sprat_strip, first_row)) != 0)
        n++;
    if (n == MOST_KINDS)
        return;
    t->count += n == t->count;
    t->kind[n] = kind;
    t->entries[n] += entries;
}

void sprat_plan_summarise(sprat_plan *plan) {
    tally t = {0};
    int64_t zeros = 0;
    for (int64_t k = 0; k < plan->strip_count; k++)
        if (is_skipped(plan, k))
            zeros += plan->strips[k]->entries;
        else
            count_strip(&t, kind_of(plan, k), plan->strips[k]->entries);
    snprintf(plan->summary, sizeof plan->summary, "no entries");
    size_t used = 0;
    for (int shown = 0; shown < KINDS_SHOWN && used < sizeof plan->summary; shown++) {
        int most = 0;
        for (int n = 1; n < t.count; n++)
            most = t.entries[n] > t.entries[most] ? n : most;
        if (t.entries[most] <= plan->entries / 200)
            break;
        sprat_strip_info info;
        char index[24] = "";
        describe_kind(&t.kind[most], &info);
        if (info.index_bits)
            snprintf(index, sizeof index, "%d-bit indices, ", info.index_bits);
        used +=
            snprintf(plan->summary + used, sizeof plan->summary - used, "%s%.0f%% %s (%s%s values)",
                     shown ? ", " : "", 100.0 * (double)t.entries[most] / (double)plan->entries,
                     info.technique, index, info.values);
        t.entries[most] = 0;
    }
    if (zeros && used < sizeof plan->summary)
        snprintf(plan->summary + used, sizeof plan->summary - used,
                 "%s%.0f%% stored zeros (skipped)", used ? ", " : "",
                 100.0 * (double)zeros / (double)plan->entries);
}

void sprat_plan_describe(const sprat_plan *plan, sprat_info *info) {
    info->rows = plan->rows;
    info->cols = plan->cols;
    info->entries = plan->entries;
    info->scalar = plan->scalar;
    info->symmetry = plan->symmetry;
    info->strips = plan->strip_count;
    info->plan_bytes = plan->bytes;
    info->isa = sprat_isa_name(plan->isa);
    info->plan = plan->summary;
    info->why = plan->why;
}

sprat_symmetry sprat_plan_symmetry(const sprat_plan *plan) { return plan->symmetry; }

const char *sprat_plan_runner_up(const sprat_plan *plan, int32_t i) {
    return i < SPRAT_RUNNERS_UP && plan->runners_up[i][0] ? plan->runners_up[i] : NULL;
}
