"""Exam questions on language models and attention, which students do not receive."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from mlcourse_lib.questions import Number, drawn, pick, require, show, table, vector

on_language = {"topic": "Language models", "difficulty": 2, "minutes": 3}
on_attention = {"topic": "Attention", "difficulty": 2, "minutes": 3}


@drawn(section="bigram_counts", **on_language)
def probability_of_a_continuation(rng: Generator) -> Number:
    training = "".join(rng.choice(list("xyz"), 11)) + "z"
    start, middle = pick(rng, ["xy", "yx"])
    end = pick(rng, "xyz")
    seen = list(pairwise(training))
    tops = np.array([seen.count((start, middle)), seen.count((middle, end))])
    bottoms = np.array([training.count(start), training.count(middle)])
    require(tops.min() > 0)
    steps = tops / bottoms
    return Number(
        f"A bigram model is fitted by counting, with no smoothing, to the characters "
        f"“{' '.join(training)}”. The spaces are not tokens. The last token of a prompt is "
        f"{start}. With what probability are the next two tokens {middle} and then {end}?",
        answer=steps.prod(),
        mistakes={
            "The probabilities of the two steps must be multiplied, not added.": steps.sum(),
            "Divide a pair's count by the count of its context, not of all pairs.": tops.prod()
            / len(seen) ** 2,
        },
        solution=f"The token {start} is followed by {middle} in {tops[0]} of {bottoms[0]} "
        f"cases. The token {middle} is followed by {end} in {tops[1]} of {bottoms[1]} cases. "
        f"The product of these two fractions is {show(steps.prod(), 2)}.",
    )


@drawn(section="bigram", **on_language)
def perplexity_of_two_texts(rng: Generator) -> Number:
    lengths = rng.choice([100, 200, 300, 400], 2, replace=False)
    separate = rng.choice([2, 3, 4, 5, 8, 10, 16, 20], 2, replace=False)
    mean_loss = lengths @ np.log(separate) / lengths.sum()
    return Number(
        f"A language model has the perplexity {separate[0]} on a text of {lengths[0]} tokens, "
        f"and {separate[1]} on a text of {lengths[1]} tokens. What is its perplexity over all "
        f"these tokens together? Every token keeps the probability that it had.",
        answer=np.exp(mean_loss),
        decimals=1,
        mistakes={
            "Average the losses, and not the perplexities.": lengths @ separate / lengths.sum(),
            "The longer text must count more than the shorter text.": np.sqrt(separate.prod()),
            "This is the mean loss, which is not yet a perplexity.": mean_loss,
        },
        solution=f"The mean losses are the natural logarithms of the perplexities, "
        f"${vector(np.log(separate), 3)}$. Weighted by the lengths, their mean is "
        f"{show(mean_loss, 3)}. Its exponential is {show(np.exp(mean_loss), 1)}.",
    )


@drawn(section="sampling", **on_language)
def cooled_probabilities(rng: Generator) -> Number:
    usual = (1 + rng.multinomial(7, rng.dirichlet([2, 2, 2]))) / 10
    power, token = pick(rng, [2, 0.5]), int(rng.integers(3))
    raised = usual**power
    changed = raised[token] / raised.sum()
    require(changed > 0.05)
    return Number(
        f"At temperature 1, a model draws its three tokens with the probabilities "
        f"${vector(usual)}$. With what probability does it draw the "
        f"{('first', 'second', 'third')[token]} token at temperature {show(1 / power)}?",
        answer=changed,
        mistakes={
            "The new numbers must be divided by their total.": raised[token],
            "The temperature divides the logits, and not the probabilities.": usual[token],
            "You used the reciprocal of the temperature.": usual[token] ** (1 / power)
            / np.sum(usual ** (1 / power)),
        },
        solution=f"The logits are the logarithms of the probabilities, plus a constant. "
        f"Dividing them by {show(1 / power)} raises each probability to the power {power}, "
        f"which gives ${vector(raised, 3)}$. The token's share of the total is "
        f"{show(changed, 2)}.",
    )


@drawn(section="three_vectors", **on_attention)
def attention_from_scalars(rng: Generator) -> Number:
    inputs = rng.choice([-2, -1, 1, 2], 3, replace=False)
    for_query, for_key = pick(rng, [-0.5, 0.5]), pick(rng, [-1, 1])
    for_value, at = pick(rng, [2, 3, 4]), int(rng.integers(3))
    matches = for_query * inputs[at] * for_key * inputs
    shares, sent = np.exp(matches) / np.exp(matches).sum(), for_value * inputs
    require(abs(shares @ sent) > 0.5)
    return Number(
        f"Three positions hold one number each: ${vector(inputs)}$. Self-attention with no mask "
        f"has $d_k = 1$, $W_Q = {for_query}$, $W_K = {for_key}$ and $W_V = {for_value}$. Find "
        f"its output at position {at + 1}, counting from 1. There is no matrix $W_O$.",
        answer=shares @ sent,
        decimals=1,
        mistakes={
            "You averaged the inputs, and not the values.": shares @ inputs,
            "The scores must pass through the softmax first.": matches @ sent,
            "The positions do not all have the same weight.": sent.mean(),
        },
        solution=f"The query is ${show(for_query * inputs[at])}$ and the keys are "
        f"${vector(for_key * inputs)}$, so the scores are ${vector(matches)}$. Their softmax "
        f"is ${vector(shares, 3)}$. The values are ${vector(sent)}$, and their weighted mean "
        f"is ${show(shares @ sent, 1)}$.",
    )


@drawn(section="mask", **on_attention)
def mask_added_later(rng: Generator) -> Number:
    shares = (1 + rng.multinomial(6, [0.25] * 4)) / 10
    sent, at = rng.choice(np.arange(2, 20), 4, replace=False), pick(rng, [2, 3])
    visible = shares[:at] @ sent[:at]
    return Number(
        f"With no mask, the query at position {at} has the attention weights below. The causal "
        f"mask is now switched on, and the queries, keys and values stay the same. Find the "
        f"new output at position {at}."
        + table(["Key position", 1, 2, 3, 4], ["Weight", *shares], ["Value", *sent]),
        answer=visible / shares[:at].sum(),
        mistakes={
            "The weights that remain must add up to 1 again.": visible,
            "This is the old output, which uses later positions.": shares @ sent,
            "A position can still attend to itself.": np.average(
                sent[: at - 1], weights=shares[: at - 1]
            ),
        },
        solution=f"The mask removes the later exponentials from the softmax, so the first {at} "
        f"weights keep their ratios. They add up to {show(shares[:at].sum())}, and their "
        f"products with the values add up to {show(visible)}. Dividing gives "
        f"{show(visible / shares[:at].sum(), 2)}.",
    )


@drawn(section="heads", **on_attention)
def weight_in_one_head(rng: Generator) -> Number:
    asking, offered = rng.integers(-1, 3, 4), rng.integers(-1, 3, (2, 4))
    head = pick(rng, [1, 2])
    own = slice(2 * head - 2, 2 * head)
    matches = offered[:, own] @ asking[own]
    lead, whole_lead = matches[0] - matches[1], (offered[0] - offered[1]) @ asking
    require(abs(lead) <= 4)
    share = 1 / (1 + np.exp(-lead / np.sqrt(2)))
    return Number(
        f"Scaled dot-product attention has two heads and no mask. Head 1 takes the first two "
        f"entries of each vector, and head 2 takes the last two. A query is "
        f"${vector(asking)}$, and the only two keys are ${vector(offered[0])}$ and "
        f"${vector(offered[1])}$. What weight does head {head} give to the first key?",
        answer=share,
        mistakes={
            "The scaling uses the number of entries in one head.": 1 / (1 + np.exp(-lead / 2)),
            "The dot products must be scaled before the softmax.": 1 / (1 + np.exp(-lead)),
            "You used all four entries, as a single head would.": 1 / (1 + np.exp(-whole_lead / 2)),
        },
        solution=rf"This head has the query ${vector(asking[own])}$, and its dot products with "
        rf"the keys are ${vector(matches)}$. Dividing by $\sqrt 2$ gives "
        rf"${vector(matches / np.sqrt(2), 3)}$. The softmax gives the first key "
        rf"{show(share, 2)}.",
    )
