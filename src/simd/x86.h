/* What AVX2 and AVX-512 share. */
#ifndef SPRAT_SIMD_X86_H
#define SPRAT_SIMD_X86_H

#include "simd/register.h"

#include <immintrin.h>

/* MM(add) is _mm256_add_pd, _mm512_add_ps and so on. */
#if REG_BYTES == 64
#define MM_(op, suffix) _mm512_##op##_##suffix
#else
#define MM_(op, suffix) _mm256_##op##_##suffix
#endif
#if REAL_BYTES == 8
#define MM(op) MM_(op, pd)
#else
#define MM(op) MM_(op, ps)
#endif

typedef double loose_double __attribute__((aligned(1), may_alias));

INLINE reg reg_fma(reg a, reg b, reg c) { return MM(fmadd)(a, b, c); }
INLINE void reg_stream(void *p, reg a) { MM(stream)((real *)p, a); }
INLINE void stream_fence(void) { _mm_sfence(); }

INLINE reg reg_splat(const scalar *p) {
#if SCALAR_BYTES == 4
    return MM(set1)(*p);
#elif SCALAR_BYTES == 8
    return (reg)MM_(set1, pd)(*(const loose_double *)p);
#elif REG_BYTES == 64
    return _mm512_broadcast_f64x2(_mm_loadu_pd(&p->re));
#else
    return _mm256_broadcast_pd((const void *)p);
#endif
}

/* Loads and inserts. The gather instruction is slower on Zen 4 and 5, and four times slower on the
 * Intel cores that have the microcode against Downfall. */
INLINE reg reg_gather(const scalar *x, const size_t *at) {
#if SCALAR_BYTES == 16 && REG_BYTES == 32
    return _mm256_loadu2_m128d(&x[at[1]].re, &x[at[0]].re);
#elif SCALAR_BYTES == 8 && REG_BYTES == 32
    const loose_double *p = (const loose_double *)x;
    return (reg)_mm256_setr_pd(p[at[0]], p[at[1]], p[at[2]], p[at[3]]);
#else
#define LANE(i) ((const real *)(x + at[(i) / PARTS]))[(i) % PARTS]
    return (reg){EACH_REAL(LANE)};
#undef LANE
#endif
}

/* The lower half of a register; loading it leaves the upper half zero. */
INLINE reg reg_load_half(const void *p) {
#if REG_BYTES == 64
    return (reg)_mm512_insertf64x4(_mm512_setzero_pd(), _mm256_loadu_pd(p), 0);
#else
    return (reg)_mm256_insertf128_pd(_mm256_setzero_pd(), _mm_loadu_pd(p), 0);
#endif
}

INLINE void reg_store_half(void *p, reg a) {
#if REG_BYTES == 64
    _mm256_storeu_pd(p, _mm512_castpd512_pd256((__m512d)a));
#else
    _mm_storeu_pd(p, _mm256_castpd256_pd128((__m256d)a));
#endif
}

INLINE reg reg_widen(const float *p) {
#if REAL_BYTES == 4
    return reg_load(p);
#elif REG_BYTES == 64
    return _mm512_cvtps_pd(_mm256_loadu_ps(p));
#else
    return _mm256_cvtps_pd(_mm_loadu_ps(p));
#endif
}

#if PARTS == 1
#define HAS_FOUR_SUMS
typedef real four_reals __attribute__((vector_size(4 * REAL_BYTES)));

/* The sum of each of four registers, in a third of the instructions that four sums apart take. */
INLINE four_reals reg_four_sums(const reg r[4]) {
#if REAL_BYTES == 4
    const __m256 halves = _mm256_hadd_ps(_mm256_hadd_ps(r[0], r[1]), _mm256_hadd_ps(r[2], r[3]));
    return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
#else
    const reg a = MM(unpacklo)(r[0], r[1]) + MM(unpackhi)(r[0], r[1]);
    const reg b = MM(unpacklo)(r[2], r[3]) + MM(unpackhi)(r[2], r[3]);
#if REG_BYTES == 64
    const reg c = _mm512_permutex2var_pd(a, _mm512_setr_epi64(2, 3, 8, 9, 6, 7, 12, 13), b) +
                  _mm512_mask_blend_pd(0xcc, a, b);
    return _mm512_castpd512_pd256(c) + _mm512_extractf64x4_pd(c, 1);
#else
    return _mm256_permute2f128_pd(a, b, 0x21) + _mm256_blend_pd(a, b, 0xc);
#endif
#endif
}
#endif

/* The sum of the real parts (0) or of the imaginary parts (1). */
INLINE real reg_part_sum(reg a, int part) {
    typedef real half __attribute__((vector_size(32)));
    typedef real quarter __attribute__((vector_size(16)));
#if REG_BYTES == 64
    const half h =
        (half)_mm512_castpd512_pd256((__m512d)a) + (half)_mm512_extractf64x4_pd((__m512d)a, 1);
#else
    const half h = a;
#endif
    quarter q =
        (quarter)_mm256_castpd256_pd128((__m256d)h) + (quarter)_mm256_extractf128_pd((__m256d)h, 1);
#if REAL_BYTES == 4
    q += _mm_movehl_ps(q, q);
#endif
    return PARTS == 2 ? q[part] : q[0] + q[1];
}

#endif
