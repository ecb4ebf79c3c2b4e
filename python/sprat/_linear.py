"""SciPy's LinearOperator protocol, for products and sweeps alike."""

from functools import cached_property
from math import prod
from typing import Any, TypeVar, cast

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator

from ._formats import Array, DType, is_tensor
from ._prepared import CONJ_TRANS, NO_TRANS, TRANS, Prepared

MATVEC_TAKES_ROWS = tuple(map(int, scipy.__version__.split(".")[:2])) >= (1, 18)

Self = TypeVar("Self", bound="Linear")


class Linear(LinearOperator):  # type: ignore[misc]
    """A view of a prepared matrix. Its `T` and `H` are further views, with the same values."""

    shape: tuple[int, int]
    dtype: DType

    def __init__(self, prepared: Prepared, transposed: bool = False, conjugated: bool = False):
        if not isinstance(prepared, Prepared):
            name = type(self).__name__
            raise TypeError(f"sprat.{name} is made by functions; see help(sprat.{name})")
        super().__init__(prepared.dtype, prepared.shape[::-1] if transposed else prepared.shape)
        self._prepared, self._transposed = prepared, transposed
        self._conjugated = conjugated and prepared.dtype.kind == "c"
        self._op = NO_TRANS if not transposed else CONJ_TRANS if conjugated else TRANS
        self._outer_conj = self._conjugated and not transposed  # no op of the library's does that
        self._plain = None if self._outer_conj else (self.shape[1],)

    def _operand(self, x: Any) -> Array:
        if type(x) is not np.ndarray and issparse(x):
            raise TypeError("the operand must be dense; for a sparse product use A.tocsr()")
        operand = np.asarray(x)
        if operand.ndim not in (1, 2) or len(operand) != self.shape[1]:
            raise ValueError(f"dimension mismatch: {self.shape} times {operand.shape}")
        return operand

    def _is_plain(self, x: Any, out: Any) -> bool:
        """Whether this is a solver's usual call, for which a small matrix leaves little time."""
        return (
            type(x) is np.ndarray
            and x.dtype is self.dtype
            and x.shape == self._plain
            and x.flags.c_contiguous
        ) and (
            out is None
            or (
                type(out) is np.ndarray
                and out.dtype is self.dtype
                and out.shape == self.shape[:1]
                and out.flags.carray
                and not np.may_share_memory(x, out)
            )
        )

    def _apply(self, x: Any, out: Array | None = None) -> Array:
        if self._is_plain(x, out):
            z = np.empty(self.shape[0], self.dtype) if out is None else out
            self._prepared.handle.apply(self._op, x, z, False)
            return z
        if is_tensor(x):
            return cast(Array, self._apply_to_tensor(x, out))
        x = self._operand(x)
        if not self._outer_conj:
            return self._prepared.apply(self._op, x, out)
        z = self._prepared.apply(NO_TRANS, x.conj(), out)
        np.conjugate(z, out=z)
        return z

    def _apply_to_tensor(self, x: Any, out: object = None) -> Any:
        from ._torch import multiply

        if out is not None:
            raise TypeError("a product with a tensor takes no out")
        return multiply(self, x)

    def _apply_to_rows(self, stack: Array, out: Array | None) -> Array:
        if stack.ndim == 2:
            z = self._apply(stack.T, out.T if isinstance(out, np.ndarray) else out)
            return z.T if out is None else out
        if out is not None:
            raise ValueError("out needs an operand of one or two dimensions")
        rows = stack.reshape(prod(stack.shape[:-1]), self.shape[1])
        return self._apply(rows.T).T.reshape(*stack.shape[:-1], self.shape[0])

    def matvec(self, x: Any, out: Array | None = None) -> Array:
        """A @ x. From SciPy 1.18 on, x may be a stack of vectors along its last axis."""
        if MATVEC_TAKES_ROWS and getattr(x, "ndim", None) != 1 and not issparse(x):
            x = x if is_tensor(x) else np.asarray(x)
            if x.ndim > 1 and x.shape[-1] == self.shape[1] and x.shape != (1, 1):
                return self._apply_to_rows(x, out)
        return self._apply(x, out)

    def matmat(self, X: ArrayLike, out: Array | None = None) -> Array:
        return self._apply(X, out)

    def rmatvec(self, x: ArrayLike, out: Array | None = None) -> Array:
        return self.H.matvec(x, out)

    def rmatmat(self, X: ArrayLike, out: Array | None = None) -> Array:
        return self.H._apply(X, out)

    _matvec, _matmat = matvec, _apply

    def __matmul__(self, x: Any) -> Any:
        return self._apply(x) if type(x) is np.ndarray or is_tensor(x) else super().__matmul__(x)

    def __rmatmul__(self, x: Any) -> Any:
        if type(x) is np.ndarray and x.ndim in (1, 2):
            return self.T._apply(x.T).T
        return self.T._apply_to_tensor(x.t()).t() if is_tensor(x) else super().__rmatmul__(x)

    def dot(self, x: Any, out: Array | None = None) -> Any:
        """A @ x. `out` must have the result's shape and dtype; it may be strided, or be x."""
        if out is not None or (type(x) is np.ndarray and x.ndim) or is_tensor(x):
            return self._apply(x, out)
        return super().dot(x)

    # A view does not refer to the operator that keeps it, so dropping that frees the plan at once.
    @cached_property
    def T(self: Self) -> Self:
        return type(self)(self._prepared, not self._transposed, self._conjugated)

    @cached_property
    def H(self: Self) -> Self:
        return type(self)(self._prepared, not self._transposed, not self._conjugated)

    def _transpose(self: Self) -> Self:
        return self.T

    def _adjoint(self: Self) -> Self:
        return self.H

    def update_values(self, data: ArrayLike) -> None:
        """Take new values for the same pattern, in the order of the given matrix's `data`."""
        values = self._prepared.order.pick(data, self.dtype)
        self._prepared.update(values.conj() if self._conjugated else values)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._prepared, self._transposed, self._conjugated)

    def _describe_view(self) -> str:
        view = " transposed" * self._transposed + " conjugated" * self._conjugated
        return f"{self.shape[0]}x{self.shape[1]}{view} {self.dtype}"
