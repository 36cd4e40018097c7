"""A merge driver for git that merges notebooks cell by cell, and leaves them valid JSON.

Git calls it with the common ancestor, our file, their file and the file's path. The result replaces
our file. `.gitattributes` names the driver, and `register` tells one clone how to start it.
"""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlcourse_lib.outline import sections, source_of

SETTING = "merge.mlcourse.driver"
ABSENT = object()

Cell = dict[str, Any]


def register(root: Path) -> bool:
    """Set the driver up in this clone, and return whether that changed its git configuration."""
    if not (root / ".git").exists() or not shutil.which("git"):
        return False
    python = shlex.quote(Path(sys.executable).as_posix())
    command = f"{python} -m mlcourse_lib.publish.git_merge %O %A %B %P"
    config = ["git", "config", "--local", SETTING]
    if subprocess.run(config, cwd=root, capture_output=True, text=True).stdout.strip() == command:
        return False
    return subprocess.run([*config, command], cwd=root, capture_output=True).returncode == 0


def merge_values(base: Any, ours: Any, theirs: Any) -> Any:
    """Merge JSON values, dictionaries key by key. Where both sides changed a value, keep ours."""
    if ours == base:
        return theirs
    if not all(isinstance(value, dict) for value in (base, ours, theirs)):
        return ours
    merged = {
        key: merge_values(*(side.get(key, ABSENT) for side in (base, ours, theirs)))
        for key in ours | theirs
    }
    return {key: value for key, value in merged.items() if value is not ABSENT}


def merge_text(base: str, ours: str, theirs: str) -> tuple[str, bool]:
    """Merge a cell's text line by line. Returns it, and whether it holds conflict markers."""
    if base in (ours, theirs) or ours == theirs:
        return merge_values(base, ours, theirs), False
    with TemporaryDirectory() as folder:
        for name, text in {"yours": ours, "base": base, "upstream": theirs}.items():
            Path(folder, name).write_bytes(f"{text}\n".encode())
        command = ["git", "merge-file", "-p", "yours", "base", "upstream"]
        done = subprocess.run(command, cwd=folder, capture_output=True)
    return done.stdout.decode().removesuffix("\n"), done.returncode != 0


def merge_cells(
    base: list[Cell], ours: list[Cell], theirs: list[Cell]
) -> tuple[list[Cell], list[str]]:
    """Merge by cell id, and return the cells and the ids of those with a conflict.

    A cell that we deleted stays deleted, as does a new cell in a section that we deleted.
    """
    in_base, in_ours, in_theirs = ({c["id"]: c for c in side} for side in (base, ours, theirs))
    merged, conflicts = {}, []
    for name, cell in in_ours.items():
        before = in_base.get(name, {"source": ""})
        if name in in_theirs:
            text, conflict = merge_text(*map(source_of, (before, cell, in_theirs[name])))
            merged[name] = merge_values(before, cell, in_theirs[name])
            merged[name] = merged[name] | {"source": text.splitlines(keepends=True)}
            if conflict:
                conflicts.append(name)
        elif name not in in_base or source_of(cell) != source_of(before):
            merged[name] = cell

    cut = [s for s in sections(theirs) if s.level > 1 and s.id in in_base.keys() - in_ours.keys()]
    # Take the order from the side that moved cells, and put the other side's cells into it.
    common = in_base.keys() & in_ours.keys()
    we_moved = [n for n in in_ours if n in common] != [n for n in in_base if n in common]
    for position, cell in enumerate(theirs):
        is_new = cell["id"] not in in_base and cell["id"] not in in_ours
        if is_new and not any(position in section.positions for section in cut):
            merged[cell["id"]] = cell
    first, second = (in_ours, in_theirs) if we_moved else (in_theirs, in_ours)
    order, place = [name for name in first if name in merged], 0
    for name in (name for name in second if name in merged):
        if name not in order:
            order.insert(place, name)
        place = order.index(name) + 1
    return [merged[name] for name in order], conflicts


def main(base_file: str, our_file: str, their_file: str, path: str) -> int:
    """Merge the files into `our_file`, and return 1 if a person must finish the merge."""
    try:
        sides = [
            json.loads(Path(f).read_bytes() or "{}") for f in (base_file, our_file, their_file)
        ]
        merged, conflicts = merge_values(*sides), list[str]()
        if path.endswith(".ipynb"):
            merged["cells"], conflicts = merge_cells(*(side.get("cells", []) for side in sides))
    except (ValueError, KeyError):
        print(f"{path} is damaged, or its cells have no ids. Your version is kept as it was.")
        return 1
    written = json.dumps(merged, indent=1, ensure_ascii=False, sort_keys=path.endswith(".ipynb"))
    Path(our_file).write_bytes(f"{written}\n".encode())
    if conflicts and not path.startswith("exercises/"):  # The next release rewrites those.
        print(f"{path}: you and upstream changed the same lines in: {', '.join(conflicts)}.")
        print("Open it in JupyterLab, search for <<<<<<<, and keep the lines that you want.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
