#include "run/fetching.h"

#include "base/scalar.h"
#include "base/traits.h"

/* Beyond the second, a thread brings only its L2: it may share L3 with the others, and prefetches
 * cost less than they can gain. */
static int64_t for_threads(int64_t bytes_of_one, int32_t threads) {
    return bytes_of_one * sprat_min(threads, 2) +
           sprat_machine()->l2_bytes * sprat_max(threads - 2, 0);
}

sprat_fetching sprat_fetching_for(int64_t bytes, int32_t threads) {
    const sprat_traits *machine = sprat_machine();
    if (bytes > for_threads(machine->cached_bytes, threads))
        return machine->prefetches_into_l2 ? SPRAT_FAR : SPRAT_NEAR;
    if (machine->gathers_quickly)
        return SPRAT_GATHERING;
    return bytes > for_threads(machine->unprefetched_bytes, threads) ? SPRAT_NEAR
                                                                     : SPRAT_UNPREFETCHED;
}
