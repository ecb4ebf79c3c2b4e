/* The loop that a careful programmer would write: CSR, OpenMP, rows split by equal entries. */
#ifndef CLI_MEASURE_PLAIN_H
#define CLI_MEASURE_PLAIN_H

#include <sprat.h>

/* y = A * x */
void plain_multiply(const sprat_csr *a, const void *x, void *y);

/* Where the plain loops have one thread and `handle` has more, says that a speed-up counts those.
 */
void note_unequal_threads(const sprat_matrix *handle);

#endif
