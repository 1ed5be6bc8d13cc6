"""The look that all plots share, and their files."""

import io
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib as mpl
from fontTools.subset import Options
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from morphgrid.report.results import OUTSIDE
from morphgrid.report.standing import UNIT_KINDS

WIDE, NARROW = 7.0, 3.1
"""The widths of plots in inches: both columns of a paper, or one."""
# Okabe and Ito's colours, which are safe for colour blindness. Each kind of unit also has its own marker.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"
INK, GREY, PALE = "#1c2024", "#6b7178", "#d9dce0"
_COLOURS = BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK, SKY, ORANGE
_KINDS = dict(zip(UNIT_KINDS, zip(_COLOURS, "os^Dv<PXh", strict=True), strict=True))
_DASHES = "-", "--", ":", "-.", (0, (7, 1.5)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 3))

_STYLE: dict[Any, Any] = {
    "font.family": "sans-serif", "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"], "font.size": 7,
    "text.parse_math": False, "text.color": INK, "text.hinting": "none",
    "axes.edgecolor": GREY, "axes.linewidth": 0.5, "axes.labelcolor": INK, "axes.axisbelow": True,
    "axes.spines.top": False, "axes.spines.right": False, "grid.color": "#ebedef", "grid.linewidth": 0.5,
    "xtick.color": GREY, "xtick.labelcolor": INK, "xtick.major.width": 0.5, "xtick.major.size": 2.5,
    "ytick.color": GREY, "ytick.labelcolor": INK, "ytick.major.width": 0.5, "ytick.major.size": 2.5,
    "lines.linewidth": 1, "lines.markersize": 4, "lines.markeredgewidth": 0.9,
    "legend.frameon": False, "legend.handletextpad": 0.4, "legend.columnspacing": 1.4,
    "svg.fonttype": "none", "svg.hashsalt": "morphgrid", "pdf.fonttype": 42,
}  # fmt: skip


class Plot(NamedTuple):
    name: str
    """The name of its files, without an extension."""
    title: str
    note: str
    svg: bytes
    pdf: bytes
    inches: float
    """Its width."""

    def noted(self, more: str) -> "Plot":
        """Return the plot with a sentence added to its note."""
        return self._replace(note=f"{self.note} {more}".strip())


@contextmanager
def styled() -> Iterator[None]:
    """Apply our style in place of the user's matplotlibrc, so that the same results give the same files."""
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It would log every table of every font.
    # A PDF places each glyph itself, and subsetting these tables took most of the time of writing one.
    # Matplotlib has no setting for it, so it goes into the defaults of fontTools.
    Options._drop_tables_default = sorted({*Options().drop_tables, "GDEF", "GPOS", "GSUB", "MATH"})
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        yield


def new_figure(height: float, width: float = WIDE) -> Figure:
    return Figure((width, height), layout="constrained")


def kind_look(kind: str) -> dict[str, Any]:
    """Return the colour and mark that a kind of unit has in every plot."""
    colour, marker = _KINDS.get(kind, (GREY, ">" if kind == OUTSIDE else "*"))
    return {"color": colour, "marker": marker}


def line_looks(kinds: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """Return each named line's look, given its kind of unit. Those of one kind differ in their dashes."""
    dashes = {kind: cycle(_DASHES) for kind in kinds.values()}
    return {name: kind_look(kind) | {"linestyle": next(dashes[kind])} for name, kind in kinds.items()}


def dodge(number: int, count: int) -> float:
    """Return the share of the axis by which to shift one of `count` lines, so that no bar hides another."""
    return 0.008 * min(1, 6 / count) * (number - (count - 1) / 2)


def add_legend(figure: Figure, entries: dict[str, dict[str, Any]]) -> None:
    """Put a legend above the figure. `entries` has the properties of each label's line.

    It starts on the left, which is the part of a plot that a phone shows first.
    """
    has_lines = any("linestyle" in look for look in entries.values())
    letters_across = round(115 * figure.get_figwidth() / WIDE)
    columns = max(1, min(5, letters_across // (max(map(len, entries)) + 10))) if has_lines else 8
    handles: Sequence[Line2D] = [Line2D([], [], **{"linestyle": "", **look}) for look in entries.values()]
    figure.legend(
        handles, list(entries), loc="outside upper left", ncols=columns, handlelength=2 + 2 * has_lines
    )


def saved(figure: Figure, name: str, title: str, note: str) -> Plot:
    """Render the figure as SVG and PDF."""
    svg, pdf = io.BytesIO(), io.BytesIO()
    FigureCanvasSVG(figure)  # The canvas attaches itself, so that the layout measures text as SVG does.
    figure.set_dpi(72)
    figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
    # With a layout engine, even the one called "none", savefig would draw each figure twice.
    figure.set_layout_engine(None)
    figure.savefig(svg, format="svg", metadata={"Date": None})
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Plot(name, title, note, svg.getvalue(), pdf.getvalue(), figure.get_figwidth())
