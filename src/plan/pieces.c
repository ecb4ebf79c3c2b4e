#include "plan/pieces.h"

#include "plan/survey.h"
#include <stdlib.h>

bool sprat_reserve(const sprat_host *host, sprat_buffer *buffer, size_t bytes) {
    if (bytes <= buffer->room && buffer->bytes)
        return true;
    sprat_release(host, buffer->bytes);
    buffer->room = bytes + bytes / 4;
    buffer->bytes = sprat_allocate(host, buffer->room, 1);
    return buffer->bytes != NULL;
}

static int64_t length_of(const sprat_rows *a, int32_t i) { return a->ptr[i + 1] - a->ptr[i]; }

static bool continues_node(const sprat_rows *a, int32_t i) {
    const int64_t length = length_of(a, i);
    return length > 1 && length == length_of(a, i - 1) &&
           memcmp(a->col + a->ptr[i], a->col + a->ptr[i - 1], length * sizeof *a->col) == 0;
}

int32_t sprat_cut_after(const sprat_cuts *cuts, int32_t first) {
    const sprat_rows *a = cuts->a;
    const int32_t last =
        (int32_t)sprat_min(a->rows, (int64_t)first + SPRAT_MOST_ROWS - SPRAT_LANES);
    int32_t rows = sprat_find_row(a, first + 1, last, a->ptr[first] + cuts->entries) - first;
    if (first + rows == a->rows)
        return a->rows;
    if (cuts->block_rows)
        return (int32_t)sprat_min(first + sprat_round_up(rows, cuts->block_rows), a->rows);
    rows -= rows > 2 * SPRAT_LANES ? rows % SPRAT_LANES : 0;
    for (int n = 1; n < SPRAT_LANES && first + rows < a->rows && continues_node(a, first + rows);
         n++)
        rows++;
    return first + rows;
}

typedef struct span {
    int64_t begin, end;
} span;

/* The entries of row i that the mirrored part stands for, on both sides of the diagonal. */
static span mirrored_span(const sprat_cuts *cuts, int32_t i) {
    const sprat_rows *a = cuts->a;
    const int64_t begin = a->ptr[i], end = a->ptr[i + 1], distance = cuts->mirror_distance;
    if (distance == SPRAT_UNMIRRORED || begin == end)
        return (span){end, end};
    if (a->col[begin] >= i - distance && a->col[end - 1] <= i + distance)
        return (span){begin, end};
    return (span){sprat_find_column(a->col, begin, end, i - distance),
                  sprat_find_column(a->col, begin, end, i + distance + 1)};
}

static bool is_huge(const sprat_cuts *cuts, int32_t i) {
    if (length_of(cuts->a, i) <= SPRAT_HUGE_ROW)
        return false;
    const span mirrored = mirrored_span(cuts, i);
    return length_of(cuts->a, i) - (mirrored.end - mirrored.begin) > SPRAT_HUGE_ROW;
}

/* Fragments end at multiples of 2^16 columns, for 16-bit indices, unless that makes them short. */
static int32_t cut_span(const sprat_cuts *cuts, int32_t row, span s, sprat_fragment *to) {
    enum { SHORTEST = 256 };
    const int32_t *col = cuts->a->col;
    int32_t count = 0;
    for (int64_t k = s.begin, end = 0; k < s.end; k = end, count++) {
        const int64_t band_end = sprat_find_column(col, k, s.end, (int64_t)(col[k] | 0xffff) + 1);
        const int64_t length = sprat_min(sprat_max(band_end - k, SHORTEST), s.end - k);
        end = k + sprat_div_up(length, sprat_div_up(length, cuts->entries));
        if (to)
            to[count] = (sprat_fragment){row, col[k], (int32_t)(end - k), k};
    }
    return count;
}

/* Counts the fragments, and lists them unless `to` is NULL. */
static int32_t cut_huge_rows(const sprat_cuts *cuts, sprat_fragment *to) {
    const sprat_rows *a = cuts->a;
    int32_t count = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        while (a->rows - i > 64 && a->ptr[i + 64] - a->ptr[i] <= SPRAT_HUGE_ROW)
            i += 64;
        if (!is_huge(cuts, i))
            continue;
        const span mirrored = mirrored_span(cuts, i);
        count += cut_span(cuts, i, (span){a->ptr[i], mirrored.begin}, to ? to + count : NULL);
        count += cut_span(cuts, i, (span){mirrored.end, a->ptr[i + 1]}, to ? to + count : NULL);
    }
    return count;
}

static int by_band_then_row(const void *left, const void *right) {
    const sprat_fragment *f = left, *g = right;
    const int bands = (f->first_col >> 16) - (g->first_col >> 16);
    return bands ? bands : (f->first > g->first) - (f->first < g->first);
}

bool sprat_cut(const sprat_host *host, sprat_cuts *cuts) {
    cuts->count = 0;
    for (int32_t i = 0; i < cuts->a->rows; i = sprat_cut_after(cuts, i))
        cuts->count++;
    cuts->fragment_count = cut_huge_rows(cuts, NULL);
    cuts->first_row = sprat_allocate(host, (size_t)cuts->count + 1, sizeof *cuts->first_row);
    cuts->fragments = sprat_allocate(host, cuts->fragment_count, sizeof *cuts->fragments);
    if (!cuts->first_row || !cuts->fragments)
        return false;
    cuts->first_row[0] = 0;
    for (int32_t n = 0; n < cuts->count; n++)
        cuts->first_row[n + 1] = sprat_cut_after(cuts, cuts->first_row[n]);
    if (cuts->fragment_count) {
        cut_huge_rows(cuts, cuts->fragments);
        qsort(cuts->fragments, cuts->fragment_count, sizeof *cuts->fragments, by_band_then_row);
    }
    return true;
}

static void find_window(sprat_piece *p) {
    int32_t least = INT32_MAX, most = -1;
    for (int32_t i = 0; i < p->rows; i++)
        if (p->ptr[i] < p->ptr[i + 1]) {
            least = (int32_t)sprat_min(least, p->col[p->ptr[i]]);
            most = (int32_t)sprat_max(most, p->col[p->ptr[i + 1] - 1]);
        }
    p->first_col = p->mirrored ? p->first_row : most < 0 ? 0 : least;
    p->cols = (int32_t)sprat_max(most + 1 - p->first_col, p->mirrored ? p->rows : 0);
}

static sprat_piece view(const sprat_rows *a, int32_t row, int32_t rows, int64_t k, int32_t *ptr) {
    sprat_piece p = {.first_row = row,
                     .rows = rows,
                     .matrix_cols = a->cols,
                     .ptr = ptr,
                     .col = k ? a->col + k : a->col,
                     .val = k ? (const char *)a->val + k * sprat_scalar_bytes(a->scalar) : a->val,
                     .source = a->source ? a->source + k : NULL,
                     .first_source = k};
    find_window(&p);
    return p;
}

sprat_piece sprat_take_fragment(const sprat_rows *a, sprat_fragment fragment, int32_t ptr[2]) {
    ptr[0] = 0;
    ptr[1] = fragment.count;
    return view(a, fragment.row, 1, fragment.first, ptr);
}

typedef struct copy {
    int32_t *col;
    uint32_t *source;
    char *val;
    int32_t count;
} copy;

/* Appends the entries that pass the part's test of their column, or `by_value` of their value. */
SPRAT_SPECIALISED void append(copy *to, const sprat_rows *a, span s, sprat_part part,
                              const bool by_value, const size_t size) {
    const bool wanted = part.kind == SPRAT_PART_INSIDE || part.kind == SPRAT_PART_ZEROS;
    const int32_t *col = a->col;
    const uint32_t *source = a->source;
    const char *val = a->val;
    const copy c = *to;
    size_t n = (size_t)c.count;
    for (int64_t k = s.begin; k < s.end; k++) {
        const int32_t column = col[k];
        c.col[n] = column;
        c.source[n] = source ? source[k] : (uint32_t)k;
        memcpy(c.val + n * size, val + k * size, size);
        n += wanted == (by_value ? sprat_is_plus_zero(val + k * size, size)
                                 : (uint32_t)(column - part.first_col) < (uint32_t)part.cols);
    }
    to->count = (int32_t)n;
}

SPRAT_SPECIALISED void append_all(copy *to, const sprat_rows *a, span s, const size_t size) {
    const size_t n = (size_t)to->count, count = (size_t)(s.end - s.begin);
    if (count < 16 || a->source) {
        append(to, a, s, (sprat_part){SPRAT_PART_REST, 0, 0}, false, size);
        return;
    }
    memcpy(to->col + n, a->col + s.begin, count * sizeof *to->col);
    memcpy(to->val + n * size, (const char *)a->val + s.begin * size, count * size);
    uint32_t *source = to->source + n;
    for (uint32_t k = 0; k < count; k++)
        source[k] = (uint32_t)s.begin + k;
    to->count += (int32_t)count;
}

SPRAT_SPECIALISED void copy_row(copy *to, const sprat_cuts *cuts, int32_t i, sprat_part part,
                                const size_t size) {
    const sprat_rows *a = cuts->a;
    const span row = {a->ptr[i], a->ptr[i + 1]}, mirrored = mirrored_span(cuts, i);
    if (part.kind == SPRAT_PART_MIRRORED) {
        const int64_t k = sprat_find_column(a->col, mirrored.begin, mirrored.end, i);
        append_all(to, a, (span){k, mirrored.end}, size);
        return;
    }
    if (is_huge(cuts, i))
        return;
    if (part.kind >= SPRAT_PART_ZEROS) {
        append(to, a, row, part, true, size);
    } else {
        append(to, a, (span){row.begin, mirrored.begin}, part, false, size);
        append(to, a, (span){mirrored.end, row.end}, part, false, size);
    }
}

bool sprat_take_part(sprat_piece *piece, const sprat_host *host, sprat_buffer *buffer,
                     const sprat_cuts *cuts, int32_t first, int32_t end, sprat_part part) {
    const sprat_rows *a = cuts->a;
    const int32_t rows = end - first;
    const size_t size = sprat_scalar_bytes(a->scalar);
    const size_t ptr_bytes = sprat_round_up(((int64_t)rows + 1) * 4, 16);
    int64_t most = 1, longest = 0;
    for (int32_t i = first; i < end; i++) {
        most += sprat_min(length_of(a, i), SPRAT_LONGEST_ROW);
        longest = sprat_max(longest, length_of(a, i));
    }
    const bool whole = part.kind == SPRAT_PART_REST && longest <= SPRAT_HUGE_ROW &&
                       cuts->mirror_distance == SPRAT_UNMIRRORED;
    if (!sprat_reserve(host, buffer, ptr_bytes + (whole ? 0 : most * (size + 8))))
        return false;
    int32_t *ptr = (int32_t *)buffer->bytes;
    if (whole) {
        for (int32_t i = 0; i <= rows; i++)
            ptr[i] = (int32_t)(a->ptr[first + i] - a->ptr[first]);
        *piece = view(a, first, rows, a->ptr[first], ptr);
        return true;
    }
    copy to = {.val = buffer->bytes + ptr_bytes};
    to.col = (int32_t *)(to.val + most * size);
    to.source = (uint32_t *)(to.col + most);
    ptr[0] = 0;
    for (int32_t i = first; i < end; ptr[++i - first] = to.count)
        if (size == 8)
            copy_row(&to, cuts, i, part, 8);
        else if (size == 4)
            copy_row(&to, cuts, i, part, 4);
        else
            copy_row(&to, cuts, i, part, 16);
    *piece = (sprat_piece){.first_row = first,
                           .rows = rows,
                           .matrix_cols = a->cols,
                           .ptr = ptr,
                           .col = to.col,
                           .val = to.val,
                           .source = to.source,
                           .mirrored = part.kind == SPRAT_PART_MIRRORED};
    find_window(piece);
    return true;
}
