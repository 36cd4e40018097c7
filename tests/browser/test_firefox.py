"""The main paths of the slides and the site, in Firefox."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser import deck, harness, small_site

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def firefox():
    browser, driver = (
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    )
    if not (browser and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("--headless")
    # Given the driver's path, Selenium downloads nothing.
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
        firefox.set_script_timeout(3 * harness.PATIENCE / 1000)
        yield firefox


def wait(firefox, condition):
    return WebDriverWait(firefox, 2 * harness.PATIENCE / 1000, 0.1).until(
        lambda _: firefox.execute_script(f"return {condition}"), condition
    )


def find(firefox, selector):
    return wait(firefox, f"document.querySelector({selector!r})")


def says(firefox, canvas, pattern):
    WebDriverWait(firefox, harness.PATIENCE / 1000, 0.1).until(
        lambda _: pattern.search(canvas.get_attribute("aria-description"))
    )


def test_slides_fit_turn_from_every_control_and_survive_a_reload(firefox, tmp_path):
    def go_to(number):
        firefox.execute_script(f"location.hash = {number}")
        at(number)

    def at(number):
        wait(firefox, f"parseInt(document.querySelector('.lecture-nav output').value) === {number}")
        assert find(firefox, deck.SHOWN).location == {"x": 0, "y": 0}

    deck.write_deck(tmp_path)
    with harness.serve(tmp_path, "present", "1") as server:
        firefox.get(server.url())
        wait(firefox, f"({deck.READY})()")
        for width, height in deck.SCREENS:
            borders = firefox.execute_script(
                "return [outerWidth - innerWidth, outerHeight - innerHeight]"
            )
            firefox.set_window_size(width + borders[0], height + borders[1])
            assert firefox.execute_script(f"return ({deck.FAULTS})()") == []

        for control in deck.CONTROLS_TO_CLICK:
            go_to(2)
            find(firefox, f"{deck.SHOWN} {control}").click()
            ActionChains(firefox).send_keys(Keys.PAGE_DOWN).perform()
            at(3)
        clip = find(firefox, "audio")
        play = ActionChains(firefox).move_to_element_with_offset(
            clip, 24 - clip.size["width"] // 2, 0
        )
        play.click().send_keys(Keys.PAGE_DOWN).perform()
        at(4)
        assert clip.get_property("paused")

        go_to(2)
        kernels = deck.kernels(server)
        firefox.refresh()
        wait(firefox, f"({deck.READY})()")
        find(firefox, "[type=range]").send_keys(Keys.END)
        find(firefox, "canvas[aria-description='Height 10']")
        assert deck.kernels(server) == kernels and len(kernels) == 1


def test_a_recorded_demo_plays_from_the_disk(firefox, tmp_path):
    firefox.get((small_site.build(tmp_path) / "01_first.html").as_uri())
    find(firefox, "[data-typeset]")
    firefox.execute_script("document.querySelector('figure').scrollIntoView()")
    find(firefox, "[type=range]").send_keys(Keys.END)
    says(firefox, find(firefox, "canvas[data-frames]"), small_site.AT_THE_END)
    find(firefox, ".live-primary").click()
    says(firefox, find(firefox, "figure:has(.live-primary) canvas"), small_site.STOPPED)
