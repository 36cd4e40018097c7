"""A second layout of a figure, for a phone or a narrow window: panels stacked, text as large."""

from math import ceil

from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec

NARROW_INCHES = 5.0
LEAST_SCALE = 0.75  # Any smaller, and a tick's label is under ten pixels high.


class Reflow:
    """Switches a figure between the layout that its author gave it and the narrow one."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._engine = figure, figure.get_layout_engine()
        self._size = tuple(figure.get_size_inches())
        self._specs = {ax: spec for ax in figure.axes if (spec := ax.get_subplotspec())}
        self._panels = sorted({(spec.num1, spec.num2) for spec in self._specs.values()})
        grids = {spec.get_gridspec() for spec in self._specs.values()}
        self._rows, self._columns = next(iter(grids)).get_geometry() if grids else (0, 0)
        self.wide_inches = float(self._size[0])
        self.narrow = False
        # A table of panels would lose the meaning of its rows and columns.
        stackable = len(self._panels) <= 4 or 1 in (self._rows, self._columns)
        self.possible = len(grids) == 1 and stackable and self.wide_inches > 1.1 * NARROW_INCHES

    def use(self, narrow: bool) -> None:
        """Choose the narrow or the wide layout. It takes effect at the next drawing."""
        self.narrow = narrow and self.possible
        specs, (width, height) = self._specs, self._size
        if self.narrow and self._columns > 1:
            columns = 1 if len(self._panels) <= 3 else 2
            rows = ceil(len(self._panels) / columns)
            grid = GridSpec(rows, columns, figure=self._figure)
            specs = {ax: grid[self._panels.index((s.num1, s.num2))] for ax, s in specs.items()}
            height = rows * min(height / self._rows, 2.9 if len(self._panels) <= 2 else 2.4)
        for ax, spec in specs.items():
            ax.set_subplotspec(spec)
        self._figure.set_size_inches(NARROW_INCHES if self.narrow else width, height)
        self._figure.set_layout_engine(self._engine or "none")
