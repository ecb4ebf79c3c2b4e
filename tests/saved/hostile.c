#include "hostile.h"

#include "../stream/engine.h"
#include "support/handles.h"
#include "support/patterns.h"
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t peek(image saved, uint64_t at, size_t width) {
    uint64_t value = 0;
    if (at <= saved.bytes && width <= saved.bytes - at)
        memcpy(&value, saved.at + at, width);
    return value;
}

void poke(image saved, uint64_t at, size_t width, uint64_t value) {
    if (at <= saved.bytes && width <= saved.bytes - at)
        memcpy(saved.at + at, &value, width);
}

/* The bytes of the record at `at`, or 0 if the records end before it does. */
static uint64_t record_bytes(image saved, uint64_t at) {
    const uint64_t end = peek(saved, AT_DIRECTORY, 8), bytes = peek(saved, at + 8, 4);
    return at < end && end <= saved.bytes && bytes >= FRAME_BYTES && bytes <= end - at ? bytes : 0;
}

void reseal(image saved) {
    const uint64_t tail = peek(saved, AT_DIRECTORY, 8);
    if (saved.bytes < HEADER_BYTES)
        return;
    for (uint64_t at = HEADER_BYTES, bytes = 0; (bytes = record_bytes(saved, at)); at += bytes) {
        const uint64_t payload = peek(saved, at + 12, 4);
        if (payload <= bytes - FRAME_BYTES)
            poke(saved, at, 8, XXH64(saved.at + at + FRAME_BYTES, payload, at));
    }
    if (tail <= saved.bytes)
        poke(saved, AT_TAIL_CHECKSUM, 8, XXH64(saved.at + tail, saved.bytes - tail, 0));
    poke(saved, AT_CHECKSUM, 8, XXH64(saved.at, AT_CHECKSUM, 0));
}

image plan_of(model m, form f, sprat_options options) {
    arrays given = arrays_of(&m, f);
    sprat_matrix *a = try_create(&given, &m, options);
    const image saved = image_of(a);
    sprat_free(a);
    arrays_free(&given);
    model_free(&m);
    return saved;
}

image forged(image saved, uint64_t at, size_t width, uint64_t value) {
    const image copy = {memcpy(zeros((int64_t)saved.bytes, 1), saved.at, saved.bytes), saved.bytes};
    poke(copy, at, width, value);
    reseal(copy);
    return copy;
}

uint64_t section(image saved, int field) {
    return AT_FIRST_STRIP + peek(saved, AT_FIRST_STRIP + field, 4);
}

void require_refusal(image saved, const char *words) {
    sprat_matrix *a = (sprat_matrix *)&saved;
    REQUIRE_ERROR(sprat_load_memory(&a, saved.at, saved.bytes, NULL), SPRAT_ERROR_INPUT, words);
    REQUIRE(!a);
}

enum { LARGEST_SIDE = 80000, MOST_ENTRIES = 200000 };

/* Exactly so many bytes, of numbers near 1 or 0.5, or of NaN. */
static void *filled(int64_t count, size_t size, int byte) {
    void *at = malloc((size_t)count * size + !count);
    REQUIRE(at);
    return memset(at, byte, (size_t)count * size);
}

static void multiply_twice(const sprat_matrix *a, sprat_info info, sprat_product product, int x) {
    const size_t size = scalar_bytes(info.scalar) * (size_t)(product.vectors + !product.vectors);
    const int64_t outputs = product.op ? info.cols : info.rows;
    void *first = filled(outputs, size, 0x11), *second = filled(outputs, size, 0x22);
    void *in = filled(product.op ? info.rows : info.cols, size, x);
    product.x = in;
    product.z = first;
    const sprat_status status = sprat_multiply(a, &product);
    product.z = second;
    REQUIRE(sprat_multiply(a, &product) == status);
    REQUIRE(status || !memcmp(first, second, (size_t)outputs * size));
    free(in);
    free(first);
    free(second);
}

static void multiply_every_way(const sprat_matrix *a, sprat_info info) {
    double alpha[2], dot[2];
    store(alpha, info.scalar, 0, (number){2, 0});
    const sprat_product products[] = {{0},
                                      {.alpha = alpha, .dot = info.rows == info.cols ? dot : NULL},
                                      {.vectors = 3, .layout = SPRAT_ROW_MAJOR},
                                      {.vectors = 2, .alpha = alpha},
                                      {.op = SPRAT_CONJ_TRANS}};
    for (int n = 0; n < (info.rows + info.cols > 5000 ? 1 : COUNT(products)); n++)
        multiply_twice(a, info, products[n], 0x3f);
    multiply_twice(a, info, products[0], 0xff);
}

static void use_handle(sprat_matrix *a) {
    const sprat_info info = describe(a);
    const size_t size = scalar_bytes(info.scalar);
    for (int64_t strip = 0; strip < info.strips; strip++)
        describe_strip(a, strip);
    if (info.rows > LARGEST_SIDE || info.cols > LARGEST_SIDE || info.entries > MOST_ENTRIES ||
        info.values_given > MOST_ENTRIES)
        return;
    void *ptr = filled(info.rows + 1, 4, 0), *col = filled(info.entries, 4, 0);
    void *val = filled(info.entries, size, 0), *given = filled(info.values_given, size, 0x3f);
    multiply_every_way(a, info);
    sprat_to_csr(a, SPRAT_I32, ptr, col, val);
    if (!sprat_update_values(a, given)) {
        multiply_twice(a, info, (sprat_product){0}, 0x3f);
        sprat_to_csr(a, SPRAT_I32, ptr, col, val);
    }
    free(image_of(a).at);
    free(ptr);
    free(col);
    free(val);
    free(given);
}

static void stream(image saved) {
    sprat_stream s = {.rows = (int32_t)peek(saved, AT_ROWS, 4),
                      .cols = (int32_t)peek(saved, AT_COLS, 4),
                      .scalar = (sprat_scalar)(peek(saved, 12, 1) % 4),
                      .workers = 2};
    if ((uint64_t)s.rows > LARGEST_SIDE || (uint64_t)s.cols > LARGEST_SIDE)
        return;
    engine e = {.spaces = {{saved.at, saved.bytes, 0}}};
    for (int n = SPRAT_SPACE_X; n <= SPRAT_SPACE_Y; n++) {
        const size_t bytes =
            (size_t)(n == SPRAT_SPACE_X ? s.cols : s.rows) * scalar_bytes(s.scalar);
        e.spaces[n].bytes = (bytes + 15) / 16 * 16;
        e.spaces[n].at = filled((int64_t)e.spaces[n].bytes, 1, saved.bytes % 32 ? 0x3f : 0xff);
    }
    const double zero[2] = {0};
    engine_open(&e, 16384, 0);
    sprat_stream_report report;
    for (int n = 0; n < 3; n++) {
        s.worker = n % 2;
        s.alpha = n == 2 ? zero : NULL;
        engine_run(&e, s, &report);
    }
    engine_close(&e);
    free(e.spaces[SPRAT_SPACE_X].at);
    free(e.spaces[SPRAT_SPACE_Y].at);
}

bool exercise(image saved) {
    static const char *const isas[] = {"portable", "avx2", "portable", "avx512"};
    const uint64_t choices = peek(saved, AT_CHECKSUM, 8) + peek(saved, HEADER_BYTES, 8);
    const sprat_options options = {.threads = 1, .flags = choices & 4 ? SPRAT_NO_SECOND_PLAN : 0};
    setenv("SPRAT_ISA", isas[choices % 4], 1);
    sprat_matrix *a = NULL;
    const sprat_status status = sprat_load_memory(&a, saved.at, saved.bytes, &options);
    REQUIRE_ERROR(status, a ? SPRAT_OK : SPRAT_ERROR_INPUT, "<memory>: ");
    if (a)
        use_handle(a);
    sprat_free(a);
    stream(saved);
    unsetenv("SPRAT_ISA");
    return !status;
}

enum { SUBJECT_COUNT = 256 };

static model small_model(int n, bool symmetric) {
    const sprat_symmetry symmetry =
        symmetric ? SPRAT_SYMMETRIC : (sprat_symmetry)(n % 7 == 3 ? 2 : 0);
    const int rows = 1 + (int)random_below(30);
    if (n % 41 == 40 && !symmetry)
        return make_random(2, 4200, 100, SPRAT_GENERAL); /* in fragments */
    if (n % 5 == 4 && !symmetry)
        return make_random(rows + 130, 400, 1, SPRAT_GENERAL); /* in two panels of a store */
    if (n % 5 == 3)
        return make_pattern(n % 2 ? STENCIL : MIXED_NODES, 300, symmetry);
    return make_random(rows, symmetry ? rows : 1 + (int)random_below(40), 30, symmetry);
}

/* A small plan in some technique, type and codec, from some form of input. */
static image make_subject(int n) {
    const char *technique = technique_or_automatic(n % (technique_count() + 1));
    char force[96];
    snprintf(force, sizeof force, "%s%s", technique ? technique : "", n % 11 ? "" : " index=32");
    const bool symmetric = strstr(force, "symmetric");
    reseed((uint64_t)n);
    sprat_matrix *a = NULL;
    while (!a) {
        model m = small_model(n, symmetric);
        model_set_values(&m, (sprat_scalar)(random_below(6) % 4),
                         (values)random_below(VALUE_KINDS));
        arrays given = arrays_of(&m, n % 3 ? (form){0} : random_form(&m));
        const bool stored = n % 5 == 4 && !symmetric && !strstr(force, "bins");
        a = try_create(&given, &m,
                       (sprat_options){.force = random_below(16) ? force : NULL,
                                       .threads = 1,
                                       .flags = random_below(4) ? 0 : SPRAT_VALUES_CHANGE,
                                       .store_bytes = stored ? 16384 : 0});
        arrays_free(&given);
        model_free(&m);
    }
    const image saved = image_of(a);
    sprat_free(a);
    return saved;
}

/* Most faults hide in a strip's header and its first sections, so most edits go there. */
static uint64_t place_of(image saved, unsigned region, uint64_t offset) {
    uint64_t record = HEADER_BYTES;
    for (unsigned n = region / 8 % 4;
         n && record_bytes(saved, record + record_bytes(saved, record)); n--)
        record += record_bytes(saved, record);
    const uint64_t strip = record + FRAME_BYTES, tail = peek(saved, AT_DIRECTORY, 8);
    const uint64_t places[] = {offset % AT_TAIL_CHECKSUM,
                               strip + offset % 60,
                               strip + offset % 16,
                               strip + 64 + offset % 32,
                               strip + peek(saved, strip + 44, 4) + offset % 128,
                               strip + peek(saved, strip + 48, 4) + offset % 64,
                               tail + offset % (saved.bytes - tail + !(saved.bytes - tail)),
                               offset % saved.bytes};
    return places[region % 8];
}

static void alter(image saved, const uint8_t edit[5]) {
    static const uint64_t extremes[] = {0,        UINT64_MAX, INT32_MAX, 1U << 31,
                                        1U << 15, 1U << 16,   4096};
    const size_t width = (size_t)1 << edit[3] % 4 % 3;
    const uint64_t at = place_of(saved, edit[0], edit[1] + 256U * edit[2]) / width * width;
    const uint64_t old = peek(saved, at, width);
    const uint64_t values[] = {edit[4], old + edit[4] % 5 - 2, old ^ 1U << edit[4] % (8 * width),
                               old + 16 * (uint64_t)(edit[4] % 5) - 32,
                               extremes[edit[4] % COUNT(extremes)]};
    poke(saved, at, width, values[edit[3] / 4 % COUNT(values)]);
}

bool alter_and_exercise(const uint8_t *script, size_t bytes) {
    static image subjects[SUBJECT_COUNT];
    image *subject = subjects + (bytes ? *script : 0);
    if (!subject->at)
        *subject = make_subject((int)(subject - subjects));
    const image saved = {filled((int64_t)subject->bytes, 1, 0), subject->bytes};
    memcpy(saved.at, subject->at, saved.bytes);
    for (size_t at = 1; at + 5 <= bytes; at += 5)
        alter(saved, script + at);
    reseal(saved);
    const bool loaded = exercise(saved);
    free(saved.at);
    return loaded;
}
