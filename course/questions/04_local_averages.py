"""Questions on nearest neighbours, kernel smoothers, trees, forests and boosting."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from mlcourse_lib.plots import INK, TRAIN, VALIDATION
from mlcourse_lib.questions import (
    Choice,
    Number,
    Picture,
    Problem,
    Question,
    bracket,
    drawn,
    pick,
    require,
    show,
    table,
    vector,
)
from mlcourse_lib.questions.writing import added

NEIGHBOURS = "Nearest neighbours and kernels"
TREES = "Decision trees"
FORESTS = "Bagging and forests"
BOOSTING = "Boosting"


def squared_error(targets: np.ndarray) -> float:
    return float(np.sum((targets - targets.mean()) ** 2))


def gini(counts: np.ndarray) -> float:
    return float(1 - np.sum((counts / counts.sum()) ** 2))


@drawn(topic=NEIGHBOURS, section="bins")
def neighbours_mean(rng: Generator) -> Number:
    x = np.sort(rng.choice(np.arange(1, 20), 6, replace=False))
    y = rng.integers(1, 30, 6)
    query, k = int(rng.integers(3, 18)), pick(rng, [2, 3, 4])
    distances = np.abs(x - query)
    order = np.argsort(distances, kind="stable")
    require(0 < distances[order[0]] < distances[order[1]])
    require(distances[order[k - 1]] < distances[order[k]])
    nearest = order[:k]
    return Number(
        f"What does k-nearest neighbours regression with $k = {k}$ predict at $x = {query}$? "
        f"All the neighbours have the same weight." + table(["$x$", *x], ["$y$", *y]),
        answer=y[nearest].mean(),
        mistakes={
            "You used only the nearest row. The prediction uses $k$ rows.": y[order[0]],
            "You averaged the inputs of the neighbours. Average their targets.": x[nearest].mean(),
            "You averaged all the rows. Only the nearest rows count.": y.mean(),
        },
        solution=f"The distances to {query} are ${vector(distances)}$. The {k} nearest rows "
        f"have the inputs ${vector(x[nearest])}$. The mean of their targets is "
        f"$({added(y[nearest])})/{k} = {show(y[nearest].mean(), 2)}$.",
    )


raising_k = Question(
    Choice(
        "A k-nearest neighbours model has 1,000 noisy training rows. You raise $k$ from 1 to "
        "200. What usually happens to its bias and its variance?",
        right="The bias rises, and the variance falls.",
        wrong={
            "The bias falls, and the variance rises.": (
                "A larger $k$ does not make the model more flexible. Think of the case $k = 1000$."
            ),
            "The bias and the variance both fall.": (
                "The extra neighbours are farther from the query. Are their targets as relevant?"
            ),
            "The bias and the variance both rise.": (
                "Think about what happens to independent noise when you average more targets."
            ),
        },
        solution=r"If each target has independent noise of variance $\sigma^2$, the mean of $k$ "
        r"targets has the variance $\sigma^2/k$. So the variance falls. But the mean now includes "
        r"rows far from the query, where the true function is different. So the bias rises.",
    ),
    topic=NEIGHBOURS,
    section="bins",
    minutes=1,
)


@drawn(topic=NEIGHBOURS, section="bins", difficulty=2, minutes=3)
def neighbours_vote(rng: Generator) -> Number:
    cells = rng.choice(49, 11, replace=False)
    places = np.column_stack([cells // 7, cells % 7])
    query, points = places[0], places[1:]
    is_circle = rng.permutation(10) < rng.integers(4, 7)
    k = pick(rng, [3, 4, 5])
    squares = np.sum((points - query) ** 2, axis=1)
    order = np.argsort(squares, kind="stable")
    require(squares[order[k - 1]] < squares[order[k]] <= 18)
    votes = int(is_circle[order[:k]].sum())

    def draw(ax: Axes) -> None:
        ax.scatter(*points[is_circle].T, s=55, color=TRAIN, label="circle", zorder=3)
        ax.scatter(
            *points[~is_circle].T,
            s=55,
            marker="^",
            color=VALIDATION,
            edgecolor=INK,
            label="triangle",
            zorder=3,
        )
        ax.scatter(*query, s=70, marker="x", color=INK, label="query", zorder=3)
        ax.set(xticks=range(7), yticks=range(7), xlim=(-0.5, 6.5), ylim=(-0.5, 6.5))
        ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
        ax.grid(True)
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8, handletextpad=0.1)

    circles, triangles = (", ".join(map(vector, points[rows])) for rows in (is_circle, ~is_circle))
    return Number(
        f"The figure shows ten training rows of two classes, and a query at ${vector(query)}$. "
        f"Use k-nearest neighbours with $k = {k}$, equal weights and the Euclidean distance, "
        f"with no rescaling. What is the estimated probability of the class *circle*?",
        picture=Picture(f"Circles at {circles}. Triangles at {triangles}.", draw),
        answer=votes / k,
        mistakes={
            "This is the probability of the other class.": 1 - votes / k,
            "You divided by the number of all the rows. Only the neighbours vote.": votes / 10,
        },
        solution=f"The {k} nearest rows are at "
        f"{', '.join(f'${vector(p)}$' for p in points[order[:k]])}. Their squared distances "
        f"are ${vector(squares[order[:k]])}$, and the next row has {squares[order[k]]}. The "
        f"fraction of circles among the neighbours is ${votes}/{k} = {show(votes / k, 2)}$.",
    )


@drawn(topic=NEIGHBOURS, section="kernel", difficulty=2, minutes=3)
def kernel_average(rng: Generator) -> Number:
    h, query = pick(rng, [2, 3]), int(rng.integers(5, 10))
    x = query + np.sort(rng.choice(np.arange(-4, 5), 3, replace=False))
    y = rng.choice(np.arange(1, 13), 3, replace=False)
    kappa = np.exp(-((x - query) ** 2) / (2 * h**2))
    answer = kappa @ y / kappa.sum()
    return Number(
        rf"A kernel smoother (Nadaraya–Watson) uses the Gaussian kernel "
        rf"$\kappa_i = e^{{-(x - x_i)^2/(2h^2)}}$ with $h = {h}$. What does it predict at "
        rf"$x = {query}$?" + table(["$x_i$", *x], ["$y_i$", *y]),
        answer=answer,
        decimals=1,
        mistakes={
            "You did not divide. The weights must add up to 1.": kappa @ y,
            "You divided by the number of rows. The weights must add up to 1.": kappa @ y / 3,
            "You gave all the rows the same weight. Nearer rows count more.": y.mean(),
        },
        solution=f"The distances are ${vector(abs(x - query))}$ and $2h^2 = {2 * h**2}$, so the "
        f"kernel values are ${vector(kappa, 3)}$. Multiply each by its target, and add: "
        f"${added(np.round(kappa * y, 3))}$. Divide by the sum of the kernel values: "
        f"${show(kappa @ y, 3)}/{show(kappa.sum(), 3)} = {show(answer, 2)}$.",
    )


smoothing_a_peak = Question(
    Choice(
        "A true curve has one narrow peak. You fit a kernel smoother with a wide bandwidth to "
        "very many evenly spread rows, with little noise. What is the prediction at the top "
        "of the peak?",
        right="It is clearly below the true value.",
        wrong={
            "It is clearly above the true value.": (
                "Are the targets of the neighbouring rows higher or lower than the top?"
            ),
            "It is almost exactly the true value.": (
                "More rows remove the variance. They do not remove the bias of a wide bandwidth."
            ),
            "It is above or below, equally often.": (
                "That describes an error from noise. Here the error has a systematic cause."
            ),
        },
        solution="The prediction is a weighted mean of the targets around the peak. On both "
        "sides these targets are lower than the top, so their mean is too low. Only a smaller "
        "bandwidth reduces this bias.",
    ),
    topic=NEIGHBOURS,
    section="kernel",
)

change_of_unit = Question(
    Choice(
        "A k-nearest neighbours model uses height in metres and mass in kilograms, with the "
        "Euclidean distance and no standardising. You change the height to millimetres in all "
        "the rows and queries. What happens?",
        right="The neighbours now depend mostly on the height.",
        wrong={
            "The neighbours now depend mostly on the mass.": (
                "The unit is smaller, so the numbers in the height column are larger."
            ),
            "The neighbours stay the same for every query.": (
                "That would be true if every feature were multiplied by the same number."
            ),
            "The two features now have an equal influence.": (
                "Compare a typical difference in height, in millimetres, with one in kilograms."
            ),
        },
        solution="Two people may differ by 0.1 m and 10 kg, so at first the mass decides the "
        "distance. After the change they differ by 100 mm and 10 kg, so the height decides. "
        "Standardising removes this dependence on the units.",
    ),
    topic=NEIGHBOURS,
    section="near",
)


@drawn(topic=NEIGHBOURS, section="curse", difficulty=2, minutes=3)
def neighbourhood_side(rng: Generator) -> Number:
    d, n = pick(rng, [3, 4, 5, 6, 8, 10, 20]), pick(rng, [200, 500, 1000, 2000])
    k = pick(rng, [10, 20, 40, 50])
    side = (k / n) ** (1 / d)
    return Number(
        f"There are {n} rows with {d} features. They are spread uniformly in a {d}-dimensional "
        f"cube of side 1. A smaller cube lies inside this cube, and holds {k} of the rows on "
        f"average. How long is the side of the smaller cube?",
        answer=side,
        mistakes={
            "This is the volume of the smaller cube. Now find its side.": k / n,
            "A square root gives the side only when there are two features.": (k / n) ** 0.5,
        },
        solution=f"A cube of side $s$ holds the fraction $s^{{{d}}}$ of the rows. This must be "
        f"${k}/{n} = {show(k / n)}$. So $s = {show(k / n)}^{{1/{d}}} = {show(side, 2)}$.",
    )


@drawn(topic=TREES, section="cart")
def leaf_prediction(rng: Generator) -> Number:
    first, second = (int(t) + 0.5 for t in rng.integers(2, 5, 2))
    cells = rng.choice(36, 8, replace=False)
    X = np.column_stack([cells // 6, cells % 6]) + 1
    y = rng.choice(np.arange(10, 40), 8, replace=False)
    query = rng.integers(1, 7, 2)
    require(query[0] > first and not np.any(np.all(query == X, axis=1)))
    right = X[:, 0] > first
    same_height = (X[:, 1] > second) == (query[1] > second)
    leaf = right & same_height
    require(leaf.sum() in (2, 3) and not right.all())

    def draw(ax: Axes) -> None:
        ax.plot([first, first], [0, 7], color=INK)
        ax.plot([first, 7], [second, second], color=INK)
        ax.scatter(*X.T, color=TRAIN, s=18)
        for place, target in zip(X, y, strict=True):
            ax.annotate(str(target), place, xytext=(3, 2), textcoords="offset points")
        ax.set(xlim=(0, 7), ylim=(0, 7), xlabel="$x_1$", ylabel="$x_2$")

    rows = ", ".join(f"{target} at {vector(place)}" for place, target in zip(X, y, strict=True))
    return Number(
        f"The lines show the three leaves of a regression tree for the square loss. Each dot is "
        f"a training row, with its target beside it. What does the tree predict for "
        f"$(x_1, x_2) = {vector(query)}$?",
        picture=Picture(
            f"A cut at x1 = {first}. The right side is cut at x2 = {second}. The targets "
            f"are {rows}.",
            draw,
        ),
        answer=y[leaf].mean(),
        mistakes={
            "You stopped after the first cut. Follow the query to its leaf.": y[right].mean(),
            "You averaged all the rows. Each leaf has its own prediction.": y.mean(),
        },
        solution=f"The query is to the right of the vertical line, and "
        f"{'above' if query[1] > second else 'below'} the horizontal line. This leaf predicts "
        f"the mean of its training targets: "
        f"$({added(y[leaf])})/{leaf.sum()} = {show(y[leaf].mean(), 2)}$.",
    )


beyond_the_data = Question(
    Choice(
        "The training rows are $x = 1, 2, \\dots, 10$, with $y = 3x$. A regression tree is "
        "grown until each leaf holds one row. What does it predict at $x = 20$?",
        right="30",
        wrong={
            "60": "A leaf predicts a constant. It does not continue a trend.",
            "16.5": "This is the mean of all the targets. A new row also goes down to one leaf.",
            "0": "The leaves cover every possible input, also outside the range of the data.",
        },
        solution="The input 20 is above every threshold, so it reaches the leaf of the row "
        "$x = 10$. That leaf predicts its target, 30. A tree never predicts outside the range "
        "of its training targets.",
    ),
    topic=TREES,
    section="cart",
    minutes=1,
)


@drawn(topic=TREES, section="cart_rule", difficulty=2, minutes=3)
def gain_of_a_cut(rng: Generator) -> Number:
    x = np.sort(rng.choice(np.arange(1, 10), 6, replace=False))
    size = pick(rng, [2, 3, 4])
    y = np.concatenate(
        [rng.integers(1, 9, size), rng.integers(4, 11, 6 - size) + rng.integers(0, 13)]
    )
    left, right = y[:size], y[size:]
    require(all(part.mean() % 1 == 0 for part in (y, left, right)))
    threshold = (x[size - 1] + x[size]) / 2
    before, after = squared_error(y), squared_error(left) + squared_error(right)
    return Number(
        rf"A node of a regression tree holds the six rows below. A node predicts the mean of "
        rf"its targets. By how much does the cut $x \le {show(threshold)}$ lower the *sum* of "
        rf"the squared errors?" + table(["$x$", *x], ["$y$", *y]),
        answer=before - after,
        decimals=0,
        mistakes={
            "This is the error after the cut. How much lower is it than before?": after,
            "This is the error before the cut. Some error remains after the cut.": before,
            "You used the mean of the squared errors. Use their sum.": (before - after) / 6,
        },
        solution=f"Before the cut, the mean is {show(y.mean())} and the error is "
        f"${added((y - y.mean()) ** 2)} = {show(before)}$. The left side has the mean "
        f"{show(left.mean())} and the error {show(squared_error(left))}. The right side has "
        f"the mean {show(right.mean())} and the error {show(squared_error(right))}. The gain "
        f"is ${show(before)} - {show(after)} = {show(before - after)}$.",
    )


@drawn(topic=TREES, section="gini")
def node_impurity(rng: Generator) -> Number:
    n = pick(rng, [10, 20])
    counts = 1 + rng.multinomial(n - 3, rng.dirichlet([1, 1, 1]))
    p = counts / n
    return Number(
        "The table counts the rows in one node of a classification tree. What is the Gini "
        "impurity of the node?" + table(["Class", "A", "B", "C"], ["Rows", *counts]),
        answer=gini(counts),
        mistakes={
            "This is the sum of the squared fractions. A pure node must get 0.": p @ p,
            "This is the error rate of the node. The Gini impurity uses every class.": 1 - p.max(),
        },
        solution=f"The fractions of the classes are ${vector(p)}$. Their squares add up to "
        f"{show(p @ p)}. The Gini impurity is $1 - {show(p @ p)} = {show(gini(counts))}$.",
    )


@drawn(topic=TREES, section="gini", difficulty=2, minutes=3)
def impurity_after_a_cut(rng: Generator) -> Number:
    n_left, n_right = pick(rng, [(4, 16), (5, 15), (2, 8), (12, 4), (20, 5), (10, 5), (4, 6)])
    left, right = (rng.multinomial(n, rng.dirichlet([2, 2])) for n in (n_left, n_right))
    total = n_left * gini(left) + n_right * gini(right)
    answer = total / (n_left + n_right)
    require(answer > 0.1)
    return Number(
        r"A cut divides the rows of a node as in the table. The Gini impurity is "
        r"$1 - \sum_k p_k^2$, where $p_k$ is the fraction of rows in class $k$. Combine the "
        r"impurities of the two sides as CART does. How much impurity remains after the cut?"
        + table(["Side", "Class A", "Class B"], ["left", *left], ["right", *right]),
        answer=answer,
        mistakes={
            "You gave both sides the same weight, but their sizes differ.": (
                gini(left) + gini(right)
            )
            / 2,
            "This is the impurity before the cut.": gini(left + right),
            "This is the decrease in impurity. How much remains?": gini(left + right) - answer,
        },
        solution=rf"The left side has {n_left} rows and the impurity {show(gini(left), 3)}. The "
        rf"right side has {n_right} rows and the impurity {show(gini(right), 3)}. Weight each "
        rf"side by its number of rows: "
        rf"$({n_left} \cdot {show(gini(left), 3)} + {n_right} \cdot {show(gini(right), 3)})"
        f"/{n_left + n_right} = "
        rf"{show(answer, 2)}$.",
    )


logarithm_of_a_feature = Question(
    Choice(
        "You replace a positive feature by its logarithm, and grow a decision tree again. Ties "
        "between cuts are broken in the same way. What happens to the predictions for the "
        "training rows?",
        right="They all stay exactly the same.",
        wrong={
            "They change most for large values.": (
                "A cut does not use distances. Does the order of the rows change?"
            ),
            "They change most for small values.": (
                "The logarithm spreads the small values out, but a cut does not use distances."
            ),
            "They move towards the mean target.": (
                "The targets have not changed. Which groups of rows can a cut now separate?"
            ),
        },
        solution="The logarithm keeps the order of the values. So the possible cuts divide the "
        "training rows into the same groups, with the same errors. Only the thresholds have "
        "different numbers.",
    ),
    topic=TREES,
    section="gini",
)


@drawn(topic=TREES, section="pruning", difficulty=2, minutes=3)
def pruned_size(rng: Generator) -> Number:
    leaves = np.sort(rng.choice(np.arange(2, 13), 4, replace=False))
    leaves = np.array([1, *leaves])
    slopes = np.sort(rng.choice(np.arange(1, 13), 4, replace=False))[::-1]
    losses = np.array([0, *np.cumsum(-slopes * np.diff(leaves))])
    losses += rng.integers(1, 9) - losses[-1]
    lam = int(rng.integers(2, 11))
    costs = losses + lam * leaves
    require(np.sum(costs == costs.min()) == 1)
    best = leaves[costs.argmin()]
    return Number(
        rf"The table lists five pruned versions of one tree. Cost-complexity pruning uses the "
        rf"penalty $\lambda = {lam}$ for each leaf. How many leaves does the chosen "
        rf"version have?" + table(["Leaves", *leaves], ["Training loss", *losses]),
        answer=best,
        decimals=0,
        mistakes={
            "This tree has the lowest training loss. Add the penalty for the leaves.": leaves[-1],
            "This is the lowest cost. How many leaves does that tree have?": costs.min(),
        },
        solution=f"The cost is the training loss plus {lam} times the number of leaves. The "
        f"five costs are ${vector(costs)}$. The lowest cost is {costs.min()}, so the chosen "
        f"number of leaves is {best}.",
    )


@drawn(topic=FORESTS, section="crowd", difficulty=2, minutes=3)
def majority_of_three(rng: Generator) -> Number:
    errors = rng.choice([0.1, 0.2, 0.3, 0.4], 3)
    a, b, c = errors
    pairs = np.array([a * b * (1 - c), a * (1 - b) * c, (1 - a) * b * c])
    answer = pairs.sum() + a * b * c
    return Number(
        f"Three classifiers vote between two classes. They are wrong with the probabilities "
        f"{a}, {b} and {c}, independently of each other. What is the probability that the "
        f"majority vote is wrong?",
        answer=answer,
        decimals=3,
        mistakes={
            "You left out the case in which all three are wrong.": pairs.sum(),
            "The majority can be wrong even when one classifier is right.": a * b * c,
            "One wrong vote is not enough to make the majority wrong.": 1 - np.prod(1 - errors),
        },
        solution=rf"Exactly two classifiers can be wrong in three ways. For example, only the "
        rf"third is right with probability ${a} \cdot {b} \cdot {show(1 - c)}$. The three ways "
        rf"give ${added(pairs)}$. All three are wrong with probability {show(a * b * c)}. The "
        rf"total is {show(answer)}.",
    )


@drawn(topic=FORESTS, section="bagging")
def trees_without_a_row(rng: Generator) -> Number:
    n, trees = pick(rng, [3, 4, 5, 6]), pick(rng, [20, 30, 40, 50, 60, 80, 100])
    missed = (1 - 1 / n) ** n
    return Number(
        f"Bagging fits {trees} trees to bootstrap samples of a training set with only {n} rows. "
        f"Each sample has {n} rows. What is the expected number of trees for which the first "
        f"row is out of bag? Use the exact probability, not its limit for many rows.",
        answer=trees * missed,
        decimals=1,
        mistakes={
            "This counts the trees whose sample contains the row.": trees * (1 - missed),
            "You used one draw. Every draw of the sample must miss the row.": trees * (1 - 1 / n),
            "The fraction $1/e$ is the limit for a large training set.": trees / np.e,
        },
        solution=rf"One draw misses the row with probability ${n - 1}/{n}$. All {n} draws miss "
        rf"it with probability $({n - 1}/{n})^{n} = {show(missed)}$. So we expect "
        rf"${trees} \cdot {show(missed)} = {show(trees * missed, 1)}$ trees.",
    )


@drawn(topic=FORESTS, section="bagging", difficulty=2, minutes=3)
def out_of_bag_prediction(rng: Generator) -> Number:
    samples = np.sort(rng.integers(1, 6, (5, 5)), axis=1)
    row, target = int(rng.integers(1, 6)), int(rng.integers(15, 26))
    predictions = rng.integers(12, 30, 5)
    out = np.all(samples != row, axis=1)
    require(out.sum() in (2, 3) and predictions[out].mean() % 1 == 0)
    mean = predictions[out].mean()
    lines = [[", ".join(map(str, s)), p] for s, p in zip(samples, predictions, strict=True)]
    return Number(
        f"Bagging has fitted five regression trees. Each line of the table is one tree. "
        f"Training row {row} has the target {target}. What is the squared error of the "
        f"out-of-bag prediction for this row?"
        + table(["Rows in the sample", f"Prediction for row {row}"], *lines),
        answer=(mean - target) ** 2,
        decimals=0,
        mistakes={
            "You used all the trees. Some of them were trained on this row.": (
                predictions.mean() - target
            )
            ** 2,
            "You used the trees that were trained on this row.": (predictions[~out].mean() - target)
            ** 2,
            "You averaged the errors of the trees. Average their predictions first.": np.mean(
                (predictions[out] - target) ** 2
            ),
        },
        solution=f"Row {row} is missing from {out.sum()} samples. These trees predict "
        f"${vector(predictions[out])}$, with the mean {show(mean)}. The squared error is "
        f"$({show(mean)} - {target})^2 = {show((mean - target) ** 2)}$.",
    )


what_to_bag = Question(
    Choice(
        "For which model does bagging usually lower the test error most?",
        right="A deep tree, because its variance is high.",
        wrong={
            "A decision stump, because its bias is high.": (
                "If all the models make the same systematic error, their mean makes it too."
            ),
            "A straight line, because its variance is low.": (
                "Lines fitted to different bootstrap samples are almost equal. What would "
                "averaging change?"
            ),
            "A constant, because it cannot overfit.": (
                "The mean of many constants is still a constant."
            ),
        },
        solution="Averaging lowers the variance, and leaves the bias about the same. So it "
        "helps most for a model with a low bias and a high variance, such as a deep tree.",
    ),
    topic=FORESTS,
    section="bagging",
    minutes=1,
)


@drawn(topic=FORESTS, section="forests", difficulty=2, minutes=3)
def variance_of_a_forest(rng: Generator) -> Number:
    variance, trees = pick(rng, [20, 40, 50, 60, 80, 100]), pick(rng, [4, 5, 10, 20])
    rho = pick(rng, [0.1, 0.2, 0.25, 0.4, 0.5, 0.6])
    shared, own = rho * variance, (1 - rho) * variance / trees
    return Number(
        f"At one query, the prediction of each of {trees} trees has the variance {variance}. "
        f"The predictions of any two trees have the correlation {rho}. What is the variance of "
        f"the mean of the {trees} predictions?",
        answer=shared + own,
        mistakes={
            "This would be right for independent trees.": variance / trees,
            "This is the limit for infinitely many trees.": shared,
            r"The term that shrinks with more trees also has a factor $1 - \rho$.": shared
            + variance / trees,
        },
        solution=rf"With $B$ trees, the variance is $\rho\sigma^2 + (1 - \rho)\sigma^2/B$. The "
        rf"first term is ${rho} \cdot {variance} = {show(shared)}$. The second is "
        rf"${show(1 - rho)} \cdot {variance}/{trees} = {show(own)}$. Their sum is "
        rf"{show(shared + own)}.",
    )


why_random_features = Question(
    Choice(
        "A random forest lets each node choose from only a few random features. Why can this "
        "beat plain bagging?",
        right="The trees become less correlated.",
        wrong={
            "Each tree becomes more accurate.": (
                "A node may no longer be offered its best cut. Does that help one tree?"
            ),
            "The useless features are removed.": (
                "The features are drawn at random, so useless features are offered as often as "
                "good ones."
            ),
            "Each tree is trained on more rows.": (
                "Both methods draw the same kind of bootstrap sample."
            ),
        },
        solution=r"The variance of the mean of many trees approaches $\rho\sigma^2$, where "
        r"$\rho$ is the correlation between two trees. Random features lower $\rho$. This can "
        r"outweigh the fact that each tree is a little worse.",
    ),
    topic=FORESTS,
    section="forests",
    minutes=1,
)


@drawn(topic=FORESTS, section="importance", difficulty=2, minutes=3)
def importance_from_one_shuffle(rng: Generator) -> Number:
    slope = pick(rng, [2, 3])
    first, second = rng.choice(np.arange(1, 5), 3, replace=False), rng.integers(0, 6, 3)
    misses = rng.integers(-2, 3, 3)
    y, shuffled = slope * first + second + misses, rng.permutation(first)
    new_misses = y - slope * shuffled - second
    before, after = np.mean(misses**2), np.mean(new_misses**2)
    require(after > before)
    return Number(
        rf"A model predicts $\hat y = {slope}x_1 + x_2$. The table shows three validation rows. "
        rf"Shuffling the column $x_1$ gives ${vector(shuffled)}$, from top to bottom. What is "
        rf"the permutation importance of $x_1$ for this shuffle, as a difference of mean "
        rf"squared errors?" + table(["$x_1$", "$x_2$", "$y$"], *zip(first, second, y, strict=True)),
        answer=after - before,
        mistakes={
            "This is the error after the shuffle. The model had some error before.": after,
            "You used sums of squared errors. Use their means.": 3 * (after - before),
            "You subtracted in the wrong order. A useful feature has a positive importance.": before
            - after,
        },
        solution=f"Before the shuffle, the residuals are ${vector(misses)}$, and the mean "
        f"squared error is {show(before, 3)}. After it, they are ${vector(new_misses)}$, and "
        f"the error is {show(after, 3)}. The importance is the rise, {show(after - before, 2)}.",
    )


importance_of_a_copy = Question(
    Choice(
        "A random forest relies on the feature *age*. You add an exact copy of this column, "
        "and train again. What usually happens to the permutation importance of the original "
        "column?",
        right="It falls, because some cuts now use the copy.",
        wrong={
            "It rises, because age now counts twice as much.": (
                "Only one column is shuffled at a time. The copy keeps its true values."
            ),
            "It stays, because age is as useful as before.": (
                "The importance measures how much this model uses this one column."
            ),
            "It becomes 0, because the copy replaces it.": (
                "The model is not trained again after the shuffle. Which cuts read the shuffled "
                "column?"
            ),
        },
        solution="Each node uses whichever of the two columns it is offered. Shuffling one "
        "column damages only the cuts that use that column, so the error rises less than "
        "before. A low importance does not prove that a feature is unrelated to the target.",
    ),
    topic=FORESTS,
    section="importance",
)


@drawn(topic=BOOSTING, section="boosting")
def boosted_prediction(rng: Generator) -> Number:
    start, eta = int(rng.integers(10, 40)), pick(rng, [0.1, 0.2, 0.5])
    thresholds = rng.choice(np.arange(1, 9), 3, replace=False) + 0.5
    signs = rng.choice([-1, 1], 3)
    lefts, rights = signs * rng.integers(1, 9, 3), -signs * rng.integers(1, 9, 3)
    x = int(rng.integers(2, 9))
    steps = np.where(x <= thresholds, lefts, rights)
    answer = start + eta * steps.sum()
    return Number(
        rf"Gradient boosting starts from the constant {start}, and has the learning rate {eta}. "
        rf"Each line of the table is a decision stump that was fitted to the residuals. Its "
        rf"values are not yet multiplied by the learning rate. What does the model predict at "
        rf"$x = {x}$?"
        + table(
            ["Threshold $t$", r"If $x \le t$", "If $x > t$"],
            *zip(thresholds, lefts, rights, strict=True),
        ),
        answer=answer,
        mistakes={
            "You left out the learning rate.": start + steps.sum(),
            "You averaged the trees, as a forest does. Boosting adds them.": start
            + eta * steps.mean(),
            "You left out the starting constant.": eta * steps.sum(),
        },
        solution=rf"At $x = {x}$, the stumps give ${vector(steps)}$, with the sum "
        rf"${steps.sum()}$. The prediction is ${start} + {eta} \cdot {bracket(steps.sum())} = "
        rf"{show(answer)}$.",
    )


@drawn(topic=BOOSTING, section="boosting", difficulty=2, minutes=3)
def residual_after_a_round(rng: Generator) -> Number:
    y = np.sort(rng.choice(np.arange(1, 25), 4, replace=False))
    require(y.sum() % 4 == 0)
    eta, row = pick(rng, [0.1, 0.2, 0.5]), int(rng.integers(1, 5))
    residuals = y - y.mean()
    require(y[2] - y[1] > max(y[1] - y[0], y[3] - y[2]))
    leaf = slice(0, 2) if row <= 2 else slice(2, 4)
    step, old = residuals[leaf].mean(), residuals[row - 1]
    return Number(
        rf"Gradient boosting with the square loss starts from the mean target. The learning rate "
        rf"is {eta}, and the first tree is a stump with the cut $x \le 2.5$. After this round, "
        rf"what is the residual $y - f(x)$ of the row with $x = {row}$?"
        + table(["$x$", 1, 2, 3, 4], ["$y$", *y]),
        answer=old - eta * step,
        mistakes={
            "You left out the learning rate.": old - step,
            "You fitted the stump to the targets. Fit it to the residuals.": old
            - eta * y[leaf].mean(),
            "This is the new prediction. Now find the residual.": y.mean() + eta * step,
            "The stump gives one value to all the rows in a leaf.": old - eta * old,
        },
        solution=rf"The mean target is {show(y.mean())}, so the residuals are "
        rf"${vector(residuals)}$. The leaf of this row predicts its mean residual, "
        rf"${show(step)}$. The new prediction is "
        rf"${show(y.mean())} + {eta} \cdot {bracket(step)} = {show(y.mean() + eta * step)}$. "
        rf"Subtract it from the target {y[row - 1]}, to get ${show(old - eta * step)}$.",
    )


@drawn(topic=BOOSTING, section="boosting", difficulty=2, minutes=3)
def residual_after_many_rounds(rng: Generator) -> Number:
    y = np.sort(rng.choice(np.arange(2, 41, 2), 2, replace=False))
    eta, rounds = pick(rng, [0.1, 0.2, 0.3, 0.4]), pick(rng, [2, 3])
    gap = y[1] - y.mean()
    left = gap * (1 - eta) ** rounds
    return Number(
        f"A training set has two rows, with different inputs and the targets {y[0]} and {y[1]}. "
        f"Gradient boosting with the square loss starts from the mean target. Every tree puts "
        f"each row in its own leaf, and the learning rate is {eta}. After {rounds} trees, what "
        f"is the prediction for the row with the target {y[1]}?",
        answer=y[1] - left,
        mistakes={
            "You added the same tree each time. Compute new residuals in each round.": y.mean()
            + rounds * eta * gap,
            "You started from 0, and not from the mean target.": y[1] * (1 - (1 - eta) ** rounds),
            "This is the residual. Now find the prediction.": left,
        },
        solution=rf"The mean is {show(y.mean())}, so the first residual is {show(gap)}. Each "
        rf"tree predicts the residual exactly, and we add {eta} of it. So each round multiplies "
        rf"the residual by {show(1 - eta)}. At the end it is "
        rf"${show(gap)} \cdot {show(1 - eta)}^{rounds} = {show(left)}$. The prediction is "
        rf"${y[1]} - {show(left)} = {show(y[1] - left)}$.",
    )


too_many_trees = Question(
    Choice(
        "On noisy data, you raise the number of trees from 200 to 20,000. For which method is "
        "the validation error likely to rise clearly?",
        right="For boosting, but not for a random forest.",
        wrong={
            "For a random forest, but not for boosting.": (
                "Which method fits each new tree to the errors that remain?"
            ),
            "For boosting and also for a random forest.": (
                "One of the methods only averages more trees of the same kind."
            ),
            "Not for boosting, and not for a random forest.": (
                "When the true pattern has been learned, what is left in the residuals?"
            ),
        },
        solution="More trees only make the average of a forest more stable. In boosting, each "
        "tree lowers the training loss further, so the late trees fit noise. Choose their "
        "number by early stopping.",
    ),
    topic=BOOSTING,
    section="boosting",
    minutes=1,
)

bias_and_variance_of_neighbours = Question(
    Problem(
        r"""The training inputs are the fixed whole numbers $x_i = -100, \dots, 100$. The
        targets are $y_i = x_i^2 + \varepsilon_i$. The noise terms are independent, with mean 0
        and variance $\sigma^2$. We predict at $x = 0$ by k-nearest neighbours, with
        $k = 2m + 1$ for a whole number $m$ from 0 to 100.

        (a) Write the prediction as a sum, and derive its variance.

        (b) Show that its bias is $m(m + 1)/3$. You may use $\sum_{j=1}^m j^2 = m(m + 1)(2m + 1)/6$.

        (c) Let $\sigma^2 = 45$. Which of $k = 1, 3, 5, 7$ gives the lowest expected squared
        difference between the prediction and the true value 0?

        (d) Now let $y_i = 3x_i + \varepsilon_i$. What is the bias at $x = 0$, and what is it
        at $x = 100$? Explain the difference.""",
        solution=r"""(a) The neighbours are $-m, \dots, m$, so
        $\hat y = \frac1k \sum_{j=-m}^m (j^2 + \varepsilon_j)$. Only the noise is random. The
        $k$ independent terms have the total variance $k\sigma^2$. Dividing by $k$ divides this
        by $k^2$, which gives $\sigma^2/k$.

        (b) The true value is 0 and the noise has mean 0. So the bias is
        $\frac2k \sum_{j=1}^m j^2$. Put in the given sum and $k = 2m + 1$, to get $m(m + 1)/3$.

        (c) The error is the squared bias plus the variance. For $k = 1$ it is $0 + 45 = 45$.
        For $k = 3$ it is $4/9 + 15 = 15.44$. For $k = 5$ it is $4 + 9 = 13$. For $k = 7$ it is
        $16 + 6.43 = 22.43$. So $k = 5$ is best.

        (d) At 0, the terms $3j$ and $-3j$ cancel, so the bias is 0. At 100, the neighbours are
        $100 - 2m, \dots, 100$, with the mean $100 - m$. So the bias is $-3m$. At the edge of
        the data, all the other neighbours lie on one side, and their errors cannot cancel.""",
        rubric={
            r"(a) Writes the mean, and uses independence to get $\sigma^2/k$.": 2,
            "(b) Takes the expectation, and simplifies the sum.": 3,
            "(c) Adds the squared bias and the variance, and chooses $k = 5$.": 2,
            "(d) Finds the biases 0 and $-3m$, and explains the effect of the edge.": 3,
        },
    ),
    topic=NEIGHBOURS,
    section="bins",
    difficulty=3,
    minutes=15,
)

limits_of_averaging = Question(
    Problem(
        r"""At one query, each of $B$ trees gives a random prediction with the expectation
        $\mu$ and the variance $\sigma^2$. Any two predictions have the correlation
        $\rho \ge 0$. The ensemble predicts their mean.

        (a) Show that the ensemble has the same bias as one tree.

        (b) Derive the variance of the ensemble's prediction, and its limit for large $B$.

        (c) Bagged trees have $\sigma^2 = 40$ and $\rho = 0.5$. The trees of a random forest
        have $\sigma^2 = 70$ and $\rho = 0.2$. Find the smallest $B$ for which the forest has a
        strictly lower variance than bagging with the same $B$.

        (d) Describe how to choose the number of features that a node may try, with no
        validation set and no cross-validation. Name one kind of data for which your method is
        misleading.""",
        solution=r"""(a) The expectation of a mean is the mean of the expectations, which is
        $B\mu/B = \mu$. So both have the same expectation, and the same bias.

        (b) Let $e_b$ be the prediction of tree $b$ minus $\mu$. Multiplying out
        $(e_1 + \dots + e_B)^2$ gives $B$ squares with the expectation $\sigma^2$, and
        $B(B - 1)$ products with the expectation $\rho\sigma^2$. Divide by $B^2$, to get
        $\rho\sigma^2 + (1 - \rho)\sigma^2/B$. The limit is $\rho\sigma^2$.

        (c) Bagging has the variance $20 + 20/B$, and the forest has $14 + 56/B$. The forest is
        lower when $36/B < 6$, that is $B > 6$. The smallest number is 7.

        (d) Fit one forest for each candidate number. Predict each training row with only the
        trees whose bootstrap sample does not contain it. Choose the number with the lowest
        out-of-bag error. This error is too low when rows come in related groups, such as
        several visits of one patient. A tree has then usually seen a near copy of the row.""",
        rubric={
            r"(a) Shows that the mean has the expectation $\mu$.": 1,
            "(b) Counts the squares and the products, and gives the formula and its limit.": 4,
            "(c) Compares the two variances, and finds 7.": 2,
            "(d) Describes the out-of-bag error correctly.": 2,
            "(d) Names data with dependent rows, such as groups or a time series.": 1,
        },
    ),
    topic=FORESTS,
    section="forests",
    difficulty=3,
    minutes=15,
)
