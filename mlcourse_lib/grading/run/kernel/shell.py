"""IPython as a notebook's cells expect it, without Jupyter's kernel around it."""

import ast
import base64
import subprocess
import sys
import traceback
from collections.abc import Callable
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mlcourse_lib.checks import VERDICT_MIME
from mlcourse_lib.grading.run.job import PICTURES
from mlcourse_lib.grading.run.kernel.channel import Channel


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        Shell.instance().show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().show("execute_result", format_dict)


class Shell(InteractiveShell):
    channel: Channel
    after_statement: Callable[[ast.stmt], None]
    missing_packages: list[str]
    _statements: int | None = None
    _depth = 0

    @classmethod
    def start(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}})
        shell = cls.instance(
            config=config, display_pub_class=_Publisher, displayhook_class=_LastValue
        )
        assert shell.display_formatter
        shell.display_formatter.active_types = ["text/plain", *PICTURES]
        for magic in ("matplotlib", "pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(lambda line: None, "line", magic)
        return shell

    def run_notebook_cell(self, source: str, statements: int | None) -> BaseException | None:
        """Run a cell, or only its first `statements`, and return the error that ended it."""
        self._statements, self.missing_packages = statements, []
        result = self.run_cell(source, store_history=True)
        return result.error_before_exec or result.error_in_exec

    def transform_ast(self, node: ast.Module) -> ast.Module:
        if not self._depth:
            node.body = node.body[: self._statements]
            self._waiting = list(node.body)
        return super().transform_ast(node)

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Runs one top-level statement. True if the cell must end here."""
        if self._depth:
            return await super().run_code(code_obj, result, async_=async_)
        self._depth += 1
        statement = self._waiting.pop(0) if self._waiting else ast.Pass()
        try:
            failed = await super().run_code(code_obj, result, async_=async_)
        finally:
            self._depth -= 1
            self.after_statement(statement)
        # The student had the package that is missing here, so for them the rest of the cell ran.
        error = result.error_in_exec
        if isinstance(statement, ast.Import | ast.ImportFrom) and isinstance(error, ImportError):
            self.missing_packages.append(str(error.name))
        if self.missing_packages and isinstance(error, ImportError | NameError):
            result.error_in_exec, failed = None, False
        if not failed:
            self.channel.send(finished_statement=True)
        return failed

    def show(self, kind: str, data: dict[str, Any]) -> None:
        kept = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for mime, value in data.items()
            if mime in ("text/plain", VERDICT_MIME, *PICTURES)
        }
        self.channel.show(kind, kept)

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """The notebook's own lines only. IPython's coloured traceback takes longer than a test."""
        error = sys.exception()
        if error is None or isinstance(error, MemoryError):
            return
        frames = [
            f"line {frame.lineno}, in {frame.name}: {frame.line}"
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename.startswith("<ipython-input")
        ]
        if isinstance(error, SyntaxError):
            frames.append(f"line {error.lineno}: {(error.text or '').strip()}")
        message = error.msg if isinstance(error, SyntaxError) else str(error)
        self.show_error(type(error).__name__, message, frames[-5:])

    showsyntaxerror = showindentationerror = showtraceback

    def show_error(self, name: str, message: str, frames: list[str]) -> None:
        error = {"ename": name, "evalue": message[:2000], "traceback": frames}
        self.channel.send(output={"output_type": "error", **error})

    def system(self, cmd: str) -> None:
        """A `!command` line. IPython's own needs a terminal device."""
        command = self.var_expand(cmd, depth=1)
        if {"pip", "pip3", "conda"} & set(command.split()) and "install" in command.split():
            return
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, shell=True, errors="replace", **pipes) as process:
            sys.stdout.writelines(process.stdout or [])

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit
