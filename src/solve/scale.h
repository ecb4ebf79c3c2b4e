/* Powers of two that bring a system near 1. They change no digit, and they keep every vector, and
 * every sum of squares, far from overflow and underflow. To shift by s is to multiply by 2^s. */
#ifndef SPRAT_SOLVE_SCALE_H
#define SPRAT_SOLVE_SCALE_H

#include "solve/passes.h"

/* The shift for a matrix, from a sample of its rows. It is even, and 0 unless they are extreme:
 * beyond 2^32 or 2^-32 in float, and 2^256 or 2^-256 in double. */
int sprat_shift_for_rows(const sprat_rows *a);

/* The same for a matrix that can only be multiplied: from z = A u, where u is the probe. */
void sprat_write_probe(sprat_scalar scalar, int64_t cols, void *u);
int sprat_shift_for_product(sprat_scalar scalar, int64_t rows, const void *z);

/* v = 2^shift * v, for a shift of any size. */
void sprat_shift(sprat_passes *passes, int64_t length, void *v, int shift);

/* |v|, also where its squares underflow. v changes meanwhile. */
double sprat_norm(sprat_passes *passes, int64_t length, void *v);

#endif
