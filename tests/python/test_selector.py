"""hmmeda.sklearn.FeatureSelector."""

import itertools

import hmmeda
import numpy as np
import pandas as pd
import pytest
from hmmeda.sklearn import FeatureSelector
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

X = np.random.default_rng(1).normal(size=(150, 6))
NAMES = list("abcdef")
XOR = np.where((X[:, 1] > 0) ^ (X[:, 4] > 0.3), "yes", "no")
AMOUNT = 3 * X[:, 0] - X[:, 5]
SCALED = make_pipeline(StandardScaler(), KNeighborsClassifier(1))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "selector",
    [FeatureSelector(), FeatureSelector(GaussianNB(), size=1, cv=2, evaluations=2)],
    ids=["kernel", "estimator"],
)
def test_passes_check_estimator(selector):
    check_estimator(selector)


@pytest.mark.parametrize(
    ("settings", "peer", "y"),
    [
        ({}, KNeighborsClassifier(1), XOR),
        ({"standardize": True}, SCALED, XOR),
        ({"scoring": "balanced_accuracy", "neighbors": 3}, KNeighborsClassifier(3), XOR),
        ({"scoring": "f1_macro"}, KNeighborsClassifier(1), XOR),
        ({"neighbors": 2}, KNeighborsRegressor(2), AMOUNT),
        ({}, KNeighborsRegressor(1), np.round(20 * AMOUNT).astype(int)),
        ({"estimator": GaussianNB()}, GaussianNB(), XOR),
        (
            {"scoring": "neg_mean_squared_error", "neighbors": 3},
            KNeighborsRegressor(3),
            np.round(AMOUNT / 3).astype(int),
        ),
    ],
)
def test_finds_the_pair_that_scikit_learn_scores_best(settings, peer, y):
    table = X * [1, 5, 1, 1, 1, 2]
    scores = {
        pair: cross_val_score(peer, table[:, pair], y, scoring=settings.get("scoring"), cv=3).mean()
        for pair in itertools.combinations(range(6), 2)
    }
    selector = FeatureSelector(size=2, cv=3, **settings).fit(table, y)
    assert selector.best_score_ == pytest.approx(max(scores.values()), abs=1e-6)
    assert scores[tuple(selector.get_support(indices=True))] == max(scores.values())


@pytest.mark.parametrize("estimator", [None, KNeighborsClassifier(1)])
def test_names_required_features_and_a_range(estimator):
    frame = pd.DataFrame(X, columns=NAMES)
    selector = FeatureSelector(estimator, (1, 3), cv=2, required=["f"]).set_output(
        transform="pandas"
    )
    assert list(selector.fit_transform(frame, pd.Series(XOR))) == ["b", "e", "f"]
    assert list(selector.get_feature_names_out()) == ["b", "e", "f"]


@pytest.mark.parametrize("estimator", [None, KNeighborsClassifier(1)])
def test_groups_reach_a_splitter_that_is_asked_once(estimator):
    asked = []

    class Counting(GroupKFold):
        def split(self, X, y, groups):
            asked.append(groups)
            return super().split(X, y, groups)

    groups = np.arange(150) % 7
    selector = FeatureSelector(estimator, 2, cv=Counting(3)).fit(X, XOR, groups=groups)
    peer, chosen = KNeighborsClassifier(1), selector.transform(X)
    expected = cross_val_score(peer, chosen, XOR, groups=groups, cv=GroupKFold(3)).mean()
    assert (len(asked), selector.best_score_) == (1, pytest.approx(expected))


@pytest.mark.parametrize("estimator", [None, GaussianNB()])
def test_jobs_change_nothing(estimator):
    one, two = (
        FeatureSelector(estimator, 3, cv=2, evaluations=12, n_jobs=jobs).fit(X, XOR).result_
        for jobs in (1, 2)
    )
    assert (list(one.solution), one.value, one.best_at) == (
        list(two.solution),
        two.value,
        two.best_at,
    )


def test_works_in_a_pipeline_under_cross_val_score():
    pipeline = make_pipeline(StandardScaler(), FeatureSelector(size=2), KNeighborsClassifier(3))
    assert cross_val_score(pipeline, X, XOR).mean() > 0.85


def test_sparse_input_a_scorer_and_fit_parameters():
    def slope(model, X, y):
        return model.coef_[0]

    weights = X[:, 2] > 0
    y = np.where(weights, 5 * X[:, 3], 50 * X[:, 0])
    selector = FeatureSelector(LinearRegression(), 1, slope, KFold(2))
    selector.fit(sparse.csr_array(X), y, sample_weight=weights)
    assert list(selector.get_support(indices=True)) == [3]


def test_the_kernel_takes_missing_cells_and_search_options():
    gappy = np.where(np.random.default_rng(2).random(X.shape) < 0.02, np.nan, X)
    selector = FeatureSelector(size=2, options={"algorithm": "random"}).fit(gappy, XOR)
    assert list(selector.get_support(indices=True)) == [1, 4]
    assert selector.result_.algorithm == "random"


@pytest.mark.parametrize("kind", [np.asarray, pd.DataFrame])
@pytest.mark.parametrize(
    ("step", "table"),
    [(SimpleImputer(), np.where(X > 2, np.nan, X)), (OrdinalEncoder(), np.where(X > 0, "a", "b"))],
    ids=["gaps", "text"],
)
def test_a_pipeline_gets_the_cells_that_it_prepares(kind, step, table):
    selector = FeatureSelector(make_pipeline(step, GaussianNB()), 2, cv=2, evaluations=2)
    assert selector.fit_transform(kind(table), XOR).shape == (150, 2)


@pytest.mark.parametrize("neighbors", [1, 3])
def test_strict_ties_never_score_above_scikit_learn(neighbors):
    def own_score(columns, strict):
        selector = FeatureSelector(size=2, neighbors=neighbors, strict_ties=strict)
        return selector.fit(columns, XOR).best_score_

    tied = np.round(2 * X[:, [1, 4]])
    peer = cross_val_score(KNeighborsClassifier(neighbors), tied, XOR).mean()
    assert 0.5 < own_score(tied, True) <= peer
    assert own_score(tied, True) < own_score(tied, False)
    assert own_score(X[:, [1, 4]], True) == own_score(X[:, [1, 4]], False)


def test_too_large_a_size_keeps_everything():
    with pytest.warns(UserWarning, match="all are kept"):
        assert FeatureSelector(size=8).fit(X, XOR).support_.all()


@pytest.mark.parametrize(
    ("settings", "y", "message"),
    [
        ({"size": 0}, XOR, "size"),
        ({"size": (3, 2)}, XOR, "size"),
        ({"required": ["z"]}, XOR, "'z'"),
        ({"required": [6]}, XOR, "6"),
        ({"required": [0, 1, 2]}, XOR, "required"),
        ({"scoring": "accuracy"}, AMOUNT, "continuous"),
        ({"cv": KFold(150)}, AMOUNT, "two test rows"),
        ({"scoring": "beauty"}, XOR, "beauty"),
        ({"evaluations": None}, XOR, "None"),
        ({"options": {"colour": 1}}, XOR, "colour"),
        ({"estimator": LogisticRegression(C=-1)}, XOR, "'C'"),
    ],
)
def test_misuse_raises(settings, y, message):
    with pytest.raises((ValueError, hmmeda.Error), match=message):
        FeatureSelector(**{"size": 2} | settings).fit(X, y)
