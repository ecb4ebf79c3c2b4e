"""Triangular solves, Gauss-Seidel and incomplete factors, as operators that apply an inverse."""

from dataclasses import dataclass, fields
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._formats import Array, DType, arrays_of, scalar_for
from ._linear import Linear
from ._operator import NO_UPDATES, Operator
from ._options import typed
from ._prepared import Prepared, check_out, is_single
from ._rearrange import by_rows

LOWER, UPPER, SSOR, ILU0, IC0 = range(5)
NAMES = "lower triangle", "upper triangle", "SSOR", "ILU(0)", "IC(0)"
DIRECTIONS = "forward", "backward", "symmetric"


@dataclass(frozen=True)
class SweepInfo:
    """What was planned. Users' pickles name this class, so it keeps its place."""

    entries: int  # of the triangles in use
    threads: int  # that a solve would use now
    plan_bytes: int
    isa: str
    plan: str  # one line
    shift: float  # IC(0) factors A + shift * diag(A); it is 0 unless that of A broke down


class Swept(Prepared):
    """The library cannot give a sweep's entries back, so a single-precision one has a `source`."""

    works_in_place = True
    from_operator = False

    def make_double(self, dtype: DType) -> Any:
        assert self.source
        options: dict[str, Any] = self.options | {"store_f32": False}
        return _native.Sweep(*self.source.astype(dtype)[1:], **options)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a sweep cannot be pickled; pickle its matrix, and make the sweep again")


class Sweep(Linear):
    """The inverse of a triangle or of a preconditioner, so `M @ b` is `M.solve(b)`.

    It comes from `triangular`, `ssor`, `ilu0` or `ic0`. Its `T` and `H` share its values.
    """

    _prepared: Swept

    def solve(self, b: ArrayLike, trans: str = "N", out: Array | None = None) -> Array:
        """Solve with the matrix ("N"), its transpose ("T") or its conjugate transpose ("H").

        b is a vector, or has one in each column. `out` receives the result; it may be b.
        """
        if trans not in ("N", "T", "H"):
            raise ValueError(f'trans must be "N", "T" or "H", not {trans!r}')
        view: Sweep = self if trans == "N" else getattr(self, trans)
        return view._apply(b, out)

    def sweep(self, x: Array, b: ArrayLike, direction: str = "forward") -> None:
        """Change x in place by one "forward", "backward" or "symmetric" SOR sweep on A x = b."""
        if self._prepared.options["kind"] != SSOR or self._transposed or self._conjugated:
            raise TypeError("only what sprat.ssor returns can sweep")
        if direction not in DIRECTIONS:
            raise ValueError(f"direction must be one of {DIRECTIONS}, not {direction!r}")
        b = self._operand(b)
        scalar_for(b.dtype)
        dtype = np.promote_types(self.dtype, b.dtype)
        if isinstance(x, np.ndarray) and x.dtype.char in "fdFD":
            dtype = np.promote_types(dtype, x.dtype)
        check_out(x, b.shape, dtype, "x")
        b = np.array(b, dtype) if np.may_share_memory(x, b) else b.astype(dtype, copy=False)
        self._relax(np.asarray(x), b, DIRECTIONS.index(direction))

    def _relax(self, x: Array, b: Array, direction: int) -> None:
        if x.ndim == 2:
            for column in range(x.shape[1]):
                self._relax(x[:, column], b[:, column], direction)
        elif x.dtype.kind != self.dtype.kind:
            self._relax(x.real, b.real, direction)
            self._relax(x.imag, b.imag, direction)
        else:
            packed = np.ascontiguousarray(x)
            from_zero = not (packed[:8].any() or packed.any())  # which reads half the matrix
            handle = self._prepared.handle_for(x.dtype)
            handle.relax(direction, np.ascontiguousarray(b), packed, from_zero)
            if packed is not x:
                x[:] = packed

    def update_values(self, data: ArrayLike) -> None:
        """Take new values in the order of the given matrix's `data`, and factor them again."""
        if self._prepared.from_operator:
            raise TypeError(NO_UPDATES)
        super().update_values(data)

    @property
    def info(self) -> SweepInfo:
        found = self._prepared.handle.describe()
        return SweepInfo(*(found[field.name] for field in fields(SweepInfo)))

    def __repr__(self) -> str:
        name = NAMES[self._prepared.options["kind"]]
        return f"<sprat.Sweep {self._describe_view()}, {name}: {self.info.plan}>"


def _make(
    matrix: Any, threads: int, values_change: bool, store_f32: bool, force: str, **options: Any
) -> Sweep:
    options |= typed(threads=threads, values_change=values_change, store_f32=store_f32, force=force)
    from_operator = isinstance(matrix, Operator)
    if from_operator and values_change:
        raise TypeError(NO_UPDATES)
    arrays, order = by_rows(*arrays_of(matrix.tocsr() if from_operator else matrix))
    handle = _native.Sweep(*arrays[1:], **options)
    source = arrays.copy() if is_single(arrays.values.dtype) else None
    swept = Swept(handle, order, source, options)
    swept.from_operator = from_operator
    return Sweep(swept)


def triangular(
    A: Any,
    lower: bool = True,
    unit_diagonal: bool = False,
    *,
    threads: int = 0,
    values_change: bool = False,
    store_f32: bool = False,
    force: str = "",
) -> Sweep:
    """Prepare solves with the lower or upper triangle of A. The rest of A is ignored.

    unit_diagonal: take the diagonal as ones, stored or not.
    threads: at most; 0 follows OMP_NUM_THREADS and threadpoolctl.
    values_change: keep a map that makes `update_values` faster.
    store_f32: round double values off the diagonal to float; sums stay double.
    force: a technique, which runs or is refused.
    """
    method = {"kind": LOWER if lower else UPPER, "unit_diagonal": bool(unit_diagonal)}
    return _make(A, threads, values_change, store_f32, force, **method)


def ssor(
    A: Any,
    omega: float = 1.0,
    *,
    threads: int = 0,
    values_change: bool = False,
    store_f32: bool = False,
    force: str = "",
) -> Sweep:
    """Prepare SOR sweeps; omega = 1 is Gauss-Seidel. `M @ r` is one symmetric sweep from zero.

    The keywords are those of `triangular`.
    """
    if not 0 < omega < 2:
        raise ValueError(f"omega must lie between 0 and 2, not {omega}")
    return _make(A, threads, values_change, store_f32, force, kind=SSOR, omega=float(omega))


def ilu0(
    A: Any,
    *,
    threads: int = 0,
    values_change: bool = False,
    store_f32: bool = False,
    force: str = "",
) -> Sweep:
    """The incomplete LU factors with the pattern of A, in its own numbering.

    The keywords are those of `triangular`.
    """
    return _make(A, threads, values_change, store_f32, force, kind=ILU0)


def ic0(
    A: Any,
    *,
    threads: int = 0,
    values_change: bool = False,
    store_f32: bool = False,
    force: str = "",
) -> Sweep:
    """The incomplete Cholesky factors of the lower triangle of A, in its own numbering.

    Where they break down, the diagonal is raised until they do not; see `Sweep.info.shift`.
    The keywords are those of `triangular`.
    """
    return _make(A, threads, values_change, store_f32, force, kind=IC0)
