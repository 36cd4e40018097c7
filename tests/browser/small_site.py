"""A site of two short lessons, built by `mlcourse site`."""

import contextlib
import re

from nbformat.v4 import new_markdown_cell

from mlcourse_lib.cli.site import site
from tests.browser.harness import write_notebook

PROSE = r"""# First <lesson>

The cost is $\lVert Xw - y \rVert^2$, with

$$\begin{aligned} w &\in \mathbb{R}^d \\ \hat y &= X^\top \boldsymbol{w} \end{aligned}$$

$$a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t + u + v + w$$

Read [more](02_second.ipynb#1.-More), then do [the assignment](../exercises/01_a/01_a.ipynb).
"""
WIDE_TABLE = "\n\n" + "\n".join(f"|{cell}" * 20 + "|" for cell in ("heading", "-", "1"))
TERMS = "## Terms\n- **regularisation** (also *shrinkage*): a penalty on the weights."
FIGURE = """
import matplotlib.pyplot as plt
from mlcourse_lib import plots
plots.use_style()
plt.subplots(1, 2, figsize=(9, 3))[1][0].plot([1, 2]);
"""
AT_THE_END = re.compile("is above 2/L")
AT_THE_START, STOPPED = re.compile(r"Step 0: J = 2,059"), re.compile("Stopped")


def build(root):
    first = [
        new_markdown_cell(PROSE + "\n\nFar from the demos." * 60),
        new_markdown_cell("## Demos"),
        "from mlcourse_lib.demos import clustering, regression; regression.step_size()",
        "clustering.place_centres()",
        FIGURE,
    ]
    second = [
        new_markdown_cell("# Second\n## 1. More\nA zebra in a café." + WIDE_TABLE),
        new_markdown_cell("## 2. Temperature\n" + "The temperature of them.\n\n" * 80),
        new_markdown_cell("**Regularisation** is a penalty. Nothing has a margin at a maximum."),
        new_markdown_cell("### Aside\nThe maximum margin, nearest neighbours and EM."),
        new_markdown_cell(TERMS, metadata={"tags": ["glossary"]}),
    ]
    write_notebook(root / "course" / "01_first.ipynb", first)
    write_notebook(root / "course" / "02_second.ipynb", second)
    for folder in ("exercises", "solutions"):
        write_notebook(root / folder / "01_a" / "01_a.ipynb", ["the_secret_answer = 1"])
    with contextlib.chdir(root):
        site(root / "out", frames=30)
    return root / "out"
