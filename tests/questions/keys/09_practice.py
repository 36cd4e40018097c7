"""Independent answers to the drawn questions of lesson 09."""

from fractions import Fraction

import numpy as np
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

TRUE, PREDICTED = [1, 1, 0, 0], [1, 0, 1, 0]
"""The four cells of a confusion matrix, in the order TP, FN, FP, TN."""


def half_width(errors, coverage):
    """The quantile of the errors, with an infinite error in the new row's place."""
    return np.quantile([*errors, np.inf], coverage, method="inverted_cdf")


def imputed_value(train):
    return SimpleImputer(strategy="median").fit(np.array(train, float)[:, None]).statistics_[0]


def columns_after_preprocessing(counts, numeric, incomplete):
    encoded = OneHotEncoder(min_frequency=50).fit_transform(np.arange(6).repeat(counts)[:, None])
    numbers = np.ones((2, numeric))
    numbers[0, :incomplete] = np.nan
    return encoded.shape[1] + SimpleImputer(add_indicator=True).fit_transform(numbers).shape[1]


def rate_from_counts(tp, fn, fp, tn, asked):
    fpr, tpr, _ = metrics.roc_curve(TRUE, PREDICTED, sample_weight=[tp, fn, fp, tn])
    return {"true": tpr, "false": fpr}[asked][1]


def read_a_roc_curve(y, negatives, goal):
    fpr, tpr, _ = metrics.roc_curve(y, -np.arange(len(y)), drop_intermediate=False)
    return fpr[tpr >= goal].min() * negatives


def auc_by_pairs(y, p):
    return metrics.roc_auc_score(y, p)


def precision_from_rates(positives, negatives, tpr, fpr):
    counts = np.array([tpr, 1 - tpr, fpr, 1 - fpr]) * np.repeat([positives, negatives], 2)
    return metrics.precision_score(TRUE, PREDICTED, sample_weight=counts)


def average_precision(y, p):
    return metrics.average_precision_score(y, p)


def log_loss_of_rows(y, p):
    return metrics.log_loss(y, p)


def gap_in_a_bin(predicted, sizes, hits, k):
    y = np.concatenate([np.arange(size) < hit for size, hit in zip(sizes, hits, strict=True)])
    heights, positions = calibration_curve(y, predicted.repeat(sizes), n_bins=3)
    return heights[k] - positions[k]


def corrected_odds(p, factor):
    return special.expit(special.logit(p) - np.log(factor))


def threshold_from_costs(miss, alarm):
    """Try every threshold on a calibrated population, in which the classes are equally large."""
    p = np.linspace(0, 1, 2001)
    y, weights = np.repeat([1, 0], len(p)), np.append(p, 1 - p)
    fpr, tpr, thresholds = metrics.roc_curve(y, np.tile(p, 2), sample_weight=weights)
    return thresholds[np.argmin(miss * (1 - tpr) + alarm * fpr)]


def one_resample(a, b, days):
    """The slope of the drawn errors against a feature that is 1 for A and 0 for B."""
    errors = [error for day in days for error in (a[day], b[day])]
    return stats.linregress([1, 0] * len(days), errors).slope


def conformal_interval(residuals, c, prediction):
    return prediction + half_width(abs(residuals), c)


def coverage_of_a_rank(n, place):
    errors = range(n + 1)
    covered = [new <= [e for e in errors if e != new][-place] for new in errors]
    return np.mean(covered)


def auc_with_ties(ill, healthy):
    return stats.mannwhitneyu(ill, healthy, method="asymptotic").statistic / 12


def auc_of_a_flag(frauds, honest, caught, accused):
    counts = [caught, frauds - caught, accused, honest - accused]
    return metrics.roc_auc_score(TRUE, PREDICTED, sample_weight=counts)


def false_positive_rate_from_precision(faulty, sound, recall, precision):
    tp = round(recall * faulty)
    wanted = Fraction(str(precision))
    return next(fp / sound for fp in range(sound) if Fraction(tp, tp + fp) == wanted)


def width_from_largest_errors(size, largest, coverage):
    return 2 * half_width([0] * (size - 7) + list(largest), coverage)


def lower_end_from_table(targets, guesses, coverage, forecast):
    return forecast - half_width(abs(targets - guesses), coverage)


def coverage_of_the_rest(rural, overall, in_cities):
    def gap(rest):
        return np.average([in_cities, rest], weights=[1000 - rural, rural]) - overall

    return optimize.brentq(gap, 0, 1)
