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

/* Loads and inserts. The gather instruction is quick on few processors; see base/traits.c. */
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

#if PARTS == 1 && REG_BYTES == 32
#define HAS_GATHER_PAIRS
/* left = x[at[l]] and right = x[at[l] + 1], with one load a lane. */
INLINE void reg_gather_pairs(reg *left, reg *right, const scalar *x, const size_t *at) {
#if REAL_BYTES == 8
    const reg a = _mm256_loadu2_m128d(x + at[2], x + at[0]);
    const reg b = _mm256_loadu2_m128d(x + at[3], x + at[1]);
    *left = _mm256_unpacklo_pd(a, b);
    *right = _mm256_unpackhi_pd(a, b);
#else
#define PAIR(l) (*(const loose_double *)(x + at[l]))
    const reg a = (reg)_mm256_setr_pd(PAIR(0), PAIR(1), PAIR(4), PAIR(5));
    const reg b = (reg)_mm256_setr_pd(PAIR(2), PAIR(3), PAIR(6), PAIR(7));
#undef PAIR
    *left = _mm256_shuffle_ps(a, b, 0x88);
    *right = _mm256_shuffle_ps(a, b, 0xdd);
#endif
}

#if REAL_BYTES == 4 || defined(__AVX512F__)
#define HAS_GATHER_TIGHT
/* out[l] = x[index[l]] for 8 indices within 8 of their least, from one load of x and a permute. */
INLINE void gather_tight(reg *out, const scalar *x, const void *index) {
    const __m128i columns = _mm_loadu_si128(index), least = _mm_minpos_epu16(columns);
    const __m128i places = _mm_sub_epi16(columns, _mm_broadcastw_epi16(least));
    x += (uint16_t)_mm_cvtsi128_si32(least);
#if REAL_BYTES == 4
    out[0] = _mm256_permutevar8x32_ps(reg_load(x), _mm256_cvtepu16_epi32(places));
#else
    const __m512d all = _mm512_permutexvar_pd(_mm512_cvtepu16_epi64(places), _mm512_loadu_pd(x));
    out[0] = _mm512_castpd512_pd256(all);
    out[1] = _mm512_extractf64x4_pd(all, 1);
#endif
}
#endif
#endif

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
