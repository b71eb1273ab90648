"""Baum-Welch by GHMM, hmmlearn and NumPy, and by hmmeda, behind one signature."""

import ctypes
import functools
import logging
from typing import Any, NamedTuple

import hmmeda
import numpy as np
from common import BUILD
from hmmlearn.hmm import CategoricalHMM
from numpy.typing import NDArray

# hmmlearn warns when a model has more parameters than there are data.
logging.getLogger("hmmlearn").setLevel(logging.ERROR)

Parameters = list[NDArray[Any]]  # initial, transitions, emissions


class Shape(NamedTuple):
    """The size of a job. Ragged lengths are uniform from 1 to `length`."""

    states: int
    symbols: int
    length: int
    sequences: int
    ragged: bool = False

    def __str__(self) -> str:
        length = f"1 to {self.length}" if self.ragged else self.length
        return f"{self.states}, {self.symbols}, {length}, {self.sequences}"


class Job:
    """Random sequences, and random parameters to start from."""

    def __init__(self, shape: Shape) -> None:
        random = np.random.default_rng(1)
        shortest = 1 if shape.ragged else shape.length
        self.shape = shape
        self.lengths = random.integers(shortest, shape.length + 1, shape.sequences, dtype=np.int32)
        self.symbols = random.integers(shape.symbols, size=self.lengths.sum(), dtype=np.int32)
        self.sequences: Any = (
            np.split(self.symbols, np.cumsum(self.lengths)[:-1])
            if shape.ragged
            else self.symbols.reshape(shape.sequences, shape.length)
        )
        self.start = parameters(self.our_model())

    def our_model(self) -> hmmeda.HMM:
        """hmmeda's model at the start."""
        return hmmeda.HMM(self.shape.states, self.shape.symbols, seed=1)

    def hmmlearn_model(self, iterations: int = 1) -> Any:
        """hmmlearn's model at the start, with scaling, which its manual says is faster."""
        model = CategoricalHMM(
            self.shape.states,
            n_features=self.shape.symbols,
            n_iter=iterations,
            tol=-np.inf,
            init_params="",
            implementation="scaling",
        )
        model.startprob_, model.transmat_, model.emissionprob_ = self.start
        return model


def parameters(model: hmmeda.HMM) -> Parameters:
    """A model's three arrays."""
    return [model.initial, model.transitions, model.emissions]


@functools.cache
def peers() -> ctypes.CDLL:
    """The functions of hmm_peers.h."""
    library = ctypes.CDLL(str(BUILD / "libhmm_peers.so"))
    library.multiply_add.restype = ctypes.c_double
    return library


def fit_ours(job: Job, iterations: int, threads: int = 1) -> Parameters:
    """Through the Python package."""
    return parameters(job.our_model().fit(job.sequences, iterations, 0, threads=threads))


def fit_ghmm(job: Job, iterations: int) -> Parameters:
    """Through its C interface."""
    fitted = [array.copy() for array in job.start]
    model = (job.shape.states, job.shape.symbols, *(array.ctypes for array in fitted))
    data = (job.shape.sequences, job.symbols.ctypes, job.lengths.ctypes, None)
    if peers().ghmm_fit(*model, *data, iterations) != 0:
        raise RuntimeError(f"GHMM failed on {job.shape}")
    return fitted


def fit_hmmlearn(job: Job, iterations: int) -> Parameters:
    """On all the sequences in one call."""
    model = job.hmmlearn_model(iterations).fit(job.symbols[:, None], job.lengths)
    return [model.startprob_, model.transmat_, model.emissionprob_]


def fit_numpy(job: Job, iterations: int) -> Parameters:
    """In float32, on sequences of one length, each step a matrix product over all of them."""
    states, symbols, length, count, _ = job.shape
    initial, transitions, emissions = (array.astype(np.float32) for array in job.start)
    observed = np.ascontiguousarray(job.sequences.T, dtype=np.intp)
    one_hot = np.eye(symbols, dtype=np.float32)[observed.ravel()]
    alpha, beta = np.ones((2, length, count, states), np.float32)
    scales = np.empty((length, count, 1), np.float32)
    ones = np.ones((states, 1), np.float32)
    for _ in range(iterations):
        emitted = np.ascontiguousarray(emissions.T).take(observed, axis=0)
        for step in range(length):
            reached = alpha[step - 1] @ transitions if step else initial
            np.multiply(reached, emitted[step], out=alpha[step])
            alpha[step] /= np.matmul(alpha[step], ones, out=scales[step])
        emitted /= scales
        arrivals = np.ascontiguousarray(transitions.T)
        for step in range(length - 1, 0, -1):
            emitted[step] *= beta[step]
            np.matmul(emitted[step], arrivals, out=beta[step - 1])
        moves = transitions * (alpha[:-1].reshape(-1, states).T @ emitted[1:].reshape(-1, states))
        alpha *= beta
        counts = alpha[0].sum(axis=0), moves, alpha.reshape(-1, states).T @ one_hot
        initial, transitions, emissions = (c / c.sum(axis=-1, keepdims=True) for c in counts)
    return [initial, transitions, emissions]
