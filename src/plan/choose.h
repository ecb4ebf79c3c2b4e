/* Choosing one piece's encoding and codec by the cost model. */
#ifndef SPRAT_PLAN_CHOOSE_H
#define SPRAT_PLAN_CHOOSE_H

#include "encoding/draft.h"
#include "plan/model.h"
#include "plan/pieces.h"
#include "plan/technique.h"

enum { SPRAT_MOST_RECIPES = 12 };

/* What was decided for the whole matrix. */
typedef struct sprat_strategy {
    const sprat_host *host;
    sprat_model model;
    struct sprat_technique force; /* all left open, unless the caller forced one */
    sprat_values values;          /* the type, and the codecs that are allowed */
    bool refillable, staged;
    int64_t store_bytes; /* as in sprat_options */
    sprat_cuts cuts;
    int32_t mirror_panels; /* 0 unless mirrored */
    uint8_t shortcuts;     /* the kinds that slices may have */
    int recipe_count;
    sprat_recipe recipes[SPRAT_MOST_RECIPES]; /* the candidates for every piece */
} sprat_strategy;

/* Cycles of each candidate for one piece; INFINITY where it does not apply. */
typedef struct sprat_ranking {
    double cycles[SPRAT_MOST_RECIPES];
    sprat_price best;
    int32_t rows, entries; /* of the piece; no rows: nothing ranked yet */
    unsigned codecs;
} sprat_ranking;

/* One thread's scratch. */
typedef struct sprat_chooser {
    const sprat_strategy *strategy;
    sprat_buffer memory;
    sprat_draft draft;
    sprat_values values;
} sprat_chooser;

/* Makes room for the piece, and surveys its values. */
bool sprat_chooser_open(sprat_chooser *c, sprat_piece *piece);

/* Estimates every candidate for the open piece. If `ranking` holds that of a like piece, the
 * estimates that need a sample are carried over. */
void sprat_rank(sprat_chooser *c, const sprat_piece *piece, sprat_ranking *ranking);

/* Drafts the best candidate that keeps its promise, and gives its header. False if none applies. */
bool sprat_choose(sprat_chooser *c, const sprat_piece *piece, sprat_ranking *ranking,
                  sprat_strip *header);

#endif
