/* What follows the directory: the handle's settings, and the order in which values were given. */
#ifndef SPRAT_SAVED_TAIL_H
#define SPRAT_SAVED_TAIL_H

#include "format/format.h"
#include "matrix/handle.h"

size_t sprat_tail_bytes(const sprat_matrix *a);

/* `to` is cleared, and has sprat_tail_bytes. */
void sprat_tail_write(const sprat_matrix *a, char *to);

/* Makes a handle without a plan. It may alter `from`. SPRAT_ERROR_INPUT has no message. */
sprat_status sprat_tail_read(sprat_matrix **a, const sprat_saved_header *h, char *from,
                             size_t bytes, sprat_options options);

#endif
