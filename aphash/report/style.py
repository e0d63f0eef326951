"""One look for all figures."""

from pathlib import Path
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure
lazy from IPython.core.pylabtools import print_figure

sns.set_theme(style="ticks", palette="colorblind")
mpl.rcParams.update(
    {
        "text.parse_math": False,  # a name with $ in it stays text
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
)
COLOURS = sns.color_palette()


class Picture(Figure):
    """A figure that shows itself in a notebook, without pyplot's global state."""

    def _repr_png_(self) -> bytes:
        return print_figure(self, "png", metadata={"Software": None})


def canvas(width: float, height: float, rows: int = 1, columns: int = 1) -> tuple[Picture, Any]:
    figure = Picture(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=rows * columns == 1)


def save(figure: Picture, path: Path) -> Picture:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120, metadata={"Software": None})
    return figure
