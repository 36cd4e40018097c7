"""How a kernel or a judge is shut in."""

import os
from functools import cache


class Confinement:
    """Landlock and seccomp. Raises if this system lacks them."""

    def __init__(self) -> None:
        from mlcourse_lib.grading.run.linux import filesystem, gate, syscalls

        self._filesystem, self._syscalls = filesystem, syscalls
        self._filter = syscalls.compile_filter()
        self._readable = cache(filesystem.readable_paths)
        self.signalling = syscalls.call_numbers(gate.SIGNALLING)
        self._try()

    def prepare(self, folder: str, private: tuple[str, ...]) -> None:
        """In the warm process, before each fork."""
        self._readable(private)

    def apply(self, folder: str, private: tuple[str, ...]) -> int | None:
        """In the new process. Returns the descriptor on which a gate must answer, if one must."""
        self._filesystem.restrict(self._readable(private), folder)
        return self._syscalls.restrict(self._filter)

    def _try(self) -> None:
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                self.apply("/", ())
            except Exception as error:
                os.write(writer, f"{getattr(error, 'reason', None) or error}".encode())
            finally:
                os._exit(0)
        os.close(writer)
        with os.fdopen(reader) as report:
            fault = report.read()
        if os.waitpid(child, 0)[1] or fault:
            raise OSError(fault or "a confined process cannot run")
