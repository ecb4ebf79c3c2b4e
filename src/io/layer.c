#include "io/layer.h"

#include "base/path.h"

#include <errno.h>
#include <stdio.h>

enum { FREE_BYTES = 64 << 20, MOST_EXPANSION = 500 };

static size_t pull_file(sprat_layer *layer, char *buffer, size_t room) {
    sprat_source *source = layer->source;
    ssize_t got = 0;
    do
        got = read(source->descriptor, buffer, room);
    while (got < 0 && errno == EINTR);
    if (got < 0) {
        sprat_source_fail(source, SPRAT_ERROR_IO, strerror(errno));
        return 0;
    }
    const int64_t taken = source->pulled_bytes[0] + got;
    if (source->options.progress && got && taken <= source->file_bytes)
        source->options.progress(source->options.context,
                                 (double)taken / (double)source->file_bytes);
    return (size_t)got;
}

sprat_status sprat_source_open(sprat_source *source, const char *path, sprat_layer *file) {
    const bool piped = !strcmp(path, "-");
    source->piped = piped;
    *file = (sprat_layer){.source = source,
                          .name = piped ? "<stdin>" : path,
                          .wanted = source->options.member,
                          .pull = pull_file};
    const sprat_place at = sprat_whole(file->name);
    source->descriptor = piped ? sprat_duplicate(STDIN_FILENO) : sprat_open(path, O_RDONLY);
    sprat_file_status facts;
    const bool opened =
        source->descriptor >= 0 && !sprat_status_of_file(source->descriptor, &facts);
    if (opened ? S_ISDIR(facts.st_mode) : errno == EISDIR)
        return SPRAT_IO_FAIL(SPRAT_ERROR_IO, at, "this is a folder; name a file in it");
    if (!opened)
        return SPRAT_IO_FAIL(SPRAT_ERROR_IO, at, "%s", strerror(errno));
    source->file_bytes = S_ISREG(facts.st_mode) ? facts.st_size : 0;
    return SPRAT_OK;
}

void sprat_source_close(sprat_source *source) {
    if (source->descriptor >= 0)
        close(source->descriptor);
}

void sprat_source_fail(sprat_source *source, sprat_status status, const char *problem) {
    if (source->status)
        return;
    source->status = status;
    snprintf(source->problem, sizeof source->problem, "%s", problem);
}

sprat_layer sprat_layer_on(sprat_layer *from, size_t (*pull)(sprat_layer *, char *, size_t)) {
    return (sprat_layer){.source = from->source,
                         .from = from,
                         .depth = from->depth + 1,
                         .name = from->name,
                         .wanted = from->wanted,
                         .archived = from->archived,
                         .pull = pull};
}

static size_t pull_fully(sprat_layer *layer, char *buffer, size_t bytes) {
    sprat_source *source = layer->source;
    int64_t *pulled = source->pulled_bytes;
    size_t done = 0;
    while (done < bytes && !layer->ended && !source->status) {
        const size_t room = bytes - done < SPRAT_BLOCK_BYTES ? bytes - done : SPRAT_BLOCK_BYTES;
        const size_t got = layer->pull(layer, buffer + done, room);
        if (!got)
            break;
        done += got;
        pulled[layer->depth] += (int64_t)got;
        if ((pulled[layer->depth] - FREE_BYTES) / MOST_EXPANSION > pulled[0])
            sprat_source_fail(
                source, SPRAT_ERROR_INPUT,
                "the data expands more than 500-fold; if that is right, unpack it first");
    }
    layer->ended |= done < bytes;
    return done;
}

size_t sprat_layer_read(sprat_layer *layer, void *buffer, size_t bytes) {
    const size_t early = bytes < layer->ahead_bytes ? bytes : layer->ahead_bytes;
    memcpy(buffer, layer->ahead, early);
    layer->ahead_bytes -= early;
    memmove(layer->ahead, layer->ahead + early, layer->ahead_bytes);
    return early + pull_fully(layer, (char *)buffer + early, bytes - early);
}

sprat_span sprat_layer_peek(sprat_layer *layer) {
    layer->ahead_bytes += pull_fully(layer, layer->ahead + layer->ahead_bytes,
                                     sizeof layer->ahead - layer->ahead_bytes);
    return (sprat_span){layer->ahead, layer->ahead + layer->ahead_bytes};
}

int64_t sprat_layer_pass(sprat_layer *layer, int64_t bytes) {
    char waste[16 << 10];
    int64_t done = 0;
    for (size_t got = 1; got; done += (int64_t)got)
        got = sprat_layer_read(layer, waste,
                               bytes - done < (int64_t)sizeof waste ? (size_t)(bytes - done)
                                                                    : sizeof waste);
    return done;
}

sprat_status sprat_layer_status(const sprat_layer *layer, int64_t line) {
    const sprat_source *source = layer->source;
    const sprat_place at = {layer->name, line};
    return source->status ? SPRAT_IO_FAIL(source->status, at, "%s", source->problem) : SPRAT_OK;
}

sprat_status sprat_layer_lacks(const sprat_layer *layer, const char *missing) {
    const sprat_status status = sprat_layer_status(layer, 0);
    return status ? status
                  : SPRAT_REFUSE(sprat_whole(layer->name), "the file ends without %s", missing);
}
