"""Demos for lesson 03: splits, folds, and the ways in which a score becomes too optimistic."""

from functools import cache

import numpy as np

from mlcourse_lib import models, plots
from mlcourse_lib.datasets import load_diabetes, load_motorcycle, load_spam
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.plots.selection import progression_axes


def reshuffle() -> LiveFigure:
    """How much of a test error is the luck of the split?"""
    patients = load_diabetes()
    X, y = models.add_ones(models.StandardScaler().fit_transform(patients.X)), patients.y
    orders = np.array([np.random.default_rng(seed).permutation(len(y)) for seed in range(200)])
    live = LiveFigure(
        "Predictions for the test patients of one split, beside a histogram of the test error "
        "over 200 splits. The histogram is widest when the test set is small.",
        ncols=2,
    )
    one, many = live.axes
    progression_axes(one)
    dots = one.scatter([], [], s=16, color=plots.TEST, lw=0)
    edges = np.linspace(1000, 6000, 41)
    many.set(xlim=(1000, 6000), ylim=(0, 85), xlabel="test MSE", ylabel="number of splits")
    bars = many.bar(edges[:-1], 0, np.diff(edges), align="edge", color=plots.TEST)
    here = many.axvline(0, color=plots.INK)
    shuffle = live.slider("Shuffle number", 0, len(orders) - 1, value=0)
    share = live.list_slider("Test share (%)", [5, 10, 30, 50, 70, 90], 30)

    trials = {}
    for percent in share.options:
        cut = len(y) * (100 - percent) // 100
        seen, test = X[orders[:, :cut]], orders[:, cut:]
        w = np.linalg.solve(seen.mT @ seen, seen.mT @ y[orders[:, :cut], None])
        trials[percent] = y[test], (X[test] @ w)[..., 0]

    @live.on_update
    def update() -> None:
        actual, predicted = trials[share.value]
        errors, i = np.mean((actual - predicted) ** 2, axis=1), shuffle.value
        dots.set_offsets(np.column_stack([actual[i], predicted[i]]))
        for bar, count in zip(bars, np.histogram(errors, edges)[0], strict=True):
            bar.set_height(count)
        here.set_xdata([errors[i]] * 2)
        one.title.set_text(f"{actual.shape[1]} test patients: MSE {errors[i]:,.0f}")
        many.title.set_text(f"Mean {errors.mean():,.0f}, standard deviation {errors.std():,.0f}")

    return live


def winners_curse() -> LiveFigure:
    """What is a test score worth, once it has been used to pick the best of many models?"""
    correct = _spam_filters()
    tried = np.arange(1, len(correct) + 1)
    live = LiveFigure(
        "Spam filters placed by their accuracy on a test set and on fresh emails, with the winner "
        "ringed. Beside them, the winner's test score pulls away from its real accuracy as more "
        "filters are tried.",
        ncols=2,
    )
    cloud, curves = live.axes
    cloud.set(xlim=(75, 93), ylim=(60, 103), xlabel="on fresh emails (%)", ylabel="on test set (%)")
    cloud.plot([60, 100], [60, 100], "--", color=plots.MUTED, lw=1)
    dots = cloud.scatter([], [], s=14, color=plots.TEST, lw=0)
    (ring,) = cloud.plot([], [], "o", ms=12, mfc="none", mec=plots.INK, mew=2)
    curves.set(xscale="log", xlim=(1, 220), ylim=(84, 100), title="Average of 200 test sets")
    curves.set(xlabel="filters tried", ylabel="winner's accuracy (%)")
    curves.set_xticks([1, 10, 100], ["1", "10", "100"])
    (claimed,) = curves.plot([], [], color=plots.TEST, label="on the test set that chose it")
    (real,) = curves.plot([], [], "--", color=plots.TRUTH, label="on fresh emails")
    here = curves.axvline(1, color=plots.INK, lw=1)
    curves.legend(loc="upper left")
    count = live.list_slider("Filters tried", [1, 2, 5, 10, 20, 50, 100, 200], 50)
    size = live.list_slider("Test emails", [30, 100, 300, 1000], 100)
    contest = live.slider("Test set number", 1, 20, value=1)
    contests = {m: _contests(correct, m) for m in size.options}

    @live.on_update
    def update() -> None:
        test, fresh, winners = contests[size.value]
        j = contest.value - 1
        best = winners[count.value - 1, j]
        dots.set_offsets(np.column_stack([fresh[: count.value, j], test[: count.value, j]]))
        ring.set_data([fresh[best, j]], [test[best, j]])
        claimed.set_data(tried, np.take_along_axis(test, winners, 0).mean(axis=1))
        real.set_data(tried, np.take_along_axis(fresh, winners, 0).mean(axis=1))
        here.set_xdata([count.value] * 2)
        cloud.title.set_text(f"Winner: {test[best, j]:.0f}% on test, {fresh[best, j]:.0f}% fresh")

    return live


def folds() -> LiveFigure:
    """What does each round of K-fold cross-validation see, and what is it judged on?"""
    crash = load_motorcycle()
    X, y = crash.X, crash.y
    times = np.linspace(X.min(), X.max(), 200)[:, None]
    spline = models.make_pipeline(
        models.SplineTransformer(n_knots=10, knots="quantile"), models.Ridge(lam=1e-4)
    )
    live = LiveFigure(
        "A spline fitted to the crash readings with one fold held out, beside a bar for the error "
        "on each fold. Without shuffling, a fold is a stretch of time, and the errors are uneven.",
        ncols=2,
        width_ratios=[3, 2],
    )
    data, errors = live.axes
    data.set(xlim=(0, 60), ylim=(-150, 110), xlabel="time (ms)", ylabel="acceleration (g)")
    (seen,) = data.plot([], [], "o", color=plots.TRAIN, ms=3, label="training")
    (unseen,) = data.plot([], [], "D", color=plots.VALIDATION, label="held out")
    (curve,) = data.plot([], [], color=plots.MODEL)
    data.legend(loc="lower right")
    errors.set(xlim=(0.4, 5.6), ylim=(0, 1800), xlabel="fold", ylabel="MSE (g²)")
    bars = errors.bar(range(1, 6), 1)
    fold = live.slider("Held-out fold", 1, 5, value=2)
    shuffled = live.checkbox("Shuffle first", True)

    @cache
    def rounds(shuffle: bool) -> list[tuple[np.ndarray, np.ndarray, np.ndarray, float]]:
        results = []
        for train, held in models.KFold(5, shuffle, 0 if shuffle else None).split(X):
            spline.fit(X[train], y[train])
            error = float(np.mean((y[held] - spline.predict(X[held])) ** 2))
            results.append((train, held, spline.predict(times), error))
        return results

    @live.on_update
    def update() -> None:
        train, held, fitted, error = rounds(shuffled.value)[fold.value - 1]
        seen.set_data(X[train, 0], y[train])
        unseen.set_data(X[held, 0], y[held])
        curve.set_data(times[:, 0], fitted)
        heights = [result[-1] for result in rounds(shuffled.value)]
        for k, (bar, height) in enumerate(zip(bars, heights, strict=True), start=1):
            bar.set(height=height, facecolor=plots.VALIDATION if k == fold.value else plots.MUTED)
        data.title.set_text(f"Fold {fold.value}: MSE {error:,.0f} on {len(held)} readings")
        errors.title.set_text(f"CV error: {np.mean(heights):,.0f}")

    return live


def leakage() -> LiveFigure:
    """How well can you seem to predict coin flips, by choosing columns before the split?"""
    widths = [20, 50, 100, 200, 500, 1000, 2000, 5000]
    y = np.tile([-1.0, 1.0], 25)
    live = LiveFigure(
        "Held-out scores of two classes in pure noise, beside the cross-validated accuracy. With "
        "columns chosen on all rows the classes seem to separate; chosen within folds, they mix.",
        ncols=2,
    )
    strips, curves = live.axes
    strips.set(xlim=(-2, 2), ylim=(-0.6, 1.6), xlabel="held-out output (▲ should be above 0)")
    strips.set_yticks([0, 1], ["before\nthe split", "inside\neach fold"])
    strips.axvline(0, color=plots.INK, lw=1)
    heights = np.array([[0], [1]]) + np.linspace(-0.3, 0.3, len(y))
    dots = [strips.plot([], [], plots.MARKERS[k], color=plots.PALETTE[k])[0] for k in (0, 1)]
    curves.set(xscale="log", xlim=(18, 5500), ylim=(25, 100))
    curves.set(xlabel="columns of noise", ylabel="CV accuracy (%)", title="Average of 10 data sets")
    curves.axhline(50, color=plots.TRUTH, ls="--", lw=1.5, label="the truth")
    (leaky,) = curves.plot([], [], "s-", color=plots.MODEL, label="chosen before the split")
    (honest,) = curves.plot([], [], "o-", color=plots.INK, label="chosen inside each fold")
    here = curves.axvline(20, color=plots.MUTED, lw=1)
    curves.legend(loc="lower left", fontsize=9)
    width = live.list_slider("Columns of noise", widths, 2000)
    keep = live.list_slider("Columns kept", [1, 2, 5, 10, 20], 20)
    sample = live.slider("Data set", 1, 10, value=1)
    rng = np.random.default_rng(0)
    columns = np.array([_best_columns(rng.normal(size=(50, 5000)), y, widths) for _ in range(10)])
    trials = {kept: _held_out_scores(columns[..., :kept], y) for kept in keep.options}

    @live.on_update
    def update() -> None:
        shown = sample.value - 1, widths.index(width.value)
        scores = trials[keep.value][shown].clip(-1.95, 1.95)
        accuracy = 100 * np.mean(trials[keep.value] * y > 0, axis=-1)
        for dot, members in zip(dots, [y < 0, y > 0], strict=True):
            dot.set_data(scores[:, members].ravel(), heights[:, members].ravel())
        leaky.set_data(widths, accuracy[..., 0].mean(axis=0))
        honest.set_data(widths, accuracy[..., 1].mean(axis=0))
        here.set_xdata([width.value] * 2)
        before, inside = accuracy[shown]
        strips.title.set_text(f"With the leak {before:.0f}%, without it {inside:.0f}%")

    return live


def validation_curve() -> LiveFigure:
    """How firmly does cross-validation choose a penalty, and how simple may the model be?"""
    patients = load_diabetes()
    X, _, y, _ = models.train_test_split(patients.X, patients.y, test_size=0.3, random_state=0)
    lams = np.logspace(-1, 2, 25)
    Z = models.StandardScaler().fit_transform(X)
    weights = models.lasso_path(Z, y, lams)[1]
    live = LiveFigure(
        "The lasso's cross-validated error against its penalty, with a band of one standard "
        "error, beside the weights of the chosen model. The bottom of the curve is nearly flat.",
        ncols=2,
        width_ratios=[3, 2],
    )
    curve, chosen = live.axes
    curve.set(xscale="log", xlim=(0.1, 100), ylim=(2300, 5000), xlabel="strength λ", ylabel="MSE")
    training = np.mean((y - y.mean() - weights @ Z.T) ** 2, axis=1)
    curve.plot(lams, training, "--", color=plots.TRAIN, label="training")
    (line,) = curve.plot([], [], color=plots.VALIDATION, label="10-fold CV ± 1 standard error")
    (band,) = curve.fill([1], [0], color=plots.VALIDATION, alpha=0.2, lw=0)
    limit = curve.axhline(0, color=plots.INK, ls=":", lw=1.2, label="limit")
    (ring,) = curve.plot([], [], "o", color=plots.MODEL, ms=9)
    curve.legend(loc="upper left")
    bars = chosen.barh(patients.feature_names, 0, color=plots.MODEL)
    chosen.set(xlim=(-35, 35), xlabel="weight (per standard deviation)")
    allowance = live.slider("Standard errors allowed", 0.0, 2.0, value=0.0, step=0.25)
    shuffle = live.slider("Shuffle number", 0, 4, value=0)
    tables = [_lasso_errors(X, y, lams, seed) for seed in range(shuffle.max + 1)]

    @live.on_update
    def update() -> None:
        errors = tables[shuffle.value]
        mean, se = errors.mean(axis=1), errors.std(axis=1, ddof=1) / np.sqrt(errors.shape[1])
        cutoff = mean.min() + allowance.value * se[mean.argmin()]
        i = np.flatnonzero(mean <= cutoff)[-1]
        line.set_data(lams, mean)
        band.set_xy(np.column_stack([[*lams, *lams[::-1]], [*(mean - se), *(mean + se)[::-1]]]))
        limit.set_ydata([cutoff] * 2)
        ring.set_data([lams[i]], [mean[i]])
        for bar, weight in zip(bars, weights[i], strict=True):
            bar.set_width(weight)
        curve.title.set_text(f"λ = {lams[i]:.2f}: CV error {mean[i]:,.0f}")
        chosen.title.set_text(f"{np.count_nonzero(weights[i])} features in use")

    return live


def _spam_filters() -> np.ndarray:
    """Filters by emails: 1 where a filter, fitted on 300 other emails and 30 features, is right."""
    spam, rng = load_spam(), np.random.default_rng(0)
    distinct = np.unique(spam.X, axis=0, return_index=True)[1]  # A repeated email would leak.
    train, rest = np.split(rng.permutation(distinct), [300])
    Z = models.StandardScaler().fit(spam.X[train]).transform(spam.X)
    seen, unseen = Z[train], Z[rest]
    correct = []
    for _ in range(200):
        columns = rng.choice(Z.shape[1], 30, replace=False)
        model = models.LogisticRegression(lam=0.01).fit(seen[:, columns], spam.y[train])
        correct.append(model.predict(unseen[:, columns]) == spam.y[rest])
    return np.array(correct, dtype=np.float32)


def _contests(correct: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Accuracy on a test set, accuracy on the rest, and the winner so far: filters by test sets."""
    n, rng = correct.shape[1], np.random.default_rng(1)
    in_test = rng.permuted(np.tile(np.arange(n) < size, (200, 1)), axis=1)
    hits = correct @ in_test.T.astype(correct.dtype)
    fresh = (correct.sum(axis=1, keepdims=True) - hits) / (n - size)
    turns = rng.random(hits.shape).argsort(axis=0)  # each contest tries them in its own order
    hits, fresh = np.take_along_axis(hits, turns, 0), np.take_along_axis(fresh, turns, 0)
    winners = np.array([hits[: i + 1].argmax(axis=0) for i in range(len(hits))])
    return 100 * hits / size, 100 * fresh, winners


def _best_columns(X: np.ndarray, y: np.ndarray, widths: list[int]) -> np.ndarray:
    """The 20 columns most like y, best first: widths by (leaky, honest) by folds by rows by 20."""
    views: list[list[slice | np.ndarray]] = [
        [slice(None)] * 5,
        [train for train, _ in models.KFold(5).split(X)],
    ]
    strength = np.array([[abs(y[rows] @ X[rows]) for rows in view] for view in views])
    best = np.array([np.argsort(-strength[..., :width])[..., :20] for width in widths])
    return X.T[best].mT


def _held_out_scores(columns: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each row's score from the ridge fit that held it out. `columns` ends in folds, rows, d."""
    scores = []
    for k, (train, held) in enumerate(models.KFold(5).split(y)):
        seen, unseen = columns[..., k, train, :], columns[..., k, held, :]
        gram = seen.mT @ seen + len(train) * 0.1 * np.eye(seen.shape[-1])
        scores.append((unseen @ np.linalg.solve(gram, seen.mT @ y[train, None]))[..., 0])
    return np.concatenate(scores, axis=-1)


def _lasso_errors(X: np.ndarray, y: np.ndarray, lams: np.ndarray, seed: int) -> np.ndarray:
    """The held-out MSE, penalties by folds, with the scaler fitted inside each fold."""
    errors = []
    for train, held in models.KFold(10, shuffle=True, random_state=seed).split(X):
        Z = models.StandardScaler().fit(X[train]).transform(X)
        _, weights, b = models.lasso_path(Z[train], y[train], lams)
        errors.append(np.mean((Z[held] @ weights.T + b - y[held, None]) ** 2, axis=0))
    return np.transpose(errors)
