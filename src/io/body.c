/* While the caller's thread reads and cuts one buffer, all others parse the pieces of the one
 * before. A piece has a slot in the triples for each of its lines; blank lines leave gaps, which
 * close when the pieces are joined in order. */
#include "io/body.h"

#include "io/quick.h"
#include "io/spelling.h"
#include "io/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { PIECES = 64, PIECE_BYTES = SPRAT_TEXT_BYTES / PIECES };

/* A comment among the entries: its line, or 0, and how many entries precede it. */
typedef struct restart {
    int64_t line, entries;
} restart;

typedef struct piece {
    sprat_span lines;
    sprat_place before; /* the line before its first */
    int64_t slot, count;
    sprat_sides sides;
    sprat_marks marks;
    restart comment, restart; /* the first of any kind, and the first that is a heading */
    sprat_status status;
} piece;

typedef struct batch {
    piece pieces[PIECES];
    int count;
    int64_t lines;
} batch;

typedef struct body {
    sprat_line_form form;
    int indices, values;
    bool in_order; /* the fields are the indices and then the values, and nothing else */
    sprat_triples *triples;
    sprat_sides sides;
    sprat_marks marks;
    restart comment, restart;
} body;

void sprat_form_in_order(sprat_line_form *form, int indices, int values) {
    form->fields = indices + values;
    for (int i = 0; i < 2; i++) {
        form->field_of[SPRAT_ROW + i] = i < indices ? i : -1;
        form->field_of[SPRAT_REAL + i] = i < values ? indices + i : -1;
    }
}

static sprat_status refuse_field_count(const body *b, const sprat_fields *fields, sprat_place at) {
    static const char *const indices[] = {"", "index", "row column"};
    static const char *const values[] = {"", "value", "real imaginary"};
    if (b->form.separator && b->form.entries < 0 && b->indices == 2 &&
        fields->count == b->form.field_of[SPRAT_REAL])
        return SPRAT_REFUSE(
            at,
            "expected %d fields, but found %d fields: the value is empty or missing; fill it in, "
            "or pick only the row and the column with --columns",
            b->form.fields, fields->count);
    if (!b->in_order)
        return SPRAT_REFUSE(at, "expected %d fields, and this line has %d", b->form.fields,
                            fields->count);
    const bool comma = b->form.separator == ',' && fields->count > b->form.fields;
    const bool lost = b->form.entries < 0 && !b->values && fields->count == 3;
    const char *hint = lost    ? "; has the first entry lost its value?"
                       : comma ? "; is there a decimal comma?"
                               : "";
    return SPRAT_REFUSE(at, "expected '%s%s%s', found %d field%s%s", indices[b->indices],
                        b->indices && b->values ? " " : "", values[b->values], fields->count,
                        fields->count == 1 ? "" : "s", hint);
}

static sprat_status parse_field(const sprat_line_form *form, int role, sprat_span field,
                                sprat_place at, sprat_entry *e) {
    if (role < SPRAT_REAL) {
        const sprat_status status =
            sprat_field_integer(field, at, role ? "column" : "row", form->base,
                                form->extent[role] - 1 + form->base, &e->index[role]);
        e->index[role] -= form->base;
        return status;
    }
    if (form->field_of[SPRAT_REAL] != form->field_of[SPRAT_IMAGINARY])
        return sprat_field_real(field, at, &e->value[role - SPRAT_REAL]);
    return role == SPRAT_REAL ? sprat_field_complex(field, at, e->value) : SPRAT_OK;
}

static sprat_status parse_fields(const body *b, const sprat_fields *fields, sprat_place at,
                                 sprat_marks *marks, sprat_entry *e) {
    const sprat_line_form *form = &b->form;
    /* Between separators, cells at the end may be empty as long as none of them is needed. */
    bool fits = form->loose || fields->count == form->fields ||
                (form->separator && fields->count < form->fields);
    for (int role = 0; role < SPRAT_ROLES; role++) {
        const int place = form->field_of[role];
        fits &= place < fields->count;
        if (place < 0 || place >= fields->count)
            continue;
        sprat_span field = fields->field[place];
        char copy[SPRAT_RESPELT_CHARS];
        if (form->separator == ';')
            field = sprat_respell_comma(field, at.line, marks, copy);
        if (parse_field(form, role, field, at, e))
            return SPRAT_ERROR_INPUT;
    }
    return fits ? SPRAT_OK : refuse_field_count(b, fields, at);
}

SPRAT_QUICK sprat_status parse_lines(const body *b, int indices, int values, piece *p,
                                     int64_t room) {
    const sprat_line_form form = b->form;
    const sprat_triples t = *b->triples;
    const char *next = p->lines.begin, *end = p->lines.end;
    sprat_sides sides = {0};
    sprat_entry e = {.value = {1, 0}};
    int64_t k = p->slot;
    for (sprat_place at = {p->before.file, p->before.line + 1}; next < end; at.line++) {
        const char *line = next;
        next = b->in_order ? sprat_quick_line(&form, indices, values, (sprat_span){line, end}, &e)
                           : NULL;
        if (__builtin_expect(!next, 0)) {
            sprat_span rest = {line, end};
            sprat_fields fields;
            const sprat_span whole = sprat_cut_line(&rest);
            sprat_split(&fields, whole, form.separator);
            next = rest.begin;
            if (!fields.count) {
                if (!form.is_heading || !(sprat_holds(whole, '#') || sprat_holds(whole, '%')))
                    continue;
                if (!p->comment.line)
                    p->comment = (restart){at.line, k - p->slot};
                if (!p->restart.line && form.is_heading(whole, form.fields))
                    p->restart = (restart){at.line, k - p->slot};
                continue;
            }
            if (parse_fields(b, &fields, at, &p->marks, &e))
                return SPRAT_ERROR_INPUT;
        } else if (form.separator == ';' && !p->marks.point &&
                   sprat_holds((sprat_span){line, next}, '.')) {
            p->marks.point = at.line;
        }
        if (k - p->slot == room)
            return SPRAT_REFUSE(at, "more entries than the %" PRId64 " expected", form.entries);
        if (t.mirror)
            sprat_note_side(&sides, e.index[0], e.index[1], at.line);
        t.row[k] = (int32_t)e.index[0];
        t.col[k] = (int32_t)e.index[1];
        if (values == 2)
            memcpy(&t.value[2 * k], e.value, sizeof e.value);
        else
            t.value[k] = e.value[0];
        k++;
    }
    p->count = k - p->slot;
    p->sides = sides;
    return SPRAT_OK;
}

/* Parses into the piece's slots, of which it may use `room`. The usual line gets its own code. */
static sprat_status parse_piece(const body *b, piece *p, int64_t room) {
    if (b->indices == 2 && b->values == 1)
        return parse_lines(b, 2, 1, p, room);
    return parse_lines(b, b->indices, b->values, p, room);
}

static void cut_batch(batch *next, sprat_text *text) {
    sprat_span rest = sprat_text_block(text);
    next->lines = 0;
    for (next->count = 0; rest.begin < rest.end; next->count++) {
        const char *begin = rest.begin;
        rest.begin = sprat_length(rest) > PIECE_BYTES ? begin + PIECE_BYTES : rest.end - 1;
        sprat_cut_line(&rest);
        const sprat_span lines = {begin, rest.begin};
        next->pieces[next->count] =
            (piece){.lines = lines, .before = text->at, .slot = next->lines};
        const int64_t count = sprat_count_lines(lines);
        next->lines += count;
        text->at.line += count;
    }
}

static sprat_status check_sides(const sprat_triples *triples, sprat_sides sides, const char *file) {
    if (!sprat_has_both_sides(triples, sides))
        return SPRAT_OK;
    const sprat_place at = {file, sides.below > sides.above ? sides.below : sides.above};
    return SPRAT_REFUSE(at,
                        "a file with symmetry holds one triangle, but this has both triangles "
                        "(lower on line %" PRId64 ", upper on line %" PRId64
                        "); keep one, or declare it general",
                        sides.below, sides.above);
}

static sprat_status join_piece(body *b, piece *p) {
    sprat_triples *t = b->triples;
    const int64_t room = b->form.entries < 0 ? INT64_MAX : b->form.entries - t->count;
    if (p->status || p->count > room)
        return parse_piece(b, p, room); /* again, for the message on this thread */
    if (p->slot != t->count) {
        const size_t count = (size_t)p->count;
        memmove(t->row + t->count, t->row + p->slot, count * sizeof *t->row);
        memmove(t->col + t->count, t->col + p->slot, count * sizeof *t->col);
        memmove(t->value + t->count * t->width, t->value + p->slot * t->width,
                count * (size_t)t->width * sizeof *t->value);
    }
    if (!b->restart.line)
        b->restart = (restart){p->restart.line, t->count + p->restart.entries};
    if (!b->comment.line)
        b->comment = (restart){p->comment.line, t->count + p->comment.entries};
    t->count += p->count;
    t->interrupted = b->comment.line && t->count > b->comment.entries;
    if (b->restart.line && t->count > b->restart.entries)
        return SPRAT_REFUSE(((sprat_place){p->before.file, b->restart.line}),
                            "this comment seems to begin a second matrix; split the file, or give "
                            "--columns to read it all as one");
    sprat_join_marks(&b->marks, p->marks);
    b->sides.below = b->sides.below ? b->sides.below : p->sides.below;
    b->sides.above = b->sides.above ? b->sides.above : p->sides.above;
    return check_sides(t, b->sides, p->before.file);
}

static sprat_status parse_batch(body *b, batch *now, batch *next, sprat_text *text) {
    sprat_status status =
        sprat_triples_reserve(b->triples, b->triples->count + now->lines, text->at);
    if (status)
        return status;
#pragma omp parallel num_threads(sprat_io_threads(text->source->options.threads, now->count))
    {
#pragma omp master
        cut_batch(next, text);
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < now->count; i++) {
            now->pieces[i].slot += b->triples->count;
            now->pieces[i].status = parse_piece(b, &now->pieces[i], INT64_MAX);
        }
    }
    for (int i = 0; i < now->count && !status; i++)
        status = join_piece(b, &now->pieces[i]);
    return status;
}

static body describe(const sprat_line_form *form, sprat_triples *triples) {
    body b = {.form = *form, .triples = triples};
    for (int i = 0; i < 2; i++) {
        b.indices += form->field_of[SPRAT_ROW + i] >= 0;
        b.values += form->field_of[SPRAT_REAL + i] >= 0;
    }
    sprat_line_form plain;
    sprat_form_in_order(&plain, b.indices, b.values);
    b.in_order = plain.fields == form->fields &&
                 !memcmp(plain.field_of, form->field_of, sizeof plain.field_of);
    triples->width = b.values == 2 ? 2 : 1;
    return b;
}

sprat_status sprat_read_body(sprat_text *text, const sprat_line_form *form,
                             sprat_triples *triples) {
    body b = describe(form, triples);
    /* A count is believed only if the file is long enough for it. */
    const bool credible =
        form->entries > 0 && form->entries <= sprat_plain_bytes(text->layer) / 2 / form->fields;
    sprat_status status = sprat_triples_reserve(triples, credible ? form->entries : 0, text->at);
    if (status)
        return status;
    batch batches[2];
    cut_batch(&batches[0], text);
    for (int i = 0; batches[i].count && !status; i = !i)
        status = parse_batch(&b, &batches[i], &batches[!i], text);
    if (status || text->status)
        return status ? status : text->status;
    if (triples->count >= form->entries)
        return sprat_check_marks(b.marks, text->at.file);
    char missing[80];
    snprintf(missing, sizeof missing, "%" PRId64 " of the %" PRId64 " entries expected",
             form->entries - triples->count, form->entries);
    return sprat_text_lacks(text, missing);
}
