"""Demos for lesson 04: neighbours, kernels, trees and forests."""

from functools import cache, lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import AxesImage
from scipy.special import bdtrc

from mlcourse_lib import models, plots
from mlcourse_lib.datasets import load_motorcycle, load_penguins, synthetic
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.models.local.nodes import Tree
from mlcourse_lib.plots.local import CRASH_TIMES, crash_readings

SPECIES = ["Adelie", "Chinstrap", "Gentoo"]


def neighbours() -> LiveFigure:
    """How much can one penguin change the predictions?"""
    X, y = (values[:90] for values in _penguins())
    live = LiveFigure(
        "Penguins by bill length and body mass, on a map of the species that their nearest "
        "neighbours vote for. With k = 1, one unusual penguin gets a region of its own.",
        size=(8, 4.4),
    )
    ax, labels = live.axes, list(y)
    regions, grid = _penguin_map(ax), plots.grid_points(ax, 72)
    dots = [ax.plot([], [], plots.MARKERS[c], color=plots.PALETTE[c], ms=6)[0] for c in range(3)]
    ax.legend(dots, SPECIES, loc="upper left")
    k = live.slider("Neighbours k", 1, 20, value=1)
    species = live.choice("A click adds", {name: c for c, name in enumerate(SPECIES)})
    standardise = live.checkbox("Standardise the features", value=True)
    birds = live.drag_points(ax, X, add=True)
    live.button("Start again")(birds.reset)

    @live.on_update
    def update() -> None:
        labels[:] = labels[: len(birds.xy)] + [species.value] * (len(birds.xy) - len(labels))
        unit = X.std(axis=0) if standardise.value else 1
        model = models.KNeighborsClassifier(k.value).fit(birds.xy / unit, labels)
        regions.set_data(plots.class_colours(model.predict(grid / unit).reshape(72, 72), 0.25))
        for c, line in enumerate(dots):
            line.set_data(*birds.xy[np.equal(labels, c)].T)
        ax.title.set_text(f"k = {k.value}. Drag, or click to add: {SPECIES[species.value]}")

    return live


def bandwidth() -> LiveFigure:
    """How wide should the kernel be?"""
    crash = load_motorcycle()
    live = LiveFigure(
        "The crash readings with a kernel smoother. Around one query time, each reading is drawn "
        "as large as its weight. A narrow kernel is jagged, and a wide one flattens the dip.",
        size=(8, 4.2),
    )
    ax = live.axes
    crash_readings(ax, crash.X, crash.y)
    ax.set_ylim(-180, 90)
    halos = ax.scatter(crash.X[:, 0], crash.y, color=plots.TRAIN, alpha=0.3, lw=0)
    (curve,) = ax.plot([], [], color=plots.MODEL)
    (bump,) = ax.plot([], [], color=plots.MUTED, label="the kernel")
    (answer,) = ax.plot([], [], "D", color=plots.INK, ms=8, label="the weighted mean")
    ax.legend(loc="upper left")
    h = live.log_slider("Bandwidth h (ms)", 0.1, 20, value=2)
    query = live.slider("Query time (ms)", 0.0, 60.0, value=21.0, step=0.5)

    @live.on_update
    def update() -> None:
        model = models.NadarayaWatson(h.value).fit(crash.X, crash.y)
        weights = models.kernel_weights(crash.X, np.array([[query.value]]), h.value)[0]
        curve.set_data(CRASH_TIMES[:, 0], model.predict(CRASH_TIMES))
        height = np.exp(-((CRASH_TIMES[:, 0] - query.value) ** 2) / (2 * h.value**2))
        bump.set_data(CRASH_TIMES[:, 0], -180 + 35 * height)
        halos.set_sizes(260 * weights / weights.max())
        answer.set_data([query.value], [weights @ crash.y])
        ax.title.set_text(
            f"h = {h.value:.2g} ms predicts {weights @ crash.y:z.0f} g at the diamond"
        )

    return live


def distances() -> LiveFigure:
    """How much nearer than the rest is the nearest neighbour, as d grows?"""
    dimensions = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000]
    live = LiveFigure(
        "A histogram of the distances from one random point to a thousand others, beside the "
        "ratio of nearest to farthest. As the dimension grows, all distances become alike.",
        ncols=2,
    )
    spread, ratios = live.axes
    spread.set(xlim=(0, 1), ylim=(0, 460), xlabel="distance / farthest distance", ylabel="points")
    edges = np.linspace(0, 1, 51)
    (outline,) = spread.plot([], [], color=plots.TRAIN)
    (closest,) = spread.plot([], [], "--", color=plots.MODEL, label="nearest")
    spread.legend(loc="upper left")
    (curve,) = ratios.plot([], [], color=plots.MUTED)
    ratios.set(xscale="log", xlim=(0.7, 1400), ylim=(0, 1))
    ratios.set(xlabel="dimension d", ylabel="nearest / farthest")
    (here,) = ratios.plot([], [], "o", color=plots.MODEL, ms=9)
    d = live.list_slider("Dimension d", dimensions, value=20)
    seed = live.new_sample()

    @cache
    def from_the_first(seed: int) -> np.ndarray:
        """Distances, with a column for each of the dimensions."""
        points = np.random.default_rng(seed).random((1001, 1000))
        squares = np.cumsum((points[1:] - points[0]) ** 2, axis=1)
        return np.sqrt(squares[:, np.subtract(dimensions, 1)])

    @live.on_update
    def update() -> None:
        table = from_the_first(seed.value)
        ratio = table.min(axis=0) / table.max(axis=0)
        column, share = table[:, d.index], ratio[d.index]
        curve.set_data(dimensions, ratio)
        counts = np.histogram(column / column.max(), edges)[0]
        outline.set_data(np.repeat(edges, 2), np.pad(np.repeat(counts, 2), 1))
        closest.set_data([share, share], [0, 400])
        here.set_data([d.value], [share])
        spread.title.set_text(f"1,000 points in a cube, d = {d.value}")
        ratios.title.set_text(f"Nearest is {share:.0%} as far as farthest")

    return live


def tree_depth() -> LiveFigure:
    """What does each further level of questions add?"""
    X, y = _penguins()
    live = LiveFigure(
        "A decision tree, beside the boxes that it cuts the map of penguins into. Deeper trees "
        "add thin boxes around single birds, and their validation accuracy stops rising.",
        ncols=2,
    )
    diagram, ax = live.axes
    regions, grid = _penguin_map(ax), plots.grid_points(ax, 150)
    plots.scatter_classes(ax, X[:200], y[:200], SPECIES, size=14)
    ax.legend(loc="upper left", handletextpad=0, borderaxespad=0)
    cuts = ax.add_collection(LineCollection([], color=plots.INK, lw=0.8))
    diagram.set(xlim=(-0.06, 1.06), ylim=(8.4, -1.2), xticks=[], ylabel="depth")
    diagram.spines["bottom"].set_visible(False)
    branches = diagram.add_collection(LineCollection([], color=plots.MUTED, lw=1, zorder=0.9))
    nodes = diagram.scatter([], [], lw=0)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    questions = [diagram.text(0, 0, "", ha="center", size=9, bbox=backing) for _ in range(3)]
    depth = live.slider("Greatest depth", 1, 8, value=4)

    @cache
    def fitted(max_depth: int) -> tuple[Tree, np.ndarray, str]:
        model = models.DecisionTreeClassifier(max_depth).fit(X[:200], y[:200])
        train, validation = model.score(X[:200], y[:200]), model.score(X[200:], y[200:])
        tints = plots.class_colours(model.predict(grid).reshape(150, 150), 0.25)
        return model.tree_, tints, f"Train {train:.0%}, validation {validation:.0%} right"

    @live.on_update
    def update() -> None:
        tree, tints, scores = fitted(depth.value)
        places = _node_places(tree)
        nodes.set(offsets=places, sizes=16 + tree.size)
        nodes.set_facecolor(plots.class_colours(tree.value.argmax(axis=1)))
        branches.set_segments(np.stack([places[np.repeat(tree.splits, 2)], places[1:]], axis=1))
        for node, text in enumerate(questions):
            question = f"{['bill', 'mass'][tree.feature[node]]} ≤ {tree.threshold[node]:g}?"
            text.set(text=question * (node in tree.splits), position=places[node] - [0, 0.4])
        regions.set_data(tints)
        cuts.set_segments(_cut_lines(tree, np.transpose([ax.get_xlim(), ax.get_ylim()])))
        diagram.title.set_text(f"{len(tree.splits) + 1} leaves (yes goes left)")
        ax.title.set_text(scores)

    return live


def majority() -> LiveFigure:
    """When is a majority vote better than one voter?"""
    voters = np.arange(1, 202, 2)
    live = LiveFigure(
        "The chance that a majority is wrong, against the number of voters, with Hoeffding's "
        "bound. It falls to zero only if voters are independent and better than chance.",
        size=(8, 4),
    )
    ax = live.axes
    ax.set(
        xlim=(1, 201), ylim=(0, 1.02), xlabel="voters B", ylabel="chance that the majority is wrong"
    )
    (bound,) = ax.plot([], [], "--", color=plots.INK, label="upper limit, if independent")
    (crowd,) = ax.plot([], [], color=plots.MODEL, label="the majority")
    (single,) = ax.plot([], [], ":", color=plots.MUTED, label="one voter")
    ax.legend(loc="center right", bbox_to_anchor=(1, 0.72))
    error = live.slider("Each voter's error ε", 0.05, 0.6, value=0.4, step=0.01)
    herding = live.slider("Chance that all copy one voter", 0.0, 1.0, value=0.0, step=0.05)

    @live.on_update
    def update() -> None:
        eps, rho = error.value, herding.value
        wrong = rho * eps + (1 - rho) * bdtrc(voters // 2, voters, eps)
        crowd.set_data(voters, wrong)
        single.set_data([1, 201], [eps, eps])
        bound.set_data(voters, np.exp(-2 * voters * max(0.5 - eps, 0) ** 2))
        ax.title.set_text(f"A majority of 101 is wrong {wrong[50]:.1%} of the time")

    return live


def forest() -> LiveFigure:
    """Does a forest start to overfit as trees are added?"""
    X, y = synthetic.moons(200, noise=0.3, random_state=1)
    X_new, y_new = synthetic.moons(2000, noise=0.3, random_state=2)
    live = LiveFigure(
        "Two noisy crescents under the newest tree's jagged map and the forest's smooth vote, "
        "beside the errors, which fall and level off as trees are added.",
        ncols=3,
        size=(10, 3.5),
    )
    newest, together, errors = live.axes
    shades = LinearSegmentedColormap.from_list("", [plots.PALETTE[0], "white", plots.PALETTE[1]])
    maps = [_blank_map(ax, (-1.8, 2.8, -1.4, 1.9)) for ax in (newest, together)]
    for image in maps:
        image.set(cmap=shades, clim=(0, 1), alpha=0.3)
        image.axes.set(xticks=[], yticks=[])
    plots.scatter_classes(together, X, y, size=12)
    drawn = newest.scatter(*X.T, color=plots.class_colours(y), lw=0)
    looks = {"validation": plots.VALIDATION, "out of bag": plots.INK, "training": plots.TRAIN}
    lines = [errors.plot([], [], color=colour, label=name)[0] for name, colour in looks.items()]
    errors.set(xlim=(0, 100), ylim=(-0.005, 0.25), xlabel="trees", ylabel="error rate")
    errors.legend(loc="upper right")
    trees = live.slider("Trees", 1, 100, value=40)
    seed = live.new_sample("New forest")

    @lru_cache(maxsize=1)
    def grow(seed: int) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
        model = models.RandomForestClassifier(100, random_state=seed).fit(X, y)
        tiles, old, new = (
            np.array([tree.predict(points) for tree in model.estimators_])
            for points in (plots.grid_points(together, 80), X, X_new)
        )
        draws = np.array([np.bincount(rows, minlength=200) for rows in model.estimators_samples_])
        curves = [
            _running_error(new, y_new, np.ones_like(new)),
            _running_error(old, y, draws == 0),
            _running_error(old, y, np.ones_like(old)),
        ]
        return tiles, draws, curves

    @live.on_update
    def update() -> None:
        tiles, draws, curves = grow(seed.value)
        B = trees.value
        maps[0].set_data(tiles[B - 1].reshape(80, 80).astype(float))
        maps[1].set_data(tiles[:B].mean(axis=0).reshape(80, 80))
        drawn.set_sizes(10 * draws[B - 1])
        for line, curve in zip(lines, curves, strict=True):
            line.set_data(np.arange(1, B + 1), curve[:B])
        newest.title.set_text(f"Tree {B} saw {np.mean(draws[B - 1] > 0):.0%} of the points")
        together.title.set_text(f"The vote of {B}")

    return live


def _penguins() -> tuple[np.ndarray, np.ndarray]:
    """Bill length and body mass, and the species, in a fixed random order."""
    penguins = load_penguins()
    rows = np.random.default_rng(0).permutation(len(penguins.y))
    return penguins.columns("bill_length", "body_mass")[rows], penguins.y[rows]


def _blank_map(ax: Axes, extent: tuple[float, float, float, float]) -> AxesImage:
    ax.set(xlim=extent[:2], ylim=extent[2:])
    return ax.imshow([[0.0]], extent=extent, origin="lower", aspect="auto", interpolation="nearest")


def _penguin_map(ax: Axes) -> AxesImage:
    ax.set(xlabel="bill length (mm)", ylabel="body mass (g)")
    return _blank_map(ax, (30, 61, 2500, 6500))


def _node_places(tree: Tree) -> np.ndarray:
    """(across, depth) for each node. A node stands amid a width in proportion to its leaves."""
    leaves, start = np.ones(len(tree.size)), np.zeros(len(tree.size))
    for node in tree.splits[::-1]:
        leaves[node] = leaves[tree.left[node]] + leaves[tree.left[node] + 1]
    for node in tree.splits:
        left = tree.left[node]
        start[left], start[left + 1] = start[node], start[node] + leaves[left]
    return np.column_stack([(start + leaves / 2) / leaves[0], tree.depth])


def _cut_lines(tree: Tree, corners: np.ndarray) -> list[np.ndarray]:
    """Each cut as a segment across its node's box. `corners` is the root's: lowest, highest."""
    boxes, lines = {0: corners}, []
    for node in tree.splits:
        line = boxes[node].copy()
        line[:, tree.feature[node]] = tree.threshold[node]
        boxes[tree.left[node]] = np.array([boxes[node][0], line[1]])
        boxes[tree.left[node] + 1] = np.array([line[0], boxes[node][1]])
        lines.append(line)
    return lines


def _running_error(votes: np.ndarray, y: np.ndarray, may_vote: np.ndarray) -> np.ndarray:
    """The error of the first 1, 2, ... trees' majority, on the points that any of them votes on.

    A tied vote counts as half an error.
    """
    lead = np.cumsum(np.where(votes == y, 1, -1) * may_vote, axis=0)
    return np.average((1 - np.sign(lead)) / 2, axis=1, weights=np.cumsum(may_vote, axis=0) > 0)
