#include "matrix.hpp"

#include <nanobind/stl/complex.h>
#include <nanobind/stl/string.h>

using namespace nb::literals;

namespace {

sprat_options options_of(int32_t threads, bool second_plan) {
    sprat_options options = {};
    options.flags = second_plan ? 0 : SPRAT_NO_SECOND_PLAN;
    options.threads = threads;
    return options;
}

// z = A x for a row-major block x, straight from the arrays.
void multiply_rows(Shape shape, const Given &indptr, const Given &indices, const Given &values,
                   const Given &x, const Filled &z, int32_t threads) {
    const sprat_csr csr = csr_of(shape, indptr, indices, values);
    sprat_options options = {};
    options.threads = threads;
    options.flags = SPRAT_BORROW;
    sprat_product product = {};
    product.x = x.data();
    product.z = z.data();
    product.vectors = count_vectors(x, z, false, csr.scalar, shape);
    product.layout = SPRAT_ROW_MAJOR;
    require(product.vectors > 0, "no vectors");
    without_gil([&] {
        sprat_matrix *a = nullptr;
        sprat_status status = sprat_from_csr(&a, &csr, &options);
        if (status == SPRAT_OK)
            status = sprat_multiply(a, &product);
        sprat_free(a);
        return status;
    });
}

} // namespace

template <class Make> void Matrix::create(Make make) {
    sprat_matrix *made = nullptr;
    without_gil([&] { return make(&made); });
    a.reset(made);
    check(sprat_describe(made, &fixed));
}

Matrix::Matrix(const nb::bytes &source, bool is_path, int32_t threads, bool second_plan) {
    const sprat_options options = options_of(threads, second_plan);
    const char *bytes = source.c_str();
    const size_t size = source.size();
    create([&](sprat_matrix **made) {
        return is_path ? sprat_load(made, bytes, &options)
                       : sprat_load_memory(made, bytes, size, &options);
    });
}

Matrix::Matrix(const std::string &format, Shape shape, const Given &major, const Given &minor,
               const Given &values, int symmetry, int32_t threads, bool second_plan,
               int64_t multiplies, int64_t vectors, bool values_change, bool store_f32,
               double measure_seconds, const std::string &force) {
    sprat_options options = options_of(threads, second_plan);
    options.multiplies = multiplies;
    options.vectors = vectors;
    options.flags |= values_change ? SPRAT_VALUES_CHANGE : 0;
    options.flags |= store_f32 ? SPRAT_STORE_F32 : 0;
    options.measure_seconds = measure_seconds;
    options.force = force.empty() ? nullptr : force.c_str();
    const auto tune = [&](auto form, auto from_form) {
        form.symmetry = sprat_symmetry(symmetry);
        create([&](sprat_matrix **made) { return from_form(made, &form, &options); });
    };
    if (format == "csr")
        tune(csr_of(shape, major, minor, values), sprat_from_csr);
    else if (format == "csc")
        tune(csc_of(shape, major, minor, values), sprat_from_csc);
    else if (format == "bsr")
        tune(bsr_of(shape, major, minor, values), sprat_from_bsr);
    else
        tune(coo_of(shape, major, minor, values), sprat_from_coo);
}

void Matrix::multiply(int op, const Given &x, const Filled &z, bool by_rows, const void *alpha,
                      const void *beta) const {
    const Shape shape = op ? Shape{fixed.cols, fixed.rows} : Shape{fixed.rows, fixed.cols};
    sprat_product product = {};
    product.op = sprat_op(op);
    product.alpha = alpha;
    product.x = x.data();
    product.beta = beta;
    product.z = z.data();
    product.vectors = count_vectors(x, z, by_rows, fixed.scalar, shape);
    product.layout = by_rows ? SPRAT_COL_MAJOR : SPRAT_ROW_MAJOR;
    if (z.size())
        turns.reading([&] { return sprat_multiply(a.get(), &product); });
}

void Matrix::apply(int op, const Given &x, const Filled &z, bool by_rows) const {
    multiply(op, x, z, by_rows, nullptr, nullptr);
}

// A real matrix reads only the real parts, which come first.
void Matrix::apply_add(int op, const Given &x, const Filled &z, bool by_rows,
                       std::complex<double> alpha, std::complex<double> beta) const {
    if (fixed.scalar == SPRAT_F64 || fixed.scalar == SPRAT_C64)
        return multiply(op, x, z, by_rows, &alpha, &beta);
    const std::complex<float> single_alpha(alpha), single_beta(beta);
    multiply(op, x, z, by_rows, &single_alpha, &single_beta);
}

void Matrix::update_values(const Given &values) {
    check_vector(values, fixed.scalar, fixed.values_given);
    turns.writing([&] { return sprat_update_values(a.get(), values.data()); });
}

void Matrix::to_csr(const Filled &indptr, const Filled &indices, const Filled &data) const {
    const sprat_index index = index_of(indptr.dtype(), indices.dtype());
    check_vector(data, fixed.scalar, fixed.entries);
    require(int64_t(indptr.size()) == fixed.rows + 1 && indices.size() == data.size(),
            "wrong lengths");
    turns.reading(
        [&] { return sprat_to_csr(a.get(), index, indptr.data(), indices.data(), data.data()); });
}

void Matrix::save(const nb::bytes &path) const {
    const char *name = path.c_str();
    turns.reading([&] { return sprat_save(a.get(), name); });
}

nb::bytes Matrix::to_bytes() const {
    std::string saved;
    turns.reading([&] {
        size_t size = 0;
        const sprat_status status = sprat_save_memory(a.get(), nullptr, &size);
        saved.resize(size);
        return status ? status : sprat_save_memory(a.get(), saved.data(), &size);
    });
    return nb::bytes(saved.data(), saved.size());
}

nb::dict Matrix::describe() const {
    sprat_info now = {};
    std::string plan, why;
    turns.reading([&] {
        const sprat_status status = sprat_describe(a.get(), &now);
        if (status == SPRAT_OK) {
            plan = now.plan;
            why = now.why;
        }
        return status;
    });
    nb::dict info = described(now, now.cols, plan);
    info["why"] = why;
    return info;
}

void bind_matrix(nb::module_ &module) {
    module.def("multiply_rows", multiply_rows, "shape"_a, "indptr"_a, "indices"_a, "values"_a,
               "x"_a, "z"_a.noconvert(), "threads"_a);
    nb::class_<Matrix>(module, "Matrix")
        .def(nb::init<const nb::bytes &, bool, int32_t, bool>(), "source"_a, "is_path"_a,
             "threads"_a, "second_plan"_a)
        .def(nb::init<const std::string &, Shape, const Given &, const Given &, const Given &, int,
                      int32_t, bool, int64_t, int64_t, bool, bool, double, const std::string &>(),
             "format"_a, "shape"_a, "major"_a, "minor"_a, "values"_a, "symmetry"_a = 0,
             "threads"_a = 0, "second_plan"_a = true, "multiplies"_a = 0, "vectors"_a = 0,
             "values_change"_a = false, "store_f32"_a = false, "measure_seconds"_a = 0.0,
             "force"_a = "")
        .def("apply", &Matrix::apply, "op"_a, "x"_a.noconvert(), "z"_a.noconvert(), "by_rows"_a)
        .def("apply_add", &Matrix::apply_add, "op"_a, "x"_a.noconvert(), "z"_a.noconvert(),
             "by_rows"_a, "alpha"_a, "beta"_a)
        .def("update_values", &Matrix::update_values, "values"_a)
        .def("to_csr", &Matrix::to_csr, "indptr"_a.noconvert(), "indices"_a.noconvert(),
             "data"_a.noconvert())
        .def("save", &Matrix::save, "path"_a)
        .def("to_bytes", &Matrix::to_bytes)
        .def("describe", &Matrix::describe);
}
