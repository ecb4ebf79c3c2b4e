/* M^T = (P + F^T) inv(P) (P + E^T), made on first need from the packed triangles and the pattern.
 * Callers that come at once each make one, and all but the first drop theirs: none waits. */
#include "base/error.h"
#include "sweep/handle.h"
#include <fenv.h>

static void free_transposed(const sprat_host *host, sprat_transposed *t) {
    for (int side = 0; t && side < SPRAT_SIDES; side++) {
        if (sprat_in_use(&t->sides[side]))
            sprat_triangle_free(&t->sides[side]);
        sprat_mirror_free(host, &t->mirrors[side]);
    }
    sprat_release(host, t);
}

/* Gives the mirror on the other side the values of this side's triangle. */
static sprat_status mirror_side(const sprat_sweep *s, int side, const sprat_sweep_room *room,
                                sprat_transposed *t) {
    sprat_half *mirror = &t->mirrors[!side];
    sprat_half half = sprat_half_of(&s->pattern, side == SPRAT_BELOW ? 1 : -1, &room->cuts);
    half.val = room->factors;
    sprat_triangle_unpack(&s->sides[side], &half, s->reciprocals);
    const sprat_status status =
        mirror->step ? SPRAT_OK : sprat_mirror_make(&s->host, &half, mirror);
    mirror->val = half.val;
    return status;
}

static sprat_status fill_transposed(const sprat_sweep *s, sprat_transposed *t) {
    fenv_t callers;
    feholdexcept(&callers);
    const size_t entries = (size_t)s->pattern.ptr[s->rows];
    sprat_sweep_room room = {.factors =
                                 sprat_allocate(&s->host, entries, sprat_scalar_bytes(s->scalar))};
    sprat_status status =
        room.factors ? sprat_room_cut(s, &s->pattern, &room) : sprat_out_of_memory();
    for (int side = 0; side < SPRAT_SIDES; side++)
        if (!status && sprat_has_side(s, side))
            status = mirror_side(s, side, &room, t);
    if (!status)
        status = sprat_sweep_analyse(s, t->sides, t->mirrors);
    if (!status)
        status = sprat_sweep_pack(s, t->sides, t->mirrors, s->reciprocals);
    sprat_room_free(&s->host, &room);
    fesetenv(&callers);
    return status;
}

sprat_status sprat_sweep_transposed(const sprat_sweep *s, const sprat_triangle **sides) {
    sprat_transposed *t = s->transposed;
    if (!t) {
        sprat_transposed *made = sprat_allocate_zeroed(&s->host, 1, sizeof *made);
        const sprat_status status = made ? fill_transposed(s, made) : sprat_out_of_memory();
        if (!status && atomic_compare_exchange_strong(&((sprat_sweep *)s)->transposed, &t, made))
            t = made;
        else
            free_transposed(&s->host, made);
        if (status)
            return status;
    }
    *sides = t->sides;
    return SPRAT_OK;
}

void sprat_refresh_transposed(sprat_sweep *s) {
    if (s->transposed && fill_transposed(s, s->transposed))
        sprat_drop_transposed(s);
}

void sprat_drop_transposed(sprat_sweep *s) {
    free_transposed(&s->host, s->transposed);
    s->transposed = NULL;
}
