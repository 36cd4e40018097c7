import numpy as np
from matplotlib.figure import Figure

from mlcourse_lib.plots import selection


def test_a_confusion_matrix_has_true_classes_down_the_side():
    ax = Figure().subplots()
    selection.confusion(ax, np.array([[5, 1], [2, 9]]), ["well", "ill"], "")
    assert {text.get_position(): text.get_text() for text in ax.texts}[0, 1] == "2"
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("predicted", "true")


def test_learning_curves_average_over_the_folds():
    ax = Figure().subplots()
    selection.learning_curves(ax, [10, 20], np.array([[1, 3], [2, 4]]), np.full((2, 2), 7), "")
    curves = {line.get_label(): line.get_ydata().tolist() for line in ax.lines}
    assert curves == {"training": [2, 3], "validation": [7, 7]}
