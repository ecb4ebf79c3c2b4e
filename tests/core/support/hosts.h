/* What a host provides: memory between guard pages, an allocator that keeps books, and threads. */
#ifndef HOSTS_H
#define HOSTS_H

#include "test.h"
#include <stdatomic.h>

/* Where the bytes lie between two pages that fault on any access. */
typedef enum placement { AT_END, AT_START, MISALIGNED /* to 16 bytes */, PLACEMENTS } placement;

typedef struct fenced {
    void *at;
    size_t bytes;
    char *open; /* the pages between the guards */
    size_t open_bytes;
} fenced;

fenced fence(size_t bytes, placement where);
void fence_freeze(fenced f); /* makes it read-only */
void fence_free(fenced f);   /* fails if a byte beside the block was written */

typedef struct ledger {
    _Atomic int64_t calls, blocks, bytes, peak_bytes;
    int64_t fail_at; /* the call that fails, counted from 1; 0 for none */
} ledger;

/* Its blocks are full of NaN and have only the alignment asked for. */
sprat_allocator ledger_allocator(ledger *books);

/* A thread for each task, started from the last to the first in the default floating-point mode. */
typedef struct crew {
    _Atomic int32_t most_tasks;
} crew;

sprat_tasks crew_tasks(crew *record);

/* Runs the tasks one at a time, from any one on and in either direction, and counts the phases. */
sprat_tasks shuffled_tasks(uint64_t *phases);

/* Calls body(data, i) on `count` threads that start together. */
void run_together(int count, void (*body)(void *data, int32_t i), void *data);

#endif
