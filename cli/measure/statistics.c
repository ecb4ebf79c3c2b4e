#include "measure/statistics.h"

#include "csr.h"

#include <math.h>
#include <stdio.h>

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

statistics survey(const sprat_csr *a) {
    const double rows = (double)larger(a->rows, 1);
    statistics s = {.shortest = entries_of(a),
                    .mean = (double)entries_of(a) / rows,
                    .symmetry = find_symmetry(a, false)};
    double squares = 0;
    for (int64_t i = 0; i < a->rows; i++) {
        const int64_t first = row_start(a, i), length = row_start(a, i + 1) - first;
        s.shortest = length < s.shortest ? length : s.shortest;
        s.longest = larger(s.longest, length);
        s.rows_in_class[length ? 64 - __builtin_clzll((uint64_t)length) : 0]++;
        squares += ((double)length - s.mean) * ((double)length - s.mean);
        if (length) {
            s.below = larger(s.below, i - column_of(a, first));
            s.above = larger(s.above, column_of(a, first + length - 1) - i);
        }
    }
    s.deviation = sqrt(squares / rows);
    s.asymmetry = s.symmetry <= HERMITIAN ? 0 : measure_asymmetry(a);
    return s;
}

sentence symmetry_in_words(const sprat_csr *a, const statistics *s, bool by_rounding) {
    sentence words;
    const char *kind = by_rounding && s->symmetry >= PATTERN_ONLY ? "symmetric up to rounding"
                       : s->symmetry == PATTERN_ONLY
                           ? "the pattern is symmetric, but not the values"
                       : a->rows != a->cols ? "none, since the matrix is not square"
                                            : symmetry_name(s->symmetry);
    if (s->symmetry >= PATTERN_ONLY && s->asymmetry >= 0)
        snprintf(words.text, sizeof words.text,
                 "%s; the triangles differ by up to %.2g times the largest value", kind,
                 s->asymmetry);
    else
        snprintf(words.text, sizeof words.text, "%s", kind);
    return words;
}
