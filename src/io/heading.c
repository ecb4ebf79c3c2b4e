#include "io/heading.h"

#include "io/number.h"

#include <string.h>

enum { MOST_TITLE_LINES = 16 };

static bool is_separator(char c) { return c == ',' || c == ';' || c == '|'; }

/* What follows the first number decides, so that the comma in "1 2 3,5" separates nothing. */
static char separator_of_numbers(sprat_span line) {
    line = sprat_trim(line);
    const char *c = line.begin;
    for (bool quoted = false; c < line.end; c++) {
        quoted ^= *c == '"';
        if (!quoted && (sprat_is_blank(*c) || is_separator(*c)))
            break;
    }
    line = sprat_trim((sprat_span){c, line.end});
    return (char)(sprat_length(line) && is_separator(*line.begin) ? *line.begin : 0);
}

/* Names may hold blanks. */
static char separator_of_names(sprat_span line) {
    for (const char *c = ";|,\t"; *c; c++)
        if (memchr(line.begin, *c, sprat_length(line)))
            return *c;
    return 0;
}

/* A mistyped number must be refused as one, never passed over as a name. */
static bool looks_numeric(sprat_span field) {
    double value = 0;
    if (sprat_scan_real(field.begin, field.end, &value) == field.end)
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

static void take_names(sprat_heading *heading, sprat_span line) {
    static const char *const known[SPRAT_ROLES][8] = {
        {"row", "rows", "i", "source", "src", "from"},
        {"col", "cols", "column", "j", "target", "dst", "to"},
        {"value", "values", "val", "weight", "data", "re", "real"},
        {"im", "imag", "imaginary"},
    };
    sprat_fields names;
    const char separator = separator_of_names(line);
    sprat_split(&names, line, separator);
    heading->tabbed = separator == '\t';
    heading->names = names.count;
    for (int role = 0; role < SPRAT_ROLES; role++) {
        heading->field_of[role] = -1;
        for (int i = 0; i < names.count && i < SPRAT_MOST_FIELDS; i++)
            if (heading->field_of[role] < 0 && sprat_find_word(names.field[i], known[role]) >= 0)
                heading->field_of[role] = i;
    }
}

/* A line of words and numbers is a title if names follow it, and otherwise a faulty entry. */
static bool names_follow(sprat_span lines) {
    for (int i = 0; i < MOST_TITLE_LINES && lines.begin < lines.end; i++) {
        sprat_fields fields;
        const sprat_span line = sprat_cut_line(&lines);
        sprat_split(&fields, line, separator_of_numbers(line));
        if (fields.count && (looks_numeric(fields.field[0]) || !count_numeric(&fields)))
            return !count_numeric(&fields);
    }
    return false;
}

sprat_status sprat_read_heading(sprat_text *text, sprat_heading *heading) {
    *heading = (sprat_heading){.field_of = {-1, -1, -1, -1}};
    sprat_fields *fields = &heading->first;
    int titles = 0;
    for (sprat_span line; sprat_text_line(text, &line);) {
        heading->separator = separator_of_numbers(line);
        sprat_split(fields, line, heading->separator);
        if (!fields->count)
            continue;
        if (looks_numeric(fields->field[0]) ||
            (count_numeric(fields) && !names_follow(text->lines))) {
            heading->tabbed &= memchr(line.begin, '\t', sprat_length(line)) != NULL;
            sprat_text_unread(text, line);
            return SPRAT_OK;
        }
        if (++titles > MOST_TITLE_LINES)
            return SPRAT_REFUSE(text->at, "no numbers so far: this is not Matrix Market, "
                                          "Rutherford-Boeing or a list");
        heading->line = text->at.line;
        take_names(heading, line);
    }
    fields->count = 0;
    return text->status;
}
