/* Running a pass over a triangle, or other work with its dependencies, on the threads that pay. */
#ifndef SPRAT_SWEEP_RUN_H
#define SPRAT_SWEEP_RUN_H

#include "sweep/triangle.h"
#include <stdatomic.h>

/* How many of a segment's tiles are done, in a cache line of its own. */
typedef struct sprat_progress {
    _Alignas(64) _Atomic int32_t tiles;
} sprat_progress;

/* A pass for several vectors: the bytes from one to the next, in b and in x. */
typedef struct sprat_sweep_batch {
    sprat_sweep_pass first;
    int64_t vectors, b_stride, x_stride;
} sprat_sweep_batch;

/* Work on a segment's tiles from `first` to before `end`. `task` is below the number of threads. */
typedef void sprat_visitor(void *data, int32_t task, const sprat_segment *segment, int32_t first,
                           int32_t end);

/* The threads that a solve would use now. */
int32_t sprat_triangle_threads(const sprat_triangle *t);

/* Visits each tile after all that it reads, on at most sprat_triangle_threads. Here and below,
 * `progress` has room for each segment. */
void sprat_triangle_visit(const sprat_triangle *t, int32_t threads, sprat_progress *progress,
                          sprat_visitor *visit, void *data);

/* The same for any pass. A product may use more, as its rows do not wait. */
int32_t sprat_pass_threads(const sprat_triangle *t, const sprat_sweep_pass *pass);

/* On at most sprat_pass_threads. */
void sprat_triangle_run(const sprat_triangle *t, const sprat_sweep_batch *batch, int32_t threads,
                        sprat_progress *progress);

#endif
