"""Made-up answers to assignment 00."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, right, slip, wrong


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


slip("predict", "Add `b`: this subtracts", "w + b", "w - b")
slip("predict", "`b` was added to the weights.", "X @ w + b", "X @ (w + b)")
slip("predict", "`b` was added to the features.", "X @ w + b", "(X + b) @ w")
slip("predict", "This multiplies by `b`.", "w + b", "w * b")
slip("predict", "This adds up all", "X @ w + b", "np.sum(X @ w) + b")
slip("predict", "This adds up all", "X @ w + b", "np.sum(X @ w + b)")
slip("predict", "This adds down the", "X @ w", "np.sum(X * w, axis=0)")
slip("predict", "This averages along each", "X @ w", "np.mean(X * w, axis=1)")
slip("predict", "This is the first", "X @ w", "X[0] @ w")
slip("predict", "The total runs on", "X @ w", "np.cumsum(X @ w)")
slip("predict", "The total runs on", "X @ w + b", "np.cumsum(X @ w + b)")
slip("predict", "Only the last feature", "X @ w", "X[:, -1] * w[-1]")
slip("predict", "The last feature is", "X @ w", "X[:, :-1] @ w[:-1]")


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


@wrong("rescale", "This uses one minimum")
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


slip("rescale", "This rescales each row.", "axis=0", "axis=1, keepdims=True")
slip(
    "rescale",
    "Division comes before subtraction.",
    "(X - low) / (high - low)",
    "(X - low) / high - low",
)
slip(
    "rescale",
    "Division comes before subtraction.",
    "(X - low) / (high - low)",
    "X - low / (high - low)",
)
slip("rescale", "Subtract each column's minimum", "(X - low)", "X")
slip("rescale", "This only divides by", "(X - low) / (high - low)", "X / high")
slip("rescale", "This subtracts the mean.", "(X - low)", "(X - X.mean(axis=0))")
slip(
    "rescale",
    "This standardises with the",
    "(X - low) / (high - low)",
    "(X - X.mean(0)) / X.std(0)",
)
slip("rescale", "This subtracts the maximum,", "(X - low)", "(X - high)")
slip("rescale", "The minimum was subtracted", "(high - low)", "(high - 2 * low)")
slip("rescale", "The minimum is per", "X.max(axis=0)", "X.max()")
slip("rescale", "The maximum is per", "X.min(axis=0)", "X.min()")
slip("rescale", "`//` rounds down. Divide", ") / (", ") // (")
slip("rescale", "This rescales each row.", "axis=0", "axis=1")
slip("rescale", "tiny range", "(high - low)", "(high - low + 1e-8)")
equivalent(
    "rescale", "a row broadcasts down the table either way", "keepdims=True -> keepdims=False"
)
slip("rescale", "The maximum is never", "X.max(axis=0)", "np.maximum(X.max(axis=0), 0)")
slip("rescale", "The minimum is never", "X.min(axis=0)", "np.minimum(X.min(axis=0), 0)")
slip("rescale", "the range of the whole table", "(high - low)", "np.ptp(X)")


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


slip("recall", "This is a count.", "np.mean", "np.sum")
slip("recall", "Return a fraction from", "np.mean", "100 * np.mean")
slip("recall", "This is the fraction", "] == label", "] != label")
slip(
    "recall",
    "The top counts right",
    "np.mean(predicted[y == label] == label)",
    "np.sum(y == predicted) / np.sum(y == label)",
)
slip(
    "recall",
    "The top counts every",
    "np.mean(predicted[y == label] == label)",
    "np.sum(predicted == label) / np.sum(y == label)",
)
slip("recall", "This looks only at", "== label", "== 1")
slip("recall", "This counts predictions of", "] == label", "] == 1")
slip("recall", "This averages the predicted", "] == label)", "])")
slip(
    "recall",
    "This also counts rows",
    "np.mean(predicted[y == label] == label)",
    "np.mean((y == label) == (predicted == label))",
)
slip("recall", "This assumes that the", "] == label", "] != 1 - label")
slip(
    "recall",
    "This also counts rows",
    "np.mean(predicted[y == label] == label)",
    "np.sum((y == label) == (predicted == label)) / np.sum(y == label)",
)


@right("nearest_centre")
def nearest_by_search(centres, x):
    return min(range(len(centres)), key=lambda k: np.linalg.norm(centres[k] - x))


@right("nearest_centre")
def nearest_by_expanding(centres, x):
    return np.argmax(2 * centres @ x - (centres**2).sum(axis=1))


@wrong("nearest_centre", "This is the smallest")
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


slip("nearest_centre", "This looks like a", "axis=1", "axis=0")
slip("nearest_centre", "This is the farthest", "argmin", "argmax")
slip(
    "nearest_centre",
    "Square each difference before",
    "np.sum((centres - x) ** 2, axis=1)",
    "np.sum(centres - x, axis=1) ** 2",
)
slip(
    "nearest_centre",
    "This is the smallest",
    "int(np.argmin(squared_distances))",
    "squared_distances.min()",
)
slip(
    "nearest_centre",
    "This is the centre itself.",
    "int(np.argmin(squared_distances))",
    "centres[np.argmin(squared_distances)]",
)
slip(
    "nearest_centre",
    "Indices count from 0,",
    "int(np.argmin(squared_distances))",
    "np.argmin(squared_distances) + 1",
)
slip(
    "nearest_centre", "This picks the largest", "np.sum((centres - x) ** 2, axis=1)", "-centres @ x"
)
slip("nearest_centre", "This is the centre nearest to the", "(centres - x)", "centres")
slip("nearest_centre", "This is the centre nearest to `-x`.", "centres - x", "centres + x")
slip(
    "nearest_centre", "The sum ran over", "np.sum((centres - x) ** 2, axis=1)", "(centres - x) ** 2"
)
slip("nearest_centre", "Only the first two", "(centres - x)", "(centres - x)[:, :2]")
slip("nearest_centre", "Only the first column", "(centres - x)", "(centres - x)[:, :1]")
slip(
    "nearest_centre",
    "This is the last",
    "int(np.argmin(squared_distances))",
    "np.flatnonzero(squared_distances <= squared_distances[0])[-1]",
)
slip(
    "nearest_centre",
    "This always gives the",
    "int(np.argmin(squared_distances))",
    "len(centres) - 1",
)
slip(
    "nearest_centre",
    "exactly on a centre",
    "np.argmin(squared_distances)",
    "np.argmin(np.where(squared_distances == 0, np.inf, squared_distances))",
)
equivalent(
    "nearest_centre",
    "the same centre is nearest",
    "np.sum((centres - x) ** 2, axis=1) -> np.mean((centres - x) ** 2, axis=1)",
)
