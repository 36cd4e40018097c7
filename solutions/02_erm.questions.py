"""Exam questions on lesson 02. Students do not receive this file."""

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

LOGISTIC, SVM, PENALTIES = "Logistic regression", "Support vector machines", "Ridge and the lasso"


@drawn(topic=LOGISTIC, section="logistic", difficulty=2, minutes=3)
def dose_for_a_probability(rng: Generator) -> Number:
    w, b, wanted = (
        pick(rng, [0.4, 0.5, 0.8, 1.5, 2]),
        rng.integers(-8, -2),
        pick(rng, [0.2, 0.25, 0.75, 0.8, 0.9]),
    )
    odds = wanted / (1 - wanted)
    return Number(
        f"A dose $x$ cures an infection with probability $1/(1 + e^{{-s}})$, where "
        f"$s = {w}x - {-b}$. Which dose cures it with probability {wanted}?",
        answer=(np.log(odds) - b) / w,
        mistakes={
            "This sets the score equal to the probability.": (wanted - b) / w,
            "The score is the logarithm of the odds, and not of the probability.": (
                np.log(wanted) - b
            )
            / w,
            "The odds are upside down: this dose fails with the given probability.": (
                -np.log(odds) - b
            )
            / w,
        },
        solution="The score must be the logit, "
        rf"$\log({wanted}/{show(1 - wanted)}) = {show(np.log(odds), 3)}$. So "
        f"$x = ({show(np.log(odds), 3)} + {-b})/{w}$, which is "
        f"{show((np.log(odds) - b) / w, 2)}.",
    )


@drawn(topic=LOGISTIC, section="logistic", difficulty=2, minutes=3)
def weight_from_two_probabilities(rng: Generator) -> Number:
    x, chances = (
        np.sort(rng.choice(6, 2, replace=False)),
        rng.choice([0.1, 0.2, 0.4, 0.5, 0.75, 0.8, 0.9], 2, replace=False),
    )
    logits, gap = np.log(chances / (1 - chances)), x[1] - x[0]
    answer = (logits[1] - logits[0]) / gap
    return Number(
        r"The model $P(y = +1 \mid x) = \sigma(wx + b)$, with the sigmoid function $\sigma$, "
        "gives these two probabilities. Find $w$." + table(["$x$", *x], ["Probability", *chances]),
        answer=answer,
        mistakes={
            "The logit is linear in the feature, but the probability is not.": (
                chances[1] - chances[0]
            )
            / gap,
            "This takes logarithms of the probabilities instead of the odds.": np.log(
                chances[1] / chances[0]
            )
            / gap,
        },
        solution=r"The two scores are the logits $\log(p/(1 - p))$, which are "
        f"${vector(logits, 3)}$. The weight is their slope: "
        f"${show(logits[1] - logits[0], 3)}/{gap} = {show(answer, 3)}$.",
    )


@drawn(topic=LOGISTIC, section="likelihood", difficulty=2, minutes=3)
def best_intercept_alone(rng: Generator) -> Number:
    positives, negatives = 5 * rng.choice(np.arange(1, 13), 2, replace=False)
    share, answer = positives / (positives + negatives), np.log(positives / negatives)
    return Number(
        f"A training set has {positives} rows of class $+1$ and {negatives} rows of class "
        "$-1$. A model without features gives class $+1$ the probability "
        f"$1/(1 + e^{{-b}})$. Find the $b$ with the largest likelihood.",
        answer=answer,
        mistakes={
            "This is the best probability. The intercept is the score that gives it.": share,
            "This is the logarithm of the probability, but a score is the logarithm of the "
            "odds.": np.log(share),
            "This is the logit of the other class.": -answer,
        },
        solution="The likelihood is largest when the probability equals the observed fraction, "
        f"${positives}/{positives + negatives}$. The odds are then "
        f"${positives}/{negatives}$, and $b$ is their natural logarithm, "
        f"${show(answer, 3)}$.",
    )


@drawn(topic=SVM, section="widest", difficulty=2, minutes=3)
def boundary_after_removal(rng: Generator) -> Number:
    x, removed = np.sort(rng.choice(25, 6, replace=False)), pick(rng, [2, 3])
    y, left = np.repeat([-1, 1], 3), np.delete(x, removed)
    edges = left[removed - 1 : removed + 1]
    return Number(
        f"The row at $x = {x[removed]}$ is deleted from this table, and a hard-margin SVM "
        "with an intercept is fitted to the rest. At which $x$ is its decision boundary?"
        + table(["$x$", *x], ["Label", *y]),
        answer=edges.mean(),
        mistakes={
            "This is the boundary before the deletion. The deleted row was a support vector.": x[
                2:4
            ].mean(),
            "This is halfway between the class means, but only the support vectors count.": (
                left[:removed].mean() + left[removed:].mean()
            )
            / 2,
        },
        solution="The new support vectors are the closest rows with different labels, at "
        f"{edges[0]} and {edges[1]}. The boundary is halfway between them, at "
        f"{show(edges.mean())}.",
    )


@drawn(topic=SVM, section="soft", difficulty=2, minutes=3)
def strength_at_a_tie(rng: Generator) -> Number:
    long, short = rng.integers(2, 5, 2), rng.integers(1, 3, 2)
    low, high = pick(rng, [0.1, 0.2, 0.3]), pick(rng, [0.6, 0.7, 0.8, 0.9])
    gap = long @ long - short @ short
    require(gap > 2)
    return Number(
        r"An SVM's objective is the mean hinge loss plus $\lambda \lVert w \rVert^2$. For "
        r"which $\lambda$ do these two classifiers have the same objective?"
        + table(["Weights", "Mean hinge loss"], [vector(long), low], [vector(short), high]),
        answer=(high - low) / gap,
        decimals=3,
        mistakes={
            "The penalty uses the squared length of the weights, and not the length.": (high - low)
            / (np.linalg.norm(long) - np.linalg.norm(short)),
            "The second classifier also pays a penalty.": (high - low) / (long @ long),
        },
        solution=rf"The objectives are ${low} + {long @ long}\lambda$ and "
        rf"${high} + {short @ short}\lambda$. They agree at "
        rf"$\lambda = {show(high - low)}/{gap} = {show((high - low) / gap)}$.",
    )


@drawn(topic=SVM, section="widest", difficulty=2, minutes=3)
def weight_from_two_points(rng: Generator) -> Number:
    negative, step, j = (
        rng.integers(0, 5, 2),
        rng.choice([-4, -3, -2, -1, 1, 2, 3], 2),
        pick(rng, [1, 2]),
    )
    positive, squared = negative + step, step @ step
    answer = 2 * step[j - 1] / squared
    return Number(
        "A hard-margin SVM with an intercept has only two training rows: "
        f"${vector(positive)}$ with label $+1$, and ${vector(negative)}$ with label $-1$. "
        f"Both have functional margin 1. Find the weight $w_{j}$.",
        answer=answer,
        mistakes={
            "The two scores are 1 and $-1$, so they differ by 2.": answer / 2,
            "This gives the weights the length 1. Their length must be 2 divided by the "
            "band's width.": step[j - 1] / np.sqrt(squared),
            "The weights point towards the positive row.": -answer,
        },
        solution="The weights are parallel to the difference of the rows: "
        rf"$w = c \cdot {vector(step)}$. The scores differ by 2, so ${squared}c = 2$. "
        f"Then $w_{j} = {2 * step[j - 1]}/{squared} = {show(answer, 3)}$.",
    )


@drawn(topic=PENALTIES, section="ridge", difficulty=2, minutes=3)
def strength_for_a_weight(rng: Generator) -> Number:
    n, spread, wanted = (
        pick(rng, [5, 10, 20]),
        pick(rng, [20, 30, 40, 60]),
        pick(rng, [0.5, 1.5, 2, 3]),
    )
    total = spread + 10 * rng.integers(1, 9)
    product = round(total * wanted)
    return Number(
        rf"Centred data with {n} rows has $\sum_i x_i^2 = {spread}$ and "
        rf"$\sum_i x_i y_i = {product}$. The model $\hat y = wx$ minimises its mean squared "
        rf"error plus $\lambda w^2$. Which $\lambda$ gives $w = {wanted}$?",
        answer=(total - spread) / n,
        mistakes={
            r"This is $n\lambda$, because the error is a mean over the rows.": total - spread,
            "This treats the feature as standardised, but its mean square is not 1.": total / spread
            - 1,
        },
        solution=rf"The ridge weight is ${product}/({spread} + {n}\lambda)$. It equals {wanted} "
        f"when the denominator is {total}. So "
        rf"$\lambda = {total - spread}/{n} = {show((total - spread) / n)}$.",
    )


@drawn(topic=PENALTIES, section="lasso", difficulty=2, minutes=3)
def strength_that_removes_a_feature(rng: Generator) -> Number:
    x, y = rng.permutation([-1, -1, 1, 1]), rng.integers(-9, 10, 4)
    require(y.sum() == 0)
    z = x @ y / 4
    return Number(
        r"The feature in this table is standardised. The model $\hat y = wx$ minimises its "
        r"mean squared error plus $\lambda |w|$. Find the smallest $\lambda$ that gives "
        "$w = 0$." + table(["$x$", *x], ["$y$", *y]),
        answer=2 * abs(z),
        decimals=0,
        mistakes={
            r"Soft thresholding moves the weight by only half of $\lambda$.": abs(z),
            "This belongs to a sum of squared errors, but the objective has their mean.": 8
            * abs(z),
        },
        solution=f"The least-squares weight is $z = {x @ y}/4 = {show(z)}$. The lasso's weight "
        r"is 0 when $\lambda/2 \ge |z|$. The smallest such $\lambda$ is "
        f"{show(2 * abs(z))}.",
    )


@drawn(topic=PENALTIES, section="coordinates", difficulty=2, minutes=3)
def coordinate_update(rng: Generator) -> Number:
    moment, correlation, other, lam = (
        rng.choice([-6, -5, -4, 4, 5, 6, 7]),
        pick(rng, [-0.5, 0.2, 0.4, 0.5]),
        pick(rng, [-2, 2, 3]),
        pick(rng, [2, 3, 4]),
    )
    z = moment - correlation * other
    shift = np.sign(z) * lam / 2
    return Number(
        "Coordinate descent minimises the mean squared error plus "
        rf"${lam} \cdot (|w_1| + |w_2|)$, with two standardised features and a centred "
        f"target. The mean of $x_1 y$ is ${moment}$, and the mean of $x_1 x_2$ is "
        f"${correlation}$. Now $w_2 = {other}$. Find $w_1$ after its next update.",
        answer=z - shift,
        mistakes={
            "This ignores the part of the target that the second feature already predicts.": moment
            - shift,
            "This is the weight before soft thresholding.": z,
            "The threshold is half of the regularisation strength.": z - 2 * shift,
        },
        solution="The least-squares weight for the residuals is "
        rf"$z = {moment} - {bracket(correlation)} \cdot {bracket(other)} = {show(z)}$. "
        f"Moving it towards 0 by {show(lam / 2)} gives $w_1 = {show(z - shift)}$.",
    )


exponential_loss = Question(
    Problem(
        r"""
        The exponential loss of a score $s$ is $e^{-ys}$, for a label $y = \pm 1$.

        (a) Show that it is convex in $s$, and never below the 0-1 loss.

        (b) Among rows with the same features, a fraction $p$ has $y = +1$, with $0 < p < 1$.
        Derive the score with the smallest expected loss.

        (c) For $p = 0.8$, compute this score and its expected loss. Which class does it predict?

        (d) One row has a wrong label, and its margin is $-5$. Compare its influence on the
        gradient under this loss and under the hinge loss.
        """,
        solution=r"""
        (a) The second derivative is $y^2 e^{-ys} > 0$. A mistake has $ys \le 0$, so its loss is
        at least 1. Every other loss is positive.

        (b) The expected loss is $p e^{-s} + (1 - p) e^{s}$. Its derivative is zero when
        $e^{2s} = p/(1 - p)$, so $s = \frac12 \log(p/(1 - p))$.

        (c) $s = \log 2 = 0.69$, and the expected loss is $0.4 + 0.4 = 0.8$. The score is
        positive, so it predicts $+1$, the more probable class.

        (d) The slope with respect to the margin is $-e^5$, about $-148$. The hinge loss has the
        slope $-1$. So this row has far more influence under the exponential loss.
        """,
        rubric={
            "(a) Shows convexity and the bound.": 2,
            "(b) Writes the expected loss, and minimises it.": 4,
            "(c) Gets 0.69, 0.8 and the positive class.": 2,
            "(d) Compares the two slopes.": 2,
        },
    ),
    topic="Loss and risk",
    section="margins",
    difficulty=2,
    minutes=15,
)

squared_margin_loss = Question(
    Problem(
        r"""
        A classifier is trained with the loss $(1 - ys)^2$, where $s$ is the score and $y = \pm 1$.

        (a) Show that this equals the square loss $(y - s)^2$, and that it is never below the 0-1
        loss.

        (b) At some $x$, class $+1$ has the probability $p$. Derive the score that minimises the
        expected loss there.

        (c) Compute that score and its expected loss for $p = 0.3$. Give the predicted class.

        (d) A correctly classified row has the margin 6. How does it affect training under this
        loss, and how under the hinge loss?
        """,
        solution=r"""
        (a) Since $y^2 = 1$, we have $(y - s)^2 = y^2 (1 - ys)^2 = (1 - ys)^2$. If $ys \le 0$,
        this is at least 1. Otherwise it is at least 0.

        (b) The expected loss is $p(1 - s)^2 + (1 - p)(1 + s)^2$. Its derivative is
        $2(s + 1 - 2p)$, so the best score is $2p - 1$.

        (c) $s = -0.4$, with the expected loss $0.588 + 0.252 = 0.84$. The prediction is $-1$,
        which is the more probable class.

        (d) Its loss is 25, with the slope 10, so training tries to reduce its margin. This can
        move the boundary and cause mistakes on other rows. Its hinge loss is 0 and flat, so there
        it has no effect.
        """,
        rubric={
            "(a) Shows the equality and the bound.": 2,
            "(b) Minimises the expected loss over the score.": 4,
            "(c) Gets the score, the loss 0.84 and the negative class.": 2,
            "(d) Explains that only this loss punishes a large margin.": 2,
        },
    ),
    topic="Loss and risk",
    section="margins",
    difficulty=2,
    minutes=15,
)
