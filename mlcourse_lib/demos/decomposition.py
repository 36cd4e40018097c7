"""Demos for lesson 07: principal components, independent components and word vectors."""

from collections.abc import Iterator

import numpy as np
from matplotlib.collections import LineCollection

from mlcourse_lib import plots
from mlcourse_lib.datasets import load_mnist, load_penguins, load_voices, load_word_vectors
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.models import PCA, StandardScaler, power_iteration, whitening_matrix

DEGREES = np.arange(181)
DIRECTIONS = np.column_stack([np.cos(np.radians(DEGREES)), np.sin(np.radians(DEGREES))])

# How loudly each of two microphones (rows) hears each of two voices (columns).
ROOM = np.array([[1.0, 0.7], [0.6, 1.0]])


def turn_an_axis() -> LiveFigure:
    """If each penguin may keep only one number, which direction should it be measured along?"""
    X = StandardScaler().fit_transform(load_penguins().columns("flipper_length", "body_mass"))
    kept = np.var(X @ DIRECTIONS.T, axis=0)
    lost = X.var(axis=0).sum() - kept
    live = LiveFigure(
        "Penguins projected onto a line that turns. Beside them, the variance kept and the "
        "squared distance lost at each angle: one peaks exactly where the other is least.",
        ncols=2,
    )
    birds, curves = live.axes
    birds.set(xlim=(-3.2, 3.2), ylim=(-3.2, 3.2), aspect="equal")
    birds.set(xlabel="flipper length (standardised)", ylabel="body mass (standardised)")
    drops = birds.add_collection(LineCollection([], color=plots.MUTED, lw=0.4, zorder=0.9))
    birds.scatter(*X.T, s=9, color=plots.TRAIN, lw=0)
    (axis,) = birds.plot([], [], color=plots.MODEL, lw=1)
    (projections,) = birds.plot([], [], ".", color=plots.MODEL, ms=4)
    curves.plot(DEGREES, kept, color=plots.MODEL, label="variance kept")
    curves.plot(DEGREES, lost, "--", color=plots.MUTED, label="squared distance lost")
    curves.set(xlim=(0, 180), ylim=(0, 2.4), xticks=DEGREES[::45], xlabel="angle (degrees)")
    curves.legend(loc="upper center", ncols=2, columnspacing=1)
    (here,) = curves.plot([], [], "o", color=plots.INK)
    angle = live.slider("Angle (degrees)", 0, 175, value=100)

    @live.on_update
    def update() -> None:
        a = angle.value
        projected = np.outer(X @ DIRECTIONS[a], DIRECTIONS[a])
        axis.set_data(*np.outer(DIRECTIONS[a], [-5, 5]))
        projections.set_data(*projected.T)
        drops.set_segments(list(np.stack([X, projected], axis=1)))
        here.set_data([a, a], [kept[a], lost[a]])
        curves.title.set_text(f"kept {kept[a]:.2f} + lost {lost[a]:.2f} = {kept[a] + lost[a]:.2f}")

    return live


def power_steps() -> LiveFigure:
    """How quickly does multiplying by C turn a vector onto the first principal direction?"""
    axes = DIRECTIONS[[30, 120]]
    white = np.random.default_rng(0).normal(size=(250, 2))
    white = white @ whitening_matrix(white).T
    live = LiveFigure(
        "A vector swings towards the long axis of a cloud of points, beside the error at each "
        "step. The rounder the cloud, the more steps it takes.",
        ncols=2,
    )
    plane, curve = live.axes
    plane.set(xlim=(-3, 3), ylim=(-3, 3), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    cloud = plane.scatter([], [], s=9, color=plots.TRAIN, alpha=0.5, lw=0)
    plane.plot(*np.outer(axes[0], [-5, 5]), "--", color=plots.TRUTH, lw=1.5)
    earlier = plane.add_collection(LineCollection([], color=plots.MUTED, lw=0.8))
    (vector,) = plane.plot([], [], "o-", color=plots.MODEL)
    curve.set(xlim=(0, 30), ylim=(1e-4, 1e2), yscale="log", xlabel="step")
    curve.set(ylabel="error: tangent of the angle")
    (ahead,) = curve.plot([], [], ":", color=plots.MUTED)
    (errors,) = curve.plot([], [], ".-", color=plots.MODEL)
    ratio = live.slider("Ratio of variances e₂/e₁", 0.05, 0.95, value=0.4, step=0.05)

    @live.playback(interval=0.35)
    def multiply() -> Iterator[None]:
        X = (white * [1, np.sqrt(ratio.value)]) @ axes
        path = power_iteration(X.T @ X / len(X), DIRECTIONS[115], tol=1e-4)[:31]
        tangents = np.abs(path @ axes[1] / (path @ axes[0]))
        spokes = np.stack([0 * path, 2.6 * path], axis=1)
        cloud.set_offsets(X)
        ahead.set_data(np.arange(len(path)), tangents)
        for step in range(len(path)):
            earlier.set_segments(list(spokes[:step]))
            vector.set_data(*spokes[step].T)
            errors.set_data(np.arange(step + 1), tangents[: step + 1])
            plane.title.set_text(
                f"Step {step}: {np.degrees(np.arctan(tangents[step])):.1f}° from v₁"
            )
            yield

    return live


def rebuild_a_digit() -> LiveFigure:
    """How many components does it take before you can read a digit?"""
    digits = load_mnist()
    pca = PCA().fit(digits.X[:4000])
    unseen, labels = digits.X[4000:], digits.y[4000:]
    examples = unseen[[np.argmax(labels == digit) for digit in range(10)]]
    Z = pca.transform(examples)
    share = np.cumsum([0, *pca.explained_variance_ratio_])
    live = LiveFigure(
        "A handwritten digit, its reconstruction from k principal components, and the share of "
        "variance that k components keep. The blur sharpens quickly as k grows.",
        ncols=3,
        size=(9, 3.3),
    )
    left, middle, curve = live.axes
    original, rebuilt = (plots.image_grid(ax, examples[:1], vmin=0, vmax=1) for ax in live.axes[:2])
    left.set_title("784 pixels")
    curve.plot(100 * share, color=plots.TRAIN)
    curve.set(xlim=(0, 300), ylim=(0, 102), xlabel="components k", ylabel="variance kept (%)")
    (here,) = curve.plot([], [], "o", color=plots.MODEL, ms=8, clip_on=False)
    counts = [*range(10), *range(10, 50, 5), *range(50, 100, 10), *range(100, 301, 50)]
    count = live.list_slider("Components k", counts, 10)
    digit = live.slider("Digit", 0, 9, value=3)

    @live.on_update
    def update() -> None:
        k = count.value
        original.set_data(examples[digit.value].reshape(28, 28))
        rebuilt.set_data((pca.mean_ + Z[digit.value, :k] @ pca.components_[:k]).reshape(28, 28))
        here.set_data([k], [100 * share[k]])
        middle.title.set_text(f"Rebuilt with k = {k}")
        curve.title.set_text(f"{share[k]:.0%} of the variance")

    return live


def walk_the_components() -> LiveFigure:
    """What do the first two components of one digit's handwriting mean?"""
    digits = load_mnist()
    live = LiveFigure(
        "The 500 examples of one digit, placed by their first two principal components, beside "
        "the image that a movable point in that plane stands for.",
        ncols=2,
    )
    plane, picture = live.axes
    plane.set(xlim=(-3, 3), ylim=(-3, 3), aspect="equal", title="Drag the large point")
    plane.set(xlabel="component 1 (standard deviations)", ylabel="component 2")
    cloud = plane.scatter([], [], s=9, color=plots.TRAIN, alpha=0.5, lw=0)
    (here,) = plane.plot([], [], "o", color=plots.MODEL, ms=13)
    image = plots.image_grid(picture, digits.X[:1], vmin=0, vmax=1)
    point = live.drag_points(plane, [[1.5, 0.0]])
    digit = live.slider("Digit", 0, 9, value=1)
    handwriting = [_first_two_components(digits.X[digits.y == label]) for label in range(10)]

    @live.on_update
    def update() -> None:
        mean, patterns, positions = handwriting[digit.value]
        a, b = point.xy[0]
        cloud.set_offsets(positions)
        here.set_data([a], [b])
        image.set_data((mean + point.xy[0] @ patterns).reshape(28, 28))
        picture.title.set_text(f"mean {a:+z.1f} √e₁ v₁ {b:+z.1f} √e₂ v₂")

    return live


def unmix_by_hand() -> LiveFigure:
    """Every direction has the same variance. Which ones hold a single voice?"""
    voices = load_voices()[0][::8]
    mixed = (voices - voices.mean(axis=0)) @ ROOM.T
    K = whitening_matrix(mixed)
    Z = mixed @ K.T
    kurtosis = [np.mean(np.square((Z @ u) ** 2)) for u in DIRECTIONS]
    power = (DIRECTIONS @ K @ ROOM * voices.std(axis=0)) ** 2
    share = power[:, 0] / power.sum(axis=1)
    live = LiveFigure(
        "The whitened microphone signals form a cross. Beside it, kurtosis against angle peaks "
        "along the two arms of the cross, where only one voice is heard.",
        ncols=2,
    )
    plane, curve = live.axes
    plane.set(xlim=(-7, 7), ylim=(-7, 7), aspect="equal", xlabel="$z_1$", ylabel="$z_2$")
    plane.scatter(*Z.T, s=3, color=plots.TRAIN, alpha=0.35, lw=0)
    (axis,) = plane.plot([], [], color=plots.MODEL)
    curve.plot(DEGREES, kurtosis, color=plots.MODEL, label="kurtosis")
    curve.plot(DEGREES, np.var(Z @ DIRECTIONS.T, axis=0), "--", color=plots.MUTED, label="variance")
    curve.set(xlim=(0, 180), ylim=(0, 1.25 * max(kurtosis)), xticks=DEGREES[::45])
    curve.set(xlabel="angle (degrees)")
    curve.legend(loc="upper left", ncols=2)
    (here,) = curve.plot([], [], "o", color=plots.INK)
    angle = live.slider("Angle (degrees)", 0, 175, value=10)

    @live.on_update
    def update() -> None:
        a = angle.value
        axis.set_data(*np.outer(DIRECTIONS[a], [-10, 10]))
        here.set_data([a], [kurtosis[a]])
        curve.title.set_text(f"Along it: {share[a]:.0%} novel, {1 - share[a]:.0%} cards")

    return live


def analogies() -> LiveFigure:
    """a is to b as c is to what?"""
    words = load_word_vectors()
    live = LiveFigure("Bars for the six words that best complete a typed analogy.", size=(8, 3.4))
    ax = live.axes
    ax.set(xlim=(0, 1), ylim=(5.6, -0.6), yticks=[], xlabel="cosine with b − a + c")
    bars = ax.barh(range(6), 0, color=plots.class_colours([1, 4, 4, 4, 4, 4], alpha=0.6))
    labels = [ax.text(0.01, row, "", va="center", size=13) for row in range(6)]
    examples = ["paris france rome", "walk walked go", "dog puppy cat", "good better bad"]
    question = live.text("Three words, a b c", "man king woman", examples=examples)

    @live.on_update
    def update() -> None:
        typed = question.value.replace(",", " ").split()
        unknown = [word for word in typed if word not in words]
        answers = []
        if len(typed) != 3:
            title = "Type three words, such as: man king woman"
        elif unknown:
            # A dollar sign would start matplotlib's mathematics.
            title = f"“{unknown[0][:20]}” is not among the 8,000 words".replace("$", r"\$")
        else:
            a, b, c = typed
            answers = list(words.analogy(a, b, c, k=6).items())
            title = f"{a} is to {b} as {c} is to {answers[0][0]}"
        ax.title.set_text(title)
        for bar, label, (word, cosine) in zip(bars, labels, answers or [("", 0)] * 6, strict=True):
            bar.set_width(cosine)
            label.set_text(word)

    return live


def _first_two_components(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean image, what a standard deviation of each component adds, and where examples lie."""
    inked = X.any(axis=0)  # Leaving out the blank pixels makes the fit several times quicker.
    pca = PCA(2).fit(X[:, inked])
    spread = np.sqrt(pca.explained_variance_)
    patterns = np.zeros((2, X.shape[1]))
    patterns[:, inked] = spread[:, None] * pca.components_
    return X.mean(axis=0), patterns, pca.transform(X[:, inked]) / spread
