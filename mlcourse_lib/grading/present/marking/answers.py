"""One student's answer as the marker sees it, with the figures and files that go with it."""

import hashlib
from dataclasses import dataclass, field

from markupsafe import Markup

from mlcourse_lib.grading.present.outline import Part
from mlcourse_lib.grading.present.pictures import Content, picture_type
from mlcourse_lib.grading.present.rendering import environment
from mlcourse_lib.grading.present.work import Cell, Work, is_code, pictures_in, source

LONGEST_OUTPUT = 2000
OTHER_FILE = "application/octet-stream"


@dataclass
class Files:
    """What a page refers to. A figure that the whole class has is held once."""

    largest: float = float("inf")
    found: dict[str, tuple[str, Content]] = field(default_factory=dict)

    def address(self, kind: str, content: Content) -> str:
        identity = content if isinstance(content, bytes) else bytes(content)
        name = f"file-{hashlib.sha256(kind.encode() + identity).hexdigest()[:24]}"
        self.found.setdefault(name, (kind, content))
        return name


@dataclass(frozen=True)
class Shown:
    prose: Markup | None = None
    code: str = ""
    printed: str = ""
    pictures: list[str] = field(default_factory=list)


def answer_html(work: Work, part: Part, files: Files, finding: str = "") -> str:
    def show(cell: Cell) -> Shown:
        if not is_code(cell):
            return Shown(work.prose(cell, files.address))
        outputs = cell.get("outputs", [])
        return Shown(None, source(cell), _printed(outputs), pictures_in(outputs, files.address))

    stubs = [
        work.cell(s) for s in part.answers if source(work.cell(s)).strip() == s.released.strip()
    ]
    cells = [cell for cell in work.answer(part) if source(cell).strip() and cell not in stubs]
    taken, added = set(map(id, work.answer(part))), set(map(id, work.added))
    others = [(cell, show(cell)) for cell in work.own if id(cell) not in taken]
    answer = list(map(show, cells))
    # An answer may have been typed anywhere, so added text is never folded away.
    loose = [shown for cell, shown in others if shown.prose and id(cell) in added]
    rest = [shown for _, shown in others if shown not in loose]

    drawn = [o for slot in part.payoffs for o in work.cell(slot).get("outputs", [])]
    figures = pictures_in(drawn, files.address) + [p for shown in rest for p in shown.pictures]
    links = {}
    for name, path in work.files.items():
        kind = picture_type(name)
        is_small = path.stat().st_size <= files.largest
        if kind and is_small:
            figures.append(files.address(kind, path))
        else:
            links[name] = files.address(OTHER_FILE, path) if is_small else None
    in_text = "".join(shown.prose or "" for shown in answer + loose)
    page = environment().get_template("marking/answer.html.j2")
    return page.render(
        finding=finding,
        answer=answer,
        is_blank=not answer,
        loose=loose,
        figures=[figure for figure in dict.fromkeys(figures) if figure not in in_text],
        files=links,
        rest=rest,
    )


def _printed(outputs: list[Cell]) -> str:
    texts = []
    for output in outputs:
        data = output.get("data", {})
        plain = (
            "" if any(kind.startswith("image/") for kind in data) else data.get("text/plain", "")
        )
        error = f"{output['ename']}: {output['evalue']}" if "ename" in output else ""
        texts.append("".join(output.get("text", plain)) or error)
    text = "\n".join(filter(None, texts))
    return text if len(text) <= LONGEST_OUTPUT else f"{text[:LONGEST_OUTPUT]} …"
