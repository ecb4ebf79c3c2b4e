/* LSQR's two products with a tall or small matrix, in one pass over the caller's rows and with no
 * set-up. Each part, a run of rows, adds its share of A^H r into a short vector of its own. */
#ifndef SPRAT_SOLVE_TALL_H
#define SPRAT_SOLVE_TALL_H

#include "solve/passes.h"

typedef struct sprat_tall {
    const sprat_rows *a;
    int32_t parts;
    char *shares; /* the parts' padded vectors */
} sprat_tall;

/* Whether that serves LSQR better than two tuned matrices do. */
bool sprat_is_tall(const sprat_rows *a);

/* `a` must outlive it. Release `shares` to free it. */
sprat_status sprat_tall_init(sprat_tall *tall, const sprat_host *host, const sprat_rows *a);

/* r = alpha * A u + beta * r, then z = A^H (alpha * r); returns |r|. */
double sprat_there_and_back(const sprat_tall *tall, sprat_passes *passes, double alpha,
                            const void *u, double beta, void *r, void *z);

#endif
