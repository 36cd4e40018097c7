"""Questions on lesson 07: covariance, principal components, compression and word embeddings."""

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
    drawn,
    pick,
    require,
    show,
    table,
    vector,
)
from mlcourse_lib.questions.writing import added, added_products, added_squares

COVARIANCE, COMPONENTS = "Covariance", "Principal components"
REDUCING, WORDS = "Reducing the dimension", "Word embeddings"
UNIT_VECTORS = [(0.6, 0.8), (0.8, 0.6), (0.6, -0.8), (0.8, -0.6)]


def _matrix(a: float, b: float, c: float) -> str:
    """Write the symmetric matrix with the diagonal a, c."""
    return rf"\begin{{pmatrix}} {a} & {b} \\ {b} & {c} \end{{pmatrix}}"


@drawn(topic=COVARIANCE, section="columns")
def covariance_of_table(rng: Generator) -> Number:
    a, b = rng.integers(0, 9, (2, 4))
    require(a.sum() % 4 == 0 and b.sum() % 4 == 0)
    u, v = a - a.mean(), b - b.mean()
    return Number(
        "What is the covariance of the features $a$ and $b$ in these four rows? Divide by "
        "$n$, and not by $n - 1$." + table(["$a$", *a], ["$b$", *b]),
        answer=u @ v / 4,
        mistakes={
            "This multiplies the values as they are. Centre each feature first.": a @ b / 4,
            "This is the sum of the products. The covariance is their mean.": u @ v,
            "This divides by $n - 1$.": u @ v / 3,
        },
        solution=f"The means are {show(a.mean())} and {show(b.mean())}. The centred features are "
        f"${vector(u)}$ and ${vector(v)}$. The mean of their products is "
        f"$({added(u * v)})/4 = {show(u @ v / 4)}$.",
    )


@drawn(topic=COVARIANCE, section="columns")
def correlation_from_matrix(rng: Generator) -> Number:
    s, t = rng.choice(np.arange(2, 7), 2, replace=False)
    a, b, c = s * s, int(rng.integers(2, s * t)) * pick(rng, [-1, 1]), t * t
    return Number(
        f"Two features have the covariance matrix ${_matrix(a, b, c)}$. What is their correlation?",
        answer=b / (s * t),
        mistakes={
            "This divides by the variances. Divide by the standard deviations.": b / (a * c),
            "This is the covariance. A correlation lies between −1 and 1.": b,
        },
        solution=f"The diagonal holds the variances, so the standard deviations are {s} and "
        rf"{t}. The correlation is ${b}/({s} \cdot {t}) = {show(b / (s * t), 3)}$.",
    )


@drawn(topic=COMPONENTS, section="variance_formula", difficulty=2, minutes=3)
def variance_along_direction(rng: Generator) -> Number:
    (a, c), b = rng.integers(2, 10, 2), pick(rng, [-3, -2, -1, 1, 2, 3])
    u = np.array(pick(rng, [(1, 1), (1, -1), (1, 2), (2, 1), (2, -1), (1, 3)]))
    require(a * c > b * b)
    Cu = np.array([[a, b], [b, c]]) @ u
    return Number(
        f"Centred data has the covariance matrix $C = {_matrix(a, b, c)}$. Each row is "
        f"projected onto the line through the origin with the direction $u = {vector(u)}$. "
        "What is the variance of the positions on this line? Note that $u$ does not have "
        "length 1.",
        answer=u @ Cu / (u @ u),
        mistakes={
            "This uses $u$ as it is. The formula needs a unit vector.": u @ Cu,
            "This divides by the length once. The vector appears twice in the formula.": u
            @ Cu
            / np.sqrt(u @ u),
            "This uses only the two variances. The covariance matters too.": u**2
            @ [a, c]
            / (u @ u),
        },
        solution=rf"The variance is $v^\top C v$, with the unit vector $v = u/\sqrt{{{u @ u}}}$. "
        rf"We have $Cu = {vector(Cu)}$ and $u^\top C u = {u @ Cu}$. So the variance is "
        f"${u @ Cu}/{u @ u} = {show(u @ Cu / (u @ u))}$.",
    )


@drawn(topic=COMPONENTS, section="variance_formula", difficulty=2, minutes=3)
def variance_of_component(rng: Generator) -> Number:
    u = np.array(pick(rng, [(2, 1), (1, 2), (2, -1), (1, -2), (3, 1), (1, -3)]))
    small, step = rng.integers(1, 7), rng.integers(1, 4)
    C = small * np.eye(2, dtype=int) + step * np.outer(u, u)
    large, asked = small + step * (u @ u), pick(rng, ["first", "second"])
    answer, other = (large, small) if asked == "first" else (small, large)
    return Number(
        f"The covariance matrix $C = {_matrix(*C[0], C[1, 1])}$ has the eigenvector "
        f"${vector(u)}$. What is the variance along the {asked} principal component?",
        answer=answer,
        decimals=0,
        mistakes={
            "This is the variance along the other component. The first has the larger "
            "variance.": other,
            "This is the variance of one original feature.": C.diagonal().max()
            if asked == "first"
            else C.diagonal().min(),
            "This is the total variance of both components.": large + small,
        },
        solution=f"$C$ times the eigenvector is ${vector(C @ u)}$, so its eigenvalue is {large}. "
        f"The two eigenvalues add up to the sum of the diagonal, {large + small}. So "
        f"the other eigenvalue is {small}. The {asked} component has the variance "
        f"{answer}.",
    )


@drawn(topic=COMPONENTS, section="variance_formula")
def component_score(rng: Generator) -> Number:
    v, (mean, x) = np.array(pick(rng, UNIT_VECTORS)), rng.integers(1, 10, (2, 2))
    z = (x - mean) @ v
    return Number(
        f"PCA was fitted to rows with the mean ${vector(mean)}$. The first principal "
        f"component is ${vector(v)}$. What is the first component score of the row "
        f"${vector(x)}$?",
        answer=z,
        mistakes={
            "This does not centre the row. Subtract the mean first.": x @ v,
            "This subtracts the row from the mean. Check the order.": -z,
        },
        solution=f"The centred row is ${vector(x - mean)}$. The score is its dot product with "
        f"the component: ${added_products(x - mean, v)} = {show(z)}$.",
    )


@drawn(topic=COMPONENTS, section="variance")
def component_from_picture(rng: Generator) -> Choice:
    directions = np.array([(2, 1), (-1, 2), (1, 2), (-2, 1)])
    k, mean = int(rng.integers(4)), rng.integers(4, 9, 2)
    along, across = directions[k], directions[k ^ 1]
    X = (
        mean
        + np.outer(rng.uniform(-1.7, 1.7, 60), along)
        + np.outer(rng.normal(0, 0.13, 60), across)
    )
    asked = pick(rng, ["first", "second"])
    j = k if asked == "first" else k ^ 1
    names = [f"${vector(direction)}$" for direction in directions]
    slope = (
        "This line is neither along the cloud nor perpendicular to it. Check how far the "
        "cloud rises or falls for one step to the right."
    )

    def draw(ax: Axes) -> None:
        ax.plot(*X.T, ".", color=INK)
        ax.set(xlabel="feature 1", ylabel="feature 2", xlim=(0, 12), ylim=(0, 12), aspect="equal")
        ax.set(xticks=range(0, 13, 2), yticks=range(0, 13, 2))
        ax.grid(alpha=0.4)

    return Choice(
        f"Which vector is most nearly parallel to the {asked} principal component of these points?",
        picture=Picture(
            f"A thin cloud of points from about {vector(mean - 1.5 * along)} to about "
            f"{vector(mean + 1.5 * along)}.",
            draw,
        ),
        right=names[j],
        wrong={
            names[j ^ 1]: "This is the other component. The first has the largest variance.",
            names[j ^ 2]: slope,
            names[j ^ 3]: slope,
        },
        solution=f"The cloud has its middle near ${vector(mean)}$, and is longest in the "
        f"direction {names[k]}. That is the first component. The second is "
        f"perpendicular to it, in the direction {names[k ^ 1]}.",
    )


opposite_signs = Question(
    Choice(
        "On the same data, one program gives the first principal component $(0.6, 0.8)$, and "
        "another gives $(-0.6, -0.8)$. What differs between their results?",
        right="The signs of this component's scores",
        wrong={
            "The variance of this component's scores": "A variance is a mean of squares. What "
            "does a change of sign do to a square?",
            "The reconstructed rows": "A reconstruction multiplies the score by the component. "
            "Look at the sign of each.",
            "The order of the components": "The order depends on the variances, and both vectors "
            "lie on the same line.",
        },
        solution="The vectors $v$ and $-v$ describe the same line, and both programs are right. "
        "Each score changes its sign, so its square and its product with the component "
        "stay the same.",
    ),
    topic=COMPONENTS,
    section="variance_formula",
)

what_changes_components = Question(
    Choice(
        "PCA centres a table, but does not standardise it. Which change to the table can "
        "turn the first principal component to a new direction?",
        right="Multiplying one feature by 10",
        wrong={
            "Multiplying all features by 10": "This multiplies the whole covariance matrix by "
            "100, and its eigenvectors stay the same.",
            "Adding 10 to one feature": "Centring removes any number that is added to a whole "
            "column.",
            "Entering every row twice": "The means and the mean products stay the same.",
        },
        solution="Multiplying one feature by 10 multiplies its variance by 100. So the first "
        "component turns towards that feature. This is why the units matter.",
    ),
    topic=COMPONENTS,
    section="scaling",
)


@drawn(topic=REDUCING, section="scaling")
def explained_share(rng: Generator) -> Number:
    e, k = rng.choice(np.arange(1, 21), 5, replace=False), pick(rng, [2, 3])
    top = np.sort(e)[::-1][:k]
    return Number(
        f"A covariance matrix has the eigenvalues ${vector(e)}$, in no special order. What "
        f"fraction of the total variance do the first {k} principal components explain "
        "together?",
        answer=top.sum() / e.sum(),
        mistakes={
            "This takes the eigenvalues in the order of the list. Sort them first.": e[:k].sum()
            / e.sum(),
            "This squares the eigenvalues. They are already variances.": top @ top / (e @ e),
            "This is the fraction that is lost.": 1 - top.sum() / e.sum(),
        },
        solution="The first components have the largest eigenvalues. All five add up to "
        f"{e.sum()}. So the fraction is "
        f"$({added(top)})/{e.sum()} = {show(top.sum() / e.sum(), 3)}$.",
    )


@drawn(topic=REDUCING, section="digits", difficulty=2, minutes=3)
def reconstruct_a_row(rng: Generator) -> Number:
    v, (mean, x) = np.array(pick(rng, UNIT_VECTORS)), rng.integers(1, 10, (2, 2))
    z, j = (x - mean) @ v, pick(rng, [0, 1])
    rebuilt = mean + z * v
    require(abs(rebuilt[j]) > 0.1)
    return Number(
        f"The training rows have the mean ${vector(mean)}$ and the first principal component "
        f"${vector(v)}$. You compress the row ${vector(x)}$ to its first score, and then "
        f"reconstruct it. What is feature {j + 1} of the reconstruction?",
        answer=rebuilt[j],
        mistakes={
            "This is still centred. Add the mean again.": z * v[j],
            "This computes the score without centring the row.": mean[j] + x @ v * v[j],
            "This is the original value. One score cannot keep the whole row.": x[j],
        },
        solution=f"The centred row is ${vector(x - mean)}$, so the score is $z = {show(z)}$. "
        "The reconstruction is the mean plus $z$ times the component, "
        f"${vector(rebuilt)}$. Its feature {j + 1} is {show(rebuilt[j])}.",
    )


@drawn(topic=REDUCING, section="digits", difficulty=2, minutes=3)
def error_from_scores(rng: Generator) -> Number:
    mean, centred = rng.integers(4, 9, 4), rng.integers(-4, 7, 4)
    x, signs = mean + centred, np.array([[1, 1, 1, 1], pick(rng, [[1, 1, -1, -1], [1, -1, 1, -1]])])
    P = signs / 2
    z = P @ centred
    return Number(
        f"PCA has the mean row ${vector(mean)}$. Its first two components are "
        f"${vector(P[0])}$ and ${vector(P[1])}$. The row $x = {vector(x)}$ is reconstructed "
        "from these two components. What is the reconstruction error "
        r"$\lVert x - \hat x \rVert^2$?",
        answer=centred @ centred - z @ z,
        mistakes={
            "This is the squared length that is kept. The error is the part that is lost.": z @ z,
            "This uses only the first component.": centred @ centred - z[0] ** 2,
            "This does not centre the row.": x @ x - (P @ x) @ (P @ x),
        },
        solution=f"The centred row ${vector(centred)}$ has the squared length "
        f"{centred @ centred}. Its scores are ${vector(z)}$, which keep "
        f"${added_squares(z)} = {show(z @ z)}$. By Pythagoras' theorem, the error is "
        f"the rest, {show(centred @ centred - z @ z)}.",
    )


@drawn(topic=REDUCING, section="digits")
def numbers_to_store(rng: Generator) -> Number:
    n, d, k = (
        pick(rng, [200, 300, 500, 1000]),
        pick(rng, [40, 50, 80, 100]),
        pick(rng, [3, 4, 5, 10, 20]),
    )
    return Number(
        f"You compress a table of {n} rows and {d} features with {k} principal components. "
        "You store the scores, the components and the mean row. How many numbers do you "
        "store?",
        answer=n * k + k * d + d,
        decimals=0,
        mistakes={
            "This counts only the scores.": n * k,
            "This leaves out the mean row.": n * k + k * d,
            "This counts each component as one number. It has an entry for each feature.": n * k
            + k
            + d,
        },
        solution=rf"There are ${n} \cdot {k}$ scores, ${k} \cdot {d}$ entries in the components, "
        f"and {d} means. That is {n * k + k * d + d} numbers, in place of {n * d}.",
    )


variance_is_not_relevance = Question(
    Choice(
        "Two components keep 99% of a table's variance. Linear regression predicts the "
        "target well from all features, but badly from these two scores. Why?",
        right="The target depends on a direction with little variance",
        wrong={
            "The two scores are strongly correlated with each other": "The scores on different "
            "components are "
            "uncorrelated.",
            "The target is not a linear function of the features": "Linear regression on all the "
            "features predicts well.",
            "Two scores give more weights to fit than all features do": "Each score has one "
            "weight, so this model "
            "has fewer weights.",
        },
        solution="PCA never looks at the target. The 1% of the variance that it drops can be "
        "exactly the part that predicts the target. Choose the number of components by "
        "cross-validation.",
    ),
    topic=REDUCING,
    section="regression",
)

pca_on_new_rows = Question(
    Choice(
        "A model was trained on the first five component scores of the training rows. How do "
        "you compute the scores of the test rows?",
        right="With the training mean and the training components",
        wrong={
            "With the test mean and components from the test rows": "A new PCA gives other "
            "directions, and perhaps "
            "other signs. The model's "
            "weights would not fit them.",
            "With the test mean and the training components": "Then a row's prediction would "
            "depend on the other test rows. "
            "Think of a test set with one row.",
            "With a mean and components from both sets together": "The test rows would then "
            "influence the features, and "
            "these would differ from the "
            "features in training.",
        },
        solution="The mean and the components are part of the fitted model. They are learned "
        "from the training rows once, and then applied to every new row.",
    ),
    topic=REDUCING,
    section="regression",
)


@drawn(topic=WORDS, section="words", difficulty=2, minutes=3)
def cosine_of_words(rng: Generator) -> Number:
    whole = [(1, 2, 2), (0, 3, 4), (2, 3, 6), (2, 4, 4), (1, 4, 8)]
    a, b = (rng.permutation(pick(rng, whole)) * rng.choice([1, 1, -1], 3) for _ in range(2))
    s, t = np.linalg.norm(a), np.linalg.norm(b)
    require(0.1 < abs(a @ b / (s * t)) < 1)
    return Number(
        f"Two words have the embeddings ${vector(a)}$ and ${vector(b)}$. What is their "
        "cosine similarity?",
        answer=a @ b / (s * t),
        mistakes={
            "This is the dot product. Divide it by both lengths.": a @ b,
            "This divides by the squared lengths.": a @ b / (s * t) ** 2,
            "This is the cosine distance, which is 1 minus the similarity.": 1 - a @ b / (s * t),
        },
        solution=f"The dot product is ${added(a * b)} = {a @ b}$. The lengths are {show(s)} and "
        f"{show(t)}. So the similarity is "
        f"${a @ b}/{show(s * t)} = {show(a @ b / (s * t), 3)}$.",
    )


@drawn(topic=WORDS, section="words", difficulty=2, minutes=3)
def analogy(rng: Generator) -> Number:
    words = pick(rng, [("France", "Paris", "Japan", "Tokyo"), ("dog", "puppy", "cat", "kitten")])
    a, b, c = rng.integers(1, 8, (3, 2))
    d = np.array(pick(rng, [(3, 4), (4, 3), (6, 8), (8, 6), (0, 5), (5, 0)]))
    query, backwards = b - a + c, a - b + c
    require(query @ query >= 9 and backwards.any() and query @ d > 10)
    s, t = np.linalg.norm(query), np.linalg.norm(d)
    return Number(
        f"The table gives four word embeddings. “{words[0]}” is to “{words[1]}” as "
        f"“{words[2]}” is to which word? To answer, take the arrow from “{words[0]}” to "
        f"“{words[1]}”, and add it to “{words[2]}”. "
        f"What is the cosine similarity between the result and “{words[3]}”?"
        + table(words, map(vector, (a, b, c, d))),
        answer=query @ d / (s * t),
        mistakes={
            "This uses the arrow in the opposite direction.": backwards
            @ d
            / (np.linalg.norm(backwards) * t),
            "This is a dot product. A cosine also divides by the two lengths.": query @ d,
        },
        solution=f"The arrow is ${vector(b - a)}$, and it leads to ${vector(query)}$. The dot "
        f"product with ${vector(d)}$ is {query @ d}. So the cosine is "
        rf"${query @ d}/({show(t)} \sqrt{{{query @ query}}}) = {show(query @ d / (s * t), 3)}$.",
    )


opposites_are_near = Question(
    Choice(
        "Word embeddings are learned from the words that appear near each word. Why do “hot” "
        "and “cold” often get a high cosine similarity?",
        right="They appear in the same kinds of sentence",
        wrong={
            "They are about equally common in the text": "Many unrelated words are equally "
            "common. The cosine compares directions.",
            "They have a similar length and spelling": "These embeddings never see the letters "
            "of a word.",
            "The cosine ignores the sign of each vector": "It does not: two vectors with "
            "opposite directions have the cosine "
            "−1.",
        },
        solution="Both words appear near “water”, “weather” and “day”. The embeddings measure "
        "similar use, which is not always the same as similar meaning.",
    ),
    topic=WORDS,
    section="words",
)

distances_in_a_plot = Question(
    Choice(
        "You plot 300-dimensional word embeddings by their first two component scores. Which "
        "conclusion about Euclidean distances in all 300 dimensions is safe?",
        right="Words far apart in the plot are far apart",
        wrong={
            "Words close together in the plot are close": "They can differ a lot in the 298 "
            "directions that the plot leaves out.",
            "The closest pair in the plot is the closest pair": "The plot can shorten one "
            "distance much more than another.",
            "The plot shortens all distances by one factor": "A difference along the first "
            "component is kept whole. A "
            "difference along the third is lost.",
        },
        solution="The squared distance is the sum of the squared differences of all 300 scores. "
        "The plot keeps two of these terms. So the true distance is at least the "
        "distance in the plot, and can be much larger.",
    ),
    topic=WORDS,
    section="words",
)

derive_first_component = Question(
    Problem(
        r"""The $n \times d$ table $X$ is centred, and $C = X^\top X/n$. The matrix $C$ has
        perpendicular unit eigenvectors $v_1, \dots, v_d$, with eigenvalues
        $e_1 \ge \dots \ge e_d$. Let $v$ be any unit vector.

        (a) Show that the positions $x_i^\top v$ have mean 0 and variance $v^\top C v$.

        (b) Show that $v^\top C v \le e_1$, and that $v = v_1$ reaches this value.

        (c) Show that $v_1$ also minimises the mean of $\lVert x_i - (x_i^\top v)\, v \rVert^2$.

        (d) Find $v_1$ and its explained variance ratio for
        $C = \begin{pmatrix} 5 & -3 \\ -3 & 5 \end{pmatrix}$.""",
        solution=r"""(a) The rows add up to the zero vector, so the positions add up to 0. Their
        variance is then their mean square, $\lVert Xv \rVert^2/n = v^\top C v$.

        (b) Write $v = \sum_j a_j v_j$. Then $\sum_j a_j^2 = 1$ and
        $v^\top C v = \sum_j a_j^2 e_j$. Replace each $e_j$ by $e_1$: the sum cannot fall, and it
        becomes $e_1$. With $a_1 = 1$, it equals $e_1$.

        (c) Expand the square, and use $v^\top v = 1$. This gives
        $\lVert x_i \rVert^2 - (x_i^\top v)^2$. The first term does not depend on $v$, and the
        mean of the second is $v^\top C v$. So the largest variance gives the smallest error.

        (d) The vector $(1, -1)$ has the eigenvalue 8, and $(1, 1)$ has the eigenvalue 2. So
        $v_1 = (1, -1)/\sqrt 2$, or its negative, and the ratio is $8/10$.""",
        rubric={
            "(a) Uses the centring, and derives the variance.": 2,
            "(b) Writes $v$ in the eigenvectors, and bounds the weighted mean.": 3,
            "(c) Splits the error into a constant minus the variance.": 3,
            "(d) Gives a unit vector, and the ratio 0.8.": 2,
        },
    ),
    topic=COMPONENTS,
    section="variance_formula",
    difficulty=2,
    minutes=15,
)

design_component_regression = Question(
    Problem(
        r"""You have 80 patients, 500 correlated measurements in different units, and a numerical
        target. A colleague runs PCA on all the raw measurements, and keeps the $k$ components
        that explain 95% of the variance. She then cross-validates least squares on these scores.

        (a) At most how many eigenvalues of the covariance matrix are above zero? Why?

        (b) Give three weaknesses of her method.

        (c) Design a better experiment that chooses $k$ and estimates the error on new patients.
        Say which rows each step is fitted to.

        (d) The fitted weight of component $j$ has the variance $\sigma^2/(n e_j)$, where $e_j$ is
        its eigenvalue and $\sigma^2$ is the variance of the noise. Use this to explain how $k$
        affects bias and variance.""",
        solution=r"""(a) At most 79. The 80 centred rows add up to zero, so they span at most 79
        dimensions.

        (b) Without standardising, the measurements with the largest numbers decide the
        components. The rule of 95% never looks at the target. And the validation rows have
        influenced the components, so the folds do not imitate new patients.

        (c) Set a test set aside. On the other patients, cross-validate a pipeline of
        standardising, PCA and least squares, for several values of $k$. Fit all three steps to
        the training folds only. Choose the $k$ with the smallest validation error, refit on all
        these patients, and use the test set once. With so few patients, nested cross-validation
        is a good alternative.

        (d) Later components have small eigenvalues, so their weights have a large variance. A
        small $k$ removes these weights, which lowers the variance. It adds bias if the target
        depends on the dropped directions.""",
        rubric={
            "(a) Gives 79, with the reason.": 2,
            "(b) Names the units, the ignored target, and the use of the validation rows.": 3,
            "(c) Fits every step inside the folds, and tests on rows that chose nothing.": 3,
            "(d) Explains both the variance and the bias.": 2,
        },
    ),
    topic=REDUCING,
    section="regression",
    difficulty=2,
    minutes=15,
)
