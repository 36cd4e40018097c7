import numpy as np
import pytest
from scipy.stats import sem
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import cross_val_score

from mlcourse_lib import models
from mlcourse_lib.demos import comparison
from tests.notebooks.rerun import reruns, run

LESSON = "03_cross_validation"


def test_the_winner_claims_more_than_it_delivers_on_average():
    gaps = [r.rows[0][1] - r.rows[1][1] for r in reruns(LESSON, "tune_on_test")]
    assert np.mean(gaps) > 2 and np.mean(np.greater(gaps, 0)) >= 0.8


def test_sorted_labels_ruin_unshuffled_folds():
    for r in reruns(LESSON, "stratified"):
        assert r.rows[0][-1] <= 80 and r.rows[1][-1] > 95


def test_few_folds_are_pessimistic_and_depend_on_the_shuffle():
    for r in reruns(LESSON, "one_split by_hand k_figure"):
        assert np.mean(r.estimates[2]) > np.mean(r.estimates[10])
        assert np.std(r.estimates[2]) > np.std(r.estimates[10])


def test_selecting_before_the_split_invents_accuracy():
    for r in reruns(LESSON, "leak", setup="opening keep_best"):
        assert np.mean(r.leaky) > 0.9 and np.mean(r.honest) == pytest.approx(0.5, abs=0.06)


def test_copies_hide_a_tenth_of_the_mistakes():
    (r,) = reruns(LESSON, "copies", setup="opening tune_on_test", seeds=1)  # of ten splits
    for share, on_copies, on_new, on_all in r.results:
        assert 0.09 < share < 0.14 and on_copies < 0.04 and 0.86 < on_all / on_new < 0.94


def test_no_higher_degree_beats_the_line_and_nesting_changes_little():
    for r in reruns(LESSON, "one_split by_hand grid_search nested_patients"):
        (claimed,), (nested,) = r.rows
        assert r.degree == 1 and nested == pytest.approx(claimed, rel=0.03)
        assert (np.diff(r.table.argmin(axis=1)) > 0).all()


def test_the_paired_bar_is_far_shorter_and_shows_a_cost():
    draws = reruns(LESSON, "one_split paired_code")
    for r in draws:
        (*_, bar_nine), (*_, bar_four), (gap, paired), _ = r.rows
        assert paired < 0.45 * np.hypot(bar_nine, bar_four) and gap > 0
    assert np.median([r.rows[2][0] / r.rows[2][1] for r in draws]) > 1.5


def test_the_two_lassos_have_nine_features_and_four():
    r = run(LESSON, "opening one_split paired_code")
    Z = models.StandardScaler().fit_transform(r.X)
    assert [np.count_nonzero(models.Lasso(lam).fit(Z, r.y).coef_) for lam in (0.3, 20)] == [9, 4]
    assert r.rows[2][0] > 2 * r.rows[2][1]


def test_the_pairing_demo_opens_on_the_two_lassos_of_the_text():
    gap, error = run(LESSON, "opening one_split paired_code").rows[2]
    live = comparison.pairing()
    assert live.axes[1].get_title().startswith(f"Difference {gap:.0f} ± {error:.0f} ")
    live.controls[0].value = 10
    assert live.axes[1].get_title().startswith("Difference 97 ± 80 ")


def test_a_standard_error_from_folds_changes_with_the_shuffle_and_one_from_rows_does_not():
    r = run(LESSON, "opening one_split")
    lasso = models.make_pipeline(models.StandardScaler(), models.Lasso(0.3))
    from_folds = []
    for seed in range(5):
        losses = [
            (r.y[held] - lasso.fit(r.X[train], r.y[train]).predict(r.X[held])) ** 2
            for train, held in models.KFold(10, shuffle=True, random_state=seed).split(r.X)
        ]
        from_folds.append(round(sem([fold.mean() for fold in losses])))
        assert sem(np.concatenate(losses)) == pytest.approx(224, abs=6)
    assert min(from_folds) == 176 and max(from_folds) == from_folds[0] == 296


@pytest.mark.slow
def test_a_search_flatters_and_nesting_does_not():
    for r in reruns(LESSON, "nested_code", setup="opening keep_best leak"):
        assert np.mean(r.claimed) > 0.54 and np.mean(r.nested) == pytest.approx(0.5, abs=0.04)


def test_the_lines_curves_meet_and_the_quadratics_do_not():
    for r in reruns(LESSON, "one_split by_hand learning_code"):
        ends = [[line.get_ydata()[-1] for line in ax.lines] for ax in r.axes]
        line, quadratic = (validation - training for validation, training in ends)
        assert quadratic > 2 * line > 0


def test_a_lower_cut_off_trades_precision_for_recall():
    for r in reruns(LESSON, "held_out_probabilities"):
        found = [np.sum(r.malignant[r.p > cut]) for cut in (0.5, 0.1)]
        assert 8 <= found[0] <= 13 and found[1] >= 22
        assert np.mean((r.p > 0.5) == r.malignant) > np.mean((r.p > 0.1) == r.malignant)


def test_the_examples_that_are_worked_by_hand():
    y = np.array([1, 3, 5, 7, 8, 12])
    folds = -cross_val_score(
        DummyRegressor(), y[:, None], y, cv=3, scoring="neg_mean_squared_error"
    )
    assert folds.tolist() == [37, 1, 40]
    a, b = np.array([2, 10, 21, 31]), np.array([3, 13, 22, 34])
    errors = [sem(values) for values in ([1, 4, 9, 2], folds, a, b, b - a)]
    assert errors == pytest.approx([1.8, 12.5, 6.3, 6.6, 0.6], abs=0.05)
