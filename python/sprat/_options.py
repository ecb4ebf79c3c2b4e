"""Users' keywords as the plain values that `_native` takes."""

from contextlib import suppress
from typing import Any

_WORDS = {bool: "True or False", int: "a whole number", float: "a number", str: "a string"}
_TYPES: dict[str, type] = {
    "threads": int,
    "multiplies": int,
    "vectors": int,
    "measure_seconds": float,
    "values_change": bool,
    "second_plan": bool,
    "store_f32": bool,
    "force": str,
}


def typed(**options: Any) -> dict[str, Any]:
    """Each keyword in its own type, if that holds it exactly: 1e6 is a count, and 1 is True."""
    return {name: _convert(name, value, _TYPES[name]) for name, value in options.items()}


def _convert(name: str, value: Any, kind: type) -> Any:
    with suppress(TypeError, ValueError, OverflowError):
        converted = kind(value)
        if converted == value or (kind is float and value != value):  # the library refuses NaN
            return converted
    raise TypeError(f"{name} must be {_WORDS[kind]}, not {value!r}")
