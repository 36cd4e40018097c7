"""A progress bar for a notebook's long loops."""

from collections.abc import Iterator
from html import escape

from IPython.display import DisplayHandle


def progress(count: int, label: str = "Epoch") -> Iterator[int]:
    """Like `range(count)`, with a bar. It is plain HTML, so it also shows in an exported page."""

    def bar(done: int) -> dict[str, str]:
        text = f"{label}: {done} of {count}"
        html = f'<label><progress value="{done}" max="{count}"></progress> {escape(text)}</label>'
        return {"text/plain": text, "text/html": html}

    handle = DisplayHandle()
    handle.display(bar(0), raw=True)
    for step in range(count):
        yield step
        handle.update(bar(step + 1), raw=True)
