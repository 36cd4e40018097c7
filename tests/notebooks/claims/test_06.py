import numpy as np
import pytest
from scipy.linalg import eigh
from sklearn.metrics import adjusted_rand_score

from mlcourse_lib import models
from mlcourse_lib.datasets import synthetic
from mlcourse_lib.models.clustering.agglomerative import cut_tree, merge_closest, tree_of
from mlcourse_lib.models.clustering.mixture import e_step, m_step
from tests.notebooks.rerun import reruns, run

LESSON = "06_clustering"


def test_the_mixture_recovers_more_species_than_k_means():
    cells = "kmeans_table bic_code spectral_penguins"
    for r in reruns(LESSON, cells, setup="opening kmeans_code"):
        fits = r.kmeans, r.mixtures[3], r.spectral
        matched = [r.against_species(fit.labels_).max(axis=1).sum() for fit in fits]
        assert matched in ([313, 337, 331], [313, 337, 318])
        assert min(r.mixtures, key=lambda K: r.mixtures[K].bic(r.Z)) == 3


def test_in_millimetres_and_grams_k_means_only_splits_the_penguins_by_mass():
    names = vars(run(LESSON, "opening kmeans_code"))
    for seed in range(11):
        r = run(LESSON, "kmeans_table", seed, names)
        labels = r.kmeans.fit_predict(r.inputs["mm and g"])
        mass = r.penguins.columns("body_mass").ravel()
        light, middle, heavy = sorted((mass[labels == k] for k in range(3)), key=np.mean)
        assert light.max() < middle.min() and middle.max() < heavy.min()
        assert [middle.min(), heavy.min()] == pytest.approx([4000, 4950], abs=50)


def test_k_means_plus_plus_finds_the_clumps_far_more_often():
    for r in reruns(LESSON, "plus_plus_code"):
        assert r.rows[1][0] > 2 * r.rows[0][0]


def test_a_random_palette_has_twice_the_error_and_never_wins():
    for r in reruns(LESSON, "random_palettes"):
        (fitted,), (best, median, _) = r.rows
        assert fitted < best and 1.7 < median / fitted < 2.3


def test_the_best_threshold_finds_the_moons_more_often_than_the_sign():
    draws = reruns(LESSON, "thirty_moons", setup="opening triangles spectral_code", seeds=4)
    kmeans, sign, threshold = np.mean([list(r.wins.values()) for r in draws], axis=0) / 30
    assert kmeans == 0 and 0.3 < sign < 0.5 and 0.65 < threshold < 0.85


def test_the_ratio_is_the_normalised_cut():
    r = run(LESSON, "opening triangles")
    assert r.ratio(np.array([1, 1, 1, 0, 0, 0]), r.triangles) == pytest.approx(1 / 7 + 1 / 7)
    assert r.ratio(np.array([1, 0, 0, 0, 0, 0]), r.triangles) == pytest.approx(2 / 2 + 2 / 12)
    D = np.diag(r.triangles.sum(axis=1))
    e, F = eigh(D - r.triangles, D)
    assert e[1] == pytest.approx(0.2, abs=0.005)
    assert F[:, 1] / F[0, 1] == pytest.approx([1, 1, 0.59, -0.59, -1, -1], abs=0.005)


def test_k_means_worked_by_hand():
    X = np.array([[1.0], [3], [8], [10]])
    assert [step.inertia for step in models.lloyd(X, X[:2])] == [74, 14, 4]
    best = [models.KMeans(K, random_state=0).fit(X).inertia_ for K in range(1, 5)]
    assert best == [53, 4, 2, 0]
    corners = [[0, 0], [0, 2], [6, 0], [6, 2]]
    assert models.KMeans(2, init=corners[:2]).fit(corners).inertia_ == 36


def test_one_round_of_em_worked_by_hand():
    X = np.array([[1.0], [3], [4]])
    start = models.Mixture(np.array([0.6, 0.4]), np.array([[2.0], [4]]), np.ones((2, 1, 1)))
    r, before = e_step(X, start)
    new = m_step(X, r)
    assert r[:, 0] == pytest.approx([0.99, 0.6, 0.17], abs=0.005)
    parameters = np.concatenate(new, axis=None)
    assert parameters == pytest.approx([0.59, 0.41, 1.97, 3.65, 1.29, 0.29], abs=0.006)
    assert [before.sum(), e_step(X, new)[1].sum()] == pytest.approx([-4.99, -4.44], abs=0.005)


def test_the_tables_that_repeat_a_cells_output():
    r = run(LESSON, "opening kmeans_code kmeans_table plus_plus_code")
    assert [row[0] for row in r.rows] == [32, 92]
    table = r.against_species(r.kmeans.labels_).to_numpy()
    assert table.tolist() == [[127, 0, 24], [5, 0, 63], [0, 123, 0]]


@pytest.mark.slow
def test_birch_has_more_error_than_k_means_in_any_order():
    r = run(LESSON, "opening photo_code")
    for seed in range(1, 11):
        photo = np.random.default_rng(seed).permutation(r.pixels).reshape(r.photo.shape)
        again = run(
            LESSON, "birch_code", seed, vars(r) | {"photo": photo, "pixels": photo.reshape(-1, 3)}
        )
        birch, kmeans = (np.mean((c - again.pixels) ** 2) for c in again.repainted.values())
        assert birch > kmeans


def ward_labels(centres, sizes, K):
    """Ward linkage in which centre i counts as sizes[i] rows."""
    c, n = centres.copy(), sizes.astype(float)

    def merge(a, b):
        n[a] += n[b]
        c[a] += n[b] / n[a] * (c[b] - c[a])
        c[b] = np.inf

    return cut_tree(tree_of(merge_closest(len(c), lambda a: models.ward_cost(c, n, a), merge)), K)


@pytest.mark.slow
def test_birch_has_less_error_if_ward_counts_the_pixels_of_each_subcluster():
    r = run(LESSON, "opening photo_code")
    for seed in range(11):
        pixels = np.random.default_rng(seed).permutation(r.pixels) if seed else r.pixels
        names = vars(r) | {"photo": pixels.reshape(r.photo.shape), "pixels": pixels}
        again = run(LESSON, "birch_code", seed, names)
        birch, some = again.birch, again.some
        centres, sizes = birch.subcluster_centers_, birch.subcluster_sizes_
        as_one_row = ward_labels(centres, np.ones_like(sizes), 8)
        assert adjusted_rand_score(as_one_row, birch.subcluster_labels_) == 1

        birch.subcluster_labels_ = ward_labels(centres, sizes, 8)
        labels = birch.predict(some)
        palette = np.array([some[labels == k].mean(axis=0) for k in range(8)])
        pictures = again.repainted | {"counted": palette[birch.predict(pixels)]}
        error = {name: np.mean((colours - pixels) ** 2) for name, colours in pictures.items()}
        # Some of the gap to k-means remains, so the lesson calls this only one cause.
        assert error["k-means"] < error["counted"] < error["BIRCH"]


@pytest.mark.parametrize(
    ("method", "usually"),
    [
        (lambda K: models.KMeans(K, random_state=0), "overlapping"),
        (lambda K: models.AgglomerativeClustering(K, "ward"), "overlapping"),
        (lambda K: models.AgglomerativeClustering(K, "complete"), "overlapping"),
        (lambda K: models.BisectingKMeans(K, random_state=0), "overlapping"),
        (lambda K: models.Birch(0.15, n_clusters=K), "overlapping"),
        (lambda K: models.GaussianMixture(K, n_init=10, random_state=0), "overlapping stretched"),
        (lambda K: models.AgglomerativeClustering(K, "single"), "moons rings"),
        (
            lambda K: models.SpectralClustering(K, "nearest_neighbors", random_state=0),
            "overlapping moons rings",
        ),
    ],
)
def test_which_shapes_each_method_usually_finds(method, usually):
    shapes = {
        "round": lambda seed: synthetic.blobs(240, 0.45, seed),
        "overlapping": lambda seed: synthetic.blobs(240, 0.8, seed),
        "stretched": lambda seed: synthetic.stretched_blobs(240, random_state=seed),
        "moons": lambda seed: synthetic.moons(240, 0.06, seed),
        "rings": lambda seed: synthetic.circles(240, 0.05, seed),
    }

    def finds(X, y):
        try:
            return adjusted_rand_score(y, method(y.max() + 1).fit_predict(X)) > 0.7
        except ValueError:  # a graph in more pieces than there are clusters
            return False

    wins = {name: sum(finds(*make(seed)) for seed in range(1, 11)) for name, make in shapes.items()}
    assert {name for name, count in wins.items() if count > 5} == {"round", *usually.split()}
