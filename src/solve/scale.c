#include "solve/scale.h"

#include "solve/entries.h"
#include <stdlib.h>

enum { SAMPLED_ROWS = 64 };
enum { PROBE_SHIFT = -8 }; /* so that the sum of a row of the largest numbers stays finite */

static int most_exponent(sprat_scalar scalar) {
    return sprat_is_single(scalar) ? FLT_MAX_EXP : DBL_MAX_EXP;
}

/* Of the rows that are neither zero nor Inf nor NaN. Both are 0 until there is one. */
typedef struct sizes {
    double least, most;
} sizes;

static void add_size(sizes *s, double size) {
    if (size == 0 || !isfinite(size))
        return;
    s->least = s->least == 0 ? size : fmin(s->least, size);
    s->most = fmax(s->most, size);
}

static double larger_part(sprat_number a) { return fmax(fabs(creal(a)), fabs(cimag(a))); }

/* Small rows bring their largest to 1. Large ones are centred on 1, since they may be penalties
 * among ordinary rows, or the ordinary ones among rows of the identity. */
static int shift_for(sprat_scalar scalar, sizes s, int shifted_by) {
    if (s.most == 0)
        return 0;
    const int least = ilogb(s.least) - shifted_by, most = ilogb(s.most) - shifted_by;
    const int centre = most < 0 ? most : ((int)sprat_max(least, 0) + most) / 2;
    return abs(centre) > most_exponent(scalar) / 4 ? -centre / 2 * 2 : 0;
}

int sprat_shift_for_rows(const sprat_rows *a) {
    const int64_t count = sprat_min(a->rows, SAMPLED_ROWS);
    sizes s = {0};
    for (int64_t n = 0; n < count; n++) {
        const int64_t i = sprat_sampled_row(a->rows, n, count);
        double size = 0;
        for (int64_t k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            size = fmax(size, larger_part(sprat_number_at(a->scalar, a->val, k)));
        add_size(&s, size);
    }
    return shift_for(a->scalar, s, 0);
}

/* The elements are scrambled, since a smooth vector would cancel in a row of differences. */
void sprat_write_probe(sprat_scalar scalar, int64_t cols, void *u) {
    const double unit = ldexp(1, PROBE_SHIFT - 31);
    for (int64_t k = 0; k < cols; k++) {
        const uint32_t bits = sprat_scrambled(k + 1);
        sprat_set_number(scalar, u, k, unit * (int32_t)sprat_scrambled(bits ^ bits >> 15));
    }
}

int sprat_shift_for_product(sprat_scalar scalar, int64_t rows, const void *z) {
    const int64_t count = sprat_min(rows, SAMPLED_ROWS);
    sizes s = {0};
    for (int64_t n = 0; n < count; n++)
        add_size(&s, larger_part(sprat_number_at(scalar, z, sprat_sampled_row(rows, n, count))));
    return shift_for(scalar, s, PROBE_SHIFT);
}

void sprat_shift(sprat_passes *passes, int64_t length, void *v, int shift) {
    const int most = most_exponent(passes->scalar) - 2;
    while (shift) {
        const int part = (int)sprat_max(-most, sprat_min(shift, most));
        sprat_combine(passes, length, v, ldexp(1, part), v, 0, v);
        shift -= part;
    }
}

static double plain_norm(sprat_passes *passes, int64_t length, const void *v) {
    const sprat_pass pass = {.u = v, .v = v};
    return sqrt(creal(sprat_run_pass(passes, passes->kernels->dot, length, &pass).of[0]));
}

double sprat_norm(sprat_passes *passes, int64_t length, void *v) {
    const int shift = 3 * most_exponent(passes->scalar) / 4;
    const double norm = plain_norm(passes, length, v);
    if (isnan(norm) || norm >= ldexp(1, -shift / 2))
        return norm;
    sprat_shift(passes, length, v, shift);
    const double shifted = plain_norm(passes, length, v);
    sprat_shift(passes, length, v, -shift);
    return ldexp(shifted, -shift);
}
