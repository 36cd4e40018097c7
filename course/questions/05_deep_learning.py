"""Questions on neural networks, backpropagation, training and convolution."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from mlcourse_lib.plots import TRAIN, VALIDATION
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

NETWORKS = "Layers and losses"
GRADIENTS = "Backpropagation"
TRAINING = "Training a network"
CONVOLUTION = "Convolution"
SMALL = [-3, -2, -1, 1, 2, 3, 4]


def matrix(rows: np.ndarray) -> str:
    body = r" \\ ".join(" & ".join(map(show, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


@drawn(topic=NETWORKS, section="layers", difficulty=2, minutes=3)
def forward_pass(rng: Generator) -> Number:
    x, W, b = rng.choice(SMALL, 2), rng.choice(SMALL, (2, 2)), rng.choice(SMALL, 2)
    v, c = rng.choice(SMALL, 2), pick(rng, SMALL)
    z = W @ x + b
    require(z.min() < 0 < z.max())
    a = np.maximum(z, 0)
    return Number(
        f"A network has two hidden neurons with the ReLU, and one output neuron with no "
        f"activation function. What is its output for the input ${vector(x)}$?"
        + table(
            ["Neuron", "Weights", "Bias"],
            ["hidden 1", f"${vector(W[0])}$", b[0]],
            ["hidden 2", f"${vector(W[1])}$", b[1]],
            ["output", f"${vector(v)}$", c],
        ),
        answer=v @ a + c,
        decimals=0,
        mistakes={
            "You left out the ReLU of the hidden layer.": v @ z + c,
            "You left out the bias of the output neuron.": v @ a,
            "You left out the biases of the hidden neurons.": v @ np.maximum(W @ x, 0) + c,
        },
        solution=f"The hidden weighted sums are "
        f"${added_products(W[0], x)} + {bracket(b[0])} = {z[0]}$ and "
        f"${added_products(W[1], x)} + {bracket(b[1])} = {z[1]}$. The ReLU turns them into "
        f"${vector(a)}$. The output is ${added_products(v, a)} + {bracket(c)} = {v @ a + c}$.",
    )


@drawn(topic=NETWORKS, section="layers")
def dense_parameters(rng: Generator) -> Number:
    d, first, second = pick(rng, [4, 6, 8, 12]), pick(rng, [10, 20, 30]), pick(rng, [5, 8, 10])
    classes = pick(rng, [3, 4, 5])
    widths = np.array([d, first, second, classes])
    weights, biases = d * first + first * second + second * classes, first + second + classes
    return Number(
        f"A network of dense layers has {d} inputs, hidden layers of {first} and {second} "
        f"neurons, and {classes} output neurons. How many parameters (weights and biases) does "
        f"it have?",
        answer=weights + biases,
        decimals=0,
        mistakes={
            "You counted only the weights.": weights,
            "You counted one bias for each layer. Each neuron has its own.": weights + 3,
            "The inputs are not neurons, so they have no biases.": weights + biases + d,
        },
        solution=f"Each neuron has one weight for each of its inputs, and one bias. So the "
        f"layers have "
        f"${added_products(widths[:-1] + 1, widths[1:])} = "
        f"{weights + biases}$ parameters.",
    )


no_activation = Question(
    Choice(
        "A network has five wide dense layers with biases, but no activation functions. Which "
        "functions of its input can it represent?",
        right="Only linear functions plus a constant.",
        wrong={
            "All polynomials up to degree five.": (
                "The layers multiply the input by weights. They never multiply it by itself."
            ),
            "Functions with several straight pieces.": (
                "Corners come from an activation function such as the ReLU."
            ),
            "Nearly any continuous function at all.": (
                "The universal approximation theorem needs a non-linear activation function."
            ),
        },
        solution="Two layers give $(xW_1 + b_1)W_2 + b_2$, which equals "
        "$x(W_1W_2) + (b_1W_2 + b_2)$. This is one dense layer. The same step joins all five "
        "layers into one.",
    ),
    topic=NETWORKS,
    section="layers",
    minutes=1,
)

what_the_theorem_promises = Question(
    Choice(
        "A target function is continuous on a closed, bounded region. What does the universal "
        "approximation theorem promise about networks with one hidden layer?",
        right="Some width and weights give a small error in the whole region.",
        wrong={
            "Gradient descent finds weights that give a small training error.": (
                "The theorem says nothing about how to find the weights."
            ),
            "A small training error leads to a small error on new rows.": (
                "The theorem says nothing about learning from a limited sample."
            ),
            "The width that is needed grows slowly with the number of inputs.": (
                "The theorem puts no limit on the width. It can be enormous."
            ),
        },
        solution="The theorem says only that a good network exists. That network may be huge, "
        "training may not find it, and a finite training set may not be enough to identify it.",
    ),
    topic=NETWORKS,
    section="width",
)


@drawn(topic=NETWORKS, section="softmax", difficulty=2, minutes=3)
def cross_entropy(rng: Generator) -> Number:
    z, true = rng.choice(np.arange(-2, 7) / 2, 3, replace=False), int(rng.integers(3))
    total = np.exp(z).sum()
    p = np.exp(z[true]) / total
    require(p > 0.1)
    return Number(
        f"A network gives the classes A, B and C the logits ${vector(z)}$. The true class is "
        f"{'ABC'[true]}. What is the cross-entropy loss of the softmax probabilities? Use the "
        f"natural logarithm.",
        answer=-np.log(p),
        mistakes={
            "This is the probability of the true class. Now find its loss.": p,
            "The sign is wrong. This loss is never negative.": np.log(p),
            "You used the logarithm to base 10.": -np.log10(p),
        },
        solution=rf"The exponentials are ${vector(np.exp(z), 3)}$, with the sum "
        rf"{show(total, 3)}. Class {'ABC'[true]} has the probability "
        rf"${show(np.exp(z[true]), 3)}/{show(total, 3)} = {show(p, 3)}$. The loss is "
        rf"$-\log {show(p, 3)} = {show(-np.log(p), 2)}$.",
    )


@drawn(topic=NETWORKS, section="loss_gradient", difficulty=2, minutes=3)
def logit_gradient(rng: Generator) -> Number:
    z, true = rng.choice(np.arange(-2, 6) / 2, 3, replace=False), int(rng.integers(3))
    asked = int(rng.integers(3))
    p, target = np.exp(z) / np.exp(z).sum(), int(asked == true)
    require(0.08 < p[asked] < 0.92)
    return Number(
        rf"One row has the logits ${vector(z)}$ for the classes A, B and C. Its true class is "
        rf"{'ABC'[true]}. The loss is $-\log p$, where $p$ is the softmax probability of the "
        rf"true class and the logarithm is natural. What is the derivative of the loss with "
        rf"respect to the logit of class {'ABC'[asked]}?",
        answer=p[asked] - target,
        mistakes={
            "The sign is wrong. Does raising this logit raise or lower the loss?": target
            - p[asked],
            "Check the entry of the one-hot vector for this class.": p[asked] - (1 - target),
            "This is the loss itself, and not its derivative.": -np.log(p[true]),
        },
        solution=f"The softmax gives ${vector(p, 3)}$. The gradient is this vector minus the "
        f"one-hot vector of the true class. For class {'ABC'[asked]}, this is "
        f"${show(p[asked], 3)} - {target} = {show(p[asked] - target, 3)}$.",
    )


shifted_logits = Question(
    Choice(
        "You add 10 to every logit of a row. What happens to its softmax probabilities?",
        right="They stay exactly the same.",
        wrong={
            "They become more nearly equal.": (
                "The softmax does not use the ratios of the logits. Write out $e^{z + 10}$."
            ),
            "The largest moves closer to 1.": "That happens when you multiply the logits by 10.",
            "They all become larger.": "The probabilities must still add up to 1.",
        },
        solution="Each exponential is multiplied by $e^{10}$, and so is their sum. The factor "
        "cancels. Only the differences between the logits matter.",
    ),
    topic=NETWORKS,
    section="loss_gradient",
    minutes=1,
)


@drawn(topic=GRADIENTS, section="one_neuron", difficulty=2, minutes=3)
def two_neurons_backward(rng: Generator) -> Number:
    x, w, b, v = (pick(rng, SMALL) for _ in range(4))
    y, z = int(rng.integers(-5, 10)), w * x + b
    require(0 < z < 7 and abs(v * z - y) < 9)
    upstream = 2 * (v * z - y)
    return Number(
        rf"A network computes $a = \max(wx + b, 0)$ and then $\hat y = va$. The loss is "
        rf"$L = (\hat y - y)^2$. Take $x = {x}$, $y = {y}$, $w = {w}$, $b = {b}$ and $v = {v}$. "
        rf"What is $\partial L/\partial w$?",
        answer=upstream * v * x,
        decimals=0,
        mistakes={
            "The gradient must also pass through the output weight $v$.": upstream * x,
            "The local gradient of $wx + b$ with respect to $w$ is not $w$.": upstream * v * w,
            "You left out the factor 2 from the square.": upstream * v * x / 2,
            "This is the gradient of the bias. One more factor is needed.": upstream * v,
        },
        solution=rf"The forward pass gives $a = {z}$ and $\hat y = {v * z}$. So "
        rf"$\partial L/\partial \hat y = 2(\hat y - y) = {upstream}$. Multiply by $v$, to get "
        rf"$\partial L/\partial a = {upstream * v}$. The input of the ReLU is positive, so its "
        rf"local gradient is 1. Multiply by $x$, to get "
        rf"$\partial L/\partial w = {upstream * v * x}$.",
    )


dead_neuron = Question(
    Choice(
        "A hidden ReLU neuron has a negative weighted sum on every training row. The loss is "
        "large, and has no penalty. What does a step of plain gradient descent do to the "
        "neuron's incoming weights?",
        right="It leaves them unchanged.",
        wrong={
            "It makes them larger.": (
                "That might help, but the gradient only describes very small changes. Would "
                "a very small change of these weights affect the output?"
            ),
            "It moves them towards 0.": "A penalty would do that, but this loss has none.",
            "It changes their signs.": "Find the local gradient of the ReLU at a negative input.",
        },
        solution="The local gradient of the ReLU is 0 on every row. It multiplies the upstream "
        "gradient, so the weights and the bias of this neuron get the gradient 0, however "
        "large the loss is.",
    ),
    topic=GRADIENTS,
    section="one_neuron",
    minutes=1,
)


@drawn(topic=GRADIENTS, section="used_twice", difficulty=2, minutes=3)
def two_paths(rng: Generator) -> Number:
    w, a, b = pick(rng, SMALL), pick(rng, [2, 3, 4]), int(rng.integers(1, 7))
    u, v = a * w + b, w**2
    first, second = v * a, u * 2 * w
    return Number(
        rf"A computational graph has the nodes $u = {a}w + {b}$, $v = w^2$ and $L = uv$. What is "
        rf"$\partial L/\partial w$ at $w = {w}$?",
        answer=first + second,
        decimals=0,
        mistakes={
            "You followed only the path through $u$.": first,
            "You followed only the path through $v$.": second,
            "You multiplied the gradients from the two paths.": first * second,
            "In a product, the local gradient for one input is the other input.": u * a + v * 2 * w,
        },
        solution=rf"The forward pass gives $u = {u}$ and $v = {v}$. The path through $u$ sends "
        rf"back $v \cdot {a} = {first}$. The path through $v$ sends back "
        rf"$u \cdot 2w = {second}$. We add the two paths, and get ${first + second}$.",
    )


@drawn(topic=GRADIENTS, section="dense_example", difficulty=2, minutes=3)
def dense_weight_gradient(rng: Generator) -> Number:
    X, G = rng.choice(SMALL, (2, 2)), rng.choice(SMALL, (2, 2))
    j, k = pick(rng, [(0, 1), (1, 0)])
    return Number(
        rf"A dense layer computes $Z = XW + b$, with one row of $X$ for each example. Its input "
        rf"and its upstream gradient $G = \partial L/\partial Z$ are "
        rf"$$X = {matrix(X)}, \quad G = {matrix(G)}.$$ What is the derivative of $L$ with "
        rf"respect to the entry of $W$ in row {j + 1} and column {k + 1}? Count from 1.",
        answer=X[:, j] @ G[:, k],
        decimals=0,
        mistakes={
            "You computed $XG$. A transpose is missing.": X[j] @ G[:, k],
            "You swapped the row and the column of $W$.": X[:, k] @ G[:, j],
            "You used only the first example. The weight is used in both.": X[0, j] * G[0, k],
        },
        solution=rf"The gradient of $W$ is $X^\top G$. So we need the dot product of column "
        rf"{j + 1} of $X$ with column {k + 1} of $G$. It is "
        rf"${added_products(X[:, j], G[:, k])} = {X[:, j] @ G[:, k]}$.",
    )


@drawn(topic=GRADIENTS, section="checking")
def finite_difference(rng: Generator) -> Number:
    w, h = int(rng.integers(1, 6)), pick(rng, [0.1, 0.05, 0.01])
    middle = int(rng.integers(100, 400)) / 100
    below = middle + pick(rng, [-1, 1]) * int(rng.integers(3, 20)) / 100
    above = 2 * middle - below + pick(rng, [0.01, 0.02])
    answer = (above - below) / (2 * h)
    return Number(
        rf"The table gives a loss at three values of one weight. Estimate "
        rf"$\partial L/\partial w$ at $w = {w}$ by the central finite difference, which uses "
        rf"one point on each side."
        + table(["$w$", w - h, w, w + h], ["$L$", below, middle, above]),
        answer=answer,
        mistakes={
            "The two outer points are two steps apart, and not one.": 2 * answer,
            "You used only the point on the right, and the middle.": (above - middle) / h,
            "You subtracted the losses in the wrong order.": -answer,
        },
        solution=f"Divide the change in the loss by the change in the weight, between the two "
        f"outer points: $({show(above)} - {show(below)})/{show(2 * h)} = {show(answer)}$.",
    )


why_not_finite_differences = Question(
    Choice(
        "A network has a million weights. Why do we train it with backpropagation, and not "
        "with finite differences?",
        right="Finite differences need forward passes for each weight.",
        wrong={
            "Finite differences are too inaccurate to lower the loss.": (
                "They are accurate enough to check backpropagation. Think about their cost."
            ),
            "Finite differences work only without hidden layers.": (
                "They need only values of the loss, so they work for any network."
            ),
            "Backpropagation avoids the local minima of the loss.": (
                "Both methods give almost the same gradient, and so the same steps."
            ),
        },
        solution="Central differences would need two million forward passes for one gradient. "
        "One backward pass gives the whole gradient, for about the cost of two forward passes.",
    ),
    topic=GRADIENTS,
    section="checking",
    minutes=1,
)

overwritten_gradient = Question(
    Choice(
        "An engine for automatic differentiation has a bug. Each gradient that is sent back "
        "*replaces* the stored gradient of a value, and is not added to it. For which loss is "
        "the gradient of $w$ wrong at $w = 2$?",
        right=r"$L = 3w + w^2$",
        wrong={
            r"$L = \log(3w + 1)$": "In this chain of operations, each value is used only once.",
            r"$L = \max(3w, 0)$": "Here only one path leads from $w$ to the loss.",
            r"$L = e^{3w} + 5$": "The sum has two inputs, but only one of them depends on $w$.",
        },
        solution="The bug matters when a value is used more than once. In $3w + w^2$, two "
        "paths send back 3 and 4. The right gradient is their sum, 7, but the engine keeps "
        "only one of them.",
    ),
    topic=GRADIENTS,
    section="engine",
)

equal_start = Question(
    Choice(
        "A network has one hidden layer of 100 tanh neurons. All its weights start at 0.1, and "
        "all its biases at 0. What happens under plain gradient descent?",
        right="The hidden neurons change, but stay equal to each other.",
        wrong={
            "No weight changes, because every gradient is exactly 0.": (
                "The activations and the output weights are not 0, so gradients do flow."
            ),
            "The hidden neurons slowly learn different features.": (
                "What could make the gradient of one hidden neuron differ from another's?"
            ),
            "The output layer learns, but the hidden layer is fixed.": (
                "The output weights are not 0, so they can pass a gradient back."
            ),
        },
        solution="All the hidden neurons compute the same value, and have the same outgoing "
        "weights. So they get the same update in every step. The network acts like a network "
        "with one hidden neuron. Random starting weights prevent this.",
    ),
    topic=TRAINING,
    section="starting",
    minutes=1,
)


@drawn(topic=TRAINING, section="growth")
def he_deviation(rng: Generator) -> Number:
    inputs = pick(rng, [8, 16, 20, 25, 40, 50, 80, 100, 200, 400, 500])
    neurons = pick(rng, [10, 20, 40, 64, 256])
    return Number(
        f"A dense layer has {inputs} inputs and {neurons} ReLU neurons. He initialisation keeps "
        f"the mean square of the activations the same from layer to layer in the forward pass. "
        f"What standard deviation does it give to the weights?",
        answer=np.sqrt(2 / inputs),
        decimals=3,
        mistakes={
            "This is the variance, and not the standard deviation.": 2 / inputs,
            "You left out the gain. The ReLU halves the mean square.": np.sqrt(1 / inputs),
            "You used the number of neurons. Count the terms of one weighted sum.": np.sqrt(
                2 / neurons
            ),
        },
        solution=f"The variance is 2 divided by the number of inputs: "
        f"$2/{inputs} = {show(2 / inputs, 5)}$. The standard deviation is its square root, "
        f"{show(np.sqrt(2 / inputs), 3)}.",
    )


@drawn(topic=TRAINING, section="momentum", difficulty=2, minutes=3)
def momentum_steps(rng: Generator) -> Number:
    start, eta, decay = int(rng.integers(1, 6)), pick(rng, [0.1, 0.5]), pick(rng, [0.5, 0.8, 0.9])
    g = rng.choice([-4, -2, 2, 4, 6], 3)
    v = np.array([g[0], decay * g[0] + g[1], decay * (decay * g[0] + g[1]) + g[2]])
    answer = start - eta * v.sum()
    require(abs(answer) > 0.1)
    return Number(
        rf"Momentum first updates $v \leftarrow {decay}v + g$, and then "
        rf"$w \leftarrow w - {eta}v$. At the start, $v = 0$ and $w = {start}$. The gradients "
        rf"$g$ of the first three steps are ${vector(g)}$. What is $w$ after these steps?",
        answer=answer,
        mistakes={
            "You stepped along the gradients, and not along the velocity.": start - eta * g.sum(),
            "You moved the weight only once. It moves in every step.": start - eta * v[2],
            "You added the steps. They must be subtracted.": start + eta * v.sum(),
        },
        solution=rf"The three velocities are ${vector(v)}$, with the sum ${show(v.sum())}$. Each "
        rf"step subtracts {eta} times its velocity. So "
        rf"$w = {start} - {eta} \cdot {bracket(v.sum())} = {show(answer)}$.",
    )


adam_and_scale = Question(
    Choice(
        "For many steps, the weight $w_1$ has had the gradient 100, and $w_2$ has had the "
        "gradient 0.01. How do their steps compare under Adam?",
        right="The two steps are about equally long.",
        wrong={
            "The step of $w_1$ is 10,000 times as long.": (
                "That is true for SGD. Adam also uses the mean of the squared gradients."
            ),
            "The step of $w_1$ is 100 times as long.": (
                "Adam takes the square root of the mean *squared* gradient."
            ),
            "The step of $w_2$ is 10,000 times as long.": (
                "You divided by the mean squared gradient, with no square root."
            ),
        },
        solution="Adam divides the mean gradient by the square root of the mean squared "
        "gradient. This gives $100/100$ for $w_1$ and $0.01/0.01$ for $w_2$. Both weights move "
        "by about the learning rate.",
    ),
    topic=TRAINING,
    section="adam",
)


@drawn(topic=TRAINING, section="dropout")
def dropout_output(rng: Generator) -> Number:
    a, p = rng.integers(1, 10, 4), pick(rng, [0.2, 0.25, 0.4, 0.6, 0.75])
    kept = rng.permutation([True, True, False, pick(rng, [True, False])])
    total = a[kept].sum()
    return Number(
        f"During training, dropout sets each activation to 0 with probability {p}. It rescales "
        f"the other activations, so that the expectation of each activation is unchanged. The "
        f"table shows one step. What is the sum of the four values after dropout?"
        + table(["Activation", *a], ["Kept?", *np.where(kept, "yes", "no")]),
        answer=total / (1 - p),
        mistakes={
            "You did not rescale the values that were kept.": total,
            "You divided by the probability of being dropped.": total / p,
            "The kept values must grow, to make up for the dropped values.": total * (1 - p),
        },
        solution=f"A value is kept with probability {show(1 - p)}, so each kept value is "
        f"divided by {show(1 - p)}. The kept values add up to {total}. The result is "
        f"${total}/{show(1 - p)} = {show(total / (1 - p), 2)}$.",
    )


def draw_losses(ax: Axes) -> None:
    epochs = np.arange(1, 41)
    training = 2 * np.exp(-epochs / 4)
    ax.plot(epochs, training, color=TRAIN, label="training")
    ax.plot(epochs, training + 0.025 * epochs, "--", color=VALIDATION, label="validation")
    ax.set(xlabel="epoch", ylabel="loss")
    ax.legend()


reading_the_losses = Question(
    Choice(
        "The figure shows the losses of a network during training. Which change is most likely "
        "to lower the final validation loss?",
        picture=Picture(
            "The training loss falls to 0. The validation loss falls until epoch 12, and "
            "then rises steadily.",
            draw_losses,
        ),
        right="Add dropout to the hidden layers.",
        wrong={
            "Train for twice as many epochs.": (
                "Look at the direction of the validation loss in the last epochs."
            ),
            "Make the hidden layers much wider.": (
                "The training loss is already near 0. Is the network too small?"
            ),
            "Train on only half of the rows.": "Fewer rows are even easier to memorise.",
        },
        solution="The training loss is near 0 while the validation loss rises, so the network "
        "overfits. Dropout reduces overfitting. More data or stopping earlier would also help.",
    ),
    topic=TRAINING,
    section="dropout",
    minutes=1,
)


@drawn(topic=TRAINING, section="batch_norm", difficulty=2, minutes=3)
def batch_normalised(rng: Generator) -> Number:
    z, row = rng.choice(np.arange(-3, 10), 4, replace=False), int(rng.integers(4))
    require(z.sum() % 4 == 0)
    gamma, beta = pick(rng, [2, 3]), pick(rng, SMALL)
    centred = z[row] - z.mean()
    answer = gamma * centred / z.std() + beta
    return Number(
        rf"A neuron has the weighted sums ${vector(z)}$ on a mini-batch of four rows. Batch "
        rf"normalisation is in training mode, with the scale $\gamma = {gamma}$ and the shift "
        rf"$\beta = {beta}$. For the variance, divide by 4, and add no small constant. What "
        rf"does the value ${z[row]}$ become?",
        answer=answer,
        mistakes={
            "You divided by the variance, and not by its square root.": gamma * centred / z.var()
            + beta,
            "You stopped before the scale and the shift.": centred / z.std(),
            "You applied the shift before the scale.": gamma * (centred / z.std() + beta),
        },
        solution=rf"The mean is ${show(z.mean())}$ and the variance is {show(z.var())}. The "
        rf"standardised value is "
        rf"${show(centred)}/\sqrt{{{show(z.var())}}} = {show(centred / z.std(), 3)}$. Multiply "
        rf"by {gamma} and add ${beta}$, to get ${show(answer, 2)}$.",
    )


prediction_depends_on_the_batch = Question(
    Choice(
        "A trained network always repeats its output for the same batch of images. But its "
        "output for one image changes when the other images in the batch change. What is the "
        "likely cause?",
        right="Batch normalisation is in training mode.",
        wrong={
            "Dropout is still in its training mode.": (
                "Dropout is random, so even the same batch would give different outputs."
            ),
            "The softmax adds up to 1 over the classes.": (
                "The softmax works on the logits of one image at a time."
            ),
            "The filters share weights between positions.": (
                "The weights are fixed after training. They carry nothing from one image to "
                "another."
            ),
        },
        solution="In training mode, batch normalisation uses the mean and the variance of the "
        "present batch, so the images affect each other. In prediction mode, it uses stored "
        "running means.",
    ),
    topic=TRAINING,
    section="batch_norm",
)


@drawn(topic=CONVOLUTION, section="pooling", difficulty=2, minutes=3)
def convolve_and_pool(rng: Generator) -> Number:
    image, weights = rng.integers(0, 6, (3, 3)), rng.choice([-1, 0, 1, 2], (2, 2))
    bias = pick(rng, SMALL)
    patches = np.array([image[r : r + 2, c : c + 2].ravel() for r in (0, 1) for c in (0, 1)])
    outputs = patches @ weights.ravel() + bias
    return Number(
        rf"A convolution applies the filter $W$ to the image $I$, with the bias ${bias}$, stride "
        rf"1 and no padding. The filter is not flipped. Then $2 \times 2$ max pooling gives one "
        rf"number. What is this number? $$I = {matrix(image)}, \quad W = {matrix(weights)}$$",
        answer=outputs.max(),
        decimals=0,
        mistakes={
            "You left out the bias.": outputs.max() - bias,
            "You used average pooling.": outputs.mean(),
            "You flipped the filter.": (patches @ weights.ravel()[::-1]).max() + bias,
        },
        solution=f"The top left patch gives ${added_products(patches[0], weights.ravel())}$ plus "
        f"the bias, which is ${outputs[0]}$. All four patches give the feature map "
        f"${matrix(outputs.reshape(2, 2))}$. Its largest entry is ${outputs.max()}$.",
    )


@drawn(topic=CONVOLUTION, section="stride")
def output_side(rng: Generator) -> Number:
    side, size = int(rng.integers(12, 65)), pick(rng, [3, 5, 7])
    padding, stride = pick(rng, [1, 2, 3]), pick(rng, [2, 3])
    require(padding < size)
    room = side + 2 * padding - size
    return Number(
        rf"A ${side} \times {side}$ image gets zero padding of width {padding} on every side. A "
        rf"${size} \times {size}$ filter moves over it with stride {stride}, and must stay "
        rf"inside the padded image. What is the width of the output?",
        answer=room // stride + 1,
        decimals=0,
        mistakes={
            "You counted the moves of the filter. Count its first position too.": room // stride,
            "You left out the stride.": room + 1,
        },
        solution=f"The padded width is {side + 2 * padding}. After the first position of the "
        f"filter, {room} pixels remain. They allow ${room}/{stride}$ moves, rounded down, "
        f"which is {room // stride}. With the first position, the width is "
        f"{room // stride + 1}.",
    )


@drawn(topic=CONVOLUTION, section="channels")
def convolution_parameters(rng: Generator) -> Number:
    side, size = pick(rng, [16, 28, 32, 64]), pick(rng, [3, 5])
    channels, filters = pick(rng, [2, 3, 4, 8]), pick(rng, [6, 10, 16, 20])
    each = size**2 * channels
    return Number(
        rf"A convolutional layer reads a ${side} \times {side}$ image with {channels} channels. "
        rf"It has {filters} filters of size ${size} \times {size}$, with biases. How many "
        rf"parameters does the layer have?",
        answer=(each + 1) * filters,
        decimals=0,
        mistakes={
            "You left out the biases.": each * filters,
            "A filter has a separate grid of weights for each input channel.": (size**2 + 1)
            * filters,
            "A filter has one bias, and not one for each channel.": (each + channels) * filters,
        },
        solution=rf"One filter has ${size} \cdot {size} \cdot {channels} = {each}$ weights and "
        rf"one bias. So the layer has ${each + 1} \cdot {filters} = {(each + 1) * filters}$ "
        rf"parameters. The size of the image does not matter.",
    )


@drawn(topic=CONVOLUTION, section="receptive_field", difficulty=2, minutes=3)
def receptive_width(rng: Generator) -> Number:
    sizes, stride = rng.choice([3, 5, 7], 3), pick(rng, [2, 3])
    strides = pick(rng, [(stride, 1, 1), (1, stride, 1)])
    gaps = np.cumprod([1, *strides[:2]])
    answer = 1 + (sizes - 1) @ gaps
    return Number(
        "Three convolutional layers are applied in order to a large image. How many pixels "
        "wide is the receptive field of one value in the middle of the last feature map?"
        + table(["Layer", 1, 2, 3], ["Filter width", *sizes], ["Stride", *strides]),
        answer=answer,
        decimals=0,
        mistakes={
            "You left out the stride. It makes later layers reach further.": 1 + np.sum(sizes - 1),
            "A stride affects only the layers after it.": 1 + (sizes - 1) @ np.cumprod(strides),
            "You multiplied the widths, but neighbouring patches overlap.": np.prod(sizes),
        },
        solution=f"In the inputs of the three layers, neighbouring values are ${vector(gaps)}$ "
        f"pixels apart. A filter of width $F$ widens the field by $F - 1$ times this distance. "
        f"So the width is $1 + {added_products(sizes - 1, gaps)} = {answer}$.",
    )


shuffled_pixels = Question(
    Choice(
        "You shuffle the pixels of all training and test images in one fixed way, and train "
        "again. Which network usually loses accuracy, apart from chance?",
        right="A convolutional one, but not a dense one.",
        wrong={
            "A dense one, but not a convolutional one.": (
                "Which kind of layer uses the fact that some pixels are neighbours?"
            ),
            "Both a dense one and a convolutional one.": (
                "One kind of layer can undo the shuffle by reordering its weights."
            ),
            "Neither a dense nor a convolutional one.": (
                "No information is lost. But a small patch no longer shows a part of a shape."
            ),
        },
        solution="A dense layer treats all its inputs alike, so their order does not matter. A "
        "convolution assumes that neighbouring pixels form patterns, and that the same "
        "patterns occur everywhere. The shuffle destroys both.",
    ),
    topic=CONVOLUTION,
    section="convolution",
    minutes=1,
)

harmful_augmentation = Question(
    Choice(
        "A network must classify handwritten digits from 0 to 9. Which data augmentation is "
        "most likely to harm it?",
        right="Turning images by 180 degrees.",
        wrong={
            "Turning images by 10 degrees.": (
                "People write at slightly different angles, and the digit stays the same."
            ),
            "Moving images by one or two pixels.": (
                "A small move keeps the label right, and gives a useful new example."
            ),
            "Making the strokes a little thicker.": (
                "Pens differ, and a thicker stroke does not change the digit."
            ),
        },
        solution="An augmentation keeps the old label, so it must not change the class. A 6 "
        "that is turned by 180 degrees looks like a 9, but it would still be labelled 6.",
    ),
    topic=CONVOLUTION,
    section="cnn",
    minutes=1,
)

networks_by_hand = Question(
    Problem(
        r"""In parts (a) to (c), a network has one hidden layer of ReLU neurons, and one output
        neuron with no activation function. Give all the weights and biases of each network.

        (a) Build a network with two hidden neurons that computes $|x|$ for every real $x$.

        (b) Build a network with three hidden neurons that computes $\max(x_1, x_2)$ for all
        real inputs.

        (c) For inputs in $\{0, 1\}$, XOR is 1 if exactly one of $x_1$ and $x_2$ is 1, and
        otherwise 0. Compute XOR with two hidden neurons.

        (d) Prove that no network without activation functions computes XOR, however many
        layers it has.""",
        solution=r"""Write $r(z) = \max(z, 0)$. Biases that are not mentioned are 0. Other
        answers are possible.

        (a) $|x| = r(x) + r(-x)$. The hidden weights are 1 and $-1$, and both output weights are 1.

        (b) The maximum is $x_2 + r(x_1 - x_2)$, and $x_2 = r(x_2) - r(-x_2)$. So the hidden
        weights are $(1, -1)$, $(0, 1)$ and $(0, -1)$. The output weights are $(1, 1, -1)$.

        (c) Let $s = x_1 + x_2$. Then $r(s) - 2r(s - 1)$ is 0, 1 and 0 for $s = 0, 1, 2$. Both
        hidden neurons have the weights $(1, 1)$. Their biases are 0 and $-1$, and the output
        weights are $(1, -2)$.

        (d) A linear function of a linear function is linear, so the network computes
        $w_1x_1 + w_2x_2 + b$. The input $(0, 0)$ forces $b = 0$. The inputs $(1, 0)$ and
        $(0, 1)$ force $w_1 = w_2 = 1$. Then $(1, 1)$ gives 2, and not 0.""",
        rubric={
            "(a) Gives a correct network for the absolute value.": 2,
            "(b) Gives a network that is also correct for negative inputs.": 3,
            "(c) Gives a network that is correct on all four inputs.": 2,
            "(d) Joins the layers into one, and derives a contradiction.": 3,
        },
    ),
    topic=NETWORKS,
    section="layers",
    difficulty=3,
    minutes=15,
)

backpropagation_in_full = Question(
    Problem(
        r"""A classifier computes $Z_1 = XW_1$, then $A = \max(Z_1, 0)$, and then the logits
        $Z_2 = AW_2$. The matrix $X$ is $n \times d$. There are $m$ hidden neurons and $K$
        classes. The loss $L$ is the mean cross-entropy of the softmax probabilities, with the
        natural logarithm.

        (a) For one row with logits $z$, probabilities $p$ and true class $y$, derive
        $\partial \ell/\partial z_k$, where $\ell = -\log p_y$. Then write
        $G_2 = \partial L/\partial Z_2$ as a matrix.

        (b) Use the chain rule on single entries to show that
        $\partial L/\partial W_2 = A^\top G_2$.

        (c) Write $\partial L/\partial W_1$, and give the shape of each matrix that you use.

        (d) Suppose that $W_2$ starts at 0 and $W_1$ is random. Which weights change in the
        first step of gradient descent? Can the network learn?""",
        solution=r"""(a) The loss is $\ell = -z_y + \log \sum_j e^{z_j}$. The second term has
        the derivative $p_k$. The first has the derivative $-1$ if $k = y$, and 0 otherwise. So
        $G_2 = (P - Y)/n$, where the rows of $P$ are the probabilities and the rows of $Y$ are
        the one-hot vectors.

        (b) Entry $(j, k)$ of $W_2$ is used in entry $(i, k)$ of $Z_2$ for every row $i$, with
        the local gradient $A_{ij}$. Adding over the rows gives $\sum_i A_{ij} (G_2)_{ik}$,
        which is entry $(j, k)$ of $A^\top G_2$.

        (c) $G_2$ is $n \times K$ and $W_2$ is $m \times K$. The gradient of $A$ is
        $G_2 W_2^\top$, of shape $n \times m$. Set its entries to 0 wherever $Z_1 \le 0$, and
        call the result $G_1$. Then $\partial L/\partial W_1 = X^\top G_1$, of shape
        $d \times m$.

        (d) At first $G_2 W_2^\top = 0$, so $W_1$ does not change. But $A$ is not 0, so $W_2$
        changes. From the second step on, $W_1$ gets a gradient too. The hidden neurons differ
        from each other, so the network can learn.""",
        rubric={
            "(a) Derives the probabilities minus the one-hot vector, and divides by $n$.": 3,
            "(b) Finds the local gradient, and adds over the rows.": 2,
            "(c) Passes the gradient through $W_2$ and the ReLU, with the right shapes.": 3,
            "(d) Explains that only $W_2$ changes at first, and that learning follows.": 2,
        },
    ),
    topic=GRADIENTS,
    section="whole_network",
    difficulty=3,
    minutes=18,
)

size_of_the_start = Question(
    Problem(
        r"""A ReLU neuron computes $a = \max(z, 0)$, where $z = \sum_{j=1}^d w_j x_j$. The
        weights are normal with mean 0 and variance $s^2$. They are independent of each other
        and of the inputs. Each input has $\mathbb E[x_j^2] = q$.

        (a) Show that $\mathbb E[z^2] = d s^2 q$.

        (b) Explain why $\mathbb E[a^2] = \frac12 \mathbb E[z^2]$. Which $s^2$ gives
        $\mathbb E[a^2] = q$?

        (c) A network has 10 such layers, each with $d = 50$ and $s = 0.1$. By what factor is
        the mean square of the last activations smaller than that of the inputs?

        (d) A deep network hardly learns. Describe an experiment that tells you whether the
        cause is a poor initialisation or a bug in the backward pass.""",
        solution=r"""(a) Multiplying out gives $z^2 = \sum_j \sum_k w_j w_k x_j x_k$. For
        $j \ne k$ the expectation is 0, because $w_j$ has mean 0 and is independent of the
        other factors. Each of the $d$ terms with $j = k$ has the expectation $s^2 q$.

        (b) Changing the signs of all the weights does not change their distribution. So $z$
        and $-z$ have the same distribution, and the positive values give half of
        $\mathbb E[z^2]$. The ReLU removes the other half. We need $d s^2/2 = 1$, so
        $s^2 = 2/d$.

        (c) Each layer multiplies the mean square by $50 \cdot 0.01/2 = 1/4$. After 10 layers
        it is smaller by the factor $4^{10}$, about a million.

        (d) First compare the gradients of a small version of the network with finite
        differences. A large relative error shows a bug. Then pass one mini-batch through the
        untrained network, and measure the mean square of the activations and gradients in each
        layer. If they shrink or grow steadily from layer to layer, the initialisation is
        poor.""",
        rubric={
            "(a) Multiplies out, and explains why the mixed terms vanish.": 3,
            "(b) Uses the symmetry of $z$, and finds $2/d$.": 2,
            "(c) Finds the factor 4 for one layer, and $4^{10}$ in all.": 2,
            "(d) Proposes a gradient check and sizes by layer, and interprets both.": 3,
        },
    ),
    topic=TRAINING,
    section="growth",
    difficulty=3,
    minutes=15,
)
