"""Triangular solves, SOR sweeps and incomplete factors, against dense formulas."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
import sprat
from numpy.linalg import solve
from numpy.testing import assert_allclose, assert_array_equal
from test_operator import as_format
from test_products import FLOATS, FORMATS, assert_same, numbers, operands, random

pytestmark = pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
N = 42


def dominant(dtype=float, hermitian=False):
    a = random(dtype, (N, N))
    a = a + a.T.conj() if hermitian else a
    return (a + sp.diags_array(abs(a).sum(axis=0) + abs(a).sum(axis=1) + 1)).tocsr()


def dense_ilu0(a):
    lu, pattern = a.copy(), a != 0
    for k in range(N):
        lu[k + 1 :, k] /= lu[k, k]
        rest = np.s_[k + 1 :, k + 1 :]
        lu[rest] -= np.outer(lu[k + 1 :, k], lu[k, k + 1 :]) * pattern[rest]
    return (np.tril(lu, -1) + np.eye(N, dtype=a.dtype)) @ np.triu(lu)


def dense_ssor(a, omega):
    d = np.diag(a.diagonal())
    lower, upper = np.tril(a, -1) + d / omega, np.triu(a, 1) + d / omega
    return lower @ solve(d, upper) * (omega / (2 - omega))


# Each maker, and the matrix that it solves with.
KINDS = {
    "lower": (sprat.triangular, np.tril),
    "upper": (lambda a, **options: sprat.triangular(a, False, **options), np.triu),
    "unit": (
        lambda a, **options: sprat.triangular(a, unit_diagonal=True, **options),
        lambda a: np.tril(a, -1) + np.eye(N, dtype=a.dtype),
    ),
    "ssor": (lambda a, **options: sprat.ssor(a, 1.25, **options), lambda a: dense_ssor(a, 1.25)),
    "ilu0": (sprat.ilu0, dense_ilu0),
    "ic0": (sprat.ic0, dense_ilu0),
}


def matrix_for(kind, dtype=float):
    a = dominant(dtype, kind == "ic0")
    return a * np.float32(1 / 64) if kind == "unit" else a


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("operand", [*FLOATS, "int64"])
def test_every_operand(kind, dtype, operand):
    make, dense = KINDS[kind]
    a = matrix_for(kind, dtype)
    M, m = make(a), dense(a.toarray().astype(np.promote_types(dtype, operand)))
    assert isinstance(M, sp.linalg.LinearOperator) and (M.shape, M.dtype) == (a.shape, a.dtype)
    for b in operands(N, operand):
        for trans, theirs in ("N", m), ("T", m.T), ("H", m.T.conj()):
            assert_same(M.solve(b, trans), solve(theirs, b).astype(m.dtype))
        assert_array_equal(M @ b, M.solve(b))
        assert_same(M.T.H @ b, solve(m.conj(), b).astype(m.dtype))


@pytest.mark.parametrize("dtype", [float, complex])
def test_in_place(dtype):
    M, block = sprat.ilu0(dominant()), numbers((N, 5), dtype)
    for b in block[:, 0].copy(), block.copy(), np.asfortranarray(block), block[:, ::2]:
        want = M.solve(b)
        assert M.solve(b, out=b) is b
        assert_same(b, want)


@pytest.mark.parametrize("form", FORMATS[:5])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("values_change", [False, True])
def test_new_values_in_every_format(form, kind, values_change):
    a, b = as_format(matrix_for(kind, "float32"), form), numbers(N, float)
    make = KINDS[kind][0]
    M = make(a, values_change=values_change)
    transposed, before = M.T, M @ b
    a.data = a.data * abs(a.data) ** np.float32(0.25)
    M.update_values(a.data)
    assert not np.allclose(M @ b, before)
    assert_same(M @ b, make(a) @ b)
    assert_same(transposed @ b.astype("f"), make(a).T @ b.astype("f"))


def test_a_failed_update_leaves_the_old_factors():
    a, b = dominant(), numbers(N, float)
    M = sprat.ilu0(a)
    before = M @ b
    with pytest.raises(ValueError, match="row 0"):
        M.update_values(0 * a.data)
    assert_array_equal(M @ b, before)


@pytest.mark.parametrize("direction", ["forward", "backward", "symmetric"])
@pytest.mark.parametrize("dtype, vectors", ["dd", "ff", "DD", "fd", "dD"])
def test_sweeps_are_the_textbooks(direction, dtype, vectors):
    a, omega = dominant(dtype), 0.75
    M, dense = sprat.ssor(a, omega), a.toarray().astype(vectors)
    rows = [*range(N)] * (direction != "backward") + [*range(N)][::-1] * (direction != "forward")
    block = numbers((N, 3), vectors)
    last_only = np.eye(N, dtype=vectors)[-1]
    for x in block[:, 0].copy(), block[:, 1], np.zeros(N, vectors), last_only, block:
        b, want = numbers(x.shape, vectors), x.copy()
        for i in rows:
            want[i] += omega * (b[i] - dense[i] @ want) / dense[i, i]
        assert M.sweep(x, b, direction) is None
        assert_same(x, want)


def test_a_sweep_may_start_from_b_itself():
    M, b = sprat.ssor(dominant()), numbers(N, float)
    x = b.copy()
    M.sweep(x, b)
    M.sweep(b, b)
    assert_array_equal(b, x)


def test_a_breakdown_shifts_the_diagonal():
    kershaw = np.array([[3.0, -2, 0, 2], [-2, 3, -2, 0], [0, -2, 3, -2], [2, 0, -2, 3]])
    M = sprat.ic0(sp.csr_array(kershaw))
    assert M.info.shift > 0 == sprat.ic0(dominant(hermitian=True)).info.shift
    product, shifted = np.linalg.inv(M @ np.eye(4)), kershaw + 3 * M.info.shift * np.eye(4)
    assert_allclose(product[kershaw != 0], shifted[kershaw != 0])


def test_float_factors():
    a, b = dominant(), numbers(N, float)
    error = abs(sprat.ilu0(a, store_f32=True) @ b - sprat.ilu0(a) @ b).max()
    assert 0 < error < 1e-7


def grid(side):
    line = sp.diags_array([-1.0, 2.01, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return sp.kronsum(line, line, format="csr")


@pytest.mark.parametrize("make", [sprat.ssor, sprat.ilu0, sprat.ic0])
def test_scipy_takes_them_as_preconditioners(make):
    a, b, steps = grid(30), numbers(900, float), {}
    for M in None, make(a):
        x, info = sp.linalg.cg(a, b, M=M, callback=steps.setdefault(M, []).append)
        assert info == 0
    assert len(steps[M]) < len(steps[None]) / 2


def test_the_bits_do_not_follow_the_threads():
    a = grid(300)
    b = numbers(a.shape[0], float)
    one, four = sprat.ssor(a, threads=1), sprat.ssor(sprat.tune(a), threads=4)
    assert_array_equal(one @ b, four @ b)
    assert one.info.threads == 1 and one.info.entries == a.nnz and one.info.plan in repr(one)


def test_an_empty_matrix():
    M = sprat.ssor(sp.csr_array((0, 0)))
    M.sweep(np.ones(0), np.ones(0))
    assert (M @ np.ones(0)).shape == (0,)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda M: sprat.triangular(sp.diags_array([1.0, 1, 0])), ValueError, "row 2"),
        (lambda M: sprat.ilu0(sp.csr_array(np.ones((2, 2)))), ValueError, "row 1"),
        (lambda M: sprat.ic0(random()), ValueError, "square"),
        (lambda M: sprat.ssor(np.eye(2)), TypeError, "sparse"),
        (lambda M: sprat.ssor(dominant(), 0), ValueError, "omega"),
        (lambda M: M.solve(np.ones(N), "C"), ValueError, "trans"),
        (lambda M: M.solve(np.ones(N + 1)), ValueError, "mismatch"),
        (lambda M: M.sweep(np.ones(N), np.ones(N), "up"), ValueError, "direction"),
        (lambda M: M.sweep([1.0] * N, np.ones(N)), TypeError, "x must"),
        (lambda M: M.sweep(np.ones(N, int), np.ones(N)), TypeError, "x must"),
        (lambda M: M.sweep(np.ones(N), np.ones(N, complex)), TypeError, "complex128"),
        (lambda M: M.T.sweep(np.ones(N), np.ones(N)), TypeError, "ssor"),
        (lambda M: sprat.ilu0(dominant()).sweep(np.ones(N), np.ones(N)), TypeError, "ssor"),
        (lambda M: pickle.dumps(M), TypeError, "pickle its matrix"),
    ],
)
def test_refusals_name_the_cause(call, error, words):
    with pytest.raises(error, match=words):
        call(sprat.ssor(dominant()))
