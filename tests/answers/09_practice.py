"""Made-up answers to assignment 09."""

import numpy as np
import pandas as pd

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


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
    "The clock times are subtracted without being converted to minutes. An hour has 60 minutes, "
    "not 100.",
    "(minutes(actual) - minutes(planned) + 60) % 1440 - 60",
    "actual - planned",
)
slip("minutes_late", "A flight may cross midnight, in either direction.", " + 60) % 1440 - 60", ")")
slip(
    "minutes_late",
    "An early flight is reported as almost a day late.",
    " + 60) % 1440 - 60",
    ") % 1440",
)
slip(
    "minutes_late",
    "A long delay is reported as an early flight. A flight is at most one hour early.",
    "+ 60)",
    "+ 720)",
    "- 60",
    "- 720",
)


@right("one_hot")
def one_hot_by_position(train, new, least):
    common = sorted(v for v in set(train.dropna()) if sum(train == v) >= least)
    return np.eye(len(common) + 1)[[common.index(v) if v in common else -1 for v in new]]


@right("one_hot")
def one_hot_as_a_table(train, new, least):
    sizes = train.groupby(train).size()
    table = pd.get_dummies(new).reindex(columns=sizes[sizes >= least].index, fill_value=False)
    return table.assign(rest=~table.any(axis=1)).astype(float)


slip("one_hot", "The columns are in order of frequency. Sort them by name.", "sorted(", "list(")
slip("one_hot", "A value that appears exactly `least` times is common.", ">= least", "> least")
slip(
    "one_hot",
    "You count the values of `new`. Learn the columns from `train`.",
    "train.value",
    "new.value",
)
slip(
    "one_hot",
    "A value that was never seen belongs in the last column too.",
    "~new.isin(common)",
    "new.isin(counts.index[counts < least])",
)
slip(
    "one_hot",
    expect("A missing value belongs"),
    "~new.isin(common)",
    "~new.isin(common) & new.notna()",
)
slip(
    "one_hot",
    "A rare training value gets no 1 at all. It belongs in the last column.",
    "~new.isin(common)",
    "~new.isin(train.dropna())",
)
slip(
    "one_hot",
    "The values of `new` are counted along with those of `train`. Count `train` alone.",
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


slip(
    "record_so_far",
    "This still uses every day, later ones and the flight's own included.",
    " & (day < today)",
    "",
)
slip(
    "record_so_far",
    "The flight's own day is not yet known in the morning.",
    "day < today",
    "day <= today",
)
slip(
    "record_so_far",
    "You use the earlier rows. The table is not sorted, and a day has many rows.",
    "day < today",
    "np.arange(len(day)) < len(shares)",
)
slip(
    "record_so_far",
    "This averages over all carriers. Use only the flight's own carrier.",
    "(carrier == airline) & ",
    "",
)
slip(
    "record_so_far",
    "A carrier whose earlier flights had no trouble gets `default`. That is only for a carrier "
    "with no earlier flight.",
    "len(known)",
    "known.any()",
)
slip(
    "record_so_far",
    "Only the day before counts. Use all the earlier days.",
    "day < today",
    "day == today - 1",
)
slip(
    "record_so_far",
    "Only rows above the flight's own are searched. An earlier day may be anywhere in the table.",
    "(day < today)",
    "(day < today) & (np.arange(len(day)) < len(shares))",
)
slip(
    "record_so_far",
    "Flights of the same day that are higher in the table are counted. Shift by a day, not by a "
    "row.",
    "(day < today)",
    "((day < today) | (day == today) & (np.arange(len(day)) < len(shares)))",
)
slip(
    "record_so_far",
    "The fractions lose their decimal parts. An array like `day` holds only integers.",
    "np.array(shares)",
    "np.array(shares, dtype=int)",
)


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


slip(
    "fit_and_predict",
    "The missing values are filled with the mean, which is the imputer's default.",
    'strategy="median"',
    "",
)
slip("fit_and_predict", "The numbers are not standardised.", ", StandardScaler())", ")")
slip(
    "fit_and_predict",
    "A category's column is dropped. With a penalty, that changes the fit.",
    'handle_unknown="ignore"',
    'handle_unknown="ignore", drop="first"',
)
slip("fit_and_predict", expect("lacks"), 'handle_unknown="ignore"', "")


@right("auc")
def auc_by_signs(y, p):
    return (np.sign(np.subtract.outer(p[y], p[~y])).mean() + 1) / 2


@right("auc")
def auc_by_loops(y, p):
    return np.mean([0.5 if a == b else float(a > b) for a in p[y] for b in p[~y]])


slip(
    "auc",
    "Ties count for nothing here. Give each a half.",
    " + np.mean(positive == negative) / 2",
    "",
)
slip("auc", "Ties count as wins here. Give each a half.", " / 2", "")
slip(
    "auc",
    "The classes are swapped: this is 1 minus the AUC.",
    "positive > negative",
    "positive < negative",
)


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


@wrong(
    "best_recall",
    "You stop at the first threshold whose precision is too low. A lower threshold may have a "
    "high enough precision again.",
)
def recall_that_gives_up(y, p, least):
    best = 0
    for t in np.unique(p)[::-1]:
        if y[p >= t].mean() < least:
            break
        best = np.mean(p[y] >= t)
    return best


slip(
    "best_recall",
    "A row whose score equals the threshold gets a warning too.",
    "p[y] >= t",
    "p[y] > t",
)
slip(
    "best_recall",
    "This is a precision. Return the recall.",
    "np.mean(p[y] >= t)",
    "y[p >= t].mean()",
)
slip("best_recall", expect("exactly equal"), ">= least", "> least")
slip("best_recall", expect("warning for every row"), "for t in p", "for t in p[p > p.min()]")
slip(
    "best_recall",
    "This divides by all the rows. Recall is a share of the `True` ones.",
    "np.mean(p[y] >= t)",
    "np.mean(y & (p >= t))",
)
slip(
    "best_recall",
    expect("grid of thresholds"),
    "for t in p if",
    "for t in np.linspace(0, p.max(), 1001) if",
)
slip("best_recall", expect("or rounding"), "    recalls =", "    p = p.round(4)\n    recalls =")


@wrong(
    "best_recall",
    "This cuts between rows of equal score. A threshold gives a warning for all of them, or for "
    "none.",
)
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


slip(
    "true_chance",
    "You scale the probability. It is the odds that were scaled.",
    "p / (p + (1 - p) / kept)",
    "p * kept",
)
slip(
    "true_chance",
    "The correction goes the wrong way: real trouble is rarer than in the sample.",
    "/ kept",
    "* kept",
)
slip(
    "true_chance",
    "These are the corrected odds. Turn them back into probabilities.",
    "p + (1",
    "(1",
)
slip(
    "true_chance",
    "The divisor is not the whole population: the good flights are a share 1 - p of the sample.",
    "(1 - p) / kept",
    "1 / kept",
)


@right("resampled_gaps")
def gaps_by_rows(loss_a, loss_b, day, draws):
    return [np.concatenate([(loss_a - loss_b)[day == k] for k in draw]).mean() for draw in draws]


@right("resampled_gaps")
def gaps_by_weights(loss_a, loss_b, day, draws):
    times = np.array([np.bincount(draw, minlength=len(draw))[day] for draw in draws])
    return times @ (loss_a - loss_b) / times.sum(axis=1)


slip(
    "resampled_gaps",
    "You average the days' means. A busy day has more flights, and counts more.",
    "totals[draws].sum(axis=1) / counts[draws].sum(axis=1)",
    "(totals / counts)[draws].mean(axis=1)",
)
slip(
    "resampled_gaps",
    "A day that is drawn twice counts only once here.",
    "totals[draws].sum(axis=1) / counts[draws].sum(axis=1)",
    "[(loss_a - loss_b)[np.isin(day, draw)].mean() for draw in draws]",
)
slip(
    "resampled_gaps",
    "You divide by n, but a resample's number of flights varies.",
    "counts[draws].sum(axis=1)",
    "len(day)",
)
slip(
    "resampled_gaps",
    "This divides by the number of days. Divide by the number of flights in the resample.",
    "counts[draws].sum(axis=1)",
    "draws.shape[1]",
)
slip(
    "resampled_gaps",
    "`draws` holds the numbers of days, and you use them as the numbers of flights.",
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


slip(
    "half_widths",
    "The held-out errors must be measured in units of their own scales.",
    " / scales",
    "",
)
slip(
    "half_widths",
    "An error below the prediction counts too. Take absolute values, before you sort.",
    "abs(residuals)",
    "residuals",
)
slip(
    "half_widths",
    "The rank is one too low: the new row makes n + 1, and you round up.",
    "len(residuals) + 1",
    "len(residuals)",
)
slip(
    "half_widths",
    "The rank is one too high: the kth smallest has the index k - 1.",
    "[k - 1]",
    "[min(k, len(scales) - 1)]",
)
slip(
    "half_widths",
    "`np.quantile` interpolates between two neighbouring errors. The guarantee needs the kth "
    "smallest.",
    "np.sort(abs(residuals) / scales)[k - 1]",
    "np.quantile(abs(residuals) / scales, percent / 100)",
)
slip(
    "half_widths",
    expect("needs no rounding up"),
    "int(np.ceil(percent * (len(residuals) + 1) / 100))",
    "percent * (len(residuals) + 1) // 100 + 1",
)
slip(
    "half_widths",
    "The errors are sorted before they are scaled, so each is divided by another row's scale.",
    "np.sort(abs(residuals) / scales)",
    "(np.sort(abs(residuals)) / scales)",
)
slip("half_widths", expect("never to the nearest"), "np.ceil", "np.round")

equivalent(
    "minutes_late",
    "the same hour for every real clock time",
    "clock // 100 -> clock // 99",
    "actual // 100 -> actual // 99",
    "planned // 100 -> planned // 99",
)
slip(
    "minutes_late",
    expect("on the same day"),
    "(minutes(actual) - minutes(planned) + 60) % 1440 - 60",
    "np.where((d := minutes(actual) - minutes(planned)) == -60, 1380, (d + 60) % 1440 - 60)",
)
slip("minutes_late", "The hours keep a fraction: 1530 / 100 is 15.3. Use `//`.", "//", "/")


@wrong("minutes_late", "A flight planned just after midnight may leave early, the day before.")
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
    "The missing values in `new` are filled with its own median. Use the one learned from `train`.",
    ".predict(new)",
    ".predict(new.fillna(new[numbers].median()))",
)
slip(
    "fit_and_predict",
    "The scaler is fitted before the missing values are filled. Fill first, then standardise.",
    'SimpleImputer(strategy="median"), StandardScaler()',
    'StandardScaler(), SimpleImputer(strategy="median")',
)
slip("fit_and_predict", expect("Whole numbers are numbers"), '"number"', '"float"')


@wrong(
    "fit_and_predict",
    "`new` is standardised by its own mean and standard deviation. Fit the scaler on `train` "
    "alone.",
)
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
    "Ties are broken by position in the array. Equal scores count a half.",
    "positive, negative =",
    'p = p.argsort(kind="stable").argsort()\n    positive, negative =',
)
slip(
    "auc",
    expect("Round nothing"),
    "positive, negative =",
    "p = p.round(6)\n    positive, negative =",
)
slip(
    "auc",
    "This divides by all n² pairs. Count only those of one `True` row and one `False` row.",
    "np.mean(positive > negative) + np.mean(positive == negative) / 2",
    "np.sum((positive > negative) + (positive == negative) / 2) / len(y) ** 2",
)
slip(
    "auc",
    "Each `True` row meets only one `False` row, as with `zip`. It must meet them all.",
    "p[y][:, None], p[~y]",
    "p[y][: (~y).sum()], p[~y][: y.sum()]",
)


@wrong(
    "auc",
    "This divides by all n(n - 1)/2 pairs. Count only those of one `True` row and one `False` row.",
)
def over_all_pairs(y, p):
    wins = np.sum(1 + np.sign(p[y][:, None] - p[~y])) / 2
    return wins / (len(y) * (len(y) - 1) / 2)
