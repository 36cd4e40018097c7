"""The folder in which a submission runs."""

import os
import shutil
from pathlib import Path

BLOCK = 4096


class Scratch:
    def __init__(self, path: Path, files: dict[str, bytes]) -> None:
        self.path, self._files = path, files
        self.go_back_to({})
        self._size_at_start = self._size()

    def listing(self) -> dict[str, tuple[int, int]]:
        """Each entry's size and time of change."""
        found = {}
        for parent, folders, files in os.walk(self.path):
            for name, is_file in [(n, False) for n in folders] + [(n, True) for n in files]:
                path = Path(parent, name)
                try:
                    status = path.lstat()
                except OSError:
                    continue
                found[str(path)] = (status.st_size, status.st_mtime_ns) if is_file else (0, 0)
        return found

    def growth(self) -> int:
        return self._size() - self._size_at_start

    def go_back_to(self, earlier: dict[str, tuple[int, int]]) -> None:
        """Remove what was written since that listing, and put back the files that were given."""
        for name, stamp in self.listing().items():
            if earlier.get(name) != stamp:
                path = Path(name)
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink(missing_ok=True)
        for name, content in self._files.items():
            path = self.path / name
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)

    def _size(self) -> int:
        return sum(max(size, BLOCK) for size, _ in self.listing().values())
