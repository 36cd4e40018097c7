"""Questions on lesson 01: least squares, gradient descent, inference, and overfitting."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from mlcourse_lib.plots import INK, MUTED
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
from mlcourse_lib.questions.writing import added, added_squares

SQUARES, DESCENT = "Least squares", "Gradient descent"
INFERENCE, OVERFITTING = "Inference for regression", "Bias and variance"


@drawn(topic=SQUARES, section="cost_intro", difficulty=2, minutes=3)
def cost_of_a_line(rng: Generator) -> Number:
    x, w = np.sort(rng.choice(6, 4, replace=False)), rng.integers(1, 5, 2)
    errors = rng.integers(-4, 5, 4)
    y, total = w[0] + w[1] * x - errors, errors @ errors
    return Number(
        rf"The cost of a line is $J = \frac{{1}}{{2n}} \sum_i (\hat y_i - y_i)^2$. What is "
        rf"the cost of $\hat y = {w[0]} + {w[1]} \cdot x$ on these rows?"
        + table(["$x$", *x], ["$y$", *y]),
        answer=total / 8,
        mistakes={
            "This is the mean squared error. The cost divides by $2n$.": total / 4,
            "This divides by 2, but not by the number of rows.": total / 2,
            "This squares the sum of the errors. Square each error first.": errors.sum() ** 2 / 8,
        },
        solution=f"The predictions are ${vector(y + errors)}$, so the errors are "
        f"${vector(errors)}$. Their squares add up to {total}. With $n = 4$, the cost "
        f"is ${total}/8 = {show(total / 8)}$.",
    )


@drawn(topic=SQUARES, section="cost_intro", difficulty=2, minutes=3)
def mse_from_picture(rng: Generator) -> Number:
    x, line = np.arange(1, 6), pick(rng, [3, 4]) + np.arange(1, 6)
    line = pick(rng, [line, line[::-1]])
    errors = rng.integers(-3, 4, 5)
    y = line - errors

    def draw(ax: Axes) -> None:
        ax.plot(x, line, color=MUTED, linewidth=2)
        ax.plot(x, y, "o", color=INK)
        ax.set(xlabel="x", ylabel="y", xticks=x, yticks=range(13), ylim=(0, 12.5))
        ax.grid(alpha=0.4)

    return Number(
        "The picture shows five data points and a model's line. At each point's $x$, both "
        "heights are whole numbers. What is the mean squared error of the line on these "
        "points?",
        picture=Picture(
            f"At x = 1 to 5, the points have heights {vector(y)}, and the line has heights "
            f"{vector(line)}.",
            draw,
        ),
        answer=np.mean(errors**2),
        mistakes={
            "This is the sum of the squared errors. The question asks for their mean.": errors
            @ errors,
            "This is the mean absolute error. Square each vertical distance.": np.abs(
                errors
            ).mean(),
            "This is half of the mean squared error.": np.mean(errors**2) / 2,
        },
        solution="An error is the height of the line minus the height of the point. From left "
        f"to right, the errors are ${vector(errors)}$. The mean of their squares is "
        f"$({added(errors**2)})/5 = {show(np.mean(errors**2))}$.",
    )


local_minimum_of_convex_cost = Question(
    Choice(
        "A cost function is convex. No small change of your weights lowers it. What can you "
        "conclude?",
        right="No other weights have a lower cost.",
        wrong={
            "No other weights have the same cost.": (
                "A convex function can have a flat bottom, as it does when two columns are equal."
            ),
            "The cost at your weights is zero.": (
                "The lowest cost is usually above zero, because the data has noise."
            ),
            "Distant weights may have a lower cost.": (
                "Draw the segment from your point to such a lower point. A convex graph cannot go "
                "above it."
            ),
        },
        solution="Your weights are a local minimum. For a convex function, every local minimum "
        "is a global minimum, although it need not be the only one.",
    ),
    topic=SQUARES,
    section="convexity",
)

assumption_behind_squares = Question(
    Choice(
        "Which assumption makes the least-squares weights the maximum likelihood estimate?",
        right="The noise terms are independent and normal, with mean 0 and equal variances.",
        wrong={
            "Each feature is normally distributed, with mean 0 and variance 1.": (
                "The likelihood describes the targets, given the features. The features can have "
                "any distribution."
            ),
            "The true weights are independent and normal, with mean 0 and equal variances.": (
                "Maximum likelihood makes no assumption about which weights are likely."
            ),
            "The noise terms are independent, and have any symmetric distribution.": (
                "Different densities have different logarithms. Only one kind gives a square."
            ),
        },
        solution=r"The logarithm of a normal density is a constant minus $e_i^2/(2\sigma^2)$, "
        "where $e_i$ is the error. With independent noise these terms add, so the "
        "largest likelihood has the smallest sum of squares.",
    ),
    topic=SQUARES,
    section="likelihood",
)


@drawn(topic=DESCENT, section="descent", difficulty=2, minutes=3)
def two_steps_on_a_parabola(rng: Generator) -> Number:
    a, centre, start, eta = (
        pick(rng, [2, 3, 4]),
        rng.integers(1, 6),
        rng.integers(-4, 11),
        pick(rng, [0.05, 0.1, 0.2]),
    )
    slope = 2 * a * (start - centre)
    first = start - eta * slope
    next_slope = 2 * a * (first - centre)
    second = first - eta * next_slope
    require(abs(second) > 0.1)
    return Number(
        rf"Gradient descent minimises $J(\theta) = {a}(\theta - {centre})^2$. It starts at "
        rf"$\theta = {start}$, with learning rate {eta}. What is $\theta$ after two steps?",
        answer=second,
        mistakes={
            "This is the value after only one step.": first,
            "This uses the first derivative twice. Compute the derivative again at the new "
            "point.": start - 2 * eta * slope,
            "These steps go in the direction of the derivative, so the cost rises.": centre
            + (start - centre) * (1 + 2 * a * eta) ** 2,
        },
        solution=rf"The derivative is ${2 * a}(\theta - {centre})$. At the start it is "
        f"${slope}$, so the first step gives "
        rf"${start} - {eta} \cdot {bracket(slope)} = {show(first)}$. There the "
        f"derivative is ${show(next_slope)}$, so the second step gives "
        rf"${show(first)} - {eta} \cdot {bracket(next_slope)} = {show(second)}$.",
    )


@drawn(topic=DESCENT, section="gradient_steps", difficulty=3, minutes=4)
def one_step_for_a_line(rng: Generator) -> Number:
    x, y, w = (
        np.sort(rng.choice(5, 3, replace=False)),
        rng.integers(0, 12, 3),
        rng.integers(1, 4, 2),
    )
    eta, j = pick(rng, [0.03, 0.06, 0.15, 0.3]), pick(rng, [0, 1])
    errors = w[0] + w[1] * x - y
    column = x**j
    total = errors @ column
    answer = w[j] - eta * total / 3
    require(abs(answer) > 0.1)
    return Number(
        r"The model $\hat y = w_0 + w_1 x$ has the cost "
        r"$J = \frac{1}{2n} \sum_i (\hat y_i - y_i)^2$ on these rows."
        + table(["$x$", *x], ["$y$", *y])
        + f"Take one step of gradient descent from $(w_0, w_1) = {vector(w)}$, with learning "
        f"rate {eta}. What is the new $w_{j}$?",
        answer=answer,
        mistakes={
            "The step has the wrong sign. An error is the prediction minus the target, and "
            "the gradient is subtracted.": w[j] + eta * total / 3,
            "The gradient is a mean over the rows. This uses their sum.": w[j] - eta * total,
            "The 2 from the square cancels the 2 in $2n$.": w[j] - eta * total / 6,
        },
        solution=rf"The errors $\hat y_i - y_i$ are ${vector(errors)}$. The weight $w_{j}$ "
        f"multiplies the column ${vector(column)}$. So its partial derivative is "
        f"$({added(errors * column)})/3 = {total}/3$. The new weight is "
        rf"${w[j]} - {eta} \cdot {bracket(total)}/3 = {show(answer)}$.",
    )


@drawn(topic=DESCENT, section="two_curvatures", difficulty=2, minutes=3)
def largest_learning_rate(rng: Generator) -> Number:
    a, b = rng.choice([0.25, 0.5, 1.5, 2, 2.5, 4, 5, 8, 10], 2, replace=False)
    large = max(a, b)
    return Number(
        rf"Gradient descent minimises $J = {show(a)}\,\theta_1^2 + {show(b)}\,\theta_2^2$. "
        "It converges from every start exactly when its positive learning rate is below a "
        "limit. What is the limit?",
        answer=1 / large,
        decimals=3,
        mistakes={
            "This limit suits only the flatter direction. The other weight would diverge.": 1
            / min(a, b),
            "The curvature is the second derivative, which is twice the number before the "
            "square.": 2 / large,
            "With this rate, one weight reaches its minimum in a single step. Larger rates "
            "can still converge.": 0.5 / large,
        },
        solution=f"The curvatures are the second derivatives, {show(2 * a)} and {show(2 * b)}. "
        r"A step multiplies a weight with curvature $c$ by $1 - \eta c$, which must "
        "stay above $-1$. The largest curvature decides: the limit is "
        f"$2/{show(2 * large)} = {show(1 / large, 3)}$.",
    )


@drawn(topic=DESCENT, section="limit", difficulty=2, minutes=3)
def behaviour_of_descent(rng: Generator) -> Choice:
    a, start = pick(rng, [0.5, 2, 2.5, 5, 10]), rng.integers(2, 9)
    behaviours = {
        "It approaches 0 and never changes sign.": ([0.2, 0.6, 0.8], "between 0 and 1"),
        "It approaches 0 and changes sign at each step.": ([1.2, 1.6, 1.8], "between $-1$ and 0"),
        "It jumps between the same two values for ever.": ([2], "exactly $-1$"),
        "It moves further and further from 0.": ([2.4, 3, 4], "below $-1$"),
    }
    right = pick(rng, list(behaviours))
    eta = pick(rng, behaviours[right][0]) / (2 * a)
    return Choice(
        rf"Gradient descent minimises $J(\theta) = {a}\,\theta^2$ from $\theta = {start}$, "
        rf"with learning rate {show(eta)}. What does $\theta$ do?",
        right=right,
        wrong={
            option: r"This happens when each step multiplies $\theta$ by a factor that is "
            f"{factor}. Compute the factor, and remember the 2 in the derivative."
            for option, (_, factor) in behaviours.items()
            if option != right
        },
        solution=rf"The derivative is ${show(2 * a)} \cdot \theta$. So each step multiplies "
        rf"$\theta$ by $1 - {show(eta)} \cdot {show(2 * a)} = {show(1 - 2 * a * eta)}$. "
        f"This factor is {behaviours[right][1]}.",
    )


@drawn(topic=DESCENT, section="scaling", difficulty=2, minutes=3)
def standardise_a_new_row(rng: Generator) -> Number:
    mean, unit = rng.integers(12, 30), pick(rng, [1, 2])
    pattern = pick(rng, [[-3, -1, 0, 1, 3], [-1, -1, -1, -1, 4], [-4, 1, 1, 1, 1]])
    x, new = rng.permutation(mean + unit * np.array(pattern)), mean + rng.integers(-9, 10)
    deviation = 2 * unit
    return Number(
        f"A feature has the training values ${vector(x)}$. It is standardised with their "
        "mean and standard deviation (the variance divides by $n$). A new row has the value "
        f"{new}. What is its standardised value?",
        answer=(new - mean) / deviation,
        mistakes={
            "This divides by the variance. Use its square root.": (new - mean) / deviation**2,
            "This variance divides by $n - 1$, but the question says $n$.": (new - mean)
            / x.std(ddof=1),
            "This includes the new row in the mean and the standard deviation. Use only the "
            "training values.": (new - np.mean([*x, new])) / np.std([*x, new]),
        },
        solution=f"The mean is {mean}. The variance is "
        f"$({added((x - mean) ** 2)})/5 = {deviation**2}$, so the standard deviation is "
        f"{deviation}. The new value becomes "
        f"$({new} - {mean})/{deviation} = {show((new - mean) / deviation)}$.",
    )


effect_of_standardising = Question(
    Choice(
        "You standardise the features, and again fit least squares with an intercept, by "
        "gradient descent until it converges. What stays the same?",
        right="The predictions",
        wrong={
            "The weights": "A feature in a new unit needs a new weight to have the same effect.",
            "The number of steps": (
                "The number of steps depends on the shape of the contours, which scaling changes."
            ),
            "The largest safe learning rate": (
                "That limit depends on the largest curvature, which depends on the features' scale."
            ),
        },
        solution="The weights and the intercept can undo any shift and scaling of a feature. So "
        "the same functions are possible, and the best one is the same. Only the search "
        "for it changes.",
    ),
    topic=DESCENT,
    section="scaling",
)


@drawn(topic=DESCENT, section="batches")
def number_of_updates(rng: Generator) -> Number:
    batch, per_epoch, epochs = (
        pick(rng, [20, 25, 40, 50]),
        pick(rng, [12, 16, 30, 60, 80]),
        rng.integers(3, 10),
    )
    n = batch * per_epoch
    return Number(
        f"Stochastic gradient descent runs for {epochs} epochs on {n} rows, with batch size "
        f"{batch}. How many times does it update the weights?",
        answer=epochs * per_epoch,
        decimals=0,
        mistakes={
            "This is the number of updates in one epoch.": per_epoch,
            "This counts one update for each row. A whole mini-batch makes one update.": n * epochs,
            "This counts one update for each epoch, as in full-batch descent.": epochs,
        },
        solution=f"An epoch is one pass through the rows, so it has ${n}/{batch} = {per_epoch}$ "
        "mini-batches. Each makes one update, which gives "
        rf"${epochs} \cdot {per_epoch} = {epochs * per_epoch}$.",
    )


@drawn(topic=DESCENT, section="batches", difficulty=3, minutes=4)
def mini_batch_step(rng: Generator) -> Number:
    x, y, w = (
        rng.choice(np.arange(1, 6), 4, replace=False),
        rng.integers(1, 13, 4),
        rng.integers(1, 4),
    )
    eta = pick(rng, [0.05, 0.1])
    errors = w * x - y
    gradient = errors[:2] @ x[:2] / 2
    first = w - eta * gradient
    new_errors = first * x[2:] - y[2:]
    new_gradient = new_errors @ x[2:] / 2
    answer = first - eta * new_gradient
    require(answer > 0.1 and np.isclose(first, round(first, 1)))
    return Number(
        r"Stochastic gradient descent fits $\hat y = wx$. Each step uses the mean of "
        rf"$\frac12 (\hat y - y)^2$ over one mini-batch. It starts at $w = {w}$, with "
        f"learning rate {eta}."
        + table(["Mini-batch", 1, 1, 2, 2], ["$x$", *x], ["$y$", *y])
        + "It uses mini-batch 1 and then mini-batch 2. What is $w$ afterwards?",
        answer=answer,
        mistakes={
            "This is the weight after the first mini-batch only.": first,
            "The second mini-batch must use the updated weight.": w - eta * errors @ x / 2,
            "This is one step on all four rows together.": w - eta * errors @ x / 4,
        },
        solution="The gradient is the mean of error times $x$. Mini-batch 1 has the errors "
        f"${vector(errors[:2])}$ and the gradient ${show(gradient)}$, so $w$ becomes "
        f"${show(first)}$. With this weight, mini-batch 2 has the errors "
        f"${vector(new_errors)}$ and the gradient ${show(new_gradient)}$. So "
        rf"$w = {show(first)} - {eta} \cdot {bracket(new_gradient)} = {show(answer)}$.",
    )


@drawn(topic=SQUARES, section="normal", difficulty=2, minutes=3)
def slope_through_origin(rng: Generator) -> Number:
    x, y = np.sort(rng.choice(np.arange(1, 6), 3, replace=False)), rng.integers(1, 13, 3)
    return Number(
        r"Fit the model $\hat y = wx$, which has no intercept, to these rows by least "
        "squares. What is $w$?" + table(["$x$", *x], ["$y$", *y]),
        answer=x @ y / (x @ x),
        mistakes={
            "This makes the errors add up to 0. Least squares makes the errors times $x$ add "
            "up to 0.": y.sum() / x.sum(),
            "This is the mean of the ratios $y/x$, which does not minimise the squared "
            "errors.": np.mean(y / x),
            "This is the slope of a line that has an intercept.": np.polyfit(x, y, 1)[0],
        },
        solution="With one column, the normal equation is "
        r"$(\sum_i x_i^2)\,w = \sum_i x_i y_i$. Here the sums are "
        f"${added(x * x)} = {x @ x}$ and ${added(x * y)} = {x @ y}$. So "
        f"$w = {x @ y}/{x @ x} = {show(x @ y / (x @ x), 3)}$.",
    )


@drawn(topic=SQUARES, section="normal", difficulty=3, minutes=5)
def line_through_three_points(rng: Generator) -> Number:
    x, y = np.sort(rng.choice(7, 3, replace=False)), rng.integers(0, 12, 3)
    require(x.sum() % 3 == 0)
    centred = x - x.mean()
    slope = centred @ y / (centred @ centred)
    intercept = y.mean() - slope * x.mean()
    require(abs(slope) > 0.1)
    return Number(
        r"Fit the line $\hat y = w_0 + w_1 x$ to these rows by least squares. What is the "
        "slope $w_1$?" + table(["$x$", *x], ["$y$", *y]),
        answer=slope,
        mistakes={
            "This is the best slope for a line through the origin. The design matrix also "
            "needs a column of ones.": x @ y / (x @ x),
            "This is the intercept $w_0$.": intercept,
        },
        solution=r"The normal equation $X^\top X w = X^\top y$ says that "
        f"$3 w_0 + {x.sum()} w_1 = {y.sum()}$ and "
        f"${x.sum()} w_0 + {x @ x} w_1 = {x @ y}$. Multiply the first equation by "
        f"{show(x.mean())}, and subtract it from the second: "
        f"${show(centred @ centred)} w_1 = {show(centred @ y)}$. So "
        f"$w_1 = {show(slope, 3)}$.",
    )


@drawn(topic=SQUARES, section="normal", difficulty=3, minutes=5)
def predict_from_sums(rng: Generator) -> Number:
    n, mean, spread = pick(rng, [4, 5, 10]), rng.integers(2, 5), pick(rng, [10, 20, 40])
    w, new = rng.choice([-2, -1, 2, 3, 4, 5], 2, replace=False), rng.integers(5, 9)
    gram = np.array([[n, n * mean], [n * mean, n * mean**2 + spread]])
    right_side = gram @ w
    return Number(
        "The design matrix $X$ has a column of ones and then one feature $x$. You know "
        rf"that $X^\top X = \begin{{pmatrix}} {n} & {gram[0, 1]} \\ {gram[1, 0]} "
        rf"& {gram[1, 1]} \end{{pmatrix}}$ and $X^\top y = {vector(right_side)}$. What does "
        f"the least-squares line predict at $x = {new}$?",
        answer=w[0] + w[1] * new,
        decimals=0,
        mistakes={
            "This exchanges the weights. The weight of the column of ones is the intercept.": w[1]
            + w[0] * new,
            "This leaves out the intercept.": w[1] * new,
        },
        solution=f"Solve ${n} w_0 + {gram[0, 1]} w_1 = {right_side[0]}$ and "
        f"${gram[1, 0]} w_0 + {gram[1, 1]} w_1 = {right_side[1]}$. Subtract {mean} "
        f"times the first equation from the second: ${spread} w_1 = {spread * w[1]}$. "
        f"So $w_1 = {w[1]}$, and then $w_0 = {w[0]}$. The prediction is "
        rf"${w[0]} + {bracket(w[1])} \cdot {new} = {w[0] + w[1] * new}$.",
    )


sum_of_two_columns = Question(
    Choice(
        "Your features are the morning's sales and the afternoon's sales. You add their "
        "total as a third feature. What happens to least squares?",
        right="Many weight vectors now fit equally well.",
        wrong={
            "No weight vector minimises the cost now.": (
                "A singular normal equation still has solutions. The old weights, with a 0 added, "
                "are still available."
            ),
            "The lowest training error falls.": (
                "Can the new column make a prediction that the two old columns could not make?"
            ),
            "The new feature must get weight 0.": (
                "Try adding 1 to the new weight, and subtracting 1 from both old weights."
            ),
        },
        solution=r"The columns are collinear, so $X^\top X$ is singular. Adding $c$ to the new "
        "weight and subtracting $c$ from both old weights changes no prediction.",
    ),
    topic=SQUARES,
    section="singular",
)


@drawn(topic=INFERENCE, section="fit_quality", difficulty=2, minutes=3)
def r_squared_from_predictions(rng: Generator) -> Number:
    y, residuals = rng.integers(4, 15, 4), rng.integers(-3, 4, 4)
    predicted, rss, tss = y - residuals, residuals @ residuals, np.sum((y - y.mean()) ** 2)
    require(y.sum() % 4 == 0 and 0 < rss < 0.9 * tss)
    return Number(
        "What is the coefficient of determination, $R^2$, of these predictions?"
        + table(["Target", *y], ["Prediction", *predicted]),
        answer=1 - rss / tss,
        mistakes={
            "This is RSS/TSS, the fraction of the squared error that the model does not "
            "remove.": rss / tss,
            "The total sum of squares uses the targets' distances from their mean, and not "
            "from 0.": 1 - rss / (y @ y),
        },
        solution=f"The residuals are ${vector(residuals)}$, so RSS is {rss}. The mean target is "
        f"{show(y.mean())}, so TSS is ${added((y - y.mean()) ** 2)} = {show(tss)}$. "
        f"Then $R^2 = 1 - {rss}/{show(tss)} = {show(1 - rss / tss, 3)}$.",
    )


@drawn(topic=INFERENCE, section="noise_size")
def noise_variance_estimate(rng: Generator) -> Number:
    features, freedom, variance = (
        rng.integers(2, 7),
        pick(rng, [10, 15, 20, 25]),
        pick(rng, [2.4, 3, 4, 5.2, 6, 8, 9, 12]),
    )
    n, rss = freedom + features + 1, round(freedom * variance)
    return Number(
        f"Least squares fits an intercept and {features} features to {n} rows. The residual "
        f"sum of squares is {rss}. Divide by the degrees of freedom to estimate the "
        r"variance of the noise. What is $\hat\sigma^2$?",
        answer=rss / freedom,
        mistakes={
            "This divides by the number of rows. Each fitted weight uses up one degree of "
            "freedom.": rss / n,
            "The intercept is a fitted weight too.": rss / (freedom + 1),
            "This is the standard deviation. The question asks for the variance.": np.sqrt(
                variance
            ),
        },
        solution=f"With the intercept, there are {features + 1} weights. So there are "
        f"${n} - {features + 1} = {freedom}$ degrees of freedom, and "
        rf"$\hat\sigma^2 = {rss}/{freedom} = {variance}$.",
    )


@drawn(topic=INFERENCE, section="which_features", difficulty=2, minutes=3)
def t_statistic_of_slope(rng: Generator) -> Number:
    slope, sigma, root = (
        pick(rng, [-3, -1.5, -0.6, 0.9, 1.2, 2.4]),
        pick(rng, [2, 3, 6]),
        pick(rng, [4, 5, 10]),
    )
    variance, spread = sigma**2, root**2
    return Number(
        f"A least-squares line with an intercept has the slope ${slope}$. The estimated "
        rf"variance of the noise is $\hat\sigma^2 = {variance}$, and the feature has "
        rf"$\sum_i (x_i - \bar x)^2 = {spread}$. What is the slope's t statistic, for the "
        "null hypothesis that the true slope is 0?",
        answer=slope * root / sigma,
        mistakes={
            "This divides by the slope's variance. The standard error is its square root.": slope
            * spread
            / variance,
            "This divides by the noise's standard deviation. The slope's standard error also "
            "depends on the feature's spread.": slope / sigma,
            "This is the standard error of the slope, which is only the first step.": sigma / root,
        },
        solution="The slope's standard error is "
        rf"$\sqrt{{{variance}/{spread}}} = {show(sigma / root)}$. So "
        f"$t = {slope}/{show(sigma / root)} = {show(slope * root / sigma)}$.",
    )


meaning_of_p_value = Question(
    Choice(
        "A weight has the p-value 0.03. Which event has probability 0.03?",
        right="A $|t|$ at least this large, if the true weight is 0",
        wrong={
            "A true weight of 0, given the $|t|$ that we observed": (
                "This reverses the condition. A p-value is computed by assuming the null "
                "hypothesis."
            ),
            "A $|t|$ at least this large, if the true weight is not 0": (
                "That probability would depend on how large the true weight is."
            ),
            "A wrong sign of the fitted weight": (
                "A p-value is about the results that a useless feature would give."
            ),
        },
        solution="A p-value assumes that the true weight is 0. It says how often chance alone "
        "would then give a t statistic at least as far from 0 as ours.",
    ),
    topic=INFERENCE,
    section="which_features",
)

weight_is_not_a_cause = Question(
    Choice(
        "A regression predicts a car's price from its age and its distance driven. Age has "
        "the weight $-400$ euros per year. What does this say?",
        right="At equal distance, a car one year older is predicted to cost 400 less.",
        wrong={
            "Over all the cars, those one year older cost 400 less on average.": (
                "Older cars have usually been driven further too, and distance has its own weight."
            ),
            "Keeping your car for one more year will lower its price by exactly 400.": (
                "A regression describes associations between cars. It does not promise what "
                "happens to one car."
            ),
            "Age matters more than distance, if the weight of distance is near 0.": (
                "The size of a weight depends on its feature's unit. A weight per metre would be "
                "tiny."
            ),
        },
        solution="A weight is the change in the prediction when its feature grows by 1 and all "
        "the other features stay the same.",
    ),
    topic=INFERENCE,
    section="questions",
)


@drawn(topic=INFERENCE, section="how_certain", difficulty=2, minutes=3)
def prediction_interval_end(rng: Generator) -> Number:
    error, sigma = pick(rng, [(3, 4), (5, 12), (6, 8), (8, 15), (9, 12), (7, 24)])
    predicted, end = 10 * rng.integers(8, 30), pick(rng, ["upper", "lower"])
    sign, total = {"upper": 1, "lower": -1}[end], np.hypot(error, sigma)
    return Number(
        f"A regression predicts {predicted} for a new row. The standard error of this fitted "
        f"mean is {error}, and the noise has the estimated standard deviation {sigma}. Take "
        f"a 95% interval to be 2 standard deviations on each side. What is the {end} end of "
        "the prediction interval for this row's target?",
        answer=predicted + 2 * sign * total,
        decimals=0,
        mistakes={
            "This is the confidence interval for the mean. A single row also has its own "
            "noise.": predicted + 2 * sign * error,
            "This allows for the noise, but not for the uncertainty of the fitted mean.": predicted
            + 2 * sign * sigma,
            "This adds the standard deviations. For independent "
            "errors, add the variances.": predicted + 2 * sign * (error + sigma),
        },
        solution="The two errors are independent, so their total has the standard deviation "
        rf"$\sqrt{{{error}^2 + {sigma}^2}} = {show(total)}$. The interval is "
        rf"${predicted} \pm {show(2 * total)}$, and its {end} end is "
        f"{show(predicted + 2 * sign * total)}.",
    )


adding_a_random_column = Question(
    Choice(
        "You add a column of random numbers to the features, and fit least squares again. "
        "Which result is impossible?",
        right="The training error rises.",
        wrong={
            "The training error falls.": (
                "A random column usually matches a little of the noise by chance."
            ),
            "The test error rises.": (
                "This is the usual result: the chance pattern does not hold on new rows."
            ),
            "The test error falls.": (
                "This is not the usual result, but it can happen by luck on one test set."
            ),
        },
        solution="The fit could give the new column the weight 0, and keep its old training "
        "error. It chooses the smallest training error, so that error cannot rise.",
    ),
    topic=OVERFITTING,
    section="test_error",
)

more_flexible_model = Question(
    Choice(
        "You raise the degree of a fitted polynomial from 1 to 12, with the same 20 training "
        "rows. The truth is a smooth curve. What usually happens?",
        right="The bias falls, and the variance rises.",
        wrong={
            "The bias rises, and the variance falls.": (
                "That happens when a model becomes less flexible."
            ),
            "The bias and the variance both fall.": (
                "Think how much a curve with 13 weights changes when it gets 20 other rows."
            ),
            "The bias and the noise both fall.": (
                "The noise belongs to the data. No choice of model changes it."
            ),
        },
        solution="The flexible model can follow the truth, so its average fit is closer to it. "
        "It also follows the noise, so its fits differ more between training sets.",
    ),
    topic=OVERFITTING,
    section="bias_idea",
)


@drawn(topic=OVERFITTING, section="bias_idea", difficulty=2, minutes=3)
def error_from_three_parts(rng: Generator) -> Number:
    truth, bias, spread, sigma = (
        rng.integers(10, 40),
        pick(rng, [-4, -3, -2, 2, 3, 5]),
        rng.integers(2, 6),
        rng.integers(2, 5),
    )
    mean, answer = truth + bias, bias**2 + spread**2 + sigma**2
    return Number(
        f"At a point $x$, the true function has the value {truth}. A new target there has "
        f"independent noise with mean 0 and standard deviation {sigma}. Over many training "
        f"sets, a model's prediction at $x$ has mean {mean} and standard deviation {spread}. "
        "What is its expected squared error on the new target?",
        answer=answer,
        decimals=0,
        mistakes={
            "This leaves out the noise of the new target.": answer - sigma**2,
            "The bias must be squared.": answer - bias**2 + bias,
            "This adds standard deviations. The decomposition uses variances.": bias**2
            + spread
            + sigma,
        },
        solution=f"The bias is ${mean} - {truth} = {bias}$. Add the squared bias, the variance "
        "of the prediction and the variance of the noise: "
        f"${added_squares([bias, spread, sigma])} = {answer}$.",
    )


@drawn(topic=OVERFITTING, section="bias_idea", difficulty=2, minutes=3)
def variance_of_predictions(rng: Generator) -> Number:
    predictions, truth = rng.integers(10, 22, 4), rng.integers(10, 22)
    require(predictions.sum() % 4 == 0)
    mean, variance = predictions.mean(), predictions.var()
    return Number(
        "Four training sets are possible, and they are equally likely. The models fitted to "
        f"them predict ${vector(predictions)}$ at a point where the true function has the "
        f"value {truth}. What is the variance term of the bias-variance decomposition at "
        "this point?",
        answer=variance,
        mistakes={
            "This measures the distances from the truth, so it includes the squared bias.": np.mean(
                (predictions - truth) ** 2
            ),
            "This is the squared bias.": (mean - truth) ** 2,
            "The four cases are the whole distribution, so "
            "each has the probability 1/4.": predictions.var(ddof=1),
        },
        solution=f"The variance compares the predictions with their own mean, {show(mean)}. It "
        f"is $({added((predictions - mean) ** 2)})/4 = {show(variance)}$. The true "
        "value is needed only for the bias.",
    )


derive_the_line = Question(
    Problem(
        r"""
        The line $w_0 + w_1 x$ has the errors $e_i = w_0 + w_1 x_i - y_i$ and the cost
        $J = \frac{1}{2n} \sum_i e_i^2$. The $x_i$ are not all equal.

        (a) Find both partial derivatives of $J$.

        (b) Show that the best line passes through the point of means, $(\bar x, \bar y)$.

        (c) Show that its slope is $\sum_i (x_i - \bar x)(y_i - \bar y)$ divided by
        $\sum_i (x_i - \bar x)^2$.

        (d) Every $x_i$ is replaced by $10 x_i + 3$. Find the new best weights in terms of the old
        ones.
        """,
        solution=r"""
        (a) By the chain rule, $\partial J/\partial w_0 = \frac1n \sum_i e_i$ and
        $\partial J/\partial w_1 = \frac1n \sum_i e_i x_i$.

        (b) At the minimum, the first derivative is zero: $w_0 + w_1 \bar x - \bar y = 0$. So the
        line predicts $\bar y$ at $\bar x$.

        (c) By (b), $e_i = w_1 (x_i - \bar x) - (y_i - \bar y)$. Both derivatives are zero, so
        $\sum_i e_i (x_i - \bar x) = 0$. Put in $e_i$ to get
        $w_1 \sum_i (x_i - \bar x)^2 = \sum_i (x_i - \bar x)(y_i - \bar y)$, and divide.

        (d) Each $x_i - \bar x$ becomes 10 times as large, so the slope becomes $w_1/10$. By (b),
        the intercept becomes $\bar y - (10 \bar x + 3) w_1/10 = w_0 - 0.3 w_1$. The predictions
        do not change.
        """,
        rubric={
            "(a) Finds both derivatives.": 2,
            "(b) Sets the derivative for the intercept to zero, and interprets it.": 2,
            "(c) Removes the intercept, and solves for the slope.": 4,
            "(d) Finds the new slope and the new intercept.": 2,
        },
    ),
    topic=SQUARES,
    section="normal",
    difficulty=2,
    minutes=15,
)

speed_of_descent = Question(
    Problem(
        r"""
        Gradient descent with learning rate $\eta > 0$ minimises
        $J = \frac{c}{2} \theta_1^2 + \frac{L}{2} \theta_2^2$, where $0 < c < L$. It starts at
        $(1, 1)$.

        (a) Find both weights after $k$ steps.

        (b) For which $\eta$ do both weights converge to 0?

        (c) Let $c = 1$, $L = 100$ and $\eta = 1/L$. About how many steps bring both weights below
        0.01?

        (d) Find the $\eta$ that makes the larger of $|1 - \eta c|$ and $|1 - \eta L|$ as small as
        possible. Explain why scaling the features can help more than this choice.
        """,
        solution=r"""
        (a) The gradient is $(c\theta_1, L\theta_2)$, so each step multiplies each weight by a
        fixed factor. After $k$ steps, $\theta_1 = (1 - \eta c)^k$ and $\theta_2 = (1 - \eta L)^k$.

        (b) Both factors must lie strictly between $-1$ and 1. So $\eta < 2/L$, which also gives
        $\eta < 2/c$.

        (c) $\theta_2$ is 0 after one step. We need $0.99^k < 0.01$, so
        $k > \log 0.01/\log 0.99 = 458.2$. It takes about 460 steps.

        (d) As $\eta$ grows, the first factor falls, and beyond $1/L$ the size of the second
        factor rises. The best rate makes them equal: $1 - \eta c = \eta L - 1$. So
        $\eta = 2/(L + c)$, and the factor is $(L - c)/(L + c)$. This is still near 1 if the
        condition number $L/c$ is large. Scaling changes the curvatures themselves. If they become
        equal, one step is enough.
        """,
        rubric={
            "(a) Finds both weights as powers.": 3,
            "(b) Finds the limit from the larger curvature.": 2,
            "(c) Finds about 460 steps.": 2,
            "(d) Makes the two factors equal in size, and explains the role of the condition "
            "number.": 3,
        },
    ),
    topic=DESCENT,
    section="two_curvatures",
    difficulty=2,
    minutes=15,
)

shrinking_a_mean = Question(
    Problem(
        r"""
        Targets are independent, with mean $\mu$ and variance $\sigma^2$. From $n$ training
        targets with mean $\bar y$, a model predicts $c \bar y$. Here $c$ is a fixed number.

        (a) Find the bias and the variance of this prediction.

        (b) Write its expected squared error on a new target.

        (c) Find the $c$ that minimises this error.

        (d) Let $\mu = 1$, $\sigma^2 = 4$ and $n = 4$. Compare the best $c$ with $c = 1$. What
        does this show about bias?
        """,
        solution=r"""
        (a) $\bar y$ has mean $\mu$ and variance $\sigma^2/n$. So the bias is $(c - 1)\mu$, and
        the variance is $c^2 \sigma^2/n$.

        (b) Add the squared bias, the variance and the noise:
        $(c - 1)^2 \mu^2 + c^2 \sigma^2/n + \sigma^2$.

        (c) The error is a parabola in $c$. Its derivative is $2(c - 1)\mu^2 + 2c\sigma^2/n$,
        which is zero at $c = \mu^2/(\mu^2 + \sigma^2/n)$.

        (d) The best $c$ is 0.5, with the error $0.25 + 0.25 + 4 = 4.5$. For $c = 1$, the error is
        $0 + 1 + 4 = 5$. So a biased model can be better, if it removes enough variance.
        """,
        rubric={
            "(a) Finds the bias and the variance.": 3,
            "(b) Adds all three terms.": 2,
            "(c) Differentiates, and solves for the best factor.": 3,
            "(d) Finds 4.5 and 5, and explains the trade-off.": 2,
        },
    ),
    topic=OVERFITTING,
    section="bias_idea",
    difficulty=2,
    minutes=15,
)
