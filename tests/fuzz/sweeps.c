/* A drawn matrix as a sweep of any kind and technique, on one thread or on a host's tasks. */
#include "../sweep/system.h"
#include "drawing.h"

#include <stdio.h>

/* Any values may be refused. If they are taken, a solve must only stay within its vector. */
static void try_any_values(const trial *t, model *m, arrays *given) {
    model_set_values(m, m->scalar, (values)random_below(VALUE_KINDS));
    arrays_take_values(given, m);
    const sprat_status status = sprat_sweep_update_values(t->s, given->values.at);
    REQUIRE_ERROR(status, status ? SPRAT_ERROR_INPUT : SPRAT_OK, "row ");
    const fenced x = fence((size_t)m->rows * scalar_bytes(m->scalar), AT_END);
    for (int32_t i = 0; i < m->rows; i++)
        store(x.at, m->scalar, i, random_number(m->scalar));
    REQUIRE_OK(sprat_sweep_solve(t->s, (sprat_op)random_below(3), x.at, x.at));
    fence_free(x);
}

void fuzz_sweep(reader *r, sprat_scalar scalar) {
    const int choices = next(r), pick = next(r), form_bits = next(r);
    const sprat_sweep_kind kind = (sprat_sweep_kind)(choices % 5);
    model m = draw_model(r, random_symmetry(kind), true);
    m.scalar = scalar;
    set_dominant_values(&m, pick & 64 ? BY_DIAGONAL : PLAIN);
    arrays given = arrays_of(&m, draw_csr_form(form_bits, m.symmetry));

    const bool threaded = choices / 5 % 2;
    char force[32];
    snprintf(force, sizeof force, "%s%s", threaded ? "threaded " : "",
             sweep_techniques[pick % TECHNIQUES]);
    uint64_t phases = 0;
    trial t = {&m, random_method(kind), .options = {.threads = threaded ? 3 : 1, .force = force}};
    t.options.tasks = shuffled_tasks(&phases);
    t.options.flags =
        (choices / 10 % 2 ? SPRAT_VALUES_CHANGE : 0) | (choices / 20 % 2 ? SPRAT_STORE_F32 : 0);
    t.odd_vectors = pick & 128;
    REQUIRE_OK(create_from(&t, &given));
    check_everything(&t);

    try_any_values(&t, &m, &given);
    set_dominant_values(&m, PLAIN);
    arrays_take_values(&given, &m);
    REQUIRE_OK(sprat_sweep_update_values(t.s, given.values.at));
    const shape_of_call block = {(int)random_below(m.rows > 500 ? 2 : 10), (int)random_below(3),
                                 (sprat_layout)random_below(2), .in_place = random_below(2)};
    check_solve(&t, (sprat_op)random_below(3), block);
    sprat_sweep_free(t.s);
    arrays_free(&given);
    model_free(&m);
}
