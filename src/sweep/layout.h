/* A packed triangle: one half T of a matrix, with each row scaled by its reciprocal pivot r.
 *
 *     triangle -> segments (runs of rows) -> tiles (ranges of levels) -> groups (up to 8 rows)
 *
 * A row's level is the length of the longest chain of dependencies that ends in it. One thread
 * runs a segment's tiles in order; before each it waits for some tiles of earlier segments. Nothing
 * here depends on the number of threads, so neither does the order of any sum.
 *
 * Each group takes the next slots of one stream. A slot holds -r[i] * T[i, j], as a scalar or as a
 * float; fill is zero. A step is one slot for each lane. A row without entries needs no group.
 *
 *     Encoding   Rows                  Index words                  Slots
 *     rows       any, one after        for each row: the row, its   each row's
 *                another               length and its columns
 *     slices     independent, in 4     each lane's row less `row`,  one a lane a step
 *                or 8 lanes; the last  16 bits each; then a column
 *                fills the others      for each slot
 *     nodes      consecutive from      1 column a step; the steps   `height` a step; then
 *                `row`, alike in       come in threes               the node's own triangle,
 *                their columns                                      row by row
 *     diagonals  consecutive, `row`    1 offset from the row a      8 a step; if LINKED,
 *                the lowest, alike in  step; if FILLED, then 1 byte 8 links
 *                their offsets         of lanes a step
 *
 * Columns of slices and nodes have 16 bits and count from `base`, unless the group is WIDE.
 * A link is a row's entry in the column of the row just before it. */
#ifndef SPRAT_SWEEP_LAYOUT_H
#define SPRAT_SWEEP_LAYOUT_H

#include "base/scalar.h"

enum { SPRAT_GROUP_LANES = 8, SPRAT_NODE_STEPS = 3 };

enum { SPRAT_BY_ROWS, SPRAT_BY_SLICES, SPRAT_BY_NODES, SPRAT_BY_DIAGONALS, SPRAT_GROUP_ENCODINGS };

enum {
    SPRAT_GROUP_ENCODING = 3, /* the bits of `form` that hold one of the above */
    SPRAT_GROUP_WIDE = 4,
    SPRAT_GROUP_FILLED = 8,   /* of nodes and diagonals: a row may lack some of the steps */
    SPRAT_GROUP_LINKED = 16,  /* every row after the first has a link */
    SPRAT_GROUP_CARRIED = 32, /* and the first has one too */
    SPRAT_GROUP_LAST = 64     /* of a run of groups with one encoding, in one tile */
};

typedef struct sprat_group {
    int32_t row;
    union {
        int32_t base;
        /* A stencil with constant coefficients repeats its slots. A group of diagonals then reads
         * an earlier group's, so many before its own, and its own stay out of the cache. */
        uint32_t twin;
    };
    uint32_t index; /* its first word in the segment's index */
    uint16_t steps;
    uint8_t height, form;
} sprat_group;

/* Where a tile starts in each of its segment's arrays. A last one marks their ends. */
typedef struct sprat_sweep_tile {
    int32_t group, wait;
    int32_t reached; /* the tiles before it lie within so many of the segment's first rows */
    int64_t slot;
    int64_t cycles; /* the modelled time of the tiles before it */
} sprat_sweep_tile;

/* The first `tiles` tiles of that segment must be done. */
typedef struct sprat_wait {
    int32_t segment, tiles;
} sprat_wait;

typedef struct sprat_segment {
    int32_t position, rows;
    int32_t lead; /* the row at that position */
    int32_t tile_count;
    bool flat;               /* its rows are independent, so it needs no levels */
    int64_t slot;            /* where it starts in the triangle's stream */
    sprat_sweep_tile *tiles; /* one block, with the groups and the index after the tiles */
    sprat_group *groups;
    uint32_t *index;
    sprat_wait *waits;
    int64_t bytes;
    int64_t entries[SPRAT_GROUP_ENCODINGS];
} sprat_segment;

typedef struct sprat_slot_stream {
    void *slots;
    bool narrow;  /* the slots are floats, and the scalars doubles */
    int32_t step; /* as in sprat_half */
} sprat_slot_stream;

/* A pass computes for each row
 *
 *     kept = r * b - r * T x        out = kept + added + weight * x
 *
 * b, added and kept may be NULL, and the weight 0; a NULL r is ones in r * b. If out is x, the pass
 * is a solve: each row reads the new x of the rows before it. Otherwise it is a product, and `kept`
 * is NULL. A row reads its own element of b and of added before it writes, so these may be out or
 * kept. */
typedef struct sprat_sweep_pass {
    const void *x, *r, *b, *added;
    double weight;
    void *out, *kept;
} sprat_sweep_pass;

static inline int sprat_group_encoding(const sprat_group *g) {
    return g->form & SPRAT_GROUP_ENCODING;
}

static inline int sprat_slice_lanes(int height) {
    return height > SPRAT_GROUP_LANES / 2 ? SPRAT_GROUP_LANES : SPRAT_GROUP_LANES / 2;
}

/* The slots of a node's own triangle, and so the place in it of row `height`. */
static inline int sprat_inner_slots(int height) { return height * (height - 1) / 2; }

static inline int sprat_steps_with_links(const sprat_group *g) {
    return g->steps + !!(g->form & SPRAT_GROUP_LINKED);
}

/* Column k of a slice or a node, whose columns start at `columns`. */
static inline int32_t sprat_group_column(const sprat_group *g, const void *columns, size_t k) {
    return g->form & SPRAT_GROUP_WIDE ? ((const int32_t *)columns)[k]
                                      : g->base + ((const uint16_t *)columns)[k];
}

#endif
