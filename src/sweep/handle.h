/* What a sprat_sweep holds. Every kind is M = (P + E) inv(P) (P + F), or one of those brackets. */
#ifndef SPRAT_SWEEP_HANDLE_H
#define SPRAT_SWEEP_HANDLE_H

#include "base/scratch.h"
#include "matrix/order.h"
#include "sweep/mirror.h"
#include "sweep/pace.h"
#include "sweep/run.h"
#include "sweep/sweep.h"

enum { SPRAT_BELOW, SPRAT_ABOVE, SPRAT_SIDES };
enum { SPRAT_SWEEP_PLAN_BYTES = 320, SPRAT_MOST_PASSES = 3 };

/* What taking values needs. It outlasts that only with SPRAT_VALUES_CHANGE. */
typedef struct sprat_sweep_room {
    sprat_cuts cuts;
    void *reciprocals; /* changes places with the handle's */
    void *factors;     /* in the places of the matrix's entries */
    char *dense;       /* a dense row for each thread that factors */
    int32_t dense_rows;
    sprat_half mirror; /* IC(0)'s F */
} sprat_sweep_room;

/* The triangles of M's transpose, and their patterns. */
typedef struct sprat_transposed {
    sprat_triangle sides[SPRAT_SIDES];
    sprat_half mirrors[SPRAT_SIDES];
} sprat_transposed;

struct sprat_sweep {
    sprat_host host;
    sprat_sweep_request request; /* without `force`, and with the omega in use */
    sprat_sweep_technique technique;
    sprat_isa isa;
    const sprat_sweep_kernels *kernels;
    int32_t rows;
    sprat_scalar scalar;

    sprat_triangle sides[SPRAT_SIDES]; /* one that is not in use is zeros */
    void *reciprocals;                 /* inv(P) */
    sprat_sweep_room room;
    double shift;
    char plan[SPRAT_SWEEP_PLAN_BYTES];

    /* Only from the public call, for updates and transposes. The pattern has no values. */
    sprat_rows pattern;
    sprat_order order;
    void *sums; /* the entries of an update that must be put in order; as the room */

    /* Calls that take a const handle change these. */
    _Atomic(sprat_transposed *) transposed;
    sprat_scratch_pool pool;
    sprat_pace paces[SPRAT_MOST_PASSES]; /* by the passes of a call, less one */
};

static inline bool sprat_in_use(const sprat_triangle *t) { return t->kernels; }

static inline bool sprat_has_side(const sprat_sweep *s, int side) {
    return s->request.method.kind != (side == SPRAT_BELOW ? SPRAT_UPPER : SPRAT_LOWER);
}

/* ---- values.c ---- */

/* Allocates and finds the cuts, unless the room has them. */
sprat_status sprat_room_cut(const sprat_sweep *s, const sprat_rows *a, sprat_sweep_room *room);
void sprat_room_free(const sprat_host *host, sprat_sweep_room *room);

/* Analyses the sides whose halves have a step, unless they are in use already. */
sprat_status sprat_sweep_analyse(const sprat_sweep *s, sprat_triangle sides[SPRAT_SIDES],
                                 const sprat_half halves[SPRAT_SIDES]);

/* Gives the triangles in use their halves' values, or fails and changes none. */
sprat_status sprat_sweep_pack(const sprat_sweep *s, sprat_triangle sides[SPRAT_SIDES],
                              const sprat_half halves[SPRAT_SIDES], const void *reciprocals);

/* ---- factors.c ---- */

/* Checks the diagonal, and writes the room's reciprocals as for a kind without factors. */
sprat_status sprat_sweep_invert(const sprat_sweep *s, const sprat_rows *a);

/* Writes the room's factors and reciprocals. The lower triangle must have been analysed. */
sprat_status sprat_sweep_factor(sprat_sweep *s, const sprat_rows *a, double *shift);

/* ---- transposed.c ---- */

sprat_status sprat_sweep_transposed(const sprat_sweep *s, const sprat_triangle **sides);

/* Follows new values. If memory is short it drops the transpose, which its next use makes anew. */
void sprat_refresh_transposed(sprat_sweep *s);
void sprat_drop_transposed(sprat_sweep *s);

/* ---- solve.c ---- */

/* Room for the progress of these triangles, followed by `vectors` vectors; NULL on failure. */
sprat_scratch *sprat_sweep_scratch(const sprat_sweep *s, const sprat_triangle *sides, int vectors);

/* ---- describe.c ---- */

sprat_status sprat_parse_sweep_technique(const char *force, sprat_sweep_technique *technique);
void sprat_write_sweep_plan(sprat_sweep *s);

#endif
