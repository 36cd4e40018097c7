"""The folder in which one process runs. Nothing in it outlives the process."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

BLOCK = 4096


class ScratchFolder:
    """A new temporary folder that holds these files."""

    def __init__(self, parent: str | None, files: dict[str, bytes]) -> None:
        self.path = Path(tempfile.mkdtemp(dir=parent))
        try:
            for name, content in files.items():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).write_bytes(content)
        except OSError:
            self.remove()
            raise
        self._size_at_start = self._size([])

    def growth(self, pids: Iterable[int]) -> int:
        """Returns the bytes added so far, with files that these processes deleted but hold."""
        return self._size(pids) - self._size_at_start

    def as_owner(self) -> AbstractContextManager[None]:
        """Returns a context in which /proc can be read for the processes that run here."""
        if sys.platform == "linux":
            from mlcourse_lib.grading.run.linux import jail

            if self.path.is_relative_to(jail.SCRATCH):
                return jail.as_owner(self.path)
        return nullcontext()

    def free(self) -> int:
        """Returns the free bytes on the folder's disk."""
        return shutil.disk_usage(self.path).free

    def remove(self) -> None:
        """Deletes the folder."""
        with suppress(RecursionError):
            shutil.rmtree(self.path, ignore_errors=True)

    def _size(self, pids: Iterable[int]) -> int:
        """Adds up the folder's files, and the deleted files that these processes hold open."""
        sizes = {}

        def assume_the_worst(error: OSError) -> None:
            """Counts a folder that cannot be listed as too large."""
            if not isinstance(error, FileNotFoundError):
                sizes[-1] = sys.maxsize

        for parent, folders, files in os.walk(self.path, onerror=assume_the_worst):
            for name in folders + files:
                with suppress(OSError):
                    status = Path(parent, name).lstat()
                    sizes[status.st_ino] = status.st_size
        for pid in pids:
            with suppress(OSError), self.as_owner(), os.scandir(f"/proc/{pid}/fd") as descriptors:
                for descriptor in descriptors:
                    with suppress(OSError):
                        status = descriptor.stat()
                        if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                            sizes[status.st_ino] = status.st_size
        return sum(max(size, BLOCK) for size in sizes.values())
