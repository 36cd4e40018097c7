"""The answers to the drawn questions on networks, from scipy, finite differences or counting."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.optimize import brentq
from scipy.signal import correlate2d, lfilter
from scipy.special import log_softmax
from scipy.stats import bernoulli, norm, zscore
from sklearn.neural_network import MLPRegressor

RELU_MEAN_SQUARE = norm.expect(lambda z: z**2, lb=0)


def derivative(function, at):
    return (function(at + 1e-5) - function(at - 1e-5)) / 2e-5


def forward_pass(x, W, b, v, c):
    network = MLPRegressor()
    network.coefs_, network.intercepts_ = [W.T * 1.0, v[:, None] * 1.0], [b, c]
    network.n_layers_, network.out_activation_ = 3, "identity"
    return network.predict([x])[0]


def dense_parameters(d, first, second, classes):
    parameters, inputs = 0, d
    for width in (first, second, classes):
        parameters += sum(len([*range(inputs), "bias"]) for _ in range(width))
        inputs = width
    return parameters


def cross_entropy(z, true):
    return -log_softmax(z)[true]


def logit_gradient(z, true, asked):
    return derivative(lambda change: cross_entropy(z + change * np.eye(3)[asked], true), 0)


def two_neurons_backward(x, y, w, b, v):
    return derivative(lambda w: (v * max(w * x + b, 0) - y) ** 2, w)


def two_paths(w, a, b):
    return np.polyval(np.polyder(np.polymul([a, b], [1, 0, 0])), w)


def dense_weight_gradient(X, G, j, k):
    entry = np.outer(np.eye(2)[j], np.eye(2)[k])
    return derivative(lambda weight: np.sum(G * (X @ (weight * entry))), 0)


def finite_difference(below, middle, above, h):
    return np.gradient([below, middle, above], h)[1]


def he_deviation(inputs):
    return brentq(lambda s: np.sum(np.full(inputs, s) ** 2) * RELU_MEAN_SQUARE - 1, 0, 1)


def momentum_steps(start, eta, decay, g):
    return start - eta * lfilter([1], [1, -decay], g).sum()


def dropout_output(a, kept, p):
    return np.dot(a, kept) / bernoulli.pmf(0, p)


def batch_normalised(z, row, gamma, beta):
    return gamma * zscore(z)[row] + beta


def convolve_and_pool(image, weights, bias):
    return np.max(correlate2d(image, weights, mode="valid") + bias)


def output_side(side, size, padding, stride):
    return len(sliding_window_view(np.pad(np.ones(side), padding), size)[::stride])


def convolution_parameters(size, channels, filters):
    return np.empty((size, size, channels, filters)).size + np.empty(filters).size


def receptive_width(sizes, strides):
    needed = {0}
    for size, stride in zip(sizes[::-1], strides[::-1], strict=True):
        needed = {place * stride + offset for place in needed for offset in range(size)}
    return len(needed)


def weight_in_two_layers(x, y, w, shift):
    return derivative(lambda w: (w * (w * x + shift) - y) ** 2 / 2, w)


def gradient_of_an_input(x, slopes, shifts, arriving):
    return derivative(lambda x: arriving @ np.maximum(slopes * x + shifts, 0), x)


def bias_after_a_step(inputs, targets, w, b, rate):
    def loss(b):
        return np.sum((np.maximum(w * inputs + b, 0) - targets) ** 2)

    return b - rate * derivative(loss, b)


def flattened_length(width, first, second, late):
    pooled = correlate2d(np.ones((width, width)), np.ones((first, first)), "valid")[::2, ::2]
    return late * correlate2d(pooled, np.ones((second, second)), "valid").size


def gradient_of_a_filter(pixels, arriving, asked):
    return derivative(lambda w: np.correlate(pixels, w * np.eye(3)[asked - 1])[::2] @ arriving, 0)


def multiplications_in_a_layer(width, span, depth, count):
    patches = sliding_window_view(np.ones((width, width, depth)), (span, span, depth))
    return count * patches[::2, ::2].size
