import numpy as np
import pytest
from scipy.stats import norm

from mlcourse_lib import datasets, models
from tests.notebooks.rerun import reruns, run

LESSON = "02_erm"


def test_a_line_underfits_and_degree_14_overfits():
    for r in reruns(LESSON, "degrees two_errors"):
        (_, *line), (_, *cubic), (_, *wild) = r.rows
        assert line[0] > line[1]
        assert wild[0] < 0.002 and wild[1] > 5 * cubic[1]
        assert sum(cubic) < min(sum(line), sum(wild))


def test_newton_needs_5_steps_and_a_tuned_descent_about_15():
    r = run(LESSON, "opening derivatives_code race race_figure")

    def steps(risks):
        return min(np.flatnonzero(risks - r.lowest < 1e-6), default=np.inf)

    descents = {eta: steps(r.path(lambda g, H, e=eta: e * g, 200)) for eta in range(1, 31)}
    assert steps(r.paths["Newton"]) == 5
    assert 12 <= min(descents.values()) <= descents[10] <= 17
    assert descents[3] > 100 and descents[30] == np.inf


def test_the_cautious_filter_errs_more_and_usually_costs_less():
    draws = reruns(LESSON, "spam", seeds=20)
    assert all(r.rows[0][1] > r.rows[1][1] for r in draws)
    assert sum(r.rows[1][-1] < r.rows[0][-1] for r in draws) > 10
    assert all("george" in r.printed for r in draws)
    assert "['word_george', 'word_hp']" in run(LESSON, "opening spam").printed


def test_the_svm_and_logistic_regression_are_about_as_accurate():
    r = run(LESSON, "opening")
    for seed in range(10):
        folds = models.KFold(5, shuffle=True, random_state=seed)
        svm, logistic = (
            models.cross_val_score(model, r.pair, r.tumours.y, cv=folds).mean()
            for model in (models.LinearSVC(lam=0.01), models.LogisticRegression())
        )
        assert 0.87 < svm < 0.9 and abs(svm - logistic) < 0.015


def test_squares_separate_the_rings():
    for r in reruns(LESSON, "circles"):
        assert r.fit.score(r.phi(r.new_rings), r.new_side) > 0.97


def test_the_spline_beats_the_polynomial_of_the_same_size():
    r = run(LESSON, "opening crash")
    for seed in range(10):
        folds = models.KFold(5, shuffle=True, random_state=seed)
        recipes = [models.make_pipeline(phi, models.LinearRegression()) for phi in r.maps.values()]
        polynomial, spline = (
            models.cross_val_score(recipe, r.crash.X / 30 - 1, r.crash.y, cv=folds).mean()
            for recipe in recipes
        )
        assert spline > polynomial


def test_ridge_rescues_degree_14():
    grid = np.linspace(0, 1, 200)[:, None]
    for seed in range(10):
        x, y = datasets.synthetic.noisy_curve(30, 0.3, seed)
        seen, new = ((2 * t - 1) ** np.arange(1, 15) for t in (x, grid))
        truth = datasets.synthetic.true_curve(grid[:, 0])
        fits = [models.Ridge(lam).fit(seen, y) for lam in np.geomspace(1e-12, 1, 25)]
        excess = [np.mean((fit.predict(new) - truth) ** 2) for fit in fits]
        assert min(excess) < min(0.1, excess[0] / 2)


def test_with_few_rows_the_lasso_finds_the_genes_and_ridge_does_not():
    for r in reruns(LESSON, "wide_code"):
        assert r.ridge_r2 < 0.2 and r.sparse.score(*r.new) > 0.8
        assert r.sparse.coef_[:5].all() and np.count_nonzero(r.sparse.coef_) < 20


def test_the_lasso_picks_one_twin_and_the_elastic_net_shares():
    draws = reruns(LESSON, "twins", setup="opening ridge_diabetes")
    rows = np.vstack([r.rows for r in draws])
    assert np.mean(rows[:, :2].min(axis=1) == 0) > 0.7
    assert np.abs(rows[:, 2] - rows[:, 3]).max() < 1.5


def test_the_two_lassos_predict_alike_from_four_measurements():
    for r in reruns(LESSON, "group_lasso", setup="opening ridge_diabetes"):
        single, grouped = r.used
        assert r.held_out[0] == pytest.approx(r.held_out[1], abs=0.015)
        assert single.any(axis=1).sum() == grouped.all(axis=1).sum() == 4
        assert grouped.sum() == 16 > single.sum()


def test_the_cubic_kernel_removes_most_mistakes():
    for r in reruns(LESSON, "kernel_digits"):
        (_, linear, _), (_, cubic, _) = r.rows
        assert cubic < linear / 2


def test_the_error_falls_peaks_at_k_equal_n_and_falls_further():
    for r in reruns(LESSON, "kernel_digits double_code"):
        _, training, test, length = np.transpose(r.rows)
        assert test[0] > test[1] < test[2] > test[3] > test[4] < test[1]
        assert test[2] > 65 and not training[2:].any() and length.argmax() == 2
        assert length[0] < length[1] and test[0] > 40  # short weights, and yet a high error


def test_the_lessons_own_loops_reach_the_librarys_fits():
    for cells in ("logistic_descent", "logistic_descent svm_descent"):
        r = run(LESSON, f"opening {cells}")
        assert r.w == pytest.approx(r.library.coef_[0], abs=0.005)
        assert r.b == pytest.approx(r.library.intercept_[0], abs=0.005)


def test_the_worked_step_of_logistic_regression():
    X, y = np.array([[3, 1, 1], [1, 1.5, 1], [2, 2, 1]]), np.array([1, -1, -1])
    risk, w = models.LogisticRisk(X, y, np.zeros(3)), np.array([2.0, 1, -4])
    assert np.exp(-3 * risk.value(w)) == pytest.approx(0.071, abs=0.0005)
    assert risk.gradient(w).round(2).tolist() == [0.67, 0.76, 0.40]
    assert np.round([risk.value(w), risk.value(w - risk.gradient(w) / 2)], 2).tolist() == [
        0.88,
        0.43,
    ]


def test_the_worked_svms_and_the_dual():
    X, y = [[0], [1], [5], [8], [4]], [0, 0, 1, 1, 0]
    wide, narrow = models.LinearSVC(0.1).fit(X[:4], y[:4]), models.LinearSVC(0.01).fit(X, y)
    assert [wide.coef_.item(), wide.intercept_.item()] == pytest.approx([0.5, -1.5], abs=1e-4)
    assert [narrow.coef_.item(), narrow.intercept_.item()] == pytest.approx([2, -9], abs=1e-4)
    assert 2 * 4 * 0.1 * wide.dual_coef_[0] == pytest.approx([-0.1, 0.1], abs=1e-4)


def test_ridge_is_the_peak_of_the_posterior():
    x, y, w = np.array([-2, 2]), np.array([-6, 6]), np.linspace(0, 4, 401)
    posterior = norm.pdf(y, np.outer(w, x), 2).prod(axis=1) * norm.pdf(w, 0, 1)
    ridge = models.Ridge(lam=2**2 / (2 * 1**2)).fit(x[:, None], y)
    assert [w[posterior.argmax()], ridge.coef_.item()] == pytest.approx([2, 2])


def test_the_worked_sweeps_of_the_lasso():
    X = np.sqrt(2) * np.linalg.cholesky([[1, 0.5], [0.5, 1]]).T
    y = np.linalg.solve(X.T / 2, [4, 3])
    first = models.coordinate_sweep(X, y, np.zeros(2), l1=2)
    assert first == pytest.approx([3, 0.5])
    assert models.coordinate_sweep(X, y, first, l1=2) == pytest.approx([2.75, 0.625])
    assert models.coordinate_descent(X, y, l1=2)[0] == pytest.approx([8 / 3, 2 / 3])
