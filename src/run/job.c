/* The phases of a job: copy x, stage it, multiply, and join. A thread adds the spills that go from
 * one of its panels to a later one while they are in its cache. The join adds the rest. */
#include "run/job.h"

#include "base/loop.h"
#include "base/system.h"
#include "base/traits.h"

/* Waking the team again costs about as much as adding so many scalars. */
enum { LEAST_TO_JOIN_TOGETHER = 2048 };

/* Cores differ in speed from moment to moment, so a thread that is done helps its neighbours. */
enum { MOST_PORTIONS = 32, FARTHEST_HELP = 4 };

typedef struct share {
    int32_t thread, first, end; /* of the panels */
} share;

static share share_of(const sprat_job *job, int32_t t) {
    return (share){t, job->balancer->first[t], job->balancer->first[t + 1]};
}

/* A thread has one slot more than the farthest spill reaches, and panels take them in turn. So sums
 * last until their last target is done, and the share's last ones until the join. Going backwards,
 * the others are added at once, and make do with the one slot that is left. */
static int64_t slot_of(const sprat_job *job, share s, int32_t n) {
    const int32_t slots = job->slots_per_thread;
    if (!slots)
        return n;
    while (n < s.first)
        s = share_of(job, s.thread - 1);
    const bool added_at_once = job->backwards && n <= s.end - slots;
    return (int64_t)s.thread * slots + (added_at_once ? s.end : n) % slots;
}

static sprat_view sums_of(const sprat_job *job, share s, int32_t n) {
    const sprat_panel *panel = job->schedule->panels + n;
    if (job->in_place && panel->in_place)
        return job->epilogue.z;
    const bool kept = panel->kept_at != SPRAT_NOT_KEPT;
    const int64_t rows = kept ? sprat_length(panel->output) : job->slot_rows;
    const int64_t rows_before = kept ? panel->kept_at : slot_of(job, s, n) * rows;
    char *memory = (kept ? job->kept : job->slots) + rows_before * job->vectors * job->size;
    return sprat_from_row(job, sprat_scratch_view(job, memory, rows), -panel->output.first);
}

static bool waits_for_join(const sprat_spill *spill, share s) {
    return spill->from < s.first || spill->to >= s.end || spill->from > spill->to;
}

/* Adds those of the spills that wait for the join, or else those that do not. */
static void add_spills(const sprat_job *job, share s, const sprat_spill *list, int64_t first,
                       int64_t end, bool joining) {
    int32_t source = -1;
    sprat_view sums = {0};
    for (const sprat_spill *spill = list + first; spill < list + end; spill++) {
        if (waits_for_join(spill, s) != joining)
            continue;
        if (spill->from != source)
            sums = sums_of(job, s, spill->from);
        source = spill->from;
        sprat_add_rows(job, sums, spill->rows);
    }
}

/* Whichever of a spill's two panels runs second adds it. */
static void run_panel(const sprat_job *job, share s, int32_t n, bool *masks) {
    const sprat_schedule *schedule = job->schedule;
    const sprat_panel *panel = schedule->panels + n;
    const sprat_view sums = sums_of(job, s, n);
    sprat_multiply_panel(job, panel, sums, s.thread, masks);
    sprat_finish_panel(job, n, sums);
    if (job->backwards)
        add_spills(job, s, schedule->outgoing, panel->first_outgoing, panel[1].first_outgoing,
                   false);
    else
        add_spills(job, s, schedule->incoming, panel->first_incoming, panel[1].first_incoming,
                   false);
}

static void copy_share(void *data, int32_t t) {
    const sprat_job *job = data;
    const int64_t first = sprat_share_start(job->schedule->x_length, t, job->threads);
    const int64_t end = sprat_share_start(job->schedule->x_length, t + 1, job->threads);
    job->dense->copy(job->x, job->given_x, job->vectors, first, end - first,
                     job->epilogue.conjugate);
}

/* Where spills tie each panel to the one before it. */
static void run_in_order(const sprat_job *job, share s) {
    bool masks = false;
    for (int32_t step = 0; step < s.end - s.first; step++)
        run_panel(job, s, job->backwards ? s.end - 1 - step : s.first + step, &masks);
}

/* Thread t runs the portions of an owner's share that nobody has taken. Only their order turns with
 * the job's direction: within one, the processor's prefetchers want ascending addresses. */
static void run_portions(const sprat_job *job, int32_t t, int32_t owner) {
    share s = share_of(job, owner);
    const int32_t panels = s.end - s.first, portions = (int32_t)sprat_min(panels, MOST_PORTIONS);
    bool masks = false;
    s.thread = t;
    for (int32_t step = 0;; step++) {
        if (job->helps)
            step = atomic_fetch_add_explicit(&job->taken[owner].portions, 1, memory_order_relaxed);
        if (step >= portions)
            return;
        const int32_t p = job->backwards ? portions - 1 - step : step;
        const int32_t end = s.first + (int32_t)sprat_share_start(panels, p + 1, portions);
        for (int32_t n = s.first + (int32_t)sprat_share_start(panels, p, portions); n < end; n++)
            run_panel(job, s, n, &masks);
    }
}

static void multiply_share(void *data, int32_t t) {
    const sprat_job *job = data;
    const int64_t start = job->timed ? sprat_nanoseconds() : 0;
    if (job->schedule->any_order)
        run_portions(job, t, t);
    else
        run_in_order(job, share_of(job, t));
    for (int32_t distance = 1; job->helps && distance <= FARTHEST_HELP; distance++) {
        if (t + distance < job->threads)
            run_portions(job, t, t + distance);
        if (t - distance >= 0)
            run_portions(job, t, t - distance);
    }
    if (job->timed)
        sprat_balancer_record(job->balancer, t, (double)(sprat_nanoseconds() - start));
}

static bool joins(const sprat_job *job, share s, int32_t n) {
    const sprat_panel *panel = job->schedule->panels + n;
    return panel->first_source < s.first || panel->last_source > n;
}

static void join_share(void *data, int32_t t) {
    const sprat_job *job = data;
    const sprat_panel *panels = job->schedule->panels;
    const share s = share_of(job, t);
    for (int32_t n = s.first; n < s.end; n++)
        if (joins(job, s, n))
            add_spills(job, s, job->schedule->incoming, panels[n].first_incoming,
                       panels[n + 1].first_incoming, true);
}

/* A phase saves the work of all shares but the largest. */
static bool worth_joining_together(const sprat_job *job) {
    int64_t total = 0, most = 0;
    for (int32_t t = 0; t < job->threads; t++) {
        const share s = share_of(job, t);
        int64_t rows = 0;
        for (int32_t n = s.first; n < s.end; n++)
            rows += joins(job, s, n) ? job->schedule->panels[n].incoming_rows : 0;
        total += rows;
        most = sprat_max(most, rows);
    }
    return (total - most) * job->vectors > LEAST_TO_JOIN_TOGETHER;
}

static void run_phases(void *data) {
    sprat_job *job = data;
    const sprat_host *host = job->schedule->plan->host;
    if (job->copies_x)
        sprat_parallel(host, job->threads, copy_share, job);
    if (job->stage)
        sprat_parallel(host, job->threads, sprat_stage_share, job);
    sprat_parallel(host, job->threads, multiply_share, job);
    if (job->joins_together)
        sprat_parallel(host, job->threads, join_share, job);
    else if (job->schedule->spilled_rows)
        for (int32_t t = 0; t < job->threads; t++)
            join_share(job, t);
}

/* Looking in on the neighbours costs a few cache misses, as a wake-up does. A host may run its
 * tasks one after another, and the first would then do its neighbours' work. */
static bool worth_helping(const sprat_job *job) {
    const sprat_schedule *s = job->schedule;
    const double cycles = s->cost_before[s->panel_count] * job->vectors / job->threads;
    return job->threads > 1 && s->any_order && !job->timed && !s->plan->host->tasks.run &&
           cycles > 4 * sprat_machine()->least_cycles;
}

void sprat_run_job(sprat_job *job) {
    const sprat_schedule *schedule = job->schedule;
    job->timed = sprat_balancer_begin(job->balancer, schedule->cost_before, schedule->panel_count,
                                      job->threads, job->vectors);
    job->joins_together = schedule->spilled_rows && worth_joining_together(job);
    job->helps = worth_helping(job);
    for (int32_t t = 0; job->helps && t < job->threads; t++)
        atomic_store_explicit(&job->taken[t].portions, 0, memory_order_relaxed);
    if (job->copies_x || job->stage || job->joins_together)
        sprat_with_team(schedule->plan->host, job->threads, run_phases, job);
    else
        run_phases(job);
    for (int32_t n = 1; job->dots && n < schedule->panel_count; n++)
        job->dense->add(job->dots, job->dots + n * job->size, 1);
}
