"""Which beams are worth trying (the paper's section III-B)."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.phy.band import CELL_M, MAX_RANGE_M
from beamscout.radar.merge import Detection

if TYPE_CHECKING:
    from beamscout.radar.chain import Sweep

#: With more candidates than this, movers that are both far and weak are taken for long multipath.
CROWD = 8
FAR_M = 0.8 * MAX_RANGE_M

#: Per pair: 6 dB over the weakest echo that the default threshold passes.
WEAK_DB = 10.0

#: A mover is between two beams if the farther axis is less than this many times as far off.
BETWEEN = 2.0


def candidate_beams(detections: Sequence[Detection], angles_deg: Floats) -> list[int]:
    """Return, in rising order, each mover's beam, or both beams for one that lies between two."""
    return _shortlist(detections, lambda movers: _beams_toward(movers, angles_deg))


def moving_beams(sweep: "Sweep") -> list[int]:
    """Return the paper's candidates: every beam that detected a mover, through sidelobes too."""
    cells = sweep.kernels.cells

    def lit(movers: Sequence[Detection]) -> list[int]:
        apart = np.abs(cells.cell[:, None] - np.array([m.range_m for m in movers]) / CELL_M)
        return sorted(set(cells.beam[(apart < 1.5).any(axis=1)].tolist()))

    return _shortlist(sweep.detections, lit)


def _shortlist(
    detections: Sequence[Detection], beams_of: Callable[[Sequence[Detection]], list[int]]
) -> list[int]:
    movers = [found for found in detections if found.moving]
    beams = beams_of(movers)
    if len(beams) > CROWD:
        likely = [m for m in movers if m.range_m < FAR_M or m.cell_snr_db > WEAK_DB]
        return beams_of(likely) or beams
    return beams


def _beams_toward(movers: Sequence[Detection], angles_deg: Floats) -> list[int]:
    sines = np.sin(np.radians(angles_deg))
    beams = set()
    for mover in movers:
        off = np.abs(sines - np.sin(np.radians(mover.azimuth_deg)))
        nearest = np.argsort(off)[:2]
        beams.update(nearest[off[nearest] <= BETWEEN * off[nearest[0]]].tolist())
    return sorted(beams)
