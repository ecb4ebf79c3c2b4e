/* What stands above the numbers of a bare list: comments, a title, the names of the columns. */
#ifndef SPRAT_IO_HEADING_H
#define SPRAT_IO_HEADING_H

#include "io/body.h"
#include "io/fields.h"

typedef struct sprat_heading {
    int64_t line;              /* of the names, or 0 */
    int names;                 /* how many there are */
    int field_of[SPRAT_ROLES]; /* the columns with a known name, or -1 */
    sprat_fields first;        /* the first line of numbers; none if the text has ended */
    char separator;            /* on that line */
    bool tabbed;               /* tabs part the names, and that line has one too */
} sprat_heading;

/* Takes the lines before the first line of numbers. */
sprat_status sprat_read_heading(sprat_text *text, sprat_heading *heading);

#endif
