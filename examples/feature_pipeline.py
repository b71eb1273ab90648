"""Selects features inside a Pipeline, so that cross-validation scores the selection too."""

from hmmeda.sklearn import FeatureSelector
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

if __name__ == "__main__":
    table = load_breast_cancer()
    selector = FeatureSelector(size=(2, 6), neighbors=5, evaluations=500)
    pipeline = make_pipeline(StandardScaler(), selector, LogisticRegression())
    everything = make_pipeline(StandardScaler(), LogisticRegression())

    for name, model in [("at most 6 features", pipeline), ("all 30 features", everything)]:
        print(f"{name}: accuracy {cross_val_score(model, table.data, table.target).mean():.3f}")
    pipeline.fit(table.data, table.target)
    print("chosen:", ", ".join(table.feature_names[selector.get_support()]))
