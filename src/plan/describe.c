/* Telling what a plan holds. */
#include "plan/plan.h"
#include "plan/technique.h"

#include <stdarg.h>
#include <stdio.h>

void sprat_explain(sprat_plan *plan, const char *format, ...) {
    const size_t used = strlen(plan->why);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(plan->why + used, sizeof plan->why - used, format, arguments);
    va_end(arguments);
}

void sprat_add_rival(sprat_plan *plan, const char *technique) {
    for (int n = 0; n < SPRAT_MOST_RIVALS; n++)
        if (!plan->rivals[n][0]) {
            snprintf(plan->rivals[n], sizeof plan->rivals[n], "%s", technique);
            return;
        }
}

/* What a description shows of a strip. Two are compared by their bytes. */
typedef struct label {
    sprat_recipe recipe;
    uint8_t codec, index_bytes;
    bool mirrored, staged;
} label;

static label label_of(const sprat_plan *plan, int64_t k) {
    const sprat_strip *s = plan->strips[k];
    label l = {{s->encoding, s->variant, s->r, s->c, s->ahead, s->x_ahead},
               (uint8_t)sprat_min(s->codec, SPRAT_SMALL_TABLE),
               s->index_bytes,
               s->flags & SPRAT_MIRRORED,
               plan->maps[k] != NULL};
    if (s->encoding == SPRAT_BORROWED)
        l.recipe.encoding = SPRAT_ROWS;
    if (s->encoding == SPRAT_SLICES && (l.staged || s->variant != SPRAT_SLICES_IN_ORDER))
        l.recipe.variant = SPRAT_SLICES_SORTED;
    if (s->encoding == SPRAT_SLICES)
        l.recipe.r = 0; /* with shortcuts or without */
    if (sprat_is_uniform(s->encoding, s->variant))
        l.codec = SPRAT_CONSTANT;
    if (s->encoding == SPRAT_DIAGONALS || s->encoding == SPRAT_RUNS)
        l.index_bytes = 0;
    return l;
}

static void write_label(const label *l, sprat_strip_info *info) {
    static const char *const codecs[] = {"plain", "float", "constant", "table"};
    info->index_bits = 8 * l->index_bytes;
    info->encoding = l->staged ? SPRAT_STAGED_NAME : sprat_encoding_of(l->recipe.encoding)->name;
    info->values = codecs[l->codec];
    if (l->staged)
        strcpy(info->technique, SPRAT_STAGED_NAME);
    else
        sprat_name_technique(info->technique, sizeof info->technique, l->recipe, l->mirrored);
}

/* A strip's bytes include its sources, and the column map that comes with it. */
void sprat_plan_describe_strip(const sprat_plan *plan, int64_t strip, sprat_strip_info *info) {
    const sprat_strip *s = plan->strips[strip];
    const sprat_column_map *map = sprat_map_before(plan, strip);
    const label l = label_of(plan, strip);
    write_label(&l, info);
    info->first_row = s->first_row;
    info->rows = s->rows;
    info->entries = s->entries;
    info->slots = s->slots;
    info->bytes = (int64_t)s->bytes + (map ? map->header.bytes : 0) +
                  (plan->refillable ? s->slots * (int64_t)sizeof(uint32_t) : 0);
    info->value_bytes = s->encoding == SPRAT_BORROWED ? 0 : s->bytes - s->table_at;
}

enum { MOST_LABELS = 32, LABELS_SHOWN = 3 };

typedef struct tally {
    int count;
    label labels[MOST_LABELS];
    int64_t entries[MOST_LABELS];
} tally;

static void count_strip(tally *t, label l, int64_t entries) {
    int n = 0;
    while (n < t->count && memcmp(&t->labels[n], &l, sizeof l) != 0)
        n++;
    if (n == MOST_LABELS)
        return;
    t->count += n == t->count;
    t->labels[n] = l;
    t->entries[n] += entries;
}

void sprat_plan_summarise(sprat_plan *plan) {
    tally t = {0};
    int64_t zeros = 0, shown_entries = 0;
    for (int64_t k = 0; k < plan->strip_count; k++)
        if (!sprat_opens_panel(plan, k) && sprat_holds_only_zeros(plan, plan->strips[k]))
            zeros += plan->strips[k]->entries;
        else
            count_strip(&t, label_of(plan, k), plan->strips[k]->entries);
    snprintf(plan->summary, sizeof plan->summary, "no entries");
    size_t used = 0;
    for (int shown = 0; shown < LABELS_SHOWN && used < sizeof plan->summary; shown++) {
        int most = 0;
        for (int n = 1; n < t.count; n++)
            most = t.entries[n] > t.entries[most] ? n : most;
        if (t.entries[most] <= plan->entries / 200)
            break;
        sprat_strip_info info;
        char index[24] = "";
        write_label(&t.labels[most], &info);
        if (info.index_bits)
            snprintf(index, sizeof index, "%d-bit indices, ", info.index_bits);
        used +=
            snprintf(plan->summary + used, sizeof plan->summary - used, "%s%.0f%% %s (%s%s values)",
                     shown ? ", " : "", 100.0 * (double)t.entries[most] / (double)plan->entries,
                     info.technique, index, info.values);
        shown_entries += t.entries[most];
        t.entries[most] = 0;
    }
    const int64_t others = plan->entries - zeros - shown_entries;
    if (others > plan->entries / 200 && used < sizeof plan->summary)
        used += snprintf(plan->summary + used, sizeof plan->summary - used, ", %.0f%% others",
                         100.0 * (double)others / (double)plan->entries);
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
    info->plan_bytes = plan->bytes + plan->source_bytes;
    info->isa = sprat_isa_name(plan->isa);
    info->plan = plan->summary;
    info->why = plan->why;
}
