"""Rebuild novel.txt from the `data` folder of the R package janeaustenr."""

import re
import sys
import zlib
from pathlib import Path

import rdata

from mlcourse_lib.datasets.dataset import FILES


def read_lines(folder: Path, name: str) -> list[str]:
    """R keeps a package's objects in one file, each as 4 bytes of length and a zlib stream."""
    start, size = map(int, rdata.read_rds(folder / "Rdata.rdx")["variables"][name])
    packed = (folder / "Rdata.rdb").read_bytes()[start + 4 : start + size]
    parsed = rdata.parser.parse_data(zlib.decompress(packed), extension=".rds")
    return list(rdata.conversion.convert(parsed))


def main() -> None:
    lines = read_lines(Path(sys.argv[1]), "prideprejudice")
    story = lines[lines.index("Chapter 1") :]
    text = " ".join(line for line in story if not re.fullmatch(r"Chapter \d+", line)).lower()
    text = re.sub(r"""[^a-z .,;!?'"-]""", "", text.replace("--", " ").replace(":", ";"))
    (FILES / "novel.txt").write_text(" ".join(text.split()), encoding="utf-8")


if __name__ == "__main__":
    main()
