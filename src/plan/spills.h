/* The rows of a mirrored panel's window that belong to later panels. */
#ifndef SPRAT_PLAN_SPILLS_H
#define SPRAT_PLAN_SPILLS_H

#include "plan/panels.h"

/* Fills the plan's two lists of spills from its panels. False for want of memory. */
bool sprat_find_spills(sprat_plan *plan);

#endif
