/* A job is one product with one group of vectors, prepared: all that its threads need to know. */
#ifndef SPRAT_RUN_JOB_H
#define SPRAT_RUN_JOB_H

#include "run/balancer.h"
#include "run/schedule.h"

enum { SPRAT_LARGEST_GROUP = 16 };

/* How much of one share the threads have taken. */
typedef struct sprat_taken {
    _Alignas(64) atomic_int portions;
} sprat_taken;

typedef struct sprat_job {
    const sprat_schedule *schedule;
    const sprat_dense_kernels *dense;
    size_t size; /* of a scalar */
    int32_t threads, vectors;

    /* The operands. The kernels read x: the caller's, or a copy that is adjacent or conjugated. */
    sprat_view given_x, x;
    sprat_epilogue epilogue;
    bool copies_x;
    bool row_major; /* for the kernels that take a row of x at a time */
    bool scales;    /* alpha is not 1, or the sums are conjugated */
    bool in_place;  /* the sums are the result, and z is laid out as the kernels write */

    sprat_fetching fetching; /* of the kernels */
    bool large_vectors;      /* x and z alone outgrow the caches */
    bool backwards;          /* each thread takes its panels last to first */
    bool timed;              /* for the balancer */
    bool helps;              /* a thread that is done takes from its neighbours' shares */
    bool joins_together;     /* adding the spills between threads is worth a phase */

    /* Scratch. */
    sprat_balancer *balancer;
    sprat_taken *taken; /* for each thread */
    char *dots;         /* each panel's part of the dot product, or NULL */
    char *stage;
    char *kept;  /* see sprat_panel */
    char *slots; /* each of slot_rows rows */
    int64_t slot_rows;
    int32_t slots_per_thread; /* 0: each panel has one instead */
    char *spare; /* spare_bytes for each thread: decoded values, then room for a column map */
    size_t spare_bytes, decoded_bytes;
} sprat_job;

/* The job's vectors in scratch that has room for `rows` rows of each. */
static inline sprat_view sprat_scratch_view(const sprat_job *job, void *memory, int64_t rows) {
    return job->row_major ? (sprat_view){memory, job->vectors, 1, false}
                          : (sprat_view){memory, 1, rows, false};
}

/* The same vectors from row `row` on. The row may be negative, or past the end. */
static inline sprat_view sprat_from_row(const sprat_job *job, sprat_view v, int64_t row) {
    v.at = (void *)((uintptr_t)v.at + (uintptr_t)(row * v.row_step) * job->size);
    return v;
}

static inline void *sprat_vector_of(const sprat_job *job, sprat_view v, int32_t vector) {
    return (void *)((uintptr_t)v.at + (uintptr_t)(vector * v.vector_step) * job->size);
}

/* Brings scalars into the cache with loads: AMD's cores drop much of a long burst of prefetches. */
static inline void sprat_fetch(const sprat_job *job, const void *first, int64_t count) {
    const volatile char *bytes = first;
    for (int64_t at = 0, end = count * (int64_t)job->size; at < end; at += 64)
        (void)bytes[at];
}

/* ---- job.c: all phases. The dot product ends in the first of `dots`. ---- */

void sprat_run_job(sprat_job *job);

/* ---- stage.c: thread t's part of filling the stage ---- */

void sprat_stage_share(void *job, int32_t t);

/* ---- panel.c ----
 * Here and below, `sums` is addressed by the rows of z, though it holds only an output range. */

/* sums = panel * x, with the spare scratch of thread t. *masks says whether to begin with the
 * kernels that mask fill, and is set for the next panel. The bits do not depend on it. */
void sprat_multiply_panel(const sprat_job *job, const sprat_panel *panel, sprat_view sums,
                          int32_t t, bool *masks);

/* ---- epilogue.c ---- */

/* z = alpha * sums + beta * y in panel n's own rows, and sums = alpha * sums where it spills. Sets
 * the panel's part of the dot product. */
void sprat_finish_panel(const sprat_job *job, int32_t n, sprat_view sums);

/* z += sums */
void sprat_add_rows(const sprat_job *job, sprat_view sums, sprat_range rows);

/* z = beta * y in the first `length` rows, and *dot = conj(x) . z unless it is NULL. The job needs
 * only its operands. */
void sprat_scale_y(const sprat_job *job, int64_t length, void *dot);

#endif
