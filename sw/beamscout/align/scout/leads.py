"""Where to look for the user: a sweep's detections, gathered into objects."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.radar import Detection

#: Detections this near to an object's strongest, and this alike in velocity, are parts of it.
_OBJECT_M = 4.5
_OBJECT_MPS = 2.5

#: A mover ranks as an echo this much stronger. One that still ranks this far under the first is
#: more likely a reflection than a user.
_MOVER_DB = 15.0
_FAINT_DB = 18.0

#: An azimuth's error, in sine: at best, and at 0 dB in a pair's cell.
_BEST_ERROR = 0.003
_NOISE_ERROR = 0.1

#: A user's antenna may sit this far from its echo.
_ANTENNA_M = 0.1


@dataclass(frozen=True)
class Lead:
    """An object that may be the user, or the user's image in a reflector.

    Attributes:
        beam: the best toward it.
        sine: of its azimuth.
        error: the deviation of ``sine`` from the antenna's, were this the user.
        velocity_mps: its range rate.
        likely: it moves, and does not rank far under the first.
    """

    beam: int
    sine: float
    error: float
    range_m: float
    velocity_mps: float
    likely: bool


def find_leads(detections: Sequence[Detection], sines: Floats) -> list[Lead]:
    """Return a lead for each object: the stronger first, with a bonus for moving."""
    objects: list[list[Detection]] = []
    for found in sorted(detections, key=_rank_db, reverse=True):
        for parts in objects:
            if _one_object(parts[0], found):
                parts.append(found)
                break
        else:
            objects.append([found])
    return [_lead(parts, sines, _rank_db(objects[0][0])) for parts in objects]


def _rank_db(found: Detection) -> float:
    return found.snr_db + _MOVER_DB * found.moving


def _one_object(first: Detection, other: Detection) -> bool:
    across_m = first.range_m * math.radians(first.azimuth_deg - other.azimuth_deg)
    apart_m = math.hypot(first.range_m - other.range_m, across_m)
    # Nothing marks static scatterers as one body, and one of them may be a user who stands.
    alike = first.moving and other.moving
    return (
        alike and apart_m < _OBJECT_M and abs(first.velocity_mps - other.velocity_mps) < _OBJECT_MPS
    )


def _lead(parts: Sequence[Detection], sines: Floats, top_db: float) -> Lead:
    first = parts[0]
    places = [math.sin(math.radians(part.azimuth_deg)) for part in parts]
    sine, extent = sum(places) / len(places), max(places) - min(places)
    range_m = max(first.range_m, 1.0)
    noise = _NOISE_ERROR * 10 ** (-first.cell_snr_db / 20)
    error = math.hypot(_BEST_ERROR, noise, _ANTENNA_M / range_m, extent / 2)
    likely = first.moving and _rank_db(first) > top_db - _FAINT_DB
    return Lead(
        int(np.abs(sines - sine).argmin()), sine, error, range_m, first.velocity_mps, likely
    )
