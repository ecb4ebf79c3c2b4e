"""SciPy's seven formats as the arrays that the library takes."""

import sys
from itertools import chain
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

Array: TypeAlias = NDArray[Any]
DType: TypeAlias = np.dtype[Any]


class Order(NamedTuple):
    """Where the library's values lie in the matrix's `data`."""

    shape: tuple[int, ...]
    places: Array | None = None  # in the flat data; None is all of it

    def pick(self, data: Any, dtype: DType) -> Array:
        if issparse(data):
            raise TypeError("expected the values, such as A.data, not a sparse array")
        data = np.asarray(data)
        if data.dtype == object and data.size and isinstance(data.flat[0], list):  # LIL's rows
            data = np.array(list(chain.from_iterable(data)))
        ranks = data.ndim, len(self.shape)  # either may be flat
        if data.shape != self.shape and (data.size != prod(self.shape) or 1 not in ranks):
            raise ValueError(f"the values have shape {data.shape}, but need {self.shape}")
        if scalar_for(data.dtype).kind == "c" and dtype.kind != "c":
            raise TypeError("a real matrix cannot take complex values")
        return np.ascontiguousarray(data if self.places is None else data.take(self.places), dtype)

    def subset(self, chosen: Array) -> "Order":
        return Order(self.shape, chosen if self.places is None else self.places[chosen])


class Arrays(NamedTuple):
    """A matrix as CSR, CSC, BSR or COO."""

    format: str
    shape: tuple[int, int]
    major: Array  # indptr, or COO's rows
    minor: Array
    values: Array

    def copy(self) -> "Arrays":
        return Arrays(self.format, self.shape, *map(np.copy, (self.major, self.minor, self.values)))

    def astype(self, dtype: DType) -> "Arrays":
        return self._replace(values=self.values.astype(dtype, copy=False))


def scalar_for(dtype: DType) -> DType:
    if dtype.char in "fdFD":
        return np.dtype(dtype.char)
    if dtype.kind in "biu" or dtype.char == "e":
        return np.dtype(np.float64)
    name = "long double" if dtype.char in "gG" else f"dtype {dtype}"
    raise TypeError(f"{name} is not supported; convert it to float64 or complex128")


def is_tensor(x: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(x, torch.Tensor)


def sparse_of(matrix: Any) -> Any:
    """A two-dimensional SciPy array or matrix. A sparse tensor becomes one, on the same memory."""
    if is_tensor(matrix):
        from ._torch import matrix_of

        return matrix_of(matrix)
    if not issparse(matrix):
        raise TypeError(f"expected a SciPy sparse array or matrix, not {type(matrix).__name__}")
    if len(matrix.shape) != 2:
        raise ValueError(f"expected two dimensions, not shape {matrix.shape}")
    return matrix


def _diagonals(matrix: Any) -> tuple[Array, Array, Order]:
    """Stored zeros stay entries, since an update may fill them."""
    rows, cols = matrix.shape
    col = np.arange(matrix.data.shape[1])
    row = col - matrix.offsets[:, None].astype(np.int64)
    places = np.flatnonzero((row >= 0) & (row < rows) & (col < cols))
    return row.take(places), places % max(len(col), 1), Order(matrix.data.shape, places)


def arrays_of(matrix: Any) -> tuple[Arrays, Order]:
    matrix = sparse_of(matrix)
    dtype = scalar_for(matrix.dtype)
    if matrix.format in ("lil", "dok"):
        matrix = matrix.tocsr() if matrix.format == "lil" else matrix.tocoo()
    form, order = matrix.format, Order(matrix.data.shape)
    if form == "dia":
        form, (major, minor, order) = "coo", _diagonals(matrix)
    elif form == "coo":
        major, minor = matrix.row, matrix.col
    else:
        major, minor = matrix.indptr, matrix.indices
    index = np.int32 if major.dtype == minor.dtype == np.int32 else np.int64
    major, minor = np.ascontiguousarray(major, index), np.ascontiguousarray(minor, index)
    return Arrays(form, matrix.shape, major, minor, order.pick(matrix.data, dtype)), order
