"""What the site asks of a lesson's kernel, before its first cell and after its last."""

import base64
import io
from typing import Any

from IPython import get_ipython
from IPython.display import publish_display_data
from matplotlib.figure import Figure

from mlcourse_lib.demos.live.figure import CSS_DPI, on_show
from mlcourse_lib.demos.live.night import night_shape
from mlcourse_lib.demos.live.reflow import Reflow
from mlcourse_lib.publish.recording import DEMO, FIGURE
from mlcourse_lib.publish.recording.film import record

MARGIN = 0.1  # Inches, which a notebook leaves around a figure that it crops.


def watch_figures(narrow: bool) -> None:
    """Show with each figure what a dark page needs of it and, if asked, its picture for a phone."""

    def describe(figure: Figure, **_: Any) -> dict[str, Any]:
        about, reflow = {}, Reflow(figure)
        if narrow and reflow.possible:
            reflow.use(narrow=True)
            file = io.BytesIO()
            figure.savefig(file, dpi=2 * CSS_DPI, bbox_inches="tight", pad_inches=MARGIN)
            about["narrow"] = base64.b64encode(file.getvalue()).decode("ascii")
            about["narrow_night"] = _cropped_night(figure)
            reflow.use(narrow=False)
        return {FIGURE: about | {"night": _cropped_night(figure)}}

    get_ipython().display_formatter.mimebundle_formatter.for_type(Figure, describe)


def _cropped_night(figure: Figure) -> str:
    figure.draw_without_rendering()
    inches = figure.get_tightbbox().padded(MARGIN)
    return night_shape(figure, inches.transformed(figure.dpi_scale_trans))


def record_demos(frames: int) -> None:
    """This comes last, so that working a demo cannot disturb the lesson."""
    for name, live in list(on_show.items()):
        publish_display_data({DEMO: {"demo": name, "reels": record(live, frames)}})
