"""The tuned operator, and the two ways to get one."""

import os
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

import numpy as np

from ._formats import Array, arrays_of, is_tensor
from ._linear import Linear
from ._native import Matrix
from ._options import typed
from ._prepared import check_out, is_single
from ._rearrange import one_triangle
from ._tuned import Tuned

GENERAL, SYMMETRIC, HERMITIAN = range(3)

# An operator forgets where each value stood, so what is made from it cannot follow that order.
NO_UPDATES = "what is made from a tuned operator takes no new values; make it from the sparse array"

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


class Operator(Linear):
    """A tuned sparse matrix, from `tune` or `load`. Its `T` and `H` share its plan and values."""

    _prepared: Tuned

    def dot(self, x: Any, out: Array | None = None, *, alpha: Any = 1, beta: Any = 0) -> Any:
        """alpha * A @ x + beta * out, in one pass.

        `out` receives the result and must have its shape and dtype; it may be strided, or be x.
        With beta = 0 its values are not read, and with alpha = 0 neither are those of A and x.
        """
        if alpha == 1 and beta == 0:
            return Linear.dot(self, x, out)
        if out is None and beta != 0:
            raise ValueError("beta scales out, so it needs one")
        if is_tensor(x):
            raise TypeError("a product with a tensor takes no alpha or beta")
        alpha, beta = complex(alpha), complex(beta)
        if self._outer_conj or ((alpha.imag or beta.imag) and self.dtype.kind != "c"):
            return self._scale_in_numpy(self._operand(x), out, alpha, beta)
        if out is None or not self._is_plain(x, out):
            return self._prepared.apply(self._op, self._operand(x), out, alpha, beta)
        self._prepared.handle.apply_add(self._op, x, out, False, alpha, beta)
        return out

    def _scale_in_numpy(self, x: Array, out: Array | None, alpha: complex, beta: complex) -> Array:
        """For the products that the library does not have."""
        z = alpha * self._apply(x if alpha else np.zeros_like(x))
        if out is None:
            return z
        check_out(out, z.shape, z.dtype)
        out[...] = z + beta * out if beta else z
        return out

    @property
    def nnz(self) -> int:
        """The number of entries in the whole matrix, with duplicates merged."""
        return self.info.entries

    def diagonal(self, k: int = 0) -> Array:
        """The k-th diagonal, as SciPy gives it. This costs as much as `tocsr`."""
        values: Array = self._prepared.tocsr().diagonal(-k if self._transposed else k)
        return values.conj() if self._conjugated else values

    def tocsr(self) -> Any:
        """A copy as a `scipy.sparse.csr_array`, sorted and without duplicates."""
        a = self._prepared.tocsr()
        a = a.conj() if self._conjugated else a
        return a.T.tocsr() if self._transposed else a

    def save(self, path: Path) -> None:
        """Write the plan and the values, for `load`, `sprat_load` or the sprat command."""
        if self._transposed or self._conjugated:
            raise ValueError("a transposed or conjugated view cannot be saved; save the original")
        self._prepared.handle.save(_file_name(path))

    @property
    def info(self) -> Info:
        found = self._prepared.handle.describe()
        return Info(*(found[field.name] for field in fields(Info)))

    def __repr__(self) -> str:
        info = self.info
        return f"<sprat.Operator {self._describe_view()}, {info.entries} entries: {info.plan}>"


def _file_name(path: Path) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("embedded null byte in the path")
    return name


def tune(
    matrix: Any,
    *,
    symmetric: bool = False,
    hermitian: bool = False,
    multiplies: int = 0,
    vectors: int = 0,
    threads: int = 0,
    values_change: bool = False,
    second_plan: bool = True,
    store_f32: bool = False,
    measure_seconds: float = 0.0,
    force: str = "",
) -> Operator:
    """Copy a SciPy sparse array or matrix into the layout that multiplies fastest.

    symmetric, hermitian: read one triangle and mirror it, for `hermitian` conjugated. It is the
        lower, unless only the upper holds anything.
    multiplies: how many products are expected; 0 is thousands, and below 16 nothing is tuned.
    vectors: how many columns the operands will have; their plan is then made now.
    threads: at most; 0 follows OMP_NUM_THREADS and threadpoolctl.
    values_change: plan for `update_values`, which then only copies.
    second_plan: False saves the memory of plans for transposed products and for blocks of
        vectors, which then run more slowly.
    store_f32: round double values to float; sums stay double.
    measure_seconds: time the best few plans, for about this long at most.
    force: a technique such as "blocks r=3 c=3", which runs or is refused.
    """
    arrays, order = arrays_of(matrix)
    if symmetric or hermitian:
        arrays, order = one_triangle(arrays, order)
    options = typed(
        multiplies=multiplies,
        vectors=vectors,
        threads=threads,
        values_change=values_change,
        second_plan=second_plan,
    )
    options["symmetry"] = HERMITIAN if hermitian else SYMMETRIC if symmetric else GENERAL
    first_plan_only = typed(store_f32=store_f32, measure_seconds=measure_seconds, force=force)
    handle = Matrix(*arrays, **(options | first_plan_only))
    source = arrays.copy() if values_change and is_single(arrays.values.dtype) else None
    return Operator(Tuned(handle, order, source, options))


def load(path: Path, *, threads: int = 0, second_plan: bool = True) -> Operator:
    """Read what `Operator.save` or `sprat_save` wrote, without tuning again."""
    os.stat(path)  # for the FileNotFoundError that callers expect
    options = typed(threads=threads, second_plan=second_plan)
    return Operator(Tuned(Matrix(_file_name(path), True, **options), None, None, options))
