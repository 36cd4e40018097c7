"""Made-up answers to assignment 10."""

import numpy as np
from scipy.special import logsumexp, softmax

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


@right("perplexity")
def perplexity_by_loop(Z, y):
    chances = [softmax(Z[place])[token] for place, token in np.ndenumerate(y) if token >= 0]
    return np.prod(chances) ** (-1 / len(chances))


@right("perplexity")
def perplexity_by_one_hot(Z, y):
    one_hot = y[..., None] == np.arange(Z.shape[2])
    return np.exp(np.mean((logsumexp(Z, axis=2, keepdims=True) - Z)[one_hot]))


@wrong("perplexity", "Each sentence counts equally here, but each token should.")
def perplexity_by_sentence(Z, y):
    surprise = logsumexp(Z, axis=2) - np.take_along_axis(Z, y[..., None], axis=2)[..., 0]
    return np.exp(np.mean(np.mean(surprise, axis=1, where=y >= 0)))


REAL = "Z[y != -1], y[y != -1]"
slip(
    "perplexity",
    "The padding is scored too: numpy reads -1 as the last token.",
    REAL,
    "Z[y > -2], y[y > -2]",
)
slip("perplexity", "Token 0 is a real token. Only -1 is padding.", REAL, "Z[y > 0], y[y > 0]")
slip(
    "perplexity",
    "This is the loss. The perplexity is its exponential.",
    "np.exp(np.mean(surprise))",
    "np.mean(surprise)",
)
slip(
    "perplexity",
    "You divide by all the positions. Count only the real ones.",
    "np.mean(surprise)",
    "surprise.sum() / y.size",
)
slip(
    "perplexity",
    expect("Compute with logarithms"),
    "logsumexp(scores, axis=1)",
    "np.log(np.exp(scores).sum(1))",
)
slip(
    "perplexity",
    "The bases differ: the log is the natural one, so raise e to the loss, not 2.",
    "np.exp(np.mean(surprise))",
    "2 ** np.mean(surprise)",
)
slip(
    "perplexity",
    "One softmax runs over the whole table. Each position needs its own: give an `axis`.",
    "scores, axis=1",
    "scores",
)
slip(
    "perplexity",
    "This is the mean of the tokens' perplexities. Average the negative log probabilities first.",
    "np.exp(np.mean(surprise))",
    "np.mean(np.exp(surprise))",
)


@right("tied_gradient")
def tied_by_one_hot(E, W, tokens, G):
    X = np.eye(len(E))[tokens]
    return X.T @ G @ E @ W.T + G.T @ X @ E @ W


@right("tied_gradient")
def tied_by_loop(E, W, tokens, G):
    total = np.zeros(E.shape)
    for t, token in enumerate(tokens):
        total += np.outer(G[t], E[token] @ W)
        total[token] += W @ (G[t] @ E)
    return total


LOOK_UP = "np.add.at(gradient, tokens, G @ E @ W.T)"
slip(
    "tied_gradient",
    "This covers E.T at the output. E is also used to look up the tokens.",
    LOOK_UP,
    "pass",
)
slip(
    "tied_gradient",
    "This covers the look-up. E is also used at the output.",
    "G.T @ E[tokens] @ W",
    "np.zeros(E.shape)",
)
slip(
    "tied_gradient",
    "A token that repeats gets only one of its gradients. Add them all.",
    LOOK_UP,
    "gradient[tokens] += G @ E @ W.T",
)
slip(
    "tied_gradient",
    "One of the two paths needs W, and the other its transpose.",
    "E @ W.T)",
    "E @ W)",
).also("G.T @ E[tokens] @ W", "G.T @ E[tokens] @ W.T")
slip("tied_gradient", "The path through the output is missing W.", "E[tokens] @ W", "E[tokens]")
slip("tied_gradient", "The path through the look-up is missing W.", "E @ W.T", "E")
slip(
    "tied_gradient",
    "The look-up's gradient overwrites the output's. Add the two.",
    "np.add.at(gradient, tokens, G @ E @ W.T)",
    "gradient[tokens] = G @ E @ W.T",
)


@right("as_attention")
def attention_by_whole_square(queries, points, h):
    Q = np.array([[*q, 1, q @ q] for q in queries])
    K = np.array([[*(2 * x), -x @ x, -1] for x in points])
    return Q, K * len(K.T) ** 0.5 / (2 * h * h)


@right("as_attention")
def attention_by_scaling_first(queries, points, h):
    root = np.sqrt(len(points.T) + 1)
    Q, K = queries / h, points / h
    return root * np.c_[Q, np.full(len(Q), -0.5)], np.c_[K, np.diag(K @ K.T)]


@wrong("as_attention", expect("lengths are left out"))
def attention_by_dot_product(queries, points, h):
    return queries * np.sqrt(points.shape[1]) / h**2, points


@wrong("as_attention", expect("at most d + 2"))
def attention_by_table(queries, points, h):
    scores = -np.sum((queries[:, None] - points) ** 2, axis=2) / (2 * h**2)
    return scores * np.sqrt(len(points)), np.eye(len(points))


for last in ("1", "0"):
    change = f"[*2 * x, -x @ x, -1] -> [*2 * x, -x @ x, {last}]"
    equivalent("as_attention", "the query's own length cancels in the softmax", change)

slip("as_attention", expect("cancel this division"), " * np.sqrt(K.shape[1])", "")
slip("as_attention", expect("extra columns"), "K.shape[1]", "points.shape[1]")
slip("as_attention", expect("not with 1 / h"), "h**2", "h")
slip("as_attention", expect("no effect"), " / h**2", "")
slip("as_attention", expect("sign"), "-np.sum", "np.sum")
slip("as_attention", expect("two arrays"), "h**2, K", "h**2")
slip("as_attention", expect("off by one factor"), "Q * np.sqrt", "Q / np.sqrt")
slip(
    "as_attention",
    expect("its square"),
    "np.sum(points**2, axis=1)",
    "np.linalg.norm(points, axis=1)",
)
slip("as_attention", expect("compare each term"), "[queries, ", "[2 * queries, ")


@right("local_attention")
def local_by_loop(Q, K, V, window):
    rows = []
    for t, q in enumerate(Q):
        seen = np.arange(t + 1)[-window:]
        rows.append(softmax(K[seen] @ q / np.sqrt(len(q))) @ V[seen])
    return np.array(rows)


@right("local_attention")
def local_by_triangles(Q, K, V, window):
    allowed = np.tri(len(Q)) - np.tri(len(Q), k=-window)
    weights = allowed * np.exp(Q @ K.T / len(Q.T) ** 0.5)
    return weights @ V / weights.sum(axis=1, keepdims=True)


BUGS = {
    "future": ("(back < 0) | ", ""),
    "too wide": (">= window", "> window"),
    "axis": ("axis=1", "axis=0"),
    "scale": ("K.shape[1]", "len(K)"),
}
slip("local_attention", "One bug is left: a position can still see the future.", *BUGS["future"])
slip(
    "local_attention", "One bug is left: the window holds one position too many.", *BUGS["too wide"]
)
slip(
    "local_attention", "One bug is left: look at which axis the softmax runs along.", *BUGS["axis"]
)
slip(
    "local_attention",
    "One bug is left: divide by the square root of the number of columns of K.",
    *BUGS["scale"],
)
slip(
    "local_attention",
    "All four bugs are still there. Start with the mask.",
    *(text for change in BUGS.values() for text in change),
)
slip(
    "local_attention",
    "Forbidden positions get a score of 0, which still gets a weight.",
    "-np.inf",
    "0",
)
slip(
    "local_attention",
    "This divides by the square root of the number of columns of V. The scores are sums over the "
    "keys' columns.",
    "K.shape[1]",
    "V.shape[1]",
)
slip(
    "local_attention",
    "Nothing is masked. A position is forbidden if it is too early or too late: that is `|`, not "
    "`&`.",
    "(back < 0) | (back",
    "(back < 0) & (back",
)


@right("rotate")
def rotate_by_complex_numbers(X, speeds):
    turns = np.exp(1j * np.outer(range(len(X)), speeds))
    return (X.view(complex) * turns).view(float)


@right("rotate")
def rotate_by_matrices(X, speeds):
    from scipy.linalg import block_diag

    def turn(angle):
        return [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]

    return np.array([block_diag(*map(turn, t * speeds)) @ x for t, x in enumerate(X)])


slip(
    "rotate", "The pairs rotate clockwise. Check the signs of the sines.", "np.outer(", "-np.outer("
)
slip(
    "rotate",
    "Positions count from 0, so the first row is not rotated.",
    "np.arange(len(X))",
    "np.arange(len(X)) + 1",
)
slip(
    "rotate",
    "The second number of a pair is made from a first number that is already rotated.",
    "= a * np.sin",
    "= turned[:, ::2] * np.sin",
)
slip(
    "rotate",
    "The rotated pairs must go back into their own columns, side by side.",
    "return turned",
    "return np.c_[turned[:, ::2], turned[:, 1::2]]",
)
slip(
    "rotate",
    "In the second number of each pair, the cosine term has the wrong sign.",
    "+ b * np.cos",
    "- b * np.cos",
)
slip(
    "rotate",
    "In the first number of each pair, the sine term has the wrong sign.",
    "- b * np.sin",
    "+ b * np.sin",
)


@wrong("rotate", "The pairs overlap. Pair j is the columns 2j and 2j + 1.")
def overlapping_pairs(X, speeds):
    turned = X.copy()
    for j, speed in enumerate(speeds):
        pair = (X[:, j] + 1j * X[:, j + 1]) * np.exp(1j * speed * np.arange(len(X)))
        turned[:, j], turned[:, j + 1] = pair.real, pair.imag
    return turned


@right("look_back")
def look_by_least_squares(T, back):
    theta = 2 * np.pi * np.arange(T) / T
    P = np.c_[np.cos(theta), np.sin(theta)]
    return np.linalg.pinv(P) @ np.roll(P, back, axis=0) * 1e9


@right("look_back")
def look_by_powers(T, back):
    cos, sin = np.cos(2 * np.pi / T), np.sin(2 * np.pi / T)
    return np.linalg.matrix_power([[cos, -sin], [sin, cos]], back) * np.reciprocal(1 - cos) * 8


FITTED = "np.linalg.pinv(P) @ np.roll(P, back, axis=0)"
POWER = "np.linalg.matrix_power([[cos, -sin], [sin, cos]], back) * np.reciprocal(1 - cos)"
equivalent("look_back", "any larger size will do", "T ** 2 -> T ** 3")
equivalent("look_back", "any larger size will do", f"{POWER} * 8 -> {POWER} * 9")
for size in (1e9 - 1, 1e9 + 1):
    equivalent("look_back", "still far more than enough", f"{FITTED} * {1e9} -> {FITTED} * {size}")

slip("look_back", expect("weight is too small"), "T**2 * turn", "turn")
slip("look_back", expect("grow with T"), "T**2 * turn", "1000 * turn")
slip("look_back", expect("point forwards"), "T**2 * turn", "T**2 * turn.T")
slip("look_back", expect("one step"), "2 * np.pi * back / T", "back / T")


@right("merge")
def merge_by_softmax(out_1, log_1, out_2, log_2):
    logs = np.array([log_1, log_2])
    return np.einsum("pm,pmd->md", softmax(logs, axis=0), [out_1, out_2]), logsumexp(logs, axis=0)


@right("merge")
def merge_by_largest(out_1, log_1, out_2, log_2):
    top = np.maximum(log_1, log_2)
    first, second = np.exp(log_1 - top), np.exp(log_2 - top)
    total = first + second
    return ((first * out_1.T + second * out_2.T) / total).T, top + np.log(total)


SHARE = "np.exp(log_1 - log)[:, None]"
slip(
    "merge",
    "The pieces count equally here. The one with the larger total should count more.",
    SHARE,
    "0.5",
)
slip(
    "merge",
    "Adding logs multiplies the totals. The totals should be added.",
    "out_2, log\n",
    "out_2, log_1 + log_2\n",
)
slip("merge", "The weights of the two pieces are swapped.", "log_1 - log", "log_2 - log")
slip(
    "merge",
    "Return the log of the merged total, not the total itself.",
    "out_2, log\n",
    "out_2, np.exp(log)\n",
)
slip("merge", expect("Subtract first"), SHARE, "(np.exp(log_1) / np.exp(log))[:, None]")
slip(
    "merge",
    "The output is right, but the log total is still shifted. Add back what you subtracted.",
    "out_2, log\n",
    "out_2, log - np.maximum(log_1, log_2)\n",
)
slip(
    "merge",
    "The output is right, but the log total is only the larger piece's. Both totals count.",
    "out_2, log\n",
    "out_2, np.maximum(log_1, log_2)\n",
)


@right("nucleus")
def nucleus_by_loop(p, mass):
    kept = np.zeros(len(p))
    for _ in p:
        if kept.sum() < mass:
            best = np.argmax(p - kept)
            kept[best] = p[best]
    return kept / kept.sum()


@right("nucleus")
def nucleus_by_search(p, mass):
    order = sorted(range(len(p)), key=lambda token: -p[token])
    count = np.searchsorted(np.cumsum(p[order]), mass) + 1
    kept = p * np.isin(range(len(p)), order[:count])
    return kept / kept.sum()


slip(
    "nucleus", "The token that takes the total past `mass` is left out. Keep it.", " - p[order]", ""
)
slip(
    "nucleus",
    "The probabilities that are kept must be scaled to add up to 1.",
    "kept / kept.sum()",
    "kept",
)
slip(
    "nucleus",
    "The result is sorted. Put each probability back at its own token.",
    "kept / kept.sum()",
    "kept[order] / kept.sum()",
)
slip("nucleus", "You start from the least likely token.", "-p,", "p,")
slip("nucleus", expect("exactly"), ">= mass", "> mass")
slip("nucleus", expect("lower number"), '-p, kind="stable")', 'p, kind="stable")[::-1]')
slip(
    "nucleus",
    "This divides by `mass`. The tokens that are kept may hold more than that.",
    "kept.sum()",
    "mass",
)


@right("most_frequent_pair")
def most_frequent_pair_by_counter(tokens):
    from collections import Counter
    from itertools import pairwise

    return Counter(pairwise(tokens)).most_common()[0][0]


@right("most_frequent_pair")
def most_frequent_pair_by_count(tokens):
    pairs = [[token, tokens[t]] for t, token in enumerate(tokens[:-1], start=1)]
    return max(pairs, key=pairs.count)


slip("most_frequent_pair", "This is the least frequent pair.", "max(", "min(")
slip(
    "most_frequent_pair",
    "This is the pair with the largest numbers. Compare the counts.",
    ", key=counts.get",
    "",
)
slip(
    "most_frequent_pair",
    "The two tokens are swapped. The earlier token comes first.",
    "(tokens[t], tokens[t + 1])",
    "(tokens[t + 1], tokens[t])",
)
slip("most_frequent_pair", expect("up to the last pair"), "len(tokens) - 1", "len(tokens) - 2")
slip("most_frequent_pair", expect("occurs first"), "max(counts", "max(sorted(counts)")


@right("merge_pair")
def merge_pair_by_looking_back(tokens, pair, new):
    result = []
    for token in tokens:
        result.append(token)
        if result[-2:] == list(pair):
            result[-2:] = [new]
    return result


@right("merge_pair")
def merge_pair_by_text(tokens, pair, new):
    def as_text(numbers):
        return "".join(map(chr, numbers))

    return list(map(ord, as_text(tokens).replace(as_text(pair), chr(new))))


slip(
    "merge_pair",
    "The second token of the pair is kept. After a merge, move two places.",
    "t += 2",
    "t += 1",
)
slip("merge_pair", "The last token is lost.", "t < len(tokens)", "t < len(tokens) - 1")
slip(
    "merge_pair",
    "Nothing is merged. If you compare a list with a tuple, they are never equal.",
    "tuple(tokens[t : t + 2])",
    "tokens[t : t + 2]",
)
slip(
    "merge_pair",
    "The reversed pair is merged too. The order of the two tokens matters.",
    "== pair",
    "in (pair, pair[::-1])",
)


@right("causal_attention")
def causal_attention_by_rows(Q, K, V):
    return [softmax(K[:t] @ q / len(q) ** 0.5) @ V[:t] for t, q in enumerate(Q, start=1)]


@right("causal_attention")
def causal_attention_by_logs(Q, K, V):
    S = np.inner(Q, K) / np.sqrt(K.shape[-1])
    S[np.triu_indices(len(S), 1)] = -np.inf
    return np.exp(S - logsumexp(S, axis=1, keepdims=True)) @ V


for diagnosis, old, new in [
    ("The scores are not divided by the square root of d_k.", " / np.sqrt(Q.shape[1])", ""),
    ("The scores are divided by d_k. Use its square root.", "np.sqrt(Q.shape[1])", "Q.shape[1]"),
    ("d_k is the number of columns of Q, and not of its rows.", "Q.shape[1]", "len(Q)"),
    ("d_k is the number of columns of Q, and not of V.", "Q.shape[1]", "V.shape[1]"),
    ("Queries and keys are swapped. Row t of the scores belongs to query t.", "Q @ K.T", "K @ Q.T"),
    ("Later positions are not masked.", "softmax(masked", "softmax(scores"),
    ("A score of 0 still gets a weight. Mask with -np.inf.", "-np.inf", "0"),
    ("The mask hides the earlier positions. Hide the later ones.", "tri(len(Q))", "tri(len(Q)).T"),
    ("The softmax runs down the columns. Each row must add up to 1.", "axis=1", "axis=0"),
    ("One softmax runs over the whole table. Give it an `axis`.", ", axis=1", ""),
    (
        "The mask comes after the softmax, so the rows do not add up to 1. Mask the scores.",
        "softmax(masked, axis=1)",
        "np.tril(softmax(scores, axis=1))",
    ),
]:
    slip("causal_attention", diagnosis, old, new)


@right("self_attention")
def self_attention_by_splitting(X, W_Q, W_K, W_V, W_O, n_heads, attend):
    heads = map(attend, *(np.hsplit(X @ W, n_heads) for W in (W_Q, W_K, W_V)))
    return np.column_stack(list(heads)) @ W_O


@right("self_attention")
def self_attention_as_a_sum(X, W_Q, W_K, W_V, W_O, n_heads, attend):
    return sum(
        attend(X @ W_Q[:, own], X @ W_K[:, own], X @ W_V[:, own]) @ W_O[own]
        for own in np.split(np.arange(len(W_O)), n_heads)
    )


for diagnosis, old, new in [
    ("The joined outputs are not multiplied by W_O.", " @ W_O", ""),
    ("W_O is transposed. Multiply by the matrix as it is.", "@ W_O", "@ W_O.T"),
    ("Queries and keys are swapped. Call attend(Q, K, V).", "Q, K, V =", "K, Q, V ="),
    ("The values are X itself. They must be X @ W_V.", "X @ W_V", "X"),
    ("All the columns go to one head. Split them.", "    Q, K, V", "    n_heads = 1\n    Q, K, V"),
    (
        "The columns go to the heads in turn. Give each head neighbouring columns.",
        "head * d_k, (head + 1) * d_k",
        "head, None, n_heads",
    ),
    (
        "The heads overlap. Head h starts at column h * d_k.",
        "head * d_k, (head + 1) * d_k",
        "head, head + d_k",
    ),
]:
    slip("self_attention", diagnosis, old, new)


@right("layer_norm")
def layer_norm_by_rows(X, gamma, beta):
    return [(x - x.mean()) / (x.var() + 1e-5) ** 0.5 * gamma + beta for x in X]


@right("layer_norm")
def layer_norm_by_transposing(X, gamma, beta):
    centred = X.T - X.T.mean(axis=0)
    return (centred / np.sqrt(np.mean(centred**2, axis=0) + 1e-5)).T * gamma + beta


for diagnosis, old, new in [
    ("This standardises each column. Standardise each row.", "axis=1", "axis=0"),
    ("This uses one mean and variance for the whole table. Give an `axis`.", "axis=1, ", ""),
    ("The variance divides by d - 1. Divide by d.", "X.var(", "X.var(ddof=1, "),
    ("This divides by the variance. Take its square root.", "np.sqrt(", "("),
    ("The mean is not subtracted.", "(X - mean)", "X"),
    ("The shift beta is missing.", " + beta", ""),
    ("The scale gamma is missing.", "gamma * ", ""),
]:
    slip("layer_norm", diagnosis, old, new)
slip("layer_norm", expect("inside the square root"), " + 1e-5)", ")")


@right("block")
def block_by_loop(X, norm_1, attention, norm_2, network):
    for norm, step in [(norm_1, attention), (norm_2, network)]:
        X = step(norm(X)) + X
    return X


@right("block")
def block_on_a_copy(X, norm_1, attention, norm_2, network):
    result = X.copy()
    result += attention(norm_1(result))
    result += network(norm_2(result))
    return result


for diagnosis, *edits in [
    ("The residual connections are missing. Add each step's input.", "X + ", "", "H + ", ""),
    ("The second residual connection must add the first step's result.", "H + ", "X + "),
    ("The second step must start from the first step's result.", "norm_2(H)", "norm_2(X)"),
    ("The second step has its own normalisation, norm_2.", "norm_2(H)", "norm_1(H)"),
    (
        "Each step must add its input as it was before the normalisation.",
        *("X + ", "norm_1(X) + ", "H + ", "norm_2(H) + "),
    ),
    (
        "This normalises after each addition. A pre-norm block normalises before each function.",
        *("X + attention(norm_1(X))", "norm_1(X + attention(X))"),
        *("H + network(norm_2(H))", "norm_2(H + network(H))"),
    ),
]:
    slip("block", diagnosis, *edits)
equivalent(
    "most_frequent_pair",
    "scaling or shifting all the counts keeps their order",
    "counts.get(pair, 0) + 1 -> counts.get(pair, 0) + 2",
    "counts.get(pair, 0) -> counts.get(pair, 1)",
)
equivalent("causal_attention", "K has two axes", "K.shape[-1] -> K.shape[1]")
