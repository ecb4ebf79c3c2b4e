/* What every kernel file needs. The files of this folder are compiled once per instruction set and
 * scalar type. A kernel is an inlined body whose last arguments are constants, and a dispatch that
 * turns the strip's header into those constants. */
#ifndef SPRAT_ENCODING_KERNEL_KERNEL_H
#define SPRAT_ENCODING_KERNEL_KERNEL_H

#include "base/prefetch.h"
#include "encoding/kernels.h"
#include "encoding/layouts.h"
#include "simd/vec.h"

/* NAMED(slices) is sprat_slices_avx2_f64, for instance. */
#define PASTE_(name, suffix) sprat_##name##_##suffix
#define PASTE(name, suffix) PASTE_(name, suffix)
#define NAMED(name) PASTE(name, KERNEL_SUFFIX)

/* Further copies of a kernel are worth their code only where the registers hold eight vecs of
 * reals. */
#if PARTS == 1 && (REG_BYTES > 16 || defined(HAS_MANY_REGISTERS))
#define ROOMY 1
#else
#define ROOMY 0
#endif

/* Doubles on NEON: the four registers of one vec already hide a multiply-add's latency. */
#define LONG_VECS (ROOMY && REGS == 4)

enum { LINE = 64, PREFETCH_BYTES = 3072 };

/* Prefetches never fault, so the address may lie anywhere. */
INLINE void prefetch(const void *p, size_t ahead) {
    __builtin_prefetch((const void *)((uintptr_t)p + ahead));
}

/* Keeps a dense vector ahead of a kernel that goes through it a vec at a time, and is at p[k]. */
INLINE void prefetch_far_vec(const scalar *p, size_t k) {
    UNROLL
    for (size_t line = 0; line < sizeof(vec); line += LINE)
        sprat_prefetch_far(p, k * sizeof *p + SPRAT_FAR_BYTES / 2 + line);
}

/* Hides how a pointer was computed. GCC would otherwise redo that sum at every use in a loop. */
INLINE void *settled(const void *p) {
    __asm__("" : "+r"(p));
    return (void *)p;
}

INLINE bool is_conjugated(const sprat_strip *s) {
    return PARTS == 2 && s->flags & SPRAT_CONJUGATED;
}

typedef struct slots {
    const uint8_t *bytes; /* the values or codes; for a constant, the presence bits */
    const scalar *table;
    sprat_fetching fetching; /* a constant */
    bool conjugated;
} slots;

INLINE slots slots_of(const sprat_strip *s, const sprat_fetching fetching) {
    return (slots){settled(sprat_section(s, s->values_at)), settled(sprat_section(s, s->table_at)),
                   fetching, is_conjugated(s)};
}

/* The mirror images of these values. */
INLINE vec vec_images(vec values, bool conjugated) {
    return conjugated ? vec_conj(values) : values;
}

/* The first `count` lanes conjugated, and the others as they are. */
INLINE vec vec_conj_first(vec values, int count) {
    const unsigned first = first_lanes(count);
    return vec_add(vec_keep(vec_conj(values), first), vec_keep(values, ~first));
}

/* For a constant: the mask of the 8 slots from k on. */
INLINE unsigned presence(slots v, size_t k) {
    uint16_t bits = 0;
    __builtin_memcpy(&bits, v.bytes + k / 8, sizeof bits);
    return bits >> k % 8;
}

/* The 8 slots from k on. */
INLINE vec load_slots(slots v, size_t k, const sprat_codec codec) {
    if (codec == SPRAT_PLAIN)
        return vec_load((const scalar *)v.bytes + k);
    if (codec == SPRAT_FLOAT)
        return vec_widen((const float *)v.bytes + k);
    if (codec == SPRAT_CONSTANT)
        return vec_keep(vec_splat(v.table), presence(v, k));
#ifdef HAS_LOOKUP_16
    if (codec == SPRAT_SMALL_TABLE) {
        vec found;
        lookup_16(found.r, v.table, v.bytes + k);
        return found;
    }
#endif
    size_t at[LANES];
    UNROLL
    for (int l = 0; l < LANES; l++)
        at[l] = v.bytes[k + l];
    return vec_gather(v.table, at);
}

/* Keeps the stream of values ahead of a kernel that is about to use `count` slots from k on. */
INLINE void prefetch_slots(slots v, size_t k, const int count, const sprat_codec codec) {
    const size_t size = sprat_slot_bytes(codec, sizeof(scalar));
    if (size < 4 || v.fetching == SPRAT_UNPREFETCHED)
        return;
    UNROLL
    for (size_t line = 0; line < count * size; line += LINE) {
        prefetch(v.bytes + k * size, PREFETCH_BYTES + line);
        if (v.fetching == SPRAT_FAR)
            sprat_prefetch_far(v.bytes + k * size, SPRAT_FAR_BYTES + line);
    }
}

/* The same for indices, which the processor fetches soon enough unless they come from memory. */
INLINE void prefetch_indices(slots v, const void *index, size_t k, const int index_bytes) {
    if (v.fetching == SPRAT_FAR)
        sprat_prefetch_far(index, (k + SPRAT_FAR_BYTES / 8) * index_bytes);
}

/* The 8 indices from k on. Two 16-bit indices share a load, since loads are what gathers lack. */
INLINE void load_indices(size_t at[LANES], const void *index, size_t k, const int index_bytes) {
    UNROLL
    for (int l = 0; l < LANES; l += 2)
        if (index_bytes == 2) {
            uint32_t both = 0;
            __builtin_memcpy(&both, (const uint16_t *)index + k + l, sizeof both);
            at[l] = both & 0xffff;
            at[l + 1] = both >> 16;
        } else {
            at[l] = sprat_index_at(index, k + l, index_bytes);
            at[l + 1] = sprat_index_at(index, k + l + 1, index_bytes);
        }
}

/* The run's elements of x, and zeros. Where masks are slow, all lanes are loaded and the others
 * cleared, unless the window of `cols` elements ends among them. */
INLINE vec load_run(const scalar *x, const sprat_column_run *run, int32_t cols) {
#ifdef BRANCHES_ON_MASKS
    if (__builtin_expect(run->first <= cols - LANES, true))
        return vec_keep(vec_load(x + run->first), run->mask);
#else
    (void)cols;
#endif
    return vec_load_masked(x + run->first, run->mask);
}

INLINE void put(scalar *y, scalar sum, bool add) { *y = add ? num_add(*y, sum) : sum; }

INLINE void put_masked(scalar *y, unsigned mask, vec sum, bool add) {
    if (add)
        sum = vec_add(vec_load_masked(y, mask), sum);
    if (mask == ALL_LANES)
        vec_store(y, sum);
    else
        vec_store_masked(y, mask, sum);
}

/* Defines the kernel `one` from body(strip, x, y, add, fetching), and the copies that COPIES lists:
 * even a branch around the prefetches would cost 4% in the cache. Constants and tables need no
 * copy, since they are not prefetched. Only plain reals are common enough for the unprefetched one.
 */
#define DEFINE_COPY(name, body, fetching, exists)                                                  \
    static void name(const sprat_strip *s, const void *x, void *y, bool add) {                     \
        if (REG_BYTES > 16 && (exists))                                                            \
            body(s, x, y, add, fetching);                                                          \
        else                                                                                       \
            one(s, x, y, add);                                                                     \
    }
#define DEFINE_KERNELS(body)                                                                       \
    __attribute__((noinline)) static void one(const sprat_strip *s, const void *x, void *y,        \
                                              bool add) {                                          \
        body(s, x, y, add, SPRAT_NEAR);                                                            \
    }                                                                                              \
    DEFINE_COPY(far, body, SPRAT_FAR, s->codec <= SPRAT_FLOAT)                                     \
    DEFINE_COPY(unprefetched, body, SPRAT_UNPREFETCHED, PARTS == 1 && s->codec == SPRAT_PLAIN)
#define COPIES                                                                                     \
    [SPRAT_FAR] = SPRAT_IF_HOSTED(far), [SPRAT_UNPREFETCHED] = SPRAT_IF_HOSTED(unprefetched)

/* Calls body(arguments, codec) with the codec as a constant, among those that the type has. */
#if PARTS == 2
#define WITH_FLOATS(codec, body, ...) ((void)(codec), body(__VA_ARGS__, SPRAT_PLAIN))
#define WITH_CONSTANT WITH_FLOATS
#define WITH_ANY_CODEC WITH_FLOATS
#else
#define WITH_FLOATS(codec, body, ...)                                                              \
    (REAL_BYTES == 8 && (codec) == SPRAT_FLOAT ? body(__VA_ARGS__, SPRAT_FLOAT)                    \
                                               : body(__VA_ARGS__, SPRAT_PLAIN))
#define WITH_CONSTANT(codec, body, ...)                                                            \
    ((codec) == SPRAT_CONSTANT ? body(__VA_ARGS__, SPRAT_CONSTANT)                                 \
                               : WITH_FLOATS(codec, body, __VA_ARGS__))
#ifdef HAS_LOOKUP_16
#define WITH_TABLE(codec, body, ...)                                                               \
    ((codec) == SPRAT_SMALL_TABLE ? body(__VA_ARGS__, SPRAT_SMALL_TABLE)                           \
                                  : body(__VA_ARGS__, SPRAT_TABLE))
#else
#define WITH_TABLE(codec, body, ...) body(__VA_ARGS__, SPRAT_TABLE)
#endif
#define WITH_ANY_CODEC(codec, body, ...)                                                           \
    ((codec) >= SPRAT_SMALL_TABLE ? WITH_TABLE(codec, body, __VA_ARGS__)                           \
                                  : WITH_CONSTANT(codec, body, __VA_ARGS__))
#endif

/* A loop over the rows of a node that keeps their sums in registers, whether or not the height is
 * a constant. */
#define EACH_ROW(l, height, tallest)                                                               \
    UNROLL                                                                                         \
    for (int l = 0; (l) < (tallest); (l)++)                                                        \
        if ((l) < (height))

/* Call body(arguments, height), with the commonest heights, or those up to 6, as constants. */
#if ROOMY && REG_BYTES > 16
#define WITH_COMMON_HEIGHT(height, body, ...)                                                      \
    ((height) == 3   ? body(__VA_ARGS__, 3)                                                        \
     : (height) == 6 ? body(__VA_ARGS__, 6)                                                        \
                     : body(__VA_ARGS__, height))
#else
#define WITH_COMMON_HEIGHT(height, body, ...) body(__VA_ARGS__, height)
#endif
#if ROOMY
#define WITH_HEIGHT_TO_6(height, body, ...)                                                        \
    ((height) == 3   ? body(__VA_ARGS__, 3)                                                        \
     : (height) == 6 ? body(__VA_ARGS__, 6)                                                        \
     : (height) == 1 ? body(__VA_ARGS__, 1)                                                        \
     : (height) == 2 ? body(__VA_ARGS__, 2)                                                        \
     : (height) == 4 ? body(__VA_ARGS__, 4)                                                        \
                     : body(__VA_ARGS__, 5))
#else
#define WITH_HEIGHT_TO_6 WITH_COMMON_HEIGHT
#endif

#endif
