#include "progress.h"

#include "clock.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A thread draws the line, since planning and other long calls report nothing on their way. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char work[56];
static double start, share_done;
static bool drawn;

static void *draw(void *unused) {
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
        pthread_mutex_lock(&lock);
        const double seconds = seconds_now() - start;
        if (work[0] && seconds >= 1) {
            char share[16] = "";
            if (share_done > 0)
                snprintf(share, sizeof share, " %.0f%%", 100 * share_done);
            fprintf(stderr, "\r%s%s (%.0f s)\033[K", work, share, seconds);
            drawn = true;
        }
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void start_drawing(void) {
    const char *terminal = getenv("TERM");
    pthread_t thread;
    start = seconds_now();
    if (isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb")) &&
        !pthread_create(&thread, NULL, draw, NULL))
        pthread_detach(thread);
}

void progress(const char *format, ...) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_drawing);
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    vsnprintf(work, sizeof work, format, arguments);
    share_done = 0;
    pthread_mutex_unlock(&lock);
    va_end(arguments);
}

void progress_share(void *unused, double share) {
    (void)unused;
    pthread_mutex_lock(&lock);
    share_done = share;
    pthread_mutex_unlock(&lock);
}

void progress_clear(void) {
    pthread_mutex_lock(&lock);
    if (drawn)
        fputs("\r\033[K", stderr);
    drawn = false;
    work[0] = 0;
    pthread_mutex_unlock(&lock);
}
