#include "fail.h"
#include "progress.h"
#include "report/page.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A new file beside `path`, whose name `temporary` receives. */
static FILE *create_beside(const char *path, char temporary[PATH_MAX]) {
    const mode_t mask = umask(0);
    umask(mask);
    snprintf(temporary, PATH_MAX, "%s.XXXXXX", path);
    const int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        fail("%s: %s", path, strerror(errno));
    fchmod(descriptor, 0666 & ~mask);
    return fdopen(descriptor, "w");
}

/* Before the measuring, so that none is wasted. */
static void check_output(const char *path) {
    char temporary[PATH_MAX];
    if (fnmatch("*.html", path, FNM_CASEFOLD) && fnmatch("*.htm", path, FNM_CASEFOLD))
        misuse("the output is a web page, which '%s' would hide; end it in .html", path);
    fclose(create_beside(path, temporary));
    unlink(temporary);
}

static void save_page(const dossier *d, const char *path) {
    char temporary[PATH_MAX];
    FILE *file = create_beside(path, temporary);
    write_page(file, d);
    if ((ferror(file) | fclose(file)) || rename(temporary, path)) {
        const int error = errno;
        unlink(temporary);
        fail("%s: %s", path, strerror(error));
    }
}

static void run(const settings *s) {
    const bool to_file = strcmp(s->output, "-") != 0;
    if (to_file)
        check_output(s->output);
    else if (isatty(STDOUT_FILENO))
        misuse("the report is a web page; name a file for it with -o report.html");
    dossier *d = compile_dossier(s, s->operands[0]);
    progress_clear();
    if (to_file)
        save_page(d, s->output);
    else
        write_page(stdout, d);
    for (int n = 0; n < d->outcome_count; n++)
        if (d->outcomes[n].wrong_row >= 0)
            fail("'%s' gave a wrong result; the report is written, and shows it",
                 d->outcomes[n].name);
    free_dossier(d);
}

const command report_command = {
    .name = "report",
    .operands = "MATRIX",
    .summary = "write a web page on a matrix, its plan and what limits it",
    .details = "Measures MATRIX and writes one self-contained web page: its picture, the plan,\n"
               "every technique's speed, the block shapes, what limits it and what could help.\n"
               "OMP_PROC_BIND=true steadies the figures.\n",
    .examples = "  sprat report body.mtx -o report.html\n",
    .least_operands = 1,
    .most_operands = 1,
    .flags = FLAGS_PLAIN_OUTPUT | FLAGS_PLAN | FLAGS_FLOAT | FLAGS_READ,
    .run = run,
};
