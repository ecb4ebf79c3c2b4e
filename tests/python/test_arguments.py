"""Keywords in other types, and mistakes that must not pass for something else."""

import numpy as np
import pytest
import scipy.sparse as sp
import sprat
from numpy.testing import assert_allclose
from test_sweeps import N, dominant

a, b = dominant().tocsc(), np.arange(float(N))
makers = pytest.mark.parametrize(
    "make", [sprat.tune, sprat.ilu0, lambda a, **options: sprat.Solver(a, "bicgstab", **options)]
)


@makers
@pytest.mark.parametrize("true", [1, np.True_])
def test_a_keyword_may_have_any_type_that_holds_it(make, true):
    made, again = make(a, values_change=true, threads=1.0), make(2 * a)
    made.update_values(2 * a.data)
    use = (lambda m: m.solve(b, rtol=1e-12)[0]) if hasattr(made, "method") else (lambda m: m @ b)
    assert_allclose(use(made), use(again))


def test_a_count_may_be_written_as_a_float():
    assert sprat.tune(a, multiplies=1e6).info == sprat.tune(a, multiplies=1_000_000).info


@makers
@pytest.mark.parametrize(
    "name, value", [("threads", 1.5), ("threads", "2"), ("values_change", "no")]
)
def test_a_keyword_of_the_wrong_type_is_named(make, name, value):
    with pytest.raises(TypeError, match=f"^{name} must be .*, not {value!r}$"):
        make(a, **{name: value})


@makers
def test_an_update_takes_values_and_not_a_matrix(make):
    with pytest.raises(TypeError, match="such as A.data"):
        make(a, values_change=True).update_values(a)


def test_what_is_made_from_an_operator_cannot_take_values_in_the_wrong_order():
    A = sprat.tune(a)
    for call in (
        lambda: sprat.ilu0(A).update_values(a.data),
        lambda: sprat.ssor(A, values_change=True),
        lambda: sprat.Solver(A, "bicgstab", values_change=True),
    ):
        with pytest.raises(TypeError, match="make it from the sparse array"):
            call()


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("dtype", [float, complex])
def test_a_solver_follows_the_updates_of_its_operator(transposed, dtype):
    A = sprat.tune(a)
    solver = sprat.Solver(A.T if transposed else A, "bicgstab", "jacobi", dtype=dtype)
    for factor in 2, -3:
        A.update_values(factor * a.data)
        x, info = solver.solve(b, rtol=1e-12)
        assert info == 0
        assert_allclose(factor * (a.T if transposed else a) @ x, b, atol=1e-8)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: sprat.cg(a, sp.csr_array(b[:, None])), "b must be dense"),
        (lambda: sprat.lsqr(a, sp.csr_array(b[:, None])), "b must be dense"),
        (lambda: sprat.Solver(a, "cg").solve(b, "Mb"), "only cg and bicgstab"),
        (lambda: sprat.Operator(a), "made by functions"),
        (lambda: sprat.Sweep(a), "made by functions"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_no_preconditioner_needs_no_entries():
    x, info = sprat.bicgstab(sp.linalg.aslinearoperator(a), b, M="none", rtol=1e-12)
    assert info == 0
    assert_allclose(a @ x, b, atol=1e-8)
