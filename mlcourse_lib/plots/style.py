"""The course's colours and matplotlib settings.

The hues are Okabe and Ito's, which stay apart under the common kinds of colour blindness.
"""

import sys

import matplotlib.style
from matplotlib.rcsetup import cycler

TRAIN = "#0072B2"
VALIDATION = "#E69F00"
TEST = "#CC79A7"
TRUTH = "#009E73"
MODEL = "#D55E00"
MUTED = "#999999"
INK = "#222222"

# For classes and clusters, in order. The markers tell them apart without colour.
PALETTE = (TRAIN, VALIDATION, TRUTH, TEST, "#56B4E9", MODEL, "#F0E442", INK, MUTED, "#882255")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*", "<", ">")

_SETTINGS = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#555555",
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 12,
    "figure.constrained_layout.use": True,
    "figure.dpi": 96,
    "figure.facecolor": "white",
    "figure.figsize": (7, 3.8),
    "font.size": 11,
    "grid.color": "#E5E5E5",
    "image.cmap": "viridis",
    "legend.edgecolor": "none",
    "legend.fontsize": 10,
    "legend.framealpha": 0.85,
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
}


def use_style() -> None:
    """Give later figures the course's look and, in a notebook, twice the pixels and its theme."""
    if "ipykernel" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        # Loading the inline back end resets the picture format, so that must come first.
        from matplotlib import pyplot

        from mlcourse_lib.plots.night import themed_output

        pyplot.switch_backend(matplotlib.get_backend())
        shell.run_line_magic("config", "InlineBackend.figure_formats = ['retina']")
        formatters = shell.display_formatter
        if pyplot.Figure not in formatters.mimebundle_formatter:  # The site's builder has its own.
            formatters.mimebundle_formatter.for_type(pyplot.Figure, themed_output)
        if formatters.mimebundle_formatter.lookup_by_type(pyplot.Figure) is themed_output:
            formatters.formatters["image/png"].pop(pyplot.Figure, None)  # It would draw it again.
    apply_settings()


def apply_settings() -> None:
    matplotlib.style.use(_SETTINGS)
