/* A plan over the caller's CSR arrays: strips that hold only pointers. */
#include "base/error.h"
#include "plan/plan.h"
#include <math.h>

typedef struct loan_strip {
    sprat_strip header;
    _Alignas(16) sprat_loan loan;
} loan_strip;

typedef struct lender {
    const sprat_csr *csr;
    int64_t entries_per_strip;
    loan_strip *strips; /* NULL: only count them */
    int64_t count;
} lender;

static int index_bytes(const sprat_csr *csr) { return csr->index == SPRAT_I32 ? 4 : 8; }

static int64_t start_of(const sprat_csr *csr, int64_t row) {
    return (csr->index == SPRAT_I32 ? ((const int32_t *)csr->row_ptr)[row]
                                    : ((const int64_t *)csr->row_ptr)[row]) -
           csr->base;
}

static const void *advanced(const void *array, int64_t count, size_t size) {
    return count ? (const char *)array + count * size : array;
}

static void lend(lender *l, int64_t row, int64_t rows, int64_t first, int64_t entries,
                 unsigned flags) {
    const sprat_csr *csr = l->csr;
    if (l->strips)
        l->strips[l->count] =
            (loan_strip){{.bytes = sizeof(loan_strip),
                          .encoding = SPRAT_BORROWED,
                          .flags = (uint8_t)(SPRAT_OPENS | flags),
                          .index_bytes = (uint8_t)index_bytes(csr),
                          .first_row = (int32_t)row,
                          .rows = (int32_t)rows,
                          .cols = (int32_t)csr->cols,
                          .entries = (uint32_t)entries,
                          .slots = (uint32_t)entries,
                          .cost = (float)(3 * entries + 6 * rows)},
                         {advanced(csr->row_ptr, row, index_bytes(csr)),
                          advanced(csr->col_ind, first, index_bytes(csr)),
                          advanced(csr->values, first, sprat_scalar_bytes(csr->scalar)),
                          first + csr->base, csr->base}};
    l->count++;
}

/* The last row at which a strip from `row` can end; `row` itself if that row alone is too long. */
static int64_t end_of_strip(const lender *l, int64_t row) {
    const int64_t limit = start_of(l->csr, row) + l->entries_per_strip;
    int64_t low = row, high = sprat_min(row + SPRAT_MOST_ROWS, l->csr->rows);
    while (low < high) {
        const int64_t middle = (low + high + 1) / 2;
        if (start_of(l->csr, middle) <= limit)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* A row that is too long for a strip gets an empty one, and its entries go to fragments. */
static void lend_rows(lender *l) {
    for (int64_t row = 0, end = 0; row < l->csr->rows; row = end) {
        const int64_t first = start_of(l->csr, row);
        end = end_of_strip(l, row);
        const int64_t entries = start_of(l->csr, end) - first;
        end = sprat_max(end, row + 1);
        lend(l, row, end - row, first, entries, 0);
    }
}

static void lend_fragments(lender *l) {
    for (int64_t row = 0, end = 0; row < l->csr->rows; row = sprat_max(end, row + 1)) {
        end = end_of_strip(l, row);
        const int64_t last = start_of(l->csr, row + 1);
        for (int64_t k = start_of(l->csr, row); end == row && k < last; k += l->entries_per_strip)
            lend(l, row, 1, k, sprat_min(l->entries_per_strip, last - k), SPRAT_FRAGMENT);
    }
}

static void lend_all(lender *l) {
    l->count = 0;
    lend_rows(l);
    lend_fragments(l);
}

static sprat_status fill(sprat_plan *plan, const sprat_csr *csr) {
    sprat_cpu cpu;
    const sprat_status status = sprat_cpu_detect(&cpu);
    if (status)
        return status;
    const int64_t entries = csr->rows ? start_of(csr, csr->rows) : 0;
    const int64_t per_strip = (int64_t)(16 * sqrt((double)entries)); /* as in a tuned plan */
    lender l = {csr, sprat_min(sprat_max(per_strip, 4096), 1 << 17), NULL, 0};
    lend_all(&l);
    plan->arenas =
        sprat_allocate(plan->host, 1, sizeof(sprat_arena) + l.count * sizeof(loan_strip));
    if (plan->arenas)
        *plan->arenas = (sprat_arena){NULL, 0, 0};
    plan->records = sprat_allocate(plan->host, l.count, sizeof(void *));
    if (!plan->arenas || !plan->records)
        return sprat_out_of_memory();
    l.strips = (loan_strip *)plan->arenas->bytes;
    lend_all(&l);
    for (; plan->record_count < l.count; plan->record_count++)
        plan->records[plan->record_count] = &l.strips[plan->record_count].header;
    sprat_explain(plan, "The caller's arrays are borrowed as they are.\n");
    return sprat_plan_complete(plan, cpu.isa);
}

sprat_status sprat_plan_borrow(sprat_plan **out, const sprat_host *host, const sprat_csr *csr) {
    sprat_plan *plan = sprat_plan_new(host, (int32_t)csr->rows, (int32_t)csr->cols, csr->scalar);
    const sprat_status status = plan ? fill(plan, csr) : sprat_out_of_memory();
    if (status)
        sprat_plan_free(plan);
    *out = status ? NULL : plan;
    return status;
}
