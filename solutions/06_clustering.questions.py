"""Exam questions on clustering, which students do not receive."""

import numpy as np
from numpy.random import Generator

from mlcourse_lib.questions import (
    Number,
    Problem,
    Question,
    drawn,
    pick,
    require,
    show,
    table,
    vector,
)
from mlcourse_lib.questions.writing import added


@drawn(topic="k-means", section="kmeans", difficulty=2, minutes=3)
def saving_of_update(rng: Generator) -> Number:
    rows, centre = rng.integers(0, 9, (3, 2)), rng.integers(0, 9, 2)
    require(not (rows.sum(axis=0) % 3).any())
    mean = rows.mean(axis=0)
    before, after = ((rows - centre) ** 2).sum(), ((rows - mean) ** 2).sum()
    require(0 < before - after <= 60)
    return Number(
        f"After an assignment step of k-means, the centre ${vector(centre)}$ has the rows "
        f"${vector(rows[0])}$, ${vector(rows[1])}$ and ${vector(rows[2])}$. The update step "
        "now moves this centre. By how much does the sum of the squared distances from "
        "these rows to their centre fall?",
        answer=before - after,
        decimals=0,
        mistakes={
            "That is the sum after the move, and not the amount by which it falls.": after,
            "That is the squared length of the move, which is the saving for each row on "
            "average.": (before - after) / 3,
        },
        solution=f"The new centre is the mean, ${vector(mean)}$. The squared distances add up to "
        f"{before} before the move, and to {show(after)} after it. So the sum falls by "
        f"{show(before - after)}.",
    )


@drawn(topic="k-means", section="kmeans", difficulty=2, minutes=3)
def centre_after_transfer(rng: Generator) -> Number:
    size, centre = int(rng.integers(4, 10)), int(rng.integers(5, 15))
    leaves, joins = (
        centre - int(rng.integers(2, 6)),
        centre + np.sort(rng.choice(np.arange(2, 9), 2, replace=False)),
    )
    total = size * centre - leaves + joins.sum()
    return Number(
        f"In k-means with one feature, a cluster has {size} rows, and its centre is their "
        f"mean, {centre}. In the next assignment step, the row {leaves} leaves this cluster, "
        f"and the rows {joins[0]} and {joins[1]} join it. Where does the update step put the "
        "centre?",
        answer=total / (size + 1),
        mistakes={
            "That divides by the old size of the cluster.": total / size,
            "That keeps the row that has left the cluster.": (total + leaves) / (size + 2),
            "That counts all the old rows together as a single row.": (centre + joins.sum()) / 3,
        },
        solution=rf"The old rows add up to ${size} \cdot {centre} = {size * centre}$. The new "
        f"sum is ${added([size * centre, -leaves, *joins])} = {total}$, from "
        f"{size + 1} rows. Their mean is {show(total / (size + 1), 3)}.",
    )


@drawn(topic="k-means", section="kmeans", difficulty=2, minutes=3)
def inertia_at_the_end(rng: Generator) -> Number:
    low, high = (
        np.sort(rng.choice(12, 3, replace=False)),
        21 + np.sort(rng.choice(9, 2, replace=False)),
    )
    require(low.sum() % 3 == 0 and high.sum() % 2 == 0)
    values, start = np.append(low, high), np.array([low[0], high[1]])
    errors = np.append(low - low.mean(), high - high.mean())
    return Number(
        f"Run k-means on the values ${vector(values)}$, from the centres {start[0]} and "
        f"{start[1]}, until it stops. What is then the sum of the squared distances from the "
        "values to their centres?",
        answer=errors @ errors,
        decimals=0,
        mistakes={
            "That is the sum for the starting centres, before any update.": (
                (values - start.repeat([3, 2])) ** 2
            ).sum(),
            "That adds the distances, where the question asks for their squares.": abs(
                errors
            ).sum(),
        },
        solution=f"The clusters are ${vector(low)}$ and ${vector(high)}$, with the means "
        f"{show(low.mean())} and {show(high.mean())}. No label changes after that. The "
        f"squared distances give ${added(errors**2)} = {show(errors @ errors)}$.",
    )


@drawn(topic="Gaussian mixtures", section="fitting_mixture", difficulty=2, minutes=3)
def new_variance(rng: Generator) -> Number:
    values, tenths = np.sort(rng.choice(10, 3, replace=False)), rng.integers(1, 10, 3)
    require(tenths @ values % tenths.sum() == 0)
    r, mean = tenths / 10, tenths @ values // tenths.sum()
    squares = (values - mean) ** 2
    return Number(
        f"One component of a Gaussian mixture has the responsibilities ${vector(r)}$ for the "
        f"three rows ${vector(values)}$. Carry out the M step of EM. Which variance does the "
        "component get?",
        answer=r @ squares / r.sum(),
        mistakes={
            "That divides by 3, and not by the total responsibility.": r @ squares / 3,
            "That gives the three squared differences equal weights.": squares.mean(),
            "That is the standard deviation.": np.sqrt(r @ squares / r.sum()),
        },
        solution=f"The weighted mean is ${show(r @ values)}/{show(r.sum())} = {mean}$. The "
        f"squared differences from it are ${vector(squares)}$. Their weighted mean is "
        f"${show(r @ squares)}/{show(r.sum())} = {show(r @ squares / r.sum(), 3)}$.",
    )


@drawn(topic="Gaussian mixtures", section="mixture", difficulty=2, minutes=3)
def share_among_three(rng: Generator) -> Number:
    weights = rng.permutation(pick(rng, [[0.2, 0.3, 0.5], [0.1, 0.3, 0.6], [0.1, 0.2, 0.7]]))
    densities, k = rng.choice(np.arange(1, 10), 3, replace=False) / 10, int(rng.integers(3))
    products = weights * densities
    require(products[k] / products.sum() > 0.06)
    return Number(
        "The table describes a mixture of three Gaussians, and gives each component's own "
        "density at a row $x$. Which responsibility for $x$ does the E step give to "
        f"component {k + 1}?"
        + table(
            ["Component", 1, 2, 3], ["Mixing weight", *weights], ["Density at $x$", *densities]
        ),
        answer=products[k] / products.sum(),
        mistakes={
            "That compares the densities alone, without the mixing weights.": densities[k]
            / densities.sum(),
            "That product must still be divided, so that the three results add up to 1.": products[
                k
            ],
        },
        solution=f"Multiplying each weight by its density gives ${vector(products)}$. Component "
        f"{k + 1} has the share "
        f"${show(products[k])}/{show(products.sum())} = {show(products[k] / products.sum(), 3)}$.",
    )


@drawn(topic="Gaussian mixtures", section="bic", difficulty=2, minutes=3)
def free_parameters(rng: Generator) -> Number:
    K, d = int(rng.integers(2, 8)), int(rng.integers(2, 8))
    entries = d * (d + 1) // 2
    count = K * (d + entries) + K - 1
    return Number(
        f"A Gaussian mixture has {K} components, for rows with {d} features. Each component "
        "has its own mixing weight, mean and full covariance matrix. How many free "
        "parameters does the mixture have? Do not count a number that the others determine.",
        answer=count,
        decimals=0,
        mistakes={
            "The mixing weights add up to 1, so the last one is not free.": count + 1,
            "A covariance matrix is symmetric, so some of its entries are equal.": K * (d + d * d)
            + K
            - 1,
            "That counts the variances, but no covariances.": 2 * K * d + K - 1,
        },
        solution=f"A mean has {d} numbers, and a symmetric matrix has "
        rf"${d} \cdot {d + 1}/2 = {entries}$. All mixing weights but one are free. That "
        rf"makes ${K} \cdot {d + entries} + {K - 1} = {count}$.",
    )


clustering_with_medians = Question(
    Problem(
        r"""We change k-means for rows with one feature, so that it minimises
        $A = \sum_i \lvert x_i - c_{z_i} \rvert$. Here $z_i$ is the label of row $i$, and $c_k$ is
        the centre of cluster $k$.

        (a) For fixed centres, which labels minimise $A$? Give a reason.

        (b) A cluster has an odd number of rows, all different. Show that their median is the best
        centre.

        (c) A cluster holds 1, 2, 3, 4 and 40. Find its centre under $A$, and under ordinary
        k-means. When would you prefer $A$?

        (d) We repeat the steps (a) and (b) until $A$ stops falling. Must the result be the global
        minimum of $A$? Test this with the rows 0, 1, 2, 10, 20, and the three starting centres 0,
        1 and 15. For an even number of rows, use the mean of the middle two.""",
        solution=r"""(a) Each label appears in one term only, so each row takes its nearest centre.

        (b) Between two rows, the slope of $\sum_i \lvert x_i - c \rvert$ is the number of rows
        below $c$ minus the number above $c$. This slope is negative to the left of the median,
        and positive to the right of it. So the minimum is at the median.

        (c) The median is 3, and the mean is 10. The median is not pulled towards the row 40, so
        $A$ is the better choice for data with outliers.

        (d) No. The clusters are (0), (1, 2) and (10, 20), with the centres 0, 1.5 and 15. Then
        nothing changes, and $A = 11$. The centres 1, 10 and 20 give $A = 2$.""",
        rubric={
            "(a) Chooses the nearest centre, with a reason.": 1,
            "(b) Proves that the median is best, by slopes or by pairing the rows.": 4,
            "(c) Finds 3 and 10, and mentions outliers.": 2,
            "(d) Runs the steps to $A = 11$, and gives a better solution.": 3,
        },
    ),
    topic="k-means",
    section="kmeans",
    difficulty=2,
    minutes=15,
)

clustering_with_counts = Question(
    Problem(
        r"""A firm places $K$ warehouses. Town $i$ lies at $x_i$, and sends $w_i > 0$ orders. The
        firm minimises $W = \sum_i w_i \lVert x_i - c_{z_i} \rVert^2$, where $z_i$ is the town's
        warehouse and $c_k$ is the position of warehouse $k$.

        (a) For fixed positions, which warehouse should serve each town? Does this depend on $w_i$?

        (b) For fixed $z_i$, derive the best position $c_k$.

        (c) Three towns on a line lie at 0, 4 and 10, and send 1, 3 and 1 orders. Start with
        warehouses at 0 and 5, and repeat the steps (a) and (b) until nothing changes. Give the
        positions and $W$.

        (d) Is the result of (c) the global minimum of $W$? Justify your answer.""",
        solution=r"""(a) A town's term is its squared distance times a positive number. So the
        nearest warehouse is best, whatever $w_i$ is.

        (b) The gradient for $c_k$ is $-2 \sum_i w_i (x_i - c_k)$, summed over the towns that it
        serves. It is zero at the weighted mean $c_k = \sum_i w_i x_i / \sum_i w_i$. The function
        is convex, so this is its minimum.

        (c) The towns at 4 and 10 use the second warehouse, which moves to $22/4 = 5.5$. The first
        stays at 0. No town changes its warehouse after that, and $W = 3 \cdot 1.5^2 + 4.5^2 = 27$.

        (d) No. Serve the towns at 0 and 4 from the position 3, and the last town from 10. Then
        $W = 9 + 3 = 12$.""",
        rubric={
            "(a) Chooses the nearest warehouse, for any number of orders.": 1,
            "(b) Sets the gradient to zero, and finds the weighted mean.": 4,
            "(c) Finds the positions 0 and 5.5, and $W = 27$.": 3,
            "(d) Gives a solution with a smaller $W$.": 2,
        },
    ),
    topic="k-means",
    section="kmeans",
    difficulty=2,
    minutes=15,
)
