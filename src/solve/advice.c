/* What a solver would do with a matrix, for those who only multiply by it. */
#include "base/error.h"
#include "matrix/handle.h"
#include "solve/given.h"
#include "solve/numbering.h"
#include <fenv.h>

static sprat_status advise(const sprat_host *host, const sprat_given *given, sprat_advice *advice,
                           int32_t *order) {
    const sprat_rows *a = &given->rows;
    sprat_diagnosis found;
    sprat_numbering numbering;
    sprat_status status = sprat_diagnose(host, a, given->symmetry, &found);
    if (status || (status = sprat_choose_numbering(host, a, &numbering)))
        return status;
    *advice = (sprat_advice){.renumber = numbering.order != NULL,
                             .nearly_symmetric = !sprat_is_complex(a->scalar) &&
                                                 found.likeness == SPRAT_ROUNDED_TRIANGLES,
                             .distance = sprat_mean_distance(a, NULL),
                             .new_distance = sprat_mean_distance(a, numbering.number)};
    for (int32_t k = 0; order && k < a->rows; k++)
        order[k] = given->base + (numbering.order ? numbering.order[k] : k);
    sprat_numbering_free(host, &numbering);
    return SPRAT_OK;
}

sprat_status sprat_advise(const sprat_csr *csr, const sprat_options *options, sprat_advice *advice,
                          int32_t *order) {
    if (!advice)
        return sprat_null_argument("advice");
    const sprat_options o = options ? *options : (sprat_options){0};
    sprat_status status = sprat_check_options(&o);
    if (status)
        return status;
    const sprat_host host = {.allocator = o.allocator, .tasks = o.tasks, .threads = o.threads};
    fenv_t callers;
    feholdexcept(&callers);
    sprat_given given;
    status = sprat_given_csr(&given, &host, csr);
    if (!status)
        status = advise(&host, &given, advice, order);
    sprat_given_free(&given, &host);
    fesetenv(&callers);
    return status;
}
