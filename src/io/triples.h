/* What every format is read into: entries in the file's order, counted from 0. */
#ifndef SPRAT_IO_TRIPLES_H
#define SPRAT_IO_TRIPLES_H

#include "io/error.h"

#include <stdbool.h>

#define SPRAT_MOST_ENTRIES ((int64_t)1 << 48)
enum { SPRAT_MOST_NOTES = 8 };

/* What an entry off the diagonal implies on its other side. */
typedef enum sprat_mirror {
    SPRAT_MIRROR_NONE,
    SPRAT_MIRROR_SAME,
    SPRAT_MIRROR_NEGATED,
    SPRAT_MIRROR_CONJUGATE
} sprat_mirror;

typedef struct sprat_triples {
    int64_t rows, cols, count, capacity;
    int width; /* doubles in a value */
    sprat_mirror mirror;
    bool undirected;  /* likewise, but the other side may be listed too */
    bool dense;       /* no place is given twice, and zeros are no entries */
    bool listed;      /* they come from a list, to which a base and columns apply */
    bool interrupted; /* a comment stands among them, so some may be a second matrix's */
    int32_t *row, *col;
    double *value;
    int64_t size_line; /* where the shape was stated, or else the first entry's */
    int64_t memory_limit;
    int64_t held_bytes; /* of a binary file's arrays, which count against the limit too */
    const char *notes[SPRAT_MOST_NOTES]; /* what was assumed; told once the file is accepted */
} sprat_triples;

/* Frees the entries and forgets all but the limit, so that another member can be read. */
void sprat_triples_restart(sprat_triples *triples);
void sprat_triples_note(sprat_triples *triples, const char *note);

/* Makes room for `count` entries, if they and their CSR would keep within the limit. */
sprat_status sprat_triples_reserve(sprat_triples *triples, int64_t count, sprat_place at);
sprat_status sprat_triples_afford(const sprat_triples *triples, double bytes, sprat_place at);
void sprat_triples_free(sprat_triples *triples);

/* Refuses a shape that cannot be mirrored, and notes where it was stated. */
sprat_status sprat_triples_check_shape(sprat_triples *triples, sprat_place at);

/* Gives the values, which are in order, their places in the shape. */
void sprat_triples_place_all(sprat_triples *triples, bool by_columns);

/* The first lines with an entry below and above the diagonal, or 0. */
typedef struct sprat_sides {
    int64_t below, above;
} sprat_sides;

static inline void sprat_note_side(sprat_sides *sides, int64_t row, int64_t col, int64_t line) {
    if (!sides->below && row > col)
        sides->below = line;
    if (!sides->above && row < col)
        sides->above = line;
}

static inline bool sprat_has_both_sides(const sprat_triples *triples, sprat_sides sides) {
    return triples->mirror && sides.below && sides.above;
}

/* Builds the CSR that sprat_read_matrix promises. It may take the triples' arrays. */
sprat_status sprat_assemble(sprat_csr *csr, sprat_triples *triples, int threads, sprat_place at);

/* The same for undirected triples: each entry is mirrored, and one listed both ways counts once. */
sprat_status sprat_assemble_undirected(sprat_csr *csr, sprat_triples *triples, int threads,
                                       sprat_place at);

#endif
