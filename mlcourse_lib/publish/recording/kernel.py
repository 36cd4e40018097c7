"""What the site asks of a lesson's kernel, before its first cell and after its last."""

import base64
import io
from typing import Any

from IPython import get_ipython
from IPython.display import publish_display_data
from matplotlib.figure import Figure

from mlcourse_lib.demos.live.figure import CSS_DPI, shown_figures
from mlcourse_lib.demos.live.reflow import Reflow
from mlcourse_lib.plots.night import MARGIN, cropped_night_shape
from mlcourse_lib.publish.recording import DEMO, FIGURE
from mlcourse_lib.publish.recording.demo_recorder import record


def watch_figures() -> None:
    """Add to each figure's output its dark region, and its picture for a phone."""

    def describe(figure: Figure, **_: Any) -> dict[str, Any]:
        """Return the figure's extra output. IPython calls this for each figure it shows."""
        about, reflow = {}, Reflow(figure)
        if reflow.possible:
            reflow.use(narrow=True)
            file = io.BytesIO()
            figure.savefig(file, dpi=2 * CSS_DPI, bbox_inches="tight", pad_inches=MARGIN)
            about["narrow"] = base64.b64encode(file.getvalue()).decode("ascii")
            about["narrow_night"] = cropped_night_shape(figure)
            reflow.use(narrow=False)
        figure.draw_without_rendering()
        return {FIGURE: about | {"night": cropped_night_shape(figure)}}

    get_ipython().display_formatter.mimebundle_formatter.for_type(Figure, describe)


def record_demos(frames: int) -> None:
    """Record every demo. This comes last, so that working a demo cannot disturb the lesson."""
    for name, live in list(shown_figures.items()):
        publish_display_data({DEMO: {"demo": name, "recordings": record(live, frames)}})
