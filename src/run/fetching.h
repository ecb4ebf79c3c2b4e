/* How the kernels of a product should fetch, on this machine. */
#ifndef SPRAT_RUN_FETCHING_H
#define SPRAT_RUN_FETCHING_H

#include "encoding/kernels.h"

/* `bytes` are those of the plan and the vectors. */
sprat_fetching sprat_fetching_for(int64_t bytes, int32_t threads);

#endif
