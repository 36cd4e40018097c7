"""Where jobs run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.limits import MB, Limits


@dataclass(frozen=True)
class Pool:
    """Runs functions in parallel. `submit` starts one, as an executor's does."""

    submit: Callable[..., Future]
    width: Callable[[], int]
    """How many jobs it can run at once."""


@contextmanager
def local_pool(jobs: int | None, limits: Limits) -> Iterator[Pool]:
    """Yields a pool that runs `jobs` jobs at once, or as many as cores and memory allow."""
    process = psutil.Process()
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    fit_in_memory = psutil.virtual_memory().total // (limits.memory_mb * MB)
    # One more than the cores, since a kernel idles while the grader reads its reply.
    width = jobs or max(1, min((cores or 1) + 1, fit_in_memory))
    executor = ThreadPoolExecutor(width)
    try:
        yield Pool(executor.submit, lambda: width)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    """Yields a pool on a Dask cluster, which runs a lost worker's jobs again on the others."""
    try:
        from distributed import Client
    except ImportError:
        raise CourseError('--scheduler needs Dask: pip install ".[cluster]"') from None
    try:
        client = Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise CourseError(f"The Dask scheduler at {address} has no workers.") from None
        executor = client.get_executor(pure=False)
        yield Pool(executor.submit, lambda: max(1, sum(client.nthreads().values())))
