"""Chromium and the course's own servers, for the browser tests and the demo benchmark."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

TOKEN = "mlcourse-test"
PATIENCE = 60_000  # Milliseconds. Only a failure waits this long.


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        yield browser
        browser.close()


def new_page(browser: Browser, width: int = 1400, height: int = 1000) -> Page:
    """A touch screen with two pixels to the point."""
    page = browser.new_page(
        viewport={"width": width, "height": height}, device_scale_factor=2, has_touch=True
    )
    page.set_default_timeout(PATIENCE)
    return page


def lightness(part: Locator) -> float:
    """Of its usual pixel on the screen, from 0 to 255."""
    return float(np.median(Image.open(io.BytesIO(part.screenshot())).convert("L")))


@dataclass
class Server:
    root: Path
    port: int
    pid: int

    def url(self, path: str = "") -> str:
        return f"http://127.0.0.1:{self.port}/{path}{'&' if '?' in path else '?'}token={TOKEN}"


@contextmanager
def serve(
    root: Path,
    *command: str,
    program: Sequence[str] = (sys.executable, "-m", "mlcourse_lib"),
    variables: Mapping[str, str] = os.environ,
) -> Iterator[Server]:
    """Run `mlcourse lab` or `mlcourse present NAME` in `root`, with none of the user's settings."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = [f"--port={port}", "--no-browser", f"--IdentityProvider.token={TOKEN}"]
    if command[0] == "lab":
        options += ["--allow-root", "--ip=127.0.0.1"]
    else:
        options += [f"--Voila.token={TOKEN}", "--Voila.ip=127.0.0.1"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        log = Path(home) / "server.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*program, *command, *options],
                cwd=root,
                env={**variables, **{name: str(Path(home) / name) for name in folders}},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while not is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"No server started:\n{log.read_text(encoding='utf-8')}")
                time.sleep(0.1)
            yield Server(root, port, process.pid)
        finally:
            process.terminate()
            process.wait()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def write_notebook(path: Path, cells: Sequence[str | nbformat.NotebookNode]) -> None:
    """A string stands for a code cell."""
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def open_notebook(page: Page, server: Server, path: str) -> None:
    """Open a notebook alone in JupyterLab, and wait for its kernel."""
    workspace = re.sub(r"\W", "-", path)
    page.goto(server.url(f"lab/workspaces/{workspace}/tree/{path}?reset"))
    wait_until_idle(page)


def wait_until_idle(page: Page) -> None:
    # The toolbar says "idle" before there is a kernel too, and JupyterLab drops a run until then.
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    expect(
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible")
    ).to_be_visible()


def choose_menu(page: Page, menu: str, *items: str) -> None:
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def run_all(page: Page) -> None:
    """Start every cell. Wait for the output that you expect."""
    choose_menu(page, "Run", "Run All Cells")
