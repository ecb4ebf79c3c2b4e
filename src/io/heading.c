#include "io/heading.h"

#include "io/number.h"
#include "io/spelling.h"

enum { MOST_TITLE_LINES = 16 };

static bool is_separator(char c) { return c == ',' || c == ';' || c == '|'; }

/* What follows the first number decides, so that the comma in "1 2 3,5" separates nothing. Nor does
 * that in "(1,5)", or in "1,5;2" unless the names have commas between them. */
static char separator_of_numbers(sprat_span line, char of_names) {
    line = sprat_trim(line);
    const char *c = line.begin;
    for (bool enclosed = false; c < line.end; c++) {
        enclosed ^= *c == '"' || *c == '(' || *c == ')';
        if (!enclosed && (sprat_is_blank(*c) || is_separator(*c)))
            break;
    }
    line = sprat_trim((sprat_span){c, line.end});
    if (!sprat_length(line) || !is_separator(*line.begin))
        return 0;
    return (char)(*line.begin == ',' && of_names != ',' && sprat_holds(line, ';') ? ';'
                                                                                  : *line.begin);
}

/* A mistyped number must be refused as one, never passed over as a name. */
static bool looks_numeric(sprat_span field) {
    double value[2];
    if (sprat_scan_real(field.begin, field.end, value) == field.end ||
        sprat_scan_complex(field, value))
        return true;
    const char *c = field.begin;
    while (c < field.end && (*c == '+' || *c == '-' || *c == '.' || (unsigned char)*c > '~'))
        c++;
    return c < field.end && (sprat_is_digit(*c) || *c == '#');
}

static int count_numeric(const sprat_fields *fields) {
    int count = 0;
    for (int i = 0; i < fields->count && i < SPRAT_MOST_FIELDS; i++)
        count += looks_numeric(fields->field[i]);
    return count;
}

/* A label may hold blanks, and then only the names tell the separator. */
static char split_line(sprat_fields *fields, sprat_span line, char of_names) {
    const char separator = separator_of_numbers(line, of_names);
    sprat_split(fields, line, separator);
    if (!fields->count || looks_numeric(fields->field[0]) || !of_names ||
        !sprat_holds(line, of_names))
        return separator;
    sprat_split(fields, line, of_names);
    return of_names;
}

/* A line of words and numbers is a title if names follow it, and otherwise an entry. */
static bool names_follow(sprat_span lines, char of_names) {
    for (int i = 0; i < MOST_TITLE_LINES && lines.begin < lines.end; i++) {
        sprat_fields fields;
        split_line(&fields, sprat_cut_line(&lines), of_names);
        if (fields.count && !sprat_length(fields.field[0]) && sprat_numbers_columns(&fields, 1))
            return true;
        if (fields.count && (looks_numeric(fields.field[0]) || !count_numeric(&fields)))
            return !count_numeric(&fields);
    }
    return false;
}

bool sprat_numbers_columns(const sprat_fields *fields, int from) {
    for (int i = from; i < fields->count && i < SPRAT_MOST_FIELDS; i++)
        if (sprat_whole_number(fields->field[i]) != i - from || sprat_holds(fields->field[i], '.'))
            return false;
    return from < fields->count;
}

/* pandas' ",0,1,2", a vector's ",7", "user,item,0", and a bare "0,1,2" where the next line is
 * plainly another kind: longer by an index, or with indices like 1.0. */
static bool is_numbered_header(const sprat_text *text, const sprat_heading *h, sprat_span line) {
    const sprat_fields *fields = &h->first;
    const int kept = fields->count < SPRAT_MOST_FIELDS ? fields->count : SPRAT_MOST_FIELDS;
    const int words = kept - count_numeric(fields);
    const bool vector = text->source->vector;
    if (!sprat_numbers_columns(fields, words))
        return vector && kept == 2 && !sprat_length(fields->field[0]) && !h->names.line;
    if (words)
        return !sprat_length(fields->field[0]) ||
               (!h->names.line && (words > 1 || (vector && h->separator)));
    sprat_fields next;
    sprat_span rest = text->lines;
    if (!sprat_split_next(&next, &rest, h->separator))
        return false;
    return (sprat_is_blank(*line.begin) && next.count == fields->count + 1) ||
           (!vector && sprat_holds(next.field[0], '.'));
}

static bool is_entry(const sprat_text *text, const sprat_heading *h, sprat_span line) {
    if (!count_numeric(&h->first) || is_numbered_header(text, h, line))
        return false;
    return looks_numeric(h->first.field[0]) || !names_follow(text->lines, h->names.separator);
}

/* They may follow a colon, as in "columns: row col value". */
static sprat_names words_in_comment(sprat_span line, int64_t number, const char *picks) {
    sprat_span text = sprat_comment_text(line);
    const char *colon = memchr(text.begin, ':', sprat_length(text));
    text = sprat_trim((sprat_span){colon ? colon + 1 : text.begin, text.end});
    sprat_names n = sprat_read_names(text, number, picks);
    n.commented = true;
    return n;
}

/* A comment's words are names only if they include the row's and the column's, a value's two
 * parts, or u, v and a time. */
static bool are_names(const sprat_names *n) {
    return n->all_words && (sprat_names_indices(n) || n->field_of[SPRAT_IMAGINARY] > 0 ||
                            n->picked[0] >= 0 || (n->edge && n->passed));
}

bool sprat_is_heading(sprat_span comment, int fields) {
    if (!sprat_length(sprat_comment_text(comment)))
        return false;
    sprat_stated stated = {0};
    sprat_read_comment(&stated, comment);
    const sprat_names names = words_in_comment(comment, 1, NULL);
    return stated.konect || stated.nodes || (stated.rows && stated.cols) ||
           (are_names(&names) && names.count == fields && !(names.unknown & 3));
}

static bool is_quoted(sprat_span field, sprat_span line) {
    return field.begin > line.begin && field.begin[-1] == '"';
}

static int count_between(const char *begin, const char *end, char c) {
    int count = 0;
    for (; begin < end; begin++)
        count += *begin == c;
    return count;
}

/* "1,2," may have lost its value, and so may "1\t2\t\t9", whose tabs count as one blank. */
static bool has_gap(const sprat_heading *h, sprat_span line) {
    const sprat_span *field = h->first.field;
    const char separator = (char)(h->separator ? h->separator : '\t');
    if (h->first.count < 2 || count_between(field[0].end, field[1].begin, separator) != 1)
        return false;
    if (h->first.count == 2)
        return count_between(field[1].end, line.end, separator) > 0;
    return count_between(field[1].end, field[2].begin, separator) > 1;
}

/* Names that tell go before a later title or a line of units. Under pandas' index or numbers, empty
 * cells at the line's end count. */
static void settle(sprat_heading *h, sprat_span line, const sprat_names *telling) {
    sprat_span *field = h->first.field;
    h->gapped = has_gap(h, line);
    if (telling->count == h->first.count &&
        (!h->names.line || (sprat_names_indices(telling) && !sprat_names_indices(&h->names))))
        h->names = *telling;
    if ((h->names.passed & 1 || h->names.numbered) && h->names.count <= SPRAT_MOST_FIELDS &&
        !sprat_is_blank(*line.begin) && h->names.separator && sprat_holds(line, h->names.separator))
        while (h->first.count < h->names.count)
            field[h->first.count++] = (sprat_span){line.end, line.end};
    h->tabbed = h->names.separator == '\t' && !h->names.commented && sprat_holds(line, '\t');
    h->indented = h->names.indented && !sprat_is_blank(*line.begin);
    const char *end = sprat_trim(line).end;
    h->unfilled =
        h->names.separator
            ? h->names.count > h->first.count && sprat_holds(line, h->names.separator)
            : h->indented && h->names.count == h->first.count && end < line.end && *end == ' ';
    h->labelled =
        h->first.count > 1 && looks_numeric(field[1]) && !is_quoted(field[1], line) &&
        (is_quoted(field[0], line) ||
         (sprat_length(field[0]) && sprat_is_letter(*field[0].begin) && !looks_numeric(field[0])));
}

sprat_status sprat_read_heading(sprat_text *text, sprat_heading *h) {
    const char *picks = text->source->options.columns;
    *h = (sprat_heading){.names = sprat_no_names()};
    sprat_names telling =
        h->names; /* the last that are a comment's, or have the row and the column */
    int titles = 0;
    for (sprat_span line; sprat_text_line(text, &line);) {
        h->at = text->at;
        h->separator = split_line(&h->first, line, h->names.separator);
        if (!h->first.count) {
            sprat_read_comment(&h->stated, line);
            const sprat_names names = words_in_comment(line, text->at.line, picks);
            telling = are_names(&names) ? names : telling;
            h->hint = names.doubtful ? names : h->hint;
        } else if (is_entry(text, h, line)) {
            settle(h, line, &telling);
            sprat_text_unread(text, line);
            return SPRAT_OK;
        } else if (++titles > MOST_TITLE_LINES) {
            return SPRAT_REFUSE(text->at, "no numbers so far: this is not Matrix Market, "
                                          "Rutherford-Boeing or a list");
        } else {
            h->names = sprat_read_names(line, text->at.line, picks);
            h->names.numbered = sprat_numbers_columns(&h->first, 0);
            telling = sprat_names_indices(&h->names) ? h->names : telling;
        }
    }
    h->first.count = 0;
    return text->status;
}
