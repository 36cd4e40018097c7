"""How soon a reloaded deck is back, against its first start, in Chromium.

The first start runs from `mlcourse present` to the first slide. A deck is back when its slide is on
the screen with its maths set. Its demos are pictures until they are live again, a moment later.

    python benchmarks/slides.py [01 05]
"""

import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import Page

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT))

from tests.browser import deck, harness  # noqa: E402

BACK = f"""() => document.querySelector('{deck.SHOWN}')?.checkVisibility()
  && document.querySelector('mjx-container')"""


def wait_for_deck(page: Page, start: float) -> tuple[float, float]:
    page.wait_for_function(BACK)
    shown = time.perf_counter() - start
    page.wait_for_function(deck.READY)
    return shown, time.perf_counter() - start


def main() -> None:
    print(f"{'lesson':8}{'first start':>13}{'back':>9}{'share':>8}{'demos live':>12}")
    with harness.launch_chromium() as browser:
        for name in sys.argv[1:] or ["01", "05"]:
            page, start = browser.new_page(), time.perf_counter()
            page.set_default_timeout(10 * harness.PATIENCE)
            with harness.serve(CHECKOUT, "present", name) as server:
                page.goto(server.url(), wait_until="commit")
                first, _ = wait_for_deck(page, start)
                reloads = []
                for _ in range(3):
                    page.wait_for_timeout(500)
                    start = time.perf_counter()
                    page.reload(wait_until="commit")
                    reloads.append(wait_for_deck(page, start))
                page.close()
            back, live = map(statistics.median, zip(*reloads, strict=True))
            print(f"{name:8}{first:11.1f} s{back:7.2f} s{back / first:8.0%}{live:10.1f} s")


if __name__ == "__main__":
    main()
