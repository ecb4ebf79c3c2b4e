#include "sweep.hpp"

#include <nanobind/stl/string.h>

using namespace nb::literals;

Sweep::Sweep(Shape shape, const Given &indptr, const Given &indices, const Given &values, int kind,
             bool unit_diagonal, double omega, int32_t threads, bool values_change, bool store_f32,
             const std::string &force) {
    const sprat_csr csr = csr_of(shape, indptr, indices, values);
    sprat_sweep_method method = {};
    method.kind = sprat_sweep_kind(kind);
    method.unit_diagonal = unit_diagonal;
    method.omega = omega;
    sprat_options options = {};
    options.threads = threads;
    options.flags |= values_change ? SPRAT_VALUES_CHANGE : 0;
    options.flags |= store_f32 ? SPRAT_STORE_F32 : 0;
    options.force = force.empty() ? nullptr : force.c_str();
    sprat_sweep *made = nullptr;
    without_gil([&] { return sprat_sweep_from_csr(&made, &csr, &method, &options); });
    m.reset(made);
    check(sprat_sweep_describe(made, &fixed));
}

void Sweep::apply(int op, const Given &b, const Filled &x, bool by_rows) const {
    const int64_t vectors = count_vectors(b, x, by_rows, fixed.scalar, {fixed.rows, fixed.rows});
    const sprat_layout layout = by_rows ? SPRAT_COL_MAJOR : SPRAT_ROW_MAJOR;
    if (!x.size())
        return;
    turns.reading([&] {
        if (vectors == 1)
            return sprat_sweep_solve(m.get(), sprat_op(op), b.data(), x.data());
        return sprat_sweep_solve_many(m.get(), sprat_op(op), layout, vectors, b.data(), 0, x.data(),
                                      0);
    });
}

void Sweep::relax(int direction, const Given &b, const Filled &x, bool from_zero) const {
    check_vector(b, fixed.scalar, fixed.rows);
    check_vector(x, fixed.scalar, fixed.rows);
    const void *guess = from_zero ? nullptr : x.data();
    turns.reading([&] {
        return sprat_sweep_relax(m.get(), sprat_direction(direction), b.data(), guess, x.data());
    });
}

void Sweep::update_values(const Given &values) {
    check_vector(values, fixed.scalar, fixed.values_given);
    turns.writing([&] { return sprat_sweep_update_values(m.get(), values.data()); });
}

nb::dict Sweep::describe() const {
    sprat_sweep_info now = {};
    std::string plan;
    turns.reading([&] {
        const sprat_status status = sprat_sweep_describe(m.get(), &now);
        if (status == SPRAT_OK)
            plan = now.plan;
        return status;
    });
    nb::dict info = described(now, now.rows, plan);
    info["shift"] = now.shift;
    return info;
}

void bind_sweep(nb::module_ &module) {
    nb::class_<Sweep>(module, "Sweep")
        .def(nb::init<Shape, const Given &, const Given &, const Given &, int, bool, double,
                      int32_t, bool, bool, const std::string &>(),
             "shape"_a, "indptr"_a, "indices"_a, "values"_a, "kind"_a, "unit_diagonal"_a = false,
             "omega"_a = 0.0, "threads"_a = 0, "values_change"_a = false, "store_f32"_a = false,
             "force"_a = "")
        .def("apply", &Sweep::apply, "op"_a, "b"_a.noconvert(), "x"_a.noconvert(), "by_rows"_a)
        .def("relax", &Sweep::relax, "direction"_a, "b"_a.noconvert(), "x"_a.noconvert(),
             "from_zero"_a)
        .def("update_values", &Sweep::update_values, "values"_a)
        .def("describe", &Sweep::describe);
}
