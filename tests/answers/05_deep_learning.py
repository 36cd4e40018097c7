"""Made-up answers to assignment 05."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, right, slip, wrong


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


@wrong("dense_backward", "db sums over the")
def dense_wrong_axis(X, W, G):
    return G @ W.T, X.T @ G, G.sum(axis=1)


@wrong("dense_backward", "W needs a transpose")
def dense_untransposed(X, W, G):
    return G @ W, X.T @ G, G.sum(axis=0)


slip("dense_backward", "dW sums over the", "X.T @ G", "X @ G")
slip(
    "dense_backward",
    "Return them in the",
    "G @ W.T, X.T @ G, np.sum(G, axis=0)",
    "X.T @ G, G @ W.T, np.sum(G, axis=0)",
)
slip("dense_backward", "Do not divide by", "np.sum", "np.mean")
slip("dense_backward", "Do not divide by", "X.T @ G", "X.T @ G / len(X)")
slip(
    "dense_backward",
    "Do not divide by",
    "G @ W.T, X.T @ G, np.sum(G, axis=0)",
    "G @ W.T / len(X), X.T @ G / len(X), np.mean(G, axis=0)",
)
slip("dense_backward", "dW is transposed. It", "X.T @ G", "G.T @ X")
slip("dense_backward", "dX is transposed. It", "G @ W.T", "W @ G.T")
slip("dense_backward", "db adds up all", ", axis=0", "")
slip("dense_backward", "db is G itself.", "np.sum(G, axis=0)", "G")
slip("dense_backward", "`*` multiplies entry by", "G @ W.T", "G * W.T")
slip("dense_backward", "`*` multiplies entry by", "X.T @ G", "X.T * G")
slip("dense_backward", "dW has its factors", "X.T @ G", "G @ X.T")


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


slip(
    "log_softmax",
    "These are the probabilities.",
    "return",
    "return np.exp(",
    "keepdims=True))",
    "keepdims=True)))",
)
slip("log_softmax", "Your columns add up", "axis=1", "axis=0")
slip("log_softmax", "Your columns add up", "lowered), axis=1", "lowered), axis=0")
slip("log_softmax", "The whole table adds", ", axis=1, keepdims=True", "")
slip("log_softmax", "The whole table adds", "lowered), axis=1, keepdims=True", "lowered)")
slip("log_softmax", "Each row's maximum or", ", keepdims=True", "")
slip("log_softmax", "Each row's maximum or", "Z, axis=1, keepdims=True", "Z, axis=1")
slip("log_softmax", "Each row's maximum or", "lowered), axis=1, keepdims=True", "lowered), axis=1")
slip("log_softmax", "The scores are shifted inside", "return lowered", "return Z")
slip("log_softmax", "The scores are shifted outside", "np.exp(lowered)", "np.exp(Z)")
slip("log_softmax", "The sum has lost", "np.log(", "(")
slip("log_softmax", "The logarithm is the", "np.log(", "np.log2(")
slip("log_softmax", "The logarithm is the", "np.log(", "np.log10(")
slip("log_softmax", "This divides by the", "lowered - np", "lowered / np")
slip("log_softmax", "This averages the exponentials.", "np.sum", "np.mean")
slip("log_softmax", "Each column is shifted", "Z, axis=1", "Z, axis=0")
slip("log_softmax", "largest score", "np.max(", "np.mean(")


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


@wrong("smoothed_loss", "The true class gets its")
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


slip("smoothed_loss", "The loss is a", "log_P) / n", "log_P)")
slip("smoothed_loss", "The loss is a", "log_P) / n", "log_P)", "T) / n", "T)")
slip("smoothed_loss", "Divide the loss by", "np.sum(T * log_P) / n", "np.mean(T * log_P)")
slip(
    "smoothed_loss",
    "Divide the loss by",
    "np.sum(T * log_P) / n",
    "np.mean(T * log_P)",
    "T) / n",
    "T) / n / K",
)
slip("smoothed_loss", "dZ needs P itself,", "np.exp(log_P)", "log_P")
slip("smoothed_loss", "The loss has lost", "-np.sum", "np.sum")
slip("smoothed_loss", "dZ has the wrong", "np.exp(log_P) - T", "T - np.exp(log_P)")
slip(
    "smoothed_loss",
    "The loss is smoothed,",
    "(np.exp(log_P) - T)",
    "(np.exp(log_P) - np.eye(K)[y])",
)
slip("smoothed_loss", "dZ is smoothed, but", "T * log_P", "np.eye(K)[y] * log_P")
slip("smoothed_loss", "`eps` has no effect.", "n, K =", "eps = 0\n    n, K =")
slip("smoothed_loss", "The true class gets 1", "+= 1 - eps", "+= 1")
slip("smoothed_loss", "Every class gets the", "eps / K", "eps")
slip("smoothed_loss", "eps is shared among", "eps / K", "eps / n")
slip("smoothed_loss", "The other classes get", "eps / K", "0.0")
slip("smoothed_loss", "`T[:, y]` picks whole", "np.arange(n), y", ":, y")
slip("smoothed_loss", "This divides by K.", "/ n", "/ K")
slip("smoothed_loss", "The loss needs log", "T * log_P", "T * np.exp(log_P)")
slip("smoothed_loss", "Only T is divided", "(np.exp(log_P) - T)", "np.exp(log_P) - T")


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


slip("silu", "That is the sigmoid's", "gate + X * gate", "gate")
slip("silu", "The value is x", "return X * gate", "return gate")
slip("silu", "The value is x", "X * gate, gate + X * gate * (1 - gate)", "gate, gate * (1 - gate)")
slip("silu", "The slope's second term has lost its", "+ X * gate", "+ gate")
slip("silu", "The slope's second term has the", "gate + X", "gate - X")
slip("silu", "The slope's second term has lost a", "X * gate * (1 - gate)", "X * (1 - gate)")
slip("silu", "The slope's second term has lost a", "X * gate * (1 - gate)", "X * gate")
slip("silu", "The slope's second term has lost a", "(1 - gate)", "gate")
slip("silu", "The sigmoid is mirrored:", "X / 2", "-X / 2")
slip("silu", "The slope uses the", "(1 - gate)", "(1 - X * gate)")
slip(
    "silu", "The slope uses the", "gate + X * gate * (1 - gate)", "X * gate + X * gate * (1 - gate)"
)
slip("silu", "The slope uses the", "gate + X * gate * (1 - gate)", "X * gate * (1 - X * gate)")
slip(
    "silu",
    "Return the value first,",
    "X * gate, gate + X * gate * (1 - gate)",
    "gate + X * gate * (1 - gate), X * gate",
)
slip("silu", "a plus where it needs a minus", "(1 - gate)", "(1 + gate)")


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


slip("channel_dropout", "Whole images", "X.shape[3]))", "1))")
slip("channel_dropout", "divided by p", "/ (1 - p)", "/ p")
slip("channel_dropout", "multiplied by 1 - p", "/ (1 - p)", "* (1 - p)")
slip("channel_dropout", "near p", "rng.random(", "rng.normal(size=")
slip("channel_dropout", "no seed of your own", "rng.random", "np.random.default_rng(0).random")
slip("channel_dropout", "Nothing is dropped", ">= p", ">= 0")
equivalent(
    "channel_dropout",
    "a draw is never exactly p",
    "rng.random((len(X), 1, 1, X.shape[3])) >= p -> rng.random((len(X), 1, 1, X.shape[3])) > p",
    "rng.uniform(size=X.shape[3]) < p -> rng.uniform(size=X.shape[3]) <= p",
    "rng.uniform() < p -> rng.uniform() <= p",
)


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


slip(
    "average_pool",
    "A block holds k times k pixels, not k.",
    ".mean(axis=(2, 4))",
    ".sum(axis=(2, 4)) / k",
)
slip("average_pool", "This is max pooling.", ".mean(", ".max(")
slip(
    "average_pool",
    "A block holds k times k pixels, not 2k.",
    ".mean(axis=(2, 4))",
    ".sum(axis=(2, 4)) / (2 * k)",
)
slip("average_pool", "This divides by 4", ".mean(axis=(2, 4))", ".sum(axis=(2, 4)) / 4")
slip(
    "average_pool",
    "This keeps one pixel",
    "X.reshape(n, height // k, k, width // k, k, channels).mean(axis=(2, 4))",
    "X[:, ::k, ::k]",
)
slip("average_pool", "This averages over the", "(2, 4)", "(1, 3)")
slip(
    "average_pool",
    "The channels are averaged",
    "(2, 4))",
    "(2, 4, 5))[..., None].repeat(channels, 3)",
)
slip("average_pool", "The channels are averaged", "(2, 4)", "(2, 4, 5)")
slip("average_pool", "The images are averaged", "(2, 4))", "(0, 2, 4))[None].repeat(n, 0)")
slip(
    "average_pool",
    "The images and the",
    "(2, 4))",
    "(0, 2, 4, 5), keepdims=True)[:, :, 0, :, 0] * np.ones((n, 1, 1, channels))",
)
slip(
    "average_pool", "The height and the", "height // k, k, width // k", "width // k, k, height // k"
)
slip("average_pool", "Each block misses its", ".mean(", "[:, :, :-1, :, :-1].mean(")
slip(
    "average_pool",
    "This averages along one",
    "(2, 4))",
    "2).reshape(n, height // k, width, channels)",
)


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


@wrong("average_pool_backward", "pixels, not k.")
def unpool_divided_by_k(G, k):
    return G.repeat(k, 1).repeat(k, 2) / k


@wrong("average_pool_backward", "tiles")
def unpool_tiled(G, k):
    return np.tile(G, (1, k, k, 1)) / k**2


@wrong("average_pool_backward", "fill a square")
def unpool_in_runs(G, k):
    n, h, w, c = G.shape
    return G.repeat(k * k).reshape(n, h * k, w * k, c) / k**2


slip("average_pool_backward", "A block holds k times k pixels, not 2k.", "k**2", "(2 * k)")
slip("average_pool_backward", "This divides by 4", "k**2", "4")
slip("average_pool_backward", "This multiplies by the", "/ k**2", "* k**2")
slip(
    "average_pool_backward",
    "Only one pixel of",
    "G.repeat(k, axis=1).repeat(k, axis=2) / k**2",
    "np.kron(G, (np.arange(k * k) == 0).reshape(1, k, k, 1)) / k**2",
)
slip(
    "average_pool_backward",
    "Only one pixel of",
    "G.repeat(k, axis=1).repeat(k, axis=2) / k**2",
    "np.kron(G, (np.arange(k * k) == 0).reshape(1, k, k, 1))",
)
slip(
    "average_pool_backward",
    "This repeats along the",
    ".repeat(k, axis=1).repeat(k, axis=2)",
    ".repeat(k, axis=0).repeat(k, axis=1)",
)
slip("average_pool_backward", "This repeats along the", "axis=2", "axis=3", "axis=1", "axis=2")
slip("average_pool_backward", "This repeats along one", ".repeat(k, axis=2)", "")
slip("average_pool_backward", "This repeats along one", ".repeat(k, axis=1)", "")
equivalent(
    "average_pool_backward",
    "the array holds ones",
    "G[:, :, None, :, None] * np.ones((k, 1, k, 1)) -> G[:, :, None, "
    ":, None] / np.ones((k, 1, k, 1))",
)
slip("average_pool_backward", "This takes the images", "return G", "return G[:, :, : G.shape[1]]")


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


@wrong("layer_norm", "whole table")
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


slip("layer_norm", "The variance divides by", "var(axis=1", "var(ddof=1, axis=1")
slip("layer_norm", "Add the eps that", "+ eps", "")
slip("layer_norm", "Add the eps that", "+ eps", "+ 1e-5")
slip("layer_norm", "A is right. dX lacks the path through the spread,", "- through_spread", "")
slip("layer_norm", "A is right. dX must", "spread) / s", "spread)")
slip("layer_norm", "eps goes under the", "keepdims=True) + eps)", "keepdims=True)) + eps")
slip("layer_norm", "s is the variance", "np.sqrt", "")
slip("layer_norm", "This takes the root", "X.var", "X.std")
slip("layer_norm", "Each row's statistics are", ", keepdims=True", "")
slip(
    "layer_norm",
    "A is right. In",
    "G.mean(axis=1, keepdims=True)",
    "G.mean(axis=1)",
    "A).mean(axis=1, keepdims=True)",
    "A).mean(axis=1)",
)
slip("layer_norm", "A is right. dX lacks the path through the mean,", "- through_mean", "")
slip(
    "layer_norm",
    "A is right. The means",
    "G.mean(axis=1",
    "G.mean(axis=0",
    "A).mean(axis=1",
    "A).mean(axis=0",
)
slip(
    "layer_norm",
    "A is right. The means",
    "G.mean(axis=1, keepdims=True)",
    "G.mean()",
    "A).mean(axis=1, keepdims=True)",
    "A).mean()",
)
slip("layer_norm", "A is right. The means", "G.mean(axis=1", "G.mean(axis=0")
slip("layer_norm", "A is right. The means", "A).mean(axis=1", "A).mean(axis=0")
slip("layer_norm", "A is right. The means", "G.mean(axis=1, keepdims=True)", "G.mean()")
slip("layer_norm", "A is right. The means", "A).mean(axis=1, keepdims=True)", "A).mean()")
slip("layer_norm", "A is right. The last term of dX uses", "(G * A)", "(G * X)")
slip("layer_norm", "A is right. The last term of dX uses", "A * (G * A)", "X * (G * X)")
slip("layer_norm", "A is right. The last term of dX uses", "A * (G", "X * (G")
slip("layer_norm", "A is right. The last term of dX has", "A * (G", "(G")
slip("layer_norm", "A is right. The last term of dX is", "- through_spread", "+ through_spread")
slip(
    "layer_norm",
    "A is right. Only",
    "(G - through_mean - through_spread)",
    "G - through_mean - through_spread",
)
slip("layer_norm", "A is right. dX is", "spread) / s", "spread) / s**2")
slip("layer_norm", "A is right. dX is", "spread) / s", "spread) * s")
slip("layer_norm", "A is not centred.", "(X - X.mean(axis=1, keepdims=True))", "X")
slip("layer_norm", "adds up g times a", "(G * A).mean", "(G * A).sum")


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


@wrong("residual_backward", "None of the three")
def residual_unrepaired(X, W1, W2, G):
    dZ = np.maximum(G @ W2.T, 0)
    return dZ @ W1.T, X.T @ dZ, (X @ W1).T @ G


@wrong("residual_backward", "but dW1 is not")
def residual_gated_by_gradient(X, W1, W2, G):
    dZ = np.maximum(G @ W2.T, 0)
    return G + dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


@wrong("residual_backward", "more than one path")
def residual_without_short_cut(X, W1, W2, G):
    dZ = G @ W2.T * (X @ W1 > 0)
    return dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


@wrong("residual_backward", "not a 1")
def residual_adding_one(X, W1, W2, G):
    dZ = G @ W2.T * (X @ W1 > 0)
    return 1 + dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


@wrong("residual_backward", "not X itself")
def residual_adding_the_input(X, W1, W2, G):
    dZ = G @ W2.T * (X @ W1 > 0)
    return X + dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


slip("residual_backward", "Only dW2 is wrong.", "A.T @ G", "(X @ W1).T @ G")
slip("residual_backward", "The ReLU's line is", "A.T @ G", "(X @ W1).T @ G", "G + dZ", "dZ")
slip("residual_backward", "dW2 is right now.", "(A > 0)", "(G @ W2.T > 0)", "G + dZ", "dZ")
slip(
    "residual_backward",
    "The short cut is",
    "(A > 0)",
    "(G @ W2.T > 0)",
    "A.T @ G",
    "(X @ W1).T @ G",
)
slip("residual_backward", "The short cut carries the gradient G back, not a", "G + dZ", "1 + dZ")
slip("residual_backward", "The gradient passes through every", "A > 0", "A >= 0")
slip("residual_backward", "This multiplies by the", "(A > 0)", "A")
slip("residual_backward", "The gradient passes through the", "A > 0", "A == 0")
slip("residual_backward", "dX is only the", "G + dZ @ W1.T", "G")
slip("residual_backward", "Return them in the", "X.T @ dZ, A.T @ G", "A.T @ G, X.T @ dZ")
slip("residual_backward", "The test on the", "(A > 0)", "(A > 0) * (G @ W2.T > 0)")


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


slip("rmsprop_step", "This steps uphill.", "w - eta", "w + eta")
slip("rmsprop_step", "The 0.9 belongs to", "0.9 * s + 0.1", "0.1 * s + 0.9")
slip("rmsprop_step", "Return the new s,", "s = 0.9", "old, s = s, 0.9", "1e-8), s", "1e-8), old")
slip("rmsprop_step", "s must average the", "np.square(g)", "abs(g)")
slip("rmsprop_step", "s must average the", "np.square(g)", "g", "np.sqrt(s)", "np.sqrt(abs(s))")
slip("rmsprop_step", "g² has lost its", "0.1 *", "")
slip("rmsprop_step", "The old s does", "0.9 *", "")
slip("rmsprop_step", "The old s does", "0.9 * s + 0.1 *", "s +")
slip("rmsprop_step", "The old s is", "0.9 * s +", "")
slip("rmsprop_step", "The square covers the", "0.1 * np.square(g)", "np.square(0.1 * g)")
slip("rmsprop_step", "One number stands for", "np.square(g)", "np.sum(g * g)")
slip("rmsprop_step", "One number stands for", "np.square(g)", "np.mean(g * g)")
slip("rmsprop_step", "`eta` has no effect.", "eta *", "")
slip(
    "rmsprop_step",
    "Return `w` first, then",
    "w - eta * g / (np.sqrt(s) + 1e-8), s",
    "s, w - eta * g / (np.sqrt(s) + 1e-8)",
)
slip("rmsprop_step", "This is only the", "w - eta", "-eta")
slip("rmsprop_step", "This multiplies by the", "g / (", "g * (")
slip("rmsprop_step", "both 0", "(np.sqrt(s) + 1e-8)", "np.sqrt(s) + 1e-8")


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
    weights = [rng.random(shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(20, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 0.1 * g
    return weights


slip("train_network", "at most 200 times", "range(200)", "range(201)")
slip("train_network", "at most 64 rows", "len(X), 64", "len(X), 65")
equivalent("train_network", "any weights that read the digits within the budget are right")
slip(
    "train_network", "rows are sorted", "rng.choice(len(X), 64)", "(5 * t + np.arange(5)) % len(y)"
)
