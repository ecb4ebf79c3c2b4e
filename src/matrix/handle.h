/* What a sprat_matrix holds. */
#ifndef SPRAT_MATRIX_HANDLE_H
#define SPRAT_MATRIX_HANDLE_H

#include "base/system.h"
#include "matrix/input.h"
#include "matrix/order.h"
#include "matrix/routes.h"
#include "matrix/width.h"
#include <stdatomic.h>

struct sprat_matrix {
    const char *release; /* sprat_version(); first in every release, for libsprat-cuda */
    sprat_host host;
    uint32_t flags;        /* as in sprat_options */
    sprat_request request; /* for all its plans; it owns `force` */
    int32_t rows, cols;
    sprat_scalar scalar;

    sprat_plan *plan;
    sprat_makeup makeup;
    sprat_order order;
    void *sums;           /* what refills read where the order is not direct; made on first need */
    int64_t updates;      /* that were asked for */
    sprat_input borrowed; /* with SPRAT_BORROW, the caller's arrays */

    char measured[SPRAT_TECHNIQUE_BYTES]; /* the technique that beat the planner's, or "" */
    char *why;                            /* the plan's reasons and the timings, or NULL */

    /* Calls that take a const handle fill these in on first need. */
    _Atomic(sprat_route *) routes[SPRAT_ROUTE_KINDS];
    sprat_lock lock;                  /* held while a route is made */
    _Atomic int64_t borrowed_entries; /* with duplicates merged; 0 until counted */
};

sprat_status sprat_check_options(const sprat_options *options);

/* A handle with checked options (NULL is fine) and no matrix yet. sprat_free takes it. */
sprat_status sprat_handle_new(sprat_matrix **a, const sprat_options *options);

/* A tuned handle for rows that have this symmetry, now and after every update. An update gives all
 * their values, in order. `options` has no SPRAT_BORROW. On failure *a is NULL. */
sprat_status sprat_handle_from_rows(sprat_matrix **a, const sprat_rows *rows,
                                    sprat_symmetry symmetry, const sprat_options *options);

/* The matrix as checked rows, from the plan or from borrowed arrays. */
sprat_status sprat_handle_rows(const sprat_matrix *a, sprat_rows *rows);

static inline const sprat_schedule *sprat_forward_schedule(const sprat_matrix *a) {
    const sprat_route *forward = a->routes[SPRAT_FORWARD_ROUTE];
    return forward->schedule;
}

#endif
