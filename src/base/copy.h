/* Large copies, on the host's threads. */
#ifndef SPRAT_BASE_COPY_H
#define SPRAT_BASE_COPY_H

#include "base/rows.h"

void sprat_parallel_copy(const sprat_host *host, void *to, const void *from, size_t bytes);

/* Gives the rows copies of the index arrays that they do not own yet, and of the values if asked.
 * After a failure they can only be freed. */
sprat_status sprat_rows_detach(const sprat_host *host, sprat_rows *a, bool values);

#endif
