/* Files that do not describe themselves: edge lists, CSV, MATLAB's dumps, columns of numbers. */
#include "io/formats.h"
#include "io/heading.h"

#include <inttypes.h>
#include <string.h>

static sprat_status form_from_names(const sprat_heading *heading, sprat_place at,
                                    sprat_line_form *form) {
    const int *of = heading->field_of;
    const int after = 1 + (of[SPRAT_ROW] > of[SPRAT_COL] ? of[SPRAT_ROW] : of[SPRAT_COL]);
    at.line = heading->line;
    form->fields = heading->names;
    memcpy(form->field_of, of, sizeof form->field_of);
    if (form->fields > SPRAT_MOST_FIELDS)
        return SPRAT_REFUSE(at, "more than %d columns", SPRAT_MOST_FIELDS);
    /* Other columns may be empty or hold blanks, and then only their tabs keep the count. */
    if (heading->tabbed && form->fields > 2 + (of[SPRAT_REAL] >= 0) + (of[SPRAT_IMAGINARY] >= 0))
        form->separator = '\t';
    if (of[SPRAT_REAL] >= 0)
        return SPRAT_OK;
    if (form->fields > after + 1 || of[SPRAT_IMAGINARY] >= 0)
        return SPRAT_REFUSE(at, "several columns could hold the value; name one of them 'value'");
    form->field_of[SPRAT_REAL] = form->fields > after ? after : -1;
    return SPRAT_OK;
}

static sprat_status form_from_count(const sprat_heading *heading, bool pairs, sprat_place at,
                                    sprat_line_form *form) {
    const int fields = heading->first.count;
    if (fields == 4 && !pairs)
        return SPRAT_REFUSE(at,
                            "4 fields could be a complex value (say --complex), an extra column%s",
                            heading->separator == ',' ? " or a decimal comma" : " or a dense row");
    if (fields < 2 || fields > 4)
        return SPRAT_REFUSE(at,
                            "expected 'row column [value]' or a Matrix Market banner, found "
                            "%d field%s",
                            fields, fields == 1 ? "" : "s");
    sprat_form_in_order(form, 2, fields - 2);
    for (int role = 0; role < SPRAT_ROLES && heading->names == fields; role++)
        if (heading->field_of[role] >= 0 && heading->field_of[role] != form->field_of[role])
            return SPRAT_REFUSE(((sprat_place){at.file, heading->line}),
                                "the columns' order is unclear; name them row, column and value");
    return SPRAT_OK;
}

typedef struct reach {
    int64_t least, most[2];
} reach;

static reach reach_of(const sprat_triples *t, int64_t from) {
    int32_t least = INT32_MAX, row = -1, col = -1;
    for (int64_t k = from; k < t->count; k++) {
        least = t->row[k] < least ? t->row[k] : least;
        least = t->col[k] < least ? t->col[k] : least;
        row = t->row[k] > row ? t->row[k] : row;
        col = t->col[k] > col ? t->col[k] : col;
    }
    return (reach){least, {row, col}};
}

/* Whether the first line could as well be "rows columns entries", or "vertices edges". */
static bool opens_with_sizes(const sprat_triples *t, const sprat_line_form *form) {
    const int64_t others = t->count - 1;
    const bool valued = form->fields > 2;
    if (!others || (valued ? t->value[0] != (double)others : t->col[0] + form->base != others))
        return false;
    const reach rest = reach_of(t, 1);
    return rest.most[0] <= t->row[0] && rest.most[1] <= (valued ? t->col[0] : t->row[0]);
}

static bool opens_with_numbering(const sprat_triples *t, const sprat_line_form *form) {
    return form->separator && form->fields == 3 && !form->base && t->row[0] == 0 &&
           t->col[0] == 1 && t->value[0] == 2;
}

/* Settles what the options left open. Without a base, the indices are still the file's own. */
static sprat_status settle_shape(sprat_triples *t, const sprat_read_options *options,
                                 sprat_place at) {
    const reach r = reach_of(t, 0);
    const bool fills_shape =
        options->rows && (r.most[0] == options->rows || r.most[1] == options->cols);
    const int shift = !options->base && r.least > 0;
    const bool assumed = shift && !fills_shape;
    if (assumed && r.least > 1)
        return SPRAT_REFUSE(at,
                            "no index is 0 or 1, so the base is unclear; say --base 0 or --base 1");
    for (int64_t k = 0; shift && k < t->count; k++)
        t->row[k]--, t->col[k]--;
    const int64_t rows = r.most[0] + 1 - shift, cols = r.most[1] + 1 - shift;
    t->rows = options->rows ? options->rows : rows;
    t->cols = options->cols ? options->cols : cols;
    if (rows > t->rows || cols > t->cols || rows > INT32_MAX || cols > INT32_MAX)
        return SPRAT_REFUSE(
            at, "counted from 0, the indices need %" PRId64 " x %" PRId64 ", which is past %s",
            rows, cols, options->rows ? "the shape given" : "the limit");
    if (assumed)
        t->assumed = "no index is 0, so they are taken to count from 1; --base settles it";
    return SPRAT_OK;
}

sprat_status sprat_read_list(sprat_text *text, sprat_triples *triples) {
    const sprat_read_options *options = text->source->options;
    sprat_heading heading;
    sprat_status status = sprat_read_heading(text, &heading);
    if (status || !heading.first.count)
        return status ? status : sprat_text_lacks(text, "any entries");

    const sprat_place first = {text->at.file, text->at.line + 1};
    const int64_t open_base = options->base == SPRAT_BASE_AUTO;
    sprat_line_form form = {.separator = heading.separator,
                            .base = options->base == SPRAT_BASE_1,
                            .extent = {(options->rows ? options->rows : INT32_MAX) + open_base,
                                       (options->cols ? options->cols : INT32_MAX) + open_base},
                            .entries = -1};
    const bool named = heading.field_of[SPRAT_ROW] >= 0 && heading.field_of[SPRAT_COL] >= 0;
    status = named ? form_from_names(&heading, first, &form)
                   : form_from_count(&heading, options->pairs, first, &form);
    if (!status)
        status = sprat_read_body(text, &form, triples);
    if (status)
        return status;
    if (!heading.line && !options->rows && opens_with_sizes(triples, &form))
        return SPRAT_REFUSE(first,
                            "this line could be the matrix's sizes or an entry; add a Matrix "
                            "Market banner above sizes, or give --shape if it is an entry");
    if (!heading.line && opens_with_numbering(triples, &form))
        triples->assumed =
            "this is taken for an entry; if it numbers the columns, as pandas does, remove it";
    triples->size_line = first.line;
    return settle_shape(triples, options, first);
}

sprat_status sprat_read_column(sprat_text *text, int64_t length, sprat_triples *triples) {
    sprat_heading heading;
    sprat_status status = sprat_read_heading(text, &heading);
    if (status)
        return status;
    const sprat_place first = {text->at.file, text->at.line + 1};
    const sprat_place names = {text->at.file, heading.line};
    const int fields = heading.first.count;
    const bool named_pair =
        heading.field_of[SPRAT_REAL] == 0 && heading.field_of[SPRAT_IMAGINARY] == 1;
    if (fields == 2 && heading.separator == ',' && !named_pair)
        return SPRAT_REFUSE(first, "this could be a decimal comma or two numbers; write 1.5, or a "
                                   "complex value as 're im'");
    if (fields > (text->source->options->pairs || named_pair ? 2 : 1))
        return SPRAT_REFUSE(first, "expected one number per line, found %d fields%s", fields,
                            fields == 2 ? "; say --complex if they are 're im'" : "");
    if (!fields && heading.line)
        return SPRAT_REFUSE(names, "this is not a number, and none follows");
    sprat_line_form form = {.separator = heading.separator, .entries = length < 0 ? -1 : length};
    sprat_form_in_order(&form, 0, fields == 2 ? 2 : 1);
    status = sprat_read_body(text, &form, triples);
    if (status && heading.line && text->ended && triples->count == length - 1)
        return SPRAT_REFUSE(names,
                            "this is not a number, and as a header it leaves the vector one short");
    if (!status && triples->count > INT32_MAX)
        return SPRAT_REFUSE(text->at, "more than %d numbers", INT32_MAX);
    for (int64_t k = 0; !status && k < triples->count; k++)
        triples->row[k] = (int32_t)k;
    triples->rows = triples->count;
    triples->cols = 1;
    triples->dense = true;
    return status;
}
