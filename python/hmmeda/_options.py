"""The library's tables of options and algorithms, and keyword arguments as its options."""

import functools
import itertools
import keyword
import numbers
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from ctypes import byref
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._convert import c_string, real
from ._native import Handle, library, text
from .errors import ArgumentError, InfeasibleError, OptionError
from .spaces import Space


class Option(NamedTuple):
    """A keyword argument of a search. Without a `default`, `help` says what decides it."""

    name: str
    type: str
    default: str | None
    range: tuple[float, float] | None
    choices: tuple[str, ...]
    help: str


class Algorithm(NamedTuple):
    """An algorithm: the spaces that it serves, whether with constraints, and its own options."""

    name: str
    summary: str
    spaces: tuple[str, ...]
    constraints: bool
    options: dict[str, Option]


def _rows(row_at: Any) -> Iterator[Any]:
    return (row.contents for row in itertools.takewhile(bool, map(row_at, itertools.count())))


def _option(info: Any) -> Option:
    kind, name = _native.OPTION_TYPES[info.type], text(info.name).replace("-", "_")
    return Option(
        name=name + "_" * keyword.iskeyword(name),
        type=kind,
        default=info.fallback and text(info.fallback),
        range=(info.min, info.max) if kind in ("integer", "real") else None,
        choices=tuple(text(info.choices).split("|")) if info.choices else (),
        help=text(info.help),
    )


def _by_name(infos: Any) -> dict[str, Option]:
    return {option.name: option for option in map(_option, infos)}


def options() -> dict[str, Option]:
    """The options of every search, by name."""
    return _by_name(_rows(library.option_at))


def algorithms() -> dict[str, Algorithm]:
    """The algorithms by name, the default first."""
    return {
        text(info.name): Algorithm(
            name=text(info.name),
            summary=text(info.summary),
            spaces=tuple(
                kind for k, kind in enumerate(_native.SPACE_KINDS) if info.spaces >> k & 1
            ),
            constraints=info.constraints,
            options=_by_name(info.options[: info.option_count]),
        )
        for info in _rows(library.algorithm_at)
    }


@functools.cache
def _types() -> dict[str, str]:
    tables = [options(), *(algorithm.options for algorithm in algorithms().values())]
    return {name.rstrip("_"): option.type for table in tables for name, option in table.items()}


def has_stopping_rule(keywords: Mapping[str, Any]) -> bool:
    """Whether a search with these options would end by itself."""
    return any(keywords.get(rule) is not None for rule in ("evaluations", "seconds", "target"))


def _set(handle: Handle, name: str, value: Any) -> None:
    name = name.removesuffix("_")  # lambda_
    key, kind = c_string(name, "an option's name"), _types().get(name.replace("-", "_"))
    if kind is None:
        library.options_set(handle, key, b"")  # raises, in the library's words
    elif value is None:
        pass
    elif isinstance(value, bool | np.bool_):
        if kind != "flag":
            raise OptionError(f"{name} is not a flag, so it cannot be {value}")
        library.options_set(handle, key, b"true" if value else b"false")
    elif isinstance(value, numbers.Integral):
        library.options_set(handle, key, b"%d" % int(value))
    elif isinstance(value, numbers.Real):
        library.options_set_number(handle, key, float(value))
    elif isinstance(value, str | bytes | os.PathLike):
        library.options_set(handle, key, c_string(os.fspath(value), name))
    else:
        raise OptionError(f"{name} must be a number, a flag or text, not {reprlib.repr(value)}")


def _add_start(handle: Handle, space: Space, solution: Any) -> None:
    symbols = space._checked(solution)
    library.options_add_start(handle, symbols.ctypes.data, len(symbols))


def _add_known(handle: Handle, space: Space, pair: Any) -> None:
    if isinstance(pair, np.ndarray) and pair.dtype == object:  # a row of DataFrame.values
        pair = pair.tolist()
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise TypeError(f"expected a (solution, value) pair, not {reprlib.repr(pair)}")
    symbols = space._checked(pair[0])
    library.options_add_known(handle, symbols.ctypes.data, len(symbols), real(pair[1]))


_ADDERS = {"start": _add_start, "known": _add_known}


def _add_each(handle: Handle, space: Space, name: str, entries: Any) -> None:
    if name == "known" and isinstance(entries, Mapping):
        entries = entries.items()
    # The characters of a string may each pass for a solution.
    if isinstance(entries, str | Mapping) or not isinstance(entries, Iterable):
        raise TypeError(f"{name} must be a list, not {reprlib.repr(entries)}")
    for index, entry in enumerate(entries):
        try:
            _ADDERS[name](handle, space, entry)
        except (ArgumentError, InfeasibleError, TypeError) as error:
            lone = isinstance(entries, list | tuple | np.ndarray) and entries in space
            hint = "; pass one solution as [solution]" if lone and name == "start" else ""
            raise type(error)(f"{name}[{index}]: {error}{hint}") from None


def native_options(space: Space, keywords: Mapping[str, Any]) -> Handle:
    """A `hmmeda_options`. A keyword whose value is None counts as not given."""
    handle = Handle(library.options_free)
    library.options_create(byref(handle))
    for name, value in keywords.items():
        if name not in _ADDERS:
            _set(handle, name, value)
        elif value is not None:
            _add_each(handle, space, name, value)
    return handle
