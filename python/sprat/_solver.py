"""A solver that is kept, with SciPy's arguments and results."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy.sparse import issparse
from scipy.sparse.linalg import aslinearoperator

from . import _native
from ._formats import Array, DType, Order, arrays_of, scalar_for, sparse_of
from ._linear import Linear
from ._operator import NO_UPDATES, Operator, tune
from ._options import typed
from ._rearrange import by_rows

METHODS = {"cg": 1, "bicgstab": 2, "lsqr": 3}
CONVERGED, STEP_LIMIT, STAGNATED, BREAKDOWN, NOT_FINITE, NOT_SYMMETRIC, NOT_DEFINITE = range(1, 8)
FAILURES = {BREAKDOWN: -10, NOT_FINITE: -1, NOT_SYMMETRIC: -2, NOT_DEFINITE: -3}  # as `info`
LSQR_STEP_LIMIT = 7
TUNED_FROM = 10_000  # entries of a sparse M; tuning a smaller one can take longer than the solve

Callback: TypeAlias = Callable[[Array], object]


class Outcome(int):
    """SciPy's `info` or `istop`, which also says how the solve ended.

    Users' pickles name this class and `SolverInfo`, so both keep their places.
    """

    reason: str
    steps: int
    residual: float  # the norm of b - A @ x


LeastSquares: TypeAlias = tuple[
    Array, Outcome, int, float, float, float, float, float, float, Array
]


@dataclass(frozen=True)
class SolverInfo:
    """What was chosen."""

    renumbered: bool  # the solver works in a numbering of its own
    one_triangle: bool  # it multiplies by one triangle and its mirror image
    shift: float  # that M="ic0" needed
    plan: str  # of the products


class Solver:
    """Keeps the tuned matrix and the preconditioner of `cg`, `bicgstab` or `lsqr` for many solves.

    method: the name of that function.
    M, threads: as for that function.
    dtype: of the solves; by default that of A.
    values_change: allow `update_values`.
    """

    _borrows = False  # whether the arrays of A stay as they are for as long as the solver lives

    def __init__(
        self,
        A: Any,
        method: str,
        M: Any = None,
        *,
        dtype: DTypeLike | None = None,
        threads: int = 0,
        values_change: bool = False,
    ) -> None:
        if method not in METHODS:
            raise ValueError(f"method must be one of {tuple(METHODS)}, not {method!r}")
        A = A if isinstance(A, Operator) else sparse_of(A)
        self.method = method
        self.shape: tuple[int, int] = A.shape
        self.dtype: DType = scalar_for(A.dtype if dtype is None else np.dtype(dtype))
        if A.dtype.kind == "c" and self.dtype.kind != "c":
            raise TypeError(f"a complex matrix cannot be solved in {self.dtype}")
        if isinstance(A, Operator) and values_change:
            raise TypeError(f"{NO_UPDATES}, or update the operator")
        threads = threads or getattr(A, "_threads", 0)
        self._options = typed(threads=threads, values_change=values_change)
        self._function: Any = None  # a preconditioner that the library calls back
        self._m = self._preconditioner(M, self._options["threads"])
        self._order: Order | None = None
        self._copied: tuple[Operator, int] | None = None  # with its count of updates at the time
        if self._can_share(A):
            self._handle = _native.Solver(A._prepared.handle, METHODS[method], self._m)
        elif isinstance(A, Operator):
            self._copy(A)
        elif values_change:
            self._order = self._load(A)
        else:
            self._load(A.tocsr())

    def _load(self, matrix: Any) -> Order:
        arrays, order = by_rows(*arrays_of(matrix))
        csr, method = arrays.astype(self.dtype)[1:], METHODS[self.method]
        self._handle = _native.Solver(*csr, method, self._m, **self._options, borrow=self._borrows)
        return order

    def _copy(self, operator: Operator) -> None:
        updates = operator._prepared.updates
        self._load(operator.tocsr())
        self._copied = operator, updates

    def _can_share(self, a: object) -> bool:
        """Whether the library can use this operator's handle as it is."""
        return (
            isinstance(a, Linear) and a.dtype == self.dtype and not (a._transposed or a._conjugated)
        )

    def _preconditioner(self, M: Any, threads: int) -> Any:
        """M as `_native.Solver` takes it."""
        if M is None or isinstance(M, str):
            return "none" if M is None else M
        if not issparse(M):
            M = aslinearoperator(M)
        if M.shape != self.shape:
            raise ValueError(f"M has shape {M.shape}, but A has {self.shape}")
        if issparse(M) and M.nnz >= TUNED_FROM:
            _check_kind(M.dtype, self.dtype)
            M = tune(M.astype(self.dtype, copy=False), threads=threads)
        if self._can_share(M):
            return M._prepared.handle
        self._function = M.__matmul__ if issparse(M) else M.matvec
        return None

    def solve(self, b: ArrayLike, *args: Any, **kwargs: Any) -> Any:
        """Takes the other arguments of the method's function, and returns what that returns."""
        if self._copied and self._copied[0]._prepared.updates != self._copied[1]:
            self._copy(self._copied[0])
        return (self._least_squares if self.method == "lsqr" else self._system)(b, *args, **kwargs)

    def _vector(self, name: str, given: Any, length: int) -> Array:
        if isinstance(given, str):
            raise ValueError(f'{name} must be an array; only cg and bicgstab also take x0="Mb"')
        v = dense(name, given)
        if v.shape not in ((length,), (length, 1)):
            raise ValueError(f"{name} has shape {v.shape}, but A has {self.shape}")
        if v.dtype.kind == "c" and self.dtype.kind != "c":
            raise TypeError(f"{name} is complex, but the solver's dtype is {self.dtype}")
        return np.ascontiguousarray(v.reshape(length), self.dtype)

    def _run(
        self, b: Any, x: Array, x0: Any, rtol: float, atol: float, steps: Any, **rest: Any
    ) -> dict[str, Any]:
        b = self._vector("b", b, self.shape[0])
        if x0 is not None:
            x[:] = self._vector("x0", x0, self.shape[1])
        if self._function is not None:
            r = np.empty_like(x)
            rest |= {"r": r, "precondition": lambda: self._precondition(r)}
        # For the library, 0 stands for its default.
        rtol = sys.float_info.min if rtol <= 0 else rtol
        steps = 0 if steps is None else ceil(min(steps, 2**62)) or -1
        return self._handle.run(b, x, x0 is not None, float(rtol), float(atol), steps, **rest)

    def _precondition(self, r: Array) -> Array:
        z = np.asarray(self._function(r))
        _check_kind(z.dtype, self.dtype)
        return np.ascontiguousarray(z, self.dtype)

    def _system(
        self,
        b: ArrayLike,
        x0: ArrayLike | None = None,
        *,
        rtol: float = 1e-5,
        atol: float = 0.0,
        maxiter: int | None = None,
        callback: Callback | None = None,
    ) -> tuple[Array, Outcome]:
        if atol is None or isinstance(atol, str):
            raise ValueError(f"atol must be a number, not {atol!r}")
        x = np.empty(self.shape[1], self.dtype)
        monitor = None if callback is None else lambda *_: callback(x)
        found = self._run(b, x, x0, rtol, atol, maxiter, monitor=monitor)
        if found["outcome"] == CONVERGED:
            return x, _outcome(0, found)
        return x, _outcome(FAILURES.get(found["outcome"], max(found["steps"], 1)), found)

    def _least_squares(
        self,
        b: ArrayLike,
        damp: float = 0.0,
        atol: float = 1e-6,
        btol: float = 1e-6,
        conlim: float = 1e8,
        iter_lim: int | None = None,
        show: bool = False,
        calc_var: bool = False,
        x0: ArrayLike | None = None,
    ) -> LeastSquares:
        x, variance = np.empty(self.shape[1], self.dtype), np.zeros(self.shape[1])
        found = self._run(
            np.atleast_1d(dense("b", b).squeeze()),
            x,
            x0,
            btol,
            atol,
            iter_lim,
            monitor=_show_step if show else None,
            damp=float(damp),
            max_condition=max(float(conlim), 0.0),
            variance=variance if calc_var else None,
        )
        has_code = found["lsqr_stop"] or found["outcome"] == CONVERGED
        stop = _outcome(found["lsqr_stop"] if has_code else LSQR_STEP_LIMIT, found)
        if show:
            print(f"LSQR ended after {stop.steps} steps with istop {stop}: {stop.reason}")
        x = x.astype(np.promote_types(x.dtype, np.float64), copy=False)  # as SciPy's
        r2norm, anorm, acond, arnorm, xnorm = found["estimates"]
        return x, stop, stop.steps, stop.residual, r2norm, anorm, acond, arnorm, xnorm, variance

    def update_values(self, data: ArrayLike) -> None:
        """Take new values in the order of the matrix's `data`, and renew a named preconditioner."""
        if self._order is None:
            raise ValueError("new values need a solver that was made with values_change=True")
        self._handle.update_values(self._order.pick(data, self.dtype))

    @property
    def info(self) -> SolverInfo:
        return SolverInfo(**self._handle.describe())

    def __repr__(self) -> str:
        rows, cols = self.shape
        return f"<sprat.Solver {self.method} {rows}x{cols} {self.dtype}: {self.info.plan}>"


def dense(name: str, vector: Any) -> Array:
    if issparse(vector):
        raise TypeError(f"{name} must be dense; use {name}.toarray()")
    return np.asarray(vector)


def _check_kind(preconditioner: DType, system: DType) -> None:
    if preconditioner.kind == "c" and system.kind != "c":
        raise TypeError("M is complex, but the system is real")


def _outcome(code: int, found: dict[str, Any]) -> Outcome:
    outcome = Outcome(code)
    vars(outcome).update((name, found[name]) for name in ("reason", "steps", "residual"))
    return outcome


def _show_step(steps: int, residual: float) -> None:
    if steps <= 10 or steps % 10 == 0:
        print(f"LSQR step {steps:6}: residual {residual:.3e}")
