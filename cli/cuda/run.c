#include "run.h"

#include "../clock.h"

#include <cuda_runtime_api.h>
#include <sprat_cuda.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 5, COPY_BYTES = 256 << 20 };

/* Every step does nothing once one has failed. */
typedef struct session {
    cuda_run *run;
    sprat_status status;
    sprat_cuda_matrix *matrix;
    bool single;
    void *x, *y, *from, *to;
} session;

static void check(session *s, cudaError_t error) {
    if (!error || s->status)
        return;
    s->status = error == cudaErrorMemoryAllocation ? SPRAT_ERROR_MEMORY : SPRAT_ERROR_IO;
    snprintf(s->run->error, sizeof s->run->error, "CUDA failed: %s", cudaGetErrorString(error));
}

static void check_sprat(session *s, sprat_status status) {
    if (!status || s->status)
        return;
    s->status = status;
    snprintf(s->run->error, sizeof s->run->error, "%s", sprat_cuda_error());
}

static void multiply(session *s) {
    if (!s->status)
        check_sprat(s, s->single
                           ? sprat_cuda_mv_f32(s->matrix, s->run->op, 1, s->x, 0, s->y, NULL)
                           : sprat_cuda_mv_f64(s->matrix, s->run->op, 1, s->x, 0, s->y, NULL));
}

static void copy(session *s) {
    if (!s->status)
        check(s, cudaMemcpy(s->to, s->from, COPY_BYTES, cudaMemcpyDeviceToDevice));
}

static double time_batch(session *s, void (*call)(session *), int count) {
    cudaEvent_t start = NULL, end = NULL;
    float milliseconds = 0;
    check(s, cudaEventCreate(&start));
    check(s, cudaEventCreate(&end));
    check(s, cudaEventRecord(start, NULL));
    for (int i = 0; i < count; i++)
        call(s);
    check(s, cudaEventRecord(end, NULL));
    check(s, cudaEventSynchronize(end));
    check(s, cudaEventElapsedTime(&milliseconds, start, end));
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    return milliseconds / 1e3 / count;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median of batches of about 10 ms. */
static double time_call(session *s, void (*call)(session *)) {
    const int count = 1 + (int)(0.01 / (time_batch(s, call, 1) + 1e-5));
    double seconds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        seconds[round] = time_batch(s, call, count);
    qsort(seconds, ROUNDS, sizeof *seconds, ascending);
    return seconds[ROUNDS / 2];
}

static void measure(session *s) {
    s->run->seconds = time_call(s, multiply);
    if (s->run->bandwidth > 0)
        return;
    check(s, cudaMalloc(&s->from, COPY_BYTES));
    check(s, cudaMalloc(&s->to, COPY_BYTES));
    s->run->bandwidth = 2.0 * COPY_BYTES / time_call(s, copy);
}

static void create(session *s) {
    cuda_run *run = s->run;
    const sprat_cuda_options options = {.flags = run->op ? 0 : SPRAT_NO_SECOND_PLAN,
                                        .force = run->force};
    cudaFree(NULL); /* starts CUDA, which is no part of the set-up; a failure shows next */
    const double start = seconds_now();
    check_sprat(s, sprat_cuda_create(&s->matrix, run->handle, &options));
    run->setup_seconds = seconds_now() - start;
    if (s->status)
        return;
    sprat_cuda_info info = {.plan = ""};
    struct cudaDeviceProp properties = {0};
    check_sprat(s, sprat_cuda_describe(s->matrix, &info));
    check(s, cudaGetDeviceProperties(&properties, 0));
    snprintf(run->device, sizeof run->device, "%s", properties.name);
    snprintf(run->plan, sizeof run->plan, "%s", info.plan);
    run->plan_bytes = info.plan_bytes;
}

sprat_status sprat_cuda_run(cuda_run *run) {
    sprat_info info = {0};
    session s = {.run = run, .status = sprat_describe(run->handle, &info)};
    snprintf(run->error, sizeof run->error, "%s", s.status ? sprat_last_error() : "");
    if (!s.status)
        create(&s);
    s.single = info.scalar == SPRAT_F32;
    const size_t size = s.single ? sizeof(float) : sizeof(double);
    const size_t x_bytes = size * (size_t)(run->op ? info.rows : info.cols);
    const size_t y_bytes = size * (size_t)(run->op ? info.cols : info.rows);
    if (!s.status && x_bytes)
        check(&s, cudaMalloc(&s.x, x_bytes));
    if (!s.status && x_bytes)
        check(&s, cudaMemcpy(s.x, run->x, x_bytes, cudaMemcpyHostToDevice));
    if (!s.status && y_bytes)
        check(&s, cudaMalloc(&s.y, y_bytes));
    if (!s.status && y_bytes) /* as the caller left it, so that a skipped row shows */
        check(&s, cudaMemcpy(s.y, run->y, y_bytes, cudaMemcpyHostToDevice));
    multiply(&s);
    if (!s.status && y_bytes)
        check(&s, cudaMemcpy(run->y, s.y, y_bytes, cudaMemcpyDeviceToHost));
    if (!s.status && run->timed)
        measure(&s);
    void *const blocks[] = {s.x, s.y, s.from, s.to};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        cudaFree(blocks[i]);
    sprat_cuda_free(s.matrix);
    return s.status;
}
