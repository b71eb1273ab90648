"""Checked conversions to the library's types. ctypes and NumPy would wrap or truncate silently."""

import ctypes
import numbers
import operator
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import ArgumentError

Symbols = NDArray[np.int32]
INT32_MAX = 2**31 - 1
_NOT_LISTS = (str, bytes, dict, set)


def whole(value: Any, what: str, limit: int = INT32_MAX) -> int:
    """An integer from 0 to `limit`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{what} must be an integer, not {reprlib.repr(value)}")
    number = operator.index(value)
    if not 0 <= number <= limit:
        raise ArgumentError(f"{what} must be from 0 to {limit}, not {number}")
    return number


def bounds(value: Any, what: str) -> tuple[int, int]:
    """The least and the most, from one number or a pair."""
    if isinstance(value, numbers.Number):
        value = (value, value)
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise TypeError(f"{what} must be an integer or a (min, max) pair, not {value!r}")
    return whole(value[0], what), whole(value[1], what)


def real(value: Any) -> float:
    """An objective's value."""
    try:
        return ctypes.c_double(value).value
    except TypeError:
        raise not_a_value(value) from None


def not_a_value(value: Any) -> TypeError:
    """The error for an objective's value that is no number."""
    hint = "; a failed evaluation is math.nan" if value is None else ""
    return TypeError(f"a value must be one real number, not {reprlib.repr(value)}{hint}")


def reals(values: Any, count: int, owner: str = "solution") -> NDArray[np.float64]:
    """A number for each of `count` owners."""
    if not hasattr(values, "__iter__") or isinstance(values, _NOT_LISTS):
        raise TypeError(f"expected a list of {count} values, not {reprlib.repr(values)}")
    if getattr(values, "ndim", 1) != 1:
        raise ArgumentError(f"expected {count} values, but got an array of shape {values.shape}")
    if type(values) is not np.ndarray or values.dtype.kind not in "fiub":
        values = [value if type(value) is float else real(value) for value in values]
    array = np.ascontiguousarray(values, dtype=np.float64)
    if len(array) != count:
        raise ArgumentError(f"expected {count} values, one for each {owner}, but got {len(array)}")
    return array


def integers(values: Any, what: str, dimensions: int = 1) -> Symbols:
    """A contiguous array of 32-bit integers."""
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iub":
        raise TypeError(f"{what} must hold integers, not {array.dtype}: {reprlib.repr(values)}")
    if array.ndim != dimensions:
        raise ArgumentError(f"{what} must be a {dimensions}-D array, not of shape {array.shape}")
    narrow = np.ascontiguousarray(array, dtype=np.int32)
    if narrow is not array and (changed := narrow != array).any():
        raise ArgumentError(f"{what} holds {array[changed][0]}, which is out of range")
    return narrow


def c_string(value: str | bytes, what: str) -> bytes:
    """Text for the library, in UTF-8."""
    encoded = value.encode(errors="surrogateescape") if isinstance(value, str) else value
    if b"\0" in encoded:
        raise ArgumentError(f"{what} must not hold a null character: {value!r}")
    return encoded


def view(address: int, dtype: type[Any], *shape: int) -> NDArray[Any]:
    """The library's own memory as an array. Copy what must outlast the library's next call."""
    return np.ndarray(shape, dtype, _UNBOUNDED.from_address(address))


# One type for every view: ctypes makes a new class, slowly, for each length of array.
_UNBOUNDED = ctypes.c_char * (2 ** (8 * ctypes.sizeof(ctypes.c_size_t) - 2))
