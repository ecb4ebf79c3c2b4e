/* Where saved bytes come from and go to: a file, or the caller's memory. */
#ifndef SPRAT_SAVED_FILE_H
#define SPRAT_SAVED_FILE_H

#include "base/new_file.h"
#include <sprat.h>

typedef struct sprat_origin {
    const char *name;   /* for messages */
    const char *memory; /* NULL: read the descriptor */
    int descriptor;
    uint64_t bytes;
} sprat_origin;

sprat_status sprat_origin_open(sprat_origin *from, const char *path);
void sprat_origin_close(const sprat_origin *from);

/* 0, or an errno. Any thread may call it. */
int sprat_origin_read(const sprat_origin *from, void *to, uint64_t at, size_t bytes);
sprat_status sprat_cannot_read(const char *name, int error);

/* After a failure, writes do nothing, and closing reports it. */
typedef struct sprat_sink {
    char *memory; /* the next place to write; NULL: write the file */
    sprat_new_file file;
    FILE *stream;
} sprat_sink;

void sprat_sink_open(sprat_sink *to, const char *path);
void sprat_sink_write(sprat_sink *to, const void *data, size_t bytes);
sprat_status sprat_sink_close(sprat_sink *to, const char *path);

#endif
