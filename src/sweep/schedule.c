/* Who runs which segment when. It changes the time of a solve, and never a bit of its result.
 *
 * Threads that may wait claim whole segments from a queue, in which each comes after all that it
 * reads. A simulation on the modelled times orders the queue and finds how many threads pay.
 * Tasks that may not wait run waves: sets of tiles that read only earlier waves. */
#include "base/sort.h"
#include "sweep/analysis.h"

enum { SIGNAL_CYCLES = 600 };  /* for one thread to see another's progress */
enum { WAKE_CYCLES = 12000 };  /* to start and join a team */
enum { PHASE_CYCLES = 40000 }; /* the same for a host's tasks, which may be asleep */
enum { MOST_THREADS = 256 };

typedef struct simulation {
    sprat_triangle *t;
    int64_t *first; /* by segment: the number of its first tile among all */
    int64_t *time;  /* by tile: when it ends, or its wave */
    int64_t *start; /* by segment: its key in the queue */
} simulation;

static int64_t latest_source(const simulation *s, const sprat_segment *segment, int32_t tile) {
    int64_t latest = -1;
    for (int32_t w = segment->tiles[tile].wait; w < segment->tiles[tile + 1].wait; w++) {
        const sprat_wait wait = segment->waits[w];
        latest = sprat_max(latest, s->time[s->first[wait.segment] + wait.tiles - 1]);
    }
    return latest;
}

static int64_t tile_cycles(const sprat_segment *segment, int32_t tile) {
    return segment->tiles[tile + 1].cycles - segment->tiles[tile].cycles;
}

/* When a segment ends, if a thread takes it at `now`. */
static int64_t simulate_segment(const simulation *s, int32_t number, int64_t now) {
    const sprat_segment *segment = &s->t->segments[number];
    for (int32_t tile = 0; tile < segment->tile_count; tile++) {
        now = sprat_max(now, latest_source(s, segment, tile) + SIGNAL_CYCLES);
        now += tile_cycles(segment, tile);
        s->time[s->first[number] + tile] = now;
    }
    return now;
}

static bool starts_earlier(const void *data, int64_t j, int64_t k) {
    const simulation *s = data;
    const int32_t p = s->t->schedule.queue[j], q = s->t->schedule.queue[k];
    return s->start[p] != s->start[q] ? s->start[p] < s->start[q] : p < q;
}

static void swap_in_queue(const void *data, int64_t j, int64_t k) {
    int32_t *queue = ((const simulation *)data)->t->schedule.queue;
    const int32_t first = queue[j];
    queue[j] = queue[k];
    queue[k] = first;
}

/* By the time from which a segment could run without a pause, given any number of threads. */
static void order_queue(const simulation *s) {
    for (int32_t number = 0; number < s->t->segment_count; number++) {
        const sprat_segment *segment = &s->t->segments[number];
        const sprat_sweep_tile *end = &segment->tiles[segment->tile_count];
        int64_t start = simulate_segment(s, number, 0) - end->cycles;
        for (int32_t w = 0; w < end->wait; w++)
            start = sprat_max(start, s->start[segment->waits[w].segment]);
        s->start[number] = start;
        s->t->schedule.queue[number] = number;
    }
    sprat_sort(s, 0, s->t->segment_count, starts_earlier, swap_in_queue);
}

static int64_t simulate(const simulation *s, int32_t threads) {
    int64_t free_at[MOST_THREADS] = {0}, end = 0;
    for (int32_t i = 0; i < s->t->segment_count; i++) {
        int32_t next = 0;
        for (int32_t thread = 1; thread < threads; thread++)
            next = free_at[thread] < free_at[next] ? thread : next;
        free_at[next] = simulate_segment(s, s->t->schedule.queue[i], free_at[next]);
        end = sprat_max(end, free_at[next]);
    }
    return end + WAKE_CYCLES;
}

/* Doubles the threads for as long as that saves an eighth of the time. */
static void choose_threads(const simulation *s) {
    int64_t best = s->t->cycles;
    for (int32_t threads = 2; threads <= MOST_THREADS; threads *= 2) {
        const int64_t time = simulate(s, threads);
        if (8 * time > 7 * best)
            return;
        best = time;
        s->t->schedule.threads = threads;
    }
}

static int64_t find_waves(const simulation *s) {
    int64_t waves = 0;
    for (int32_t number = 0; number < s->t->segment_count; number++) {
        const sprat_segment *segment = &s->t->segments[number];
        int64_t wave = -1;
        for (int32_t tile = 0; tile < segment->tile_count; tile++) {
            wave = sprat_max(wave, latest_source(s, segment, tile) + 1);
            s->time[s->first[number] + tile] = wave;
        }
        waves = sprat_max(waves, wave + 1);
    }
    return waves;
}

/* Calls take(schedule, wave, stint) for each longest run of a segment's tiles in one wave. */
static void for_each_stint(const simulation *s,
                           void (*take)(sprat_sweep_schedule *, int64_t, sprat_stint)) {
    for (int32_t number = 0; number < s->t->segment_count; number++) {
        const int64_t *wave = s->time + s->first[number];
        const int32_t tiles = s->t->segments[number].tile_count;
        for (int32_t first = 0, end = 1; end <= tiles; end++)
            if (end == tiles || wave[end] != wave[first]) {
                take(&s->t->schedule, wave[first], (sprat_stint){number, first, end});
                first = end;
            }
    }
}

static void count_stint(sprat_sweep_schedule *schedule, int64_t wave, sprat_stint stint) {
    (void)stint;
    schedule->wave_start[wave + 2]++;
}

static void place_stint(sprat_sweep_schedule *schedule, int64_t wave, sprat_stint stint) {
    schedule->stints[schedule->wave_start[wave + 1]++] = stint;
}

/* Each wave takes at least as long as its longest stint. */
static int64_t wave_cycles(const sprat_triangle *t, int64_t wave, int32_t threads) {
    const sprat_sweep_schedule *schedule = &t->schedule;
    int64_t sum = 0, longest = 0;
    for (int64_t i = schedule->wave_start[wave]; i < schedule->wave_start[wave + 1]; i++) {
        const sprat_stint stint = schedule->stints[i];
        const sprat_sweep_tile *tiles = t->segments[stint.segment].tiles;
        const int64_t cycles = tiles[stint.end].cycles - tiles[stint.first].cycles;
        sum += cycles;
        longest = sprat_max(longest, cycles);
    }
    return sprat_max(sum / threads, longest) + (sum > longest ? PHASE_CYCLES : 0);
}

static bool make_waves(const sprat_host *host, const simulation *s, int64_t tiles) {
    sprat_sweep_schedule *schedule = &s->t->schedule;
    schedule->waves = find_waves(s);
    schedule->wave_start =
        sprat_allocate_zeroed(host, (size_t)schedule->waves + 2, sizeof *schedule->wave_start);
    schedule->stints = sprat_allocate(host, (size_t)tiles, sizeof *schedule->stints);
    if (!schedule->wave_start || !schedule->stints)
        return false;
    for_each_stint(s, count_stint);
    for (int64_t wave = 0; wave < schedule->waves; wave++)
        schedule->wave_start[wave + 2] += schedule->wave_start[wave + 1];
    for_each_stint(s, place_stint);
    int64_t time = 0;
    for (int64_t wave = 0; wave < schedule->waves; wave++)
        time += wave_cycles(s->t, wave, host->threads);
    schedule->threads = 5 * time <= 4 * s->t->cycles ? host->threads : 1;
    return true;
}

static bool make_queue(const sprat_host *host, const simulation *s) {
    s->t->schedule.queue = sprat_allocate(host, (size_t)s->t->segment_count, sizeof(int32_t));
    if (!s->t->schedule.queue)
        return false;
    order_queue(s);
    choose_threads(s);
    return true;
}

bool sprat_schedule_segments(const sprat_analysis *a, sprat_triangle *t) {
    const sprat_host *host = a->host;
    const size_t segments = (size_t)t->segment_count;
    int64_t tiles = 0;
    for (size_t number = 0; number < segments; number++)
        tiles += t->segments[number].tile_count;
    int64_t *room = sprat_allocate(host, 2 * segments + (size_t)tiles, sizeof *room);
    if (!room)
        return false;
    const simulation s = {t, .first = room, .start = room + segments, .time = room + 2 * segments};
    for (size_t number = 0; number < segments; number++)
        s.first[number] = number ? s.first[number - 1] + t->segments[number - 1].tile_count : 0;
    const bool made =
        sprat_tasks_may_wait(host) ? make_queue(host, &s) : make_waves(host, &s, tiles);
    sprat_release(host, room);
    if (a->technique.threaded)
        t->schedule.threads = MOST_THREADS;
    return made;
}
