"""Independent answers to the drawn questions of lesson 03."""

from itertools import count, product

import numpy as np
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    ParameterGrid,
    StratifiedKFold,
    TimeSeriesSplit,
)


def cv_error(splitter, y, predict):
    """`predict` receives the numbers of the training rows and of the held-out rows."""
    return np.mean(
        [np.mean((y[test] - predict(train, test)) ** 2) for train, test in splitter.split(y)]
    )


def search_fits(grid, k, rows):
    """The training rows of each fit in a grid search, with the refit last."""
    folds = [train for train, _ in KFold(k).split(rows)]
    return [train for _ in ParameterGrid(grid) for train in folds] + [rows]


def only_matrix(n, **known):
    """The measures of the one confusion matrix of n rows that has the known measures."""
    size = known.get("positives") or known["alarms"]
    tp, other = np.mgrid[1 : size + 1, : n - size + 1]
    fn, fp = (size - tp, other) if "positives" in known else (other, size - tp)
    measures = {
        "positives": tp + fn,
        "alarms": tp + fp,
        "recall": tp / (tp + fn),
        "precision": tp / (tp + fp),
        "accuracy": (n - fn - fp) / n,
    }
    matches = np.all([np.isclose(measures[name], value) for name, value in known.items()], axis=0)
    return {name: values[matches].item() for name, values in measures.items()}


def standard_error_of_accuracy(n, correct):
    return stats.binom.std(n, correct / n) / n


def rows_for_a_smaller_error_bar(n, error, wanted):
    return next(rows for rows in count(n) if error**2 * n / rows <= wanted**2 + 1e-12)


def expected_winning_score(models, truth, luck):
    return np.mean([min(errors) for errors in product([truth - luck, truth + luck], repeat=models)])


def three_fold_error(y):
    return cv_error(KFold(3), y, lambda train, _: y[train].mean())


def positives_in_training_folds(n, positives, k):
    y = np.arange(n) < positives
    (number,) = {y[train].sum() for train, _ in StratifiedKFold(k).split(y, y)}
    return number


def leave_one_out_neighbour(x, y):
    return cv_error(
        LeaveOneOut(), y, lambda train, test: y[min(train, key=lambda i: abs(x[i] - x[test[0]]))]
    )


def fits_in_a_grid_search(degrees, strengths, k):
    return len(search_fits({"degree": range(degrees), "lam": range(strengths)}, k, np.arange(50)))


def standard_error_of_folds(errors):
    return stats.sem(errors)


def paired_standard_error(a, b):
    return stats.sem(b - a)


def one_standard_error_choice(errors, margin):
    return next(degree for degree, error in enumerate(errors, 1) if error - min(errors) <= margin)


def fits_in_nested_search(outer, inner, candidates):
    rounds = KFold(outer).split(np.arange(50))
    return sum(len(search_fits({"lam": range(candidates)}, inner, train)) for train, _ in rounds)


def precision_or_recall(tp, fn, fp, tn, measure):
    score = getattr(metrics, f"{measure}_score")
    return score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=[tp, fn, fp, tn])


def recall_at_a_threshold(chances, y, threshold):
    return metrics.recall_score(y, chances > threshold)


def two_fold_slope(x, y):
    X, y = x.reshape(4, 1), y.ravel()
    return cv_error(
        KFold(2), y, lambda train, test: X[test] @ np.linalg.lstsq(X[train], y[train])[0]
    )


def leave_one_out_median(y):
    return cv_error(LeaveOneOut(), y, lambda train, _: sorted(y[train])[1])


def time_series_error(y):
    return cv_error(TimeSeriesSplit(3, test_size=1), y, lambda train, _: y[train].mean())


def accuracy_from_precision_and_recall(n, positives, recall, precision):
    return only_matrix(n, positives=positives, recall=recall, precision=precision)["accuracy"]


def precision_from_accuracy(n, positives, recall, accuracy):
    return only_matrix(n, positives=positives, recall=recall, accuracy=accuracy)["precision"]


def recall_from_alarms(n, alarms, precision, accuracy):
    return only_matrix(n, alarms=alarms, precision=precision, accuracy=accuracy)["recall"]
