#include "simd/cpu.h"

#include "base/error.h"
#include "base/system.h"
#include <stdlib.h>
#include <strings.h>

static const char *const names[] = {"portable", "neon", "avx2", "avx512"};

const char *sprat_isa_name(sprat_isa isa) { return names[isa]; }

#if defined(__x86_64__)
#include <cpuid.h>

typedef struct registers {
    unsigned a, b, c, d;
} registers;

static registers cpuid(unsigned leaf) {
    registers r = {0};
    __get_cpuid_count(leaf, 0, &r.a, &r.b, &r.c, &r.d);
    return r;
}

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* The system must also save the wider registers, which XCR0 tells. */
static sprat_isa best_isa(void) {
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
    const unsigned later = cpuid(7).b;
    if (!has_all(cpuid(1).c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_POPCNT) ||
        !has_all(later, bit_AVX2 | bit_BMI2))
        return SPRAT_PORTABLE;
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    if (has_all(saved, SAVES_ZMM) &&
        has_all(later, bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ))
        return SPRAT_AVX512;
    return has_all(saved, SAVES_YMM) ? SPRAT_AVX2 : SPRAT_PORTABLE;
}
#elif defined(__aarch64__)
static sprat_isa best_isa(void) { return SPRAT_NEON; }
#else
static sprat_isa best_isa(void) { return SPRAT_PORTABLE; }
#endif

static sprat_cpu machine;

static void examine_machine(void) { machine.isa = best_isa(); }

/* Once, as each cpuid instruction traps in a virtual machine. */
static sprat_cpu this_machine(void) {
    static sprat_once once = SPRAT_NOT_YET;
    sprat_call_once(&once, examine_machine);
    return machine;
}

sprat_status sprat_cpu_detect(sprat_cpu *cpu) {
    *cpu = this_machine();
    const char *cap = getenv("SPRAT_ISA");
    if (!cap || !*cap)
        return SPRAT_OK;
    for (sprat_isa isa = SPRAT_PORTABLE; isa <= SPRAT_AVX512; isa++)
        if (strcasecmp(cap, names[isa]) == 0) {
            if (isa < cpu->isa)
                cpu->isa = isa == SPRAT_NEON ? SPRAT_PORTABLE : isa;
            return SPRAT_OK;
        }
    return sprat_fail(SPRAT_ERROR_ARGUMENT,
                      "SPRAT_ISA is \"%.40s\"; it takes portable, neon, avx2 or avx512", cap);
}
