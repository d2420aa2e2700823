"""Where things are, and what the way there costs. Points are complex: ``x + jy`` in metres."""

from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Complexes, Floats
from beamscout.phy.band import MAX_RANGE_M
from beamscout.phy.units import from_db
from beamscout.scene import tracks
from beamscout.scene.scenario import Mover, Scenario

#: Power stops growing inside this range, where the far-field laws no longer hold.
NEAR_M = 1.0

#: What the array's back plane costs, one way.
BACK_LOSS_DB = 30.0


@dataclass(frozen=True)
class RandomPaths:
    """One trial's draw of equation 3's multipath. Each array is (users, count)."""

    sine: Floats
    range_m: Floats
    velocity_mps: Floats
    phase: Floats


def draw_paths(scenario: Scenario, rng: np.random.Generator) -> RandomPaths:
    """Draw azimuths, ranges and velocities uniformly over the radar's field of view."""
    multipath = scenario.multipath
    draws = rng.uniform(-1, 1, (len(scenario.user), multipath.count, 4))
    return RandomPaths(
        sine=np.sin(np.radians(scenario.codebook.span_deg * draws[..., 0])),
        range_m=MAX_RANGE_M * (draws[..., 1] + 1) / 2,
        velocity_mps=multipath.top_speed_mps * draws[..., 2],
        phase=np.pi * draws[..., 3],
    )


def position(mover: Mover, time_s: Floats) -> Complexes:
    if mover.model == "tracks":
        return tracks.centre(mover, time_s)
    return complex(*mover.position_m) + complex(*mover.velocity_mps) * time_s


def as_pair(point: complex) -> tuple[float, float]:
    """Return a point or a velocity as a scenario writes it."""
    return float(point.real), float(point.imag)


def bearing(point: Complexes) -> Complexes:
    """Return the unit vector toward ``point``. Its real part is the sine of the azimuth."""
    return point / np.maximum(np.abs(point), 1e-9)


def range_rate(point: Complexes, velocity: Complexes) -> Floats:
    """Return the velocity's part along the line to ``point``: positive when receding."""
    return (velocity * bearing(point).conj()).real


def spreading(scenario: Scenario, point: Complexes) -> Floats:
    """Return the one-way power gain to ``point``: ``(r0 / r)^2``, from the first user's start."""
    start = max(abs(position(scenario.user[0], np.zeros(1))[0]), NEAR_M)
    return (start / np.maximum(np.abs(point), NEAR_M)) ** 2


def back_plane(point: Complexes) -> Floats:
    """Return the one-way power gain of the array's elements toward ``point``."""
    return np.where(point.imag < 0, from_db(-BACK_LOSS_DB), 1.0)


def blockage(scenario: Scenario, time_s: Floats) -> Floats:
    """Return the one-way power gain of the users' lines of sight."""
    loss_db = np.zeros(np.shape(time_s))
    for event in scenario.blockage:
        during = (time_s >= event.start_s) & (time_s < event.start_s + event.duration_s)
        loss_db = loss_db + event.loss_db * during
    return from_db(-loss_db)
