"""An assistant's page, opened from the disk in Firefox."""

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.browser.test_firefox import find, firefox, wait  # noqa: F401
from tests.grading.marking.week import NAME, Week, pdf_of

pytestmark = pytest.mark.slow
# This reads the file that the page offers, so that nothing is saved in the user's Downloads folder.
CATCH_DOWNLOAD = """HTMLAnchorElement.prototype.click = async function () {
    window.downloaded = await offered.text();
};
const create = URL.createObjectURL;
URL.createObjectURL = (blob) => create((window.offered = blob));"""


def test_an_assistant_reads_a_pdf_marks_reloads_and_downloads(firefox, tmp_path):  # noqa: F811
    def type_keys(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    week = Week.make(tmp_path)
    week.hand_in("ada", files={"report.pdf": pdf_of("A derivation on paper")})
    week.grade()
    week.run("mark", NAME, "--split", 1, "-o", "out")
    firefox.get(next((tmp_path / "out").iterdir()).as_uri())
    find(firefox, "#marker").send_keys("Sam", Keys.ENTER)
    firefox.switch_to.frame(find(firefox, "iframe[src]"))
    wait(firefox, "document.querySelector('.textLayer')?.textContent.includes('derivation')")
    firefox.switch_to.default_content()
    type_keys("1", "c", "Neat.", Keys.ESCAPE)
    firefox.refresh()
    assert find(firefox, "#score").get_property("value") == "2"
    find(firefox, "iframe[src]")
    firefox.execute_script(CATCH_DOWNLOAD)
    type_keys("s", "2.5", Keys.ENTER, "d")
    (tmp_path / "sam.json").write_text(wait(firefox, "window.downloaded"), encoding="utf-8")
    assert "Merged 1." in week.run("mark", NAME, "--merge", "sam.json")
    assert week.exported() == {"ada": 8.5} and "Neat." in week.feedback("ada")
