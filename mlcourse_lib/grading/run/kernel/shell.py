"""IPython as a notebook's cells expect it, without Jupyter's kernel around it."""

import ast
import base64
import inspect
import subprocess
import sys
import traceback
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mlcourse_lib.grading.limits import PICTURES
from mlcourse_lib.grading.run.kernel.channel import Channel


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        Shell.instance().show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class Shell(InteractiveShell):
    channel: Channel
    error: BaseException | None = None
    """The last one that was shown."""

    @classmethod
    def start(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}})
        shell = cls.instance(config=config, display_pub_class=_Publisher)
        assert shell.display_formatter
        shell.display_formatter.active_types = ["text/plain", *PICTURES]
        for magic in ("matplotlib", "pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(lambda line: None, "line", magic)
        shell.builtin_trap.__enter__()
        shell.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return shell

    def run_statement(self, statement: ast.stmt, file: str) -> Any:
        """Its value, if it is an expression. Not `run_cell`, whose hooks can rewrite a test."""
        if isinstance(statement, ast.Expr):
            code = self.compile(ast.Expression(statement.value), file, "eval")
        else:
            code = self.compile(ast.Module([statement], []), file, "exec")
        value = eval(code, self.user_ns)
        return self.loop_runner(value) if code.co_flags & inspect.CO_COROUTINE else value

    def show_value(self, value: Any) -> None:
        assert self.display_formatter
        self.user_ns["_"] = value
        self.show("execute_result", self.display_formatter.format(value)[0])

    def show(self, kind: str, data: dict[str, Any]) -> None:
        kept = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
            for mime, value in data.items()
            if mime in ("text/plain", *PICTURES)
        }
        self.channel.show(kind, kept)

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """The notebook's own lines only. IPython's coloured traceback takes longer than a test."""
        self.error = error = sys.exception()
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
        shown = {"ename": type(error).__name__, "evalue": message[:2000], "traceback": frames[-5:]}
        self.channel.send(output={"output_type": "error", **shown})

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str) -> None:
        """A `!command` line. IPython's own needs a terminal device."""
        command = self.var_expand(cmd, depth=1)
        if {"pip", "pip3", "conda"} & set(command.split()) and "install" in command.split():
            return
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, shell=True, errors="replace", **pipes) as process:
            sys.stdout.writelines(process.stdout or [])
        self.user_ns["_exit_code"] = process.returncode

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit
