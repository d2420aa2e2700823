"""Which beams are worth trying (the paper's section III-B)."""

from collections.abc import Sequence

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.phy.band import MAX_RANGE_M
from beamscout.radar.merge import Detection

#: With more candidates than this, movers that are both far and weak are taken for long multipath.
CROWD = 8
FAR_M = 0.8 * MAX_RANGE_M

#: Per pair: 6 dB over the weakest echo that the default threshold passes.
WEAK_DB = 10.0

#: A mover is between two beams if the farther axis is less than this many times as far off.
BETWEEN = 2.0


def candidate_beams(detections: Sequence[Detection], angles_deg: Floats) -> list[int]:
    """Return, in rising order, each mover's beam, or both beams for one that lies between two."""
    movers = [found for found in detections if found.moving]
    beams = _beams_toward(movers, angles_deg)
    if len(beams) > CROWD:
        likely = [m for m in movers if m.range_m < FAR_M or m.cell_snr_db > WEAK_DB]
        return _beams_toward(likely, angles_deg) or beams
    return beams


def _beams_toward(movers: Sequence[Detection], angles_deg: Floats) -> list[int]:
    sines = np.sin(np.radians(angles_deg))
    beams = set()
    for mover in movers:
        off = np.abs(sines - np.sin(np.radians(mover.azimuth_deg)))
        nearest = np.argsort(off)[:2]
        beams.update(nearest[off[nearest] <= BETWEEN * off[nearest[0]]].tolist())
    return sorted(beams)
