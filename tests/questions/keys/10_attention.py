"""The answers to the drawn questions on attention, from scipy, scikit-learn or counting."""

import re
from itertools import product

import numpy as np
from scipy.special import softmax
from scipy.stats import gmean, zscore
from sklearn.naive_bayes import MultinomialNB


def attention_weights(Q, K):
    return softmax(np.inner(Q, K) / np.sqrt(np.shape(K)[-1]), axis=-1)


def tokens_after_a_merge(words, counts):
    """The most frequent pair is the one whose merge leaves the shortest text."""
    text = " ".join(np.repeat(words, counts))
    pairs = set(re.findall(r"(?=(\w\w))", text))
    return min(len(text.replace(pair, "#").replace(" ", "")) for pair in pairs)


def perplexity(p):
    return 1 / gmean(p)


def smoothed_bigram(counts, size, alpha, asked):
    model = MultinomialNB(alpha=alpha).fit([np.pad(counts, (0, size - 3))], ["a"])
    return np.exp(model.feature_log_prob_[0, asked])


def attention_weight(query, keys, asked):
    return attention_weights(query, keys)[asked]


def output_from_weights(A, values, position):
    return np.average(values, weights=A[position])


def masked_output(scores, values, position):
    return softmax(np.where(np.tri(4), scores, -np.inf), axis=1)[position - 1] @ values


def pairs_under_the_mask(length, heads):
    return np.count_nonzero(np.tril(np.ones((heads, length, length))))


def layer_normalised(X, position, entry):
    return zscore(X[position])[entry]


def weights_in_the_blocks(d, heads, blocks, hidden):
    shapes = [(d, d // heads)] * 3 * heads + [(d, d), (d, hidden), (hidden, d)]
    return sum(np.prod(shape) for shape in shapes * blocks)


def probability_at_a_temperature(logits, tau, asked):
    return softmax(logits / tau)[asked]


def cross_attention_shape(source, target, width, asks_for_scores):
    French, English = np.ones((source, width)), np.ones((target, width))
    weights = attention_weights(English, French)
    return weights.size if asks_for_scores else (weights @ French).size


def probability_of_a_continuation(training, start, middle, end):
    followers = [re.findall(f"(?<={token}).", training) for token in (start, middle)]
    return np.mean([pair == (middle, end) for pair in product(*followers)])


def perplexity_of_two_texts(lengths, separate):
    return 1 / gmean(np.repeat(1 / separate, lengths))


def cooled_probabilities(usual, power, token):
    return probability_at_a_temperature(np.log(usual), 1 / power, token)


def attention_from_scalars(inputs, for_query, for_key, for_value, at):
    X = inputs[:, None]
    return (attention_weights(X * for_query, X * for_key) @ (X * for_value))[at, 0]


def mask_added_later(shares, sent, at):
    return masked_output(np.log(shares), sent, at)


def weight_in_one_head(asking, offered, head):
    Q, K = (np.split(array, 2, axis=-1)[head - 1] for array in (asking, offered))
    return attention_weights(Q, K)[0]
