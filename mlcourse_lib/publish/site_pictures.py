"""A lesson's figures and recorded demos, as files that a page loads when they come into view."""

import base64
import io
import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from PIL import Image

from mlcourse_lib.demos.live.outputs import WIDGET
from mlcourse_lib.publish.recording import DEMO, FIGURE


def save_pictures(lesson: NotebookNode, page: str, folder: Path) -> None:
    """Write a page's figures and recordings, and put their paths in the outputs' metadata."""
    for cell in lesson.cells:
        if cell.cell_type == "code":  # A demo's widget has no text: its picture follows it.
            cell.outputs = [output for output in cell.outputs if not _is_bare_widget(output)]
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    for number, output in enumerate(pictures, start=1):
        name, data = f"{page}-{number}", output.data
        about = {**output.metadata.get("image/png", {}), **data.get(FIGURE, {}), "name": name}
        about |= _save_png(data["image/png"], folder, f"figures/{name}.png", about.get("width"))
        if "narrow" in about:
            about["narrow"] = _save_png(about["narrow"], folder, f"figures/{name}-narrow.png", 480)
        about["recordings"] = {}
        for layout, recording in data.get(DEMO, {}).get("recordings", {}).items():
            file = about["recordings"][layout] = f"demos/{name}-{layout}.js"
            _write(folder / file, f'playRecording({json.dumps(name)},"{recording}");'.encode())
        output.metadata["image/png"] = about
        if "demo" in about:
            del data["text/html"]


def _is_bare_widget(output: NotebookNode) -> bool:
    """Whether an output is a widget with no text to show in its place."""
    data = output.get("data", {})
    return WIDGET in data and not data.get("text/plain")


def _save_png(encoded: str, folder: Path, file: str, width: int | None) -> dict[str, Any]:
    """Write a PNG given in base 64, and return its path and its size on the page."""
    png = base64.b64decode(encoded)
    _write(folder / file, png)
    columns, rows = Image.open(io.BytesIO(png)).size
    width = int(width or columns)
    return {"file": file, "width": width, "height": round(width * rows / columns)}


def _write(path: Path, content: bytes) -> None:
    """Write a file, and make its folder if needed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
