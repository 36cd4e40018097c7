from collections.abc import Iterator

from sklearn import ensemble, neighbors, tree

from library_cases import Case, Data
from mlcourse_lib import models


def cases(data: Data) -> Iterator[Case]:
    # Time grows in step with the number of trees on both sides, so ten show the ratio.
    trees = {"n_estimators": 100 if len(data.X) < 5000 else 10, "random_state": 0}
    for task, y in [("Regressor", data.target), ("Classifier", data.labels)]:
        for family, oracle, settings in [
            ("KNeighbors", neighbors, {}),
            ("DecisionTree", tree, {}),
            ("Bagging", ensemble, {"random_state": 0}),
            ("RandomForest", ensemble, trees),
            ("GradientBoosting", ensemble, {"n_estimators": trees["n_estimators"]}),
        ]:
            name = family + task
            ours, theirs = (getattr(library, name)(**settings) for library in (models, oracle))
            # The two sides break ties and draw samples differently, which moves a score by chance.
            slack = Case.slack if family == "KNeighbors" else 0.05 if len(y) < 5000 else 0.02
            yield Case(name, ours, theirs, data.X, y, slack=slack)
