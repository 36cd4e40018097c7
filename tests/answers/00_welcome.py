"""Made-up answers to assignment 00."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


@right("predict")
def predict_by_rows(X, w, b):
    return [np.dot(row, w) + b for row in X]


@right("predict")
def predict_by_broadcasting(X, w, b):
    return (X * w).sum(axis=1) + b


@wrong("predict", "The intercept `b` is missing.")
def predict_without_intercept(X, w, b):
    return X @ w


@wrong("predict", "`*` multiplies entry by entry. A dot product also adds up: use `@`.")
def predict_with_a_star(X, w, b):
    return X * w + b


@wrong("predict", "`b` was added once per feature. Add it once, after the sum.")
def predict_adding_early(X, w, b):
    return np.sum(X * w + b, axis=1)


slip("predict", "Add `b`: this subtracts it.", "w + b", "w - b")
slip(
    "predict",
    "`b` was added to the weights. Add it to each finished dot product.",
    "X @ w + b",
    "X @ (w + b)",
)
slip(
    "predict",
    "`b` was added to the features. Add it to each finished dot product.",
    "X @ w + b",
    "(X + b) @ w",
)
slip("predict", "This multiplies by `b`. Add it.", "w + b", "w * b")
slip(
    "predict",
    "This adds up all the rows. Keep one prediction for each.",
    "X @ w + b",
    "np.sum(X @ w) + b",
).also("X @ w + b", "np.sum(X @ w + b)")
slip(
    "predict",
    "This adds down the columns. A prediction adds along its row: `axis=1`.",
    "X @ w",
    "np.sum(X * w, axis=0)",
)
slip(
    "predict",
    "This averages along each row. A dot product adds.",
    "X @ w",
    "np.mean(X * w, axis=1)",
)
slip(
    "predict",
    "This is the first row's prediction alone. Is `return` inside a loop?",
    "X @ w",
    "X[0] @ w",
)
slip(
    "predict",
    "The total is not reset between rows. Start each row's sum at 0.",
    "X @ w",
    "np.cumsum(X @ w)",
).also("X @ w + b", "np.cumsum(X @ w + b)")
slip(
    "predict",
    "Only the last feature counts. Does your loop use `=` where it needs `+=`?",
    "X @ w",
    "X[:, -1] * w[-1]",
)
slip("predict", "The last feature is left out.", "X @ w", "X[:, :-1] @ w[:-1]")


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


@wrong("rescale", "This uses one minimum and maximum for the whole table. Use `axis=0`.")
def rescale_everything(X):
    return (X - X.min()) / (X.max() - X.min())


@wrong("rescale", "Divide by the maximum minus the minimum, not by the maximum.")
def rescale_by_maximum(X):
    return (X - X.min(axis=0)) / X.max(axis=0)


@wrong("rescale", expect("changed one of its arguments"))
def rescale_in_place(X):
    X -= X.min(axis=0)
    X /= X.max(axis=0)
    return X


@wrong(
    "rescale",
    "Division comes before subtraction. Put brackets around the numerator and the denominator.",
)
def rescale_without_brackets(X):
    return X - X.min(0) / X.max(0) - X.min(0)


slip(
    "rescale",
    rescale_without_brackets.diagnosis,
    "(X - low) / (high - low)",
    "(X - low) / high - low",
)
slip(
    "rescale",
    rescale_without_brackets.diagnosis,
    "(X - low) / (high - low)",
    "X - low / (high - low)",
)


slip(
    "rescale",
    "This rescales each row. For columns, use `axis=0`.",
    "axis=0",
    "axis=1, keepdims=True",
).also("axis=0", "axis=1")
slip("rescale", "Subtract each column's minimum before you divide.", "(X - low)", "X")
slip(
    "rescale",
    "This only divides by the maximum. The minimum must become 0.",
    "(X - low) / (high - low)",
    "X / high",
)
slip(
    "rescale", "This subtracts the mean. Subtract the minimum.", "(X - low)", "(X - X.mean(axis=0))"
)
slip(
    "rescale",
    "This standardises with the mean and std. Use the minimum and the maximum.",
    "(X - low) / (high - low)",
    "(X - X.mean(0)) / X.std(0)",
)
slip(
    "rescale",
    "This subtracts the maximum, so the values run from -1 to 0. Subtract the minimum.",
    "(X - low)",
    "(X - high)",
)
slip(
    "rescale",
    "The minimum was subtracted twice in the divisor: after the shift, it is already 0.",
    "(high - low)",
    "(high - 2 * low)",
)
slip(
    "rescale",
    "The minimum is per column, but the maximum is of the whole table.",
    "X.max(axis=0)",
    "X.max()",
)
slip(
    "rescale",
    "The maximum is per column, but the minimum is of the whole table.",
    "X.min(axis=0)",
    "X.min()",
)
slip("rescale", "`//` rounds down. Divide with `/`.", ") / (", ") // (")
slip("rescale", expect("tiny range"), "(high - low)", "(high - low + 1e-8)")
equivalent(
    "rescale", "a row broadcasts down the table either way", "keepdims=True -> keepdims=False"
)
slip(
    "rescale",
    "The maximum is never below 0 here. A column may be all negative, so start a running maximum "
    "at its first value.",
    "X.max(axis=0)",
    "np.maximum(X.max(axis=0), 0)",
)
slip(
    "rescale",
    "The minimum is never above 0 here. A column may be all positive, so start a running minimum "
    "at its first value.",
    "X.min(axis=0)",
    "np.minimum(X.min(axis=0), 0)",
)
slip(
    "rescale",
    "The divisor is the range of the whole table. Each column has its own: `axis=0`.",
    "(high - low)",
    "np.ptp(X)",
)


@right("recall")
def recall_by_counting(y, predicted, label):
    found = sum(1 for a, b in zip(y, predicted, strict=True) if a == b == label)
    return found / list(y).count(label)


@right("recall")
def recall_by_masks(y, predicted, label):
    return np.sum((y == label) & (y == predicted)) / np.sum(y == label)


@wrong("recall", "This is the accuracy over all classes. Keep only the rows where y is `label`.")
def accuracy(y, predicted, label):
    return np.mean(y == predicted)


@wrong("recall", "You selected by the predicted label. Select by the true one.")
def precision(y, predicted, label):
    return np.mean(y[predicted == label] == label)


@wrong("recall", "Divide by the size of the class, not by n.")
def recall_over_n(y, predicted, label):
    return np.mean((y == label) & (predicted == label))


slip("recall", "This is a count. Divide it by the size of the class.", "np.mean", "np.sum")
slip("recall", "Return a fraction from 0 to 1, not a percentage.", "np.mean", "100 * np.mean")
slip("recall", "This is the fraction that was missed.", "] == label", "] != label")
slip(
    "recall",
    "The numerator counts right answers of every class. Count only those of `label`.",
    "np.mean(predicted[y == label] == label)",
    "np.sum(y == predicted) / np.sum(y == label)",
)
slip(
    "recall",
    "The numerator counts every prediction of `label`, the wrong ones too.",
    "np.mean(predicted[y == label] == label)",
    "np.sum(predicted == label) / np.sum(y == label)",
)
slip("recall", "This looks only at class 1. Use `label`.", "== label", "== 1")
slip(
    "recall", "This counts predictions of 1. Count those equal to `label`.", "] == label", "] == 1"
)
slip(
    "recall",
    "This averages the predicted labels themselves. Compare them with `label` first.",
    "] == label)",
    "])",
)
slip(
    "recall",
    "This also counts rows of other classes that were not predicted as `label`. Keep only the "
    "rows where y is `label`.",
    "np.mean(predicted[y == label] == label)",
    "np.mean((y == label) == (predicted == label))",
).also(
    "np.mean(predicted[y == label] == label)",
    "np.sum((y == label) == (predicted == label)) / np.sum(y == label)",
)
slip(
    "recall",
    "This assumes that the only other label is `1 - label`. There may be any number of classes.",
    "] == label",
    "] != 1 - label",
)


@right("nearest_centre")
def nearest_by_search(centres, x):
    return min(range(len(centres)), key=lambda k: np.linalg.norm(centres[k] - x))


@right("nearest_centre")
def nearest_by_expanding(centres, x):
    return np.argmax(2 * centres @ x - (centres**2).sum(axis=1))


@wrong("nearest_centre", "This is the smallest distance. Return its index.")
def nearest_distance(centres, x):
    return np.linalg.norm(centres - x, axis=1).min()


slip(
    "nearest_centre",
    nearest_distance.diagnosis,
    "int(np.argmin(squared_distances))",
    "squared_distances.min()",
)


@wrong(
    "nearest_centre", "The differences were added without squaring, so negative ones count as near."
)
def nearest_unsquared(centres, x):
    return np.argmin((centres - x).sum(axis=1))


@wrong(
    "nearest_centre", "This adds absolute differences. The ordinary distance adds their squares."
)
def nearest_by_city_blocks(centres, x):
    return np.argmin(np.abs(centres - x).sum(axis=1))


@wrong(
    "nearest_centre",
    "This always gives index 0, as `np.argmin` does for a single distance. Keep one per row: "
    "`axis=1`.",
)
def nearest_without_an_axis(centres, x):
    return np.argmin(np.linalg.norm(centres - x))


slip(
    "nearest_centre",
    "This looks like a sum down the columns. Add along each row: `axis=1`.",
    "axis=1",
    "axis=0",
)
slip("nearest_centre", "This is the farthest centre.", "argmin", "argmax")
slip(
    "nearest_centre",
    "Square each difference before you add them up, not after.",
    "np.sum((centres - x) ** 2, axis=1)",
    "np.sum(centres - x, axis=1) ** 2",
)
slip(
    "nearest_centre",
    "This is the centre itself. Return its index.",
    "int(np.argmin(squared_distances))",
    "centres[np.argmin(squared_distances)]",
)
slip(
    "nearest_centre",
    "Indices count from 0, and this counts from 1.",
    "int(np.argmin(squared_distances))",
    "np.argmin(squared_distances) + 1",
)
slip(
    "nearest_centre",
    "This picks the largest dot product, which is not the smallest distance.",
    "np.sum((centres - x) ** 2, axis=1)",
    "-centres @ x",
)
slip(
    "nearest_centre",
    "This is the centre nearest to the origin: `x` has no effect. Subtract it first, and only then"
    " square.",
    "(centres - x)",
    "centres",
)
slip(
    "nearest_centre",
    "This is the centre nearest to `-x`. Subtract `x`.",
    "centres - x",
    "centres + x",
)
slip(
    "nearest_centre",
    "The squares were not added, so this is a position in the whole table. Add along each row "
    "first.",
    "np.sum((centres - x) ** 2, axis=1)",
    "(centres - x) ** 2",
)
slip(
    "nearest_centre",
    "Only the first two columns count. Use all d.",
    "(centres - x)",
    "(centres - x)[:, :2]",
)
slip(
    "nearest_centre",
    "Only the first column counts. Use all d.",
    "(centres - x)",
    "(centres - x)[:, :1]",
)
slip(
    "nearest_centre",
    "This is the last centre that is nearer than the first. Update the best distance along with "
    "the best index.",
    "int(np.argmin(squared_distances))",
    "np.flatnonzero(squared_distances <= squared_distances[0])[-1]",
)
slip(
    "nearest_centre",
    "This always gives the last index. Update the best distance along with the best index, and "
    "return the best.",
    "int(np.argmin(squared_distances))",
    "len(centres) - 1",
)
slip(
    "nearest_centre",
    expect("exactly on a centre"),
    "np.argmin(squared_distances)",
    "np.argmin(np.where(squared_distances == 0, np.inf, squared_distances))",
)
equivalent(
    "nearest_centre",
    "the same centre is nearest",
    "np.sum((centres - x) ** 2, axis=1) -> np.mean((centres - x) ** 2, axis=1)",
)
