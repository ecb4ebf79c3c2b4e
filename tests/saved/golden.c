/* Files that a release saved must open for ever. Each in golden/ holds a matrix that is defined
 * here by a formula, with values whose products are exact.
 *
 * `test_saved_golden add` writes the files that are missing. It never replaces one. */
#include "support/suite.h"
#include <stdio.h>
#include <unistd.h>

typedef enum kind { DOUBLES, FLOATS, ONES, FEW, MANY, STENCIL_LIKE } kind;

typedef struct golden {
    const char *name, *force, *shows; /* among the words of the plan's description */
    kind values;
    sprat_scalar scalar;
    sprat_symmetry symmetry;
    uint32_t flags;
    bool halved; /* given as one triangle, backwards, with each entry in two halves */
    bool diagonal, paired, version_2;
    int32_t rows, cols, store_bytes;
} golden;

static const golden files[] = {
    {"rows-plain", "rows plain", .shows = "rows plain (16-bit"},
    {"rows-pipelined", "rows pipelined index=32", .shows = "pipelined (32-bit",
     .scalar = SPRAT_F32},
    {"rows-prefetched", "rows prefetched", .shows = "prefetched", .scalar = SPRAT_C32},
    {"rows-vector", "rows vector", .shows = "vector", .scalar = SPRAT_C64},
    {"blocks-3x3", "blocks r=3 c=3", .shows = "r=3 c=3", .scalar = SPRAT_F32},
    {"blocks-5x2", "blocks r=5 c=2", .shows = "float values", .flags = SPRAT_STORE_F32,
     .values = FLOATS},
    {"scan-classic", "scan classic streams=2", .shows = "classic"},
    {"scan-branchless", "scan branchless streams=8 xahead=16", .shows = "branchless"},
    {"nodes", "nodes", .shows = "nodes"},
    {"nodes-small-table", "nodes values=coded", .shows = "table", .values = FEW},
    {"runs", "runs", .shows = "runs", .scalar = SPRAT_C64},
    {"runs-constant", "runs values=coded", .shows = "constant", .values = ONES},
    {"runs-mirrored", "runs symmetric", .shows = "runs symmetric", .symmetry = SPRAT_SYMMETRIC},
    {"slices-unsorted", "slices unsorted values=plain", .shows = "unsorted (8-bit"},
    {"slices-table", "slices sorted values=coded", .shows = "table", .values = MANY},
    {"slices-long-row", "slices sorted", .shows = "sorted", .scalar = SPRAT_F32, .cols = 300},
    {"slices-shortcuts", "slices unsorted", .shows = "unsorted (16-bit", .paired = true,
     .cols = 300},
    {"slices-mirrored", "slices symmetric", .shows = "symmetric", .symmetry = SPRAT_SYMMETRIC},
    {"diagonals-varying", "diagonals varying", .shows = "varying", .scalar = SPRAT_F32},
    {"diagonals-uniform", "diagonals uniform", .shows = "uniform", .values = STENCIL_LIKE},
    {"diagonals-mirrored", "diagonals symmetric", .shows = "symmetric", .scalar = SPRAT_F32,
     .symmetry = SPRAT_SYMMETRIC},
    {"bins", "bins", .shows = "bins"},
    {"fragments", "runs values=coded", .shows = "runs", .values = ONES, .rows = 2, .cols = 4200},
    {"refillable", "nodes", .shows = "nodes", .flags = SPRAT_VALUES_CHANGE},
    {"hermitian-halves", "slices", .shows = "slices", .scalar = SPRAT_C64,
     .symmetry = SPRAT_HERMITIAN, .flags = SPRAT_VALUES_CHANGE, .halved = true},
    {"hermitian-and-symmetric", "runs symmetric", .shows = "runs symmetric", .scalar = SPRAT_C64,
     .symmetry = SPRAT_HERMITIAN, .halved = true, .diagonal = true},
    {"hermitian-runs", "runs symmetric", .shows = "runs symmetric", .scalar = SPRAT_C64,
     .symmetry = SPRAT_HERMITIAN, .version_2 = true},
    {"hermitian-slices", "slices symmetric", .shows = "symmetric", .scalar = SPRAT_C32,
     .symmetry = SPRAT_HERMITIAN, .flags = SPRAT_VALUES_CHANGE, .halved = true, .version_2 = true},
    {"hermitian-diagonals", "diagonals symmetric", .shows = "symmetric", .scalar = SPRAT_C64,
     .symmetry = SPRAT_HERMITIAN, .version_2 = true},
    {"store", NULL, .shows = "rows plain", .scalar = SPRAT_F32, .rows = 300, .cols = 9000,
     .store_bytes = 16384},
    {"no-rows", NULL, .shows = "no entries", .rows = -1},
};

/* A band with an empty row, and a row that is full unless the matrix is for a store. */
static bool holds(const golden *g, int32_t i, int32_t j) {
    if (g->diagonal)
        return i == j;
    if (g->paired) /* for tight steps, and then pairs */
        return abs(i - j) <= 2 || (j >= 100 && j / 2 % 25 == 7 * i % 25);
    if (g->store_bytes)
        return j == i || j == i * 7919 % g->cols;
    return i != 7 && j != 7 && (abs(i - j) <= 2 || abs(i - j) == 9 || i == 1 || j == 1);
}

static number value_of(const golden *g, int32_t i, int32_t j, double scale) {
    const int low = i < j || !g->symmetry ? i : j, high = i + j - low, mixed = 31 * low + 17 * high;
    const double by_kind[] = {mixed % 1009 + 1, mixed % 1009 + 1, 3,
                              mixed % 5 + 1,    mixed % 41 + 1,   high - low + 0.5};
    const bool wide = g->values == DOUBLES && real_bytes(g->scalar) == 8;
    const double re = by_kind[g->values] + (wide ? 0x1p-24 : 0);
    const double im = g->symmetry == SPRAT_HERMITIAN ? j - i : mixed % 7;
    return (number){scale * re, is_complex(g->scalar) ? scale * im + 0.0 : 0};
}

static model model_of(const golden *g, double scale) {
    model m = {.rows = g->rows < 0 ? 0
                       : g->rows   ? g->rows
                                   : 21,
               .cols = g->cols ? g->cols : 21,
               .scalar = g->scalar};
    for (int32_t i = 0; i < m.rows; i++)
        for (int32_t j = 0; j < m.cols; j++)
            if (holds(g, i, j))
                model_add(&m, i, j);
    model_settle(&m);
    for (entry *e = m.entries; e && e < m.entries + m.count; e++)
        e->value = value_of(g, e->row, e->col, scale);
    return m;
}

/* One block holds the three arrays, and starts with the values. */
static sprat_coo arrays_for(const golden *g, const model *m) {
    char *block = zeros(2 * m->count, 24);
    int32_t *row = (int32_t *)(block + 32 * m->count), *col = row + 2 * m->count;
    int64_t count = 0;
    for (int64_t k = 0; k < m->count << g->halved; k++) {
        const entry e = m->entries[g->halved ? m->count - 1 - k % m->count : k];
        if (g->halved && e.row > e.col)
            continue;
        row[count] = e.row;
        col[count] = e.col;
        store(block, m->scalar, count++,
              g->halved ? (number){e.value.re / 2, e.value.im / 2} : e.value);
    }
    return (sprat_coo){m->rows,         m->cols,
                       count,           m->scalar,
                       .row_ind = row,  .col_ind = col,
                       .values = block, .symmetry = g->halved ? g->symmetry : SPRAT_GENERAL};
}

static void add_if_missing(const golden *g, const char *path) {
    model m = model_of(g, 1);
    const sprat_coo coo = arrays_for(g, &m);
    const sprat_options options = {
        .force = g->force, .flags = g->flags, .store_bytes = g->store_bytes};
    sprat_matrix *a = NULL;
    REQUIRE_OK(sprat_from_coo(&a, &coo, &options));
    REQUIRE_OK(access(path, F_OK) ? sprat_save(a, path) : SPRAT_OK);
    sprat_free(a);
    free((void *)coo.values);
    model_free(&m);
}

static void check_file(const golden *g, const char *path) {
    sprat_matrix *a = NULL;
    REQUIRE_OK(sprat_load(&a, path, NULL));
    REQUIRE(strstr(describe(a).plan, g->shows));
    for (int scale = 1; scale <= 2; scale++) {
        model m = model_of(g, scale);
        const sprat_coo coo = arrays_for(g, &m);
        REQUIRE(describe(a).values_given == coo.entries);
        REQUIRE_OK(scale > 1 ? sprat_update_values(a, coo.values) : SPRAT_OK);
        for (int op = SPRAT_NO_TRANS; op <= SPRAT_CONJ_TRANS; op++)
            check_product(&m, a, (task){.op = (sprat_op)op, .not_finite_x = op == SPRAT_TRANS});
        if (g->symmetry != SPRAT_HERMITIAN) /* whose diagonal has zeros of either sign */
            check_contents(&m, a, m.scalar);
        free((void *)coo.values);
        model_free(&m);
    }
    sprat_free(a);
}

static bool adding;

static void every_golden_file_opens(void) {
    for (const golden *g = files; g < files + COUNT(files); g++) {
        char path[sizeof GOLDEN + 64];
        snprintf(path, sizeof path, GOLDEN "/%d-%s.sprat", 1 + g->version_2, g->name);
        note(ON_CASE, "%s", path);
        if (adding)
            add_if_missing(g, path);
        check_file(g, path);
    }
}

int main(int argc, char **argv) {
    adding = argc > 1 && !strcmp(argv[1], "add");
    return run_suite(&TEST(every_golden_file_opens), 1);
}
