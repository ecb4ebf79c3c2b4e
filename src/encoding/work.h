/* What a kernel spends its cycles on. Packers count these; the cost model prices them. */
#ifndef SPRAT_ENCODING_WORK_H
#define SPRAT_ENCODING_WORK_H

#define SPRAT_TERMS(X)                                                                             \
    X(STRIP)            /* a call of a kernel */                                                   \
    X(SURPRISE)         /* a loop whose length differs from the last one's */                      \
    X(WIDENING)         /* 8 slots of floats; this and the next three follow sprat_codec */        \
    X(MASKING)          /* 8 slots of a constant */                                                \
    X(SMALL_LOOKUP)     /* 8 slots of a small table */                                             \
    X(LOOKUP)           /* 8 slots of a table */                                                   \
    X(ROW)              /* rows: a row */                                                          \
    X(ROW_ENTRY)        /* rows: an entry outside the vector loop */                               \
    X(SCAN_ENTRY)       /* scan: a slot */                                                         \
    X(BLOCK_3X3)        /* blocks: a block of the unrolled kernel */                               \
    X(BLOCK)            /* blocks: any other block */                                              \
    X(BLOCK_COLUMN)     /* blocks: a column of such a block */                                     \
    X(NODE)             /* blocks, nodes, runs: a group of rows */                                 \
    X(NODE_COLUMN)      /* nodes: a column */                                                      \
    X(TALL_COLUMN)      /* blocks, nodes: the rest of a column of more than 4 */                   \
    X(RUN)              /* runs: a run */                                                          \
    X(RUN_ROW)          /* runs: one row of a run */                                               \
    X(RUN_IMAGE)        /* runs: a mirrored run */                                                 \
    X(LANE_SUM)         /* a sum across lanes */                                                   \
    X(GATHER)           /* slices, rows: 8 slots */                                                \
    X(TIGHT_STEP)       /* slices: 8 slots that share a load of x */                               \
    X(PAIR)             /* slices: 16 slots in pairs of columns */                                 \
    X(GATHER_IMAGE)     /* slices: 8 mirror images */                                              \
    X(SLICE)            /* slices, diagonals: 8 rows */                                            \
    X(SCATTER)          /* slices: 8 sorted rows */                                                \
    X(STRETCH)          /* diagonals: slices with one pattern */                                   \
    X(DIAGONAL)         /* diagonals: 8 slots */                                                   \
    X(DIAGONAL_IMAGE)   /* diagonals: 8 mirror images */                                           \
    X(UNIFORM_DIAGONAL) /* diagonals: one value for 8 rows */

enum {
#define X(name) SPRAT_PER_##name,
    SPRAT_TERMS(X)
#undef X
        SPRAT_TERM_COUNT
};

#endif
