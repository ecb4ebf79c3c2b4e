/* Phases and teams, on Sprat's own threads or on OpenMP's. */
#include "base/float_mode.h"
#include "base/host.h"
#include "meeting.h"
#include "support/suite.h"

#include <fenv.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { MOST_TASKS = 400 };

/* Plain memory, so that ThreadSanitizer checks the order of a phase and of what surrounds it. */
typedef struct tally {
    sprat_host host;
    int32_t phases, most_tasks;
    int32_t runs[MOST_TASKS];
    bool wrong;
} tally;

static void count_run(void *data, int32_t i) { ((tally *)data)->runs[i]++; }

static void run_phases(void *data) {
    tally *t = data;
    for (int32_t phase = 0; phase < t->phases; phase++) {
        const int32_t count = (int32_t)(mix((uint64_t)phase, 0) % (uint64_t)(t->most_tasks + 1));
        memset(t->runs, 0, sizeof t->runs);
        sprat_parallel(&t->host, count, count_run, t);
        for (int32_t i = 0; i < MOST_TASKS; i++)
            t->wrong |= t->runs[i] != (i < count);
    }
}

static void each_task_runs_once(void) {
    static const int32_t sizes[] = {1, 2, 3, 9, 10, 192};
    for (int i = 0; i < COUNT(sizes); i++) {
        note(ON_CASE, "%d threads", sizes[i]);
        tally t = {.host = {.threads = sizes[i]},
                   .phases = scaled(400) / sizes[i] + 5,
                   .most_tasks = 2 * sizes[i]};
        run_phases(&t);
        sprat_with_team(&t.host, sizes[i], run_phases, &t);
        sprat_with_team(&t.host, 2, run_phases, &t);
        REQUIRE(!t.wrong);
    }
}

static void run_in_inner_team(void *data) {
    sprat_with_team(&((tally *)data)->host, 4, run_phases, data);
}

static void run_own_team(void *data, int32_t i) { run_in_inner_team((tally *)data + i); }

static void teams_and_phases_nest(void) {
    tally t[3];
    for (int i = 0; i < COUNT(t); i++)
        t[i] = (tally){.host = {.threads = 3}, .phases = 20, .most_tasks = 6};
    sprat_with_team(&t[0].host, 3, run_in_inner_team, &t[0]);
    sprat_parallel(&t[0].host, COUNT(t), run_own_team, t);
    REQUIRE(!t[0].wrong && !t[1].wrong && !t[2].wrong);
}

static void many_callers_share_the_pool(void) {
    tally t[4];
    for (int round = scaled(20); round > 0; round--) {
        for (int i = 0; i < COUNT(t); i++)
            t[i] = (tally){.host = {.threads = 2 + i}, .phases = 20, .most_tasks = 8};
        run_together(COUNT(t), run_own_team, t);
        for (int i = 0; i < COUNT(t); i++)
            REQUIRE(!t[i].wrong);
    }
}

static void call_from_another_thread(void *data) { run_together(1, run_own_team, data); }

static void a_busy_team_blocks_nobody(void) {
    tally t = {.host = {.threads = 2}, .phases = 20, .most_tasks = 4};
    sprat_with_team(&t.host, 2, call_from_another_thread, &t);
    REQUIRE(!t.wrong);
}

static void a_task_keeps_its_thread_and_gets_the_callers_mode(void) {
    meeting first = {.host = {.threads = 12}}, later = {.host = first.host};
    hold_meeting(&first);
    for (int round = 0; round < 4; round++) {
        const int rounding = round < 2 ? FE_UPWARD : FE_TONEAREST;
        fesetround(rounding);
        usleep(2000); /* the threads fall asleep */
        sprat_with_team(&later.host, round % 2 ? 12 : 1, hold_meeting, &later);
        fesetround(FE_TONEAREST);
        REQUIRE(later.count == first.count && pthread_equal(later.threads[0], pthread_self()));
        for (int i = 0; i < later.count; i++) {
            REQUIRE(pthread_equal(later.threads[i], first.threads[i]));
            REQUIRE((later.thirds[i] > first.thirds[i]) == (rounding == FE_UPWARD));
        }
    }
}

static void count_calls(void *calls, void (*body)(void *data, int32_t i), void *data,
                        int32_t count) {
    ++*(int *)calls;
    for (int32_t i = count; i-- > 0;)
        body(data, i);
}

static void three_phases(void *data) {
    tally *t = data;
    for (int phase = 0; phase < 3; phase++)
        sprat_parallel(&t->host, 5, count_run, t);
}

static void each_phase_is_one_run_of_the_hosts(void) {
    int calls = 0;
    tally t = {.host = {.tasks = {count_calls, &calls}, .threads = 4}};
    sprat_with_team(&t.host, 4, three_phases, &t);
    REQUIRE(calls == 3 && t.runs[0] == 3 && t.runs[4] == 3);
    REQUIRE(!sprat_tasks_may_wait(&t.host));
}

static void run_rounding_down(void *kept, void (*body)(void *data, int32_t i), void *data,
                              int32_t count) {
    fesetround(FE_DOWNWARD);
    const uint64_t mode = sprat_float_mode();
    count_calls(&(int){0}, body, data, count);
    *(bool *)kept = sprat_float_mode() == mode;
    fesetround(FE_TONEAREST);
}

static void a_hosts_thread_gets_its_own_mode_back(void) {
    bool kept = false;
    tally t = {.host = {.tasks = {run_rounding_down, &kept}, .threads = 2}};
    sprat_parallel(&t.host, 2, count_run, &t);
    REQUIRE(kept && t.runs[1] == 1);
}

static void run_three_phases(void *data, int32_t i) { three_phases((tally *)data + i); }

/* A host's pool need not be able to run a batch from inside another. */
static void a_task_does_not_call_the_host_again(void) {
    int calls = 0;
    const sprat_host host = {.tasks = {count_calls, &calls}, .threads = 4};
    tally t[2] = {{.host = host}, {.host = host}};
    sprat_parallel(&host, COUNT(t), run_three_phases, t);
    REQUIRE(calls == 1 && t[0].runs[4] == 3 && t[1].runs[4] == 3);
}

static void the_default_count_can_be_set(void) {
    const sprat_host host = {0};
    const int32_t before = sprat_default_threads();
    sprat_set_default_threads(1);
    REQUIRE(sprat_workers(&host, 1e9, 1) == 1);
    sprat_set_default_threads(0);
    REQUIRE(sprat_workers(&host, 1e9, 1) == before);
}

#ifdef _OPENMP
static void note_region(void *size, int32_t i) {
    if (i == 0)
        *(int *)size = omp_get_num_threads();
}

/* libgomp would end the threads that a smaller region left out. */
static void a_region_has_all_processors_and_no_more(void) {
    const sprat_host host = {.threads = INT32_MAX};
    for (int32_t count = 2; count < 1000; count *= 8) {
        int size = 1;
        sprat_parallel(&host, count, note_region, &size);
        REQUIRE(size == omp_get_num_procs());
    }
}
#endif

int main(void) {
    alarm(300); /* a hang ends as a failure */
    const test_case tests[] = {
        TEST(each_task_runs_once),
        TEST(teams_and_phases_nest),
        TEST(many_callers_share_the_pool),
        TEST(a_busy_team_blocks_nobody),
        TEST(a_task_keeps_its_thread_and_gets_the_callers_mode),
        TEST(each_phase_is_one_run_of_the_hosts),
        TEST(a_hosts_thread_gets_its_own_mode_back),
        TEST(a_task_does_not_call_the_host_again),
        TEST(the_default_count_can_be_set),
#ifdef _OPENMP
        TEST(a_region_has_all_processors_and_no_more),
#endif
    };
    return run_suite(tests, COUNT(tests));
}
