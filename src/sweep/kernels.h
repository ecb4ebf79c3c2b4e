/* What is compiled once for each instruction set and scalar type. */
#ifndef SPRAT_SWEEP_KERNELS_H
#define SPRAT_SWEEP_KERNELS_H

#include "simd/cpu.h"
#include "sweep/half.h"
#include "sweep/layout.h"

/* Runs the tiles from `first` to before `end`. */
typedef void sprat_tile_kernel(const sprat_slot_stream *stream, const sprat_segment *segment,
                               int32_t first, int32_t end, const sprat_sweep_pass *pass);

typedef struct sprat_packing_kernels {
    /* Writes a segment's slots and twins from the half's values and the reciprocals. Returns what
     * fits_floats would, or true for scalars. */
    bool (*pack)(const sprat_slot_stream *stream, sprat_segment *segment, const sprat_half *h,
                 const void *reciprocals);
    /* Writes the half's values, up to rounding. */
    void (*unpack)(const sprat_slot_stream *stream, sprat_segment *segment, const sprat_half *h,
                   const void *reciprocals);
    /* Whether floats would hold each of the segment's slots to their full precision. */
    bool (*fits_floats)(const sprat_segment *segment, const sprat_half *h, const void *reciprocals);
    void (*conjugate)(void *to, const void *from, int64_t count);
} sprat_packing_kernels;

/* Every preconditioner here is M = (P + E) inv(P) (P + F), with P diagonal, E strictly lower and F
 * strictly upper. Row i of `a` has its diagonal entry at diagonal[i], if it has one. */
typedef struct sprat_factoring {
    const sprat_rows *a;
    const int64_t *diagonal;
    void *values;      /* receives E and F in the places of a's entries */
    void *reciprocals; /* receives inv(P) */
    double omega, shift;
} sprat_factoring;

/* Takes the rows from `begin` to before `end`, and returns the one that stopped it, or -1. `dense`
 * is room for a row with all its zeros. */
typedef int32_t sprat_factor_kernel(const sprat_factoring *f, int32_t begin, int32_t end,
                                    void *dense);

typedef struct sprat_factor_kernels {
    /* P = I */
    sprat_factor_kernel *unit;
    /* P = D / omega. It stops at a diagonal entry that is missing or zero. */
    sprat_factor_kernel *invert;
    /* ILU(0). It stops at a pivot that is zero or not finite. */
    sprat_factor_kernel *lu;
    /* IC(0) of A + shift * D, with F = E^H left out. It stops at a pivot that is not clearly
     * positive. `dense` holds zeros before and after. */
    sprat_factor_kernel *cholesky;
    /* Stops at a row of the lower triangle that no shift mends: its diagonal entry is not positive,
     * or an entry is not finite. */
    sprat_factor_kernel *find_hopeless;
} sprat_factor_kernels;

typedef struct sprat_sweep_kernels {
    sprat_tile_kernel *run;
    const sprat_packing_kernels *packing;
    const sprat_factor_kernels *factor;
} sprat_sweep_kernels;

const sprat_sweep_kernels *sprat_sweep_kernels_for(sprat_isa isa, sprat_scalar scalar);

#endif
