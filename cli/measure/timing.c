#include "measure/timing.h"

#include "clock.h"
#include "fail.h"

#include <stdlib.h>

enum { ROUNDS = 7 };

/* Reads the clock only between ever longer runs of calls, since a call may take nanoseconds. */
static double time_round(const job *j, double seconds) {
    const double start = seconds_now();
    for (int64_t calls = 0;;) {
        for (const int64_t goal = calls + calls / 4 + 1; calls < goal; calls++)
            j->call(j->data);
        const double passed = seconds_now() - start;
        if (passed >= seconds)
            return passed / (double)calls;
    }
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void time_jobs(job *jobs, int count, double seconds) {
    double(*rounds)[ROUNDS] = allocate(count, sizeof *rounds);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++) {
            if (!round || count > 1)
                jobs[i].call(jobs[i].data); /* to fill the caches */
            rounds[i][round] = time_round(&jobs[i], seconds / ROUNDS);
        }
    for (int i = 0; i < count; i++) {
        qsort(rounds[i], ROUNDS, sizeof **rounds, compare);
        jobs[i].seconds = rounds[i][ROUNDS / 2];
    }
    free(rounds);
}
