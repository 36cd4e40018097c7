"""Questions on lesson 08: densities, outliers, change points, and four of the optional methods."""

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
from mlcourse_lib.questions.writing import added_products

DENSITY, OUTLIERS, CHANGES = "Density estimation", "Outliers", "Change points"
COUNTS, ROUNDS = "Learning from counts", "Learning from losses and rewards"


@drawn(topic=DENSITY, section="density", difficulty=2, minutes=3)
def density_at_a_point(rng: Generator) -> Number:
    h = pick(rng, [0.5, 2])
    x, query = 1 + h * np.sort(rng.choice(7, 3, replace=False)), 1 + h * rng.integers(7)
    u = abs(query - x) / h
    require(u.max() <= 3 and u.min() <= 1)
    phi = np.array([0.3989, 0.2420, 0.0540, 0.0044])
    heights = phi[u.astype(int)]
    return Number(
        "A kernel density estimate is the mean of normal densities, one centred on each "
        f"value of the sample. Each has the standard deviation $h = {h}$. The sample is "
        f"${vector(x)}$. What is the estimate at $x = {show(query)}$? The table gives the "
        r"normal density $\phi$ with mean 0 and standard deviation 1."
        + table(["$u$", 0, 1, 2, 3], [r"$\phi(u)$", *phi]),
        answer=heights.mean() / h,
        mistakes={
            "This leaves out the factor $1/h$. A wider curve must be lower.": heights.mean(),
            "This adds the three densities. The estimate is their mean.": heights.sum() / h,
        },
        solution=f"The distances from {show(query)}, divided by $h$, are ${vector(u)}$. Each "
        r"curve has the height $\phi(u)/h$. The three values of $\phi$ add up to "
        f"{show(heights.sum())}, so the estimate is "
        rf"${show(heights.sum())}/(3 \cdot {h}) = {show(heights.mean() / h, 3)}$.",
    )


@drawn(topic=DENSITY, section="density", difficulty=2, minutes=3)
def probability_from_boxes(rng: Generator) -> Number:
    x, width = np.sort(rng.choice(np.arange(2, 12), 4, replace=False)), pick(rng, [4, 6])
    limit = int(rng.integers(3, 11))
    lengths = np.clip(limit - x + width / 2, 0, width)
    require(limit not in x and lengths.sum() >= 2)
    answer = lengths.mean() / width
    return Number(
        "A kernel density estimate is the mean of small densities, one centred on each "
        "value of the sample. Here each small density is uniform, on an interval of length "
        f"{width}. The sample is ${vector(x)}$. What probability does the estimate give to "
        f"values below {limit}?",
        answer=answer,
        mistakes={
            "This is the share of the sample below the limit. Each value is spread over an "
            "interval.": np.mean(x < limit),
            "This adds the four probabilities. The estimate is a mean.": 4 * answer,
            "This is the probability of values above the limit.": 1 - answer,
        },
        solution=f"The parts of the four intervals that lie below {limit} have the lengths "
        f"${vector(lengths)}$. Each density has the height $1/{width}$. So the mean of "
        "the four areas is "
        rf"${show(lengths.sum())}/(4 \cdot {width}) = {show(answer, 3)}$.",
    )


bandwidth_on_training_values = Question(
    Choice(
        "You try the bandwidths 0.001, 0.1, 1 and 10 for a kernel density estimate of 50 "
        "values with standard deviation 1. Which gives these same 50 values the highest mean "
        "log density?",
        right="0.001",
        wrong={
            "0.1": "A moderate bandwidth may be best on new values. But here each value lies at "
            "the peak of its own curve.",
            "1": "This would suit a single normal density for the whole sample. Here each value "
            "has its own curve.",
            "10": "Each curve has area 1, so a wide curve is low everywhere.",
        },
        solution="Each value lies at the peak of its own curve, and the peak grows without limit "
        "as the bandwidth shrinks. This is overfitting, so choose the bandwidth on "
        "validation data.",
    ),
    topic=DENSITY,
    section="density",
)

density_above_one = Question(
    Choice(
        "A kernel density estimate of people's heights, in metres, has the value 4 at 1.70. "
        "What does this tell you?",
        right="About 4 in 100 people are between 1.695 and 1.705 m",
        wrong={
            "About 4 in 100 people are between 1.65 and 1.75 m": "A probability is an area: the "
            "density times the width of the "
            "interval.",
            "Exactly 4 people in the sample have the height 1.70 m": "A density is not a count. "
            "It does not grow with the "
            "size of the sample.",
            "The code has a bug, because a density is at most 1": "The area under a density is "
            "1, but a narrow density can "
            "be much higher than 1.",
        },
        solution="The probability of a short interval is about its width times the density: "
        r"$0.01 \cdot 4 = 0.04$.",
    ),
    topic=DENSITY,
    section="density",
)


@drawn(topic=OUTLIERS, section="outliers")
def outlier_score(rng: Generator) -> Number:
    x, k, i = np.sort(rng.choice(30, 6, replace=False)), pick(rng, [2, 3]), int(rng.integers(6))
    distances = np.sort(abs(np.delete(x, i) - x[i]))
    return Number(
        "A row's outlier score is its distance to its $k$-th nearest other row. Six rows "
        f"with one feature have the values ${vector(x)}$. With $k = {k}$, what is the score "
        f"of the row {x[i]}?",
        answer=distances[k - 1],
        decimals=0,
        mistakes={
            "This counts the row as its own nearest neighbour.": distances[k - 2],
            "This adds the $k$ smallest distances. Use only the last of them.": distances[:k].sum(),
        },
        solution=f"The sorted distances to the other rows are ${vector(distances)}$. The score "
        f"is number {k} in this list, which is {distances[k - 1]}.",
    )


@drawn(topic=OUTLIERS, section="outliers")
def outliers_hide_each_other(rng: Generator) -> Number:
    copies, n = int(rng.integers(3, 13)), pick(rng, [200, 500, 1000])
    reading = pick(rng, [500, 999])
    return Number(
        f"A table has {n} temperatures between 10 and 30. It also has {copies} rows from a "
        f"broken sensor, all with the value {reading}. A row's outlier score is its distance "
        "to its $k$-th nearest other row. What is the smallest $k$ that gives the broken "
        "rows the highest scores?",
        answer=copies,
        decimals=0,
        mistakes={
            "With this $k$, the $k$-th nearest row is still a copy, at distance 0.": copies - 1,
            "This works, but a smaller $k$ works too. A row is not its own neighbour.": copies + 1,
            "The nearest row of a broken row is another broken row.": 1,
        },
        solution=f"Each broken row has {copies - 1} other rows at distance 0. Its next nearest "
        "row is a real temperature, far away. So the score becomes high at "
        f"$k = {copies}$.",
    )


@drawn(topic=CHANGES, section="changes", difficulty=2, minutes=3)
def cost_of_segments(rng: Generator) -> Number:
    cut, lam = pick(rng, [2, 3]), pick(rng, [0.5, 1, 1.5, 2, 3])
    first, second = rng.integers(1, 8, cut), rng.integers(6, 14, 5 - cut)
    require(first.sum() % len(first) == 0 and second.sum() % len(second) == 0)
    y, errors = np.append(first, second), np.append(first - first.mean(), second - second.mean())
    total = errors @ errors
    return Number(
        f"The series ${vector(y)}$ is cut after its first {cut} values. Each value is "
        "predicted by the mean of its segment. The cost is the mean squared error over the "
        rf"whole series, plus $\lambda = {lam}$ for each segment. What is the cost?",
        answer=total / 5 + 2 * lam,
        decimals=1,
        mistakes={
            "This pays the penalty for each cut. Pay it for each segment.": total / 5 + lam,
            "This uses the sum of the squared errors. Divide it by the length of the series.": total
            + 2 * lam,
            "This leaves out the penalty.": total / 5,
        },
        solution=f"The means are {show(first.mean())} and {show(second.mean())}. The squared "
        f"errors are ${vector(errors**2)}$. So the cost is "
        rf"${show(total)}/5 + 2 \cdot {lam} = {show(total / 5 + 2 * lam)}$.",
    )


@drawn(topic=CHANGES, section="changes", difficulty=2, minutes=3)
def step_of_dynamic_programming(rng: Generator) -> Number:
    y, lam = rng.integers(0, 10, 4), pick(rng, [1, 2, 3])
    require(
        y[:3].sum() % 3 == 0
        and y[1:].sum() % 3 == 0
        and y.sum() % 2 == 0
        and (y[0] + y[1]) % 2 == 0
    )
    J = [0.0]
    for t in range(1, 5):
        errors = np.array([y[s:t].var() * (t - s) / 4 for s in range(t)])
        totals = J + errors + lam
        J.append(totals.min())
    return Number(
        "We cut a series of 4 values into segments. The cost is the sum of the segments' "
        rf"errors, plus $\lambda = {lam}$ for each segment. $J(s)$ is the least cost for the "
        "first $s$ values, and already includes their penalties. $E(s)$ is the error of one "
        "segment from position $s + 1$ to position 4, without its penalty. What is $J(4)$?"
        + table(["$s$", 0, 1, 2, 3], ["$J(s)$", *J[:4]], ["$E(s)$", *errors]),
        answer=J[4],
        mistakes={
            "This leaves out the penalty for the last segment.": J[4] - lam,
            "This chooses the last segment with the smallest error. The cost before it "
            "matters too.": totals[3],
        },
        solution=r"Try each start of the last segment, and add $J(s)$, $E(s)$ and $\lambda$. "
        f"This gives ${vector(totals)}$. The least of these is {show(J[4])}, at "
        f"$s = {totals.argmin()}$.",
    )


steady_rise = Question(
    Choice(
        "A series rises steadily along a straight line, with little noise. You fit segments "
        "with constant means, and use a small penalty. What do you get?",
        right="Many change points, about evenly spaced",
        wrong={
            "No change point, because nothing is sudden": "One constant fits a rising line "
            "badly, and a cut costs little.",
            "One change point, where the rise begins": "The segment after that point would still "
            "need to follow a slope.",
            "Many change points, all near the two ends": "The slope is the same everywhere, so "
            "the middle needs cuts as much as the "
            "ends do.",
        },
        solution="The model can describe only sudden changes, so it follows the line by many "
        "steps. None of these change points marks a real event.",
    ),
    topic=CHANGES,
    section="changes",
)

shuffled_series = Question(
    Choice(
        "With your penalty, a series has two change points. You shuffle its values 100 "
        "times, and 90 of the shuffled series also have change points. What follows?",
        right="The penalty is too small to exclude chance",
        wrong={
            "The penalty is too large to find real changes": "A larger penalty gives fewer "
            "change points. How many should a "
            "shuffled series have?",
            "The shuffles confirm the two change points": "Shuffling destroys any real change, "
            "so it cannot confirm one in this way.",
            "The original series has no real change point": "It may have one. This experiment "
            "cannot tell it from a false alarm.",
        },
        solution="Every change point in a shuffled series is a false alarm. Raise the penalty "
        "until these are rare, and see whether the two change points remain.",
    ),
    topic=CHANGES,
    section="changes",
)


@drawn(topic=COUNTS, section="baskets", difficulty=2, minutes=3)
def lift_of_a_rule(rng: Generator) -> Number:
    n, (tea, milk) = pick(rng, [200, 400, 500]), 20 * rng.integers(1, 6, 2)
    both = 2 * int(rng.integers(2, min(tea, milk) // 2))
    confidence = both / tea
    require(confidence * n / milk < 4)
    return Number(
        f"Of {n} baskets, {tea} contain tea and {milk} contain milk. These counts include "
        f"the {both} baskets that contain both. What is the lift of the association rule tea "
        "→ milk?",
        answer=confidence * n / milk,
        mistakes={
            "This is the confidence. Compare it with the support of milk.": confidence,
            "This is the support of the pair.": both / n,
            "This divides by the support of tea twice, and "
            "never by the support of milk.": confidence * n / tea,
        },
        solution=f"The confidence is ${both}/{tea}$, and the support of milk is ${milk}/{n}$. "
        "The lift is the first divided by the second, "
        f"{show(confidence * n / milk, 3)}. A lift of 1 would mean that tea tells us "
        "nothing about milk.",
    )


@drawn(topic=COUNTS, section="naive_bayes", difficulty=2, minutes=3)
def naive_bayes(rng: Generator) -> Number:
    prior, p = pick(rng, [0.2, 0.3, 0.4, 0.6]), rng.integers(1, 9, (2, 2)) / 10
    priors = np.array([prior, 1 - prior])
    terms, present = priors * p[:, 0] * (1 - p[:, 1]), priors * p[:, 0]
    require(terms.sum() >= 0.2 and terms[0] / terms.sum() > 0.1)
    return Number(
        "A naive Bayes classifier has two features: whether an email contains “free”, and "
        "whether it contains “meeting”. The table gives the probability of each word in "
        f"each class. The prior probability of spam is {prior}. An email contains “free”, "
        "but not “meeting”. What is the probability that it is spam?"
        + table(["Class", "free", "meeting"], ["spam", *p[0]], ["not spam", *p[1]]),
        answer=terms[0] / terms.sum(),
        mistakes={
            "This ignores the absent word. Its absence is evidence too.": present[0]
            / present.sum(),
            "This leaves out the prior probabilities.": terms[0] / prior / (terms / priors).sum(),
            "This is only the numerator of Bayes' rule.": terms[0],
        },
        solution="Spam gives "
        rf"${prior} \cdot {p[0, 0]} \cdot {show(1 - p[0, 1])} = {show(terms[0])}$. The "
        "other class gives "
        rf"${show(1 - prior)} \cdot {p[1, 0]} \cdot {show(1 - p[1, 1])} "
        f"= {show(terms[1])}$. The first term's share of the sum is "
        f"{show(terms[0] / terms.sum(), 3)}.",
    )


@drawn(topic=ROUNDS, section="online", difficulty=2, minutes=3)
def hedge_weight(rng: Generator) -> Number:
    losses, k = rng.integers(0, 2, (3, 4)), int(rng.integers(3))
    totals = losses.sum(axis=1)
    terms, last = 0.5**totals, 0.5 ** losses[:, -1]
    require(terms.sum() > 0.4 and terms[k] / terms.sum() > 0.05)
    return Number(
        rf"The Hedge algorithm gives each expert a weight proportional to $e^{{-\eta L}}$, "
        "where $L$ is the expert's total loss so far. The weights add up to 1, and "
        r"$\eta = \ln 2$. The table shows the losses in four rounds. What is the weight of "
        f"expert {'ABC'[k]} in round 5?"
        + table(["Round", 1, 2, 3, 4], ["A", *losses[0]], ["B", *losses[1]], ["C", *losses[2]]),
        answer=terms[k] / terms.sum(),
        mistakes={
            "This uses only the last round. Use the total losses.": last[k] / last.sum(),
            "This gives more weight for a larger loss. Check the sign.": 1
            / terms[k]
            / (1 / terms).sum(),
            "These weights do not yet add up to 1.": terms[k],
        },
        solution=f"The total losses are ${vector(totals)}$. Each loss of 1 halves an expert's "
        f"term, so the terms are ${vector(terms)}$. The weight is "
        f"${show(terms[k])}/{show(terms.sum())} = {show(terms[k] / terms.sum(), 3)}$.",
    )


@drawn(topic=ROUNDS, section="reinforcement", difficulty=2, minutes=3)
def q_learning_update(rng: Generator) -> Number:
    old, reward, following = (
        rng.integers(1, 9),
        rng.integers(-2, 5),
        rng.choice(11, 3, replace=False),
    )
    eta, gamma = pick(rng, [0.1, 0.2, 0.25, 0.4]), pick(rng, [0.5, 0.8, 0.9])
    target = reward + gamma * following.max()
    new = old + eta * (target - old)
    return Number(
        f"An agent has the estimate $Q(s, a) = {old}$. It takes action $a$ in state $s$, "
        f"and gets the reward ${reward}$. The episode continues in a state whose three "
        f"actions have the estimates ${vector(following)}$. The learning rate is "
        rf"$\eta = {eta}$, and the discount factor is $\gamma = {gamma}$. What is $Q(s, a)$ "
        "after the Q-learning update?",
        answer=new,
        mistakes={
            "This is the target. The estimate moves only a part of the way towards it.": target,
            "This leaves out the discount factor.": old + eta * (reward + following.max() - old),
            r"This keeps the whole old estimate. Multiply it by $1 - \eta$.": old + eta * target,
        },
        solution="The target uses the best next action: "
        rf"${reward} + {gamma} \cdot {following.max()} = {show(target)}$. The new "
        f"estimate is ${added_products([1 - eta, eta], [old, target])} = {show(new)}$.",
    )


moments_of_the_estimate = Question(
    Problem(
        r"""A sample $x_1, \dots, x_n$ has the mean $m$ and the variance $s^2$ (dividing by $n$).
        The kernel density estimate $\hat p$ is the mean of $n$ normal densities, with the means
        $x_i$ and the standard deviation $h$.

        (a) Show that the area under $\hat p$ is 1.

        (b) Describe how to draw a random value from $\hat p$. Find the mean and the variance of
        this value.

        (c) Show that $\hat p(x_i) \ge 1/(nh\sqrt{2\pi})$ for each value of the sample. What
        follows for choosing $h$ by the training log-likelihood?

        (d) Describe a better way to choose $h$.""",
        solution=r"""(a) Each normal density has area 1. So their mean has the area $n/n = 1$.

        (b) Choose one of the $x_i$ at random, and add independent normal noise with mean 0 and
        standard deviation $h$. Means add, so the mean is $m$. The variances of independent terms
        add, so the variance is $s^2 + h^2$.

        (c) The term of $x_i$ itself is the peak of a normal density, $1/(h\sqrt{2\pi})$, divided
        by $n$. The other terms are positive. So the training log-likelihood grows without limit
        as $h$ approaches 0, and it cannot choose a useful $h$.

        (d) Build the estimate from training values, for several $h$. Choose the $h$ with the
        highest mean log density on validation values, or use cross-validation.""",
        rubric={
            "(a) Uses the area of each term.": 1,
            "(b) Describes the two steps, and finds $m$ and $s^2 + h^2$.": 4,
            "(c) Proves the bound, and concludes that $h$ goes to 0.": 3,
            "(d) Scores each bandwidth on held-out values.": 2,
        },
    ),
    topic=DENSITY,
    section="density",
    difficulty=2,
    minutes=15,
)

best_segments = Question(
    Problem(
        r"""We cut a series of $n$ values into segments, and predict each value by the mean of its
        segment. The cost is the mean squared error, plus $\lambda$ for each segment. Let
        $E(s, t)$ be the sum of squared errors of a segment from position $s + 1$ to $t$,
        divided by $n$. Let $J(t)$ be the least total of $E + \lambda$ over segments that cover
        the first $t$ values, with $J(0) = 0$.

        (a) In how many ways can the series be cut?

        (b) Prove that $J(t)$ is the minimum of $J(s) + E(s, t) + \lambda$ over $s < t$. How many
        pairs $(s, t)$ do we need to find $J(n)$?

        (c) Find $J(1)$ to $J(4)$, and the best segments, for the series 2, 4, 10, 10 and
        $\lambda = 1$.

        (d) Every value is multiplied by 10. Which $\lambda$ gives the same segments as before,
        for any series?""",
        solution=r"""(a) Each of the $n - 1$ places between values is cut or not, which gives
        $2^{n-1}$ ways.

        (b) Every solution has a last segment, which starts after some value $s$. Its cost is
        $E(s, t) + \lambda$ plus the cost of the first $s$ values. That cost is at least $J(s)$,
        and some solution reaches $J(s)$. So the minimum over $s$ is the least cost. We need
        $n(n + 1)/2$ pairs.

        (c) $J(1) = 1$. $J(2) = 2/4 + 1 = 1.5$, with one segment. $J(3) = J(2) + 1 = 2.5$. For
        $J(4)$, the starts $s = 0, 1, 2, 3$ give 13.75, 8, 2.5 and 3.5. So $J(4) = 2.5$, with the
        segments (2, 4) and (10, 10).

        (d) Every squared error is multiplied by 100, so we need $100\lambda$.""",
        rubric={
            "(a) Counts the ways.": 1,
            "(b) Argues from the last segment, and counts the pairs.": 4,
            "(c) Finds the four costs and the segments.": 4,
            "(d) Multiplies the penalty by 100.": 1,
        },
    ),
    topic=CHANGES,
    section="changes",
    difficulty=2,
    minutes=15,
)
