/* The list of kernels for one instruction set and scalar type. Kernels know nothing of threads. */
#ifndef SPRAT_ENCODING_KERNELS_H
#define SPRAT_ENCODING_KERNELS_H

#include "encoding/strip.h"
#include "simd/cpu.h"

/* y = strip * x, or y += strip * x. x points at the strip's window and y at its first row; nothing
 * outside those is touched. A mirrored strip always adds, and may rewrite 8 scalars after them. */
typedef void sprat_kernel(const sprat_strip *s, const void *x, void *y, bool add);

/* The same for up to 16 row-major vectors, one in each lane. */
typedef struct sprat_many {
    const void *values; /* the strip's slots as plain scalars */
    const void *x;
    void *y;
    int64_t ldx, ldy;
    const int32_t *map; /* for slices on a stage: the row of x for each column; else NULL */
    int32_t lead;       /* columns in the window of x, less rows */
    int32_t vectors;
    bool add, beyond_cache;
} sprat_many;
typedef void sprat_many_kernel(const sprat_strip *s, const sprat_many *m);

/* Element (i, v) of a group of vectors is at[i * row_step + v * vector_step]; with `padded`, i
 * becomes i + i / 3. */
typedef struct sprat_view {
    void *at;
    int64_t row_step, vector_step;
    bool padded;
} sprat_view;

/* Entries with their fill dropped and their mirror images added. */
enum { SPRAT_BATCH = 128 };
typedef struct sprat_batch {
    int count;
    int32_t row[SPRAT_BATCH], col[SPRAT_BATCH];
    uint32_t slot[SPRAT_BATCH];
    double value[2 * SPRAT_BATCH]; /* an array of the matrix's scalars */
} sprat_batch;

/* z = alpha * w + beta * y for `vectors` vectors, with w conjugated first if asked. */
typedef struct sprat_epilogue {
    const void *alpha, *beta;
    sprat_view y, z;
    int32_t vectors;
    bool conjugate;
} sprat_epilogue;

/* Work on dense vectors, which is the same for all encodings. */
typedef struct sprat_dense_kernels {
    /* w += v, for `count` scalars */
    void (*add)(void *w, const void *v, int64_t count);
    bool (*finite)(const void *w, int64_t count);
    /* Applies the epilogue to rows [first, first + count). w starts at `first`, and becomes z. */
    void (*finish)(const sprat_epilogue *e, sprat_view w, int64_t first, int64_t count);
    /* *sum += conj(x) . w, or x . w */
    void (*dot)(void *sum, const void *x, const void *w, int64_t count, bool conjugate);
    /* to = from or its conjugate, for rows [first, first + count) */
    void (*copy)(sprat_view to, sprat_view from, int32_t vectors, int64_t first, int64_t count,
                 bool conjugate);
    /* y(row) += value * x(col), for row-major vectors; transposed, row and col change places */
    void (*apply)(const sprat_batch *batch, sprat_view x, sprat_view y, int32_t vectors,
                  bool transposed);
    /* All of a strip's slots as plain scalars, rounded up to whole vectors. */
    void (*decode)(const sprat_strip *s, void *values);
    /* stage[k] = x[index[k] * step], past the caches. `next` is the index list to prefetch. */
    void (*stage)(void *stage, const void *x, int64_t step, const uint16_t *index, int64_t count,
                  const void *next);
    void (*fence)(void);
    /* y[index[k]] += stage[k] */
    void (*unstage)(void *y, const void *stage, const uint16_t *index, int64_t count);
} sprat_dense_kernels;

/* How a kernel fetches what it reads. All ways give the same bits. */
typedef enum sprat_fetching {
    SPRAT_NEAR,         /* it prefetches its values into L1 */
    SPRAT_FAR,          /* and all that it reads into L2, since it comes from memory */
    SPRAT_UNPREFETCHED, /* for a plan in L2, or not much larger */
    SPRAT_GATHERING,    /* as the first, but with the gather and scatter instructions */
    SPRAT_FETCHINGS
} sprat_fetching;

typedef struct sprat_encoding_kernels {
    sprat_kernel *one;
    sprat_many_kernel *many;               /* NULL: several row-major vectors go through `apply` */
    sprat_kernel *copies[SPRAT_FETCHINGS]; /* NULL where `one`, which is near, serves */
} sprat_encoding_kernels;

/* Kernels for a strip of any encoding that mask its fill, so that Inf and NaN go only where they
 * belong. They touch nothing outside the strip's rows and window. */
typedef struct sprat_masking_kernels {
    /* y += strip * x. Returns whether an entry met Inf or NaN in x. */
    bool (*forward)(const sprat_strip *s, const void *x, void *y);
    /* y += transpose(strip) * x, for a strip that is not mirrored. x points at the strip's first
     * row, and y at its window. */
    void (*transposed)(const sprat_strip *s, const void *x, void *y);
} sprat_masking_kernels;

typedef struct sprat_kernels {
    const sprat_encoding_kernels *encoding[SPRAT_ENCODING_END];
    const sprat_dense_kernels *dense;
    const sprat_masking_kernels *masking;
} sprat_kernels;

const sprat_kernels *sprat_kernels_for(sprat_isa isa, sprat_scalar scalar);

#endif
