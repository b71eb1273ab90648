"""What a solution looks like: the spaces, with their symmetries and constraints."""

import ctypes
import itertools
import numbers
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from ctypes import byref
from typing import Any

import numpy as np

from . import _native
from ._convert import Symbols, bounds, c_string, whole
from ._items import Numbers, Objects, items_from, listed, names_of
from ._native import Handle, library
from .errors import ArgumentError

Items = int | Iterable[Any]
Pairs = Iterable[tuple[Any, Any]]


class Space:
    """The base of the spaces. A space cannot change; it prints, pickles and serves `in`."""

    _items: Numbers | Objects

    def __init__(self, first: Any, /, **declared: Any) -> None:
        if type(self) is Space:
            raise TypeError("a space is a Permutation, Subset, Sequence, Choices or Bits")
        self._first = first
        self._declared = {name: value for name, value in declared.items() if value}
        self._handle = Handle(library.space_free)

    def check(self, solution: Any) -> None:
        """Raises ValueError, naming the rule that is broken, unless the solution belongs here."""
        self._checked(solution)

    def __contains__(self, solution: Any) -> bool:
        try:
            self.check(solution)
        except (TypeError, ValueError):
            return False
        return True

    def __repr__(self) -> str:
        declared = (f"{name}={reprlib.repr(value)}" for name, value in self._declared.items())
        return f"{type(self).__name__}({', '.join([reprlib.repr(self._first), *declared])})"

    def __getstate__(self) -> tuple[Any, dict[str, Any]]:
        return self._first, self._declared

    def __setstate__(self, state: tuple[Any, dict[str, Any]]) -> None:
        type(self).__init__(self, state[0], **state[1])

    def _encode(self, solution: Any) -> Symbols:
        return self._items.encode(solution)

    def _encode_all(self, solutions: list[Any]) -> tuple[Symbols, Symbols]:
        """A block with a solution a row, padded, and the lengths."""
        rows = [self._encode(solution) for solution in solutions]
        lengths = np.array([len(row) for row in rows], dtype=np.int32)
        block = np.zeros((len(rows), lengths.max(initial=0)), dtype=np.int32)
        for padded, row in zip(block, rows, strict=True):
            padded[: len(row)] = row
        return block, lengths

    def _decode(self, symbols: Symbols) -> Any:
        """One solution, or one for each row of a block. It shares no memory with `symbols`."""
        return self._items.decode(symbols)

    def _checked(self, solution: Any) -> Symbols:
        symbols = self._encode(solution)
        library.space_check(self._handle, symbols.ctypes.data, len(symbols))
        return symbols

    def _describe(self) -> Any:
        info = _native.SpaceInfo()
        library.space_describe(self._handle, byref(info))
        return info

    def _name(self, setter: Any, names: list[str] | None) -> None:
        if names is not None:
            encoded = [c_string(name, "a name") for name in names]
            setter(self._handle, (ctypes.c_char_p * len(names))(*encoded), len(names))

    def _constrain(self, pinned: Mapping[int, Any], rule: Any, pairs: Pairs) -> None:
        """Names the items, adds pins and a rule for each pair, and refuses contradictions."""
        if isinstance(self._items, Objects):
            self._name(library.space_set_names, names_of(self._items.distinct))
        symbol = self._items.symbol
        for position, item in pinned.items():
            library.space_pin(self._handle, whole(position, "a pinned position"), symbol(item))
        for first, second in pairs:
            rule(self._handle, symbol(first), symbol(second))
        library.space_validate(self._handle)


def _kept(items: Items, what: str) -> Any:
    """A copy that later changes to the caller's collection do not reach."""
    return listed(items, what) if isinstance(items, Iterable) else items


def _pairs(pairs: Pairs, what: str) -> list[tuple[Any, Any]]:
    def each() -> Iterator[tuple[Any, Any]]:
        for pair in pairs:
            try:
                first, second = pair
            except (TypeError, ValueError):
                raise TypeError(f"{what} must be a list of pairs, but holds {pair!r}") from None
            yield first, second

    return list(each())


def _pins(pinned: Mapping[int, Any] | None) -> dict[int, Any]:
    if pinned is not None and not isinstance(pinned, Mapping):
        raise TypeError(f"pinned must be a dict from position to item, not {pinned!r}")
    return dict(pinned or {})


class Permutation(Space):
    """Every item once, in order. Equal items are interchangeable copies.

    Parameters
    ----------
    items
        The items, for solutions that are lists; or a number n, for arrays of 0 to n - 1.
    cyclic, reversible
        Whether a rotation, and the mirror image, are the same solution.
    pinned
        The item that stands at a position, counted from 0.
    before
        Pairs whose first item comes before the second.
    """

    def __init__(
        self,
        items: Items,
        cyclic: bool = False,
        reversible: bool = False,
        pinned: Mapping[int, Any] | None = None,
        before: Pairs = (),
    ) -> None:
        items, pinned, before = _kept(items, "items"), _pins(pinned), _pairs(before, "before")
        super().__init__(items, cyclic=cyclic, reversible=reversible, pinned=pinned, before=before)
        self._items = items_from(items, "items")
        copies = None
        if isinstance(self._items, Objects):
            copies = (ctypes.c_int32 * self._items.count)(*self._items.copies)
        flags = _native.CYCLIC * bool(cyclic) | _native.REVERSIBLE * bool(reversible)
        library.space_permutation(self._items.count, copies, flags, byref(self._handle))
        self._constrain(pinned, library.space_before, before)


class Subset(Space):
    """Some of the items. A solution lists them in the order of `items`.

    Parameters
    ----------
    items
        The items, for solutions that are lists; or a number n, for arrays of 0 to n - 1.
    size
        How many to choose: a number, or (min, max).
    required
        Items that are always chosen.
    exclusive
        Pairs of items that are never both chosen.
    """

    def __init__(
        self,
        items: Items,
        size: int | tuple[int, int],
        required: Iterable[Any] = (),
        exclusive: Pairs = (),
    ) -> None:
        items, exclusive = _kept(items, "items"), _pairs(exclusive, "exclusive")
        lone = isinstance(required, str | numbers.Integral)
        required = [required] if lone else list(required)
        super().__init__(items, required=required, exclusive=exclusive)
        self._declared = {"size": size, **self._declared}
        self._items = items_from(items, "items")
        if isinstance(self._items, Objects):
            self._items.refuse_copies("items")
        library.space_subset(self._items.count, *bounds(size, "size"), byref(self._handle))
        for item in required:
            library.space_require(self._handle, self._items.symbol(item))
        self._constrain({}, library.space_exclude, exclusive)

    def _encode(self, solution: Any) -> Symbols:
        if isinstance(self._items, Numbers) and np.asarray(solution).dtype == bool:
            raise TypeError("a subset lists its items: convert a mask with numpy.flatnonzero")
        return super()._encode(solution)


class Sequence(Space):
    """Symbols in order, each as often as it serves.

    Parameters
    ----------
    alphabet
        The symbols, for solutions that are lists; or a number n, for arrays of 0 to n - 1.
    length
        A number, or (min, max).
    distinct
        Whether no symbol may occur twice.
    pinned
        The symbol that stands at a position, counted from 0.
    forbidden
        Pairs whose second symbol never directly follows the first.
    """

    def __init__(
        self,
        alphabet: Items,
        length: int | tuple[int, int],
        distinct: bool = False,
        pinned: Mapping[int, Any] | None = None,
        forbidden: Pairs = (),
    ) -> None:
        alphabet, pinned = _kept(alphabet, "alphabet"), _pins(pinned)
        forbidden = _pairs(forbidden, "forbidden")
        super().__init__(alphabet, distinct=distinct, pinned=pinned, forbidden=forbidden)
        self._declared = {"length": length, **self._declared}
        self._items = items_from(alphabet, "alphabet")
        if isinstance(self._items, Objects):
            self._items.refuse_copies("alphabet")
        flags = _native.DISTINCT * bool(distinct)
        lengths = bounds(length, "length")
        library.space_sequence(self._items.count, *lengths, flags, byref(self._handle))
        self._constrain(pinned, library.space_forbid, forbidden)


class Bits(Space):
    """A string of bits. A solution is an array of 0 and 1."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._items = Numbers(2)
        library.space_bits(whole(count, "the number of bits"), byref(self._handle))


class Choices(Space):
    """One value for each named position, from that position's own list. A solution is a dict."""

    def __init__(self, choices: Mapping[Any, Iterable[Any]]) -> None:
        if not isinstance(choices, Mapping):
            raise TypeError(f"choices must be a dict of lists, not {reprlib.repr(choices)}")
        lists = {key: listed(values, f"the values of {key!r}") for key, values in choices.items()}
        super().__init__(lists)
        self._positions = {key: Objects(values) for key, values in lists.items()}
        for key, values in self._positions.items():
            if not values.count:
                raise ArgumentError(f"the position {key!r} needs at least one value")
            values.refuse_copies(f"the values of {key!r}")
        counts = np.array([len(values) for values in lists.values()], dtype=np.int32)
        library.space_choices(len(counts), counts.ctypes.data, byref(self._handle))

        self._name(library.space_set_position_names, names_of(list(lists)))
        names = [names_of(values) or map(str, range(len(values))) for values in lists.values()]
        self._name(library.space_set_names, list(itertools.chain(*names)))
        self._values = np.fromiter(itertools.chain(*lists.values()), dtype=object)
        self._offsets = np.cumsum(counts) - counts

    def _encode(self, solution: Any) -> Symbols:
        if not isinstance(solution, Mapping):
            raise TypeError(f"a solution must be a dict, not {reprlib.repr(solution)}")
        for key in solution.keys() ^ self._positions.keys():
            fault = "has the unknown position" if key in solution else "lacks the position"
            raise ArgumentError(f"the solution {fault} {key!r}")
        symbols = [values.symbol(solution[key]) for key, values in self._positions.items()]
        return np.array(symbols, dtype=np.int32)

    def _decode(self, symbols: Symbols) -> Any:
        values = self._values.take(symbols + self._offsets).tolist()
        if symbols.ndim == 1:
            return dict(zip(self._positions, values, strict=True))
        return [dict(zip(self._positions, row, strict=True)) for row in values]
