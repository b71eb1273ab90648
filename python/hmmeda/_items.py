"""The user's items, and the numbers and names that stand for them in the library."""

import contextlib
import dataclasses
import numbers
import pickle
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._convert import Symbols, integers, whole
from .errors import ArgumentError


def _parts(item: Any) -> Iterable[Any] | None:
    """What a container or a dataclass holds."""
    if isinstance(item, Mapping):
        return item.items()
    if dataclasses.is_dataclass(item) and not isinstance(item, type):
        return [getattr(item, field.name) for field in dataclasses.fields(item) if field.compare]
    return item if isinstance(item, list | tuple | set) else None


def _content(item: Any) -> object:
    with contextlib.suppress(TypeError):
        hash(item)
        return item
    # A pickle is the last resort: it differs with a dict's order, and with which parts are shared.
    if (parts := _parts(item)) is None:
        return type(item), pickle.dumps(item)
    gather = frozenset if isinstance(item, Mapping | set) else tuple
    return type(item), gather(map(_content, parts))


def key_of(item: Any) -> object:
    """Equal items have equal keys; lists, arrays and the like count as equal by content."""
    try:
        return _content(item)
    except (RecursionError, pickle.PicklingError, AttributeError, TypeError):
        return id, id(item)  # It holds itself or will not pickle, so it equals itself alone.


def listed(items: Any, what: str) -> list[Any]:
    """The items of an ordered collection."""
    if isinstance(items, set | frozenset):
        raise TypeError(f"{what} must not be a set, whose order varies: pass it through sorted()")
    if not isinstance(items, Iterable):
        raise TypeError(f"{what} must be a list, not {reprlib.repr(items)}")
    if isinstance(items, np.ndarray) and items.ndim == 1 and items.dtype.kind not in "mM":
        return list(items.tolist())
    return list(items)


def _holds_set(item: Any, depth: int = 4) -> bool:
    if isinstance(item, set | frozenset):
        return True
    return depth > 0 and any(_holds_set(part, depth - 1) for part in _parts(item) or ())


def names_of(items: Sequence[Any]) -> list[str] | None:
    """Names that tell the items apart and are the same in every process, if there are any."""
    # A set prints in an order that changes from process to process.
    if any(_holds_set(item) for item in items if not isinstance(item, str | int)):
        return None
    for spell in (str, repr, lambda item: getattr(item, "__name__", "")):
        names = [spell(item) for item in items]
        unusable = any(not name or "\0" in name or " at 0x" in name for name in names)
        if not unusable and len(set(names)) == len(names):
            return names
    return None


class Numbers:
    """Items that are the numbers from 0. A solution is an array."""

    def __init__(self, count: int) -> None:
        self.count = count

    def symbol(self, item: Any) -> int:
        """The library's number for an item."""
        return whole(item, "an item of this space")

    def encode(self, solution: Any) -> Symbols:
        """The library's numbers for some items."""
        unordered = isinstance(solution, set | frozenset)
        return integers(sorted(solution) if unordered else solution, "a solution")

    def decode(self, symbols: Symbols) -> Any:
        """One solution, or a block with a solution a row."""
        return symbols.astype(np.intp)


class Objects:
    """Any other items, numbered by first appearance. A solution is a list."""

    def __init__(self, items: list[Any]) -> None:
        self._symbols: dict[object, int] = {}
        self.distinct: list[Any] = []
        self.copies: list[int] = []
        for item in items:
            symbol = self._symbols.setdefault(key_of(item), len(self.distinct))
            if symbol == len(self.distinct):
                self.distinct.append(item)
                self.copies.append(0)
            self.copies[symbol] += 1
        self.count = len(self.distinct)
        # An objective may write to the items, which changes their keys.
        self._by_identity = {id(item): symbol for symbol, item in enumerate(self.distinct)}
        self._table = np.fromiter(self.distinct, dtype=object, count=self.count)

    def refuse_copies(self, what: str) -> None:
        """Raises if an item was given twice."""
        for item, copies in zip(self.distinct, self.copies, strict=True):
            if copies > 1:
                raise ArgumentError(f"{item!r} occurs {copies} times in {what}")

    def symbol(self, item: Any) -> int:
        """The library's number for an item."""
        if (symbol := self._by_identity.get(id(item))) is not None:
            return symbol
        try:
            return self._symbols[key_of(item)]
        except KeyError:
            known = reprlib.repr(self.distinct)
            raise ArgumentError(f"{reprlib.repr(item)} is not one of {known}") from None

    def encode(self, solution: Any) -> Symbols:
        """The library's numbers for some items."""
        if not isinstance(solution, Iterable):
            raise TypeError(f"a solution must be a list of items, not {reprlib.repr(solution)}")
        items = list(solution)
        try:
            return np.fromiter(map(self._symbols.__getitem__, items), np.int32, len(items))
        except (KeyError, TypeError):
            return np.fromiter(map(self.symbol, items), np.int32, len(items))

    def decode(self, symbols: Symbols) -> Any:
        """One solution, or a list with a solution for each row."""
        return self._table.take(symbols).tolist()


def items_from(items: Any, what: str) -> Numbers | Objects:
    """From a number of items, or the items themselves."""
    if isinstance(items, numbers.Number):
        return Numbers(whole(items, what))
    return Objects(listed(items, what))
