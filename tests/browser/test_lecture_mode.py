from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.browser import harness


def marked(cell, kind):
    cell.metadata["slideshow"] = {"slide_type": kind}
    return cell


CELLS = [
    marked(new_markdown_cell(r"# The cost $J = \frac{1}{2n} \lVert Xw - y \rVert^2$"), "slide"),
    marked(new_markdown_cell("Prose for the reader."), "skip"),
    marked(new_code_cell("from mlcourse_lib.demos import regression as demos"), "skip"),
    marked(new_markdown_cell("## The step size"), "slide"),
    marked(new_code_cell("demos.step_size()"), "-"),
    marked(new_markdown_cell("\n\n".join(f"Line {k}" for k in range(16))), "slide"),
    marked(new_code_cell("print(6 * 7)"), "-"),
]


def test_slides_turn_fit_and_keep_a_demo_live(page, tmp_path):
    lesson = tmp_path / "course" / "01_regression.ipynb"
    harness.write_notebook(lesson, CELLS)
    saved = lesson.read_bytes()
    slide = page.locator(".slide:not([inert])")
    with harness.serve(tmp_path, "present", "1") as server:
        assert page.request.get(f"http://127.0.0.1:{server.port}/", max_redirects=0).status != 200
        page.goto(server.url())
        expect(slide.locator("mjx-container")).to_be_in_viewport()
        assert "sans" in slide.locator("h1").evaluate("h => getComputedStyle(h).fontFamily")
        expect(page.get_by_text("Prose for the reader")).to_have_count(0)

        page.keyboard.press("ArrowRight")
        canvas = slide.locator("canvas[data-frames]")
        expect(canvas).to_be_in_viewport(ratio=1)
        expect(slide.locator(".highlight")).to_be_hidden()
        page.wait_for_function("c => c.width >= 1.8 * c.clientWidth", arg=canvas.element_handle())
        before = canvas.evaluate("canvas => canvas.toDataURL()")
        slide.get_by_role("slider", name="Step size").press("ArrowRight")
        page.wait_for_function(
            "([canvas, before]) => canvas.toDataURL() !== before",
            arg=[canvas.element_handle(), before],
            polling=300,
        )
        expect(page.locator(".lecture-nav output")).to_have_text("2 / 3")

        page.keyboard.press("PageDown")
        expect(slide.get_by_text("Line 0")).to_be_in_viewport()
        expect(slide.get_by_text("42")).to_be_in_viewport()
        expect(slide.locator(".highlight")).to_be_visible()
    assert lesson.read_bytes() == saved
