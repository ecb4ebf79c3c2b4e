/* The message behind a failing status. */
#ifndef SPRAT_BASE_ERROR_H
#define SPRAT_BASE_ERROR_H

#include <sprat.h>

/* Records the message for this thread and returns `status`. Tasks return a status and leave the
 * message to the caller's thread. */
sprat_status sprat_fail(sprat_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline sprat_status sprat_out_of_memory(void) {
    sprat_fail(SPRAT_ERROR_MEMORY, "out of memory");
    return SPRAT_ERROR_MEMORY;
}

static inline sprat_status sprat_null_argument(const char *name) {
    sprat_fail(SPRAT_ERROR_ARGUMENT, "%s is NULL", name);
    return SPRAT_ERROR_ARGUMENT;
}

#endif
