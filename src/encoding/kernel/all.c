/* Collects this folder's kernels into the list for one instruction set and scalar type. */
#include "encoding/kernels.h"

#define PASTE_(name, suffix) sprat_##name##_##suffix
#define PASTE(name, suffix) PASTE_(name, suffix)

#define DECLARE(NAME, name) extern const sprat_encoding_kernels PASTE(name, KERNEL_SUFFIX);
SPRAT_ENCODINGS(DECLARE)
extern const sprat_window_kernels PASTE(window, KERNEL_SUFFIX);

#define ENTRY(NAME, name) &PASTE(name, KERNEL_SUFFIX),
const sprat_kernels PASTE(all, KERNEL_SUFFIX) = {{SPRAT_ENCODINGS(ENTRY)},
                                                 &PASTE(window, KERNEL_SUFFIX)};

/* A bins strip holds no entries: the runner stages x for it. */
const sprat_encoding_kernels PASTE(bins, KERNEL_SUFFIX) = {0};
