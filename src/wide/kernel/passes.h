/* The kernels that multiply, for registers of BYTES. The including file names their table TABLE,
 * and sets HALVED for the kernels that use half of their last register. */
#include "base/prefetch.h"
#include "wide/kernel/register.h"

#ifndef HALVED
#define HALVED 0
#endif
#if BYTES == 64 && PARTS == 1 && !HALVED
extern const sprat_pass_kernels NAMED(passes_64_halved);
#define HALVED_TABLE (&NAMED(passes_64_halved))
#else
#define HALVED_TABLE NULL
#endif

/* What is constant in each kernel. */
typedef struct shape {
    int rows; /* of sums: twice the group's height for complex values */
    int registers;
    sprat_pass_form form; /* SPRAT_GENERAL_FORM at every height */
    bool halved;
} shape;

enum { LONG_GROUP = 12 }; /* columns */

typedef struct tile {
    reg sum[SPRAT_TALLEST * 4]; /* row by row */
} tile;

/* The operands of one tile. */
typedef struct terms {
    const int32_t *col;
    const real *value;
    uintptr_t x;
    int64_t x_step, x_last;
} terms;

INLINE void clear(tile *t, const shape s) {
    EACH(n, s.registers * s.rows)
    t->sum[n] = (reg){0};
}

/* Register r of a row that begins at `start`. */
INLINE void *address(uintptr_t start, int r, int64_t last, const shape s) {
    return (void *)(start + (r > 0 && r == s.registers - 1 ? last : (int64_t)r * BYTES));
}

/* A halved tile keeps the upper half of its last register in the lower lanes, and zeros above. That
 * half is loaded and multiplied in half the time on Zen 4, and crosses fewer lines everywhere. */
INLINE bool is_half(int r, const shape s) { return s.halved && r == s.registers - 1; }

INLINE reg load_register(uintptr_t start, int r, int64_t last, const shape s) {
    const char *at = address(start, r, last, s);
    return is_half(r, s) ? load_half(at + BYTES / 2) : load(at);
}

INLINE void store_register(uintptr_t start, int r, int64_t last, reg a, const shape s) {
    char *at = address(start, r, last, s);
    if (is_half(r, s))
        store_half(at + BYTES / 2, a);
    else
        store(at, a);
}

/* sum[i][r] += a * b */
INLINE void add_product(tile *t, int i, int r, reg a, reg b, const shape s) {
    reg *sum = t->sum + i * s.registers + r;
    *sum = is_half(r, s) ? fused_half(a, b, *sum) : fused(a, b, *sum);
}

/* Keeps a loaded register, which the compiler would otherwise load again for each use. */
INLINE reg held(reg a) {
#if defined(__AVX2__)
    __asm__("" : "+v"(a));
#endif
    return a;
}

/* Hides a counter from the compiler, which would otherwise work out its last value for each row. */
INLINE int64_t opaque(int64_t k) {
    __asm__("" : "+r"(k));
    return k;
}

/* The loads bind, so two columns take one. */
INLINE void load_two(int64_t two[2], const int32_t *col) {
#if defined(__x86_64__)
    int64_t both = 0;
    __builtin_memcpy(&both, col, sizeof both);
    __asm__("" : "+r"(both));
    two[0] = (int32_t)both;
    two[1] = both >> 32;
#else
    two[0] = col[0];
    two[1] = col[1];
#endif
}

/* sum[i] += value[i] * x, for each row i. Whichever are fewer, the values or the registers of
 * x, are loaded first. */
INLINE void add_column(tile *t, const real *value, uintptr_t x, int64_t last, const shape s) {
    reg first[SPRAT_TALLEST];
    if (s.rows <= s.registers) {
        EACH(i, s.rows)
        first[i] = splat(value[i]);
        EACH(r, s.registers) {
            const reg loaded = load_register(x, r, last, s);
            const reg b = s.rows > 1 ? held(loaded) : loaded;
            EACH(i, s.rows)
            add_product(t, i, r, first[i], b, s);
        }
    } else {
        EACH(r, s.registers)
        first[r] = held(load_register(x, r, last, s));
        EACH(i, s.rows) {
            const reg b = splat(value[i]);
            EACH(r, s.registers)
            add_product(t, i, r, b, first[r], s);
        }
    }
}

/* Prefetches each line of the tile's row of X for a later column. */
INLINE void fetch_column(const terms *a, const int32_t *col, const shape s) {
    const int lines = (s.registers * BYTES + LINE - 1) / LINE;
    const void *x = (const void *)(a->x + col[SPRAT_FAR_COLUMNS / (lines > 2 ? 2 : 1)] * a->x_step);
    EACH(line, lines)
    sprat_prefetch_far(x, (size_t)line * LINE);
    if (BYTES > 16)
        sprat_prefetch_far(x, (s.registers > 1 ? a->x_last : 0) + BYTES - 1);
}

/* Adds column k, which is `col`. */
INLINE void add_term(tile *t, const terms *a, int64_t k, int64_t col, const shape s) {
    if (s.form == SPRAT_FAR_FORM)
        fetch_column(a, a->col + k, s);
    add_column(t, a->value + k * s.rows, a->x + col * a->x_step, a->x_last, s);
}

/* A tile with few sums cannot hide their latency, so a long group keeps several chains of them. A
 * short one overlaps with the next, and is best served by one loop, whose end is mistaken once.
 * The terms move past the group first, so that one counter, running up to 0, serves both lists. */
INLINE void make_sums(tile *t, terms *a, int64_t length, const shape s) {
    const int sums = s.rows * s.registers, chains = sums == 1 ? 4 : sums <= 3 ? 2 : 1;
    const int at_once = sums == 1 ? 4 : s.rows <= 2 || sums <= 3 ? 2 : 1;
    a->col += length;
    a->value += length * s.rows;
    int64_t k = -length;
    clear(t, s);
    if (at_once > 1 && length >= LONG_GROUP) {
        tile chain[4];
        EACH(c, chains)
        clear(chain + c, s);
        do {
            int64_t col[4];
            EACH(c, at_once / 2)
            load_two(col + 2 * c, a->col + k + 2 * c);
            EACH(c, at_once)
            add_term(chain + c % chains, a, k + c, col[c], s);
            k = opaque(k + at_once);
        } while (k <= -at_once);
        EACH(n, sums) {
            t->sum[n] = chains > 1 ? chain[0].sum[n] + chain[1].sum[n] : chain[0].sum[n];
            if (chains > 2)
                t->sum[n] += chain[2].sum[n] + chain[3].sum[n];
        }
    }
    for (; k; k++) {
        if (s.rows > 2)
            fetch(a->value + k * s.rows, 1024, false);
        add_term(t, a, k, a->col[k], s);
    }
}

/* False if a sum is Inf or NaN, and also where the sums overflow when they are added. */
INLINE bool is_finite(const tile *t, const shape s) {
    reg total[2] = {t->sum[0], t->sum[1]};
    EACH(n, s.registers * s.rows - 2)
    total[n % 2] += t->sum[n + 2];
    const reg zero_or_nan = (total[0] + total[1]) * 0;
#if defined(__AVX2__) && BYTES == 64
    return !_mm512_test_epi32_mask((__m512i)(zero_or_nan != 0), _mm512_set1_epi32(1));
#elif defined(__AVX2__)
    return !MM(movemask)((reg)(zero_or_nan != 0));
#else
    typedef int64_t halves __attribute__((vector_size(16)));
    const halves odd = (halves)(zero_or_nan != 0);
    return !(odd[0] | odd[1]);
#endif
}

/* Row i of the result, from its sums. */
INLINE reg result(const reg *sum, int64_t step, bool conjugate) {
    if (PARTS == 1)
        return *sum;
    return conjugate ? *sum - turned(sum[step]) : *sum + turned(sum[step]);
}

/* Fill times Inf is NaN, so a tile that is not finite is made again without the zeros. */
__attribute__((noinline, cold)) static void put_without_zeros(const sprat_pass *p,
                                                              const sprat_group *g,
                                                              const int32_t *col,
                                                              const real *values, shape s) {
    for (int i = 0; i < s.rows; i += PARTS)
        for (int r = 0; r < s.registers; r++) {
            reg sum[PARTS] = {0};
            for (int64_t k = 0; k < g->length; k++) {
                const real *value = values + k * s.rows + i;
                const reg x = load(address(p->x + col[k] * p->x_step, r, p->x_last, s));
                for (int part = 0; (value[0] != 0 || value[PARTS - 1] != 0) && part < PARTS; part++)
                    sum[part] = fused(splat(value[part]), x, sum[part]);
            }
            store(address(p->z + (g->row + i / PARTS) * p->z_step, r, p->z_last, s),
                  result(sum, 1, p->conjugate));
        }
}

INLINE void put_tile(const sprat_pass *p, const tile *t, uintptr_t z, const shape s) {
    const int64_t last = p->z_last;
    const int height = s.rows / PARTS;
    tile out;
    EACH(i, height)
    EACH(r, s.registers)
    out.sum[i * s.registers + r] =
        result(t->sum + i * PARTS * s.registers + r, s.registers, p->conjugate);
    if (s.form != SPRAT_PLAIN_FORM && BYTES == LARGEST_BYTES && !s.halved &&
        p->put == SPRAT_STREAM_SUMS) {
        EACH(i, height)
        EACH(r, s.registers)
        stream((void *)(z + i * p->z_step + r * BYTES), out.sum[i * s.registers + r]);
        return;
    }
    if (s.form != SPRAT_PLAIN_FORM && height == 1 && p->put == SPRAT_ADD_SUMS)
        EACH(r, s.registers)
    out.sum[r] += load_register(z, r, last, s);
    EACH(i, height)
    EACH(r, s.registers)
    store_register(z + i * p->z_step, r, last, out.sum[i * s.registers + r], s);
}

/* Stores wait in order for their lines, so a tall tile asks for them before it is summed. */
INLINE void fetch_tile(const sprat_pass *p, uintptr_t z, const shape s) {
    EACH(i, s.rows / PARTS)
    EACH(line, (s.registers * BYTES + LINE - 1) / LINE)
    __builtin_prefetch((const void *)(z + i * p->z_step + line * LINE), 1);
}

INLINE void fetch_ahead(sprat_ahead *ahead, const terms *a, int groups) {
    const int32_t *row = ahead->row + (ahead->place >> 16);
    ahead->place += ahead->stride * groups;
    for (const int32_t *end = ahead->row + (ahead->place >> 16); row < end; row++)
        for (int64_t at = 0; at < ahead->bytes; at += LINE)
            sprat_prefetch_far((const void *)(ahead->x + *row * a->x_step), (size_t)at);
    sprat_prefetch_far(a->value, 2048);
    sprat_prefetch_far(a->col, 1024);
}

/* `count` rows of a stencil's group at once. Each has its values `step` after those of the last. */
INLINE void multiply_repeats(const sprat_pass *p, const terms *a, int64_t length, int64_t step,
                             uintptr_t z, const int count, const shape s) {
    if (p->ahead)
        fetch_ahead(p->ahead, a, count);
    tile t[4];
    EACH(n, count)
    clear(t + n, s);
    const real *value = a->value;
    for (const int32_t *col = a->col; col < a->col + length; col++, value += s.rows) {
        uintptr_t x = a->x + *col * a->x_step;
        EACH(n, count) {
            add_column(t + n, value + n * step, x, a->x_last, s);
            x += a->x_step;
        }
    }
    EACH(n, count)
    put_tile(p, t + n, z + n * p->z_step, s);
}

INLINE void run_stencil(const sprat_pass *p, const shape s) {
    const int sums = s.rows * s.registers, together = sums <= 2 ? 4 : sums <= 4 ? 2 : 1;
    terms a = {p->col, p->value, 0, p->x_step, p->x_last};
    for (const sprat_group *g = p->group; g < p->end; a.col += g++->length) {
        const int64_t length = g->length, step = g->repeats_values ? 0 : length * s.rows;
        uintptr_t z = p->z + g->row * p->z_step;
        a.x = p->x;
        for (int64_t left = g->repeats + 1, count = 0; left > 0; left -= count) {
            count = left >= together ? together : 1;
            if (count > 1 && !step)
                multiply_repeats(p, &a, length, 0, z, together, s);
            else if (count > 1)
                multiply_repeats(p, &a, length, step, z, together, s);
            else
                multiply_repeats(p, &a, length, step, z, 1, s);
            a.x += count * a.x_step;
            a.value += count * step;
            z += count * p->z_step;
        }
        a.value += step ? 0 : length * s.rows;
    }
}

INLINE void run_groups(const sprat_pass *p, const shape s) {
    const bool is_single = s.rows == PARTS;
    terms a = {p->col, p->value, p->x, p->x_step, p->x_last};
    for (const sprat_group *g = p->group; g < p->end; g++) {
        const uintptr_t z = p->z + g->row * p->z_step;
        if (s.form == SPRAT_GENERAL_FORM && p->ahead)
            fetch_ahead(p->ahead, &a, 1);
        if (!is_single && p->put == SPRAT_STORE_SUMS)
            fetch_tile(p, z, s);
        tile t;
        make_sums(&t, &a, g->length, s);
        if (!is_single && p->has_fill && __builtin_expect(!is_finite(&t, s), 0))
            put_without_zeros(p, g, a.col - g->length, a.value - g->length * s.rows, s);
        else
            put_tile(p, &t, z, s);
    }
}

/* The pass stays in memory: a copy would not fit the registers, and GCC would keep the rest in
 * vector registers, where addresses wait behind the sums. */
INLINE void run_pass(const sprat_pass *p, const shape s) {
    if (s.form == SPRAT_STENCIL_FORM)
        run_stencil(p, s);
    else
        run_groups(p, s);
}

/* X(rows, registers) for each shape whose sums, with one row or column of operands, fit. */
#if HALVED
#define UP_TO_2(X, rows) X(rows, 2)
#else
#define UP_TO_2(X, rows) X(rows, 1) X(rows, 2)
#endif
#if BYTES < LARGEST_BYTES
#define UP_TO_3 UP_TO_2
#define UP_TO_4 UP_TO_2
#define UP_TO_8 UP_TO_2
#else
#define UP_TO_3(X, rows) UP_TO_2(X, rows) X(rows, 3)
#define UP_TO_4(X, rows) UP_TO_3(X, rows) X(rows, 4)
#define UP_TO_8(X, rows) UP_TO_4(X, rows) X(rows, 5) X(rows, 6) X(rows, 7) X(rows, 8)
#endif
#if defined(__AVX512F__) || defined(__aarch64__)
#define EVEN_GROUPS(X) UP_TO_4(X, 4) UP_TO_4(X, 6)
#define ODD_GROUPS(X) UP_TO_4(X, 3) UP_TO_4(X, 5)
#else
#define EVEN_GROUPS(X) UP_TO_3(X, 4) UP_TO_2(X, 6)
#define ODD_GROUPS(X) UP_TO_4(X, 3) UP_TO_2(X, 5)
#endif
#if PARTS == 1 && BYTES == 64 && !HALVED
#define SINGLES(X) UP_TO_8(X, 1) X(1, 16)
#define GROUPS(X) UP_TO_4(X, 2) EVEN_GROUPS(X) ODD_GROUPS(X)
#elif PARTS == 1
#define SINGLES(X) UP_TO_8(X, 1)
#define GROUPS(X) UP_TO_4(X, 2) EVEN_GROUPS(X) ODD_GROUPS(X)
#else
#define SINGLES(X) UP_TO_4(X, 2)
#define GROUPS(X) EVEN_GROUPS(X)
#endif

/* Far kernels wait for memory, so halving gains them nothing. */
#if HALVED
#define SINGLE_FORMS(X, ...) X(GENERAL, __VA_ARGS__) X(PLAIN, __VA_ARGS__) X(STENCIL, __VA_ARGS__)
#else
#define SINGLE_FORMS(X, ...)                                                                       \
    X(GENERAL, __VA_ARGS__) X(PLAIN, __VA_ARGS__) X(STENCIL, __VA_ARGS__) X(FAR, __VA_ARGS__)
#endif

#define DEFINE(form, rows, registers)                                                              \
    static void pass_##form##_##rows##_##registers(const sprat_pass *p) {                          \
        run_pass(p, (shape){rows, registers, SPRAT_##form##_FORM, HALVED});                        \
    }
#define DEFINE_GROUP(rows, registers) DEFINE(GENERAL, rows, registers)
#define DEFINE_SINGLE(rows, registers) SINGLE_FORMS(DEFINE, rows, registers)
SINGLES(DEFINE_SINGLE)
GROUPS(DEFINE_GROUP)

#define LIST(form, rows, registers)                                                                \
    [SPRAT_##form##_FORM + (rows) / PARTS - 1][(registers)-1] = pass_##form##_##rows##_##registers,
#define LIST_GROUP(rows, registers) LIST(GENERAL, rows, registers)
#define LIST_SINGLE(rows, registers) SINGLE_FORMS(LIST, rows, registers)
const sprat_pass_kernels TABLE = {BYTES, {SINGLES(LIST_SINGLE) GROUPS(LIST_GROUP)}, HALVED_TABLE};
