/* What this processor can run. */
#ifndef SPRAT_SIMD_CPU_H
#define SPRAT_SIMD_CPU_H

#include <sprat.h>
#include <stdbool.h>

typedef enum sprat_isa { SPRAT_PORTABLE, SPRAT_NEON, SPRAT_AVX2, SPRAT_AVX512 } sprat_isa;

typedef struct sprat_cpu {
    sprat_isa isa; /* the best that the processor, the system and SPRAT_ISA allow */
} sprat_cpu;

/* Fails if SPRAT_ISA names no instruction set. */
sprat_status sprat_cpu_detect(sprat_cpu *cpu);
const char *sprat_isa_name(sprat_isa isa);

#endif
