/* Sizes of the scalar types, and small integer helpers. */
#ifndef SPRAT_BASE_SCALAR_H
#define SPRAT_BASE_SCALAR_H

#include <sprat.h>
#include <stdbool.h>
#include <string.h>

/* For a loop that is written once and compiled for each value of a constant argument. */
#define SPRAT_SPECIALISED static inline __attribute__((always_inline))

static inline size_t sprat_scalar_bytes(sprat_scalar scalar) {
    return scalar == SPRAT_F32 ? 4 : scalar == SPRAT_C64 ? 16 : 8;
}

static inline bool sprat_is_complex(sprat_scalar scalar) {
    return scalar == SPRAT_C64 || scalar == SPRAT_C32;
}

/* memcpy of one scalar, without the call. */
static inline void sprat_copy_scalar(void *to, const void *from, size_t size) {
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else
        memcpy(to, from, 16);
}

static inline int64_t sprat_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t sprat_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t sprat_div_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline int64_t sprat_round_up(int64_t a, int64_t b) { return sprat_div_up(a, b) * b; }

#endif
