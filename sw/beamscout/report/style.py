"""One look for every plot. Figures are made without pyplot, so no window or global state."""

from collections.abc import Iterable
from typing import Any

from matplotlib.figure import Figure

from beamscout.errors import printable

#: Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C6D31", "#5E3C99")

#: Yardsticks keep one neutral colour in every plot.
NEUTRAL = {"oracle": "#000000", "bound": "#555555", "random": "#AAAAAA"}


def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (7.0, 4.0), **subplots: Any
) -> tuple[Figure, list[Any]]:
    """Return a figure of ``size`` inches and its axes, row by row."""
    figure = Figure(figsize=size, dpi=120, constrained_layout=True)
    axes = list(figure.subplots(rows, columns, squeeze=False, **subplots).flat)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="#E5E5E5", linewidth=0.6)
        panel.set_axisbelow(True)
    return figure, axes


def colours(names: Iterable[str]) -> dict[str, str]:
    """Return a colour for each series."""
    names = list(names)
    others = [name for name in names if name not in NEUTRAL]
    return {n: NEUTRAL.get(n) or PALETTE[others.index(n) % len(PALETTE)] for n in names}


def literal(text: str) -> str:
    """Return a user's text so that Matplotlib does not read it as mathematics."""
    return printable(text).replace("$", r"\$")
