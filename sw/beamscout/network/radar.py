"""One node's radar: the power of its echo, and how well that lets it measure.

SINR is always that after beamforming, pulse compression and Doppler processing.
"""

from functools import lru_cache

import numpy as np
from scipy.special import fresnel

from beamscout.arraytypes import Floats
from beamscout.network.scenario import Radar
from beamscout.phy.band import LIGHT_MPS
from beamscout.phy.units import from_db, to_db

#: The far-field laws have a pole at zero range. Anything nearer than this counts as this far.
NEAR_M = 10.0

#: kT at 290 K.
_THERMAL_W_PER_HZ = 4.0e-21

#: No receiver is cleaner than this SINR.
_CEILING = 1e10


def polar(offset_m: Floats) -> tuple[Floats, Floats]:
    """Return the range (m) and azimuth (rad, from +y toward +x) of (..., 2) offsets."""
    x, y = offset_m[..., 0], offset_m[..., 1]
    return np.sqrt(x * x + y * y), np.arctan2(x, y)


def unit_echo_w(radar: Radar, range_m: Floats) -> Floats:
    """Return equation 1, the echo of one square metre: P* = Pt G^2 lambda^2 / ((4 pi)^3 r^4)."""
    scale = from_db(radar.power_dbw + 2 * radar.gain_db) * (LIGHT_MPS / radar.carrier_hz) ** 2
    return scale / (4 * np.pi) ** 3 / np.square(np.square(np.maximum(range_m, NEAR_M)))


def channel_metric_db(radar: Radar, sinr_db: Floats, range_m: Floats) -> Floats:
    """Return equation 2, which takes the target's range out of the SINR: Pc = SINR - P*."""
    return sinr_db - to_db(unit_echo_w(radar, range_m))


def leak_w(radar: Radar, distance_m: Floats) -> Floats:
    """Return what one node receives straight from another, sidelobe to sidelobe (Friis)."""
    spreading = LIGHT_MPS / radar.carrier_hz / (4 * np.pi * np.maximum(distance_m, NEAR_M))
    return from_db(radar.power_dbw + 2 * (radar.gain_db + radar.sidelobe_db)) * spreading**2


def thermal_w(radar: Radar) -> float:
    return _THERMAL_W_PER_HZ * radar.bandwidth_hz


def processing_gain(radar: Radar) -> float:
    """Return the chirp's time-bandwidth product times the pulses in a CPI."""
    return radar.bandwidth_hz * radar.pulse_s * radar.pulses


def deviations(radar: Radar, sinr: Floats) -> Floats:
    """Return (..., 3) standard deviations of range (m), range rate (m/s) and azimuth (rad).

    Each is the Cramer-Rao bound on the slope of a phase, 1 / (spread sqrt(2 SINR)): across the
    chirp's band, across the pulses, and across a half-wavelength array that faces the target.
    """
    return 1 / (_phase_spreads(radar) * np.sqrt(2 * np.minimum(sinr, _CEILING))[..., None])


@lru_cache(maxsize=8)
def _phase_spreads(radar: Radar) -> Floats:
    """Return the RMS phase (rad) that one unit of range, range rate and azimuth each causes."""
    # A short chirp's spectrum, a sum of Fresnel integrals, sags at the channel's edges.
    offset = (np.arange(1024) + 0.5) / 1024 - 0.5
    sine, cosine = fresnel(np.sqrt(2 * radar.bandwidth_hz * radar.pulse_s) * (0.5 + offset))
    density = ((sine + sine[::-1]) ** 2 + (cosine + cosine[::-1]) ** 2) / 2
    band_hz = radar.bandwidth_hz * np.sqrt(np.mean(density * offset**2))
    time_s = radar.cpi_s * np.sqrt((1 - radar.pulses**-2.0) / 12)
    aperture = np.sqrt((radar.elements**2 - 1) / 12)
    round_trip = 4 * np.pi / LIGHT_MPS
    return np.array(
        [round_trip * band_hz, round_trip * radar.carrier_hz * time_s, np.pi * aperture]
    )


def position_information(radar: Radar, offset_m: Floats) -> Floats:
    """Return (..., 3), the xx, xy and yy Fisher information (1/m^2) at a channel metric of 0 dB.

    It grows in proportion to the metric as a ratio. ``offset_m`` is (..., 2), node to target.
    """
    range_m, azimuth = polar(offset_m)
    range_sd, _, azimuth_sd = deviations(radar, np.array(1.0))
    sinr = unit_echo_w(radar, range_m)
    along, across = sinr / range_sd**2, sinr / (np.maximum(range_m, NEAR_M) * azimuth_sd) ** 2
    x, y, excess = np.sin(azimuth), np.cos(azimuth), along - across
    return np.stack([across + excess * x * x, excess * x * y, across + excess * y * y], axis=-1)
