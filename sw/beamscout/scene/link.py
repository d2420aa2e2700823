"""The downlink's SNR on every beam in every slot (equations 8 and 9)."""

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.phy.array import array_factor
from beamscout.phy.band import LIGHT_MPS, WAVELENGTH_M
from beamscout.phy.ofdm import Channel
from beamscout.phy.units import from_db
from beamscout.scene import geometry
from beamscout.scene.geometry import RandomPaths
from beamscout.scene.scenario import Scenario


def link_snr(scenario: Scenario, paths: RandomPaths) -> Floats:
    """Return the linear SNR, (slots, beams) float32, of the user whose turn each slot is.

    The user's array points along the strongest path that a beam feeds, so a beam's SNR is the
    largest over the paths of ``snr (r0 / r)^2 Q Q' array_factor^2 / loss``.
    """
    elements, users = scenario.array.elements, len(scenario.user)
    peak = from_db(scenario.link.snr_db) * elements * scenario.array.user_elements
    beams = scenario.codebook.sines.astype(np.float32)

    def pattern(sine: Floats) -> Floats:
        return array_factor(elements, sine.astype(np.float32)[:, None] - beams) ** 2

    # Paths that leave the base station in a fixed direction scale with the open line of sight.
    mirrors = np.array([complex(*r.position_m) for r in scenario.reflector], complex)
    mirror_gain = np.array([from_db(-r.loss_db) for r in scenario.reflector])
    mirror_gain *= geometry.back_plane(mirrors)
    reflected = pattern(geometry.bearing(mirrors).real) * mirror_gain[:, None]

    snr = np.empty((scenario.slots, len(beams)), np.float32)
    for index, user in enumerate(scenario.user):
        time_s = np.arange(index, scenario.slots, users) * scenario.timing.slot_s
        point = geometry.position(user, time_s)
        scattered = pattern(paths.sine[index]) * from_db(-scenario.multipath.loss_db)
        indirect = np.vstack([reflected, scattered]).max(axis=0, initial=0).astype(np.float32)
        gain = pattern(geometry.bearing(point).real)
        gain *= _column(geometry.blockage(scenario, time_s) * geometry.back_plane(point))
        np.maximum(gain, indirect, out=gain)
        np.multiply(
            gain, _column(peak * geometry.spreading(scenario, point)), out=snr[index::users]
        )
    # Metrics divide by the best beam's SNR, so no loss may round it to nothing.
    return np.maximum(snr, np.finfo(np.float32).tiny, out=snr)


def link_channel(scenario: Scenario, paths: RandomPaths, slot: int, beam: int) -> Channel:
    """Return every path of one slot and beam, of which ``link_snr`` keeps only the strongest.

    The user's array has its broadside toward the base station, and steers along that path. A random
    path bounces at its drawn range and azimuth.
    """
    array, index, step_s = scenario.array, slot % len(scenario.user), 1e-6
    time_s = slot * scenario.timing.slot_s + np.array([0, step_s])
    user = geometry.position(scenario.user[index], time_s)
    bounces = np.r_[
        [complex(*reflector.position_m) for reflector in scenario.reflector],
        paths.range_m[index] * 1j * np.exp(-1j * np.arcsin(paths.sine[index])),
    ]
    losses = [r.loss_db for r in scenario.reflector]
    losses += [scenario.multipath.loss_db] * scenario.multipath.count
    # Each path leaves toward its first point, and reaches the user from its last.
    first, last = np.r_[user[0], bounces], np.r_[0, bounces]
    power = np.r_[geometry.blockage(scenario, time_s)[0], [from_db(-loss) for loss in losses]]
    power *= geometry.back_plane(first) * geometry.spreading(scenario, user)[0]
    power *= from_db(scenario.link.snr_db) * array.elements * array.user_elements
    leaving = geometry.bearing(first).real - scenario.codebook.sines[beam]
    gain = np.sqrt(power) * array_factor(array.elements, leaving)
    arriving = (geometry.bearing(last - user[0]) * geometry.bearing(user).conj()[0]).imag
    gain *= array_factor(array.user_elements, arriving - arriving[np.abs(gain).argmax()])
    length, later = np.abs(last) + np.abs(user[:, None] - last)
    carrier = np.exp(-2j * np.pi * length / WAVELENGTH_M)
    return Channel(gain * carrier, length / LIGHT_MPS, (length - later) / step_s / WAVELENGTH_M)


def _column(values: Floats) -> Floats:
    return values.astype(np.float32)[:, None]
