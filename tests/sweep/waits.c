/* A thread is held up where it first reads a page of b. Rows that need its results must wait, which
 * small matrices on free threads would hardly ever show. */
#include "system.h"

#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static char *trap;
static size_t page_bytes;
static atomic_int arrivals;

static void hold_up_the_first(int signal) {
    (void)signal;
    const bool is_first = arrivals++ == 0;
    if (arrivals > 100 || mprotect(trap, page_bytes, PROT_READ | PROT_WRITE))
        abort(); /* the fault lies elsewhere */
    if (is_first)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

static void solve_with_trap(const sprat_sweep *s, fenced b, size_t offset, void *x) {
    struct sigaction before;
    trap = (char *)b.at + offset;
    arrivals = 0;
    REQUIRE(!sigaction(SIGSEGV, &(struct sigaction){.sa_handler = hold_up_the_first}, &before));
    REQUIRE(!mprotect(trap, page_bytes, PROT_NONE));
    const sprat_status status = sprat_sweep_solve(s, SPRAT_NO_TRANS, b.at, x);
    sigaction(SIGSEGV, &before, NULL);
    REQUIRE(status == SPRAT_OK && arrivals > 0);
}

static void check_each_page(const model *m, sprat_sweep_kind kind) {
    trial t = {m, {.kind = kind}, .options = {.threads = 2, .force = "threaded"}};
    REQUIRE_OK(try_sweep(&t));
    const fenced b = fence((size_t)m->rows * sizeof(double), AT_START);
    double *wanted = zeros(m->rows, sizeof *wanted), *x = zeros(m->rows, sizeof *x);
    for (int32_t i = 0; i < m->rows; i++)
        store(b.at, SPRAT_F64, i, random_number(SPRAT_F64));
    REQUIRE_OK(sprat_sweep_solve(t.s, SPRAT_NO_TRANS, b.at, wanted));
    for (size_t offset = 0; offset < b.bytes; offset += page_bytes) {
        note(ON_CASE, "held up at byte %zu of b", offset);
        memset(x, 0xff, b.bytes);
        solve_with_trap(t.s, b, offset, x);
        REQUIRE(!memcmp(x, wanted, b.bytes));
    }
    free(wanted);
    free(x);
    fence_free(b);
    sprat_sweep_free(t.s);
}

static void a_thread_that_is_held_up_is_waited_for(void) {
    static const int shapes[] = {CHAIN, GRID_5, GRID_27, NARROW_BAND, MIXED_NODES};
    page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    for (int n = 0; n < COUNT(shapes); n++) {
        model m = make_system(shapes[n], 6000, SPRAT_GENERAL, SPRAT_F64);
        check_each_page(&m, SPRAT_LOWER);
        check_each_page(&m, SPRAT_UPPER);
        model_free(&m);
    }
}

int main(void) {
    const test_case tests[] = {TEST(a_thread_that_is_held_up_is_waited_for)};
    return run_suite(tests, COUNT(tests));
}
