/* What each encoding keeps in a strip's shape, index and order sections, and in which order its
 * slots come. Packers, walkers and kernels all follow this page. */
#ifndef SPRAT_ENCODING_LAYOUTS_H
#define SPRAT_ENCODING_LAYOUTS_H

#include "encoding/strip.h"

/* rows       shape  u16 length of each row
 *            index  a column per entry, then x_ahead + SPRAT_LANES zeros
 *            slots  row by row */
enum { SPRAT_ROWS_PLAIN, SPRAT_ROWS_PIPELINED, SPRAT_ROWS_PREFETCHED, SPRAT_ROWS_VECTOR };

/* blocks     shape  u16 number of blocks in each block row
 *            index  the first column of each block
 *            slots  block by block, column-major inside */

/* scan       shape  u32 first row of each of the r streams
 *            index  u32 per slot: the column, and SPRAT_ROW_END on a row's last; x_ahead zeros
 *            slots  step by step, one for each stream; an empty row has one slot of fill */
enum { SPRAT_SCAN_BRANCHLESS, SPRAT_SCAN_CLASSIC };
#define SPRAT_ROW_END 0x80000000U

/* nodes      shape  a sprat_node per run of rows; `count` is its columns
 *            index  those columns
 *            slots  column by column, `rows` slots each
 *
 * runs       shape  a sprat_node per run of rows; `count` is its runs of up to 8 columns
 *            index  a sprat_column_run each
 *            slots  run by run, row-major inside
 *            Mirrored, a node's first run is its whole diagonal block, which is not mirrored.
 *            If the strip is conjugated, that block's slots left of the diagonal hold the entries
 *            right of it, and are conjugated when they are read. */
typedef struct sprat_node {
    uint16_t rows, count;
} sprat_node;
typedef struct __attribute__((may_alias)) sprat_column_run {
    uint16_t first;
    uint8_t width, mask; /* mask = (1 << width) - 1 */
} sprat_column_run;
enum { SPRAT_TALLEST_RUN = 6 };

/* slices     shape  u16 steps of each slice; SPRAT_ALONG marks one long row spread over all lanes
 *            index  8 columns per step
 *            order  if sorted, the u16 row of each lane: 8 per slice, 1 per long row; empty rows
 *                   are left out, and SPRAT_NO_ROW fills the last slice
 *            slots  8 per step
 *            Mirrored, slices are sorted, hold no long row, and start with 8 slots of the diagonal,
 *            which have no index.
 *            If r is not 0, a sprat_shortcuts for each slice follows the steps; a kernel may ignore
 *            it. The slice starts with `tight` steps. Each reads only the 8 columns from its least
 *            on, and all 8 lie in the window. Then come `pairs` of steps, the second of which reads
 *            the columns right of the first's. */
enum { SPRAT_SLICES_IN_ORDER, SPRAT_SLICES_SORTED, SPRAT_SLICES_SOME_ROWS };
enum { SPRAT_ALONG = 0x8000, SPRAT_NO_ROW = 0xffff };
enum { SPRAT_TIGHT_STEPS = 1, SPRAT_PAIRS = 2 }; /* the bits of r */
typedef struct __attribute__((may_alias)) sprat_shortcuts {
    uint16_t tight, pairs;
} sprat_shortcuts;
static inline const sprat_shortcuts *sprat_shortcuts_of(const sprat_strip *s) {
    return sprat_section(s, sizeof *s + s->groups * sizeof(uint16_t));
}

/* diagonals  shape  a sprat_stretch per stretch of 8-row slices with one pattern
 *            index  the patterns, each stored once: a sprat_diagonal per diagonal
 *            slots  varying: 8 per diagonal of each slice; uniform: 1 per sprat_diagonal */
enum { SPRAT_DIAGONALS_VARYING, SPRAT_DIAGONALS_UNIFORM };
static inline bool sprat_is_uniform(int encoding, int variant) {
    return encoding == SPRAT_DIAGONALS && variant == SPRAT_DIAGONALS_UNIFORM;
}
typedef struct sprat_stretch {
    uint32_t first_diagonal;
    uint16_t diagonals, slices;
} sprat_stretch;
typedef struct __attribute__((may_alias)) sprat_diagonal {
    int32_t offset; /* column minus row */
    uint8_t mask;   /* the lanes that read x; in the varying variant some may hold fill */
    uint8_t code;   /* the packer's number for a uniform value; kernels ignore it */
    uint16_t unused;
} sprat_diagonal;

/* borrowed   shape  one sprat_loan. It points into the caller's arrays, and is never saved.
 *            The entries of a fragment are the `slots` from `first` on. */
typedef struct sprat_loan {
    const void *row_ptr, *col_ind, *values; /* from the strip's first row and first entry */
    int64_t first;                          /* that entry's number, in the caller's base */
    int32_t base;
} sprat_loan;

/* Element k of a loan's row_ptr or col_ind. */
static inline int64_t sprat_loan_index(const void *array, int64_t k, int index_bytes) {
    return index_bytes == 4 ? ((const int32_t *)array)[k] : ((const int64_t *)array)[k];
}

#endif
