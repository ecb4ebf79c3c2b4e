#include "system.h"

#include "fail.h"

#include <stdlib.h>

enum { LINE = 64, HUGE_PAGE = 2 << 20 };

#ifdef _WIN32
#include "../src/base/windows_api.h"
#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <shellapi.h>
#include <stdio.h>

/* Lines end as on other systems, and a console reads UTF-8 and the codes that erase a line. */
static void prepare_output(void) {
    _setmode(_fileno(stdout), O_BINARY);
    _setmode(_fileno(stderr), O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    if (GetConsoleMode(console, &mode))
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

char **prepare_process(int *argc, char **argv) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), argc);
    if (!wide)
        fail("out of memory");
    argv = allocate(*argc + 1, sizeof *argv);
    for (int i = 0; i < *argc; i++) {
        const int bytes = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        argv[i] = allocate(bytes, 1);
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, argv[i], bytes, NULL, NULL);
    }
    argv[*argc] = NULL;
    LocalFree(wide);
    prepare_output();
    return argv;
}

void *load_function(const char *module, const char *name, const char **problem) {
    (void)module, (void)name;
    *problem = "there is none for Windows";
    return NULL;
}

void *allocate_aligned(size_t bytes) {
    void *block = _aligned_malloc(bytes, LINE);
    if (!block)
        fail("out of memory");
    return block;
}

void free_aligned(void *block) { _aligned_free(block); }

void expect_sequential_reads(int descriptor) { (void)descriptor; }

double load_average(void) { return 0; }
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <sys/mman.h>

char **prepare_process(int *argc, char **argv) {
    (void)argc;
    setlocale(LC_CTYPE, ""); /* for the names in archives */
    /* A closed pipe and a file-size limit become failed writes, which are reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return argv;
}

void *load_function(const char *module, const char *name, const char **problem) {
    void *library = dlopen(module, RTLD_NOW);
    void *function = library ? dlsym(library, name) : NULL;
    *problem = dlerror();
    return function;
}

void *allocate_aligned(size_t bytes) {
    void *block = NULL;
    if (posix_memalign(&block, bytes < HUGE_PAGE ? LINE : HUGE_PAGE, bytes))
        fail("out of memory");
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE)
        madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return block;
}

void free_aligned(void *block) { free(block); }

void expect_sequential_reads(int descriptor) {
#ifdef POSIX_FADV_SEQUENTIAL
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_SEQUENTIAL);
#else
    (void)descriptor;
#endif
}

double load_average(void) {
    double load = 0;
    getloadavg(&load, 1);
    return load;
}
#endif
