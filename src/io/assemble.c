/* Triples to CSR by a counting sort. Each thread owns a range of rows and picks its entries from
 * all the triples, so a row keeps the file's order, and its duplicates add up in that order. */
#include "io/system.h"
#include "io/triples.h"

#include <stdlib.h>
#include <string.h>

enum { ENTRIES_PER_THREAD = 1 << 16, MOST_THREADS = 16, SHORT_ROW = 64 };

typedef struct rows {
    int64_t count;
    int width;
    int64_t *start;
    int32_t *col;
    double *value;
} rows;

static inline void copy_value(double *to, const double *from, int width) {
    to[0] = from[0];
    if (width == 2)
        to[1] = from[1];
}

static void drop_zeros(sprat_triples *t) {
    int64_t kept = 0;
    for (int64_t k = 0; k < t->count; k++) {
        const double *value = t->value + k * t->width;
        t->row[kept] = t->row[k];
        t->col[kept] = t->col[k];
        copy_value(t->value + kept * t->width, value, t->width);
        kept += value[0] != 0 || value[t->width - 1] != 0;
    }
    t->count = kept;
}

static bool is_in_row_order(const sprat_triples *t) {
    for (int64_t k = 1; k < t->count; k++)
        if (t->row[k] < t->row[k - 1])
            return false;
    return t->count && !t->mirror;
}

/* Triples in row order are CSR already, but for the pointers. */
static void adopt(rows *r, sprat_triples *t) {
    int64_t k = 0;
    for (int64_t i = 0; i <= r->count; i++) {
        while (k < t->count && t->row[k] < i)
            k++;
        r->start[i] = k;
    }
    r->col = t->col;
    r->value = t->value;
    t->col = NULL;
    t->value = NULL;
}

static void count_range(const sprat_triples *t, int64_t first, int64_t last, int64_t *counts) {
    const int32_t *row = t->row, *col = t->col;
    const int64_t entries = t->count;
    memset(counts + first, 0, (size_t)(last - first) * sizeof *counts);
    for (int64_t k = 0; k < entries; k++) {
        if (row[k] >= first && row[k] < last)
            counts[row[k]]++;
        if (t->mirror && col[k] >= first && col[k] < last && col[k] != row[k])
            counts[col[k]]++;
    }
}

/* next[i] is where row i's next entry goes, and so ends as the start of row i + 1. */
static void scatter_range(const sprat_triples t, int64_t first, int64_t last, const rows r) {
    int64_t *next = r.start + 1;
    for (int64_t k = 0; k < t.count; k++) {
        const int32_t i = t.row[k];
        if (i >= first && i < last) {
            const int64_t to = next[i]++;
            r.col[to] = t.col[k];
            copy_value(r.value + to * r.width, t.value + k * r.width, r.width);
        }
        if (t.mirror && t.col[k] >= first && t.col[k] < last && t.col[k] != i) {
            const int64_t to = next[t.col[k]]++;
            double *value = r.value + to * r.width;
            r.col[to] = i;
            copy_value(value, t.value + k * r.width, r.width);
            if (t.mirror == SPRAT_MIRROR_NEGATED)
                value[0] = -value[0];
            if (t.mirror != SPRAT_MIRROR_SAME && r.width == 2)
                value[1] = -value[1];
        }
    }
}

static bool scatter(rows *r, const sprat_triples *t, int threads) {
    int64_t *next = r->start + 1, entries = 0;
#pragma omp parallel for num_threads(threads)
    for (int p = 0; p < threads; p++)
        count_range(t, r->count * p / threads, r->count * (p + 1) / threads, next);
    r->start[0] = 0;
    for (int64_t i = 0; i < r->count; i++) {
        const int64_t length = next[i];
        next[i] = entries;
        entries += length;
    }
    int64_t bounds[MOST_THREADS + 1] = {0};
    for (int64_t p = 1, i = 0; p <= threads; p++) {
        while (i < r->count && (p == threads || next[i] < entries / threads * p))
            i++;
        bounds[p] = i;
    }
    r->col = sprat_io_resize(NULL, entries, sizeof *r->col);
    r->value = sprat_io_resize(NULL, entries * r->width, sizeof *r->value);
    if (!r->col || !r->value)
        return false;
#pragma omp parallel for num_threads(threads)
    for (int p = 0; p < threads; p++)
        scatter_range(*t, bounds[p], bounds[p + 1], *r);
    return true;
}

typedef struct item {
    int64_t col, place;
    double value[2];
} item;

static int compare_items(const void *left, const void *right) {
    const item *a = left, *b = right;
    return a->col != b->col ? (a->col < b->col ? -1 : 1)
                            : (a->place > b->place) - (a->place < b->place);
}

static void sort_short_row(int32_t *col, double *value, int64_t length, int width) {
    for (int64_t k = 1; k < length; k++) {
        const int32_t moving = col[k];
        double held[2];
        copy_value(held, value + k * width, width);
        int64_t to = k;
        for (; to && col[to - 1] > moving; to--) {
            col[to] = col[to - 1];
            copy_value(value + to * width, value + (to - 1) * width, width);
        }
        col[to] = moving;
        copy_value(value + to * width, held, width);
    }
}

static bool sort_long_row(int32_t *col, double *value, int64_t length, int width) {
    item *items = sprat_io_resize(NULL, length, sizeof *items);
    if (!items)
        return false;
    for (int64_t k = 0; k < length; k++) {
        items[k] = (item){.col = col[k], .place = k};
        copy_value(items[k].value, value + k * width, width);
    }
    qsort(items, (size_t)length, sizeof *items, compare_items);
    for (int64_t k = 0; k < length; k++) {
        col[k] = (int32_t)items[k].col;
        copy_value(value + k * width, items[k].value, width);
    }
    free(items);
    return true;
}

static bool rises(const int32_t *col, int64_t length) {
    int falls = 0;
    for (int64_t k = 1; k < length; k++)
        falls |= col[k] <= col[k - 1];
    return !falls;
}

static void merge_duplicates(rows *r) {
    int64_t kept = 0, k = 0;
    for (int64_t i = 0; i < r->count; i++) {
        for (; k < r->start[i + 1]; k++) {
            if (kept > r->start[i] && r->col[kept - 1] == r->col[k]) {
                for (int part = 0; part < r->width; part++)
                    r->value[(kept - 1) * r->width + part] += r->value[k * r->width + part];
                continue;
            }
            r->col[kept] = r->col[k];
            copy_value(r->value + kept++ * r->width, r->value + k * r->width, r->width);
        }
        r->start[i + 1] = kept;
    }
}

static bool order_columns(rows *r, int threads __attribute__((unused))) {
    int sorted = 1, duplicates = 0;
#pragma omp parallel for num_threads(threads) schedule(dynamic, 1024) reduction(& : sorted) reduction(| : duplicates)
    for (int64_t i = 0; i < r->count; i++) {
        const int64_t length = r->start[i + 1] - r->start[i];
        int32_t *col = r->col + r->start[i];
        double *value = r->value + r->start[i] * r->width;
        if (rises(col, length))
            continue;
        if (length <= SHORT_ROW)
            sort_short_row(col, value, length, r->width);
        else
            sorted &= sort_long_row(col, value, length, r->width);
        duplicates |= !rises(col, length);
    }
    if (sorted && duplicates)
        merge_duplicates(r);
    return sorted;
}

/* sprat_csr has one index type, so the pointers narrow or the columns widen. */
static bool hand_over(sprat_csr *csr, rows *r) {
    const int64_t entries = r->start[r->count];
    if (entries <= INT32_MAX) {
        int32_t *narrow = sprat_io_resize(NULL, r->count + 1, sizeof *narrow);
        if (!narrow)
            return false;
        for (int64_t i = 0; i <= r->count; i++)
            narrow[i] = (int32_t)r->start[i];
        free(r->start);
        *csr = (sprat_csr){.index = SPRAT_I32, .row_ptr = narrow, .col_ind = r->col};
    } else {
        int64_t *wide = sprat_io_resize(NULL, entries, sizeof *wide);
        if (!wide)
            return false;
        for (int64_t k = 0; k < entries; k++)
            wide[k] = r->col[k];
        free(r->col);
        *csr = (sprat_csr){.index = SPRAT_I64, .row_ptr = r->start, .col_ind = wide};
    }
    csr->values = r->value;
    csr->scalar = r->width == 2 ? SPRAT_C64 : SPRAT_F64;
    return true;
}

/* The triples, the CSR, and one x and y, since a matrix is of no use without them. */
static double bytes_needed(const sprat_triples *t) {
    const double value = 8.0 * t->width, copies = t->mirror ? 2 : 1;
    return (double)t->count * (8 + value + copies * (4 + value)) + (double)t->rows * (12 + value) +
           (double)t->cols * value;
}

sprat_status sprat_assemble(sprat_csr *csr, sprat_triples *t, int threads, sprat_place at) {
    if (t->dense)
        drop_zeros(t);
    if (sprat_triples_afford(t, bytes_needed(t), at))
        return SPRAT_ERROR_MEMORY;
    const int64_t shares = t->count / ENTRIES_PER_THREAD;
    threads = sprat_io_threads(threads, shares < MOST_THREADS ? shares : MOST_THREADS);
    rows r = {.count = t->rows, .width = t->width};
    r.start = sprat_io_resize(NULL, r.count + 1, sizeof *r.start);
    bool built = r.start;
    if (built && is_in_row_order(t))
        adopt(&r, t);
    else if (built)
        built = scatter(&r, t, threads);
    sprat_triples_free(t);
    built = built && order_columns(&r, threads);
    if (built && hand_over(csr, &r)) {
        csr->rows = t->rows;
        csr->cols = t->cols;
        return SPRAT_OK;
    }
    free(r.start);
    free(r.col);
    free(r.value);
    return SPRAT_NO_MEMORY(at);
}
