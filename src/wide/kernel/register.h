/* A register of BYTES, which the including file may choose. Here a lane is a vector of the block
 * and no layout depends on the number of lanes, so these kernels use whole registers, not vecs. */
#ifndef SPRAT_WIDE_KERNEL_REGISTER_H
#define SPRAT_WIDE_KERNEL_REGISTER_H

#include "simd/number.h"
#include "wide/kernels.h"

#define PASTE_(name, suffix) sprat_wide_##name##_##suffix
#define PASTE(name, suffix) PASTE_(name, suffix)
#define NAMED(name) PASTE(name, KERNEL_SUFFIX)

#if defined(__AVX512F__)
#define LARGEST_BYTES 64
#elif defined(__AVX2__)
#define LARGEST_BYTES 32
#else
#define LARGEST_BYTES 16
#endif
#ifndef BYTES
#define BYTES LARGEST_BYTES
#endif

/* Two floats take the lower half of a register. */
#define HELD_BYTES (BYTES < 16 ? 16 : BYTES)

enum { LINE = 64 };

typedef real reg __attribute__((vector_size(HELD_BYTES)));
typedef real loose_reg __attribute__((vector_size(HELD_BYTES), aligned(1), may_alias));

#if defined(SPRAT_COMPACT_KERNELS) || !defined(__OPTIMIZE__)
#define UNROLL_ALL
#else
#define UNROLL_ALL _Pragma("GCC unroll 24")
#endif
#define EACH(i, count)                                                                             \
    UNROLL_ALL                                                                                     \
    for (int i = 0; (i) < (count); (i)++)

#if BYTES == 8
typedef double two_pairs __attribute__((vector_size(16)));
typedef double loose_pair __attribute__((aligned(1), may_alias));
INLINE reg load(const void *p) { return (reg)(two_pairs){*(const loose_pair *)p, 0}; }
INLINE void store(void *p, reg a) { *(loose_pair *)p = ((two_pairs)a)[0]; }
#else
INLINE reg load(const void *p) { return *(const loose_reg *)p; }
INLINE void store(void *p, reg a) { *(loose_reg *)p = a; }
#endif

/* The initialiser {f(0), f(1), ...} with an element for each real. */
#define LIST_2(f, i) f(i), f((i) + 1)
#define LIST_4(f, i) LIST_2(f, i), LIST_2(f, (i) + 2)
#define LIST_8(f, i) LIST_4(f, i), LIST_4(f, (i) + 4)
#if HELD_BYTES / REAL_BYTES == 2
#define FROM_LANES(f) ((reg){LIST_2(f, 0)})
#elif HELD_BYTES / REAL_BYTES == 4
#define FROM_LANES(f) ((reg){LIST_4(f, 0)})
#elif HELD_BYTES / REAL_BYTES == 8
#define FROM_LANES(f) ((reg){LIST_8(f, 0)})
#else
#define FROM_LANES(f) ((reg){LIST_8(f, 0), LIST_8(f, 8)})
#endif

INLINE reg splat(real a) {
#define LANE(i) a
    return FROM_LANES(LANE);
#undef LANE
}

/* Prefetches the line at p + ahead. A line that another core shares is slow to write unless it was
 * asked for so, and processors with AVX2 know that instruction or ignore it. */
INLINE void fetch(const void *p, int64_t ahead, const bool to_write) {
    const char *line = (const char *)((uintptr_t)p + ahead);
    if (!to_write)
        __builtin_prefetch(line);
#if defined(__AVX2__)
    else
        __asm__("prefetchw (%0)" : : "r"(line));
#else
    else
        __builtin_prefetch(line, 1);
#endif
}

/* i * a, where a holds complex numbers */
INLINE reg turned(reg a) {
#define SWAPPED(i) a[(i) ^ 1]
#define SIGN(i) ((i) % 2 ? 1 : -1)
    return FROM_LANES(SWAPPED) * FROM_LANES(SIGN);
#undef SWAPPED
#undef SIGN
}

/* fused is a * b + c. stream stores past the caches, to an address aligned to the register. */
#if defined(__AVX2__)
#include <immintrin.h>
#if BYTES == 64
#define SIZED(op) _mm512_##op
#elif BYTES == 32
#define SIZED(op) _mm256_##op
#else
#define SIZED(op) _mm_##op
#endif
#if REAL_BYTES == 8
#define MM(op) SIZED(op##_pd)
#else
#define MM(op) SIZED(op##_ps)
#endif
INLINE reg fused(reg a, reg b, reg c) { return MM(fmadd)(a, b, c); }
INLINE void stream(void *p, reg a) { MM(stream)((real *)p, a); }
INLINE void stream_fence(void) { _mm_sfence(); }
#else
#if defined(__aarch64__)
#include <arm_neon.h>
#endif
INLINE reg fused(reg a, reg b, reg c) {
#if defined(__aarch64__) && REAL_BYTES == 8
    return vfmaq_f64(c, a, b);
#elif defined(__aarch64__)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}
INLINE void stream(void *p, reg a) { store(p, a); }
INLINE void stream_fence(void) {}
#endif

/* The same on the lower half of a register, which leaves zeros in the upper. With intrinsics the
 * compiler would move each sum between a half and a whole register. */
#if BYTES == 64
INLINE reg load_half(const void *p) {
    reg a;
    __asm__("vmovups %1, %t0" : "=v"(a) : "m"(*(const __m256_u *)p));
    return a;
}
INLINE void store_half(void *p, reg a) { _mm256_storeu_ps(p, _mm512_castps512_ps256((__m512)a)); }
INLINE reg fused_half(reg a, reg b, reg c) {
#if REAL_BYTES == 8
    __asm__("vfmadd231pd %t2, %t1, %t0" : "+v"(c) : "v"(a), "v"(b));
#else
    __asm__("vfmadd231ps %t2, %t1, %t0" : "+v"(c) : "v"(a), "v"(b));
#endif
    return c;
}
#else /* smaller registers are never halved */
#define load_half load
#define store_half store
#define fused_half fused
#endif

#endif
