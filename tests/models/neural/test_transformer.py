import numpy as np
import pytest
from scipy.stats import chisquare

from mlcourse_lib import models


def tiny(**settings):
    return models.LanguageModel(5, context=4, width=4, n_heads=2, random_state=0, **settings)


@pytest.mark.parametrize("causal", [True, False])
def test_the_whole_transformer_agrees_with_finite_differences(causal):
    assert models.gradient_error(tiny(causal=causal), [[0, 4, 4], [2, 1, 4]]) < 1e-6


def test_the_loss_agrees_with_finite_differences():
    rng = np.random.default_rng(0)
    Z, y = rng.normal(size=(2, 3, 5)), rng.integers(5, size=(2, 3))
    measured = models.numerical_gradient(lambda: models.next_token_loss(Z, y)[0], Z)
    np.testing.assert_allclose(models.next_token_loss(Z, y)[1], measured, atol=1e-8)


def test_attention_on_keys_of_equal_length_is_the_kernel_smoother():
    rng = np.random.default_rng(0)
    Q, K, v = rng.normal(size=(6, 4)), rng.normal(size=(9, 4)), rng.normal(size=9)
    K /= np.linalg.norm(K, axis=1, keepdims=True)
    smoother = models.NadarayaWatson(bandwidth=4**0.25).fit(K, v)
    np.testing.assert_allclose(models.attention_weights(Q, K) @ v, smoother.predict(Q))


def test_heads_are_separate_smoothers_over_the_past():
    layer = models.SelfAttention(6, 2, random_state=0)
    X = np.random.default_rng(0).normal(size=(5, 6))
    Q, K, V = (X @ w.value for w in layer.parameters()[:3])
    heard = np.zeros((5, 6))
    for t in range(5):
        for head in (slice(0, 3), slice(3, 6)):
            kappa = np.exp(K[: t + 1, head] @ Q[t, head] / np.sqrt(3))
            heard[t, head] = np.average(V[: t + 1, head], axis=0, weights=kappa)
    np.testing.assert_allclose(layer.forward(X[None])[0], heard @ layer.mix.W.value)


@pytest.mark.parametrize("causal", [True, False])
def test_only_the_mask_keeps_a_later_token_from_earlier_scores(causal):
    first, second = tiny(causal=causal).forward(np.array([[0, 1, 2, 3], [0, 1, 2, 4]]))
    assert np.allclose(first[:3], second[:3], atol=1e-6) == causal


def test_training_stays_in_single_precision():
    net, (X, y) = tiny(), models.windows(np.arange(41) % 5, 4)
    models.train_epoch(net, models.next_token_loss, models.Adam(net.parameters()), X, y)
    assert {w.grad.dtype for w in net.parameters()} == {np.dtype(np.float32)}


def test_it_learns_what_no_bigram_can_and_writes_past_its_context():
    alphabet = models.Alphabet("ab")
    net = models.LanguageModel(2, context=5, width=16, n_blocks=1, random_state=0)
    X, y = models.windows(alphabet.encode("aabb" * 2000), 5)
    adam = models.Adam(net.parameters(), eta=0.01)
    models.train_epoch(net, models.next_token_loss, adam, X, y, batch_size=8, random_state=0)
    written = models.generate(net, alphabet.encode("aa"), 18, temperature=1e-3, random_state=0)
    assert alphabet.decode(written) == "aabb" * 5


def test_tokens_are_drawn_at_the_temperature():
    net, p = tiny(n_blocks=0), np.array([1, 1, 2, 3, 4]) / 11
    weights, bias = net.parameters()[-2:]
    weights.value[:], bias.value[:] = 0, np.log(p)
    drawn = models.generate(net, [0], 2000, temperature=0.5, random_state=0)[1:]
    assert chisquare(np.bincount(drawn), 2000 * p**2 / np.sum(p**2)).pvalue > 0.01


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: models.SelfAttention(10, 4), "must divide"),
        (lambda: models.SelfAttention(4).forward(np.ones((3, 4))), "takes shape"),
        (lambda: tiny().forward(np.array([0, 1])), "one sequence"),
        (lambda: tiny().forward(np.array([[5]])), "from 0 to 4"),
        (lambda: tiny().forward(np.array([[-1]])), "from 0 to 4"),
        (lambda: tiny().forward(np.zeros((1, 5))), "at most 4"),
        (lambda: models.generate(tiny(), [0], 3, temperature=0), "temperature"),
        (lambda: models.generate(tiny(), [], 3), "at least one token"),
        (lambda: models.generate(tiny(), "ab", 3), "encode"),
        (lambda: models.Alphabet("ab").encode("aB"), "'B' is not"),
        (lambda: models.windows(np.arange(4), 4), "needs 5 tokens"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises(ValueError, match=words):
        mistake()
