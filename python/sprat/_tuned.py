"""A handle, and its products with arrays of any type, order and stride."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ._formats import Array, DType, Order, scalar_for
from ._native import Handle

NO_TRANS, TRANS, CONJ_TRANS = range(3)


class Tuned:
    """What an operator and its transposes share."""

    def __init__(self, handle: Handle, order: Order | None, threads: int, second_plan: bool):
        info = handle.describe()
        self.handle, self.threads, self.second_plan = handle, threads, second_plan
        self.shape: tuple[int, int] = info["rows"], info["cols"]
        self.dtype: DType = np.dtype(info["dtype"])
        self.given: int = info["values_given"]
        self.order = order or Order((self.given,))
        self.doubles: list[Handle] = []  # a single-precision matrix again, for double operands

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.handle.to_bytes(), self.order, self.threads, self.second_plan)

    def update(self, values: Array) -> None:
        self.handle.update_values(values.reshape(-1)[: self.given])
        self.doubles = []

    def tocsr(self) -> Any:
        entries = self.handle.describe()["entries"]
        index = np.int32 if entries < 2**31 else np.int64
        indptr, indices = np.empty(self.shape[0] + 1, index), np.empty(entries, index)
        data = np.empty(entries, self.dtype)
        self.handle.to_csr(indptr, indices, data)
        return csr_array((data, indices, indptr), self.shape)

    def _in_double(self) -> Handle:
        doubles = self.doubles  # an update meanwhile replaces the list, and drops what is made here
        if not doubles:
            a = self.tocsr()
            data = a.data.astype(np.promote_types(a.dtype, np.float64))
            doubles.append(
                Handle("csr", a.shape, a.indptr, a.indices, data, self.threads, self.second_plan)
            )
        return doubles[0]

    def multiply(self, op: int, x: Array, out: Array | None) -> Array:
        scalar_for(x.dtype)
        dtype = np.promote_types(self.dtype, x.dtype)
        shape = (self.shape[op != NO_TRANS], *x.shape[1:])
        if out is not None:
            _check_out(out, shape, dtype)
        split = dtype.kind != self.dtype.kind  # real and imaginary parts go as two real vectors
        widened = dtype.itemsize > self.dtype.itemsize * (2 if split else 1)
        handle = self._in_double() if widened else self.handle

        by_columns = x.ndim == 2 and x.flags.f_contiguous and not split
        x = np.asarray(x, dtype, "F" if by_columns else "C")
        if out is not None and out.flags["F" if by_columns else "C"] and _apart(x, out):
            z = out
        else:
            z = np.empty(shape, dtype, "F" if by_columns else "C")
        if by_columns:
            handle.multiply(op, x.T, z.T, True)
        elif split:
            handle.multiply(op, _as_reals(x), _as_reals(z), False)
        else:
            handle.multiply(op, x, z, False)
        if out is None or out is z:
            return z
        out[...] = z
        return out


def _unpickle(saved: bytes, order: Order, threads: int, second_plan: bool) -> Tuned:
    """Users' pickles name this, `Order` and `Operator`, so all three keep their places."""
    return Tuned(Handle(saved, False, threads, second_plan), order, threads, second_plan)


def _check_out(out: object, shape: tuple[int, ...], dtype: DType) -> None:
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        given = getattr(out, "dtype", type(out).__name__)
        raise TypeError(f"out must be an array of {dtype}, not {given}")
    if out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, but the result has {shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def _apart(x: Array, out: Array) -> bool:
    return not np.may_share_memory(x, out)


def _as_reals(a: Array) -> Array:
    return (a[:, None] if a.ndim == 1 else a).view(a.real.dtype)
