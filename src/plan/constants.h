/* Cycles for each term of encoding/work.h, for the portable kernels, NEON, AVX2 and AVX-512: in
 * double, then in float. tools/fit/fit.py rewrites the numbers. NEON's are estimates from counts of
 * instructions under QEMU, at three a cycle; the others were timed. */
#ifndef SPRAT_PLAN_CONSTANTS_H
#define SPRAT_PLAN_CONSTANTS_H

#include "encoding/work.h"

static const float sprat_fitted[SPRAT_TERM_COUNT][8] = {
    [SPRAT_PER_STRIP] = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F},
    [SPRAT_PER_SURPRISE] = {4.5F, 4.5F, 6.6F, 4.5F, 5.1F, 5.1F, 5.0F, 3.7F},
    [SPRAT_PER_WIDENING] = {2.8F, 1.0F, 0.0F, 0.0F, 4.2F, 4.2F, 0.0F, 0.2F},
    [SPRAT_PER_MASKING] = {3.8F, 3.4F, 1.8F, 1.0F, 6.6F, 1.8F, 1.5F, 1.2F},
    [SPRAT_PER_SMALL_LOOKUP] = {3.1F, 5.6F, 4.1F, 0.0F, 3.8F, 3.9F, 12.2F, 0.3F},
    [SPRAT_PER_LOOKUP] = {3.1F, 4.8F, 7.5F, 7.9F, 6.4F, 6.8F, 9.0F, 9.3F},
    [SPRAT_PER_ROW] = {1.4F, 3.6F, 1.7F, 2.1F, 1.2F, 3.5F, 1.4F, 1.1F},
    [SPRAT_PER_ROW_ENTRY] = {2.6F, 2.6F, 2.7F, 2.5F, 2.5F, 2.7F, 2.5F, 2.5F},
    [SPRAT_PER_SCAN_ENTRY] = {4.7F, 5.6F, 4.7F, 4.8F, 4.9F, 6.2F, 4.5F, 4.5F},
    [SPRAT_PER_BLOCK_3X3] = {8.3F, 6.8F, 6.1F, 6.2F, 5.4F, 4.9F, 6.2F, 5.8F},
    [SPRAT_PER_BLOCK] = {2.5F, 3.4F, 2.8F, 3.2F, 2.3F, 3.2F, 2.8F, 2.7F},
    [SPRAT_PER_BLOCK_COLUMN] = {4.0F, 2.7F, 2.4F, 2.3F, 3.1F, 3.8F, 2.3F, 2.5F},
    [SPRAT_PER_NODE] = {22.2F, 16.8F, 11.8F, 11.1F, 17.0F, 15.7F, 8.6F, 8.8F},
    [SPRAT_PER_NODE_COLUMN] = {3.0F, 3.2F, 2.5F, 2.2F, 2.2F, 2.3F, 2.2F, 2.2F},
    [SPRAT_PER_TALL_COLUMN] = {2.9F, 1.4F, 1.5F, 1.5F, 1.1F, 1.1F, 0.2F, 0.1F},
    [SPRAT_PER_RUN] = {20.2F, 6.0F, 3.2F, 3.2F, 22.5F, 5.0F, 3.2F, 2.8F},
    [SPRAT_PER_RUN_ROW] = {6.1F, 3.4F, 2.8F, 2.6F, 2.8F, 1.6F, 1.4F, 1.4F},
    [SPRAT_PER_RUN_IMAGE] = {36.3F, 19.1F, 11.0F, 7.3F, 25.3F, 9.1F, 6.3F, 5.3F},
    [SPRAT_PER_LANE_SUM] = {1.1F, 1.1F, 0.3F, 0.6F, 1.2F, 1.3F, 0.8F, 1.1F},
    [SPRAT_PER_GATHER] = {10.9F, 12.5F, 10.5F, 11.8F, 10.1F, 12.0F, 9.9F, 10.1F},
    [SPRAT_PER_TIGHT_STEP] = {10.9F, 12.5F, 10.5F, 6.5F, 10.1F, 12.0F, 4.0F, 4.0F},
    [SPRAT_PER_PAIR] = {21.8F, 25.0F, 12.6F, 14.2F, 20.2F, 24.0F, 11.9F, 12.1F},
    [SPRAT_PER_GATHER_IMAGE] = {12.3F, 9.5F, 12.3F, 13.8F, 10.0F, 9.6F, 10.3F, 11.0F},
    [SPRAT_PER_SLICE] = {3.2F, 0.6F, 4.2F, 6.3F, 1.3F, 0.0F, 1.2F, 1.5F},
    [SPRAT_PER_SCATTER] = {9.0F, 11.7F, 7.6F, 10.3F, 8.2F, 11.1F, 8.2F, 7.7F},
    [SPRAT_PER_STRETCH] = {22.9F, 33.2F, 20.5F, 18.8F, 28.7F, 38.5F, 21.5F, 12.4F},
    [SPRAT_PER_DIAGONAL] = {8.0F, 6.3F, 5.4F, 5.0F, 4.7F, 4.5F, 4.0F, 4.0F},
    [SPRAT_PER_DIAGONAL_IMAGE] = {14.4F, 7.6F, 11.6F, 14.6F, 9.5F, 3.5F, 8.9F, 9.9F},
    [SPRAT_PER_UNIFORM_DIAGONAL] = {9.8F, 5.4F, 4.2F, 3.6F, 5.8F, 3.5F, 3.2F, 3.3F},
};

#endif
