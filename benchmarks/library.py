"""Times fit and predict of each estimator beside scikit-learn, interleaved, on one thread."""

import argparse
import importlib
import pkgutil
import statistics
import time
from typing import Any

from threadpoolctl import threadpool_limits

import library_cases
from library_cases import Case, make_data

SHAPES = {"small": (500, 20), "large": (20_000, 20)}
SECONDS_PER_CASE = 1.0


def run_once(case: Case, model: Any) -> float:
    start = time.process_time()
    model.fit(case.X, case.y)
    if case.then:
        getattr(model, case.then)(case.X)
    return time.process_time() - start


def compare(case: Case) -> float:
    """Print the case's row, and return our time as a fraction of scikit-learn's."""
    rounds: list[tuple[float, float]] = []
    while len(rounds) < 25 and sum(map(sum, rounds)) < SECONDS_PER_CASE:
        rounds.append((run_once(case, case.ours), run_once(case, case.theirs)))
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    gap = case.quality_of(case.ours) - case.quality_of(case.theirs)
    verdict = "" if gap >= -case.slack else "  LESS ACCURATE"
    print(
        f"{case.name:30}{ours * 1e3:10.2f}{theirs * 1e3:12.2f}{ours / theirs:8.2f}"
        f"{gap:+13.4f}{verdict}",
        flush=True,
    )
    return ours / theirs


def main() -> None:
    topics = [module.name for module in pkgutil.iter_modules(library_cases.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=topics, default=topics)
    parser.add_argument("--size", nargs="+", choices=list(SHAPES), default=list(SHAPES))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    modules = [importlib.import_module(f"library_cases.{topic}") for topic in options.only]
    for n, d in (SHAPES[size] for size in options.size):
        data = make_data(n, d, options.seed)
        print(f"\n{f'n = {n:,}, d = {d}':30}   ours ms  sklearn ms   ratio  quality gap")
        with threadpool_limits(1):
            ratios = [compare(case) for module in modules for case in module.cases(data)]
        print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main()
