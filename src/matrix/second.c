/* The second plan, which runs a transposed product as a forward one. */
#include "base/error.h"
#include "matrix/arrange.h"
#include "matrix/handle.h"
#include <unistd.h>

sprat_status sprat_plan_second(const sprat_matrix *a, sprat_rows *rows, sprat_plan *forward,
                               sprat_plan **second) {
    sprat_status status = SPRAT_OK;
    const bool refillable = a->request.refillable;
    if (!refillable && rows->rows == rows->cols && sprat_rows_symmetric(&a->host, rows))
        *second = forward;
    else if (!(status = sprat_transpose(&a->host, rows, refillable)))
        status = sprat_plan_wish(second, &a->host, rows, a->request);
    sprat_rows_free(&a->host, rows);
    return status;
}

void sprat_replace_second(sprat_matrix *a, sprat_plan *second) {
    if (a->second != a->plan)
        sprat_plan_free(a->second);
    a->second = second;
}

static sprat_status make_second(sprat_matrix *a) {
    sprat_rows rows;
    sprat_plan *made = NULL, *none = NULL;
    sprat_status status = sprat_handle_rows(a, &rows);
    if (!status)
        status = sprat_plan_second(a, &rows, a->plan, &made);
    /* Another came first if the host's task system re-entered, or in a process without the lock. */
    if (!status && !atomic_compare_exchange_strong(&a->second, &none, made) && made != a->plan)
        sprat_plan_free(made);
    return status;
}

/* The lock only saves work. A forked child does without it if the parent may have held it. */
static sprat_status make_second_once(sprat_matrix *a) {
    const pid_t process = getpid();
    pid_t user = 0;
    if (!atomic_compare_exchange_strong(&a->lock_user, &user, process) && user != process)
        return make_second(a);
    pthread_mutex_lock(&a->lock);
    const sprat_status status = a->second ? SPRAT_OK : make_second(a);
    pthread_mutex_unlock(&a->lock);
    return status;
}

static bool does_without(const sprat_matrix *a) {
    return a->flags & SPRAT_NO_SECOND_PLAN || a->request.multiplies == 1 ||
           sprat_plan_symmetry(a->plan) != SPRAT_GENERAL;
}

sprat_status sprat_second_plan(const sprat_matrix *a, const sprat_plan **second) {
    const sprat_status status =
        a->second || does_without(a) ? SPRAT_OK : make_second_once((sprat_matrix *)a);
    *second = a->second;
    return status;
}

sprat_status sprat_prepare_transpose(const sprat_matrix *a) {
    const sprat_plan *second = NULL;
    return a ? sprat_second_plan(a, &second) : sprat_null_argument("the handle");
}
