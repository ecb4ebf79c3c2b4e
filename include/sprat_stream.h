/* y = alpha * A * x + beta * y through a small local store.
 *
 * The saved plan, x and y lie where only asynchronous copies reach them: external flash, a disk,
 * another processor's memory. Everything passes through one buffer, double-buffered. Nothing is
 * allocated, and of libc only memcpy and memset are used, so this also runs on bare metal.
 *
 *     sprat_stream stream = {.transfers = dma, .store = buffer, .store_bytes = sizeof buffer,
 *                            .plan_bytes = size, .rows = m, .cols = n, .scalar = SPRAT_F32};
 *     sprat_stream_report report;
 *     if (sprat_stream_multiply(&stream, &report) != SPRAT_OK) complain(report.error);
 *
 * The plan must have been made with sprat_options.store_bytes, or by `sprat pack --memory`. */
#ifndef SPRAT_STREAM_H
#define SPRAT_STREAM_H

#include <sprat.h>

#ifdef __cplusplus
extern "C" {
#endif

/* x and y are padded to a multiple of 16 bytes. The padding of y is overwritten. */
typedef enum sprat_space { SPRAT_SPACE_PLAN, SPRAT_SPACE_X, SPRAT_SPACE_Y } sprat_space;

enum { SPRAT_STREAM_TAGS = 4 }; /* tags count from 0 */

/* `get` and `put` start a copy. `wait` returns when all that were started with its tag are done,
 * or have failed. Offsets, sizes and local addresses are multiples of 16. 0 means success. */
typedef struct sprat_transfers {
    int (*get)(void *context, void *to, sprat_space from, uint64_t at, size_t bytes, int tag);
    int (*put)(void *context, const void *from, uint64_t at_in_y, size_t bytes, int tag);
    int (*wait)(void *context, int tag);
    void *context;
    size_t largest; /* copy, a multiple of 16; 0 is 16 KiB */
} sprat_transfers;

/* One worker's part of a product. Workers share nothing, and may run in any order or at once. */
typedef struct sprat_stream {
    sprat_transfers transfers;
    void *store; /* 16-byte aligned */
    size_t store_bytes;
    uint64_t plan_bytes;
    int64_t rows, cols; /* the lengths of y and x; a plan of another shape or type is refused */
    sprat_scalar scalar;
    int32_t worker, workers; /* this is number `worker`, from 0, of `workers`; 0 workers is 1 */
    int32_t trusted;         /* 1: the plan is known to be intact, so its strips are not checked */
    const void *alpha;       /* NULL is 1 */
    const void *beta;        /* NULL is 0 */
    int64_t reserved[4];
} sprat_stream;

typedef struct sprat_stream_report {
    const char *error; /* why the call failed, or NULL; a constant */
    /* The rest is filled once the plan's header has been read, even if the call then fails. */
    int64_t rows, cols;
    sprat_scalar scalar;
    uint64_t store_bytes; /* the least that the plan needs; 0 if it was not made for a store */
    int64_t reserved[4];
} sprat_stream_report;

/* Reads the plan's header. Needs only `transfers`, `plan_bytes` and 128 bytes of `store`. */
SPRAT_API sprat_status sprat_stream_describe(const sprat_stream *stream,
                                             sprat_stream_report *report);

/* The result has the same bits for any number of workers. No copy is in flight when this returns.
 * If a copy fails or a strip is refused, earlier rows of y have already been written. */
SPRAT_API sprat_status sprat_stream_multiply(const sprat_stream *stream,
                                             sprat_stream_report *report);

#ifdef __cplusplus
}
#endif
#endif
