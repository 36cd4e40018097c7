"""Questions on lesson 02: losses, linear classifiers, feature maps, and penalties."""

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
    bracket,
    drawn,
    pick,
    require,
    show,
    table,
    vector,
)
from mlcourse_lib.questions.writing import added, added_products, added_squares

RISK, LOGISTIC, SVM = "Loss and risk", "Logistic regression", "Support vector machines"
FEATURES, PENALTIES = "Feature maps and kernels", "Ridge and the lasso"


@drawn(topic=RISK, section="risk")
def best_constant(rng: Generator) -> Number:
    y = rng.permutation([*rng.choice(12, 4, replace=False), rng.integers(15, 40)])
    loss = pick(rng, ["square", "absolute"])
    require(y[2] != np.median(y))
    if loss == "square":
        formula, answer = "(y - a)^2", y.mean()
        mistakes = {
            "This is the median. Under the square loss, a distant target pulls the best "
            "prediction towards it.": np.median(y)
        }
        solution = (
            "The square loss is smallest at the mean of the targets: "
            f"$({added(y)})/5 = {show(answer)}$."
        )
    else:
        formula, answer = "|y - a|", np.median(y)
        mistakes = {
            "This is the mean. Under the absolute loss, only the number of targets on each "
            "side matters.": y.mean()
        }
        solution = (
            "The absolute loss is smallest at the median. The sorted targets are "
            f"${vector(np.sort(y))}$, so the median is {show(answer)}."
        )
    mistakes["This is halfway between the two extreme targets, and it ignores the others."] = (
        y.min() + y.max()
    ) / 2
    return Number(
        f"You must predict one number $a$ for all the targets ${vector(y)}$. Which $a$ has "
        f"the smallest mean {loss} loss, ${formula}$?",
        answer=answer,
        mistakes=mistakes,
        solution=solution,
    )


@drawn(topic=RISK, section="risk", difficulty=2, minutes=3)
def bayes_risk_from_table(rng: Generator) -> Number:
    shares = rng.permutation(pick(rng, [[0.2, 0.3, 0.5], [0.1, 0.3, 0.6], [0.1, 0.4, 0.5]]))
    positive = rng.choice([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], 3, replace=False)
    wrong, overall = np.minimum(positive, 1 - positive), shares @ positive
    return Number(
        "A feature $x$ has three possible values, and the label $y$ is $-1$ or $+1$. What is "
        "the Bayes risk under the 0-1 loss?"
        + table(["$x$", "A", "B", "C"], ["$P(x)$", *shares], [r"$P(y = +1 \mid x)$", *positive]),
        answer=shares @ wrong,
        mistakes={
            "This is the risk of always predicting the more common class. The Bayes "
            "predictor chooses separately for each $x$.": min(overall, 1 - overall),
            "This treats the three values of $x$ as equally likely.": wrong.mean(),
            "This is the accuracy of the Bayes predictor. The risk is its probability of a "
            "mistake.": 1 - shares @ wrong,
        },
        solution="For each $x$, the Bayes predictor chooses the more probable class. It is then "
        f"wrong with the probabilities ${vector(wrong)}$. Multiply each by $P(x)$, and "
        f"add: ${added(shares * wrong)} = {show(shares @ wrong)}$.",
    )


limit_of_more_data = Question(
    Choice(
        "You keep the same model family, and train on far more rows. What do you expect to fall?",
        right="Only the estimation error",
        wrong={
            "Only the approximation error": (
                "That error compares the best function in the family with the Bayes predictor. "
                "Does it involve the training rows?"
            ),
            "Only the Bayes risk": (
                "The Bayes risk depends on the distribution and the loss, and not on your sample."
            ),
            "Both the estimation and the approximation error": (
                "One of these two errors depends only on which functions the family contains."
            ),
        },
        solution="More rows help ERM to find the best function in the family, so the estimation "
        "error falls. The risk of that function and the Bayes risk do not depend on the "
        "sample.",
    ),
    topic=RISK,
    section="erm",
)


@drawn(topic=RISK, section="margins", difficulty=2, minutes=3)
def mean_hinge_loss(rng: Generator) -> Number:
    y, scores = (
        rng.permutation([-1, -1, 1, 1]),
        rng.choice([-3, -2, -1.5, -0.6, -0.2, 0.4, 0.8, 1.5, 2, 3], 4, replace=False),
    )
    margins = y * scores
    losses = np.maximum(0, 1 - margins)
    return Number(
        r"The hinge loss of a row with functional margin $m$ is $\max(0, 1 - m)$. What is "
        "the mean hinge loss of these rows?" + table(["Label", *y], ["Score", *scores]),
        answer=losses.mean(),
        mistakes={
            "This uses the score as the margin. Multiply the score by the label first.": np.maximum(
                0, 1 - scores
            ).mean(),
            "A correctly classified row also has a loss, if its margin is below 1.": np.mean(
                losses * (margins < 0)
            ),
            "A margin above 1 has the loss 0, and not a negative loss.": np.mean(1 - margins),
        },
        solution="A margin is the label times the score, so the margins are "
        f"${vector(margins)}$. The losses are ${vector(losses)}$, and their mean is "
        f"${show(losses.sum())}/4 = {show(losses.mean())}$.",
    )


why_a_surrogate = Question(
    Choice(
        "Why does gradient descent fail to minimise a linear classifier's mean 0-1 loss?",
        right="Its gradient is zero almost everywhere.",
        wrong={
            "Its gradient is very large for outliers.": (
                "A row far on the wrong side has the same 0-1 loss as a row just on the wrong side."
            ),
            "It has no smallest value.": (
                "The number of mistakes has only a few possible values, so one of them is the "
                "smallest."
            ),
            "It needs labels 0 and 1, which have no sign.": (
                "The name describes the values of the loss. The labels can be written in any way."
            ),
        },
        solution="A small change of the weights usually changes no predicted class. So the loss "
        "is flat, and its gradient gives no direction. A surrogate loss has a useful "
        "slope.",
    ),
    topic=RISK,
    section="margins",
)


@drawn(topic=LOGISTIC, section="logistic", difficulty=2, minutes=3)
def probability_of_a_class(rng: Generator) -> Number:
    w, x, b = (
        rng.choice([-2, -1, -0.5, 0.5, 1, 1.5], 2),
        rng.integers(1, 5, 2),
        pick(rng, [-3, -2, -1, 1, 2]),
    )
    label, score = pick(rng, [-1, 1]), x @ w + b
    require(abs(score) <= 2.5)
    answer = 1 / (1 + np.exp(-label * score))
    return Number(
        f"A logistic regression has $w = {vector(w)}$ and $b = {b}$. A positive score "
        f"favours class $+1$. What probability does it give to class ${label:+}$ at "
        f"$x = {vector(x)}$?",
        answer=answer,
        mistakes={
            "This is the probability of the other class. Check the sign in the exponent.": 1
            - answer,
            "This leaves the intercept out of the score.": 1 / (1 + np.exp(-label * (score - b))),
            "These are the odds, and not the probability.": np.exp(label * score),
        },
        solution=f"The score is $s = {added([*(x * w), b])} = {show(score)}$. Class $y$ has the "
        r"probability $\sigma(ys)$. Here that is "
        f"$1/(1 + e^{{{show(-label * score)}}}) = {show(answer, 3)}$.",
    )


@drawn(topic=LOGISTIC, section="logistic", difficulty=2, minutes=3)
def probability_after_a_change(rng: Generator) -> Number:
    before, weight, change = (
        pick(rng, [0.2, 0.5, 0.6, 0.75, 0.8]),
        pick(rng, [-0.8, -0.5, -0.3, 0.2, 0.4, 0.7]),
        pick(rng, [2, 3]),
    )
    odds, factor = before / (1 - before), np.exp(weight * change)
    after = odds * factor
    return Number(
        f"A logistic regression gives a row the probability {before} of class $+1$. One "
        f"feature has the weight ${weight}$ in the score for this class. That feature grows "
        f"by {change}, and the others stay the same. What is the new probability?",
        answer=after / (1 + after),
        mistakes={
            "This multiplies the probability by the factor. The factor multiplies the odds.": before
            * factor,
            "A weight adds to the score, and not to the probability.": before + weight * change,
            "These are the new odds. Turn them back into a probability.": after,
        },
        solution=f"The odds are ${before}/{show(1 - before)} = {show(odds)}$. They are "
        f"multiplied by $e^{{{show(weight * change)}}} = {show(factor, 3)}$, which "
        f"gives {show(after, 3)}. The probability is "
        f"${show(after, 3)}/{show(1 + after, 3)} = {show(after / (1 + after), 3)}$.",
    )


@drawn(topic=LOGISTIC, section="logistic")
def point_on_the_boundary(rng: Generator) -> Number:
    w, b, first = (
        np.array([pick(rng, [-3, -1, 1, 3]), pick(rng, [-4, -2, 2, 4, 5])]),
        rng.integers(-9, 10),
        rng.integers(1, 6),
    )
    rest = w[0] * first + b
    return Number(
        f"A logistic regression has $(w_1, w_2) = {vector(w)}$ and $b = {b}$. A row has "
        f"$x_1 = {first}$. For which $x_2$ are the two classes equally probable?",
        answer=-rest / w[1],
        mistakes={
            "This makes the score 0.5. It is the probability that must be 0.5.": (0.5 - rest)
            / w[1],
            "A term changes its sign when it moves to the other side of an equation.": rest / w[1],
            "This leaves out the intercept.": -w[0] * first / w[1],
        },
        solution="The probability is 0.5 where the score is 0. So "
        f"${added([w[0] * first, b])} + {bracket(w[1])} x_2 = 0$, which gives "
        f"$x_2 = {show(-rest / w[1])}$.",
    )


@drawn(topic=LOGISTIC, section="likelihood", difficulty=3, minutes=4)
def mean_logistic_loss(rng: Generator) -> Number:
    x, y = np.sort(rng.choice(5, 3, replace=False)), rng.permutation([-1, 1, pick(rng, [-1, 1])])
    w, b = pick(rng, [-1, 0.5, 1, 2]), pick(rng, [-3, -2, -1, 1])
    scores = w * x + b
    require(np.abs(scores).max() <= 3)
    losses = np.log1p(np.exp(-y * scores))
    return Number(
        rf"A logistic regression has $P(y = +1 \mid x) = \sigma(wx + b)$, with $w = {w}$ and "
        f"$b = {b}$. What is its mean logistic loss (the negative log-likelihood per row) "
        "on these rows? Use the natural logarithm." + table(["$x$", *x], ["$y$", *y]),
        answer=losses.mean(),
        mistakes={
            "This uses the probability of class $+1$ for every row. Use the probability of "
            "the row's own label.": np.log1p(np.exp(-scores)).mean(),
            "This is the sum of the losses. Divide by the number of rows.": losses.sum(),
            "This uses logarithms to base 10.": losses.mean() / np.log(10),
        },
        solution=f"The scores are ${vector(scores)}$, so the margins are "
        rf"${vector(y * scores)}$. The losses $\log(1 + e^{{-m}})$ are "
        f"${vector(losses, 3)}$. Their mean is {show(losses.mean(), 3)}.",
    )


@drawn(topic=LOGISTIC, section="gradient", difficulty=3, minutes=4)
def logistic_gradient_step(rng: Generator) -> Number:
    x, y = rng.choice([-2, -1, 1, 2, 3], 2, replace=False), rng.permutation([-1, 1])
    w, eta = pick(rng, [-1, -0.5, 0.5, 1]), pick(rng, [0.2, 0.5, 1])
    margins = y * w * x
    wrong = 1 / (1 + np.exp(margins))
    gradient = -np.mean(wrong * y * x)
    require(abs(w - eta * gradient) > 0.1)
    return Number(
        "A logistic regression has one weight and no intercept. It minimises the mean of "
        r"$\log(1 + e^{-ywx})$ over these rows, with the natural logarithm."
        + table(["$x$", *x], ["$y$", *y])
        + f"Take one step of gradient descent from $w = {w}$, with learning rate {eta}. What "
        "is the new $w$?",
        answer=w - eta * gradient,
        mistakes={
            "This step has the wrong sign. The loss falls when the margin grows.": w
            + eta * gradient,
            "This weights each row by the probability of its right class. The derivative has "
            "the probability of the wrong class.": w + eta * np.mean((1 - wrong) * y * x),
            "This adds the rows' gradients. The objective is their mean.": w - 2 * eta * gradient,
        },
        solution=rf"The margins $m = ywx$ are ${vector(margins)}$, so the values of $\sigma(-m)$ "
        rf"are ${vector(wrong, 3)}$. The rows' derivatives $-\sigma(-m)\,yx$ are "
        f"${vector(-wrong * y * x, 3)}$, with mean ${show(gradient, 3)}$. The new "
        "weight is "
        rf"${w} - {eta} \cdot {bracket(gradient, 3)} = {show(w - eta * gradient, 3)}$.",
    )


separable_without_penalty = Question(
    Choice(
        "You train logistic regression without a penalty on linearly separable rows. "
        "Gradient descent already classifies them all correctly, and you let it continue. "
        "What happens?",
        right="The weights keep growing, and the loss keeps falling.",
        wrong={
            "The weights stop changing, because the loss is 0.": (
                "The logistic loss is positive for every margin, even a large one."
            ),
            "The weights shrink towards 0, and the loss keeps falling.": (
                "Smaller weights give smaller margins. Nothing in this objective prefers them."
            ),
            "The weights keep growing, and the training loss rises.": (
                "All the margins are positive. See what happens to the loss when you double them."
            ),
        },
        solution="Multiplying the weights by a number above 1 makes every positive margin "
        "larger, and lowers every loss. So no finite weights are the best. A penalty "
        "repairs this.",
    ),
    topic=LOGISTIC,
    section="regularisation",
)


@drawn(topic=LOGISTIC, section="regularisation")
def threshold_from_costs(rng: Generator) -> Number:
    alarm, miss = rng.choice([1, 2, 3, 4, 5, 7, 9, 12, 15], 2, replace=False)
    thing, state = pick(rng, [("banknote", "forged"), ("part", "faulty"), ("file", "infected")])
    return Number(
        f"A {thing} is {state} with probability $p$. Rejecting a good {thing} costs {alarm}, "
        f"and accepting a bad one costs {miss}. Correct decisions cost nothing. Above which "
        "$p$ does rejecting have the lower expected cost?",
        answer=alarm / (alarm + miss),
        mistakes={
            "This exchanges the two costs. If accepting a bad one is expensive, you should "
            "reject at a low probability.": miss / (alarm + miss),
            "This threshold is right only when both mistakes cost the same.": 0.5,
            "This is the threshold for the odds, and not for the probability.": alarm / miss,
        },
        solution=rf"Rejecting has the expected cost ${alarm} \cdot (1 - p)$, and accepting has "
        rf"${miss} \cdot p$. They are equal at "
        f"$p = {alarm}/{alarm + miss} = {show(alarm / (alarm + miss), 3)}$. Above "
        "this, rejecting is cheaper.",
    )


@drawn(topic=SVM, section="distance", difficulty=2, minutes=3)
def geometric_margin(rng: Generator) -> Number:
    w = rng.permutation(pick(rng, [[3, 4], [6, 8], [1.5, 2]])) * np.array([1, pick(rng, [-1, 1])])
    x, b, y = rng.integers(-3, 6, 2), rng.integers(-8, 9), pick(rng, [-1, 1])
    score, length = x @ w + b, np.linalg.norm(w)
    return Number(
        f"A linear classifier has $w = {vector(w)}$ and $b = {b}$. What is the geometric "
        f"margin of the row $x = {vector(x)}$ with label ${y:+}$? This margin is negative on "
        "the wrong side of the boundary.",
        answer=y * score / length,
        mistakes={
            "This is the functional margin, which is not yet a distance.": y * score,
            "This divides by the squared length of $w$.": y * score / length**2,
            "The sign is wrong. It comes from the label times the score.": -y * score / length,
        },
        solution=f"The score is ${added([*(x * w), b])} = {show(score)}$. Multiply by the label "
        f"to get the functional margin, ${show(y * score)}$. Divide by "
        rf"$\lVert w \rVert = {show(length)}$ to get ${show(y * score / length)}$.",
    )


@drawn(topic=SVM, section="widest", difficulty=2, minutes=3)
def hard_margin_weight(rng: Generator) -> Number:
    x, side = np.sort(rng.choice(np.arange(-4, 14), 5, replace=False)), pick(rng, [-1, 1])
    y, gap = side * np.array([-1, -1, 1, 1, 1]), x[2] - x[1]
    return Number(
        r"A hard-margin SVM minimises $w^2$, with $y(wx + b) \ge 1$ for every row. What is "
        "$w$ for these rows?" + table(["$x$", *x], ["$y$", *y]),
        answer=2 * side / gap,
        mistakes={
            "Across the band, the score changes by 2, and not by 1.": side / gap,
            "The sign is wrong. The score must be positive on the side of class $+1$.": -2
            * side
            / gap,
            "This uses the means of the classes. Only the nearest rows decide the band.": 2
            * side
            / (x[2:].mean() - x[:2].mean()),
        },
        solution=f"The nearest rows of different classes are at ${x[1]}$ and ${x[2]}$. Their "
        f"scores must be ${-side}$ and ${side}$. So the score changes by ${2 * side}$ "
        f"over a distance of {gap}, and "
        f"$w = {2 * side}/{gap} = {show(2 * side / gap, 3)}$.",
    )


@drawn(topic=SVM, section="widest", difficulty=2, minutes=3)
def band_width_from_picture(rng: Generator) -> Number:
    low, step = (
        rng.integers(2, 5, 2),
        np.array(
            pick(
                rng,
                [
                    (1, 2),
                    (2, 1),
                    (2, 2),
                    (3, 1),
                    (1, 3),
                    (2, 3),
                    (3, 2),
                    (3, 3),
                    (4, 2),
                    (3, 4),
                    (4, 1),
                ],
            )
        ),
    )
    offsets = np.array([(0, 1), (1, 0), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2)])
    circles = np.vstack([low, low - rng.permutation(offsets)[:3]])
    triangles = np.vstack([low + step, low + step + rng.permutation(offsets)[:3]])
    width = np.linalg.norm(step)

    def draw(ax: Axes) -> None:
        ax.plot(*circles.T, "o", color=INK, markerfacecolor="white", clip_on=False, zorder=3)
        ax.plot(*triangles.T, "^", color=INK, clip_on=False, zorder=3)
        ax.set(xlabel="$x_1$", ylabel="$x_2$", xticks=range(11), yticks=range(11), aspect="equal")
        ax.grid(alpha=0.4)

    return Number(
        "The circles and the triangles are two classes, and all coordinates are whole "
        "numbers. What is the full width of the maximum-margin classifier's margin band, "
        "from one edge to the other?",
        picture=Picture(
            f"Circles at {', '.join(map(vector, circles))}. Triangles at "
            f"{', '.join(map(vector, triangles))}.",
            draw,
        ),
        answer=width,
        mistakes={
            "This is the distance from the boundary to one edge, which is half of the width.": width
            / 2,
            "This is the width of the best horizontal or vertical band. A tilted band is "
            "wider.": step.max(),
            "This is the length of $w$, which is 2 divided by the width.": 2 / width,
        },
        solution=f"The nearest pair from different classes is ${vector(low)}$ and "
        f"${vector(low + step)}$. No band can be wider than their distance. The band "
        "perpendicular to the segment between them contains no other point. So the "
        rf"width is $\sqrt{{{added_squares(step)}}} = {show(width, 3)}$.",
    )


@drawn(topic=SVM, section="soft", difficulty=2, minutes=3)
def soft_margin_objective(rng: Generator) -> Number:
    x, y = np.sort(rng.choice(7, 4, replace=False)), np.array([-1, *rng.permutation([-1, 1]), 1])
    w, b, lam = pick(rng, [0.5, 2]), rng.integers(-7, 0), pick(rng, [0.2, 0.4, 0.8])
    margins = y * (w * x + b)
    losses, penalty = np.maximum(0, 1 - margins), lam * w**2
    require(0 < losses.sum() < 7)
    return Number(
        rf"A soft-margin SVM minimises the mean hinge loss plus ${lam}\,w^2$. What is this "
        f"objective at $w = {w}$ and $b = {b}$, on these rows?" + table(["$x$", *x], ["$y$", *y]),
        answer=losses.mean() + penalty,
        mistakes={
            "This leaves out the penalty.": losses.mean(),
            "This uses the sum of the hinge losses instead of their mean.": losses.sum() + penalty,
            "The intercept is not penalised.": losses.mean() + penalty + lam * b**2,
        },
        solution=f"The margins $y(wx + b)$ are ${vector(margins)}$, so the hinge losses "
        rf"$\max(0, 1 - m)$ are ${vector(losses)}$. Add their mean and the penalty: "
        f"${show(losses.mean())} + {show(penalty)} = {show(losses.mean() + penalty)}$.",
    )


wider_band = Question(
    Choice(
        r"A soft-margin SVM minimises the mean hinge loss plus $\lambda \lVert w \rVert^2$. "
        r"You make $\lambda$ much larger. What usually happens?",
        right="The band widens, and more rows lie inside it.",
        wrong={
            "The band narrows, and fewer rows lie inside it.": "The width of the band is "
            r"$2/\lVert w \rVert$. What does "
            "a larger penalty do to $w$?",
            "The band widens, and the hinge loss falls.": (
                "The objective now cares less about the hinge loss, so that loss cannot improve."
            ),
            "The band narrows, and the hinge loss rises.": (
                "A larger penalty makes $w$ shorter. Short weights make the score change slowly."
            ),
        },
        solution=r"A larger $\lambda$ makes $w$ shorter, so the width $2/\lVert w \rVert$ grows. "
        "More rows then have a margin below 1, and the hinge loss rises.",
    ),
    topic=SVM,
    section="soft",
)

row_that_does_not_matter = Question(
    Choice(
        "Four rows of a fitted soft-margin SVM have these functional margins. Which row can "
        "you move a little, in any direction, without changing the fit?",
        right="The row with margin 1.8",
        wrong={
            "The row with margin 1": (
                "This row is on the edge of the band. A small move can take it inside."
            ),
            "The row with margin 0.4": (
                "This row is classified correctly, but its hinge loss is not 0."
            ),
            "The row with margin $-2.5$": (
                "A misclassified row is a support vector, however far it is from the boundary."
            ),
        },
        solution="The hinge loss is 0 and flat for margins above 1. So the row with margin 1.8 "
        "is not a support vector, and a small move keeps its loss at 0.",
    ),
    topic=SVM,
    section="predict_svm",
)


feature_for_an_interval = Question(
    Choice(
        "Class $+1$ has $2 < x < 6$, and class $-1$ has all other $x$. On which single "
        "feature does one threshold separate the classes?",
        right="$(x - 4)^2$",
        wrong={
            "$x^2$": "Try $x = 0$, 4 and 8. The positive row is still between the negative rows.",
            "$(x - 4)^3$": "This function is increasing, so it keeps the rows in the same order.",
            "$|x - 2| + 6$": "The rows $x = 1$ and $x = 3$ get the same value, but their classes "
            "differ.",
        },
        solution="Class $+1$ is the set of points less than 2 away from 4. That is exactly "
        "$(x - 4)^2 < 4$.",
    ),
    topic=FEATURES,
    section="features",
)


@drawn(topic=FEATURES, section="features")
def number_of_quadratic_features(rng: Generator) -> Number:
    d = rng.integers(4, 31)
    pairs = d * (d - 1) // 2
    return Number(
        f"A table has {d} features. How many different polynomial features of degree 1 or 2 "
        "are there? Count the original features, but not the constant.",
        answer=2 * d + pairs,
        decimals=0,
        mistakes={
            "This leaves out the products of two different features.": 2 * d,
            "This counts $x_1 x_2$ and $x_2 x_1$ separately, but they are the same feature.": d
            + d * d,
            "This leaves out either the squares or the original features.": d + pairs,
        },
        solution=f"There are {d} original features, {d} squares, and "
        rf"${d} \cdot {d - 1}/2 = {pairs}$ products of two different features. The "
        f"total is {2 * d + pairs}.",
    )


@drawn(topic=FEATURES, section="features", difficulty=2, minutes=3)
def value_of_linear_spline(rng: Generator) -> Number:
    knots, w = pick(rng, [4, 8]) * np.arange(4), rng.choice(12, 4, replace=False)
    j, fraction = rng.integers(3), pick(rng, [0.25, 0.75])
    x, answer = knots[j] + fraction * knots[1], (1 - fraction) * w[j] + fraction * w[j + 1]
    return Number(
        f"A spline of degree 1 has the knots ${vector(knots)}$. Each B-spline is 1 at its "
        f"own knot and 0 at the other knots. Their weights are ${vector(w)}$, and there is "
        f"no intercept. What is the spline's value at $x = {show(x)}$?",
        answer=answer,
        mistakes={
            "This exchanges the two B-splines. The nearer knot has the larger share.": fraction
            * w[j]
            + (1 - fraction) * w[j + 1],
            "The two B-splines are equal only halfway between their knots.": (w[j] + w[j + 1]) / 2,
            "This uses only the nearest knot, which gives flat steps instead of straight "
            "pieces.": w[j + round(fraction)],
        },
        solution=f"Only the B-splines of the knots {knots[j]} and {knots[j + 1]} are not zero "
        f"here. Their values are {1 - fraction} and {fraction}. So the spline is "
        f"${added_products([1 - fraction, fraction], w[j : j + 2])} = {show(answer)}$.",
    )


@drawn(topic=PENALTIES, section="ridge", difficulty=2, minutes=3)
def ridge_with_one_feature(rng: Generator) -> Number:
    x, y = (
        np.array(pick(rng, [[-2, -1, 1, 2], [-3, -1, 1, 3], [-3, 0, 1, 2], [-2, -2, 1, 3]])),
        np.sort(rng.integers(-8, 9, 4)),
    )
    require(y.sum() == 0)
    lam = pick(rng, [0.5, 1.5, 2, 2.5, 3, 5])
    answer = x @ y / (x @ x + 4 * lam)
    return Number(
        r"Ridge regression minimises $\frac1n \sum_i (y_i - w x_i)^2 + \lambda w^2$. What "
        rf"is $w$ for these centred rows, with $\lambda = {lam}$?"
        + table(["$x$", *x], ["$y$", *y]),
        answer=answer,
        mistakes={
            "This is the least-squares weight, without the penalty.": x @ y / (x @ x),
            r"The loss is a mean. When you multiply the equation by $n$, $\lambda$ is "
            "multiplied too.": x @ y / (x @ x + lam),
            r"Dividing the least-squares weight by $1 + \lambda$ is right only for a "
            "standardised feature.": x @ y / (x @ x) / (1 + lam),
        },
        solution=r"The derivative is zero when $(\sum_i x_i^2 + n\lambda)\,w = \sum_i x_i y_i$. "
        rf"So $w = {x @ y}/({x @ x} + 4 \cdot {lam}) = {show(answer, 3)}$.",
    )


ridge_and_training_error = Question(
    Choice(
        r"A ridge regression has an intercept, which is not penalised. You raise $\lambda$ step "
        "by step, from 0 to a huge value. What does the training MSE do?",
        right="It rises, towards the variance of the targets.",
        wrong={
            "It first falls, and then rises.": (
                "The error on new data often does that. But least squares already has the smallest "
                "training error."
            ),
            "It rises, and grows without any limit.": (
                "With all the weights at 0, the unpenalised intercept still predicts something."
            ),
            "It falls, towards the variance of the noise in the targets.": (
                "A penalty moves the weights away from those that fit the training rows best."
            ),
        },
        solution="The penalty moves the weights from the least-squares solution towards 0. In "
        "the end, the model predicts the mean target, whose MSE is the variance of the "
        "targets.",
    ),
    topic=PENALTIES,
    section="ridge",
)


@drawn(topic=PENALTIES, section="prior", difficulty=2, minutes=3)
def strength_from_prior(rng: Generator) -> Number:
    n, sigma, prior = (
        pick(rng, [10, 20, 25, 40, 50]),
        pick(rng, [2, 3, 4, 5, 6]),
        pick(rng, [0.2, 0.5, 2]),
    )
    answer = sigma**2 / (n * prior**2)
    return Number(
        f"A linear model has {n} rows with independent normal noise of standard deviation "
        f"{sigma}. The weights have independent normal priors, with mean 0 and standard "
        f"deviation {prior}. The MAP estimate minimises the mean squared error plus "
        r"$\lambda \lVert w \rVert^2$. What is $\lambda$?",
        answer=answer,
        decimals=3,
        mistakes={
            "This is the strength for a sum of squared errors. The objective here uses their "
            "mean.": n * answer,
            "This uses standard deviations. The exponent of a normal density has the "
            "variance.": sigma / (n * prior),
            "The ratio is upside down. More noise should give a stronger penalty.": prior**2
            / (n * sigma**2),
        },
        solution="Apart from a constant, minus the log-posterior is "
        rf"$\text{{RSS}}/(2\sigma^2) + \lVert w \rVert^2/(2\sigma_w^2)$. Multiply by "
        r"$2\sigma^2/n$ to get $\lambda = \sigma^2/(n\sigma_w^2)$. Here that is "
        rf"${sigma**2}/({n} \cdot {show(prior**2)}) = {show(answer)}$.",
    )


@drawn(topic=PENALTIES, section="lasso", difficulty=2, minutes=3)
def lasso_with_one_feature(rng: Generator) -> Number:
    z, lam = (
        pick(rng, [-1, 1]) * pick(rng, [0.8, 1.4, 2.2, 2.6, 3, 4, 4.5, 6]),
        pick(rng, [1, 2, 3, 4]),
    )
    answer = np.sign(z) * max(abs(z) - lam / 2, 0)
    return Number(
        "With one standardised feature, the lasso minimises $(w - z)^2 + \\lambda |w|$, "
        f"where $z$ is the least-squares weight. What is $w$ for $z = {z}$ and "
        f"$\\lambda = {lam}$?",
        answer=answer,
        mistakes={
            r"This moves $z$ by the whole of $\lambda$. The derivative of the square has a "
            "factor 2, and the weight never passes 0.": z - np.sign(z) * lam,
            "This is the ridge weight, for the penalty on $w^2$.": z / (1 + lam),
            "This moves the weight away from 0. The penalty pulls it towards 0.": z
            + np.sign(z) * lam / 2,
        },
        solution=rf"Soft thresholding moves $z$ towards 0 by $\lambda/2 = {show(lam / 2)}$, and "
        "stops at 0. The size of the weight is "
        rf"$\max({abs(z)} - {show(lam / 2)}, 0) = {show(abs(answer))}$, so "
        f"$w = {show(answer)}$.",
    )


lasso_and_units = Question(
    Choice(
        "The lasso keeps the feature “length in metres”. You convert only this feature to "
        r"kilometres, do not standardise, and keep $\lambda$. What is likely?",
        right="The feature is dropped, because it needs a larger weight.",
        wrong={
            "The feature is dropped, because it needs a smaller weight.": (
                "The values are now 1,000 times smaller. Which weight gives the same prediction?"
            ),
            "The feature is kept, and the predictions stay the same.": (
                "That is true for least squares. A penalty depends on the size of the weight."
            ),
            "The feature is kept, and it is shrunk less than before.": (
                "Compare the penalty that the same effect on the prediction costs in each unit."
            ),
        },
        solution="The values become 1,000 times smaller, so the same effect needs a weight 1,000 "
        "times larger. Its penalty is 1,000 times larger too, so the lasso is likely to "
        "set it to 0.",
    ),
    topic=PENALTIES,
    section="lasso",
)

choosing_a_penalty = Question(
    Choice(
        "You have 200 sensors, and believe that about 10 of them matter. You want a linear "
        "model that lets you switch off the others. Which method fits this aim?",
        right="The lasso, with a moderate penalty",
        wrong={
            "Ridge, with a very large penalty": (
                "Ridge makes weights small, but almost never exactly 0. The model still reads "
                "every sensor."
            ),
            "Least squares on standardised features": (
                "Standardising changes the size of the weights, but it does not set any to 0."
            ),
            "The lasso, with the penalty that gives the lowest training error": (
                "The training error is lowest with no penalty at all."
            ),
        },
        solution="The L1 penalty has a corner at 0, so it sets weak weights exactly to 0. Their "
        "sensors are then not needed.",
    ),
    topic=PENALTIES,
    section="lasso",
)


@drawn(topic=RISK, section="quantile", difficulty=2, minutes=3)
def best_pinball_constant(rng: Generator) -> Number:
    y, tau = (
        rng.choice(np.arange(1, 40), 7, replace=False),
        pick(rng, [0.2, 0.25, 0.3, 0.7, 0.75, 0.8]),
    )
    ordered, below = np.sort(y), int(7 * tau)
    return Number(
        f"Predicting too low costs {tau} per unit, and predicting too high costs "
        f"{show(1 - tau)} per unit. Which single prediction has the smallest total cost on "
        f"the targets ${vector(y)}$?",
        answer=ordered[below],
        decimals=0,
        mistakes={
            "This exchanges the two costs. If a low prediction is expensive, you should "
            "predict high.": ordered[6 - below],
            "The median is the best only if the two costs are equal.": ordered[3],
        },
        solution=rf"This is the pinball loss with $\tau = {tau}$. Raising the prediction helps "
        rf"while fewer than ${tau} \cdot 7 = {show(7 * tau)}$ targets are below it. So "
        f"the best prediction is number {below + 1} of the sorted targets "
        f"${vector(ordered)}$, which is {ordered[below]}.",
    )


@drawn(topic=FEATURES, section="kernel_trick", difficulty=2, minutes=3)
def kernel_prediction(rng: Generator) -> Number:
    rows, x, alpha = (
        rng.integers(-2, 4, (2, 2)),
        rng.choice([-1, 1, 2], 2),
        rng.choice([-2, -1, 2, 3], 2, replace=False),
    )
    dots = rows @ x
    kernels = (1 + dots) ** 2
    return Number(
        r"A model predicts $f(x) = \sum_i \alpha_i\,\kappa(x, x_i)$, with the kernel "
        rf"$\kappa(x, x') = (1 + x^\top x')^2$. Its training rows are ${vector(rows[0])}$ "
        rf"and ${vector(rows[1])}$, with $\alpha = {vector(alpha)}$. What does it predict at "
        f"$x = {vector(x)}$?",
        answer=alpha @ kernels,
        decimals=0,
        mistakes={
            "This leaves out the square in the kernel.": alpha @ (1 + dots),
            "Add the 1 before you square.": alpha @ (1 + dots**2),
        },
        solution=f"The dot products of $x$ with the two rows are ${vector(dots)}$. So the kernel "
        f"values are ${vector(kernels)}$, and the prediction is "
        f"${added_products(alpha, kernels)} = {alpha @ kernels}$.",
    )


not_always_a_kernel = Question(
    Choice(
        r"The functions $\kappa_1$ and $\kappa_2$ are valid kernels. Which of these can fail "
        "to be a valid kernel?",
        right=r"$\kappa_1 - \kappa_2$",
        wrong={
            r"$\kappa_1 + \kappa_2$": (
                "Join the two feature vectors into one longer vector, and take the dot product."
            ),
            r"$\kappa_1 \cdot \kappa_2$": (
                "Use all the products of one feature from each kernel as the new features."
            ),
            r"$3\kappa_1 + 1$": (
                "Scale every feature by the same number, and add one constant feature."
            ),
        },
        solution=r"A kernel has $\kappa(x, x) = \lVert \phi(x) \rVert^2 \ge 0$. With "
        r"$\kappa_2 = 2\kappa_1$, the difference is $-\kappa_1$, which breaks this rule.",
    ),
    topic=FEATURES,
    section="valid",
)

bayes_predictor_of_logistic_loss = Question(
    Problem(
        r"""
        At a fixed $x$, the label is $+1$ with probability $p$, and $-1$ otherwise, where
        $0 < p < 1$. A model gives this $x$ the score $s$.

        (a) Write the expected logistic loss as a function of $s$. The loss is $\log(1 + e^{-ys})$.

        (b) Show that its derivative is $\sigma(s) - p$, where $\sigma(s) = 1/(1 + e^{-s})$. Find
        the best score.

        (c) Show that the sign of this score is the Bayes predictor for the 0-1 loss, if
        $p \ne 0.5$.

        (d) For $p > 0.5$, find the best score under the hinge loss, $\max(0, 1 - ys)$. Why does
        an SVM give no probabilities?
        """,
        solution=r"""
        (a) It is $p \log(1 + e^{-s})$ plus $(1 - p) \log(1 + e^{s})$.

        (b) The derivative is $-p\,\sigma(-s) + (1 - p)\,\sigma(s)$. With
        $\sigma(-s) = 1 - \sigma(s)$, this is $\sigma(s) - p$. It rises with $s$, so the minimum
        is where $\sigma(s) = p$. That is $s = \log(p/(1 - p))$.

        (c) This score is positive exactly when $p > 0.5$. So its sign is the more probable class.

        (d) For $-1 \le s \le 1$, the expected loss is
        $p(1 - s) + (1 - p)(1 + s) = 1 + (1 - 2p)s$, which falls as $s$ grows. Below $-1$ it is
        $p(1 - s)$, which also falls. Above 1 it is $(1 - p)(1 + s)$, which rises. So the best
        score is 1 for every $p > 0.5$. The score gives the class, but does not say how large $p$
        is.
        """,
        rubric={
            "(a) Weights the two losses by their probabilities.": 2,
            "(b) Differentiates, and finds the logit.": 3,
            "(c) Links the sign to the more probable class.": 1,
            "(d) Finds the score 1, and notes that it does not depend on the probability.": 4,
        },
    ),
    topic=RISK,
    section="likelihood",
    difficulty=3,
    minutes=18,
)

soft_margin_on_two_rows = Question(
    Problem(
        r"""
        Two rows have one feature: $x = -2$ with label $-1$, and $x = 2$ with label $+1$. The
        score is $wx$, with no intercept. An SVM minimises the mean hinge loss plus $\lambda w^2$,
        where $\lambda > 0$.

        (a) Write the objective as a function of $w$.

        (b) Find the hard-margin weight, and the width of its margin band.

        (c) Find the soft-margin weight for every $\lambda$.

        (d) For $\lambda = 4$, give the width of the band and each row's slack. Is either row
        misclassified?
        """,
        solution=r"""
        (a) Both rows have the margin $2w$. So the objective is $\max(0, 1 - 2w) + \lambda w^2$.

        (b) The smallest $w$ with $2w \ge 1$ is 0.5. The width is $2/0.5 = 4$.

        (c) For $w > 0.5$, the objective is $\lambda w^2$, which rises. For $w < 0.5$, its
        derivative is $-2 + 2\lambda w$, which is zero at $w = 1/\lambda$. This point is below 0.5
        only if $\lambda > 2$. Otherwise the objective falls until the corner at 0.5. So
        $w = \min(0.5, 1/\lambda)$.

        (d) $w = 0.25$, so the width is 8. Each margin is 0.5, so each slack is 0.5. Both rows are
        inside the band, but both are classified correctly.
        """,
        rubric={
            "(a) Finds the margins and the objective.": 2,
            "(b) Finds the weight 0.5 and the width 4.": 2,
            "(c) Treats both sides of the corner, and finds both cases.": 4,
            "(d) Finds the width and the slack, and sees no mistake.": 2,
        },
    ),
    topic=SVM,
    section="soft",
    difficulty=2,
    minutes=15,
)

ridge_with_equal_columns = Question(
    Problem(
        r"""
        Ridge regression on centred data minimises
        $\frac1n \lVert y - Xw \rVert^2 + \lambda \lVert w \rVert^2$, with $\lambda > 0$.

        (a) Derive the linear equation that the best $w$ satisfies.

        (b) Prove that this equation has exactly one solution, for any $X$.

        (c) Two columns of $X$ are equal. Prove that ridge gives them equal weights.

        (d) Does the lasso have to give them equal weights? Explain.
        """,
        solution=r"""
        (a) The gradient is $\frac2n X^\top (Xw - y) + 2\lambda w$. Setting it to zero gives
        $(X^\top X + n\lambda I)\,w = X^\top y$.

        (b) Call the matrix $A$. For $v \ne 0$, we have
        $v^\top A v = \lVert Xv \rVert^2 + n\lambda \lVert v \rVert^2 > 0$. So $Av \ne 0$, and the
        square matrix $A$ has an inverse.

        (c) The predictions depend only on the sum $c$ of the two weights. Write them as $c/2 + t$
        and $c/2 - t$. Their squares add up to $c^2/2 + 2t^2$, which is smallest only at $t = 0$.

        (d) No. For any two weights with the same sign and the sum $c$, the L1 penalty is $|c|$.
        So $(c, 0)$ and $(c/2, c/2)$ have the same objective.
        """,
        rubric={
            "(a) Finds the gradient and the equation.": 3,
            "(b) Shows that the matrix has an inverse.": 3,
            "(c) Fixes the sum, and minimises the penalty, or argues from symmetry and "
            "uniqueness.": 2,
            "(d) Shows that unequal weights can have the same L1 penalty.": 2,
        },
    ),
    topic=PENALTIES,
    section="ridge",
    difficulty=2,
    minutes=15,
)
