"""Made-up answers that agree in substance and were each worded afresh, and ways to copy them."""

import random
import re

QUESTION = """Six typos in 200 prices lift the least-squares line well above most houses, but hardly
move the Huber line. Explain why, using the two gradients. What would the Huber line do if delta
were 10,000? beta = 0.5 beats plain descent, yet beta = 0.95 is the worst of the three, and its cost
goes up and down. Explain both facts."""

ESSAYS = [
    """The least squares gradient is proportional to the error, so the six typos have a very large
effect on the line. The Huber gradient is capped at delta, so the typos count no more than any other
point. If delta were 10,000 the Huber line would be the same as the least squares line. With beta =
0.5 momentum speeds up the descent in the flat direction, but with beta = 0.95 there is too much
momentum, so it overshoots the minimum and the cost goes up and down.""",
    """In least squares the gradient grows with the residual, which means the six typos dominate and
pull the line up. In the Huber gradient the residual is clipped at delta, so they have a very small
effect on the line. If delta were 10,000 nothing would be clipped and we would get the least squares
line. Some momentum helps because the steps add up, but beta = 0.95 keeps too much of the old
velocity, so it overshoots the minimum and oscillates.""",
    f"""{QUESTION} Large errors give a large gradient under least squares, while Huber limits each
one to delta. With 10,000 the limit is never reached, so both lines are the same. Momentum builds up
speed along the valley, and too much of it carries the weights past the bottom and back again.""",
    f"""{QUESTION} Because squaring makes outliers matter a lot, and Huber is linear for big errors.
It would be the same as the least squares line. A little momentum gets there faster, whereas 0.95
cannot stop in time, like a heavy ball in a bowl, so the cost oscillates before it settles.""",
    """Each house adds its error times x to the gradient. A price with an extra zero is wrong by
about 1,500, which is as much as dozens of normal houses, and the line has to rise until the rest
balance it. Huber replaces that 1,500 by 30. At 10,000 every error is below delta and Huber is least
squares. The velocity averages past gradients, which helps when they agree; at 0.95 it remembers
about twenty steps and is still moving when it reaches the minimum.""",
    """The six typos lift the least squares line because the gradient is proportional to the error
and their errors are huge. They hardly move the Huber line because its gradient is at most delta for
each point. If delta were 10,000 the Huber line would match the least squares line. beta = 0.5 beats
plain descent since it takes bigger steps in the right direction. beta = 0.95 is the worst because
it overshoots, and that is why its cost goes up and down.""",
    """(a) MSE punishes big mistakes quadratically so outliers get a lot of weight, Huber only
linearly once the error is bigger than delta. For a huge delta it would move up to the other line.
(b) Momentum accumulates gradients that point the same way and so converges faster than plain
descent. When beta is close to 1 there is almost no friction and the weights swing around the
minimum, so the cost goes up and down.""",
    """The gradient of least squares is proportional to the size of the error, so outliers pull the
line towards them. For Huber the gradient is constant for errors larger than delta, so the outliers
have a limited effect. With delta = 10,000 all errors are in the quadratic part, so the Huber line
would be the same as the least squares line. Momentum with beta = 0.5 accelerates convergence, but
with beta = 0.95 it overshoots the minimum and has to come back, so the cost goes up and down.""",
    "I do not know.",
    "I do not know.",
]

PROGRAMS = [
    """def challenge(train, new):
    from sklearn.linear_model import Ridge
    def features(table):
        out = table.drop(columns="strength", errors="ignore").copy()
        out["log_age"] = np.log(out["age"])
        out["ratio"] = out["water"] / (out["cement"] + out["slag"] + out["ash"])
        out["both"] = out["log_age"] * out["ratio"]
        return out.to_numpy(dtype=float)
    X, Z = features(train), features(new)
    mean, spread = X.mean(axis=0), X.std(axis=0)
    best, lowest = None, np.inf
    for alpha in [0.01, 0.1, 1, 10]:
        model = Ridge(alpha=alpha).fit((X[:500] - mean) / spread, train["strength"][:500])
        error = np.mean((model.predict((X[500:] - mean) / spread) - train["strength"][500:]) ** 2)
        if error < lowest:
            best, lowest = model, error
    return best.predict((Z - mean) / spread)""",
    """def challenge(train, new):
    from sklearn.linear_model import Ridge
    y = train["strength"].to_numpy()
    both = pd.concat([train.drop(columns="strength"), new])
    both["log_age"] = np.log(both["age"])
    both["ratio"] = both["water"] / both["cement"]
    X = both.to_numpy(dtype=float)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    errors = []
    for alpha in [0.01, 0.1, 1, 10]:
        model = Ridge(alpha=alpha).fit(X[:500], y[:500])
        errors.append(np.mean((model.predict(X[500 : len(y)]) - y[500:]) ** 2))
    model = Ridge(alpha=[0.01, 0.1, 1, 10][np.argmin(errors)]).fit(X[: len(y)], y)
    return model.predict(X[len(y) :])""",
    """def challenge(train, new):
    def design(table):
        columns = [np.ones(len(table)), np.log(table["age"]), table["water"] / table["cement"]]
        for name in ["cement", "slag", "ash", "water"]:
            columns.append((table[name] - train[name].mean()) / train[name].std())
            columns.append(columns[-1] ** 2)
        return np.column_stack(columns)
    X, y = design(train), train["strength"].to_numpy()
    w = np.linalg.solve(X.T @ X + 0.1 * np.eye(X.shape[1]), X.T @ y)
    print("training error", np.sqrt(np.mean((X @ w - y) ** 2)))
    return np.clip(design(new) @ w, y.min(), y.max())""",
    """def challenge(train, new):
    from sklearn.linear_model import RidgeCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler
    train, new = train.copy(), new.copy()
    for table in (train, new):
        table["age"] = np.log(table["age"])
        table["ratio"] = table["water"] / (table["cement"] + table["slag"] + table["ash"])
    model = make_pipeline(StandardScaler(), PolynomialFeatures(2), RidgeCV(np.logspace(-3, 3)))
    model.fit(train.drop(columns="strength"), train["strength"])
    return model.predict(new)""",
]
SHORT = """def descend(gradient, w, eta, steps):
    w = np.array(w, dtype=float)
    for _ in range(steps):
        w = w - eta * gradient(w)
    return w"""


def reworded(essay, changes, seed):
    rng, words = random.Random(seed), essay.split()
    for place in rng.sample(range(len(words)), changes):
        words[place] = rng.choice(["", "quite", f"really {words[place]}", "basically"])
    return " ".join(words)


def disguised(program):
    """New names for all variables, a comment, other spacing and one more line."""
    assigned = r"(\w+)(?:, (\w+))? = |for (\w+) in|def (\w+)\((\w+)"
    for name in {name for found in re.findall(assigned, program) for name in found if name}:
        program = re.sub(rf"(?<![\w.\"]){name}\b(?!=)", f"my_{name}", program)
    head, *body = program.replace(", ", ",").splitlines()
    return "\n".join([head, "    # my own work", *body[:-1], "    print('done')", body[-1]])
