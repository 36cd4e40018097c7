"""Independent answers to the drawn questions of lesson 06."""

import numpy as np
from scipy import optimize, special, stats
from scipy.cluster import hierarchy, vq
from scipy.spatial import KDTree, distance
from sklearn.mixture import GaussianMixture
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
    return np.argmax(np.diff(inertia, 2)) + 2


def bits_of_a_picture(pixels, K):
    return len(f"{K - 1:b}" * pixels + "0" * 24 * K)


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
    staying = [centre] * (size - 2) + [2 * centre - leaves]
    assert np.mean([*staying, leaves]) == centre
    return np.mean([*staying, *joins])


def inertia_at_the_end(values, start):
    return inertia_at(column(values), vq.kmeans2(column(values), column(start), minit="matrix")[0])


def new_variance(values, r):
    return DescrStatsW(values, weights=r).var


def share_among_three(weights, densities, k):
    rows = np.repeat([0, 1, 2], np.rint(100 * weights * densities).astype(int))
    return np.mean(rows == k)


def free_parameters(K, d):
    mixture = GaussianMixture(K)
    mixture.means_ = np.zeros((K, d))
    return mixture._n_parameters()
