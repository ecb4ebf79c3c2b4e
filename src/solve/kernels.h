/* The solvers' kernels: each is one pass over a range of the vectors, and returns its sums. */
#ifndef SPRAT_SOLVE_KERNELS_H
#define SPRAT_SOLVE_KERNELS_H

#include "base/rows.h"
#include "solve/number.h"

/* A solver's vectors are padded with zeros to a multiple of this, and ranges start at one. */
enum { SPRAT_VECTOR_GRAIN = 8 };

/* The operands of a pass. Each kernel reads those that its formula names. */
typedef struct sprat_pass {
    void *x, *r, *p, *z;
    const void *u, *v, *t, *y, *shadow;
    const void *d;        /* Jacobi's diagonal matrix D; NULL is the identity */
    const int32_t *order; /* NULL is 0, 1, 2, ... */
    const sprat_rows *a;
    double *variance;
    sprat_number alpha, beta, omega;
} sprat_pass;

enum { SPRAT_MOST_SUMS = 4 };
typedef struct sprat_sums {
    sprat_number of[SPRAT_MOST_SUMS];
} sprat_sums;

typedef sprat_sums sprat_pass_kernel(const sprat_pass *pass, int64_t begin, int64_t end);

/* (u, v) is sum(conj(u) * v). The sums follow the arrow. */
typedef struct sprat_solve_kernels {
    /* z[k] = u[order[k]] -> sum(|re z| + |im z|). u needs no padding. */
    sprat_pass_kernel *gather;
    /* z[order[k]] = u[k]. z needs no padding. */
    sprat_pass_kernel *scatter;
    /* z = alpha * u + beta * v -> (z, z) */
    sprat_pass_kernel *combine;
    /* -> (u, v) */
    sprat_pass_kernel *dot;
    /* r -= alpha * v; z = D r unless z is NULL -> (r, r), (r, D r) */
    sprat_pass_kernel *residual;
    /* x += alpha * p; p = beta * p + D u */
    sprat_pass_kernel *cg_turn;
    /* -> (t, r), (t, t), (shadow, r), (shadow, t) */
    sprat_pass_kernel *bicgstab_dots;
    /* x += alpha * y + omega * D u; r -= omega * t; p = beta * p + D (r - beta * omega * v)
     * -> (r, r). y may be p, and u may be r: their old values count. */
    sprat_pass_kernel *bicgstab_turn;
    /* variance += |omega * p|^2 unless it is NULL; x += alpha * p; p = beta * p + u
     * -> (p, p) of the old p */
    sprat_pass_kernel *lsqr_turn;
    /* r = alpha * A u + beta * r, without reading r if beta is 0; z += A^H (alpha * r) unless z is
     * NULL -> (r, r) */
    sprat_pass_kernel *bare_product;
} sprat_solve_kernels;

#endif
