"""Exam questions on lesson 03. Students do not receive this file."""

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

FOLDS, CONFUSION, LEAKS = "Cross-validation", "The confusion matrix", "Data leakage"


@drawn(topic=FOLDS, section="kfold", difficulty=3, minutes=5)
def two_fold_slope(rng: Generator) -> Number:
    x, y = rng.integers(1, 4, (2, 2)), rng.integers(1, 11, (2, 2))
    slopes = (x * y).sum(axis=1) / (x * x).sum(axis=1)
    require(np.all(slopes % 1 == 0))
    errors = y - slopes[::-1, None] * x
    return Number(
        r"Least squares fits $\hat y = wx$, with $w = \sum_i x_i y_i/\sum_i x_i^2$. Find its "
        "mean squared error in 2-fold cross-validation with these folds."
        + table(["Fold", "A", "A", "B", "B"], ["$x$", *x.ravel()], ["$y$", *y.ravel()]),
        answer=np.mean(errors**2),
        mistakes={
            "This tests each slope on the fold that it was fitted to.": np.mean(
                (y - slopes[:, None] * x) ** 2
            ),
            "This is the sum of the two folds' errors, and not their mean.": 2 * np.mean(errors**2),
        },
        solution=f"Fold A gives the slope {show(slopes[0])}, and fold B gives {show(slopes[1])}. "
        "Predict each fold with the other fold's slope. The residuals are "
        f"${vector(errors.ravel())}$, and their squares have the mean "
        f"{show(np.mean(errors**2))}.",
    )


@drawn(topic=FOLDS, section="choosing_k", difficulty=3, minutes=5)
def leave_one_out_median(rng: Generator) -> Number:
    y = rng.choice(20, 4, replace=False)
    predicted = np.array([np.median(np.delete(y, i)) for i in range(4)])
    squared = (y - predicted) ** 2
    return Number(
        "A method always predicts the median of the targets that it was trained on. The "
        f"data has the targets ${vector(y)}$. Find the method's mean squared error in "
        "leave-one-out cross-validation.",
        answer=squared.mean(),
        mistakes={
            "This uses the median of all four targets, which includes the held-out one.": np.mean(
                (y - np.median(y)) ** 2
            ),
            "This averages the absolute errors instead of their squares.": np.abs(
                y - predicted
            ).mean(),
        },
        solution=f"Leaving out each target in turn gives the medians ${vector(predicted)}$. The "
        f"squared errors are ${vector(squared)}$, with the mean {show(squared.mean())}.",
    )


@drawn(topic=FOLDS, section="other_leaks", difficulty=3, minutes=5)
def time_series_error(rng: Generator) -> Number:
    y = rng.integers(1, 16, 5)
    predicted = np.cumsum(y)[1:4] / [2, 3, 4]
    require(np.all(predicted % 1 == 0))
    squared = (y[2:] - predicted) ** 2
    return Number(
        "A time series split validates on days 3, 4 and 5 in turn, and each time trains on "
        "all the earlier days. The model predicts the mean of its training sales. Find the "
        "mean of the three squared validation errors."
        + table(["Day", 1, 2, 3, 4, 5], ["Sales", *y]),
        answer=squared.mean(),
        mistakes={
            "This trains on later days too, which would not be known yet.": np.mean(
                (y[2:] - (y.sum() - y[2:]) / 4) ** 2
            ),
            "This trains only on the first two days, but the training set grows.": np.mean(
                (y[2:] - predicted[0]) ** 2
            ),
        },
        solution=f"The means of the first 2, 3 and 4 days are ${vector(predicted)}$. The squared "
        f"errors on the following days are ${vector(squared)}$, with the mean "
        f"{show(squared.mean(), 3)}.",
    )


@drawn(topic=CONFUSION, section="confusion", difficulty=2, minutes=3)
def accuracy_from_precision_and_recall(rng: Generator) -> Number:
    n, positives = pick(rng, [200, 250, 400]), pick(rng, [40, 50, 60, 80])
    recall, precision = pick(rng, [0.5, 0.6, 0.7, 0.8, 0.9]), pick(rng, [0.25, 0.4, 0.5, 0.6, 0.75])
    tp = round(positives * recall)
    flagged = round(tp / precision)
    fn, fp = positives - tp, flagged - tp
    require(np.isclose(flagged * precision, tp) and fp < (n - positives) / 2)
    return Number(
        f"A test set has {n} rows, of which {positives} are positive. A classifier has "
        f"recall {recall} and precision {precision} on it. Find its accuracy, as a fraction "
        "of 1.",
        answer=1 - (fn + fp) / n,
        mistakes={
            "This counts only the missed positives as mistakes.": 1 - fn / n,
            "This counts only the true positives as correct.": tp / n,
        },
        solution=f"The recall gives {tp} true positives and {fn} false negatives. The precision "
        f"gives ${tp}/{precision} = {flagged}$ positive predictions, so {fp} are false. "
        f"The accuracy is $1 - {fn + fp}/{n} = {show(1 - (fn + fp) / n)}$.",
    )


@drawn(topic=CONFUSION, section="confusion", difficulty=2, minutes=3)
def precision_from_accuracy(rng: Generator) -> Number:
    n, positives = pick(rng, [200, 300, 500]), pick(rng, [20, 30, 40, 50])
    recall, accuracy = (
        pick(rng, [0.5, 0.6, 0.7, 0.8, 0.9]),
        pick(rng, [0.85, 0.88, 0.9, 0.92, 0.95]),
    )
    tp, wrong = round(positives * recall), round(n * (1 - accuracy))
    fp = wrong - (positives - tp)
    require(fp > 0)
    return Number(
        f"Among {n} inspected welds, {positives} are cracked, which is the positive class. A "
        f"detector has accuracy {accuracy} and recall {recall} on them. Find its precision, "
        "as a fraction of 1.",
        answer=tp / (tp + fp),
        mistakes={
            "This counts every mistake as a false alarm, but some are missed cracks.": tp
            / (tp + wrong),
            "This is the fraction of the alarms that are false.": fp / (tp + fp),
        },
        solution=f"The detector finds {tp} cracks, and misses {positives - tp}. It makes {wrong} "
        f"mistakes in all, so the number of false positives is {fp}. The precision is "
        f"${tp}/{tp + fp} = {show(tp / (tp + fp), 3)}$.",
    )


@drawn(topic=CONFUSION, section="confusion", difficulty=2, minutes=3)
def recall_from_alarms(rng: Generator) -> Number:
    n, alarms = pick(rng, [200, 300, 500]), pick(rng, [20, 30, 40, 50])
    precision, accuracy = (
        pick(rng, [0.4, 0.6, 0.7, 0.8, 0.9]),
        pick(rng, [0.86, 0.89, 0.9, 0.93, 0.94]),
    )
    tp, wrong = round(alarms * precision), round(n * (1 - accuracy))
    fn = wrong - (alarms - tp)
    require(fn > 0)
    return Number(
        f"A filter checks {n} messages, and marks {alarms} of them as spam, the positive "
        f"class. Its precision is {precision}, and its accuracy is {accuracy}. Find its "
        "recall, as a fraction of 1.",
        answer=tp / (tp + fn),
        mistakes={
            "This counts every mistake as missed spam, but some are false alarms.": tp
            / (tp + wrong),
            "This is the fraction of the spam that the filter misses.": fn / (tp + fn),
        },
        solution=f"The marked messages are {tp} true positives and {alarms - tp} false "
        f"positives. There are {wrong} mistakes, so the number of false negatives is "
        f"{fn}. The recall is ${tp}/{tp + fn} = {show(tp / (tp + fn), 3)}$.",
    )


audit_a_forecast = Question(
    Problem(
        """
        A bakery has four years of daily records. Each evening it wants to predict the next day's
        sales. An analyst uses the recent sales, and the number of customers on the predicted day,
        as features. He shuffles the days into a training set and a test set. He fits 60 models,
        and reports the lowest of their test errors.

        (a) Find three separate faults that make his error too low, and explain each.

        (b) Plan an evaluation that the bakery can trust.

        (c) His model and the bakery's old rule are tested on the same days. Their error bars
        overlap. How should he decide whether his model is better?
        """,
        solution="""
        (a) The number of customers is not known on the evening before, and it reveals the sales.
        Shuffling lets the model learn from days after the tested day. The test set chose among 60
        models, so the winner's error includes good luck.

        (b) Use only features known on the evening before. Keep the latest period, such as the
        last year, as the test set. On the earlier days, choose a model with a time series split.
        Refit it on those days, and evaluate it once on the test period.

        (c) Take the difference of the two losses on each day, and compare the mean difference
        with its own standard error. A hard day is hard for both, so this part of the luck
        cancels. The standard error is only rough, because neighbouring days are not independent.
        """,
        rubric={
            "(a) Explains the unavailable feature, the shuffled time order and the choice on "
            "the test set.": 3,
            "(b) Removes the feature, and trains only on earlier days.": 2,
            "(b) Separates the choice of a model from one final test.": 2,
            "(c) Uses the daily differences and their standard error, with a reason.": 3,
        },
    ),
    topic=LEAKS,
    section="other_leaks",
    difficulty=2,
    minutes=15,
)

audit_a_marking_model = Question(
    Problem(
        """
        A company has 10 essays from each of 400 writers. It wants to predict a teacher's mark for
        an unread essay by a new writer. An engineer keeps the 100 words that correlate best with
        the marks of all the essays. She adds the length of the teacher's comment as a feature.
        Then she cross-validates one model, with the essays shuffled into folds.

        (a) Identify three different leaks, and say how each one helps the model unfairly.

        (b) The company also wants to choose a regularisation strength. Plan a fair evaluation.

        (c) Two final models predict the same test essays, and their error bars overlap. What
        calculation shows whether one is better?
        """,
        solution="""
        (a) The words were selected with the held-out marks, so chance matches look real. The
        comment exists only after marking, and it reveals the mark. Essays by one writer are in
        several folds, so the model can learn that writer's usual mark.

        (b) Drop the comment. Put aside some writers, with all their essays, for testing. On the
        rest, cross-validate a pipeline that includes the word selection, with each writer in one
        fold. Choose the strength, refit, and use the test writers once.

        (c) Subtract the two losses for each essay, and compare the mean difference with the
        standard error of the differences. The difficulty of an essay affects both models, and
        cancels. It is better still to average the differences for each writer first, because one
        writer's essays are related.
        """,
        rubric={
            "(a) Explains the early word selection, the comment and the shared writers.": 3,
            "(b) Drops the comment, splits by writer, and selects words inside each round.": 2,
            "(b) Chooses the strength without the test set, and tests once.": 2,
            "(c) Describes a paired comparison, and why it is more precise.": 3,
        },
    ),
    topic=LEAKS,
    section="other_leaks",
    difficulty=2,
    minutes=15,
)
