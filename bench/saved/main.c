/* Usage: sprat-saved load|stream PLAN.sprat CASE.csr...
 *
 * For each raw CSR file of make_suite.py, in one process and as medians of interleaved rounds:
 *   load    saves the default plan, and times loading it against a plain CSR loop;
 *   stream  saves a plan for 256 KiB, and times the executor, with memcpy for its transfers,
 *           against the same plan and the default plan, both resident.
 * The last case's plan is left in PLAN.sprat. */
#include <omp.h>
#include <sprat_stream.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 21, STORE_BYTES = 256 << 10 };

typedef struct trial {
    const char *path;
    sprat_csr csr;
    double *x, *y;
    sprat_matrix *automatic, *stored;
    char *plan;
    size_t plan_bytes;
    _Atomic size_t moved;
} trial;

static void require(int holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "sprat-saved: %s\n", otherwise);
        exit(1);
    }
}

static void succeed(sprat_status status) { require(!status, sprat_last_error()); }

static void *allocate(size_t bytes) {
    void *memory = aligned_alloc(64, bytes / 64 * 64 + 64);
    require(memory != NULL, "out of memory");
    return memory;
}

static void *read_array(FILE *file, int64_t count, size_t size) {
    void *array = allocate((size_t)count * size);
    require(fread(array, size, (size_t)count, file) == (size_t)count, "the case is cut short");
    return array;
}

static void open_case(trial *t, const char *path) {
    FILE *file = fopen(path, "rb");
    require(file != NULL, "cannot open the case");
    int64_t *sizes = read_array(file, 5, sizeof *sizes);
    t->csr = (sprat_csr){.rows = sizes[0], .cols = sizes[1]};
    t->csr.row_ptr = read_array(file, sizes[0] + 1, sizeof(int32_t));
    t->csr.col_ind = read_array(file, sizes[2], sizeof(int32_t));
    t->csr.values = read_array(file, sizes[2], sizeof(double));
    t->x = allocate((size_t)sizes[1] * sizeof *t->x);
    t->y = allocate((size_t)sizes[0] * sizeof *t->y);
    for (int64_t j = 0; j < sizes[1]; j++)
        t->x[j] = 1 + (double)(j * 7919 % 1009) / 1009;
    free(sizes);
    fclose(file);
    succeed(sprat_from_csr(&t->automatic, &t->csr, NULL));
}

static void close_case(trial *t) {
    const void *arrays[] = {t->csr.row_ptr, t->csr.col_ind, t->csr.values, t->x, t->y, t->plan};
    for (size_t n = 0; n < sizeof arrays / sizeof *arrays; n++)
        free((void *)arrays[n]);
    sprat_free(t->automatic);
    sprat_free(t->stored);
}

/* Rows are split by equal entries. */
static void plain(trial *t) {
    const int32_t *ptr = t->csr.row_ptr, *col = t->csr.col_ind;
    const double *val = t->csr.values, *x = t->x;
    double *y = t->y;
#pragma omp parallel
    {
        int64_t ends[2];
        for (int n = 0; n < 2; n++) {
            const int64_t share = omp_get_thread_num() + n, shares = omp_get_num_threads();
            int64_t low = share == shares ? t->csr.rows : 0, high = t->csr.rows;
            while (low < high)
                if (ptr[(low + high) / 2] < ptr[t->csr.rows] * share / shares)
                    low = (low + high) / 2 + 1;
                else
                    high = (low + high) / 2;
            ends[n] = low;
        }
        for (int64_t i = ends[0]; i < ends[1]; i++) {
            double sum = 0;
            for (int32_t k = ptr[i]; k < ptr[i + 1]; k++)
                sum += val[k] * x[col[k]];
            y[i] = sum;
        }
    }
}

static void load(trial *t) {
    sprat_matrix *a = NULL;
    succeed(sprat_load(&a, t->path, NULL));
    sprat_free(a);
}

static void automatic(trial *t) { succeed(sprat_mv_f64(t->automatic, 0, 1, t->x, 0, t->y)); }
static void stored(trial *t) { succeed(sprat_mv_f64(t->stored, 0, 1, t->x, 0, t->y)); }

typedef struct link {
    trial *t;
    size_t moved;
} link;

static int get(void *context, void *to, sprat_space from, uint64_t at, size_t bytes, int tag) {
    link *l = context;
    const char *spaces[] = {l->t->plan, (char *)l->t->x, (char *)l->t->y};
    memcpy(to, spaces[from] + at, bytes);
    l->moved += bytes;
    return tag < 0;
}

static int put(void *context, const void *from, uint64_t at, size_t bytes, int tag) {
    link *l = context;
    memcpy((char *)l->t->y + at, from, bytes);
    l->moved += bytes;
    return tag < 0;
}

static int done_already(void *context, int tag) { return !context || tag < 0; }

static void run_workers(trial *t, int32_t trusted) {
    t->moved = 0;
#pragma omp parallel
    {
        _Alignas(64) char store[STORE_BYTES];
        link l = {t, 0};
        const sprat_stream stream = {.transfers = {get, put, done_already, &l, 0},
                                     .store = store,
                                     .store_bytes = sizeof store,
                                     .plan_bytes = t->plan_bytes,
                                     .rows = t->csr.rows,
                                     .cols = t->csr.cols,
                                     .worker = omp_get_thread_num(),
                                     .workers = omp_get_num_threads(),
                                     .trusted = trusted};
        sprat_stream_report report;
        const sprat_status status = sprat_stream_multiply(&stream, &report);
        require(!status, report.error);
        t->moved += l.moved;
    }
}

static void trusted(trial *t) { run_workers(t, 1); }
static void checked(trial *t) { run_workers(t, 0); }

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_calls(trial *t, void (*const calls[])(trial *), int count, double *median) {
    double seconds[4][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int n = 0; n < count; n++) {
            const double start = omp_get_wtime();
            calls[n](t);
            seconds[n][round] = omp_get_wtime() - start;
        }
    for (int n = 0; n < count; n++) {
        qsort(seconds[n], ROUNDS, sizeof(double), ascending);
        median[n] = seconds[n][ROUNDS / 2];
    }
}

static void measure_loading(trial *t) {
    double s[2];
    succeed(sprat_save(t->automatic, t->path));
    time_calls(t, (void (*const[])(trial *)){plain, load}, 2, s);
    printf("loads in %.1f ms, %.2f plain-loop multiplies\n", 1e3 * s[1], s[1] / s[0]);
}

static void measure_streaming(trial *t) {
    const size_t y_bytes = (size_t)t->csr.rows * sizeof *t->y;
    double s[4];
    succeed(sprat_from_csr(&t->stored, &t->csr, &(sprat_options){.store_bytes = STORE_BYTES}));
    succeed(sprat_save(t->stored, t->path));
    succeed(sprat_save_memory(t->stored, NULL, &t->plan_bytes));
    succeed(sprat_save_memory(t->stored, t->plan = allocate(t->plan_bytes), &t->plan_bytes));
    time_calls(t, (void (*const[])(trial *)){automatic, stored, checked, trusted}, 4, s);
    void *streamed = memcpy(allocate(y_bytes), t->y, y_bytes);
    stored(t);
    require(!memcmp(streamed, t->y, y_bytes), "the streamed result differs from the resident one");
    free(streamed);
    const size_t least = t->plan_bytes + y_bytes + (size_t)t->csr.cols * sizeof *t->x;
    printf("%.0f MB; moves %.2fx the plan and the vectors; %.1f ms trusted: %.2f of the same plan "
           "resident, %.2f of the default plan; checked: %.2f and %.2f\n",
           1e-6 * (double)t->plan_bytes, (double)t->moved / (double)least, 1e3 * s[3], s[1] / s[3],
           s[0] / s[3], s[1] / s[2], s[0] / s[2]);
}

int main(int argc, char **argv) {
    require(argc > 3 && (!strcmp(argv[1], "load") || !strcmp(argv[1], "stream")),
            "usage: sprat-saved load|stream PLAN.sprat CASE.csr...");
    for (int n = 3; n < argc; n++) {
        trial t = {.path = argv[2]};
        open_case(&t, argv[n]);
        printf("%s: ", strrchr(argv[n], '/') ? strrchr(argv[n], '/') + 1 : argv[n]);
        (!strcmp(argv[1], "load") ? measure_loading : measure_streaming)(&t);
        fflush(stdout);
        close_case(&t);
    }
    return 0;
}
