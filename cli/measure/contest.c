#include "measure/contest.h"

#include "clock.h"
#include "csr.h"
#include "device.h"
#include "fail.h"
#include "measure/plain.h"
#include "measure/reference.h"
#include "measure/timing.h"
#include "random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct contest {
    const sprat_csr *a;
    void *x, *y;
    reference_row *reference;
    double seconds; /* to spend on one technique */
};

typedef struct entrant {
    const contest *c;
    const sprat_matrix *handle; /* NULL for the plain loop */
} entrant;

double flops_of(const sprat_csr *a) {
    return (is_complex(a->scalar) ? 8 : 2) * (double)entries_of(a);
}

contest *start_contest(const sprat_csr *a) {
    const int64_t reals = a->cols * reals_in(a->scalar);
    double *x = allocate(reals, sizeof *x);
    uint64_t state = 1;
    for (int64_t j = 0; j < reals; j++)
        x[j] = random_signed(&state);
    contest *c = allocate(1, sizeof *c);
    c->a = a;
    c->x = is_single(a->scalar) ? (void *)narrow_reals(x, reals, "x") : x;
    c->y = allocate(a->rows, scalar_bytes(a->scalar));
    c->reference = make_reference(a, c->x);
    c->seconds = fmin(0.1, 0.002 + 1e-7 * (double)entries_of(a));
    return c;
}

void end_contest(contest *c) {
    free(c->x);
    free(c->y);
    free(c->reference);
    free(c);
}

static void multiply(const void *data) {
    const entrant *e = data;
    const contest *c = e->c;
    if (e->handle)
        require(sprat_multiply(e->handle, &(sprat_product){.x = c->x, .z = c->y}));
    else
        plain_multiply(c->a, c->x, c->y);
}

static outcome judge(const char *name, const job *timed) {
    const entrant *e = timed->data;
    const sprat_csr *a = e->c->a;
    memset(e->c->y, 0xff,
           (size_t)a->rows * scalar_bytes(a->scalar)); /* NaN, so a skipped row shows */
    multiply(e);
    sprat_info info = {.plan_bytes = csr_bytes(a)};
    if (e->handle)
        require(sprat_describe(e->handle, &info));
    const int64_t vector_bytes = (a->rows + a->cols) * (int64_t)scalar_bytes(a->scalar);
    return (outcome){.name = name,
                     .seconds = timed->seconds,
                     .bytes = info.plan_bytes + info.scratch_bytes + vector_bytes,
                     .wrong_row = find_wrong_row(e->c->reference, a, e->c->y),
                     .threads = info.threads,
                     .isa = info.isa};
}

void time_against_plain(const contest *c, const sprat_matrix *handle, double setup_seconds,
                        outcome both[2]) {
    note_unequal_threads(handle);
    const entrant entrants[] = {{c, NULL}, {c, handle}};
    job jobs[] = {{multiply, &entrants[0], 0}, {multiply, &entrants[1], 0}};
    time_jobs(jobs, 2, 4 * c->seconds);
    both[0] = judge("plain loop", &jobs[0]);
    both[1] = judge("automatic", &jobs[1]);
    both[1].setup_seconds = setup_seconds;
}

outcome time_technique(const contest *c, const char *technique, int32_t threads) {
    const sprat_options options = {.force = technique, .threads = threads};
    sprat_matrix *handle = NULL;
    const double start = seconds_now();
    const sprat_status status = sprat_from_csr(&handle, c->a, &options);
    const double setup_seconds = seconds_now() - start;
    if (status == SPRAT_ERROR_UNSUPPORTED || status == SPRAT_ERROR_MEMORY) {
        outcome refused = {.name = technique, .wrong_row = -1};
        snprintf(refused.refusal, sizeof refused.refusal, "%s", sprat_last_error());
        return refused;
    }
    require(status);
    job timed = {multiply, &(entrant){c, handle}, 0};
    time_jobs(&timed, 1, c->seconds);
    outcome result = judge(technique, &timed);
    result.setup_seconds = setup_seconds;
    sprat_free(handle);
    return result;
}

outcome time_on_cuda(const contest *c, cuda_run *run) {
    const size_t size = scalar_bytes(c->a->scalar);
    run->x = c->x;
    run->y = memset(c->y, 0xff, (size_t)c->a->rows * size);
    run->timed = true;
    outcome result = {.name = run->force ? run->force : "automatic", .wrong_row = -1};
    const sprat_status status = run_on_cuda(run);
    if (status == SPRAT_ERROR_ARGUMENT)
        misuse("%s", run->error);
    if (status && (!run->force || status == SPRAT_ERROR_IO))
        fail("%s", run->error);
    if (status) {
        snprintf(result.refusal, sizeof result.refusal, "%.255s", run->error);
        return result;
    }
    result.seconds = run->seconds;
    result.setup_seconds = run->setup_seconds;
    result.bandwidth = run->bandwidth;
    result.bytes = run->plan_bytes + (c->a->rows + c->a->cols) * (int64_t)size;
    result.wrong_row = find_wrong_row(c->reference, c->a, c->y);
    return result;
}
