"""Remembers the latest verdict on each exercise, and lists what is left to do."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from mlcourse_lib.checks import notebook
from mlcourse_lib.checks.bytecode import dependencies
from mlcourse_lib.checks.unfinished import last_definition, syntax_fault
from mlcourse_lib.checks.verdict import LOOKS, State, Verdict, card, inline_code

Row = tuple[bool, str]
"""Whether an item is done, and its line in the list."""


@dataclass(frozen=True)
class _Checked:
    """A verdict, and the code that it was given for."""

    verdict: Verdict
    namespace: dict[str, Any]
    dependencies: dict[str, object]


_latest: dict[str, _Checked] = {}


def record(verdict: Verdict, namespace: dict[str, Any] | None = None) -> None:
    """Remember a verdict. It holds until the function, or anything that it uses, changes."""
    namespace = {} if namespace is None else namespace
    used = dependencies(verdict.exercise, namespace)
    _latest[verdict.exercise] = _Checked(verdict, namespace, used)


def _row_in_kernel(name: str, cells_run: list[str]) -> Row:
    """The state of an exercise, for the code that this kernel has run."""
    checked = _latest.get(name)
    for function in checked.dependencies if checked else [name]:
        if syntax_fault(function, cells_run):
            whose = "its cell" if function == name else f"the cell of {function}"
            return False, f"✗ {name}: {whose} has a syntax error"
    if not checked:
        return False, f"· {name}: check not run"
    if checked.dependencies != dependencies(name, checked.namespace):
        return False, f"· {name}: changed since its check"
    return checked.verdict.state is State.PASSED, checked.verdict.headline


def _row(name: str, cells_run: list[str], saved: list[dict[str, Any]]) -> Row:
    """The state of an exercise. A pass counts only if the saved file holds the code that passed."""
    if saved and name not in notebook.checks_in(saved) and name not in _latest:
        return False, f"· {name}: its check was deleted. `mlcourse update` puts it back"
    is_done, line = _row_in_kernel(name, cells_run)
    if not is_done or not saved:
        return is_done, line
    saved_code = {_words(cell["source"]) for cell in saved}
    for function in _latest[name].dependencies:
        source = last_definition(function, cells_run)
        if source and _words(source) not in saved_code:
            return False, f"· {name}: the code that passed is not saved. Save, and run this again"
    return True, line


def _words(source: str) -> tuple[str, ...]:
    """Editors change line ends and trailing space when they save."""
    return tuple(source.split())


def passed(*names: str) -> bool:
    """Whether these exercises pass. If not, prints which are still needed."""
    waiting = [name for name in names if not _row_in_kernel(name, notebook.cells_run())[0]]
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
        body = f"<br>{bar}" if self.lines else ""
        body += "".join(f"<div>{inline_code(line)}</div>" for line in self.lines)
        body += f'<div style="margin-top:.5em;overflow-wrap:anywhere">{escape(self.hand_in)}</div>'
        look = LOOKS[State.PASSED if 0 < self.total == self.done else State.NOT_ATTEMPTED]
        return {
            "text/plain": repr(self),
            "text/html": card(look, self.title, body, "mlcourse-progress"),
        }


def progress() -> Progress:
    """List the state of each exercise and written answer, and name the file to hand in."""
    declared, cells_run = notebook.exercises(), notebook.cells_run()
    if declared and not _latest:
        title = f"The kernel is new, and has run no check yet. Choose {notebook.RUN_ALL}."
        return Progress(title, 0, len(declared), [], "")
    # On Colab the file here is the blank one, not the one being edited.
    saved = [] if notebook.is_colab() else notebook.saved_cells()
    rows = [_row(name, cells_run, saved) for name in dict.fromkeys([*declared, *_latest])]
    title = f"{sum(done for done, _ in rows)} of {len(rows)} exercises pass"
    written = notebook.written_answers(saved)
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
