"""Diagrams for lesson 03: which rows are used for what."""

from collections.abc import Sequence

from mlcourse_lib.plots.diagrams.drawing import Diagram
from mlcourse_lib.plots.style import MODEL, MUTED, PALETTE, TEST, TRAIN, TRUTH, VALIDATION

ROLES = {"train": TRAIN, "validate": VALIDATION}


def three_sets() -> None:
    """The training, validation and test sets, and the job of each."""
    d = Diagram(3.8)
    sets = [
        (2.7, 5, "training set", "fit every\ncandidate model", TRAIN),
        (6.9, 3.3, "validation set", "choose the\nbest candidate", VALIDATION),
        (10.2, 3.2, "test set", "measure its\nerror, once", TEST),
    ]
    for x, width, name, job, colour in sets:
        d.arrow(d.box(x, 3, name, (width, 1.1), colour), (x, 1.5))
        d.text(x, 0.85, job)


def five_folds() -> None:
    """The five rounds of 5-fold cross-validation."""
    d = Diagram(5.4)
    for k in range(5):
        top = 4.6 - 0.9 * k
        d.text(2.8 + 1.8 * k, 5, f"fold {k + 1}")
        d.text(1.75, top - 0.375, f"round {k + 1}", ha="right")
        _strip(d, 1.9, top, ["validate" if j == k else "train" for j in range(5)], 1.8)
        d.text(11.1, top - 0.375, f"$E_{k + 1}$", ha="left")
    d.text(11.4, 5, "error")


def stratified_folds() -> None:
    """Fifteen rows of three classes, in folds cut from the sorted rows and in stratified folds."""
    d = Diagram(4.4)
    orders = [(3.5, "sorted rows", "AAAAAACCCGGGGGG"), (2.1, "stratified", "AACGG" * 3)]
    for k in range(3):
        left = 2.7 + 3.1 * k
        d.text(left + 1.4, 3.95, f"fold {k + 1}")
        for top, _, classes in orders:
            fold = classes[5 * k : 5 * k + 5]
            colours = {(0, j): PALETTE["ACG".index(name)] for j, name in enumerate(fold)}
            d.grid(left, top, [list(fold)], (0.56, 0.8), colours)
    for top, name, _ in orders:
        d.text(2.5, top - 0.4, name, ha="right")
    d.text(6, 0.5, "A = Adelie, C = Chinstrap, G = Gentoo")


def leak_and_pipeline() -> None:
    """Selecting features before the split, and after it."""
    d = Diagram(5)
    orders = [
        (3.5, "Wrong", MODEL, ["select genes,\nusing all rows", "hold out\na fold"]),
        (0.9, "Right", TRUTH, ["hold out\na fold", "select genes,\nusing the rest"]),
    ]
    for y, name, colour, steps in orders:
        d.text(0.2, y + 1.1, name, colour, ha="left", weight="bold")
        boxes = [
            d.box(1.9 + 4.1 * k, y, step, (3.4, 1.3), colour if "select" in step else MUTED)
            for k, step in enumerate([*steps, "fit, then\nvalidate"])
        ]
        d.arrow(boxes[0], boxes[1])
        d.arrow(boxes[1], boxes[2])


def group_and_time_splits() -> None:
    """A split that keeps each patient on one side, and one that validates on later rows."""
    d = Diagram(6.2)
    d.text(0.3, 5.8, "Group split (each letter is one patient)", ha="left")
    patients = "AAABBCDDDEE"
    colours = {(0, j): VALIDATION if name in "DE" else TRAIN for j, name in enumerate(patients)}
    d.grid(0.5, 5.3, [list(patients)], (1, 0.75), colours)
    d.text(3.5, 4.2, "train")
    d.text(9, 4.2, "validate")
    d.text(0.3, 3.3, "Time series split (three rounds)", ha="left")
    for k in range(3):
        _strip(d, 0.5, 2.85 - 0.75 * k, [*["train"] * (k + 2), "validate"], 2.2)
    d.arrow((0.5, 0.3), (10.4, 0.3))
    d.text(11, 0.3, "time")


def grid_search() -> None:
    """Made-up CV errors for six combinations, of which the best is refitted and tested."""
    d = Diagram(4.4)
    d.text(4.9, 4, "CV error")
    d.grid(2.3, 3, [[31, 29, 38], [45, 26, 33]], (1.7, 1), {(1, 1): VALIDATION})
    for j, lam in enumerate([0.1, 1, 10]):
        d.text(3.15 + 1.7 * j, 3.35, f"λ = {lam}")
    for degree in 1, 2:
        d.text(2.1, 3.5 - degree, f"degree {degree}", ha="right")
    refit = d.box(10, 1.1, "refit the best:\ndegree 2, λ = 1", (3.6, 1.3))
    d.arrow((4.9, 1), (8.2, 0.7), curve=0.25)
    d.arrow(refit, d.box(10, 3.2, "test once", (3.6, 0.9), TEST))


def nested_folds() -> None:
    """One outer round of nested cross-validation, with the inner rounds of its search."""
    d = Diagram(5.2)
    d.text(0.1, 4.4, "one outer\nround", ha="left")
    search = d.box(5.6, 4.4, "rows for the search", (6, 0.9))
    outer = d.box(10.25, 4.4, "outer fold", (3.1, 0.9), TEST)
    d.arrow(search, (5.6, 3))
    d.text(0.1, 1.7, "its inner\nrounds", ha="left")
    for k in range(3):
        _strip(d, 2.6, 2.95 - 0.85 * k, ["validate" if j == k else "train" for j in range(3)], 2)
    best = d.box(10.5, 1.7, "refit\nthe best", (2.4, 1.3), MODEL)
    d.arrow((8.65, 1.7), best)
    d.arrow(best, outer)
    d.text(10.6, 3.1, "score", ha="left")


def confusion_matrix() -> None:
    """The four cells of a confusion matrix, with their names."""
    d = Diagram(4.8)
    cells = [
        ["84\ntrue negatives", "6\nfalse positives"],
        ["2\nfalse negatives", "8\ntrue positives"],
    ]
    colours = {(0, 0): TRUTH, (1, 1): TRUTH, (0, 1): MODEL, (1, 0): MODEL}
    d.grid(3.6, 3.4, cells, (4, 1.6), colours)
    for k, name in enumerate(["benign", "malignant"]):
        d.text(5.6 + 4 * k, 4.05, f"predicted\n{name}")
        d.text(3.3, 2.6 - 1.6 * k, f"truly\n{name}", ha="right")


def _strip(d: Diagram, left: float, top: float, roles: Sequence[str], width: float) -> None:
    """Draw one row of folds, each labelled and coloured by its role."""
    colours = {(0, j): ROLES[role] for j, role in enumerate(roles)}
    d.grid(left, top, [roles], (width, 0.75), colours)
