"""Exam questions on lesson 01. Students do not receive this file."""

import numpy as np
from numpy.random import Generator

from mlcourse_lib.questions import (
    Number,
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

SQUARES, DESCENT, INFERENCE = "Least squares", "Gradient descent", "Inference for regression"


@drawn(topic=SQUARES, section="normal", difficulty=2, minutes=3)
def intercept_for_fixed_slope(rng: Generator) -> Number:
    x, y, slope = (
        np.sort(rng.choice(7, 4, replace=False)),
        np.sort(rng.integers(3, 25, 4)),
        rng.integers(2, 5),
    )
    rest = y - slope * x
    return Number(
        rf"A theory fixes the slope in the model $\hat y = w_0 + {slope}x$. Which intercept "
        "$w_0$ has the smallest sum of squared errors on this data?"
        + table(["$x$", *x], ["$y$", *y]),
        answer=rest.mean(),
        mistakes={
            "The mean target is the best intercept only for a slope of 0.": y.mean(),
            "A median minimises absolute errors, but these errors are squared.": np.median(rest),
        },
        solution=f"The intercept must fit what the slope leaves, $y - {slope}x$. These values "
        f"are ${vector(rest)}$. Their mean has the smallest squared errors, so "
        f"$w_0 = {rest.sum()}/4 = {show(rest.mean())}$.",
    )


@drawn(topic=SQUARES, section="normal", difficulty=2, minutes=3)
def missing_residual(rng: Generator) -> Number:
    x, known = np.sort(rng.choice(7, 4, replace=False)), rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], 2)
    total, moment = -known.sum(), -known @ x[:2]
    last = (moment - x[2] * total) / (x[3] - x[2])
    return Number(
        "These are all four residuals of a least-squares line with an intercept. Two have "
        "been replaced by letters. Find $v$."
        + table(["$x$", *x], ["Residual", *known, "$u$", "$v$"]),
        answer=last,
        decimals=0,
        mistakes={
            "This is $u$, the other unknown residual.": total - last,
            "This is $u + v$. The residuals are also perpendicular to the feature.": total,
        },
        solution="The residuals are perpendicular to both columns of the design matrix. The "
        f"ones give $u + v = {total}$, and the feature gives "
        f"${x[2]}u + {x[3]}v = {moment}$. Solving these gives "
        f"$u = {show(total - last)}$ and $v = {show(last)}$.",
    )


@drawn(topic=SQUARES, section="normal", difficulty=2, minutes=3)
def weight_of_an_indicator(rng: Generator) -> Number:
    x, y = rng.permutation([0, 0, 0, 1, 1]), rng.integers(2, 20, 5)
    zeros, ones = y[x == 0].mean(), y[x == 1].mean()
    require(y[x == 0].sum() % 3 == 0)
    return Number(
        "The feature $x$ is 1 for a treated plant and 0 for an untreated plant. Least "
        r"squares fits $\hat y = w_0 + w_1 x$ to their heights $y$. Find $w_1$."
        + table(["$x$", *x], ["$y$", *y]),
        answer=ones - zeros,
        mistakes={
            "This is the whole prediction for a treated plant, $w_0 + w_1$.": ones,
            "The intercept is the prediction at $x = 0$, and not the mean of all the plants.": ones
            - y.mean(),
        },
        solution="The line can predict any value for each group, so it predicts each group's "
        f"mean. Then $w_0 = {show(zeros)}$ and $w_0 + w_1 = {show(ones)}$, which gives "
        f"$w_1 = {show(ones - zeros)}$.",
    )


@drawn(topic=DESCENT, section="gradient_steps", difficulty=2, minutes=3)
def step_on_one_row(rng: Generator) -> Number:
    x, w, y = rng.integers(2, 5, 2), rng.choice([-2, -1, 1, 2, 3], 2), rng.integers(1, 12)
    eta, j = pick(rng, [0.02, 0.05, 0.1]), pick(rng, [1, 2])
    error = x @ w - y
    change = eta * error * x[j - 1]
    require(abs(w[j - 1] - change) > 0.1)
    return Number(
        f"One row has $x = {vector(x)}$ and $y = {y}$, and its cost is "
        r"$\frac12 (x^\top w - y)^2$. Gradient descent makes one update on this cost from "
        rf"$(w_1, w_2) = {vector(w)}$, with $\eta = {eta}$. Find $w_{j}$ after the update.",
        answer=w[j - 1] - change,
        mistakes={
            "This update adds the gradient, which raises the cost.": w[j - 1] + change,
            "The chain rule also multiplies the error by this weight's feature.": w[j - 1]
            - eta * error,
        },
        solution=f"The row's prediction is ${x @ w}$, so its error is ${error}$. The derivative "
        rf"for $w_{j}$ is ${error} \cdot {x[j - 1]} = {error * x[j - 1]}$. The update "
        "gives "
        rf"${w[j - 1]} - {eta} \cdot {bracket(error * x[j - 1])} = {show(w[j - 1] - change)}$.",
    )


@drawn(topic=DESCENT, section="limit", difficulty=2, minutes=3)
def rate_limit_from_data(rng: Generator) -> Number:
    x, y = rng.choice([-3, -2, -1, 1, 2, 3, 4], 4), rng.integers(-5, 9, 4)
    curvature = x @ x / 4
    return Number(
        r"The cost $\frac{1}{2n} \sum_i (w x_i - y_i)^2$ has a single weight $w$. Above "
        "which learning rate does gradient descent diverge on this data, if it does not "
        "start at the minimum?" + table(["$x$", *x], ["$y$", *y]),
        answer=2 / curvature,
        decimals=3,
        mistakes={
            "This rate reaches the minimum in one step, so it is not yet the limit.": 1 / curvature,
            "The second derivative of this cost is a mean over the rows, and not a sum.": 0.5
            / curvature,
        },
        solution=f"The curvature is the mean of $x_i^2$: $L = {x @ x}/4 = {show(curvature)}$. "
        "The targets do not affect it. Descent diverges above "
        f"$2/L = {show(2 / curvature, 3)}$.",
    )


@drawn(topic=DESCENT, section="descent", difficulty=2, minutes=3)
def cost_after_a_step(rng: Generator) -> Number:
    (a, b), start = rng.choice([2, 3, 4], 2, replace=False), rng.choice([-10, -5, 5, 10], 2)
    eta, factors = pick(rng, [0.1, 0.2]), np.array([a, b])
    gradient = 2 * factors * start
    after = start - eta * gradient
    return Number(
        f"The cost is $J = {a}u^2 + {b}v^2$. Gradient descent makes one update from "
        rf"$(u, v) = {vector(start)}$, with $\eta = {eta}$. Find the cost after the update.",
        answer=factors @ after**2,
        decimals=0,
        mistakes={
            "Differentiating a square gives a factor 2, which this update lacks.": factors
            @ (start - eta * gradient / 2) ** 2,
            "This update goes along the gradient. Descent goes against it.": factors
            @ (start + eta * gradient) ** 2,
        },
        solution=f"The gradient is $({2 * a}u, {2 * b}v) = {vector(gradient)}$. Subtracting "
        f"{eta} times it gives the point ${vector(after)}$. The cost there is "
        f"${added(factors * after**2)} = {show(factors @ after**2)}$.",
    )


@drawn(topic=INFERENCE, section="any_feature", difficulty=2, minutes=3)
def f_statistic_from_sums(rng: Generator) -> Number:
    features, freedom, variance = rng.integers(2, 6), pick(rng, [10, 20, 30]), pick(rng, [2, 4, 5])
    n, rss, removed = freedom + features + 1, freedom * variance, features * rng.integers(8, 40)
    tss, answer = rss + removed, removed / features / variance
    return Number(
        f"A regression on {n} rows has {features} features and an intercept. Its total sum "
        f"of squares is {tss}, and its residual sum of squares is {rss}. Find the F "
        "statistic for the hypothesis that all the features are useless.",
        answer=answer,
        mistakes={
            "The numerator is the squared error removed per "
            "feature, so it needs a division.": answer * features,
            "The intercept is not among the tested weights.": removed / (features + 1) / variance,
            "The noise's variance is RSS divided by the degrees of freedom, and not by the "
            "rows.": answer * n / freedom,
        },
        solution=f"Each feature removes $({tss} - {rss})/{features} = {removed // features}$ on "
        f"average. With {freedom} degrees of freedom, "
        rf"$\hat\sigma^2 = {rss}/{freedom} = {variance}$. Their ratio is "
        f"$F = {show(answer)}$.",
    )


@drawn(topic=INFERENCE, section="fit_quality", difficulty=2, minutes=3)
def r_squared_from_noise(rng: Generator) -> Number:
    features, freedom, sigma = rng.integers(2, 6), pick(rng, [10, 15, 20]), pick(rng, [2, 3, 4])
    n, rss, tss = freedom + features + 1, freedom * sigma**2, 100 * rng.integers(2, 11)
    require(0.1 < rss / tss < 0.8)
    return Number(
        rf"A report gives $\hat\sigma = {sigma}$ for a least-squares fit of {features} "
        rf"features and an intercept to {n} rows. Here $\hat\sigma^2$ is RSS divided by the "
        f"degrees of freedom. The total sum of squares is {tss}. Find $R^2$.",
        answer=1 - rss / tss,
        mistakes={
            "This multiplies by the number of rows instead of the degrees of freedom.": 1
            - n * sigma**2 / tss,
            "The report gives a standard deviation, which must be squared.": 1
            - freedom * sigma / tss,
            "This ratio is the part that the fit leaves unexplained.": rss / tss,
        },
        solution=f"The degrees of freedom are ${n} - {features + 1} = {freedom}$. So RSS is "
        rf"${freedom} \cdot {sigma}^2 = {rss}$, and "
        f"$R^2 = 1 - {rss}/{tss} = {show(1 - rss / tss, 3)}$.",
    )


@drawn(topic=INFERENCE, section="which_features", difficulty=2, minutes=3)
def slope_error_from_design(rng: Generator) -> Number:
    x, rss = np.sort(rng.integers(0, 9, 5)), 3 * rng.integers(2, 20)
    spread = np.sum((x - x.mean()) ** 2)
    require(x.sum() % 5 == 0 and spread > 5)
    answer = np.sqrt(rss / 3 / spread)
    return Number(
        "A line with an intercept is fitted by least squares to five rows, whose feature "
        f"values are ${vector(x)}$. The squared residuals add up to {rss}. Find the "
        "estimated standard error of the slope.",
        answer=answer,
        mistakes={
            "This is the variance of the slope, before the square root.": answer**2,
            "Two weights were fitted, so there are fewer than five degrees of freedom.": np.sqrt(
                rss / 5 / spread
            ),
            "Subtract the feature's mean before you square its values.": np.sqrt(rss / 3 / (x @ x)),
        },
        solution=f"The noise's variance is estimated by ${rss}/(5 - 2) = {rss // 3}$. The "
        f"feature has mean {show(x.mean())}, and its squared distances from the mean "
        f"add up to {show(spread)}. The standard error is "
        rf"$\sqrt{{{rss // 3}/{show(spread)}}} = {show(answer, 3)}$.",
    )


unequal_noise = Question(
    Problem(
        r"""
        Suppose that $y_i = w x_i + \varepsilon_i$, with fixed $x_i \ne 0$. The noise terms are
        independent and normal with mean 0. Row $i$ has its own known noise variance $v_i$.

        (a) Show that maximum likelihood minimises $\sum_i (w x_i - y_i)^2/v_i$.

        (b) Derive a formula for the estimate $\hat w$.

        (c) Show that the expectation of $\hat w$ is the true $w$.

        (d) Two rows $(x, y, v)$ are $(1, 2, 1)$ and $(2, 10, 4)$. Compute $\hat w$ and the
        ordinary least-squares slope, and explain why they differ.
        """,
        solution=r"""
        (a) Row $i$ has the log-density $-(w x_i - y_i)^2/(2 v_i)$, plus a term without $w$.
        Independent rows add their log-densities. Multiplying by $-2$ turns the maximum into the
        stated minimum.

        (b) The derivative is $2 \sum_i (w x_i - y_i) x_i/v_i$. It is zero at $\hat w = A/B$,
        where $A = \sum_i x_i y_i/v_i$ and $B = \sum_i x_i^2/v_i$.

        (c) $\mathbb E[y_i] = w x_i$, so $\mathbb E[A] = wB$. Since $B$ is a constant,
        $\mathbb E[\hat w] = w$.

        (d) $\hat w = (2 + 5)/(1 + 1) = 3.5$. Ordinary least squares gives $22/5 = 4.4$. The
        second row suggests the slope 5, but it is noisier, so maximum likelihood gives it less
        influence.
        """,
        rubric={
            "(a) Adds the log-densities, and drops the constants.": 3,
            "(b) Solves for a zero derivative.": 3,
            "(c) Takes the expectation of the targets.": 2,
            "(d) Gets 3.5 and 4.4, with the reason.": 2,
        },
    ),
    topic=SQUARES,
    section="likelihood",
    difficulty=2,
    minutes=15,
)

counts_with_exposure = Question(
    Problem(
        r"""
        A machine runs for a fixed time $x_i > 0$ on day $i$, and has $y_i$ faults. The days are
        independent. With $\mu_i = w x_i$ and $w > 0$, the probability of $y_i$ faults is
        $\mu_i^{y_i} e^{-\mu_i}/y_i!$. This distribution has mean $\mu_i$. At least one fault was
        seen.

        (a) Show that maximum likelihood minimises $\sum_i (w x_i - y_i \log w)$.

        (b) Derive the estimate $\hat w$ of the fault rate.

        (c) Use the mean of $y_i$ to find the expectation of your formula.

        (d) Two days $(x, y)$ are $(1, 5)$ and $(3, 5)$. Compute $\hat w$ and the least-squares
        slope of $\hat y = wx$. Why need they not agree?
        """,
        solution=r"""
        (a) Day $i$ has the log-probability $y_i \log w - w x_i$, plus terms that do not contain
        $w$. Add over the independent days, and change the sign.

        (b) The derivative $\sum_i x_i - \sum_i y_i/w$ rises with $w$, and is zero at
        $\hat w = \sum_i y_i/\sum_i x_i$.

        (c) The numerator has the expectation $w \sum_i x_i$, and the denominator is fixed. So the
        expectation is the true $w$.

        (d) $\hat w = 10/4 = 2.5$, and least squares gives $20/10 = 2$. Least squares is maximum
        likelihood for normal noise with equal variances. These counts have another distribution,
        which leads to another cost.
        """,
        rubric={
            "(a) Takes logarithms, and keeps the terms with the rate.": 3,
            "(b) Finds the total count divided by the total time.": 3,
            "(c) Shows that the expectation is the true rate.": 2,
            "(d) Gets 2.5 and 2, with the reason.": 2,
        },
    ),
    topic=SQUARES,
    section="likelihood",
    difficulty=2,
    minutes=15,
)
