#include "drawing.h"

/* Mostly small, sometimes just beyond what 8 or 16 bits hold. */
static int next_size(reader *r) {
    const int byte = next(r);
    return byte < 192   ? byte % 80
           : byte < 224 ? 100 + byte
           : byte < 255 ? 250 + (byte - 224) * 150
                        : 66000;
}

/* In each row, `clumps` runs of one or two columns. They lie anywhere, or within eight columns of
 * those of the other rows. `slices` has a shortcut for each. */
static void draw_clumps(model *m, int64_t first_row, int rows, int clumps, int style) {
    const bool paired = style & 1, aligned = style & 2;
    for (int64_t k = 0; k < (int64_t)rows * clumps; k++) {
        const uint64_t place = mix((uint64_t)(aligned ? k % clumps : k), (uint64_t)style);
        const int64_t col = (int64_t)((place + mix((uint64_t)k, 0) % 8) % (uint64_t)(m->cols + 1));
        model_add(m, first_row + k / clumps, col);
        model_add(m, first_row + k / clumps, col + paired);
    }
}

/* A rectangle, a diagonal, a row of spaced entries, a scatter or clumps. */
static void draw_stroke(model *m, reader *r) {
    const int kind = next(r), length = next(r);
    const int64_t row = (int64_t)next(r) * m->rows / 256, col = (int64_t)next(r) * m->cols / 256;
    const int step = 1 + kind / 4 % 9, count = kind >= 248 ? 32 * length : length;
    if (kind % 8 == 7) {
        draw_clumps(m, row, length, 2 * step, (int)col);
        return;
    }
    for (int k = 0; k < count; k++)
        if (kind % 4 == 0)
            model_add(m, row + k / step, col + k % step);
        else if (kind % 4 == 1)
            model_add(m, row + k, col + k);
        else if (kind % 4 == 2)
            model_add(m, row, col + (int64_t)k * step);
        else
            model_add(m, row + k / step,
                      (int64_t)(mix((uint64_t)k, (uint64_t)col) % (uint64_t)(m->cols + 1)));
}

model draw_model(reader *r, sprat_symmetry symmetry, bool full_diagonal) {
    model m = {.symmetry = symmetry, .rows = next_size(r)};
    m.cols = symmetry || full_diagonal ? m.rows : next_size(r);
    while (r->at < r->end && m.count < 20000)
        draw_stroke(&m, r);
    for (int32_t i = 0; full_diagonal && i < m.rows; i++)
        model_add(&m, i, i);
    model_settle(&m);
    return m;
}

form draw_csr_form(int bits, sprat_symmetry symmetry) {
    return (form){.format = CSR,
                  .index = (sprat_index)(bits % 2),
                  .base = bits / 2 % 2,
                  .shuffled = bits & 4,
                  .duplicates = bits & 8,
                  .side = symmetry ? (side)(bits / 16 % 3) : BOTH};
}
