"""Questions on lesson 00: learning problems, notation, and probability."""

import numpy as np
from numpy.random import Generator

from mlcourse_lib.questions import (
    Choice,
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
from mlcourse_lib.questions.writing import added, added_products

LEARNING, ARRAYS, PROBABILITY = "Learning problems", "Arrays and algebra", "Probability"


@drawn(topic=LEARNING, section="neighbour", difficulty=2, minutes=3)
def nearest_target(rng: Generator) -> Number:
    stored, new = rng.integers(0, 10, (4, 2)), rng.integers(1, 9, 2)
    targets = rng.choice(np.arange(10, 60), 4, replace=False)
    squared = ((stored - new) ** 2).sum(axis=1)
    summed, first = np.abs(stored - new).sum(axis=1), np.abs(stored - new)[:, 0]
    require(len(set(squared)) == 4 and squared.min() > 0)
    require(first[squared.argmin()] > first.min() and (summed == summed.min()).sum() == 1)
    return Number(
        "A nearest neighbour model has stored these four examples."
        + table(["$x_1$", "$x_2$", "Target"], *np.column_stack([stored, targets]))
        + f"It uses the Euclidean distance. Which target does it predict for $x = {vector(new)}$?",
        answer=targets[squared.argmin()],
        decimals=0,
        mistakes={
            "This example is the nearest in the first feature only. The distance uses both "
            "features.": targets[first.argmin()],
            "This is the mean of all the targets. The method "
            "uses only one stored example.": targets.mean(),
        },
        solution="Square the two differences and add them. The squared distances are "
        f"${vector(squared)}$. The smallest belongs to "
        f"${vector(stored[squared.argmin()])}$, so the prediction is its target, "
        f"{targets[squared.argmin()]}.",
    )


@drawn(topic=LEARNING, section="neighbour", difficulty=2, minutes=3)
def neighbour_accuracy(rng: Generator) -> Number:
    size = pick(rng, [4, 5, 6])
    positions = rng.choice(np.arange(1, 25), 3 + size, replace=False)
    stored, tested = np.sort(positions[:3]), np.sort(positions[3:])
    stored_classes, classes = rng.permutation(["A", "B", "A"]), rng.choice(["A", "B"], size)
    distances = np.abs(tested[:, None] - stored)
    require(all(len(set(row)) == 3 for row in distances))
    predicted = stored_classes[distances.argmin(axis=1)]
    correct = (predicted == classes).sum()
    return Number(
        "A nearest neighbour classifier has this training set, with one feature $x$."
        + table(["$x$", *stored], ["Class", *stored_classes])
        + "What is its accuracy on the following test set, as a fraction of 1?"
        + table(["$x$", *tested], ["Class", *classes]),
        answer=correct / size,
        mistakes={
            "This is the fraction of wrong predictions. The accuracy counts the correct ones.": 1
            - correct / size,
            "This is the accuracy on the training set, where each example is its own nearest "
            "neighbour.": 1,
        },
        solution="The nearest training examples are at "
        f"${vector(stored[distances.argmin(axis=1)])}$. So the predictions are "
        f"{', '.join(predicted)}. The number of correct predictions is {correct}, and "
        f"the accuracy is ${correct}/{size} = {show(correct / size, 2)}$.",
    )


perfect_on_training_set = Question(
    Choice(
        "A nearest neighbour classifier is correct on all of its own training examples. What "
        "does this say about its accuracy on new examples?",
        right="Almost nothing: it could be high or low.",
        wrong={
            "It will also be close to 100%.": (
                "Ask which stored example is nearest to a training example."
            ),
            "It will be no better than guessing.": (
                "A method can remember its examples and still do well on new ones."
            ),
            "It will be high, if the classes are equally common.": (
                "The same training result would appear even if the classes were assigned at random."
            ),
        },
        solution="Each training example is its own nearest neighbour, so the method is correct "
        "on it even if the classes are random. Only a test set measures generalisation.",
    ),
    topic=LEARNING,
    section="neighbour",
)

kind_of_task = Question(
    Choice(
        "A company has past parcels, each with the number (1 to 12) of the depot that should "
        "handle it. It wants to predict the depot for new parcels. Which kind of task is "
        "this?",
        right="Classification",
        wrong={
            "Regression": "The target is written as a number, but it is not a quantity. Depot 4 "
            "is not twice depot 2.",
            "Clustering": "Clustering is for examples that come without answers. Here each past "
            "parcel has its answer.",
            "Dimension reduction": (
                "That describes examples with fewer numbers, and has no target to predict."
            ),
        },
        solution="The examples come with answers, so the learning is supervised. The depots are "
        "categories, whose numbers are only names. So the task is classification.",
    ),
    topic=LEARNING,
    section="kinds",
)


@drawn(topic=ARRAYS, section="notation")
def linear_prediction(rng: Generator) -> Number:
    x, w, b = rng.integers(1, 7, 3), rng.choice([-3, -2, -1, 2, 3, 4], 3), rng.integers(2, 12)
    require(w.min() < 0)
    return Number(
        rf"A linear model $\hat y = x^\top w + b$ has $w = {vector(w)}$ and $b = {b}$. What "
        f"does it predict for $x = {vector(x)}$?",
        answer=x @ w + b,
        decimals=0,
        mistakes={
            "This is only the dot product. The model also has an intercept.": x @ w,
            "This adds the intercept once for each feature. It is added only once.": x @ w + 3 * b,
            "This ignores the minus signs of the weights.": x @ np.abs(w) + b,
        },
        solution=f"The dot product is ${added_products(x, w)} = {x @ w}$. Add the intercept: "
        f"${x @ w} + {b} = {x @ w + b}$.",
    )


broadcast_shape = Question(
    Choice(
        "In numpy, `y` has shape (50,) and `predicted` has shape (50, 1). What is the shape "
        "of `y - predicted`?",
        right="(50, 50)",
        wrong={
            "(50,)": "This would be true if both arrays had shape (50,). Numpy does not remove "
            "an axis of size 1.",
            "(50, 1)": "Numpy does not turn `y` into a column. It treats `y` as one row.",
            "There is none: numpy raises an error.": (
                "An axis of size 1 can be repeated to match any size, so there is no error."
            ),
        },
        solution="Broadcasting repeats `y` as 50 rows and `predicted` as 50 columns. The result "
        "holds all 2,500 differences, so the mean of its squares is not the mean squared error.",
    ),
    topic=ARRAYS,
    section="numpy",
)


@drawn(topic=ARRAYS, section="algebra", difficulty=2, minutes=3)
def partial_derivative(rng: Generator) -> Number:
    a, b, c = rng.integers(2, 6, 3)
    w, j = rng.choice([-3, -2, 2, 3, 4], 2), pick(rng, [1, 2])
    own, other, factor = w[j - 1], w[2 - j], (a, c)[j - 1]
    answer = 2 * factor * own + b * other
    return Number(
        f"Let $f(w) = {a} w_1^2 + {b} w_1 w_2 + {c} w_2^2$. What is the partial derivative "
        rf"$\partial f/\partial w_{j}$ at $w = {vector(w)}$?",
        answer=answer,
        decimals=0,
        mistakes={
            "The middle term also changes with this variable, so its derivative is not 0.": 2
            * factor
            * own,
            "The derivative of a square has a factor 2.": factor * own + b * other,
            "In the middle term, the other variable is a constant factor. It stays in the "
            "derivative.": 2 * factor * own + b,
        },
        solution=f"Hold $w_{3 - j}$ constant. Then "
        rf"$\partial f/\partial w_{j} = {2 * factor} w_{j} + {b} w_{3 - j}$. At the "
        "given point, this is "
        f"${added_products([2 * factor, b], [own, other])} = {answer}$.",
    )


@drawn(topic=ARRAYS, section="algebra", difficulty=2, minutes=3)
def eigenvalue_of_vector(rng: Generator) -> Number:
    v, value = np.array([pick(rng, [2, 3]), pick(rng, [-1, 1])]), rng.integers(2, 10)
    left = rng.integers(1, 6, 2)
    matrix = np.column_stack([left, (value * v - left * v[0]) * v[1]])
    (a, b), (c, d) = matrix
    return Number(
        f"The vector $v = {vector(v)}$ is an eigenvector of "
        rf"$M = \begin{{pmatrix}} {a} & {b} \\ {c} & {d} \end{{pmatrix}}$. What is its "
        "eigenvalue?",
        answer=value,
        decimals=0,
        mistakes={
            "This is the first entry of $Mv$. Compare it with the first entry of $v$.": value
            * v[0],
            "A diagonal entry is usually not an eigenvalue. Start by computing $Mv$.": a,
        },
        solution="Each entry of $Mv$ is the dot product of a row of $M$ with $v$. This gives "
        f"$Mv = {vector(matrix @ v)} = {value} v$, so the eigenvalue is {value}.",
    )


@drawn(topic=PROBABILITY, section="expectation", difficulty=2, minutes=3)
def variance_from_table(rng: Generator) -> Number:
    values = np.sort(rng.choice(11, 3, replace=False))
    chances = rng.permutation(pick(rng, [[0.2, 0.3, 0.5], [0.1, 0.4, 0.5], [0.2, 0.2, 0.6]]))
    mean = chances @ values
    require(np.isclose(mean, round(mean)))
    squared = (values - mean) ** 2
    variance = chances @ squared
    return Number(
        "A random variable $Z$ has this distribution. What is its variance?"
        + table(["Value", *values], ["Probability", *chances]),
        answer=variance,
        mistakes={
            "This is the expected square. Subtract the mean from each value before you "
            "square.": chances @ values**2,
            "This is the standard deviation, which is the square root of the variance.": np.sqrt(
                variance
            ),
            "This treats the values as equally likely. Weight "
            "each one by its probability.": values.var(),
        },
        solution=f"The mean is ${added(chances * values)} = {show(mean)}$. The squared distances "
        f"from it are ${vector(squared)}$. Multiply each by its probability, and add: "
        f"${added(chances * squared)} = {show(variance)}$.",
    )


@drawn(topic=PROBABILITY, section="conditional", difficulty=2, minutes=3)
def alarm_posterior(rng: Generator) -> Number:
    prior, hit, false_alarm = (
        pick(rng, [0.05, 0.1, 0.2, 0.3]),
        pick(rng, [0.6, 0.7, 0.8, 0.9]),
        pick(rng, [0.1, 0.2, 0.3]),
    )
    thing, bad = pick(rng, [("part", "faulty"), ("banknote", "forged"), ("sample", "polluted")])
    true, false = prior * hit, (1 - prior) * false_alarm
    return Number(
        f"A {thing} is {bad} with probability {prior}. A detector gives an alarm with "
        f"probability {hit} if the {thing} is {bad}, and with probability {false_alarm} if "
        f"it is not. The detector gives an alarm. What is the probability that the {thing} "
        f"is {bad}?",
        answer=true / (true + false),
        mistakes={
            f"This is the probability of an alarm, given a {bad} {thing}. The question asks "
            "for the other order.": hit,
            "This is the probability that both events happen. Divide by the probability of "
            "what you observed.": true,
            "This ignores the prior probability, as if both cases were equally common.": hit
            / (hit + false_alarm),
        },
        solution=rf"A true alarm has probability ${prior} \cdot {hit} = {show(true)}$. A false "
        "alarm has probability "
        rf"${show(1 - prior)} \cdot {false_alarm} = {show(false)}$. By Bayes' rule, the "
        "answer is "
        f"${show(true)}/{show(true + false)} = {show(true / (true + false), 3)}$.",
    )


@drawn(topic=PROBABILITY, section="independence", difficulty=2, minutes=3)
def variance_of_difference(rng: Generator) -> Number:
    (var_z, var_u), (a, b, c) = rng.integers(2, 8, 2), rng.integers(2, 6, 3)
    answer = a**2 * var_z + b**2 * var_u
    return Number(
        f"The random variables $Z$ and $U$ are independent, with variances {var_z} and "
        f"{var_u}. What is the variance of ${a}Z - {b}U + {c}$?",
        answer=answer,
        decimals=0,
        mistakes={
            "The minus sign is squared too. Subtracting an independent variable does not "
            "reduce the spread.": a**2 * var_z - b**2 * var_u,
            "A constant factor is squared when it comes out of a variance.": a * var_z + b * var_u,
            "Adding a constant moves all the values together, and does not change their "
            "spread.": answer + c,
        },
        solution="The added constant has no effect. Each factor is squared, and the variances "
        "of independent variables add: "
        rf"${a}^2 \cdot {var_z} + (-{b})^2 \cdot {var_u} = {answer}$.",
    )


@drawn(topic=PROBABILITY, section="standard_error")
def sample_size_for_mean(rng: Generator) -> Number:
    error, ratio = pick(rng, [0.5, 2, 3, 4]), pick(rng, [4, 5, 6, 8, 10, 12, 15, 20])
    sigma = error * ratio
    return Number(
        f"Independent measurements each have standard deviation {show(sigma)}. How many must "
        f"you average, so that the standard error of their mean is {error}?",
        answer=ratio**2,
        decimals=0,
        mistakes={
            "The standard error falls with the square root of the number of measurements, "
            "and not with the number itself.": ratio,
            "This divides a variance by a standard error. Both numbers must be squared.": sigma**2
            / error,
        },
        solution=r"The standard error is $\sigma/\sqrt n$. So "
        rf"$\sqrt n = {show(sigma)}/{error} = {ratio}$, and $n = {ratio**2}$.",
    )


why_log_likelihood = Question(
    Choice(
        "You maximise the log-likelihood instead of the likelihood. What happens to your "
        "estimate of the parameter?",
        right="It stays exactly the same.",
        wrong={
            "It becomes its own logarithm.": (
                "The logarithm changes the height of the curve. The parameter is on the other axis."
            ),
            "It changes slightly.": (
                "This is no approximation. Ask whether a logarithm can change which of two numbers "
                "is larger."
            ),
            "It becomes the least likely value.": (
                "The logarithm of a probability is negative, but a larger probability still has a "
                "larger logarithm."
            ),
        },
        solution="The logarithm is an increasing function. So the parameter with the largest "
        "likelihood also has the largest log-likelihood.",
    ),
    topic=PROBABILITY,
    section="likelihood",
)

numbered_categories = Question(
    Choice(
        "You code bus, bicycle and car as 0, 1 and 2 in one column, and fit a linear model. "
        "With the other features fixed, what must its predictions satisfy?",
        right="Bicycle is halfway between bus and car.",
        wrong={
            "Car is twice as large as bicycle.": (
                "The intercept and the other features also add to each prediction."
            ),
            "Car is the largest of the three.": "The weight of the column can be negative.",
            "Nothing: any three values are possible here.": (
                "The column has only one weight. See what it adds for the codes 0, 1 and 2."
            ),
        },
        solution="With weight $w$, the column adds 0, $w$ and $2w$. So bicycle is always halfway "
        "between the other two. One-hot encoding gives each category its own weight.",
    ),
    topic=ARRAYS,
    section="pandas_categories",
)

estimating_a_probability = Question(
    Problem(
        r"""
        A seed grows with an unknown probability $q$. You plant $n$ seeds, which grow
        independently. Let $Z_i$ be 1 if seed $i$ grows, and 0 otherwise. You see that $k$ seeds
        grow, where $0 < k < n$.

        (a) Write the log-likelihood of $q$, and show that it is largest at $\hat q = k/n$.

        (b) Find the expectation and the variance of one $Z_i$.

        (c) Before you plant, $\hat q$ is random. Find its expectation and its standard error.

        (d) How many seeds make the standard error at most 0.02, whatever $q$ is?
        """,
        solution=r"""
        (a) The likelihood is $q^k (1 - q)^{n - k}$. Its logarithm is
        $k \log q + (n - k) \log(1 - q)$, with derivative $k/q - (n - k)/(1 - q)$. This is zero
        when $k(1 - q) = (n - k)q$, so at $q = k/n$. The derivative is positive before this point
        and negative after it, so the point is the maximum.

        (b) $\mathbb E[Z_i] = q$. The variance is $q(1 - q)^2 + (1 - q)q^2 = q(1 - q)$.

        (c) $\hat q$ is the mean of the $Z_i$, so its expectation is $q$. Independent variances
        add, and the factor $1/n$ is squared. So its variance is $q(1 - q)/n$, and its standard
        error is $\sqrt{q(1 - q)/n}$.

        (d) $q(1 - q)$ is largest at $q = 0.5$. We need $0.5/\sqrt n \le 0.02$, so $n \ge 625$.
        """,
        rubric={
            "(a) Writes the log-likelihood, and solves for a zero derivative.": 3,
            "(b) Finds the expectation and the variance.": 2,
            "(c) Uses independence to find the standard error, and gives the expectation.": 3,
            "(d) Uses the worst case, and finds 625.": 2,
        },
    ),
    topic=PROBABILITY,
    section="likelihood",
    difficulty=2,
    minutes=15,
)
