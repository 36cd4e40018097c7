"""Made-up answers to assignment 00."""

import numpy as np

from mlcourse_lib.grading.standard.answers import right, wrong


@right("predict")
def predict_by_rows(X, w, b):
    return [np.dot(row, w) + b for row in X]


@right("predict")
def predict_by_broadcasting(X, w, b):
    return (X * w).sum(axis=1) + b


@wrong("predict", "`b` is missing")
def predict_without_intercept(X, w, b):
    return X @ w


@wrong("predict", "entry by entry")
def predict_with_a_star(X, w, b):
    return X * w + b


@wrong("predict", "once per feature")
def predict_adding_early(X, w, b):
    return np.sum(X * w + b, axis=1)


@right("rescale")
def rescale_by_columns(X):
    return np.array([(column - min(column)) / np.ptp(column) for column in X.T]).T


@right("rescale")
def rescale_in_two_steps(X):
    shifted = X - np.min(X, 0, keepdims=True)
    shifted /= shifted.max(0)
    return shifted


@right("rescale")
def rescale_by_interpolation(X):
    out = np.zeros(X.shape)
    for j in range(X.shape[1]):
        out[:, j] = np.interp(X[:, j], [min(X[:, j]), max(X[:, j])], [0, 1])
    return out


@wrong("rescale", "whole table")
def rescale_everything(X):
    return (X - X.min()) / (X.max() - X.min())


@wrong("rescale", "not by the maximum")
def rescale_by_maximum(X):
    return (X - X.min(axis=0)) / X.max(axis=0)


@wrong("rescale", "changed one of its arguments")
def rescale_in_place(X):
    X -= X.min(axis=0)
    X /= X.max(axis=0)
    return X


@wrong("rescale", "brackets")
def rescale_without_brackets(X):
    return X - X.min(0) / X.max(0) - X.min(0)


@right("recall")
def recall_by_counting(y, predicted, label):
    found = sum(1 for a, b in zip(y, predicted, strict=True) if a == b == label)
    return found / list(y).count(label)


@right("recall")
def recall_by_masks(y, predicted, label):
    return np.sum((y == label) & (y == predicted)) / np.sum(y == label)


@wrong("recall", "accuracy over all classes")
def accuracy(y, predicted, label):
    return np.mean(y == predicted)


@wrong("recall", "Select by the true one")
def precision(y, predicted, label):
    return np.mean(y[predicted == label] == label)


@wrong("recall", "not by n")
def recall_over_n(y, predicted, label):
    return np.mean((y == label) & (predicted == label))


@right("nearest_centre")
def nearest_by_search(centres, x):
    return min(range(len(centres)), key=lambda k: np.linalg.norm(centres[k] - x))


@right("nearest_centre")
def nearest_by_expanding(centres, x):
    return np.argmax(2 * centres @ x - (centres**2).sum(axis=1))


@wrong("nearest_centre", "smallest distance")
def nearest_distance(centres, x):
    return np.linalg.norm(centres - x, axis=1).min()


@wrong("nearest_centre", "without squaring")
def nearest_unsquared(centres, x):
    return np.argmin((centres - x).sum(axis=1))


@wrong("nearest_centre", "absolute differences")
def nearest_by_city_blocks(centres, x):
    return np.argmin(np.abs(centres - x).sum(axis=1))


@wrong("nearest_centre", "single distance")
def nearest_without_an_axis(centres, x):
    return np.argmin(np.linalg.norm(centres - x))
