"""Made-up crashing answers of a beginner, and words of the advice that each must get."""

import numpy as np
import pandas as pd
import pytest
from IPython.core.compilerop import CachingCompiler

from mlcourse_lib.checks.calling import LocalAnswer

X, Y, W = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 2, 4]), np.array([0.5, 1])
TRAIN = pd.DataFrame({"carat": [0.5, 1, 2, 3], "cut": list("abab"), "price": [1.5, 2.5, 3.5, 5.5]})

# Each line is the body of `f(X, y, w)`, with ` ; ` for a new line, then the advice's words.
ARRAYS = """
return (X @ w - y) ^ 2 # A power is `**`
e = X @ w - y ; return np.mean(e^2) / 2 # A power is `**`
return np.mean((X * w - y) ** 2) # The matrix product is `@`
p = X * w ; e = p - y # The matrix product is `@`
return X.T @ (y - w * X) # The matrix product is `@`
return np.multiply(X, w) - y #! `[:, None]`
return [y - 1] / [y + 1] # use round brackets
return X.T(y) # write `*` or `@`
return X.size(0) # `.shape[0]`
n = 3, ; return 1 / n # A comma
return X / map(max, X.T) # `np.array(list(...))`
return np.inverse(X) # `np.linalg.inv(A)`
return X.min(axis="columns") # an axis is a number
return (X @ X.T) @ X.T # `A.T @ A` is d by d
return np.column_stack([np.ones(3), X]) @ w # column of ones
return np.column_stack([y, X]) @ w #! column of ones
return X.T @ X + np.eye(3) # identity matrix
return y[y > 1] - y # selection of the rows
return y[[0, 1, 2]] - w #! selection
y[0] = X[0] * w # dot product is `@`
y[0] = X[0] + w #! dot product
X[:, 0] = X[0] # fits a row
y[y > 1] = 2 * y # The mask selects
for j in range(len(X)): X[:, j] # counts the rows
return sum(X[i] for i in range(X.size)) # `.size` counts
for i in range(4): X[i] #! counts
s = X.std() ; s[0] = 1 # Without `axis=`
s = y.std() ; s[0] = 1 #! axis
return y[y.min()] # `np.argmin`
return y[0, 2] # with a colon
out = [] ; for v in y: out = out.append(v) # returns `None`
for v in y.copy().sort(): pass # returns `None`
return {}.get(w) # cannot be an array
return y.groupby(y) # belongs to pandas
def g(y, w): return X @ w ; return g(w, y) # opposite order
def g(y, w): return X @ y ; return g(y, w) #! opposite order
return X * y # use `@` in place of `*`
return X.T * X # The matrix product is `@`
return X - X.min(axis=1) # `axis=0` one for each column
m = np.mean(X, 1) ; return X / m # `axis=0` one for each column
return X - y # one entry for each row
return y - X #! mean to combine
return y * X @ w # `v[:, None]`
return y * X @ w #! in place of `*`
return np.mean(y * X, axis=0) #! in place of `*`
return (X * y).sum(axis=0) #! in place of `*`
return np.sum(y * X) # in place of `*`
return w - y # lengths differ
return X[1:] - X # shapes do not fit
return w @ X # in the other order
return X.T @ w # without the `.T`
return X.T @ y @ X #! other order
return X.minimum() # `.min()`
k = np.arange(3) ; return k == 1 & k == 2 # brackets around each comparison
z = np.linalg.lstsq(X, y) ; return X @ z # return a tuple
for i in range(3): v = v - 1 # starting value
return np.linalg.norm(X, w) # subtract first
return np.dot(X, y) # in the other order, or with one side transposed
return X.dot(X) # `.T`
return w @ y # same length
return 0.5 @ w # single number
return X.mean() @ w # Without `axis=`
return X.mean() @ w #! `*`
return y.mean() @ w #! `axis=`
v = 0 ; return X @ v # `np.zeros(d)`
v = np.zeros(len(X)) ; return X @ v # You chose the vector's length
v = np.zeros(len(X)) ; return X @ v #! `.T`
return y @ X[0] # as long as a column
return y @ w #! as long as a column
return X[:, 0] @ w # as long as a row
return X @ y # the two arrays that you mean
e = np.sum(y) ; return X.T @ e # leave that step out
g = np.zeros(3) ; g += X[0] # You chose the vector's length
v = [] ; return 0.5 * v # empty list
Z = np.array([]) ; Z[:, 0] = y # empty array
return 1 in y[0] # use `==`
d = np.sum(X) ; return np.argmin(d, axis=1) # Without `axis=`
d = np.sum(X) ; return min(d) # Without `axis=`
Z = X.copy() ; Z[0] = y # The place is a row
for row in X: ;     d = row - w ;     if d < 1: pass # a sum or an index is missing
for c in w: ;     if y > c: pass #! a sum
for c in w: ;     z = not y > c #! a sum
for i in range(2): ;     if y < 1: pass # `np.where`
a = list(y).sort() ; return [v for v in a] # return nothing
a, b = np.unique(y) # `return_counts=True`
a = [] ; return sum(a) / len(a) # empty
def g(): pass ; return g.predict(X) # Call it directly
return X[0, 0] @ w # single number
w -= X ; return w # larger shape
a = np.zeros(2, int) ; a += w # holds integers
return y[y > 1 & y < 3] # brackets around each comparison
return np.arange(3) ** -1 # negative power
return 1 / int(X[0, 1]) # is 0
n = X.shape ; return 1 / n # `.shape` is a tuple
return 1 / (2 * X.shape) # tuple
return [1, 2] - 1 # plain list
return [v for v in y] ** 2 # plain list
out = [] ; out += 1.5 # `.append(x)`
return -[1, 2] # list
return (y > 1) - (y > 2) # `.astype(int)`
return (v for v in y) / 3 # generator
return "n" / 2 # text
return y - y.mean # Call the function
return X.min.T # Call the function
return np.sqrt(y.sum) # Call the function
return len[y] # round brackets
return range[3] # round brackets
return y.sort()[0] # returns `None`
out = [] ; out = out.append(1) ; out.append(2) # returns `None`
def g(): pass ; return g() + 1 # lack a `return`
best = None ; return y[0] < best # still `None`
return mean(y) # write `np.` before
return sqrt(2) # write `np.` before
return inv(X) # `np.linalg.`
return numpy.mean(y) # short name
return math.sqrt(2) # not been imported
return x @ w # name that has no value
return y.sum() / n # name that has no value
return length(y) # function that is not defined
return true # `True`
total += 1 # starting value
sum = sum(y) # hides it
if len(y) > 5: best = 1 ; return best # before any line has set it
return y.length # `len(a)`
return np.len(y) # `len(a)`
return np.inv(X) # `np.linalg`
return np.sqr(y) # nothing of this name
return X.t # capitals
return y.abs() # `np.NAME(...)`
y.append(1) # cannot grow
return X.iloc[0] # belongs to pandas
return y.index(1) # belongs to lists
return [1, 2].mean() # plain list
return len(y).sum() # single number
return y[0].sqrt() # `np.NAME(x)`
return np.linalg.lstsq(X, y).T # tuple
return X.shape(0) # no round brackets
n, d = X.shape() # Leave out the round brackets
return X.T() # attribute
return y(0) # square brackets
return 2(y - 1) # write `*`
n = 3 ; return (1 / n)(y) # write `*`
sum = 0 ; return sum(y) # hides it
return np.linalg(X) # module
return sum(X, axis=0) # no `axis`
return range(y) # `len(a)`
return range(X.shape) # `len(a)`
return range(3 / 2) # must be an integer
return len(y[0]) # length of a single number
return sum(y[0]) # single number
return min([]) # empty
return float(y) # one number
return round(y) # one number
import math ; return math.sqrt(y) # `math`
return max(y, 0) # `np.maximum`
return min(X) # `axis=`
if y > 1: return 1 # one True or False
if y: return 1 # one True or False
return y > 0 and y < 2 # one True or False
return [r for r in X if r > 0] # one True or False
return 1 if y == w[0] else 0 # one True or False
for i in len(y): pass # `range(n)`
return [i for i in X.shape[0]] # `range(n)`
for i, v in y: pass # `enumerate(a)`
n, d = y.shape # one number for each axis
a, b = y # number of names
a, b = y.sum() # only one value
return np.zeros(3, 2) # `np.zeros((n, d))`
return np.zeros(w) # `a.shape`
return np.ones(3 / 1) # must be an integer
return np.array(1, 2) # one list
return np.concatenate(w, y) # one list
return np.hstack(w, y) # one list
return np.concatenate([w[0], y]) # single number
return np.vstack([w, y]) # same length
return np.hstack([X, y]) # number of axes
return np.array([w, y]) # different lengths
return np.max(y, 0.5) # `np.maximum`
return np.min(w, y) # `np.minimum`
return np.sum(w, y) # second argument is an axis
return np.maximum(y - 1) # passes only one
return np.maximum(y - 1) #! `np.max`
return np.minimum(X, axis=0) # `np.min`
return np.where(y > 1, 0) # needs a condition
return y.sum(axis=1) # axis that the array does not have
return y[y > 9].max() # empty
return X.reshape(4, 2) # must multiply
return np.linalg.inv(X) # square
return np.linalg.solve(X.T @ X, y) # right side
return np.linalg.inv(X @ X.T * 0) # singular
return np.linalg.inv(y) # needs a matrix
return np.dot(X) # wrong number of arguments
return np.append(y) # wrong number of arguments
return y.mean(dim=0) # does not have
def g(a, b): pass ; return g(1) # wrong number of arguments
return y[3] # past the end
return X[np.array([1, 3])] # past the end
return X.T[np.argsort(y)] # NONE
return [y[i + 1] for i in range(3)] # past the end
return [X[i] * y for i in range(3)] # lengths differ
return y[3 / 2] # `//`
return y[:3 / 2] # `//`
for v in y: y[v] # not their positions
return y[w] # has floats
return y[0][0] # single number
return y[0, 1] # more parts than
return y.shape[1] # fewer axes
return X[w > 0] # mask
return X[[0, 1], [0, 1, 1]] # `np.ix_`
return X["a"] # by position
return [1, 2, 3][y > 1] # plain list
out = [] ; out[0] = 1 # `.append(x)`
out = np.zeros(3) ; out[0] = X[0] * w # holds one number
X[0] = y # another shape
return {"a": 1}["b"] # key
node = {"left": 1} ; return node[left] # needs quotes
node = {"left": 1} ; return node[side] # name that has no value
return f(X, y, w) # calls itself
raise X @ w # `return`
import numpi # imports
assert len(y) == 5 # `assert`
raise ValueError("operands could not be broadcast") # NONE
raise KeyError("price") # NONE
return np.cov(X, ddof=0.5) # NONE
return int("a") # NONE
return [y].pop() @ X.T # NONE
"""
# The body of `f(train, new)`.
TABLES = """
return new["price"] # `new` has no target
return new[carat] # needs quotes
return [row["carat"] for row in new] # names of its columns
return new.cut.lower() # `.str`
return pd.concat(train, new) # one list
return Model().fit(train.price, train[["carat"]]) # features first
return new.price # `new` has no target
return new.drop(columns="price") # `new` has no target
return new[train.columns] # `new` has no target
return train.drop(columns="price")["price"] # no column of this name
return train["Carat"] # no column of this name
return train.weight # no column and no method
return train.drop("price") # `drop(columns=...)`
return train["carat", "cut"] # double brackets
return train[:, 0] # `.iloc[i, j]`
return train[0] # `.iloc[i]`
return train[train.carat > 1].price[0] # `.iloc[i]`
return train.iloc[:, "cut"] # takes positions
return train.loc["cut"] # chooses rows
return train.carat.reshape(-1, 1) # `.to_numpy()`
if train.carat > 1: pass # one True or False
t = train.dropna(inplace=True) ; return t.price # returns `None`
return train.mean() # column of text
return np.log(train) # column of text
return np.linalg.lstsq(train[["carat", "cut"]], train.price) # column of text
return np.linalg.lstsq(pd.get_dummies(train[["carat", "cut"]]), train.price) # `dtype=float`
A = pd.get_dummies(train).to_numpy() ; return np.linalg.solve(A.T @ A, A[0]) # `dtype=float`
return Model().fit(train[["carat", "cut"]], train.price) # column of text
return Model().fit(train.carat, train.price) # two axes
return Model.fit(train[["carat"]], train.price) # `()`
return Model().predict(new[["carat"]]) # not been fitted
return Model().coef_ # `fit` first
return Model().fit(new[["carat"]], train.price) # different numbers of rows
return Model().fit(train[["carat"]] * np.nan, train.price) # missing
return Model().fit(train.cut.map({"a": 1}).to_frame(), train.price) # its dict lacks
t = train.assign(size=1) ; return new["size"] # Another of your tables
return train["weight"] #! capitals
m = Model().fit(pd.get_dummies(train), train.price) ; m.predict(pd.get_dummies(new)) # among your features
m = Model().fit(pd.get_dummies(train.cut), train.price) ; m.predict(pd.get_dummies(new.cut)) # other columns
"""  # noqa: E501


def crash_in(parameters, body, *arguments, **names):
    source = "\n    ".join([f"def f({parameters}):", *body.split(" ; ")])
    namespace = {"np": np, "pd": pd, **names}
    exec(compile(source, CachingCompiler().cache(source), "exec"), namespace)
    return LocalAnswer(namespace, "f", "all", ()).call(arguments, {}).crash


def mistold(table, parameters, *arguments, **names):
    """`NONE` stands for no advice, and `#!` for words that the advice must not have."""
    for line in table.strip().splitlines():
        body, _, words = line.partition(" #")
        crash = crash_in(parameters, body, *arguments, **names)
        if words == " NONE":
            is_right = crash.advice == ""
        else:
            is_right = (words[1:].strip() in crash.advice) != words.startswith("!")
        if not is_right:
            yield f"{line}\n    {crash}"


@pytest.mark.filterwarnings("ignore")
def test_a_crash_on_arrays_is_told_its_cause():
    assert "\n".join(mistold(ARRAYS, "X, y, w", X, Y, W)) == ""


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("library", ["sklearn.linear_model", "mlcourse_lib.models"])
def test_a_crash_on_tables_is_told_its_cause(library):
    model = pytest.importorskip(library).Ridge
    new = TRAIN.drop(columns="price")[:1]
    assert "\n".join(mistold(TABLES, "train, new", TRAIN, new, Model=model)) == ""


def test_the_values_are_shown_and_stay_out_of_the_advice():
    crash = crash_in("X, y, w", "return X * w - y", X, Y, W)
    assert crash.values == "X * w is an array of shape (3, 2)\ny is an array of shape (3,)"
    assert "[:, None]" not in crash.advice and "3" not in crash.advice
    assert crash_in("X, y, w", "return x", X, Y, W).values == "a similar name is X"


def test_a_crash_inside_a_given_function_points_to_its_arguments():
    assert "you were given" in crash_in("g, w", "return g(w[0])", lambda w: w[1], W).advice
    assert "number of arguments" in crash_in("g, w", "return g(w, 1)", lambda w: w, W).advice


def test_a_given_function_that_gets_a_number_for_an_array_says_so():
    assert "passes one number" in crash_in("g, w", "return g(w[0])", lambda w: w[1], W).advice


def test_a_missing_function_is_compared_with_the_given_ones_before_numpy():
    crash = crash_in("grad, w", "return gradient(w)", lambda w: w, W)
    assert "np." not in crash.advice and crash.values == "a similar name is grad"
    assert "not store" in crash_in("fit, w", "fit(w) ; predict(w)", lambda w: w, W).advice
    assert "`np.`" in crash_in("grad, w", "return sqrt(w)", lambda w: w, W).advice


def test_a_given_function_that_was_overwritten_is_named_as_the_cause():
    assert "was a function" in crash_in("g, w", "g = g(w) ; g(w)", lambda w: w, W).advice


def test_a_chain_of_calls_over_several_lines_is_followed():
    body = "return (y ; .copy() ; .sum(axis=1))"
    assert "axis that the array" in crash_in("X, y, w", body, X, Y, W).advice


def test_looking_at_the_values_changes_nothing_and_prints_nothing(capsys):
    body = "def g(): print('again'); return y ; return g() + log.pop() * w"
    crash_in("X, y, w", body, X, Y, W, log=(log := [1, 2]))
    assert log == [1] and capsys.readouterr().out == "again\n"
