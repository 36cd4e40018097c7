"""Made-up answers to assignment 09."""

import numpy as np
import pandas as pd

from mlcourse_lib.grading.standard.answers import equivalent, right, slip, wrong


@right("minutes_late")
def late_by_cases(planned, actual):
    late = (actual // 100 - planned // 100) * 60 + actual % 100 - planned % 100
    late = late % 1440
    return np.where(late >= 1380, late - 1440, late)


@right("minutes_late")
def late_by_the_missing_forty(planned, actual):
    return np.mod(actual - planned - 40 * (actual // 100 - planned // 100) + 60, 1440) - 60


slip(
    "minutes_late",
    "not 100",
    "(minutes(actual) - minutes(planned) + 60) % 1440 - 60",
    "actual - planned",
)
slip("minutes_late", "either direction", " + 60) % 1440 - 60", ")")
slip("minutes_late", "almost a day", " + 60) % 1440 - 60", ") % 1440")
slip("minutes_late", "long delay", "+ 60)", "+ 720)", "- 60", "- 720")


@right("one_hot")
def one_hot_by_position(train, new, least):
    common = sorted(v for v in set(train.dropna()) if sum(train == v) >= least)
    return np.eye(len(common) + 1)[[common.index(v) if v in common else -1 for v in new]]


@right("one_hot")
def one_hot_as_a_table(train, new, least):
    sizes = train.groupby(train).size()
    table = pd.get_dummies(new).reindex(columns=sizes[sizes >= least].index, fill_value=False)
    return table.assign(rest=~table.any(axis=1)).astype(float)


slip("one_hot", "frequency", "sorted(", "list(")
slip("one_hot", "exactly", ">= least", "> least")
slip("one_hot", "Learn the columns", "train.value", "new.value")
slip("one_hot", "never seen", "~new.isin(common)", "new.isin(counts.index[counts < least])")
slip("one_hot", "A gap belongs", "~new.isin(common)", "~new.isin(common) & new.notna()")
slip("one_hot", "A rare training value", "~new.isin(common)", "~new.isin(train.dropna())")
slip(
    "one_hot",
    "counted along with",
    "train.value_counts()",
    "pd.concat([train, new]).value_counts()",
)


@right("record_so_far")
def record_by_table(day, carrier, trouble, default):
    known = np.equal.outer(carrier, carrier) & np.greater.outer(day, day)
    return np.where(known.any(axis=1), known @ trouble / known.sum(axis=1), default)


@right("record_so_far")
def record_by_series(day, carrier, trouble, default):
    outcomes = pd.Series(trouble)
    shares = [outcomes[(day < day[i]) & (carrier == carrier[i])].mean() for i in range(len(day))]
    return pd.Series(shares).fillna(default)


slip("record_so_far", "every day", " & (day < today)", "")
slip("record_so_far", "own day", "day < today", "day <= today")
slip("record_so_far", "not sorted", "day < today", "np.arange(len(day)) < len(shares)")
slip("record_so_far", "pooled", "(carrier == airline) & ", "")
slip("record_so_far", "A clean record gets", "len(known)", "known.any()")
slip("record_so_far", "Only the day before", "day < today", "day == today - 1")
slip(
    "record_so_far",
    "Only rows above the",
    "(day < today)",
    "(day < today) & (np.arange(len(day)) < len(shares))",
)
slip(
    "record_so_far",
    "Shift by a day",
    "(day < today)",
    "((day < today) | (day == today) & (np.arange(len(day)) < len(shares)))",
)
slip("record_so_far", "cut to whole numbers", "np.array(shares)", "np.array(shares, dtype=int)")


@right("fit_and_predict")
def pipeline_by_hand(train, new):
    from sklearn.linear_model import Ridge

    numbers = new.select_dtypes("number").columns
    filled = train[numbers].fillna(train[numbers].median())

    def features(table):
        scaled = (table[numbers].fillna(filled.median()) - filled.mean()) / filled.std(ddof=0)
        return pd.get_dummies(table[new.columns].assign(**scaled))

    X = features(train)
    return Ridge().fit(X, train.y).predict(features(new).reindex(columns=X.columns, fill_value=0))


@right("fit_and_predict")
def pipeline_by_selector(train, new):
    from sklearn import compose, impute, linear_model, pipeline, preprocessing

    fill = pipeline.make_pipeline(
        impute.SimpleImputer(strategy="median"), preprocessing.StandardScaler()
    )
    columns = compose.ColumnTransformer(
        [("numbers", fill, compose.make_column_selector(dtype_include="number"))],
        remainder=preprocessing.OneHotEncoder(handle_unknown="ignore"),
    )
    X = columns.fit_transform(train.drop(columns="y"))
    return linear_model.Ridge().fit(X, train.y).predict(columns.transform(new))


slip("fit_and_predict", "with the mean", 'strategy="median"', "")
slip("fit_and_predict", "not standardised", ", StandardScaler())", ")")
slip(
    "fit_and_predict",
    "is dropped",
    'handle_unknown="ignore"',
    'handle_unknown="ignore", drop="first"',
)
slip("fit_and_predict", "lacks", 'handle_unknown="ignore"', "")


@right("auc")
def auc_by_signs(y, p):
    return (np.sign(np.subtract.outer(p[y], p[~y])).mean() + 1) / 2


@right("auc")
def auc_by_loops(y, p):
    return np.mean([0.5 if a == b else float(a > b) for a in p[y] for b in p[~y]])


slip("auc", "for nothing", " + np.mean(positive == negative) / 2", "")
slip("auc", "as wins", " / 2", "")
slip("auc", "swapped", "positive > negative", "positive < negative")


@right("best_recall")
def recall_by_loop(y, p, least):
    for t in np.unique(p):
        if np.sum(y & (p >= t)) / np.sum(p >= t) >= least:
            return np.sum(y & (p >= t)) / np.sum(y)
    return 0


@right("best_recall")
def recall_by_table(y, p, least):
    warned = p >= p[:, None]
    caught = warned @ y.astype(int)
    return np.max(caught * (caught / warned.sum(axis=1) >= least)) / y.sum()


@wrong("best_recall", "first threshold")
def recall_that_gives_up(y, p, least):
    best = 0
    for t in np.unique(p)[::-1]:
        if y[p >= t].mean() < least:
            break
        best = np.mean(p[y] >= t)
    return best


slip("best_recall", "equals the threshold", "p[y] >= t", "p[y] > t")
slip("best_recall", "Return the recall", "np.mean(p[y] >= t)", "y[p >= t].mean()")
slip("best_recall", "exactly equal", ">= least", "> least")
slip("best_recall", "warn of everyone", "for t in p", "for t in p[p > p.min()]")
slip("best_recall", "divides by all the rows", "np.mean(p[y] >= t)", "np.mean(y & (p >= t))")
slip(
    "best_recall",
    "grid of thresholds",
    "for t in p if",
    "for t in np.linspace(0, p.max(), 1001) if",
)
slip("best_recall", "or rounding", "    recalls =", "    p = p.round(4)\n    recalls =")


@wrong("best_recall", "rows of equal score")
def cuts_after_each_row(y, p, least):
    caught = np.cumsum(y[np.argsort(-p, kind="stable")])
    return np.max(caught * (caught / np.arange(1, len(y) + 1) >= least)) / y.sum()


@right("true_chance")
def chance_by_counts(p, kept):
    return kept * p / (kept * p + 1 - p)


@right("true_chance")
def chance_by_log_odds(p, kept):
    from scipy.special import expit, logit

    return expit(logit(p) + np.log(kept))


slip("true_chance", "odds that were scaled", "p / (p + (1 - p) / kept)", "p * kept")
slip("true_chance", "wrong way", "/ kept", "* kept")
slip("true_chance", "back into", "p + (1", "(1")
slip("true_chance", "The divisor is not the whole population", "(1 - p) / kept", "1 / kept")


@right("resampled_gaps")
def gaps_by_rows(loss_a, loss_b, day, draws):
    return [np.concatenate([(loss_a - loss_b)[day == k] for k in draw]).mean() for draw in draws]


@right("resampled_gaps")
def gaps_by_weights(loss_a, loss_b, day, draws):
    times = np.array([np.bincount(draw, minlength=len(draw))[day] for draw in draws])
    return times @ (loss_a - loss_b) / times.sum(axis=1)


slip(
    "resampled_gaps",
    "busy day",
    "totals[draws].sum(axis=1) / counts[draws].sum(axis=1)",
    "(totals / counts)[draws].mean(axis=1)",
)
slip(
    "resampled_gaps",
    "only once",
    "totals[draws].sum(axis=1) / counts[draws].sum(axis=1)",
    "[(loss_a - loss_b)[np.isin(day, draw)].mean() for draw in draws]",
)
slip("resampled_gaps", "varies", "counts[draws].sum(axis=1)", "len(day)")
slip(
    "resampled_gaps", "divides by the number of days", "counts[draws].sum(axis=1)", "draws.shape[1]"
)
slip(
    "resampled_gaps",
    "numbers of flights",
    "totals[draws].sum(axis=1) / counts[draws].sum(axis=1)",
    "(loss_a - loss_b)[draws].mean(axis=1)",
)


@right("half_widths")
def widths_by_counting(residuals, scales, new_scales, percent):
    for k, q in enumerate(sorted(np.abs(residuals / scales)), start=1):
        if 100 * k >= percent * (len(scales) + 1):
            return q * new_scales


@right("half_widths")
def widths_from_the_top(residuals, scales, new_scales, percent):
    spare = (100 - percent) * (len(scales) + 1) // 100
    return new_scales * np.sort(np.abs(residuals) / scales)[-spare]


slip("half_widths", "own scales", " / scales", "")
slip("half_widths", "absolute values", "abs(residuals)", "residuals")
slip("half_widths", "too low", "len(residuals) + 1", "len(residuals)")
slip("half_widths", "too high", "[k - 1]", "[min(k, len(scales) - 1)]")
slip(
    "half_widths",
    "blends",
    "np.sort(abs(residuals) / scales)[k - 1]",
    "np.quantile(abs(residuals) / scales, percent / 100)",
)
slip(
    "half_widths",
    "needs no rounding up",
    "int(np.ceil(percent * (len(residuals) + 1) / 100))",
    "percent * (len(residuals) + 1) // 100 + 1",
)
slip(
    "half_widths",
    "sorted before they are scaled",
    "np.sort(abs(residuals) / scales)",
    "(np.sort(abs(residuals)) / scales)",
)
slip("half_widths", "never to the nearest", "np.ceil", "np.round")

equivalent(
    "minutes_late",
    "the same hour for every real clock time",
    "clock // 100 -> clock // 99",
    "actual // 100 -> actual // 99",
    "planned // 100 -> planned // 99",
)
slip(
    "minutes_late",
    "on the same day",
    "(minutes(actual) - minutes(planned) + 60) % 1440 - 60",
    "np.where((d := minutes(actual) - minutes(planned)) == -60, 1380, (d + 60) % 1440 - 60)",
)
slip("minutes_late", "The hours keep a fraction", "//", "/")


@wrong("minutes_late", "just after midnight")
def only_late_flights_wrap(planned, actual):
    late = actual // 100 * 60 + actual % 100 - (planned // 100 * 60 + planned % 100)
    return np.where(late < -60, late + 1440, late)


equivalent(
    "fit_and_predict",
    "the intercept absorbs a shift",
    "table[numbers].fillna(filled.median()) - filled.mean() -> "
    "table[numbers].fillna(filled.median()) + filled.mean()",
    "filled.mean() -> filled.sum()",
)
slip(
    "fit_and_predict",
    "The gaps in `new`",
    ".predict(new)",
    ".predict(new.fillna(new[numbers].median()))",
)
slip(
    "fit_and_predict",
    "The scaler is fitted",
    'SimpleImputer(strategy="median"), StandardScaler()',
    'StandardScaler(), SimpleImputer(strategy="median")',
)
slip("fit_and_predict", "Whole numbers are numbers", '"number"', '"float"')


@wrong("fit_and_predict", "its own mean and spread")
def scaler_fitted_twice(train, new):
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import OneHotEncoder, scale

    numbers, texts = (
        new.select_dtypes("number").columns,
        new.select_dtypes(exclude="number").columns,
    )
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(train[texts])

    def features(table):
        filled = table[numbers].fillna(train[numbers].median())
        return np.hstack([scale(filled), encoder.transform(table[texts])])

    return Ridge().fit(features(train), train["y"]).predict(features(new))


equivalent("auc", "ties are dealt with first", "a > b -> a >= b")
slip(
    "auc",
    "Ties are broken by",
    "positive, negative =",
    'p = p.argsort(kind="stable").argsort()\n    positive, negative =',
)
slip("auc", "Round nothing", "positive, negative =", "p = p.round(6)\n    positive, negative =")
slip(
    "auc",
    "divides by all n² pairs",
    "np.mean(positive > negative) + np.mean(positive == negative) / 2",
    "np.sum((positive > negative) + (positive == negative) / 2) / len(y) ** 2",
)
slip("auc", "only one `False` row", "p[y][:, None], p[~y]", "p[y][: (~y).sum()], p[~y][: y.sum()]")


@wrong("auc", "n(n - 1)/2")
def over_all_pairs(y, p):
    wins = np.sum(1 + np.sign(p[y][:, None] - p[~y])) / 2
    return wins / (len(y) * (len(y) - 1) / 2)
