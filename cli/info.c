#include "csr.h"
#include "json.h"
#include "measure/layout.h"
#include "measure/shapes.h"
#include "measure/statistics.h"
#include "measure/strips.h"
#include "operand.h"
#include "progress.h"
#include "terms.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct findings {
    matrix m;
    statistics stats;
    layout layout;
    shape_table fill;
    block_shape block;
    strip_group *groups; /* largest first */
    int group_count;
} findings;

enum { GROUPS_SHOWN = 8 };

static double percent(int64_t part, int64_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_structure(const findings *f) {
    const sprat_csr *a = &f->m.csr;
    const statistics *s = &f->stats;
    printf("Shape        %" PRId64 " x %" PRId64 ", %" PRId64 " entries, %s\n", a->rows, a->cols,
           entries_of(a), scalar_name(a->scalar));
    printf("Symmetry     %s\n", symmetry_in_words(a, s, f->layout.found.nearly_symmetric).text);
    printf("Bandwidth    entries lie up to %" PRId64 " below the diagonal, and %" PRId64 " above\n",
           s->below, s->above);
    printf("Row lengths  %" PRId64 " to %" PRId64 ", mean %.1f, standard deviation %.1f\n",
           s->shortest, s->longest, s->mean, s->deviation);
    for (int b = 0; b < LENGTH_CLASSES; b++) {
        if (!s->rows_in_class[b])
            continue;
        char lengths[48];
        if (b > 1)
            snprintf(lengths, sizeof lengths, "%" PRId64 "-%" PRId64, class_start(b),
                     class_start(b + 1) - 1);
        else
            snprintf(lengths, sizeof lengths, "%d", b);
        printf("  %15s  %10" PRId64 " %-4s  %5.1f%%\n", lengths, s->rows_in_class[b],
               s->rows_in_class[b] == 1 ? "row" : "rows", percent(s->rows_in_class[b], a->rows));
    }
    if (!entries_of(a))
        return;
    if (f->block.r * f->block.c > 1)
        printf("Blocks       the entries come in dense blocks of %d x %d, on a regular grid\n",
               f->block.r, f->block.c);
    else
        printf("Blocks       the entries form no dense blocks on a regular grid\n");
    puts("Fill ratio   the values that blocks of r x c would store for each entry:");
    print_shapes(&f->fill);
}

static void print_plan(const findings *f) {
    const sprat_info *info = &f->m.info;
    printf("\nPlan         %s\n", info->plan);
    printf("Runs on      %s, %d thread%s\n", info->isa, info->threads,
           info->threads == 1 ? "" : "s");
    printf("Bytes        %" PRId64 ", which is %.0f%% of CSR's %" PRId64 "\n", info->plan_bytes,
           percent(info->plan_bytes, csr_bytes(&f->m.csr)), csr_bytes(&f->m.csr));
    printf("Set-up       %.3f ms\n", 1e3 * f->m.setup_seconds);
    if (!info->entries)
        return;
    const char *label = "Why";
    for (const char *line = info->why; *line; label = "") {
        const size_t length = strcspn(line, "\n");
        printf("%-12s %.*s\n", label, (int)length, line);
        line += length + (line[length] == '\n');
    }
    if (f->group_count)
        printf("\n  entries  strips  bytes/entry  values    index bits  technique\n");
    for (int g = 0; g < f->group_count && g < GROUPS_SHOWN; g++) {
        const sprat_strip_info *sum = &f->groups[g].sum;
        char bits[12] = "-"; /* where entries have no index of their own */
        if (sum->index_bits)
            snprintf(bits, sizeof bits, "%d", sum->index_bits);
        printf("  %6.1f%%  %6" PRId64 "  %11.2f  %-8s  %10s  %s\n",
               percent(sum->entries, info->entries), f->groups[g].strips,
               percent(sum->bytes, sum->entries) / 100, sum->values, bits, sum->technique);
    }
    if (f->group_count > GROUPS_SHOWN)
        printf("  %6.1f%%  in %d smaller groups, which --json lists\n",
               percent_from(f->groups, GROUPS_SHOWN, f->group_count),
               f->group_count - GROUPS_SHOWN);
}

static void print_advice(const findings *f) {
    tip tips[MOST_TIPS];
    const int count = tips_for(&f->layout, tips);
    for (const tip *t = tips; t < tips + count; t++)
        printf("\nAdvice       %s.\n             %s\n  In C       %s\n  In Python  %s\n", t->title,
               t->why, t->in_c, t->in_python);
    if (count)
        printf("\n             A product would then read %.0f%% of today's bytes; 'sprat report' "
               "times "
               "it.\n"
               "             Sprat's solvers make such changes on their own.\n",
               percent(bytes_of_strips(f->layout.handle), bytes_of_strips(f->m.handle)));
}

static void print_terms(const findings *f) {
    term terms[MOST_TERMS];
    const int count = terms_for(f->m.handle, terms);
    puts("\nTerms");
    for (const term *t = terms; t < terms + count; t++)
        printf("  %-10s %s\n", t->word, t->meaning);
}

static void json_structure(const findings *f) {
    const statistics *s = &f->stats;
    json_text("symmetry", symmetry_name(s->symmetry));
    json_real("asymmetry", s->asymmetry);
    json_integer("lower_bandwidth", s->below);
    json_integer("upper_bandwidth", s->above);
    json_open("row_lengths", '{');
    json_integer("min", s->shortest);
    json_integer("max", s->longest);
    json_real("mean", s->mean);
    json_real("deviation", s->deviation);
    json_open("histogram", '[');
    for (int b = 0; b < LENGTH_CLASSES && class_start(b) <= s->longest; b++) {
        json_open(NULL, '{');
        json_integer("from", class_start(b));
        json_integer("to", class_start(b + 1) - 1);
        json_integer("rows", s->rows_in_class[b]);
        json_close('}');
    }
    json_close(']');
    json_close('}');
    json_open("blocks", '{');
    json_integer("r", f->block.r);
    json_integer("c", f->block.c);
    json_shapes("fill", &f->fill);
    json_close('}');
}

static void json_plan(const findings *f) {
    const sprat_info *info = &f->m.info;
    json_text("plan", info->plan);
    json_text("why", info->why);
    json_text("isa", info->isa);
    json_integer("threads", info->threads);
    json_integer("plan_bytes", info->plan_bytes);
    json_integer("csr_bytes", csr_bytes(&f->m.csr));
    json_real("setup_seconds", f->m.setup_seconds);
    json_open("strips", '[');
    for (const strip_group *g = f->groups; g < f->groups + f->group_count; g++) {
        json_open(NULL, '{');
        json_text("technique", g->sum.technique);
        json_text("values", g->sum.values);
        json_integer("index_bits", g->sum.index_bits);
        json_integer("strips", g->strips);
        json_integer("entries", g->sum.entries);
        json_integer("slots", g->sum.slots);
        json_integer("bytes", g->sum.bytes);
        json_close('}');
    }
    json_close(']');
}

static void json_advice(const layout *l) {
    json_open("advice", '{');
    json_truth("renumber", l->found.renumber);
    json_truth("declare_symmetry", l->one_triangle);
    json_close('}');
}

static void run(const settings *s) {
    findings f;
    open_matrix(&f.m, s, s->operands[0]);
    progress("surveying");
    f.stats = survey(&f.m.csr);
    f.fill = fill_ratios(&f.m.csr);
    f.block = natural_block(&f.fill);
    f.groups = group_strips(f.m.handle, &f.group_count);
    f.layout = find_layout(&f.m.csr, s->plan.threads);
    progress_clear();
    if (s->json) {
        json_open(NULL, '{');
        json_size(&f.m.csr);
        json_structure(&f);
        json_plan(&f);
        json_advice(&f.layout);
        json_close('}');
    } else {
        print_structure(&f);
        print_plan(&f);
        print_advice(&f);
        print_terms(&f);
    }
    free(f.groups);
    sprat_free(f.layout.handle);
    close_matrix(&f.m);
}

const command info_command = {
    .name = "info",
    .operands = "MATRIX",
    .summary = "describe a matrix and the plan chosen for it",
    .details = "Prints the shape, symmetry, row lengths and block structure of MATRIX; then its\n"
               "plan, why that was chosen, and its bytes beside CSR's; and whether renumbering,\n"
               "or declaring a near symmetry, would pay.\n",
    .examples = "  sprat info body.mtx\n"
                "  sprat info body.mtx --force 'blocks r=3 c=3' --float --json\n",
    .least_operands = 1,
    .most_operands = 1,
    .flags = FLAGS_JSON | FLAGS_PLAN | FLAGS_FLOAT | FLAGS_READ,
    .run = run,
};
