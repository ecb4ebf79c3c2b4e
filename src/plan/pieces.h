/* Cutting a matrix into runs of rows and fragments, and taking parts of them as pieces. */
#ifndef SPRAT_PLAN_PIECES_H
#define SPRAT_PLAN_PIECES_H

#include "base/factors.h"
#include "base/rows.h"
#include "encoding/encoding.h"

/* A row with more unmirrored entries than this is left to fragments. */
enum { SPRAT_HUGE_ROW = 4096, SPRAT_UNMIRRORED = -1 };

/* Memory that grows when asked, losing its contents. */
typedef struct sprat_buffer {
    char *bytes;
    size_t room;
} sprat_buffer;
bool sprat_reserve(const sprat_host *host, sprat_buffer *buffer, size_t bytes);

typedef struct sprat_fragment {
    int32_t row, first_col, count;
    int64_t first;
} sprat_fragment;

typedef struct sprat_cuts {
    const sprat_rows *a;
    int32_t mirror_distance; /* or SPRAT_UNMIRRORED */
    int32_t entries;         /* about so many in a run of rows, and at most so many in a fragment */
    int32_t block_rows;      /* runs of rows are multiples of this; 0: they end between nodes */
    int32_t count, fragment_count;
    int32_t *first_row;        /* count + 1 */
    sprat_fragment *fragments; /* in the order of their columns, so that they share lines of x */
} sprat_cuts;

/* Where the run of rows that starts at `first` ends. */
int32_t sprat_cut_after(const sprat_cuts *cuts, int32_t first);

/* Fills the counts and the two arrays, which the caller releases. */
bool sprat_cut(const sprat_host *host, sprat_cuts *cuts);

/* Which entries of a run of rows make a piece. Those of huge rows only ever join the mirrored. */
typedef struct sprat_part {
    enum {
        SPRAT_PART_MIRRORED, /* on the diagonal, or up to the mirror distance right of it */
        SPRAT_PART_REST,     /* not covered by the mirrored part, if there is one */
        SPRAT_PART_INSIDE,   /* in the columns below */
        SPRAT_PART_OUTSIDE,
        SPRAT_PART_ZEROS, /* stored zeros with a plus sign, where nothing is mirrored */
        SPRAT_PART_NONZEROS
    } kind;
    int32_t first_col, cols;
} sprat_part;

/* The piece points into the matrix where it can, else into the buffer. False for want of memory. */
bool sprat_take_part(sprat_piece *piece, const sprat_host *host, sprat_buffer *buffer,
                     const sprat_cuts *cuts, int32_t first, int32_t end, sprat_part part);

static inline bool sprat_is_plus_zero(const void *value, size_t size) {
    return memcmp(value, sprat_zero(), size) == 0;
}

/* `ptr` must outlive the piece. */
sprat_piece sprat_take_fragment(const sprat_rows *a, sprat_fragment fragment, int32_t ptr[2]);

#endif
