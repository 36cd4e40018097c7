"""What a source notebook holds that students must not see, and a search for it."""

import re

from nbformat import NotebookNode

REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
REGION = re.compile(rf"^.*BEGIN ({'|'.join(REGIONS)}).*\n((?:.*\n)*?).*END \1.*\n?", re.MULTILINE)
# Shorter lines, such as `return w`, turn up anywhere by chance.
TELLING_LENGTH = 30


def without_secrets(source: str) -> str:
    return REGION.sub("", source)


def secret_lines(notebook: NotebookNode) -> dict[str, set[str]]:
    """The telling lines of each kind of secret, less those that the notebook also shows openly."""
    found: dict[str, set[str]] = {kind: set() for kind in REGIONS}
    public = ""
    for cell in notebook.cells:
        regions = REGION.findall(cell.source)
        is_answer = cell.metadata.get("nbgrader", {}).get("solution")
        if is_answer and "BEGIN SOLUTION" not in cell.source:
            regions.append(("MARK SCHEME" if regions else "SOLUTION", cell.source))
        else:
            public += without_secrets(cell.source)
        for kind, text in regions:
            found[kind] |= {line.strip() for line in text.splitlines()}
    return {
        kind: {line for line in lines if len(line) >= TELLING_LENGTH and line not in public}
        for kind, lines in found.items()
    }


def leaks(source: NotebookNode, text: str) -> list[str]:
    """The secret lines of `source` that `text` contains."""
    return sorted(line for lines in secret_lines(source).values() for line in lines if line in text)
