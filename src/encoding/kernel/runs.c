/* Runs: the lanes lie along adjacent columns, so one load of x serves every row of a node, and the
 * mirror images of a run add up without a sum across lanes. */
#define WIDE
#include "encoding/kernel/kernel.h"

enum { TALLEST = SPRAT_TALLEST_RUN };

typedef struct cursor {
    const sprat_column_run *run;
    slots v;     /* from the next run's first slot on, except for a constant */
    size_t slot; /* only for a constant */
    int32_t cols;
} cursor;

/* sum + a * b, where only the total of the lanes matters. Six sums of four registers would leave
 * too few for the rest, so they keep to their lower halves. */
INLINE vec add_along(vec a, vec b, vec sum) {
    if (!LONG_VECS)
        return vec_fma(a, b, sum);
    EACH_REG (i)
        sum.r[i % 2] = reg_fma(a.r[i], b.r[i], sum.r[i % 2]);
    return sum;
}

/* Adds one run into the rows' sums, and returns its mirror image. Lanes past the run's width hold
 * later slots: they meet zeros in x, and are cleared from the image. */
INLINE vec one_run(vec *sum, const vec *own_x, cursor *at, const scalar *x, const int h,
                   const sprat_codec codec) {
    const size_t width = at->run->width, size = sprat_slot_bytes(codec, sizeof(scalar));
    const unsigned mask = at->run->mask;
    const vec operand = load_run(x, at->run, at->cols);
    vec image = vec_zero();
    prefetch_slots(at->v, 0, __builtin_constant_p(h) ? 5 * h + 1 : 2 * LANES, codec);
    EACH_ROW (l, h, TALLEST) {
        vec value = load_slots(at->v, at->slot, codec);
        if (at->v.conjugated && !own_x) /* the diagonal block */
            value = vec_conj_first(value, l);
        at->v.bytes = settled(at->v.bytes + width * size);
        at->slot += size ? 0 : width;
        sum[l] = add_along(value, operand, sum[l]);
        if (own_x) {
            value = vec_images(value, at->v.conjugated);
            image = l ? vec_fma(value, own_x[l], image) : vec_mul(value, own_x[l]);
        }
    }
    at->run++;
    return vec_keep(image, mask);
}

INLINE void put_sums(scalar *y, const vec *sum, bool add, const int h) {
    int done = 0;
#ifdef HAS_FOUR_SUMS
    if (__builtin_constant_p(h) && h >= 2) {
        vec_put_sums(y, sum, add, h < 4 ? h : 4);
        if (h == 6)
            vec_put_sums(y + 4, sum + 4, add, 2);
        done = h == 5 ? 4 : h;
    }
#endif
    EACH_ROW (l, h, TALLEST)
        if (l >= done)
            put(y + l, vec_sum(sum[l]), add);
}

INLINE void node_of_height(cursor *at, size_t count, const scalar *x, scalar *y, int32_t row,
                           bool add, const bool mirrored, const sprat_codec codec, const int h) {
    const sprat_column_run *end = at->run + count;
    vec sum[TALLEST], own_x[TALLEST];
    UNROLL
    for (int l = 0; l < TALLEST; l++)
        sum[l] = own_x[l] = vec_zero();
    if (mirrored) {
        EACH_ROW (l, h, TALLEST)
            own_x[l] = vec_splat(x + row + l);
        one_run(sum, NULL, at, x, h, codec);
        while (at->run < end) {
            scalar *to = y + at->run->first;
            const vec image = one_run(sum, own_x, at, x, h, codec);
            vec_store(to, vec_add(vec_load(to), image));
        }
    } else {
        vec other = vec_zero(); /* a lone row would wait for each multiply-add */
        while (__builtin_constant_p(h) && h == 1 && at->run + 1 < end) {
            one_run(sum, NULL, at, x, h, codec);
            one_run(&other, NULL, at, x, h, codec);
        }
        while (at->run < end)
            one_run(sum, NULL, at, x, h, codec);
        sum[0] = h == 1 ? vec_add(sum[0], other) : sum[0];
    }
    put_sums(y + row, sum, mirrored || add, h);
}

INLINE void runs(const sprat_strip *s, const scalar *x, scalar *y, bool add, const bool mirrored,
                 const sprat_fetching fetching, const sprat_codec codec) {
    const sprat_node *node = sprat_shape(s), *end = node + s->groups;
    cursor at = {sprat_section(s, s->index_at), slots_of(s, fetching), 0, s->cols};
    at.v.conjugated &= mirrored;
    for (int32_t row = 0; node < end; node++) {
        const sprat_node n = *node;
        prefetch_indices(at.v, at.run, 0, sizeof *at.run);
        WITH_HEIGHT_TO_6(n.rows, node_of_height, &at, n.count, x, y, row, add, mirrored, codec);
        row += n.rows;
    }
}

INLINE void multiply(const sprat_strip *s, const scalar *x, scalar *y, bool add,
                     const sprat_fetching fetching) {
    if (s->flags & SPRAT_MIRRORED)
        WITH_FLOATS(s->codec, runs, s, x, y, add, true, fetching);
    else
        WITH_CONSTANT(s->codec, runs, s, x, y, add, false, fetching);
}

DEFINE_KERNELS(multiply)

sprat_many_kernel NAMED(runs_many);

const sprat_encoding_kernels NAMED(runs) = {one, SPRAT_IF_HOSTED(NAMED(runs_many)), {COPIES}};
