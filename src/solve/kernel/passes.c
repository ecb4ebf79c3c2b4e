/* The kernels whose formulas stand in solve/kernels.h. */
#include "encoding/kernel/kernel.h"
#include "solve/kernels.h"

_Static_assert((int)SPRAT_VECTOR_GRAIN == LANES, "a padded vector is whole vecs");

INLINE scalar narrowed(sprat_number a) {
#if PARTS == 1
    return (real)creal(a);
#else
    return (scalar){(real)creal(a), (real)cimag(a)};
#endif
}

INLINE sprat_number widened(scalar a) {
#if PARTS == 1
    return a;
#else
    return sprat_number_of(a.re, a.im);
#endif
}

INLINE vec splat(sprat_number a) {
    const scalar value = narrowed(a);
    return vec_splat(&value);
}

INLINE vec load(const void *v, int64_t k) { return vec_load((const scalar *)v + k); }
INLINE void store(void *v, int64_t k, vec a) { vec_store((scalar *)v + k, a); }

/* The caller's arrays may have any alignment. */
INLINE scalar element(const void *v, int64_t k) {
    scalar a;
    memcpy(&a, (const char *)v + k * sizeof a, sizeof a);
    return a;
}

/* sum + conj(a) * b */
INLINE vec add_dot(vec sum, vec a, vec b) { return vec_fma(vec_conj(a), b, sum); }
INLINE sprat_number total(vec sum) { return widened(vec_sum(sum)); }

/* D a */
INLINE vec jacobi(const void *d, int64_t k, vec a) { return d ? vec_mul(load(d, k), a) : a; }

static sprat_sums gather(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_pass o = *pass;
    scalar *z = o.z;
    double sum = 0;
    for (int64_t k = begin; k < end; k++) {
        z[k] = element(o.u, o.order ? o.order[k] : k);
        sum += sprat_magnitude(widened(z[k]));
    }
    return (sprat_sums){{sum}};
}

static sprat_sums scatter(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_pass o = *pass;
    const scalar *u = o.u;
    for (int64_t k = begin; k < end; k++)
        memcpy((char *)o.z + (o.order ? o.order[k] : k) * sizeof *u, u + k, sizeof *u);
    return (sprat_sums){{0}};
}

static sprat_sums combine(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_pass o = *pass;
    const vec alpha = splat(o.alpha), beta = splat(o.beta);
    vec zz = vec_zero();
    for (int64_t k = begin; k < end; k += LANES) {
        const vec z = vec_fma(alpha, load(o.u, k), vec_mul(beta, load(o.v, k)));
        store(o.z, k, z);
        zz = add_dot(zz, z, z);
    }
    return (sprat_sums){{total(zz)}};
}

static sprat_sums dot(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_pass o = *pass;
    vec uv = vec_zero();
    for (int64_t k = begin; k < end; k += LANES)
        uv = add_dot(uv, load(o.u, k), load(o.v, k));
    return (sprat_sums){{total(uv)}};
}

static sprat_sums residual(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_pass o = *pass;
    const vec minus_alpha = splat(-o.alpha);
    vec rr = vec_zero(), rz = vec_zero();
    for (int64_t k = begin; k < end; k += LANES) {
        const vec r = vec_fma(minus_alpha, load(o.v, k), load(o.r, k));
        const vec z = jacobi(o.d, k, r);
        store(o.r, k, r);
        if (o.z)
            store(o.z, k, z);
        rr = add_dot(rr, r, r);
        rz = add_dot(rz, r, z);
    }
    return (sprat_sums){{total(rr), total(rz)}};
}

static sprat_sums cg_turn(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_pass o = *pass;
    const vec alpha = splat(o.alpha), beta = splat(o.beta);
    for (int64_t k = begin; k < end; k += LANES) {
        const vec p = load(o.p, k);
        store(o.x, k, vec_fma(alpha, p, load(o.x, k)));
        store(o.p, k, vec_fma(beta, p, jacobi(o.d, k, load(o.u, k))));
    }
    return (sprat_sums){{0}};
}

static sprat_sums bicgstab_dots(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_pass o = *pass;
    vec tr = vec_zero(), tt = vec_zero(), sr = vec_zero(), st = vec_zero();
    for (int64_t k = begin; k < end; k += LANES) {
        const vec t = load(o.t, k), r = load(o.r, k), shadow = load(o.shadow, k);
        tr = add_dot(tr, t, r);
        tt = add_dot(tt, t, t);
        sr = add_dot(sr, shadow, r);
        st = add_dot(st, shadow, t);
    }
    return (sprat_sums){{total(tr), total(tt), total(sr), total(st)}};
}

static sprat_sums bicgstab_turn(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_pass o = *pass;
    const vec alpha = splat(o.alpha), beta = splat(o.beta), omega = splat(o.omega);
    const vec minus_omega = splat(-o.omega), minus_both = splat(-o.beta * o.omega);
    vec rr = vec_zero();
    for (int64_t k = begin; k < end; k += LANES) {
        const vec halfway = vec_fma(alpha, load(o.y, k), load(o.x, k));
        const vec x = vec_fma(omega, jacobi(o.d, k, load(o.u, k)), halfway);
        const vec r = vec_fma(minus_omega, load(o.t, k), load(o.r, k));
        const vec turn = jacobi(o.d, k, vec_fma(minus_both, load(o.v, k), r));
        store(o.x, k, x);
        store(o.r, k, r);
        store(o.p, k, vec_fma(beta, load(o.p, k), turn));
        rr = add_dot(rr, r, r);
    }
    return (sprat_sums){{total(rr)}};
}

static sprat_sums lsqr_turn(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_pass o = *pass;
    const vec alpha = splat(o.alpha), beta = splat(o.beta);
    if (o.variance)
        for (int64_t k = begin; k < end; k++) {
            const sprat_number step = creal(o.omega) * widened(element(o.p, k));
            o.variance[k] += creal(step) * creal(step) + cimag(step) * cimag(step);
        }
    vec pp = vec_zero();
    for (int64_t k = begin; k < end; k += LANES) {
        const vec p = load(o.p, k);
        store(o.x, k, vec_fma(alpha, p, load(o.x, k)));
        store(o.p, k, vec_fma(beta, p, load(o.u, k)));
        pp = add_dot(pp, p, p);
    }
    return (sprat_sums){{total(pp)}};
}

static sprat_sums bare_product(const sprat_pass *pass, int64_t begin, int64_t end) {
    const sprat_rows a = *pass->a;
    const scalar *u = pass->u, alpha = narrowed(pass->alpha), beta = narrowed(pass->beta);
    scalar *r = pass->r, *z = pass->z;
    const bool reads_r = !num_equal(beta, ZERO);
    double rr = 0;
    for (int64_t i = begin; i < end; i++) {
        const int64_t first = a.ptr[i], last = a.ptr[i + 1];
        prefetch(a.col + first, PREFETCH_BYTES / 2);
        prefetch(a.val, first * sizeof(scalar) + PREFETCH_BYTES);
        scalar even = ZERO, odd = ZERO;
        int64_t k = first;
        for (; k + 1 < last; k += 2) {
            even = num_fma(element(a.val, k), u[a.col[k]], even);
            odd = num_fma(element(a.val, k + 1), u[a.col[k + 1]], odd);
        }
        if (k < last)
            even = num_fma(element(a.val, k), u[a.col[k]], even);
        const scalar old = reads_r ? num_mul(beta, r[i]) : ZERO;
        const scalar sum = num_fma(alpha, num_add(even, odd), old), back = num_mul(alpha, sum);
        r[i] = sum;
        rr += creal(widened(num_mul(num_conj(sum), sum)));
        if (z)
            for (k = first; k < last; k++)
                z[a.col[k]] = num_fma(num_conj(element(a.val, k)), back, z[a.col[k]]);
    }
    return (sprat_sums){{rr}};
}

const sprat_solve_kernels NAMED(solve) = {gather,    scatter,     combine,       dot,
                                          residual,  cg_turn,     bicgstab_dots, bicgstab_turn,
                                          lsqr_turn, bare_product};
