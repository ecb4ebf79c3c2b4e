/* A triangle's life: analysed from a pattern, given values any number of times, run, and freed. */
#ifndef SPRAT_SWEEP_TRIANGLE_H
#define SPRAT_SWEEP_TRIANGLE_H

#include "sweep/kernels.h"

enum { SPRAT_UNFORCED = -1 };

/* What `force` asks for. */
typedef struct sprat_sweep_technique {
    int encoding;  /* or SPRAT_UNFORCED */
    bool threaded; /* small segments and tiles on all threads, whether that pays or not */
} sprat_sweep_technique;

/* Tiles `first` to before `end` of a segment. */
typedef struct sprat_stint {
    int32_t segment, first, end;
} sprat_stint;

/* See schedule.c. With more than one thread, it has either a queue or waves. */
typedef struct sprat_sweep_schedule {
    int32_t threads; /* the most that pay in a solve */
    int32_t *queue;  /* of segments */
    int64_t waves, *wave_start;
    sprat_stint *stints; /* wave by wave */
} sprat_sweep_schedule;

typedef struct sprat_triangle {
    const sprat_host *host;
    const sprat_sweep_kernels *kernels;
    size_t scalar_bytes;
    int32_t segment_count;
    sprat_segment *segments;
    sprat_sweep_schedule schedule;
    sprat_slot_stream stream;
    int64_t entries, slots, cycles, levels;
} sprat_triangle;

/* Analyses one triangle or two from as many halves. Each must be zeros but for its first three
 * fields. Free them also after a failure. */
sprat_status sprat_triangles_analyse(sprat_triangle *triangles, const sprat_half *halves, int count,
                                     sprat_sweep_technique technique);

/* New values take two steps, of which only the first can fail and only the second changes `t`.
 * In between, the caller may drop the filling and release its `slots`. */
typedef struct sprat_filling {
    sprat_half half;
    const void *reciprocals;
    bool narrow; /* wished; then, granted if floats have the range */
    void *slots; /* new memory, or NULL if the triangle's will do */
} sprat_filling;

sprat_status sprat_triangle_reserve(const sprat_triangle *t, sprat_filling *filling);

/* Returns whether the slots had the range for the values, as they always do after reserving. */
bool sprat_triangle_pack(sprat_triangle *t, const sprat_filling *filling);

/* The first values need only this, which tries floats and sees if they had the range. */
sprat_status sprat_triangle_pack_first(sprat_triangle *t, sprat_filling filling);

/* Writes the half's values from the slots, up to rounding. */
void sprat_triangle_unpack(const sprat_triangle *t, const sprat_half *h, const void *reciprocals);

int64_t sprat_triangle_bytes(const sprat_triangle *t);
void sprat_triangle_free(sprat_triangle *t);

#endif
