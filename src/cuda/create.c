/* A device matrix's life: planned from a handle, copied to the device, freed. */
#include "base/error.h"
#include "cuda/matrix.h"
#include "matrix/arrange.h"
#include "matrix/handle.h"

/* CUDA loads a kernel at its first use, which may allocate and wait. A product must do neither. */
static sprat_status open_device(sprat_cuda_matrix *d, sprat_scalar scalar) {
    cudaError_t error = cudaGetDevice(&d->device);
    for (int kernel = 0; !error && kernel < CUDA_KERNELS; kernel++) {
        struct cudaFuncAttributes attributes;
        error = cudaFuncGetAttributes(&attributes, sprat_cuda_kernel(kernel, scalar == SPRAT_F32));
    }
    return sprat_cuda_check(error, "opening the device");
}

/* cudaMemcpy may return before the bytes have arrived, and the caller's stream need not wait. */
static sprat_status upload(sprat_cuda_matrix *d, void **to, const void *from, int64_t bytes) {
    void *memory = NULL;
    cudaError_t error = cudaMalloc(&memory, (size_t)bytes);
    if (!error) {
        *to = memory;
        d->device_bytes += bytes;
        error = cudaMemcpy(memory, from, (size_t)bytes, cudaMemcpyHostToDevice);
    }
    if (!error)
        error = cudaStreamSynchronize(NULL);
    return sprat_cuda_check(error, "copying the matrix");
}

/* Gives each entry its position in an update or, with duplicates, its first term. */
static sprat_status attach_sources(sprat_cuda_matrix *d, sprat_rows *rows,
                                   const sprat_order *order) {
    if (sprat_max(order->given, order->terms) > INT32_MAX)
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED,
                          "updates on a GPU take at most 2147483647 entries");
    sprat_release(&d->host, rows->owns & SPRAT_OWNS_SOURCE ? rows->source : NULL);
    rows->source = NULL;
    rows->owns |= SPRAT_OWNS_SOURCE;
    if (!order->term)
        return SPRAT_OK;
    uint32_t *source = sprat_allocate(&d->host, (size_t)order->entries, sizeof *source);
    uint32_t *terms = sprat_allocate_zeroed(&d->host, (size_t)order->terms + 1, sizeof *terms);
    rows->source = source;
    sprat_status status = source && terms ? SPRAT_OK : sprat_out_of_memory();
    const bool wide = sprat_terms_wide(order), duplicates = order->terms > order->entries;
    const int shift = sprat_flag_shift(wide);
    for (int64_t t = 0; !status && t < order->terms; t++) {
        const uint64_t term = sprat_term_at(order->term, wide, t);
        terms[t] = (uint32_t)(term & (((uint64_t)1 << shift) - 1));
        if (term >> shift & SPRAT_CONTINUES)
            terms[t] |= CUDA_CONTINUES;
        else
            *source++ = duplicates ? (uint32_t)t : terms[t];
    }
    if (!status && duplicates)
        status = upload(d, &d->terms, terms, (order->terms + 1) * (int64_t)sizeof *terms);
    sprat_release(&d->host, terms);
    return status;
}

/* The caller frees the rows, on failure too. A borrowing handle keeps no order of its own. */
static sprat_status take_rows(sprat_cuda_matrix *d, sprat_rows *rows, const sprat_matrix *a,
                              bool refillable) {
    const bool arranges = refillable && a->flags & SPRAT_BORROW && a->order.given;
    sprat_rows taken;
    sprat_order order = a->order;
    sprat_status status = arranges ? sprat_arrange(&a->borrowed, &a->host, &taken, &order)
                                   : sprat_handle_rows(a, &taken);
    if (status)
        return status;
    *rows = taken;
    if (refillable)
        status = attach_sources(d, rows, &order);
    if (arranges)
        sprat_order_free(&a->host, &order);
    return status;
}

static sprat_status settle(sprat_cuda_matrix *d, cuda_resident *resident, cuda_rules rules) {
    char *image = NULL;
    sprat_status status = sprat_cuda_plan(&resident->plan, &image, &d->host, rules);
    if (!status && rules.a->ptr[rules.a->rows])
        status = upload(d, &resident->image, image, sprat_cuda_image_bytes(&resident->plan));
    sprat_release(&d->host, image);
    return status;
}

/* As on the CPU, the planner chooses where the transpose refuses the forced technique. */
static sprat_status settle_second(sprat_cuda_matrix *d, sprat_rows *rows, cuda_rules rules) {
    d->transposed = &d->second;
    sprat_status status = sprat_transpose(&d->host, rows, rules.refillable);
    if (status)
        return status;
    status = settle(d, &d->second, rules);
    if (status != SPRAT_ERROR_UNSUPPORTED || rules.encoding == CUDA_ENCODINGS)
        return status;
    rules.encoding = CUDA_ENCODINGS;
    return settle(d, &d->second, rules);
}

static sprat_status fill(sprat_cuda_matrix *d, const sprat_matrix *a, cuda_rules rules,
                         bool wants_second) {
    sprat_rows rows = {0};
    rules.a = &rows;
    sprat_status status = open_device(d, a->scalar);
    if (!status)
        status = take_rows(d, &rows, a, rules.refillable);
    if (!status)
        status = settle(d, &d->forward, rules);
    if (!status) {
        sprat_cuda_summarise(&d->forward.plan, d->summary, sizeof d->summary);
        if (a->request.symmetry || (!rules.refillable && sprat_rows_symmetric(&d->host, &rows)))
            d->transposed = &d->forward;
        else if (wants_second)
            status = settle_second(d, &rows, rules);
    }
    sprat_rows_free(&d->host, &rows);
    return status;
}

static sprat_status check_request(const sprat_matrix *a, const sprat_cuda_options *o) {
    if (strcmp(a->release, sprat_version()) != 0) /* the rest of the handle may differ */
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED,
                          "libsprat is release %s, but libsprat-cuda is %s", a->release,
                          sprat_version());
    const uint32_t unknown = o->flags & ~(uint32_t)(SPRAT_VALUES_CHANGE | SPRAT_NO_SECOND_PLAN);
    if (unknown)
        return sprat_fail(SPRAT_ERROR_ARGUMENT, "a device matrix does not take the flags %#x",
                          unknown);
    if (sprat_is_complex(a->scalar))
        return sprat_fail(SPRAT_ERROR_UNSUPPORTED, "a GPU takes real matrices, not complex ones");
    return sprat_check_reserved("sprat_cuda_options", o->reserved, sizeof o->reserved);
}

sprat_status sprat_cuda_create(sprat_cuda_matrix **d, const sprat_matrix *a,
                               const sprat_cuda_options *options) {
    if (!d)
        return sprat_null_argument("the place for the device matrix");
    *d = NULL;
    if (!a)
        return sprat_null_argument("the handle");
    const sprat_cuda_options o = options ? *options : (sprat_cuda_options){0};
    cuda_rules rules;
    sprat_status status = check_request(a, &o);
    if (!status)
        status = sprat_cuda_parse_force(&rules, o.force);
    if (status)
        return status;
    rules.refillable = (o.flags | a->flags) & SPRAT_VALUES_CHANGE;
    sprat_cuda_matrix *made = sprat_allocate_zeroed(&a->host, 1, sizeof *made);
    if (!made)
        return sprat_out_of_memory();
    made->host = a->host;
    status = fill(made, a, rules, !(o.flags & SPRAT_NO_SECOND_PLAN));
    if (status)
        sprat_cuda_free(made);
    else
        *d = made;
    return status;
}

sprat_status sprat_cuda_describe(const sprat_cuda_matrix *d, sprat_cuda_info *info) {
    if (!d || !info)
        return sprat_null_argument(d ? "info" : "the device matrix");
    *info = (sprat_cuda_info){
        .plan_bytes = d->forward.image ? sprat_cuda_product_bytes(&d->forward.plan.used) : 0,
        .device_bytes = d->device_bytes,
        .plan = d->summary};
    return SPRAT_OK;
}

void sprat_cuda_free(sprat_cuda_matrix *d) {
    if (!d)
        return;
    void *const blocks[] = {d->forward.image, d->second.image, d->terms};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        if (blocks[i])
            cudaFree(blocks[i]);
    const sprat_host host = d->host;
    sprat_release(&host, d);
}
