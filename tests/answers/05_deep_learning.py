"""Made-up answers to assignment 05."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


@right("dense_backward")
def dense_by_example(X, W, G):
    dW = sum(np.outer(x, g) for x, g in zip(X, G, strict=True))
    return [[W @ g for g in G], dW, sum(G)]


@right("dense_backward")
def dense_by_transposes(X, W, G):
    return W.dot(G.T).T, G.T.dot(X).T, np.ones(len(G)) @ G


@wrong("dense_backward", "Do not divide by n: G already holds that factor.")
def dense_averaged(X, W, G):
    return G @ W.T, X.T @ G / len(X), G.mean(axis=0)


slip("dense_backward", dense_averaged.diagnosis, "np.sum", "np.mean")
slip("dense_backward", dense_averaged.diagnosis, "X.T @ G", "X.T @ G / len(X)")
slip(
    "dense_backward",
    dense_averaged.diagnosis,
    "G @ W.T, X.T @ G, np.sum(G, axis=0)",
    "G @ W.T / len(X), X.T @ G / len(X), np.mean(G, axis=0)",
)


@wrong("dense_backward", "db sums over the examples, which are the rows: `axis=0`.")
def dense_wrong_axis(X, W, G):
    return G @ W.T, X.T @ G, G.sum(axis=1)


@wrong("dense_backward", "dX sums over the columns of W, so W needs a transpose.")
def dense_untransposed(X, W, G):
    return G @ W, X.T @ G, G.sum(axis=0)


slip("dense_backward", "dW sums over the rows of X, so X needs a transpose.", "X.T @ G", "X @ G")
slip(
    "dense_backward",
    "Return them in the order dX, dW, db.",
    "G @ W.T, X.T @ G, np.sum(G, axis=0)",
    "X.T @ G, G @ W.T, np.sum(G, axis=0)",
)
slip("dense_backward", "dW is transposed. It must have the shape of W.", "X.T @ G", "G.T @ X")
slip("dense_backward", "dX is transposed. It must have the shape of X.", "G @ W.T", "W @ G.T")
slip(
    "dense_backward", "db adds up all of G. Keep one sum for each column: `axis=0`.", ", axis=0", ""
)
slip("dense_backward", "db is G itself. Add up its rows.", "np.sum(G, axis=0)", "G")
slip(
    "dense_backward",
    "`*` multiplies entry by entry. These sums are matrix products: use `@`.",
    "G @ W.T",
    "G * W.T",
).also("X.T @ G", "X.T * G")
slip("dense_backward", "dW has its factors in the wrong order.", "X.T @ G", "G @ X.T")


@right("log_softmax")
def log_softmax_by_row(Z):
    return [z - max(z) - np.log(sum(np.exp(z - max(z)))) for z in Z]


@right("log_softmax")
def log_softmax_by_logaddexp(Z):
    return (Z.T - np.logaddexp.reduce(Z.T)).T


@wrong("log_softmax", expect("overflows"))
def log_softmax_unshifted(Z):
    return Z - np.log(np.exp(Z).sum(axis=1, keepdims=True))


@wrong("log_softmax", expect("never form P"))
def log_of_softmax(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return np.log(E / E.sum(axis=1, keepdims=True))


@wrong("log_softmax", expect("shift of its own"))
def log_softmax_one_shift(Z):
    Z = Z - Z.max()
    return Z - np.log(np.exp(Z).sum(axis=1, keepdims=True))


@wrong("log_softmax", expect("hands the work to a library"))
def log_softmax_from_scipy(Z):
    from scipy import special

    return special.log_softmax(Z, axis=1)


slip(
    "log_softmax",
    "These are the probabilities. Return their logarithms.",
    "return",
    "return np.exp(",
    "keepdims=True))",
    "keepdims=True)))",
)
slip("log_softmax", "Your columns add up to 1. Each row should.", "axis=1", "axis=0").also(
    "lowered), axis=1", "lowered), axis=0"
)
slip(
    "log_softmax", "The whole table adds up to 1. Each row should.", ", axis=1, keepdims=True", ""
).also("lowered), axis=1, keepdims=True", "lowered)")
slip(
    "log_softmax",
    "Each row's maximum or sum is broadcast along the wrong axis. `keepdims=True` gives it the "
    "shape (n, 1).",
    ", keepdims=True",
    "",
).also("Z, axis=1, keepdims=True", "Z, axis=1").also(
    "lowered), axis=1, keepdims=True", "lowered), axis=1"
)
slip(
    "log_softmax",
    "The scores are shifted inside the sum, but not outside it. Shift both alike.",
    "return lowered",
    "return Z",
)
slip(
    "log_softmax",
    "The scores are shifted outside the sum, but not inside it. Shift both alike.",
    "np.exp(lowered)",
    "np.exp(Z)",
)
slip("log_softmax", "The sum is missing its logarithm.", "np.log(", "(")
slip("log_softmax", "The logarithm is the natural one.", "np.log(", "np.log2(").also(
    "np.log(", "np.log10("
)
slip(
    "log_softmax",
    "This divides by the log of the sum. Subtract it.",
    "lowered - np",
    "lowered / np",
)
slip("log_softmax", "This averages the exponentials. Add them.", "np.sum", "np.mean")
slip(
    "log_softmax",
    "Each column is shifted by its own maximum, which changes the answer. Shift each row: "
    "`axis=1`.",
    "Z, axis=1",
    "Z, axis=0",
)
slip("log_softmax", expect("largest score"), "np.max(", "np.mean(")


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


@wrong("smoothed_loss", "The loss is right, but dZ must be divided by n as well.")
def smoothed_gradient_summed(log_P, y, eps):
    T = (1 - eps) * np.eye(log_P.shape[1])[y] + eps / log_P.shape[1]
    return -(T * log_P).sum() / len(y), np.exp(log_P) - T


@wrong("smoothed_loss", "The true class gets its share of eps/K too.")
def smoothed_overwritten(log_P, y, eps):
    T = np.where(np.eye(log_P.shape[1])[y], 1 - eps, eps / log_P.shape[1])
    return -(T * log_P).sum() / len(y), (np.exp(log_P) - T) / len(y)


@wrong("smoothed_loss", "Share eps among all K classes, not K - 1.")
def smoothed_among_the_rest(log_P, y, eps):
    T = np.where(np.eye(log_P.shape[1])[y], 1 - eps, eps / (log_P.shape[1] - 1))
    return -(T * log_P).sum() / len(y), (np.exp(log_P) - T) / len(y)


@wrong("smoothed_loss", expect("Read K from the shape"))
def smoothed_counting_classes(log_P, y, eps):
    T = (1 - eps) * np.eye(y.max() + 1)[y] + eps / (y.max() + 1)
    return -(T * log_P).sum() / len(y), (np.exp(log_P) - T) / len(y)


slip(
    "smoothed_loss", "The loss is a mean over the examples, not a sum.", "log_P) / n", "log_P)"
).also("log_P) / n", "log_P)", "T) / n", "T)")
slip(
    "smoothed_loss",
    "Divide the loss by n, not by n times K.",
    "np.sum(T * log_P) / n",
    "np.mean(T * log_P)",
).also("np.sum(T * log_P) / n", "np.mean(T * log_P)", "T) / n", "T) / n / K")
slip("smoothed_loss", "dZ needs P itself, and you were given log P.", "np.exp(log_P)", "log_P")
slip("smoothed_loss", "The loss is missing its minus sign.", "-np.sum", "np.sum")
slip(
    "smoothed_loss", "dZ has the wrong sign: it is P - T.", "np.exp(log_P) - T", "T - np.exp(log_P)"
)
slip(
    "smoothed_loss",
    "The loss is smoothed, but dZ uses the plain one-hot targets.",
    "(np.exp(log_P) - T)",
    "(np.exp(log_P) - np.eye(K)[y])",
)
slip(
    "smoothed_loss",
    "dZ is smoothed, but the loss uses the plain one-hot targets.",
    "T * log_P",
    "np.eye(K)[y] * log_P",
)
slip("smoothed_loss", "`eps` has no effect.", "n, K =", "eps = 0\n    n, K =")
slip(
    "smoothed_loss",
    "The true class gets 1 on top of its share. It should get 1 - eps.",
    "+= 1 - eps",
    "+= 1",
)
slip(
    "smoothed_loss",
    "Every class gets the whole of eps. Share it among the K classes.",
    "eps / K",
    "eps",
)
slip(
    "smoothed_loss",
    "eps is shared among the n rows. Share it among the K classes.",
    "eps / K",
    "eps / n",
)
slip("smoothed_loss", "The other classes get no share of eps.", "eps / K", "0.0")
slip(
    "smoothed_loss",
    "`T[:, y]` picks whole columns. Pick one entry from each row.",
    "np.arange(n), y",
    ":, y",
)
slip("smoothed_loss", "This divides by K. Divide by the number of examples.", "/ n", "/ K")
slip("smoothed_loss", "The loss needs log P, not P.", "T * log_P", "T * np.exp(log_P)")
slip(
    "smoothed_loss",
    "Only T is divided by n. Put brackets around P - T.",
    "(np.exp(log_P) - T)",
    "np.exp(log_P) - T",
)


@right("silu")
def silu_that_warns(X):
    s = 1 / (1 + np.exp(-X))
    return X * s, s * (1 + X * (1 - s))


@right("silu")
def silu_by_expit(X):
    from scipy.special import expit

    A = X * expit(X)
    return A, A + expit(X) * (1 - A)


@wrong("silu", "The derivative lacks a term: the sigmoid changes with x too.")
def silu_constant_gate(X):
    s = 1 / (1 + np.exp(-X))
    return X * s, s


@wrong("silu", "The derivative lacks a term: the factor x has a derivative too.")
def silu_constant_factor(X):
    s = 1 / (1 + np.exp(-X))
    return X * s, X * s * (1 - s)


@wrong("silu", expect("Infinity over infinity"))
def silu_by_quotient_rule(X):
    E = np.exp(-X)
    return X / (1 + E), (1 + E + X * E) / (1 + E) ** 2


slip("silu", "That is the sigmoid's derivative. Use the product rule.", "gate + X * gate", "gate")
slip(
    "silu", "The value is x times the sigmoid, not the sigmoid.", "return X * gate", "return gate"
).also("X * gate, gate + X * gate * (1 - gate)", "gate, gate * (1 - gate)")
slip("silu", "The derivative's second term is missing its factor x.", "+ X * gate", "+ gate")
slip("silu", "The derivative's second term has the wrong sign.", "gate + X", "gate - X")
slip(
    "silu",
    "The derivative's second term is missing a factor: the sigmoid's own derivative is a product "
    "of two.",
    "X * gate * (1 - gate)",
    "X * (1 - gate)",
).also("X * gate * (1 - gate)", "X * gate").also("(1 - gate)", "gate")
slip("silu", "The sigmoid is mirrored: its exponent is -x.", "X / 2", "-X / 2")
slip(
    "silu",
    "The derivative uses the SiLU's value where it needs the sigmoid.",
    "(1 - gate)",
    "(1 - X * gate)",
).also("gate + X * gate * (1 - gate)", "X * gate + X * gate * (1 - gate)").also(
    "gate + X * gate * (1 - gate)", "X * gate * (1 - X * gate)"
)
slip(
    "silu",
    "Return the value first, then the derivative.",
    "X * gate, gate + X * gate * (1 - gate)",
    "gate + X * gate * (1 - gate), X * gate",
)
slip(
    "silu",
    "The sigmoid's own derivative has a plus where it needs a minus.",
    "(1 - gate)",
    "(1 + gate)",
)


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


@wrong("channel_dropout", expect("all be kept"))
def dropout_of_pixels(X, p, rng, training):
    return X * (rng.random(X.shape) >= p) / (1 - p) if training else X


@wrong("channel_dropout", expect("same channels"))
def dropout_shared_by_images(X, p, rng, training):
    return X * (rng.random(X.shape[3]) >= p) / (1 - p) if training else X


@wrong("channel_dropout", expect("not of keeping"))
def dropout_reversed(X, p, rng, training):
    return X * (rng.random(X[:, :1, :1].shape) < p) / (1 - p) if training else X


@wrong("channel_dropout", expect("Divide the kept channels"))
def dropout_unscaled(X, p, rng, training):
    return X * (rng.random(X[:, :1, :1].shape) >= p) if training else X


@wrong("channel_dropout", expect("Draw from `rng`"))
def dropout_with_its_own_generator(X, p, rng, training):
    draws = np.random.default_rng().random(X[:, :1, :1].shape)
    return X * (draws >= p) / (1 - p) if training else X


@wrong("channel_dropout", expect("`training` is false"))
def dropout_always(X, p, rng, training):
    return X * (rng.random(X[:, :1, :1].shape) >= p) / (1 - p)


@wrong("channel_dropout", expect("same number of channels"))
def dropout_of_a_fixed_count(X, p, rng, training):
    ranks = rng.random(X[:, :1, :1].shape).argsort(axis=3)
    return X * (ranks >= p * X.shape[3]) / (1 - p) if training else X


slip("channel_dropout", expect("Whole images"), "X.shape[3]))", "1))")
slip("channel_dropout", expect("divided by p"), "/ (1 - p)", "/ p")
slip("channel_dropout", expect("multiplied by 1 - p"), "/ (1 - p)", "* (1 - p)")
slip("channel_dropout", expect("near p"), "rng.random(", "rng.normal(size=")
slip(
    "channel_dropout",
    expect("no seed of your own"),
    "rng.random",
    "np.random.default_rng(0).random",
)
slip("channel_dropout", expect("Nothing is dropped"), ">= p", ">= 0")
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


@wrong("average_pool", "These are the sums of the blocks, not their means.")
def pool_summed(X, k):
    n, h, w, c = X.shape
    return X.reshape(n, h // k, k, w // k, k, c).sum(axis=(2, 4))


@wrong("average_pool", "Your blocks mix distant pixels. Split an axis as (blocks, k).")
def pool_split_backwards(X, k):
    n, h, w, c = X.shape
    return X.reshape(n, k, h // k, k, w // k, c).mean(axis=(1, 3))


@wrong("average_pool", "Each of your blocks lies in a single row. They should be squares.")
def pool_in_runs(X, k):
    n, h, w, c = X.shape
    return X.reshape(n, h // k, w // k, k * k, c).mean(axis=3)


@wrong("average_pool", "Your blocks overlap. Block j starts at j times k, not at j.")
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
slip(
    "average_pool",
    "This divides by 4 whatever k is.",
    ".mean(axis=(2, 4))",
    ".sum(axis=(2, 4)) / 4",
)
slip(
    "average_pool",
    "This keeps one pixel of each block. Take the block's mean.",
    "X.reshape(n, height // k, k, width // k, k, channels).mean(axis=(2, 4))",
    "X[:, ::k, ::k]",
)
slip(
    "average_pool",
    "This averages over the blocks, and keeps the places within a block. Average over the other "
    "two axes.",
    "(2, 4)",
    "(1, 3)",
)
slip(
    "average_pool",
    "The channels are averaged together. Keep them apart.",
    "(2, 4))",
    "(2, 4, 5))[..., None].repeat(channels, 3)",
).also("(2, 4)", "(2, 4, 5)")
slip(
    "average_pool",
    "The images are averaged together. Keep them apart.",
    "(2, 4))",
    "(0, 2, 4))[None].repeat(n, 0)",
)
slip(
    "average_pool",
    "The images and the channels are averaged together. Give `mean` only the two axes within a "
    "block.",
    "(2, 4))",
    "(0, 2, 4, 5), keepdims=True)[:, :, 0, :, 0] * np.ones((n, 1, 1, channels))",
)
slip(
    "average_pool",
    "The height and the width are swapped.",
    "height // k, k, width // k",
    "width // k, k, height // k",
)
slip(
    "average_pool",
    "Each block misses its last row and column: a slice already stops before its end.",
    ".mean(",
    "[:, :, :-1, :, :-1].mean(",
)
slip(
    "average_pool",
    "This averages along one direction only.",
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


@wrong(
    "average_pool_backward",
    "This is the gradient of a sum. In a mean, each pixel counts for less. (`/ k * k` divides by "
    "nothing.)",
)
def unpool_undivided(G, k):
    return G.repeat(k, 1).repeat(k, 2)


@wrong("average_pool_backward", "A block holds k times k pixels, not k.")
def unpool_divided_by_k(G, k):
    return G.repeat(k, 1).repeat(k, 2) / k


@wrong("average_pool_backward", "This tiles the whole of G. Each entry should fill its own block.")
def unpool_tiled(G, k):
    return np.tile(G, (1, k, k, 1)) / k**2


@wrong(
    "average_pool_backward",
    "Each entry is repeated along a row only. It should fill a square block.",
)
def unpool_in_runs(G, k):
    n, h, w, c = G.shape
    return G.repeat(k * k).reshape(n, h * k, w * k, c) / k**2


slip("average_pool_backward", "A block holds k times k pixels, not 2k.", "k**2", "(2 * k)")
slip("average_pool_backward", "This divides by 4 whatever k is.", "k**2", "4")
slip(
    "average_pool_backward",
    "This multiplies by the block's size. In a mean, each pixel counts for less.",
    "/ k**2",
    "* k**2",
)
slip(
    "average_pool_backward",
    "Only one pixel of each block gets the gradient. In a mean, every pixel of the block gets a "
    "part.",
    "G.repeat(k, axis=1).repeat(k, axis=2) / k**2",
    "np.kron(G, (np.arange(k * k) == 0).reshape(1, k, k, 1)) / k**2",
).also(
    "G.repeat(k, axis=1).repeat(k, axis=2) / k**2",
    "np.kron(G, (np.arange(k * k) == 0).reshape(1, k, k, 1))",
)
slip(
    "average_pool_backward",
    "This repeats along the wrong axes. The rows and columns are axes 1 and 2.",
    ".repeat(k, axis=1).repeat(k, axis=2)",
    ".repeat(k, axis=0).repeat(k, axis=1)",
).also("axis=2", "axis=3", "axis=1", "axis=2")
slip(
    "average_pool_backward",
    "This repeats along one axis only. A block has k rows and k columns.",
    ".repeat(k, axis=2)",
    "",
).also(".repeat(k, axis=1)", "")
equivalent(
    "average_pool_backward",
    "the array holds ones",
    "G[:, :, None, :, None] * np.ones((k, 1, k, 1)) -> G[:, :, None, "
    ":, None] / np.ones((k, 1, k, 1))",
)
slip(
    "average_pool_backward",
    "This assumes that the images are square. The numbers of rows and columns may differ.",
    "return G",
    "return G[:, :, : G.shape[1]]",
)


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


@wrong("layer_norm", "This standardises each column. Work along each row: `axis=1`.")
def norm_of_columns(X, G, eps):
    s = np.sqrt(X.var(axis=0) + eps)
    A = (X - X.mean(axis=0)) / s
    return A, (G - G.mean(axis=0) - A * (G * A).mean(axis=0)) / s


@wrong(
    "layer_norm", "One mean and one variance are used for the whole table. Each row needs its own."
)
def norm_of_everything(X, G, eps):
    s = np.sqrt(X.var() + eps)
    A = (X - X.mean()) / s
    return A, (G - G.mean() - A * (G * A).mean()) / s


@wrong("layer_norm", "eps goes under the square root, and s is that square root.")
def norm_with_eps_outside(X, G, eps):
    s = X.std(axis=1, keepdims=True) + eps
    return (X - X.mean(axis=1, keepdims=True)) / s, G / s


slip(
    "layer_norm", norm_with_eps_outside.diagnosis, "keepdims=True) + eps)", "keepdims=True)) + eps"
)


@wrong("layer_norm", "A is right. dX lacks the paths through the mean and the standard deviation.")
def norm_with_constant_statistics(X, G, eps):
    s = np.sqrt(X.var(axis=1, keepdims=True) + eps)
    return (X - X.mean(axis=1, keepdims=True)) / s, G / s


@wrong("layer_norm", "A is right. dX takes means along the row, not sums.")
def norm_with_sums(X, G, eps):
    s = np.sqrt(X.var(axis=1, keepdims=True) + eps)
    A = (X - X.mean(axis=1, keepdims=True)) / s
    return A, (G - G.sum(1, keepdims=True) - A * (G * A).sum(1, keepdims=True)) / s


slip("layer_norm", "The variance divides by d, not by d - 1.", "var(axis=1", "var(ddof=1, axis=1")
slip("layer_norm", "Add the eps that you are given to the variance.", "+ eps", "").also(
    "+ eps", "+ 1e-5"
)
slip(
    "layer_norm",
    "A is right. dX lacks the path through the standard deviation, its last term, which needs the "
    "mean of the product g·a.",
    "- through_spread",
    "",
)
slip("layer_norm", "A is right. dX must be divided by s.", "spread) / s", "spread)")
slip("layer_norm", "s is the variance plus eps here. Take its square root.", "np.sqrt", "")
slip(
    "layer_norm",
    "This takes the square root of the standard deviation. It is the variance that goes under the "
    "square root.",
    "X.var",
    "X.std",
)
slip(
    "layer_norm",
    "Each row's statistics are broadcast along the wrong axis. `keepdims=True` gives them the "
    "shape (n, 1).",
    ", keepdims=True",
    "",
)
slip(
    "layer_norm",
    "A is right. In dX, each row's means are broadcast along the wrong axis. `keepdims=True` "
    "gives them the shape (n, 1).",
    "G.mean(axis=1, keepdims=True)",
    "G.mean(axis=1)",
    "A).mean(axis=1, keepdims=True)",
    "A).mean(axis=1)",
)
slip(
    "layer_norm",
    "A is right. dX lacks the path through the mean, its middle term.",
    "- through_mean",
    "",
)
slip(
    "layer_norm",
    "A is right. The means in dX must run along each row: `axis=1`.",
    "G.mean(axis=1",
    "G.mean(axis=0",
    "A).mean(axis=1",
    "A).mean(axis=0",
).also(
    "G.mean(axis=1, keepdims=True)", "G.mean()", "A).mean(axis=1, keepdims=True)", "A).mean()"
).also("G.mean(axis=1", "G.mean(axis=0").also("A).mean(axis=1", "A).mean(axis=0").also(
    "G.mean(axis=1, keepdims=True)", "G.mean()"
).also("A).mean(axis=1, keepdims=True)", "A).mean()")
slip(
    "layer_norm", "A is right. The last term of dX uses x where it needs a.", "(G * A)", "(G * X)"
).also("A * (G * A)", "X * (G * X)").also("A * (G", "X * (G")
slip("layer_norm", "A is right. The last term of dX is missing its factor a.", "A * (G", "(G")
slip(
    "layer_norm",
    "A is right. The last term of dX is added. Subtract it.",
    "- through_spread",
    "+ through_spread",
)
slip(
    "layer_norm",
    "A is right. Only the last term of dX is divided by s. Put brackets around all three.",
    "(G - through_mean - through_spread)",
    "G - through_mean - through_spread",
)
slip(
    "layer_norm",
    "A is right. dX is divided by s², or multiplied by s. Divide it by s once.",
    "spread) / s",
    "spread) / s**2",
).also("spread) / s", "spread) * s")
slip(
    "layer_norm",
    "A is not centred. Subtract each row's mean.",
    "(X - X.mean(axis=1, keepdims=True))",
    "X",
)
slip(
    "layer_norm",
    "A is right. The last term of dX adds up g times a. Take their mean.",
    "(G * A).mean",
    "(G * A).sum",
)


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


@wrong(
    "residual_backward",
    "None of the three bugs is fixed yet. Start with dW2: what did W2 multiply in the forward "
    "pass?",
)
def residual_unrepaired(X, W1, W2, G):
    dZ = np.maximum(G @ W2.T, 0)
    return dZ @ W1.T, X.T @ dZ, (X @ W1).T @ G


@wrong("residual_backward", "dW2 is right, but dW1 is not. What decides whether a ReLU is active?")
def residual_gated_by_gradient(X, W1, W2, G):
    dZ = np.maximum(G @ W2.T, 0)
    return G + dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


@wrong("residual_backward", "Only dX is wrong. X reaches Y by more than one path.")
def residual_without_short_cut(X, W1, W2, G):
    dZ = G @ W2.T * (X @ W1 > 0)
    return dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


@wrong("residual_backward", "The residual connection carries the gradient G back, not a 1.")
def residual_adding_one(X, W1, W2, G):
    dZ = G @ W2.T * (X @ W1 > 0)
    return 1 + dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


slip("residual_backward", residual_adding_one.diagnosis, "G + dZ", "1 + dZ")


@wrong("residual_backward", "The residual connection carries the gradient G back, not X itself.")
def residual_adding_the_input(X, W1, W2, G):
    dZ = G @ W2.T * (X @ W1 > 0)
    return X + dZ @ W1.T, X.T @ dZ, np.maximum(X @ W1, 0).T @ G


slip(
    "residual_backward",
    "Only dW2 is wrong. What did W2 multiply in the forward pass?",
    "A.T @ G",
    "(X @ W1).T @ G",
)
slip(
    "residual_backward",
    "The line for the ReLU is now correct. dW2 and dX are still wrong: what did W2 multiply, and "
    "by how many paths does X reach Y?",
    "A.T @ G",
    "(X @ W1).T @ G",
    "G + dZ",
    "dZ",
)
slip(
    "residual_backward",
    "dW2 is right now. Two bugs remain: what decides whether a ReLU is active, and by how many "
    "paths does X reach Y?",
    "(A > 0)",
    "(G @ W2.T > 0)",
    "G + dZ",
    "dZ",
)
slip(
    "residual_backward",
    "The residual connection is right now. Two bugs remain: what decides whether a ReLU is "
    "active, and what did W2 multiply?",
    "(A > 0)",
    "(G @ W2.T > 0)",
    "A.T @ G",
    "(X @ W1).T @ G",
)
slip(
    "residual_backward",
    "The gradient passes through every ReLU, active or not. Note that `A >= 0` is always true.",
    "A > 0",
    "A >= 0",
)
slip(
    "residual_backward",
    "This multiplies by the ReLU's value. It needs the derivative, which is 0 or 1.",
    "(A > 0)",
    "A",
)
slip(
    "residual_backward",
    "The gradient passes through the inactive ReLUs, and not the active ones.",
    "A > 0",
    "A == 0",
)
slip(
    "residual_backward",
    "dX is only the residual connection. Add the path through the block.",
    "G + dZ @ W1.T",
    "G",
)
slip(
    "residual_backward",
    "Return them in the order dX, dW1, dW2.",
    "X.T @ dZ, A.T @ G",
    "A.T @ G, X.T @ dZ",
)
slip(
    "residual_backward",
    "The test on the gradient's sign is still there. Only the ReLU's own input decides whether it "
    "passes.",
    "(A > 0)",
    "(A > 0) * (G @ W2.T > 0)",
)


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


@wrong("rmsprop_step", "This divides by the old s. Update s first.")
def rmsprop_with_old_mean(w, g, s, eta):
    return w - eta * g / (np.sqrt(s) + 1e-8), 0.9 * s + 0.1 * g**2


@wrong("rmsprop_step", "Divide by the square root of s.")
def rmsprop_without_root(w, g, s, eta):
    s = 0.9 * s + 0.1 * g**2
    return w - eta * g / (s + 1e-8), s


@wrong("rmsprop_step", expect("after taking the square root"))
def rmsprop_with_guard_inside(w, g, s, eta):
    s = 0.9 * s + 0.1 * g**2
    return w - eta * g / np.sqrt(s + 1e-8), s


slip("rmsprop_step", "This step increases the loss.", "w - eta", "w + eta")
slip(
    "rmsprop_step",
    "The 0.9 belongs to the old s, and the 0.1 to g².",
    "0.9 * s + 0.1",
    "0.1 * s + 0.9",
)
slip(
    "rmsprop_step",
    "Return the new s, not the old one.",
    "s = 0.9",
    "old, s = s, 0.9",
    "1e-8), s",
    "1e-8), old",
)
slip(
    "rmsprop_step",
    "s must average the squared gradient. This leaves out the square.",
    "np.square(g)",
    "abs(g)",
).also("np.square(g)", "g", "np.sqrt(s)", "np.sqrt(abs(s))")
slip("rmsprop_step", "g² is missing its factor 0.1.", "0.1 *", "")
slip("rmsprop_step", "The old s does not decay. Multiply it by 0.9.", "0.9 *", "").also(
    "0.9 * s + 0.1 *", "s +"
)
slip("rmsprop_step", "The old s is forgotten. Keep 0.9 of it.", "0.9 * s +", "")
slip(
    "rmsprop_step",
    "The square covers the 0.1 too. Square only g.",
    "0.1 * np.square(g)",
    "np.square(0.1 * g)",
)
slip(
    "rmsprop_step",
    "One number is used for all the squared gradients. Work entry by entry.",
    "np.square(g)",
    "np.sum(g * g)",
).also("np.square(g)", "np.mean(g * g)")
slip("rmsprop_step", "`eta` has no effect.", "eta *", "")
slip(
    "rmsprop_step",
    "Return `w` first, then `s`.",
    "w - eta * g / (np.sqrt(s) + 1e-8), s",
    "s, w - eta * g / (np.sqrt(s) + 1e-8)",
)
slip(
    "rmsprop_step", "This is only the step. Return the weights that it leads to.", "w - eta", "-eta"
)
slip("rmsprop_step", "This multiplies by the square root of s. Divide by it.", "g / (", "g * (")
slip("rmsprop_step", expect("both 0"), "(np.sqrt(s) + 1e-8)", "np.sqrt(s) + 1e-8")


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


@wrong("train_network", expect("started equal"))
def train_from_zero(gradients, X, y, rng):
    weights = [np.zeros(shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(20, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 0.3 * g
    return weights


@wrong("train_network", expect("rows are sorted"))
def train_in_order(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in np.array_split(np.arange(len(y)), 20) * 10:
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 0.5 * g
    return weights


@wrong("train_network", expect("larger learning rate"))
def train_with_tiny_steps(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(200, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 0.001 * g
    return weights


@wrong("train_network", expect("Over budget"))
def train_on_everything(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    return [w - g for w, g in zip(weights, gradients(weights, X, y), strict=True)]


@wrong("train_network", expect("smaller learning rate"))
def train_with_huge_steps(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(200, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 5 * g
    return weights


@wrong("train_network", expect("increase the loss"))
def train_uphill(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(20, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w += 0.1 * g
    return weights


@wrong("train_network", expect("same row numbers"))
def train_on_other_labels(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for _ in range(20):
        slopes = gradients(weights, rng.choice(X, 64), rng.choice(y, 64))
        weights = [w - 0.3 * g for w, g in zip(weights, slopes, strict=True)]
    return weights


@wrong("train_network", expect("never change"))
def train_without_storing(gradients, X, y, rng):
    weights = [rng.normal(0, 0.15, shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(20, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w = w - 0.3 * g
    return weights


@wrong("train_network", expect("Centre them on zero"))
def train_from_positive_weights(gradients, X, y, rng):
    weights = [rng.random(shape) for shape in [(X.shape[1], 32), 32, (32, 10), 10]]
    for rows in rng.integers(len(y), size=(20, 64)):
        for w, g in zip(weights, gradients(weights, X[rows], y[rows]), strict=True):
            w -= 0.1 * g
    return weights


slip("train_network", expect("at most 200 times"), "range(200)", "range(201)")
slip("train_network", expect("at most 64 rows"), "len(X), 64", "len(X), 65")
equivalent("train_network", "any weights that read the digits within the budget are right")
slip(
    "train_network",
    expect("rows are sorted"),
    "rng.choice(len(X), 64)",
    "(5 * t + np.arange(5)) % len(y)",
)


@right("operation_backward")
def operation_backward_by_table(operation, inputs, G):
    rules = {
        "add": lambda U, V: (G.copy(), G.copy()),
        "multiply": lambda U, V: (V * G, U * G),
        "matmul": lambda U, V: (np.einsum("ik,jk", G, V), np.einsum("ij,ik", U, G)),
        "relu": lambda U: (np.where(U > 0, G, 0),),
        "exp": lambda U: (np.exp(U) * G,),
        "log": lambda U: (1 / U * G,),
        "sum": lambda U: (np.full(U.shape, G),),
    }
    return rules[operation](*inputs)


@right("operation_backward")
def operation_backward_by_local_gradients(operation, inputs, G):
    if operation == "matmul":
        U, V = inputs
        return [np.dot(G, V.T), np.dot(U.T, G)]
    if operation == "multiply":
        local = inputs[::-1]
    elif operation == "relu":
        local = [np.heaviside(U, 0) for U in inputs]
    elif operation == "exp":
        local = np.exp(inputs)
    elif operation == "log":
        local = np.reciprocal(inputs)
    else:
        local = np.ones_like(inputs)
    return [G * factor for factor in local]


slip("operation_backward", expect("Look at add"), "[G, G]", "[G / 2, G / 2]")
slip("operation_backward", expect("Look at multiply"), "[G * V, G * U]", "[G * U, G * V]")
slip("operation_backward", expect("Look at matmul"), "G @ V.T, U.T @ G", "G @ V, U @ G")
slip("operation_backward", expect("input positive"), "(U > 0)", "(G > 0)")
slip("operation_backward", expect("derivative at 0"), "U > 0", "U >= 0")
slip("operation_backward", expect("Look at exp"), "G * np.exp(U)", "np.exp(U)")
slip("operation_backward", expect("Look at log"), "G / U", "G * np.log(U)")
slip("operation_backward", expect("Look at sum"), "np.ones(U.shape)", "U")


@right("unbroadcast")
def unbroadcast_in_one_sum(G, shape):
    full = (1,) * (G.ndim - len(shape)) + shape
    return G.sum(tuple(axis for axis, length in enumerate(full) if length == 1)).reshape(shape)


@right("unbroadcast")
def unbroadcast_entry_by_entry(G, shape):
    total = np.zeros(shape)
    for place, g in np.ndenumerate(G):
        own = place[G.ndim - len(shape) :]
        total[tuple(i % length for i, length in zip(own, shape, strict=False))] += g
    return total


slip("unbroadcast", "This takes the mean of the copies' gradients. Add them.", ".sum(", ".mean(")
slip(
    "unbroadcast",
    "This keeps the gradient of the first copy only. Add those of all the copies.",
    "G.sum(axis=0)",
    "G[0]",
)
slip("unbroadcast", expect("and keep it"), ", keepdims=True", "")
slip(
    "unbroadcast",
    "numpy also repeats along each axis where `shape` has a 1. Sum over those axes too.",
    "length == 1",
    "length == 0",
)
slip("unbroadcast", expect("several new axes"), "while G.ndim", "if G.ndim")


@right("topological_order")
def topological_order_by_recursion(graph, output):
    before = [
        node for source in graph[output] for node in topological_order_by_recursion(graph, source)
    ]
    return list(dict.fromkeys([*before, output]))


@right("topological_order")
def topological_order_by_sweeps(graph, output):
    needed, order = {output}, []
    for _ in graph:
        needed = needed.union(*(graph[node] for node in needed))
    for _ in graph:
        order += [node for node in needed - set(order) if set(graph[node]).issubset(order)]
    return order


@wrong("topological_order", expect("before one of its inputs"))
def topological_order_breadth_first(graph, output):
    found = [output]
    for node in found:
        found += [source for source in dict.fromkeys(graph[node]) if source not in found]
    return found[::-1]


slip("topological_order", expect("appears twice"), "if node not in order", "if True")
slip("topological_order", expect("Place the inputs first"), "return order", "return order[::-1]")
slip("topological_order", expect("does not depend"), "place(output)", "list(map(place, graph))")
slip("topological_order", expect("must hold the output"), "return order", "return order[:-1]")


@right("backward_pass")
def backward_pass_with_get(graph, order, send_back):
    found = {order[-1]: 1}
    for node in order[::-1]:
        if graph[node]:
            for k, G in enumerate(send_back(node, found[node])):
                found[graph[node][k]] = found.get(graph[node][k], 0) + G
    return found


@right("backward_pass")
def backward_pass_with_lists(graph, order, send_back):
    received, found = [(order[-1], 1.0)], {}
    for node in reversed(order):
        found[node] = sum(G for name, G in received if name == node)
        received.extend(zip(graph[node], send_back(node, found[node]), strict=False))
    return found


slip("backward_pass", expect("Add all its gradients"), "gradients[source] + G", "G")
slip("backward_pass", expect("Go through `order` backwards"), "reversed(order)", "order")
slip("backward_pass", expect("each node's own gradient"), "node, gradients[node]", "node, 1.0")
slip("backward_pass", expect("starts with gradient 1"), "order[-1]", "order[0]")


@right("convolution")
def convolution_by_windows(X, W, b, stride, padding):
    for axis in (1, 2):
        X = np.insert(X, [0, X.shape[axis]] * padding, 0, axis)
    windows = np.lib.stride_tricks.sliding_window_view(X, (len(W), len(W)), axis=(1, 2))
    return np.einsum("mrclij,ijlk->mrck", windows[:, ::stride, ::stride], W) + b


@right("convolution")
def convolution_by_loops(X, W, b, stride, padding):
    n, height, width, channels = X.shape
    F = len(W)
    padded = np.zeros((n, height + 2 * padding, width + 2 * padding, channels))
    padded[:, padding : padding + height, padding : padding + width] = X
    return [
        [
            [
                image[top : top + F, left : left + F].ravel() @ W.reshape(-1, len(b)) + b
                for left in range(0, width + 2 * padding - F + 1, stride)
            ]
            for top in range(0, height + 2 * padding - F + 1, stride)
        ]
        for image in padded
    ]


slip("convolution", "The bias is missing. Add b[k] to the output of filter k.", "Z + b", "Z")
slip(
    "convolution",
    "The bias is added once for each channel. Add it once, after the sum.",
    "Z + b",
    "Z + b * X.shape[3]",
)
slip(
    "convolution",
    "The filter moves by one pixel. The patch for row r starts at r * stride.",
    "r * stride, c * stride",
    "r, c",
)
slip(
    "convolution",
    "The filter is flipped. Here W[0, 0] multiplies the top left pixel of the patch.",
    "W, axes=3",
    "W[::-1, ::-1], axes=3",
)
slip(
    "convolution",
    "The filter is transposed. The first axis of W counts rows, and the second counts columns.",
    "W, axes=3",
    "W.swapaxes(0, 1), axes=3",
)
slip(
    "convolution",
    "The padding is only after the image. Put it on all four sides.",
    "(padding, padding)",
    "(0, 2 * padding)",
)
slip(
    "convolution",
    "The output is one row and one column too small. Count the filter's first position too.",
    "stride + 1",
    "stride",
)
equivalent(
    "convolution", "further zeros after the image are never read", "2 * padding -> 3 * padding"
)
equivalent(
    "operation_backward",
    "dividing by 1 is multiplying by 1",
    "G * np.ones(U.shape) -> G / np.ones(U.shape)",
)
