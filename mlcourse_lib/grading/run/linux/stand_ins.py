"""Makes `multiprocessing` and `shutil` work in a confined kernel."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import os
import shutil

SEMAPHORE_BYTES = 64
MOST_WORKERS = 4
_NativeSemaphore = _multiprocessing.SemLock
_memory: list[mmap.mmap] = []


class UnnamedSemaphore:
    """Stands in for CPython's semaphores, which are files in /dev/shm that all kernels would share.

    These live in anonymous memory, which only a kernel and the processes that it forks can reach.
    """

    SEM_VALUE_MAX = _NativeSemaphore.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, most: int, *_: object) -> "UnnamedSemaphore":
        _memory.append(mmap.mmap(-1, SEMAPHORE_BYTES))
        address = ctypes.addressof(ctypes.c_char.from_buffer(_memory[-1]))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return _NativeSemaphore._rebuild(address, kind, most, None)


def allow_pools() -> None:
    """Lets pools of threads and processes start, with a default size that fits the limits."""
    _multiprocessing.SemLock = UnnamedSemaphore
    multiprocessing.set_start_method("fork", force=True)
    workers = min(os.cpu_count() or 1, MOST_WORKERS)
    os.cpu_count = os.process_cpu_count = lambda: workers  # type: ignore[attr-defined]


def allow_copies() -> None:
    """Lets `shutil` copy files without their modes and times, which confined code cannot set."""
    shutil.copymode = shutil.copystat = lambda *_, **__: None
