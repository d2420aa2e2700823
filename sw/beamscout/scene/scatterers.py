"""Everything that echoes at one instant: the three sums of equation 2."""

from dataclasses import dataclass, fields

import numpy as np

from beamscout.arraytypes import Complexes, Floats
from beamscout.phy.units import from_db
from beamscout.scene import geometry
from beamscout.scene.bodies import body
from beamscout.scene.geometry import RandomPaths
from beamscout.scene.scenario import Scenario


@dataclass(frozen=True)
class Scatterers:
    """Point echoes. Each array is (n,).

    Attributes:
        amplitude: per sample on a beam's axis, against noise of power 1. The carrier's phase over
            the range is not in it.
        range_m: half the round trip.
        velocity_mps: its rate of change.
        sine_out: of the azimuth in which the pulse leaves.
        sine_in: of the azimuth from which it returns.
    """

    amplitude: Complexes
    range_m: Floats
    velocity_mps: Floats
    sine_out: Floats
    sine_in: Floats


def scatterers_at(scenario: Scenario, paths: RandomPaths, time_s: float) -> Scatterers:
    """Return the echoes of users, their ghosts and multipath, traffic and clutter."""
    now = np.array([time_s])
    level = from_db(scenario.radar.snr_db - scenario.user[0].mean_rcs_dbsm)

    def open_amplitude(point: Complexes, root_rcs: Complexes | float) -> Complexes:
        # Echo power falls as RCS / r^4, so a one-way power gain is a two-way amplitude gain.
        return level**0.5 * root_rcs * geometry.spreading(scenario, point)

    def direct(point: Complexes, velocity: Complexes, amplitude: Complexes) -> Scatterers:
        sine = geometry.bearing(point).real
        amplitude = amplitude * geometry.back_plane(point)
        rate = geometry.range_rate(point, velocity)
        return Scatterers(amplitude + 0j, np.abs(point), rate, sine, sine)

    parts = []
    for index, user in enumerate(scenario.user):
        seen = body(user, time_s)
        point, velocity = seen.point, seen.velocity
        amplitude = open_amplitude(point, seen.amplitude)
        parts.append(direct(point, velocity, amplitude * geometry.blockage(scenario, now)))
        for reflector in scenario.reflector:
            mirror = np.full(len(point), complex(*reflector.position_m))
            gain = from_db(-reflector.loss_db) * geometry.back_plane(mirror)
            length = np.abs(mirror) + np.abs(point - mirror)
            rate = geometry.range_rate(point - mirror, velocity)
            sine = geometry.bearing(mirror).real
            parts.append(Scatterers(amplitude * gain + 0j, length, rate, sine, sine))
        # Equation 3: out along the line of sight, and back by a random path.
        centre = geometry.position(user, now)
        alpha = open_amplitude(centre, from_db(user.mean_rcs_dbsm / 2))
        alpha *= geometry.back_plane(centre) ** 0.5
        alpha *= (geometry.blockage(scenario, now) * from_db(-scenario.multipath.loss_db)) ** 0.5
        parts.append(
            Scatterers(
                alpha * np.exp(1j * paths.phase[index]),
                paths.range_m[index],
                paths.velocity_mps[index],
                np.repeat(geometry.bearing(centre).real, scenario.multipath.count),
                paths.sine[index],
            )
        )
    for mover in scenario.traffic:
        seen = body(mover, time_s)
        parts.append(direct(seen.point, seen.velocity, open_amplitude(seen.point, seen.amplitude)))
    point = np.array([complex(*c.position_m) for c in scenario.clutter], complex)
    root_rcs = np.array([from_db(c.rcs_dbsm / 2) for c in scenario.clutter], complex)
    parts.append(direct(point, np.zeros_like(point), open_amplitude(point, root_rcs)))
    return Scatterers(
        *(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Scatterers))
    )
