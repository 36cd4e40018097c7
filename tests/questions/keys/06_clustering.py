"""Independent answers to the drawn questions of lesson 06."""

from functools import cache
from itertools import count

import numpy as np
from scipy import optimize, special, stats
from scipy.cluster import hierarchy, vq
from scipy.spatial import KDTree, distance
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from statsmodels.stats.weightstats import DescrStatsW
from statsmodels.tools.eval_measures import bic


def column(values):
    return np.array(values, float)[:, None]


def inertia_at(rows, centres):
    return (vq.vq(np.array(rows, float), np.array(centres, float))[1] ** 2).sum()


def distance_between_rows(a, b, kind):
    return {"Euclidean": distance.euclidean, "Manhattan": distance.cityblock}[kind](a, b)


def inertia_of_centres(X, centres):
    return inertia_at(X, centres)


def one_round(x, centres, k):
    return vq.kmeans2(column(x), column(centres), iter=1, minit="matrix")[0][k, 0]


def chance_of_third_centre(x, first, second, asked):
    tree = KDTree(column([first, second]))
    return tree.query([asked])[0] ** 2 / inertia_at(column(x), tree.data)


def runs_for_a_good_start(chance, runs):
    return stats.binom.sf(0, runs, chance)


def elbow_from_picture(inertia):
    """The corner of the line with one corner that fits the curve best."""
    K = np.arange(1, len(inertia) + 1)

    def error(corner):
        features = np.column_stack([np.ones(len(K)), K, np.maximum(K - corner, 0)])
        return np.linalg.lstsq(features, inertia, rcond=None)[1][0]

    return min(K[1:-1], key=error)


def bits_of_a_picture(pixels, K):
    """Store a picture, with the fewest bits for each label that still read back unchanged."""
    labels = (np.arange(pixels) % K).astype(np.uint8)[:, None]
    palette = np.unpackbits(np.zeros((K, 3), np.uint8))
    for width in count(1):
        stored = np.unpackbits(labels, axis=1, count=width, bitorder="little")
        if np.array_equal(np.packbits(stored, axis=1, bitorder="little"), labels):
            return stored.size + palette.size


def responsibility(x, means, share, k):
    return special.softmax(stats.norm.logpdf(x, means) + np.log([share, 1 - share]))[k]


def new_mean(x, first, k):
    weights = [first, 1 - first][k - 1]
    return optimize.minimize_scalar(lambda mean: weights @ (x - mean) ** 2).x


def change_in_bic(n, K, old, gain):
    return bic(old + gain, n, 3 * K + 2) - bic(old, n, 3 * K - 1)


def height_of_third_merge(x, linkage):
    return hierarchy.linkage(column(x), linkage)[2, 2]


def rise_in_inertia(A, B):
    """Ward's heights h satisfy sum(h²) / 2 = inertia, whatever the order of the merges."""
    both, a, b = ((hierarchy.ward(column(x))[:, 2] ** 2).sum() / 2 for x in ([*A, *B], A, B))
    return both - a - b


def cut_a_dendrogram(heights, places, cut):
    nodes, tree = list(range(8)), []
    for new, (i, height) in enumerate(zip(places, heights, strict=True), start=8):
        tree.append([*nodes[i : i + 2], height, 2])
        nodes[i : i + 2] = [new]
    return hierarchy.fcluster(np.array(tree, float), cut, "distance").max()


def saving_of_update(rows, centre):
    moved = vq.kmeans2(rows.astype(float), centre[None].astype(float), iter=1, minit="matrix")[0]
    return inertia_at(rows, [centre]) - inertia_at(rows, moved)


def centre_after_transfer(size, centre, leaves, joins):
    """Run a round of k-means on such a cluster, with a second centre on the row that leaves."""
    cluster = [leaves, 2 * centre - leaves] + [centre] * (size - 2)
    assert np.mean(cluster) == centre
    rows, start = column([*cluster, *joins]), column([centre, leaves])
    return vq.kmeans2(rows, start, iter=1, minit="matrix")[0][0, 0]


def inertia_at_the_end(values, start):
    return inertia_at(column(values), vq.kmeans2(column(values), column(start), minit="matrix")[0])


def new_variance(values, r):
    return DescrStatsW(values, weights=r).var


def share_among_three(weights, densities, k):
    """Fit three Gaussians that have these densities at 0, and classify the row 0."""
    spreads = stats.norm.pdf(0) / densities
    model = GaussianNB(priors=weights).fit(column([*spreads, *-spreads]), [0, 1, 2] * 2)
    return model.predict_proba([[0]])[0, k]


@cache
def free_parameters(K, d):
    """The AIC is twice the number of parameters, minus twice the log-likelihood."""
    X = np.random.default_rng(0).normal(size=(100, d))
    mixture = GaussianMixture(K, init_params="random", tol=1, random_state=0).fit(X)
    return mixture.aic(X) / 2 + mixture.score_samples(X).sum()
