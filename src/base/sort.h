/* Shell's sort, for the parallel arrays of one row: it needs no memory, and is quick on short rows.
 */
#ifndef SPRAT_BASE_SORT_H
#define SPRAT_BASE_SORT_H

#include "base/scalar.h"

/* Sorts places [begin, end) of `arrays`. It is inlined, and the two functions with it. */
SPRAT_SPECIALISED void sprat_sort(const void *arrays, int64_t begin, int64_t end,
                                  bool (*precedes)(const void *arrays, int64_t j, int64_t k),
                                  void (*swap)(const void *arrays, int64_t j, int64_t k)) {
    for (int64_t gap = end - begin; gap > 1;) {
        gap = gap < 24 ? 1 : gap * 4 / 11 | 1;
        for (int64_t k = begin + gap; k < end; k++)
            for (int64_t j = k; j - gap >= begin && precedes(arrays, j, j - gap); j -= gap)
                swap(arrays, j - gap, j);
    }
}

#endif
