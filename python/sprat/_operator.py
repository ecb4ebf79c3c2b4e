"""The LinearOperator, and the two ways to get one."""

import os
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator

from ._formats import Array, DType, arrays_of
from ._native import Handle
from ._tuned import CONJ_TRANS, NO_TRANS, TRANS, Tuned

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]


@dataclass(frozen=True)
class Info:
    """What was planned."""

    entries: int  # with duplicates merged
    threads: int  # that a product would use now
    plan_bytes: int
    isa: str
    plan: str  # one line
    why: str  # the planner's reasons


class Operator(LinearOperator):  # type: ignore[misc]
    """A tuned sparse matrix, from `tune` or `load`. Its `T` and `H` share its plan and values."""

    shape: tuple[int, int]
    dtype: DType

    def __init__(self, tuned: Tuned, transposed: bool = False, conjugated: bool = False) -> None:
        super().__init__(tuned.dtype, tuned.shape[::-1] if transposed else tuned.shape)
        self._tuned, self._transposed = tuned, transposed
        self._conjugated = conjugated and tuned.dtype.kind == "c"
        self._op = NO_TRANS if not transposed else CONJ_TRANS if conjugated else TRANS
        self._outer_conj = self._conjugated and not transposed  # no op of the library's does that
        self._plain = None if self._outer_conj else (self.shape[1],)

    def _product(self, x: Any, out: Array | None = None) -> Array:
        if (  # a solver's usual call, where a small matrix leaves no time for more
            type(x) is np.ndarray
            and x.dtype is self.dtype
            and x.shape == self._plain
            and out is None
            and x.flags.c_contiguous
        ):
            z = np.empty(self.shape[0], self.dtype)
            self._tuned.handle.multiply(self._op, x, z, False)
            return z
        if issparse(x):
            raise TypeError("the operand must be dense; for a sparse product use A.tocsr()")
        x = np.asarray(x)
        if x.ndim not in (1, 2) or len(x) != self.shape[1]:
            raise ValueError(f"dimension mismatch: {self.shape} times {x.shape}")
        if not self._outer_conj:
            return self._tuned.multiply(self._op, x, out)
        z = self._tuned.multiply(NO_TRANS, x.conj(), out)
        np.conjugate(z, out=z)
        return z

    _matvec = _matmat = _product

    def __matmul__(self, x: Any) -> Any:
        return self._product(x) if type(x) is np.ndarray else super().__matmul__(x)

    def dot(self, x: Any, out: Array | None = None) -> Any:
        """A @ x. `out` must have the result's shape and dtype; it may be strided, or be x."""
        return super().dot(x) if out is None else self._product(x, out)

    def matvec(self, x: ArrayLike, out: Array | None = None) -> Array:
        return self._product(x, out)

    def matmat(self, X: ArrayLike, out: Array | None = None) -> Array:
        return self._product(X, out)

    def rmatvec(self, x: ArrayLike, out: Array | None = None) -> Array:
        return self._adjoint()._product(x, out)

    def rmatmat(self, X: ArrayLike, out: Array | None = None) -> Array:
        return self._adjoint()._product(X, out)

    def _transpose(self) -> "Operator":
        return Operator(self._tuned, not self._transposed, self._conjugated)

    def _adjoint(self) -> "Operator":
        return Operator(self._tuned, not self._transposed, not self._conjugated)

    T = property(_transpose)
    H = property(_adjoint)

    def update_values(self, data: ArrayLike) -> None:
        """Take new values for the same pattern, in the order of the tuned matrix's `data`."""
        values = self._tuned.order.pick(data, self.dtype)
        self._tuned.update(values.conj() if self._conjugated else values)

    def tocsr(self) -> Any:
        """A copy as a `scipy.sparse.csr_array`, sorted and without duplicates."""
        a = self._tuned.tocsr()
        a = a.conj() if self._conjugated else a
        return a.T.tocsr() if self._transposed else a

    def save(self, path: Path) -> None:
        """Write the plan and the values, for `load`, `sprat_load` or the sprat command."""
        if self._transposed or self._conjugated:
            raise ValueError("a transposed or conjugated view cannot be saved; save the original")
        self._tuned.handle.save(_file_name(path))

    @property
    def info(self) -> Info:
        found = self._tuned.handle.describe()
        return Info(*(found[field.name] for field in fields(Info)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Operator, (self._tuned, self._transposed, self._conjugated)

    def __repr__(self) -> str:
        info = self.info
        view = " transposed" * self._transposed + " conjugated" * self._conjugated
        size = f"{self.shape[0]}x{self.shape[1]}{view} {self.dtype}"
        return f"<sprat.Operator {size}, {info.entries} entries: {info.plan}>"


def _file_name(path: Path) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("embedded null byte in the path")
    return name


def tune(
    matrix: Any,
    *,
    multiplies: int = 0,
    threads: int = 0,
    values_change: bool = False,
    second_plan: bool = True,
    store_f32: bool = False,
    measure_seconds: float = 0.0,
    force: str = "",
) -> Operator:
    """Copy a SciPy sparse array or matrix into the layout that multiplies fastest.

    multiplies: how many products are expected; 0 is thousands, and 1 skips all tuning.
    threads: at most; 0 follows OMP_NUM_THREADS and threadpoolctl.
    values_change: plan for `update_values`, which then only copies.
    second_plan: False saves the memory of a plan for transposed products, which then run slowly.
    store_f32: round double values to float; sums stay double.
    measure_seconds: time the best few plans, for about this long at most.
    force: a technique such as "blocks r=3 c=3", which runs or is refused.
    """
    form, major, minor, values, order = arrays_of(matrix)
    options = threads, second_plan, multiplies, values_change, store_f32, measure_seconds, force
    handle = Handle(form, matrix.shape, major, minor, values, *options)
    return Operator(Tuned(handle, order, threads, second_plan))


def load(path: Path, *, threads: int = 0, second_plan: bool = True) -> Operator:
    """Read what `Operator.save` or `sprat_save` wrote, without tuning again."""
    os.stat(path)  # for the FileNotFoundError that callers expect
    handle = Handle(_file_name(path), True, threads, second_plan)
    return Operator(Tuned(handle, None, threads, second_plan))
