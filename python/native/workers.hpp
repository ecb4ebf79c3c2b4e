// The threads on which products run, in place of OpenMP's.
//
// A solver alternates between products and NumPy's BLAS. OpenMP's idle threads would spin, and keep
// the cores from those of BLAS. These yield while they wait, and the caller takes the share of one
// that gets no core in time. OpenMP still says how many to use, so its variables and threadpoolctl
// apply.
#pragma once

#include <sprat.h>

// Sets `tasks` and `threads`. With `wanted` at 0, OpenMP's count at each call is the limit.
void use_workers(sprat_options &options, int32_t wanted);

// How many threads a call with these options may use now.
int threads_allowed(const sprat_options &options);
