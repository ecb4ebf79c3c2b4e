#include "solve/preconditioner.h"

#include "base/error.h"
#include "solve/entries.h"
#include "solve/scale.h"
#include <inttypes.h>
#include <stdatomic.h>

static const char *const names[] = {"none", "jacobi", "ssor", "ic0", "ilu0", "sweep", "callback"};

const char *sprat_preconditioner_name(const sprat_preconditioner *m) { return names[m->by]; }

static sprat_status parse_name(const char *name, sprat_preconditioning *by) {
    for (*by = SPRAT_BY_NOTHING; *by <= SPRAT_BY_ILU0; ++*by)
        if (!strcmp(name, names[*by]))
            return SPRAT_OK;
    return sprat_fail(SPRAT_ERROR_ARGUMENT,
                      "unknown preconditioner \"%.40s\"; choose none, jacobi, ssor, ic0 or ilu0",
                      name);
}

static sprat_status check_sweep(const sprat_sweep *sweep, int64_t rows, sprat_scalar scalar) {
    sprat_sweep_info info;
    const sprat_status status = sprat_sweep_describe(sweep, &info);
    if (status)
        return status;
    if (info.rows != rows)
        return sprat_fail(SPRAT_ERROR_ARGUMENT,
                          "the sweep has %" PRId64 " rows, but the matrix has %" PRId64, info.rows,
                          rows);
    if (info.scalar != scalar)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "the sweep and the matrix differ in scalar type");
    return SPRAT_OK;
}

sprat_status sprat_preconditioner_choose(sprat_preconditioner *m, const sprat_solver_options *how,
                                         sprat_method method, int64_t rows, sprat_scalar scalar) {
    if (!!how->preconditioner + !!how->sweep + !!how->precondition > 1)
        return sprat_fail(SPRAT_ERROR_ARGUMENT,
                          "set at most one of preconditioner, sweep and precondition");
    *m = (sprat_preconditioner){.by = method == SPRAT_LSQR ? SPRAT_BY_NOTHING : SPRAT_BY_JACOBI,
                                .sweep = how->sweep,
                                .callback = how->precondition,
                                .context = how->context};
    if (how->sweep || how->precondition)
        m->by = how->sweep ? SPRAT_BY_SWEEP : SPRAT_BY_CALLBACK;
    if (how->preconditioner && parse_name(how->preconditioner, &m->by))
        return SPRAT_ERROR_ARGUMENT;
    if (method == SPRAT_LSQR && m->by != SPRAT_BY_NOTHING)
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED,
                          "LSQR takes no preconditioner; scale the columns of the matrix instead");
    return how->sweep ? check_sweep(how->sweep, rows, scalar) : SPRAT_OK;
}

typedef struct inversion {
    const sprat_rows *a;
    double half; /* 2^(shift / 2); 2^shift itself may overflow */
    void *d;
    atomic_bool varies;
} inversion;

/* 1 / A(i, i) of the shifted matrix, or 1 where there is none. */
static sprat_number reciprocal(const inversion *job, int64_t i) {
    const sprat_number value = sprat_value_at(job->a, i, i) * job->half * job->half;
    if (value == 0)
        return 1;
    const sprat_number inverse = cimag(value) == 0 ? 1 / creal(value) : 1 / value;
    return sprat_fits(job->a->scalar, inverse) ? inverse : 1;
}

static void invert_diagonal(void *data, int64_t begin, int64_t end) {
    inversion *job = data;
    if (begin == end)
        return;
    const sprat_number first = reciprocal(job, 0);
    bool varies = false;
    for (int64_t k = begin; k < end; k++) {
        const sprat_number d = reciprocal(job, k);
        sprat_set_number(job->a->scalar, job->d, k, d);
        varies |= d != first;
    }
    if (varies)
        job->varies = true;
}

/* A multiple of the identity changes no iterate. So it is not applied. */
static sprat_status build_jacobi(sprat_preconditioner *m, const sprat_host *host,
                                 const sprat_rows *a) {
    if (!m->diagonal)
        m->diagonal = sprat_allocate(host, 1, sprat_vector_bytes(a->scalar, a->rows));
    if (!m->diagonal)
        return sprat_out_of_memory();
    inversion job = {.a = a, .half = ldexp(1, sprat_shift_for_rows(a) / 2), .d = m->diagonal};
    sprat_loop_over_rows(host, a, invert_diagonal, &job);
    sprat_clear_padding(a->scalar, a->rows, m->diagonal);
    m->d = job.varies ? m->diagonal : NULL;
    return SPRAT_OK;
}

sprat_status sprat_preconditioner_build(sprat_preconditioner *m, const sprat_host *host,
                                        const sprat_rows *a, sprat_sweep_request request) {
    static const sprat_sweep_kind kinds[] = {
        [SPRAT_BY_SSOR] = SPRAT_SSOR, [SPRAT_BY_IC0] = SPRAT_IC0, [SPRAT_BY_ILU0] = SPRAT_ILU0};
    if (!sprat_needs_entries(m))
        return SPRAT_OK;
    if (m->by == SPRAT_BY_JACOBI)
        return build_jacobi(m, host, a);
    if (m->factors)
        return sprat_sweep_refill(m->factors, a);
    request.method.kind = kinds[m->by];
    if (a->scalar == SPRAT_F64)
        request.flags |= SPRAT_STORE_F32;
    return sprat_sweep_from_rows(&m->factors, host, a, &request);
}

void sprat_preconditioner_free(sprat_preconditioner *m, const sprat_host *host) {
    sprat_release(host, m->diagonal);
    sprat_sweep_free(m->factors);
}
