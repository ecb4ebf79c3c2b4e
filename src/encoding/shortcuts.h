/* Orders the entries of one slice so that its first steps need no gather; see layouts.h. */
#ifndef SPRAT_ENCODING_SHORTCUTS_H
#define SPRAT_ENCODING_SHORTCUTS_H

#include "encoding/encoding.h"

/* Lane l holds the piece's entries from first[l] on, length[l] of them. */
typedef struct sprat_slice_lanes {
    int32_t first[SPRAT_LANES], length[SPRAT_LANES];
    int32_t steps; /* the greatest length */
} sprat_slice_lanes;

/* Writes the slice to the draft's slots and indices from `at` on, with the kinds of shortcut that
 * the draft's header allows. It takes no more steps than without them, but writes in one more. */
sprat_shortcuts sprat_place_with_shortcuts(sprat_draft *d, const sprat_piece *p,
                                           const sprat_slice_lanes *lanes, size_t at);

/* Whether a slice of `steps` steps, whose indices start at `at`, has these shortcuts. */
bool sprat_shortcuts_hold(const sprat_strip *s, sprat_shortcuts claimed, size_t at, size_t steps);

#endif
