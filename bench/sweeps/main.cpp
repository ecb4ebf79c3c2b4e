// sprat-sweeps: for each square matrix, line up the contenders, check each, and time them in turns.
#include "report.hpp"
#include "system.hpp"

#include <algorithm>
#include <omp.h>
#include <sprat_sweep.h>

namespace {

const char *const help = R"(usage: sprat-sweeps KIND [OPTION]... FOLDER|FILE.csr...
Times one kind of sweep beside the serial loop and MKL, on the square matrices, in double.
Diagonals are raised until they dominate. KIND is one of:

  lower, upper  a triangular solve
  symmetric     a symmetric Gauss-Seidel sweep in place, on (A + A^T) / 2
  ilu0, ic0     both solves with the factors; those of ic0 are of (A + A^T) / 2

The options are these of sprat-peers: --only, --threads, --op store-f32, --force, --peers,
--rounds, --batch-ms, --verbose and --tsv.

Figures: over_X is X's time over Sprat's. X is the faster peer, the serial loop, or the limit:
Sprat's product with the same entries, which is 1.5 products for a symmetric sweep. setup is the
analysis, factoring and packing, in runs of the serial loop. size and peak are over CSR's bytes.
)";

const struct {
    std::string name;
    Kind kind;
    sprat_sweep_kind own;
} kinds[] = {{"lower", Kind::lower, SPRAT_LOWER},
             {"upper", Kind::upper, SPRAT_UPPER},
             {"symmetric", Kind::symmetric, SPRAT_SSOR},
             {"ilu0", Kind::ilu0, SPRAT_ILU0},
             {"ic0", Kind::ic0, SPRAT_IC0}};

void require(sprat_status status) {
    if (status)
        throw std::runtime_error(sprat_last_error());
}

sprat_csr csr_of(const Matrix &a) {
    return {a.rows,       a.cols,         SPRAT_F64, SPRAT_I32,     a.ptr.data(),
            a.ind.data(), a.values.get(), 0,         SPRAT_GENERAL, {}};
}

Contender sweep(const System &s, sprat_sweep_kind kind, const sprat_options &options, int rounds) {
    const sprat_csr csr = csr_of(s.a);
    const sprat_sweep_method method = {kind, 0, 0, {}};
    std::shared_ptr<sprat_sweep> handle;
    std::vector<double> seconds;
    const size_t memory = reset_peak_memory();
    for (int round = 0; round < std::min(rounds, 3); round++) {
        handle = nullptr;
        sprat_sweep *made = nullptr;
        const double start = omp_get_wtime();
        require(sprat_sweep_from_csr(&made, &csr, &method, &options));
        seconds.push_back(omp_get_wtime() - start);
        handle.reset(made, sprat_sweep_free);
    }
    Contender c("sprat", Role::subject, nullptr, [&s, handle] {
        void *b = s.b.get(), *x = s.x.get();
        require(s.kind == Kind::symmetric
                    ? sprat_sweep_relax(handle.get(), SPRAT_FORWARD_BACKWARD, b, x, x)
                    : sprat_sweep_solve(handle.get(), SPRAT_NO_TRANS, b, x));
    });
    sprat_sweep_info info;
    require(sprat_sweep_describe(handle.get(), &info));
    c.setup_seconds = median(seconds);
    c.storage_error = options.flags & SPRAT_STORE_F32 ? 0x1p-24 : 0;
    c.plan = "threads: " + std::to_string(info.threads) + "; " + info.plan;
    c.plan_bytes = size_t(info.plan_bytes);
    c.peak_bytes = std::max(peak_memory(), memory) - memory;
    return c;
}

Contender limit(const System &s, const sprat_options &options) {
    const sprat_csr csr = csr_of(s.a);
    sprat_matrix *made = nullptr;
    require(sprat_from_csr(&made, &csr, &options));
    const std::shared_ptr<sprat_matrix> a(made, sprat_free);
    return {"limit", Role::yardstick, nullptr, [&s, a] {
                require(sprat_mv_f64(a.get(), SPRAT_NO_TRANS, 1, doubles(s.b), 0, doubles(s.x)));
            }};
}

std::vector<double> result_of(const System &s, const Contender &c) {
    double *x = doubles(s.x);
    const double unsolved = c.name == "mkl-opt" ? 1e10 : NAN; // MKL's solves pass on a NaN in x
    for (int i = 0; i < s.a.rows; i++)
        x[i] =
            s.kind == Kind::symmetric ? (i % 3 - 1) / doubles(s.a.values)[s.diagonal[i]] : unsolved;
    c.run();
    return {x, x + s.a.rows};
}

// Whether it gives the serial loop's result. A peer's wrong answer drops that peer; any other ends
// the run.
bool is_right(const System &s, const Contender &c, const std::vector<double> &right,
              const std::string &name) {
    const std::vector<double> x = result_of(s, c);
    double error = 0, size = 0;
    for (size_t i = 0; i < x.size(); i++) {
        error += (x[i] - right[i]) * (x[i] - right[i]);
        size += right[i] * right[i];
    }
    if (std::sqrt(error) <= 1000 * (0x1p-46 + c.storage_error) * std::sqrt(size))
        return true;
    if (c.role != Role::peer || c.name == "plain")
        throw std::runtime_error(name + ": " + c.name + " is wrong; " + c.plan);
    std::fprintf(stderr, "%s: %s is off by %g; left out\n", name.c_str(), c.name.c_str(),
                 std::sqrt(error / size));
    return false;
}

// Factors can have one where diagonal entries only equal the rest of their rows.
bool has_zero_pivot(const System &s, const Matrix &m) {
    return std::any_of(s.diagonal.begin(), s.diagonal.end(),
                       [&](int k) { return doubles(m.values)[k] == 0; });
}

void run(const Settings &settings, Kind kind, sprat_sweep_kind own) {
    sprat_options options = {};
    options.flags = settings.operation == Operation::store_f32 ? SPRAT_STORE_F32 : 0;
    Report report(settings);
    for (const auto &file : settings.files) {
        const Matrix given = load(file, SPRAT_F64);
        if (given.rows != given.cols)
            continue;
        const System s(kind, given);
        const Matrix m = s.has_factors() ? serial_factors(s) : s.a;
        if (has_zero_pivot(s, m)) {
            std::fprintf(stderr, "%s: its factors are singular; left out\n", file.stem().c_str());
            continue;
        }
        Contenders all = {serial_loop(s, m), sweep(s, own, options, settings.effort.rounds)};
#ifdef WITH_MKL
        if (settings.wants("mkl-opt"))
            all.push_back(mkl(s, m));
#endif
        for (const std::string &technique : settings.forced) {
            sprat_options forcing = options;
            forcing.force = technique.c_str();
            all.push_back(sweep(s, own, forcing, 1));
            all.back().name = technique;
            all.back().role = Role::forced;
        }
        const std::vector<double> right = result_of(s, all[0]);
        all.erase(std::remove_if(all.begin(), all.end(),
                                 [&](auto &c) { return !is_right(s, c, right, file.stem()); }),
                  all.end());
        all.push_back(limit(s, options));
        race(all, settings.effort);
        for (double &seconds : all.back().samples)
            seconds *= kind == Kind::symmetric ? 1.5 : 1;
        report.add(file, s.a, all);
    }
    report.end_set();
}

} // namespace

int main(int argc, char **argv) try {
    const std::string word = argc > 1 ? argv[1] : "";
    if (word == "--help")
        return std::fputs(help, stdout) < 0;
    const auto *kind = std::find_if(std::begin(kinds), std::end(kinds),
                                    [&](const auto &k) { return k.name == word; });
    if (kind == std::end(kinds))
        throw std::invalid_argument("the first word must be a kind of sweep");
    std::optional<Settings> settings = parse(argc - 1, argv + 1);
    if (!settings)
        return 0;
    const Operation operation = settings->operation;
    if (settings->scalar != SPRAT_F64 || settings->vectors > 1 ||
        (operation != Operation::multiply && operation != Operation::store_f32))
        throw std::invalid_argument("it times one vector of doubles, and no --op but store-f32");
    settings->title = word + settings->title.substr(settings->title.find(','));
    run(*settings, kind->kind, kind->own);
    return 0;
} catch (const std::invalid_argument &error) {
    std::fprintf(stderr, "sprat-sweeps: %s (see --help)\n", error.what());
    return 2;
} catch (const std::exception &error) {
    std::fprintf(stderr, "sprat-sweeps: %s\n", error.what());
    return 1;
}
