/* AVX-512 F, VL, BW and DQ. Kernels that build their vectors from single loads run a quarter faster
 * in 256-bit registers, so a file asks for 512 bits by defining WIDE. */
#ifndef SPRAT_SIMD_AVX512_H
#define SPRAT_SIMD_AVX512_H

#include "simd/number.h"

#if defined(WIDE) && SCALAR_BYTES > 4
#define REG_BYTES 64
#else
#define REG_BYTES 32
#endif
#include "simd/x86.h"

/* A complex float is masked as one double, a complex double as two. */
#if SCALAR_BYTES == 4
#define MASKED(op) MM_(op, ps)
typedef __m256 masked_reg;
#else
#define MASKED(op) MM_(op, pd)
typedef double masked_reg __attribute__((vector_size(REG_BYTES)));
#endif

INLINE __mmask8 lanes_from(unsigned mask, int first) {
    return (__mmask8)(SCALAR_BYTES == 16 ? _pdep_u32(mask >> first, 0x55) * 3 : mask >> first);
}

INLINE reg reg_load_masked(const scalar *p, unsigned mask, int first) {
    return (reg)MASKED(maskz_loadu)(lanes_from(mask, first), p + first);
}

INLINE void reg_store_masked(scalar *p, unsigned mask, int first, reg a) {
    MASKED(mask_storeu)(p + first, lanes_from(mask, first), (masked_reg)a);
}

INLINE reg reg_keep(reg a, unsigned mask, int first) {
    return (reg)MASKED(maskz_mov)(lanes_from(mask, first), (masked_reg)a);
}

#if PARTS == 1
#define HAS_LOOKUP_16
/* out[i] = table[codes[i]] for 8 codes below 16, by a permute of two registers. */
INLINE void lookup_16(reg *out, const scalar *table, const uint8_t *codes) {
    const __m128i bytes = _mm_loadl_epi64((const void *)codes);
#if REAL_BYTES == 4
    out[0] =
        _mm256_permutex2var_ps(reg_load(table), _mm256_cvtepu8_epi32(bytes), reg_load(table + 8));
#else
    const __m512d all = _mm512_permutex2var_pd(_mm512_loadu_pd(table), _mm512_cvtepu8_epi64(bytes),
                                               _mm512_loadu_pd(table + 8));
#if REG_BYTES == 64
    out[0] = all;
#else
    out[0] = _mm512_castpd512_pd256(all);
    out[1] = _mm512_extractf64x4_pd(all, 1);
#endif
#endif
}
#endif

#if PARTS == 1 && REG_BYTES == 32
#define HAS_GATHER_INSTRUCTION
INLINE __m256i eight_indices(const void *index, const int index_bytes) {
    return index_bytes == 1   ? _mm256_cvtepu8_epi32(_mm_loadl_epi64(index))
           : index_bytes == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128(index))
                              : _mm256_loadu_si256(index);
}

/* out[l] = x[index[l]] and y[row[l]] = values[l], for 8 lanes. */
INLINE void gather_by_instruction(reg *out, const scalar *x, const void *index,
                                  const int index_bytes) {
    const __m256i at = eight_indices(index, index_bytes);
#if REAL_BYTES == 4
    out[0] = _mm256_i32gather_ps(x, at, 4);
#else
    const __m512d all = _mm512_i32gather_pd(at, x, 8);
    out[0] = _mm512_castpd512_pd256(all);
    out[1] = _mm512_extractf64x4_pd(all, 1);
#endif
}

INLINE void scatter_by_instruction(scalar *y, const uint16_t *row, const reg *values) {
#if REAL_BYTES == 4
    _mm256_i32scatter_ps(y, eight_indices(row, 2), values[0], 4);
#else
    const __m512d all = _mm512_insertf64x4(_mm512_castpd256_pd512(values[0]), values[1], 1);
    _mm512_i32scatter_pd(y, eight_indices(row, 2), all, 8);
#endif
}
#endif

#endif
