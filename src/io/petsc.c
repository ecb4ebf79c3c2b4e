/* PETSc's binary files: objects one after another, in big-endian integers of 4 or 8 bytes.
 *
 *     a matrix      1211216, rows, columns, entries, the rows' lengths, the columns, the values
 *     a dense one   1211216, rows, columns, -1, the values row by row
 *     a vector      1211214, its length, the values
 *     an index set  1211218, its length, the indices
 *
 * Nothing says whether the values are complex, except where they end. Objects have no names, so
 * their numbers stand in. */
#include "io/array.h"
#include "io/formats.h"
#include "io/member.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { VECTOR = 1211214, MATRIX = 1211216, INDEX_SET = 1211218, DENSE = -1 };
enum { HEADER, LENGTHS, COLUMNS, VALUES, ARRAYS };

typedef struct object {
    sprat_array arrays[ARRAYS];
    int kind, width;
    double rows, cols, entries;
    bool sparse;
} object;

static sprat_array big_endian(char kind, int size) {
    return (sprat_array){.kind = kind, .size = size, .swapped = !sprat_is_big_endian()};
}

/* The kind of object that starts here, or 0. */
static int kind_at(sprat_span start, int integer_bytes) {
    sprat_array first = big_endian('i', integer_bytes);
    first.bytes = (char *)start.begin;
    const double kind =
        sprat_length(start) >= (size_t)integer_bytes ? sprat_array_at(&first, 0) : 0;
    return kind == VECTOR || kind == MATRIX || kind == INDEX_SET ? (int)kind : 0;
}

bool sprat_is_petsc(sprat_span start) { return kind_at(start, 4) || kind_at(start, 8); }

static sprat_status load_values(object *o, sprat_layer *layer, sprat_triples *budget) {
    static const char what[] =
        "all its values, or PETSc wrote them in single precision, which is not read";
    sprat_status status = sprat_array_read(&o->arrays[VALUES], layer, o->entries, what, budget);
    const sprat_span next = sprat_layer_peek(layer);
    o->width = sprat_length(next) && !kind_at(next, o->arrays[HEADER].size) ? 2 : 1;
    if (!status && o->width == 2)
        status = sprat_array_read(&o->arrays[VALUES], layer, o->entries,
                                  "all its values, if they are complex", budget);
    return status;
}

static sprat_status load_object(object *o, sprat_layer *layer, sprat_triples *budget) {
    sprat_array *a = o->arrays;
    const sprat_place at = sprat_whole(layer->name);
    if (!o->kind)
        return SPRAT_REFUSE(at,
                            "what follows an object of PETSc's is no matrix, vector or index set");
    sprat_status status =
        sprat_array_read(&a[HEADER], layer, o->kind == MATRIX ? 4 : 2, "PETSc's header", budget);
    if (status)
        return status;
    o->rows = sprat_array_at(&a[HEADER], 1);
    o->cols = o->kind == MATRIX ? sprat_array_at(&a[HEADER], 2) : 1;
    o->sparse = o->kind == MATRIX && sprat_array_at(&a[HEADER], 3) != DENSE;
    o->entries = o->sparse ? sprat_array_at(&a[HEADER], 3) : o->rows * o->cols;
    if (sprat_set_shape(budget, o->rows, o->cols, at))
        return SPRAT_ERROR_INPUT;
    if (o->entries < 0)
        return SPRAT_REFUSE(at, "PETSc's count of entries is %.0f", o->entries);
    if (o->sparse)
        status = sprat_array_read(&a[LENGTHS], layer, o->rows, "all its rows' lengths", budget);
    if (!status && (o->sparse || o->kind == INDEX_SET))
        status = sprat_array_read(&a[COLUMNS], layer, o->entries, "all its indices", budget);
    return status || o->kind == INDEX_SET ? status : load_values(o, layer, budget);
}

static sprat_status take_lengths(const sprat_triples *t, const sprat_array *lengths,
                                 sprat_place at) {
    int64_t k = 0, i = 0;
    for (; i < t->rows; i++) {
        const double length = sprat_array_at(lengths, i);
        if (length < 0 || length > (double)(t->count - k))
            break;
        for (const int64_t end = k + (int64_t)length; k < end; k++)
            t->row[k] = (int32_t)i;
    }
    if (i < t->rows || k < t->count)
        return SPRAT_REFUSE(
            at, "the lengths of PETSc's rows do not add up to its %" PRId64 " entries", t->count);
    return SPRAT_OK;
}

/* Two floats are as long as a double, and the imaginary part falls on its last 32 bits. In a real
 * double those are 0, or else near random, so that one in four looks like a float of 2^-31 to 2^32.
 * Each new pattern that does is 2 bits of evidence, and each zero that ends it is one more. */
static bool look_like_float_pairs(const sprat_triples *t) {
    enum { ENOUGH_BITS = 20, OF_WIDENED_FLOAT = 0x1fffffff };
    uint32_t seen[ENOUGH_BITS / 2];
    int count = 0, evidence = 0;
    for (int64_t k = 0; k < t->count && evidence < ENOUGH_BITS; k++) {
        uint64_t bits = 0;
        memcpy(&bits, &t->value[k], sizeof bits);
        const uint32_t low = (uint32_t)bits, exponent = low >> 23 & 0xff;
        bool fresh = low & OF_WIDENED_FLOAT; /* a double made from a float has none of these */
        for (int i = 0; i < count; i++)
            fresh &= seen[i] != low;
        if (!fresh)
            continue;
        if (exponent < 127 - 31 || exponent > 127 + 32)
            return false;
        seen[count++] = low;
        evidence += 2 + __builtin_ctz(low);
    }
    return evidence >= ENOUGH_BITS;
}

/* The powers of two that some numbers use. */
typedef struct digits {
    int lowest, highest;
} digits;

static void widen(digits *d, double value) {
    int exponent = 0;
    const uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(value), &exponent), DBL_MANT_DIG);
    const int lowest = exponent - DBL_MANT_DIG + __builtin_ctzll(mantissa);
    d->lowest = lowest < d->lowest ? lowest : d->lowest;
    d->highest = exponent > d->highest ? exponent : d->highest;
}

/* With no imaginary parts, the last 32 bits are all 0, as in doubles with few digits. But a float
 * that is read as a double has its exponent multiplied by 8: 4 and -1 become 512 and -1/128. So the
 * values look like floats if they need clearly fewer binary places when they are read as such. */
static bool look_like_floats_and_zeros(const sprat_triples *t) {
    enum { CLEARLY = 4, FAR = 1 << 12 };
    digits as_doubles = {FAR, -FAR}, as_floats = {FAR, -FAR};
    for (int64_t k = 0; k < t->count; k++) {
        uint64_t bits = 0;
        memcpy(&bits, &t->value[k], sizeof bits);
        const uint32_t high = (uint32_t)(bits >> 32);
        float single = 0;
        memcpy(&single, &high, sizeof single);
        if ((uint32_t)bits << 1 || !isfinite(single)) /* an imaginary part may be -0 */
            return false;
        if (single != 0) {
            widen(&as_doubles, t->value[k]);
            widen(&as_floats, single);
        }
    }
    return as_doubles.highest - as_doubles.lowest > as_floats.highest - as_floats.lowest + CLEARLY;
}

static sprat_status take_object(const object *o, const sprat_triples *budget, sprat_triples *t,
                                sprat_place at) {
    sprat_triples_restart(t);
    t->rows = budget->rows;
    t->cols = budget->cols;
    t->width = o->width;
    t->held_bytes = budget->held_bytes;
    sprat_status status = sprat_take_values(t, &o->arrays[VALUES], (int64_t)o->entries, at);
    t->held_bytes = 0;
    if (!status && t->width == 1 && (look_like_float_pairs(t) || look_like_floats_and_zeros(t)))
        sprat_triples_note(
            t,
            "the values are read as real doubles, but look like single-precision complex numbers; "
            "if they are, write them from PETSc as Matrix Market or in double precision");
    if (!status && !o->sparse)
        sprat_triples_place_all(t, false);
    if (status || !o->sparse)
        return status;
    status = take_lengths(t, &o->arrays[LENGTHS], at);
    return status ? status : sprat_take_indices(t, &o->arrays[COLUMNS], 0, false, at);
}

sprat_status sprat_read_petsc(sprat_layer *layer, sprat_triples *triples) {
    const int size = kind_at(sprat_layer_peek(layer), 4) ? 4 : 8;
    const sprat_array integers = big_endian('i', size);
    sprat_choice choice = {.whole = layer};
    sprat_status status = SPRAT_OK;
    for (sprat_span next; !status && sprat_length(next = sprat_layer_peek(layer));) {
        object o = {.arrays = {integers, integers, integers, big_endian('f', 8)},
                    .kind = kind_at(next, size)};
        sprat_triples budget = {.memory_limit = triples->memory_limit};
        char name[24];
        snprintf(name, sizeof name, "%" PRId64, choice.members + 1);
        status = load_object(&o, layer, &budget);
        if (!status && o.kind != INDEX_SET &&
            sprat_choice_prefers(
                &choice, name,
                sprat_rank_of_variable(layer->source, budget.rows, budget.cols, o.sparse)))
            status = take_object(&o, &budget, triples, sprat_whole(layer->name));
        for (int i = 0; i < ARRAYS; i++)
            sprat_array_free(&o.arrays[i], &budget);
    }
    return status ? status : sprat_choice_settle(&choice, SPRAT_OK);
}
