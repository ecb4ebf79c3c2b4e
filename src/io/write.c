/* Matrices and vectors as text. Threads print runs of lines, which are written in order. */
#include "io/number.h"
#include "io/output.h"
#include "io/system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUN_LINES = 8192, LINE_CHARS = 4 * SPRAT_NUMBER_CHARS };

/* Prints lines `first` up to `last` of `what`, and returns their end. */
typedef char *printer(const void *what, int64_t first, int64_t last, char *text);

static sprat_status write_lines(const char *path, const char *header, int header_bytes,
                                printer *print, const void *what, int64_t lines) {
    sprat_output output;
    sprat_output_open(&output, path);
    sprat_output_write(&output, header, (size_t)header_bytes);
    const int64_t runs = (lines + RUN_LINES - 1) / RUN_LINES;
#pragma omp parallel num_threads(sprat_io_threads(0, runs))
    {
        char *text = malloc((size_t)RUN_LINES * LINE_CHARS);
        bool failed = !text;
#pragma omp for ordered schedule(static, 1)
        for (int64_t run = 0; run < runs; run++) {
            const int64_t first = run * RUN_LINES,
                          last = run + 1 < runs ? first + RUN_LINES : lines;
            const size_t bytes = failed ? 0 : (size_t)(print(what, first, last, text) - text);
#pragma omp ordered
            {
                if (!text && !output.file.error)
                    output.file.error = ENOMEM;
                sprat_output_write(&output, text, bytes);
                failed = output.file.error;
            }
        }
        free(text);
    }
    return sprat_output_close(&output);
}

static bool is_complex(sprat_scalar scalar) { return scalar == SPRAT_C64 || scalar == SPRAT_C32; }

static double real_at(sprat_scalar scalar, const void *values, int64_t k) {
    const bool single = scalar == SPRAT_F32 || scalar == SPRAT_C32;
    return single ? ((const float *)values)[k] : ((const double *)values)[k];
}

static char *print_value(char *text, sprat_scalar scalar, const void *values, int64_t k,
                         bool conjugate) {
    if (is_complex(scalar)) {
        text = sprat_print_real(text, real_at(scalar, values, 2 * k));
        *text++ = ' ';
        const double imaginary = real_at(scalar, values, 2 * k + 1);
        text = sprat_print_real(text, conjugate ? -imaginary : imaginary);
    } else {
        text = sprat_print_real(text, real_at(scalar, values, k));
    }
    *text++ = '\n';
    return text;
}

static int64_t index_at(const sprat_csr *csr, const void *indices, int64_t k) {
    const int64_t index =
        csr->index == SPRAT_I64 ? ((const int64_t *)indices)[k] : ((const int32_t *)indices)[k];
    return index < csr->base ? -1 : index - csr->base;
}

static int64_t row_of_entry(const sprat_csr *csr, int64_t k) {
    int64_t low = 0, high = csr->rows - 1;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (index_at(csr, csr->row_ptr, middle + 1) <= k)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The format wants the lower triangle, so an upper one is mirrored. */
static char *print_entries(const void *what, int64_t first, int64_t last, char *text) {
    const sprat_csr *csr = what;
    for (int64_t k = first, i = row_of_entry(csr, first); k < last; k++) {
        while (index_at(csr, csr->row_ptr, i + 1) <= k)
            i++;
        const int64_t j = index_at(csr, csr->col_ind, k);
        const bool mirrored = csr->symmetry && j > i;
        text = sprat_print_integer(text, (mirrored ? j : i) + 1);
        *text++ = ' ';
        text = sprat_print_integer(text, (mirrored ? i : j) + 1);
        *text++ = ' ';
        text = print_value(text, csr->scalar, csr->values, k,
                           mirrored && csr->symmetry == SPRAT_HERMITIAN);
    }
    return text;
}

static bool has_valid_fields(const sprat_csr *csr) {
    return csr->rows >= 0 && csr->rows <= INT32_MAX && csr->cols >= 0 && csr->cols <= INT32_MAX &&
           (unsigned)csr->scalar <= SPRAT_C32 && (unsigned)csr->index <= SPRAT_I64 &&
           (unsigned)csr->base <= 1 && (unsigned)csr->symmetry <= SPRAT_HERMITIAN && csr->row_ptr &&
           (!csr->symmetry || csr->rows == csr->cols) &&
           sprat_io_unused(csr->reserved, sizeof csr->reserved);
}

/* Nothing is written that would not read back. */
static sprat_status check_arrays(const sprat_csr *csr, sprat_place at) {
    const int64_t entries = index_at(csr, csr->row_ptr, csr->rows);
    if (index_at(csr, csr->row_ptr, 0) || (entries && (!csr->col_ind || !csr->values)))
        return SPRAT_REFUSE(at, "the first row pointer is not the base, or an array is NULL");
    bool below = false, above = false;
    for (int64_t i = 0, k = 0; i < csr->rows; i++) {
        const int64_t end = index_at(csr, csr->row_ptr, i + 1);
        if (end < k || end > entries)
            return SPRAT_REFUSE(at, "the pointers of row %" PRId64 " are out of order",
                                i + csr->base);
        for (; k < end; k++) {
            const int64_t j = index_at(csr, csr->col_ind, k);
            if (j < 0 || j >= csr->cols)
                return SPRAT_REFUSE(at, "row %" PRId64 " has a column out of range", i + csr->base);
            below |= j < i;
            above |= j > i;
        }
    }
    if (csr->symmetry && below && above)
        return SPRAT_REFUSE(at, "arrays with symmetry hold one triangle, not both");
    return SPRAT_OK;
}

sprat_status sprat_write_matrix(const sprat_csr *csr, const char *path) {
    if (!csr || !path || !has_valid_fields(csr))
        return SPRAT_IO_FAIL(
            SPRAT_ERROR_ARGUMENT, sprat_whole(__func__),
            "an argument is NULL, `reserved` is not 0, or a field is out of range");
    if (check_arrays(csr, sprat_whole(__func__)))
        return SPRAT_ERROR_INPUT;
    const bool paired = is_complex(csr->scalar);
    const char *symmetry = !csr->symmetry                               ? "general"
                           : csr->symmetry == SPRAT_HERMITIAN && paired ? "hermitian"
                                                                        : "symmetric";
    const int64_t entries = index_at(csr, csr->row_ptr, csr->rows);
    char header[128];
    const int bytes =
        snprintf(header, sizeof header,
                 "%%%%MatrixMarket matrix coordinate %s %s\n%" PRId64 " %" PRId64 " %" PRId64 "\n",
                 paired ? "complex" : "real", symmetry, csr->rows, csr->cols, entries);
    return write_lines(path, header, bytes, print_entries, csr, entries);
}

static char *print_elements(const void *what, int64_t first, int64_t last, char *text) {
    const sprat_vector *vector = what;
    for (int64_t k = first; k < last; k++)
        text = print_value(text, vector->scalar, vector->values, k, false);
    return text;
}

sprat_status sprat_write_vector(const sprat_vector *vector, const char *path) {
    if (!vector || !path || vector->length < 0 || (vector->length && !vector->values) ||
        (vector->scalar != SPRAT_F64 && vector->scalar != SPRAT_C64) ||
        !sprat_io_unused(vector->reserved, sizeof vector->reserved))
        return SPRAT_IO_FAIL(
            SPRAT_ERROR_ARGUMENT, sprat_whole(__func__),
            "an argument is NULL, `reserved` is not 0, or the vector is not of doubles");
    char header[128];
    const int bytes =
        snprintf(header, sizeof header, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " 1\n",
                 is_complex(vector->scalar) ? "complex" : "real", vector->length);
    return write_lines(path, header, sprat_output_is(path, ".mtx") ? bytes : 0, print_elements,
                       vector, vector->length);
}
