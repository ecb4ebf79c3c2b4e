/* The table of encodings. A packer turns a piece into a draft; sealing the draft (draft.h) makes
 * the strip; a walker reads the coordinates back (walk.h); the kernels multiply (kernels.h). */
#ifndef SPRAT_ENCODING_ENCODING_H
#define SPRAT_ENCODING_ENCODING_H

#include "base/scalar.h"
#include "encoding/layouts.h"
#include "encoding/work.h"

/* Entries of a run of rows, as CSR. Columns count from the matrix's first, and ascend in each row
 * unless the piece is staged. Entries ptr[0] to ptr[rows] of the arrays are the piece's. */
typedef struct sprat_piece {
    int32_t first_row, rows;
    int32_t first_col, cols; /* a window that holds every entry */
    int32_t matrix_cols;
    const int32_t *ptr, *col;
    const void *val;
    const uint8_t *code;    /* each value's place in the piece's table; NULL without a table */
    const uint32_t *source; /* for updates; NULL means that entry k is at first_source + k */
    int64_t first_source;
    bool mirrored;   /* the upper triangle of symmetric rows; first_col is first_row */
    bool conjugated; /* mirrored, and the matrix is Hermitian */
    bool staged;     /* the columns are places on a stage */
    bool sifted;     /* it holds only the stored zeros of its rows, or only the rest */
    bool adds;       /* another strip has written these rows */
} sprat_piece;

static inline int32_t sprat_piece_entries(const sprat_piece *p) {
    return p->ptr[p->rows] - p->ptr[0];
}

static inline int32_t sprat_row_length(const sprat_piece *p, int32_t i) {
    return p->ptr[i + 1] - p->ptr[i];
}

/* The header's fields that are choices. For nodes and runs, r is the tallest node; for slices, the
 * kinds of shortcut that the kernels gain from. */
typedef struct sprat_recipe {
    uint8_t encoding, variant, r, c;
    uint16_t ahead, x_ahead;
} sprat_recipe;

enum { SPRAT_FILL = -1 };

/* A strip's structure, before its indices are narrowed and its values coded. The packer finds the
 * header filled from the piece and the recipe, with the counts at zero. It sets `groups` and
 * `slots`, and may set `index_bytes`, widen the window of x or add SPRAT_READS_FILL. */
typedef struct sprat_draft {
    sprat_strip header;
    void *shape; /* room for 8 bytes a row, and 64 more */
    uint32_t *index;
    uint16_t *order; /* room for every row, and 8 more */
    int32_t *slot;   /* the piece's entry in each slot, or SPRAT_FILL */
    int32_t *spare;  /* scratch for the packer: 2 for each entry and SPRAT_SPARE_WORDS more */
    size_t room;     /* the packer gives up rather than use more slots or indices */
    size_t shape_bytes, indices, orders;
    float work[SPRAT_TERM_COUNT];
} sprat_draft;
enum { SPRAT_SPARE_WORDS = 2048 };

typedef struct sprat_walker sprat_walker;
enum { SPRAT_GRAIN = 32 }; /* mirror images are traced to so many rows */

typedef struct sprat_encoding {
    const char *name;
    const char *variants[4];
    unsigned codecs, mirrored_codecs; /* a bit per sprat_codec; no bits where it cannot mirror */
    bool real_only, never_adds;
    /* Fills the counts and the work, without the arrays. NULL: the planner packs a sample. */
    void (*estimate)(sprat_draft *draft, const sprat_piece *piece);
    /* Returns false if the piece does not suit the layout, or for lack of room. */
    bool (*pack)(sprat_draft *draft, const sprat_piece *piece);
    /* Visits every slot for which the kernels read x. It trusts only the header's offsets, and
     * returns false unless the kernels would stay inside the strip's sections. */
    bool (*walk)(sprat_walker *walker, const sprat_strip *s);
    /* Sets reached[(offset + column) / SPRAT_GRAIN] for each column at which a mirrored strip
     * adds to y. NULL: its whole window counts. */
    void (*mark_images)(uint8_t *reached, const sprat_strip *s, size_t offset);
} sprat_encoding;

#define SPRAT_CODEC_BIT(name) (1U << SPRAT_##name)
#define SPRAT_FLOATS (SPRAT_CODEC_BIT(PLAIN) | SPRAT_CODEC_BIT(FLOAT))
#define SPRAT_ANY_CODEC ((1U << SPRAT_CODEC_COUNT) - 1)

#define X(NAME, name, number) extern const sprat_encoding sprat_##name##_encoding;
SPRAT_ENCODINGS(X)
#undef X

/* NULL for a number that no encoding has. */
static inline const sprat_encoding *sprat_encoding_of(int number) {
#define X(NAME, name, number) [number] = &sprat_##name##_encoding,
    static const sprat_encoding *const table[] = {SPRAT_ENCODINGS(X)};
#undef X
    return number < SPRAT_ENCODING_END ? table[number] : NULL;
}

/* Rows that are taken one at a time, and are dense enough to touch every line of a window beyond
 * L1, each draw it from L2 anew. Rows side by side share that. A line costs about a tenth of a
 * gather. */
static inline void sprat_count_rereads(sprat_draft *draft, const sprat_piece *piece, int64_t rows,
                                       int64_t entries) {
    const int64_t lines = rows * (piece->cols / SPRAT_LANES);
    if (piece->cols > 4096 && entries > lines)
        draft->work[SPRAT_PER_GATHER] += (float)lines / 10;
}

/* Counts a loop of `length` turns as a surprise if the last one, *previous, was different. */
static inline void sprat_count_loop(sprat_draft *draft, int32_t *previous, int32_t length) {
    draft->work[SPRAT_PER_SURPRISE] += (float)(length != *previous);
    *previous = length;
}

#endif
