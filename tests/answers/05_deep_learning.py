"""Made-up answers to assignment 05."""

import numpy as np

from mlcourse_lib.grading.standard.answers import right, wrong


@right("dense_backward")
def dense_by_example(X, W, G):
    dW = sum(np.outer(x, g) for x, g in zip(X, G, strict=True))
    return [[W @ g for g in G], dW, sum(G)]


@right("dense_backward")
def dense_by_transposes(X, W, G):
    return W.dot(G.T).T, G.T.dot(X).T, np.ones(len(G)) @ G


@wrong("dense_backward", "Do not divide by n")
def dense_averaged(X, W, G):
    return G @ W.T, X.T @ G / len(X), G.mean(axis=0)


@wrong("dense_backward", "axis=0")
def dense_wrong_axis(X, W, G):
    return G @ W.T, X.T @ G, G.sum(axis=1)


@wrong("dense_backward", "W needs a transpose")
def dense_untransposed(X, W, G):
    return G @ W, X.T @ G, G.sum(axis=0)


@right("log_softmax")
def log_softmax_by_row(Z):
    return [z - max(z) - np.log(sum(np.exp(z - max(z)))) for z in Z]


@right("log_softmax")
def log_softmax_by_logaddexp(Z):
    return (Z.T - np.logaddexp.reduce(Z.T)).T


@wrong("log_softmax", "overflows")
def log_softmax_unshifted(Z):
    return Z - np.log(np.exp(Z).sum(axis=1, keepdims=True))


@wrong("log_softmax", "never form P")
def log_of_softmax(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return np.log(E / E.sum(axis=1, keepdims=True))


@wrong("log_softmax", "shift of its own")
def log_softmax_one_shift(Z):
    Z = Z - Z.max()
    return Z - np.log(np.exp(Z).sum(axis=1, keepdims=True))


@wrong("log_softmax", "hands the work to a library")
def log_softmax_from_scipy(Z):
    from scipy import special

    return special.log_softmax(Z, axis=1)


@right("smoothed_loss")
def smoothed_by_mixture(log_P, y, eps):
    T = (1 - eps) * np.eye(log_P.shape[1])[y] + eps / log_P.shape[1]
    return -(T * log_P).sum(axis=1).mean(), (np.exp(log_P) - T) / len(y)


@right("smoothed_loss")
def smoothed_by_loop(log_P, y, eps):
    (n, K), loss, dZ = log_P.shape, 0.0, np.exp(log_P)
    for i, k in np.ndindex(n, K):
        target = eps / K + (1 - eps if k == y[i] else 0)
        loss -= target * log_P[i, k]
        dZ[i, k] -= target
    return [loss / n, dZ / n]


@right("smoothed_loss")
def smoothed_without_targets(log_P, y, eps):
    (n, K), rows = log_P.shape, np.arange(len(y))
    dZ = np.exp(log_P) - eps / K
    dZ[rows, y] -= 1 - eps
    return -(1 - eps) * log_P[rows, y].mean() - eps * log_P.mean(), dZ / n


@wrong("smoothed_loss", "divided by n as well")
def smoothed_gradient_summed(log_P, y, eps):
    T = (1 - eps) * np.eye(log_P.shape[1])[y] + eps / log_P.shape[1]
    return -(T * log_P).sum() / len(y), np.exp(log_P) - T


@wrong("smoothed_loss", "its share")
def smoothed_overwritten(log_P, y, eps):
    T = np.where(np.eye(log_P.shape[1])[y], 1 - eps, eps / log_P.shape[1])
    return -(T * log_P).sum() / len(y), (np.exp(log_P) - T) / len(y)


@wrong("smoothed_loss", "not K - 1")
def smoothed_among_the_rest(log_P, y, eps):
    T = np.where(np.eye(log_P.shape[1])[y], 1 - eps, eps / (log_P.shape[1] - 1))
    return -(T * log_P).sum() / len(y), (np.exp(log_P) - T) / len(y)


@wrong("smoothed_loss", "Read K from the shape")
def smoothed_counting_classes(log_P, y, eps):
    T = (1 - eps) * np.eye(y.max() + 1)[y] + eps / (y.max() + 1)
    return -(T * log_P).sum() / len(y), (np.exp(log_P) - T) / len(y)


@right("silu")
def silu_that_warns(X):
    s = 1 / (1 + np.exp(-X))
    return X * s, s * (1 + X * (1 - s))


@right("silu")
def silu_by_expit(X):
    from scipy.special import expit

    A = X * expit(X)
    return A, A + expit(X) * (1 - A)


@wrong("silu", "the sigmoid changes")
def silu_constant_gate(X):
    s = 1 / (1 + np.exp(-X))
    return X * s, s


@wrong("silu", "the factor x")
def silu_constant_factor(X):
    s = 1 / (1 + np.exp(-X))
    return X * s, X * s * (1 - s)


@wrong("silu", "Infinity over infinity")
def silu_by_quotient_rule(X):
    E = np.exp(-X)
    return X / (1 + E), (1 + E + X * E) / (1 + E) ** 2


@right("channel_dropout")
def dropout_by_binomial(X, p, rng, training):
    keep = rng.binomial(1, 1 - p, (X.shape[3], len(X))).T[:, None, None]
    return X * (keep / (1 - p)).astype(np.float32) if training else X.copy()


@right("channel_dropout")
def dropout_by_loop(X, p, rng, training):
    result = X / (1 - p) if training else X
    for i in range(len(X) if training else 0):
        result[i][..., rng.uniform(size=X.shape[3]) < p] = 0
    return result


@right("channel_dropout")
def dropout_one_draw_at_a_time(X, p, rng, training):
    result = X.copy()
    for c, i in np.ndindex(X.shape[3], len(X) if training else 0):
        result[i, :, :, c] *= 0 if rng.uniform() < p else 1 / (1 - p)
    return result


@wrong("channel_dropout", "share one fate")
def dropout_of_pixels(X, p, rng, training):
    return X * (rng.random(X.shape) >= p) / (1 - p) if training else X


@wrong("channel_dropout", "same channels")
def dropout_shared_by_images(X, p, rng, training):
    return X * (rng.random(X.shape[3]) >= p) / (1 - p) if training else X


@wrong("channel_dropout", "not to keep")
def dropout_reversed(X, p, rng, training):
    return X * (rng.random(X[:, :1, :1].shape) < p) / (1 - p) if training else X


@wrong("channel_dropout", "Divide the survivors")
def dropout_unscaled(X, p, rng, training):
    return X * (rng.random(X[:, :1, :1].shape) >= p) if training else X


@wrong("channel_dropout", "Draw from `rng`")
def dropout_with_its_own_generator(X, p, rng, training):
    draws = np.random.default_rng().random(X[:, :1, :1].shape)
    return X * (draws >= p) / (1 - p) if training else X


@wrong("channel_dropout", "`training` is false")
def dropout_always(X, p, rng, training):
    return X * (rng.random(X[:, :1, :1].shape) >= p) / (1 - p)


@wrong("channel_dropout", "same number of channels")
def dropout_of_a_fixed_count(X, p, rng, training):
    ranks = rng.random(X[:, :1, :1].shape).argsort(axis=3)
    return X * (ranks >= p * X.shape[3]) / (1 - p) if training else X


@right("average_pool")
def pool_by_loop(X, k):
    pooled = np.zeros(X[:, ::k, ::k].shape)
    for i, j in np.ndindex(pooled.shape[1:3]):
        pooled[:, i, j] = X[:, i * k : (i + 1) * k, j * k : (j + 1) * k].mean(axis=(1, 2))
    return pooled


@right("average_pool")
def pool_one_axis_at_a_time(X, k):
    rows = sum(X[:, i::k] for i in range(k))
    return sum(rows[:, :, j::k] for j in range(k)) / k**2


@wrong("average_pool", "sums of the blocks")
def pool_summed(X, k):
    n, h, w, c = X.shape
    return X.reshape(n, h // k, k, w // k, k, c).sum(axis=(2, 4))


@wrong("average_pool", "distant pixels")
def pool_split_backwards(X, k):
    n, h, w, c = X.shape
    return X.reshape(n, k, h // k, k, w // k, c).mean(axis=(1, 3))


@wrong("average_pool", "should be squares")
def pool_in_runs(X, k):
    n, h, w, c = X.shape
    return X.reshape(n, h // k, w // k, k * k, c).mean(axis=3)


@wrong("average_pool", "overlap")
def pool_without_stride(X, k):
    pooled = np.zeros(X[:, ::k, ::k].shape)
    for i, j in np.ndindex(pooled.shape[1:3]):
        pooled[:, i, j] = X[:, i : i + k, j : j + k].mean(axis=(1, 2))
    return pooled


@right("average_pool_backward")
def unpool_by_index(G, k):
    rows, columns = np.arange(G.shape[1] * k) // k, np.arange(G.shape[2] * k) // k
    return G[:, rows][:, :, columns] / (k * k)


@right("average_pool_backward")
def unpool_by_broadcast(G, k):
    n, h, w, c = G.shape
    return (G[:, :, None, :, None] * np.ones((k, 1, k, 1)) / k**2).reshape(n, h * k, w * k, c)


@wrong("average_pool_backward", "gradient of a sum")
def unpool_undivided(G, k):
    return G.repeat(k, 1).repeat(k, 2)


@wrong("average_pool_backward", "k times k")
def unpool_divided_by_k(G, k):
    return G.repeat(k, 1).repeat(k, 2) / k


@wrong("average_pool_backward", "tiles")
def unpool_tiled(G, k):
    return np.tile(G, (1, k, k, 1)) / k**2


@wrong("average_pool_backward", "fill a square")
def unpool_in_runs(G, k):
    n, h, w, c = G.shape
    return G.repeat(k * k).reshape(n, h * k, w * k, c) / k**2


@right("layer_norm")
def norm_by_jacobian(X, G, eps):
    A, dX, d = [], [], X.shape[1]
    for x, g in zip(X, G, strict=True):
        s = np.sqrt(np.var(x) + eps)
        A.append((x - x.mean()) / s)
        dX.append((np.eye(d) - 1 / d - np.outer(A[-1], A[-1]) / d) @ g / s)
    return A, dX


@right("layer_norm")
def norm_transposed(X, G, eps):
    s = (X.T.var(axis=0) + eps) ** 0.5
    A = (X.T - X.T.mean(axis=0)) / s
    return A.T, ((G.T - G.T.mean(axis=0) - A * (G.T * A).mean(axis=0)) / s).T


@wrong("layer_norm", "each column")
def norm_of_columns(X, G, eps):
    s = np.sqrt(X.var(axis=0) + eps)
    A = (X - X.mean(axis=0)) / s
    return A, (G - G.mean(axis=0) - A * (G * A).mean(axis=0)) / s


@wrong("layer_norm", "its own mean")
def norm_of_everything(X, G, eps):
    s = np.sqrt(X.var() + eps)
    A = (X - X.mean()) / s
    return A, (G - G.mean() - A * (G * A).mean()) / s


@wrong("layer_norm", "under the square root")
def norm_with_eps_outside(X, G, eps):
    s = X.std(axis=1, keepdims=True) + eps
    return (X - X.mean(axis=1, keepdims=True)) / s, G / s


@wrong("layer_norm", "lacks the paths")
def norm_with_constant_statistics(X, G, eps):
    s = np.sqrt(X.var(axis=1, keepdims=True) + eps)
    return (X - X.mean(axis=1, keepdims=True)) / s, G / s


@wrong("layer_norm", "not sums")
def norm_with_sums(X, G, eps):
    s = np.sqrt(X.var(axis=1, keepdims=True) + eps)
    A = (X - X.mean(axis=1, keepdims=True)) / s
    return A, (G - G.sum(1, keepdims=True) - A * (G * A).sum(1, keepdims=True)) / s


@right("residual_backward")
def residual_by_where(X, W1, W2, G):
    Z = X @ W1
    dZ = np.where(Z > 0, G @ W2.T, 0)
    return dZ @ W1.T + G, X.T @ dZ, np.maximum(Z, 0).T @ G


@right("residual_backward")
def residual_by_masking(X, W1, W2, G):
    A, dZ = (X @ W1).clip(0), G @ W2.T
    dZ[A == 0] = 0
    return [G + dZ.dot(W1.T), X.T.dot(dZ), A.T.dot(G)]


@wrong("residual_backward", "What did W2 multiply")
def residual_unrepaired(X, W1, W2, G):
    dZ = np.maximum(G @ W2.T, 0)
    return dZ @ W1.T, X.T @ dZ, (X @ W1).T @ G


@wrong("residual_backward", "whether a ReLU is active")
def residual_gated_by_gradient(X, W1, W2, G):
    dZ = np.maximum(G @ W2.T, 0)
    return G + dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


@wrong("residual_backward", "more than one path")
def residual_without_short_cut(X, W1, W2, G):
    dZ = G @ W2.T * (X @ W1 > 0)
    return dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


@wrong("residual_backward", "carries G back")
def residual_adding_one(X, W1, W2, G):
    dZ = G @ W2.T * (X @ W1 > 0)
    return 1 + dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


@wrong("residual_backward", "not X itself")
def residual_adding_the_input(X, W1, W2, G):
    dZ = G @ W2.T * (X @ W1 > 0)
    return X + dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


@right("rmsprop_step")
def rmsprop_by_increment(w, g, s, eta):
    s = s + (g * g - s) / 10
    return [w - g * (eta / (s**0.5 + 1e-8)), s]


@right("rmsprop_step")
def rmsprop_on_copies(w, g, s, eta):
    w, s = w.copy(), 0.9 * s
    s += 0.1 * g**2
    w -= eta * g / (np.sqrt(s) + 1e-8)
    return w, s


@wrong("rmsprop_step", "Update s first")
def rmsprop_with_old_mean(w, g, s, eta):
    return w - eta * g / (np.sqrt(s) + 1e-8), 0.9 * s + 0.1 * g**2


@wrong("rmsprop_step", "square root of s")
def rmsprop_without_root(w, g, s, eta):
    s = 0.9 * s + 0.1 * g**2
    return w - eta * g / (s + 1e-8), s


@wrong("rmsprop_step", "after taking the square root")
def rmsprop_with_guard_inside(w, g, s, eta):
    s = 0.9 * s + 0.1 * g**2
    return w - eta * g / np.sqrt(s + 1e-8), s


@right("train_network")
def train_by_rmsprop(gradients, X, y, rng):
    d, K = X.shape[1], len(set(y))
    weights = [rng.normal(0, 0.15, shape) for shape in [(d, 64), 64, (64, K), K]]
    squares = [0.0] * 4
    for _ in range(200):
        rows = rng.integers(len(y), size=64)
        for i, g in enumerate(gradients(weights, X[rows], y[rows])):
            squares[i] = 0.9 * squares[i] + 0.1 * g**2
            weights[i] -= 0.005 * g / (np.sqrt(squares[i]) + 1e-8)
    return tuple(weights)


@right("train_network")
def train_by_momentum_in_epochs(gradients, X, y, rng):
    d, K = X.shape[1], y.max() + 1
    weights = [rng.uniform(-0.2, 0.2, shape) for shape in [(d, 32), 32, (32, K), K]]
    velocities = [0.0] * 4
    for _ in range(10):
        for rows in np.array_split(rng.permutation(len(y)), 20):
            for i, g in enumerate(gradients(weights, X[rows], y[rows])):
                velocities[i] = 0.9 * velocities[i] + g
                weights[i] = weights[i] - 0.1 * velocities[i]
    return weights


@wrong("train_network", "started equal")
def train_from_zero(gradients, X, y, rng):
    weights = [np.zeros(shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(20, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 0.3 * g
    return weights


@wrong("train_network", "rows are sorted")
def train_in_order(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in np.array_split(np.arange(len(y)), 20) * 10:
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 0.5 * g
    return weights


@wrong("train_network", "larger step size")
def train_with_tiny_steps(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(200, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 0.001 * g
    return weights


@wrong("train_network", "Over budget")
def train_on_everything(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    return [w - g for w, g in zip(weights, gradients(weights, X, y), strict=True)]


@wrong("train_network", "smaller step size")
def train_with_huge_steps(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(200, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 5 * g
    return weights


@wrong("train_network", "uphill")
def train_uphill(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(20, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w += 0.1 * g
    return weights


@wrong("train_network", "same row numbers")
def train_on_other_labels(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for _ in range(20):
        slopes = gradients(weights, rng.choice(X, 64), rng.choice(y, 64))
        weights = [w - 0.3 * g for w, g in zip(weights, slopes, strict=True)]
    return weights


@wrong("train_network", "never change")
def train_without_storing(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(20, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w = w - 0.3 * g
    return weights


@wrong("train_network", "Centre them on zero")
def train_from_positive_weights(gradients, X, y, rng):
    weights = [1 + rng.random(shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(200, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 0.1 * g
    return weights
