"""A mover as the radar sees it at one instant: a few scattering centres."""

from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Complexes, Floats
from beamscout.phy.band import CELL_M, WAVELENGTH_M
from beamscout.phy.units import from_db
from beamscout.scene import car, geometry, pedestrian, tracks
from beamscout.scene.scenario import Mover

#: Plates within a range cell, this far across and this close in velocity are one centre.
_ACROSS_M = 0.5
_SPIN = 0.5

#: A car's weaker centres are left out, and the others scaled to keep its power.
CAR_CENTRES = 48


@dataclass(frozen=True)
class Body:
    """Each array is (n,). Points and velocities are ``x + jy``.

    Attributes:
        amplitude: the root of the RCS in m^2, with the phase of the reflection.
    """

    point: Complexes
    velocity: Complexes
    amplitude: Complexes


def body(mover: Mover, time_s: float) -> Body:
    """Return the mover's scattering centres. It faces the way it goes, or +y if it stands."""
    if mover.model == "tracks":
        points, velocities, rcs_dbsm = tracks.states(mover, time_s)
        return Body(points, velocities, 10 ** (rcs_dbsm / 20) + 0j)
    centre, velocity = geometry.position(mover, np.array([time_s])), complex(*mover.velocity_mps)
    heading = velocity / abs(velocity) if velocity else 1j
    rcs = from_db(mover.mean_rcs_dbsm)
    if mover.model == "pedestrian":
        place, motion = pedestrian.pedestrian(abs(velocity), (centre[0] / heading).real)
        amplitude = rcs**0.5 * pedestrian.AMPLITUDES
        return Body(centre + heading * place, velocity + heading * motion, amplitude)
    if mover.model == "car":
        return _gathered(car_plates(centre[0], heading, abs(velocity), rcs), heading)
    return Body(centre, np.array([velocity]), np.array([rcs**0.5 + 0j]))


def car_plates(centre: complex, heading: complex, speed_mps: float, rcs: float) -> Body:
    """Return every plate of a car that faces the base station."""
    mesh, shares = car.plates(), car.plate_shares(-centre / heading)
    lit = np.flatnonzero(shares) if shares.any() else np.arange(1)
    velocity = heading * speed_mps * (1 + mesh.spin[lit])
    amplitude = np.sqrt(rcs * shares[lit]) * mesh.phase[lit]
    return Body(centre + heading * mesh.place[lit], velocity, amplitude)


def _gathered(plates: Body, heading: complex) -> Body:
    """Sum, with their phases, the plates that the radar cannot tell apart."""
    range_m, power = np.abs(plates.point), np.abs(plates.amplitude) ** 2 + 1e-300
    across_m = (plates.point * geometry.bearing(plates.point.mean()).conj()).imag
    speed = (plates.velocity / heading).real
    bins = np.rint([range_m / CELL_M, across_m / _ACROSS_M, speed / (_SPIN * speed.max() / 2 or 1)])
    _, group = np.unique(np.array([4096, 16, 1]) @ bins, return_inverse=True)

    def summed(values: Complexes) -> Complexes:
        return np.bincount(group, values.real) + 1j * np.bincount(group, values.imag)

    weight = np.bincount(group, power)
    point, velocity = (
        summed(power * values) / weight for values in (plates.point, plates.velocity)
    )
    offset_m: Floats = range_m - np.abs(point)[group]
    amplitude = summed(plates.amplitude * np.exp(-4j * np.pi / WAVELENGTH_M * offset_m))
    kept = np.argsort(weight)[-CAR_CENTRES:]
    scale = np.sqrt(weight.sum() / weight[kept].sum())
    return Body(point[kept], velocity[kept], scale * amplitude[kept])
