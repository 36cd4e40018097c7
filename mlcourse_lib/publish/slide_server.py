"""Voilà, changed to run the lesson once. Every window and every reload shares that one kernel."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from tornado import web
from tornado.iostream import StreamClosedError
from traitlets import Bool
from voila.app import Voila
from voila.shutdown_kernel_handler import VoilaShutdownKernelHandler
from voila.tornado.handler import TornadoVoilaHandler

from mlcourse_lib.publish.deck import arrange_deck
from mlcourse_lib.questions.bank import read_bank

FAILED = 'data-failed="true"'  # The template's mark on a cell that raised an error.


class LessonRun:
    """One run of the lesson. It goes on when the window that began it is closed."""

    def __init__(self, handler: TornadoVoilaHandler, lesson: Path) -> None:
        self._kernels, self._lesson, self._source = (
            handler.kernel_manager,
            lesson,
            lesson.read_bytes(),
        )
        self._html: list[str] = []
        self._processes: list[int] | None = None
        self._page_grew = asyncio.Event()
        self._task = asyncio.create_task(self._run(handler))
        self._task.add_done_callback(lambda _: self._page_grew.set())

    def needs_rerun(self) -> bool:
        """Whether the lesson has failed or been edited, or its kernel has died."""
        if not self._task.done():
            return False
        edited = self._lesson.is_file() and self._lesson.read_bytes() != self._source
        failed = any(FAILED in piece for piece in self._html)
        return edited or failed or self._processes != self._kernel_pids()

    async def page(self) -> AsyncIterator[str]:
        """Yield the page's HTML from its start, and then each new piece as the lesson runs."""
        sent = 0
        while sent < len(self._html) or not self._task.done():
            if sent == len(self._html):
                self._page_grew.clear()
                await self._page_grew.wait()
            pieces, sent = self._html[sent:], len(self._html)
            yield "".join(pieces)
        self._task.result()

    async def _run(self, handler: TornadoVoilaHandler) -> None:
        """Shut down any earlier kernel, run the lesson, and collect the page's HTML."""
        for kernel in self._kernels.list_kernel_ids():
            await self._kernels.shutdown_kernel(kernel, now=True)
        async for piece in handler.get_generator():
            self._html.append(piece)
            self._page_grew.set()
        self._processes = self._kernel_pids()

    def _kernel_pids(self) -> list[int]:
        """List the process ids of the kernels that are alive."""
        kernels = map(self._kernels.get_kernel, self._kernels.list_kernel_ids())
        processes = [kernel.provisioner.process for kernel in kernels]
        return [process.pid for process in processes if process and process.poll() is None]


class DeckHandler(TornadoVoilaHandler):
    """Serves every window the page of the one shared run."""

    @web.authenticated
    async def get(self, path: str | None = None) -> None:
        """Stream the deck, and first start a new run if there is no usable one."""
        if path:
            return await super().get(path)
        server = self.settings["voila"]
        if server.run is None or server.run.needs_rerun():
            server.run = LessonRun(self, Path(server.notebook_path))
        self.set_header("Cache-Control", "no-cache, no-store, must-revalidate")
        try:
            async for html in server.run.page():
                self.write(html)
                await self.flush()
        except StreamClosedError:
            pass


class IgnoreShutdownHandler(web.RequestHandler):
    """Ignores a closing window's request to stop the kernel, which other windows need."""

    def post(self, _kernel: str) -> None:
        self.set_status(204)


class SlideServer(Voila):
    """Voilà with our handlers, which arranges the lesson as slides before running it."""

    run: LessonRun | None = None
    core = Bool(help="Leave out the optional sections.").tag(config=True)

    def init_settings(self) -> dict[str, Any]:
        """Switch off needless extensions, and set the hook that arranges the deck."""
        # These only slow the page's start, as they need JupyterLab.
        self.voila_configuration.extension_denylist = [
            "@jupyter/nbgrader",
            "@jupyter-notebook/lab-extension",
            "@voila-dashboards/jupyterlab-preview",
        ]
        self.voila_configuration.prelaunch_hook = self._prepare
        return super().init_settings()

    def _prepare(self, _request: web.RequestHandler, notebook: NotebookNode, cwd: str) -> None:
        """Arrange the lesson's cells as a deck, just before Voilà runs them."""
        lesson = Path(self.notebook_path).resolve()
        questions = read_bank(lesson.parents[1], [lesson.stem]).questions
        notebook.cells = arrange_deck(notebook.cells, questions, self.core)

    def init_handlers(self) -> list[tuple[Any, ...]]:
        """Return Voilà's routes, with our handlers for the page and for shutting down."""
        ours = {TornadoVoilaHandler: DeckHandler, VoilaShutdownKernelHandler: IgnoreShutdownHandler}
        routes = super().init_handlers()
        return [(url, ours.get(handler, handler), *rest) for url, handler, *rest in routes]
