/* libsprat-cuda: the same matrix on an NVIDIA GPU, in float and double.
 *
 *     sprat_cuda_matrix *d;
 *     if (sprat_cuda_create(&d, a, NULL) != SPRAT_OK) puts(sprat_cuda_error());
 *     sprat_cuda_mv_f64(d, SPRAT_NO_TRANS, 1.0, device_x, 0.0, device_y, stream);
 *     sprat_cuda_free(d);
 *
 * This back end has been compiled, and emulated on a CPU. It has not been run on a device.
 *
 * A device matrix belongs to the device that was current when it was made. Its products and updates
 * share scratch memory, so they must not run at the same time: use one stream, or order the streams
 * with events. A handle from another release of libsprat is refused. */
#ifndef SPRAT_CUDA_H
#define SPRAT_CUDA_H

#include <sprat.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sprat_cuda_matrix sprat_cuda_matrix;
typedef struct CUstream_st *sprat_cuda_stream; /* a cudaStream_t; NULL is the legacy stream */

typedef struct sprat_cuda_options {
    /* SPRAT_VALUES_CHANGE, here or on the handle, allows sprat_cuda_update_values.
     * SPRAT_NO_SECOND_PLAN saves the transpose's memory; only a symmetric matrix then has one. */
    uint32_t flags;
    /* "scan", "slices", "blocks r=3 c=3" or "diagonals"; it runs or is refused. */
    const char *force;
    int64_t reserved[8];
} sprat_cuda_options;

/* Plans the matrix, copies it to the current device and waits for the copy. `a` may be freed
 * afterwards; its allocator, if any, must outlive *d. `options` may be NULL. On failure *d is NULL:
 * SPRAT_ERROR_UNSUPPORTED without a driver or a device, SPRAT_ERROR_MEMORY without memory. */
SPRAT_API sprat_status sprat_cuda_create(sprat_cuda_matrix **d, const sprat_matrix *a,
                                         const sprat_cuda_options *options);

/* Queues y = alpha * op(A) * x + beta * y, for x and y in device memory. It neither allocates nor
 * waits, so a graph can capture it. Accuracy, Inf and NaN are as for sprat_mv_f64. Every run gives
 * the same bits, which need not be the CPU's. */
SPRAT_API sprat_status sprat_cuda_mv_f64(const sprat_cuda_matrix *d, sprat_op op, double alpha,
                                         const double *x, double beta, double *y,
                                         sprat_cuda_stream stream);
SPRAT_API sprat_status sprat_cuda_mv_f32(const sprat_cuda_matrix *d, sprat_op op, float alpha,
                                         const float *x, float beta, float *y,
                                         sprat_cuda_stream stream);

/* Queues new values from device memory: as many as the handle was first given, in that order.
 * It neither allocates nor waits, and leaves the handle as it is. */
SPRAT_API sprat_status sprat_cuda_update_values(sprat_cuda_matrix *d, const void *values,
                                                sprat_cuda_stream stream);

typedef struct sprat_cuda_info {
    int64_t plan_bytes;   /* what a forward product reads, x and y aside */
    int64_t device_bytes; /* all that it holds on the device */
    const char *plan;     /* one line; the device matrix owns it */
    int64_t reserved[8];
} sprat_cuda_info;

SPRAT_API sprat_status sprat_cuda_describe(const sprat_cuda_matrix *d, sprat_cuda_info *info);

/* Its queued work must have finished. NULL is fine. */
SPRAT_API void sprat_cuda_free(sprat_cuda_matrix *d);

/* Why this thread's last call from this header failed. Valid until its next one that returns a
 * status. */
SPRAT_API const char *sprat_cuda_error(void);

#ifdef __cplusplus
}
#endif
#endif
