#include "simd/cpu.h"

#include "base/error.h"
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static const char *const names[] = {"portable", "neon", "avx2", "avx512"};

const char *sprat_isa_name(sprat_isa isa) { return names[isa]; }

static sprat_cpu machine = {.l2_bytes = 512 << 10, .l3_bytes = 16 << 20};

/* Once, as each cpuid instruction traps in a virtual machine. */
static void examine_machine(void) {
#if defined(__x86_64__)
    /* These builtins also check that the system saves the wider registers. */
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        machine.isa = SPRAT_AVX2;
    if (machine.isa == SPRAT_AVX2 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        machine.isa = SPRAT_AVX512;
    machine.family = __builtin_cpu_is("intel") ? SPRAT_INTEL_CPU : SPRAT_OTHER_CPU;
#elif defined(__aarch64__)
    machine.isa = SPRAT_NEON;
#endif
#ifdef _SC_LEVEL2_CACHE_SIZE
    const long l2 = sysconf(_SC_LEVEL2_CACHE_SIZE), l3 = sysconf(_SC_LEVEL3_CACHE_SIZE);
    const long reachable = 32 << 20; /* of a larger L3, the rest serves other cores */
    if (l2 > 0)
        machine.l2_bytes = l2;
    if (l3 > 0)
        machine.l3_bytes = l3 < reachable ? l3 : reachable;
#endif
}

static sprat_cpu this_machine(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, examine_machine);
    return machine;
}

bool sprat_cpu_likes_far_prefetch(void) { return this_machine().family != SPRAT_INTEL_CPU; }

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
