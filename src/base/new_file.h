/* A file that replaces its target only once it is whole. A link is followed, and the old file's
 * permissions are kept; a pipe, a device or the standard output is written in place.
 * It is all inline, since libsprat, libsprat-io and the command share no private symbols. */
#ifndef SPRAT_BASE_NEW_FILE_H
#define SPRAT_BASE_NEW_FILE_H

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct sprat_new_file {
    char target[PATH_MAX];         /* the file to replace at the end; empty if written in place */
    char temporary[PATH_MAX + 48]; /* beside it; empty while the new file has no name */
    int descriptor;
    int error; /* the first errno; with one, closing leaves the target as it was */
} sprat_new_file;

static inline void sprat_new_file_note(sprat_new_file *file, bool failed) {
    if (failed && !file->error)
        file->error = errno ? errno : EIO;
}

static inline const char *sprat_target_folder(const sprat_new_file *file, char copy[PATH_MAX]) {
    return dirname(memcpy(copy, file->target, PATH_MAX));
}

/* Gives the new file a free name beside its target: by creating it, or by linking it if open. */
static inline void sprat_name_temporary(sprat_new_file *file) {
    static atomic_uint serial;
    char folder[PATH_MAX], open_file[32];
    snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", file->descriptor);
    int result = 0;
    do {
        snprintf(file->temporary, sizeof file->temporary, "%s/.sprat-%d-%u",
                 sprat_target_folder(file, folder), (int)getpid(), atomic_fetch_add(&serial, 1));
        if (file->descriptor >= 0)
            result = linkat(AT_FDCWD, open_file, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW);
        else
            result = file->descriptor =
                open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (result < 0 && errno == EEXIST);
    sprat_new_file_note(file, result < 0);
    if (result < 0)
        file->temporary[0] = 0;
}

/* Where it can, the new file starts without a name, so that not even a kill leaves it behind. */
static inline void sprat_open_replacement(sprat_new_file *file, const char *path,
                                          const struct stat *old) {
    if (old)
        sprat_new_file_note(file, access(path, W_OK) || !realpath(path, file->target));
    else if (!*path)
        file->error = ENOENT;
    else if (snprintf(file->target, PATH_MAX, "%s", path) >= PATH_MAX)
        file->error = ENAMETOOLONG;
    if (file->error)
        return;
#ifdef O_TMPFILE
    char folder[PATH_MAX];
    if (!access("/proc/self/fd", X_OK))
        file->descriptor =
            open(sprat_target_folder(file, folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
    if (file->descriptor < 0)
        sprat_name_temporary(file);
    if (old && !file->error)
        fchmod(file->descriptor, old->st_mode & 0777);
}

static inline bool sprat_is_standard_output(const struct stat *file) {
    struct stat out;
    return !fstat(STDOUT_FILENO, &out) && out.st_dev == file->st_dev && out.st_ino == file->st_ino;
}

/* A NULL path is the standard output. */
static inline void sprat_new_file_open(sprat_new_file *file, const char *path) {
    *file = (sprat_new_file){.descriptor = -1};
    struct stat old;
    const bool exists = path && !stat(path, &old);
    if (!path || (exists && sprat_is_standard_output(&old)))
        file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    else if (exists && !S_ISREG(old.st_mode))
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else
        sprat_open_replacement(file, path, exists ? &old : NULL);
    sprat_new_file_note(file, file->descriptor < 0);
}

/* A stream into the file, to be closed before it; NULL after an error. */
static inline FILE *sprat_new_file_stream(sprat_new_file *file) {
    const int copy = file->error ? -1 : fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "w");
    sprat_new_file_note(file, !stream);
    if (!stream && copy >= 0)
        close(copy);
    return stream;
}

/* Returns the first errno, or 0. */
static inline int sprat_new_file_close(sprat_new_file *file) {
    if (!file->error && file->target[0])
        sprat_new_file_note(file, fsync(file->descriptor));
    if (!file->error && file->target[0] && !file->temporary[0])
        sprat_name_temporary(file);
    if (file->descriptor >= 0)
        sprat_new_file_note(file, close(file->descriptor));
    if (!file->error && file->target[0])
        sprat_new_file_note(file, rename(file->temporary, file->target));
    if (file->error && file->temporary[0])
        unlink(file->temporary);
    return file->error;
}

#endif
