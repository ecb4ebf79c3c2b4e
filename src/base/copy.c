#include "base/copy.h"

#include "base/error.h"
#include "base/loop.h"
#include "base/scalar.h"
#include <string.h>

typedef struct copying {
    char *to;
    const char *from;
} copying;

static void copy_share(void *data, int64_t begin, int64_t end) {
    const copying *job = data;
    if (begin < end)
        memcpy(job->to + begin, job->from + begin, (size_t)(end - begin));
}

void sprat_parallel_copy(const sprat_host *host, void *to, const void *from, size_t bytes) {
    const int32_t shares = sprat_shares_for(host, (int64_t)(bytes / sizeof(double)));
    sprat_loop_in_shares(host, shares, (int64_t)bytes, copy_share, &(copying){to, from});
}

/* The array itself if the rows own it, else a copy that they do own, or NULL. */
static const void *owned(const sprat_host *host, sprat_rows *a, uint32_t which, const void *array,
                         size_t count, size_t size) {
    if (a->owns & which)
        return array;
    a->owns |= which;
    void *made = sprat_allocate(host, count, size);
    if (made)
        sprat_parallel_copy(host, made, array, count * size);
    return made;
}

sprat_status sprat_rows_detach(const sprat_host *host, sprat_rows *a, bool values) {
    const size_t entries = (size_t)a->ptr[a->rows];
    a->ptr = owned(host, a, SPRAT_OWNS_PTR, a->ptr, (size_t)a->rows + 1, sizeof *a->ptr);
    a->col = owned(host, a, SPRAT_OWNS_COL, a->col, entries, sizeof *a->col);
    if (values)
        a->val = owned(host, a, SPRAT_OWNS_VAL, a->val, entries, sprat_scalar_bytes(a->scalar));
    return a->ptr && a->col && (a->val || !values) ? SPRAT_OK : sprat_out_of_memory();
}
