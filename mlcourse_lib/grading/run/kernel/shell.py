"""An IPython shell as a notebook's cells expect it, without Jupyter's kernel around it."""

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

from mlcourse_lib.checks.calling import crash_of
from mlcourse_lib.grading.limits import PICTURES
from mlcourse_lib.grading.run.kernel.output import OutputSender


class _Publisher(DisplayPublisher):
    """Passes on what IPython's `display` shows, in place of Jupyter's publisher."""

    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        """Sends the grader what `display` was given."""
        Shell.instance().show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        """Does nothing: the marker sees all of a cell's output."""


class Shell(InteractiveShell):
    """An IPython shell that runs one statement at a time, and sends its output to the grader."""

    output: OutputSender
    error: BaseException | None = None
    """The last one that was shown."""

    @classmethod
    def start(cls) -> "Shell":
        """Creates the shell. Magics that install packages or choose a backend do nothing in it."""
        config = Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}})
        shell = cls.instance(config=config, display_pub_class=_Publisher)
        assert shell.display_formatter
        shell.display_formatter.active_types = ["text/plain", *PICTURES]
        for magic in ("matplotlib", "pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(lambda line: None, "line", magic)
        shell.builtin_trap.__enter__()
        shell.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return shell

    def forget_history(self) -> None:
        """Empties `In`, so that the notebook's first cell is `In[1]`."""
        assert self.history_manager
        del self.history_manager.input_hist_parsed[1:], self.history_manager.input_hist_raw[1:]
        self.execution_count = 0

    def add_to_history(self, python: str, source: str) -> str:
        """Adds a cell to `In`, and returns the file name under which its code is compiled."""
        assert self.history_manager
        self.execution_count += 1
        self.history_manager.store_inputs(self.execution_count, python, source)
        return self.compile.cache(python, self.execution_count)

    def run_statement(self, statement: ast.stmt, file: str) -> Any:
        """Runs one statement, and returns its value if it is an expression.

        IPython's `run_cell` is avoided, since a notebook can add hooks to it that rewrite a test.
        """
        if isinstance(statement, ast.Expr):
            code = self.compile(ast.Expression(statement.value), file, "eval")
        else:
            code = self.compile(ast.Module([statement], []), file, "exec")
        value = eval(code, self.user_ns)
        return self.loop_runner(value) if code.co_flags & inspect.CO_COROUTINE else value

    def show_value(self, value: Any) -> None:
        """Shows a cell's last value, and keeps it in `Out` and as `_`, `__` and `___`."""
        assert self.display_formatter
        self.user_ns.update(__=self.user_ns.get("_"), ___=self.user_ns.get("__"))
        self.user_ns["_"] = self.user_ns.get("Out", {})[self.execution_count] = value
        self.show("execute_result", self.display_formatter.format(value)[0])

    def show(self, kind: str, data: dict[str, Any]) -> None:
        """Sends the plain text and the pictures among an output's media types."""
        kept = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
            for mime, value in data.items()
            if mime in ("text/plain", *PICTURES)
        }
        self.output.show(kind, kept)

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Sends the current exception with the notebook's own lines, faster than IPython would."""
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
        self.output.send(output={"output_type": "error", **shown})
        self.output.send(raised=crash_of(error, None).kind)

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str) -> None:
        """Runs a `!command` line, unless it installs a package. IPython's own needs a terminal."""
        command = self.var_expand(cmd, depth=1)
        if {"pip", "pip3", "conda"} & set(command.split()) and "install" in command.split():
            return
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, shell=True, errors="replace", **pipes) as process:
            sys.stdout.writelines(process.stdout or [])
        self.user_ns["_exit_code"] = process.returncode

    def enable_gui(self, gui: str | None = None) -> None:
        """Does nothing: there are no windows."""

    def ask_exit(self) -> None:
        """Makes `exit()` end the statement, and not the kernel."""
        raise SystemExit
