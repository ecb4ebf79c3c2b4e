/* The checksum, and the check of a header. Freestanding. */
#include "format/format.h"

#include <sprat.h>

static const uint64_t prime[] = {0x9e3779b185ebca87U, 0xc2b2ae3d27d4eb4fU, 0x165667b19e3779f9U,
                                 0x85ebca77c2b2ae63U, 0x27d4eb2f165667c5U};

static uint64_t rotate(uint64_t word, int bits) { return word << bits | word >> (64 - bits); }

/* Inlined, it would be a twentieth of the executor on bare metal. */
#if !__STDC_HOSTED__
__attribute__((noinline))
#endif
static uint64_t
absorb(uint64_t lane, uint64_t word) {
    return rotate(lane + word * prime[1], 31) * prime[0];
}

static uint64_t word_at(const char *bytes) {
    uint64_t word = 0;
    __builtin_memcpy(&word, bytes, sizeof word);
    return word;
}

static uint64_t merge(uint64_t sum, uint64_t lane) {
    return (sum ^ absorb(0, lane)) * prime[0] + prime[3];
}

static uint64_t sum_stripes(const char *at, size_t stripes, uint64_t seed) {
    uint64_t a = seed + prime[0] + prime[1], b = seed + prime[1], c = seed, d = seed - prime[0];
    for (; stripes; stripes--, at += 32) {
        a = absorb(a, word_at(at));
        b = absorb(b, word_at(at + 8));
        c = absorb(c, word_at(at + 16));
        d = absorb(d, word_at(at + 24));
    }
    const uint64_t sum = rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18);
    return merge(merge(merge(merge(sum, a), b), c), d);
}

uint64_t sprat_checksum(const void *data, size_t bytes, uint64_t seed) {
    uint64_t sum = (bytes < 32 ? seed + prime[4] : sum_stripes(data, bytes / 32, seed)) + bytes;
    for (size_t at = bytes / 32 * 32; at < bytes; at += 8)
        sum = rotate(sum ^ absorb(0, word_at((const char *)data + at)), 27) * prime[0] + prime[3];
    sum = (sum ^ sum >> 33) * prime[1];
    sum = (sum ^ sum >> 29) * prime[2];
    return sum ^ sum >> 32;
}

static bool fields_make_sense(const sprat_saved_header *h) {
    uint32_t unknown = h->unused | (h->flags & ~(SPRAT_SAVED_REFILLABLE | SPRAT_SAVED_ROUNDED));
    for (size_t n = 0; n < sizeof h->reserved / sizeof *h->reserved; n++)
        unknown |= h->reserved[n];
    return !unknown && h->scalar <= SPRAT_C32 && h->symmetry <= SPRAT_HERMITIAN && h->rows >= 0 &&
           h->cols >= 0 && (!h->symmetry || h->rows == h->cols) && h->store_bytes <= INT64_MAX &&
           (h->scalar == SPRAT_F64 || !(h->flags & SPRAT_SAVED_ROUNDED));
}

static bool store_makes_sense(const sprat_saved_header *h) {
    return !((h->largest_record | h->largest_stage) % 16) && h->tallest_panel <= SPRAT_MOST_ROWS &&
           (h->tallest_panel || !h->rows || !h->store_bytes);
}

/* No count may claim more than the file's bytes can hold, and rows need records. */
static bool sections_fit(const sprat_saved_header *h) {
    return h->bytes <= INT64_MAX && !((h->bytes | h->directory_at) % 16) &&
           (h->rows ? h->directory_at > sizeof *h : h->directory_at == sizeof *h) &&
           h->directory_at <= h->bytes && h->strips <= h->directory_at / sizeof(sprat_strip) &&
           h->panels <= h->strips && h->panels < INT32_MAX &&
           (h->panels + 1) * sizeof(sprat_bookmark) + sizeof(sprat_saved_settings) <=
               h->bytes - h->directory_at;
}

const char *sprat_header_fault(const sprat_saved_header *h) {
    if (h->magic != SPRAT_MAGIC)
        return "not a saved plan: it does not start with Sprat's signature";
    if (h->version > SPRAT_FORMAT_VERSION)
        return "its format version is newer than this library's";
    if (h->checksum != sprat_checksum(h, offsetof(sprat_saved_header, checksum), 0))
        return "damaged: the header does not match its checksum";
    return h->version && fields_make_sense(h) && store_makes_sense(h) && sections_fit(h)
               ? NULL
               : "the header is invalid";
}
