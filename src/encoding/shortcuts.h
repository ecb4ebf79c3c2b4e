/* Orders the entries of one slice so that its first steps need no gather; see layouts.h. */
#ifndef SPRAT_ENCODING_SHORTCUTS_H
#define SPRAT_ENCODING_SHORTCUTS_H

#include "encoding/encoding.h"

/* Steps, and the shortcuts among them. */
typedef struct sprat_step_tally {
    double steps, tight, pairs;
} sprat_step_tally;

static inline void sprat_tally_slice(sprat_step_tally *t, int32_t steps, sprat_shortcuts found) {
    *t = (sprat_step_tally){t->steps + steps, t->tight + found.tight, t->pairs + found.pairs};
}

/* Leaves in the draft's header the kinds of shortcut that save more than their loop costs, and
 * returns the sample that it judged by. `order` lists so many rows; NULL means their own order. */
sprat_step_tally sprat_choose_shortcuts(sprat_draft *d, const sprat_piece *p, const uint16_t *order,
                                        int32_t listed);

/* Writes the slice of these 8 rows to the draft's slots and indices from `at` on, with the kinds
 * that the header allows. It takes no more steps than without them, but writes in one more. */
sprat_shortcuts sprat_place_with_shortcuts(sprat_draft *d, const sprat_piece *p,
                                           const uint16_t *row, size_t at);

#endif
