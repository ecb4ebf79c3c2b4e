/* CSR, in the four classic variants. */
#include "encoding/kernel/kernel.h"

typedef struct csr {
    const uint16_t *length;
    const void *index;
    const scalar *value;
    int32_t rows;
} csr;

INLINE csr csr_of(const sprat_strip *s) {
    return (csr){sprat_shape(s), sprat_section(s, s->index_at), sprat_section(s, s->values_at),
                 s->rows};
}

INLINE void plain(csr a, const scalar *x, scalar *y, bool add, const int index_bytes) {
    size_t k = 0;
    for (int32_t i = 0; i < a.rows; i++) {
        scalar sum = ZERO;
        for (const size_t end = k + a.length[i]; k < end; k++)
            sum = num_add(sum, num_mul(a.value[k], x[sprat_index_at(a.index, k, index_bytes)]));
        put(y + i, sum, add);
    }
}

/* While entry k is multiplied, the value and x of k + 1 and the index of k + 2 are being loaded.
 * The pipeline stays full across row ends. */
INLINE void pipelined(csr a, const scalar *x, scalar *y, bool add, const int index_bytes) {
    scalar value = a.value[0], operand = x[sprat_index_at(a.index, 0, index_bytes)];
    size_t k = 0, column = sprat_index_at(a.index, 1, index_bytes);
    for (int32_t i = 0; i < a.rows; i++) {
        scalar sum = ZERO;
        for (const size_t end = k + a.length[i]; k < end; k++) {
            const scalar next_value = a.value[k + 1], next_operand = x[column];
            column = sprat_index_at(a.index, k + 2, index_bytes);
            sum = num_add(sum, num_mul(value, operand));
            value = next_value;
            operand = next_operand;
        }
        put(y + i, sum, add);
    }
}

/* Values and indices are read once, so they are fetched non-temporally; x is kept in the cache.
 * A distance of 0 turns its prefetch off. */
INLINE void prefetched(csr a, const scalar *x, scalar *y, bool add, size_t ahead, size_t x_ahead,
                       const int index_bytes) {
    size_t k = 0;
    for (int32_t i = 0; i < a.rows; i++) {
        scalar sum = ZERO;
        for (const size_t end = k + a.length[i]; k < end; k++) {
            if (ahead) {
                const uintptr_t at = k + ahead;
                __builtin_prefetch((const void *)((uintptr_t)a.value + at * sizeof(scalar)), 0, 0);
                __builtin_prefetch((const void *)((uintptr_t)a.index + at * index_bytes), 0, 0);
            }
            if (x_ahead)
                __builtin_prefetch(x + sprat_index_at(a.index, k + x_ahead, index_bytes), 0, 3);
            sum = num_add(sum, num_mul(a.value[k], x[sprat_index_at(a.index, k, index_bytes)]));
        }
        put(y + i, sum, add);
    }
}

INLINE void vectorised(csr a, const scalar *x, scalar *y, bool add, const int index_bytes) {
    size_t k = 0;
    for (int32_t i = 0; i < a.rows; i++) {
        const size_t end = k + a.length[i];
        vec sums = vec_zero();
        for (; k + LANES <= end; k += LANES) {
            size_t at[LANES];
            load_indices(at, a.index, k, index_bytes);
            prefetch(a.value + k, PREFETCH_BYTES);
            sums = vec_fma(vec_load(a.value + k), vec_gather(x, at), sums);
        }
        scalar rest = ZERO;
        for (; k < end; k++)
            rest = num_fma(a.value[k], x[sprat_index_at(a.index, k, index_bytes)], rest);
        put(y + i, num_add(vec_sum(sums), rest), add);
    }
}

INLINE void variant(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                    const int index_bytes) {
    if (s->variant == SPRAT_ROWS_VECTOR)
        vectorised(csr_of(s), x, y, add, index_bytes);
    else if (s->variant == SPRAT_ROWS_PREFETCHED)
        prefetched(csr_of(s), x, y, add, s->ahead, s->x_ahead, index_bytes);
    else if (s->variant == SPRAT_ROWS_PIPELINED && s->slots)
        pipelined(csr_of(s), x, y, add, index_bytes);
    else
        plain(csr_of(s), x, y, add, index_bytes);
}

static void one(const sprat_strip *s, const void *x, void *y, bool add) {
    if (s->index_bytes == 2)
        variant(s, x, y, add, 2);
    else
        variant(s, x, y, add, 4);
}

sprat_many_kernel NAMED(rows_many);

const sprat_encoding_kernels NAMED(rows) = {.one = one, .many = SPRAT_IF_HOSTED(NAMED(rows_many))};
