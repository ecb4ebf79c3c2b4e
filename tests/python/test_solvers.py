"""cg, bicgstab and lsqr take SciPy's arguments and give its results."""

import gc
import inspect
import pickle
import signal
import threading

import numpy as np
import pytest
import scipy.sparse as sp
import sprat
from numpy.linalg import norm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import linalg
from test_operator import as_format
from test_products import FLOATS, FORMATS, numbers, random
from test_sweeps import N, dominant, grid

pytestmark = pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
square = pytest.mark.parametrize("name", ["cg", "bicgstab"])


def system(name, dtype=float):
    return dominant(dtype, name == "cg"), numbers(N, dtype)


def assert_solved(a, b, result, rtol=1e-5):
    x, info = result
    assert info == 0 and norm(b.ravel() - a @ x) <= 1.1 * rtol * norm(b)


@pytest.mark.parametrize("name", ["cg", "bicgstab", "lsqr"])
def test_the_signatures_are_scipys(name):
    pytest.importorskip("scipy", "1.14")

    def parameters(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
        return [(p.name, p.kind, p.default) for p in found]

    assert parameters(sprat)[:-1] == parameters(linalg)


@square
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("operand", [*FLOATS, "int32"])
@pytest.mark.parametrize("wrap", [sp.csr_array, sprat.tune])
def test_every_type(name, dtype, operand, wrap):
    a, b = system(name, dtype)[0], numbers((N, 1), operand)
    x, info = getattr(sprat, name)(wrap(a), b)
    want = getattr(linalg, name)(a, b)[0]
    assert (x.shape, x.dtype) == (want.shape, want.dtype)
    assert_solved(a, b, (x, info))


MATRICES = {
    "conjugate view": lambda a: sprat.tune(a.conj()).T.H,
    **{form: lambda a, form=form: as_format(a, form) for form in FORMATS},
    "csr_matrix": sp.csr_matrix,
    "dense": lambda a: a.toarray(),
    "csr_array": sprat.csr_array,
    "view": lambda a: sprat.tune(a.T.conj()).H,
    "no second plan": lambda a: sprat.tune(a, second_plan=False),
    "matrix-free": linalg.aslinearoperator,
}


@pytest.mark.parametrize("wrap", MATRICES.values(), ids=MATRICES)
def test_every_kind_of_matrix(wrap):
    for name in "cg", "bicgstab":
        a, b = system(name, complex)
        assert_solved(a, b, getattr(sprat, name)(wrap(a), b))
    assert_allclose(a @ sprat.lsqr(wrap(a), b, 0, 1e-12, 1e-12)[0], b, atol=1e-8)


PRECONDITIONERS = {
    "none": lambda a: None,
    "sparse": lambda a: sp.diags_array(1 / a.diagonal()),
    "large sparse": lambda a: sp.coo_array(
        (np.tile(1 / a.diagonal() / 256, 256), np.tile(np.arange(N), (2, 256)))
    ),
    "dense": lambda a: np.diag(1 / a.diagonal()),
    "tuned": lambda a: sprat.tune(sp.diags_array(1 / a.diagonal())),
    "function": lambda a: linalg.LinearOperator(a.shape, lambda r: r / a.diagonal()),
    "ssor": sprat.ssor,
    "view": lambda a: sprat.ilu0(a.T).T,
    "single": lambda a: sprat.ssor(a.astype(np.complex64)),
}


@square
@pytest.mark.parametrize("make", PRECONDITIONERS.values(), ids=PRECONDITIONERS)
@pytest.mark.parametrize("x0", [None, "Mb", np.ones(N)], ids=["zero", "Mb", "ones"])
def test_the_iterates_are_scipys(name, make, x0):
    def iterates(module):
        seen = []
        options = {"x0": x0, "M": make(a), "rtol": 0, "maxiter": 3}
        x, info = getattr(module, name)(a, b, callback=lambda x: seen.append(+x), **options)
        assert info == 3
        return [*seen, x]

    a, b = system(name, complex)
    assert_allclose(iterates(sprat), iterates(linalg), atol=1e-12)


@square
@pytest.mark.parametrize("wrap", [sp.csr_array, sprat.tune])
def test_named_preconditioners(name, wrap):
    scale = sp.diags_array(np.geomspace(1, 10, 900))
    a, b, steps = (scale @ grid(30) @ scale).tocsr(), numbers(900, float), {}
    for M in None, "jacobi", "ssor", "ic0", "ilu0":
        x, info = getattr(sprat, name)(wrap(a), b, "Mb", rtol=1e-9, M=M)
        assert_solved(a, b, (x, info), 1e-9)
        assert info.residual == pytest.approx(norm(b - a @ x), rel=1e-3)
        steps[M] = info.steps
    assert steps[None] > steps["jacobi"] > 1.5 * max(steps["ssor"], steps["ic0"], steps["ilu0"])


@square
def test_the_arguments_stay_as_they_are(name):
    a, b = system(name)
    x0, before = np.ones(N), (a.data.copy(), b.copy())
    x, _ = getattr(sprat, name)(a, b, x0)
    assert (x0 == 1).all() and (a.data == before[0]).all() and (b == before[1]).all()
    assert getattr(sprat, name)(a, b, x)[1].steps == 0
    assert getattr(sprat, name)(a, b, rtol=0, atol=2 * norm(b))[1].steps == 0


@square
def test_zero_and_empty_systems(name):
    x, info = getattr(sprat, name)(system(name)[0], np.zeros(N), np.ones(N))
    assert info == 0 and not x.any()
    x, info = getattr(sprat, name)(sp.csr_array((0, 0)), np.ones(0), M="jacobi")
    assert info == 0 and x.shape == (0,)


@pytest.mark.parametrize(
    ("call", "sign", "words"),
    [
        (lambda a, b: sprat.cg(a, b, maxiter=2), 1, "limit"),
        (lambda a, b: sprat.cg(a, b, maxiter=0), 1, "limit"),
        (lambda a, b: sprat.cg(a, b, rtol=1e-30, maxiter=10**30), 1, "stopped falling"),
        (lambda a, b: sprat.cg(a, b * np.nan), -1, "NaN"),
        (lambda a, b: sprat.cg(sp.triu(a), b), -1, "not symmetric"),
        (lambda a, b: sprat.cg(a - 4 * sp.eye_array(100), b), -1, "positive definite"),
        (lambda a, b: sprat.bicgstab(0 * a, b), -1, "broke down"),
    ],
)
def test_not_converging_is_a_result(call, sign, words):
    x, info = call(grid(10), numbers(100, float))
    assert np.isfinite(x).all() and np.sign(info) == sign and words in info.reason
    assert pickle.loads(pickle.dumps(info)).reason == info.reason and f"{info}" == f"{int(info)}"


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize("shape", [(90, 30), (30, 90)])
@pytest.mark.parametrize(
    "options",
    [
        {"iter_lim": 5, "calc_var": True},
        {"damp": 30.0},
        {"damp": 30.0, "x0": 1},
        {"atol": 0.1, "btol": 0.1},
        {"conlim": 3},
    ],
    ids=str,
)
def test_lsqr_gives_scipys_ten_results(dtype, shape, options):
    a, b = random(dtype, shape), numbers(shape[0], dtype)
    options = options | {"x0": np.ones(shape[1])} if "x0" in options else options
    ours, theirs = sprat.lsqr(a, b[:, None], **options), linalg.lsqr(a, b, **options)
    assert ours[0].dtype == theirs[0].dtype and ours[1:3] == theirs[1:3]
    compared = 10 if dtype is float else 9  # SciPy's var squares complex numbers, not their moduli
    for got, want in list(zip(ours, theirs, strict=True))[:compared]:
        assert_allclose(got, want, rtol=1e-6, atol=1e-9)


def test_lsqr_at_the_edges(capsys):
    a, b = random("float32"), numbers(54, "float32")
    x, stop, *_ = sprat.lsqr(a, b, show=True)
    assert x.dtype == linalg.lsqr(a, b)[0].dtype and stop.reason in capsys.readouterr().out
    assert sprat.lsqr(a, 0 * b)[1:3] == (0, 0)
    stop = sprat.lsqr(a, b * np.nan)[1]
    assert stop == 7 and "NaN" in stop.reason


@square
@pytest.mark.parametrize("where", ["callback", "M"])
def test_an_exception_ends_the_solve(name, where):
    def fail(_):
        calls.append(1)
        raise KeyError("mine")

    calls, (a, b) = [], system(name)
    option = fail if where == "callback" else linalg.LinearOperator(a.shape, fail, dtype=float)
    with pytest.raises(KeyError, match="mine"):
        getattr(sprat, name)(a, b, **{where: option})
    assert len(calls) == 1


@pytest.mark.parametrize("solve", [sprat.cg, sprat.lsqr])
def test_ctrl_c(solve):
    """The solve would take minutes."""
    n = 500_000
    a = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n), format="csr")
    A, before = sprat.tune(a), signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        solve(A, np.ones(n))
    signal.signal(signal.SIGINT, before)


def test_an_update_waits_for_the_solve_whose_callback_multiplies():
    a, b = system("cg")
    A = sprat.tune(a)
    update = threading.Thread(target=A.update_values, args=[2 * a.data])

    def callback(x):
        if update.ident is None:
            update.start()
            update.join(0.05)
        assert_allclose(A @ x, a @ x)

    assert_solved(a, b, sprat.cg(A, b, callback=callback))
    update.join()
    assert_allclose(A @ b, 2 * a @ b)


@square
@pytest.mark.parametrize("form", FORMATS[:5])
def test_a_kept_solver(name, form):
    a, b = system(name)
    a = as_format(a, form)
    S = sprat.Solver(a, name, M="ssor", values_change=True)
    assert_array_equal(S.solve(b)[0], S.solve(b)[0])
    assert_solved(a, b + 1, S.solve(b + 1, b, rtol=1e-10), 1e-10)
    a.data = a.data * abs(a.data) ** 0.25
    S.update_values(a.data)
    assert_solved(a, b, S.solve(b))
    assert S.info.shift == 0 and S.info.plan in repr(S)


def test_a_kept_solver_owns_what_it_needs():
    a, b = system("cg")
    given = a.copy()
    solvers = [
        sprat.Solver(given, "cg"),
        sprat.Solver(sprat.tune(a), "cg", sprat.ic0(a)),
        sprat.Solver(a.astype("f"), "bicgstab", "".join(["ilu", "0"]), dtype=float),
    ]
    given.data[:] = given.indices[:] = 0
    gc.collect()
    for S in solvers:
        assert_solved(a, b, S.solve(b))
    damped = b, 9.0, 1e-12, 1e-12
    assert_allclose(
        sprat.Solver(a, "lsqr").solve(*damped)[0], linalg.lsqr(a, *damped)[0], atol=1e-9
    )


def test_the_bits_do_not_follow_the_threads():
    a = grid(200)
    b = numbers(a.shape[0], float)
    one, four = (sprat.cg(a, b, maxiter=9, M="ic0", threads=n)[0] for n in (1, 4))
    assert_array_equal(one, four)


def update_in_callback(a, b):
    A = sprat.tune(a)
    sprat.cg(A, b, callback=lambda _: A.update_values(a.data))


def reenter(a, b):
    S = sprat.Solver(a, "cg")
    S.solve(b, callback=S.solve)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda a, b: sprat.cg(a, b[1:]), ValueError, "b has shape"),
        (lambda a, b: sprat.cg(a, b, b[1:]), ValueError, "x0 has shape"),
        (lambda a, b: sprat.cg(a[1:], b[1:]), ValueError, "square"),
        (lambda a, b: sprat.cg(a, b, M=a[1:]), ValueError, "M has shape"),
        (lambda a, b: sprat.cg(a, b, M=1j * a), TypeError, "complex"),
        (lambda a, b: sprat.cg(a, b, M=1j * a.toarray()), TypeError, "complex"),
        (lambda a, b: sprat.cg(a, b, M="amg"), ValueError, "amg"),
        (lambda a, b: sprat.cg(linalg.aslinearoperator(a), b, M="ic0"), TypeError, "entries"),
        (lambda a, b: sprat.cg(a, b, atol=-1), ValueError, "atol"),
        (lambda a, b: sprat.cg(a, b, atol=None), ValueError, "atol"),
        (lambda a, b: sprat.Solver(a, "gmres"), ValueError, "gmres"),
        (lambda a, b: sprat.Solver(a, "cg").solve(1j * b), TypeError, "complex"),
        (lambda a, b: sprat.Solver(a, "cg").update_values(a.data), ValueError, "values_change"),
        (update_in_callback, RuntimeError, "callback"),
        (reenter, RuntimeError, "callback"),
    ],
)
def test_refusals_name_the_cause(call, error, words):
    with pytest.raises(error, match=words):
        call(*system("cg"))
