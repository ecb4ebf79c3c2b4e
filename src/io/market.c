/* Matrix Market:
 *
 *     %%MatrixMarket matrix|vector coordinate|array real|integer|complex|pattern SYMMETRY
 *     % comments
 *     ROWS [COLUMNS] [ENTRIES]
 *     one entry a line; an array runs down its columns, from the diagonal if it has symmetry */
#include "io/body.h"
#include "io/fields.h"
#include "io/formats.h"

#include <string.h>

typedef struct banner {
    bool vector, array;
    int values;
} banner;

enum { TAG, OBJECT, FORMAT, FIELD, SYMMETRY, WORDS };

/* The banner's words. "unsigned-integer" is SciPy's. */
static const struct {
    const char *expected, *words[7];
} grammar[WORDS] = {
    {"%%MatrixMarket", {"matrixmarket"}},
    {"matrix or vector", {"matrix", "vector"}},
    {"coordinate or array", {"coordinate", "array"}},
    {"real, integer, complex or pattern",
     {"pattern", "complex", "real", "integer", "double", "unsigned-integer"}},
    {"general, symmetric, skew-symmetric or hermitian",
     {"general", "symmetric", "skew-symmetric", "hermitian"}},
};

static sprat_span after_percents(sprat_span line) {
    while (line.begin < line.end && (*line.begin == '%' || sprat_is_blank(*line.begin)))
        line.begin++;
    return line;
}

static bool opens_with_kind(sprat_span words) {
    for (int i = OBJECT; i <= FIELD; i++)
        if (sprat_find_word(sprat_cut_word(&words), grammar[i].words) < 0)
            return false;
    return true;
}

/* One with a misspelt tag counts, or its file would pass for a list with a comment on top. */
static bool is_banner(sprat_span line) {
    sprat_span rest = after_percents(line);
    const size_t tag = strlen(grammar[TAG].words[0]);
    if (sprat_length(rest) >= tag &&
        !sprat_find_word((sprat_span){rest.begin, rest.begin + tag}, grammar[TAG].words))
        return true;
    for (; sprat_length(rest); sprat_cut_word(&rest))
        if (opens_with_kind(rest))
            return true;
    return false;
}

bool sprat_is_market(sprat_span start) {
    sprat_fields fields = {0};
    while (start.begin < start.end && !fields.count) {
        const sprat_span line = sprat_cut_line(&start);
        if (is_banner(line))
            return true;
        sprat_split(&fields, line, 0);
    }
    return false;
}

static sprat_status read_banner(sprat_text *text, banner *b, sprat_triples *triples) {
    sprat_span line;
    do {
        if (!sprat_text_line(text, &line))
            return sprat_text_lacks(text, "a banner");
    } while (!is_banner(line));
    line = after_percents(line);
    int found[WORDS];
    for (int i = 0; i < WORDS; i++) {
        const sprat_span word = sprat_cut_word(&line);
        found[i] = sprat_find_word(word, grammar[i].words);
        if (found[i] < 0 && !sprat_length(word))
            return SPRAT_REFUSE(text->at, "the banner ends before %s", grammar[i].expected);
        if (found[i] < 0 && sprat_odd_byte(word) >= 0)
            return SPRAT_REFUSE(text->at, "the banner has the byte 0x%02x in place of %s: '%.*s'",
                                sprat_odd_byte(word), grammar[i].expected, SPRAT_SHOW(word));
        if (found[i] < 0)
            return SPRAT_REFUSE(text->at, "the banner has '%.*s' in place of %s", SPRAT_SHOW(word),
                                grammar[i].expected);
    }
    *b = (banner){found[OBJECT], found[FORMAT], found[FIELD] < 2 ? 2 * found[FIELD] : 1};
    triples->mirror = (sprat_mirror)found[SYMMETRY];
    if (!b->values && (b->array || triples->mirror > SPRAT_MIRROR_SAME))
        return SPRAT_REFUSE(text->at, "a pattern cannot be an array, skew-symmetric or hermitian");
    return SPRAT_OK;
}

static sprat_status read_sizes(sprat_text *text, banner b, sprat_triples *t, int64_t *entries) {
    sprat_fields fields = {0};
    for (sprat_span line; !fields.count; sprat_split(&fields, line, 0))
        if (!sprat_text_line(text, &line))
            return sprat_text_lacks(text, "a size line");
    const sprat_place at = text->at;
    if (fields.count != 3 - b.vector - b.array)
        return SPRAT_REFUSE(at, "expected the size line '%s%s', found %d field%s",
                            b.vector ? "length" : "rows columns", b.array ? "" : " entries",
                            fields.count, fields.count == 1 ? "" : "s");
    const sprat_span *field = fields.field;
    t->cols = 1;
    if (sprat_field_integer(*field++, at, "the row count", 0, INT32_MAX, &t->rows) ||
        (!b.vector &&
         sprat_field_integer(*field++, at, "the column count", 0, INT32_MAX, &t->cols)))
        return SPRAT_ERROR_INPUT;
    const int64_t n = t->rows, diagonal = t->mirror == SPRAT_MIRROR_NEGATED ? 0 : n;
    *entries = t->mirror ? n * (n - 1) / 2 + diagonal : n * t->cols;
    if (!b.array &&
        sprat_field_integer(*field, at, "the entry count", 0, SPRAT_MOST_ENTRIES, entries))
        return SPRAT_ERROR_INPUT;
    return sprat_triples_check_shape(t, at);
}

static void place_array(sprat_triples *t) {
    const int skip = t->mirror == SPRAT_MIRROR_NEGATED;
    for (int64_t k = 0, j = 0; k < t->count; j++)
        for (int64_t i = t->mirror ? j + skip : 0; i < t->rows; i++, k++) {
            t->row[k] = (int32_t)i;
            t->col[k] = (int32_t)j;
        }
    t->dense = true;
}

sprat_status sprat_read_market(sprat_text *text, sprat_triples *triples) {
    banner b = {0};
    sprat_line_form form = {.base = 1};
    sprat_status status = read_banner(text, &b, triples);
    if (!status)
        status = read_sizes(text, b, triples, &form.entries);
    if (status)
        return status;
    form.extent[0] = triples->rows;
    form.extent[1] = triples->cols;
    sprat_form_in_order(&form, b.array ? 0 : 2 - b.vector, b.values);
    status = sprat_read_body(text, &form, triples);
    if (!status && b.array)
        place_array(triples);
    return status;
}
