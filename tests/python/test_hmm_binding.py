"""HMM, against hmmlearn."""

import pickle

import hmmeda
import numpy as np
import pandas as pd
import pytest


def peer_of(model, **settings):
    hmm = pytest.importorskip("hmmlearn.hmm")
    peer = hmm.CategoricalHMM(model.states, n_features=model.symbols, init_params="", **settings)
    peer.startprob_, peer.transmat_ = model.initial, model.transitions
    peer.emissionprob_ = model.emissions
    return peer


def ragged(symbols, count=40):
    generator = np.random.default_rng(1)
    return [generator.integers(symbols, size=generator.integers(1, 40)) for _ in range(count)]


@pytest.mark.parametrize(("states", "symbols"), [(2, 3), (10, 57), (25, 24)])
def test_agrees_with_hmmlearn(states, symbols):
    model, sequences = hmmeda.HMM(states, symbols, seed=1), ragged(symbols)
    column, lengths = np.concatenate(sequences)[:, None], list(map(len, sequences))
    peer = peer_of(model, n_iter=10, tol=-np.inf, implementation="scaling").fit(column, lengths)

    assert model.fit(sequences, iterations=10, tolerance=0) is model
    assert model.report.iterations == 10
    np.testing.assert_allclose(model.initial, peer.startprob_, atol=1e-4)
    np.testing.assert_allclose(model.transitions, peer.transmat_, atol=1e-4)
    np.testing.assert_allclose(model.emissions, peer.emissionprob_, atol=1e-4)
    assert model.log_likelihood(sequences) == pytest.approx(peer.score(column, lengths), rel=1e-5)

    peer = peer_of(model)
    each = [peer.score(sequence[:, None]) for sequence in sequences]
    np.testing.assert_allclose(model.log_likelihoods(sequences), each, rtol=1e-5)
    longest = max(sequences, key=len)
    assert np.array_equal(model.decode(longest), peer.predict(longest[:, None]))


def test_every_form_of_the_sequences_trains_alike():
    block = np.random.default_rng(1).integers(5, size=(30, 9))
    forms = [block.tolist(), iter(block), np.asfortranarray(block), block.astype(np.uint8)]
    expected = hmmeda.HMM(3, 5, seed=1).fit(block, 6, 0).emissions
    for form in forms:
        assert np.array_equal(hmmeda.HMM(3, 5, seed=1).fit(form, 6, 0).emissions, expected)
    continued = hmmeda.HMM(3, 5, seed=1).fit(block, 2, 0).fit(block, 4, 0)
    np.testing.assert_allclose(continued.emissions, expected, atol=1e-5)
    weighted = hmmeda.HMM(3, 5, seed=1).fit([*block, [0] * 99], 6, 0, weights=[2] * 30 + [0])
    np.testing.assert_allclose(weighted.emissions, expected, atol=1e-5)


def test_assigned_parameters_are_used():
    model = hmmeda.HMM(2, 3, seed=1)
    model.initial = [1, 0]
    model.transitions = [[0, 1], [1, 0]]
    model.emissions = np.array([[0, 1], [0, 0], [1, 0]]).T
    assert model.sample(2, 3).tolist() == [[2, 0, 2]] * 2
    assert model.decode([2, 0, 2]).tolist() == [0, 1, 0]
    assert model.log_likelihoods([[2, 0], [1]]).tolist() == [0, -np.inf]
    assert np.array_equal(np.sort(model.sample(5, 3, distinct=True)), [[0, 1, 2]] * 5)


def test_pickles():
    model = hmmeda.HMM(4, 6).fit(ragged(6))
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_allclose(copy.transitions, model.transitions, rtol=1e-6)
    assert (copy.report, repr(copy)) == (model.report, repr(model))
    assert model.report.converged


@pytest.mark.parametrize(
    ("statement", "error", "message"),
    [
        ("hmmeda.HMM(0, 3)", ValueError, "state"),
        ("hmmeda.HMM(2, -3)", ValueError, "symbols"),
        ("hmmeda.HMM(10**9, 3)", hmmeda.LimitError, "state"),
        ("model.fit([[0, 3]])", ValueError, "3"),
        ("model.fit([[0, -1]])", ValueError, "-1"),
        ("model.fit([[0, 2**32]])", ValueError, "out of range"),
        ("model.fit([[0.5, 1]])", TypeError, "integers"),
        ("model.fit([0, 1])", TypeError, "list of sequences"),
        ("model.fit(np.zeros(3, int))", ValueError, "2-D"),
        ("model.fit([np.zeros((3, 1), int)])", ValueError, "shape"),
        ("model.fit(['ACGT'])", TypeError, "characters"),
        ("model.fit([])", ValueError, "sequence"),
        ("model.fit([[0]], weights=[1, 2])", ValueError, "expected 1 values"),
        ("model.fit([[0]], iterations=-1)", ValueError, "iterations"),
        ("model.fit([[0]], tolerance=-1)", ValueError, "tolerance"),
        ("model.decode([[0]])", ValueError, "1-D"),
        ("model.sample(1, 4, distinct=True)", ValueError, "4"),
        ("model.initial = [1]", ValueError, "shape"),
        ("model.initial = [1, 1]", ValueError, "initial"),
        ("model.initial = ['1', '0']", TypeError, "real"),
        ("model.initial[0] = 1", ValueError, "read-only"),
    ],
)
def test_misuse_raises_and_changes_nothing(statement, error, message):
    model = hmmeda.HMM(2, 3, seed=1)
    with pytest.raises(error, match=message):
        exec(statement, globals(), {"model": model})
    assert np.array_equal(model.initial, hmmeda.HMM(2, 3, seed=1).initial)


def test_a_frame_holds_a_sequence_a_row():
    model, rows = hmmeda.HMM(2, 3, seed=1), [[0, 1], [2, 2], [1, 0]]
    assert model.log_likelihood(pd.DataFrame(rows)) == model.log_likelihood(rows)
