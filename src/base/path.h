/* Calls on files, whose paths are UTF-8 on Windows too. Each fails as POSIX's does, with errno.
 * They are inline, since libsprat, libsprat-io and the command share no private symbols. */
#ifndef SPRAT_BASE_PATH_H
#define SPRAT_BASE_PATH_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SPRAT_PATH_BYTES = 4096, SPRAT_LONGEST_READ = 1 << 30 };

#ifdef _WIN32
#include "windows_api.h"
#include <io.h>

enum { SPRAT_WITHOUT_WAITING = 0 };
typedef struct _stat64 sprat_file_status;

static inline bool sprat_widen(wchar_t wide[SPRAT_PATH_BYTES], const char *path) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, SPRAT_PATH_BYTES))
        return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
}

static inline int sprat_open(const char *path, int flags) {
    wchar_t wide[SPRAT_PATH_BYTES];
    if (!sprat_widen(wide, path))
        return -1;
    const int descriptor = _wopen(wide, flags | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE);
    sprat_file_status status;
    if (descriptor < 0 && errno == EACCES)
        errno = !_wstat64(wide, &status) && S_ISDIR(status.st_mode) ? EISDIR : EACCES;
    return descriptor;
}

static inline int sprat_remove(const char *path) {
    wchar_t wide[SPRAT_PATH_BYTES];
    return sprat_widen(wide, path) ? _wunlink(wide) : -1;
}

static inline int sprat_rename(const char *from, const char *to) {
    wchar_t wide_from[SPRAT_PATH_BYTES], wide_to[SPRAT_PATH_BYTES];
    if (!sprat_widen(wide_from, from) || !sprat_widen(wide_to, to))
        return -1;
    if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return 0;
    errno = EACCES; /* as when another program has the target open */
    return -1;
}

static inline int sprat_status_of_file(int descriptor, sprat_file_status *status) {
    return _fstat64(descriptor, status);
}

static inline int sprat_status_of_path(const char *path, sprat_file_status *status) {
    wchar_t wide[SPRAT_PATH_BYTES];
    return sprat_widen(wide, path) ? _wstat64(wide, status) : -1;
}

static inline int sprat_duplicate(int descriptor) {
    const int copy = _dup(descriptor);
    if (copy >= 0)
        _setmode(copy, O_BINARY);
    return copy;
}

static inline int64_t sprat_read_some(int descriptor, void *to, uint64_t at, size_t bytes) {
    OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
    const DWORD wanted = bytes < SPRAT_LONGEST_READ ? (DWORD)bytes : SPRAT_LONGEST_READ;
    DWORD got = 0;
    if (ReadFile((HANDLE)_get_osfhandle(descriptor), to, wanted, &got, &place))
        return got;
    errno = EIO;
    return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
}
#else
enum { SPRAT_WITHOUT_WAITING = O_NONBLOCK }; /* for a pipe's other end */
typedef struct stat sprat_file_status;

/* The file's bytes pass unchanged, and no child process inherits it. */
static inline int sprat_open(const char *path, int flags) {
    return open(path, flags | O_CLOEXEC, 0666);
}

static inline int sprat_remove(const char *path) { return unlink(path); }

/* It replaces `to`. */
static inline int sprat_rename(const char *from, const char *to) { return rename(from, to); }

static inline int sprat_status_of_file(int descriptor, sprat_file_status *status) {
    return fstat(descriptor, status);
}

static inline int sprat_status_of_path(const char *path, sprat_file_status *status) {
    return stat(path, status);
}

static inline int sprat_duplicate(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 0); }

/* Any number of threads may read at once. macOS refuses to read 2 GiB in one call. */
static inline int64_t sprat_read_some(int descriptor, void *to, uint64_t at, size_t bytes) {
    return pread(descriptor, to, bytes < SPRAT_LONGEST_READ ? bytes : SPRAT_LONGEST_READ,
                 (off_t)at);
}
#endif

#endif
