/* One record of what the planner and the runner know about this machine. It follows from the
 * processor's model alone, never from a clock or the number of threads, so plans are repeatable. */
#ifndef SPRAT_BASE_TRAITS_H
#define SPRAT_BASE_TRAITS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct sprat_traits {
    /* One core's L2, and as much L3 as one core reaches. */
    int64_t l2_bytes, l3_bytes;

    /* Cycles for one core to read a byte from each level. */
    double l2_cycles_per_byte, l3_cycles_per_byte, memory_cycles_per_byte;

    /* A thread that sweeps no more than this finds it in the caches. */
    int64_t cached_bytes;

    /* One that sweeps no more than this is faster without prefetches. */
    int64_t unprefetched_bytes;

    /* Whether the gather and scatter instructions beat single loads and stores. */
    bool gathers_quickly;

    /* Whether a kernel that streams from memory gains by also prefetching into L2. */
    bool prefetches_into_l2;

    /* The price of a wake-up: the least work that pays for one more thread. It is given in cycles,
     * in steps of a few cycles (an entry checked, copied or packed), and in bytes copied. */
    double least_cycles, least_steps, least_bytes;
} sprat_traits;

const sprat_traits *sprat_machine(void);

#endif
