/* New values for the same pattern. Whatever can fail comes before the first change. */
#include "base/error.h"
#include "matrix/handle.h"

static void *allocate_entries(const sprat_matrix *a) {
    return sprat_allocate(&a->host, (size_t)a->order.entries, sprat_scalar_bytes(a->scalar));
}

static sprat_status refill(sprat_matrix *a, const void *values) {
    if (!sprat_order_is_direct(&a->order)) {
        a->sums = a->sums ? a->sums : allocate_entries(a);
        if (!a->sums)
            return sprat_out_of_memory();
        const sprat_status status =
            sprat_order_apply(&a->order, &a->host, a->scalar, values, a->sums);
        if (status)
            return status;
        values = a->sums;
    }
    sprat_refill_plans(a, values);
    return SPRAT_OK;
}

static sprat_status borrow_again(sprat_matrix *a, const void *values) {
    a->borrowed.values = values;
    sprat_refill_plans(a, values);
    return SPRAT_OK;
}

static sprat_status replace_values(const sprat_matrix *a, sprat_rows *rows, const void *values) {
    sprat_release(&a->host, rows->owns & SPRAT_OWNS_VAL ? rows->val : NULL);
    rows->owns &= ~(uint32_t)SPRAT_OWNS_VAL;
    rows->val = values;
    if (!a->order.term)
        return SPRAT_OK;
    void *val = allocate_entries(a);
    rows->val = val;
    rows->owns |= SPRAT_OWNS_VAL;
    return val ? sprat_order_apply(&a->order, &a->host, a->scalar, values, val)
               : sprat_out_of_memory();
}

/* A technique that the caller forced must run; one that won a measurement need not. */
static sprat_status plan_forward(const sprat_matrix *a, const sprat_rows *rows, sprat_plan **plan) {
    sprat_request request = a->request;
    if (!*a->measured)
        return sprat_plan_build(plan, &a->host, rows, &request);
    request.force = a->measured;
    return sprat_plan_build_any(plan, &a->host, rows, request);
}

static sprat_status plan_again(sprat_matrix *a, const void *values) {
    sprat_rows rows;
    sprat_plan *plan = NULL;
    sprat_status status = sprat_plan_export(a->plan, &rows);
    if (status)
        return status;
    status = replace_values(a, &rows, values);
    if (!status)
        status = plan_forward(a, &rows, &plan);
    if (!status)
        status = sprat_adopt_plan(a, plan, &rows);
    sprat_rows_free(&a->host, &rows);
    if (status)
        return status;
    sprat_release(&a->host, a->why);
    a->why = NULL;
    return SPRAT_OK;
}

sprat_status sprat_update_values(sprat_matrix *a, const void *values) {
    if (!a)
        return sprat_null_argument("the handle");
    if (!a->order.given)
        return SPRAT_OK;
    if (!values)
        return sprat_null_argument("values");
    a->updates++;
    if (a->flags & SPRAT_BORROW)
        return borrow_again(a, values);
    return a->request.refillable ? refill(a, values) : plan_again(a, values);
}
