/* A strict transfer engine. Every copy happens only in its wait, memory that a get will fill is
 * poison until then, and a transfer that breaks a rule of sprat_stream.h fails the test. */
#ifndef ENGINE_H
#define ENGINE_H

#include "support/test.h"
#include <sprat_stream.h>

typedef struct space {
    char *at;
    uint64_t bytes; /* with the padding */
    uint64_t moved;
} space;

typedef struct transfer transfer;

typedef struct engine {
    space spaces[3]; /* by sprat_space */
    char *store;
    size_t store_bytes, largest;
    int64_t calls, fail_at; /* the callback that fails, counted from 1; 0 for none */

    transfer *pending;
    size_t count, room;
} engine;

/* Allocates a poisoned store. The spaces stay the caller's. */
void engine_open(engine *e, size_t store_bytes, size_t largest);
void engine_close(engine *e);

/* Runs one worker of `stream`, whose transfers, store and plan_bytes it fills. */
sprat_status engine_run(engine *e, sprat_stream stream, sprat_stream_report *report);
sprat_status engine_describe(engine *e, sprat_stream_report *report);

#endif
