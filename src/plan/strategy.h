/* The decisions for a whole matrix: which encodings compete, and whether to mirror or to stage. */
#ifndef SPRAT_PLAN_STRATEGY_H
#define SPRAT_PLAN_STRATEGY_H

#include "plan/choose.h"
#include "plan/panels.h"

/* Fills the strategy, short of cutting, and notes its reasons and the symmetry in the plan. */
sprat_status sprat_decide(sprat_strategy *strategy, sprat_plan *plan, const sprat_rows *a,
                          const sprat_request *request);

/* The fewest panels of equal cost into which a mirrored plan is grouped. */
int32_t sprat_mirror_panels(const sprat_rows *a, int32_t distance);

/* Append a line to plan->why, and a technique to plan->runners_up, while there is room. */
void sprat_explain(sprat_plan *plan, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sprat_add_runner_up(sprat_plan *plan, const char *technique);

#endif
