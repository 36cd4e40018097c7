"""Demos for lesson 06: k-means, mixtures, trees and graphs."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from scipy.sparse import triu
from scipy.sparse.csgraph import connected_components

from mlcourse_lib import models, plots
from mlcourse_lib.datasets import load_faithful, load_penguins, load_photo, synthetic
from mlcourse_lib.demos import LiveFigure, Pointer
from mlcourse_lib.models.clustering.base import in_order_of_appearance
from mlcourse_lib.plots.clustering import dendrogram_links, ellipses, link_clusters

BILL = "bill length (mm)"


def similar_penguins() -> LiveFigure:
    """Which penguins count as close, and who decides?"""
    X = load_penguins().columns("bill_length", "body_mass")
    live = LiveFigure(
        "Penguins by bill length and body mass, with the 50 nearest to a cross marked. In grams "
        "they form a flat band, in kilograms an upright one, and once standardised a round patch.",
        size=(7, 4),
    )
    ax = live.axes
    ax.set(xlim=(30, 62), ylim=(2500, 6500), xlabel=BILL, ylabel="body mass (g)")
    ax.set_title("The 50 penguins nearest to the cross: drag it")
    ax.scatter(*X.T, s=16, color=plots.MUTED, lw=0)
    near = ax.scatter([], [], s=30, color=plots.TRAIN, lw=0)
    edge = ax.add_collection(LineCollection([], color=plots.TRAIN, lw=1))
    (cross,) = ax.plot([], [], "X", color=plots.MODEL, mec="white", ms=14)
    query = live.drag_points(ax, [[44, 4200]])
    scales = {"mm and g": (1, 1), "mm and kg": (1, 1000), "standardised": tuple(X.std(axis=0))}
    units = live.choice("Units", scales)
    power = live.choice("Distance", {"Euclidean": 2, "Manhattan": 1})
    angle = np.linspace(0, 2 * np.pi, 121)
    circle = np.column_stack([np.cos(angle), np.sin(angle)])

    @live.on_update
    def update() -> None:
        distances = np.linalg.norm((X - query.xy) / units.value, power.value, axis=1)
        nearest = distances.argsort()[:50]
        ball = circle / np.linalg.norm(circle, power.value, axis=1, keepdims=True)
        edge.set_segments([query.xy + distances[nearest[-1]] * ball * units.value])
        near.set_offsets(X[nearest])
        cross.set_data(*query.xy.T)

    return live


def place_centres() -> LiveFigure:
    """Can you start k-means so badly that it never recovers?"""
    means = np.array([[-3.5, 2], [-3, -2], [0.5, 0.2], [3.6, 2.2], [3.6, -1.8]])
    X, _ = synthetic.blobs(250, 0.55, centres=means)
    live = LiveFigure(
        "Five groups of points and five centres that you can drag. The centres move to the means "
        "of their points, and beside them the inertia falls at every step.",
        ncols=2,
        width_ratios=(3, 2),
    )
    ax, curve = live.axes
    ax.set(
        xlim=(-6, 6), ylim=(-4, 4), xticks=[], yticks=[], title="Drag the rings to start elsewhere"
    )
    grid = plots.grid_points(ax, 120)
    regions = ax.imshow(np.zeros((120, 120, 4)), extent=(-6, 6, -4, 4), origin="lower")
    dots = ax.scatter(*X.T, s=14, lw=0)
    trails = ax.add_collection(LineCollection([], color=plots.INK, lw=1))
    start = live.drag_points(ax, np.array([[-5, 3.3], [-2, 3.2], [-1, -3], [-0.5, 2.5], [1, -3]]))
    crosses = ax.scatter(
        *start.xy.T, s=170, c=plots.PALETTE[:5], marker="X", ec=plots.INK, zorder=3
    )
    rings = ax.scatter(*start.xy.T, s=420, fc="none", ec=plots.PALETTE[:5], lw=2)
    curve.set(xlim=(-0.5, 15), ylim=(100, 2e4), yscale="log", xlabel="step", ylabel="inertia J")
    curve.set_xticks(range(0, 16, 5))
    best = models.KMeans(5, init=means).fit(X).inertia_
    curve.axhline(best, color=plots.TRUTH, ls="--", lw=1, label=f"best: {best:.0f}")
    curve.legend(loc="upper right")
    (inertias,) = curve.plot([], [], "o-", color=plots.MODEL)
    plus_plus = live.choice("Start", {"a bad start": False, "k-means++": True})
    # A seed is a control, so the site records several starts. It records a button only once.
    seed = live.new_sample("New start")
    placed_for = plus_plus.value, seed.value

    def place_rings() -> None:
        """Move the rings if a control has changed, and otherwise leave them where they are."""
        nonlocal placed_for
        seed.disabled = not plus_plus.value
        if placed_for != (plus_plus.value, seed.value):
            placed_for = plus_plus.value, seed.value
            start.reset()
            if plus_plus.value:
                start.xy = models.kmeans_plus_plus(X, 5, seed.value)

    @live.playback(interval=0.5)
    def run() -> Iterator[None]:
        place_rings()
        rings.set_offsets(start.xy)
        labels, costs = models.nearest_centre(X, start.xy)
        steps = [(start.xy, labels, costs.sum()), *models.lloyd(X, start.xy)]
        if np.array_equal(steps[0][0], steps[1][0]):  # otherwise an empty cluster's centre jumped
            del steps[1]
        for t, (centres, labels, inertia) in enumerate(steps):
            cells = models.nearest_centre(grid, centres)[0].reshape(120, 120)
            regions.set_data(plots.class_colours(cells, alpha=0.18))
            dots.set_facecolor(plots.class_colours(labels))
            crosses.set_offsets(centres)
            trails.set_segments(np.stack([step[0] for step in steps[: t + 1]], axis=1))
            inertias.set_data(range(t + 1), [step[2] for step in steps[: t + 1]])
            state = "Stopped" if t == len(steps) - 1 else f"Step {t}"
            curve.title.set_text(f"{state}: J = {inertia:,.0f}")
            yield

    return live


def photo_colours() -> LiveFigure:
    """How few colours does a photo need?"""
    photo = load_photo()[::2, ::2]
    pixels = photo.reshape(-1, 3)
    sample = np.random.default_rng(0).choice(pixels, 3000, replace=False)
    live = LiveFigure(
        "A photo of a cup of coffee repainted in K colours. Beside it, its pixels are points in "
        "colour space, with the K centres among them.",
        ncols=2,
        width_ratios=(8, 5),
    )
    canvas, space = live.axes
    canvas.set_axis_off()
    picture = canvas.imshow(photo)
    space.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), xlabel="red", ylabel="green")
    space.set(title="Pixels and palette", facecolor="#DDE5EC")
    space.scatter(*sample[:, :2].T, s=5, c=sample, lw=0)
    pots = space.scatter([], [], s=130, ec=plots.TRAIN, lw=1.8)
    counts = [1, 2, 3, 4, 6, 8, 12, 16, 32, 64]
    count = live.list_slider("Colours K", counts, 4)
    chosen = live.choice("Palette", {"k-means": True, "random pixels": False})
    seed = live.new_sample("Other random pixels", seed=2)

    @lru_cache(maxsize=3 * len(counts))
    def paint(K: int, seed: int | None) -> tuple[np.ndarray, np.ndarray, float]:
        """With the palette of k-means or, given a seed, one of random pixels."""
        if seed is None:
            kmeans = models.KMeans(K, n_init=2, tol=1e-4, random_state=0).fit(sample)
            palette = kmeans.cluster_centers_.clip(0, 1)
        else:
            palette = np.random.default_rng(seed).permutation(sample)[:K]
        labels, costs = models.nearest_centre(pixels, palette)
        painted = (255 * palette).round().astype(np.uint8)[labels].reshape(photo.shape)
        return palette, painted, 255 * np.sqrt(costs.mean() / 3)

    for K in counts:  # So that the first drag is smooth.
        paint(K, None)

    @live.on_update
    def update() -> None:
        seed.disabled = chosen.value
        palette, painted, error = paint(count.value, None if chosen.value else seed.value)
        picture.set_data(painted)
        pots.set_offsets(palette[:, :2])
        pots.set_facecolor(palette)
        canvas.title.set_text(f"K = {count.value}: RMSE {error:.0f} (scale 0 to 255)")

    return live


def em_ellipses() -> LiveFigure:
    """How does EM find the geyser's two kinds of eruption from a poor start?"""
    X = load_faithful().X
    live = LiveFigure(
        "Eruptions of Old Faithful, coloured by their responsibilities under two Gaussians whose "
        "ellipses turn and shrink to fit. Beside them, the log-likelihood rises.",
        ncols=2,
        width_ratios=(3, 2),
    )
    ax, curve = live.axes
    ax.set(xlim=(0.5, 6), ylim=(30, 110), xlabel="duration (min)", ylabel="waiting time (min)")
    ax.set_title("Drag the rings to start elsewhere")
    colours = plots.class_colours([0, 1])
    dots = ax.scatter(*X.T, s=18, lw=0)
    outlines = ax.add_collection(LineCollection([], colors=colours))
    start = live.drag_points(ax, np.array([[2, 85], [4.4, 58]]))
    crosses = ax.scatter(*start.xy.T, s=170, c=colours, marker="X", ec=plots.INK, zorder=3)
    rings = ax.scatter(*start.xy.T, s=420, fc="none", ec=colours, lw=2)
    curve.set(xlim=(-1, 45), ylim=(-5, -4), xlabel="step", ylabel="mean log-likelihood")
    best = models.GaussianMixture(2, random_state=0).fit(X).score(X)
    curve.axhline(best, color=plots.TRUTH, ls="--", lw=1, label=f"best: {best:.3f}")
    curve.legend(loc="lower right")
    (climb,) = curve.plot([], [], ".-", color=plots.MODEL)
    (below,) = curve.plot([], [], "v", color=plots.MODEL, ms=9)
    note = curve.text(1.5, -4.97, "", color=plots.MODEL, size=10, va="center")

    @live.playback(interval=0.2)
    def run() -> Iterator[None]:
        first = models.Mixture(np.full(2, 0.5), start.xy, np.array([np.diag([0.5, 60])] * 2))
        rings.set_offsets(start.xy)
        history = []
        try:
            for mixture, r, log_likelihood in models.expectation_maximisation(X, first, tol=1e-6):
                history.append(log_likelihood)
                dots.set_facecolor((r @ colours).clip(0, 1))
                outlines.set_segments(list(ellipses(mixture.means, mixture.covariances)))
                crosses.set_offsets(mixture.means)
                climb.set_data(range(len(history)), history)
                off = np.flatnonzero(np.less(history, -5))
                below.set_data(off, np.full(len(off), -4.97))
                note.set_text(f"from {history[0]:.1f}" if len(off) else "")
                curve.title.set_text(f"Step {len(history) - 1}: {log_likelihood:.3f}")
                yield
        except models.ConvergenceError:
            curve.title.set_text("A component collapsed")

    return live


def cut_dendrogram() -> LiveFigure:
    """Where would you cut the tree, and does the linkage matter?"""
    X = load_penguins().columns("bill_length", "flipper_length")[::4]
    Z = models.StandardScaler().fit_transform(X)
    live = LiveFigure(
        "A dendrogram of 86 penguins with a horizontal cut. Each branch below the cut has a "
        "colour, which its penguins share in a plot of bill length against flipper length.",
        ncols=2,
    )
    ax, birds = live.axes
    ax.set(xlim=(-2, len(X) + 1), ylim=(0, 1.05), xticks=[], xlabel="penguins")
    ax.set(ylabel="height (last merge = 1)", title="Drag the cut")
    branches = ax.add_collection(LineCollection([], lw=1.4))
    cut = ax.axhline(0.5, color=plots.INK, ls="--", lw=1.2)
    birds.set(xlabel=BILL, ylabel="flipper length (mm)")
    dots = birds.scatter(*X.T, s=34, lw=0)
    linkage = live.choice("Linkage", ["ward", "complete", "single"])
    height = live.slider("Cut", 0.02, 1.02, value=0.44, step=0.01)
    trees = {name: models.linkage_tree(Z, name) for name in linkage.options}
    links = {name: dendrogram_links(tree) / [1, tree[-1, 2]] for name, tree in trees.items()}

    @live.on_pointer(ax)
    def move_cut(pointer: Pointer) -> None:
        height.value = pointer.y

    @live.on_update
    def update() -> None:
        tree = trees[linkage.value]
        K = 1 + int(np.sum(tree[:, 2] > height.value * tree[-1, 2]))
        labels = models.cut_tree(tree, K)
        branches.set_segments(links[linkage.value])
        branches.set_color(plots.class_colours(link_clusters(tree, labels)))
        cut.set_ydata([height.value] * 2)
        dots.set_facecolor(plots.class_colours(labels))
        birds.title.set_text(f"K = {K}; the largest holds {np.bincount(labels).max()} of {len(X)}")

    return live


def graph_cut() -> LiveFigure:
    """How many neighbours does the graph need to follow the moons?"""
    live = LiveFigure(
        "Two moons of points, each point linked to its neighbours and coloured by its spectral "
        "cluster. Beside them, the graph's second eigenvector separates the moons.",
        ncols=2,
    )
    ax, vector = live.axes
    ax.set(xlim=(-1.3, 2.3), ylim=(-0.8, 1.3), xticks=[], yticks=[])
    (edges,) = ax.plot([], [], color=plots.MUTED, lw=0.4, zorder=0.9)
    dots = ax.scatter([], [], s=20, lw=0)
    vector.set(
        xlim=(-1.3, 2.3), ylim=(-1.1, 1.1), xlabel="horizontal position", ylabel="f (scaled)"
    )
    values = vector.scatter([], [], s=20, lw=0)
    counts = [2, 3, 4, 6, 8, 10, 12, 15, 20, 30, 40]
    neighbours = live.list_slider("Neighbours", counts, 12)
    seed = live.new_sample(seed=10)

    @cache
    def solve(
        k: int, seed: int
    ) -> tuple[np.ndarray, np.ndarray, int, np.ndarray, float, np.ndarray]:
        X, _ = synthetic.moons(160, 0.08, random_state=seed)
        W = models.neighbour_graph(X, k)
        pieces, labels = connected_components(W)
        eigenvalues, F = models.spectral_embedding(W, 2)
        if pieces == 1:
            labels = in_order_of_appearance(
                models.KMeans(2, n_init=2, random_state=0).fit_predict(F)
            )
        ends = X[np.column_stack(triu(W).nonzero())]
        strokes = np.pad(ends, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
        f = F[:, 1] / np.copysign(np.abs(F[:, 1]).max(), F[labels == 1, 1].sum())
        return X, strokes, pieces, labels, abs(eigenvalues[1]), f

    for k in counts:  # So that the first drag is smooth.
        solve(k, seed.value)

    @live.on_update
    def update() -> None:
        X, strokes, pieces, labels, eigenvalue, f = solve(neighbours.value, seed.value)
        dots.set_offsets(X)
        edges.set_data(*strokes.T)
        values.set_offsets(np.column_stack([X[:, 0], f]))
        for points in (dots, values):
            points.set_facecolor(plots.class_colours(labels))
        ax.title.set_text("One piece, cut in two" if pieces == 1 else f"{pieces} separate pieces")
        vector.title.set_text(f"Eigenvector f, with e = {eigenvalue:.4f}")

    return live


def every_shape() -> LiveFigure:
    """Which method copes with which shape?"""
    shapes = {
        "round": partial(synthetic.blobs, 240, 0.45),
        "overlapping": partial(synthetic.blobs, 240, 0.8),
        "stretched": partial(synthetic.stretched_blobs, 240),
        "moons": partial(synthetic.moons, 240, 0.06),
        "rings": partial(synthetic.circles, 240, 0.05),
    }
    methods = {
        "k-means": lambda K: models.KMeans(K, random_state=0),
        "Gaussian mixture": lambda K: models.GaussianMixture(K, n_init=10, random_state=0),
        "Ward": lambda K: models.AgglomerativeClustering(K, "ward"),
        "complete linkage": lambda K: models.AgglomerativeClustering(K, "complete"),
        "single linkage": lambda K: models.AgglomerativeClustering(K, "single"),
        "divisive": lambda K: models.BisectingKMeans(K, random_state=0),
        "spectral": lambda K: models.SpectralClustering(K, "nearest_neighbors", random_state=0),
        "BIRCH": lambda K: models.Birch(0.15, n_clusters=K),
    }
    live = LiveFigure(
        "Round, overlapping, stretched, moon-shaped and ring-shaped clusters, coloured by the "
        "chosen method. No method gets all five right.",
        ncols=5,
        size=(9.5, 2.4),
    )
    dots = [_panel(ax, shapes[name]()[0], name) for ax, name in zip(live.axes, shapes, strict=True)]
    method = live.choice("Method", list(methods))
    seed = live.new_sample()

    @cache
    def cluster(name: str, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
        samples = [make(random_state=seed) for make in shapes.values()]
        return [(X, _cluster(methods[name](y.max() + 1), X)) for X, y in samples]

    for name in methods:  # So that the menu answers at once.
        cluster(name, seed.value)

    @live.on_update
    def update() -> None:
        for points, (X, labels) in zip(dots, cluster(method.value, seed.value), strict=True):
            points.set(offsets=X, facecolor=plots.class_colours(in_order_of_appearance(labels)))

    return live


def _cluster(model: Any, X: np.ndarray) -> np.ndarray:
    """On some samples a graph needs more neighbours, or it falls into too many pieces."""
    if isinstance(model, models.SpectralClustering):
        while (
            connected_components(models.neighbour_graph(X, model.n_neighbors))[0] > model.n_clusters
        ):
            model.n_neighbors += 2
    return model.fit_predict(X)


def _panel(ax: Axes, X: np.ndarray, title: str) -> PathCollection:
    ax.set_axis_off()
    ax.set_title(title)
    middle, reach = (X.min(axis=0) + X.max(axis=0)) / 2, 0.58 * np.ptp(X, axis=0).max()
    xlim, ylim = middle[:, None] + [-reach, reach]
    ax.set(xlim=xlim, ylim=ylim, aspect="equal")
    return ax.scatter(X[:, 0], X[:, 1], s=9, lw=0)
