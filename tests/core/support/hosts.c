#include "hosts.h"

#include <fenv.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CANARY = 0xa5, MARGIN = 256 };

static size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

/* The open bytes within MARGIN before the block, or after it. */
static size_t margin(fenced f, bool after, unsigned char **start) {
    const size_t before = (size_t)((char *)f.at - f.open);
    const size_t room = after ? f.open_bytes - before - f.bytes : before;
    const size_t bytes = room < MARGIN ? room : MARGIN;
    *start = after ? (unsigned char *)f.at + f.bytes : (unsigned char *)f.at - bytes;
    return bytes;
}

fenced fence(size_t bytes, placement where) {
    const size_t page = page_bytes(),
                 skew = where == MISALIGNED ? 8 + 16 * (size_t)random_below(4) : 0;
    fenced f = {.bytes = bytes, .open_bytes = (bytes + skew + page - 1) / page * page};
    char *map = mmap(NULL, f.open_bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(map != MAP_FAILED);
    f.open = map + page;
    REQUIRE(!f.open_bytes || !mprotect(f.open, f.open_bytes, PROT_READ | PROT_WRITE));
    f.at = where == AT_END ? f.open + f.open_bytes - bytes : f.open + skew;
    for (int after = 0; after < 2; after++) {
        unsigned char *start = NULL;
        const size_t count = margin(f, after, &start);
        memset(start, CANARY, count);
    }
    return f;
}

void fence_freeze(fenced f) {
    REQUIRE(!f.open_bytes || !mprotect(f.open, f.open_bytes, PROT_READ));
}

void fence_free(fenced f) {
    if (!f.at)
        return;
    for (int after = 0; after < 2; after++) {
        unsigned char *start = NULL;
        for (size_t i = margin(f, after, &start); i-- > 0;)
            REQUIRE(start[i] == CANARY);
    }
    munmap(f.open - page_bytes(), f.open_bytes + 2 * page_bytes());
}

#ifndef _WIN32
#define free_aligned free
#endif

typedef struct label {
    void *block;
    int64_t bytes;
} label;

static void *allocate(void *context, size_t bytes, size_t alignment) {
    ledger *books = context;
    void *block = NULL;
    const size_t offset = alignment < sizeof(label) ? sizeof(label) : alignment;
    if (++books->calls == books->fail_at || posix_memalign(&block, 2 * offset, offset + bytes))
        return NULL;
    label *memory = (label *)((char *)block + offset);
    memory[-1] = (label){block, (int64_t)bytes};
    books->blocks++;
    const int64_t held = atomic_fetch_add(&books->bytes, (int64_t)bytes) + (int64_t)bytes;
    int64_t peak = books->peak_bytes;
    while (peak < held && !atomic_compare_exchange_weak(&books->peak_bytes, &peak, held)) {
    }
    return memset(memory, 0xff, bytes);
}

static void release(void *context, void *memory) {
    ledger *books = context;
    const label own = ((label *)memory)[-1];
    books->blocks--;
    books->bytes -= own.bytes;
    free_aligned(own.block);
}

sprat_allocator ledger_allocator(ledger *books) {
    return (sprat_allocator){allocate, release, books};
}

typedef struct worker {
    pthread_t thread;
    void (*body)(void *data, int32_t i);
    void *data;
    int32_t i;
    pthread_barrier_t *start;
} worker;

static void *work(void *data) {
    const worker *w = data;
    fesetenv(FE_DFL_ENV);
    if (w->start)
        pthread_barrier_wait(w->start);
    w->body(w->data, w->i);
    return NULL;
}

static void run_threads(int count, worker job) {
    worker *workers = zeros(count, sizeof *workers);
    for (int i = count; i-- > 0;) {
        workers[i] = job;
        workers[i].i = i;
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]))
            abort();
    }
    for (int i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    free(workers);
}

static void run_tasks(void *context, void (*task)(void *data, int32_t i), void *data,
                      int32_t count) {
    crew *record = context;
    /* Relaxed, so that the record orders nothing and hides no race from ThreadSanitizer. */
    if (count > atomic_load_explicit(&record->most_tasks, memory_order_relaxed))
        atomic_store_explicit(&record->most_tasks, count, memory_order_relaxed);
    run_threads(count, (worker){.body = task, .data = data});
}

sprat_tasks crew_tasks(crew *record) { return (sprat_tasks){run_tasks, record}; }

void run_together(int count, void (*body)(void *data, int32_t i), void *data) {
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, (unsigned)count);
    run_threads(count, (worker){.body = body, .data = data, .start = &start});
    pthread_barrier_destroy(&start);
}

static void run_in_any_order(void *context, void (*task)(void *, int32_t), void *data,
                             int32_t count) {
    uint64_t *phases = context;
    const uint64_t bits = mix(++*phases, 3), first = bits % (uint64_t)count;
    for (int32_t i = 0; i < count; i++)
        task(data, (int32_t)((first + (bits >> 63 ? i : count - i)) % (uint64_t)count));
}

sprat_tasks shuffled_tasks(uint64_t *phases) { return (sprat_tasks){run_in_any_order, phases}; }
