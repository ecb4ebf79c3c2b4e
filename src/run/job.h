/* One product of a plan with one group of vectors, as all threads see it. */
#ifndef SPRAT_RUN_JOB_H
#define SPRAT_RUN_JOB_H

#include "base/factors.h"
#include "run/shares.h"

typedef struct sprat_job {
    const sprat_plan *plan;
    const sprat_window_kernels *window;
    size_t size; /* of a scalar */
    int32_t threads, vectors;
    bool row_major;   /* and more than one vector */
    bool direct;      /* kernels write straight into z */
    bool skip;        /* alpha is 0 */
    bool scales;      /* alpha is not 1, or the sums are conjugated */
    bool far;         /* use the kernels for strips that come from memory */
    bool far_vectors; /* x and y alone outgrow the caches */
    bool backwards;
    bool copies_x;
    bool timed;            /* for the shares */
    sprat_view given_x, x; /* the kernels read x: the caller's, or an adjacent or conjugate copy */
    sprat_update update;

    /* Scratch. */
    sprat_shares *shares;
    char *dots;     /* a scalar for each row panel, and one more; NULL without a dot product */
    char *partials; /* each fragment's result */
    char *stage;
    char *windows; /* windows_per_thread of window_bytes each, for each thread */
    size_t window_bytes;
    int64_t window_rows;
    int32_t windows_per_thread; /* 0: one for each panel instead */
    char *spare; /* spare_bytes for each thread: decoded values, then a stage's columns */
    size_t spare_bytes, decoded_bytes;
} sprat_job;

/* A window for the job's vectors at `memory`, with room for `rows` rows of each. */
static inline sprat_view sprat_window_at(const sprat_job *job, void *memory, int64_t rows) {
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

void sprat_clear_window(const sprat_job *job, sprat_view w, int64_t rows);

/* w = panel * x, where w starts at the panel's first row. `t` picks the spare scratch. */
void sprat_multiply_panel(const sprat_job *job, const sprat_panel *panel, sprat_view w, int32_t t);

/* Turns rows [first, first + count) of A * x, which w starts with, into z, and sets a partial dot
 * product. */
void sprat_finish_rows(const sprat_job *job, sprat_view w, int64_t first, int64_t count,
                       int64_t dot);

/* The same in two steps, for a further part of those rows: w becomes alpha * w and joins the
 * partial dot product; later it is added to z. */
void sprat_scale_rows(const sprat_job *job, sprat_view w, int64_t first, int64_t count,
                      int64_t dot);
void sprat_add_spread_rows(const sprat_job *job, sprat_view w, int64_t first, int64_t count);

static inline void sprat_add_rows(const sprat_job *job, sprat_view w, int64_t first,
                                  int64_t count) {
    if (job->update.z.row_step == job->vectors && !job->update.z.padded)
        job->window->add(sprat_from_row(job, job->update.z, first).at, w.at, count * job->vectors);
    else
        sprat_add_spread_rows(job, w, first, count);
}

/* A thread's row panels of a mirrored plan, and afterwards the rows where threads meet. */
void sprat_run_mirrored(const sprat_job *job, int32_t t);
void sprat_join_mirrored(const sprat_job *job);
int32_t sprat_mirrored_windows(const sprat_plan *plan, int32_t threads);

/* The whole product, or the transposed one on the calling thread. The last of `dots` is zero
 * before, and the first is the dot product after. */
void sprat_run_job(const sprat_job *job);
void sprat_run_transposed(const sprat_job *job, bool conjugate);

/* A workspace of at least `bytes` that nobody else is using, or NULL; and giving it back. Its
 * memory starts with the shares. */
sprat_workspace *sprat_take_workspace(const sprat_plan *plan, size_t bytes);
void sprat_return_workspace(sprat_workspace *workspace);

#endif
