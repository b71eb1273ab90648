"""Wrapper feature selection for scikit-learn."""

import functools
import numbers
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import sklearn.neighbors as knn
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, MetaEstimatorMixin, is_classifier
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _serial
from ._convert import bounds, whole
from ._native import METRICS
from ._neighbors import Folds, neighbor_problem
from ._options import has_stopping_rule
from ._search import Search
from ._watch import watching
from .errors import ArgumentError, OptionError
from .problem import solve_natively
from .result import Result
from .spaces import Subset

__all__ = ["FeatureSelector"]

# Whole numbers that take more values than this, some of them once, are amounts and not classes.
_MANY_VALUES = 20
# How the names of scikit-learn's regression scorers begin.
_REGRESSION = ("r2", "explained_", "d2_abs", "neg_max_", "neg_mean_", "neg_median_", "neg_root_")
_KERNEL_PARAMETERS = ("neighbors", "standardize", "strict_ties")


class FeatureSelector(SelectorMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Chooses the features with the best cross-validated score.

    Parameters
    ----------
    estimator
        Any estimator. None is nearest neighbours on the library's kernel, which is far faster.
    size
        How many features to keep: a number, or (min, max). Of equal scores the fewest wins.
    scoring
        A scorer or its name; None is the estimator's own. The kernel has "accuracy",
        "balanced_accuracy" and "r2"; any other runs on scikit-learn's nearest neighbours.
    cv
        A number of folds, a splitter, or (train, test) pairs. The rows are split once.
    random_state
        The search's seed.
    required
        Features that are always kept, by name or number. They count toward `size`.
    evaluations, seconds, target
        The search ends at the first of these that is not None: subsets scored, time, or a score.
    n_jobs
        How many subsets are scored at once: by joblib, or by the kernel's threads.
    neighbors, standardize
        Without an estimator: how many neighbours vote, and whether each fold's features are
        scaled by its training rows.
    strict_ties
        Without an estimator, all neighbours at a tied distance vote. With this, a row counts as
        right only if it would be whichever of them voted: the choice for KNeighborsClassifier.
    options
        Other options of the search, such as {"algorithm": "hmm-eda", "states": 5}.
    progress
        Shows a bar.

    Attributes
    ----------
    support_
        The mask of the chosen features.
    best_score_
        Their mean score over the folds. The search optimised it, so it is optimistic.
    result_
        The search's `hmmeda.Result`.
    """

    def __init__(
        self,
        estimator: Any = None,
        size: int | tuple[int, int] = 8,
        scoring: Any = None,
        cv: Any = 5,
        random_state: Any = 1,
        *,
        required: Iterable[int | str] | None = None,
        evaluations: int | None = 2000,
        seconds: float | None = None,
        target: float | None = None,
        n_jobs: int | None = None,
        neighbors: int = 1,
        standardize: bool = False,
        strict_ties: bool = False,
        options: Mapping[str, Any] | None = None,
        progress: bool = False,
    ) -> None:
        self.estimator = estimator
        self.size = size
        self.scoring = scoring
        self.cv = cv
        self.random_state = random_state
        self.required = required
        self.evaluations = evaluations
        self.seconds = seconds
        self.target = target
        self.n_jobs = n_jobs
        self.neighbors = neighbors
        self.standardize = standardize
        self.strict_ties = strict_ties
        self.options = options
        self.progress = progress

    def fit(self, X: Any, y: Any = None, groups: Any = None, **params: Any) -> "FeatureSelector":
        """Searches for the features. `groups` goes to the splitter, `params` to the estimator."""
        X, y = self._validated(X, y)
        classifies = self._classifies(y)
        folds = list(check_cv(self.cv, y, classifier=classifies).split(X, y, groups))
        sizes = self._sizes()
        space = Subset(self.n_features_in_, sizes, required=self._required_columns())
        metric = self.scoring or ("accuracy" if classifies else "r2")
        if metric == "r2" and self.estimator is None:
            _check_r2_is_defined(folds)

        if self.estimator is None and metric in METRICS:
            if params:
                raise TypeError(f"nearest neighbours take no fit parameters: {', '.join(params)}")
            kernel = {name: getattr(self, name) for name in _KERNEL_PARAMETERS}
            problem = neighbor_problem(X, y, folds, sizes, metric, **kernel)
            self.result_ = solve_natively(problem, self._search(space), self.progress)
        else:
            estimator = self._neighbors(classifies) if self.estimator is None else self.estimator
            scorer = check_scoring(estimator, self.scoring)
            score = functools.partial(delayed(_mean_score), estimator, X, y, folds, scorer, params)
            self.result_ = self._solve_with_joblib(score, self._search(space))

        self.best_score_ = self.result_.value
        self.support_ = np.isin(np.arange(self.n_features_in_), self.result_.solution)
        return self

    def _validated(self, X: Any, y: Any) -> tuple[Any, Any]:
        tags = get_tags(self).input_tags
        finite = "allow-nan" if tags.allow_nan else True
        if self.estimator is None:
            X, y = validate_data(self, X, y, ensure_all_finite=finite, ensure_min_samples=2)
        elif hasattr(X, "iloc"):
            # The estimator gets a DataFrame, with its names and its categories.
            validate_data(self, X, y, skip_check_array=True)
        else:
            validate_data(self, X, y, skip_check_array=True)
            formats, dtype = ("csc", "csr"), None if _has_pipeline(self.estimator) else "numeric"
            X = validate_data(self, X, accept_sparse=formats, dtype=dtype, ensure_all_finite=finite)
        return X, y

    def _classifies(self, y: Any) -> bool:
        if self.estimator is not None:
            return bool(is_classifier(self.estimator))
        if type_of_target(y, input_name="y", raise_unknown=True) == "continuous":
            if self.scoring in ("accuracy", "balanced_accuracy"):
                raise ArgumentError(f"y is continuous, so {self.scoring} cannot score it: use r2")
            return False
        if isinstance(self.scoring, str):
            return not self.scoring.startswith(_REGRESSION)
        counts = np.unique(y, return_counts=True)[1]
        return not (y.dtype.kind in "fiu" and len(counts) > _MANY_VALUES and counts.min() == 1)

    def _sizes(self) -> tuple[int, int]:
        (least, most), columns = bounds(self.size, "size"), self.n_features_in_
        if least < 1 or least > most:
            raise ArgumentError(f"size must be at least 1, and min at most max, not {self.size}")
        if least > columns:
            message = f"size={self.size} is more than the {columns} features: all are kept"
            warnings.warn(message, stacklevel=3)
        return min(least, columns), min(most, columns)

    def _required_columns(self) -> list[int]:
        if self.required is None:
            return []
        names = list(getattr(self, "feature_names_in_", ()))
        lone = isinstance(self.required, str | numbers.Integral)
        required: list[Any] = [self.required] if lone else list(self.required)
        for feature in required:
            if isinstance(feature, str) and feature not in names:
                raise ArgumentError(f"the required feature {feature!r} is not a column name of X")
        return [
            names.index(feature)
            if isinstance(feature, str)
            else whole(feature, "a required column")
            for feature in required
        ]

    def _search(self, space: Subset) -> Search:
        seed, jobs = self.random_state, effective_n_jobs(self.n_jobs)
        if not isinstance(seed, numbers.Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        rules = {"evaluations": self.evaluations, "seconds": self.seconds, "target": self.target}
        options = {"seed": seed, "threads": jobs, "workers": jobs, **rules, **(self.options or {})}
        if not has_stopping_rule(options):
            raise OptionError("evaluations, seconds and target must not all be None")
        return Search(space, options | {"maximize": True})

    def _neighbors(self, classifies: bool) -> Any:
        model = (knn.KNeighborsClassifier if classifies else knn.KNeighborsRegressor)(
            self.neighbors
        )
        return make_pipeline(StandardScaler(), model) if self.standardize else model

    def _solve_with_joblib(self, score: Callable[[Any], Any], search: Search) -> Result:
        with watching(search, self.progress, None) as watch, Parallel(self.n_jobs) as parallel:
            if effective_n_jobs(self.n_jobs) == 1:
                _serial.one_by_one(search, lambda columns: parallel([score(columns)])[0], watch)
            else:
                _serial.vectorized(search, lambda batch: parallel(map(score, batch)), watch)
            return search.result()

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self, "support_")
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self.estimator is None:
            tags.input_tags.allow_nan = self.scoring is None or self.scoring in METRICS
        else:
            inner = get_tags(self.estimator)
            tags.input_tags.allow_nan = inner.input_tags.allow_nan or _has_pipeline(self.estimator)
            tags.input_tags.sparse = inner.input_tags.sparse
            tags.target_tags.required = inner.target_tags.required
        return tags


def _check_r2_is_defined(folds: Folds) -> None:
    if folds and all(len(test) < 2 for _, test in folds):
        raise ArgumentError("r2 needs two test rows a fold: use larger folds or another scoring")


def _has_pipeline(estimator: Any) -> bool:
    """A Pipeline may impute or encode the cells, though its tags never say so."""
    parts = (estimator, *estimator.get_params().values())
    return any(isinstance(part, Pipeline) for part in parts)


def _mean_score(
    estimator: Any, X: Any, y: Any, folds: Folds, scorer: Any, params: dict[str, Any], columns: Any
) -> float:
    chosen = X.iloc[:, columns] if hasattr(X, "iloc") else X[:, columns]
    scores = cross_val_score(
        estimator, chosen, y, cv=folds, scoring=scorer, params=params, error_score="raise"
    )
    return float(scores.mean())
