#include "engine.h"

enum { POISON = 0xff }; /* NaN in every type, and out of range as an index */

struct transfer {
    char *local, *far;
    size_t bytes;
    int tag;
    char *leaving; /* for a put, what the store held when it was started; else NULL */
};

static bool fails(engine *e) { return ++e->calls == e->fail_at; }

static bool overlap(const transfer *a, const transfer *b) {
    return a->local < b->local + b->bytes && b->local < a->local + a->bytes;
}

static transfer *start(engine *e, char *local, space *far, uint64_t at, size_t bytes, int tag) {
    REQUIRE(tag >= 0 && tag < SPRAT_STREAM_TAGS);
    REQUIRE(bytes > 0 && bytes <= (e->largest ? e->largest : 16384));
    REQUIRE((uintptr_t)local % 16 == 0 && at % 16 == 0 && bytes % 16 == 0);
    REQUIRE(local >= e->store && bytes <= (size_t)(e->store + e->store_bytes - local));
    REQUIRE(at <= far->bytes && bytes <= far->bytes - at);
    if (e->count == e->room) {
        e->room = 2 * e->room + 16;
        transfer *more = realloc(e->pending, e->room * sizeof *more);
        REQUIRE(more);
        e->pending = more;
    }
    transfer *t = e->pending + e->count++;
    *t = (transfer){local, far->at + at, bytes, tag, NULL};
    for (size_t n = 0; n + 1 < e->count && n < 32; n++) /* later clashes spoil the poison */
        REQUIRE(!overlap(t, e->pending + n));
    far->moved += bytes;
    return t;
}

static int get(void *context, void *to, sprat_space from, uint64_t at, size_t bytes, int tag) {
    engine *e = context;
    if (fails(e))
        return 1;
    REQUIRE((unsigned)from <= SPRAT_SPACE_Y);
    memset(start(e, to, e->spaces + from, at, bytes, tag)->local, POISON, bytes);
    return 0;
}

static int put(void *context, const void *from, uint64_t at, size_t bytes, int tag) {
    engine *e = context;
    if (fails(e))
        return 1;
    transfer *t = start(e, (char *)from, e->spaces + SPRAT_SPACE_Y, at, bytes, tag);
    t->leaving = memcpy(zeros((int64_t)bytes, 1), from, bytes);
    memset(t->far, POISON, bytes);
    return 0;
}

/* Nothing may have written to the store's side of a copy in flight. */
static void finish(const transfer *t, bool lost) {
    if (t->leaving)
        REQUIRE(!memcmp(t->leaving, t->local, t->bytes));
    else
        REQUIRE((uint8_t)t->local[0] == POISON && !memcmp(t->local, t->local + 1, t->bytes - 1));
    if (!lost)
        memcpy(t->leaving ? t->far : t->local, t->leaving ? t->local : t->far, t->bytes);
    free(t->leaving);
}

static int await(void *context, int tag) {
    engine *e = context;
    const bool lost = fails(e);
    size_t kept = 0;
    REQUIRE(tag >= 0 && tag < SPRAT_STREAM_TAGS);
    for (size_t n = 0; n < e->count; n++)
        if (e->pending[n].tag == tag)
            finish(e->pending + n, lost);
        else
            e->pending[kept++] = e->pending[n];
    e->count = kept;
    return lost;
}

void engine_open(engine *e, size_t store_bytes, size_t largest) {
    e->store = zeros((int64_t)store_bytes, 1);
    e->store_bytes = store_bytes;
    e->largest = largest;
}

void engine_close(engine *e) {
    free(e->store);
    free(e->pending);
}

static sprat_status call(engine *e, sprat_stream stream, sprat_stream_report *report,
                         sprat_status (*function)(const sprat_stream *, sprat_stream_report *)) {
    stream.transfers = (sprat_transfers){get, put, await, e, e->largest};
    stream.store = memset(e->store, POISON, e->store_bytes);
    stream.store_bytes = e->store_bytes;
    stream.plan_bytes = e->spaces[SPRAT_SPACE_PLAN].bytes;
    const sprat_status status = function(&stream, report);
    REQUIRE(e->count == 0 && !status == !report->error);
    return status;
}

sprat_status engine_run(engine *e, sprat_stream stream, sprat_stream_report *report) {
    return call(e, stream, report, sprat_stream_multiply);
}

sprat_status engine_describe(engine *e, sprat_stream_report *report) {
    return call(e, (sprat_stream){0}, report, sprat_stream_describe);
}
