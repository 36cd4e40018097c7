"""Exam questions on gradients and convolutions, which students do not receive."""

import numpy as np
from numpy.random import Generator

from mlcourse_lib.questions import Number, Problem, Question, drawn, pick, require, show, vector

on_gradients = {"topic": "Backpropagation", "difficulty": 2, "minutes": 3}
on_convolution = {"topic": "Convolution", "difficulty": 2, "minutes": 3}
long_problem = {"topic": "Backpropagation", "difficulty": 3, "minutes": 15}
NONZERO = [-3, -2, -1, 1, 2, 3]


@drawn(section="used_twice", **on_gradients)
def weight_in_two_layers(rng: Generator) -> Number:
    x, w, shift = pick(rng, [2, 3, -2]), pick(rng, [-2, 2, 3]), pick(rng, NONZERO)
    hidden = w * x + shift
    y = w * hidden + pick(rng, NONZERO)
    error = w * hidden - y
    return Number(
        rf"Two layers share one weight: $h = wx + b$ and $\hat y = wh$. The loss is "
        rf"$L = \frac12(\hat y - y)^2$. Find $\partial L/\partial w$ for $w = {w}$, "
        rf"$b = {shift}$, $x = {x}$ and $y = {y}$.",
        answer=error * (hidden + w * x),
        decimals=0,
        mistakes={
            "This counts only the use of $w$ in the second layer.": error * hidden,
            "This counts only the use of $w$ in the first layer.": error * w * x,
            "The half in the loss cancels the 2 from the square.": 2 * error * (hidden + w * x),
        },
        solution=rf"Here $h = {hidden}$ and $\hat y - y = {error}$. The second layer gives $w$ "
        rf"the gradient $(\hat y - y)h = {error * hidden}$. The first layer gives it "
        rf"$(\hat y - y)wx = {error * w * x}$. Together they give ${error * (hidden + w * x)}$.",
    )


@drawn(section="whole_network", **on_gradients)
def gradient_of_an_input(rng: Generator) -> Number:
    x, slopes, shifts = pick(rng, [-2, 2, 3]), rng.choice(NONZERO, 3), rng.choice(NONZERO, 3)
    arriving, sums = rng.choice(NONZERO, 3), slopes * x + shifts
    require(np.all(sums != 0) and np.sum(sums > 0) == 2)
    passed = np.where(sums > 0, arriving, 0)
    return Number(
        rf"One input $x = {x}$ goes into three ReLU neurons, with the weights ${vector(slopes)}$ "
        rf"and the biases ${vector(shifts)}$. The derivatives of the loss $L$ with respect to "
        rf"their three activations are ${vector(arriving)}$. Find $\partial L/\partial x$.",
        answer=passed @ slopes,
        decimals=0,
        mistakes={
            "A ReLU with a negative input passes no gradient back.": arriving @ slopes,
            "The ReLU looks at its input, not at the sign of the gradient.": np.maximum(arriving, 0)
            @ slopes,
            "The local gradient for the input is the weight, and not $x$.": passed.sum() * x,
        },
        solution=f"The weighted sums are ${vector(sums)}$, so the ReLUs pass back "
        f"${vector(passed)}$. Multiplying by the weights gives ${vector(passed * slopes)}$. "
        f"The gradient of $x$ is the total over these paths, ${passed @ slopes}$.",
    )


@drawn(section="dense_example", **on_gradients)
def bias_after_a_step(rng: Generator) -> Number:
    inputs, targets = rng.choice(NONZERO, 3, replace=False), rng.integers(0, 8, 3)
    w, b, rate = pick(rng, [-2, 1, 2]), pick(rng, NONZERO), pick(rng, [0.1, 0.2])
    sums = w * inputs + b
    require(np.all(sums != 0) and np.sum(sums > 0) == 2)
    upstream = 2 * (np.maximum(sums, 0) - targets)
    slope = upstream[sums > 0].sum()
    return Number(
        rf"A neuron predicts $\max(wx + b, 0)$, with $w = {w}$ and $b = {b}$. Three rows have "
        rf"the inputs ${vector(inputs)}$ and the targets ${vector(targets)}$. The loss is the "
        rf"*sum* of the squared errors. Find $b$ after one step of gradient descent with the "
        rf"learning rate {rate}.",
        answer=b - rate * slope,
        mistakes={
            "A row with a negative weighted sum sends back no gradient.": b - rate * upstream.sum(),
            "The derivative of a square has a factor 2.": b - rate * slope / 2,
            "Gradient descent subtracts the gradient.": b + rate * slope,
        },
        solution=f"The weighted sums are ${vector(sums)}$. Twice the errors are "
        f"${vector(upstream)}$. Only the two rows with a positive weighted sum pass these "
        f"back, so the gradient of $b$ is ${slope}$. Subtracting {rate} times this gives "
        f"${show(b - rate * slope)}$.",
    )


@drawn(section="cnn", **on_convolution)
def flattened_length(rng: Generator) -> Number:
    width, first, second = int(rng.integers(14, 40)), pick(rng, [3, 5]), pick(rng, [3, 5])
    early, late = pick(rng, [4, 6, 8]), pick(rng, [10, 20])
    require(width % 2 == 0)
    pooled = (width - first + 1) // 2
    last = pooled - second + 1
    return Number(
        rf"A grey ${width} \times {width}$ image passes through {early} filters of size "
        rf"${first} \times {first}$, then $2 \times 2$ max pooling with stride 2, and then "
        rf"{late} filters of size ${second} \times {second}$. Both convolutions have stride 1 "
        rf"and no padding. How many numbers does the last layer output?",
        answer=last**2 * late,
        decimals=0,
        mistakes={
            "Each filter adds up all its input channels, and gives one map.": last**2
            * late
            * early,
            "This is the size of only one feature map.": last**2,
            "With no padding, a convolution makes the image smaller.": (width // 2) ** 2 * late,
        },
        solution=rf"The side goes from {width} to {2 * pooled}, then to {pooled}, and then to "
        rf"{last}. There is one channel for each filter of the last layer. That makes "
        rf"${last}^2 \cdot {late} = {last**2 * late}$ numbers.",
    )


@drawn(section="convolution_backward", **on_convolution)
def gradient_of_a_filter(rng: Generator) -> Number:
    pixels, arriving = rng.integers(1, 8, 7), rng.choice(NONZERO, 3)
    asked = int(rng.integers(1, 4))
    seen = pixels[asked - 1 :: 2][:3]
    return Number(
        rf"A filter $(w_1, w_2, w_3)$ moves over the row of pixels ${vector(pixels)}$, with "
        rf"stride 2, no padding and no flipping. The derivatives of the loss $L$ with respect "
        rf"to the three outputs are ${vector(arriving)}$. Find $\partial L/\partial w_{asked}$.",
        answer=seen @ arriving,
        decimals=0,
        mistakes={
            "You moved the filter by one pixel at a time.": pixels[asked - 1 : asked + 2]
            @ arriving,
            "The weight is used at all three positions, not only the first.": seen[0] * arriving[0],
            "This is the gradient that a bias would get.": arriving.sum(),
        },
        solution=f"At the three positions, $w_{asked}$ lies on the pixels ${vector(seen)}$. "
        f"Multiplying each by its upstream gradient gives ${vector(seen * arriving)}$. The "
        f"gradient is their total, ${seen @ arriving}$.",
    )


@drawn(section="channels", **on_convolution)
def multiplications_in_a_layer(rng: Generator) -> Number:
    width, span = pick(rng, [7, 9, 11, 13]), pick(rng, [3, 5])
    depth, count = pick(rng, [2, 3, 4]), pick(rng, [5, 10, 20])
    across = (width - span) // 2 + 1
    one_value, values = span**2 * depth, across**2 * count
    return Number(
        rf"An image of ${width} \times {width}$ pixels has {depth} channels. A layer applies "
        rf"{count} filters of size ${span} \times {span}$, with stride 2 and no padding. How "
        rf"many products of a weight and an input value does one forward pass contain?",
        answer=one_value * values,
        decimals=0,
        mistakes={
            "This counts the weights, but each is used at every position.": one_value * count,
            "Every filter reads all the input channels.": span**2 * values,
            "With stride 2, there are fewer positions.": one_value
            * count
            * (width - span + 1) ** 2,
        },
        solution=rf"The output has the side $({width} - {span})/2 + 1 = {across}$, so it holds "
        rf"${across}^2 \cdot {count} = {values}$ values. Each value needs "
        rf"${span}^2 \cdot {depth} = {one_value}$ products. That makes {one_value * values} "
        rf"products.",
    )


chain_of_sigmoids = Question(
    Problem(
        r"""A chain of neurons computes $a_t = \sigma(w_t a_{t-1})$ for $t = 1, \dots, m$, from
        an input $a_0$. Here $\sigma(z) = 1/(1 + e^{-z})$, and the loss is
        $L = \frac12(a_m - y)^2$.

        (a) Show that $\sigma'(z) = \sigma(z)(1 - \sigma(z))$, and that this is at most $1/4$.

        (b) Write $\partial L/\partial w_1$ in terms of the weights, the activations and $y$.

        (c) Suppose that $|w_t| \le 2$ for all $t$, $|a_0| \le 1$ and $0 \le y \le 1$. Prove
        that $|\partial L/\partial w_1| \le 2^{-m-1}$. What does this mean for training when
        $m = 20$?

        (d) Replace the sigmoid by the ReLU, and let $a_0 > 0$. Give
        $\partial a_m/\partial a_0$ if all the weights are 1, if all are 2, and if one is
        negative.""",
        solution=r"""(a) Differentiating gives $e^{-z}/(1 + e^{-z})^2$, which is $\sigma(z)$
        times $1 - \sigma(z)$. For any $s$, we have $s(1 - s) = 1/4 - (s - 1/2)^2 \le 1/4$.

        (b) Put $s_t = a_t(1 - a_t)$. Each later neuron has the local gradient $w_t s_t$. So
        the derivative is $(a_m - y)\, a_0 s_1 \prod_{t=2}^m w_t s_t$.

        (c) We have $|a_m - y| \le 1$ and $|a_0 s_1| \le 1/4$. Each of the other $m - 1$
        factors is at most $1/2$ in size. The product is at most $2^{-m-1}$. For $m = 20$ this
        is below one millionth, so plain gradient descent hardly changes the first weight. The
        gradient vanishes.

        (d) With positive weights every ReLU is active, and the derivative is the product of
        the weights. This is 1 in the first case, and $2^m$ in the second, where the gradient
        explodes. A negative weight makes one activation 0 for all positive inputs, so the
        derivative is 0.""",
        rubric={
            "(a) Derives the derivative of the sigmoid, and its largest value.": 2,
            "(b) Multiplies all the local gradients, including the input $a_0$.": 3,
            "(c) Bounds each factor, and concludes that the gradient vanishes.": 3,
            "(d) Gives 1, $2^m$ and 0, with reasons.": 2,
        },
    ),
    section="whole_network",
    **long_problem,
)

tied_matrices = Question(
    Problem(
        r"""Two layers share one $d \times d$ matrix $W$. They compute $H = XW$,
        $A = \max(H, 0)$ and $Z = AW$, where $X$ is $n \times d$. The loss is
        $L = \frac12 \sum_{i,k} (Z_{ik} - Y_{ik})^2$.

        (a) Find the matrices $G_Z$, $G_A$ and $G_H$, the gradients of $L$ with respect to $Z$,
        $A$ and $H$.

        (b) Find $\partial L/\partial W$, and explain why it has two terms.

        (c) Evaluate it for $n = d = 1$, $X = 2$, $W = 3$ and $Y = 10$. Check the result by
        writing $L$ as a function of $W$ alone.

        (d) A program leaves out the term from the first layer. Describe a numerical test that
        reveals this bug. Why does the test fail to reveal it at $W = 0$?""",
        solution=r"""(a) The loss gives $G_Z = Z - Y$, and the second layer gives
        $G_A = G_Z W^\top$. The matrix $G_H$ equals $G_A$ where $H > 0$, and is 0 elsewhere.

        (b) The gradient is $A^\top G_Z + X^\top G_H$. The matrix $W$ changes the loss through
        both layers, and the gradients from the two paths add up.

        (c) We get $H = A = 6$ and $Z = 18$, so $G_Z = 8$ and $G_H = 24$. The gradient is
        $6 \cdot 8 + 2 \cdot 24 = 96$. Directly, $L = \frac12(2W^2 - 10)^2$ for $W > 0$. Its
        derivative is $(2W^2 - 10) \cdot 4W = 96$.

        (d) Take a small random $W$. Change each entry by $h$ and by $-h$, and divide the
        difference of the losses by $2h$. Compare these numbers with the program's gradient. At
        $W = 0$, the missing term is 0 because $G_A = 0$, so the wrong gradient equals the
        right one.""",
        rubric={
            "(a) Gives the three gradients, with the transpose and the ReLU.": 3,
            "(b) Adds the terms of both layers, and says why.": 3,
            "(c) Finds 96 in both ways.": 2,
            "(d) Describes finite differences, and why a zero matrix hides the bug.": 2,
        },
    ),
    section="used_twice",
    **long_problem,
)
