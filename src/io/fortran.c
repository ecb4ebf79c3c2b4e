#include "io/fortran.h"

#include "io/fields.h"
#include "io/number.h"

#include <string.h>

enum { MOST_WIDTH = 80 };

static int cut_count(const char **c, int absent) {
    int count = 0;
    const char *first = *c;
    for (; sprat_is_digit(**c) && count < 10000; ++*c)
        count = 10 * count + (**c - '0');
    return *c == first ? absent : count;
}

/* [kP[,]] [n] [(] I|E|ES|EN|D|F|G w [.d [Ee]] [)], in lower case and without blanks */
static bool parse_format(const char *c, sprat_fortran_format *format) {
    *format = (sprat_fortran_format){0};
    if (strchr(c, 'p')) {
        const int sign = *c == '-' ? -1 : 1;
        c += *c == '-' || *c == '+';
        format->scale = sign * cut_count(&c, 0);
        if (*c != 'p')
            return false;
        c += c[1] == ',' ? 2 : 1;
    }
    format->per_line = cut_count(&c, 1);
    c += *c == '(';
    const char letter = *c;
    if (!letter || !strchr("iedfg", letter))
        return false;
    c += letter == 'e' && (c[1] == 's' || c[1] == 'n') ? 2 : 1;
    format->width = cut_count(&c, 0);
    c += *c == '.';
    format->decimals = cut_count(&c, 0);
    c += *c == 'e';
    cut_count(&c, 0);
    if (letter == 'i')
        format->decimals = format->scale = 0;
    return !c[*c == ')'] && format->per_line && format->per_line <= SPRAT_FORTRAN_MOST &&
           format->width && format->width <= MOST_WIDTH;
}

sprat_status sprat_fortran_cut_format(sprat_span *line, sprat_place at,
                                      sprat_fortran_format *format) {
    *line = sprat_trim(*line);
    if (!sprat_length(*line) || *line->begin != '(')
        return SPRAT_REFUSE(at, "a Fortran format, such as (16I5), is missing");
    char inside[32] = {0};
    size_t length = 0;
    const char *c = line->begin + 1;
    for (int depth = 1; c < line->end && length + 1 < sizeof inside; c++) {
        depth += (*c == '(') - (*c == ')');
        if (!depth)
            break;
        if (!sprat_is_blank(*c))
            inside[length++] = sprat_lower(*c);
    }
    if (c == line->end || *c != ')' || !parse_format(inside, format))
        return SPRAT_REFUSE(at, "the Fortran format '(%s)' is not one like (16I5) or (1P,4E20.12)",
                            inside);
    line->begin = c + 1;
    return SPRAT_OK;
}

/* Respells a field as C would: "1.5D 03", "1.5+3" and, under E10.1, "15000" are all 1500. */
static sprat_status read_field(sprat_span field, sprat_place at, const sprat_fortran_format *format,
                               double *number) {
    char spelt[MOST_WIDTH + 1 + SPRAT_NUMBER_CHARS] = {0};
    size_t length = 0;
    const char *c = field.begin;
    for (; c < field.end && length < MOST_WIDTH; c++) {
        if (!sprat_is_digit(*c) && *c != '.' && (length || (*c != '-' && *c != '+')))
            break;
        spelt[length++] = *c;
    }
    int exponent = -format->scale;
    if (c < field.end) {
        const char *mark = c;
        c += sprat_lower(*c) == 'e' || sprat_lower(*c) == 'd';
        const int sign = c < field.end && *c == '-' ? -1 : 1;
        c += c < field.end && (*c == '-' || *c == '+' || (*c == ' ' && c > mark));
        const char *digits = c;
        for (exponent = 0; c < field.end && sprat_is_digit(*c) && exponent < 10000; c++)
            exponent = 10 * exponent + (*c - '0');
        if (digits == mark || c == digits || c < field.end)
            return sprat_field_real(field, at, number); /* Inf, NaN, or no number */
        exponent *= sign;
    }
    exponent -= memchr(spelt, '.', length) ? 0 : format->decimals;
    char *end = spelt + length;
    if (exponent) {
        *end = 'e';
        end = sprat_print_integer(end + 1, exponent);
    }
    return sprat_field_real((sprat_span){spelt, end}, at, number);
}

/* A word ends at a blank, or at a sign after an exponent: SciPy writes "1.5E+03-2.0E+00". */
static sprat_span cut_number(sprat_span *rest) {
    sprat_span word = sprat_cut_word(rest);
    bool lettered = false;
    for (const char *c = word.begin; c < word.end; c++) {
        if (lettered && (*c == '-' || *c == '+') && sprat_is_digit(c[-1]))
            rest->begin = word.end = c;
        lettered |= sprat_lower(*c) == 'e' || sprat_lower(*c) == 'd';
    }
    return word;
}

/* Programs in other languages keep numbers apart but often miss the widths that they declare. */
static bool read_words(sprat_span line, sprat_place at, sprat_fortran_format *format, int count,
                       double *numbers) {
    sprat_span words[SPRAT_FORTRAN_MOST], rest = line;
    sprat_fortran_format meant = *format;
    for (int i = 0; i < count; i++) {
        words[i] = cut_number(&rest);
        if (!sprat_length(words[i]))
            return false;
        if (words[i].begin - line.begin < i * format->width ||
            words[i].end - line.begin > (i + 1) * format->width)
            meant.decimals = meant.scale = 0;
    }
    if (sprat_length(sprat_cut_word(&rest)))
        return false;
    for (int i = 0; i < count; i++)
        if (read_field(words[i], at, &meant, &numbers[i]))
            return false;
    *format = meant;
    return true;
}

sprat_status sprat_fortran_read(sprat_span line, sprat_place at, sprat_fortran_format *format,
                                int count, double *numbers) {
    if (read_words(line, at, format, count, numbers))
        return SPRAT_OK;
    for (int i = 0; i < count; i++) {
        const size_t left = sprat_length(line), width = (size_t)format->width;
        const sprat_span cell = {line.begin, line.begin + (left < width ? left : width)};
        const sprat_span field = sprat_trim(cell);
        if (!sprat_length(field))
            return SPRAT_REFUSE(at, "expected %d numbers of width %d, found %d", count,
                                format->width, i);
        if (read_field(field, at, format, &numbers[i]))
            return SPRAT_ERROR_INPUT;
        line.begin = cell.end;
    }
    if (sprat_length(line) && !sprat_is_blank(*line.begin))
        return SPRAT_REFUSE(at, "the line runs past its %d numbers of width %d", count,
                            format->width);
    return SPRAT_OK;
}
