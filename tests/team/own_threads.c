/* Sprat's own threads. Each case runs in a forked child, which reads its settings afresh and uses
 * them even if the parent has used OpenMP's. */
#define _GNU_SOURCE
#include "base/float_mode.h"
#include "base/pool.h"
#include "base/team.h"
#include "meeting.h"
#include "support/suite.h"

#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 12, MANY = 192 };

static int started, most_started = INT32_MAX;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
bool __real_sprat_start_thread(sprat_thread *thread);

bool __wrap_sprat_start_thread(sprat_thread *thread) {
    if (started == most_started)
        return false;
    started++;
    return __real_sprat_start_thread(thread);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* `variable` is the only one of OpenMP's that the child has. */
static void in_child(void (*check)(void), const char *variable, const char *value) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(120); /* a hang ends as a failure */
        clearenv();
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        if (variable)
            setenv(variable, value, 1);
        started = 0;
        check();
        _exit(0);
    }
    int status = -1;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static int32_t threads_that_meet(int32_t offered) {
    meeting m = {.host = {.threads = offered}};
    hold_meeting(&m);
    return m.count;
}

static void count_run(void *runs, int32_t i) { ((int *)runs)[i]++; }

static void check_each_ran_once(const int *runs, int count) {
    for (int i = 0; i < count; i++)
        REQUIRE(runs[i] == 1);
}

static void meet_on_new_threads(void) {
    REQUIRE(threads_that_meet(THREADS) == THREADS && started == THREADS - 1);
}

static void a_forked_child_is_threaded(void) {
    skip_if_forks_cannot_thread();
    threads_that_meet(THREADS);
    in_child(meet_on_new_threads, NULL, NULL);
}

static void fork_in_a_callback(void *unused) {
    (void)unused;
    in_child(meet_on_new_threads, NULL, NULL);
}

static void a_child_forked_inside_a_team_is_threaded(void) {
    skip_if_forks_cannot_thread();
    sprat_with_team(&(sprat_host){.threads = 2}, 2, fork_in_a_callback, NULL);
}

static int sleepers(const sprat_team *team) {
    int count = 0;
    for (int32_t s = 0; s < team->members - 1; s++)
        count += team->seats[s].asleep;
    return count;
}

static void count_sleepers_of_others(void *team, int32_t i) {
    const sprat_team *t = team;
    const sprat_team others = {t->seats + 2, t->members - 2};
    if (i == 0)
        REQUIRE(sleepers(&others) == THREADS - 3);
}

static void sleep_through_small_phases(void *host) {
    const sprat_team *team = sprat_current_team;
    REQUIRE(team->members == THREADS);
    while (sleepers(team) < THREADS - 1)
        usleep(1000);
    for (int round = 0; round < 50; round++)
        sprat_parallel(host, 3, count_sleepers_of_others, (void *)team);
}

static void check_sleep(void) {
    sprat_host host = {.threads = THREADS};
    threads_that_meet(THREADS);
    sprat_with_team(&host, THREADS, sleep_through_small_phases, &host);
}

static void idle_threads_sleep_and_wake_only_for_work(void) {
    in_child(check_sleep, NULL, NULL);
    in_child(check_sleep, "OMP_WAIT_POLICY", "PASSIVE");
}

static void stay_awake(void *unused) {
    (void)unused;
    usleep(30000);
    REQUIRE(sprat_current_team->members == 2 && sleepers(sprat_current_team) == 0);
}

static void check_no_sleep(void) {
    threads_that_meet(2);
    sprat_with_team(&(sprat_host){.threads = 2}, 2, stay_awake, NULL);
}

static void active_threads_stay_awake(void) {
    in_child(check_no_sleep, "OMP_WAIT_POLICY", "active");
}

/* No thread ever comes to these seats. */
static void late_threads_hold_nobody_up(void) {
    static sprat_seat seats[MANY - 1];
    for (int s = 0; s < COUNT(seats); s++)
        sprat_seat_init(&seats[s]);
    for (int32_t members = 2; members <= MANY; members++) {
        int runs[MANY] = {0};
        sprat_team_run(&(sprat_phase){count_run, runs, MANY, sprat_float_mode(), {seats, members}});
        check_each_ran_once(runs, MANY);
    }
}

static void check_no_thread_started(void) {
    int runs[MANY] = {0};
    most_started = 0;
    sprat_parallel(&(sprat_host){.threads = THREADS}, MANY, count_run, runs);
    check_each_ran_once(runs, MANY);
}

static void check_two_threads_started(void) {
    most_started = 2;
    meeting m = {.host = {.threads = THREADS}};
    sprat_with_team(&m.host, THREADS, hold_meeting, &m);
    REQUIRE(m.count == 3);
    REQUIRE(sprat_pool_reserve(THREADS).members == THREADS); /* no seat stays taken */
}

static void it_runs_on_the_threads_that_start(void) {
    in_child(check_no_thread_started, NULL, NULL);
    in_child(check_two_threads_started, NULL, NULL);
}

static void check_limit_of_five(void) { REQUIRE(threads_that_meet(THREADS) == 5 && started == 4); }

static void the_thread_limit_holds(void) { in_child(check_limit_of_five, "OMP_THREAD_LIMIT", "5"); }

static void check_mask_of_one(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    REQUIRE(threads_that_meet(0) == 1 && started == 0);
}

static void the_default_count_follows_the_affinity_mask(void) {
    if (getenv("OMP_NUM_THREADS") || getenv("OMP_PROC_BIND") || getenv("OMP_PLACES"))
        skip_test("the environment gives a count or places");
    in_child(check_mask_of_one, NULL, NULL);
}

int main(void) {
    const test_case tests[] = {TEST(a_forked_child_is_threaded),
                               TEST(a_child_forked_inside_a_team_is_threaded),
                               TEST(idle_threads_sleep_and_wake_only_for_work),
                               TEST(active_threads_stay_awake),
                               TEST(late_threads_hold_nobody_up),
                               TEST(it_runs_on_the_threads_that_start),
                               TEST(the_thread_limit_holds),
                               TEST(the_default_count_follows_the_affinity_mask)};
    return run_suite(tests, COUNT(tests));
}
