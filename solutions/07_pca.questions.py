"""Exam questions on principal components, which students do not receive."""

import numpy as np
from numpy.random import Generator

from mlcourse_lib.questions import (
    Number,
    drawn,
    pick,
    require,
    show,
    table,
    vector,
)
from mlcourse_lib.questions.writing import added, added_products


@drawn(topic="Principal components", section="variance_formula", difficulty=2, minutes=3)
def second_score(rng: Generator) -> Number:
    first = np.array(pick(rng, [(0.8, 0.6), (0.6, 0.8), (0.28, 0.96), (0.8, -0.6), (0.6, -0.8)]))
    middle, row = rng.integers(1, 12, (2, 2))
    second, offset = np.array([-first[1], first[0]]), row - middle
    return Number(
        f"A table with two features has the mean row ${vector(middle)}$, and its first "
        f"principal component is ${vector(first)}$. Choose the sign of the second component "
        f"so that its second entry is positive. Find the score of ${vector(row)}$ on the "
        "second component.",
        answer=offset @ second,
        mistakes={
            "That is the score on the first component.": offset @ first,
            "That projects the row before it is centred.": row @ second,
            "That uses the second component with the opposite sign.": -offset @ second,
        },
        solution=f"The second component is the perpendicular unit vector ${vector(second)}$. "
        f"Centring gives ${vector(offset)}$, and the dot product of the two is "
        f"{show(offset @ second)}.",
    )


@drawn(topic="Principal components", section="scaling", difficulty=2, minutes=3)
def share_with_equal_variances(rng: Generator) -> Number:
    variance = int(rng.integers(4, 16))
    covariance = int(rng.integers(1, variance)) * pick(rng, [1, -1])
    top = variance + abs(covariance)
    return Number(
        f"A table has two features. Each has the variance {variance}, and their covariance "
        f"is ${covariance}$. One eigenvector of the covariance matrix is $(1, 1)$. Find the "
        "explained variance ratio of the first principal component, as a fraction of 1.",
        answer=top / (2 * variance),
        mistakes={
            "That ratio belongs to the component with the smaller eigenvalue.": 1
            - top / (2 * variance),
            "That is the share of one original feature.": 0.5,
            "That is the eigenvalue, before it is divided by the total variance.": top,
        },
        solution="The eigenvectors $(1, 1)$ and $(1, -1)$ have the eigenvalues "
        f"{variance + covariance} and {variance - covariance}. The larger one gives "
        f"${top}/{2 * variance} = {show(top / (2 * variance), 3)}$.",
    )


@drawn(topic="Principal components", section="variance", difficulty=2, minutes=3)
def variance_of_points_on_a_line(rng: Generator) -> Number:
    step, times = (
        rng.choice(np.arange(1, 4), 2, replace=False),
        np.sort(rng.choice(7, 4, replace=False)),
    )
    require(times.sum() % 4 == 0)
    rows = rng.integers(1, 5, 2) + np.outer(times, step)
    spreads = rows.var(axis=0)
    return Number(
        "These four rows lie exactly on one straight line. Find the variance of their scores "
        "on the first principal component. Variances divide by $n = 4$."
        + table(["First feature", *rows[:, 0]], ["Second feature", *rows[:, 1]]),
        answer=spreads.sum(),
        mistakes={
            "That is the variance of a single feature. The "
            "line is not along its axis.": spreads.max(),
            "That measures the rows from the origin, and not from their mean.": (rows**2).sum() / 4,
            "That sum of squares must still be divided by the number of rows.": 4 * spreads.sum(),
        },
        solution="The first component lies along the line, so it keeps the whole variance. That "
        "is the sum of the two features' variances, "
        f"${added(spreads)} = {show(spreads.sum())}$.",
    )


@drawn(topic="Reducing the dimension", section="digits")
def mean_error_from_eigenvalues(rng: Generator) -> Number:
    spectrum, kept = (
        np.sort(rng.choice(np.arange(1, 25), 6, replace=False))[::-1],
        pick(rng, [2, 3, 4]),
    )
    lost = spectrum[kept:]
    return Number(
        r"The matrix $X^\top X/n$ of a centred table has the eigenvalues "
        f"${vector(spectrum)}$. Every row is rebuilt from its first {kept} component "
        "scores. Find the mean, over these rows, of the squared distance between a row and "
        "its reconstruction.",
        answer=lost.sum(),
        decimals=0,
        mistakes={
            "That is the variance that the scores keep.": spectrum[:kept].sum(),
            "That counts only one of the components that were dropped.": lost[0],
            "An eigenvalue is already a mean square, so do not square it.": lost @ lost,
        },
        solution="The mean error is the variance along the dropped components: "
        f"${added(lost)} = {lost.sum()}$.",
    )


@drawn(topic="Reducing the dimension", section="digits")
def components_needed(rng: Generator) -> Number:
    spectrum = np.sort(rng.integers(1, 21, 8))[::-1]
    goal, sums = pick(rng, [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95]), spectrum.cumsum()
    needed = int((sums < goal * sums[-1]).sum()) + 1
    require(2 <= needed <= 7 and abs(sums - goal * sums[-1]).min() > 0.2)
    return Number(
        f"The eight principal components of a table have the variances ${vector(spectrum)}$. "
        f"Find the smallest number of components that keeps at least the fraction {goal} of "
        "the total variance.",
        answer=needed,
        decimals=0,
        mistakes={
            "These components keep a little less than the required fraction.": needed - 1,
            "The required fraction is already reached with fewer components.": needed + 1,
        },
        solution=f"The total is {sums[-1]}, so we must keep {show(goal * sums[-1])}. The running "
        f"sums are ${vector(sums[:needed])}$. It takes {needed} components to get there.",
    )


@drawn(topic="Reducing the dimension", section="digits")
def rebuild_from_two_scores(rng: Generator) -> Number:
    basis = np.array([(0.6, 0.8, 0), (0.48, -0.36, 0.8)])[:, rng.permutation(3)]
    middle, scores = rng.integers(6, 15, 3), rng.choice([-5, -3, -2, 2, 4, 5], 2)
    j = pick(rng, list(np.flatnonzero(basis[0])))
    shift = scores @ basis[:, j]
    return Number(
        f"A PCA model stores the mean row ${vector(middle)}$ and the components "
        f"$v_1 = {vector(basis[0])}$ and $v_2 = {vector(basis[1])}$. A row has the scores "
        f"$z_1 = {scores[0]}$ and $z_2 = {scores[1]}$. Find entry {j + 1} of its "
        "reconstruction.",
        answer=middle[j] + shift,
        mistakes={
            "That leaves out the mean row.": shift,
            "That leaves out the second component.": middle[j] + scores[0] * basis[0, j],
        },
        solution="Start from the mean, and add each component times its score: "
        f"${middle[j]} + {added_products(scores, basis[:, j])} = {show(middle[j] + shift)}$.",
    )
