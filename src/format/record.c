/* The check of one record that came from outside. */
#include "encoding/walk.h"
#include "format/format.h"

enum {
    KNOWN_FLAGS = SPRAT_OPENS | SPRAT_FRAGMENT | SPRAT_MIRRORED | SPRAT_PADDED | SPRAT_HAS_FILL |
                  SPRAT_GATHERED
};

/* A refill writes a whole scalar or a float into every slot. */
static bool takes_values(const sprat_strip *s) {
    return s->encoding == SPRAT_BINS || s->codec == SPRAT_PLAIN || s->codec == SPRAT_FLOAT;
}

static bool frame_holds(const sprat_frame *record) {
    if (record->payload % 16 || sprat_record_bytes(record->payload) != record->bytes)
        return false;
    const char *end = (const char *)record + record->bytes;
    for (const char *rest = (const char *)(record + 1) + record->payload; rest < end; rest++)
        if (*rest)
            return false;
    return true;
}

const char *sprat_record_fault(const sprat_saved_header *h, const sprat_frame *record,
                               uint64_t at) {
    const sprat_strip *s = (const sprat_strip *)(record + 1);
    const bool refillable = h->flags & SPRAT_SAVED_REFILLABLE;
    if (!frame_holds(record) || record->checksum != sprat_checksum(s, record->payload, at))
        return "damaged: a strip does not match its checksum";
    if (!sprat_strip_valid(s, record->payload, h->scalar) || s->flags & ~KNOWN_FLAGS ||
        sprat_payload_bytes(s, refillable) != record->payload || (refillable && !takes_values(s)))
        return "a strip is invalid";
    return NULL;
}
