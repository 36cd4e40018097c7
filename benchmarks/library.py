"""Times fit and predict of each estimator beside scikit-learn, interleaved, on one thread.

Exits with 1 if a target is missed, a fit is less accurate on held-out rows, or an estimator is
unaccounted for.
"""

import argparse
import importlib
import inspect
import pkgutil
import statistics
import sys
import time
import warnings
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

import library_cases
from library_cases import UNTIMED, Case, Sample, make_data
from mlcourse_lib import models


class Size(NamedTuple):
    """A shape of data, and the largest ratios of our time to scikit-learn's that it allows."""

    n: int
    d: int
    mean_target: float
    worst_target: float


SIZES = {"small": Size(500, 20, 1.0, 10), "large": Size(20_000, 20, 2.0, 10)}
SECONDS_PER_CASE = 1.0
EXPECTED_WARNINGS = [
    "Liblinear failed to converge",  # scikit-learn's LinearSVC stops at its default limit
    "Graph is not fully connected",  # the clusters are far apart
    "Stochastic Optimizer: Maximum iterations",  # both networks train for a set number of epochs
]


def run_once(case: Case, model: Any) -> float:
    """The CPU seconds taken."""
    start = time.process_time()
    model.fit(case.X, case.y)
    if case.then:
        getattr(model, case.then)(case.X)
    return time.process_time() - start


def compare(case: Case, held_out: Sample) -> tuple[float, bool]:
    """Print the case's row. Return our time over scikit-learn's, and if our fit is as good."""
    rounds: list[tuple[float, float]] = []
    while len(rounds) < 25 and sum(map(sum, rounds)) < SECONDS_PER_CASE:
        rounds.append((run_once(case, case.ours), run_once(case, case.theirs)))
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    gap = case.quality_of(case.ours, held_out) - case.quality_of(case.theirs, held_out)
    accurate = gap >= -case.slack
    print(
        f"{case.name:30}{ours * 1e3:10.2f}{theirs * 1e3:12.2f}{ours / theirs:8.2f}"
        f"{gap:+13.4f}{'' if accurate else '  LESS ACCURATE'}",
        flush=True,
    )
    return ours / theirs, accurate


def run_size(size: Size, cases: list[Case], held_out: Sample, complete: bool) -> list[str]:
    """Print one table, and return what it missed. The mean's target is for the complete set."""
    title = f"n = {size.n:,}, d = {size.d}"
    print(f"\n{title:30}   ours ms  sklearn ms   ratio  quality gap")
    ratios, misses = [], []
    for case in cases:
        ratio, accurate = compare(case, held_out)
        ratios.append(ratio)
        if not accurate:
            misses.append(f"{title}: {case.name} is less accurate")
        if ratio > size.worst_target:
            misses.append(f"{title}: {case.name} is above {size.worst_target}")
    mean = statistics.geometric_mean(ratios)
    print(f"geometric mean {mean:.3f}, worst {max(ratios):.2f}")
    if complete and mean > size.mean_target:
        misses.append(f"{title}: the geometric mean is above {size.mean_target}")
    return misses


def report_untimed(cases: list[Case]) -> list[str]:
    """Name each exported estimator that has no case. One that has no reason either is a miss."""
    bases = {models.Estimator, models.Regressor, models.Classifier, models.Transformer}
    known = bases | {type(case.ours) for case in cases}
    misses = []
    print()
    for name, cls in inspect.getmembers(models, inspect.isclass):
        if issubclass(cls, models.Estimator) and cls not in known:
            if name in UNTIMED:
                print(f"Not timed: {name}. {UNTIMED[name]}")
            else:
                misses.append(f"{name} has no case")
    return misses


def main() -> int:
    topics = [module.name for module in pkgutil.iter_modules(library_cases.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=topics, default=topics)
    parser.add_argument("--size", nargs="+", choices=list(SIZES), default=list(SIZES))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    modules = [importlib.import_module(f"library_cases.{topic}") for topic in options.only]
    complete = set(options.only) == set(topics)
    for message in EXPECTED_WARNINGS:
        warnings.filterwarnings("ignore", message)
    misses = []
    for size in (SIZES[name] for name in options.size):
        data = make_data(size.n, size.d, options.seed)
        cases = [case for module in modules for case in module.cases(data)]
        with threadpool_limits(1):
            misses += run_size(size, cases, data.held_out, complete)
    if complete:
        misses += report_untimed(cases)
    for miss in misses:
        print(f"MISSED: {miss}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
