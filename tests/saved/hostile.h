/* Saved plans that were altered by someone who then mended their checksums. */
#ifndef HOSTILE_H
#define HOSTILE_H

#include "image.h"
#include "support/arrays.h"

/* Offsets from docs/format.md: in the header, and of the first record's strip. */
enum {
    AT_VERSION = 8,
    AT_SYMMETRY = 13,
    AT_ROWS = 16,
    AT_COLS = 20,
    AT_BYTES = 24,
    AT_ENTRIES = 32,
    AT_STRIPS = 40,
    AT_PANELS = 48,
    AT_DIRECTORY = 56,
    AT_STORE = 64,
    AT_TAIL_CHECKSUM = 96,
    AT_CHECKSUM = 104,
    HEADER_BYTES = 112,
    FRAME_BYTES = 16,
    AT_FIRST_STRIP = HEADER_BYTES + FRAME_BYTES
};

/* And in a strip. */
enum {
    STRIP_FLAGS = 7,
    STRIP_R = 10,
    STRIP_FIRST_ROW = 16,
    STRIP_ROWS = 20,
    STRIP_FIRST_COL = 24,
    STRIP_COLS = 28,
    STRIP_ENTRIES = 32,
    STRIP_SLOTS = 36,
    STRIP_INDEX_AT = 44,
    STRIP_ORDER_AT = 48,
    STRIP_TABLE_AT = 52,
    STRIP_VALUES_AT = 56,
    STRIP_SHAPE = 64
};

/* Frees the model. */
image plan_of(model m, form f, sprat_options options);

/* Little-endian numbers of `width` bytes. Outside the image they are 0, and are not written. */
uint64_t peek(image saved, uint64_t at, size_t width);
void poke(image saved, uint64_t at, size_t width, uint64_t value);

/* Sets every checksum, with the xxHash library. */
void reseal(image saved);

/* A copy with one number changed, resealed. */
image forged(image saved, uint64_t at, size_t width, uint64_t value);

/* Where in the file a section of the first strip starts, given the field of its offset. */
uint64_t section(image saved, int field);

void require_refusal(image saved, const char *words);

/* Loads the bytes and, if they are accepted, makes every kind of call. Streams them too. Any call
 * may be refused, but none may stray from its arrays or leave a result unwritten.
 * Returns whether they loaded. */
bool exercise(image saved);

/* The first byte picks a valid plan, and each next five alter it. Then as `exercise`. */
bool alter_and_exercise(const uint8_t *script, size_t bytes);

#endif
