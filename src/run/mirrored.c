/* Running a mirrored plan. Each panel fills a window of its own and finishes its rows. What spills
 * into later panels' rows is added to z afterwards, the nearest source first: by the thread that
 * made both panels if one did, else after the threads have joined. So no strip is read twice, and
 * each row's sum has one order on any number of threads. */
#include "run/job.h"

typedef struct share {
    int32_t thread, first, end;
} share;

static share share_of(const sprat_job *job, int32_t t) {
    return (share){t, job->shares->of[t].first_panel, job->shares->of[t + 1].first_panel};
}

/* A thread's windows take turns in a ring, but it keeps the last ones for later threads. */
int32_t sprat_mirrored_windows(const sprat_plan *plan, int32_t threads) {
    const int64_t each = 2 * (int64_t)plan->farthest_spill + 1;
    return each * threads < plan->row_panels ? (int32_t)each : 0;
}

/* Panel n's window, from this row of the matrix on. The panel is in this share or an earlier. */
static inline sprat_view window_of(const sprat_job *job, share s, int32_t n, int32_t row) {
    const int32_t kept = job->plan->farthest_spill;
    int64_t slot = n;
    if (job->windows_per_thread) {
        while (n < s.first)
            s = share_of(job, s.thread - 1);
        slot = s.end - n <= kept ? s.end - n - 1 : kept + (job->backwards ? 0 : n % (kept + 1));
        slot += (int64_t)s.thread * job->windows_per_thread;
    }
    const sprat_view w =
        sprat_window_at(job, job->windows + slot * job->window_bytes, job->window_rows);
    return sprat_from_row(job, w, row - job->plan->panels[n].first_row);
}

static void add_spill(const sprat_job *job, share s, const sprat_spill *spill) {
    sprat_add_rows(job, window_of(job, s, spill->from, spill->first_row), spill->first_row,
                   spill->rows);
}

/* Going backwards, the later panels are done and can take their spills at once. */
static void run_panel(const sprat_job *job, share s, int32_t n) {
    const sprat_plan *plan = job->plan;
    const sprat_panel *panel = plan->panels + n;
    const sprat_view w = window_of(job, s, n, panel->first_row);
    sprat_multiply_panel(job, panel, w, s.thread);
    sprat_finish_rows(job, w, panel->first_row, panel->rows, n);
    if (job->skip)
        return;
    for (int64_t k = panel->first_outgoing; k < panel[1].first_outgoing; k++) {
        const sprat_spill *spill = plan->outgoing + k;
        if (job->scales || job->dots)
            sprat_scale_rows(job, sprat_from_row(job, w, spill->first_row - panel->first_row),
                             spill->first_row, spill->rows, n);
        if (job->backwards && spill->to < s.end)
            add_spill(job, s, spill);
    }
    for (int64_t k = panel->first_incoming; !job->backwards && k < panel[1].first_incoming; k++)
        if (plan->incoming[k].from >= s.first)
            add_spill(job, s, plan->incoming + k);
}

void sprat_run_mirrored(const sprat_job *job, int32_t t) {
    const share s = share_of(job, t);
    for (int32_t step = 0; step < s.end - s.first; step++)
        run_panel(job, s, job->backwards ? s.end - 1 - step : s.first + step);
}

/* Counts the rows that earlier threads spill into thread t's, and adds them if asked. */
static int64_t across_seam(const sprat_job *job, int32_t t, bool add) {
    const sprat_plan *plan = job->plan;
    const share s = share_of(job, t);
    const int64_t last = sprat_min(s.end, (int64_t)s.first + plan->farthest_spill);
    int64_t rows = 0;
    for (int64_t k = plan->panels[s.first].first_incoming; k < plan->panels[last].first_incoming;
         k++)
        if (plan->incoming[k].from < s.first) {
            rows += plan->incoming[k].rows;
            if (add)
                add_spill(job, s, plan->incoming + k);
        }
    return rows;
}

static void join_share(void *job, int32_t t) { across_seam(job, t, true); }

/* Threads pay only for the seams beyond the first. */
void sprat_join_mirrored(const sprat_job *job) {
    enum { WORTH_THREADS = 16384 };
    int64_t rows = 0;
    for (int32_t t = 2; t < job->threads; t++)
        rows += across_seam(job, t, false);
    if (rows * job->vectors > WORTH_THREADS)
        sprat_parallel(job->plan->host, job->threads, join_share, (void *)job);
    else
        for (int32_t t = 1; t < job->threads; t++)
            across_seam(job, t, true);
}
