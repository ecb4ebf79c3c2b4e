#include "workers.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <omp.h>
#include <pthread.h>
#include <thread>
#include <utility>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
constexpr auto awake_time = std::chrono::milliseconds(5);

struct Share {
    void (*task)(void *data, int32_t i);
    void *data;
    int32_t first, end;

    void run() const {
        for (int32_t i = first; i < end; i++)
            task(data, i);
    }
};

bool is_bound() { return omp_get_proc_bind() != omp_proc_bind_false && omp_get_num_places() > 0; }

// Under OMP_PROC_BIND the caller is bound to one place, which a new thread would inherit.
void bind_to_place([[maybe_unused]] int number) {
#ifdef __linux__
    if (!is_bound())
        return;
    const int place = number % omp_get_num_places();
    std::vector<int> cpus(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data());
    cpu_set_t set;
    CPU_ZERO(&set);
    for (const int cpu : cpus)
        CPU_SET(cpu, &set);
    sched_setaffinity(0, sizeof set, &set);
#endif
}

class alignas(128) Worker {
  public:
    explicit Worker(int number) : thread(&Worker::serve, this, number) {}

    pthread_t id() { return thread.native_handle(); }

    void offer(const Share &offered) {
        share = offered;
        state = OFFERED;
        if (asleep) {
            const std::lock_guard lock(bed);
            alarm.notify_one();
        }
    }

    // Runs the share, unless the other side has taken it.
    void take() {
        State expected = OFFERED;
        if (state.compare_exchange_strong(expected, TAKEN)) {
            share.run();
            state = IDLE;
        }
    }

    void join() const {
        while (state != IDLE)
            std::this_thread::yield();
    }

  private:
    enum State { IDLE, OFFERED, TAKEN };
    std::atomic<State> state = IDLE;
    std::atomic<bool> asleep = false;
    Share share = {};
    std::mutex bed;
    std::condition_variable alarm;
    std::thread thread; // last, since it starts at once

    void await_offer() {
        const auto bedtime = Clock::now() + awake_time;
        while (state != OFFERED && Clock::now() < bedtime)
            std::this_thread::yield();
        if (state == OFFERED)
            return;
        std::unique_lock lock(bed);
        asleep = true;
        if (state != OFFERED) // no loop: an offer that was taken back still means that more follow
            alarm.wait(lock);
        asleep = false;
    }

    void serve(int number) {
        bind_to_place(number);
        for (;;) {
            await_offer();
            take();
        }
    }
};

struct Team {
    std::atomic<bool> busy = false;
    std::vector<std::unique_ptr<Worker>> workers;
    std::pair<int, int> spread_for; // the caller's processor, and the number of helpers
    bool pinned = false;

    // Returns how many of the wanted workers there are: the system may refuse a thread.
    int hire(size_t wanted) noexcept {
        try {
            workers.reserve(wanted);
            while (workers.size() < wanted)
                workers.push_back(std::make_unique<Worker>(workers.size() + 1));
        } catch (const std::exception &) {
            return int(workers.size());
        }
        return int(wanted);
    }

    // The idle threads of BLAS look busy, so the system would leave one alone on a processor and
    // put two of ours on another. A team that needs every processor therefore gets one each.
    void spread([[maybe_unused]] int helpers) {
#ifdef __linux__
        const std::pair now(sched_getcpu(), helpers);
        cpu_set_t allowed;
        if (std::exchange(spread_for, now) == now || now.first < 0 || is_bound() ||
            sched_getaffinity(0, sizeof allowed, &allowed))
            return;
        const bool was_pinned = std::exchange(pinned, CPU_COUNT(&allowed) == helpers + 1);
        for (int n = 0, cpu = now.first; (pinned || was_pinned) && n < int(workers.size()); n++) {
            cpu_set_t own = allowed;
            if (pinned && n < helpers) {
                do
                    cpu = (cpu + 1) % CPU_SETSIZE;
                while (!CPU_ISSET(cpu, &allowed));
                CPU_ZERO(&own);
                CPU_SET(cpu, &own);
            }
            pthread_setaffinity_np(workers[n]->id(), sizeof own, &own);
        }
#endif
    }
};

// Never freed, since its threads outlive the interpreter. A forked child starts a team of its own.
Team *team = [] {
    pthread_atfork(nullptr, nullptr, [] { team = new Team; });
    return new Team;
}();

const int threads_at_import = omp_get_max_threads();

// The same thread gets the same rows each time, and finds them in its cache.
Share part(const Share &all, int64_t n, int parts) {
    return {all.task, all.data, int32_t(all.end * n / parts), int32_t(all.end * (n + 1) / parts)};
}

// The context of the tasks is the number of threads that was asked for.
int limit_of(const void *context) {
    return context ? int(reinterpret_cast<intptr_t>(context)) : omp_get_max_threads();
}

void run(void *context, void (*task)(void *data, int32_t i), void *data, int32_t count) {
    const Share all = {task, data, 0, count};
    const int threads = std::min(count, limit_of(context));
    if (threads < 2 || team->busy.exchange(true))
        return all.run();
    const int helpers = team->hire(threads - 1);
    team->spread(helpers);
    for (int n = 0; n < helpers; n++)
        team->workers[n]->offer(part(all, n + 1, helpers + 1));
    part(all, 0, helpers + 1).run();
    for (int n = 0; n < helpers; n++)
        team->workers[n]->take();
    for (int n = 0; n < helpers; n++)
        team->workers[n]->join();
    team->busy = false;
}

} // namespace

void use_workers(sprat_options &options, int32_t wanted) {
    options.tasks = {run, reinterpret_cast<void *>(intptr_t(wanted))};
    options.threads = wanted ? wanted : std::max(threads_at_import, omp_get_max_threads());
}

int threads_allowed(const sprat_options &options) {
    return std::min(options.threads, limit_of(options.tasks.context));
}
