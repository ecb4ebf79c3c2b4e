/* One product on a wide plan. No choice made here changes the bits, except the cut into slabs,
 * which depends on the plan, the width and the layout alone. */
#ifndef SPRAT_WIDE_JOB_H
#define SPRAT_WIDE_JOB_H

#include "wide/plan.h"

/* A slab as `tiles` tiles of `registers` each, of which the first `longer` have one more. */
typedef struct sprat_tiling {
    int32_t tiles, registers, longer;
} sprat_tiling;

/* The vectors that are multiplied together. */
typedef struct sprat_slab {
    int64_t first_vector, vectors;
    uintptr_t x; /* its first vector, in the caller's X or in the copy */
    int64_t x_step;
    int64_t x_last, z_last;                    /* where the last register lies in a row, in bytes */
    int64_t fetched_bytes;                     /* of a row of X, to reach each of its lines */
    const sprat_pass_kernels *passes, *halved; /* the second is for the last tile, or NULL */
    sprat_tiling tiling[SPRAT_TALLEST];
} sprat_slab;

/* How many of a thread's bites have been taken. A thread that is done helps its neighbours. */
typedef struct sprat_bites {
    _Alignas(128) atomic_int taken;
} sprat_bites;

typedef struct sprat_wide_job {
    const sprat_wide *plan;
    const sprat_product *product;
    int64_t size; /* of a scalar */
    double alpha[2], beta[2];
    bool conjugate, by_rows;
    bool adds_y, scales; /* beta is not 0; that, or alpha is not 1 */

    int64_t slabs;
    int64_t step;    /* bytes between the rows of the copy of X, and of sums in scratch */
    bool may_copy_x; /* a slab that already lies as its copy would is not copied */
    bool prefetches, fetches_bands; /* for whole rows; for sheets */
    bool streams, streams_copy;     /* Z, and the copy of X, go past the caches */
    bool direct;                    /* kernels write whole rows straight into Z */
    int32_t threads, bites;

    /* Scratch. Each thread has `own_bytes` of its own: sums, and then room to transpose them. */
    sprat_bites *taken;
    char *own, *partials, *copy;
    int64_t own_bytes, sums_bytes;

    sprat_slab slab;
} sprat_wide_job;

/* Where a row of the slab begins in the caller's X, Y or Z, in bytes. */
static inline int64_t sprat_slab_offset(const sprat_wide_job *job, int64_t row, int64_t ld) {
    const int64_t vector = job->slab.first_vector;
    return (job->by_rows ? row * ld + vector : vector * ld + row) * job->size;
}

/* Tasks for the job's threads. The second adds up the sheets that have several slices. */
void sprat_multiply_bites(void *job, int32_t t);
void sprat_join_slices(void *job, int32_t t);

#endif
