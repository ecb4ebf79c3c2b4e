/* Sweeps for callers inside the library, whose rows are already checked. The handle is used and
 * freed through the public functions. It keeps no pattern, so it must not be transposed. */
#ifndef SPRAT_SWEEP_SWEEP_H
#define SPRAT_SWEEP_SWEEP_H

#include "base/rows.h"
#include <sprat_sweep.h>

typedef struct sprat_sweep_request {
    sprat_sweep_method method;
    uint32_t flags; /* SPRAT_STORE_F32; SPRAT_VALUES_CHANGE, so that refills allocate nothing */
    const char *force;
    /* A message calls row i by the number base + caller_row[i], or base + i if that is NULL.
     * The array must last until the last refill. */
    int32_t base;
    const int32_t *caller_row;
} sprat_sweep_request;

/* Keeps nothing of `a`. SPRAT_IC0 reads only its lower triangle, and needs no other. */
sprat_status sprat_sweep_from_rows(sprat_sweep **s, const sprat_host *host, const sprat_rows *a,
                                   const sprat_sweep_request *request);

/* Takes the values of `a`, whose pattern is the first one's. A failure changes nothing. */
sprat_status sprat_sweep_refill(sprat_sweep *s, const sprat_rows *a);

#endif
