#include "sweep/triangle.h"

#include "base/error.h"
#include "base/loop.h"
#include "sweep/analysis.h"
#include <stdatomic.h>

/* One step of the set-up, for every segment. Tasks take the segments as they come. */
typedef struct segment_loop {
    const sprat_triangle *t;
    bool (*body)(const void *data, sprat_segment *segment, int32_t number);
    const void *data;
    _Atomic int32_t next;
    atomic_bool failed;
} segment_loop;

static void take_segments(void *data, int32_t task) {
    (void)task;
    segment_loop *loop = data;
    for (int32_t i; !loop->failed && (i = loop->next++) < loop->t->segment_count;)
        if (!loop->body(loop->data, &loop->t->segments[i], i))
            loop->failed = true;
}

static bool for_each_segment(const sprat_triangle *t,
                             bool (*body)(const void *, sprat_segment *, int32_t),
                             const void *data) {
    segment_loop loop = {.t = t, .body = body, .data = data};
    sprat_parallel(t->host, sprat_workers(t->host, t->segment_count, 1), take_segments, &loop);
    return !loop.failed;
}

static bool group(const void *analysis, sprat_segment *segment, int32_t number) {
    return sprat_group_segment(analysis, segment, number);
}

static bool find_waits(const void *analysis, sprat_segment *segment, int32_t number) {
    return sprat_find_waits(analysis, segment, number);
}

static void place_segments(sprat_triangle *t) {
    for (int32_t i = 0; i < t->segment_count; i++) {
        sprat_segment *segment = &t->segments[i];
        const sprat_sweep_tile *end = &segment->tiles[segment->tile_count];
        segment->slot = t->slots;
        t->slots += end->slot;
        t->cycles += end->cycles;
    }
}

static bool may_use_threads(const sprat_triangle *t) {
    const sprat_host *host = t->host;
    return t->segment_count > 1 && (host->threads > 1 || (!host->threads && !host->tasks.run));
}

static bool begin_analysis(sprat_triangle *t, const sprat_half *h, sprat_analysis *a) {
    t->entries = h->entries;
    t->stream.step = h->step;
    t->schedule.threads = 1;
    a->host = t->host;
    a->half = *h;
    a->work = sprat_work(h->rows, h->entries);
    a->clusters = sprat_allocate(t->host, (size_t)h->rows, sizeof *a->clusters);
    a->levels = sprat_allocate_zeroed(t->host, (size_t)h->rows, sizeof *a->levels);
    a->tiles = a->levels; /* a segment has done with its levels when it sets its tiles */
    t->segments = sprat_allocate(t->host, (size_t)sprat_most_segments(a), sizeof *t->segments);
    if (!a->clusters || !a->levels || !t->segments)
        return false;
    sprat_find_clusters(a);
    return true;
}

static bool finish_analysis(sprat_triangle *t, const sprat_analysis *a) {
    if (!for_each_segment(t, group, a))
        return false;
    place_segments(t);
    return !may_use_threads(t) ||
           (for_each_segment(t, find_waits, a) && sprat_schedule_segments(a, t));
}

typedef struct pair {
    sprat_triangle *triangles;
    sprat_analysis analyses[2];
} pair;

static void cut_segments(void *data, int64_t begin, int64_t end) {
    pair *p = data;
    for (int64_t i = begin; i < end; i++)
        sprat_cut_segments(&p->analyses[i], &p->triangles[i]);
}

/* Two triangles go together, so that their serial passes can run at the same time. */
sprat_status sprat_triangles_analyse(sprat_triangle *triangles, const sprat_half *halves, int count,
                                     sprat_sweep_technique technique) {
    const sprat_host *host = triangles->host;
    pair p = {triangles, {{.technique = technique}, {.technique = technique}}};
    bool done = true;
    for (int i = 0; i < count; i++)
        done = done && begin_analysis(&triangles[i], &halves[i], &p.analyses[i]);
    const int64_t shares = sprat_min(count, sprat_shares_for(host, p.analyses->work));
    if (done)
        sprat_loop_in_shares(host, (int32_t)shares, count, cut_segments, &p);
    for (int i = 0; i < count; i++) {
        done = done && finish_analysis(&triangles[i], &p.analyses[i]);
        sprat_release(host, p.analyses[i].clusters);
        sprat_release(host, p.analyses[i].levels);
    }
    return done ? SPRAT_OK : sprat_out_of_memory();
}

static size_t slot_bytes(const sprat_triangle *t, bool narrow) {
    return narrow ? sizeof(float) : t->scalar_bytes;
}

typedef struct transfer {
    const sprat_triangle *t;
    const sprat_half *h;
    const void *reciprocals;
} transfer;

static bool fits_floats(const void *data, sprat_segment *segment, int32_t number) {
    (void)number;
    const transfer *job = data;
    return job->t->kernels->packing->fits_floats(segment, job->h, job->reciprocals);
}

static bool pack(const void *data, sprat_segment *segment, int32_t number) {
    (void)number;
    const transfer *job = data;
    return job->t->kernels->packing->pack(&job->t->stream, segment, job->h, job->reciprocals);
}

static bool unpack(const void *data, sprat_segment *segment, int32_t number) {
    (void)number;
    const transfer *job = data;
    job->t->kernels->packing->unpack(&job->t->stream, segment, job->h, job->reciprocals);
    return true;
}

static sprat_status allocate_slots(const sprat_triangle *t, sprat_filling *filling) {
    const size_t size = slot_bytes(t, filling->narrow);
    filling->slots = sprat_allocate(t->host, (size_t)t->slots + SPRAT_GROUP_LANES, size);
    if (!filling->slots)
        return sprat_out_of_memory();
    /* A step is loaded as eight slots, so zeros follow the last. */
    memset((char *)filling->slots + t->slots * size, 0, SPRAT_GROUP_LANES * size);
    return SPRAT_OK;
}

sprat_status sprat_triangle_reserve(const sprat_triangle *t, sprat_filling *filling) {
    const transfer job = {t, &filling->half, filling->reciprocals};
    filling->narrow = filling->narrow && for_each_segment(t, fits_floats, &job);
    return filling->narrow == t->stream.narrow ? SPRAT_OK : allocate_slots(t, filling);
}

bool sprat_triangle_pack(sprat_triangle *t, const sprat_filling *filling) {
    if (filling->slots) {
        sprat_release(t->host, t->stream.slots);
        t->stream.slots = filling->slots;
        t->stream.narrow = filling->narrow;
    }
    return for_each_segment(t, pack, &(transfer){t, &filling->half, filling->reciprocals});
}

sprat_status sprat_triangle_pack_first(sprat_triangle *t, sprat_filling filling) {
    sprat_status status = allocate_slots(t, &filling);
    if (status || sprat_triangle_pack(t, &filling))
        return status;
    filling.narrow = false;
    return sprat_triangle_pack_first(t, filling);
}

void sprat_triangle_unpack(const sprat_triangle *t, const sprat_half *h, const void *reciprocals) {
    for_each_segment(t, unpack, &(transfer){t, h, reciprocals});
}

int64_t sprat_triangle_bytes(const sprat_triangle *t) {
    int64_t bytes = t->slots * (int64_t)slot_bytes(t, t->stream.narrow);
    for (int32_t i = 0; i < t->segment_count; i++)
        bytes += t->segments[i].bytes;
    return bytes;
}

void sprat_triangle_free(sprat_triangle *t) {
    for (int32_t i = 0; i < t->segment_count; i++) {
        sprat_release(t->host, t->segments[i].tiles);
        sprat_release(t->host, t->segments[i].waits);
    }
    sprat_release(t->host, t->segments);
    sprat_release(t->host, t->schedule.queue);
    sprat_release(t->host, t->schedule.wave_start);
    sprat_release(t->host, t->schedule.stints);
    sprat_release(t->host, t->stream.slots);
}
