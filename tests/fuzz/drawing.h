/* The fuzzer's input as a series of choices, and the matrices that they draw. */
#ifndef DRAWING_H
#define DRAWING_H

#include "support/arrays.h"

typedef struct reader {
    const uint8_t *at, *end;
} reader;

static inline int next(reader *r) { return r->at < r->end ? *r->at++ : 0; }

/* Takes the rest of the input. The model is settled and has no values yet. One with symmetry is
 * square, and so is one with a full diagonal. */
model draw_model(reader *r, sprat_symmetry symmetry, bool full_diagonal);

form draw_csr_form(int bits, sprat_symmetry symmetry);

/* Each gives a drawn matrix one life, against the reference. */
void fuzz_sweep(reader *r, sprat_scalar scalar);
void fuzz_solver(reader *r, sprat_scalar scalar);

#endif
