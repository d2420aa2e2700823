"""The range-beam map."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from beamscout.kernels.floating import range_power
from beamscout.phy.band import CELL_M
from beamscout.phy.sweep import Capture
from beamscout.radar import Sweep
from beamscout.radar.converter import digitise
from beamscout.report.style import PALETTE, literal, new_figure


def range_beam_map(capture: Capture, sweep: Sweep, title: str = "") -> Figure:
    """Return the power in every beam and range cell, with the detections marked."""
    figure, (axes,) = new_figure(size=(7.0, 4.6))
    draw_map(axes, capture, sweep)
    axes.set_title(literal(title), loc="left")
    return figure


def draw_map(axes: Any, capture: Capture, sweep: Sweep) -> None:
    order = np.argsort(capture.beam_angles_deg)
    power = range_power(digitise(capture.samples)[0])[order] + 1e-20
    # The larger of each two cells, so that no peak falls between two rows of pixels.
    level = 10 * np.log10(np.maximum(power[:, ::2], power[:, 1::2]) / np.median(power))
    ranges = (2 * np.arange(level.shape[1]) + 1.5) * CELL_M
    axes.grid(False)
    image = axes.pcolormesh(
        capture.beam_angles_deg[order],
        ranges,
        level.T,
        shading="nearest",
        cmap="Greys",
        vmin=2,
        vmax=max(level.max(), 10),
    )
    axes.figure.colorbar(image, ax=axes, label="dB over the noise")
    for moving, label, marker, colour in ((True, "moving", "o", 1), (False, "static", "s", 0)):
        found = [d for d in sweep.detections if d.moving == moving]
        axes.scatter(
            [d.azimuth_deg for d in found],
            [d.range_m for d in found],
            s=190 if moving else 70,
            marker=marker,
            facecolors="none",
            edgecolors=PALETTE[colour],
            label=label,
        )
    for mover in (d for d in sweep.detections if d.moving):
        axes.annotate(
            f"{mover.velocity_mps:+.1f} m/s",
            (mover.azimuth_deg, mover.range_m),
            xytext=(10, -3),
            textcoords="offset points",
            color=PALETTE[1],
            fontsize=8,
        )
    axes.set(xlabel="azimuth (degrees)", ylabel="range (m)")
    axes.legend(loc="lower left", ncol=2, fontsize=8, markerscale=0.6)
