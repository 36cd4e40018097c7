"""How long `mlcourse exam` takes to write 250 individual papers and their keys.

python benchmarks/exam.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
FINAL = ["01", "02", "03", "04", "05", "06", "07", "09", "10", "--minutes", "120"]


def main() -> None:
    for versions in (4, 250):
        with tempfile.TemporaryDirectory() as folder:
            options = [*FINAL, "--versions", str(versions), "-o", folder]
            start = time.perf_counter()
            command = [sys.executable, "-m", "mlcourse_lib", "exam", *options]
            subprocess.run(command, cwd=CHECKOUT, check=True, capture_output=True)
            print(f"{versions} papers with their keys: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
