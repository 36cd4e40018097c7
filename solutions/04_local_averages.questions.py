"""Exam questions on neighbours and trees, which students do not receive."""

import numpy as np
from numpy.random import Generator

from mlcourse_lib.questions import Number, drawn, pick, require, show, table, vector

on_neighbours = {"topic": "Nearest neighbours and kernels", "difficulty": 2, "minutes": 3}
on_trees = {"topic": "Decision trees", "difficulty": 2, "minutes": 3}


@drawn(section="bins", **on_neighbours)
def left_out_neighbour(rng: Generator) -> Number:
    gaps = rng.choice(np.arange(1, 7), 3, replace=False)
    inputs, targets = np.cumsum([rng.integers(1, 5), *gaps]), rng.integers(1, 10, 4)
    apart = np.abs(inputs[:, None] - inputs) + np.diag([np.inf] * 4)
    guesses = targets[apart.argmin(axis=1)]
    misses = targets - guesses
    return Number(
        "Find the leave-one-out mean squared error of k-nearest neighbours regression with "
        "$k = 1$ on these four rows." + table(["Input", *inputs], ["Target", *targets]),
        answer=np.mean(misses**2),
        mistakes={
            "A row that is left out cannot be its own neighbour.": 0,
            "This is the total of the squared errors, and not their mean.": np.sum(misses**2),
            "You averaged the absolute errors, and did not square them.": np.mean(abs(misses)),
        },
        solution=f"Each row is predicted by the target of the nearest other row. This gives "
        f"${vector(guesses)}$. The squared errors are ${vector(misses**2)}$, and their mean is "
        f"{show(np.mean(misses**2))}.",
    )


@drawn(section="near", **on_neighbours)
def nearest_after_standardising(rng: Generator) -> Number:
    spreads = np.array([pick(rng, [2, 4, 6]), pick(rng, [20, 40, 60])])
    flat = np.array([rng.integers(20, 30), 10 * rng.integers(25, 40)])
    offsets = rng.integers(-6, 7, (3, 2)) / 2
    flats = flat + offsets * spreads
    standard, raw = np.linalg.norm(offsets, axis=1), np.linalg.norm(flats - flat, axis=1)
    require(standard.min() > 0 and len(set(standard)) == 3 and standard.argmin() != raw.argmin())
    return Number(
        f"A new flat has the age {flat[0]} and the rent {flat[1]}. In a large training set, the "
        f"standard deviation is {spreads[0]} for the age and {spreads[1]} for the rent. After "
        f"both features are standardised, what is the Euclidean distance from the new flat to "
        f"the nearest of these three flats?"
        + table(["Flat", "A", "B", "C"], ["Age", *flats[:, 0]], ["Rent", *flats[:, 1]]),
        answer=standard.min(),
        mistakes={
            "This distance is in the original units.": raw.min(),
            "You chose the flat before standardising, which changes the order.": standard[
                raw.argmin()
            ],
            "This is the squared distance, so a square root is missing.": standard.min() ** 2,
        },
        solution=rf"Divide each difference by the standard deviation of its feature. This gives "
        rf"${vector(offsets[0])}$ for A, ${vector(offsets[1])}$ for B and "
        rf"${vector(offsets[2])}$ for C. Flat {'ABC'[standard.argmin()]} is nearest, at the "
        rf"distance $\sqrt{{{show(standard.min() ** 2)}}} = {show(standard.min(), 2)}$.",
    )


@drawn(section="kernel", **on_neighbours)
def kernel_class_probability(rng: Generator) -> Number:
    bandwidth = pick(rng, [2, 3, 4])
    away = np.sort(rng.choice(np.arange(1, 7), 3, replace=False))
    labels = rng.permutation([0, 1, pick(rng, [0, 1])])
    closeness = np.exp(-(away**2) / (2 * bandwidth**2))
    chance = closeness @ labels / closeness.sum()
    require(chance > 0.05)
    return Number(
        f"A kernel smoother is applied to the labels 0 and 1, to estimate the probability of "
        f"class 1. A row at the distance $r$ from the query has the kernel value "
        f"$e^{{-r^2/(2h^2)}}$, with $h = {bandwidth}$. The table lists all the training rows. "
        f"What is the estimate at the query?" + table(["Distance", *away], ["Label", *labels]),
        answer=chance,
        mistakes={
            "This is a plain vote, which ignores the distances.": labels.mean(),
            "The kernel values must be divided by their total.": closeness @ labels,
            "This is the estimate for class 0.": 1 - chance,
        },
        solution=f"The three kernel values are ${vector(closeness, 3)}$, with the total "
        f"{show(closeness.sum(), 3)}. Class 1 has {show(closeness @ labels, 3)} of this total. "
        f"The ratio is {show(chance, 2)}.",
    )


@drawn(section="cart_rule", **on_trees)
def best_stump_prediction(rng: Generator) -> Number:
    targets = rng.choice(np.arange(1, 16), 4, replace=False)
    require(targets[:3].sum() % 3 == 0 and targets[1:].sum() % 3 == 0)
    totals = np.array([n * targets[:n].var() + (4 - n) * targets[n:].var() for n in (1, 2, 3)])
    require(np.sort(totals)[1] > totals.min() + 0.1)
    cut, place = int(totals.argmin()) + 1, pick(rng, [2, 3])
    group = targets[:cut] if place <= cut else targets[cut:]
    others = targets[cut:] if place <= cut else targets[:cut]
    return Number(
        f"CART fits a regression tree of depth 1 to these rows, with the square loss. What does "
        f"this tree predict at $x = {place}$?"
        + table(["Input $x$", 1, 2, 3, 4], ["Target", *targets]),
        answer=group.mean(),
        mistakes={
            "This is the prediction of a tree with no cut.": targets.mean(),
            "This is the prediction of the other leaf.": others.mean(),
            "With only one cut, this row shares its leaf with other rows.": targets[place - 1],
        },
        solution=f"The thresholds 1.5, 2.5 and 3.5 leave the total squared errors "
        f"${vector(totals)}$. So the best threshold is {cut + 0.5}. The leaf of $x = {place}$ "
        f"holds the targets ${vector(group)}$, and predicts their mean, {show(group.mean())}.",
    )


@drawn(section="gini", **on_trees)
def impurity_decrease(rng: Generator) -> Number:
    size = pick(rng, [7, 8, 9, 10])
    classes, cut = rng.integers(0, 2, size), int(rng.integers(2, size - 1))
    whole, low, high = (
        2 * c.mean() * (1 - c.mean()) for c in (classes, classes[:cut], classes[cut:])
    )
    remaining = (cut * low + (size - cut) * high) / size
    require(whole - remaining > 0.05)
    return Number(
        rf"A node holds these rows. By how much does the cut $x \le {cut + 0.5}$ lower the "
        rf"Gini impurity, $1 - \sum_k p_k^2$? Combine the two sides as CART does."
        + table(["$x$", *range(1, size + 1)], ["Class", *("AB"[c] for c in classes)]),
        answer=whole - remaining,
        mistakes={
            "The larger side must count more than the smaller side.": whole - (low + high) / 2,
            "This impurity remains after the cut. Subtract it from the node's.": remaining,
        },
        solution=rf"The node has the impurity {show(whole, 3)}. Its left side has "
        rf"{show(low, 3)}, and its right side has {show(high, 3)}. With the weights ${cut}/{size}$ "
        rf"and ${size - cut}/{size}$, their mean is {show(remaining, 3)}. The decrease is "
        rf"{show(whole - remaining, 2)}.",
    )


@drawn(section="pruning", **on_trees)
def penalty_that_prunes(rng: Generator) -> Number:
    rows, count = pick(rng, [10, 20, 50]), pick(rng, [3, 4, 5])
    leaf_errors = rng.integers(2, 20, count)
    rise = (count - 1) * 5 * int(rng.integers(2, 13))
    merged = leaf_errors.sum() + rise
    return Number(
        rf"A regression tree has {rows} training rows. Its cost is its *mean* squared error on "
        rf"these rows, plus $\lambda$ for each leaf. One branch has {count} leaves, whose "
        rf"*sums* of squared errors are ${vector(leaf_errors)}$. One leaf in place of the "
        rf"branch would have the sum {merged}. For which $\lambda$ is the cost the same with "
        rf"the branch and with this one leaf?",
        answer=rise / rows / (count - 1),
        mistakes={
            "The new leaf also pays the penalty, so fewer leaves are saved.": rise / rows / count,
            "The cost uses the mean over all the training rows, and not a sum.": rise / (count - 1),
            "Pruning this branch saves more than one leaf.": rise / rows,
        },
        solution=rf"Pruning raises the sum of squared errors by "
        rf"${merged} - {leaf_errors.sum()} = {rise}$. So the mean rises by "
        rf"${rise}/{rows} = {show(rise / rows)}$. Pruning saves {count - 1} leaves. The costs "
        rf"are equal at "
        rf"$\lambda = {show(rise / rows)}/{count - 1} = {show(rise / rows / (count - 1))}$.",
    )
