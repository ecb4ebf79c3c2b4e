#include "csr.h"
#include "measure/symmetry.h"
#include "operand.h"
#include "progress.h"

#include <string.h>

static void set_row_start(sprat_csr *a, int64_t i, int64_t k) {
    if (a->index == SPRAT_I64)
        ((int64_t *)a->row_ptr)[i] = k;
    else
        ((int32_t *)a->row_ptr)[i] = (int32_t)k;
}

static void keep_lower_triangle(sprat_csr *a) {
    const size_t index = a->index == SPRAT_I64 ? 8 : 4, value = scalar_bytes(a->scalar);
    char *columns = (char *)a->col_ind, *values = (char *)a->values;
    size_t kept = 0;
    for (int64_t i = 0; i < a->rows; i++) {
        const size_t first = (size_t)row_start(a, i);
        const size_t count = (size_t)first_entry_from(a, i, i + 1) - first;
        memmove(columns + kept * index, columns + first * index, count * index);
        memmove(values + kept * value, values + first * value, count * value);
        set_row_start(a, i, (int64_t)kept);
        kept += count;
    }
    set_row_start(a, a->rows, (int64_t)kept);
}

static void run(const settings *s) {
    check_matrix_name(s->output);
    sprat_csr csr = read_csr(s, s->operands[0]);
    progress("looking for symmetry");
    const symmetry found = find_symmetry(&csr, true);
    if (found == SYMMETRIC || found == HERMITIAN) {
        keep_lower_triangle(&csr);
        csr.symmetry = found == SYMMETRIC ? SPRAT_SYMMETRIC : SPRAT_HERMITIAN;
    }
    write_matrix(&csr, s->output);
    sprat_free_csr(&csr);
}

const command convert_command = {
    .name = "convert",
    .operands = "MATRIX [-o FILE]",
    .summary = "write any matrix as Matrix Market",
    .details = "Writes MATRIX as sorted Matrix Market coordinates that read back exactly.\n"
               "Duplicates are added up; a symmetric or Hermitian matrix is written as its\n"
               "lower triangle. FILE appears whole or not at all.\n",
    .examples = "  sprat convert body.mtx -o body.mtx.gz\n"
                "  printf '1 2\\n2 3\\n' | sprat convert - --base 1 --shape 3x3\n",
    .least_operands = 1,
    .most_operands = 1,
    .flags = FLAGS_OUTPUT | FLAGS_READ,
    .run = run,
};
