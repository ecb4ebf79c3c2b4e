/* Matrices as bare lists: edge lists, CSV, MATLAB's dumps. */
#include "io/columns.h"
#include "io/formats.h"
#include "io/sizes.h"

#include <inttypes.h>
#include <math.h>

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

/* The shape that the comments state, or 0 x 0. That of the table itself is not the matrix's. */
static void find_stated_shape(const sprat_heading *h, int64_t entries, int64_t shape[2]) {
    const sprat_stated *s = &h->stated;
    const bool of_table = !s->konect && s->rows == entries && s->cols == h->first.count;
    shape[0] = shape[1] = s->nodes;
    if (s->rows && s->cols && !of_table) {
        shape[0] = s->rows;
        shape[1] = s->cols;
    } else if (!s->nodes && s->bare[2] == entries) {
        shape[0] = s->bare[0];
        shape[1] = s->bare[1];
    }
}

/* Without a base from the caller, the indices are still the file's own. They count from 1 if none
 * is 0, which is sure only in KONECT's files, or if one reaches a known shape's edge. SNAP's are
 * labels that may start anywhere, from 0. */
static sprat_status settle_base(sprat_triples *t, const sprat_heading *h, const int64_t shape[2],
                                sprat_reach *r) {
    const bool sure =
        h->stated.konect || (shape[0] && (r->most[0] == shape[0] || r->most[1] == shape[1]));
    if (r->least == 0)
        return SPRAT_OK;
    if (!sure && r->least > 1 && h->stated.nodes) {
        sprat_triples_note(t, "no index is 0 or 1, so they are taken to count from 0, as SNAP's "
                              "do; --base settles it");
        return SPRAT_OK;
    }
    if (!sure && r->least > 1)
        return SPRAT_REFUSE(h->at,
                            "no index is 0 or 1, so the base is unclear; say --base 0 or --base 1");
    if (!sure)
        sprat_triples_note(t,
                           "no index is 0, so they are taken to count from 1; --base settles it");
    for (int64_t k = 0; k < t->count; k++) {
        t->row[k]--;
        t->col[k]--;
    }
    r->most[0]--;
    r->most[1]--;
    return SPRAT_OK;
}

static sprat_status settle_shape(sprat_triples *t, const sprat_heading *h,
                                 const sprat_read_options *options, bool open_base) {
    const sprat_stated *s = &h->stated;
    sprat_reach r = sprat_reach_of(t, 0);
    int64_t shape[2] = {options->rows, options->cols};
    if (!options->rows)
        find_stated_shape(h, t->count, shape);
    if (open_base && t->count && settle_base(t, h, shape, &r))
        return SPRAT_ERROR_INPUT;
    t->rows = larger(shape[0], r.most[0] + 1);
    t->cols = larger(shape[1], r.most[1] + 1);
    const bool past = t->rows > shape[0] || t->cols > shape[1];
    if ((past && options->rows) || t->rows > INT32_MAX || t->cols > INT32_MAX)
        return SPRAT_REFUSE(
            h->at, "counted from 0, the indices need %" PRId64 " x %" PRId64 ", which is past %s",
            t->rows, t->cols, options->rows ? "the shape given" : "the limit");
    if (options->rows)
        return SPRAT_OK;
    if (past && shape[0] && !s->nodes)
        sprat_triples_note(t,
                           "the indices go past the shape in the comments, so they set the shape");
    if (!shape[0] && !s->bare[2] && s->bare[0] >= t->rows && s->bare[1] >= t->cols &&
        s->bare[0] + s->bare[1] > t->rows + t->cols)
        sprat_triples_note(
            t, "a comment has two numbers; if they are the shape, give it with --shape");
    if (s->square || s->nodes || t->undirected)
        t->rows = t->cols = larger(t->rows, t->cols);
    return SPRAT_OK;
}

/* What could be meant otherwise, but too seldom is for a refusal. */
static void note_doubts(const sprat_text *text, const sprat_heading *h, sprat_triples *t) {
    const sprat_names *names = &h->names;
    if (h->unfilled && !sprat_names_indices(names))
        sprat_triples_note(t, "a column of the header is empty here, so the filled ones are taken "
                              "for 'row column [value]'; --columns settles it");
    if (h->gapped && !names->line)
        sprat_triples_note(t, "a column may be empty here, and the filled ones are taken for 'row "
                              "column [value]'; --columns settles it");
    if (h->first.count != 3 || h->stated.nodes)
        return;
    const bool bare = !names->count && h->separator;
    const bool unexplained = names->count == 3 && names->unknown == 7 && !names->passed;
    if (bare && sprat_numbers_columns(&h->first, 0))
        sprat_triples_note(
            t, "this is taken for an entry; if it numbers the columns, as pandas does, remove it");
    else if ((bare || unexplained) && sprat_counts_lines(text, h) >= 0)
        sprat_triples_note(t, "the first column counts the lines and is taken for the row; if it "
                              "is a table's index, say --columns 2,3");
}

/* A time may be a weight, and an id a row, so such names do not rule a column out. */
static void note_doubtful_names(const sprat_heading *h, const sprat_line_form *form,
                                sprat_triples *t) {
    const sprat_names *names = h->names.count == h->first.count ? &h->names : &h->hint;
    const int value = form->field_of[SPRAT_REAL];
    if (names->count != h->first.count || value < 0 || names->field_of[SPRAT_REAL] >= 0)
        return;
    if (names->doubtful >> value & 1)
        sprat_triples_note(t, "a column named like a time or an id is taken for the value; if it "
                              "is none, pick only the row and the column, as in --columns 1,2");
    if (names->doubtful & 1 && form->field_of[SPRAT_ROW] == 0)
        sprat_triples_note(t, "a column named like an index or a time is taken for the row; if the "
                              "next two are the row and the column, say --columns 2,3");
}

/* A dense table of three columns reads as entries if its numbers are whole. It is suspected if it
 * is square, or if its third column holds a zero, which a list has no need of. */
static bool could_be_dense(const sprat_heading *h, const sprat_triples *t) {
    int kept[SPRAT_MOST_FIELDS];
    if (sprat_kept_columns(h, kept) != 3 || sprat_names_indices(&h->names) || t->width != 1 ||
        h->names.field_of[SPRAT_REAL] >= 0 || h->stated.rows)
        return false;
    bool suspected = t->count == 3;
    for (int64_t k = 0; k < t->count; k++) {
        if (t->value[k] < 0 || t->value[k] != floor(t->value[k]))
            return false;
        suspected |= t->value[k] == 0;
    }
    return suspected;
}

static sprat_status find_form(sprat_text *text, sprat_heading *h, sprat_triples *t,
                              sprat_line_form *form) {
    const sprat_read_options *options = &text->source->options;
    const bool guessing = !options->columns && !h->stated.konect;
    sprat_status status = guessing ? sprat_check_first_line(text, h, t) : SPRAT_OK;
    if (status || !h->first.count)
        return status ? status : sprat_text_lacks(text, "any entries");
    sprat_find_unnamed_index(text, h, t);
    if (guessing)
        note_doubts(text, h, t);
    status = options->columns ? sprat_pick_columns(h, options->columns, SPRAT_ROW, form)
                              : sprat_find_matrix_columns(h, options->pairs, form);
    if (!status && guessing)
        note_doubtful_names(h, form, t);
    if (!status)
        sprat_finish_form(h, form);
    return status;
}

sprat_status sprat_read_list(sprat_text *text, sprat_triples *t) {
    const sprat_read_options *options = &text->source->options;
    sprat_heading h;
    t->listed = true;
    sprat_status status = sprat_read_heading(text, &h);
    if (status || !h.first.count)
        return status ? status : sprat_text_lacks(text, "any entries");
    const bool open_base = options->base == SPRAT_BASE_AUTO;
    sprat_line_form form = {.base = options->base == SPRAT_BASE_1,
                            .extent = {(options->rows ? options->rows : INT32_MAX) + open_base,
                                       (options->cols ? options->cols : INT32_MAX) + open_base},
                            .entries = -1,
                            .is_heading = options->columns ? NULL : sprat_is_heading};
    status = find_form(text, &h, t, &form);
    if (!status)
        status = sprat_read_body(text, &form, t);
    const bool guessing = !options->columns && !h.stated.konect && !h.stated.nodes;
    if (!status && guessing)
        status = sprat_check_first_entry(t, &form, options, &h);
    if (status)
        return status;
    if (t->interrupted)
        sprat_triples_note(t, "a comment among the entries may begin a second matrix, but all are "
                              "read as one; split the file, or confirm one matrix with --columns");
    if (guessing && open_base && !options->rows && could_be_dense(&h, t))
        sprat_triples_note(t, "each line is taken for 'row column value'; if this is a dense "
                              "table, save it as Matrix Market or .npy; --columns settles it");
    t->size_line = h.at.line;
    t->undirected = options->mirror ? options->mirror > 0 : h.stated.undirected;
    if (h.stated.hints_at_symmetry && !h.stated.undirected && !h.stated.nodes && !options->mirror)
        sprat_triples_note(
            t, "a comment speaks of symmetry; if each edge is listed once, say --mirror");
    return settle_shape(t, &h, options, open_base);
}
