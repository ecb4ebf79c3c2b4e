#include "sweep/run.h"

#include "base/traits.h"

/* The padding keeps the one field that tasks write in a cache line of its own. */
typedef struct job { // NOLINT(clang-analyzer-optin.performance.Padding)
    const sprat_triangle *t;
    sprat_visitor *visit;
    void *data;
    sprat_progress *progress;
    int64_t end;                       /* of the queue, the segments or the wave */
    _Alignas(64) _Atomic int64_t next; /* the first that no task has claimed */
} job;

static bool claim(job *j, int64_t *item) {
    *item = atomic_fetch_add_explicit(&j->next, 1, memory_order_relaxed);
    return *item < j->end;
}

/* For a product, whose segments are independent. */
static void run_segments(void *data, int32_t task) {
    job *j = data;
    for (int64_t i; claim(j, &i);)
        j->visit(j->data, task, &j->t->segments[i], 0, j->t->segments[i].tile_count);
}

static void wait_for_sources(const job *j, const sprat_segment *segment, int32_t tile) {
    for (int32_t w = segment->tiles[tile].wait; w < segment->tiles[tile + 1].wait; w++) {
        const sprat_wait wait = segment->waits[w];
        _Atomic int32_t *done = &j->progress[wait.segment].tiles;
        for (uint32_t turns = 0; atomic_load_explicit(done, memory_order_acquire) < wait.tiles;)
            sprat_spin(&turns);
    }
}

/* A segment reads only those before it in the queue, which running tasks have claimed. */
static void run_queue(void *data, int32_t task) {
    job *j = data;
    for (int64_t i; claim(j, &i);) {
        const int32_t number = j->t->schedule.queue[i];
        const sprat_segment *segment = &j->t->segments[number];
        for (int32_t tile = 0; tile < segment->tile_count; tile++) {
            wait_for_sources(j, segment, tile);
            j->visit(j->data, task, segment, tile, tile + 1);
            atomic_store_explicit(&j->progress[number].tiles, tile + 1, memory_order_release);
        }
    }
}

static void run_stints(void *data, int32_t task) {
    job *j = data;
    for (int64_t i; claim(j, &i);) {
        const sprat_stint stint = j->t->schedule.stints[i];
        j->visit(j->data, task, &j->t->segments[stint.segment], stint.first, stint.end);
    }
}

static void run_waves(job *j, int32_t threads) {
    const sprat_sweep_schedule *schedule = &j->t->schedule;
    for (int64_t wave = 0; wave < schedule->waves; wave++) {
        const int64_t first = schedule->wave_start[wave];
        j->end = schedule->wave_start[wave + 1];
        atomic_store_explicit(&j->next, first, memory_order_relaxed);
        sprat_parallel(j->t->host, (int32_t)sprat_min(threads, j->end - first), run_stints, j);
    }
}

int32_t sprat_triangle_threads(const sprat_triangle *t) {
    if (t->schedule.threads <= 1)
        return 1;
    return (int32_t)sprat_min(t->schedule.threads, sprat_threads_at_once(t->host));
}

void sprat_triangle_visit(const sprat_triangle *t, int32_t threads, sprat_progress *progress,
                          sprat_visitor *visit, void *data) {
    job j = {t, visit, data, progress, .end = t->segment_count};
    if (threads == 1) {
        for (int32_t i = 0; i < t->segment_count; i++)
            visit(data, 0, &t->segments[i], 0, t->segments[i].tile_count);
    } else if (t->schedule.queue) {
        for (int32_t i = 0; i < t->segment_count; i++)
            atomic_store_explicit(&progress[i].tiles, 0, memory_order_relaxed);
        sprat_parallel(t->host, threads, run_queue, &j);
    } else {
        run_waves(&j, threads);
    }
}

typedef struct passing {
    const sprat_triangle *t;
    const sprat_sweep_batch *batch;
} passing;

static void run_tiles(void *data, int32_t task, const sprat_segment *segment, int32_t first,
                      int32_t end) {
    (void)task;
    const sprat_triangle *t = ((const passing *)data)->t;
    const sprat_sweep_batch *batch = ((const passing *)data)->batch;
    if (batch->vectors == 1) {
        t->kernels->run(&t->stream, segment, first, end, &batch->first);
        return;
    }
    for (int32_t tile = first; tile < end; tile++) /* each stays in the cache for all vectors */
        for (int64_t v = 0; v < batch->vectors; v++) {
            sprat_sweep_pass pass = batch->first;
            pass.b = pass.b ? (const char *)pass.b + v * batch->b_stride : NULL;
            pass.out = (char *)pass.out + v * batch->x_stride;
            pass.x = pass.out;
            t->kernels->run(&t->stream, segment, tile, tile + 1, &pass);
        }
}

int32_t sprat_pass_threads(const sprat_triangle *t, const sprat_sweep_pass *pass) {
    const int32_t solving = sprat_triangle_threads(t);
    if (pass->out == pass->x)
        return solving;
    const int32_t paying = sprat_workers(t->host, (double)t->cycles, sprat_machine()->least_cycles);
    return (int32_t)sprat_min(sprat_max(paying, solving), t->segment_count);
}

void sprat_triangle_run(const sprat_triangle *t, const sprat_sweep_batch *batch, int32_t threads,
                        sprat_progress *progress) {
    passing p = {t, batch};
    job j = {t, run_tiles, &p, .end = t->segment_count};
    if (batch->first.out == batch->first.x || threads == 1)
        sprat_triangle_visit(t, threads, progress, run_tiles, &p);
    else
        sprat_parallel(t->host, threads, run_segments, &j);
}
