#include "wide/kernels.h"

#if defined(__AVX512F__) && (defined(SCALAR_f64) || defined(SCALAR_f32))
#define BYTES 64
#define HALVED 1
#define TABLE NAMED(passes_64_halved)
#include "wide/kernel/passes.h"
#endif
