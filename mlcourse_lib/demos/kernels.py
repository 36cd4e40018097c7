"""Demos for lesson 02: models with more features than rows."""

from functools import cache

import numpy as np

from mlcourse_lib import datasets, models, plots
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.plots.local import CRASH_TIMES, crash_readings


def kernel_ridge() -> LiveFigure:
    """What do a Gaussian kernel's width and the penalty each do?"""
    crash = datasets.load_motorcycle()
    order = np.random.default_rng(0).permutation(len(crash.y))
    train, held = np.split(order, [90])
    live = LiveFigure(
        "Kernel ridge fitted to the motorcycle readings, with the kernel drawn below. A "
        "narrow kernel gives a spiky curve, and a wide one misses the dip.",
        size=(8, 3.8),
    )
    ax = live.axes
    crash_readings(ax, crash.X[train], crash.y[train])
    ax.plot(crash.X[held], crash.y[held], "D", color=plots.VALIDATION, ms=4, label="validation")
    (curve,) = ax.plot([], [], color=plots.MODEL, label="fit")
    (bump,) = ax.plot([], [], color=plots.MUTED, lw=1.2, label="the kernel")
    ax.legend(loc="upper left")
    h = live.list_slider("Width h (ms)", [0.3, 0.5, 1, 2, 3, 5, 8, 12, 20, 40], 1)
    lam = live.log_slider("Penalty λ", 1e-6, 1, value=1e-3)

    @live.on_update
    def update() -> None:
        gamma = 1 / (2 * h.value**2)
        model = models.KernelRidge(lam.value, gamma=gamma).fit(crash.X[train], crash.y[train])
        curve.set_data(CRASH_TIMES[:, 0], model.predict(CRASH_TIMES))
        shape = models.rbf_kernel(CRASH_TIMES, np.array([[45.0]]), gamma)[:, 0]
        bump.set_data(CRASH_TIMES[:, 0], 35 * shape - 148)
        errors = (model.predict(crash.X) - crash.y) ** 2
        ax.title.set_text(
            f"MSE: training {errors[train].mean():,.0f}, validation {errors[held].mean():,.0f}"
        )

    return live


def double_descent() -> LiveFigure:
    """What happens to the test error as the features come to outnumber the rows?"""
    digits = datasets.load_digits()
    counts = [5, 10, 20, 30, 40, 50, 60, 80, 100, 120, 160, 200, 250, 400, 800, 1600]
    lams = {"0": 1e-13, "1e-6": 1e-6, "1e-5": 1e-5, "1e-4": 1e-4, "1e-3": 1e-3}
    live = LiveFigure(
        "Training and test error on digits against the number of random features. The test error "
        "falls, peaks where features equal rows, and falls again. A penalty removes the peak.",
        size=(8, 3.8),
    )
    ax = live.axes
    ax.set(xscale="log", xlim=(4.5, 1800), ylim=(-2, 100))
    ax.set(xlabel="random features k", ylabel="digits misread (%)")
    ax.set_xticks([10, 100, 1000], ["10", "100", "1,000"])
    (training,) = ax.plot([], [], "s--", color=plots.TRAIN, ms=4, label="training")
    (test,) = ax.plot([], [], "o-", color=plots.TEST, label="test")
    equal = ax.axvline(1, color=plots.MUTED, lw=1, label="k = n")
    ax.legend(loc="upper right")
    rows = live.list_slider("Training digits n", [50, 100, 200], 100)
    penalty = live.list_slider("Penalty λ", list(lams), "0")
    seed = live.new_sample()

    @cache
    def errors(n: int, seed: int) -> dict[str, np.ndarray]:
        """For each penalty, counts by (training, test), in per cent."""
        rng = np.random.default_rng(seed)
        used = rng.permutation(len(digits.y))[: n + 400]
        X, y = digits.X[used] - digits.X[used[:n]].mean(axis=0), digits.y[used]
        features = np.maximum(X @ rng.normal(size=(64, counts[-1])) / 8, 0)
        table = np.zeros((len(lams), len(counts), 2))
        for column, k in enumerate(counts):
            kernel = features[:, :k] @ features[:n, :k].T / k
            for row, lam in enumerate(lams.values()):
                alpha = np.linalg.solve(kernel[:n] + n * lam * np.eye(n), np.eye(10)[y[:n]])
                wrong = (kernel @ alpha).argmax(axis=1) != y
                table[row, column] = wrong[:n].mean(), wrong[n:].mean()
        return dict(zip(lams, 100 * table, strict=True))

    @live.on_update
    def update() -> None:
        n = rows.value
        table = errors(n, seed.value)[penalty.value]
        training.set_data(counts, table[:, 0])
        test.set_data(counts, table[:, 1])
        equal.set_xdata([n, n])
        at_n, at_end = table[[counts.index(n), -1], 1]
        ax.title.set_text(f"Test error {at_n:.0f}% at k = n, {at_end:.0f}% at 1,600")

    return live
