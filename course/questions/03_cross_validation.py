"""Questions on lesson 03: estimating errors, choosing models, and avoiding leaks."""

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
    drawn,
    pick,
    require,
    show,
    table,
    vector,
)
from mlcourse_lib.questions.writing import added

TESTING, FOLDS, LEAKS = "Test sets and error bars", "Cross-validation", "Data leakage"
SEARCH, CONFUSION = "Model selection", "The confusion matrix"


@drawn(topic=TESTING, section="split")
def standard_error_of_accuracy(rng: Generator) -> Number:
    n, accuracy = (
        pick(rng, [40, 60, 80, 100, 200, 400]),
        pick(rng, [0.6, 0.7, 0.75, 0.8, 0.85, 0.9]),
    )
    correct, variance = round(n * accuracy), accuracy * (1 - accuracy)
    answer = np.sqrt(variance / n)
    return Number(
        f"A classifier is correct on {correct} of {n} independent test rows. One row's "
        "result (1 or 0) has the variance $p(1 - p)$, where $p$ is the accuracy. Estimate "
        "the standard error of the accuracy, as a fraction of 1. "
        "Do not round before the last step.",
        answer=answer,
        decimals=3,
        mistakes={
            "This is the standard deviation of one row. The "
            "accuracy is a mean of many rows.": np.sqrt(variance),
            "This is the variance of the accuracy. Take its square root.": variance / n,
            "This is two standard errors, as in a 95% interval.": 2 * answer,
        },
        solution=f"The accuracy is $p = {accuracy}$, so one row has the variance "
        f"{show(variance)}. The standard error of the mean is "
        rf"$\sqrt{{{show(variance)}/{n}}} = {show(answer)}$.",
    )


@drawn(topic=TESTING, section="split")
def rows_for_a_smaller_error_bar(rng: Generator) -> Number:
    n, factor, wanted = (
        pick(rng, [30, 50, 80, 120, 200]),
        pick(rng, [2, 3, 4, 5]),
        pick(rng, [0.2, 0.5, 2, 3]),
    )
    error = factor * wanted
    return Number(
        f"A model's mean loss on {n} independent test rows has the standard error "
        f"{show(error)}. The losses keep the same standard deviation. How many test rows in "
        f"total give the standard error {wanted}?",
        answer=n * factor**2,
        decimals=0,
        mistakes={
            "The standard error falls only with the square root of the number of rows.": n * factor,
            "This is the number of extra rows. The question asks for the total.": n
            * (factor**2 - 1),
        },
        solution=rf"The standard error $s/\sqrt n$ must be divided by {factor}. So $n$ must be "
        f"multiplied by ${factor}^2$, which gives {n * factor**2} rows.",
    )


@drawn(topic=SEARCH, section="three_sets", difficulty=2, minutes=3)
def expected_winning_score(rng: Generator) -> Number:
    models, truth, luck = (
        pick(rng, [2, 3, 4]),
        pick(rng, [20, 30, 40, 50, 60]),
        pick(rng, [2, 4, 6, 8]),
    )
    unlucky = 0.5**models
    answer = truth - luck + 2 * luck * unlucky
    return Number(
        f"You compare {models} models, which all have the true error {truth}. Independently, "
        f"each gets the validation error {truth - luck} or {truth + luck}, with equal "
        "probability. You report the lowest validation error. What is its expected value?",
        answer=answer,
        mistakes={
            "This is the expected error of one model. The lowest of several errors is lower "
            "on average.": truth,
            "The lowest error is not always the lucky value. Every model may be unlucky.": truth
            - luck,
            "This is the expected highest error. The winner has the lowest.": 2 * truth - answer,
        },
        solution=f"The lowest error is {truth + luck} only if every model is unlucky, which has "
        f"the probability $1/{2**models}$. Otherwise it is {truth - luck}. The "
        "expected value is "
        f"${truth - luck} + {2 * luck}/{2**models} = {show(answer)}$. This is below "
        "the true error: the winner's curse.",
    )


reusing_the_test_set = Question(
    Choice(
        "You try 50 similar models, and keep the one with the highest test accuracy. None "
        "was trained on the test set. As an estimate for new data, that accuracy is:",
        right="too high, on average over test sets.",
        wrong={
            "correct, on average over test sets.": (
                "That holds for a model chosen before you saw the scores. Here the test set made "
                "the choice."
            ),
            "too low, on average over test sets.": (
                "Ask whether the winner is more likely to have had good luck or bad luck."
            ),
            "too high, for every possible test set.": (
                "On an unusually hard test set, even the winner can score below its true accuracy."
            ),
        },
        solution="Each score is a true accuracy plus luck, and the highest score tends to "
        "include good luck. Choose on a validation set, and test the winner once.",
    ),
    topic=SEARCH,
    section="three_sets",
)


@drawn(topic=FOLDS, section="kfold", difficulty=3, minutes=5)
def three_fold_error(rng: Generator) -> Number:
    y = rng.integers(0, 13, 6)
    folds = y.reshape(3, 2)
    means = (y.sum() - folds.sum(axis=1)) / 4
    require(np.all(means % 1 == 0))
    errors = np.mean((folds - means[:, None]) ** 2, axis=1)
    return Number(
        "A model predicts the mean of its training targets. What is its 3-fold "
        "cross-validation error, measured by the mean squared error?"
        + table(["Fold", 1, 1, 2, 2, 3, 3], ["Target", *y]),
        answer=errors.mean(),
        mistakes={
            "This predicts with the mean of all six targets. The held-out fold must not be "
            "used for training.": y.var(),
            "This predicts each fold with its own mean. Train on the other folds.": folds.var(
                axis=1
            ).mean(),
            "This adds the folds' errors. The cross-validation error is their mean.": errors.sum(),
        },
        solution="For each fold, predict the mean of the other four targets. These predictions "
        f"are ${vector(means)}$. The folds' mean squared errors are ${vector(errors)}$, "
        f"and their mean is {show(errors.mean(), 3)}.",
    )


what_to_deploy = Question(
    Choice(
        "Five-fold cross-validation shows that your method works well. What is the usual way "
        "to get the model that you will use?",
        right="Fit the method again, to all the rows together.",
        wrong={
            "Keep the model with the lowest fold error.": (
                "That model may only have had the easiest fold, and it did not learn from that "
                "fold."
            ),
            "Keep the last round's model.": (
                "Each round starts again from nothing, so the last model is no better than the "
                "first."
            ),
            "Fit the method again, to the rows of the best fold.": (
                "One fold has only a fifth of the rows, and fewer rows give a worse model."
            ),
        },
        solution="Cross-validation evaluates a method, and not one set of weights. More rows "
        "usually give a better model, so the final fit uses all of them.",
    ),
    topic=FOLDS,
    section="kfold",
)

sorted_classes = Question(
    Choice(
        "A file has 50 rows of class A, then 50 of B, then 50 of C. The classes are easy to "
        "separate. You cut it into 3 folds in this order, without stratifying. Which "
        "accuracy does cross-validation report?",
        right="About 0",
        wrong={
            "About 1/3": "That would be random guessing among three classes. Which classes has "
            "each model seen?",
            "About 2/3": "Each model knows two of the classes. But on which rows is it tested?",
            "About 1": "This needs every class in each training set. Write down what each fold "
            "contains.",
        },
        solution="Each fold is one whole class. Each model is tested only on the class that it "
        "has never seen, so every prediction is wrong. Stratified folds repair this.",
    ),
    topic=FOLDS,
    section="folds_matter",
)


@drawn(topic=FOLDS, section="folds_matter")
def positives_in_training_folds(rng: Generator) -> Number:
    k = pick(rng, [4, 5, 10])
    positives, n = k * rng.integers(2, 13), 100 * rng.integers(3, 10)
    return Number(
        f"Of {n} rows, {positives} are positive. You use stratified {k}-fold "
        "cross-validation. On how many positive rows is each model trained?",
        answer=positives - positives // k,
        decimals=0,
        mistakes={
            "This is the number in the held-out fold. The model is trained on the other "
            "folds.": positives // k,
            "This counts the training rows of both classes.": n - n // k,
            "Some of the positive rows are held out in each round.": positives,
        },
        solution=f"Each stratified fold has ${positives}/{k} = {positives // k}$ positive rows. "
        f"A model is trained on {k - 1} folds, so on "
        rf"${k - 1} \cdot {positives // k} = {positives - positives // k}$ positive "
        "rows.",
    )


@drawn(topic=FOLDS, section="choosing_k", difficulty=3, minutes=5)
def leave_one_out_neighbour(rng: Generator) -> Number:
    x, y = np.sort(rng.choice(20, 5, replace=False)), rng.integers(1, 10, 5)
    distances = np.abs(x[:, None] - x) + np.diag([np.inf] * 5)
    require(all(len(set(row)) == 5 for row in distances))
    predicted = y[distances.argmin(axis=1)]
    squared = (predicted - y) ** 2
    return Number(
        "A model predicts the target of the training row with the nearest $x$. What is its "
        "leave-one-out mean squared error on these rows?" + table(["$x$", *x], ["$y$", *y]),
        answer=squared.mean(),
        mistakes={
            "This is the training error. A held-out row cannot be its own nearest neighbour.": 0,
            "This is the mean absolute error.": np.abs(predicted - y).mean(),
            "Each of the five rows is held out once, so there "
            "are five errors to average.": squared.sum() / 4,
        },
        solution="Predict each row from the nearest of the other four. The predictions are "
        f"${vector(predicted)}$. The mean of the squared errors is "
        f"$({added(squared)})/5 = {show(squared.mean())}$.",
    )


two_folds_are_pessimistic = Question(
    Choice(
        "You will train your final model on all 60 rows. Why does 2-fold cross-validation "
        "tend to overestimate its error?",
        right="Each model is trained on only 30 rows.",
        wrong={
            "Each model is tested on only 30 rows.": (
                "Few test rows make an estimate uncertain, but they do not push it in one "
                "direction."
            ),
            "Only half of the rows are ever tested.": (
                "Every row is held out exactly once, for any number of folds."
            ),
            "The two models share their training rows.": (
                "With two folds, the two training sets have no row in common."
            ),
        },
        solution="A model trained on 30 rows is usually worse than one trained on 60. With more "
        "folds, each training set is closer in size to the final one.",
    ),
    topic=FOLDS,
    section="choosing_k",
)

selection_before_folds = Question(
    Choice(
        "Labels are fair coin tosses. From 5,000 random columns, you keep the 10 most "
        "correlated with the labels of all 40 rows. Then you cross-validate a classifier on "
        "them. Which accuracies do you expect?",
        right="High in cross-validation, and 50% on new rows",
        wrong={
            "About 50% in cross-validation, and 50% on new rows": (
                "The held-out labels had already helped to choose the columns."
            ),
            "High in cross-validation, and high on new rows": (
                "Nothing can predict a new coin toss from random numbers."
            ),
            "High in cross-validation, and far below 50% on new rows": (
                "To be wrong most of the time, a model would need real information about the new "
                "labels."
            ),
        },
        solution="The chosen columns match all 40 labels by chance, including the held-out "
        "labels. The match does not continue on new rows. Select the columns inside "
        "each round.",
    ),
    topic=LEAKS,
    section="leakage",
)

step_that_does_not_learn = Question(
    Choice(
        "Which step can you apply to the whole table before splitting it, with no leak at all?",
        right="Replacing each positive income by its logarithm",
        wrong={
            "Subtracting the column's mean from each income": (
                "The mean is computed from all the rows, including the future test rows."
            ),
            "Filling missing incomes with the median": (
                "The median is learned from the data, so the test rows would affect the training "
                "rows."
            ),
            "Dropping columns that do not correlate with the target": (
                "This choice uses the targets of the test rows."
            ),
        },
        solution="The logarithm of one value does not depend on any other row, so this step "
        "learns nothing. Each of the other steps learns from data, and belongs in the "
        "pipeline.",
    ),
    topic=LEAKS,
    section="leakage",
)

split_for_new_speakers = Question(
    Choice(
        "You have 100 recordings from each of 30 speakers. Your model must recognise words "
        "spoken by new people. How should you cut the folds?",
        right="Keep each speaker's recordings in one fold.",
        wrong={
            "Spread each speaker's recordings evenly over the folds.": (
                "Then every tested voice is already known from training, which will not be true in "
                "real use."
            ),
            "Shuffle the recordings, and stratify by word.": (
                "This balances the words, but the same voices are in training and validation."
            ),
            "Hold out one recording at a time.": (
                "The other 99 recordings of that speaker would still be in the training set."
            ),
        },
        solution="The folds should imitate real use, where the speaker is new. A group split by "
        "speaker tests each model only on voices that it has not heard.",
    ),
    topic=LEAKS,
    section="other_leaks",
)

feature_from_the_future = Question(
    Choice(
        "A model predicts, at the time of an order, whether it will be returned. Its best "
        "feature is “refund paid”, and its cross-validated accuracy is 99%. What should you "
        "do?",
        right="Remove that feature, and cross-validate again.",
        wrong={
            "Standardise that feature inside a pipeline.": (
                "A pipeline controls which rows a step sees. It cannot change what a column "
                "reveals."
            ),
            "Keep the feature, and use a time series split.": (
                "Every row of the table, early or late, already contains this result."
            ),
            "Trust the result, because it is cross-validated.": (
                "Ask whether this feature is known when the prediction is needed."
            ),
        },
        solution="A refund is paid only after the return, so the feature reveals the target, and "
        "is not known at the time of the order. No split repairs this leak.",
    ),
    topic=LEAKS,
    section="other_leaks",
)


@drawn(topic=SEARCH, section="grid")
def fits_in_a_grid_search(rng: Generator) -> Number:
    degrees, strengths, k = rng.integers(2, 6), rng.integers(4, 10), pick(rng, [3, 4, 5, 10])
    fits = degrees * strengths * k
    return Number(
        f"A grid search tries {degrees} polynomial degrees and {strengths} values of "
        rf"$\lambda$, with {k}-fold cross-validation. Then it refits the best combination. "
        "How many fits does it make in total?",
        answer=fits + 1,
        decimals=0,
        mistakes={
            "This leaves out the refit.": fits,
            "A grid tries every combination, so the numbers of values are multiplied.": (
                degrees + strengths
            )
            * k
            + 1,
            "Each combination is fitted once for each fold.": degrees * strengths + 1,
        },
        solution=rf"There are ${degrees} \cdot {strengths} = {degrees * strengths}$ "
        f"combinations, with {k} fits each. That is {fits} fits, and the refit makes "
        f"{fits + 1}.",
    )


def _draw_validation_curve(ax: Axes) -> None:
    strengths = [0.01, 0.1, 1, 10, 100]
    ax.semilogx(strengths, [9.5, 8.6, 7.4, 6.1, 5], "^-", color=INK, label="cross-validation")
    ax.semilogx(strengths, [0.4, 0.6, 1, 1.7, 2.6], "o--", color=MUTED, label="training")
    ax.set(xlabel="regularisation strength λ", ylabel="mean squared error", ylim=(0, 11))
    ax.legend(loc="center left")


best_at_the_end_of_the_grid = Question(
    Choice(
        r"The picture shows a search over the $\lambda$ of ridge regression. What is the "
        "best next step?",
        picture=Picture(
            "As lambda grows from 0.01 to 100, the cross-validation error falls steadily "
            "from 9.5 to 5, and the training error rises from 0.4 to 2.6.",
            _draw_validation_curve,
        ),
        right="Search again, with values above 100.",
        wrong={
            "Search again, with values below 0.01.": (
                "Only the training error improves in that direction, and it cannot choose a "
                "penalty."
            ),
            "Search again, with more values near 1.": (
                "The cross-validation error has no minimum near the middle of this list."
            ),
            "Stop, because 100 is the best possible value.": (
                "It is the best value that was tried. Look at the slope of the curve there."
            ),
        },
        solution="The cross-validation error is still falling at the end of the list, so its "
        "minimum probably lies further to the right. Extend the list.",
    ),
    topic=SEARCH,
    section="grid",
)


@drawn(topic=TESTING, section="one_se", difficulty=2, minutes=3)
def standard_error_of_folds(rng: Generator) -> Number:
    errors = rng.integers(10, 24, 4)
    require(errors.sum() % 4 == 0)
    squared, s = (errors - errors.mean()) ** 2, errors.std(ddof=1)
    return Number(
        f"The $K = 4$ folds have the errors ${vector(errors)}$. Treat them as independent, and "
        "divide by $K - 1$ in their variance. What is the standard error of the "
        "cross-validation error?",
        answer=s / 2,
        mistakes={
            "This is the standard deviation of one fold's error. The cross-validation error "
            "is a mean of four.": s,
            "Divide the standard deviation by the square root of the number of folds.": s / 4,
            "This variance divides by $K$, but the question says $K - 1$.": errors.std() / 2,
        },
        solution=f"The mean is {show(errors.mean())}. The variance is "
        f"$({added(squared)})/3 = {show(s**2, 3)}$, so $s = {show(s, 3)}$. The "
        rf"standard error is $s/\sqrt 4 = {show(s / 2, 3)}$.",
    )


@drawn(topic=TESTING, section="paired_question", difficulty=2, minutes=3)
def paired_standard_error(rng: Generator) -> Number:
    a, differences = rng.integers(4, 40, 4), rng.integers(-2, 7, 4)
    require(differences.sum() % 4 == 0)
    b, s = a + differences, differences.std(ddof=1)
    return Number(
        "Two models have these losses on the same four test rows. What is the standard error "
        "of the difference between their mean losses, in a paired comparison? Divide by "
        "$n - 1$ in a variance." + table(["Row", 1, 2, 3, 4], ["Model A", *a], ["Model B", *b]),
        answer=s / 2,
        mistakes={
            "This treats the two models' losses as independent. Start from the difference on "
            "each row.": np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 4),
            "This is the standard deviation of the differences, and not the standard error "
            "of their mean.": s,
            "This variance divides by $n$, but the question says $n - 1$.": differences.std() / 2,
        },
        solution=f"The differences B minus A are ${vector(differences)}$, with mean "
        f"${show(differences.mean())}$. Their variance is "
        f"${show(3 * s**2)}/3 = {show(s**2, 3)}$. The standard error is "
        rf"$\sqrt{{{show(s**2, 3)}/4}} = {show(s / 2, 3)}$.",
    )


@drawn(topic=SEARCH, section="one_se_rule", difficulty=2, minutes=3)
def one_standard_error_choice(rng: Generator) -> Number:
    degrees, best, margin = np.arange(1, 11), rng.integers(3, 10), pick(rng, [2, 3, 4])
    rises = rng.choice([1, 1, 2, 3], 10)
    errors = 10 + np.abs(np.cumsum(rises) - np.cumsum(rises)[best])
    within = degrees[errors <= 10 + margin]
    require(10 + margin not in errors and errors.max() < 28)

    def draw(ax: Axes) -> None:
        ax.errorbar(degrees, errors, margin, fmt="o-", color=INK, ecolor=MUTED, capsize=3)
        ax.set(
            xlabel="polynomial degree",
            ylabel="cross-validation error",
            xticks=degrees,
            yticks=range(6, errors.max() + margin + 2, 2),
        )
        ax.grid(axis="y", alpha=0.4)

    return Number(
        "Each error bar shows one standard error on each side. Which polynomial degree does "
        "the one-standard-error rule choose?",
        picture=Picture(
            f"Degrees 1 to 10 have the cross-validation errors {vector(errors)}, each with "
            f"the standard error {margin}.",
            draw,
        ),
        answer=within[0],
        decimals=0,
        mistakes={
            "This degree has the lowest error. The rule then looks for a simpler model that "
            "is nearly as good.": degrees[best],
            "This degree's error bar overlaps the best one. But its error itself must be "
            "within the limit.": degrees[errors <= 10 + 2 * margin][0],
        },
        solution=f"The lowest error is 10, at degree {degrees[best]}. Adding one standard error "
        f"gives the limit {10 + margin}. The simplest model below the limit has degree "
        f"{within[0]}, with the error {errors[within[0] - 1]}.",
    )


@drawn(topic=SEARCH, section="nested", difficulty=2, minutes=3)
def fits_in_nested_search(rng: Generator) -> Number:
    outer, inner, candidates = pick(rng, [3, 4, 5, 10]), pick(rng, [3, 4, 5]), rng.integers(4, 13)
    search = candidates * inner + 1
    return Number(
        f"Nested cross-validation has {outer} outer folds and {inner} inner folds. Each "
        f"search compares {candidates} candidates, and refits the best one. How many fits "
        "does the nested estimate need? Do not count a final model on all the rows.",
        answer=outer * search,
        decimals=0,
        mistakes={
            "This leaves out the refits.": outer * (search - 1),
            "Each outer fold has its own search, and so its own refit.": outer * (search - 1) + 1,
            "This is one search. It is repeated for each outer fold.": search,
        },
        solution=rf"One search needs ${candidates} \cdot {inner} + 1 = {search}$ fits. There is "
        "one search for each outer fold, which gives "
        rf"${outer} \cdot {search} = {outer * search}$.",
    )


@drawn(topic=CONFUSION, section="confusion")
def precision_or_recall(rng: Generator) -> Number:
    tp, fn, fp, tn = (
        rng.integers(6, 40),
        rng.integers(2, 25),
        rng.integers(2, 25),
        10 * rng.integers(8, 30),
    )
    measure = pick(rng, ["precision", "recall"])
    totals = {"precision": tp + fp, "recall": tp + fn}
    among = {"precision": "that are predicted positive", "recall": "that are truly positive"}
    other = "recall" if measure == "precision" else "precision"
    return Number(
        f"What is the {measure} of this classifier, as a fraction of 1?"
        + table(
            ["Rows", "Predicted negative", "Predicted positive"],
            ["Truly negative", tn, fp],
            ["Truly positive", fn, tp],
        ),
        answer=tp / totals[measure],
        mistakes={
            f"This is the {other}, which divides by the rows {among[other]}.": tp / totals[other],
            "This is the accuracy, which also counts the true negatives.": (tp + tn)
            / (tp + tn + fp + fn),
        },
        solution=f"The {measure} is the fraction of true positives among the rows "
        f"{among[measure]}: ${tp}/{totals[measure]} = {show(tp / totals[measure], 3)}$.",
    )


@drawn(topic=CONFUSION, section="confusion")
def recall_at_a_threshold(rng: Generator) -> Number:
    chances = np.sort(rng.choice(np.arange(1, 20, 2), 8, replace=False)) / 20
    y, threshold = (rng.random(8) < chances + 0.1).astype(int), pick(rng, [0.3, 0.4, 0.6, 0.7])
    predicted = chances > threshold
    found = y[predicted].sum()
    require(found > 0)
    return Number(
        "A classifier predicts the positive class, 1, when its probability is above "
        f"{threshold}. What is its recall on these rows, as a fraction of 1?"
        + table(["Probability", "True class"], *zip(chances, y, strict=True)),
        answer=found / y.sum(),
        mistakes={
            "This is the precision, which divides by the number of positive predictions.": found
            / predicted.sum(),
            "This is the accuracy, which also counts the negative rows.": np.mean(predicted == y),
        },
        solution=f"The number of positive rows is {y.sum()}, and the number of those above the "
        f"threshold is {found}. So the recall is "
        f"${found}/{y.sum()} = {show(found / y.sum(), 3)}$.",
    )


design_an_evaluation = Question(
    Problem(
        r"""
        A clinic has 3,000 skin photographs of 600 patients, and 4% of the photographs show a
        cancer. Each photograph has 500 features. A student standardises all the rows, and keeps
        the 30 features most correlated with the label. She then tries 40 values of $\lambda$ with
        shuffled 5-fold cross-validation. She reports the best accuracy, 97%, as the result to
        expect for new patients.

        (a) Name three different reasons why this number is probably too high.

        (b) Explain why even a true accuracy of 97% would say little here. What should she report?

        (c) Describe a correct procedure, from the first split to the reported result.
        """,
        solution=r"""
        (a) Feature selection and standardisation used the held-out rows. Photographs of one
        patient are in different folds, so the model can recognise the patient. And the best of 40
        scores is too high on average.

        (b) Always answering "no cancer" has an accuracy of 96%. She should report the recall and
        the precision, or the confusion matrix, with standard errors.

        (c) First put aside a test set of whole patients, with enough cancers in it. Join
        standardisation, selection and the classifier in a pipeline. On the other patients, choose
        $\lambda$ and the decision threshold by cross-validation, with each patient in only one
        fold. Refit the best pipeline on those patients, and measure it once on the test set.
        Nested cross-validation with group splits is also correct.
        """,
        rubric={
            "(a) Names the early selection, the shared patients and the winner's curse.": 3,
            "(b) Compares with 96%, and asks for recall and precision.": 2,
            "(c) Splits by patient, for both the test set and the folds.": 2,
            "(c) Fits every step inside a pipeline.": 1,
            "(c) Chooses on validation rows, refits, and tests once.": 2,
        },
    ),
    topic=LEAKS,
    section="other_leaks",
    difficulty=2,
    minutes=15,
)

leave_one_out_for_the_mean = Question(
    Problem(
        r"""
        A model predicts the mean of its training targets. The $n \ge 2$ targets $y_i$ are
        independent, with variance $\sigma^2$ and one common expectation. Their mean is $\bar y$.

        (a) Show that, when row $i$ is left out, its residual is $\frac{n}{n - 1}(y_i - \bar y)$.

        (b) Write the leave-one-out MSE in terms of the training MSE. Compute both for the targets
        1, 2 and 6.

        (c) Show that a model trained on $m$ rows has the expected squared error
        $\sigma^2 (1 + 1/m)$ on a new target.

        (d) For $n = 10$, compare the expected errors of 2-fold cross-validation, of
        leave-one-out, and of the final model.
        """,
        solution=r"""
        (a) The other targets have the mean $(n\bar y - y_i)/(n - 1)$. Subtract this from $y_i$ to
        get $(n y_i - n\bar y)/(n - 1)$.

        (b) Every residual is multiplied by $n/(n - 1)$, so the MSE is multiplied by
        $n^2/(n - 1)^2$. The training MSE is $(4 + 1 + 9)/3 = 14/3$, so the leave-one-out MSE is
        $\frac94 \cdot \frac{14}{3} = 10.5$.

        (c) The new target minus the prediction has the expectation 0, so its expected square is
        its variance. The two are independent, so their variances add: $\sigma^2 + \sigma^2/m$.

        (d) The models are trained on 5, 9 and 10 rows. Their expected errors are $1.2\sigma^2$,
        $1.11\sigma^2$ and $1.1\sigma^2$. Both estimates are too high on average, but
        leave-one-out is much closer.
        """,
        rubric={
            "(a) Finds the mean without one row, and the residual.": 3,
            "(b) Squares the factor, and computes both errors.": 2,
            "(c) Adds the variances of independent terms.": 3,
            "(d) Uses the three training sizes, and compares the results.": 2,
        },
    ),
    topic=FOLDS,
    section="choosing_k",
    difficulty=2,
    minutes=15,
)
