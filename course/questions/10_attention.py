"""Questions on language models, attention and transformers."""

from collections import Counter
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from mlcourse_lib.plots import INK
from mlcourse_lib.questions import (
    Choice,
    Number,
    Picture,
    Problem,
    Question,
    bracket,
    drawn,
    pick,
    require,
    show,
    table,
    vector,
)
from mlcourse_lib.questions.writing import added_products

LANGUAGE = "Language models"
ATTENTION = "Attention"
TRANSFORMERS = "Transformers"


def softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(scores) / np.exp(scores).sum()


@drawn(topic=LANGUAGE, section="subwords", difficulty=2, minutes=3)
def tokens_after_a_merge(rng: Generator) -> Number:
    words = pick(
        rng,
        [
            ("low", "slow", "lot", "plot"),
            ("hat", "that", "the", "cat"),
            ("ring", "sing", "in", "sign"),
            ("ten", "tent", "net", "sent"),
        ],
    )
    counts = rng.integers(1, 10, 4)
    pairs: Counter[str] = Counter()
    for word, count in zip(words, counts, strict=True):
        for first, second in pairwise(word):
            pairs[first + second] += int(count)
    (best, merges), (_, next_most) = pairs.most_common(2)
    require(merges > next_most)
    before = counts @ [len(word) for word in words]
    return Number(
        "The table lists the words of a training text. At first, each letter is one token. "
        "Spaces are not tokens, and pairs are counted only inside words. How many tokens long "
        "is the whole text after one merge of byte-pair encoding?"
        + table(["Word", *words], ["Occurrences", *counts]),
        answer=before - merges,
        decimals=0,
        mistakes={
            "This is the length before the merge.": before,
            "Each merged pair leaves one new token in the place of two.": before - 2 * merges,
            "A word that occurs several times is shortened every time.": before
            - sum(best in word for word in words),
        },
        solution=f"The text starts with {before} tokens. The most frequent pair is “{best}”, "
        f"which occurs {merges} times. Each occurrence becomes one token in place of two. So "
        f"${before} - {merges} = {before - merges}$ tokens remain.",
    )


@drawn(topic=LANGUAGE, section="bigram", difficulty=2, minutes=3)
def perplexity(rng: Generator) -> Number:
    odds = rng.choice([2, 4, 5, 8, 10, 20], pick(rng, [3, 4]))
    p, loss = 1 / odds, np.log(odds).mean()
    return Number(
        f"A language model reads a text of {len(p)} tokens. It gives the tokens that really "
        f"occur the probabilities ${vector(p)}$, each given the tokens before it. What is its "
        f"perplexity on this text?",
        answer=np.exp(loss),
        decimals=1,
        mistakes={
            "This is the mean cross-entropy. One more step is needed.": loss,
            "You added the losses of the tokens. Use their mean.": odds.prod(),
            "You averaged the probabilities. Average their logarithms.": 1 / p.mean(),
        },
        solution=rf"With the natural logarithm, the losses $-\log p$ are "
        rf"${vector(np.log(odds), 3)}$. Their mean is {show(loss, 3)}. The perplexity is "
        rf"$e^{{{show(loss, 3)}}} = {show(np.exp(loss), 2)}$.",
    )


@drawn(topic=LANGUAGE, section="bigram_counts")
def smoothed_bigram(rng: Generator) -> Number:
    size, alpha = pick(rng, [5, 6, 8, 10]), pick(rng, [0.5, 1, 2])
    counts, asked = rng.integers(1, 9, 3), int(rng.integers(3))
    count, total = counts[asked], counts.sum()
    answer = (count + alpha) / (total + size * alpha)
    return Number(
        f"A vocabulary has {size} tokens. The table counts the tokens that follow “a” in the "
        f"training text. No other token ever follows “a”. A bigram model uses additive "
        f"smoothing, which adds {alpha} to every count. What probability does it give to "
        f"“{'bcd'[asked]}” after “a”?" + table(["Next token", "b", "c", "d"], ["Count", *counts]),
        answer=answer,
        decimals=3,
        mistakes={
            "You left out the smoothing.": count / total,
            "The tokens with the count 0 are smoothed too.": (count + alpha) / (total + 3 * alpha),
            "The total must grow as well, so that the probabilities add up to 1.": (count + alpha)
            / total,
        },
        solution=rf"The smoothed count is ${count} + {alpha}$. All {size} counts grow, so their "
        rf"total is ${total} + {size} \cdot {alpha} = {show(total + size * alpha)}$. The "
        rf"probability is ${show(count + alpha)}/{show(total + size * alpha)} = "
        rf"{show(answer, 3)}$.",
    )


longer_context = Question(
    Choice(
        "A character model counts contexts in one novel, with a little additive smoothing. You "
        "lengthen its context from 4 characters to 12. What happens to the training loss and "
        "the validation loss?",
        right="Training loss falls, and validation loss rises.",
        wrong={
            "Training loss falls, and validation loss falls.": (
                "How many contexts of 12 characters in a new text also occur in the training text?"
            ),
            "Training loss rises, and validation loss falls.": (
                "A long context often occurs only once in training. How well is its next "
                "character predicted?"
            ),
            "Training loss rises, and validation loss rises.": (
                "With very little smoothing, the counts can almost memorise the training text."
            ),
        },
        solution="Most long contexts occur once, so the model memorises the training text. "
        "Most validation contexts were never seen, and there the model gives all characters "
        "the same probability. The model overfits.",
    ),
    topic=LANGUAGE,
    section="bigram_counts",
    minutes=1,
)

why_embeddings = Question(
    Choice(
        "Tokens are numbered in alphabetical order. Why does a network use an embedding, and "
        "not the token's number as one numerical feature?",
        right="Tokens with close numbers need not be similar.",
        wrong={
            "The numbers are too large for gradient descent.": (
                "Standardising would correct the size. A deeper problem would remain."
            ),
            "The embedding records where the token stands.": (
                "A token has the same embedding at every position of the text."
            ),
            "The embedding has fewer parameters to learn.": (
                "An embedding table has a whole vector of parameters for each token."
            ),
        },
        solution="The numbers are only names. As a feature, they would say that “cat” is "
        "similar to “catalogue” and far from “kitten”. An embedding lets the network learn "
        "which tokens are similar.",
    ),
    topic=LANGUAGE,
    section="embeddings",
    minutes=1,
)


@drawn(topic=ATTENTION, section="three_vectors", difficulty=2, minutes=3)
def attention_weight(rng: Generator) -> Number:
    query, keys = rng.integers(-1, 3, 4), rng.integers(-1, 3, (3, 4))
    dots, asked = keys @ query, int(rng.integers(3))
    weights = softmax(dots / 2)
    require(np.abs(dots).max() <= 6 and dots.min() >= -2 and weights[asked] > 0.08)
    return Number(
        f"Scaled dot-product attention has the query ${vector(query)}$ and the three keys "
        f"below. There is no mask. What attention weight does position {asked + 1} get?"
        + table(["Position", "Key"], *([s + 1, f"${vector(key)}$"] for s, key in enumerate(keys))),
        answer=weights[asked],
        mistakes={
            "You did not scale the dot products.": softmax(dots)[asked],
            "You divided by $d_k$, and not by its square root.": softmax(dots / 4)[asked],
            "This is the score. Now apply the softmax.": dots[asked] / 2,
        },
        solution=rf"The dot products are ${vector(dots)}$. A key has 4 entries, so we divide by "
        rf"$\sqrt 4 = 2$, and get the scores ${vector(dots / 2)}$. Their exponentials are "
        rf"${vector(np.exp(dots / 2), 3)}$. The weight is "
        rf"${show(np.exp(dots[asked] / 2), 3)}/{show(np.exp(dots / 2).sum(), 3)} = "
        rf"{show(weights[asked], 2)}$.",
    )


@drawn(topic=ATTENTION, section="attention")
def output_from_weights(rng: Generator) -> Number:
    A = (1 + rng.multinomial(7, [1 / 3] * 3, 3)) / 10
    values, position = rng.choice(np.arange(1, 13), 3, replace=False), int(rng.integers(3))
    terms = added_products(A[position], values)

    def draw(ax: Axes) -> None:
        ax.imshow(A, cmap="Blues", vmin=0, vmax=1.4, extent=(0.5, 3.5, 3.5, 0.5))
        for (row, column), weight in np.ndenumerate(A):
            ax.text(column + 1, row + 1, show(weight), ha="center", va="center", color=INK)
        ax.set(xticks=[1, 2, 3], yticks=[1, 2, 3])
        ax.set(xlabel="position of the key", ylabel="position of the query")
        ax.grid(False)

    return Number(
        f"The figure shows the attention weights of one head. The value at each position is a "
        f"single number, and the three values are ${vector(values)}$. What is the output of "
        f"the head at position {position + 1}?",
        picture=Picture(
            f"The weights of queries 1, 2 and 3 are {', '.join(map(vector, A))}.", draw
        ),
        answer=A[position] @ values,
        mistakes={
            "You used a column. The weights of one query add up to 1.": A[:, position] @ values,
            "You used only the position's own value.": A[position, position] * values[position],
            "The weights already add up to 1, so do not divide by 3.": A[position] @ values / 3,
        },
        solution=f"The output is the mean of the values, weighted by the row of query "
        f"{position + 1}. It is ${terms} = {show(A[position] @ values)}$.",
    )


without_scaling = Question(
    Choice(
        "Queries and keys have 1,000 independent random entries with mean 0 and variance 1. "
        "You forget to scale their dot products. What happens at the start of training?",
        right="One key gets nearly all of a query's weight.",
        wrong={
            "All the keys get nearly the same weight.": (
                "The mean of a dot product is 0. But how large is its standard deviation?"
            ),
            "The weights of a query add up to more than 1.": (
                "The softmax always divides by the sum."
            ),
            "About half of the weights become negative.": (
                "Scores can be negative, but their exponentials are positive."
            ),
        },
        solution=r"A dot product has the standard deviation $\sqrt{1000}$, about 32. Scores "
        r"that far apart give nearly all the weight to the largest. The gradients of the "
        r"scores are then almost 0, so learning is slow.",
    ),
    topic=ATTENTION,
    section="predict_scale",
    minutes=1,
)


@drawn(topic=ATTENTION, section="mask", difficulty=2, minutes=3)
def masked_output(rng: Generator) -> Number:
    scores = rng.choice([-1, 0, 0.5, 1, 2], 4)
    values, position = rng.choice(np.arange(1, 13), 4, replace=False), pick(rng, [2, 3])
    weights, earlier = softmax(scores[:position]), position - 1
    answer = weights @ values[:position]
    return Number(
        f"The table gives the scores of the query at position {position}. They are already "
        f"scaled, but not yet masked. Each value is one number. With the causal mask, what is "
        f"the output of attention at position {position}?"
        + table(["Position", 1, 2, 3, 4], ["Score", *scores], ["Value", *values]),
        answer=answer,
        decimals=1,
        mistakes={
            "You left out the mask.": softmax(scores) @ values,
            "The mask does not hide a position from itself.": softmax(scores[:earlier])
            @ values[:earlier],
            "You masked after the softmax, so your weights do not add up to 1.": softmax(scores)[
                :position
            ]
            @ values[:position],
        },
        solution=f"The query may use positions 1 to {position}. The exponentials of their "
        f"scores are ${vector(np.exp(scores[:position]), 3)}$, so the weights are "
        f"${vector(weights, 3)}$. The weighted mean of the values "
        f"${vector(values[:position])}$ is {show(answer, 2)}.",
    )


masking_with_zero = Question(
    Choice(
        "To hide later positions, a program sets their attention scores to 0, and then applies "
        "the softmax. What is the result?",
        right="Later positions still get positive weights.",
        wrong={
            "Later positions get a weight of exactly 0.": (
                "The softmax takes the exponential of each score. What is $e^0$?"
            ),
            "The weights add up to less than 1 in a row.": (
                "That happens if you set *weights* to 0 after the softmax."
            ),
            "Later positions always get the least weight.": (
                "The scores of the other positions may be negative."
            ),
        },
        solution=r"Since $e^0 = 1$, each later position keeps a share of the weight, and its "
        r"value reaches the output. The causal mask uses the score $-\infty$, whose "
        r"exponential is 0.",
    ),
    topic=ATTENTION,
    section="mask",
    minutes=1,
)

swapped_tokens = Question(
    Choice(
        "One layer of self-attention reads token embeddings, with no mask and no information "
        "about positions. You swap the first two of five different tokens. What happens to "
        "the five outputs?",
        right="The first two swap, and the others stay.",
        wrong={
            "All five stay exactly where they were.": (
                "Each output belongs to a query, and two of the queries have moved."
            ),
            "The first two swap, and the others change.": (
                "Does a weighted mean depend on the order of its terms?"
            ),
            "The first two stay, and the others change.": (
                "Every query still sees the same set of keys and values. Which queries have moved?"
            ),
        },
        solution="Each token keeps its query, and sees the same set of keys and values. So "
        "each token keeps its output, and takes it to its new position. This is why a "
        "transformer needs position embeddings.",
    ),
    topic=ATTENTION,
    section="positions",
)


@drawn(topic=ATTENTION, section="mask")
def pairs_under_the_mask(rng: Generator) -> Number:
    length, heads = int(rng.integers(4, 21)), pick(rng, [2, 3, 4, 8])
    allowed = length * (length + 1) // 2
    return Number(
        f"One layer of self-attention has {heads} heads and the causal mask. It reads {length} "
        f"tokens. How many of its attention weights, over all the heads and queries, are not "
        f"forced to 0 by the mask?",
        answer=heads * allowed,
        decimals=0,
        mistakes={
            "You counted the masked weights too.": heads * length**2,
            "Each position may also attend to itself.": heads * (allowed - length),
            "Each head has its own attention weights.": allowed,
        },
        solution=rf"The query at position $t$ may use $t$ keys. So one head has "
        rf"$1 + 2 + \dots + {length} = {allowed}$ such weights, and {heads} heads have "
        rf"{heads * allowed}.",
    )


moving_information = Question(
    Choice(
        "Which part of a transformer block moves information from one position to another?",
        right="The multi-head attention.",
        wrong={
            "The feed-forward network.": (
                "It uses the same weights at all positions, but reads one position at a time."
            ),
            "The layer normalisation.": (
                "Its mean and variance come from the entries of one position's vector."
            ),
            "The residual connection.": (
                "It adds a position's input to the output of the same position."
            ),
        },
        solution="Attention takes a weighted mean of the values of several positions. Every "
        "other part of the block processes each position separately.",
    ),
    topic=TRANSFORMERS,
    section="block",
    minutes=1,
)


@drawn(topic=TRANSFORMERS, section="layer_norm", difficulty=2, minutes=3)
def layer_normalised(rng: Generator) -> Number:
    X = rng.integers(-2, 10, (2, 4))
    position, entry = int(rng.integers(2)), int(rng.integers(4))
    x, column = X[position], X[:, entry]
    require(x.sum() % 4 == 0 and x.var() > 1 and column.var() > 0)
    centred = x[entry] - x.mean()
    return Number(
        f"Position 1 holds the vector ${vector(X[0])}$, and position 2 holds ${vector(X[1])}$. "
        f"Apply layer normalisation with scale 1 and shift 0. For a variance, divide by the "
        f"number of values, and add no small constant. What does entry {entry + 1} of position "
        f"{position + 1} become? Count from 1.",
        answer=centred / x.std(),
        mistakes={
            "You normalised across the positions, as batch normalisation does.": (
                x[entry] - column.mean()
            )
            / column.std(),
            "You divided by the variance, and not by its square root.": centred / x.var(),
            "You did not subtract the mean.": x[entry] / x.std(),
        },
        solution=rf"We use only the vector of position {position + 1}. Its mean is "
        rf"${show(x.mean())}$ and its variance is {show(x.var())}. The entry becomes "
        rf"$({x[entry]} - {bracket(x.mean())})/\sqrt{{{show(x.var())}}} = "
        rf"{show(centred / x.std(), 2)}$.",
    )


@drawn(topic=TRANSFORMERS, section="whole", difficulty=2, minutes=3)
def weights_in_the_blocks(rng: Generator) -> Number:
    d, heads, blocks = pick(rng, [8, 12, 16, 20, 40]), pick(rng, [2, 4]), pick(rng, [2, 3, 5])
    hidden = d * pick(rng, [2, 3, 4])
    attention, network = 4 * d**2, 2 * d * hidden
    return Number(
        f"A transformer has {blocks} blocks of width {d}. In each block, {heads} heads divide "
        f"the {d} columns of the queries, keys and values among them, and a matrix $W_O$ "
        f"combines their outputs. The feed-forward network has one hidden layer of {hidden} "
        f"neurons. How many weights are in the matrices of all the blocks? Leave out biases "
        f"and normalisation.",
        answer=blocks * (attention + network),
        decimals=0,
        mistakes={
            "You left out one of the matrices of the attention.": blocks * (3 * d**2 + network),
            "The heads divide the columns, so more heads add no weights.": blocks
            * ((3 * heads + 1) * d**2 + network),
            "The feed-forward network also needs a matrix back to the width.": blocks
            * (attention + network // 2),
            "This is one block. Each block has its own weights.": attention + network,
        },
        solution=rf"The matrices $W_Q$, $W_K$, $W_V$ and $W_O$ have "
        rf"$4 \cdot {d}^2 = {attention}$ weights. The feed-forward network has "
        rf"$2 \cdot {d} \cdot {hidden} = {network}$. So {blocks} blocks have "
        rf"${blocks} \cdot {attention + network} = {blocks * (attention + network)}$ weights.",
    )


too_good_to_be_true = Question(
    Choice(
        "A transformer learns to predict the next token at every position. Its training and "
        "validation losses are both near 0, but it generates nonsense. What is the likely "
        "cause?",
        right="The causal mask is missing.",
        wrong={
            "The network has overfitted.": "Overfitting would give a high validation loss.",
            "The learning rate is too low.": "Then the training loss would still be high.",
            "The positions are not encoded.": (
                "That would make prediction harder, so the losses would be higher."
            ),
        },
        solution="Without the mask, each position can copy its target from the next input. "
        "This also works on validation text. During generation the next token does not exist "
        "yet, so the network fails.",
    ),
    topic=TRANSFORMERS,
    section="training",
    minutes=1,
)


@drawn(topic=LANGUAGE, section="sampling", difficulty=2, minutes=3)
def probability_at_a_temperature(rng: Generator) -> Number:
    logits = rng.choice(np.arange(-2, 6) / 2, 3, replace=False)
    tau, asked = pick(rng, [0.5, 2]), int(rng.integers(3))
    powers = np.exp(logits / tau)
    answer = powers[asked] / powers.sum()
    require(answer > 0.08)
    return Number(
        f"A language model has three tokens, A, B and C, with the logits ${vector(logits)}$. We "
        f"sample at the temperature {tau}. What is the probability of drawing {'ABC'[asked]}?",
        answer=answer,
        mistakes={
            "You left out the temperature.": softmax(logits)[asked],
            "You multiplied the logits by the temperature.": softmax(logits * tau)[asked],
        },
        solution=f"Dividing the logits by {tau} gives ${vector(logits / tau)}$. The "
        f"exponentials are ${vector(powers, 3)}$. The probability is "
        f"${show(powers[asked], 3)}/{show(powers.sum(), 3)} = {show(answer, 2)}$.",
    )


raising_the_temperature = Question(
    Choice(
        "A model gives all its tokens different logits. You raise the sampling temperature "
        "from 1 to 3. What happens to the token that was most likely?",
        right="It stays the most likely, with a lower probability.",
        wrong={
            "It stays the most likely, with a higher probability.": (
                "The logits are divided by the temperature. Do their differences grow?"
            ),
            "It stays the most likely, with the same probability.": (
                "Adding a number to all logits changes nothing, but dividing them does."
            ),
            "It may be overtaken by a token that was less likely.": (
                "Dividing all the logits by one positive number keeps their order."
            ),
        },
        solution="Dividing by 3 keeps the order of the logits, and shrinks their differences. "
        "So the probabilities become more even, and the largest one falls.",
    ),
    topic=LANGUAGE,
    section="sampling",
    minutes=1,
)

doubling_the_window = Question(
    Choice(
        "You double the number of tokens that a layer of self-attention reads. What happens to "
        "its number of scores, and to its number of parameters?",
        right="Four times the scores, and the same parameters.",
        wrong={
            "Twice the scores, and the same parameters.": (
                "There are more queries, and each query also meets more keys."
            ),
            "Four times the scores, and twice the parameters.": (
                "All the positions use the same matrices."
            ),
            "Four times the scores, and four times the parameters.": (
                "Attention weights are computed for each text. They are not parameters."
            ),
        },
        solution="With $T$ tokens, each head has $T^2$ scores. The parameters are in the "
        "matrices $W_Q$, $W_K$, $W_V$ and $W_O$, whose shapes do not depend on $T$.",
    ),
    topic=TRANSFORMERS,
    section="scale",
    minutes=1,
)


@drawn(topic=TRANSFORMERS, section="encoders")
def cross_attention_shape(rng: Generator) -> Number:
    source, target, width = (int(n) for n in rng.choice(np.arange(3, 13), 3, replace=False))
    asks_for_scores = pick(rng, [True, False])
    asked = "matrix of scores" if asks_for_scores else "output (the weighted means of the values)"
    answer, other = (source, width) if asks_for_scores else (width, source)
    return Number(
        f"An encoder has read {source} French tokens, and a decoder holds {target} English "
        f"tokens. In one head of the decoder's cross-attention, each query, key and value has "
        f"{width} entries. How many numbers are in this head's {asked}?",
        answer=target * answer,
        decimals=0,
        mistakes={
            "There is one row for each query. Which text gives the queries?": source * answer,
            "You mixed up the scores and the output.": target * other,
        },
        solution=rf"The queries come from the {target} English tokens, and the keys and values "
        rf"from the {source} French tokens. So the scores have the shape "
        rf"${target} \times {source}$, and the output has ${target} \times {width}$. The answer "
        rf"is {target * answer}.",
    )


counting_is_optimal = Question(
    Problem(
        r"""A vocabulary has the three tokens a, b and c. The training text is “abaababaa”. A
        bigram model is scored on every token except the first. Use natural logarithms.

        (a) Estimate $p(j \mid \text{a})$ and $p(j \mid \text{b})$ for all tokens $j$ by
        counting. Find the perplexity on the training text.

        (b) Suppose that a context is followed $m > 0$ times by a, $n > 0$ times by b, and
        never by c. The model gives these tokens the probabilities $p$, $1 - p$ and 0. Show
        that $p = m/(m + n)$ minimises the training loss.

        (c) Find the perplexity on the text “abb”, first with no smoothing, and then with 1
        added to every count.

        (d) A second model uses whole words as tokens, and has a higher perplexity on some
        English text than a character model. Why does this not show that it is worse? What
        would you compare?""",
        solution=r"""(a) The token a is followed twice by a, and three times by b. The token b
        is followed three times by a. So the probabilities of a, b and c are $(0.4, 0.6, 0)$
        after a, and $(1, 0, 0)$ after b. The mean loss over the 8 scored tokens is
        $-(2 \log 0.4 + 3 \log 0.6)/8 = 0.421$. The perplexity is $e^{0.421} = 1.52$.

        (b) The total loss is $-m \log p - n \log(1 - p)$. Its derivative is
        $-m/p + n/(1 - p)$, which is 0 at $p = m/(m + n)$. The second derivative,
        $m/p^2 + n/(1 - p)^2$, is positive, so this is the minimum.

        (c) The pair “bb” has the probability 0, so the perplexity is infinite. With smoothing,
        b has the probability $4/8$ after a, and $1/6$ after b. Their product is $1/12$, so the
        perplexity is $\sqrt{12} = 3.46$.

        (d) Perplexity uses the mean loss for each token, and one word holds as much
        information as several characters. Compare the total losses on the same text, or divide
        both totals by the number of characters.""",
        rubric={
            "(a) Finds the probabilities, and the perplexity 1.52.": 3,
            "(b) Sets the derivative to 0, and shows that this is a minimum.": 3,
            "(c) Finds infinity and 3.46, smoothing all three tokens.": 2,
            "(d) Explains that the tokens differ, and proposes a common unit.": 2,
        },
    ),
    topic=LANGUAGE,
    section="bigram_counts",
    difficulty=3,
    minutes=16,
)

properties_of_attention = Question(
    Problem(
        r"""A query $q$ and the keys $k_1, \dots, k_T$ have $d$ entries each. The weights $a_s$
        are the softmax of the scores $q^\top k_s/\sqrt d$. The output is $\sum_s a_s v_s$,
        where each value $v_s$ is one number.

        (a) Prove that the output lies between the smallest and the largest value.

        (b) Show that adding the same vector $c$ to every key does not change the output.

        (c) Let all the entries of $q$ and $k_s$ be independent, with mean 0 and variance 1.
        Derive the variance of $q^\top k_s$, and explain why we divide by $\sqrt d$.

        (d) Replace $q$ by $tq$, for a number $t$. What is the output for $t = 0$? What does it
        approach for large $t$, if one key has a strictly larger score than the others?""",
        solution=r"""(a) The weights are positive and add up to 1. Replacing every value by the
        largest value $M$ cannot lower the sum, and gives $M \sum_s a_s = M$. The same argument
        works for the smallest value.

        (b) Every score grows by the same number, $q^\top c/\sqrt d$. So all the exponentials
        are multiplied by the same factor, which cancels in the softmax.

        (c) The product of one entry of $q$ and one entry of $k_s$ has mean 0 and variance
        $1 \cdot 1 = 1$, by independence. The $d$ products are independent, so their sum has
        the variance $d$. Dividing by $\sqrt d$ makes the variance 1. Otherwise one key would
        take nearly all the weight for large $d$, and the scores would get almost no gradient.

        (d) For $t = 0$ all the scores are 0, so the output is the plain mean of the values.
        Now let a key's score be $g > 0$ below the best score. The ratio of its weight to the
        best key's weight is $e^{-tg}$, which approaches 0. So the output approaches the value
        of the best key.""",
        rubric={
            "(a) Uses that the weights are positive and add up to 1.": 2,
            "(b) Shows that a common shift of the scores cancels.": 2,
            "(c) Derives the variance $d$, and explains the effect on the softmax.": 3,
            "(d) Finds the mean and the best key's value, with reasons.": 3,
        },
    ),
    topic=ATTENTION,
    section="predict_scale",
    difficulty=3,
    minutes=16,
)
