"""The downlink's SNR on every beam in every slot (equations 8 and 9)."""

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.phy.array import array_factor
from beamscout.scene import geometry
from beamscout.scene.geometry import RandomPaths, power_ratio
from beamscout.scene.scenario import Scenario


def link_snr(scenario: Scenario, paths: RandomPaths) -> Floats:
    """Return the linear SNR, (slots, beams) float32, of the user whose turn each slot is.

    The user's array points along the strongest path that a beam feeds, so a beam's SNR is the
    largest over the paths of ``snr (r0 / r)^2 Q Q' array_factor^2 / loss``.
    """
    elements, users = scenario.array.elements, len(scenario.user)
    peak = power_ratio(scenario.link.snr_db) * elements * scenario.array.user_elements
    beams = scenario.codebook.sines.astype(np.float32)

    def pattern(sine: Floats) -> Floats:
        return array_factor(elements, sine.astype(np.float32)[:, None] - beams) ** 2

    # Paths that leave the base station in a fixed direction scale with the open line of sight.
    mirrors = np.array([complex(*r.position_m) for r in scenario.reflector], complex)
    mirror_gain = np.array([power_ratio(-r.loss_db) for r in scenario.reflector])
    mirror_gain *= geometry.back_plane(mirrors)
    reflected = pattern(geometry.bearing(mirrors).real) * mirror_gain[:, None]

    snr = np.empty((scenario.slots, len(beams)), np.float32)
    for index, user in enumerate(scenario.user):
        time_s = np.arange(index, scenario.slots, users) * scenario.timing.slot_s
        point = geometry.position(user, time_s)
        scattered = pattern(paths.sine[index]) * power_ratio(-scenario.multipath.loss_db)
        indirect = np.vstack([reflected, scattered]).max(axis=0, initial=0).astype(np.float32)
        gain = pattern(geometry.bearing(point).real)
        gain *= _column(geometry.blockage(scenario, time_s) * geometry.back_plane(point))
        np.maximum(gain, indirect, out=gain)
        np.multiply(
            gain, _column(peak * geometry.spreading(scenario, point)), out=snr[index::users]
        )
    # Metrics divide by the best beam's SNR, so no loss may round it to nothing.
    return np.maximum(snr, np.finfo(np.float32).tiny, out=snr)


def _column(values: Floats) -> Floats:
    return values.astype(np.float32)[:, None]
