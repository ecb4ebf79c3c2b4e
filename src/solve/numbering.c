#include "solve/numbering.h"

#include "base/error.h"
#include "solve/entries.h"
#include <stdlib.h>

enum { FEWEST_ROWS = 8192, FEWEST_ENTRIES = 1 << 17 }; /* smaller matrices live in the cache */
enum { LARGEST_NODE = 8 };

static int64_t sample_size(const sprat_rows *a) { return sprat_min(a->rows, 1024); }

/* A sample takes the whole of a short row, and every so many entries of a long one. */
static int64_t sampling_step(const sprat_rows *a, int64_t i) {
    return 1 + (a->ptr[i + 1] - a->ptr[i]) / 128;
}

double sprat_mean_distance(const sprat_rows *a, const int32_t *number) {
    int64_t sum = 0, count = 0;
    for (int64_t n = 0; n < sample_size(a); n++) {
        const int64_t i = sprat_sampled_row(a->rows, n, sample_size(a));
        for (int64_t k = a->ptr[i]; k < a->ptr[i + 1]; k += sampling_step(a, i)) {
            sum += number ? llabs(number[i] - number[a->col[k]]) : llabs(i - a->col[k]);
            count++;
        }
    }
    return count ? (double)sum / (double)count : 0;
}

/* A well-numbered mesh in three dimensions has a bandwidth of about rows^(2/3). Further entries do
 * no harm if they lie on whole diagonals, as those of a periodic grid do. */
static bool looks_badly_numbered(const sprat_rows *a) {
    enum { ALONG_DIAGONAL = 120 }; /* a multiple of the usual sizes of nodes */
    if (a->rows != a->cols || a->rows < FEWEST_ROWS || sprat_entries_of(a) < FEWEST_ENTRIES)
        return false;
    const int64_t bandwidth = (int64_t)(3 * cbrt((double)a->rows * a->rows));
    int64_t strays = 0, count = 0;
    for (int64_t n = 0; n < sample_size(a); n++) {
        const int64_t i = sprat_sampled_row(a->rows, n, sample_size(a));
        const int64_t later = (i + ALONG_DIAGONAL) % a->rows;
        for (int64_t k = a->ptr[i]; k < a->ptr[i + 1]; k += sampling_step(a, i)) {
            const int64_t offset = a->col[k] - i;
            strays += llabs(offset) > bandwidth && sprat_entry_at(a, later, later + offset) < 0;
            count++;
        }
    }
    return 8 * strays > count;
}

/* Whether rows i - 1 and i are unknowns of one node: they share three quarters of their columns.
 * They need not share all, since assembly may have dropped entries that came out as zero. */
static bool same_node(const sprat_rows *a, int64_t i) {
    int64_t j = a->ptr[i - 1], k = a->ptr[i];
    const int64_t j_end = k, k_end = a->ptr[i + 1];
    const int64_t most_apart = (k_end - j) / 4;
    int64_t apart = 0;
    while (j < j_end && k < k_end && apart <= most_apart) {
        const int32_t left = a->col[j], right = a->col[k];
        apart += left != right;
        j += left <= right;
        k += right <= left;
    }
    return most_apart && apart + (j_end - j) + (k_end - k) <= most_apart;
}

/* What the search knows of a row. */
enum { CONTINUES = 1, /* the node of the row before it */ REACHED = 2 };

typedef struct search {
    const sprat_rows *a;
    uint8_t *state;
    int32_t *queue; /* the rows reached, each node's together and in order */
    int32_t length;
} search;

static void find_nodes(void *data, int64_t begin, int64_t end) {
    const search *s = data;
    for (int64_t i = begin; i < end; i++)
        s->state[i] = i && same_node(s->a, i) ? CONTINUES : 0;
}

/* Also forgets what was reached. */
static void cut_long_nodes(search *s) {
    int size = 0;
    for (int32_t i = 0; i < s->a->rows; i++) {
        size = s->state[i] & CONTINUES && size < LARGEST_NODE ? size + 1 : 1;
        s->state[i] = size > 1 ? CONTINUES : 0;
    }
    s->length = 0;
}

/* Queues the node of row i. `state` ends with a zero, which stops the last node. */
static void reach(search *s, int32_t i) {
    while (s->state[i] & CONTINUES)
        i--;
    do {
        s->state[i] |= REACHED;
        s->queue[s->length++] = i++;
    } while (s->state[i] & CONTINUES);
}

/* Breadth first. A node's first row stands for it. The queue tells which rows are read next, so
 * their starts and then their columns are fetched ahead. */
static void search_from(search *s, int32_t seed) {
    enum { AHEAD = 12 };
    const sprat_rows a = *s->a;
    int32_t head = s->length;
    for (reach(s, seed); head < s->length; head++) {
        if (s->length - head > 2 * AHEAD) {
            __builtin_prefetch(a.ptr + s->queue[head + 2 * AHEAD]);
            __builtin_prefetch(a.col + a.ptr[s->queue[head + AHEAD]]);
            __builtin_prefetch(a.col + a.ptr[s->queue[head + AHEAD] + 1]);
        }
        const int32_t i = s->queue[head];
        if (s->state[i] & CONTINUES)
            continue;
        for (int64_t k = a.ptr[i], end = a.ptr[i + 1]; k < end; k++)
            if (!(s->state[a.col[k]] & REACHED))
                reach(s, a.col[k]);
    }
}

/* Searches every component, each from the last of its rows in `seeds`, or in the caller's order. */
static void search_all(search *s, const int32_t *seeds, int32_t *queue) {
    cut_long_nodes(s);
    s->queue = queue;
    for (int32_t n = s->a->rows - 1; n >= 0; n--) {
        const int32_t seed = seeds ? seeds[n] : n;
        if (!(s->state[seed] & REACHED))
            search_from(s, seed);
    }
}

/* order = the queue's nodes backwards, each with its rows still in order. */
static void reverse_nodes(const search *s, int32_t *order) {
    int32_t placed = 0;
    for (int32_t end = s->length, n = end - 1; n >= 0; n--)
        if (!(s->state[s->queue[n]] & CONTINUES)) {
            for (int32_t m = n; m < end; m++)
                order[placed++] = s->queue[m];
            end = n;
        }
}

static void invert(void *data, int64_t begin, int64_t end) {
    const sprat_numbering *numbering = data;
    for (int64_t k = begin; k < end; k++)
        numbering->number[numbering->order[k]] = (int32_t)k;
}

/* The first search ends at the rim of each component, where the second then starts. */
static void cuthill_mckee(const sprat_host *host, search *s, sprat_numbering *made) {
    s->state[s->a->rows] = 0;
    sprat_loop_over_rows(host, s->a, find_nodes, s);
    search_all(s, NULL, made->order);
    search_all(s, made->order, made->number);
    reverse_nodes(s, made->order);
    sprat_parallel_loop(host, s->a->rows, invert, made);
}

sprat_status sprat_choose_numbering(const sprat_host *host, const sprat_rows *a,
                                    sprat_numbering *made) {
    *made = (sprat_numbering){0};
    if (!looks_badly_numbered(a))
        return SPRAT_OK;
    search s = {.a = a, .state = sprat_allocate(host, (size_t)a->rows + 1, sizeof *s.state)};
    made->order = sprat_allocate(host, (size_t)a->rows, sizeof *made->order);
    made->number = sprat_allocate(host, (size_t)a->rows, sizeof *made->number);
    const bool allocated = s.state && made->order && made->number;
    if (allocated)
        cuthill_mckee(host, &s, made);
    sprat_release(host, s.state);
    if (!allocated || 3 * sprat_mean_distance(a, made->number) > sprat_mean_distance(a, NULL))
        sprat_numbering_free(host, made);
    return allocated ? SPRAT_OK : sprat_out_of_memory();
}

void sprat_numbering_free(const sprat_host *host, sprat_numbering *numbering) {
    sprat_release(host, numbering->order);
    sprat_release(host, numbering->number);
    *numbering = (sprat_numbering){0};
}
