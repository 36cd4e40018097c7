"""Questions on lesson 09: preparing data, ROC curves, calibration and intervals."""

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
    drawn,
    pick,
    require,
    show,
    table,
    vector,
)
from mlcourse_lib.questions.writing import added

PREPARING, RANKING = "Preparing data", "ROC and precision-recall curves"
CALIBRATION, INTERVALS = "Calibration", "Intervals and error analysis"


def _scored_rows(rng: Generator, n: int, positives: int) -> tuple[np.ndarray, np.ndarray, str]:
    """Different probabilities in falling order, the true classes, and a table of both."""
    p = np.sort(rng.choice(np.arange(1, 10), n, replace=False))[::-1] / 10
    y = rng.permutation(n) < positives
    return p, y, table(["Probability", *p], ["Class", *np.where(y, "+", "−")])


missing_target = Question(
    Choice(
        "You predict how many days a repair takes. The target is missing for repairs that "
        "are still unfinished, so you remove those rows. What is the likely effect?",
        right="The predicted times are too short",
        wrong={
            "The predicted times are too long": "Ask which repairs are more likely to be "
            "unfinished: quick ones or slow ones.",
            "The predictions are only noisier": "That would be true if the rows were missing at "
            "random. Why are these missing?",
            "The predictions are not affected": "The removed repairs differ from the others in "
            "the very thing that you predict.",
        },
        solution="Slow repairs are more likely to be unfinished, so the remaining rows have too "
        "many quick repairs. Always ask why a value is missing.",
    ),
    topic=PREPARING,
    section="looking",
)

split_like_real_use = Question(
    Choice(
        "You have three years of daily sales from 50 shops. The model will predict next "
        "month's sales in the same shops. Which rows should be the test set?",
        right="The last months, from all shops",
        wrong={
            "Random rows, from all three years": "The model would train on the days around each "
            "test day. In real use, it cannot.",
            "All rows of ten random shops": "This tests new shops on known dates. In real use, "
            "the shops are known and the dates are new.",
            "The first months, from all shops": "The model would train on the future of the test "
            "rows.",
        },
        solution="The split must imitate real use. The model learns from the past, and predicts "
        "later days in the same shops.",
    ),
    topic=PREPARING,
    section="baseline",
)


@drawn(topic=PREPARING, section="pipelines")
def imputed_value(rng: Generator) -> Number:
    known, new = rng.choice(np.arange(1, 40), 4, replace=False), rng.integers(15, 60, 3)
    train = [str(value) for value in known]
    train.insert(rng.integers(5), "NaN")
    middle = np.sort(known)[1:3]
    return Number(
        "A pipeline uses median imputation. In the training set, a column holds "
        f"{', '.join(train)}. In the test set, it holds {new[0]}, NaN, {new[1]}, {new[2]}. "
        "NaN marks a missing value. Which number should replace the NaN in the test set?",
        answer=middle.mean(),
        decimals=1,
        mistakes={
            "This is the median of the test set. A pipeline learns from the training set "
            "only.": np.median(new),
            "This uses both sets. A pipeline learns from the training set only.": np.median(
                [*known, *new]
            ),
            "This is a mean. The pipeline uses the median.": known.mean(),
        },
        solution=f"The known training values, in order, are ${vector(np.sort(known))}$. Their "
        f"median is $({added(middle)})/2 = {show(middle.mean())}$. The same number is "
        "used for every later row.",
    )


@drawn(topic=PREPARING, section="pipelines")
def columns_after_preprocessing(rng: Generator) -> Number:
    counts, numeric = (
        10 * rng.choice([1, 2, 3, 4, 6, 8, 12, 20, 30], 6, replace=False),
        int(rng.integers(4, 12)),
    )
    incomplete, common = int(rng.integers(2, numeric)), int((counts >= 50).sum())
    require(common <= 4)
    total = common + 1 + numeric + incomplete
    return Number(
        f"A training table has {numeric} numerical columns, of which {incomplete} have "
        "missing values. Each of those is imputed, and gets a missing indicator. One more "
        f"column holds six categories, with ${vector(counts)}$ rows. It is replaced by its "
        "one-hot encoding, in which all categories with fewer than 50 rows share one "
        "column. No column of the encoding is dropped. How many columns does the result "
        "have?",
        answer=total,
        decimals=0,
        mistakes={
            "This leaves out the missing indicators.": total - incomplete,
            "This leaves out the column that the rare categories share.": total - 1,
            "This gives each rare category its own column.": 6 + numeric + incomplete,
        },
        solution="The encoding has a column for each common category, and one for the rare "
        f"ones: ${common} + 1$. With the numerical columns and the indicators, that "
        f"makes ${common + 1} + {numeric} + {incomplete} = {total}$.",
    )


@drawn(topic=RANKING, section="ranking")
def rate_from_counts(rng: Generator) -> Number:
    tp, fn, fp, tn = 5 * rng.integers([2, 1, 2, 8], [12, 9, 14, 30])
    asked = pick(rng, ["true", "false"])
    hit, rest = (tp, fn) if asked == "true" else (fp, tn)
    return Number(
        f"What is the {asked} positive rate of this classifier, as a fraction of 1?"
        + table(
            ["True class", "Predicted +", "Predicted −"], ["positive", tp, fn], ["negative", fp, tn]
        ),
        answer=hit / (hit + rest),
        mistakes={
            "This divides by the number of predicted positives. Divide by the size of a true "
            "class.": hit / (tp + fp),
            "This divides by the number of all rows. Divide by the size of a true class.": hit
            / (tp + fn + fp + tn),
            "This is the fraction of that class that is predicted to be negative.": rest
            / (hit + rest),
        },
        solution=f"There are {hit + rest} {'positive' if asked == 'true' else 'negative'} rows, "
        f"and {hit} of them are predicted to be positive. So the rate is "
        f"${hit}/{hit + rest} = {show(hit / (hit + rest), 3)}$.",
    )


@drawn(topic=RANKING, section="roc_table")
def read_a_roc_curve(rng: Generator) -> Number:
    y = rng.permutation(10) < 5
    tpr, fpr = np.append(0, y.cumsum()) / 5, np.append(0, (~y).cumsum()) / 5
    positives, negatives = 10 * rng.integers(2, 9), 100 * rng.integers(1, 8)
    goal = pick(rng, [0.4, 0.6, 0.8])
    i = np.flatnonzero(tpr >= goal)[0]
    require((tpr >= fpr).all() and fpr[i] > 0)

    def draw(ax: Axes) -> None:
        ticks = np.arange(6) / 5
        ax.plot(fpr, tpr, color=INK, linewidth=2.5)
        ax.set(
            xlabel="false positive rate", ylabel="true positive rate", xticks=ticks, yticks=ticks
        )
        ax.grid(alpha=0.4)

    return Number(
        f"The picture shows a model's ROC curve on {positives} positive and {negatives} "
        f"negative rows. You need a recall of at least {goal}. What is the smallest number "
        "of false positives that you must accept?",
        picture=Picture(
            "A curve of steps. It first reaches the true positive rates (0.2, 0.4, 0.6, "
            f"0.8, 1) at the false positive rates {vector(fpr[1:][y])}.",
            draw,
        ),
        answer=fpr[i] * negatives,
        decimals=0,
        mistakes={
            "The false positive rate is a fraction of the negative rows, and not of all rows.": fpr[
                i
            ]
            * (positives + negatives),
            "The false positive rate is a fraction of the negative rows, and not of the "
            "positive rows.": fpr[i] * positives,
            "This is the number of true negatives.": (1 - fpr[i]) * negatives,
        },
        solution=f"The recall is the true positive rate. The curve first reaches {goal} at the "
        f"false positive rate {show(fpr[i])}. That means "
        rf"${show(fpr[i])} \cdot {negatives} = {show(fpr[i] * negatives)}$ false "
        "positives.",
    )


@drawn(topic=RANKING, section="auc_pairs", difficulty=2, minutes=3)
def auc_by_pairs(rng: Generator) -> Number:
    p, y, rows = _scored_rows(rng, 7, pick(rng, [2, 3, 4]))
    wins, pairs = (p[y, None] > p[~y]).sum(axis=1), y.sum() * (~y).sum()
    require(0.3 < wins.sum() / pairs < 1)
    return Number(
        "A model gives seven rows these probabilities of being positive. What is its AUC, "
        "the area under the ROC curve?" + rows,
        answer=wins.sum() / pairs,
        mistakes={
            "This is the fraction of pairs in the wrong order.": 1 - wins.sum() / pairs,
            "This divides by all 21 pairs. Count only pairs of a "
            "positive and a negative row.": wins.sum() / 21,
            "This is the accuracy at the threshold 0.5. The AUC uses all thresholds.": np.mean(
                (p > 0.5) == y
            ),
        },
        solution="For each positive row, count the negative rows with a lower probability: "
        f"${added(wins)} = {wins.sum()}$. There are {pairs} pairs of a positive and a "
        "negative row. So the AUC is "
        f"${wins.sum()}/{pairs} = {show(wins.sum() / pairs, 3)}$.",
    )


halved_probabilities = Question(
    Choice(
        "You divide all of a classifier's predicted probabilities by 2. Which of these is "
        "certain to stay the same?",
        right="The AUC",
        wrong={
            "The mean logistic loss": "This loss uses the value of each probability.",
            "The recall at the threshold 0.5": "After the change, no probability is above 0.5.",
            "The precision at the threshold 0.2": "Fewer probabilities are above 0.2, so the "
            "precision is computed from other rows.",
        },
        solution="The AUC depends only on the order of the predictions, and dividing by 2 keeps "
        "the order. So a high AUC does not show that the probabilities are right.",
    ),
    topic=RANKING,
    section="auc_pairs",
)


@drawn(topic=RANKING, section="precision_recall", difficulty=2, minutes=3)
def precision_from_rates(rng: Generator) -> Number:
    positives, negatives = pick(rng, [50, 100, 200]), pick(rng, [1000, 2000, 5000])
    tpr, fpr = rng.integers(5, 10) / 10, pick(rng, [0.01, 0.02, 0.05, 0.1])
    tp, fp = tpr * positives, fpr * negatives
    require(tp / (tp + fp) > 0.05)
    return Number(
        f"A test set has {positives} positive and {negatives} negative rows. At one "
        f"threshold, the true positive rate is {tpr} and the false positive rate is {fpr}. "
        "What is the precision, as a fraction of 1?",
        answer=tp / (tp + fp),
        mistakes={
            "This treats the two classes as equally large. Turn the rates into counts first.": tpr
            / (tpr + fpr),
            "This is the recall.": tpr,
            "This is the fraction of the predicted positives that are wrong.": fp / (tp + fp),
        },
        solution=f"There are {show(tp)} true positives and {show(fp)} false positives. So the "
        f"precision is ${show(tp)}/{show(tp + fp)} = {show(tp / (tp + fp), 3)}$.",
    )


@drawn(topic=RANKING, section="precision_recall", difficulty=2, minutes=3)
def average_precision(rng: Generator) -> Number:
    p, y, rows = _scored_rows(rng, 7, 3)
    precisions = y.cumsum() / np.arange(1, 8)
    fractions = " + ".join(f"{i + 1}/{place + 1}" for i, place in enumerate(np.flatnonzero(y)))
    return Number(
        "A model gives seven rows these probabilities of being positive. What is its average "
        "precision? Use the precisions as they are, without interpolation." + rows,
        answer=precisions[y].mean(),
        mistakes={
            "This averages over all seven thresholds. Use only "
            "those that add a positive row.": precisions.mean(),
            "This is only the precision when the last positive row is found.": precisions[y][-1],
        },
        solution="Lower the threshold, and write down the precision each time that you pass a "
        "positive row. The mean of these values is "
        f"$({fractions})/3 = {show(precisions[y].mean(), 3)}$.",
    )


@drawn(topic=CALIBRATION, section="precision_recall", difficulty=2, minutes=3)
def log_loss_of_rows(rng: Generator) -> Number:
    p, y, rows = _scored_rows(rng, 3, pick(rng, [1, 2]))
    given = np.where(y, p, 1 - p)
    loss = -np.log(given).mean()
    return Number(
        "A model gives three rows these probabilities of being positive. What is its log "
        "loss, as a mean over the rows? Use the natural logarithm." + rows,
        answer=loss,
        mistakes={
            "For a negative row, use the probability of the negative class.": -np.log(p).mean(),
            "This is the sum over the rows. Take the mean.": 3 * loss,
            "This uses the logarithm to base 10.": loss / np.log(10),
        },
        solution=f"The probabilities of the true classes are ${vector(given)}$. Their negative "
        f"logarithms are ${vector(-np.log(given), 3)}$. The mean of these is "
        f"{show(loss, 2)}.",
    )


find_target_leakage = Question(
    Choice(
        "When a patient arrives, a hospital wants to predict whether the stay will exceed a "
        "week. Which feature in its old records is target leakage?",
        right="The number of meals served during the stay",
        wrong={
            "The length of the patient's previous stay": "This resembles the target, but it is "
            "known when the patient arrives.",
            "The temperature that was measured on arrival": "This may predict well, and it is "
            "known in time.",
            "The number of beds that were free on that morning": "This may be a weak feature, "
            "but it is known in time.",
        },
        solution="The number of meals reveals the length of the stay, and is known only "
        "afterwards. No split detects this, because the test set has the same column.",
    ),
    topic=PREPARING,
    section="leak",
)


@drawn(topic=CALIBRATION, section="calibration")
def gap_in_a_bin(rng: Generator) -> Number:
    predicted, sizes = (
        np.array([0.2, 0.5, 0.8]),
        rng.choice([20, 40, 50, 100, 200], 3, replace=False),
    )
    observed, k = predicted + rng.integers([-1, -3, -4], [4, 4, 2]) / 10, int(rng.integers(3))
    hits = np.rint(observed * sizes).astype(int)
    return Number(
        "A model's predictions are divided into three bins. In a calibration curve, how far "
        f"is the point of bin {k + 1} above the diagonal? The predicted probability is on "
        "the horizontal axis. Give a negative number if the point is below the diagonal."
        + table(
            ["Bin", 1, 2, 3],
            ["Mean prediction", *predicted],
            ["Rows", *sizes],
            ["Positive rows", *hits],
        ),
        answer=observed[k] - predicted[k],
        mistakes={
            "This has the wrong sign. The height of the point is the observed fraction.": predicted[
                k
            ]
            - observed[k],
            "This divides by the rows of all bins. Use only the rows of this bin.": hits[k]
            / sizes.sum()
            - predicted[k],
            "This is the height of the point. Compare it with the diagonal.": observed[k],
        },
        solution=f"The observed fraction is ${hits[k]}/{sizes[k]} = {show(observed[k])}$. The "
        f"diagonal has the height {predicted[k]} there. The difference is "
        f"{show(observed[k] - predicted[k])}, so the predictions are too "
        f"{'low' if observed[k] > predicted[k] else 'high'}.",
    )


calibrated_but_useless = Question(
    Choice(
        "One row in ten is positive. A model gives every row the probability 0.1. Which "
        "description is right?",
        right="Calibrated, with an AUC of 0.5",
        wrong={
            "Calibrated, with an AUC of 0.9": "The accuracy is 0.9. The AUC compares a positive "
            "row with a negative row.",
            "Not calibrated, with an AUC of 0.5": "Among the rows that get the probability 0.1, "
            "what fraction is positive?",
            "Not calibrated, with an AUC of 0.1": "A tied pair counts as one half. Also compare "
            "the prediction with the observed fraction.",
        },
        solution="The prediction 0.1 equals the observed fraction, so the model is calibrated. "
        "All pairs are tied, so the AUC is 0.5. Calibration and a good order are "
        "separate qualities.",
    ),
    topic=CALIBRATION,
    section="calibration",
)


@drawn(topic=CALIBRATION, section="calibration", difficulty=2, minutes=3)
def corrected_odds(rng: Generator) -> Number:
    p, factor = pick(rng, [0.2, 0.4, 0.5, 0.6, 0.75, 0.8, 0.9]), int(rng.integers(2, 10))
    odds = p / (1 - p) / factor
    require(odds > 0.06)
    return Number(
        f"The odds of a probability $p$ are $p/(1 - p)$. A model's odds are always {factor} "
        f"times as large as the true odds. It predicts $p = {p}$ for a row. What is the "
        "calibrated probability?",
        answer=odds / (1 + odds),
        mistakes={
            "This divides the probability. Divide the odds.": p / factor,
            "These are the true odds. Turn them into a probability.": odds,
            "This multiplies the odds, but they are already too large.": factor
            * p
            / (1 - p + factor * p),
        },
        solution=f"The model's odds are {show(p / (1 - p), 3)}, so the true odds are "
        f"{show(odds, 3)}. The probability is "
        f"${show(odds, 3)}/{show(1 + odds, 3)} = {show(odds / (1 + odds), 2)}$.",
    )


@drawn(topic=CALIBRATION, section="calibration")
def threshold_from_costs(rng: Generator) -> Number:
    miss, alarm = 10 * rng.choice(np.arange(1, 13), 2, replace=False)
    return Number(
        "A calibrated model gives the probability that a machine has a fault. A missed "
        f"fault costs {miss} euros, and a false alarm costs {alarm} euros. A correct "
        "decision costs nothing. Above which probability does an alarm have the lower "
        "expected cost?",
        answer=alarm / (alarm + miss),
        mistakes={
            "This exchanges the costs. A more expensive miss must lower the threshold.": miss
            / (alarm + miss),
            "This is the threshold for the odds, and not for the probability.": alarm / miss,
            "This threshold is best only if the two mistakes cost the same.": 0.5,
        },
        solution=f"An alarm has the expected cost ${alarm}(1 - p)$, and no alarm has ${miss}p$. "
        "They are equal at "
        f"$p = {alarm}/{alarm + miss} = {show(alarm / (alarm + miss), 3)}$.",
    )


resample_whole_groups = Question(
    Choice(
        "A validation set has 50 scans from each of 40 patients. You want a bootstrap "
        "interval for the difference between two models' AUCs on new patients. What do you "
        "resample?",
        right="Patients, the same for both models",
        wrong={
            "Scans, the same for both models": "Scans of one patient are not independent, so "
            "this interval would be too narrow.",
            "Patients, separately for each model": "One model could then get easier patients "
            "than the other, which widens the interval.",
            "Scans, separately for each model": "This treats similar scans as independent, and "
            "it also loses the pairing.",
        },
        solution="Resample the independent units, which are the patients, each with all their "
        "scans. Score both models on the same resample, and subtract.",
    ),
    topic=INTERVALS,
    section="bootstrap",
)


@drawn(topic=INTERVALS, section="bootstrap", difficulty=2, minutes=3)
def one_resample(rng: Generator) -> Number:
    a, b = rng.integers(1, 10, (2, 5))
    days = rng.integers(0, 5, 5)
    gaps = a - b
    require(len(set(days)) in (3, 4) and abs(gaps[days].mean()) > 0.1)
    return Number(
        "The table shows two models' errors on five days. A model's score is its mean "
        f"error. A paired bootstrap draws the days ${vector(days + 1)}$. What is the score "
        "of A minus the score of B on this resample?"
        + table(["Day", 1, 2, 3, 4, 5], ["A", *a], ["B", *b]),
        answer=gaps[days].mean(),
        mistakes={
            "This is the difference on the original five days.": gaps.mean(),
            "A day that is drawn several times must count several times.": gaps[
                np.unique(days)
            ].mean(),
            "This resamples the days for A only. Use the same days for both.": a[days].mean()
            - b.mean(),
        },
        solution=f"On the days that were drawn, A minus B is ${vector(gaps[days])}$. The mean is "
        f"{show(gaps[days].mean())}. Many such resamples give an interval for the "
        "difference.",
    )


@drawn(topic=INTERVALS, section="conformal_rule", difficulty=2, minutes=3)
def conformal_interval(rng: Generator) -> Number:
    n, percent = pick(rng, [(8, 75), (10, 80), (10, 70), (10, 60), (12, 75)])
    residuals = rng.choice(np.arange(1, 31), n, replace=False) * rng.choice([-1, 1], n)
    prediction, k = 10 * int(rng.integers(4, 10)), -(-percent * (n + 1) // 100)
    errors, c = np.sort(abs(residuals)), percent / 100
    return Number(
        f"A model has the residuals ${vector(residuals)}$ on a calibration set of {n} rows. "
        "Conformal prediction uses their absolute values to make the narrowest interval "
        rf"$\hat y \pm q$, with a guaranteed coverage of at least {c}. For a new row, "
        rf"$\hat y = {prediction}$. What is the upper end of its interval?",
        answer=prediction + errors[k - 1],
        decimals=0,
        mistakes={
            "This position is one too low. Multiply the "
            "coverage by $n + 1$, and round up.": prediction + errors[k - 2],
            "This sorts the residuals with their signs. Sort their absolute values.": prediction
            + np.sort(residuals)[k - 1],
            "This is $q$. The question asks for the end of the interval.": errors[k - 1],
        },
        solution=rf"We need the position ${c} \cdot {n + 1} = {show(c * (n + 1))}$, rounded up "
        f"to {k}. The sorted absolute errors are ${vector(errors)}$, so "
        f"$q = {errors[k - 1]}$. The upper end is {prediction + errors[k - 1]}.",
    )


@drawn(topic=INTERVALS, section="conformal_rule")
def coverage_of_a_rank(rng: Generator) -> Number:
    n, place = int(rng.integers(5, 20)), pick(rng, [1, 2, 3])
    k, name = n + 1 - place, ["largest", "second largest", "third largest"][place - 1]
    return Number(
        f"You take $q$ to be the {name} of {n} absolute errors on a calibration set. A new "
        "row is exchangeable with the calibration rows, and no two errors are equal. Before "
        "any of the rows are drawn, what is the probability that the new row's absolute "
        "error is at most $q$?",
        answer=k / (n + 1),
        mistakes={
            "This divides by $n$. The new error has $n + 1$ possible positions.": k / n,
            "This counts one position too few below $q$.": (k - 1) / (n + 1),
            "This is the probability that the new error is larger than $q$.": place / (n + 1),
        },
        solution=f"The new error is equally likely to take each of {n + 1} positions, and {k} of "
        "them lie below $q$. So the probability is "
        f"${k}/{n + 1} = {show(k / (n + 1), 3)}$.",
    )


poor_model_in_conformal = Question(
    Choice(
        "You make conformal intervals for a coverage of 0.9, around a model that predicts "
        "badly. The calibration rows and the new rows are exchangeable. What do you expect?",
        right="Wide intervals, with coverage near 0.9",
        wrong={
            "Wide intervals, with coverage far below 0.9": "The argument about the position of a "
            "new error never uses the quality of "
            "the model.",
            "Narrow intervals, with coverage near 0.9": "The width comes from the calibration "
            "errors. How large are they for this "
            "model?",
            "Wide intervals, with coverage near 1": "The new errors are as large as the "
            "calibration errors.",
        },
        solution="The guarantee needs only exchangeable rows. A poor model has large errors on "
        "the calibration set, so its intervals are wide.",
    ),
    topic=INTERVALS,
    section="conformal_rule",
)

coverage_in_groups = Question(
    Choice(
        r"Conformal intervals $\hat y \pm q$ cover 9 in 10 house prices. The residual plot "
        "shows a band that widens as the predicted price grows. What is the coverage for "
        "houses with high predictions?",
        right="Below 0.9, and above 0.9 for the others",
        wrong={
            "Above 0.9, and below 0.9 for the others": "All intervals have the same width. Which "
            "houses have the larger errors?",
            "About 0.9, and about 0.9 for the others": "The guarantee is about the average over "
            "all rows, and not about each group.",
            "Below 0.9, and below 0.9 for the others": "The coverage over both groups together "
            "is 0.9.",
        },
        solution="One width is too small where the errors are large, and too large where they "
        "are small. So check the coverage in each group.",
    ),
    topic=INTERVALS,
    section="failing",
)

auc_counts_pairs = Question(
    Problem(
        r"""A model gives different scores to $P$ positive and $N$ negative rows. We lower the
        threshold past one row at a time, and draw the ROC curve.

        (a) How does the curve move when the threshold passes a positive row? How does it move for
        a negative row?

        (b) Prove that the area under the curve is the fraction of pairs of a positive and a
        negative row in which the positive row has the higher score.

        (c) What happens to the AUC if every score $s$ is replaced by $s^3$? What if it is
        replaced by $-s$?

        (d) At one threshold, the true positive rate is 0.8 and the false positive rate is 0.1.
        Find the precision if $N = P$, and if $N = 100P$. What does this say about ROC curves for
        rare events?""",
        solution=r"""(a) A positive row moves the curve up by $1/P$. A negative row moves it right
        by $1/N$.

        (b) Suppose that $m_j$ positive rows have a higher score than negative row $j$. When the
        threshold passes row $j$, the curve has the height $m_j/P$, and moves right by $1/N$. This
        adds the area $m_j/(PN)$. The sum of all $m_j$ is the number of pairs in the right order,
        and there are $PN$ pairs in all.

        (c) Cubing keeps the order, so the AUC stays the same. Changing the sign reverses every
        pair, so the new AUC is 1 minus the old AUC.

        (d) The precision is $0.8P/(0.8P + 0.1N)$. This is 0.89 for $N = P$, and 0.07 for
        $N = 100P$. The point on the ROC curve is the same in both cases. So for rare events, look
        at the precision too.""",
        rubric={
            "(a) Gives both directions and both step sizes.": 2,
            "(b) Adds one strip for each row, and relates it to pairs.": 4,
            "(c) Gives both results, with reasons.": 2,
            "(d) Finds both precisions, and draws the conclusion.": 2,
        },
    ),
    topic=RANKING,
    section="auc_pairs",
    difficulty=2,
    minutes=15,
)

design_a_study = Question(
    Problem(
        r"""A clinic wants to predict, two days before an appointment, whether the patient will
        miss it. It has three years of records, and 6 in 100 appointments were missed. The columns
        are the date, the department, the patient's age, the distance from home (often missing),
        and the minutes that the patient waited in the waiting room.

        (a) Which column must not be a feature? Why would a test set not reveal the problem?

        (b) Describe your split and a baseline.

        (c) Describe the preprocessing, and say which rows it learns from.

        (d) A model has the accuracy 0.94. Why does this say little? What would you measure?

        (e) How would you check that the model's gain over the baseline is more than luck?""",
        solution=r"""(a) The waiting time is known only after the appointment, and exists only if
        the patient came. This is target leakage. The test set has the same column, so the test
        score would look excellent.

        (b) Train on the earliest records, validate on later records, and test once on the latest.
        A baseline is the fraction of missed training appointments in each department.

        (c) Use one-hot encoding for the department, and take the day of the week from the date.
        Impute the distance by the median, and add a missing indicator. Learn the median and the
        categories from the training rows only.

        (d) Predicting that everyone comes also has the accuracy 0.94. Measure the AUC or the
        average precision, and the precision and recall at the chosen threshold. Check the
        calibration if the probabilities will be used.

        (e) Use a paired bootstrap on held-out rows. Resample whole days (or whole patients, if
        the records identify them), because their appointments are related. Score both methods on
        each resample, and see whether the middle 95% of the differences excludes 0.""",
        rubric={
            "(a) Names the waiting time, and explains why no split helps.": 2,
            "(b) Splits by time, and gives a simple baseline.": 2,
            "(c) Handles categories and missing values, from the training rows only.": 2,
            "(d) Compares with the majority class, and chooses a suitable score.": 2,
            "(e) Describes a paired bootstrap of suitable groups.": 2,
        },
    ),
    topic=PREPARING,
    section="reporting",
    difficulty=2,
    minutes=15,
)
