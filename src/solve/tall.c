#include "solve/tall.h"

#include "base/error.h"
#include "base/traits.h"
#include "plan/survey.h"
#include "solve/entries.h"

enum { FEWEST_PARTS = 4, ENTRIES_PER_ELEMENT = 16 };

/* A power of two, for even loads, and so few that clearing and adding the shares costs little. */
static int32_t parts_for(const sprat_rows *a) {
    const int64_t affordable = sprat_entries_of(a) / ENTRIES_PER_ELEMENT / sprat_max(a->cols, 1);
    int32_t parts = 1;
    while (parts < SPRAT_MOST_CHUNKS && 2 * parts <= affordable)
        parts *= 2;
    return parts;
}

/* The entries must be too many to stay in the cache between two products, and u and a share must
 * fit L2 together. */
bool sprat_is_tall(const sprat_rows *a) {
    enum { FEWEST_ENTRIES = 1 << 20 };
    const int64_t share_bytes = a->cols * (int64_t)sprat_scalar_bytes(a->scalar);
    return sprat_entries_of(a) >= FEWEST_ENTRIES && parts_for(a) >= FEWEST_PARTS &&
           2 * share_bytes <= sprat_machine()->l2_bytes;
}

sprat_status sprat_tall_init(sprat_tall *tall, const sprat_host *host, const sprat_rows *a) {
    tall->a = a;
    tall->parts = parts_for(a);
    tall->shares =
        sprat_allocate(host, (size_t)tall->parts, sprat_vector_bytes(a->scalar, a->cols));
    return tall->shares ? SPRAT_OK : sprat_out_of_memory();
}

typedef struct job {
    const sprat_tall *tall;
    sprat_passes *passes;
    sprat_pass pass;
    size_t share_bytes;
} job;

/* Parts have about as many entries each. */
static int64_t first_row(const sprat_tall *tall, int64_t part) {
    const sprat_rows *a = tall->a;
    if (part == 0 || part == tall->parts)
        return part ? a->rows : 0;
    return sprat_find_row(a, 0, a->rows, sprat_entries_of(a) / tall->parts * part);
}

static void multiply_parts(void *data, int64_t begin, int64_t end) {
    const job *j = data;
    sprat_pass pass = j->pass;
    for (int64_t part = begin; part < end; part++) {
        pass.z = memset(j->tall->shares + part * j->share_bytes, 0, j->share_bytes);
        j->passes->partial[part] = j->passes->kernels->bare_product(&pass, first_row(j->tall, part),
                                                                    first_row(j->tall, part + 1));
    }
}

/* z = the sum of the shares, over these grains. */
static void add_shares(void *data, int64_t begin, int64_t end) {
    const job *j = data;
    sprat_pass sum = {.z = j->pass.z, .alpha = 1, .u = j->tall->shares};
    for (int32_t part = 0; part < j->tall->parts; part++) {
        sum.beta = part > 0;
        sum.v = j->tall->shares + part * j->share_bytes;
        j->passes->kernels->combine(&sum, begin * SPRAT_VECTOR_GRAIN, end * SPRAT_VECTOR_GRAIN);
        sum.u = sum.z;
    }
}

double sprat_there_and_back(const sprat_tall *tall, sprat_passes *passes, double alpha,
                            const void *u, double beta, void *r, void *z) {
    const sprat_rows *a = tall->a;
    const sprat_host *host = passes->host;
    job j = {.tall = tall,
             .passes = passes,
             .pass = {.a = a, .alpha = alpha, .u = u, .beta = beta, .r = r, .z = z},
             .share_bytes = sprat_vector_bytes(a->scalar, a->cols)};
    const int64_t workers = sprat_min(sprat_shares_for(host, sprat_entries_of(a)), tall->parts);
    sprat_loop_in_shares(host, (int32_t)workers, tall->parts, multiply_parts, &j);
    sprat_loop_in_shares(host, sprat_shares_for(host, (int64_t)a->cols * tall->parts),
                         sprat_div_up(a->cols, SPRAT_VECTOR_GRAIN), add_shares, &j);
    return sqrt(creal(sprat_add_partials(passes, tall->parts).of[0]));
}
