"""The benchmark problems of problems/benchmark.h, for peers that run in Python."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint, c_void_p
from enum import IntEnum
from functools import cache
from itertools import count, takewhile

from common import BUILD

CYCLIC = 1
REVERSIBLE = 2


class Kind(IntEnum):
    PERMUTATION = 0
    SUBSET = 1
    SEQUENCE = 2
    CHOICES = 3


class Benchmark(ctypes.Structure):
    _fields_ = (
        ("objective", ctypes.CFUNCTYPE(c_double, POINTER(c_int32), c_size_t, c_void_p)),
        ("user", c_void_p),
        ("space", c_void_p),
        ("maximize", c_bool),
        ("optimum", c_double),
        ("starts", POINTER(c_int32)),
        ("start_count", c_size_t),
    )


class SpaceInfo(ctypes.Structure):
    _fields_ = (
        ("kind", c_int),
        ("flags", c_uint),
        ("symbols", c_size_t),
        ("min_length", c_size_t),
        ("max_length", c_size_t),
    )


class OptionInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_int),
        ("range", c_double * 2),
        ("choices", c_char_p),
        ("texts", c_char_p * 2),
    )


class AlgorithmInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("summary", c_char_p),
        ("spaces", c_uint),
        ("constraints", c_bool),
        ("options", POINTER(OptionInfo)),
        ("option_count", c_size_t),
    )


@cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(BUILD / "libquality_problems.so"))
    loaded.benchmark_open.argtypes = (c_char_p, ctypes.c_uint64)
    loaded.benchmark_open.restype = POINTER(Benchmark)
    loaded.hmmeda_space_describe.argtypes = (c_void_p, POINTER(SpaceInfo))
    loaded.hmmeda_algorithm_at.argtypes = (c_size_t,)
    loaded.hmmeda_algorithm_at.restype = POINTER(AlgorithmInfo)
    return loaded


def option_choices(algorithm: str, option: str) -> list[str]:
    for found in takewhile(bool, map(library().hmmeda_algorithm_at, count())):
        info = found.contents
        for each in info.options[: info.option_count]:
            if (info.name.decode(), each.name.decode()) == (algorithm, option):
                return str(each.choices.decode()).split("|")
    raise LookupError(f"{algorithm} has no option {option}")


class Problem:
    """A problem by the name that quality_run knows, with its instance drawn from the seed."""

    def __init__(self, name: str, seed: int) -> None:
        self._handle = library().benchmark_open(name.encode(), seed)
        self._fields = fields = self._handle.contents
        space = SpaceInfo()
        library().hmmeda_space_describe(fields.space, space)
        self.kind = Kind(space.kind)
        self.flags: int = space.flags
        self.symbols: int = space.symbols
        self.length: int = space.max_length
        self.maximize: bool = fields.maximize
        self.optimum: float = fields.optimum
        self.starts: list[list[int]] = [
            fields.starts[i * self.length : (i + 1) * self.length]
            for i in range(fields.start_count)
        ]

    def __del__(self) -> None:
        library().benchmark_free(self._handle)

    def __call__(self, solution: list[int]) -> float:
        symbols = (c_int32 * len(solution))(*solution)
        return float(self._fields.objective(symbols, len(solution), self._fields.user))
