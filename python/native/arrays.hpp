// NumPy's arrays as the library's arguments, with the checks that keep the library inside them.
#pragma once

#include "calls.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>

using Given = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Filled = nb::ndarray<nb::c_contig, nb::device::cpu>;
using Shape = std::array<int64_t, 2>;

sprat_scalar scalar_of(nb::dlpack::dtype type);
const char *dtype_name(sprat_scalar scalar);
sprat_index index_of(nb::dlpack::dtype first, nb::dlpack::dtype second);
int64_t last_of(const Given &indptr); // of an index array that is not empty

void check_vector(nb::dlpack::dtype type, size_t size, sprat_scalar scalar, int64_t length);
template <class Array> void check_vector(const Array &v, sprat_scalar scalar, int64_t length) {
    check_vector(v.dtype(), v.size(), scalar, length);
}

// x and z are vectors, or hold one vector in each column (with `by_rows`, in each row). Returns
// their number, if they suit z = B x for a B of this type and shape.
int64_t count_vectors(const Given &x, const Filled &z, bool by_rows, sprat_scalar scalar,
                      Shape shape);

// What sprat_info and sprat_sweep_info have in common.
template <class Info> nb::dict described(const Info &now, int64_t cols, const std::string &plan) {
    nb::dict info;
    info["rows"] = now.rows;
    info["cols"] = cols;
    info["dtype"] = dtype_name(now.scalar);
    info["entries"] = now.entries;
    info["values_given"] = now.values_given;
    info["threads"] = now.threads;
    info["plan_bytes"] = now.plan_bytes;
    info["isa"] = now.isa;
    info["plan"] = plan;
    return info;
}

sprat_csr csr_of(Shape shape, const Given &indptr, const Given &indices, const Given &data);
sprat_csc csc_of(Shape shape, const Given &indptr, const Given &indices, const Given &data);
sprat_bsr bsr_of(Shape shape, const Given &indptr, const Given &indices, const Given &data);
sprat_coo coo_of(Shape shape, const Given &row, const Given &col, const Given &data);
