/* libFuzzer target for creation from arrays. The input either draws a matrix, which then lives one
 * random life against the reference: as a handle in the technique that the input picks, with blocks
 * of vectors, as a sweep or as a solver. Or it is raw CSR, which must be accepted exactly when it
 * is valid. */
#include "drawing.h"
#include "support/scenario.h"

#include <stdio.h>

void stop_test(void) { abort(); }

static model draw_with_values(reader *r, sprat_scalar scalar) {
    const int choices = next(r);
    model m = draw_model(r, (sprat_symmetry)(choices % 3), false);
    model_set_values(&m, scalar, (values)(choices / 3 % VALUE_KINDS));
    return m;
}

static void fuzz_matrix(reader *r, sprat_scalar scalar) {
    static const char *const floors[] = {"", " index=16", " index=32", " values=coded"};
    const int pick = next(r), shape = next(r);
    model m = draw_with_values(r, scalar);
    const form f = random_form(&m);
    sprat_options options = random_options(f);
    const char *technique = technique_or_automatic(pick % (technique_count() + 4));
    char force[96];
    if (pick >= 224)
        snprintf(force, sizeof force, "blocks r=%d c=%d%s", shape % 8 + 1, shape / 8 % 8 + 1,
                 floors[shape / 64]);
    else
        snprintf(force, sizeof force, "%s%s", technique ? technique : "", floors[shape / 64]);
    options.force = technique && !(options.flags & SPRAT_BORROW) ? force : NULL;
    options.threads = 1;
    check_life(&m, f, options);
    model_free(&m);
}

/* No technique is forced, since that rules out wide plans. */
static void fuzz_blocks(reader *r, sprat_scalar scalar) {
    static const uint32_t flags[] = {0, SPRAT_VALUES_CHANGE, SPRAT_BORROW};
    const int choices = next(r), width = next(r);
    model m = draw_with_values(r, scalar);
    arrays given = arrays_of(&m, draw_csr_form(choices, SPRAT_GENERAL));
    sprat_matrix *a =
        try_create(&given, &m, (sprat_options){.threads = 1, .flags = flags[choices / 16 % 3]});
    const int64_t widest = 1 + 200000 / (1 + m.count + m.rows + m.cols);
    for (int round = 0; round < 2; round++) {
        task t = random_task(&m);
        t.padded = t.dot = false;
        t.layout = random_below(4) ? SPRAT_ROW_MAJOR : SPRAT_COL_MAJOR;
        t.more_vectors = (int)(1 + width % widest);
        check_product(&m, a, t);
        model_set_values(&m, scalar, (values)random_below(VALUE_KINDS));
        arrays_take_values(&given, &m);
        REQUIRE_OK(sprat_update_values(a, given.values.at));
    }
    sprat_free(a);
    arrays_free(&given);
    model_free(&m);
}

static int32_t next_index(reader *r) {
    const int byte = next(r);
    return byte == 254 ? INT32_MIN : byte == 253 ? INT32_MAX : byte == 255 ? -1 : byte % 16;
}

/* Row i of a matrix of ones must sum to its length. */
static void fuzz_raw(reader *r) {
    const int choices = next(r), rows = choices % 8, cols = next(r) % 18, base = choices / 8 % 2;
    int32_t ptr[9];
    bool valid = true;
    for (int i = 0; i <= rows; i++) {
        ptr[i] = next_index(r);
        ptr[i] = i == rows && ptr[i] == INT32_MAX ? 16 : ptr[i]; /* no check can know the size */
        valid &= i ? ptr[i] >= ptr[i - 1] : ptr[i] == base;
    }
    const int entries = valid ? ptr[rows] - base : 0;
    const fenced col = fence(entries * sizeof(int32_t), AT_END);
    for (int k = 0; k < entries; k++) {
        const int32_t j = ((int32_t *)col.at)[k] = next_index(r);
        valid &= j >= base && j < cols + base;
    }
    double ones[18], y[8];
    for (int k = 0; k < COUNT(ones); k++)
        ones[k] = 1;
    const sprat_csr csr = {.rows = rows,
                           .cols = cols,
                           .row_ptr = ptr,
                           .col_ind = col.at,
                           .values = ones,
                           .base = base};
    sprat_matrix *a = NULL;
    REQUIRE_ERROR(
        sprat_from_csr(&a, &csr, &(sprat_options){.flags = choices & 16 ? SPRAT_BORROW : 0}),
        valid ? SPRAT_OK : SPRAT_ERROR_INPUT, "row ");
    REQUIRE_OK(a ? sprat_mv_f64(a, SPRAT_NO_TRANS, 1, ones, 0, y) : SPRAT_OK);
    for (int i = 0; a && i < rows; i++)
        REQUIRE(y[i] == ptr[i + 1] - ptr[i]);
    sprat_free(a);
    fence_free(col);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const isas[] = {"portable", "avx2", "avx512", "neon"};
    static void (*const lives[])(reader *, sprat_scalar) = {
        fuzz_matrix, fuzz_matrix, fuzz_matrix, fuzz_blocks, fuzz_sweep, fuzz_sweep, fuzz_solver};
    reader r = {data, data + size};
    const int mode = next(&r), variant = next(&r);
    reseed(mix((uint64_t)mode, (uint64_t)variant));
    setenv("SPRAT_ISA", isas[variant % 4], 1);
    if (mode % 8 < COUNT(lives))
        lives[mode % 8](&r, (sprat_scalar)(variant / 4 % 4));
    else
        fuzz_raw(&r);
    return 0;
}
