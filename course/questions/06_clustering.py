"""Questions on lesson 06: distances, k-means, Gaussian mixtures and hierarchical clustering."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from mlcourse_lib.plots import INK
from mlcourse_lib.questions import (
    Choice,
    Number,
    Picture,
    Problem,
    Question,
    drawn,
    pick,
    require,
    show,
    table,
    vector,
)
from mlcourse_lib.questions.writing import added, added_squares

DISTANCES, KMEANS, STARTS = "Distances", "k-means", "Starting k-means and choosing K"
MIXTURES, TREES = "Gaussian mixtures", "Hierarchical clustering"


@drawn(topic=DISTANCES, section="metric")
def distance_between_rows(rng: Generator) -> Number:
    a, b = rng.integers(-3, 9, (2, 3))
    kind, gaps = pick(rng, ["Euclidean", "Manhattan"]), np.abs(a - b)
    require((a > b).any() and (a < b).any())
    straight, total = np.sqrt(gaps @ gaps), gaps.sum()
    if kind == "Euclidean":
        answer, work = straight, rf"\sqrt{{{added_squares(gaps)}}}"
        mistakes = {
            "This adds the absolute differences, which gives the Manhattan distance.": total,
            "This is the squared distance. One step is missing.": gaps @ gaps,
        }
    else:
        answer, work = total, added(gaps)
        mistakes = {
            "This is the length of the straight line, which is the Euclidean distance.": straight,
            "Here differences with opposite signs cancel. Each must count as positive.": abs(
                (a - b).sum()
            ),
        }
    return Number(
        f"What is the {kind} distance between the rows ${vector(a)}$ and ${vector(b)}$?",
        answer=answer,
        mistakes=mistakes,
        solution=f"The absolute differences of the features are ${vector(gaps)}$. So the {kind} "
        f"distance is ${work} = {show(answer, 3)}$.",
    )


units_decide_clusters = Question(
    Choice(
        "You run k-means on customers' age (18 to 80 years) and income (10,000 to 200,000 "
        "euros), without scaling. What will the clusters look like?",
        right="Ranges of income, each with all ages",
        wrong={
            "Ranges of age, each with all incomes": "Compare a typical difference in age with a "
            "typical difference in income. Which adds "
            "more to a distance?",
            "Groups that depend equally on both": "k-means does not scale the features. It adds "
            "the squared differences as they are.",
            "Groups that depend on neither feature": "The start is random, but each row then "
            "goes to its nearest centre.",
        },
        solution="Incomes differ by thousands, and ages by tens. So the distance is almost "
        "exactly the difference in income. Standardise both features to give them a "
        "similar effect.",
    ),
    topic=DISTANCES,
    section="metric",
)


@drawn(topic=KMEANS, section="kmeans", difficulty=2, minutes=3)
def inertia_of_centres(rng: Generator) -> Number:
    X, centres = rng.integers(0, 8, (4, 2)), rng.integers(0, 8, (2, 2))
    squared = ((X[:, None] - centres) ** 2).sum(axis=2)
    nearest = squared.min(axis=1)
    require(len(set(squared.argmin(axis=1))) == 2 and nearest.max() <= 20)
    return Number(
        f"k-means has the centres ${vector(centres[0])}$ and ${vector(centres[1])}$. Each "
        "row below belongs to its nearest centre. What is the inertia, the sum of the "
        "squared Euclidean distances from the rows to their centres? Do not move the "
        "centres."
        + table(
            ["Row", "Feature 1", "Feature 2"],
            *([name, *row] for name, row in zip("ABCD", X, strict=True)),
        ),
        answer=nearest.sum(),
        decimals=0,
        mistakes={
            "This is the mean over the rows. The inertia is a sum.": nearest.mean(),
            "This measures each row from both centres. Use only its nearest centre.": squared.sum(),
            "This adds the distances without squaring them.": np.sqrt(nearest).sum(),
        },
        solution=f"The squared distances to the first centre are ${vector(squared[:, 0])}$, and "
        f"to the second centre ${vector(squared[:, 1])}$. Take the smaller value for "
        f"each row: ${added(nearest)} = {nearest.sum()}$.",
    )


@drawn(topic=KMEANS, section="kmeans", difficulty=2, minutes=3)
def one_round(rng: Generator) -> Number:
    x, centres = (
        np.sort(rng.choice(21, 6, replace=False)),
        np.sort(rng.choice(21, 2, replace=False)),
    )
    k, border = pick(rng, [0, 1]), centres.mean()
    own = x[x > border] if k else x[x < border]
    require(border not in x and 2 <= len(own) <= 4)
    return Number(
        f"Six rows with one feature have the values ${vector(x)}$. k-means starts with the "
        f"centres $c_1 = {centres[0]}$ and $c_2 = {centres[1]}$. Where is $c_{k + 1}$ after "
        "one assignment step and one update step?",
        answer=own.mean(),
        mistakes={
            "This counts the old centre as one more row. Use only the rows.": np.append(
                own, centres[k]
            ).mean(),
            "This divides by the number of all rows. Divide by the size of the cluster.": own.sum()
            / 6,
            "This is the mean of all six rows. Use only the rows of this cluster.": x.mean(),
        },
        solution=f"The point halfway between the centres is {show(border)}. So the rows "
        f"${vector(own)}$ are nearest to $c_{k + 1}$. The centre moves to their mean, "
        f"${own.sum()}/{len(own)} = {show(own.mean(), 3)}$.",
    )


what_kmeans_guarantees = Question(
    Choice(
        "Which statement about k-means (Lloyd's algorithm) is true for every data set and "
        "every start?",
        right="No step raises the inertia",
        wrong={
            "It ends at the smallest possible inertia": "It ends when its two steps change "
            "nothing. A better solution may still "
            "exist.",
            "The final clusters have equal sizes": "Each row goes to its nearest centre, however "
            "many rows that centre already has.",
            "No row changes its label twice": "The centres keep moving, so a row can change its "
            "label several times.",
        },
        solution="The assignment step picks the best labels for the present centres. The update "
        "step picks the best centres for the present labels. So neither step can raise "
        "the inertia, but they can stop at a local minimum.",
    ),
    topic=KMEANS,
    section="kmeans",
)

clusters_without_groups = Question(
    Choice(
        "You spread 1,000 points uniformly at random over a square, and run k-means with "
        "$K = 4$. What happens?",
        right="It stops, with four clusters of roughly equal size",
        wrong={
            "It never stops, because there are no groups to find": "The inertia falls in every "
            "round, and there are only "
            "finitely many ways to label "
            "the rows. This holds for any "
            "data.",
            "It stops, with all four centres in the middle": "Each centre moves to the mean of "
            "its own rows, and not to the mean "
            "of all rows.",
            "It stops, with one full cluster and three empty ones": "Each centre is the nearest "
            "centre for some part of the "
            "square, and every part "
            "holds points.",
        },
        solution="k-means divides the square into four parts, because that lowers the inertia. "
        "So a result from k-means is no evidence that the data has separate groups.",
    ),
    topic=KMEANS,
    section="kmeans",
)


@drawn(topic=STARTS, section="starts", difficulty=2, minutes=3)
def chance_of_third_centre(rng: Generator) -> Number:
    x = np.sort(rng.choice(15, 5, replace=False))
    first, second, asked = rng.permutation(x)[:3]
    D = np.minimum(abs(x - first), abs(x - second))
    own, total = min(abs(asked - first), abs(asked - second)), D @ D
    require(own**2 / total > 0.05)
    return Number(
        f"Five rows with one feature have the values ${vector(x)}$. k-means++ has chosen the "
        f"rows {first} and {second} as centres. It now draws one row as the third centre. "
        f"What is the probability that it draws the row {asked}?",
        answer=own**2 / total,
        mistakes={
            "This uses the distances. k-means++ uses their squares.": own / D.sum(),
            "This measures from the last centre only. Use each row's nearest centre.": (
                asked - second
            )
            ** 2
            / ((x - second) ** 2).sum(),
            "This gives the three other rows the same chance. Far rows are more likely.": 1 / 3,
        },
        solution=f"The distances to the nearest centre are ${vector(D)}$. Their squares add up "
        f"to {total}. The probability of a row is its share of this sum: "
        f"${own**2}/{total} = {show(own**2 / total, 3)}$.",
    )


@drawn(topic=STARTS, section="starts", difficulty=2, minutes=3)
def runs_for_a_good_start(rng: Generator) -> Number:
    chance, runs = rng.integers(2, 13) / 20, rng.integers(3, 7)
    fail = 1 - chance
    return Number(
        "On some data, one run of k-means from a random start reaches the global minimum "
        f"with probability {show(chance)}. You make {runs} independent runs, and keep the "
        "run with the smallest inertia. What is the probability that the run that you keep "
        "is at the global minimum?",
        answer=1 - fail**runs,
        mistakes={
            "This is the probability that every run succeeds. One success is enough.": chance**runs,
            "This is the probability that every run fails.": fail**runs,
            "This adds the probabilities, but several runs can succeed together.": runs * chance,
        },
        solution="If any run reaches the global minimum, it has the smallest inertia, and you "
        "keep it. So you fail only if all runs fail. The answer is "
        f"$1 - {show(fail)}^{runs} = {show(1 - fail**runs, 3)}$.",
    )


@drawn(topic=STARTS, section="choose")
def elbow_from_picture(rng: Generator) -> Number:
    elbow, K = rng.integers(2, 8), np.arange(1, 10)
    drops = np.where(K[1:] <= elbow, rng.integers(90, 120, 8), rng.integers(4, 10, 8))
    inertia = 30 + drops.sum() - np.append(0, np.sort(drops)[::-1].cumsum())

    def draw(ax: Axes) -> None:
        ax.plot(K, inertia, "o-", color=INK)
        ax.set(xlabel="number of clusters K", ylabel="inertia", xticks=K, ylim=(0, None))

    return Number(
        "The picture shows the best inertia that k-means found for each $K$. Which $K$ does "
        "the elbow method choose?",
        picture=Picture(f"For K = 1 to 9, the inertia is {vector(inertia)}.", draw),
        answer=elbow,
        decimals=0,
        mistakes={
            "This $K$ has the smallest inertia, but more centres always lower the inertia.": 9,
            "The last of these centres saves very little, so it is not needed.": elbow + 1,
            "One more centre would still lower the inertia by a lot.": elbow - 1,
        },
        solution=f"Going to $K = {elbow}$ lowers the inertia by about "
        f"{inertia[elbow - 2] - inertia[elbow - 1]}. The next centre saves only about "
        f"{inertia[elbow - 1] - inertia[elbow]}. So the curve becomes nearly flat at "
        f"$K = {elbow}$.",
    )


validation_cannot_choose_k = Question(
    Choice(
        "You fit k-means to 5,000 rows, for $K = 1$ to 20. You choose the $K$ with the "
        "smallest inertia on 5,000 validation rows. Which $K$ do you probably get?",
        right="20, or nearly 20",
        wrong={
            "The true number of groups": "Think of a real group that gets a second centre. Are "
            "its new rows then nearer to a centre, or farther?",
            "1, the simplest model": "With one centre, most rows are far from it. The inertia "
            "has no penalty for complexity.",
            "About 10": "This expects the U shape of a validation error. Ask whether an extra "
            "centre can harm a new row.",
        },
        solution="With more centres, new rows also tend to be nearer to some centre. So the "
        "validation inertia keeps falling, and it cannot choose $K$.",
    ),
    topic=STARTS,
    section="choose",
)


@drawn(topic=KMEANS, section="photo")
def bits_of_a_picture(rng: Generator) -> Number:
    bits, pixels = int(rng.integers(3, 7)), 100 * int(rng.integers(4, 21))
    K = 2**bits
    return Number(
        f"A picture has {pixels} pixels. k-means reduces it to {K} colours. You store each "
        "of these colours once, in 24 bits. For each pixel, you store its cluster label, in "
        "the smallest fixed number of bits that is enough. How many bits do you store in "
        "total?",
        answer=pixels * bits + 24 * K,
        decimals=0,
        mistakes={
            "This counts only the labels. The colours must be stored too.": pixels * bits,
            "This uses $K$ bits for a label. With $b$ bits you can write $2^b$ labels.": (
                pixels + 24
            )
            * K,
        },
        solution=f"A label needs {bits} bits, because $2^{bits} = {K}$. The total is "
        rf"${pixels} \cdot {bits} + {K} \cdot 24 = {pixels * bits + 24 * K}$.",
    )


@drawn(topic=MIXTURES, section="mixture", difficulty=2, minutes=3)
def responsibility(rng: Generator) -> Number:
    share, means = (
        pick(rng, [0.2, 0.3, 0.4, 0.6, 0.7, 0.8]),
        np.sort(rng.choice(6, 2, replace=False)),
    )
    x, k = rng.integers(0, 11) / 2, pick(rng, [0, 1])
    weights, exponents = np.array([share, 1 - share]), (x - means) ** 2 / 2
    heights = np.exp(-exponents)
    terms = weights * heights
    require(exponents.max() <= 2 and terms.sum() > 0.25 and terms[k] / terms.sum() > 0.06)
    return Number(
        f"A mixture has two Gaussian components with variance 1. Their means are {means[0]} "
        f"and {means[1]}, and their mixing weights are {show(share)} and {show(1 - share)}. "
        rf"Each density is $e^{{-(x - \mu)^2/2}}/\sqrt{{2\pi}}$. What is the responsibility "
        f"of the component with mean {means[k]} for the row $x = {show(x)}$?",
        answer=terms[k] / terms.sum(),
        mistakes={
            "This leaves out the mixing weights.": heights[k] / heights.sum(),
            "This is only the numerator. Divide it by the density of the mixture.": terms[k]
            / np.sqrt(2 * np.pi),
            "This is the mixing weight, the probability before we see $x$.": weights[k],
        },
        solution=rf"The factor $\sqrt{{2\pi}}$ cancels. The two terms are "
        rf"${show(share)}\, e^{{{show(-exponents[0])}}} = {show(terms[0], 3)}$ and "
        rf"${show(1 - share)}\, e^{{{show(-exponents[1])}}} = {show(terms[1], 3)}$. The "
        "responsibility is the component's share of their sum: "
        f"${show(terms[k], 3)}/{show(terms.sum(), 3)} = {show(terms[k] / terms.sum(), 2)}$.",
    )


@drawn(topic=MIXTURES, section="fitting_mixture", difficulty=2, minutes=3)
def new_mean(rng: Generator) -> Number:
    x, k = np.sort(rng.choice(11, 4, replace=False)), pick(rng, [1, 2])
    first = np.sort(rng.integers(1, 10, 4))[::-1] / 10
    r = first if k == 1 else 1 - first
    return Number(
        "EM fits a mixture of two Gaussians to four rows. The E step gave these "
        f"responsibilities for component 1. What is the mean of component {k} after the M "
        "step?" + table(["$x_i$", *x], ["$r_{i1}$", *first]),
        answer=r @ x / r.sum(),
        mistakes={
            "This divides by the number of rows. Divide by the sum of the responsibilities.": r
            @ x
            / 4,
            "This is the plain mean. Weight each row by its responsibility.": x.mean(),
            "This is the mean of the other component.": (1 - r) @ x / (1 - r).sum(),
        },
        solution=f"A row's two responsibilities add up to 1. Component {k} has the "
        f"responsibilities ${vector(r)}$, with the sum {show(r.sum())}. The weighted "
        f"sum of the rows is ${added(r * x)} = {show(r @ x)}$. So the mean is "
        f"${show(r @ x)}/{show(r.sum())} = {show(r @ x / r.sum(), 3)}$.",
    )


what_em_guarantees = Question(
    Choice(
        "You wrote EM for a Gaussian mixture, with the exact E step and M step. Which "
        "observation proves that your code has a bug?",
        right="The training log-likelihood falls in one round",
        wrong={
            "Two starts end with different log-likelihoods": "EM can stop at a solution that is "
            "not the best, so the start matters.",
            "The training log-likelihood is above zero": "A density can be larger than 1, so its "
            "logarithm can be positive.",
            "The validation log-likelihood falls in one round": "EM promises nothing about other "
            "rows. The mixture can overfit.",
        },
        solution="No round of EM can lower the log-likelihood of the rows that it is fitted to. "
        "The other three things can happen with correct code.",
    ),
    topic=MIXTURES,
    section="fitting_mixture",
)

stretched_clusters = Question(
    Choice(
        "Two long, thin, tilted ellipses of points lie side by side. k-means cuts across "
        "both. Why can a Gaussian mixture separate them?",
        right="It learns a covariance matrix for each cluster",
        wrong={
            "It always finds the best of all solutions": "EM can stop at a poor solution, just "
            "as k-means can.",
            "It learns the number of clusters from the rows": "You choose the number of "
            "components, as in k-means. Here "
            "that number is not the problem.",
            "It moves each mean to the nearest row of the data": "The M step computes a weighted "
            "mean, which need not be a row.",
        },
        solution="k-means uses only the distance to a centre, so it expects round clusters. A "
        "covariance matrix lets each component be long in one direction and thin in "
        "another.",
    ),
    topic=MIXTURES,
    section="many_features",
)


@drawn(topic=MIXTURES, section="bic", difficulty=2, minutes=3)
def change_in_bic(rng: Generator) -> Number:
    n, K = pick(rng, [50, 100, 200, 400, 1000]), int(rng.integers(1, 5))
    old, gain = -2 * n - int(rng.integers(0, 60)), int(rng.integers(3, 25))
    penalty = 3 * np.log(n)
    change = penalty - 2 * gain
    require(abs(change) > 1)
    return Number(
        r"The BIC is $-2L + m \ln n$, where $L$ is the log-likelihood and $m$ is the number "
        f"of parameters. You fit two Gaussian mixtures to $n = {n}$ rows. What is the BIC "
        "of B minus the BIC of A?"
        + table(["Mixture", "$m$", "$L$"], ["A", 3 * K - 1, old], ["B", 3 * K + 2, old + gain]),
        answer=change,
        decimals=1,
        mistakes={
            "This leaves out the factor 2 of the log-likelihood.": penalty - gain,
            "A higher log-likelihood lowers the BIC. Check the sign of that term.": penalty
            + 2 * gain,
            "This uses the logarithm to base 10. Use the natural logarithm.": 3 * np.log10(n)
            - 2 * gain,
        },
        solution=f"B's log-likelihood is higher by {gain}, and B has 3 more parameters. The "
        rf"difference is $-2 \cdot {gain} + 3 \ln {n} = {show(change, 1)}$. The lower "
        f"BIC is better, so we choose {'B' if change < 0 else 'A'}.",
    )


@drawn(topic=TREES, section="trees", difficulty=2, minutes=3)
def height_of_third_merge(rng: Generator) -> Number:
    x, linkage = np.sort(rng.choice(30, 5, replace=False)), pick(rng, ["single", "complete"])
    merges = {name: _merges(x, name) for name in ("single", "complete")}
    heights = [height for _, _, height in merges[linkage]]
    other = "single" if linkage == "complete" else "complete"
    return Number(
        f"Agglomerative clustering with {linkage} linkage is applied to five rows with one "
        f"feature: ${vector(x)}$. At what distance does the third merge happen?",
        answer=heights[2],
        decimals=0,
        mistakes={
            f"This is the result of {other} linkage.": merges[other][2][2],
            "This is the distance of the fourth merge, which is the last.": heights[3],
            "This is the distance of the second merge.": heights[1],
        },
        solution="The distance between two clusters is that of their two "
        f"{'closest' if linkage == 'single' else 'farthest'} rows. The first three "
        "merges are: "
        + "; ".join(f"{vector(a)} with {vector(b)} at {h}" for a, b, h in merges[linkage][:3])
        + ".",
    )


def _merges(x: np.ndarray, linkage: str) -> list[tuple[list[int], list[int], int]]:
    """The merges of sorted values, with their heights. Only neighbouring clusters can merge."""
    clusters, merges = [[value] for value in x], []
    while len(clusters) > 1:
        pairs = list(zip(clusters, clusters[1:], strict=False))
        gaps = [b[0] - a[-1] if linkage == "single" else b[-1] - a[0] for a, b in pairs]
        require(gaps.count(min(gaps)) == 1, "two merges are tied")
        i = gaps.index(min(gaps))
        merges.append((*pairs[i], gaps[i]))
        clusters[i : i + 2] = [clusters[i] + clusters[i + 1]]
    return merges


@drawn(topic=TREES, section="trees", difficulty=2, minutes=3)
def rise_in_inertia(rng: Generator) -> Number:
    x, size = np.sort(rng.choice(23, 5, replace=False)), pick(rng, [2, 3])
    A, B = x[:size], x[size:]
    require(A.sum() % len(A) == 0 and B.sum() % len(B) == 0)
    gap, before = B.mean() - A.mean(), len(A) * A.var() + len(B) * B.var()
    return Number(
        f"Two clusters of rows with one feature are ${vector(A)}$ and ${vector(B)}$. The "
        "inertia is the sum of the squared distances from the rows to the means of their "
        "clusters. Ward linkage asks how much a merge raises it. By how much does merging "
        "these clusters raise the inertia?",
        answer=1.2 * gap**2,
        decimals=1,
        mistakes={
            "This is the inertia after the merge. Subtract the inertia before it.": 5 * x.var(),
            "This is the squared distance between the means. The sizes matter too.": gap**2,
        },
        solution=f"The means are {show(A.mean())} and {show(B.mean())}, and the inertia is "
        f"{show(before)}. After the merge, the mean is {show(x.mean())} and the "
        f"inertia is {show(5 * x.var())}. Ward's formula gives the difference "
        "directly: "
        rf"$\frac{{2 \cdot 3}}{{2 + 3}} \cdot {show(gap)}^2 = {show(1.2 * gap**2)}$.",
    )


@drawn(topic=TREES, section="trees")
def cut_a_dendrogram(rng: Generator) -> Number:
    heights = np.sort(rng.choice(np.arange(1, 11), 7, replace=False))
    places = [int(rng.integers(count)) for count in range(7, 0, -1)]
    cut = heights[rng.integers(6)] + 0.5
    below = int((heights < cut).sum())

    def draw(ax: Axes) -> None:
        tops = [(float(leaf), 0) for leaf in range(8)]
        for i, height in zip(places, heights, strict=True):
            (left, low), (right, high) = tops[i : i + 2]
            ax.plot([left, left, right, right], [low, height, height, high], color=INK)
            tops[i : i + 2] = [((left + right) / 2, height)]
        ax.set_xticks(range(8), list("ABCDEFGH"))
        ax.set(ylabel="distance", yticks=range(11), ylim=(0, 10.5))
        ax.grid(axis="y", alpha=0.4)

    return Number(
        "The dendrogram shows how eight rows were merged. You cut it at the height "
        f"{show(cut)}. How many clusters do you get?",
        picture=Picture(
            f"A dendrogram of eight rows, with merges at the heights {vector(heights)}.", draw
        ),
        answer=8 - below,
        decimals=0,
        mistakes={
            "This counts the merges above the cut. Count the vertical lines that the cut "
            "crosses.": 7 - below,
            "This is the number of rows. The merges below the cut stay.": 8,
        },
        solution="Each merge below the cut reduces the number of clusters by one. That leaves "
        f"$8 - {below} = {8 - below}$ clusters, one for each vertical line that the cut "
        "crosses.",
    )


linkage_for_rings = Question(
    Choice(
        "Points lie densely on two rings, one inside the other, with a wide empty gap "
        "between them. Which method, asked for two clusters, returns the two rings?",
        right="Single linkage",
        wrong={
            "Complete linkage": "Opposite points of the outer ring are very far apart, and this "
            "linkage uses the farthest pair.",
            "Ward linkage": "This linkage keeps the inertia small, so it prefers round, compact "
            "clusters.",
            "k-means": "The border between two centres is a straight line, and no line separates "
            "the rings.",
        },
        solution="Single linkage needs only one close pair to merge two clusters. So it follows "
        "each ring from neighbour to neighbour, before it crosses the gap.",
    ),
    topic=TREES,
    section="trees",
)

why_kmeans_stops = Question(
    Problem(
        r"""k-means minimises the inertia $J = \sum_{i=1}^n \lVert x_i - c_{z_i} \rVert^2$ over
        the labels $z_i$ and the centres $c_1, \dots, c_K$. Assume that no cluster becomes empty,
        and that a row changes its label only if another centre is strictly nearer.

        (a) Let $m$ be the mean of the rows $x_1, \dots, x_s$. Show that, for any point $c$, the
        sum $\sum_i \lVert x_i - c \rVert^2$ equals
        $\sum_i \lVert x_i - m \rVert^2 + s \lVert m - c \rVert^2$.

        (b) Prove that the algorithm stops after a finite number of rounds.

        (c) Take the rows $(0, 0)$, $(0, 2)$, $(8, 0)$ and $(8, 2)$, and $K = 2$. Give two centres
        at which the algorithm stops, although $J$ is not the smallest possible. Give this $J$ and
        the smallest $J$.""",
        solution=r"""(a) Write $x_i - c = (x_i - m) + (m - c)$, and expand the square. The mixed
        terms add up to $2 (m - c)^\top \sum_i (x_i - m)$. This is 0, because
        $\sum_i x_i = s\, m$. The other terms are the two in the claim.

        (b) By (a), the mean is the best centre for a cluster, so the update step cannot raise
        $J$. An assignment step that changes a label strictly lowers $J$. After an update step,
        $J$ depends only on the labels. So the same labels can never return. There are at most
        $K^n$ ways to label the rows, so the rounds must end.

        (c) Take the centres $(4, 0)$ and $(4, 2)$. Each row is at distance 4 from its own centre
        and $\sqrt{20}$ from the other, and each centre is the mean of its rows. So nothing
        changes, and $J = 64$. The centres $(0, 1)$ and $(8, 1)$ give the smallest value,
        $J = 4$.""",
        rubric={
            "(a) Expands around the mean, and shows that the mixed terms vanish.": 3,
            "(b) Shows that neither step raises $J$, and that a changed label lowers it.": 2,
            "(b) Uses the finite number of ways to label the rows.": 2,
            "(c) Gives centres where both steps change nothing, and both values of $J$.": 3,
        },
    ),
    topic=KMEANS,
    section="kmeans",
    difficulty=2,
    minutes=15,
)

mixture_and_kmeans = Question(
    Problem(
        r"""A mixture has two Gaussian components in one dimension. The means are $\mu_1 < \mu_2$,
        the mixing weights $\pi_1$ and $\pi_2$ are positive, and both variances are $\sigma^2$.
        Each density is proportional to $e^{-(x - \mu_k)^2/(2\sigma^2)}$.

        (a) Show that the responsibility of component 2 for a row $x$ is $1/(1 + e^{-t})$, with
        $t = wx + b$. Find $w$ and $b$.

        (b) At which $x$ are the two responsibilities equal? Which way does this point move when
        $\pi_1$ grows?

        (c) Let $\sigma^2$ approach 0. What happens to the responsibilities, and to the new means
        in the M step? Which algorithm do you get?""",
        solution=r"""(a) Let $a_k = \pi_k e^{-(x - \mu_k)^2/(2\sigma^2)}$. The responsibility is
        $a_2/(a_1 + a_2) = 1/(1 + e^{-t})$, with $t = \ln(a_2/a_1)$. In $t$, the terms with $x^2$
        cancel. What remains is $w = (\mu_2 - \mu_1)/\sigma^2$ and
        $$b = \ln\frac{\pi_2}{\pi_1} - \frac{\mu_2^2 - \mu_1^2}{2\sigma^2}.$$

        (b) They are equal where $t = 0$:
        $$x = \frac{\mu_1 + \mu_2}{2} + \frac{\sigma^2}{\mu_2 - \mu_1} \ln\frac{\pi_1}{\pi_2}.$$
        When $\pi_1$ grows, the point moves to the right, so component 1 gets more rows.

        (c) The point in (b) moves to the middle between the means, and $w$ grows without limit.
        So the nearer mean gets the responsibility 1, except for a row exactly in the middle. Each
        weighted mean in the M step becomes the plain mean of the nearest rows. These are the two
        steps of k-means.""",
        rubric={
            "(a) Writes the responsibility by Bayes' rule.": 2,
            "(a) Finds $w$ and $b$.": 3,
            "(b) Finds the point, and the direction in which it moves.": 2,
            "(c) Finds both limits, and names k-means.": 3,
        },
    ),
    topic=MIXTURES,
    section="many_features",
    difficulty=2,
    minutes=15,
)
