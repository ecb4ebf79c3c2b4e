/* The message behind a failing status. */
#ifndef SPRAT_IO_ERROR_H
#define SPRAT_IO_ERROR_H

#include <sprat_io.h>
#include <stdbool.h>

typedef struct sprat_place {
    const char *file;
    int64_t line; /* 0 is the whole file */
} sprat_place;

/* Records "file:line: cause" for this thread. Control characters become '?'. */
void sprat_io_record(sprat_place at, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Tells the caller, if it listens, what had to be assumed. */
void sprat_io_notice(const sprat_read_options *options, sprat_place at, const char *assumed);

/* Whether a public struct's `reserved` is all 0, as it must be for the struct to grow. */
bool sprat_io_unused(const int64_t *reserved, size_t bytes);

#define SPRAT_IO_FAIL(status, at, ...) (sprat_io_record(at, __VA_ARGS__), status)
#define SPRAT_REFUSE(at, ...) SPRAT_IO_FAIL(SPRAT_ERROR_INPUT, at, __VA_ARGS__)
#define SPRAT_NO_MEMORY(at) SPRAT_IO_FAIL(SPRAT_ERROR_MEMORY, at, "out of memory")

static inline sprat_place sprat_whole(const char *file) { return (sprat_place){file, 0}; }

#endif
