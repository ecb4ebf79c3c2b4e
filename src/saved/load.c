/* Saved bytes to a handle. Nothing in them is trusted. */
#include "base/error.h"
#include "plan/panels.h"
#include "saved/file.h"
#include "saved/tail.h"
#include <inttypes.h>

/* The records are checked in steps of about this size, while they are in L2. */
enum { STEP_BYTES = 256 << 10 };

typedef struct loader {
    const sprat_origin *from;
    sprat_saved_header h;
    sprat_bookmark *directory; /* and the rest of the tail */
    sprat_matrix *a;
    _Atomic uint64_t next_panel;
    _Atomic(const char *) fault;
    _Atomic int error;
} loader;

static sprat_status refuse(const loader *job, const char *fault) {
    return sprat_fail(SPRAT_ERROR_INPUT, "%s: %s", job->from->name, fault);
}

static sprat_status read_header(loader *job) {
    const sprat_origin *from = job->from;
    const bool whole = from->bytes >= sizeof job->h;
    const int error = sprat_origin_read(from, &job->h, 0, whole ? sizeof job->h : from->bytes);
    if (error)
        return sprat_cannot_read(from->name, error);
    const char *fault = sprat_header_fault(&job->h);
    if (!whole && job->h.magic == SPRAT_MAGIC)
        return refuse(job, "cut short, inside its header");
    if (fault)
        return refuse(job, fault);
    if (job->h.bytes == from->bytes)
        return SPRAT_OK;
    return sprat_fail(SPRAT_ERROR_INPUT, "%s: %s: it has %" PRIu64 " bytes, not %" PRIu64,
                      from->name, from->bytes < job->h.bytes ? "cut short" : "too long",
                      from->bytes, job->h.bytes);
}

static bool directory_ascends(const loader *job) {
    const sprat_bookmark *mark = job->directory;
    if (mark->at != sizeof job->h || mark->first_strip)
        return false;
    for (; mark < job->directory + job->h.panels; mark++)
        if (mark[1].at % 16 || mark[1].at <= mark->at || mark[1].first_strip <= mark->first_strip)
            return false;
    return mark->at == job->h.directory_at && mark->first_strip == job->h.strips;
}

static bool sources_fit(const sprat_matrix *a, const sprat_strip *s) {
    const int64_t values = sprat_order_is_direct(&a->order) ? a->order.given : a->order.entries;
    const uint32_t *source = sprat_sources_of(s);
    uint32_t needed = 0; /* fill is UINT32_MAX, and needs none */
    for (size_t k = 0, count = s->encoding == SPRAT_BINS ? 0 : s->slots; k < count; k++)
        needed = source[k] + 1 > needed ? source[k] + 1 : needed;
    return needed <= values;
}

/* The plan's one chunk holds the records at their offsets in the file. */
static char *place_of(const loader *job, uint64_t at) { return job->a->plan->chunks->bytes + at; }

/* Reads on from *read to at least `needed`, which is not past `end`. */
static bool read_to(loader *job, uint64_t *read, uint64_t needed, uint64_t end) {
    if (needed <= *read)
        return true;
    const uint64_t stop = end - needed > STEP_BYTES ? needed + STEP_BYTES : end;
    const int error = sprat_origin_read(job->from, place_of(job, *read), *read, stop - *read);
    if (error)
        job->error = error;
    *read = stop;
    return !error;
}

static const char *load_panel(loader *job, const sprat_bookmark *mark) {
    const char *misfit = "damaged: the strips do not match the directory";
    const uint64_t end = mark[1].at;
    uint64_t at = mark->at, read = at;
    for (uint64_t k = mark->first_strip; k < mark[1].first_strip; k++) {
        sprat_frame *record = (sprat_frame *)place_of(job, at);
        if (at == end || !read_to(job, &read, at + sizeof *record, end) || !record->bytes ||
            record->bytes % 16 || record->bytes > end - at ||
            !read_to(job, &read, at + record->bytes, end))
            return misfit;
        const char *fault = sprat_record_fault(&job->h, record, at);
        if (fault)
            return fault;
        sprat_strip *s = job->a->plan->strips[k] = (sprat_strip *)(record + 1);
        if (!(s->flags & SPRAT_OPENS) == (k == mark->first_strip))
            return misfit;
        if (job->a->request.refillable && !sources_fit(job->a, s))
            return "a strip takes new values from outside their array";
        at += record->bytes;
    }
    return at == end ? NULL : misfit;
}

/* Threads take neighbouring panels together, or they would wait for each other's page faults. */
static void load_share(void *data, int32_t t) {
    enum { TURN_BYTES = 4 << 20 };
    loader *job = data;
    const uint64_t panels = job->h.panels;
    const uint64_t turn = 1 + (uint64_t)((double)panels * TURN_BYTES / (double)job->h.bytes);
    (void)t;
    for (uint64_t first = 0; (first = atomic_fetch_add(&job->next_panel, turn)) < panels;)
        for (uint64_t n = first; n < first + turn && n < panels && !job->fault; n++) {
            const char *fault = load_panel(job, job->directory + n);
            if (fault)
                job->fault = fault;
        }
}

static sprat_status load_strips(loader *job, sprat_isa isa) {
    const sprat_saved_header *h = &job->h;
    const sprat_host *host = &job->a->host;
    sprat_plan *plan = job->a->plan = sprat_plan_new(host, h->rows, h->cols, h->scalar);
    if (!plan || !(plan->strips = sprat_allocate(host, h->strips, sizeof(void *))) ||
        !(plan->chunks = sprat_allocate(host, sizeof(sprat_chunk) + h->directory_at, 1)))
        return sprat_out_of_memory();
    *plan->chunks = (sprat_chunk){0};
    plan->strip_count = (int64_t)h->strips;
    plan->symmetry = h->symmetry;
    plan->refillable = h->flags & SPRAT_SAVED_REFILLABLE;
    plan->store_f32 = h->flags & SPRAT_SAVED_ROUNDED;
    plan->loaded = true;
    sprat_parallel(host, sprat_workers(host, (double)h->bytes, 4 << 20), load_share, job);
    if (job->error)
        return sprat_cannot_read(job->from->name, job->error);
    if (job->fault)
        return refuse(job, job->fault);
    const sprat_status status = sprat_plan_link(plan, isa);
    if (status == SPRAT_ERROR_INPUT || (!status && (uint64_t)plan->entries != h->entries))
        return refuse(job, "the strips do not fit together into the matrix");
    return status;
}

static sprat_status load_after_tail(loader *job, size_t tail_bytes, sprat_options options) {
    char *rest = (char *)(job->directory + job->h.panels + 1);
    if (job->h.tail_checksum != sprat_checksum(job->directory, tail_bytes, 0))
        return refuse(job, "damaged: the directory or the settings do not match their checksum");
    if (!directory_ascends(job))
        return refuse(job, "the directory is invalid");
    sprat_cpu cpu;
    sprat_status status = sprat_tail_read(
        &job->a, &job->h, rest, tail_bytes - (size_t)(rest - (char *)job->directory), options);
    if (status == SPRAT_ERROR_INPUT)
        return refuse(job, "the settings or the order of the values are invalid");
    return status || (status = sprat_cpu_detect(&cpu)) ? status : load_strips(job, cpu.isa);
}

static sprat_status check_options(const sprat_options *o) {
    if (o->multiplies || o->flags & ~(uint32_t)SPRAT_NO_SECOND_PLAN || o->measure_seconds != 0 ||
        (o->force && *o->force) || o->store_bytes)
        return sprat_fail(SPRAT_ERROR_ARGUMENT,
                          "a saved plan is tuned already: of the options, loading takes only "
                          "threads, tasks, allocator and SPRAT_NO_SECOND_PLAN");
    return sprat_check_options(o);
}

static sprat_status load(sprat_matrix **a, const sprat_origin *from, const sprat_options *given) {
    const sprat_options options = given ? *given : (sprat_options){0};
    const sprat_host host = {.allocator = options.allocator};
    loader job = {.from = from};
    sprat_status status = check_options(&options);
    if (status || (status = read_header(&job)))
        return status;
    const size_t tail_bytes = job.h.bytes - job.h.directory_at;
    sprat_bookmark *tail = sprat_allocate(&host, tail_bytes, 1);
    if (!tail)
        return sprat_out_of_memory();
    job.directory = tail;
    const int error = sprat_origin_read(from, tail, job.h.directory_at, tail_bytes);
    status =
        error ? sprat_cannot_read(from->name, error) : load_after_tail(&job, tail_bytes, options);
    sprat_release(&host, tail);
    if (status)
        sprat_free(job.a);
    else
        *a = job.a;
    return status;
}

sprat_status sprat_load(sprat_matrix **a, const char *path, const sprat_options *options) {
    if (a)
        *a = NULL;
    if (!a || !path)
        return sprat_null_argument(a ? "path" : "the place for the handle");
    sprat_origin from;
    sprat_status status = sprat_origin_open(&from, path);
    if (!status)
        status = load(a, &from, options);
    sprat_origin_close(&from);
    return status;
}

sprat_status sprat_load_memory(sprat_matrix **a, const void *buffer, size_t bytes,
                               const sprat_options *options) {
    if (a)
        *a = NULL;
    if (!a || !buffer)
        return sprat_null_argument(a ? "buffer" : "the place for the handle");
    const sprat_origin from = {.name = "<memory>", .memory = buffer, .bytes = bytes};
    return load(a, &from, options);
}
