"""Peak memory of a whole process that fits on 20,000 rows and predicts 20,000 others.

Each case runs in a fresh process. Needs Linux or macOS. Exits 1 if any passes the limit.
"""

import multiprocessing
import resource
import sys
import time
from typing import Any

import numpy as np

from mlcourse_lib import models

ROWS = 20_000
LIMIT_MB = 500
# Name: the model, the number of features, and whether they are 0 or 1, so that distances tie.
CASES: dict[str, tuple[Any, int, bool]] = {
    "k-NN regression, d = 20": (models.KNeighborsRegressor(), 20, False),
    "k-NN classification, d = 3": (models.KNeighborsClassifier(), 3, False),
    "k-NN, d = 20, tied distances": (models.KNeighborsClassifier(), 20, True),
    "k-NN, d = 20, k = 2,000": (models.KNeighborsRegressor(2000), 20, False),
    "Nadaraya-Watson, d = 2": (models.NadarayaWatson(), 2, False),
}


def measure(name: str) -> tuple[float, float]:
    """Peak resident megabytes, Python and its imports included, and CPU seconds."""
    model, d, tied = CASES[name]
    rng = np.random.default_rng(0)
    X, queries = rng.integers(2, size=(2, ROWS, d)) if tied else rng.normal(size=(2, ROWS, d))
    start = time.process_time()
    model.fit(X, rng.integers(10, size=ROWS)).predict(queries)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit
    return peak / 1e6, time.process_time() - start


def main() -> int:
    print(f"{f'{ROWS:,} training rows, {ROWS:,} queries':40}peak MB   CPU s")
    worst = 0.0
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, (peak, seconds) in zip(CASES, pool.imap(measure, CASES), strict=True):
            print(f"{name:40}{peak:7.0f}{seconds:8.1f}", flush=True)
            worst = max(worst, peak)
    print(f"worst {worst:.0f} MB, limit {LIMIT_MB} MB")
    return int(worst > LIMIT_MB)


if __name__ == "__main__":
    sys.exit(main())
