/* What this processor can run, and how large its caches are. */
#ifndef SPRAT_SIMD_CPU_H
#define SPRAT_SIMD_CPU_H

#include <sprat.h>
#include <stdbool.h>

typedef enum sprat_isa { SPRAT_PORTABLE, SPRAT_NEON, SPRAT_AVX2, SPRAT_AVX512 } sprat_isa;

typedef struct sprat_cpu {
    sprat_isa isa; /* the best that the processor, the system and SPRAT_ISA allow */
    enum { SPRAT_OTHER_CPU, SPRAT_INTEL_CPU } family;
    int64_t l2_bytes, l3_bytes;
} sprat_cpu;

/* Fails if SPRAT_ISA names no instruction set. */
sprat_status sprat_cpu_detect(sprat_cpu *cpu);
const char *sprat_isa_name(sprat_isa isa);

/* Whether a kernel that streams from memory gains by also prefetching into L2. Zen 4 does;
 * Skylake loses. */
bool sprat_cpu_likes_far_prefetch(void);

#endif
