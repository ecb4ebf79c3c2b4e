"""SciPy's `cg`, `bicgstab` and `lsqr`, each as one call into the library."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, diags_array, issparse, linalg

from ._formats import Array, is_tensor, scalar_for, sparse_of
from ._operator import Operator
from ._solver import Callback, LeastSquares, Outcome, Solver, dense
from ._sweep import ic0, ilu0, ssor


class _OneUse(Solver):
    _borrows = True


def _entries_of(A: Any) -> Any:
    """A as a solver takes it, or None if it can only multiply."""
    if isinstance(A, Operator):
        return A
    if isinstance(A, np.ndarray):
        return csr_array(np.atleast_2d(A).astype(scalar_for(A.dtype), copy=False))
    return sparse_of(A) if issparse(A) or is_tensor(A) else None


def _solver_for(a: Any, b: Array, method: str, M: Any, threads: int) -> Solver:
    dtype = np.promote_types(scalar_for(a.dtype), scalar_for(b.dtype))
    return _OneUse(a, method, M, dtype=dtype, threads=threads)


def _preconditioned(a: Any, M: Any, b: Array) -> Any:
    """M @ b, which x0="Mb" stands for."""
    if M is None:
        return b
    if isinstance(M, str):
        makers = {"ssor": ssor, "ic0": ic0, "ilu0": ilu0}
        M = diags_array(1 / a.diagonal()) if M == "jacobi" else makers[M](a)
    return linalg.aslinearoperator(M).matvec(b.ravel())


def _solve(method: str, A: Any, b: Any, x0: Any, M: Any, threads: int, **rest: Any) -> Any:
    a = _entries_of(A)
    M = None if isinstance(M, str) and M == "none" else M
    if a is None:
        if isinstance(M, str):
            raise TypeError(f"M={M!r} needs the entries of A, but A is a {type(A).__name__}")
        return getattr(linalg, method)(A, b, x0=x0, M=M, **rest)
    b = dense("b", b)
    solver = _solver_for(a, b, method, M, threads)
    if isinstance(x0, str) and x0 == "Mb":
        x0 = _preconditioned(a, M, b)
    return solver.solve(b, x0, **rest)


def cg(
    A: Any,
    b: ArrayLike,
    x0: ArrayLike | None = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback | None = None,
    threads: int = 0,
) -> tuple[Array, Outcome]:
    """Solve A x = b by conjugate gradients, for a symmetric (Hermitian) positive definite A.

    The arguments and the result `x, info` are those of `scipy.sparse.linalg.cg`.

    A: a sparse array, or an operator from `tune`. Any other LinearOperator is left to SciPy,
        whose info is a plain integer.
    M: also "jacobi", "ssor", "ic0" or "ilu0".
    threads: at most; 0 follows OMP_NUM_THREADS and threadpoolctl.

    info is 0 only if norm(b - A @ x) <= max(rtol * norm(b), atol). It is an integer that also has
    `reason`, `steps` and `residual`.
    """
    return _solve(  # type: ignore[no-any-return]
        "cg", A, b, x0, M, threads, rtol=rtol, atol=atol, maxiter=maxiter, callback=callback
    )


def bicgstab(
    A: Any,
    b: ArrayLike,
    x0: ArrayLike | None = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback | None = None,
    threads: int = 0,
) -> tuple[Array, Outcome]:
    """Solve A x = b by BiCGStab, for any square A. Everything else is as for `cg`."""
    return _solve(  # type: ignore[no-any-return]
        "bicgstab", A, b, x0, M, threads, rtol=rtol, atol=atol, maxiter=maxiter, callback=callback
    )


def lsqr(
    A: Any,
    b: ArrayLike,
    damp: float = 0.0,
    atol: float = 1e-6,
    btol: float = 1e-6,
    conlim: float = 1e8,
    iter_lim: int | None = None,
    show: bool = False,
    calc_var: bool = False,
    x0: ArrayLike | None = None,
    *,
    threads: int = 0,
) -> LeastSquares:
    """Minimise norm(b - A @ x)**2 + damp**2 * norm(x - x0)**2.

    The arguments and the ten results are those of `scipy.sparse.linalg.lsqr`. A and threads are as
    for `cg`, and `istop` has the attributes of its `info`.
    """
    rest = damp, atol, btol, conlim, iter_lim, show, calc_var, x0
    a, b = _entries_of(A), dense("b", b)
    if a is None:
        return linalg.lsqr(A, b, *rest)  # type: ignore[no-any-return]
    return _solver_for(a, b, "lsqr", None, threads)._least_squares(b, *rest)
