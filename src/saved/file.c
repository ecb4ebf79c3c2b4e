#define _GNU_SOURCE /* for O_TMPFILE */
#include "saved/file.h"

#include "base/error.h"

sprat_status sprat_cannot_read(const char *name, int error) {
    return sprat_fail(SPRAT_ERROR_IO, "%s: cannot read: %s", name, strerror(error));
}

sprat_status sprat_origin_open(sprat_origin *from, const char *path) {
    struct stat file;
    *from =
        (sprat_origin){.name = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (from->descriptor < 0 || fstat(from->descriptor, &file))
        return sprat_cannot_read(path, errno);
    if (!S_ISREG(file.st_mode))
        return sprat_fail(SPRAT_ERROR_IO, "%s: cannot read: it is not a regular file", path);
    from->bytes = (uint64_t)file.st_size;
    return SPRAT_OK;
}

void sprat_origin_close(const sprat_origin *from) {
    if (from->descriptor >= 0)
        close(from->descriptor);
}

int sprat_origin_read(const sprat_origin *from, void *to, uint64_t at, size_t bytes) {
    if (from->memory) {
        memcpy(to, from->memory + at, bytes);
        return 0;
    }
    for (size_t done = 0; done < bytes;) {
        const ssize_t got =
            pread(from->descriptor, (char *)to + done, bytes - done, (off_t)(at + done));
        if (got > 0)
            done += (size_t)got;
        else if (!got || errno != EINTR)
            return got ? errno : ENODATA; /* someone has cut the file meanwhile */
    }
    return 0;
}

void sprat_sink_open(sprat_sink *to, const char *path) {
    *to = (sprat_sink){0};
    sprat_new_file_open(&to->file, path);
    to->stream = sprat_new_file_stream(&to->file);
}

void sprat_sink_write(sprat_sink *to, const void *data, size_t bytes) {
    if (to->memory)
        to->memory = (char *)memcpy(to->memory, data, bytes) + bytes;
    else if (!to->file.error)
        sprat_new_file_note(&to->file, fwrite(data, 1, bytes, to->stream) != bytes);
}

sprat_status sprat_sink_close(sprat_sink *to, const char *path) {
    if (to->stream)
        sprat_new_file_note(&to->file, fclose(to->stream));
    const int error = to->memory ? 0 : sprat_new_file_close(&to->file);
    return error ? sprat_fail(SPRAT_ERROR_IO, "%s: cannot write: %s", path, strerror(error))
                 : SPRAT_OK;
}
