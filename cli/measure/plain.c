#include "measure/plain.h"

#include "csr.h"
#include "fail.h"

#ifdef _OPENMP
#include <omp.h>
#endif

#define INLINE static inline __attribute__((always_inline))

/* Below this, waking threads costs more than it gains. */
enum { THREADED_WORK = 8000 };

/* One row of y. `type` is a constant, so each use compiles to the loop written out for it. */
INLINE void row_f64(sprat_index type, const void *col, const double *value, int64_t k, int64_t end,
                    const double *x, double *y) {
    double sum = 0;
    for (; k < end; k++)
        sum += value[k] * x[index_at(type, col, k)];
    *y = sum;
}

INLINE void row_f32(sprat_index type, const void *col, const float *value, int64_t k, int64_t end,
                    const float *x, float *y) {
    float sum = 0;
    for (; k < end; k++)
        sum += value[k] * x[index_at(type, col, k)];
    *y = sum;
}

INLINE void row_c64(sprat_index type, const void *col, const double *value, int64_t k, int64_t end,
                    const double *x, double *y) {
    double re = 0, im = 0;
    for (; k < end; k++) {
        const double *a = value + 2 * k, *b = x + 2 * index_at(type, col, k);
        re += a[0] * b[0] - a[1] * b[1];
        im += a[0] * b[1] + a[1] * b[0];
    }
    y[0] = re, y[1] = im;
}

INLINE void row_c32(sprat_index type, const void *col, const float *value, int64_t k, int64_t end,
                    const float *x, float *y) {
    float re = 0, im = 0;
    for (; k < end; k++) {
        const float *a = value + 2 * k, *b = x + 2 * index_at(type, col, k);
        re += a[0] * b[0] - a[1] * b[1];
        im += a[0] * b[1] + a[1] * b[0];
    }
    y[0] = re, y[1] = im;
}

INLINE void rows_of(sprat_index type, sprat_scalar scalar, const sprat_csr a, int64_t first,
                    int64_t last, const void *x, void *y) {
    for (int64_t i = first; i < last; i++) {
        const int64_t k = index_at(type, a.row_ptr, i), end = index_at(type, a.row_ptr, i + 1);
        if (scalar == SPRAT_F64)
            row_f64(type, a.col_ind, a.values, k, end, x, (double *)y + i);
        else if (scalar == SPRAT_F32)
            row_f32(type, a.col_ind, a.values, k, end, x, (float *)y + i);
        else if (scalar == SPRAT_C64)
            row_c64(type, a.col_ind, a.values, k, end, x, (double *)y + 2 * i);
        else
            row_c32(type, a.col_ind, a.values, k, end, x, (float *)y + 2 * i);
    }
}

INLINE void rows_with(sprat_index type, const sprat_csr *a, int64_t first, int64_t last,
                      const void *x, void *y) {
    if (a->scalar == SPRAT_F64)
        rows_of(type, SPRAT_F64, *a, first, last, x, y);
    else if (a->scalar == SPRAT_F32)
        rows_of(type, SPRAT_F32, *a, first, last, x, y);
    else if (a->scalar == SPRAT_C64)
        rows_of(type, SPRAT_C64, *a, first, last, x, y);
    else
        rows_of(type, SPRAT_C32, *a, first, last, x, y);
}

static void multiply_share(const sprat_csr *a, int share, int shares, const void *x, void *y) {
    const int64_t entries = entries_of(a);
    const int64_t first = share ? first_row_from(a, entries * share / shares) : 0;
    const int64_t last =
        share + 1 < shares ? first_row_from(a, entries * (share + 1) / shares) : a->rows;
    if (a->index == SPRAT_I32)
        rows_with(SPRAT_I32, a, first, last, x, y);
    else
        rows_with(SPRAT_I64, a, first, last, x, y);
}

void plain_multiply(const sprat_csr *a, const void *x, void *y) {
#ifdef _OPENMP
    if (entries_of(a) + a->rows >= THREADED_WORK) {
#pragma omp parallel
        multiply_share(a, omp_get_thread_num(), omp_get_num_threads(), x, y);
        return;
    }
#endif
    multiply_share(a, 0, 1, x, y);
}

void note_unequal_threads(const sprat_matrix *handle) {
#ifdef _OPENMP
    (void)handle;
#else
    sprat_info info = {0};
    if (handle && !sprat_describe(handle, &info) && info.threads > 1)
        note("this build has no OpenMP, so the plain loop has one thread and Sprat %d; "
             "--threads 1 compares like with like",
             (int)info.threads);
#endif
}
