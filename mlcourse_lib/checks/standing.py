"""Where a student stands: the latest verdict on each exercise."""

import json
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from mlcourse_lib.checks.verdict import LOOKS, State, Verdict, card

EXERCISE_NAME = re.compile(r"""@exercise\(\s*["'](\w+)""")

_latest: dict[str, Verdict] = {}


def record(verdict: Verdict) -> None:
    _latest[verdict.exercise] = verdict


def passed(*names: str) -> bool:
    """Whether these exercises pass. If not, says which are still needed."""
    waiting = [n for n in names if n not in _latest or _latest[n].state is not State.PASSED]
    if waiting:
        print(f"This cell runs your code once these checks pass: {', '.join(waiting)}.")
    return not waiting


@dataclass(frozen=True)
class Progress:
    verdicts: dict[str, Verdict | None]

    @property
    def done(self) -> int:
        return sum(v is not None and v.state is State.PASSED for v in self.verdicts.values())

    @property
    def lines(self) -> list[str]:
        return [v.headline if v else f"· {n}: check not run" for n, v in self.verdicts.items()]

    def __repr__(self) -> str:
        return "\n".join([f"{self.done} of {len(self.verdicts)} exercises pass", *self.lines])

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        title, total = repr(self).splitlines()[0], len(self.verdicts)
        body = f'<br><progress value="{self.done}" max="{total}" style="width:20em"></progress>'
        body += "".join(f"<div>{escape(line)}</div>" for line in self.lines)
        state = State.PASSED if 0 < total == self.done else State.NOT_ATTEMPTED
        return {
            "text/plain": repr(self),
            "text/html": card(LOOKS[state], title, body, "mlcourse-progress"),
        }


def progress() -> Progress:
    """The state of each exercise when its check last ran."""
    # The assignment's folder is named after its notebook, which lists the checks not yet run.
    notebook = Path(f"{Path.cwd().name}.ipynb")
    cells = json.loads(notebook.read_bytes())["cells"] if notebook.is_file() else []
    names = [name for cell in cells for name in EXERCISE_NAME.findall("".join(cell["source"]))]
    return Progress({name: _latest.get(name) for name in [*names, *_latest]})
