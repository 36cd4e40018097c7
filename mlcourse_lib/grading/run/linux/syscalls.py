"""seccomp: student code makes only the system calls that computing needs.

Landlock alone would leave it sockets, signals, file modes and any number of processes.
"""

import ctypes
import errno
import fcntl
import os
import socket
import tempfile
import termios

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NOTIFY, Arg

from mlcourse_lib.grading.run.linux.supervisor import SIGNALLING, STARTING

ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 ftruncate flock fsync fdatasync fadvise64 sendfile copy_file_range
    umask brk mmap munmap mremap mprotect madvise msync mincore membarrier mbind
    futex rseq set_robust_list set_tid_address arch_prctl restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack alarm setitimer getitimer pause nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg getsockname getsockopt shutdown
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom sysinfo uname
    getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid getresgid
    getgroups getcpu getpriority sched_yield sched_getaffinity sched_getparam sched_getscheduler
    execve wait4 waitid exit exit_group
"""
# These say "not permitted". All others say "not implemented", on which libc tries an older call.
REFUSED = "socket chmod fchmod fchmodat chown fchown fchownat truncate utimensat setsid setpgid"
# SQLite needs the locks.
FCNTL_COMMANDS = "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW"
SET_MODE_FILTER, NEW_LISTENER, SET_NO_NEW_PRIVILEGES = 1, 8, 38
LISTENER_TAKEN = (
    "the system holds the only seccomp listener; under WSL2, set networkingMode=nat in .wslconfig"
)


class _Program(ctypes.Structure):
    """Linux's `struct sock_fprog`, in which a seccomp filter is passed."""

    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


def compile_filter(is_supervised: bool = True) -> bytes:
    """Returns the seccomp filter as a BPF program. A supervised one asks about some calls."""
    rules = seccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    for action, names in [
        (ALLOW, ALLOWED.split()),
        (ERRNO(errno.EPERM), REFUSED.split()),
        (NOTIFY if is_supervised else ALLOW, STARTING + SIGNALLING),
    ]:
        for name in names:
            rules.add_rule(action, name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
    for name, flags in [("open", 1), ("openat", 2)]:
        for mask, value in [
            (os.O_TRUNC, 0),
            (os.O_ACCMODE, os.O_WRONLY),
            (os.O_ACCMODE, os.O_RDWR),
        ]:
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, mask, value))
    for command in FCNTL_COMMANDS.split():
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, f"F_{command}")))
    for command in ("FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX"):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, command)))
    # asyncio needs a pair of streams. A datagram socket could send to any address.
    rules.add_rule(ALLOW, "socketpair", Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    rules.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def restrict(compiled: bytes, is_supervised: bool = True) -> int:
    """Applies the filter to this process, and returns the descriptor for its supervisor."""
    program = _Program(len(compiled) // 8, compiled)
    number = seccomp.resolve_syscall(seccomp.Arch.NATIVE, "seccomp")
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl(SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    flags = NEW_LISTENER if is_supervised else 0
    listener = libc.syscall(number, SET_MODE_FILTER, flags, ctypes.byref(program))
    if listener < 0 and ctypes.get_errno() == errno.EBUSY:
        raise OSError(LISTENER_TAKEN)
    if listener < 0:
        raise OSError(ctypes.get_errno(), f"seccomp: {os.strerror(ctypes.get_errno())}")
    return listener


def call_numbers(names: list[str]) -> list[int]:
    """Returns this machine's numbers for these system calls."""
    return [seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) for name in names]
