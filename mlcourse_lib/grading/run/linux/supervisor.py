"""Allows or denies each attempt of confined code to start a process or thread, or send a signal.

A count per user, which is all that `ulimit` offers, would let one student use up another's share.
"""

import ctypes
import errno
import fcntl
import os
import select
import struct
import threading
from collections.abc import Callable
from contextlib import suppress

STARTING = ["clone", "fork", "vfork"]
SIGNALLING = ["kill", "tkill", "tgkill"]

# From linux/seccomp.h: struct seccomp_notif, struct seccomp_notif_resp, and their requests.
QUESTION, ANSWER = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
RECEIVE, SEND, CONTINUE = 0xC0502100, 0xC0182101, 1


class SyscallSupervisor:
    """Answers one process group's seccomp notifications, from a thread of the grader."""

    def __init__(
        self, listener: int, group: int, signalling: list[int], may_start: Callable[[], bool]
    ) -> None:
        self._listener, self._group = listener, group
        self._signalling, self._may_start = signalling, may_start
        self._wake, self._closing = os.pipe()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Ends the thread, and closes its descriptors."""
        os.close(self._closing)
        self._thread.join()
        os.close(self._wake)
        os.close(self._listener)

    def _serve(self) -> None:
        """Answers each notification, until the supervisor is closed."""
        poll = select.poll()
        for descriptor in (self._listener, self._wake):
            poll.register(descriptor, select.POLLIN)
        while poll.poll() == [(self._listener, select.POLLIN)]:
            with suppress(OSError):  # The asker was killed meanwhile.
                question = bytearray(QUESTION.size)
                fcntl.ioctl(self._listener, RECEIVE, question)
                ticket, _, _, call, _, _, target, *_ = QUESTION.unpack(question)
                refusal = self._refusal(call, ctypes.c_int(target).value)
                answer = ANSWER.pack(ticket, 0, -refusal, 0 if refusal else CONTINUE)
                fcntl.ioctl(self._listener, SEND, answer)

    def _refusal(self, call: int, target: int) -> int:
        """Returns the error number with which a system call fails, or 0 to allow it."""
        if call not in self._signalling:
            return 0 if self._may_start() else errno.EAGAIN
        try:
            return 0 if target > 0 and os.getpgid(target) == self._group else errno.EPERM
        except ProcessLookupError:
            return errno.ESRCH
