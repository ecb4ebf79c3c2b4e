// sprat._native: a handle, and the checks that keep the library inside NumPy's arrays.
#include "workers.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <complex>
#include <memory>
#include <mutex>
#include <shared_mutex>

namespace nb = nanobind;
using namespace nb::literals;

namespace {

using Given = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Filled = nb::ndarray<nb::c_contig, nb::device::cpu>;
using Pair = std::array<int64_t, 2>;

void check(sprat_status status) {
    if (status == SPRAT_OK)
        return;
    PyObject *type = status == SPRAT_ERROR_MEMORY ? PyExc_MemoryError
                     : status == SPRAT_ERROR_IO   ? PyExc_OSError
                                                  : PyExc_ValueError;
    PyErr_Format(type, "%s", sprat_last_error());
    throw nb::python_error();
}

void require(bool holds, const char *otherwise) {
    if (!holds)
        throw nb::value_error(otherwise);
}

template <class Call> void without_gil(Call call) {
    sprat_status status = SPRAT_OK;
    {
        const nb::gil_scoped_release released;
        status = call();
    }
    check(status);
}

sprat_scalar scalar_of(nb::dlpack::dtype type) {
    const nb::dlpack::dtype types[] = {nb::dtype<double>(), nb::dtype<float>(),
                                       nb::dtype<std::complex<double>>(),
                                       nb::dtype<std::complex<float>>()};
    const auto found = std::find(types, types + 4, type) - types;
    require(found < 4, "values must be real or complex floats of 32 or 64 bits");
    return sprat_scalar(found);
}

sprat_index index_of(nb::dlpack::dtype first, nb::dlpack::dtype second) {
    require(first == second && (first == nb::dtype<int32_t>() || first == nb::dtype<int64_t>()),
            "both index arrays must be int32, or both int64");
    return first == nb::dtype<int32_t>() ? SPRAT_I32 : SPRAT_I64;
}

// The library checks all that the arrays hold, but cannot see where they end.
void check_lengths(const Given &indptr, int64_t lines, const Given &indices, size_t items) {
    require(int64_t(indptr.size()) == lines + 1 && lines >= 0, "indptr does not fit the shape");
    const int64_t last = indptr.itemsize() == 4
                             ? static_cast<const int32_t *>(indptr.data())[lines]
                             : static_cast<const int64_t *>(indptr.data())[lines];
    require(last <= int64_t(std::min(indices.size(), items)), "indptr ends beyond indices or data");
}

template <class Form>
Form form_of(Pair shape, const Given &major, const Given &minor, const Given &values) {
    Form form = {};
    form.rows = shape[0];
    form.cols = shape[1];
    form.scalar = scalar_of(values.dtype());
    form.index = index_of(major.dtype(), minor.dtype());
    form.values = values.data();
    return form;
}

sprat_options options_of(int32_t threads, bool second_plan) {
    sprat_options options = {};
    options.flags = second_plan ? 0 : SPRAT_NO_SECOND_PLAN;
    use_workers(options, threads);
    return options;
}

class Handle {
  public:
    // From a saved plan: `source` is its bytes, or the name of its file.
    Handle(const nb::bytes &source, bool is_path, int32_t threads, bool second_plan)
        : options(options_of(threads, second_plan)) {
        const char *bytes = source.c_str();
        const size_t size = source.size();
        create([&](sprat_matrix **made) {
            return is_path ? sprat_load(made, bytes, &options)
                           : sprat_load_memory(made, bytes, size, &options);
        });
    }

    Handle(const std::string &format, Pair shape, const Given &major, const Given &minor,
           const Given &values, int32_t threads, bool second_plan, int64_t multiplies,
           bool values_change, bool store_f32, double measure_seconds, const std::string &force)
        : options(options_of(threads, second_plan)) {
        options.multiplies = multiplies;
        options.flags |=
            (values_change ? SPRAT_VALUES_CHANGE : 0) | (store_f32 ? SPRAT_STORE_F32 : 0);
        options.measure_seconds = measure_seconds;
        options.force = force.empty() ? nullptr : force.c_str();
        if (format == "csr") {
            auto csr = form_of<sprat_csr>(shape, major, minor, values);
            check_lengths(major, csr.rows, minor, values.size());
            csr.row_ptr = major.data(), csr.col_ind = minor.data();
            create([&](sprat_matrix **made) { return sprat_from_csr(made, &csr, &options); });
        } else if (format == "csc") {
            auto csc = form_of<sprat_csc>(shape, major, minor, values);
            check_lengths(major, csc.cols, minor, values.size());
            csc.col_ptr = major.data(), csc.row_ind = minor.data();
            create([&](sprat_matrix **made) { return sprat_from_csc(made, &csc, &options); });
        } else if (format == "bsr") {
            auto bsr = form_of<sprat_bsr>(shape, major, minor, values);
            require(values.ndim() == 3 && int32_t(values.shape(1)) > 0, "data must hold blocks");
            bsr.block_rows = int32_t(values.shape(1)), bsr.block_cols = int32_t(values.shape(2));
            bsr.block_layout = SPRAT_ROW_MAJOR;
            check_lengths(major, (bsr.rows + bsr.block_rows - 1) / bsr.block_rows, minor,
                          values.shape(0));
            bsr.row_ptr = major.data(), bsr.col_ind = minor.data();
            create([&](sprat_matrix **made) { return sprat_from_bsr(made, &bsr, &options); });
        } else {
            auto coo = form_of<sprat_coo>(shape, major, minor, values);
            require(major.size() == values.size() && minor.size() == values.size(),
                    "row, col and data differ in length");
            coo.entries = int64_t(values.size());
            coo.row_ind = major.data(), coo.col_ind = minor.data();
            create([&](sprat_matrix **made) { return sprat_from_coo(made, &coo, &options); });
        }
    }

    // x and z are vectors, or hold one vector in each column (or, with `by_rows`, in each row).
    void multiply(int op, const Given &x, const Filled &z, bool by_rows) const {
        require(x.ndim() == z.ndim() && (x.ndim() == 1 || x.ndim() == 2), "wrong dimensions");
        const size_t along = x.ndim() == 2 && by_rows,
                     vectors = x.ndim() == 2 ? x.shape(!along) : 1;
        require(int64_t(x.shape(along)) == (op ? fixed.rows : fixed.cols) &&
                    int64_t(z.shape(along)) == (op ? fixed.cols : fixed.rows) &&
                    z.size() == z.shape(along) * vectors,
                "dimension mismatch");
        require(scalar_of(x.dtype()) == fixed.scalar && z.dtype() == x.dtype(), "wrong type");
        sprat_product product = {};
        product.op = sprat_op(op);
        product.x = x.data();
        product.z = z.data();
        product.vectors = int64_t(vectors);
        product.layout = by_rows ? SPRAT_COL_MAJOR : SPRAT_ROW_MAJOR;
        if (z.size())
            reading([&] { return sprat_multiply(a.get(), &product); });
    }

    void update_values(const Given &values) {
        require(scalar_of(values.dtype()) == fixed.scalar, "wrong type");
        require(int64_t(values.size()) == fixed.values_given, "wrong number of values");
        without_gil([&] {
            const std::unique_lock alone(lock);
            return sprat_update_values(a.get(), values.data());
        });
    }

    void to_csr(const Filled &indptr, const Filled &indices, const Filled &data) const {
        const sprat_index index = index_of(indptr.dtype(), indices.dtype());
        require(scalar_of(data.dtype()) == fixed.scalar, "wrong type");
        require(int64_t(indptr.size()) == fixed.rows + 1 && indices.size() == data.size() &&
                    int64_t(data.size()) == fixed.entries,
                "wrong lengths");
        reading([&] {
            return sprat_to_csr(a.get(), index, indptr.data(), indices.data(), data.data());
        });
    }

    void save(const nb::bytes &path) const {
        const char *name = path.c_str();
        reading([&] { return sprat_save(a.get(), name); });
    }

    nb::bytes to_bytes() const {
        std::string saved;
        reading([&] {
            size_t size = 0;
            const sprat_status status = sprat_save_memory(a.get(), nullptr, &size);
            saved.resize(size);
            return status ? status : sprat_save_memory(a.get(), saved.data(), &size);
        });
        return nb::bytes(saved.data(), saved.size());
    }

    nb::dict describe() const {
        sprat_info now = {};
        std::string plan, why;
        reading([&] {
            const sprat_status status = sprat_describe(a.get(), &now);
            if (status == SPRAT_OK)
                plan = now.plan, why = now.why;
            return status;
        });
        const char *const types[] = {"float64", "float32", "complex128", "complex64"};
        nb::dict info;
        info["rows"] = now.rows;
        info["cols"] = now.cols;
        info["dtype"] = types[now.scalar];
        info["entries"] = now.entries;
        info["values_given"] = now.values_given;
        info["threads"] = std::min(now.threads, threads_allowed(options));
        info["plan_bytes"] = now.plan_bytes;
        info["isa"] = now.isa;
        info["plan"] = plan;
        info["why"] = why;
        return info;
    }

  private:
    sprat_options options;
    std::unique_ptr<sprat_matrix, void (*)(sprat_matrix *)> a{nullptr, sprat_free};
    sprat_info fixed = {};          // only the fields that no update changes are read
    mutable std::shared_mutex lock; // an update needs the handle alone

    template <class Make> void create(Make make) {
        sprat_matrix *made = nullptr;
        without_gil([&] { return make(&made); });
        a.reset(made);
        check(sprat_describe(made, &fixed));
    }

    template <class Call> void reading(Call call) const {
        without_gil([&] {
            const std::shared_lock shared(lock);
            return call();
        });
    }
};

} // namespace

NB_MODULE(_native, m) { // NOLINT(performance-unnecessary-value-param)
    m.attr("version") = sprat_version();
    nb::class_<Handle>(m, "Handle")
        .def(nb::init<const nb::bytes &, bool, int32_t, bool>(), "source"_a, "is_path"_a,
             "threads"_a, "second_plan"_a)
        .def(nb::init<const std::string &, Pair, const Given &, const Given &, const Given &,
                      int32_t, bool, int64_t, bool, bool, double, const std::string &>(),
             "format"_a, "shape"_a, "major"_a, "minor"_a, "values"_a, "threads"_a = 0,
             "second_plan"_a = true, "multiplies"_a = 0, "values_change"_a = false,
             "store_f32"_a = false, "measure_seconds"_a = 0.0, "force"_a = "")
        .def("multiply", &Handle::multiply, "op"_a, "x"_a.noconvert(), "z"_a.noconvert(),
             "by_rows"_a)
        .def("update_values", &Handle::update_values, "values"_a)
        .def("to_csr", &Handle::to_csr, "indptr"_a.noconvert(), "indices"_a.noconvert(),
             "data"_a.noconvert())
        .def("save", &Handle::save, "path"_a)
        .def("to_bytes", &Handle::to_bytes)
        .def("describe", &Handle::describe);
}
