#include "base/traits.h"

#include "base/scalar.h"
#include "base/system.h"

/* The sizes stand where the system gives none, and are those of a typical server core. Waking a
 * thread takes a microsecond or two, so it should get several times that to do. */
static sprat_traits machine = {.l2_bytes = 1 << 20,
                               .l3_bytes = 32 << 20,
                               .l2_cycles_per_byte = 0.05,
                               .l3_cycles_per_byte = 0.07,
                               .memory_cycles_per_byte = 0.28,
                               .cached_bytes = 8 << 20,
                               .prefetches_into_l2 = true,
                               .least_cycles = 10000,
                               .least_steps = 16384,
                               .least_bytes = 100000};

#ifdef __x86_64__
#include <cpuid.h>

static bool is_intel(void) {
    unsigned maker = 0;
    __get_cpuid_max(0, &maker);
    return maker == signature_INTEL_ebx;
}

/* Those with AVX512-FP16, which are Sapphire Rapids and later. Earlier ones have microcode against
 * Downfall that makes a gather four times slower. On Zen 4 and 5 it is half as fast as loads. */
static bool is_recent_xeon(void) {
    unsigned unused = 0, features = 0;
    __get_cpuid_count(7, 0, &unused, &unused, &unused, &features);
    return is_intel() && features >> 23 & 1;
}
#else
static bool is_intel(void) { return false; }
static bool is_recent_xeon(void) { return false; }
#endif

static void examine_machine(void) {
    const int64_t reachable_l3 = 32 << 20; /* of a larger one, the rest serves other cores */
    const sprat_caches caches = sprat_read_caches("");
    if (caches.l2_bytes)
        machine.l2_bytes = caches.l2_bytes;
    if (caches.l3_bytes)
        machine.l3_bytes = sprat_min(caches.l3_bytes, reachable_l3);

    machine.unprefetched_bytes = is_intel() ? machine.l2_bytes : 4 * machine.l2_bytes;
    machine.gathers_quickly = is_recent_xeon();

    /* Its server cores draw less from L3. Prefetching into L2 loses on Skylake; Zen gains. */
    if (is_intel()) {
        machine.l3_cycles_per_byte = 0.14;
        machine.prefetches_into_l2 = false;
    }
}

const sprat_traits *sprat_machine(void) {
    static sprat_once once = SPRAT_NOT_YET;
    sprat_call_once(&once, examine_machine);
    return &machine;
}
