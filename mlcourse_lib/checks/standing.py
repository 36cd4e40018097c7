"""Where a student stands: the latest verdict on each exercise, and what is left to do."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from mlcourse_lib.checks import notebook
from mlcourse_lib.checks.unfinished import last_definition, syntax_fault
from mlcourse_lib.checks.verdict import LOOKS, State, Verdict, card

_latest: dict[str, tuple[Verdict, str | None]] = {}


def record(verdict: Verdict) -> None:
    """It holds for as long as the answer's cell is not run with other code."""
    _latest[verdict.exercise] = verdict, last_definition(verdict.exercise, notebook.cells_run())


def _standing(name: str, cells_run: list[str]) -> tuple[bool, str]:
    """Whether it passes, and its line in the list."""
    if syntax_fault(name, cells_run):
        return False, f"✗ {name}: its cell has a syntax error"
    if name not in _latest:
        return False, f"· {name}: check not run"
    verdict, source = _latest[name]
    if source != last_definition(name, cells_run):
        return False, f"· {name}: changed since its check"
    return verdict.state is State.PASSED, verdict.headline


def passed(*names: str) -> bool:
    """Whether these exercises pass. If not, says which are still needed."""
    waiting = [name for name in names if not _standing(name, notebook.cells_run())[0]]
    if waiting:
        print(f"This cell runs your code once these checks pass: {', '.join(waiting)}.")
    return not waiting


@dataclass(frozen=True)
class Progress:
    title: str
    done: int
    total: int
    lines: list[str]
    hand_in: str

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.title, *self.lines, self.hand_in]))

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        bar = f'<progress value="{self.done}" max="{self.total}" style="width:20em"></progress>'
        body = f"<br>{bar}" * bool(self.lines)
        body += "".join(f"<div>{escape(line)}</div>" for line in self.lines)
        body += f'<div style="margin-top:.5em;overflow-wrap:anywhere">{escape(self.hand_in)}</div>'
        look = LOOKS[State.PASSED if 0 < self.total == self.done else State.NOT_ATTEMPTED]
        return {
            "text/plain": repr(self),
            "text/html": card(look, self.title, body, "mlcourse-progress"),
        }


def progress() -> Progress:
    """The state of each exercise and written answer, and the file to hand in."""
    declared, cells_run = notebook.exercises(), notebook.cells_run()
    if declared and not _latest:
        title = f"The kernel is new, and has run no check yet. Choose {notebook.RUN_ALL}."
        return Progress(title, 0, len(declared), [], "")
    rows = [_standing(name, cells_run) for name in dict.fromkeys([*declared, *_latest])]
    title = f"{sum(done for done, _ in rows)} of {len(rows)} exercises pass"
    # On Colab the file here is the blank one, not the one being edited.
    written = {} if notebook.is_colab() else notebook.written_answers(notebook.saved_cells())
    if not all(written.values()):
        title += ", and a written answer is blank"
    rows += [
        (True, f"✎ {name}: written, and a person will mark it")
        if is_written
        else (False, f"○ {name}: blank when last saved. Write it, save, and run this cell again")
        for name, is_written in written.items()
    ]
    done, lines = sum(done for done, _ in rows), [line for _, line in rows]
    return Progress(title, done, len(rows), lines, _what_to_hand_in(notebook.saved_path()))


def _what_to_hand_in(path: Path | None) -> str:
    if notebook.is_colab():
        return "Finish any written answer. Then hand in File ▸ Download ▸ Download .ipynb."
    return f"Save, then hand in this file, not the lesson of the same name: {path}" if path else ""
