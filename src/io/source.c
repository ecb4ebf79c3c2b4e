#include "io/source.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 128 << 10, FREE_BYTES = 64 << 20, MOST_EXPANSION = 500 };

/* libarchive gives the system's errno, or for a fault in the data EILSEQ, EINVAL or below 1. */
static void note_damage(sprat_source *source) {
    const char *cause = archive_error_string(source->archive);
    const int error = archive_errno(source->archive);
    source->problem = cause ? cause : "the compressed data is damaged or cut short";
    source->status = error == ENOMEM                                   ? SPRAT_ERROR_MEMORY
                     : error < 1 || error == EILSEQ || error == EINVAL ? SPRAT_ERROR_INPUT
                                                                       : SPRAT_ERROR_IO;
}

/* Each by name: "all formats" takes a vector for mtree, and "all filters" runs other programs. */
static void enable_formats(struct archive *archive) {
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
}

sprat_status sprat_source_open(sprat_source *source, const char *path,
                               const sprat_read_options *options) {
    const bool piped = !strcmp(path, "-");
    *source = (sprat_source){.path = piped ? "<stdin>" : path, .options = options};
    const sprat_place at = sprat_whole(source->path);
    snprintf(source->name, sizeof source->name, "%s", source->path);
    source->descriptor =
        piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat file;
    if (source->descriptor < 0 || fstat(source->descriptor, &file))
        return SPRAT_IO_FAIL(SPRAT_ERROR_IO, at, "%s", strerror(errno));
    if (S_ISDIR(file.st_mode))
        return SPRAT_IO_FAIL(SPRAT_ERROR_IO, at, "this is a folder; name a file in it");
    source->file_bytes = S_ISREG(file.st_mode) ? file.st_size : 0;
    source->archive = archive_read_new();
    if (!source->archive)
        return SPRAT_NO_MEMORY(at);
    enable_formats(source->archive);
    if (archive_read_open_fd(source->archive, source->descriptor, BLOCK_BYTES) != ARCHIVE_OK)
        note_damage(source);
    return SPRAT_OK;
}

void sprat_source_close(sprat_source *source) {
    archive_read_free(source->archive);
    if (source->descriptor >= 0)
        close(source->descriptor);
}

static void account(sprat_source *source, int64_t bytes) {
    source->given_bytes += bytes;
    const int64_t taken = archive_filter_bytes(source->archive, -1);
    const int64_t unpacked = archive_filter_bytes(source->archive, 0);
    const int64_t given = unpacked > source->given_bytes ? unpacked : source->given_bytes;
    if ((given - FREE_BYTES) / MOST_EXPANSION > taken) {
        source->problem = "the data expands more than 500-fold; if that is right, unpack it first";
        source->status = SPRAT_ERROR_INPUT;
    }
    if (source->options->progress && taken <= source->file_bytes && taken > 0)
        source->options->progress(source->options->context,
                                  (double)taken / (double)source->file_bytes);
}

size_t sprat_source_read(sprat_source *source, char *buffer, size_t bytes) {
    size_t done = 0;
    while (done < bytes && !source->problem) {
        const size_t wanted = bytes - done < BLOCK_BYTES ? bytes - done : BLOCK_BYTES;
        const la_ssize_t got = archive_read_data(source->archive, buffer + done, wanted);
        if (got < 0)
            note_damage(source);
        if (got <= 0)
            break;
        done += (size_t)got;
        account(source, got);
    }
    return done;
}

/* Reads where libarchive would skip, so that the limit on expansion holds here too. */
static void pass_member(sprat_source *source) {
    char waste[16 << 10];
    while (sprat_source_read(source, waste, sizeof waste))
        continue;
}

bool sprat_source_next(sprat_source *source) {
    struct archive_entry *entry = NULL;
    do {
        if (source->member)
            pass_member(source);
        if (source->problem)
            return false;
        const int result = archive_read_next_header(source->archive, &entry);
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN) {
            if (result != ARCHIVE_EOF)
                note_damage(source);
            return false;
        }
        if (archive_format(source->archive) == ARCHIVE_FORMAT_RAW) {
            source->plain_bytes =
                archive_filter_count(source->archive) == 1 ? source->file_bytes : 0;
            return true;
        }
        account(source, 0);
        const char *member = archive_entry_pathname(entry);
        source->member = member ? member : "(a name that the locale cannot show)";
    } while (archive_entry_filetype(entry) != AE_IFREG);
    snprintf(source->name, sizeof source->name, "%s/%s", source->path, source->member);
    return true;
}
