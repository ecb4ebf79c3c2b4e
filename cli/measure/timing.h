/* How long one call takes. */
#ifndef CLI_MEASURE_TIMING_H
#define CLI_MEASURE_TIMING_H

typedef struct job {
    void (*call)(const void *data);
    const void *data;
    double seconds; /* the result: of one call, the median over the rounds */
} job;

/* Times the jobs in interleaved rounds, for about `seconds` each if a call is short enough. */
void time_jobs(job *jobs, int count, double seconds);

#endif
