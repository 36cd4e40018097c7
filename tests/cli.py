import subprocess
import sys


def mlcourse(*arguments, cwd):
    """Run the command as a user does."""
    command = [sys.executable, "-m", "mlcourse_lib", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
