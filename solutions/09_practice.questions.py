"""Exam questions on evaluating models, which students do not receive."""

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

CURVES, UNCERTAINTY = "ROC and precision-recall curves", "Intervals and error analysis"


@drawn(topic=CURVES, section="auc_pairs", difficulty=2, minutes=3)
def auc_with_ties(rng: Generator) -> Number:
    ill, healthy = np.sort(rng.integers(2, 8, 3)), np.sort(rng.integers(1, 7, 4))
    higher, tied = (ill[:, None] > healthy).sum(), (ill[:, None] == healthy).sum()
    area = (higher + tied / 2) / 12
    require(area > 0.4)
    return Number(
        f"A medical test gives three ill people the scores ${vector(ill)}$, and four healthy "
        f"people the scores ${vector(healthy)}$. A higher score suggests illness, which is "
        "the positive class. Find the AUC of the test. A tie counts as one half.",
        answer=area,
        mistakes={
            "That gives no credit to a pair with equal scores.": higher / 12,
            "That gives full credit to a pair with equal scores.": (higher + tied) / 12,
        },
        solution=f"Of the 12 pairs, the ill person scores higher in {higher}, and the scores are "
        f"equal in {tied}. A tie counts as one half, which gives "
        f"${show(higher + tied / 2)}/12 = {show(area, 3)}$.",
    )


@drawn(topic=CURVES, section="auc_pairs", difficulty=2, minutes=3)
def auc_of_a_flag(rng: Generator) -> Number:
    frauds, honest = pick(rng, [20, 40, 60]), pick(rng, [200, 300, 500])
    caught, accused = (
        frauds * int(rng.integers(10, 20)) // 20,
        honest * int(rng.integers(1, 5)) // 10,
    )
    height, width = caught / frauds, accused / honest
    area = (1 + height - width) / 2
    return Number(
        f"A rule gives each payment the score 1 or 0. It gives the score 1 to {caught} of "
        f"{frauds} frauds, and to {accused} of {honest} honest payments. Fraud is the "
        "positive class. Find the AUC of this score, where a tie counts as one half.",
        answer=area,
        mistakes={
            "That counts only the pairs in the right order, and none of the ties.": height
            * (1 - width),
            "That is the accuracy, in which the larger class counts more.": (
                caught + honest - accused
            )
            / (frauds + honest),
        },
        solution=f"The ROC curve runs straight from $(0, 0)$ to ${vector([width, height])}$, and "
        f"on to $(1, 1)$. The two areas under it are {show(width * height / 2)} and "
        f"{show((1 - width) * (1 + height) / 2)}, which add up to {show(area)}.",
    )


@drawn(topic=CURVES, section="precision_recall", difficulty=2, minutes=3)
def false_positive_rate_from_precision(rng: Generator) -> Number:
    faulty, sound = pick(rng, [60, 120, 180]), pick(rng, [400, 500, 600, 800])
    recall, precision = pick(rng, [0.5, 0.6, 0.8, 0.9]), pick(rng, [0.2, 0.25, 0.3, 0.4, 0.6])
    found = recall * faulty
    alarms = found / precision
    rate = (alarms - found) / sound
    require(0.05 < rate < recall)
    return Number(
        f"A factory checks {faulty} faulty parts (the positive class) and {sound} good "
        f"parts. Its detector has the recall {recall} and the precision {precision}. Find "
        "the detector's false positive rate, as a fraction of 1.",
        answer=rate,
        mistakes={
            "That is the share of false alarms among the alarms, and not among the good parts.": 1
            - precision,
            "That counts every alarm as a false alarm.": alarms / sound,
            "That divides the false alarms by all parts, including the faulty ones.": (
                alarms - found
            )
            / (sound + faulty),
        },
        solution=f"The detector finds {show(found)} faulty parts, so it gives "
        f"${show(found)}/{precision} = {show(alarms)}$ alarms. The other alarms are "
        f"false, and their rate is ${show(alarms - found)}/{sound} = {show(rate, 3)}$.",
    )


@drawn(topic=UNCERTAINTY, section="conformal_rule", difficulty=2, minutes=3)
def width_from_largest_errors(rng: Generator) -> Number:
    size, percent = pick(
        rng, [(30, 90), (40, 90), (50, 90), (60, 95), (80, 95), (100, 95), (25, 80)]
    )
    largest, coverage = np.sort(rng.choice(np.arange(11, 50), 7, replace=False)), percent / 100
    rank = size * percent // 100 + 1
    place = rank - size + 6
    return Number(
        f"A calibration set has {size} rows, and its seven largest absolute errors are "
        f"${vector(largest)}$. Find the full width, from end to end, of the narrowest conformal "
        f"prediction interval that guarantees the coverage {coverage}.",
        answer=2 * largest[place],
        decimals=0,
        mistakes={
            "That is the distance from the prediction to one end.": largest[place],
            "That rank is too small by one. The new row counts as one more row.": 2
            * largest[place - 1],
        },
        solution=rf"Rounding ${coverage} \cdot {size + 1}$ up gives the rank {rank}. The listed "
        f"errors have the ranks {size - 6} to {size}, so $q = {largest[place]}$. The "
        f"interval is twice as wide, {2 * largest[place]}.",
    )


@drawn(topic=UNCERTAINTY, section="conformal_rule", difficulty=2, minutes=3)
def lower_end_from_table(rng: Generator) -> Number:
    guesses = 10 * rng.integers(2, 8, 6)
    misses = rng.choice(np.arange(1, 16), 6, replace=False)
    targets = guesses + misses * rng.choice([-1, 1], 6)
    (coverage, rank), forecast = (
        pick(rng, [(0.5, 4), (0.6, 5), (0.8, 6)]),
        int(rng.integers(30, 70)),
    )
    ordered = np.sort(misses)
    return Number(
        "These six rows are the calibration set for conformal prediction with absolute "
        f"errors. The coverage must be at least {coverage}. The model predicts {forecast} "
        "for a new row. Find the lower end of that row's narrowest valid interval."
        + table(["Target", *targets], ["Prediction", *guesses]),
        answer=forecast - ordered[rank - 1],
        decimals=0,
        mistakes={
            "That uses the next smaller error, which does not guarantee the coverage.": forecast
            - ordered[rank - 2],
            "That is the upper end of the interval.": forecast + ordered[rank - 1],
        },
        solution=rf"In order, the errors are ${vector(ordered)}$. Rounding ${coverage} \cdot 7$ "
        f"up gives the rank {rank}. The interval starts at "
        f"${forecast} - {ordered[rank - 1]} = {forecast - ordered[rank - 1]}$.",
    )


@drawn(topic=UNCERTAINTY, section="failing", difficulty=2, minutes=3)
def coverage_of_the_rest(rng: Generator) -> Number:
    rural, overall = pick(rng, [100, 200, 250, 300]), pick(rng, [0.8, 0.85, 0.9])
    in_cities = overall + int(rng.integers(2, 10)) / 100
    covered = 1000 * overall - (1000 - rural) * in_cities
    require(covered / rural > 0.3 and abs(covered - round(covered)) < 1e-6)
    return Number(
        f"On 1000 test deliveries, prediction intervals have the coverage {overall}. On the "
        f"{1000 - rural} deliveries in cities, their coverage is {show(in_cities)}. Find "
        "their coverage on the other deliveries, as a fraction of 1.",
        answer=covered / rural,
        mistakes={
            "That assumes two groups of equal size.": 2 * overall - in_cities,
            "The overall coverage need not hold within a group.": overall,
        },
        solution=f"In all, {show(1000 * overall)} deliveries are covered, and "
        f"{show((1000 - rural) * in_cities)} of them are in cities. That leaves "
        f"${show(covered)}/{rural} = {show(covered / rural, 3)}$ for the others.",
    )


prove_conformal_coverage = Question(
    Problem(
        r"""A fitted model has the absolute errors $e_1, \dots, e_n$ on a calibration set, and
        $e_{n+1}$ on a new row. These $n + 1$ errors are exchangeable, and all different. Let $q$
        be the $k$-th smallest calibration error.

        (a) Prove that $P(e_{n+1} \le q) = k/(n + 1)$.

        (b) Find the smallest $k$ for a coverage of at least 0.9 when $n = 50$. Find the smallest
        $n$ for which a coverage of 0.98 is possible with this rule.

        (c) A colleague calibrates on the training rows of a deep decision tree. Which assumption
        fails, and what happens to the coverage?

        (d) A customer says: "So my kind of order is covered 9 times in 10." Is this guaranteed?
        Give a numerical example.""",
        solution=r"""(a) By exchangeability, the new error is equally likely to have each rank
        from 1 to $n + 1$ among all the errors. It is below $q$ exactly when fewer than $k$
        calibration errors are below it, which means that its rank is at most $k$. So the
        probability is $k/(n + 1)$.

        (b) Round $0.9 \cdot 51 = 45.9$ up to $k = 46$. The largest possible $k$ is $n$, and
        $n/(n + 1) \ge 0.98$ needs $n \ge 49$.

        (c) The tree was fitted to these rows, so their errors are smaller than a new error, and
        not exchangeable with it. So $q$ is too small, and the coverage is too low.

        (d) No, the guarantee is an average over all rows. If 9 orders in 10 are of a kind that is
        always covered, the remaining kind may never be covered.""",
        rubric={
            "(a) Shows that the rank is uniform, and that coverage means a rank up to $k$.": 4,
            "(b) Obtains 46 and 49.": 2,
            "(c) Names exchangeability, and predicts a coverage that is too low.": 2,
            "(d) Says no, and gives a valid example.": 2,
        },
    ),
    topic=UNCERTAINTY,
    section="conformal_rule",
    difficulty=2,
    minutes=15,
)

one_sided_conformal = Question(
    Problem(
        r"""A shop wants an upper limit $\hat y + q$ for each delivery time $y$. It has the
        residuals $r_i = y_i - \hat y_i$ of $n$ held-out deliveries, with their signs. These
        residuals and the residual of a new delivery are exchangeable, and all different.

        (a) Let $q$ be the $k$-th smallest residual. Derive the probability that a new delivery
        time is at most its limit.

        (b) The residuals are −9, −6, −4, −1, 0, 2, 3, 5 and 12. Give the smallest limit of this
        kind that holds with probability at least 0.75, for $\hat y = 30$. Can this rule reach
        0.95 with these rows?

        (c) The shop subtracts 10 from all predictions, and calibrates again. What happens to the
        limits?

        (d) The residuals come from the summer, and the limits are used in a snowy winter. Which
        assumption fails? What would you expect, and what should the shop do?""",
        solution=r"""(a) The limit holds exactly when the new residual is at most $q$. That
        happens when it is among the $k$ smallest of all $n + 1$ residuals. Exchangeability makes
        all its ranks equally likely, which gives $k/(n + 1)$.

        (b) We need $k \ge 7.5$, so $k = 8$ and $q = 5$. The limit is 35. With $k = 9$ the
        probability is only 0.9, so 0.95 is out of reach.

        (c) Every residual rises by 10, and so does $q$. The limits do not change.

        (d) Winter residuals are not exchangeable with summer residuals. They are probably larger,
        so the limits fail more often than promised. The shop should calibrate on winter
        deliveries, and keep measuring the coverage.""",
        rubric={
            "(a) Turns the event into a statement about ranks, and finds its probability.": 4,
            "(b) Obtains 35, and explains why 0.95 is impossible.": 2,
            "(c) Shows that the two changes cancel.": 2,
            "(d) Names exchangeability, and gives the effect and a remedy.": 2,
        },
    ),
    topic=UNCERTAINTY,
    section="conformal_rule",
    difficulty=2,
    minutes=15,
)
