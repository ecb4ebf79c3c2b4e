/* The kernels of wide plans, for one instruction set and scalar type. Steps are in bytes. */
#ifndef SPRAT_WIDE_KERNELS_H
#define SPRAT_WIDE_KERNELS_H

#include "simd/cpu.h"

/* Adjacent rows, from `row` on, with one list of `length` columns. A column has a value for each
 * row, which is zero (fill) where the row has no entry. In a stencil a single row repeats: so many
 * further rows have its columns, each moved on by one. Their values follow, or are its own. */
typedef struct sprat_group {
    int32_t row;
    uint16_t length;
    uint8_t repeats;
    bool repeats_values;
} sprat_group;

/* A kernel keeps the sums of a tile in registers: a group's rows by a few registers of vectors. A
 * complex row counts twice, since its values' real and imaginary parts have sums of their own. */
enum { SPRAT_TALLEST = 6, SPRAT_WIDEST_TILE = 16 };

/* A list of rows of X to prefetch. Each group advances `place` by `stride`, in 65,536ths. */
typedef struct sprat_ahead {
    const int32_t *row;
    uintptr_t x;
    int64_t bytes, place, stride;
} sprat_ahead;

/* A far kernel prefetches for the column this far on in its list, or less. */
enum { SPRAT_FAR_COLUMNS = 64 };

typedef enum sprat_put { SPRAT_STORE_SUMS, SPRAT_STREAM_SUMS, SPRAT_ADD_SUMS } sprat_put;

/* For each of some groups of one height, and one tile:  z[row] = sum of value * x[col].
 * The last of several registers lies `x_last` and `z_last` bytes on. Where the width is no multiple
 * of a register it overlaps the one before, so nothing past the width is touched. */
typedef struct sprat_pass {
    const sprat_group *group, *end;
    const int32_t *col;
    const void *value;
    uintptr_t x, z; /* where row 0 would be */
    int64_t x_step, z_step, x_last, z_last;
    sprat_ahead *ahead; /* NULL where the operands are in the caches */
    sprat_put put;      /* only single rows add; streams need whole, aligned lines */
    bool conjugate, has_fill;
} sprat_pass;
typedef void sprat_pass_kernel(const sprat_pass *pass);

/* Forms 0 to SPRAT_TALLEST - 1 are the general kernels for groups of 1 to SPRAT_TALLEST rows. The
 * others are for single rows. */
typedef enum sprat_pass_form {
    SPRAT_GENERAL_FORM,
    SPRAT_PLAIN_FORM = SPRAT_TALLEST, /* only stores its sums, with the general form's bits */
    SPRAT_FAR_FORM,     /* has those bits too; prefetches for every entry, in place of `ahead` */
    SPRAT_STENCIL_FORM, /* the only one for rows that repeat */
    SPRAT_FORMS
} sprat_pass_form;

/* kernel[form][registers - 1] for registers of one size; NULL where the tile is too large. */
typedef struct sprat_pass_kernels {
    int32_t register_bytes;
    sprat_pass_kernel *kernel[SPRAT_FORMS][SPRAT_WIDEST_TILE];

    /* Kernels that use only the upper half of their last register, with the same bits. They serve
     * where the lower half overlaps the register before. Any of them, or the table, may be NULL. */
    const struct sprat_pass_kernels *halved;
} sprat_pass_kernels;

/* `count` stretches of `length` adjacent scalars. */
typedef struct sprat_stretches {
    char *to;
    const char *from;
    int64_t to_step, from_step, count, length;
    int64_t to_ahead, from_ahead; /* copies and transposes prefetch so many bytes on, if not 0 */
} sprat_stretches;

/* An aligned copy puts the last register of a stretch, which overlaps, after the others. */
typedef enum sprat_copy { SPRAT_PLAIN_COPY, SPRAT_STREAMED_COPY, SPRAT_ALIGNED_COPY } sprat_copy;

typedef struct sprat_wide_kernels {
    /* From the largest registers down to the least that two vectors fill. All but the first have
     * tiles of one or two registers only, for rows that do not fill the size before. */
    const sprat_pass_kernels *passes[4];
    /* to = from */
    void (*copy)(const sprat_stretches *s, sprat_copy how);
    /* to[j][i] = from[i][j], where `count` and `length` describe `from` */
    void (*transpose)(const sprat_stretches *s);
    /* to = alpha * from + beta * y, with y laid out like `to`. A NULL y is 0. */
    void (*scale)(const sprat_stretches *s, const void *alpha, const void *beta, const char *y);
    /* to += from */
    void (*add)(char *to, const char *from, int64_t bytes);
    /* Must follow a thread's last store past the caches. */
    void (*fence)(void);
} sprat_wide_kernels;

const sprat_wide_kernels *sprat_wide_kernels_for(sprat_isa isa, sprat_scalar scalar);

#endif
