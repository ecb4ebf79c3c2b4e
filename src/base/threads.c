#include "base/host.h"

#include <stdbool.h>
#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>
#endif

/* The rounding and flush-to-zero bits of the floating-point control register. */
#if defined(__x86_64__)
#include <xmmintrin.h>
enum { STICKY_FLAGS = 0x3f };
static uint64_t get_mode(void) { return _mm_getcsr() & ~(unsigned)STICKY_FLAGS; }
static void set_mode(uint64_t mode) { _mm_setcsr((unsigned)mode | (_mm_getcsr() & STICKY_FLAGS)); }
#elif defined(__aarch64__)
static uint64_t get_mode(void) {
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void set_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#include <fenv.h>
static uint64_t get_mode(void) { return (uint64_t)fegetround(); }
static void set_mode(uint64_t mode) { fesetround((int)mode); }
#endif

typedef struct job {
    void (*task)(void *data, int32_t i);
    void *data;
    uint64_t mode;
} job;

static void run_in_callers_mode(void *data, int32_t i) {
    const job *j = data;
    const uint64_t own = get_mode();
    if (own != j->mode)
        set_mode(j->mode);
    j->task(j->data, i);
    if (own != j->mode)
        set_mode(own);
}

#ifdef _OPENMP
/* libgomp waits for ever in a child for threads that the fork left behind, so a child is serial. */
static bool forked;
static void note_fork(void) { forked = true; }
__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

static int32_t openmp_threads(int32_t wanted) {
    if (forked || omp_get_active_level() >= omp_get_max_active_levels())
        return 1;
    return wanted ? wanted : omp_get_max_threads();
}

/* libgomp ends the threads that a smaller team leaves out, and starts new ones for the next larger
 * team. So every region has all `threads`, unless that is only a generous limit. */
static int32_t openmp_team(int32_t count, int32_t threads) {
    return count < threads && threads > omp_get_max_threads() && threads > omp_get_num_procs()
               ? count
               : threads;
}

/* The runtime may grant fewer threads than asked for; the loop then gives each several tasks. */
static void openmp_run(job *j, int32_t count, int32_t threads) {
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int32_t i = 0; i < count; i++)
        run_in_callers_mode(j, i);
}
#endif

static int32_t available(const sprat_host *host) {
    if (host->tasks.run)
        return host->threads ? host->threads : 1;
#ifdef _OPENMP
    return openmp_threads(host->threads);
#else
    return 1;
#endif
}

int32_t sprat_workers(const sprat_host *host, double work, double least) {
    if (work < 2 * least)
        return 1;
    const int32_t most = available(host);
    return work / least < most ? (int32_t)(work / least) : most;
}

void sprat_parallel(const sprat_host *host, int32_t count, void (*task)(void *data, int32_t i),
                    void *data) {
    const int32_t threads = count > 1 ? available(host) : 1;
    job j = {task, data, threads > 1 ? get_mode() : 0};
    if (threads == 1)
        for (int32_t i = 0; i < count; i++)
            task(data, i);
    else if (host->tasks.run)
        host->tasks.run(host->tasks.context, run_in_callers_mode, &j, count);
#ifdef _OPENMP
    else
        openmp_run(&j, count, openmp_team(count, threads));
#endif
}
