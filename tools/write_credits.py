"""Rewrite the table that ends docs/data.md from mlcourse_lib/datasets/credits.py."""

from pathlib import Path

from mlcourse_lib.datasets import CREDITS

PAGE = Path(__file__).parents[1] / "docs" / "data.md"
HEADER = "| Set | Authors | Copied from | Terms |\n|---|---|---|---|\n"


def main() -> None:
    before, _ = PAGE.read_text(encoding="utf-8").split(HEADER)
    rows = "".join(f"| {name} | {' | '.join(credit)} |\n" for name, credit in CREDITS.items())
    PAGE.write_text(before + HEADER + rows, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
