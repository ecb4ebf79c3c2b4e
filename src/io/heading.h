/* What stands above the numbers of a bare list: comments, a title, the names of the columns. */
#ifndef SPRAT_IO_HEADING_H
#define SPRAT_IO_HEADING_H

#include "io/comment.h"
#include "io/names.h"

typedef struct sprat_heading {
    sprat_stated stated;
    sprat_names names;  /* of the last line of words, or else of a comment */
    sprat_names hint;   /* of the last comment with a doubtful word, though it may be prose */
    sprat_fields first; /* the first line of numbers; none if the text has ended */
    sprat_place at;     /* of that line */
    char separator;     /* on that line */
    bool tabbed;        /* tabs part the names, and that line has one too */
    bool indented; /* the names start with a blank and that line does not, as under pandas' index */
    bool unfilled; /* that line leaves a named column empty */
    bool gapped;   /* its own separators suggest an empty column where a value could stand */
    bool labelled; /* its first field is quoted or a word, and its second a bare number */
} sprat_heading;

/* Takes the lines before the first line of numbers. */
sprat_status sprat_read_heading(sprat_text *text, sprat_heading *heading);

/* Whether a comment states a matrix's kind or shape, or names its `fields` columns. */
bool sprat_is_heading(sprat_span comment, int fields);

/* Whether the fields are 0, 1, 2 and so on from the one at `from`, as pandas names columns. */
bool sprat_numbers_columns(const sprat_fields *fields, int from);

#endif
